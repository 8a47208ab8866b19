//! What each kind of constraint means, on a board that may be partly blank.

use tiny_sort::stable::sort;

use crate::engine::Cx;
use crate::ir::{Bool, Comparison};
use crate::limits;
use crate::state::{Iterators, Slot};

/// None if it is blank. A site that takes no values has no slot, and counts as 0.
#[inline]
pub fn value_in(cx: &Cx<'_>, slot: Slot) -> Option<i32> {
    if slot == Slot::NOWHERE { Some(0) } else { cx.state.pieces.top(slot).assigned() }
}

/// A constraint with all its arguments worked out. But for the last kind, one that is broken stays so as blanks are filled.
pub enum Constraint {
    /// No value is there twice and none is 0, but for the exceptions. With a hub, only while that has a value above 0.
    Different {
        slots: Vec<Slot>,
        except: Vec<i32>,
        hub: Option<Slot>,
    },
    /// The sum of the values, or how many are one value, never passes the total and comes to it in the end.
    Total {
        slots: Vec<Slot>,
        counted: Option<i32>,
        total: i32,
    },
    /// Two lists do not match, place for place.
    Unlike([Vec<Slot>; 2]),
    Ordered(Comparison, [Slot; 2]),
    All(Vec<Constraint>),
    Any(Vec<Constraint>),
    Written(Written),
}

/// Any other condition, which can only be asked.
pub struct Written {
    pub test: Bool,
    /// As the loops around it set them.
    pub registers: Iterators,
    /// It reads single sites and lines. Such a condition is taken to stay broken, as the others do.
    pub is_local: bool,
    /// It compares this slot with some other.
    pub compares: Option<(Slot, Comparison)>,
}

impl Written {
    pub fn holds(&self, cx: &mut Cx<'_>) -> bool {
        let outer = cx.state.registers.iterators();
        cx.state.registers.set_iterators(self.registers);
        let holds = self.test.eval(cx);
        cx.state.registers.set_iterators(outer);
        holds
    }
}

impl Constraint {
    pub fn holds(&self, cx: &mut Cx<'_>) -> bool {
        self.excess(cx) == 0
    }

    /// How far it is from holding.
    pub fn excess(&self, cx: &mut Cx<'_>) -> u64 {
        match self {
            Self::Different { hub: Some(hub), .. } if value_in(cx, *hub).unwrap_or(0) == 0 => 0,
            Self::Different { slots, except, .. } => {
                // 0 has been seen from the start.
                let mut seen = [0u64; limits::PIECE_TYPES / 64 + 1];
                seen[0] = 1;
                let values =
                    slots.iter().filter_map(|&slot| value_in(cx, slot)).filter(|value| !except.contains(value));
                let is_repeat = |value: &i32| {
                    let (word, bit) = (&mut seen[*value as usize / 64], 1 << (value % 64));
                    std::mem::replace(word, *word | bit) & bit != 0
                };
                values.filter(is_repeat).count() as u64
            }
            Self::Total { slots, counted, total } => {
                let (mut over, mut is_full) = (-i64::from(*total), true);
                for value in slots.iter().map(|&slot| value_in(cx, slot)) {
                    over += value.map_or(0, |value| Self::weight(*counted, value).into());
                    is_full &= value.is_some();
                }
                if is_full { over.unsigned_abs() } else { over.max(0) as u64 }
            }
            Self::Unlike([one, other]) => {
                let are_alike = |(&a, &b)| value_in(cx, a).is_some_and(|value| value_in(cx, b) == Some(value));
                (one.len() == other.len() && one.iter().zip(other).all(are_alike)).into()
            }
            Self::Ordered(comparison, [left, right]) => {
                value_in(cx, *left).zip(value_in(cx, *right)).is_some_and(|(a, b)| !comparison.test()(a, b)).into()
            }
            Self::All(parts) => parts.iter().map(|part| part.excess(cx)).sum(),
            Self::Any(parts) => parts.iter().map(|part| part.excess(cx)).min().unwrap_or(1),
            Self::Written(written) => (!written.holds(cx)).into(),
        }
    }

    /// What a value adds to a total.
    pub fn weight(counted: Option<i32>, value: i32) -> i32 {
        counted.map_or(value, |counted| (value == counted).into())
    }

    /// The slots that it reads, if that is known.
    pub fn scope(&self) -> Option<Vec<Slot>> {
        let mut slots = match self {
            Self::Different { slots, .. } | Self::Total { slots, .. } => slots.clone(),
            Self::Unlike(lists) => lists.concat(),
            Self::Ordered(_, slots) => slots.to_vec(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::scope).collect::<Option<Vec<_>>>()?.concat(),
            Self::Written(_) => return None,
        };
        sort(&mut slots);
        slots.dedup();
        Some(slots)
    }
}
