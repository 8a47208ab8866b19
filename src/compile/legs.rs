//! Runs a list of simple kinds of move as one loop over words, with no call between them.

use std::sync::{Arc, OnceLock};

use super::course::{Course, Gear, Path, Strides};
use super::offers::Goal;
use super::sides::Occupancy;
use super::threats::sources;
use super::{PlanKernel, Word};
use crate::board::Site;
use crate::engine::{Cx, Eval, MakerId, Plan};
use crate::equipment::{Piece, Player};
use crate::ir::{Bool, Int, Moves};
use crate::state::{Plane, Register, SiteSet};

/// Where the moves of a leg start.
#[derive(Clone)]
pub(super) enum Source {
    /// The leg takes the sites that its plan is given as they are, even if there are none.
    Unchanged,
    /// At the sites that its plan is given.
    Given,
    At(Int),
    /// At each piece of a kind on some sites, when a player is the mover.
    Pieces(Player, Piece, SiteSet),
}

pub(super) enum Route {
    Walk(Box<Course>),
    Call(Plan),
}

/// One kind of move.
pub(super) struct Leg {
    pub source: Source,
    pub route: Route,
    /// Conditions on the mover and on `(from)` alone.
    pub guards: Vec<Bool>,
    /// In a search for threats, all the moves of the piece, which tell where it could reach a site from.
    pub reach: Option<Moves>,
    /// One more than the highest site that it deals in.
    pub bound: usize,
}

/// A leg for one mover.
struct Ready<W> {
    source: Start,
    origins: W,
    /// For each target, the origins that could reach it.
    sources: Vec<W>,
    route: Way<W>,
}

#[derive(Clone)]
pub enum Start {
    Plane(Plane),
    Given,
    At(Int),
    Unchanged,
}

enum Way<W> {
    Walk(Gear<W>),
    Call(Plan),
}

impl Leg {
    pub fn calling(plan: Plan) -> Self {
        Self { source: Source::Unchanged, route: Route::Call(plan), guards: Vec::new(), reach: None, bound: 0 }
    }

    /// None if the mover has no such moves.
    fn ready<W: Word>(&self, cx: &mut Cx<'_>, goal: Goal, keeps_order: bool) -> Option<Ready<W>> {
        let (source, mut origins) = match &self.source {
            Source::Pieces(player, ..) if *player != cx.mover() => return None,
            Source::Pieces(_, piece, among) => (Start::Plane(Plane::piece(*piece)), among.clone()),
            Source::Given => (Start::Given, SiteSet::below(self.bound)),
            Source::At(site) => (Start::At(site.clone()), SiteSet::below(self.bound)),
            Source::Unchanged => (Start::Unchanged, SiteSet::below(1)),
        };
        cx.keeping([Register::From], |cx| {
            origins.retain(|site| self.guards.iter().all(|guard| guard.at(cx, Register::From, site)));
        });
        let route = match &self.route {
            _ if origins.is_empty() => return None,
            Route::Walk(course) => {
                origins.intersect(&course.domain);
                Way::Walk(course.gear(cx, &origins, goal, keeps_order))
            }
            Route::Call(plan) => Way::Call(plan.clone()),
        };
        let sources = self.sources(cx, &origins).unwrap_or_default();
        Some(Ready { source, origins: W::of(&origins), sources, route })
    }

    fn sources<W: Word>(&self, cx: &mut Cx<'_>, origins: &SiteSet) -> Option<Vec<W>> {
        let (Source::Pieces(_, piece, _), Some(moves)) = (&self.source, &self.reach) else { return None };
        Some(sources(cx, moves, *piece, origins)?.iter().map(W::of).collect())
    }
}

/// Offers the moves of each leg in turn.
pub(super) fn joined(mut legs: Vec<Leg>, goal: Goal, players: usize) -> Plan {
    if let [Leg { source: Source::Unchanged | Source::Given, route: Route::Call(plan), guards, .. }] = &mut legs[..]
        && guards.is_empty()
    {
        return plan.clone();
    }
    if legs.iter().any(|leg| leg.bound > u64::SITES) {
        return Walker::<u128>::new(legs, goal, players).plan();
    }
    Walker::<u64>::new(legs, goal, players).plan()
}

/// Legs, and their tables for each mover, which are made on first use.
struct Walker<W> {
    legs: Vec<Leg>,
    goal: Goal,
    by_mover: Box<[OnceLock<Vec<Ready<W>>>]>,
}

