//! The rules that came closest to offering a move, and what stopped each.

use super::reason::Reason;
use super::step::Step;
use super::wanted::Wanted;
use super::words::{Words, listed};
use crate::board::{Direction, Site};
use crate::engine::{Cx, MoveKind};
use crate::ir::{AnyExpr, Bool, MovesOp, SiteOrSites, Value};
use crate::state::SiteSet;

/// How far a rule was from offering the move. A branch that was not taken adds to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance(pub u32);

impl Distance {
    /// It was listed, and then dropped.
    const DROPPED: Self = Self(1);
    /// One condition stood in its way.
    pub const ONE_TEST: Self = Self(2);
    /// It is on the way that the piece goes, behind something.
    const BLOCKED: Self = Self(3);
    const WRONG_END: Self = Self(4);
    const OUT_OF_REACH: Self = Self(5);
    const WRONG_START: Self = Self(7);
    const UNRELATED: Self = Self(12);

    fn beyond_a_branch(self) -> Self {
        Self(self.0 + 6)
    }
}

pub struct Miss {
    pub distance: Distance,
    pub reason: Reason,
}

/// The arguments that say where a rule's moves start and end.
#[derive(Default)]
struct Shape<'r> {
    starts: Option<AnyExpr>,
    start_test: Option<&'r Bool>,
    ends: Option<AnyExpr>,
}

impl<'r> Shape<'r> {
    /// None for a rule whose arguments are not known by their jobs.
    fn of(op: &'r MovesOp) -> Option<Self> {
        let place = |place: &SiteOrSites| match place {
            SiteOrSites::Site(site) => Some(site.erased()),
            SiteOrSites::Sites(sites) => Some(sites.erased()),
        };
        let (starts, start_test, ends) = match op {
            MovesOp::Add(add) => (None, None, place(&add.place)),
            MovesOp::Remove(remove) => (None, None, place(&remove.place)),
            MovesOp::Shoot(_) => (None, None, None),
            MovesOp::Select(select) => match &select.ends {
                Some((ends, _)) => (Some(select.starts.erased()), Some(&select.start_test), Some(ends.erased())),
                None => (None, None, Some(select.starts.erased())),
            },
            MovesOp::Step(step) => (Some(step.start.erased()), step.start_test.as_ref(), None),
            MovesOp::Leap(leap) => (Some(leap.start.erased()), leap.start_test.as_ref(), None),
            MovesOp::Hop(hop) => (Some(hop.start.erased()), hop.start_test.as_ref(), None),
            MovesOp::Slide(slide) => (Some(slide.start.erased()), slide.start_test.as_ref(), None),
            MovesOp::Transfer(transfer) => {
                (place(&transfer.starts), transfer.start_test.as_ref(), place(&transfer.ends))
            }
            _ => return None,
        };
        Some(Self { starts, start_test, ends })
    }
}

fn sites_of(step: &Step) -> SiteSet {
    match &step.value {
        Value::Number(site) => SiteSet::only(Site(*site).min(Site(crate::limits::STORED_ITEMS as i32))),
        Value::Sites(sites) => sites.clone(),
        _ => SiteSet::EMPTY,
    }
}

pub struct Search<'a, 'r> {
    pub words: Words<'a>,
    pub cx: &'a Cx<'r>,
    pub wanted: Wanted,
}

impl Search<'_, '_> {
    pub fn is_offered(&self, rule: &Step) -> bool {
        rule.offers(|head| self.wanted.fits(self.words.game, head))
    }

    /// For a rule that does not offer the move.
    pub fn misses(&self, rule: &Step) -> Vec<Miss> {
        let Some(op) = rule.moves_op() else { return Vec::new() };
        let is_prior = |part: &&Step| matches!(op, MovesOp::Prepared(preparation) if part.is(&preparation.prior));
        let (supposed, run): (Vec<&Step>, Vec<&Step>) =
            rule.rules().filter(|part| !is_prior(part)).partition(|part| part.is_supposed);
        if let Some(shape) = Shape::of(op) {
            return self.primitive(rule, &shape).into_iter().collect();
        }
        if run.iter().any(|part| self.is_offered(part)) {
            return vec![Miss { distance: Distance::DROPPED, reason: self.dropped(rule) }];
        }
        let is_relevant = |part: &&&Step| {
            !matches!(op, MovesOp::EachPiece(_)) || self.wanted.from.is_none_or(|from| part.sites.from == from)
        };
        let mut misses: Vec<Miss> = run.iter().filter(is_relevant).flat_map(|part| self.misses(part)).collect();
        misses.extend(supposed.iter().filter_map(|part| self.passed_over(rule, part)));
        misses.extend(self.own_miss(rule, op));
        misses
    }

