//! The recursion of one search.

mod ordering;
mod root;
#[cfg(test)]
mod tests;

use self::ordering::{CAPTURE, FEWEST_SORTED, HISTORY_SLOTS, Ranked};
use super::table::{Entry, Table};
use super::{Depth, IMPATIENCE, Value, Window, is_decisive};
use crate::diagnostic::Diagnostic;
use crate::engine::{MOVE_LIMIT, Traits};
use crate::equipment::Player;
use crate::search::sandbox::{Bookmark, Sandbox, choice_key};
use crate::search::shelf::{Choices, Shelf};
use crate::search::{Evaluation, rough_log};
use crate::state::{Chance, Register, digest};

/// The depth of an entry that no deeper search would change.
const TO_THE_END: Depth = Depth::MAX;
/// A turn that is under way at the horizon is followed for up to this many more choices.
const OVERTIME: Depth = 2;
const LONGEST_EXCHANGE: Depth = 6;
const ROLLS: u64 = 8;
/// Late move reductions: the moves after these many are first searched less deep.
const FULL_MOVES: usize = 3;
/// A reduction is ln(depth) * ln(moves tried), divided by this.
const REDUCTION_DIVISOR: f32 = 3.5;
/// With less depth to go, no move is reduced.
const DEEP: Depth = 3;
/// In log odds, for each choice of depth that a lead has to outlast.
const SAFE_LEAD: f32 = 0.25;
/// The share of a lead that counts in a position that the game has been in before.
const KEPT_IN_A_CIRCLE: f32 = 0.5;

pub enum Stop {
    OutOfBudget,
    Fault(Box<Diagnostic>),
}

impl From<Box<Diagnostic>> for Stop {
    fn from(fault: Box<Diagnostic>) -> Self {
        Self::Fault(fault)
    }
}

/// A position on the way down, whose moves are on the shelf.
#[derive(Clone, Copy)]
struct Fork {
    ply: usize,
    choices: Choices,
}

pub struct Descent<'a, 'r> {
    sandbox: Sandbox<'r>,
    evaluation: Option<&'a Evaluation>,
    table: &'a Table,
    /// The loose keys of positions that the game has been in.
    past: &'a [u64],
    seat: usize,
    seed: u64,
    /// Makes the keys of one seat differ from another's, since values are the seat's own.
    salt: u64,
    root: Fork,
    /// These three are stacks, with a part for each fork.
    bookmarks: Vec<Bookmark>,
    shelf: Shelf,
    ranked: Vec<Ranked>,
    /// How often a move between two sites has been the best.
    history: Vec<u32>,
    pub nodes: u64,
    /// How many values have been guesses, and not results.
    guesses: u64,
}

impl<'a, 'r> Descent<'a, 'r> {
    pub fn new(
        sandbox: Sandbox<'r>,
        evaluation: Option<&'a Evaluation>,
        table: &'a Table,
        past: &'a [u64],
        seed: u64,
    ) -> Self {
        let mut shelf = Shelf::default();
        Self {
            seat: sandbox.seating.mover(&sandbox.cx),
            salt: digest(sandbox.cx.seat_of(sandbox.cx.mover())),
            root: Fork { ply: 0, choices: shelf.keep(&sandbox) },
            bookmarks: vec![sandbox.bookmark()],
            history: vec![0; HISTORY_SLOTS],
            ranked: Vec::new(),
            nodes: 0,
            guesses: 0,
            sandbox,
            evaluation,
            table,
            past,
            seed,
            shelf,
        }
    }

    /// For an evaluation that serves this move alone, whose values the table must not give to later searches.
    pub fn keep_entries_apart(&mut self) {
        self.salt ^= digest((self.salt, self.sandbox.cx.get(Register::Moves)));
    }

    pub fn allows_depth(&self, depth: u8) -> bool {
        self.sandbox.meter.allows_depth(depth)
    }

    #[inline]
    fn value_here(&mut self) -> Value {
        let Sandbox { cx, seating, .. } = &self.sandbox;
        if !cx.state.is_over() {
            self.guesses += 1;
            return self.evaluation.map_or(0.5, |evaluation| evaluation.estimate(&self.sandbox).0[self.seat]);
        }
        let value = seating.payoffs(cx).0[self.seat];
        let delay = cx.get(Register::Moves).min(MOVE_LIMIT) as Value / MOVE_LIMIT as Value;
        value - (2.0 * value - 1.0) * IMPATIENCE * delay
    }

