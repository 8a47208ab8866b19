//! Decimal numbers that are worked out during play. They have 32 bits.

use std::ops::{Add, Mul, Sub};

use super::prelude::*;

choice! { enum BoolOrInt { Bool(Bool), Int(Int) } }

type Operation = fn(f32, f32) -> f32;
type Function = fn(f64) -> f64;
/// The arguments that a function has no value for, and what to call the fault.
type Refusal = (fn(f32) -> bool, &'static str);

const NO_ROOT: Refusal = (|value| value < 0.0, "the square root of a negative number");
const NO_LOGARITHM: Refusal = (|value| value == 0.0, "the logarithm of zero");

fn power(base: f32, exponent: f32) -> f32 {
    pxfm::f_pow(base.into(), exponent.into()) as f32
}

fn least(left: f32, right: f32) -> f32 {
    if left < right || left.is_nan() { left } else { right }
}

fn greatest(left: f32, right: f32) -> f32 {
    if left > right || left.is_nan() { left } else { right }
}

/// `operand`, which stops the game with a message when `is_refused` holds of it.
fn guarded(b: &mut Builder, operand: Float, is_refused: fn(f32) -> bool, message: &'static str) -> Float {
    if b.fold(operand.reads(), |cx| operand.eval(cx)).is_some_and(|value| !is_refused(value)) {
        return operand;
    }
    let origin = b.origin();
    b.float(Reads::STATE, move |cx| {
        let value = operand.eval(cx);
        if is_refused(value) {
            cx.fault(&origin, message);
        }
        value
    })
}

ludemes! {
    /// The sum, difference, product or power of two decimals, or the smaller or larger of them.
    ///
    /// Example: `(* 0.5 (toFloat (score Mover)))`
    #[form("+" => f32::add, "-" => f32::sub, "*" => f32::mul, "^" => power, "min" => least, "max" => greatest)]
    fn combine(b[apply: Operation], left: Float, right: Float) -> Float {
        Ok(b.float(Reads::NOTHING, move |cx| apply(left.eval(cx), right.eval(cx))))
    }

    /// The sum or product of a list of decimals, or the smallest or largest of them.
    ///
    /// Example: `(+ {0.5 1.5 (toFloat (mover))})`
    #[form(
        "+" => (f32::add, Some(0.0)),
        "*" => (f32::mul, Some(1.0)),
        "min" => (least, None),
        "max" => (greatest, None),
    )]
    fn reduce(b[reduction: (Operation, Option<f32>)], values: Vec<Float>) -> Float {
        let (apply, empty) = reduction;
        if values.is_empty() && empty.is_none() {
            return Err(Diagnostic::error(Code::InvalidValue, format!("`{}` needs at least one number", b.form())));
        }
        Ok(b.float(Reads::NOTHING, move |cx| values.iter().map(|value| value.eval(cx)).reduce(apply).or(empty).unwrap_or_default()))
    }

    /// The quotient of two decimals. Dividing by zero stops the game with an error.
    ///
    /// Example: `(/ (toFloat (score Mover)) 2.5)`
    #[form("/")]
    fn divide(b, dividend: Float, divisor: Float) -> Float {
        let divisor = guarded(b, divisor, |divisor| divisor == 0.0, "division by zero");
        Ok(b.float(Reads::NOTHING, move |cx| dividend.eval(cx) / divisor.eval(cx)))
    }

    /// A function of one decimal. Angles are in radians, and `log` is natural. The root of a negative number, or the
    /// logarithm of zero, stops the game with an error.
    ///
    /// Example: `(sqrt (toFloat (count Cells)))`
    #[form(
        "abs" => (f64::abs, None),
        "sqrt" => (f64::sqrt, Some(NO_ROOT)),
        "exp" => (pxfm::f_exp, None),
        "log" => (pxfm::f_log, Some(NO_LOGARITHM)),
        "log10" => (pxfm::f_log10, Some(NO_LOGARITHM)),
        "sin" => (pxfm::f_sin, None),
        "cos" => (pxfm::f_cos, None),
        "tan" => (pxfm::f_tan, None),
    )]
    fn function(b[function: (Function, Option<Refusal>)], value: Float) -> Float {
        let (apply, refusal) = function;
        let value = refusal.into_iter().fold(value, |value, (is_refused, message)| guarded(b, value, is_refused, message));
        Ok(b.float(Reads::NOTHING, move |cx| apply(value.eval(cx).into()) as f32))
    }

    /// A whole number as a decimal; or 1 for true and 0 for false.
    ///
    /// Example: `(toFloat (score Mover))`
    #[form("toFloat")]
    fn to_float(b, value: BoolOrInt) -> Float {
        Ok(match value {
            BoolOrInt::Bool(test) => b.float(Reads::NOTHING, move |cx| test.eval(cx).into()),
            BoolOrInt::Int(number) => b.float(Reads::NOTHING, move |cx| number.eval(cx) as f32),
        })
    }
}
