//! Plans how to offer moves as sets of sites, so that a playout makes one move and a search stops at the first.

use std::sync::{Arc, OnceLock};

use super::Builder;
use super::walks::span;
use crate::board::Site;
use crate::engine::{Cx, Eval, Make, Maker, MakerId, Plan, Shape, ThenId, Traits, Wrapper};
use crate::equipment::Piece;
use crate::ir::{Bool, BoolOp, IntOp, Moves, MovesOp, Occupant, PieceLoop, Reads, Region, RegionOp, Spread};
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
    /// Outermost first.
    wrappers: Vec<Wrapper>,
    /// Nothing else is worked out after these moves, so the state may be changed on the way to them.
    is_last: bool,
}

impl Scope {
    fn root(goal: Goal) -> Self {
        Self { goal, piece: None, wrappers: Vec::new(), is_last: true }
    }

    fn among_others(&self) -> Self {
        Self { is_last: false, ..self.clone() }
    }

    fn within(&self, wrapper: Wrapper) -> Self {
        let mut inner = self.clone();
        inner.is_last &= matches!(wrapper, Wrapper::Then(_));
        inner.wrappers.push(wrapper);
        inner
    }
}

/// Past this many, moves are simply listed: inlining every piece into every search could otherwise take long.
const MAKER_BUDGET: usize = 50_000;
/// The largest board on which to tabulate the sites that each piece could reach a site from.
const SOURCE_TABLE_SITES: usize = 512;

impl Builder {
    /// Offers the moves to the turn loop: to be listed, and to be picked from. Every piece must have its moves by now.
    pub fn offerers(&mut self, moves: &Moves) -> [Plan; 2] {
        [Goal::List, Goal::Pick].map(|goal| self.plan(moves, &Scope::root(goal)))
    }

    /// Says whether there is a move that the meta rules allow.
    pub fn prober(&mut self, moves: &Moves) -> Eval<bool> {
        self.search(moves, Goal::Any)
    }

    /// A search that is compiled later, by [`Self::compile_searches`].
    pub fn search(&mut self, moves: &Moves, goal: Goal) -> Eval<bool> {
        let (index, origin) = (self.searches.len(), self.origin());
        self.searches.push((moves.clone(), goal));
        Arc::new(move |cx| cx.descend(&origin) && cx.rules.searches[index](cx))
    }

    pub fn compile_searches(&mut self) {
        for (moves, goal) in std::mem::take(&mut self.searches) {
            let search = self.search_now(&moves, goal);
            self.rules.searches.push(search);
        }
    }

    /// Every piece must have its moves by now.
    pub fn search_now(&mut self, moves: &Moves, goal: Goal) -> Eval<bool> {
        let plan = self.plan(moves, &Scope::root(goal));
        Arc::new(move |cx| {
            let (mark, first, target, round) = (cx.list.mark(), cx.offers_made(), cx.offers.target, cx.open_offers());
            plan(cx, &SiteSet::EMPTY);
            let found = match goal {
                _ if cx.offers_made() == first => false,
                Goal::Reach => cx.narrow_offers(first, target) || cx.has_offer(first, 0, |_, head| head.to == target),
                _ => cx.has_found_move() || cx.has_offer(first, 0, |cx, head| cx.is_allowed(head)),
            };
            cx.close_offers(round);
            cx.list.truncate(mark);
            found
        })
    }

    pub(super) fn maker(&mut self, make: Option<Make>, always_makes: bool, scope: &Scope) -> MakerId {
        self.rules.makers.push(Maker::new(make, always_makes, scope.wrappers.iter().rev().cloned().collect()));
        MakerId(self.rules.makers.len() as u32 - 1)
    }

    fn plan(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        let may_rewrite = self.optimise && self.rules.makers.len() < MAKER_BUDGET;
        may_rewrite.then(|| self.rewritten(moves, scope)).flatten().unwrap_or_else(|| self.listed_plan(moves, scope))
    }

