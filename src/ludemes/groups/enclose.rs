//! Capture by surrounding, as in Go.

use super::flood::{Links, SiteList, Spread, Verdict, open_words};
use super::greedy::end_of_walk;
use super::members::Test;
use crate::ir::BoolOp;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::layer;

fn asks_if_empty(test: &Bool) -> bool {
    match test.op() {
        BoolOp::Empty(..) => true,
        BoolOp::Not(inner) => asks_if_empty(inner),
        BoolOp::All(parts) | BoolOp::Any(parts) => parts.iter().any(asks_if_empty),
        _ => false,
    }
}

struct Enclosure {
    links: Links,
    target: Test,
    effect: Option<Moves>,
    /// Empty sites are what is enclosed, so the edge of the board must not help to do it.
    needs_one_wall: bool,
}

impl Enclosure {
    fn is_empty(&self, cx: &Cx<'_>, site: Site) -> bool {
        cx.top(self.links.space, site).what == Piece::NONE
    }

    /// Whether every group of targets next to a site is quickly seen to have a liberty, as most have.
    #[inline(always)]
    fn all_breathe(&self, cx: &mut Cx<'_>, site: Site) -> bool {
        let Some(masks) = self.links.masks(cx) else { return false };
        let Some(targets) = self.target.cheaply_among(cx, &self.links.board) else { return false };
        let (targets, open) = (|index| targets.word(index), open_words(cx, self.links.space));
        masks.all_escape(masks.next_to(site, targets), targets, |index| open(index) & !targets(index))
    }

    /// `gaps` is how many empty sites a group may take in and still be enclosed.
    #[inline(never)]
    fn list(&self, cx: &mut Cx<'_>, site: Site, gaps: i32) {
        let mut settled = SiteSet::EMPTY;
        for start in self.starts(cx, site, gaps) {
            if settled.contains(start) {
                continue;
            }
            let group = self.grow(cx, start, gaps);
            // As in Ludii, a site that a free group had only just reached is tried again, with all the gaps to spend.
            settled.extend(group.order[..group.finished].iter().copied());
            if !group.halted() && (!self.needs_one_wall || self.has_one_wall(cx, &group)) {
                self.capture(cx, &group.order);
            }
        }
    }

    fn is_target(&self, cx: &mut Cx<'_>, site: Site) -> bool {
        self.target.each.at(cx, Register::Between, site)
    }

    /// The neighbours of a site that a group may grow from, each once.
    fn starts(&self, cx: &mut Cx<'_>, site: Site, gaps: i32) -> SiteList {
        let (neighbours, mut starts) = (self.links.neighbours(cx, site), SiteList::new());
        for (index, &next) in neighbours.iter().enumerate() {
            let is_new = !neighbours[..index].contains(&next);
            if is_new && (self.is_target(cx, next) || gaps > 0 && self.is_empty(cx, next)) {
                starts.push(next);
            }
        }
        starts
    }

    /// Fills through targets and up to `gaps` empty sites. One more is a liberty, which halts the fill.
    fn grow(&self, cx: &mut Cx<'_>, start: Site, gaps: i32) -> Spread {
        let mut taken = i32::from(self.is_empty(cx, start));
        self.links.spread(cx, start, |cx, _, site| {
            if self.is_target(cx, site) {
                Verdict::Join
            } else if !self.is_empty(cx, site) {
                Verdict::Skip
            } else if taken < gaps {
                taken += 1;
                Verdict::Join
            } else {
                Verdict::Halt
            }
        })
    }

    /// Whether the sites round a group hold together, diagonals included. They need not close into a ring.
    fn has_one_wall(&self, cx: &mut Cx<'_>, group: &Spread) -> bool {
        let (rim, layer) = (self.links.rim(cx, group), layer(cx, self.links.space));
        end_of_walk(&rim.order, |site| layer.steps(site, Direction::All).iter().copied()).is_some()
    }

    fn capture(&self, cx: &mut Cx<'_>, group: &[Site]) {
        let (mark, space) = (cx.list.mark(), self.links.space);
        for &site in group {
            cx.set_site(Register::Between, site);
            match &self.effect {
                Some(effect) => effect.eval(cx),
                None if self.is_empty(cx, site) => {}
                None => cx.list.push(Move::at(MoveKind::Remove, space, site), Action::remove(space.slot(site))),
            }
        }
        // The last of the moves counts as passing over the whole group.
        if let Some(last) = cx.list.since(mark).last().filter(|_| cx.rules.has(Traits::BETWEEN)) {
            let (head, draft) = (cx.list.get(last), cx.list.draft());
            cx.list.write_actions_of(head);
            group.iter().for_each(|&site| cx.list.write(Action::Between(site)));
            cx.list.set(last, cx.list.seal(draft, head));
        }
    }
}

ludemes! {
    /// Captures each group next to a piece that has no empty site beside it.
    ///
    /// Example: `(enclose Orthogonal (between if:(is Enemy (who at:(between)))))`
    #[form("enclose")]
    fn enclose(b,
        on: Option<SiteType>,
        /// The piece that closes the ring; that on `(last To)` if left out.
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// Which sites form the groups, and what is done to each. They are removed if it does not say.
        between: Option<BetweenClause>,
        /// How many empty sites a group may have and still be captured.
        #[label("numException")] gaps: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        let site = from.unwrap_or_default().site(b, Register::LastTo)?;
        let BetweenClause { test, apply, .. } = between.unwrap_or_default();
        let test = test.unwrap_or_else(|| {
            b.quirk(
                "with no condition, the number of each site is taken for a player",
                "add `(between if:(is Enemy (who at:(between))))`",
            );
            let between = b.read(Register::Between);
            b.is_enemy(between)
        });
        let enclosure = Enclosure {
            links: Links::given(b, on, directions),
            needs_one_wall: asks_if_empty(&test),
            target: Test::new(b, test, Register::Between),
            effect: apply.map(|apply| apply.guarded(b).unwrap_or_else(|| b.no_moves())),
        };
        Ok(b.tuned_moves(then, #[inline(always)] move |cx| {
            let site = site.site(cx);
            if !enclosure.links.space.is_on_board(site) || enclosure.is_empty(cx, site) {
                return;
            }
            let gaps = gaps.eval_or(cx, 0);
            if gaps > 0 || !enclosure.all_breathe(cx, site) {
                cx.keeping([Register::To, Register::Between], |cx| enclosure.list(cx, site, gaps));
            }
        }))
    }
}
