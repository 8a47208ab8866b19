//! Capture by surrounding, as in Go.

use super::flood::{Bits, Links, SiteList, Spread, Verdict, open_words};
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
        let (targets, open) = (Bits::of(&targets), open_words(cx, self.links.space));
        let words = |index| [targets.word(index), open(index) & !targets.word(index)];
        masks.all_escape(masks.next_to(site, |index| targets.word(index)), words)
    }

    /// Whether a walk that always takes the first step that it can goes along the whole rim of a group.
    fn has_one_wall(&self, cx: &mut Cx<'_>, group: &Spread) -> bool {
        let (Spread { sites: mut wall, order, .. }, layer) = (self.links.rim(cx, group), layer(cx, self.links.space));
        let mut next = order.first().copied();
        while let Some(site) = next {
            wall.remove(site);
            next = layer.steps(site, Direction::All).iter().copied().find(|&next| wall.contains(next));
        }
        !order.is_empty() && wall.is_empty()
    }

    /// `gaps` is how many empty sites a group may take in and still be enclosed.
    #[inline(never)]
    fn list(&self, cx: &mut Cx<'_>, site: Site, gaps: i32) {
        let mut starts = SiteList::new();
        for next in self.links.neighbours(cx, site) {
            if !starts.contains(&next)
                && (self.target.each.at(cx, Register::Between, next) || gaps > 0 && self.is_empty(cx, next))
            {
                starts.push(next);
            }
        }
        let mut searched = SiteSet::EMPTY;
        for start in starts {
            if searched.contains(start) {
                continue;
            }
            let mut gaps = gaps.saturating_sub(self.is_empty(cx, start).into());
            let group = self.links.spread(cx, start, |cx, _, next| match () {
                () if self.target.each.at(cx, Register::Between, next) => Verdict::Join,
                () if !self.is_empty(cx, next) => Verdict::Skip,
                () if gaps <= 0 => Verdict::Halt,
                () => {
                    gaps -= 1;
                    Verdict::Join
                }
            });
            searched.extend(group.order[..group.finished].iter().copied());
            if !group.halted() && (!self.needs_one_wall || self.has_one_wall(cx, &group)) {
                self.capture(cx, &group.order);
            }
        }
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
    /// Example: `(enclose (from (last To)) Orthogonal (between if:(is Enemy (who at:(between))) (apply (remove (between)))))`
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
