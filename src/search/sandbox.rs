//! The copy of a game that a search plays in. It has its own dice, so it learns nothing of the rolls to come.

use super::budget::{Budget, Halt, Meter};
use super::evaluation::{Evaluation, Mobility};
use super::{Payoffs, Seating};
use crate::board::Site;
use crate::engine::{Action, Cx, Played, Position, Rules, Run, Runs, Traits};
use crate::state::{Chance, Register, State, digest};

/// A playout that is not over after this many moves is judged as it stands.
pub const PLAYOUT_MOVES: usize = 1000;
/// So is a turn after this many.
const TURN_MOVES: usize = 12;

pub struct Sandbox<'r> {
    pub cx: Cx<'r>,
    pub seating: Seating,
    pub mobility: Mobility,
    pub meter: Meter,
    /// The moves that were last surveyed. With none, they are in the list.
    pub(super) runs: Runs,
}

/// A position to come back to.
pub struct Bookmark(Position, Seating, Mobility);

/// The run that has a move, and the move's rank in it.
#[inline]
pub(super) fn run_of(runs: &[Run], index: usize) -> Option<(&Run, usize)> {
    runs.iter().rfind(|run| run.first as usize <= index).map(|run| (run, index - run.first as usize))
}

impl<'r> Sandbox<'r> {
    /// Seats are numbered by the colours that they play in this position. Its listed moves count as surveyed.
    pub fn new(real: &Cx<'r>, seed: u64, meter: Meter) -> Self {
        let mut cx = Cx::new(real.rules, State::blank(), Chance::seeded(0));
        cx.copy_from(real);
        cx.chance = Chance::seeded(seed);
        Self {
            seating: Seating::new(&cx),
            mobility: Mobility::new(real.list.all().len()),
            meter,
            runs: Runs::new(),
            cx,
        }
    }

