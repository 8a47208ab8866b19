//! The comparisons. Each gives the first difference that it finds.

use std::collections::{BTreeMap, BTreeSet};

use crate::State;
use crate::engine::{Cx, Generated, Move, Played, Position, Routine};
use crate::game::{Game, Loader, Sight};
use crate::state::{Chance, Fraction, Register, digest, portably};

/// In a position with more candidates than this, only some are tried.
const MOST_CANDIDATES: usize = 400;

/// A digest of all that the rules can tell apart after a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Outcome(u64);

/// How many moves lead to each outcome. A move that is listed twice is twice as likely in a playout.
type Outcomes = BTreeMap<Outcome, usize>;

/// One description, with the optimiser on and off.
pub struct Builds<'t> {
    text: &'t [u8],
    fast: Game,
    plain: Game,
}

fn load(text: &[u8], optimise: bool) -> Option<Game> {
    let mut loader = Loader::new();
    loader.unoptimised = !optimise;
    loader.load("game.lud", text).ok().filter(|game| game.start(0).is_ok())
}

fn begin(game: &Game) -> Cx<'_> {
    Cx::begin(game.rules(), Chance::seeded(7)).unwrap()
}

impl<'t> Builds<'t> {
    /// None for a description that cannot be played.
    pub fn new(text: &'t [u8]) -> Option<Self> {
        let plain = load(text, false)?;
        Some(Self { text, fast: load(text, true).expect("the optimiser refuses a sound game"), plain })
    }

    /// Holds the moves that are listed, and those that a playout picks, to the plain list at some plies of a game.
    pub fn compare_moves(&self, plies: &[usize]) -> Result<(), String> {
        let [mut fast, mut plain] = [&self.fast, &self.plain].map(begin);
        for ply in 0..=plies[plies.len() - 1] {
            [&mut fast, &mut plain].into_iter().for_each(|cx| load_chance(cx, ply * 7 + 1));
            let position = fast.position();
            if plies.contains(&ply) {
                // The optimiser may skip the rule that fails, so a position with a fault is no reference.
                let Some(expected) = listed(&mut plain, &position) else { return Ok(()) };
                if listed(&mut fast, &position).as_ref() != Some(&expected) {
                    return Err(format!("other moves are listed at ply {ply}"));
                }
                if !is_numbered_as_listed(&mut fast, &position, ply, |cx, at| cx.play_numbered(at).map(Some)) {
                    return Err(format!("a move has another number than in the list at ply {ply}"));
                }
                if !fast.is_driven() && !picks_just(&mut fast, &position, &expected) {
                    return Err(format!("a playout picks among other moves at ply {ply}"));
                }
                fast.restore(&position);
            }
            if fast.play_random_move().is_err() {
                let is_sound = listed(&mut plain, &position).is_some();
                return if is_sound { Err(format!("a playout fails at ply {ply}")) } else { Ok(()) };
            }
            if fast.state.is_over() {
                fast.restart().unwrap();
            }
        }
        Ok(())
    }

    /// Holds portable code, and generated code, to the interpreter on one seed. Says whether any was generated.
    pub fn compare_playouts(&self, moves: usize) -> Result<bool, String> {
        let rules = self.fast.rules();
        // A driver plays through the same two, a game or a move at a time.
        if begin(&self.fast).is_driven() {
            return Ok(false);
        }
        let expected = positions(&self.fast, moves, |cx, run| cx.interpret_moves(run));
        let agree = |found: Vec<Position>, code: &str| match found.iter().zip(&expected).position(|(a, b)| a != b) {
            None if found.len() == expected.len() => Ok(()),
            run => Err(format!("{code} code strays in run {}", run.unwrap_or(found.len().min(expected.len())))),
        };
        // A playout of one move makes no guesses.
        agree(positions(&self.fast, moves, |cx, run| (0..run).for_each(|_| cx.interpret_moves(1))), "stepwise")?;
        let portable = || positions(&load(self.text, true).unwrap(), moves, |cx, run| cx.interpret_moves(run));
        agree(portably(portable), "portable")?;
        let Some(playout) = rules.generate(Routine::Playout) else { return Ok(false) };
        if rules.generate(Routine::Lot).is_some_and(|code| !draws_lots_as_listed(&self.fast, &code, moves)) {
            return Err("generated code gives a move another number than in the list".into());
        }
        agree(positions(&self.fast, moves, playout), "generated").map(|()| true)
    }

