//! Plans how to offer moves as sets of sites, so that a playout makes one move and a search stops at the first.

use super::legs::{Leg, Source, joined};
use super::ranks::Ranks;
use super::threats::amid_threats;
use super::{Builder, Makers, PlanKernel, Word};
use crate::engine::{Cx, Label, Make, Maker, MakerId, Plan, ThenId, Wanted, Wrapper};
use crate::equipment::Piece;
use crate::ir::{Bool, BoolOp, IntOp, Moves, MovesOp, Occupant, Reads, Region, RegionOp, Spread};
use crate::state::{Plane, Register, SiteSet};

/// What moves are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// To list them all.
    List,
    /// To play one at random.
    Pick,
    /// To know whether the meta rules allow any.
    Any,
    /// To know whether one ends on the site in `Offers::target`.
    Reach,
}

/// The rules around the moves being planned.
#[derive(Clone)]
pub(super) struct Scope {
    pub goal: Goal,
    /// The kind of piece that the plan is given the sites of.
    pub piece: Option<Piece>,
    /// One more than the highest site that such a piece can be on.
    bound: usize,
    /// Outermost first.
    wrappers: Vec<Wrapper>,
    /// Nothing else is worked out after these moves, so the state may be changed on the way to them.
    pub is_last: bool,
    /// These are all the moves that there are to pick from, and none of them can be turned down.
    pub is_alone: bool,
}

impl Scope {
    pub fn root(goal: Goal) -> Self {
        Self { goal, piece: None, bound: 0, wrappers: Vec::new(), is_last: true, is_alone: true }
    }

    /// For the moves that follow a preparation.
    pub fn prepared(self) -> Self {
        Self { is_last: false, ..self }
    }

    /// For the moves of one kind of piece, which stands below `bound`.
    pub fn of_piece(&self, piece: Piece, bound: usize) -> Self {
        Self { piece: Some(piece), bound, ..self.among_others() }
    }

    /// Whether the sites of the pieces being visited fit in two words.
    fn is_compact(&self) -> bool {
        self.piece.is_some() && self.bound <= u128::SITES
    }

    pub fn leg(&self, plan: Plan) -> Leg {
        if self.is_compact() {
            Leg { source: Source::Given, bound: self.bound, ..Leg::calling(plan) }
        } else {
            Leg::calling(plan)
        }
    }

    /// Whether a rule around these moves may turn one down once it is made.
    fn is_filtered(&self) -> bool {
        self.wrappers.iter().any(|wrapper| matches!(wrapper, Wrapper::Afterwards(_)))
    }

    fn among_others(&self) -> Self {
        Self { is_last: false, is_alone: false, ..self.clone() }
    }

    pub fn within(&self, wrapper: Wrapper) -> Self {
        let mut inner = self.clone();
        inner.is_last &= matches!(wrapper, Wrapper::Then(_));
        inner.is_alone &= matches!(wrapper, Wrapper::Then(_));
        inner.wrappers.push(wrapper);
        inner
    }
}

/// Past this many, moves are simply listed: inlining every piece into every search could otherwise take long.
const MAKER_BUDGET: usize = 50_000;

impl Builder {
    /// Offers the moves to the turn loop: to be listed, and to be picked from. Every piece must have its moves by now.
    pub fn offerers(&mut self, moves: &Moves) -> [Plan; 2] {
        [Goal::List, Goal::Pick].map(|goal| self.plan(moves, &Scope::root(goal)))
    }

    pub(super) fn maker(&mut self, make: Option<Make>, always_makes: bool, scope: &Scope) -> MakerId {
        let wrappers = scope.wrappers.iter().rev().cloned().collect();
        self.rules.makers.push(Maker::new(make, always_makes, wrappers, &self.rules.thens));
        MakerId(self.rules.makers.len() as u32 - 1)
    }

    pub(super) fn plan(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        let first = self.rules.makers.len() as u32;
        let plan = joined(self.legs(moves, scope), scope.goal, self.players());
        plan.described(Makers(first..self.rules.makers.len() as u32))
    }

    pub(super) fn may_rewrite(&self) -> bool {
        self.optimise && self.rules.makers.len() < MAKER_BUDGET
    }

    pub(super) fn legs(&mut self, moves: &Moves, scope: &Scope) -> Vec<Leg> {
        let rewritten = self.may_rewrite().then(|| self.rewritten(moves, scope)).flatten();
        rewritten.unwrap_or_else(|| vec![scope.leg(self.listed_plan(moves, scope))])
    }

