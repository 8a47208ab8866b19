//! A game with a person or an agent in each seat, and an account of its moves. The terminal and the page both play at one.

pub mod commentary;
mod seat;

pub use seat::Seat;

use self::commentary::{Manner, Told};
use crate::agents::{AgentKind, Forfeit, Mind, Opinion};
use crate::debug::Debugger;
use crate::equipment::Player;
use crate::game::{Error, Play};
use crate::search::Halt;
use crate::solver;
use crate::state::digest;
use crate::study::script::{Checked, Saved, Step, Turn, pips};

const SOLVING_TIME: std::time::Duration = std::time::Duration::from_secs(3);

pub struct Table<'g> {
    pub play: Play<'g>,
    /// The agent in each seat, or none for a person.
    agents: Vec<Option<Mind>>,
    /// Why the program to move has given no move.
    pub forfeit: Option<Forfeit>,
    /// Each move that has been played.
    pub told: Vec<Told>,
    /// For the game of the last move. None if its rules cannot be run without the optimiser.
    debugger: Option<Debugger>,
}

/// A move that is worth playing.
#[derive(serde::Serialize)]
pub struct Hint {
    #[serde(rename = "move")]
    pub text: String,
    /// A sentence that names it, and the reasons.
    #[serde(rename = "text")]
    pub advice: String,
    #[serde(flatten)]
    opinion: Option<Opinion>,
}

fn told(play: &Play<'_>, text: String, manner: Manner) -> Told {
    let roll: Vec<String> = pips(play).iter().map(|pips| format!("[{pips}]")).collect();
    Told {
        mover: play.mover(),
        text,
        roll: roll.join(" "),
        manner,
        narration: Default::default(),
        is_sealed: play.game().is_simultaneous(),
    }
}

impl<'g> Table<'g> {
    pub fn new(play: Play<'g>, seats: &[Seat], seed: u64) -> Self {
        let mut past = Vec::new();
        play.retell(|before, index| past.push(told(before, before.choices()[index].text.clone(), Manner::Chosen)));
        let mut table = Self { debugger: None, play, agents: Vec::new(), forfeit: None, told: past };
        table.seat(seats, seed);
        table
    }

    /// There must be one for each player.
    pub fn seat(&mut self, seats: &[Seat], seed: u64) {
        let agent = |(number, seat): (usize, &Seat)| match seat {
            Seat::Human => None,
            Seat::Taken(entrant) => {
                Some(entrant.sit(self.play.whole(), seed ^ digest(number as u64 + 1), &Halt::default()))
            }
        };
        self.agents = seats.iter().enumerate().map(agent).collect();
    }

