//! The moves that most games are made of, and the ways of combining them.

pub mod capture;
pub mod combine;
pub mod dice;
pub mod foresight;
pub mod hop;
pub mod loops;
pub mod place;
pub mod queries;
pub mod slide;
pub mod sow;
pub mod step;
pub mod transfer;

use super::prelude::*;
use crate::engine::{Deed, Direct, Make};

/// The side effect of a move, which writes its actions into the move being written.
#[derive(Clone)]
pub struct SideEffect(Option<Eval<()>>);

impl SideEffect {
    pub fn new(b: &mut Builder, moves: Option<&Moves>) -> Self {
        Self(moves.filter(|moves| !moves.is_nothing()).map(|moves| b.writer(moves)))
    }

    #[inline(always)]
    pub fn write(&self, cx: &mut Cx<'_>) {
        if let Some(write) = &self.0 {
            write(cx);
        }
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

/// Lets a playout make a decision without listing it, where that is simple enough.
fn direct(b: &mut Builder, mut make: Make, spaces: &[Space], deed: Option<Deed>, effect: Option<&SideEffect>) -> Make {
    let unusual = if let Some(Deed::Add(..)) = deed { Traits::BETWEEN } else { Traits::BETWEEN | Traits::STACKING };
    if b.is_decision() && spaces.iter().all(|space| space.is_default()) && !b.has(unusual | Traits::ROSTERS) {
        make.direct =
            deed.map(|deed| Direct { deed, space: spaces[0], effect: effect.and_then(|effect| effect.0.clone()) });
    }
    make
}

fn reads_of(moves: &Option<Moves>) -> Reads {
    moves.as_ref().map_or(Reads::NOTHING, Moves::reads)
}

/// What steps, hops and slides all need to know to write the action that moves their piece.
#[derive(Clone, Copy)]
struct Carry {
    space: Space,
    decision: bool,
    whole_stack: bool,
}

impl Carry {
    fn new(b: &mut Builder, on: Option<SiteType>, stack: Option<bool>) -> Self {
        if stack == Some(true) {
            b.uses(Traits::STACKING);
        }
        Self { space: b.space(on), decision: b.is_decision(), whole_stack: stack == Some(true) }
    }

    /// Writes the action, and returns the head of its move.
    #[inline(always)]
    fn write(self, cx: &mut Cx<'_>, from: Site, to: Site, level: Level) -> Move {
        let head = Move::between(MoveKind::Move, self.space, from, to).decided(self.decision);
        let (from, to) = (self.space.slot(from), self.space.slot(to));
        if self.whole_stack {
            cx.list.write(Action::MoveStack { from, to, to_level: Level::TOP });
        } else if level.is_top() {
            cx.list.write(Action::Move { from, to });
        } else {
            cx.list.write(Action::MoveLevel { from, to, from_level: level, to_level: Level::TOP });
            return head.with_levels(level, Level(0));
        }
        head
    }
}

/// The level of the top piece on a site; -1 if it is empty.
#[inline(always)]
fn top_level(cx: &Cx<'_>, slot: Slot) -> Level {
    Level(cx.state.pieces.stack(slot).len() as i32 - 1)
}

/// Notes the sites that the move being written passes over, if the rules ever ask.
#[inline(always)]
fn note_between(cx: &mut Cx<'_>, sites: &[Site]) {
    if cx.rules.has(Traits::BETWEEN) {
        sites.iter().for_each(|&site| cx.list.write(Action::Between(site)));
    }
}

/// Whether a move with these ends has been listed since `mark`.
#[inline(always)]
fn is_listed(cx: &Cx<'_>, mark: crate::engine::Mark, to: Site) -> bool {
    cx.list.since(mark).any(|index| cx.list.get(index).to == to)
}