    fn rewritten(&mut self, moves: &Moves, scope: &Scope) -> Option<Vec<Leg>> {
        let (in_piece, is_any) = (scope.piece.is_some(), scope.goal == Goal::Any);
        let is_filtered = scope.is_filtered() || self.rules.meta.watches_moves();
        let plan = match moves.op() {
            MovesOp::All(parts) => return Some(self.each_of(parts.iter(), scope)),
            // The last resort is the likeliest to have a move.
            MovesOp::Priority(choices) if is_any && !is_filtered => {
                return Some(self.each_of(choices.iter().rev(), scope));
            }
            MovesOp::Priority(choices) if scope.goal != Goal::Reach && !in_piece => self.first_of(choices, scope),
            MovesOp::Best(inner, keep) if !is_any && !in_piece => {
                let (inner, keep, maker) =
                    (self.plan(inner, &Scope::root(Goal::List)), keep.clone(), self.maker(None, true, scope));
                Plan::new(move |cx, origins| {
                    let mark = cx.list.mark();
                    cx.list_offers(|cx| inner(cx, origins), |_, _| true);
                    keep(cx, mark);
                    cx.offer_listed(maker, mark);
                })
            }
            MovesOp::Prepared(preparation) if !in_piece && scope.goal != Goal::Reach => {
                self.prepared_plan(preparation, scope)
            }
            MovesOp::Best(inner, _) if is_any && !is_filtered => return Some(self.legs(inner, scope)),
            MovesOp::Then(inner, then) => return Some(self.legs(inner, &scope.within(Wrapper::Then(*then)))),
            MovesOp::Afterwards(inner, test) if scope.goal == Goal::Reach && amid_threats(test) == Some(true) => {
                return Some(self.legs(inner, scope));
            }
            MovesOp::Afterwards(inner, test) if !in_piece => {
                return Some(self.legs(inner, &scope.within(Wrapper::Afterwards(test.closure()))));
            }
            MovesOp::If(test, yes, no) => return self.branch_legs(moves, test, [yes, no], scope),
            MovesOp::EachPiece(each) if !in_piece => return self.loop_legs(moves, each, scope),
            MovesOp::EachSite(region, body)
                if scope.goal == Goal::Pick && !region.reads().contains(Reads::EFFECTS)
                    || scope.goal != Goal::Reach && body.has_at_most_one() =>
            {
                let region = self.promising(region, body);
                match self.ranks(body, None, &[Register::Site, Register::To], scope)? {
                    Ranks::Few(makers) => {
                        return Some(
                            makers.into_iter().map(|maker| scope.leg(offering(region.clone(), maker, scope))).collect(),
                        );
                    }
                    Ranks::Many(maker, ranks) => for_each_origin(scope, move |cx| {
                        let label = Label::ranks(maker, cx.site(Register::From));
                        region.eval(cx).iter().for_each(|site| cx.offers.add_word(label.of_word(site.index()), ranks));
                    }),
                }
            }
            _ => match moves.spread()? {
                (Spread::Sites(region, register, test), make) => self.sites_plan(region, *register, test, make, scope),
                (Spread::Pairs { from, to, test }, make) => match self.leap_leg([from, to], test, make, scope) {
                    Some(leg) => return Some(vec![leg]),
                    None if scope.goal == Goal::Reach => {
                        let (may_reach, none) = (self.may_hold_target(to), Plan::new(|_, _| {}));
                        branching(&may_reach, self.pairs_plan(from, to, test, make, scope), none)
                    }
                    None => self.pairs_plan(from, to, test, make, scope),
                },
                (Spread::Walk(walk), make) => return Some(vec![self.walk_leg(moves, walk, make, scope)?]),
            },
        };
        Some(vec![scope.leg(plan)])
    }

    pub(super) fn listed_plan(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        if let Some(plan) = self.routed_plan(moves, scope).or_else(|| self.lone_plan(moves, scope)) {
            return plan;
        }
        let (listed, maker) = (moves.clone(), self.maker(None, true, scope));
        let plainly = for_each_origin(scope, move |cx| {
            let mark = cx.list.mark();
            listed.eval(cx);
            cx.offer_listed(maker, mark);
        });
        self.ranked_plan(moves, scope, plainly)
    }

    /// A region without the sites that are quickly seen to give no move.
    fn promising(&mut self, region: &Region, body: &Moves) -> Region {
        let Some(prospects) = body.prospects().filter(|_| !body.reads().contains(Reads::EFFECTS)) else {
            return region.clone();
        };
        let board = u128::of(&SiteSet::below(self.equipment().board().len()));
        self.apart_from_call(|b| {
            let barren = b.region(Reads::STATE | Reads::MOVER, move |cx| {
                let barren = prospects.iter().fold(board, |barren, sites| barren & !sites(cx));
                u64::try_from(barren).map_or_else(|_| barren.set(), u64::set)
            });
            b.difference(region.clone(), barren)
        })
    }