    #[inline]
    fn is_our_choice(&self) -> bool {
        let Sandbox { cx, seating, .. } = &self.sandbox;
        let is_ours =
            |friend| cx.equipment().all_players().contains(friend) && seating.seat_of(friend, cx) == self.seat;
        seating.mover(cx) == self.seat || cx.rules.has(Traits::TEAMS) && cx.friends().iter().any(is_ours)
    }

    /// Where results are guesses anyway, positions that differ only in how they were reached share an entry.
    fn loose_key(&self) -> Option<u64> {
        (self.evaluation.is_some() && !self.sandbox.cx.rules.has(Traits::CHANCE)).then(|| self.sandbox.loose_key())
    }

    fn fork(&mut self, ply: usize) -> Fork {
        match self.bookmarks.get_mut(ply) {
            Some(bookmark) => self.sandbox.move_bookmark(bookmark),
            None => self.bookmarks.push(self.sandbox.bookmark()),
        }
        Fork { ply, choices: self.shelf.keep(&self.sandbox) }
    }

    /// Plays a move up to the next choice. Returns whether chance had a part.
    #[inline]
    fn advance(&mut self, from: Fork, listed: usize, roll: u64) -> Result<bool, Stop> {
        if !self.sandbox.meter.allows_node(self.nodes) {
            return Err(Stop::OutOfBudget);
        }
        self.nodes += 1;
        self.sandbox.return_to(&self.bookmarks[from.ply]);
        if self.sandbox.cx.rules.has(Traits::CHANCE) {
            // Rival moves meet the same rolls, so that luck does not decide between them.
            self.sandbox.cx.chance = Chance::seeded(digest((self.seed, self.sandbox.cx.get(Register::Moves), roll)));
        }
        let luck = self.sandbox.luck();
        self.shelf.play(&mut self.sandbox, from.choices, listed)?;
        self.sandbox.skip_forced_moves()?;
        Ok(self.sandbox.luck() != luck)
    }

    fn value_of_move(&mut self, from: Fork, listed: usize, depth: Depth, window: Window) -> Result<Value, Stop> {
        if !self.advance(from, listed, 0)? {
            return self.value_of_choice(from.ply + 1, depth, window);
        }
        self.guesses += 1;
        let mut total = self.value_of_choice(from.ply + 1, depth, Window::OPEN)?;
        for roll in 1..ROLLS {
            self.advance(from, listed, roll)?;
            total += self.value_of_choice(from.ply + 1, depth, Window::OPEN)?;
        }
        // Luck with every roll that was tried is no proof.
        Ok((total / ROLLS as Value).clamp(Window::RESULTS.low, Window::RESULTS.high))
    }

    /// A move that is not the first is expected to be no better, which a closed window and less depth can show.
    fn value_of_later_move(
        &mut self,
        (from, listed): (Fork, usize),
        [depth, reduction]: [Depth; 2],
        window: Window,
        ours: bool,
    ) -> Result<Value, Stop> {
        let is_open = window.low.next_up() < window.high;
        if reduction > 0 || is_open && depth > 1 && !self.sandbox.cx.rules.has(Traits::CHANCE) {
            let value = self.value_of_move(from, listed, depth - reduction, window.closed(ours))?;
            if if ours { value <= window.low } else { value >= window.high } {
                return Ok(value);
            }
        }
        self.value_of_move(from, listed, depth, window)
    }

    /// The mover may still take the piece that has just moved. Otherwise every last capture would look free.
    fn value_at_horizon(&mut self, ply: usize, depth: Depth, mut window: Window) -> Result<Value, Stop> {
        let (mut best, ours, cx) = (self.value_here(), self.is_our_choice(), &self.sandbox.cx);
        let target = cx.site(Register::LastTo);
        let is_exposed = cx.top(cx.rules.layout.own_space(), target).who() == Player(cx.get(Register::Prev));
        let may_go_on = self.evaluation.is_some() && depth > -LONGEST_EXCHANGE && !cx.rules.has(Traits::CHANCE);
        if !is_exposed || !may_go_on || window.narrow(ours, best) {
            return Ok(best);
        }
        let (first, level, mut listed) = (self.ranked.len(), self.shelf.level(), 0);
        self.sandbox.each_move(|[from, to]| {
            self.ranked.extend((to == target && from != target).then_some(Ranked { promise: 0, listed, slot: 0 }));
            listed += 1;
        });
        if self.ranked.len() == first {
            return Ok(best);
        }
        let here = self.fork(ply);
        for place in first..self.ranked.len() {
            let value = self.value_of_move(here, self.ranked[place].listed as usize, depth - 1, window)?;
            best = if ours { best.max(value) } else { best.min(value) };
            if window.narrow(ours, best) {
                break;
            }
        }
        self.ranked.truncate(first);
        self.shelf.clear_to(level);
        Ok(best)
    }