    fn dropped(&self, rule: &Step) -> Reason {
        let is_after_it = |test: &&Step| {
            Some(test.sites.last_to) == self.wanted.to
                && self.wanted.from.is_none_or(|from| from == test.sites.last_from)
        };
        let test = rule.failed_tests().find(is_after_it).or_else(|| rule.failed_tests().next());
        match test.filter(|_| !matches!(rule.moves_op(), Some(MovesOp::Best(..)))) {
            Some(test) => {
                self.words.blame(test, rule.origin()).reworded(|text| format!("once the move is made, {text}"))
            }
            None => Reason::new(
                format!("the move is listed, but {} drops it", self.words.quote(rule.origin())),
                rule.origin(),
                self.offer(rule, "keeps"),
            ),
        }
    }

    /// What a rule lists, as a label.
    fn offer(&self, rule: &Step, verb: &str) -> String {
        let bare = |head| crate::engine::Move::new(MoveKind::Other).announced_as(head);
        let texts = rule
            .moves
            .iter()
            .map(|listed| crate::game::plain_text(self.cx, self.words.game.site_names(), bare(listed.head)));
        let mut texts: Vec<String> = texts.collect();
        texts.dedup();
        format!("{verb} {}", if texts.is_empty() { "no move".into() } else { listed(texts, " ") })
    }

    /// Why a rule did not run one of its parts, if that part might have offered the move.
    fn passed_over(&self, rule: &Step, part: &Step) -> Option<Miss> {
        let is_offered = self.is_offered(part);
        let nearest = || self.misses(part).iter().map(|miss| miss.distance.beyond_a_branch()).min();
        let distance = if is_offered { Distance::ONE_TEST } else { nearest()? };
        let reason = match rule.moves_op()? {
            MovesOp::EachSite(region, _) => {
                self.words.blame_absence(rule.child(&region.erased())?, part.sites.site, rule.origin())
            }
            MovesOp::Priority(_) => {
                let first = rule.rules().find(|first| !first.moves.is_empty())?;
                Reason::new(
                    format!("the moves of {} have priority", self.words.quote(first.origin())),
                    first.origin(),
                    self.offer(first, "offers"),
                )
            }
            _ => self.words.blame(rule.tests().next()?, rule.origin()),
        };
        let reason = match is_offered && !self.words.coincide(part.origin(), rule.origin()) {
            true => reason.also(part.origin(), "this would offer the move"),
            false => reason,
        };
        Some(Miss { distance, reason })
    }

    /// What a loop, or a rule of no known shape, has against the move itself.
    fn own_miss(&self, rule: &Step, op: &MovesOp) -> Option<Miss> {
        let (origin, quoted) = (rule.origin(), self.words.quote(rule.origin()));
        let miss = |distance, reason| Some(Miss { distance, reason });
        match op {
            MovesOp::EachPiece(_) => {
                let site = self.wanted.from.or(self.wanted.to)?;
                let text =
                    format!("{quoted} finds no piece to move on {}, {}", self.words.site(site), self.contents(site));
                let distance = if self.wanted.from.is_some() { Distance::WRONG_START } else { Distance::UNRELATED };
                miss(distance, Reason::new(text, origin, "here"))
                    .filter(|_| rule.rules().all(|part| part.sites.from != site))
            }
            MovesOp::EachDie(_) | MovesOp::Intrinsic(..) | MovesOp::Fixed(_) => {
                let on_site = rule.failed_tests().find(|test| Some(test.sites.to) == self.wanted.to);
                match (on_site, rule.failed_tests().next()) {
                    (Some(test), _) => miss(Distance::BLOCKED, self.words.blame(test, origin)),
                    _ if rule.rules().next().is_some() => None,
                    (None, Some(test)) => miss(Distance::WRONG_START, self.words.blame(test, origin)),
                    (None, None) => {
                        let is_alike =
                            rule.offers(|head| self.wanted.kind.map_or(head.to != Site::OFF, |kind| kind == head.kind));
                        let distance = if is_alike { Distance::WRONG_START } else { Distance::UNRELATED };
                        miss(distance, Reason::new(format!("{quoted} {}", self.offer(rule, "offers")), origin, "here"))
                    }
                }
            }
            _ => None,
        }
    }

    fn contents(&self, site: Site) -> String {
        let top = self.cx.rules.layout.find_space(self.wanted.site_type).map(|space| self.cx.top(space, site));
        top.filter(|top| !top.is_empty())
            .map_or("which is empty".into(), |top| format!("which holds {}", self.words.piece(top.what)))
    }

