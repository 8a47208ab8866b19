//! Arithmetic on whole numbers, which wraps at 32 bits.

use crate::ir::{IntOp, Operator};
use crate::ludemes::prelude::*;

choice! { pub enum Operands { Listed(Vec<Int>), Array(Ints) } }
choice! { pub enum BoolOrFloat { Bool(Bool), Float(Float) } }

/// A longer list is not made into a chain of nodes, which would be as deep as it is long.
const CHAINED_OPERANDS: usize = 8;

fn reduce(b: &mut Builder, operands: Operands, empty: i32, operator: Operator) -> Int {
    let array = match operands {
        Operands::Listed(items) if items.len() <= CHAINED_OPERANDS => {
            let chain = items.into_iter().reduce(|left, right| b.arithmetic(operator, left, right));
            return chain.unwrap_or_else(|| b.constant(empty));
        }
        Operands::Listed(items) => b.listed(items),
        Operands::Array(array) => array,
    };
    b.int(Reads::NOTHING, move |cx| array.eval(cx).iter().copied().reduce(|a, b| operator.apply(a, b)).unwrap_or(empty))
}

fn dividing(b: &mut Builder, dividend: Int, divisor: Int, operator: Operator) -> Int {
    if divisor.as_constant().is_some_and(|divisor| divisor != 0) {
        return b.arithmetic(operator, dividend, divisor);
    }
    let origin = b.origin();
    b.int(Reads::STATE, move |cx| match (dividend.eval(cx), divisor.eval(cx)) {
        (_, 0) => {
            cx.fault(&origin, "division by zero");
            0
        }
        (dividend, divisor) => operator.apply(dividend, divisor),
    })
}

ludemes! {
    /// The sum of two numbers.
    ///
    /// Example: `(+ (score Mover) 1)`
    #[form("+")]
    fn add(b, left: Int, right: Int) -> Int {
        Ok(b.arithmetic(Operator::Add, left, right))
    }

    /// The sum of a list of numbers.
    ///
    /// Example: `(+ {(score P1) (score P2) 1})`
    #[form("+")]
    fn total(b, terms: Operands) -> Int {
        Ok(reduce(b, terms, 0, Operator::Add))
    }

    /// The first number less the second; or, given only one, its negative.
    ///
    /// Example: `(- (count Rows) 1)`
    #[form("-")]
    fn subtract(b, left: Option<Int>, right: Int) -> Int {
        let left = left.unwrap_or_else(|| b.constant(0));
        Ok(b.arithmetic(Operator::Subtract, left, right))
    }

    /// The product of two numbers.
    ///
    /// Example: `(* 2 (mover))`
    #[form("*")]
    fn multiply(b, left: Int, right: Int) -> Int {
        Ok(b.arithmetic(Operator::Multiply, left, right))
    }

    /// The product of a list of numbers; 0 if it is empty.
    ///
    /// Example: `(* {2 3 (mover)})`
    #[form("*")]
    fn product(b, factors: Operands) -> Int {
        Ok(reduce(b, factors, 0, Operator::Multiply))
    }

    /// A quotient, rounded towards zero. Dividing by zero stops the game with an error.
    ///
    /// Example: `(/ (count Cells) 2)`
    #[form("/")]
    fn divide(b, dividend: Int, divisor: Int) -> Int {
        Ok(dividing(b, dividend, divisor, Operator::Divide))
    }

    /// The remainder of a division, with the sign of the dividend.
    ///
    /// Example: `(% (count Moves) 3)`
    #[form("%")]
    fn remainder(b, dividend: Int, divisor: Int) -> Int {
        Ok(dividing(b, dividend, divisor, Operator::Remainder))
    }

    /// A power, rounded towards zero. One that is too large gives the largest number.
    ///
    /// Example: `(^ 2 (mover))`
    #[form("^")]
    fn power(b, base: Int, exponent: Int) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| pxfm::f_pow(base.eval(cx).into(), exponent.eval(cx).into()) as i32))
    }

    /// A number without its sign.
    ///
    /// Example: `(abs (- (last To) (last From)))`
    #[form("abs")]
    fn magnitude(b, value: Int) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| value.eval(cx).wrapping_abs()))
    }

    /// The smaller, or the larger, of two numbers.
    ///
    /// Example: `(max (score P1) (score P2))`
    #[form("min" => Operator::Min, "max" => Operator::Max)]
    fn extreme_of_two(b[operator: Operator], left: Int, right: Int) -> Int {
        Ok(b.arithmetic(operator, left, right))
    }

    /// The smallest, or the largest, of a list of numbers; -1 if it is empty.
    ///
    /// Example: `(min (array (sites Empty)))`
    #[form("min" => Operator::Min, "max" => Operator::Max)]
    fn extreme(b[operator: Operator], values: Operands) -> Int {
        Ok(reduce(b, values, -1, operator))
    }

    /// One number or another, by a condition.
    ///
    /// Example: `(if (is Mover P1) 1 -1)`
    #[form("if")]
    fn choose(b, test: Bool, yes: Int, no: Int) -> Int {
        Ok(match test.as_constant() {
            Some(known) => if known { yes } else { no },
            None => b.int_node(IntOp::If(test, yes, no)),
        })
    }

    /// 1 for true and 0 for false; or a decimal, rounded towards zero.
    ///
    /// Example: `(toInt (is Pending))`
    #[form("toInt")]
    fn to_int(b, value: BoolOrFloat) -> Int {
        Ok(match value {
            BoolOrFloat::Bool(test) => b.int(Reads::NOTHING, move |cx| test.eval(cx).into()),
            BoolOrFloat::Float(value) => b.int(Reads::NOTHING, move |cx| value.eval(cx) as i32),
        })
    }

    /// A number drawn at random from a range; -1 if the range is empty.
    ///
    /// Example: `(value Random (range 1 6))`
    #[form("value Random")]
    fn random(b, range: Range) -> Int {
        b.uses(Traits::CHANCE);
        Ok(b.int(Reads::CHANCE, move |cx| {
            let (min, max) = (range.min.eval(cx), range.max.eval(cx));
            if min > max { -1 } else { min.wrapping_add(cx.chance.choose(max.abs_diff(min) as usize + 1) as i32) }
        }))
    }
}
