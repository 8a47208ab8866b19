//! Decimal numbers that are worked out during play. They have 32 bits.

use super::prelude::*;

choice! { enum BoolOrInt { Bool(Bool), Int(Int) } }

fn operator(spelling: &str) -> fn(f32, f32) -> f32 {
    match spelling {
        "+" => |left, right| left + right,
        "-" => |left, right| left - right,
        "*" => |left, right| left * right,
        "^" => |base, exponent| pxfm::f_pow(base.into(), exponent.into()) as f32,
        "min" => |left, right| if left < right || left.is_nan() { left } else { right },
        _ => |left, right| if left > right || left.is_nan() { left } else { right },
    }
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
    #[form("+", "-", "*", "^", "min", "max")]
    fn combine(b, left: Float, right: Float) -> Float {
        let apply = operator(b.form());
        Ok(b.float(Reads::NOTHING, move |cx| apply(left.eval(cx), right.eval(cx))))
    }

    /// The sum or product of a list of decimals, or the smallest or largest of them.
    ///
    /// Example: `(+ {0.5 1.5 (toFloat (mover))})`
    #[form("+", "*", "min", "max")]
    fn reduce(b, values: Vec<Float>) -> Float {
        if values.is_empty() && matches!(b.form(), "min" | "max") {
            return Err(Diagnostic::error(Code::InvalidValue, format!("`{}` needs at least one number", b.form())));
        }
        let (apply, empty) = (operator(b.form()), if b.form() == "*" { 1.0 } else { 0.0 });
        Ok(b.float(Reads::NOTHING, move |cx| values.iter().map(|value| value.eval(cx)).reduce(apply).unwrap_or(empty)))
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
    #[form("abs", "sqrt", "exp", "log", "log10", "sin", "cos", "tan")]
    fn function(b, value: Float) -> Float {
        let value = match b.form() {
            "sqrt" => guarded(b, value, |value| value < 0.0, "the square root of a negative number"),
            "log" | "log10" => guarded(b, value, |value| value == 0.0, "the logarithm of zero"),
            _ => value,
        };
        let apply = match b.form() {
            "abs" => f64::abs,
            "sqrt" => f64::sqrt,
            "exp" => f64::exp,
            "log" => f64::ln,
            "log10" => f64::log10,
            "sin" => f64::sin,
            "cos" => f64::cos,
            _ => f64::tan,
        };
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
