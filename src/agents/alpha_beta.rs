//! Alpha-beta search with iterative deepening and a transposition table.
//!
//! With more than two players, it supposes that all outside its team play against it. Where chance comes between two
//! choices, it averages over a few rolls of its own.

use rustc_hash::FxHashMap;

use super::Agent;
use super::budget::{Budget, Halt, Meter};
use super::evaluate::Worths;
use super::sandbox::{Bookmark, Sandbox, choice_key};
use crate::diagnostic::Diagnostic;
use crate::engine::{Cx, Move, OwnedMove, Played, Traits};
use crate::equipment::Player;
use crate::state::{Chance, Register, digest};

pub const MAX_DEPTH: u8 = 64;
/// The depth of an entry whose every line reached the end of the game.
const TO_THE_END: i32 = i32::MAX;
/// A turn that is under way at the horizon is followed for up to this many more choices.
const OVERTIME: i32 = 2;
const LONGEST_EXCHANGE: i32 = 6;
const ROLLS: u64 = 8;
const MOST_ENTRIES: usize = 800_000;
/// What the longest game takes off a win, so that the search hurries to win and puts off losing.
const IMPATIENCE: f64 = 0.01;

/// The payoff to the seat that is searching.
type Value = f64;

#[derive(Clone, Copy)]
struct Window {
    low: Value,
    high: Value,
}

impl Window {
    const OPEN: Self = Self { low: Value::MIN, high: Value::MAX };

    /// Takes in a value that the chooser can get. Returns whether their other moves no longer matter.
    fn narrow(&mut self, ours: bool, value: Value) -> bool {
        if ours {
            self.low = self.low.max(value)
        } else {
            self.high = self.high.min(value)
        }
        self.low >= self.high
    }
}

struct Entry {
    /// The value is within these bounds.
    bounds: Window,
    depth: i32,
    best: usize,
}

enum Stop {
    OutOfBudget,
    Fault(Box<Diagnostic>),
}

impl From<Box<Diagnostic>> for Stop {
    fn from(fault: Box<Diagnostic>) -> Self {
        Self::Fault(fault)
    }
}

pub struct AlphaBeta {
    budget: Budget,
    halt: Halt,
    chance: Chance,
    /// Measured at the first choice.
    worths: Option<Worths>,
    nodes: u64,
}

impl AlphaBeta {
    pub fn new(budget: Budget, seed: u64, halt: Halt) -> Self {
        Self { budget, halt, chance: Chance::seeded(seed), worths: None, nodes: 0 }
    }
}

struct Search<'r> {
    sandbox: Sandbox<'r>,
    meter: Meter,
    seat: usize,
    seed: u64,
    table: FxHashMap<u64, Entry>,
    /// How often a move between two sites has been the best. Such moves are tried first.
    successes: FxHashMap<(i32, i32), i64>,
    nodes: u64,
    /// How many values have been guesses, and not results.
    guesses: u64,
}

