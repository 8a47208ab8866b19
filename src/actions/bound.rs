//! The most moves that the rules can list at once, in each class. It is worked out from the rules, and never by playing.
//!
//! Loops are gone through with each value that their register may take. Alternatives share their ids, and moves that
//! can be listed together get their own.

use super::capacity::{Bucket, Capacity};
use super::values::{Evaluator, Known, ValueSet};
use crate::bind::Written;
use crate::board::Site;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Cx, MoveKind, Played, Traits};
use crate::equipment::Piece;
use crate::ir::{
    AnyExpr, DiceLoop, IntsOp, Moves, MovesOp, PieceLoop, Preparation, Reads, Region, RegionOp, Values, Yield,
    in_post_order,
};
use crate::limits;
use crate::ludemes::game::Compiled;
use crate::source::Origin;
use crate::state::{Chance, Layout, Register, SiteSet, Slot};

pub type Bounded<T> = Played<T>;

/// The forms that may bring more pieces into play, and those that only change a piece's kind.
const MAKERS: &[&str] = &[
    "add",
    "move Add",
    "claim",
    "move Claim",
    "shoot",
    "move Shoot",
    "swap Pieces",
    "move Swap Pieces",
    "take Domino",
    "take Control",
    "push",
    "attract",
];
const CONVERTERS: &[&str] = &["promote", "move Promote"];
const LOTS: &[&str] = &["value Random", "sites Random", "directions Random", "random", "take Domino", "deal"];

pub struct Bounder<'a> {
    pub values: Evaluator<'a>,
    pub layout: &'a Layout,
    /// The most pieces of each kind that there can be, and then of all kinds. None if the rules can make more.
    supply: Option<(Vec<usize>, usize)>,
    /// How many loops over pieces the rule at hand is in.
    depth: usize,
    /// Some rule draws on chance in play, other than by dice.
    draws_lots: bool,
}

pub fn of_game(game: &Compiled, layout: &Layout) -> Bounded<Capacity> {
    let rules = &game.rules;
    let values = Evaluator::new(Cx::new(rules, rules.empty_state(), Chance::seeded(0)), &game.program);
    let draws_lots = LOTS.iter().any(|form| game.forms_used.contains(form));
    let mut bounder = Bounder { values, layout, supply: supply(game), depth: 0, draws_lots };
    let mut capacity = Capacity::default();
    capacity.add(Bucket::siteless(MoveKind::Pass, 0), 1);
    for (phase, mover) in game
        .program
        .phases
        .iter()
        .flat_map(|phase| rules.equipment.all_players().iter().map(move |mover| (phase, mover)))
    {
        capacity.allow(bounder.alone(&phase.play, Known::default().with(Register::Mover, mover.0))?);
    }
    capacity.add(Bucket::siteless(MoveKind::Swap, 0), rules.meta.swap.into());
    if capacity.total() > limits::ACTIONS {
        return Err(bounder.too_large(rules.origin));
    }
    Ok(capacity)
}

fn supply(game: &Compiled) -> Option<(Vec<usize>, usize)> {
    let written = Written::of(&game.written)?;
    let makes = |call: Written<'_>| call.is(MAKERS) || call.has("copy:") || call.has("trail:");
    // What is placed at random is always as many pieces, unless a number is drawn too.
    let is_drawn = written.calls().any(|call| call.is(&["start"]) && call.contains(LOTS));
    if written.calls().any(makes) || is_drawn {
        return None;
    }
    let start = Cx::begin(&game.rules, Chance::seeded(0)).ok()?.state;
    let mut kinds = vec![0; game.rules.equipment.pieces.len()];
    let pieces = (0..game.rules.layout.slots as u32).flat_map(|slot| start.pieces.stack(Slot(slot)));
    pieces.for_each(|piece| kinds[piece.what.index()] += 1);
    let total = kinds.iter().sum();
    if written.contains(CONVERTERS) || game.rules.has(Traits::RANDOM_START) {
        kinds.fill(total);
    }
    Some((kinds, total))
}

