//! Distances, counted in steps.

use super::flood::{Links, SiteList, Spread};
use crate::ir::SetFilter;
use crate::ludemes::directions::Stance;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{binds_along, layer, reads_of};

const UNREACHABLE: i32 = 1_000_000_000;

/// A `(step ...)` that is measured with, and not played.
pub struct StepRule {
    directions: Directions,
    test: Option<Bool>,
}

kinds! { StepRule: "step" }

/// Ludii keeps one table of distances for the whole game, by the first of these relations that it uses anywhere.
fn measured_relation(b: &mut Builder, written: Option<Relation>) -> Relation {
    let written = written.unwrap_or(Relation::Adjacent);
    for (relation, usage) in [
        (Relation::Adjacent, Traits::ADJACENT_DISTANCES),
        (Relation::All, Traits::ALL_DISTANCES),
        (Relation::OffDiagonal, Traits::OFF_DIAGONAL_DISTANCES),
        (Relation::Diagonal, Traits::DIAGONAL_DISTANCES),
    ] {
        if relation == written {
            b.uses(usage);
            break;
        } else if b.has(usage) {
            let message =
                format!("this distance is measured in `{}` steps, because another in the game is", relation.name());
            b.quirk(&message, &format!("write `(step {} (to))` to keep them apart", written.name()));
            return relation;
        }
    }
    written
}

/// A search in which the order of the steps matters.
struct Walk {
    start: Site,
    piece: Option<Piece>,
    /// Ludii keeps one for the whole search, not one for each route, so the turns at all its sites add up.
    rotation: i32,
    /// The latest round, in the order found.
    frontier: SiteList,
}

impl Walk {
    fn new(start: Site, top: Contents) -> Self {
        let piece = (top.what != Piece::NONE).then_some(top.what);
        Self { start, piece, rotation: top.rotation.into(), frontier: SiteList::from_slice(&[start]) }
    }
}

/// Finds the sites that a step reaches, done once, twice and so on.
struct Walker {
    links: Links,
    filter: SetFilter,
    test: Bool,
    turn: Option<Int>,
    /// Whether a step is the same wherever it comes from, so that all those of a round can be taken at once.
    is_uniform: bool,
}

impl Walker {
    fn new(b: &mut Builder, space: Space, step: StepRule, turn: Option<Int>, outside: Reads) -> Self {
        let test = step.test.unwrap_or_else(|| b.truth(true));
        let is_uniform =
            b.optimise && step.directions.fixed.is_some() && !test.reads().intersects(Reads::FROM | Reads::EFFECTS);
        binds_along(b, &step.directions, &[Register::From, Register::To], outside | reads_of(&turn, None));
        if turn.is_some() {
            b.inherit(Reads::STATE);
        }
        Self {
            links: Links::new(b, space, step.directions),
            filter: b.set_filter(&test, Register::To),
            test,
            turn,
            is_uniform,
        }
    }

    /// Shows `visit` the sites of each round, from the first, until it says to stop.
    ///
    /// As in Ludii, a site counts as seen only once it has been left, so it can be in two rounds running.
    fn rounds(&self, cx: &mut Cx<'_>, start: Site, mut visit: impl FnMut(i32, &SiteSet) -> bool) {
        let mut walk = (!self.is_uniform).then(|| Walk::new(start, cx.top(self.links.space, start)));
        let (mut frontier, mut seen) = (SiteSet::only(start), SiteSet::only(start));
        for number in 1.. {
            let round = match &mut walk {
                None => self.step_together(cx, &frontier, &seen),
                Some(walk) => self.step_in_turn(cx, walk, &seen),
            };
            if round.is_empty() || !cx.spend(round.len(), &self.links.origin) || !visit(number, &round) {
                return;
            }
            // The first round alone is seen as soon as it is found.
            seen.unite(if number == 1 { &round } else { &frontier });
            frontier = round;
        }
    }

    /// The fewest steps from a site that is no goal to one that is.
    fn distance(&self, cx: &mut Cx<'_>, start: Site, goals: &SiteSet) -> Option<i32> {
        let is_plain = self.is_uniform && self.filter.is_setwise() && self.links.space.is_on_board(start);
        if let Some(masks) = self.links.masks(cx).filter(|_| is_plain) {
            let members = self.filter.apply(cx, self.links.board.clone());
            return masks
                .distance(start, &members, goals)
                .filter(|&steps| cx.spend(steps as usize, &self.links.origin));
        }
        let mut steps = None;
        self.rounds(cx, start, |round, reached| {
            steps = reached.intersects(goals).then_some(round);
            steps.is_none()
        });
        steps
    }

    /// The next round of a breadth-first search, worked out on whole sets.
    fn step_together(&self, cx: &mut Cx<'_>, frontier: &SiteSet, seen: &SiteSet) -> SiteSet {
        let mut reached = self.links.around(cx, frontier);
        reached.subtract(seen);
        cx.keeping([Register::To], |cx| self.filter.apply(cx, reached))
    }