impl Search<'_> {
    fn value_here(&mut self) -> Value {
        let value = Value::from(self.sandbox.payoffs().0[self.seat]);
        if !self.sandbox.cx.state.is_over() {
            self.guesses += 1;
            return value;
        }
        let cx = &self.sandbox.cx;
        let delay = f64::from(cx.get(Register::Moves)) / f64::from(cx.rules.limit.moves);
        value - (2.0 * value - 1.0) * IMPATIENCE * delay
    }

    fn is_our_choice(&self) -> bool {
        let Sandbox { cx, seating, .. } = &self.sandbox;
        let friends = cx.friends().iter().filter(|&friend| cx.equipment().all_players().contains(friend));
        seating.mover(cx) == self.seat || friends.into_iter().any(|friend| seating.seat_of(friend, cx) == self.seat)
    }

    /// Plays a move up to the next choice. Returns whether chance had a part.
    fn advance(&mut self, from: &Bookmark, chosen: &OwnedMove, roll: u64) -> Result<bool, Stop> {
        if !self.meter.allows_node(self.nodes) {
            return Err(Stop::OutOfBudget);
        }
        self.nodes += 1;
        self.sandbox.return_to(from);
        // Rival moves meet the same rolls, so that luck does not decide between them.
        self.sandbox.cx.chance = Chance::seeded(digest((self.seed, self.sandbox.cx.get(Register::Moves), roll)));
        let luck = self.sandbox.luck();
        self.sandbox.play(chosen)?;
        self.sandbox.skip_forced_moves(&self.meter)?;
        Ok(self.sandbox.luck() != luck)
    }

    fn value_of_move(
        &mut self,
        from: &Bookmark,
        chosen: &OwnedMove,
        depth: i32,
        window: Window,
    ) -> Result<Value, Stop> {
        if !self.advance(from, chosen, 0)? {
            return self.value_of_choice(depth, window);
        }
        self.guesses += 1;
        let mut total = self.value_of_choice(depth, Window::OPEN)?;
        for roll in 1..ROLLS {
            self.advance(from, chosen, roll)?;
            total += self.value_of_choice(depth, Window::OPEN)?;
        }
        Ok(total / ROLLS as f64)
    }

    /// The mover may still take the piece that has just moved. Otherwise every last capture would look free.
    fn value_at_horizon(&mut self, depth: i32, mut window: Window) -> Result<Value, Stop> {
        let (mut best, ours, cx) = (self.value_here(), self.is_our_choice(), &self.sandbox.cx);
        let target = cx.site(Register::LastTo);
        let takes = |head: &&Move| {
            let owner = || cx.rules.layout.find_space(head.to_type).map(|space| cx.top(space, target).who());
            head.to == target && head.from != target && owner() == Some(Player(cx.get(Register::Prev)))
        };
        let replies: Vec<_> = cx.list.all().iter().filter(takes).map(|&head| cx.list.to_owned(head)).collect();
        if replies.is_empty() || depth <= -LONGEST_EXCHANGE || cx.rules.has(Traits::CHANCE) {
            return Ok(best);
        }
        let here = self.sandbox.bookmark();
        for reply in &replies {
            if window.narrow(ours, best) {
                break;
            }
            let value = self.value_of_move(&here, reply, depth - 1, window)?;
            best = if ours { best.max(value) } else { best.min(value) };
        }
        Ok(best)
    }

    /// The value of the sandbox's position, whose moves are listed. One outside the window is only a bound.
    fn value_of_choice(&mut self, depth: i32, window: Window) -> Result<Value, Stop> {
        let cx = &self.sandbox.cx;
        let horizon = if cx.get(Register::MovesThisTurn) > 0 { -OVERTIME } else { 0 };
        if cx.state.is_over() {
            return Ok(self.value_here());
        }
        if depth <= horizon {
            return self.value_at_horizon(depth, window);
        }
        let key = choice_key(cx);
        let entry = self.table.get(&key);
        if let Some(&Entry { bounds, depth: searched, .. }) = entry.filter(|entry| entry.depth >= depth)
            && (bounds.low == bounds.high || bounds.low >= window.high || bounds.high <= window.low)
        {
            self.guesses += u64::from(searched != TO_THE_END);
            return Ok(if bounds.low >= window.high { bounds.low } else { bounds.high });
        }

        let (ours, here, guesses) = (self.is_our_choice(), self.sandbox.bookmark(), self.guesses);
        let (first, list) = (entry.map(|entry| entry.best), std::mem::take(&mut self.sandbox.cx.list));
        let sites = |index: usize| (list.get(index).from.0, list.get(index).to.0);
        let mut order: Vec<usize> = (0..list.all().len()).collect();
        order.sort_by_cached_key(|&index| (Some(index) != first, -self.successes.get(&sites(index)).unwrap_or(&0)));

        let (mut narrowed, mut best, mut best_value) = (window, 0, if ours { Value::MIN } else { Value::MAX });
        for index in order {
            let value = self.value_of_move(&here, &list.to_owned(list.get(index)), depth - 1, narrowed)?;
            if if ours { value > best_value } else { value < best_value } {
                (best, best_value) = (index, value);
            }
            if narrowed.narrow(ours, value) {
                break;
            }
        }
        *self.successes.entry(sites(best)).or_default() += i64::from(depth.max(1)).pow(2);
        if self.table.len() >= MOST_ENTRIES {
            self.table.clear();
            self.successes.clear();
        }
        let bounds = Window {
            low: if best_value > window.low { best_value } else { Value::MIN },
            high: if best_value < window.high { best_value } else { Value::MAX },
        };
        self.table.insert(key, Entry { bounds, depth: if self.guesses == guesses { TO_THE_END } else { depth }, best });
        Ok(best_value)
    }

    /// Searches each move, and keeps the best so far at the front. Returns its value.
    fn deepen(&mut self, root: &Bookmark, moves: &mut [(usize, OwnedMove)], depth: i32) -> Result<Value, Stop> {
        let mut window = Window::OPEN;
        for index in 0..moves.len() {
            let value = self.value_of_move(root, &moves[index].1, depth - 1, window)?;
            if value > window.low {
                window.low = value;
                moves[..=index].rotate_right(1);
            }
        }
        Ok(window.low)
    }
}

impl Agent for AlphaBeta {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        self.nodes = 0;
        if cx.list.all().len() == 1 {
            return Ok(0);
        }
        let mut moves: Vec<_> = cx.list.all().iter().map(|&head| cx.list.to_owned(head)).enumerate().collect();
        (1..moves.len()).for_each(|index| moves.swap(index, self.chance.fair(index + 1)));
        let seed = self.chance.fair(usize::MAX) as u64;
        let (mut sandbox, meter) = (Sandbox::new(cx, seed), Meter::start(self.budget, &self.halt));
        if self.worths.is_none() {
            self.worths = Some(Worths::measure(Sandbox::new(cx, seed).cx, &meter)?);
        }
        sandbox.worths = self.worths.clone().unwrap_or_default();
        let (root, seat) = (sandbox.bookmark(), sandbox.seating.mover(cx));
        let (table, successes) = (Default::default(), Default::default());
        let mut search = Search { sandbox, meter, seat, seed, table, successes, nodes: 0, guesses: 0 };
        for done in 0..MAX_DEPTH {
            if !search.meter.allows_iteration(done.into()) {
                break;
            }
            search.guesses = 0;
            match search.deepen(&root, &mut moves, i32::from(done) + 1) {
                Ok(value) if search.guesses > 0 && (IMPATIENCE..1.0 - IMPATIENCE).contains(&value) => {}
                Ok(_) | Err(Stop::OutOfBudget) => break,
                Err(Stop::Fault(fault)) => return Err(fault),
            }
        }
        self.nodes = search.nodes;
        Ok(moves[0].0)
    }

    fn iterations(&self) -> u64 {
        self.nodes
    }
}