    fn rewritten(&mut self, moves: &Moves, scope: &Scope) -> Option<Plan> {
        let in_piece = scope.piece.is_some();
        match moves.op() {
            MovesOp::All(parts) => Some(self.each_of(parts, scope)),
            MovesOp::Priority(choices) if scope.goal == Goal::Any => {
                let is_filtered = scope.wrappers.iter().any(|wrapper| matches!(wrapper, Wrapper::Afterwards(_)));
                if is_filtered {
                    (!in_piece).then(|| self.first_of(choices, scope))
                } else {
                    {
                        // The last resort is the likeliest to have a move.
                        let reversed: Vec<Moves> = choices.iter().rev().cloned().collect();
                        Some(self.each_of(&reversed, scope))
                    }
                }
            }
            MovesOp::Priority(choices) if matches!(scope.goal, Goal::List | Goal::Pick) && !in_piece => {
                Some(self.first_of(choices, scope))
            }
            MovesOp::Best(inner, keep) if scope.goal != Goal::Any && !in_piece => {
                let (inner, keep, maker) =
                    (self.plan(inner, &Scope::root(Goal::List)), keep.clone(), self.maker(None, true, scope));
                Some(Arc::new(move |cx, origins| {
                    let (mark, round) = (cx.list.mark(), cx.open_offers());
                    inner(cx, origins);
                    cx.list_offers(&round, mark, |_, _| true);
                    cx.close_offers(round);
                    keep(cx, mark);
                    cx.offer_listed(maker, mark);
                }))
            }
            MovesOp::Rolled(roll, next) if scope.goal == Goal::Pick && scope.is_last => {
                let meta = &self.rules.meta;
                if meta.swap || meta.watches_moves() || self.has(Traits::FINAL_SITES) {
                    return None;
                }
                // Every move starts with the same roll, so that is made first and only once.
                let (roll, next) = (self.applier(roll), self.plan(next, &scope.among_others()));
                let pass = self.maker(Some(Make::new(|cx, _, _| cx.list_forced_pass())), true, scope);
                Some(Arc::new(move |cx, origins| {
                    roll(cx);
                    next(cx, origins);
                    cx.offers.last_resort = Some(pass);
                }))
            }
            MovesOp::Best(inner, _) if scope.goal == Goal::Any && scope.wrappers.is_empty() => {
                Some(self.plan(inner, scope))
            }
            MovesOp::Then(inner, then) => Some(self.plan(inner, &scope.within(Wrapper::Then(*then)))),
            MovesOp::Afterwards(inner, test) if !in_piece => {
                Some(self.plan(inner, &scope.within(Wrapper::Afterwards(test.closure()))))
            }
            MovesOp::If(test, ..)
                if in_piece
                    && scope.goal == Goal::Pick
                    && moves.has_at_most_one()
                    && test.reads().contains(Reads::FROM) =>
            {
                None
            }
            MovesOp::If(test, yes, no) if !(in_piece && test.reads().contains(Reads::EFFECTS)) => {
                Some(self.branch_plan(test, yes, no, scope))
            }
            MovesOp::EachPiece(each) if !in_piece && each.strays => {
                let (usual, listed) = (self.piece_plan(each, scope), self.listed_plan(moves, scope));
                Some(Arc::new(
                    move |cx, none| if cx.state.pieces.has_strays() { listed(cx, none) } else { usual(cx, none) },
                ))
            }
            MovesOp::EachPiece(each) if !in_piece => Some(self.piece_plan(each, scope)),
            MovesOp::EachSite(region, body) if body.has_at_most_one() && scope.goal != Goal::Reach => {
                let body = body.clone();
                let make = Make::new(move |cx, site, _| {
                    cx.set_site(Register::Site, site);
                    cx.set_site(Register::To, site);
                    body.eval(cx);
                });
                let (maker, region) = (self.maker(Some(make), false, scope), region.clone());
                Some(for_each_origin(scope, move |cx| {
                    let sites = region.eval(cx);
                    cx.offer(maker, Shape::from(cx.site(Register::From)), &sites);
                }))
            }
            _ => match moves.spread()? {
                (Spread::Sites(region, register, test), make) => {
                    Some(self.sites_plan(region, *register, test, make, scope))
                }
                (Spread::Pairs { from, to, test }, make) => Some(self.pairs_plan(from, to, test, make, scope)),
                (Spread::Walk(walk), make) => self.walk_plan(walk, make, scope),
            },
        }
    }

