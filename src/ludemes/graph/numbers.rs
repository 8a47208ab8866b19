//! Arithmetic on the sizes and positions in a graph, all of it done when the game is loaded.

use std::ops::{Add, Div, Mul, Sub};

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

type Operation = fn(f64, f64) -> f64;
type WholeOperation = fn(i32, i32) -> Option<i32>;

ludemes! {
    /// Arithmetic on two dimensions. Division rounds towards zero.
    ///
    /// Example: `(- (* 2 5) 1)`
    #[form(
        "+" => i32::checked_add,
        "-" => i32::checked_sub,
        "*" => i32::checked_mul,
        "/" => i32::checked_div,
        "^" => |x, y| i32::try_from(pxfm::f_pow(x.into(), y.into()) as i64).ok(),
        "min" => |x, y| Some(x.min(y)),
        "max" => |x, y| Some(x.max(y)),
    )]
    fn combine_dims(b[apply: WholeOperation], left: Dim, right: At<Dim>) -> Dim {
        // Only a division has no value when its right side is 0.
        match apply(left.0, right.0) {
            None if right.0 == 0 => Err(invalid("this divides by zero").at(right.origin, "")),
            value => whole(value),
        }
    }

    /// The sum or the product of several dimensions.
    ///
    /// Example: `(+ {1 2 3})`
    #[form("+" => (i32::checked_add, 0), "*" => (i32::checked_mul, 1))]
    fn fold_dims(b[reduction: (WholeOperation, i32)], values: Vec<Dim>) -> Dim {
        let (apply, empty) = reduction;
        whole(values.into_iter().map(i32::from).try_fold(empty, apply))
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
    #[form(
        "+" => f64::add,
        "-" => f64::sub,
        "*" => f64::mul,
        "/" => f64::div,
        "^" => pxfm::f_pow,
        "min" => f64::min,
        "max" => f64::max,
    )]
    fn combine_floats(b[apply: Operation], left: FixedFloat, right: At<FixedFloat>) -> FixedFloat {
        // Only a division has no finite value when its right side is 0.
        match finite(apply(left.into(), (*right).into())) {
            Err(_) if right.0 == 0.0 => Err(invalid("this divides by zero").at(right.origin, "")),
            value => value,
        }
    }

    /// The sum, product, least or greatest of several decimal numbers in a graph.
    ///
    /// Example: `(* {2 0.5 1.732})`
    #[form(
        "+" => (f64::add, Some(0.0)),
        "*" => (f64::mul, Some(1.0)),
        "min" => (f64::min, None),
        "max" => (f64::max, None),
    )]
    fn fold_floats(b[reduction: (Operation, Option<f64>)], values: Vec<FixedFloat>) -> FixedFloat {
        let (apply, empty) = reduction;
        match values.split_first() {
            Some((&first, rest)) => rest.iter().try_fold(first, |x, &y| finite(apply(x.into(), y.into()))),
            None => finite(empty.ok_or_else(|| invalid(format!("`{}` needs at least one number", b.form())))?),
        }
    }

    /// A function of a decimal number in a graph. Angles are in radians, and `log` is to base e.
    ///
    /// Example: `(sqrt 3)`
    #[form(
        "abs" => f64::abs,
        "sqrt" => f64::sqrt,
        "exp" => pxfm::f_exp,
        "log" => pxfm::f_log,
        "log10" => pxfm::f_log10,
        "sin" => pxfm::f_sin,
        "cos" => pxfm::f_cos,
        "tan" => pxfm::f_tan,
    )]
    fn float_function(b[function: fn(f64) -> f64], value: FixedFloat) -> FixedFloat {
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