    /// Reverse futility pruning: near the horizon, a chooser who is far past the window is taken to stay there.
    fn value_beyond_doubt(&mut self, depth: Depth, window: Window, ours: bool) -> Option<Value> {
        let (bound, sign) = if ours { (window.high, 1.0) } else { (window.low, -1.0) };
        if self.evaluation.is_none() || depth > DEEP || is_decisive(bound) {
            return None;
        }
        let (guesses, value) = (self.guesses, self.value_here());
        let is_far = sign * (Evaluation::lead(value) - Evaluation::lead(bound)) > SAFE_LEAD * f32::from(depth.max(1));
        self.guesses = guesses + u64::from(is_far);
        is_far.then_some(value)
    }

    /// The value of the sandbox's position, whose moves are surveyed. One outside the window is only a bound.
    fn value_of_choice(&mut self, ply: usize, depth: Depth, window: Window) -> Result<Value, Stop> {
        let horizon = if self.sandbox.cx.get(Register::MovesThisTurn) > 0 { -OVERTIME } else { 0 };
        if self.sandbox.is_over() {
            return Ok(self.value_here());
        }
        if depth <= horizon {
            return self.value_at_horizon(ply, depth, window);
        }
        let (loose_key, exact_key) = (self.loose_key(), choice_key(&self.sandbox.cx));
        if loose_key.is_some_and(|key| self.past.contains(&key)) {
            let value = self.value_here();
            return Ok(value.min(0.5 + KEPT_IN_A_CIRCLE * (value - 0.5)));
        }
        let key = loose_key.unwrap_or(exact_key) ^ self.salt;
        let entry = self.table.get(key);
        if let Some(entry @ Entry { bounds, .. }) = entry.filter(|entry| entry.depth >= depth)
            && (bounds.low == bounds.high || bounds.low >= window.high || bounds.high <= window.low)
            && let value = if bounds.low >= window.high { bounds.low } else { bounds.high }
            // A win is reported as proven, so it must be of this very position.
            && (entry.exact_key == exact_key || !is_decisive(value))
        {
            self.guesses += u64::from(entry.depth != TO_THE_END || entry.exact_key != exact_key);
            return Ok(value);
        }
        let ours = self.is_our_choice();
        if let Some(value) = self.value_beyond_doubt(depth, window, ours) {
            return Ok(value);
        }

        let (guesses, first, level) = (self.guesses, self.ranked.len(), self.shelf.level());
        self.rank(entry.map(|entry| entry.best));
        let (here, mut narrowed) = (self.fork(ply), window);
        if self.evaluation.is_some() && depth >= DEEP && here.choices.len() >= FEWEST_SORTED {
            self.sort_by_value(here, first + usize::from(entry.is_some()), ours)?;
        }
        let (mut best, mut best_value) = (self.ranked[first], if ours { Window::OPEN.low } else { Window::OPEN.high });
        for tried in 0..here.choices.len() {
            let next = self.ranked[first + tried];
            let value = match tried {
                0 => self.value_of_move(here, next.listed as usize, depth - 1, narrowed)?,
                _ => {
                    let depths = [depth - 1, if next.promise < CAPTURE { self.reduction(depth, tried) } else { 0 }];
                    self.value_of_later_move((here, next.listed as usize), depths, narrowed, ours)?
                }
            };
            if if ours { value > best_value } else { value < best_value } {
                (best, best_value) = (next, value);
            }
            if narrowed.narrow(ours, value) {
                break;
            }
        }
        self.ranked.truncate(first);
        self.shelf.clear_to(level);

        let bounds = Window {
            low: if best_value > window.low { best_value } else { Window::OPEN.low },
            high: if best_value < window.high { best_value } else { Window::OPEN.high },
        };
        if if ours { best_value > window.low } else { best_value < window.high } {
            self.note_success(best, depth);
        }
        let is_won = self.evaluation.is_none() && is_decisive(best_value);
        let depth = if self.guesses == guesses || is_won { TO_THE_END } else { depth };
        if is_won {
            self.guesses = guesses;
        }
        self.table.put(key, Entry { bounds, depth, best: best.listed as usize, exact_key });
        Ok(best_value)
    }

    #[inline]
    fn reduction(&self, depth: Depth, tried: usize) -> Depth {
        if self.evaluation.is_none() || depth < DEEP || tried < FULL_MOVES {
            return 0;
        }
        ((0.5 + rough_log(depth as u32) * rough_log(tried as u32) / REDUCTION_DIVISOR) as Depth).min(depth - 1)
    }
}
