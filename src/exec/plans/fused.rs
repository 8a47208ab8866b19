//! Runs a list of generators as one loop over words, with no call between them.

use std::sync::{Arc, OnceLock};

use tiny_sort::stable::sort_by_key;

use super::patterns::{AttackTables, PatternSets, ShiftMoves, Sweep};
use super::threats::attackers;
use crate::bitboard::{Occupancy, Quad, Word};
use crate::board::Site;
use crate::engine::{Cx, Generate};
use crate::ir::{Fused, Generation, Generator, GeneratorOp, Geometry, Goal, Int, Plan, PlanOp, Source};
use crate::state::{Plane, Register, SiteSet};

/// Where a player has no more, each is likely to serve many pieces.
const FEW_GENERATORS: usize = 4;
/// The same for slides on two words, where a fill costs more.
const FEW_WIDE_SLIDES: usize = 2;

/// A generator for one mover.
struct Ready<W> {
    start: Start,
    origins: W,
    /// Made once there is an origin, since many kinds of piece never come into play.
    tables: OnceLock<Tables<W>>,
    generator: Generator,
}

struct Tables<W> {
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

impl Start {
    pub fn plane(&self) -> Option<Plane> {
        if let Self::Plane(plane) = *self { Some(plane) } else { None }
    }
}

#[expect(clippy::large_enum_variant, reason = "tables are the usual case, and a box would cost each move a load")]
enum Method<W> {
    Tables(AttackTables<W>),
    Call(Plan),
}

/// A generator for one mover, as plain data.
pub enum Prepared {
    Shifts(Box<ShiftMoves>),
    Sweep(Box<(PatternSets, Sweep)>),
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
    /// How many words its sites take.
    fn words(&self) -> usize {
        self.generators.iter().map(|generator| generator.op().bound.div_ceil(64)).max().unwrap_or(0)
    }

    /// Whether it pays to work out its moves for all pieces at once, however few there are.
    fn may_be_generated(&self) -> bool {
        let generators = || self.generators.iter().map(Generator::op);
        let patterns = generators().filter_map(|generator| match &generator.generation {
            Generation::Pattern(pattern) => Some(&pattern.geometry),
            Generation::Call(_) => None,
        });
        let slides = patterns.clone().filter(|geometry| matches!(geometry, Geometry::Slides(..))).count();
        let has_few_kinds = generators().len() <= FEW_GENERATORS * self.players;
        let may_be_swept = match self.words() {
            // Generated code seldom reaches a plan inside another, and in closures a fill loses to a few pieces.
            _ if generators().any(|generator| matches!(generator.source, Source::Given)) => false,
            0 | 1 => has_few_kinds || patterns.count() == generators().len(),
            _ => has_few_kinds && slides <= FEW_WIDE_SLIDES * self.players,
        };
        self.words() <= 2 && (may_be_swept || self.has_only_shifts())
    }

