//! The six ways to compare two numbers.

use crate::state::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The test, with no branch on the kind of comparison.
    #[inline(always)]
    pub fn test(self) -> impl Fn(i32, i32) -> bool + Copy {
        let orders: u32 = match self {
            Self::Less => 0b001,
            Self::Equal => 0b010,
            Self::Greater => 0b100,
            Self::AtMost => 0b011,
            Self::Unequal => 0b101,
            Self::AtLeast => 0b110,
        };
        move |left, right| orders >> (u32::from(left >= right) + u32::from(left > right)) & 1 != 0
    }

    /// The numbers that pass against a fixed right side, if any do.
    #[inline(always)]
    pub fn interval(self, right: i32) -> Option<Interval> {
        Some(match self {
            Self::Equal => Interval::new(right, right),
            Self::Unequal => Interval::new(right.wrapping_add(1), right.wrapping_sub(1)),
            Self::Less => Interval::new(i32::MIN, right.checked_sub(1)?),
            Self::AtMost => Interval::new(i32::MIN, right),
            Self::Greater => Interval::new(right.checked_add(1)?, i32::MAX),
            Self::AtLeast => Interval::new(right, i32::MAX),
        })
    }

    /// The same as a test, with no branch on the kind of comparison.
    #[inline(always)]
    pub fn against(self, right: i32) -> impl Fn(i32) -> bool + Copy {
        let interval = self.interval(right);
        let (is_possible, interval) = (interval.is_some(), interval.unwrap_or(Interval::new(0, 0)));
        move |left| is_possible & interval.contains(left)
    }

    /// For counts, which are never negative: whether it holds of all but 0, or else of 0 alone. None if neither.
    pub fn splits_at_one(self, right: i32) -> Option<bool> {
        match (self, right) {
            (Self::Greater | Self::Unequal, 0) | (Self::AtLeast, 1) => Some(true),
            (Self::AtMost | Self::Equal, 0) | (Self::Less, 1) => Some(false),
            _ => None,
        }
    }

    /// The same test with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Comparison::*;

    #[test]
    fn an_interval_holds_the_numbers_that_pass_even_at_the_ends_of_the_range() {
        let numbers = [i32::MIN, i32::MIN + 1, -1, 0, 1, i32::MAX - 1, i32::MAX];
        for comparison in [Equal, Unequal, Less, AtMost, Greater, AtLeast] {
            for (left, right) in numbers.into_iter().flat_map(|left| numbers.map(|right| (left, right))) {
                assert_eq!(
                    comparison.against(right)(left),
                    comparison.test()(left, right),
                    "{left} {comparison:?} {right}"
                );
            }
        }
    }
}