    /// A new game, with no limit on time.
    pub fn at_start(rules: &'r Rules, seed: u64) -> Played<Self> {
        let meter = Meter::start(Budget::Iterations(1), &Halt::default());
        Ok(Self::new(&Cx::begin(rules, Chance::seeded(seed))?, seed, meter))
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.cx.position(), self.seating, self.mobility)
    }

    pub fn move_bookmark(&self, Bookmark(position, seating, mobility): &mut Bookmark) {
        self.cx.store(position);
        (*seating, *mobility) = (self.seating, self.mobility);
    }

    #[inline]
    pub fn return_to(&mut self, Bookmark(position, seating, mobility): &Bookmark) {
        self.cx.restore(position);
        (self.seating, self.mobility) = (*seating, *mobility);
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.cx.state.is_over()
    }

    /// Finds the legal moves, and says how many there are.
    #[inline]
    pub fn survey(&mut self) -> Played<usize> {
        self.cx.survey_legal_moves(&mut self.runs)?;
        // A search keeps its moves either in runs or in a list, so a swap beside runs has them all listed.
        if !self.runs.is_empty() && !self.cx.list.all().is_empty() {
            self.runs.clear();
            self.cx.legal_moves()?;
        }
        let moves = self.surveyed();
        self.mobility.note(&self.cx, moves);
        Ok(moves)
    }

    #[inline]
    pub fn surveyed(&self) -> usize {
        self.runs.last().map_or(self.cx.list.all().len(), |last| last.first as usize + last.len())
    }

    /// Shows the start and the end of each surveyed move, in order.
    #[inline]
    pub fn each_move(&self, mut visit: impl FnMut([Site; 2])) {
        self.runs.iter().for_each(|run| run.moves().for_each(&mut visit));
        self.cx.list.all().iter().for_each(|head| visit([head.from, head.to]));
    }

    #[inline]
    pub fn play_surveyed(&mut self, index: usize) -> Played<()> {
        match run_of(&self.runs, index) {
            Some((run, rank)) => self.cx.play_from_run(run, rank)?,
            None => self.cx.play_listed(self.cx.list.get(index))?,
        }
        self.follow(1);
        Ok(())
    }

    #[inline]
    pub(super) fn follow(&mut self, moves: usize) {
        self.seating.follow(&self.cx);
        self.meter.count(moves);
    }

    /// Plays on until the game is over or there is a choice, whose moves are then surveyed. Says how many it played.
    #[inline]
    pub fn skip_forced_moves(&mut self) -> Played<usize> {
        let mut played = 0;
        while !self.is_over() && self.survey()? == 1 && !self.meter.is_late() {
            self.play_surveyed(0)?;
            played += 1;
        }
        Ok(played)
    }

    /// Fewer if the game ends, or if time runs out.
    #[inline]
    pub fn play_randomly(&mut self, mut moves: usize) -> Played<()> {
        while moves > 0 && !self.is_over() && !self.meter.is_late() {
            let (stride, before) = (moves.min(self.meter.stride()), self.cx.get(Register::Moves));
            self.cx.play_random_moves(stride)?;
            self.follow(self.cx.get(Register::Moves).abs_diff(before).max(1) as usize);
            moves -= stride;
        }
        Ok(())
    }

    /// Plays random moves until each player has begun a turn, so that their mobility is known.
    pub fn play_round(&mut self) -> Played<()> {
        let mut waiting = self.cx.active();
        for _ in 0..TURN_MOVES * waiting.len() {
            if self.is_over() || self.meter.is_late() {
                break;
            }
            let moves = self.survey()?;
            if self.cx.get(Register::MovesThisTurn) == 0 {
                waiting = waiting.without(self.cx.mover());
            }
            let picked = self.cx.chance.pick(moves);
            if waiting.is_empty() && !self.cx.rules.has(Traits::CHANCE) {
                break;
            }
            self.play_surveyed(picked)?;
            if waiting.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Plays random moves until a turn begins.
    pub fn finish_turn(&mut self) -> Played<()> {
        for _ in 0..TURN_MOVES {
            if self.cx.get(Register::MovesThisTurn) == 0 {
                break;
            }
            self.play_randomly(1)?;
        }
        Ok(())
    }

    /// Plays random moves, and gives the result. None if time ran out.
    #[inline]
    pub fn play_out(&mut self, evaluation: &Evaluation) -> Played<Option<Payoffs>> {
        self.play_randomly(PLAYOUT_MOVES)?;
        self.mobility = Mobility::new(0);
        Ok((self.is_over() || !self.meter.is_late()).then(|| self.payoffs(evaluation)))
    }

    /// The result, or an estimate of it if the game is not over.
    #[inline]
    pub fn payoffs(&self, evaluation: &Evaluation) -> Payoffs {
        if self.is_over() { self.seating.payoffs(&self.cx) } else { evaluation.estimate(self) }
    }

    /// Identifies the surveyed position by whatever moves it was reached. Rules can read the counts of moves and the
    /// last move, which it leaves out, so it is only good for a guess.
    pub fn loose_key(&self) -> u64 {
        use Register::*;
        let (cx, state) = (&self.cx, &self.cx.state);
        let turn = (cx.get(MovesThisTurn) > 0).then(|| [MovesThisTurn, LastFrom, LastTo].map(|it| cx.get(it)));
        let registers = [Mover, Next, Var, PassesInARow, Active, Triggered].map(|it| cx.get(it));
        let seats = cx.equipment().all_players().iter().fold(0, |key, player| digest((key, state.seat(player))));
        let seating = state.registers.seating();
        state.pieces.hash() ^ digest((turn, registers, seats, seating, state.stored_key(), self.surveyed()))
    }

    /// Changes whenever something is drawn from chance.
    #[inline]
    pub fn luck(&self) -> Option<usize> {
        self.cx.rules.has(Traits::CHANCE).then(|| self.cx.chance.unloaded().fair(usize::MAX))
    }
}

/// Identifies a choice: the position, the roll that its listed moves carry, and the history that may forbid moves.
pub fn choice_key(cx: &Cx<'_>) -> u64 {
    let mut key = digest((cx.state.key(), cx.list.all().len(), cx.seen_in_game()));
    if cx.sealed_choices() > 0 {
        key ^= cx.ledger_key();
    }
    if cx.rules.has(Traits::CHANCE | Traits::REPETITION) {
        for &head in cx.list.all() {
            key = digest((key, head.kind, head.from, head.to));
            for action in cx.list.actions(head) {
                key = match *action {
                    Action::SetDie { die, face } => digest((key, die, face)),
                    Action::Add { what, count, attributes, .. } => digest((key, what, count, attributes)),
                    _ => key,
                };
            }
        }
    }
    key
}