    /// Plays the moves of a saved game, and shows `each` the step and where it led.
    pub fn catch_up(&mut self, saved: &dyn Saved, mut each: impl FnMut(&Step, &Play<'g>)) -> Checked {
        for index in 0..saved.moves() {
            let was_typed = self.is_person(self.play.cx().mover()) && !self.play.is_forced();
            let before = told(&self.play, String::new(), if was_typed { Manner::Typed } else { Manner::Chosen });
            let step = saved.step(index, &mut self.play)?;
            self.told.push(Told { text: step.text.clone(), ..before });
            each(&step, &self.play);
            // Nothing up to a forfeit can be taken back.
            if matches!(step.turn, Turn::Forfeits(_)) {
                self.told.iter_mut().for_each(|told| told.manner = Manner::Chosen);
            }
        }
        saved.finish(&self.play)
    }

    pub fn seat_of(&self, player: Player) -> Option<usize> {
        let cx = self.play.cx();
        cx.equipment().all_players().contains(player).then(|| cx.state.registers.seat_of(player))
    }

    pub fn is_person(&self, player: Player) -> bool {
        self.seat_of(player).is_none_or(|seat| self.agents[seat].is_none())
    }

    /// The person to move, or else the first at the table. With only agents, nothing is hidden.
    pub fn viewer(&self) -> Option<Player> {
        let cx = self.play.cx();
        std::iter::once(cx.mover()).chain(cx.equipment().all_players().iter()).find(|&player| self.is_person(player))
    }

    /// Whether something is hidden from a person.
    pub fn has_secrets(&self) -> bool {
        self.play.game().has_hidden_information() && !self.play.cx().state.is_over() && self.viewer().is_some()
    }

    /// Whether some choice of a simultaneous round is made, and not yet shown.
    pub fn has_sealed_choices(&self) -> bool {
        self.play.cx().sealed_choices() > 0
    }

    /// Whether people who share the screen must each look away in turn.
    pub fn is_shared(&self) -> bool {
        self.play.game().has_hidden_information() && self.agents.iter().filter(|agent| agent.is_none()).count() > 1
    }

    /// In a game with hidden information, a move is spelt out only to whoever made it, or once the game is over.
    pub fn is_secret(&self, told: &Told) -> bool {
        let is_sealed =
            self.told.iter().rev().take(self.play.cx().sealed_choices()).any(|sealed| std::ptr::eq(sealed, told));
        (self.has_secrets() || is_sealed) && self.viewer().is_some_and(|viewer| viewer.index() != told.mover)
    }

    /// The moves from one on, each with the laps that followed it.
    pub fn turns(&self, first: usize) -> impl DoubleEndedIterator<Item = &[Told]> {
        self.told[first..].chunk_by(|a, b| b.is_lap_of(a))
    }

    /// Whether the next move needs no person.
    pub fn is_automatic(&self) -> bool {
        !self.play.cx().state.is_over() && (self.play.is_forced() || !self.is_person(self.play.cx().mover()))
    }

    /// That move: the only one, or an agent's choice. None if it is a person's, or if a program forfeits.
    pub fn automatic_choice(&mut self) -> Result<Option<(usize, Manner)>, Error> {
        if self.play.is_forced() {
            return Ok(Some((0, Manner::Forced)));
        }
        let seat = self.seat_of(self.play.cx().mover()).filter(|_| self.is_automatic());
        let Some(agent) = seat.and_then(|seat| self.agents[seat].as_mut()) else { return Ok(None) };
        let listed = match agent {
            Mind::Agent(agent) => Some(agent.choose(self.play.cx()).map_err(|fault| self.play.game().fault(fault))?),
            Mind::Program(program) => program.choose(&self.play).map_err(|reason| self.forfeit = Some(reason)).ok(),
        };
        Ok(listed.map(|listed| (self.play.choice_of(listed), Manner::Chosen)))
    }

    /// The solver's choice in a puzzle, and otherwise the opponent's. The game must not be over.
    pub fn hint(&self) -> Result<Hint, Error> {
        let (game, cx, mut opinion) = (self.play.game(), self.play.cx(), None);
        let (index, reason) = match solver::hint(&self.play, SOLVING_TIME)? {
            Some(solver::Hint::Forced(index)) => (index, ", which is forced"),
            Some(solver::Hint::Possible(index)) => (index, ", which leads to a solution"),
            Some(solver::Hint::Mistake(index)) => (index, ", since no solution has all that is entered"),
            None if game.puzzle().is_some() => return Err(Error::Invalid("no solution was found".into())),
            None => {
                let mut adviser =
                    AgentKind::OPPONENT.build(self.play.whole(), self.told.len() as u64, &Halt::default());
                let listed = adviser.choose(cx).map_err(|fault| game.fault(fault))?;
                opinion = adviser.thought().map(|thought| Opinion::new(&self.play, thought));
                (self.play.choice_of(listed), "")
            }
        };
        let text = self.play.choices()[index].text.clone();
        let reasons = opinion.as_ref().map(Opinion::to_string).unwrap_or_default();
        Ok(Hint { advice: format!("Try {text}{reason}. {reasons}").trim_end().into(), text, opinion })
    }

    pub fn apply(&mut self, index: usize, manner: Manner) -> Result<Step, Error> {
        let step = Step::of(&self.play, index);
        let mut told = told(&self.play, step.text.clone(), manner);
        // A puzzle's moves do no more than they say.
        let game = Some(self.play.game()).filter(|game| game.puzzle().is_none());
        self.debugger = game.and_then(|game| Debugger::renewed(self.debugger.take(), game).ok());
        let narration = self.debugger.as_ref().map(|debugger| debugger.narrate(&self.play, index, &step.chance));
        told.narration = narration.and_then(Result::ok).unwrap_or_default();
        // Even to its own player, what a move did could give away what is hidden.
        if self.has_secrets() {
            (told.narration.deeds, told.narration.again_because, told.narration.motions) = Default::default();
        }
        self.play.apply_with(index, step.chance.clone())?;
        self.told.push(told);
        Ok(step)
    }

    /// Takes back the last move that a person chose, and those after it. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        let last_typed = self.told.iter().rposition(|told| told.manner == Manner::Typed);
        last_typed.inspect(|&moves| self.rewind(moves)).is_some()
    }

    /// Takes back all but the first moves.
    pub fn rewind(&mut self, moves: usize) {
        self.play = self.play.after(moves);
        self.told.truncate(moves);
    }
}
