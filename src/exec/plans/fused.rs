//! Runs a list of generators as one loop over words, with no call between them.

use std::sync::{Arc, OnceLock};

use super::patterns::{AttackTables, ShiftMoves};
use super::threats::attackers;
use crate::bitboard::{Occupancy, Word};
use crate::board::Site;
use crate::engine::{Cx, Generate};
use crate::ir::{Fused, Generation, Generator, GeneratorOp, Geometry, Goal, Int, Plan, PlanOp, Source};
use crate::state::{Plane, Register, SiteSet};

/// A generator for one mover.
struct Ready<W> {
    start: Start,
    origins: W,
    /// For each target, the origins that could reach it.
    attackers: Vec<W>,
    method: Method<W>,
}

#[derive(Clone)]
pub enum Start {
    Plane(Plane),
    Given,
    At(Int),
    Unchanged,
}

enum Method<W> {
    Tables(AttackTables<W>),
    Call(Plan),
}

/// A generator for one mover, as plain data.
pub enum Prepared {
    Shifts(Box<ShiftMoves>),
    /// A plan, and the pieces whose sites it is given.
    Call(Plan, Option<Origins>),
}

/// The pieces of a plane on some sites.
#[derive(Clone, Copy)]
pub struct Origins {
    pub plane: Plane,
    pub among: u128,
}

impl Fused {
    fn fits_one_word(&self) -> bool {
        self.generators.iter().all(|generator| generator.op().bound <= u64::SITES)
    }

    fn may_be_generated(&self) -> bool {
        fn given_pieces(plan: &Plan) -> bool {
            match plan.op() {
                PlanOp::If(_, yes, no) => given_pieces(yes) && given_pieces(no),
                PlanOp::Fused(fused) => fused.may_be_generated(),
                PlanOp::Origins(templates) => templates.len() == 1,
                op => matches!(op, PlanOp::FromGiven(..)),
            }
        }
        self.generators.iter().map(Generator::op).all(|generator| match &generator.generation {
            Generation::Pattern(pattern) => {
                !matches!(pattern.geometry, Geometry::Slides(..) | Geometry::FarHops { .. })
            }
            Generation::Call(plan) => matches!(generator.source, Source::Unchanged) || given_pieces(plan),
        })
    }

    #[cold]
    fn ready<W: Word>(&self, cx: &mut Cx<'_>) -> Vec<Ready<W>> {
        // Where generated code can stand in for this loop, both must propose the moves in one order.
        let keeps_order = self.goal == Goal::Pick && self.may_be_generated();
        let ready = self.generators.iter().filter_map(|generator| generator.op().ready(cx, self.goal, keeps_order));
        let mut ready: Vec<_> = ready.collect();
        if self.goal == Goal::Reach {
            // Tables are cheap, and can settle the search.
            ready.sort_by_key(|generator| matches!(generator.method, Method::Call(_)));
        }
        ready
    }
}

impl GeneratorOp {
    /// None if the mover has no such moves.
    fn ready<W: Word>(&self, cx: &mut Cx<'_>, goal: Goal, keeps_order: bool) -> Option<Ready<W>> {
        let (start, mut origins) = match &self.source {
            Source::Pieces(player, ..) if *player != cx.mover() => return None,
            Source::Pieces(_, piece, among) => (Start::Plane(Plane::piece(*piece)), among.clone()),
            Source::Given => (Start::Given, SiteSet::below(self.bound)),
            Source::At(site) => (Start::At(site.clone()), SiteSet::below(self.bound)),
            Source::Unchanged => (Start::Unchanged, SiteSet::below(1)),
        };
        cx.keeping([Register::From], |cx| {
            origins.retain(|site| self.guards.iter().all(|guard| guard.at(cx, Register::From, site)));
        });
        let method = match &self.generation {
            _ if origins.is_empty() => return None,
            Generation::Pattern(pattern) => {
                origins.intersect(&pattern.domain);
                Method::Tables(pattern.attack_tables(cx, &origins, goal, keeps_order))
            }
            Generation::Call(plan) => Method::Call(plan.clone()),
        };
        let attackers = match (&self.source, &self.spans) {
            (Source::Pieces(_, piece, _), Some(spans)) => attackers(cx, spans, *piece, &origins).unwrap_or_default(),
            _ => Vec::new(),
        };
        Some(Ready { start, origins: W::of(&origins), attackers: attackers.iter().map(W::of).collect(), method })
    }
}