    fn has_only_shifts(&self) -> bool {
        fn given_pieces(plan: &Plan) -> bool {
            match plan.op() {
                PlanOp::If(_, yes, no) => given_pieces(yes) && given_pieces(no),
                PlanOp::Fused(fused) => fused.has_only_shifts(),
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
    fn ready<W: Word>(&self, cx: &mut Cx<'_>, skipped: usize) -> Vec<Ready<W>> {
        let mut ready: Vec<_> =
            self.generators.iter().filter_map(|generator| Ready::new(generator, cx)).skip(skipped).collect();
        if self.goal == Goal::Reach {
            // Patterns are cheap, and can settle the search.
            sort_by_key(&mut ready, |ready| matches!(ready.generator.op().generation, Generation::Call(_)));
        }
        ready
    }
}

impl<W: Word> Ready<W> {
    /// None if the mover has no such moves.
    fn new(generator: &Generator, cx: &mut Cx<'_>) -> Option<Self> {
        let GeneratorOp { source, generation, guards, bound, .. } = generator.op();
        let (start, mut origins) = match source {
            Source::Pieces(player, ..) if *player != cx.mover() => return None,
            Source::Pieces(_, piece, among) => (Start::Plane(Plane::piece(*piece)), among.clone()),
            Source::Given => (Start::Given, SiteSet::below(*bound)),
            Source::At(site) => (Start::At(site.clone()), SiteSet::below(*bound)),
            Source::Unchanged => (Start::Unchanged, SiteSet::below(1)),
        };
        cx.keeping([Register::From], |cx| {
            origins.retain(|site| guards.iter().all(|guard| guard.at(cx, Register::From, site)));
        });
        if let Generation::Pattern(pattern) = generation {
            origins.intersect(&pattern.domain);
        }
        let (tables, generator) = (OnceLock::new(), generator.clone());
        (!origins.is_empty()).then(|| Self { start, origins: W::of(&origins), tables, generator })
    }

    #[cold]
    fn make_tables(&self, fused: &Fused, cx: &mut Cx<'_>) -> Tables<W> {
        let (GeneratorOp { source, generation, spans, .. }, origins) = (self.generator.op(), self.origins.set());
        // Where generated code can stand in for this loop, both must propose the moves in one order.
        let keeps_order = fused.goal == Goal::Pick && fused.may_be_generated();
        let method = match generation {
            Generation::Pattern(pattern) => {
                Method::Tables(pattern.attack_tables(cx, &origins, fused.goal, keeps_order))
            }
            Generation::Call(plan) => Method::Call(plan.clone()),
        };
        let attackers = match (source, spans) {
            (Source::Pieces(_, piece, _), Some(spans)) => attackers(cx, spans, *piece, &origins).unwrap_or_default(),
            _ => Vec::new(),
        };
        Tables { attackers: attackers.iter().map(W::of).collect(), method }
    }

    fn prepared(self, fused: &Fused, cx: &mut Cx<'_>, given: Option<Origins>) -> Option<Prepared> {
        let origins = match self.start {
            Start::Plane(plane) => Some(Origins { plane, among: self.origins.to_u128() }),
            Start::Given => Some(Origins { plane: given?.plane, among: given?.among & self.origins.to_u128() }),
            Start::At(_) => None,
            Start::Unchanged => given,
        };
        match self.make_tables(fused, cx).method {
            Method::Call(_) if matches!(self.start, Start::At(_)) => None,
            Method::Call(plan) => Some(Prepared::Call(plan, origins)),
            Method::Tables(tables) => tables.into_data(self.start, self.origins, origins),
        }
    }
}

/// The mover's generators, with none for one that is not simple enough.
pub fn prepare(fused: &Fused, cx: &mut Cx<'_>, given: Option<Origins>) -> Vec<Option<Prepared>> {
    match fused.words() {
        0 | 1 => fused.ready::<u64>(cx, 0).into_iter().map(|ready| ready.prepared(fused, cx, given)).collect(),
        2 => fused.ready::<u128>(cx, 0).into_iter().map(|ready| ready.prepared(fused, cx, given)).collect(),
        _ => vec![None],
    }
}

/// Calls, which need no words.
fn in_turn(plans: Vec<Generate>, goal: Goal) -> Generate {
    Generate::new(move |cx, given| {
        for plan in &plans {
            let tally = cx.candidates.tally();
            plan(cx, given);
            if goal == Goal::Any && cx.has_found_move(tally) || goal == Goal::Reach && cx.candidates.found {
                return;
            }
        }
    })
}

pub(super) fn compile(fused: Arc<Fused>) -> Generate {
    let call = |generator: &Generator| match generator.op() {
        GeneratorOp { source: Source::Unchanged, generation: Generation::Call(plan), guards, .. }
            if guards.is_empty() =>
        {
            Some(plan.code().clone())
        }
        _ => None,
    };
    if let Some(plans) = fused.generators.iter().map(call).collect() {
        return in_turn(plans, fused.goal);
    }
    all_but(fused, 0)
}

/// Proposes the moves of all but the first few of the mover's generators.
pub fn all_but(fused: Arc<Fused>, first: usize) -> Generate {
    match (fused.words(), matches!(fused.goal, Goal::Any | Goal::Reach)) {
        (0 | 1, true) => looped::<u64, true>(fused, first),
        (0 | 1, false) => looped::<u64, false>(fused, first),
        (2, true) => looped::<u128, true>(fused, first),
        (2, false) => looped::<u128, false>(fused, first),
        (_, true) => looped::<Quad, true>(fused, first),
        (_, false) => looped::<Quad, false>(fused, first),
    }
}

/// The generators for each mover are picked on first use.
fn looped<W: Word, const SEARCHES: bool>(fused: Arc<Fused>, skipped: usize) -> Generate {
    let by_mover: Box<[OnceLock<Vec<Ready<W>>>]> = (0..=fused.players + 1).map(|_| OnceLock::new()).collect();
    Generate::tuned(
        #[inline(always)]
        move |cx, given| {
            // A mover whose number is no owner's has no place in the table.
            let strangers;
            let ready = match by_mover.get(cx.mover().index()) {
                Some(known) => known.get_or_init(|| fused.ready(cx, skipped)),
                None => {
                    strangers = fused.ready(cx, skipped);
                    &strangers
                }
            };
            propose::<W, SEARCHES>(cx, ready, &fused, given);
        },
    )
}

#[inline(always)]
fn propose<W: Word, const SEARCHES: bool>(cx: &mut Cx<'_>, ready: &[Ready<W>], fused: &Fused, given: &SiteSet) {
    let (occupancy, goal) = (Occupancy::<W>::of(&cx.state), fused.goal);
    let target = if SEARCHES && goal == Goal::Reach { cx.candidates.target } else { Site::OFF };
    let in_play = if cx.state.is_over() { W::NONE } else { !W::NONE };
    for generator in ready {
        let mut origins = generator.origins
            & match &generator.start {
                Start::Plane(plane) => W::plane(&cx.state, *plane) & in_play,
                Start::Given => W::of(given),
                Start::At(site) => W::only(site.site(cx)),
                Start::Unchanged => generator.origins,
            };
        if origins == W::NONE {
            continue;
        }
        let Tables { attackers, method } = generator.tables.get_or_init(|| generator.make_tables(fused, cx));
        if SEARCHES && let Some(&attackers) = attackers.get(target.index()) {
            origins = origins & attackers;
            if origins == W::NONE {
                continue;
            }
        }
        match method {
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