/// What the listing of some moves reads. Their consequences are worked out later, so they make no two moves differ.
fn reads_in_listing(moves: &Moves) -> Reads {
    let all = |parts: &[Moves]| parts.iter().map(reads_in_listing).collect();
    match moves.op() {
        MovesOp::Then(inner, _) => reads_in_listing(inner),
        MovesOp::All(parts) | MovesOp::Priority(parts) => all(parts),
        MovesOp::If(test, yes, no) => test.reads() | reads_in_listing(yes) | reads_in_listing(no),
        _ => moves.reads(),
    }
}

/// False only if none of the moves is a player's choice.
fn may_decide(moves: &Moves) -> bool {
    match moves.op() {
        MovesOp::All(parts) | MovesOp::Priority(parts) => parts.iter().any(may_decide),
        MovesOp::If(_, yes, no) => may_decide(yes) || may_decide(no),
        MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::EachSite(_, inner) => may_decide(inner),
        MovesOp::Prepared(Preparation { prior, next, .. }) => may_decide(prior) || may_decide(next),
        MovesOp::Action(_) | MovesOp::Roll(_) | MovesOp::Sow(_) => false,
        MovesOp::Add(add) => add.decision,
        MovesOp::Remove(remove) => remove.decision,
        MovesOp::Transfer(transfer) => transfer.decision,
        MovesOp::Intrinsic(_, yields) => match &**yields {
            Yield::AtMost(_) => false,
            Yield::Each(_, _, body) | Yield::Repeated(_, _, body) => may_decide(body),
            _ => true,
        },
        _ => true,
    }
}

