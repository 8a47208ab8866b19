//! The six ways to compare two numbers.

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

    /// The same test against a fixed right side, with no branch on the kind of comparison.
    #[inline(always)]
    pub fn against(self, right: i32) -> impl Fn(i32) -> bool + Copy {
        let (lowest, highest, inverted) = match self {
            Self::Equal | Self::Unequal => (right, right, self == Self::Unequal),
            Self::AtMost | Self::Greater => (i32::MIN, right, self == Self::Greater),
            Self::AtLeast | Self::Less => (right, i32::MAX, self == Self::Less),
        };
        let span = highest.wrapping_sub(lowest) as u32;
        move |left| (left.wrapping_sub(lowest) as u32 <= span) != inverted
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
