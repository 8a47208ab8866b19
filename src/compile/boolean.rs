//! Conditions.

use super::int::on_field;
use super::{Builder, SitesKernel};
use crate::board::Site;
use crate::engine::{Cx, Eval, Traits};
use crate::equipment::Player;
use crate::ir::{Bool, BoolOp, Comparison, Int, IntOp, Native, Occupant, Reads, Region, RegionOp, with_operand};
use crate::state::{Field, Space};

impl Builder {
    pub fn truth(&mut self, value: bool) -> Bool {
        self.node(BoolOp::Const(value), Reads::NOTHING, Eval::new(move |_| value))
    }

    /// A condition that reads `reads`, and whatever the call's arguments read.
    pub fn bool(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> bool + Send + Sync + 'static) -> Bool {
        let reads = self.inherit(reads);
        let run = self.tabulated_test(reads, Eval::new(run));
        self.bool_node(BoolOp::Native(Native), reads, run)
    }

    /// The same for a hot test of the position; see [`Eval::tuned`].
    pub fn tuned_bool(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> bool + Send + Sync + 'static) -> Bool {
        let reads = self.inherit(reads);
        self.bool_node(BoolOp::Native(Native), reads, Eval::tuned(run))
    }

    pub(super) fn bool_node(&mut self, op: BoolOp, reads: Reads, run: Eval<bool>) -> Bool {
        match self.fold(reads, &run) {
            Some(value) => self.truth(value),
            None => self.node(op, reads, run),
        }
    }

    pub fn not(&mut self, test: Bool) -> Bool {
        match test.op() {
            BoolOp::Not(inner) if self.optimise => inner.clone(),
            BoolOp::Compare(comparison, left, right) if self.optimise => {
                self.compare(comparison.negated(), left.clone(), right.clone())
            }
            _ => self.bool_node(BoolOp::Not(test.clone()), test.reads(), Eval::new(move |cx| !test.eval(cx))),
        }
    }

    /// Stops at the first that fails.
    pub fn all(&mut self, tests: Vec<Bool>) -> Bool {
        self.junction::<false>(tests)
    }

    /// Stops at the first that holds.
    pub fn any(&mut self, tests: Vec<Bool>) -> Bool {
        self.junction::<true>(tests)
    }

    fn junction<const DECISIVE: bool>(&mut self, written: Vec<Bool>) -> Bool {
        let mut tests = Vec::new();
        for test in written {
            match test.op() {
                BoolOp::All(inner) if !DECISIVE => tests.extend_from_slice(inner),
                BoolOp::Any(inner) if DECISIVE => tests.extend_from_slice(inner),
                BoolOp::Const(value) if *value != DECISIVE => {}
                _ => tests.push(test),
            }
        }
        let reads = tests.iter().map(Bool::reads).collect::<Reads>();
        if !reads.contains(Reads::EFFECTS) && tests.iter().any(|test| test.as_constant().is_some()) {
            return self.truth(DECISIVE);
        }
        let op = if DECISIVE { BoolOp::Any(tests.clone()) } else { BoolOp::All(tests.clone()) };
        let run: Eval<bool> = match tests.as_slice() {
            [only] => return only.clone(),
            [a, b] => {
                let (a, b) = (a.closure(), b.closure());
                Eval::new(move |cx| if a(cx) == DECISIVE { DECISIVE } else { b(cx) })
            }
            [a, b, c] => {
                let (a, b, c) = (a.closure(), b.closure(), c.closure());
                Eval::new(move |cx| if a(cx) == DECISIVE || b(cx) == DECISIVE { DECISIVE } else { c(cx) })
            }
            _ => Eval::new(move |cx| tests.iter().any(|test| test.eval(cx) == DECISIVE) == DECISIVE),
        };
        let run = self.tabulated_test(reads, run);
        self.bool_node(op, reads, run)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Int, right: Int) -> Bool {
        if left.as_constant().is_some() && right.as_constant().is_none() {
            return self.compare(comparison.mirrored(), right, left);
        }
        let (op, reads) = (BoolOp::Compare(comparison, left.clone(), right.clone()), left.reads() | right.reads());
        let run: Eval<bool> = match (left.op(), right.as_constant().filter(|_| self.optimise)) {
            (IntOp::Comparable(compare), Some(number)) => (compare.0)(comparison, number),
            (&IntOp::Field(space, field, ref site), Some(number)) => {
                let holds = comparison.against(number);
                on_field!(space, field, site, |_cx, value| holds(value))
            }
            (_, Some(number)) => {
                let holds = comparison.against(number);
                with_operand!(left, |left| Eval::new(move |cx| holds(left.eval(cx))))
            }
            _ => {
                let holds = comparison.test();
                with_operand!(left, |left| with_operand!(right, |right| Eval::new(move |cx| holds(
                    left.eval(cx),
                    right.eval(cx)
                ))))
            }
        };
        self.bool_node(op, reads, run)
    }