    fn listed_plan(&mut self, moves: &Moves, scope: &Scope) -> Plan {
        let moves = moves.clone();
        if let (Some(_), Goal::Pick, Some(2)) = (scope.piece, scope.goal, moves.most()) {
            // Each piece is offered once for each move that it could have, and works its moves out only if drawn.
            let makers = [0, 1].map(|wanted| {
                let moves = moves.clone();
                let make = Make::new(move |cx, _, _| {
                    let (mark, mut ranks) = (cx.list.mark(), 0..);
                    moves.eval(cx);
                    cx.retain_moves(mark, |_, _| ranks.next() == Some(wanted));
                });
                self.maker(Some(make), false, scope)
            });
            return Arc::new(move |cx, origins| {
                makers.iter().for_each(|&maker| cx.offer(maker, Shape::ORIGINS, origins))
            });
        }
        if scope.piece.is_some() && moves.has_at_most_one() {
            let maker = self.maker(Some(Make::new(move |cx, _, _| moves.eval(cx))), false, scope);
            return Arc::new(move |cx, origins| cx.offer(maker, Shape::ORIGINS, origins));
        }
        let maker = self.maker(None, true, scope);
        for_each_origin(scope, move |cx| {
            let mark = cx.list.mark();
            moves.eval(cx);
            cx.offer_listed(maker, mark);
        })
    }

    fn each_of(&mut self, parts: &[Moves], scope: &Scope) -> Plan {
        let plans: Vec<Plan> = parts.iter().map(|part| self.plan(part, &scope.among_others())).collect();
        if scope.goal != Goal::Any {
            return Arc::new(move |cx, origins| plans.iter().for_each(|plan| plan(cx, origins)));
        }
        Arc::new(move |cx, origins| {
            for plan in &plans {
                plan(cx, origins);
                if cx.has_found_move() {
                    return;
                }
            }
        })
    }

    fn first_of(&mut self, choices: &[Moves], scope: &Scope) -> Plan {
        let (plans, outer): (Vec<Plan>, _) =
            (choices.iter().map(|choice| self.plan(choice, &scope.among_others())).collect(), scope.wrappers.len());
        Arc::new(move |cx, origins| {
            let first = cx.offers_made();
            for plan in &plans {
                plan(cx, origins);
                if cx.offers_made() > first
                    && (cx.has_sure_offer(first, outer) || cx.has_offer(first, outer, |_, _| true))
                {
                    return;
                }
            }
        })
    }

    fn branch_plan(&mut self, test: &Bool, yes: &Moves, no: &Moves, scope: &Scope) -> Plan {
        if scope.piece.is_none() || !test.reads().contains(Reads::FROM) {
            let (test, yes, no) = (test.clone(), self.plan(yes, scope), self.plan(no, scope));
            return Arc::new(move |cx, origins| if test.eval(cx) { yes(cx, origins) } else { no(cx, origins) });
        }
        let sieve = self.sieve(test, Register::From);
        if !sieve.is_setwise {
            // A costly test waits until a move is picked, if the moves are cheap to offer without it.
            let ((common, yes_then), (other, no_then)) = (without_then(yes), without_then(no));
            if self.are_same_walk(common, other) && self.is_cheap(common) {
                return self.plan(common, &scope.within(Wrapper::Either(test.closure(), yes_then, no_then)));
            }
            if no.is_nothing() && self.is_cheap(common) {
                return self.plan(yes, &scope.within(Wrapper::Require(test.closure())));
            }
        }
        let (yes, no) = (self.plan(yes, scope), (!no.is_nothing()).then(|| self.plan(no, scope)));
        Arc::new(move |cx, origins| {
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
        })
    }