impl Bounder<'_> {
    pub(super) fn unbounded(&self, origin: Origin) -> Box<Diagnostic> {
        Self::refusal("the rules set no limit to the number of moves", origin, "these have no limit")
    }

    fn too_large(&self, origin: Origin) -> Box<Diagnostic> {
        Self::refusal("the rules allow too many different moves", origin, "counted up to here")
    }

    fn refusal(reason: &str, origin: Origin, label: &str) -> Box<Diagnostic> {
        let error = Diagnostic::error(Code::Limit, format!("the game has no fixed action space: {reason}"));
        Box::new(error.at(origin, label).help("choose moves by their index in each position"))
    }

    pub(super) fn check_work(&self, origin: Origin) -> Bounded<()> {
        if self.values.work < 0 { Err(self.too_large(origin)) } else { Ok(()) }
    }

    fn alone(&mut self, moves: &Moves, known: Known) -> Bounded<Capacity> {
        let mut capacity = Capacity::default();
        self.bound(&mut capacity, moves, known)?;
        self.values.work -= capacity.0.len() as i64;
        Ok(capacity)
    }

    /// Adds room for whichever of some cases has the most moves in each class.
    fn one_of<'m>(&mut self, out: &mut Capacity, cases: impl IntoIterator<Item = (&'m Moves, Known)>) -> Bounded<()> {
        let mut widest = Capacity::default();
        for (moves, known) in cases {
            widest.allow(self.alone(moves, known)?);
        }
        out.add_all(widest, 1);
        Ok(())
    }

    fn repeated(&mut self, out: &mut Capacity, times: usize, moves: &Moves, known: Known) -> Bounded<()> {
        self.alone(moves, known).map(|once| out.add_all(once, times))
    }

    /// Whether two evaluations of a loop's body may give different moves, though only this register has changed.
    fn varies_with(&self, body: &Moves, registers: Reads) -> bool {
        reads_in_listing(body).intersects(registers) || self.draws(body)
    }

    /// Whether listing the moves may draw on chance.
    fn draws(&self, body: &Moves) -> bool {
        let draws = |node: &AnyExpr| matches!(node, AnyExpr::Moves(moves) if matches!(moves.op(), MovesOp::Roll(_)));
        reads_in_listing(body).contains(Reads::EFFECTS)
            && (self.draws_lots || in_post_order([body.erased()]).iter().any(draws))
    }

    fn bound(&mut self, out: &mut Capacity, moves: &Moves, known: Known) -> Bounded<()> {
        let (known, origin) = (known.without(moves.writes()), moves.origin());
        self.values.work -= 1;
        self.check_work(origin)?;
        match moves.op() {
            MovesOp::All(parts) => parts.iter().try_for_each(|part| self.bound(out, part, known))?,
            MovesOp::If(test, yes, no) => {
                let sides = self.values.sides(test, known, [yes, no]);
                self.one_of(out, sides.into_iter().map(|side| (side, known)))?;
            }
            MovesOp::Priority(choices) => self.one_of(out, choices.iter().map(|choice| (choice, known)))?,
            MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => {
                self.bound(out, inner, known)?
            }
            MovesOp::Prepared(preparation) => self.prepared(out, preparation, known)?,
            MovesOp::EachSite(region, body) => self.each_site(out, region, body, known)?,
            MovesOp::EachPiece(each) => self.each_piece(out, each, known, origin)?,
            MovesOp::EachDie(each) => self.each_die(out, each, known)?,
            MovesOp::Append(_) | MovesOp::Action(_) | MovesOp::Roll(_) | MovesOp::Sow(_) => out.add(Bucket::ANY, 1),
            MovesOp::Fixed(moves) => moves.iter().for_each(|&(head, _)| out.add(Bucket::of(self.layout, head), 1)),
            MovesOp::Add(add) => self.add(out, add, known),
            MovesOp::Remove(remove) => self.on_each(out, (remove.space, &remove.place), None, known, 1),
            MovesOp::Select(select) => self.select(out, select, known),
            MovesOp::Step(step) => self.step(out, step, known),
            MovesOp::Leap(leap) => self.leap(out, leap, known),
            MovesOp::Hop(hop) => self.hop(out, hop, known),
            MovesOp::Slide(slide) => self.slide(out, slide, known),
            MovesOp::Shoot(shoot) => self.shoot(out, shoot, known),
            MovesOp::Transfer(transfer) => self.transfer(out, transfer, known)?,
            MovesOp::Intrinsic(_, yields) => self.promised(out, yields, known, origin)?,
            MovesOp::Custodial(_) | MovesOp::UsingDie(_) => return Err(self.unbounded(origin)),
        }
        self.check_work(origin)
    }

    fn prepared(
        &mut self,
        out: &mut Capacity,
        Preparation { prior, next, .. }: &Preparation,
        known: Known,
    ) -> Bounded<()> {
        let mut known = known;
        known.piece = None;
        let mut following = self.alone(next, known)?;
        // With dice, a preparation that leads to no move leads to a pass.
        following.allow(Capacity([(Bucket::siteless(MoveKind::Pass, 0), 1)].into_iter().collect()));
        match may_decide(prior) {
            true => out.add(Bucket::ANY, following.total()),
            false => out.add_all(following, 1),
        }
        Ok(())
    }

    fn each_site(&mut self, out: &mut Capacity, region: &Region, body: &Moves, known: Known) -> Bounded<()> {
        let anywhere = known.without(Reads::TO | Reads::SITE);
        match self.values.sites(region, known) {
            _ if !self.varies_with(body, Reads::TO | Reads::SITE) => self.bound(out, body, anywhere),
            Some(sites) => {
                let at = |site: Site| known.with(Register::To, site.0).with(Register::Site, site.0);
                sites.iter().try_for_each(|site| self.bound(out, body, at(site)))
            }
            None if matches!(region.op(), RegionOp::Only(_)) => self.bound(out, body, anywhere),
            None => Err(self.unbounded(region.origin())),
        }
    }

    fn each_piece(&mut self, out: &mut Capacity, each: &PieceLoop, known: Known, origin: Origin) -> Bounded<()> {
        // The moves of a piece may lead back to this loop.
        const DEEPEST: usize = 4;
        if self.depth == DEEPEST {
            return Err(self.unbounded(origin));
        }
        let all = |count: usize| (0..count as i32).collect();
        let players: ValueSet = self.values.number(&each.player, known).unwrap_or_else(|| all(each.pieces.len()));
        let containers: ValueSet = self.values.number(&each.container, known).unwrap_or_else(|| all(each.places.len()));
        let mut among = SiteSet::EMPTY;
        containers
            .iter()
            .filter_map(|&number| each.places.get(number as usize))
            .for_each(|(_, sites)| among.unite(sites));
        let (equipment, mut widest) = (self.values.cx.equipment(), Capacity::default());
        self.depth += 1;
        for (player, kinds) in
            players.into_iter().filter_map(|player| Some((player, each.pieces.get(player as usize)?)))
        {
            let stands_in = (1..=equipment.players as i32).contains(&player);
            let (known, mut own) =
                (if stands_in { known.with(Register::Mover, player) } else { known }, Capacity::default());
            among.iter().try_for_each(|site| self.pieces_on(&mut own, each, kinds, site, known))?;
            widest.allow(own);
        }
        self.depth -= 1;
        out.add_all(widest, 1);
        Ok(())
    }

    /// A pile is of one kind. A stack may have every kind, and each piece may have moves of its own.
    fn pieces_on(
        &mut self,
        out: &mut Capacity,
        each: &PieceLoop,
        kinds: &[Piece],
        site: Site,
        known: Known,
    ) -> Bounded<()> {
        let (program, rules) = (self.values.program, self.values.cx.rules);
        let top_only = each.top_only.as_ref().is_some_and(|test| self.values.truth(test, known) == Some(true));
        let is_alone = top_only || !rules.has(Traits::STACKING);
        let (mut known, mut here) = (known.with(Register::From, site.0).without(Reads::LEVEL), Capacity::default());
        let mut visited: Vec<&Moves> = Vec::new();
        for &kind in kinds {
            let Some(moves) = each.moves.as_ref().or(program.pieces[kind.index()].as_ref()) else { continue };
            known.piece = (is_alone && !each.visits_other_site_types).then_some((site, kind));
            if is_alone {
                here.allow(self.alone(moves, known)?);
            } else if self.varies_with(moves, Reads::LEVEL) {
                let pieces = self.supply.as_ref().ok_or_else(|| self.unbounded(moves.origin()))?.0[kind.index()];
                self.repeated(&mut here, pieces, moves, known)?;
            } else if !visited.contains(&moves) {
                visited.push(moves);
                self.bound(&mut here, moves, known)?;
            }
        }
        out.add_all(here, if each.visits_other_site_types { rules.layout.spaces().len() } else { 1 });
        Ok(())
    }

    fn each_die(&mut self, out: &mut Capacity, each: &DiceLoop, known: Known) -> Bounded<()> {
        let is_combined = each.combined.is_some() && self.values.may_hold(each.combined.as_ref(), known);
        let mut widest = Capacity::default();
        for set in &each.sets {
            let (mut own, [a, b, c]) = (Capacity::default(), [0, 1, 2].map(|die| set.start + die));
            let mut groups: Vec<Vec<usize>> = set.clone().map(|die| vec![die]).collect();
            groups.extend(match set.len() {
                2 if is_combined => vec![vec![a, b]],
                3 if is_combined => vec![vec![a, b, c], vec![a, b], vec![a, c], vec![b, c]],
                _ => Vec::new(),
            });
            for group in groups {
                let pips = self.values.sums(group.into_iter());
                let mut cases = pips.map_or(vec![known.without(Reads::PIPS)], |pips| {
                    pips.into_iter().map(|pips| known.with(Register::Pips, pips)).collect()
                });
                cases.retain(|&known| self.values.may_hold(each.test.as_ref(), known));
                self.one_of(&mut own, cases.into_iter().map(|known| (&each.moves, known)))?;
            }
            widest.allow(own);
        }
        out.add_all(widest, 1);
        Ok(())
    }

    /// Each round of a loop, with its value if that is known.
    fn rounds(&mut self, values: &Values, known: Known) -> Option<Vec<Option<i32>>> {
        let numbers = match values {
            Values::Fixed(numbers) => Some(numbers.iter().copied().collect()),
            Values::Between(range) => self.values.between(range, known),
            Values::Levels => {
                let is_flat = !self.values.cx.rules.has(Traits::STACKING);
                Some((0..if is_flat { 1 } else { self.supply.as_ref()?.1 as i32 }).collect())
            }
            Values::Listed(list) => match (self.values.members(list, known), list.op()) {
                (None, IntsOp::Listed(items)) => return Some(vec![None; items.len()]),
                (numbers, _) => numbers,
            },
        };
        numbers.map(|numbers: ValueSet| numbers.into_iter().map(Some).collect())
    }

    fn promised(&mut self, out: &mut Capacity, yields: &Yield, known: Known, origin: Origin) -> Bounded<()> {
        match yields {
            Yield::Unknown => return Err(self.unbounded(origin)),
            &Yield::AtMost(moves) => out.add(Bucket::ANY, moves),
            Yield::Announced(kind, values) => {
                for detail in self.rounds(values, known).ok_or_else(|| self.unbounded(origin))? {
                    out.add(detail.map_or(Bucket::ANY, |detail| Bucket::siteless(*kind, detail)), 1);
                }
            }
            Yield::On(space, place, moves) => self.on_each(out, (*space, place), None, known, *moves),
            &Yield::From(space, ref start, moves) => {
                self.site(space, start, known)
                    .iter()
                    .for_each(|from| out.add(Bucket::from_site(self.slot(space, from)), moves));
            }
            &Yield::Between(space, ref one, ref other) => {
                let others = self.site(space, other, known);
                for from in &self.site(space, one, known) {
                    self.values.work -= others.len() as i64;
                    self.check_work(origin)?;
                    others.iter().for_each(|to| out.add(Bucket::pair(self.slot(space, from), self.slot(space, to)), 1));
                }
            }
            Yield::OneOf(choices) => self.one_of(out, choices.iter().map(|choice| (choice, known)))?,
            &Yield::Each(register, _, ref body) if !self.varies_with(body, Reads::of(register)) => {
                self.bound(out, body, known.without(Reads::of(register)))?
            }
            // A list may have a value any number of times, and chance may then give other moves each time.
            Yield::Each(_, Values::Listed(_), body) if self.draws(body) => return Err(self.unbounded(origin)),
            Yield::Each(register, values, body) => {
                let rounds = self.rounds(values, known).ok_or_else(|| self.unbounded(origin))?;
                rounds.into_iter().try_for_each(|value| self.bound(out, body, known.with_any(*register, value)))?;
            }
            Yield::EachSiteOr(region, body, fallback) => {
                let mut widest = self.alone(fallback, known)?;
                let mut looped = Capacity::default();
                self.each_site(&mut looped, region, body, known)?;
                widest.allow(looped);
                out.add_all(widest, 1);
            }
            Yield::Along { space, start, directions, range, body } => {
                let (least, most) = range.as_ref().map_or((1, 1), |range| self.values.extent(range, known));
                let (mut widest, mut turned) = (Capacity::default(), known);
                // Within another such loop, a piece faces the way that it went.
                turned.piece = None;
                for from in self.site(*space, start, known).iter().filter(|&from| space.is_on_board(from)) {
                    let (rays, mut own) = (self.rays(*space, from, directions, turned), Capacity::default());
                    let ends =
                        rays.into_iter().flat_map(|ray| (1..=most).zip(ray)).filter(|&(distance, _)| distance >= least);
                    let ends: SiteSet = ends.map(|(_, &to)| to).collect();
                    ends.iter().try_for_each(|to| self.bound(&mut own, body, known.with(Register::To, to.0)))?;
                    widest.allow(own);
                }
                out.add_all(widest, 1);
            }
            &Yield::Repeated(times, sets, ref body) => self.repeated(out, times, body, known.without(sets))?,
            Yield::Paired(first, second) => {
                let (first, second) = (self.alone(first, known)?, self.alone(second, known)?);
                out.add(Bucket::ANY, first.total().saturating_mul(second.total()));
            }
        }
        Ok(())
    }
}