impl<W: Word> Ready<W> {
    fn prepared(self, given: Option<Origins>) -> Option<Prepared> {
        let origins = match self.start {
            Start::Plane(plane) => Some(Origins { plane, among: self.origins.into() }),
            Start::Given => Some(Origins { plane: given?.plane, among: given?.among & self.origins.into() }),
            Start::At(_) => None,
            Start::Unchanged => given,
        };
        let tables = match self.method {
            Method::Call(_) if matches!(self.start, Start::At(_)) => return None,
            Method::Call(plan) => return Some(Prepared::Call(plan, origins)),
            Method::Tables(tables) => tables,
        };
        let mut shifts = tables.into_shifts(self.start)?;
        if let Some(Origins { plane, among }) = origins {
            shifts.start = Start::Plane(plane);
            shifts.shifts.iter_mut().for_each(|shift| shift.origins &= among);
        }
        Some(Prepared::Shifts(Box::new(shifts)))
    }
}

/// The mover's generators, with none for one that is not simple enough.
pub fn prepare(fused: &Fused, cx: &mut Cx<'_>, given: Option<Origins>) -> Vec<Option<Prepared>> {
    match fused.fits_one_word() {
        true => fused.ready::<u64>(cx).into_iter().map(|ready| ready.prepared(given)).collect(),
        false => fused.ready::<u128>(cx).into_iter().map(|ready| ready.prepared(given)).collect(),
    }
}

pub(super) fn compile(fused: Arc<Fused>) -> Generate {
    match (fused.fits_one_word(), matches!(fused.goal, Goal::Any | Goal::Reach)) {
        (true, true) => looped::<u64, true>(fused),
        (true, false) => looped::<u64, false>(fused),
        (false, true) => looped::<u128, true>(fused),
        (false, false) => looped::<u128, false>(fused),
    }
}

/// The tables for each mover are made on first use.
fn looped<W: Word, const SEARCHES: bool>(fused: Arc<Fused>) -> Generate {
    let by_mover: Box<[OnceLock<Vec<Ready<W>>>]> = (0..=fused.players + 1).map(|_| OnceLock::new()).collect();
    let goal = fused.goal;
    Generate::tuned(
        #[inline(always)]
        move |cx, given| {
            let Some(known) = by_mover.get(cx.mover().index()) else { return for_stranger::<W>(&fused, cx, given) };
            let ready = known.get_or_init(|| fused.ready(cx));
            propose::<W, SEARCHES>(cx, ready, goal, given);
        },
    )
}

/// For a mover whose number is no owner's.
#[cold]
fn for_stranger<W: Word>(fused: &Fused, cx: &mut Cx<'_>, given: &SiteSet) {
    let ready = fused.ready(cx);
    propose::<W, true>(cx, &ready, fused.goal, given);
}

#[inline(always)]
fn propose<W: Word, const SEARCHES: bool>(cx: &mut Cx<'_>, ready: &[Ready<W>], goal: Goal, given: &SiteSet) {
    let occupancy = Occupancy::<W>::of(&cx.state);
    let target = if SEARCHES && goal == Goal::Reach { cx.candidates.target } else { Site::OFF };
    for generator in ready {
        let mut origins = generator.origins
            & match &generator.start {
                Start::Plane(_) if cx.state.is_over() => continue,
                Start::Plane(plane) => W::plane(&cx.state, *plane),
                Start::Given => W::of(given),
                Start::At(site) => W::only(site.site(cx)),
                Start::Unchanged => generator.origins,
            };
        if SEARCHES && let Some(&attackers) = generator.attackers.get(target.index()) {
            origins = origins & attackers;
        }
        if origins == W::NONE {
            continue;
        }
        match &generator.method {
            Method::Tables(tables) => {
                tables.propose::<SEARCHES>(cx, origins, matches!(generator.start, Start::At(_)), occupancy)
            }
            Method::Call(plan) => {
                let tally = cx.candidates.tally();
                match generator.start {
                    Start::Unchanged => plan.code()(cx, given),
                    _ => plan.code()(cx, &origins.set()),
                }
                if SEARCHES && goal == Goal::Any {
                    cx.has_found_move(tally);
                }
            }
        }
        if SEARCHES && cx.candidates.found {
            return;
        }
    }
}