    /// Tests a set at once if that is cheap, and otherwise only the move that is picked.
    fn narrower(
        &mut self,
        test: &Bool,
        register: Register,
        make: &Make,
        scope: &Scope,
    ) -> (Option<super::Sieve>, MakerId) {
        let sieve = (test.as_constant() != Some(true)).then(|| self.sieve(test, register));
        if sieve.as_ref().is_none_or(|sieve| sieve.is_setwise || is_comparison(test))
            || test.reads().contains(Reads::EFFECTS)
        {
            return (sieve, self.maker(Some(make.clone()), true, scope));
        }
        let parts = if let BoolOp::All(parts) = test.op() { parts.clone() } else { vec![test.clone()] };
        let (cheap, costly): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| self.sieve(part, register).is_setwise);
        let (is_narrowed, cheap, costly) = (!cheap.is_empty(), self.all(cheap), self.all(costly));
        (
            is_narrowed.then(|| self.sieve(&cheap, register)),
            self.maker(Some(tested(&costly, register, make)), false, scope),
        )
    }

    fn sites_plan(&mut self, region: &Region, register: Register, test: &Bool, make: &Make, scope: &Scope) -> Plan {
        let (region, (sieve, maker)) = (region.clone(), self.narrower(test, register, make, scope));
        if let (RegionOp::Holding(space, occupant, among), None, None) = (region.op(), &sieve, scope.piece) {
            let (space, occupant, among) = (*space, occupant.clone(), among.clone());
            if occupant == Occupant::None && space.is_default() {
                let words: Vec<u64> = (0..=among.tail().len()).map(|index| among.word(index)).collect();
                return match words[..] {
                    [word] => Arc::new(move |cx, _| {
                        let empty = word & !cx.state.pieces.head(Plane::OCCUPIED);
                        cx.offer_word(maker, Shape::from(cx.site(Register::From)), Site(0), empty);
                    }),
                    _ => Arc::new(move |cx, _| {
                        for (index, word) in words.iter().enumerate() {
                            let empty = word & !cx.state.pieces.words(Plane::OCCUPIED, space).get(index).unwrap_or(&0);
                            cx.offer_word(maker, Shape::from(cx.site(Register::From)), Site(64 * index as i32), empty);
                        }
                    }),
                };
            }
            return Arc::new(move |cx, _| {
                let mut sites = among.clone();
                occupant.narrow(cx, space, &mut sites);
                cx.offer(maker, Shape::from(cx.site(Register::From)), &sites);
            });
        }
        for_each_origin(scope, move |cx| {
            let sites = region.eval(cx);
            let sites = if let Some(sieve) = &sieve { sieve.apply(cx, sites) } else { sites };
            cx.offer(maker, Shape::from(cx.site(Register::From)), &sites);
        })
    }

    fn pairs_plan(&mut self, from: &Region, to: &Region, test: &Bool, make: &Make, scope: &Scope) -> Plan {
        let (from, to, (sieve, maker)) = (from.clone(), to.clone(), self.narrower(test, Register::To, make, scope));
        let (varies, origin) = ((to.reads() | test.reads()).intersects(Reads::FROM | Reads::EFFECTS), self.origin());
        let ends = move |cx: &mut Cx<'_>| {
            let sites = to.eval(cx);
            if let Some(sieve) = &sieve { sieve.apply(cx, sites) } else { sites }
        };
        for_each_origin(scope, move |cx| {
            let starts = from.eval(cx);
            if starts.is_empty() || !cx.spend(starts.len(), &origin) {
                return;
            }
            let shared = (!varies).then(|| ends(cx));
            cx.keeping([Register::From], |cx| {
                for start in &starts {
                    cx.set_site(Register::From, start);
                    match &shared {
                        Some(sites) => cx.offer(maker, Shape::from(start), sites),
                        None => {
                            let sites = ends(cx);
                            cx.offer(maker, Shape::from(start), &sites);
                        }
                    }
                }
            });
        })
    }

    fn piece_plan(&mut self, each: &PieceLoop, scope: &Scope) -> Plan {
        let mut by_player = Vec::new();
        for pieces in &each.pieces {
            let mut plans = Vec::new();
            for &piece in pieces {
                let Some(moves) = each.moves.clone().or_else(|| self.piece_moves[piece.index()].clone()) else {
                    continue;
                };
                let plan = self.plan(&moves, &Scope { piece: Some(piece), ..scope.among_others() });
                let aims = scope.goal == Goal::Reach && self.site_bound() <= SOURCE_TABLE_SITES;
                plans.push((piece, plan, aims.then(|| Sources { moves, table: OnceLock::new() })));
            }
            by_player.push(plans);
        }
        let (space, player, among, goal) = (each.space, each.player.clone(), each.among.clone(), scope.goal);
        if player.is(Register::Mover) && among.tail().is_empty() && space.is_default() {
            return Arc::new(move |cx, _| {
                let Some(plans) = by_player.get(cx.mover().index()).filter(|_| !cx.state.is_over()) else { return };
                for (piece, plan, sources) in plans {
                    let mut origins = cx.state.pieces.head(Plane::piece(*piece)) & among.head();
                    if let Some(sources) = sources.as_ref().and_then(|sources| sources.of_target(cx, *piece, &among)) {
                        origins &= sources.head();
                    }
                    if origins != 0 {
                        plan(cx, &SiteSet::from_word(origins));
                        if goal == Goal::Any && cx.has_found_move() {
                            return;
                        }
                    }
                }
            });
        }
        Arc::new(move |cx, _| {
            let player = player.player(cx);
            let Some(plans) = by_player.get(player.index()).filter(|_| !cx.state.is_over()) else { return };
            cx.offers.acting = if player == cx.mover() { Default::default() } else { player };
            cx.standing_in(player, |cx| {
                for (piece, plan, sources) in plans {
                    if cx.state.pieces.words(Plane::piece(*piece), space).iter().all(|&word| word == 0) {
                        continue;
                    }
                    let mut origins = cx.state.pieces.plane(Plane::piece(*piece), space);
                    origins.intersect(&among);
                    if let Some(sources) = sources.as_ref().and_then(|sources| sources.of_target(cx, *piece, &among)) {
                        origins.intersect(sources);
                    }
                    if !origins.is_empty() {
                        plan(cx, &origins);
                        if goal == Goal::Any && cx.has_found_move() {
                            return;
                        }
                    }
                }
            });
            cx.offers.acting = Default::default();
        })
    }
}