    fn each_of<'m>(&mut self, parts: impl Iterator<Item = &'m Moves>, scope: &Scope) -> Vec<Leg> {
        parts.flat_map(|part| self.legs(part, &scope.among_others())).collect()
    }

    fn first_of(&mut self, choices: &[Moves], scope: &Scope) -> Plan {
        let (outer, mut plans) = (scope.wrappers.len(), Vec::new());
        for choice in choices {
            let (first_maker, plan) = (self.rules.makers.len(), self.plan(choice, &scope.among_others()));
            plans.push((plan, self.rules.makers[first_maker..].iter().all(|maker| maker.is_sure(outer))));
        }
        // A choice whose moves are all turned down from outside still bars the later ones, which the kernel cannot tell.
        let is_filtered = self.rules.meta.watches_moves() || scope.is_filtered();
        let (all, last): (Vec<Plan>, _) = (plans.iter().map(|(plan, _)| plan.clone()).collect(), plans.pop());
        let kernel = (!is_filtered && plans.iter().all(|&(_, is_sure)| is_sure)).then_some(PlanKernel::FirstOf(all));
        let plan = Plan::new(move |cx, origins| {
            let tally = cx.offers.tally();
            for (plan, is_sure) in &plans {
                plan(cx, origins);
                if cx.offers.grew(tally)
                    && (*is_sure || cx.has_sure_offer(tally, outer) || cx.has_offer(tally, outer, Wanted::Any))
                {
                    return;
                }
                cx.offers.withdraw(tally);
            }
            last.iter().for_each(|(plan, _)| plan(cx, origins));
        });
        kernel.into_iter().fold(plan, Plan::described)
    }

    fn branch_legs(&mut self, whole: &Moves, test: &Bool, [yes, no]: [&Moves; 2], scope: &Scope) -> Option<Vec<Leg>> {
        let in_piece = scope.piece.is_some();
        let fixed = if scope.is_compact() { Reads::MOVER | Reads::FROM } else { Reads::MOVER };
        if fixed.contains(test.reads()) && !scope.is_last {
            let (fails, mut legs) = (self.not(test.clone()), Vec::new());
            for (guard, moves) in [(test, yes), (&fails, no)] {
                for mut leg in self.legs(moves, scope) {
                    leg.guards.push(guard.clone());
                    legs.push(leg);
                }
            }
            return Some(legs);
        }
        let reads_origin = in_piece && test.reads().contains(Reads::FROM);
        if reads_origin && scope.goal == Goal::Pick && whole.has_at_most_one()
            || in_piece && test.reads().contains(Reads::EFFECTS)
        {
            return None;
        }
        if !reads_origin {
            return Some(vec![scope.leg(branching(test, self.plan(yes, scope), self.plan(no, scope)))]);
        }
        let sieve = self.sieve(test, Register::From);
        if !sieve.is_setwise {
            // A costly test waits until a move is picked, if the moves are cheap to offer without it.
            let ((common, yes_then), (other, no_then)) = (without_then(yes), without_then(no));
            if self.are_same_walk(common, other) && self.is_cheap(common) {
                return Some(self.legs(common, &scope.within(Wrapper::Either(test.closure(), yes_then, no_then))));
            }
            if no.is_nothing() && self.is_cheap(common) {
                return Some(self.legs(yes, &scope.within(Wrapper::Require(test.closure()))));
            }
        }
        let (yes, no) = (self.plan(yes, scope), (!no.is_nothing()).then(|| self.plan(no, scope)));
        Some(vec![scope.leg(Plan::new(move |cx, origins| {
            let passed = sieve.apply(cx, origins.clone());
            if !passed.is_empty() {
                yes(cx, &passed);
            }
            if let Some(no) = &no {
                let mut failed = origins.clone();
                failed.subtract(&passed);
                if !failed.is_empty() {
                    no(cx, &failed);
                }
            }
        }))])
    }

    /// Tests a set at once if that is cheap, and otherwise only the move that is picked.
    fn narrowed(
        &mut self,
        region: &Region,
        register: Register,
        test: &Bool,
        make: &Make,
        scope: &Scope,
    ) -> (Region, MakerId) {
        let parts = match test.op() {
            _ if is_comparison(test) || test.reads().contains(Reads::EFFECTS) => Vec::new(),
            BoolOp::All(parts) => parts.clone(),
            _ => vec![test.clone()],
        };
        let (cheap, costly): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| self.sieve(part, register).is_setwise);
        if costly.is_empty() {
            return (self.filter(region.clone(), register, test.clone()), self.maker(Some(make.clone()), true, scope));
        }
        let (cheap, costly) = (self.all(cheap), self.all(costly));
        (self.filter(region.clone(), register, cheap), self.maker(Some(tested(&costly, register, make)), true, scope))
    }

    fn sites_plan(&mut self, region: &Region, register: Register, test: &Bool, make: &Make, scope: &Scope) -> Plan {
        let (region, maker) = self.narrowed(region, register, test, make, scope);
        match region.op() {
            RegionOp::Holding(space, Occupant::None, among) if space.is_default() && scope.piece.is_none() => {
                match among.bound().div_ceil(64) {
                    1 => offering_empty::<1>(among, maker),
                    2 => offering_empty::<2>(among, maker),
                    3 => offering_empty::<3>(among, maker),
                    4 => offering_empty::<4>(among, maker),
                    5 | 6 => offering_empty::<6>(among, maker),
                    _ => offering(region, maker, scope),
                }
            }
            _ => offering(region, maker, scope),
        }
    }

    fn pairs_plan(&mut self, from: &Region, to: &Region, test: &Bool, make: &Make, scope: &Scope) -> Plan {
        let (varies, origin) = ((to.reads() | test.reads()).intersects(Reads::FROM | Reads::EFFECTS), self.origin());
        let (from, (to, maker)) = (from.clone(), self.narrowed(to, Register::To, test, make, scope));
        let kernel = (!varies && scope.piece.is_none()).then(|| PlanKernel::Pairs(from.clone(), to.clone(), maker));
        let plan = for_each_origin(scope, move |cx| {
            let starts = from.eval(cx);
            if starts.is_empty() || !cx.spend(starts.len(), &origin) {
                return;
            }
            if !varies {
                let ends = to.eval(cx);
                return starts.iter().for_each(|start| cx.offers.add(Label::ends(maker, start), &ends));
            }
            cx.keeping([Register::From], |cx| {
                for start in &starts {
                    cx.set_site(Register::From, start);
                    let ends = to.eval(cx);
                    cx.offers.add(Label::ends(maker, start), &ends);
                }
            });
        });
        kernel.into_iter().fold(plan, Plan::described)
    }
}