    pub fn is_in(&mut self, site: Int, region: Region) -> Bool {
        let (op, reads) = (BoolOp::In(site.clone(), region.clone()), site.reads() | region.reads());
        let list = if let Some(&SitesKernel::Listed(list)) = region.closure().shape() { Some(list) } else { None };
        let run: Eval<bool> = match (region.op(), list) {
            (_, Some(list)) => with_operand!(site, |site| Eval::new(move |cx| {
                let site = site.eval(cx);
                site >= 0 && cx.state.list(list).iter().fold(false, |found, &listed| found | (listed == site))
            })),
            (RegionOp::Const(sites), _) => {
                let sites = sites.clone();
                with_operand!(site, |site| Eval::new(move |cx| sites.contains(Site(site.eval(cx)))))
            }
            (RegionOp::Testable(has), _) if self.optimise => {
                let has = has.0.clone();
                Eval::new(move |cx| {
                    let site = site.site(cx);
                    site.0 >= 0 && has(cx, site)
                })
            }
            (RegionOp::Holding(space, Occupant::None, among), _) if self.optimise => {
                let (space, among) = (*space, among.clone());
                Eval::new(move |cx| {
                    let site = site.site(cx);
                    among.contains(site) && cx.top(space, site).is_empty()
                })
            }
            _ => Eval::new(move |cx| {
                let site = site.site(cx);
                site.0 >= 0 && region.eval(cx).contains(site)
            }),
        };
        let run = self.tabulated_test(reads, run);
        self.bool_node(op, reads, run)
    }

    /// False where there is no site.
    pub fn is_empty(&mut self, space: Space, site: Int) -> Bool {
        let (op, reads) = (BoolOp::Empty(space, site.clone()), site.reads() | Reads::STATE);
        let run: Eval<bool> = with_operand!(site, |site| Eval::new(move |cx| {
            let site = Site(site.eval(cx));
            space.has(site) && cx.top(space, site).is_empty()
        }));
        self.bool_node(op, reads, run)
    }

    /// Whether a site has a piece of its own. A hole that has only a count has none.
    pub fn is_occupied(&mut self, space: Space, site: Int) -> Bool {
        let (what, none) = (self.field(space, Field::What, site), self.constant(0));
        self.compare(Comparison::Unequal, what, none)
    }

    /// Anyone outside the mover's team, the shared owner too; but not nobody.
    pub fn is_enemy(&mut self, player: Int) -> Bool {
        self.allegiance::<false>(BoolOp::Enemy(player.clone()), player)
    }

    pub fn is_friend(&mut self, player: Int) -> Bool {
        self.allegiance::<true>(BoolOp::Friend(player.clone()), player)
    }

    fn allegiance<const FRIEND: bool>(&mut self, op: BoolOp, player: Int) -> Bool {
        let teams = self.has(Traits::TEAMS);
        let reads = player.reads() | if teams { Reads::MOVER | Reads::STATE } else { Reads::MOVER };
        let verdict =
            |player: Player, is_friend: bool| if FRIEND { is_friend } else { !is_friend && player != Player::NOBODY };
        let run: Eval<bool> = match player.op() {
            &IntOp::Field(space, field, ref site) if self.optimise && !teams => {
                on_field!(space, field, site, |cx, player| verdict(Player(player), Player(player) == cx.mover()))
            }
            _ => Eval::new(move |cx| {
                let player = player.player(cx);
                verdict(player, cx.friends().contains(player))
            }),
        };
        self.bool_node(op, reads, run)
    }
}
