//! Deduction puzzles: the sites that take values, and the constraints on them in a form that can be read.

mod constraint;
mod ground;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

pub use constraint::{Constraint, Written, value_in};
pub use ground::{Shape, Shapes};

use crate::board::Site;
use crate::engine::{Action, Cx, Move, MoveKind};
use crate::equipment::Piece;
use crate::limits;
use crate::source::Origin;
use crate::state::{Register, SiteSet, Slot, Space};

/// Holds the place in the equipment of the hint that is being asked about. No puzzle loops over tracks.
pub const HINT: Register = Register::Track;

pub struct Puzzle {
    pub space: Space,
    /// The sites that must have a value, the givens among them.
    pub variables: SiteSet,
    pub givens: SiteSet,
    pub values: RangeInclusive<i32>,
    pub constraints: Vec<Constraint>,
    /// The constraints that read each slot, and those that may read any. Both go by place in `constraints`.
    readers: FxHashMap<Slot, Vec<usize>>,
    read_anything: Vec<usize>,
    pub origin: Origin,
}

impl Puzzle {
    pub fn new(
        space: Space,
        [variables, givens]: [SiteSet; 2],
        values: RangeInclusive<i32>,
        constraints: Vec<Constraint>,
        origin: Origin,
    ) -> Self {
        let (mut readers, mut read_anything) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (index, constraint) in constraints.iter().enumerate() {
            match constraint.scope() {
                Some(slots) => slots.into_iter().for_each(|slot| readers.entry(slot).or_default().push(index)),
                None => read_anything.push(index),
            }
        }
        Self { space, variables, givens, values, constraints, readers, read_anything, origin }
    }

    /// The variables that a player may set.
    pub fn open_sites(&self) -> SiteSet {
        let mut sites = self.variables.clone();
        sites.subtract(&self.givens);
        sites
    }

    pub fn value(&self, cx: &Cx<'_>, site: Site) -> Option<i32> {
        value_in(cx, self.space.slot(site))
    }

    /// Gives a site a value, or with none makes it blank.
    pub fn assignment(&self, site: Site, value: Option<i32>) -> Action {
        Action::Assign { at: self.space.slot(site), value: value.map(|value| Piece(value as u16)) }
    }

    /// The same as a player's move. Its detail tells it from every other.
    pub fn head(&self, site: Site, value: Option<i32>) -> Move {
        let mut head = Move::at(MoveKind::Assign, self.space, site).decided(true);
        head.detail = site.0 * (limits::PIECE_TYPES as i32 + 2) + value.map_or(0, |value| value + 1);
        head
    }

    pub fn constraints_on(&self, site: Site) -> impl Iterator<Item = &Constraint> {
        let readers = self.readers.get(&self.space.slot(site)).into_iter().flatten();
        readers.chain(&self.read_anything).map(|&index| &self.constraints[index])
    }

    pub fn is_consistent(&self, cx: &mut Cx<'_>) -> bool {
        self.constraints.iter().all(|constraint| constraint.holds(cx))
    }

    /// Lists each value of each site, and the clearing of one that has a value, whether or not the constraints allow it.
    ///
    /// A move must mend all that is broken, so a site that a broken constraint does not read is left out. What is
    /// listed can then be tested by its own constraints alone.
    pub fn list_moves(&self, cx: &mut Cx<'_>) {
        let mut sites = self.open_sites();
        for constraint in self.constraints.iter().filter(|constraint| !matches!(constraint, Constraint::Written(_))) {
            if let Some(scope) = (!constraint.holds(cx)).then(|| constraint.scope()).flatten() {
                sites.retain(|site| scope.contains(&self.space.slot(site)));
            }
        }
        for site in &sites {
            if !cx.spend(self.values.clone().count(), &self.origin) {
                return;
            }
            for value in self.values.clone().map(Some).chain(self.value(cx, site).map(|_| None)) {
                cx.list.push(self.head(site, value), self.assignment(site, value));
            }
        }
    }

    /// Whether every constraint would hold if the blank variables were 0.
    pub fn is_solved(&self, cx: &mut Cx<'_>) -> bool {
        cx.descend(&self.origin)
            && cx.probe(|cx| {
                for site in &self.variables {
                    if self.value(cx, site).is_none() {
                        cx.perform(self.assignment(site, Some(0)));
                    }
                }
                self.is_consistent(cx)
            })
    }
}
