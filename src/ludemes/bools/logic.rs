//! Logic, and comparisons of numbers and regions.

use crate::ir::{BoolOp, RegionOp};
use crate::ludemes::prelude::*;

choice! { enum IntOrFloat { Int(Int), Float(Float) } }

/// Whether a region is a plane or a table, and so cheap enough to ask for twice.
fn is_at_hand(sites: &Region) -> bool {
    matches!(sites.op(), RegionOp::Holding(..)) && sites.is_pure()
        || (Reads::MOVER | Reads::NEXT).contains(sites.reads())
}

ludemes! {
    /// Whether both conditions hold. The second is not asked if the first fails.
    ///
    /// Example: `(and (is Mover P1) (is Full))`
    #[form("and")]
    fn both(b, first: Bool, second: Bool) -> Bool {
        Ok(b.all(vec![first, second]))
    }

    /// Whether every condition holds. They are asked in order, until one fails.
    ///
    /// Example: `(and {(is Mover P1) (is Full) (is Pending)})`
    #[form("and")]
    fn all(b, tests: Vec<Bool>) -> Bool {
        Ok(b.all(tests))
    }

    /// Whether either condition holds. The second is not asked if the first holds.
    ///
    /// Example: `(or (is Full) (no Pieces Next))`
    #[form("or")]
    fn either(b, first: Bool, second: Bool) -> Bool {
        Ok(b.any(vec![first, second]))
    }

    /// Whether any condition holds. They are asked in order, until one does.
    ///
    /// Example: `(or {(is Full) (no Pieces Next) (is Pending)})`
    #[form("or")]
    fn any(b, tests: Vec<Bool>) -> Bool {
        Ok(b.any(tests))
    }

    /// Whether a condition fails.
    ///
    /// Example: `(not (is Full))`
    #[form("not")]
    fn not(b, test: Bool) -> Bool {
        Ok(b.not(test))
    }

    /// Whether exactly one of two conditions holds.
    ///
    /// Example: `(xor (is Mover P1) (is Pending))`
    #[form("xor")]
    fn just_one(b, first: Bool, second: Bool) -> Bool {
        Ok(b.bool(Reads::NOTHING, move |cx| first.eval(cx) != second.eval(cx)))
    }

    /// One condition or another, by a third. The second is false if left out.
    ///
    /// Example: `(if (is Mover P1) (is Full) (is Pending))`
    #[form("if")]
    fn choose(b, test: Bool, yes: Bool, no: Option<Bool>) -> Bool {
        let no = no.unwrap_or_else(|| b.truth(false));
        Ok(match (test.as_constant(), yes.as_constant(), no.as_constant()) {
            (Some(known), ..) => if known { yes } else { no },
            (_, _, Some(false)) => b.all(vec![test, yes]),
            (_, Some(true), _) => b.any(vec![test, no]),
            (_, _, Some(true)) => {
                let fails = b.not(test);
                b.any(vec![fails, yes])
            }
            (_, Some(false), _) => {
                let fails = b.not(test);
                b.all(vec![fails, no])
            }
            _ => b.bool_node(BoolOp::If(test, yes, no)),
        })
    }

    /// Whether two numbers are the same, or differ. A role stands for its player's number.
    ///
    /// Example: `(= (who at:(last To)) Mover)`
    #[form("=" => Comparison::Equal, "!=" => Comparison::Unequal)]
    fn equal(b[comparison: Comparison], left: Int, right: IntOrRole) -> Bool {
        let right = b.player(right);
        Ok(b.compare(comparison, left, right))
    }

    /// Whether two regions have the same sites, or not.
    ///
    /// Example: `(= (sites Empty) (sites Board))`
    #[form("=" => true, "!=" => false)]
    fn same_sites(b[wanted: bool], left: Region, right: Region) -> Bool {
        let (one, other) = (left.clone(), right.clone());
        let plain = b.bool(Reads::NOTHING, move |cx| (left.eval(cx) == right.eval(cx)) == wanted);
        Ok(b.with_fast_path(plain, |b| (is_at_hand(&one) && is_at_hand(&other)).then(|| {
            let extras = [b.difference(one.clone(), other.clone()), b.difference(other, one)];
            let tests = extras.map(|sites| b.add(BoolOp::NoSites(sites))).into();
            let are_same = b.all(tests);
            if wanted { are_same } else { b.not(are_same) }
        })))
    }

    /// Whether two numbers are in this order. In a deduction puzzle they are sites, whose values are compared.
    ///
    /// Example: `(< (score Mover) 10)`
    #[form(
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        ">=" => Comparison::AtLeast,
    )]
    fn ordered(b[comparison: Comparison], left: Int, right: Int) -> Bool {
        if b.has(Traits::PUZZLE) {
            return crate::ludemes::puzzles::constraints::ordered(b, comparison, left, right);
        }
        Ok(b.compare(comparison, left, right))
    }

    /// Whether a number is even, or odd.
    ///
    /// Example: `(is Even (count Moves))`
    #[form("is Even" => false, "is Odd" => true)]
    fn parity(b[wants_odd: bool], value: Int) -> Bool {
        let is_odd = b.bool_node(BoolOp::Odd(value));
        Ok(if wants_odd { is_odd } else { b.not(is_odd) })
    }

    /// Whether a number is other than zero.
    ///
    /// Example: `(toBool (score Mover))`
    #[form("toBool")]
    fn to_bool(b, value: IntOrFloat) -> Bool {
        Ok(match value {
            IntOrFloat::Int(number) => {
                let zero = b.constant(0);
                b.compare(Comparison::Unequal, number, zero)
            }
            IntOrFloat::Float(value) => b.bool(Reads::NOTHING, move |cx| value.eval(cx) != 0.0),
        })
    }

    /// Whether every number of a list passes a test.
    ///
    /// Example: `(all Values (values Remembered) if:(is Even (value)))`
    #[form("all Values")]
    fn all_values(b,
        values: Ints,
        /// Asked with `(value)` set to each.
        #[label("if")] test: Bool,
    ) -> Bool {
        let origin = b.origin();
        b.binds(&[Register::Value], values.reads());
        Ok(b.bool(Reads::NOTHING, move |cx| {
            let values = values.eval(cx);
            cx.spend(values.len(), &origin) && cx.keeping([Register::Value], |cx| {
                values.iter().all(|&value| {
                    cx.set(Register::Value, value);
                    test.eval(cx)
                })
            })
        }))
    }
}