/// A leg as plain data.
pub enum Outline {
    Strides(Box<Strides>),
    /// The pieces of a plane on some of the first 64 sites, as the starts of moves.
    Origins(Plane, u64, MakerId),
    Call(Plan),
}

impl<W: Word> Walker<W> {
    fn new(legs: Vec<Leg>, goal: Goal, players: usize) -> Arc<Self> {
        Arc::new(Self { legs, goal, by_mover: (0..=players + 1).map(|_| OnceLock::new()).collect() })
    }

    #[cold]
    fn prepare(&self, cx: &mut Cx<'_>) -> Vec<Ready<W>> {
        // Where the back end can stand in for a walker, both must offer the moves in one order.
        let may_be_outlined = |leg: &Leg| match (&leg.route, &leg.source) {
            (Route::Walk(course), _) => !matches!(course.path, Path::Slides(..)),
            (Route::Call(_), source) => matches!(source, Source::Unchanged),
        };
        let keeps_order = self.goal == Goal::Pick && self.legs.iter().all(may_be_outlined);
        let mut ready: Vec<_> = self.legs.iter().filter_map(|leg| leg.ready(cx, self.goal, keeps_order)).collect();
        if self.goal == Goal::Reach {
            // A walk is cheap, and can settle the search.
            ready.sort_by_key(|leg| matches!(leg.route, Way::Call(_)));
        }
        ready
    }

    /// For a mover whose number is no owner's.
    #[cold]
    fn offer_for_stranger(&self, cx: &mut Cx<'_>, given: &SiteSet) {
        let ready = self.prepare(cx);
        follow::<W, true>(cx, &ready, self.goal, given);
    }

    fn plan(self: Arc<Self>) -> Plan {
        let walker = self.clone();
        let plan =
            if matches!(self.goal, Goal::Any | Goal::Reach) { self.tuned::<true>() } else { self.tuned::<false>() };
        plan.described(PlanKernel::Legs(Eval::new(move |cx| walker.outline(cx))))
    }

    fn tuned<const SEARCHES: bool>(self: Arc<Self>) -> Plan {
        Plan::tuned(
            #[inline(always)]
            move |cx, given| {
                let Some(known) = self.by_mover.get(cx.mover().index()) else {
                    return self.offer_for_stranger(cx, given);
                };
                let ready = known.get_or_init(|| self.prepare(cx));
                follow::<W, SEARCHES>(cx, ready, self.goal, given);
            },
        )
    }

    fn outline(&self, cx: &mut Cx<'_>) -> Vec<Option<Outline>> {
        let outline = |leg: Ready<W>| match (leg.route, leg.source) {
            (Way::Walk(gear), start) => gear.outline(start).map(Box::new).map(Outline::Strides),
            (Way::Call(plan), Start::Unchanged) => Some(Outline::Call(plan)),
            (Way::Call(plan), Start::Plane(plane)) => match plan.shape()? {
                &PlanKernel::Origins(maker) => {
                    Some(Outline::Origins(plane, leg.origins.into().try_into().ok()?, maker))
                }
                _ => None,
            },
            (Way::Call(_), _) => None,
        };
        self.prepare(cx).into_iter().map(outline).collect()
    }
}

#[inline(always)]
fn follow<W: Word, const SEARCHES: bool>(cx: &mut Cx<'_>, ready: &[Ready<W>], goal: Goal, given: &SiteSet) {
    let occupancy = Occupancy::<W>::of(cx);
    let target = if SEARCHES && goal == Goal::Reach { cx.offers.target } else { Site::OFF };
    for leg in ready {
        let mut origins = leg.origins
            & match &leg.source {
                Start::Plane(_) if cx.state.is_over() => continue,
                Start::Plane(plane) => W::plane(cx, *plane),
                Start::Given => W::of(given),
                Start::At(site) => W::only(site.site(cx)),
                Start::Unchanged => leg.origins,
            };
        if SEARCHES && let Some(&sources) = leg.sources.get(target.index()) {
            origins = origins & sources;
        }
        if origins == W::NONE {
            continue;
        }
        match &leg.route {
            Way::Walk(gear) => gear.offer::<SEARCHES>(cx, origins, occupancy),
            Way::Call(plan) => {
                let tally = cx.offers.tally();
                if let Start::Unchanged = leg.source {
                    plan(cx, given)
                } else {
                    plan(cx, &origins.set())
                }
                if SEARCHES && goal == Goal::Any {
                    cx.has_found_move(tally);
                }
            }
        }
        if SEARCHES && cx.offers.found {
            return;
        }
    }
}