    /// Holds a `State`, which may never list its moves, to a `Play`, and its moves to the fixed action space.
    pub fn compare_states(&self, moves: usize) -> Result<(), String> {
        let (Ok(mut state), Ok(mut play)) = (self.fast.state(3), self.fast.start(3)) else { return Ok(()) };
        let (mut picks, action_count) = (Chance::seeded(3), self.fast.action_count().ok());
        for ply in 0..moves {
            if !state.move_texts().iter().eq(play.moves()) || state.is_over() != play.ranks().is_some() {
                return Err(format!("a state has other moves at ply {ply}"));
            }
            if state.is_over() {
                break;
            }
            if action_count.is_some_and(|count| !has_sound_ids(&state, count)) {
                return Err(format!("a move has no id of its own at ply {ply}"));
            }
            if ply % 8 == 0 && !is_observed_plainly(&state) {
                return Err(format!("an observation differs at ply {ply}"));
            }
            let index = picks.pick(state.move_count());
            if state.play(index).is_err() || play.apply_nth(index).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Holds the dice and the other draws of one seed to those of the plain rules, which stored records rely on.
    pub fn compare_chance(&self, moves: usize) -> Result<(), String> {
        let [mut fast, mut plain] = [&self.fast, &self.plain].map(|game| game.start(5).unwrap());
        let mut picks = Chance::seeded(5);
        for ply in 0..moves {
            let [found, expected] = [&fast, &plain].map(|play| BTreeSet::from_iter(play.moves().map(String::from)));
            if found != expected {
                return Err(format!("chance gives other moves at ply {ply}"));
            }
            let Some(text) = found.iter().nth(picks.pick(found.len())) else { break };
            [&mut fast, &mut plain].into_iter().for_each(|play| play.apply(text).unwrap());
        }
        Ok(())
    }

    /// Holds the frequency of each pick to its share of the plain list, within 4.5 standard deviations.
    pub fn compare_frequencies(&self, ply: usize) -> Result<(), String> {
        const DRAWS_PER_MOVE: usize = 120;
        let [mut fast, mut plain] = [&self.fast, &self.plain].map(begin);
        (0..ply).for_each(|_| fast.play_random_move().unwrap());
        [&mut fast, &mut plain].into_iter().for_each(|cx| load_chance(cx, 1));
        let position = fast.position();
        let expected = listed(&mut plain, &position).unwrap();
        let draws = DRAWS_PER_MOVE * expected.values().sum::<usize>();
        let drawn = tally((0..draws).map(|_| pick(&mut fast, &position).unwrap()));
        let is_near = |(&moves, &times): (&usize, &usize)| {
            let mean = (moves * DRAWS_PER_MOVE) as f64;
            (times as f64 - mean).abs() < 4.5 * mean.sqrt()
        };
        let is_even = drawn.keys().eq(expected.keys()) && expected.values().zip(drawn.values()).all(is_near);
        if is_even { Ok(()) } else { Err(format!("the picks are uneven at ply {ply}")) }
    }
}

/// Whether the ids differ, are those of the listed moves, and agree with the mask and with the search for one.
fn has_sound_ids(state: &State, count: usize) -> bool {
    let (mut ids, mut listed_ids, mut mask) = (Vec::new(), Vec::new(), vec![true; count]);
    let numbered =
        state.actions(&mut ids).and(state.listed().actions(&mut listed_ids)).and(state.action_mask(&mut mask));
    let is_found = |(index, &id): (usize, &usize)| mask[id] && state.find_action(id).ok() == Some(index);
    numbered.is_ok()
        && ids == listed_ids
        && mask.iter().filter(|&&is_legal| is_legal).count() == state.move_count()
        && ids.iter().enumerate().take(40).all(is_found)
}

fn is_observed_plainly(state: &State) -> bool {
    let Ok(planes) = state.game().planes() else { return true };
    let (mut numbers, sight) = (vec![9.0; planes.size()], Sight { cx: state.cx(), viewer: state.cx().player_in(0) });
    state.observe(0, &mut numbers).is_ok() && numbers == planes.write_plainly(sight)
}

/// The position after each run of a few moves, up to a fault. Games restart as they end.
fn positions(game: &Game, moves: usize, play: impl Fn(&mut Cx<'_>, usize)) -> Vec<Position> {
    let mut cx = begin(game);
    let after = |run| {
        if cx.state.is_over() {
            cx.restart().ok()?;
        }
        cx.guarded(|cx| play(cx, run)).ok()?;
        Some(cx.position())
    };
    [1, 2, 7].into_iter().cycle().take(moves * 3 / 10).map_while(after).collect()
}

fn load_chance(cx: &mut Cx<'_>, draw: usize) {
    (cx.chance.loaded_dice, cx.chance.loaded_draw) = (vec![draw, draw / 2, draw / 3], Some(draw as u64));
}

fn outcome(cx: &Cx<'_>) -> Outcome {
    use Register::{Counter, LastFrom, LastTo, Over, Turns};
    let registers = [LastFrom, LastTo, Counter, Turns, Over].map(|register| cx.get(register));
    let seats: Vec<_> = cx.equipment().all_players().iter().map(|player| *cx.state.seat(player)).collect();
    Outcome(digest((cx.situation_hash(), registers, seats, cx.state.stored_key(), cx.ledger_key())))
}

fn tally(outcomes: impl IntoIterator<Item = Outcome>) -> Outcomes {
    let mut counts = Outcomes::new();
    outcomes.into_iter().for_each(|outcome| *counts.entry(outcome).or_default() += 1);
    counts
}

/// None if a rule fails.
fn listed(cx: &mut Cx<'_>, position: &Position) -> Option<Outcomes> {
    cx.restore(position);
    let heads = cx.legal_moves().ok()?.to_vec();
    let (moves, listed): (Vec<_>, _) = (heads.into_iter().map(|head| cx.list.to_owned(head)).collect(), cx.position());
    let play = |owned| {
        cx.restore(&listed);
        cx.play_owned(owned).ok().map(|()| outcome(cx))
    };
    moves.iter().map(play).collect::<Option<Vec<_>>>().map(tally)
}

/// Whether `play` is the same as listing the moves and playing the one so far down. It may decline, and do nothing.
fn is_numbered_as_listed(
    cx: &mut Cx<'_>,
    position: &Position,
    draw: usize,
    play: impl FnOnce(&mut Cx<'_>, Fraction) -> Played<Option<(Move, usize)>>,
) -> bool {
    let seen = |cx: &Cx<'_>, head: Move, legal| (outcome(cx), head.kind, head.from, head.to, head.to_type, legal);
    let (fraction, chance) = (Fraction(digest(draw)), cx.chance.clone());
    cx.restore(position);
    let (before, found) = (outcome(cx), play(cx, fraction));
    let (found, is_untouched) =
        (found.map(|played| played.map(|(head, legal)| seen(cx, head, legal))), outcome(cx) == before);
    cx.restore(position);
    cx.chance = chance;
    let Ok(legal) = cx.legal_moves().map(<[Move]>::len) else { return true };
    let head = cx.list.get(fraction.of(legal));
    cx.play_listed(head).is_err()
        || found.is_ok_and(|found| found.map_or(is_untouched, |found| found == seen(cx, head, legal)))
}

fn draws_lots_as_listed(game: &Game, code: &Generated, moves: usize) -> bool {
    let mut cx = begin(game);
    (0..moves).all(|draw| {
        let has_begun = !cx.state.is_over() || cx.restart().is_ok() && !cx.state.is_over();
        let position = cx.position();
        let play = |cx: &mut Cx<'_>, fraction| cx.draw_lot(code, fraction).map(|()| cx.drawn_by_lot());
        !has_begun || is_numbered_as_listed(&mut cx, &position, draw, play)
    })
}

fn pick(cx: &mut Cx<'_>, position: &Position) -> Option<Outcome> {
    cx.restore(position);
    cx.play_random_move().ok().map(|()| outcome(cx))
}

/// Tries each candidate of a playout in turn. None if they are too many, or if making them is itself a random pick.
fn proposed(cx: &mut Cx<'_>, position: &Position) -> Option<Outcomes> {
    let (picks, mut outcomes) = (cx.chance.picks, Vec::new());
    for rank in 0..MOST_CANDIDATES {
        cx.restore(position);
        let is_move = cx.guarded(|cx| cx.play_candidate_of_rank(rank)).ok().filter(|_| cx.chance.picks == picks)?;
        match is_move {
            Some(true) => outcomes.push(outcome(cx)),
            Some(false) => {}
            None => return Some(tally(outcomes)),
        }
    }
    None
}

/// Whether a playout picks among these moves and no others.
fn picks_just(cx: &mut Cx<'_>, position: &Position, expected: &Outcomes) -> bool {
    const MOST_MOVES: usize = 200;
    let moves: usize = expected.values().sum();
    // With no candidate that holds, a playout passes.
    let proposed = proposed(cx, position).filter(|proposed| !proposed.is_empty());
    if proposed.as_ref().is_some_and(|proposed| proposed != expected) {
        return false;
    }
    let must_see_each = proposed.is_none() && moves <= MOST_MOVES;
    let mut unseen: BTreeSet<_> = expected.keys().filter(|_| must_see_each).collect();
    for draw in 0..25 * moves {
        let Some(outcome) = pick(cx, position).filter(|outcome| expected.contains_key(outcome)) else { return false };
        unseen.remove(&outcome);
        if draw >= 6 && unseen.is_empty() {
            break;
        }
    }
    unseen.is_empty()
}
