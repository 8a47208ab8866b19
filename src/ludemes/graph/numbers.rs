//! Arithmetic on the sizes and positions in a graph, all of it done when the game is loaded.

use super::invalid;
use crate::board::graph::Size;
use crate::diagnostic::Diagnostic;
use crate::ir::{Bool, Int};
use crate::ludemes::declare::{At, Lowered, choice, kinds, ludemes};

/// A whole number that is known before the game starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dim(pub i32);

/// A finite decimal number that is known before the game starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FixedFloat(pub f32);

/// A condition that is known before the game starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedBool(pub bool);

kinds! {
    FixedBool: "fixed boolean" [Bool => |_, test| test.as_constant().map(FixedBool).ok_or_else(not_fixed)],
    Dim: "dimension" [i32 => |_, value| Ok(Dim(value))],
    FixedFloat: "fixed float" [f32 => |_, value| finite(value.into())],
}

choice! {
    enum Convertible { Whole(Dim), Number(At<Int>), Truth(FixedBool) }
}

impl From<Dim> for i32 {
    fn from(dim: Dim) -> Self {
        dim.0
    }
}

impl From<Dim> for f64 {
    fn from(dim: Dim) -> Self {
        dim.0.into()
    }
}

impl From<FixedFloat> for f64 {
    fn from(float: FixedFloat) -> Self {
        float.0.into()
    }
}

impl At<Dim> {
    pub fn size(self) -> Lowered<Size> {
        Size::new(self.0).map_err(|error| Diagnostic::from(error).at(self.origin, ""))
    }
}

fn not_fixed() -> Diagnostic {
    invalid("the board is made before the game starts, so it cannot depend on this")
}

fn whole(value: Option<i32>) -> Lowered<Dim> {
    value.map(Dim).ok_or_else(|| invalid("the result is too large for a whole number"))
}

/// Rounds to single precision, as Ludii does after each operation.
fn finite(value: f64) -> Lowered<FixedFloat> {
    let value = value as f32;
    if value.is_finite() { Ok(FixedFloat(value)) } else { Err(invalid("this is not a finite number")) }
}

ludemes! {
    /// Arithmetic on two dimensions. Division rounds towards zero.
    ///
    /// Example: `(- (* 2 5) 1)`
    #[form("+", "-", "*", "/", "^", "min", "max")]
    fn combine_dims(b, left: Dim, right: At<Dim>) -> Dim {
        let (x, y) = (left.0, right.0);
        whole(match b.form() {
            "+" => x.checked_add(y),
            "-" => x.checked_sub(y),
            "*" => x.checked_mul(y),
            "/" if y == 0 => return Err(invalid("this divides by zero").at(right.origin, "")),
            "/" => x.checked_div(y),
            "^" => i32::try_from(pxfm::f_pow(x.into(), y.into()) as i64).ok(),
            "min" => Some(x.min(y)),
            _ => Some(x.max(y)),
        })
    }

    /// The sum or the product of several dimensions.
    ///
    /// Example: `(+ {1 2 3})`
    #[form("+", "*")]
    fn fold_dims(b, values: Vec<Dim>) -> Dim {
        let mut values = values.into_iter().map(i32::from);
        whole(if b.form() == "+" { values.try_fold(0, i32::checked_add) } else { values.try_fold(1, i32::checked_mul) })
    }

    /// A dimension without its sign.
    ///
    /// Example: `(abs -3)`
    #[form("abs")]
    fn abs_dim(b, value: Dim) -> Dim {
        whole(value.0.checked_abs())
    }

    /// Arithmetic on two decimal numbers in a graph.
    ///
    /// Example: `(/ 7 2)`
    #[form("+", "-", "*", "/", "^", "min", "max")]
    fn combine_floats(b, left: FixedFloat, right: At<FixedFloat>) -> FixedFloat {
        if b.form() == "/" && right.0 == 0.0 {
            return Err(invalid("this divides by zero").at(right.origin, ""));
        }
        combine(b.form(), left, *right)
    }

    /// The sum, product, least or greatest of several decimal numbers in a graph.
    ///
    /// Example: `(* {2 0.5 1.732})`
    #[form("+", "*", "min", "max")]
    fn fold_floats(b, values: Vec<FixedFloat>) -> FixedFloat {
        match (b.form(), values.split_first()) {
            (operator, Some((&first, rest))) => rest.iter().try_fold(first, |x, &y| combine(operator, x, y)),
            ("+", None) => finite(0.0),
            ("*", None) => finite(1.0),
            (operator, None) => Err(invalid(format!("`{operator}` needs at least one number"))),
        }
    }

    /// A function of a decimal number in a graph. Angles are in radians, and `log` is to base e.
    ///
    /// Example: `(sqrt 3)`
    #[form("abs", "sqrt", "exp", "log", "log10", "sin", "cos", "tan")]
    fn float_function(b, value: FixedFloat) -> FixedFloat {
        let function = match b.form() {
            "abs" => f64::abs,
            "sqrt" => f64::sqrt,
            "exp" => f64::exp,
            "log" => f64::ln,
            "log10" => f64::log10,
            "sin" => f64::sin,
            "cos" => f64::cos,
            _ => f64::tan,
        };
        finite(function(value.into()))
    }

    /// A whole number as a decimal number, or 1 for `True` and 0 for `False`.
    ///
    /// Example: `(toFloat (/ 7 2))`
    #[form("toFloat")]
    fn to_float(b, value: Convertible) -> FixedFloat {
        finite(match value {
            Convertible::Truth(truth) => truth.0.into(),
            Convertible::Whole(dim) => dim.into(),
            Convertible::Number(number) => number.as_constant().ok_or_else(|| not_fixed().at(number.origin, ""))?.into(),
        })
    }
}

fn combine(operator: &str, left: FixedFloat, right: FixedFloat) -> Lowered<FixedFloat> {
    let (x, y) = (f64::from(left), f64::from(right));
    finite(match operator {
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" => x / y,
        "^" => pxfm::f_pow(x, y),
        "min" => x.min(y),
        _ => x.max(y),
    })
}