pub(super) fn branching(test: &Bool, yes: Plan, no: Plan) -> Plan {
    let (test, kernel) = (test.closure(), PlanKernel::Branch(test.closure(), yes.clone(), no.clone()));
    Plan::new(move |cx, origins| if test(cx) { yes(cx, origins) } else { no(cx, origins) }).described(kernel)
}

pub(super) fn offering(region: Region, maker: MakerId, scope: &Scope) -> Plan {
    let kernel = scope.piece.is_none().then(|| PlanKernel::Sites(region.clone(), maker));
    let plan = for_each_origin(scope, move |cx| {
        let sites = region.eval(cx);
        cx.offers.add(Label::ends(maker, cx.site(Register::From)), &sites);
    });
    kernel.into_iter().fold(plan, Plan::described)
}

/// Offers the empty sites of a fixed set.
fn offering_empty<const WORDS: usize>(among: &SiteSet, maker: MakerId) -> Plan {
    let among: [u64; WORDS] = std::array::from_fn(|index| among.word(index));
    Plan::tuned(
        #[inline(always)]
        move |cx, _| {
            let (occupied, label) =
                (cx.state.pieces.first_words::<WORDS>(Plane::OCCUPIED), Label::ends(maker, cx.site(Register::From)));
            cx.offers.add_each::<WORDS>(1, |_| (label, std::array::from_fn(|word| among[word] & !occupied[word])));
        },
    )
    .described(PlanKernel::Empty(among.to_vec(), maker))
}

/// Makes a move only if its site passes a test.
pub(super) fn tested(test: &Bool, register: Register, make: &Make) -> Make {
    let mut make = make.clone();
    make.test = Some((register, test.closure()));
    make
}

fn is_comparison(test: &Bool) -> bool {
    matches!(test.op(), BoolOp::Compare(_, left, right)
        if matches!((left.op(), right.op()), (IntOp::Field(_, _, site), IntOp::Leaf(..)) if matches!(site.op(), IntOp::Leaf(..))))
}

fn without_then(moves: &Moves) -> (&Moves, Option<ThenId>) {
    if let MovesOp::Then(inner, then) = moves.op() { (inner, Some(*then)) } else { (moves, None) }
}

/// Within a loop over pieces, offers for one piece at a time, with `(from)` set to its site.
pub(super) fn for_each_origin(scope: &Scope, offer: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Plan {
    if scope.piece.is_none() {
        return Plan::new(move |cx, _| offer(cx));
    }
    let stops_early = scope.goal == Goal::Any;
    Plan::new(move |cx, origins| {
        let outside = cx.site(Register::From);
        for origin in origins {
            cx.set_site(Register::From, origin);
            let tally = cx.offers.tally();
            offer(cx);
            if stops_early && cx.has_found_move(tally) {
                break;
            }
        }
        cx.set_site(Register::From, outside);
    })
}