    /// The same, one step at a time.
    fn step_in_turn(&self, cx: &mut Cx<'_>, walk: &mut Walk, seen: &SiteSet) -> SiteSet {
        let (space, mut round) = (self.links.space, Spread::default());
        for &from in &walk.frontier {
            if let Some(turn) = self.turn.as_ref().filter(|_| from != walk.start) {
                walk.rotation = cx.keeping([Register::Value], |cx| {
                    cx.set(Register::Value, walk.rotation);
                    turn.eval(cx)
                });
            }
            let stance = Stance { piece: walk.piece, rotation: Some(walk.rotation), ..Stance::at(space, from) };
            cx.keeping([Register::From, Register::To], |cx| {
                cx.set_site(Register::From, from);
                let mut turned = None;
                let fixed = self.links.directions.fixed.as_ref();
                for &direction in fixed.unwrap_or_else(|| turned.insert(self.links.directions.resolve(cx, stance))) {
                    for &to in layer(cx, space).steps(from, direction) {
                        if !seen.contains(to) && !round.sites.contains(to) && self.test.at(cx, Register::To, to) {
                            round.join(to);
                        }
                    }
                }
            });
        }
        walk.frontier = round.order;
        round.sites
    }
}

ludemes! {
    /// The steps that a distance is counted in. Only its directions and the condition of its `to` matter.
    ///
    /// Example: `(step Orthogonal (to if:(is Empty (to))))`
    #[form("step")]
    fn step(b,
        #[ignored("remove it; test `(from)` in the `if:` of the `to`")]
        _from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        to: ToClause,
        #[label("stack")] stack: Option<bool>,
        #[ignored("remove it; the step is measured with, and never made")]
        _then: Option<Then>,
    ) -> StepRule {
        if stack == Some(true) {
            b.uses(Traits::STACKING);
        }
        Ok(StepRule { directions: Directions::or_adjacent(directions), test: to.test })
    }

    /// The sites that are so many steps from a site.
    ///
    /// Example: `(sites Distance from:(last To) (range 1 2))`
    #[form("sites Distance")]
    fn sites_at_distance(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        relation: Option<Relation>,
        /// Replaces the relation, and can be blocked.
        step: Option<StepRule>,
        /// The piece's rotation for the next step, with `(value)` set to that for the last.
        #[label("newRotation")] turn: Option<Int>,
        #[label("from")] from: Int,
        range: Range,
    ) -> Region {
        let (space, outside) = (b.space(on), reads_of([&from, &range.min, &range.max], None));
        let bounds = move |cx: &mut Cx<'_>| {
            let (from, min, max) = (from.site(cx), range.min.eval(cx), range.max.eval(cx));
            (space.is_on_board(from) && min >= 0).then_some((from, min, max))
        };
        let Some(step) = step else {
            let relation = measured_relation(b, relation);
            return Ok(b.region(Reads::NOTHING, move |cx| match bounds(cx) {
                Some((from, min, max @ 0..)) => {
                    layer(cx, space).at_distance(from, relation, min as u32, max as u32).collect()
                }
                _ => SiteSet::EMPTY,
            }));
        };
        let walker = Walker::new(b, space, step, turn, outside);
        Ok(b.region(Reads::NOTHING, move |cx| {
            let mut sites = SiteSet::EMPTY;
            if let Some((from, min, max)) = bounds(cx) {
                walker.rounds(cx, from, |round, reached| {
                    if round >= min {
                        sites.unite(reached);
                    }
                    round < max
                });
            }
            sites
        }))
    }

    /// The fewest steps from a site to another, or to the nearest of a region.
    ///
    /// Where there is no way, it is `Infinity` with a `step`, and 0 without.
    ///
    /// Example: `(count Steps (last To) (sites Top))`
    #[form("count Steps")]
    fn count_steps(b,
        on: Option<SiteType>,
        /// `Adjacent` if left out.
        relation: Option<Relation>,
        /// Replaces the relation, and can be blocked.
        step: Option<StepRule>,
        /// The piece's rotation for the next step, with `(value)` set to that for the last.
        #[label("newRotation")] turn: Option<Int>,
        from: Int,
        to: SiteOrSites,
    ) -> Int {
        let space = b.space(on);
        let Some(step) = step else {
            let relation = measured_relation(b, relation);
            return Ok(b.int(Reads::NOTHING, move |cx| {
                let (from, goals, layer) = (from.site(cx), to.eval(cx), layer(cx, space));
                goals.iter().map(|goal| layer.distance(from, goal, relation).unwrap_or(0)).min().unwrap_or(0) as i32
            }));
        };
        let walker = Walker::new(b, space, step, turn, from.reads() | to.reads());
        Ok(b.int(Reads::NOTHING, move |cx| {
            let (from, goals) = (from.site(cx), to.eval(cx));
            if from.0 < 0 || goals.is_empty() || space.is_on_board(from) && goals.contains(from) {
                return 0;
            }
            walker.distance(cx, from, &goals).unwrap_or(UNREACHABLE)
        }))
    }
}