/// For each site, where a kind of piece could reach it from on an empty board; none if that is not known.
struct Sources {
    moves: Moves,
    table: OnceLock<Option<Vec<SiteSet>>>,
}

impl Sources {
    #[inline(always)]
    fn of_target(&self, cx: &mut Cx<'_>, piece: Piece, among: &SiteSet) -> Option<&SiteSet> {
        self.table.get_or_init(|| self.measure(cx, piece, among)).as_ref()?.get(cx.offers.target.index())
    }

    #[cold]
    fn measure(&self, cx: &mut Cx<'_>, piece: Piece, among: &SiteSet) -> Option<Vec<SiteSet>> {
        let mut table = vec![SiteSet::EMPTY; cx.equipment().off_board().end];
        for origin in among {
            for end in &span(cx, &self.moves, piece, origin)? {
                table.get_mut(end.index())?.insert(origin);
            }
        }
        Some(table)
    }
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
        return Arc::new(move |cx, _| offer(cx));
    }
    let stops_early = scope.goal == Goal::Any;
    Arc::new(move |cx, origins| {
        let outside: Site = cx.site(Register::From);
        for origin in origins {
            cx.set_site(Register::From, origin);
            offer(cx);
            if stops_early && cx.has_found_move() {
                break;
            }
        }
        cx.set_site(Register::From, outside);
    })
}
