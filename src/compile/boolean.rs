//! Conditions.

use std::sync::Arc;

use super::Builder;
use crate::engine::{Cx, Eval, Traits};
use crate::equipment::Player;
use crate::ir::{Bool, BoolOp, Comparison, Int, IntOp, Native, Occupant, Reads, Region, RegionOp};
use crate::state::{Field, Space};

impl Builder {
    pub fn truth(&mut self, value: bool) -> Bool {
        self.node(BoolOp::Const(value), Reads::NOTHING, Arc::new(move |_| value))
    }

    /// A condition that reads `reads`, and whatever the call's arguments read.
    pub fn bool(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> bool + Send + Sync + 'static) -> Bool {
        let reads = self.inherit(reads);
        let run = self.tabulate(reads, 1, Arc::new(run));
        self.bool_node(BoolOp::Native(Native), reads, run)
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
            _ => self.bool_node(BoolOp::Not(test.clone()), test.reads(), Arc::new(move |cx| !test.eval(cx))),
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
                Arc::new(move |cx| if a(cx) == DECISIVE { DECISIVE } else { b(cx) })
            }
            _ => Arc::new(move |cx| tests.iter().any(|test| test.eval(cx) == DECISIVE) == DECISIVE),
        };
        let run = self.tabulate(reads, 1, run);
        self.bool_node(op, reads, run)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Int, right: Int) -> Bool {
        if left.as_constant().is_some() && right.as_constant().is_none() {
            return self.compare(comparison.mirrored(), right, left);
        }
        let (op, reads) = (BoolOp::Compare(comparison, left.clone(), right.clone()), left.reads() | right.reads());
        macro_rules! each {
            ($value:expr, $kind:ident { $($name:ident),* }, |$fixed:ident| $closure:expr) => {
                match $value { $($kind::$name => { const $fixed: $kind = $kind::$name; Arc::new($closure) })* }
            };
        }
        let run: Eval<bool> = match (left.op(), right.as_constant().filter(|_| self.optimise)) {
            (IntOp::Capped(count), Some(cap)) => {
                let (count, holds) = (count.0.clone(), comparison.against(cap));
                Arc::new(move |cx| holds(count(cx, cap)))
            }
            (&IntOp::Field(space, field, ref site), Some(number)) => {
                let (site, holds) = (site.clone(), comparison.against(number));
                each!(field, Field { What, Who, Count, State, Value, Rotation }, |FIELD| move |cx: &mut Cx<'_>| {
                    let site = site.site(cx);
                    holds(cx.top(space, site).field(FIELD))
                })
            }
            _ => each!(comparison, Comparison { Equal, Unequal, Less, AtMost, Greater, AtLeast }, |TEST| {
                move |cx: &mut Cx<'_>| TEST.holds(left.eval(cx), right.eval(cx))
            }),
        };
        self.bool_node(op, reads, run)
    }

    pub fn is_in(&mut self, site: Int, region: Region) -> Bool {
        let (op, reads) = (BoolOp::In(site.clone(), region.clone()), site.reads() | region.reads());
        let run: Eval<bool> = match region.op() {
            RegionOp::Const(sites) => {
                let sites = sites.clone();
                Arc::new(move |cx| sites.contains(site.site(cx)))
            }
            RegionOp::Testable(has) if self.optimise => {
                let has = has.0.clone();
                Arc::new(move |cx| {
                    let site = site.site(cx);
                    site.0 >= 0 && has(cx, site)
                })
            }
            RegionOp::Holding(space, Occupant::None, among) if self.optimise => {
                let (space, among) = (*space, among.clone());
                Arc::new(move |cx| {
                    let site = site.site(cx);
                    among.contains(site) && cx.top(space, site).is_empty()
                })
            }
            _ => Arc::new(move |cx| {
                let site = site.site(cx);
                site.0 >= 0 && region.eval(cx).contains(site)
            }),
        };
        let run = self.tabulate(reads, 1, run);
        self.bool_node(op, reads, run)
    }

    /// False where there is no site.
    pub fn is_empty(&mut self, space: Space, site: Int) -> Bool {
        let (op, reads) = (BoolOp::Empty(space, site.clone()), site.reads() | Reads::STATE);
        let run: Eval<bool> = Arc::new(move |cx| {
            let site = site.site(cx);
            space.has(site) && cx.top(space, site).is_empty()
        });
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
            IntOp::Field(space, field, site) if self.optimise && !teams => {
                let (space, field, site) = (*space, *field, site.clone());
                Arc::new(move |cx| {
                    let site = site.site(cx);
                    let player = Player(cx.top(space, site).field(field));
                    verdict(player, player == cx.mover())
                })
            }
            _ => Arc::new(move |cx| {
                let player = player.player(cx);
                verdict(player, cx.friends().contains(player))
            }),
        };
        self.bool_node(op, reads, run)
    }
}