    fn primitive(&self, rule: &Step, shape: &Shape<'_>) -> Option<Miss> {
        let (Wanted { from, to, kind, .. }, words, origin) = (self.wanted, self.words, rule.origin());
        let (to, miss) = (to?, |distance, reason| Some(Miss { distance, reason }));
        let says = |distance, text: String| miss(distance, Reason::new(text, origin, self.offer(rule, "offers")));
        let is_removal = matches!(rule.moves_op(), Some(MovesOp::Remove(_)));
        if kind.is_some_and(|kind| kind != MoveKind::Remove || !is_removal) || from.is_some() && shape.starts.is_none()
        {
            return says(Distance::UNRELATED, format!("{} makes another kind of move", words.quote(origin)));
        }
        let is_from_it = |step: &&Step| from.is_none_or(|from| step.sites.from == from);
        let starts = shape.starts.as_ref().and_then(|starts| rule.child(starts));
        match (starts, from) {
            (Some(starts), Some(from)) if !sites_of(starts).contains(from) => {
                let is_one_site = sites_of(starts).len() == 1;
                return miss(
                    if is_one_site { Distance::UNRELATED } else { Distance::WRONG_START },
                    words.blame_absence(starts, from, origin),
                );
            }
            (Some(starts), None)
                if sites_of(starts)
                    .first()
                    .is_some_and(|_| sites_of(starts).iter().all(|site| self.is_on_board(site))) =>
            {
                return says(
                    Distance::UNRELATED,
                    format!("{} moves a piece from one site to another", words.quote(origin)),
                );
            }
            _ => {}
        }
        let (start_tests, end_tests): (Vec<&Step>, Vec<&Step>) = rule
            .failed_tests()
            .filter(is_from_it)
            .partition(|test| shape.start_test.is_some_and(|start_test| test.is(start_test)));
        let way = self.way(from.or(Some(rule.sites.last_to)), to);
        let hurdle = if let Some(MovesOp::Hop(hop)) = rule.moves_op() { hop.is_hurdle.as_ref() } else { None };
        let is_hurdle = |test: &Step| hurdle.is_some_and(|hurdle| test.is(hurdle));
        let site_of = |test: &Step| if is_hurdle(test) { test.sites.between } else { test.sites.to };
        if let Some(test) = end_tests.iter().rfind(|test| site_of(test) == to && !is_hurdle(test)) {
            return miss(Distance::ONE_TEST, words.blame(test, origin));
        }
        let goes_along = matches!(rule.moves_op(), Some(MovesOp::Slide(_) | MovesOp::Hop(_) | MovesOp::Shoot(_)));
        if let Some(test) = end_tests.iter().rfind(|test| goes_along && way.contains(&site_of(test))) {
            return miss(
                Distance::BLOCKED,
                words
                    .blame(test, origin)
                    .reworded(|text| format!("on the way, at {}, {text}", words.site(site_of(test)))),
            );
        }
        let ends = shape.ends.as_ref().map(|ends| {
            let is_for_it = |step: &&Step| {
                step.node.identity() == ends.identity()
                    && (is_from_it(step) || matches!(&step.node, AnyExpr::Int(site) if site.as_leaf().is_some()))
            };
            rule.children.iter().rfind(is_for_it)
        });
        match (start_tests.first(), ends) {
            (Some(test), None | Some(None)) => miss(Distance::WRONG_END, words.blame(test, origin)),
            (_, Some(Some(ends))) if !sites_of(ends).contains(to) => {
                miss(Distance::WRONG_END, words.blame_absence(ends, to, origin))
            }
            (_, Some(Some(_))) if is_removal => {
                says(Distance::WRONG_END, format!("there is nothing to remove on {}", words.site(to)))
            }
            (_, Some(None)) if starts.is_some() => {
                let site = from.or_else(|| sites_of(starts?).first()).unwrap_or(Site::OFF);
                says(
                    Distance::WRONG_START,
                    format!(
                        "{} takes its piece from {}, {}",
                        words.quote(origin),
                        words.site(site),
                        self.contents(site)
                    ),
                )
            }
            _ => {
                let start = from.map(|from| format!(" from {}", words.site(from))).unwrap_or_default();
                says(
                    Distance::OUT_OF_REACH,
                    format!("{} does not reach {}{start}", words.quote(origin), words.site(to)),
                )
            }
        }
    }

    fn is_on_board(&self, site: Site) -> bool {
        self.words.game.site_names().is_on_board(self.wanted.site_type, site)
    }

    /// The sites between two that are in a straight line.
    fn way(&self, from: Option<Site>, to: Site) -> Vec<Site> {
        let layer = self.cx.equipment().topology.layer(self.wanted.site_type);
        let rays =
            from.filter(|&from| layer.contains(from)).into_iter().flat_map(|from| layer.radials(from, Direction::All));
        rays.filter_map(|ray| ray.sites.get(1..ray.sites.iter().position(|&site| site == to)?))
            .flatten()
            .copied()
            .collect()
    }
}
