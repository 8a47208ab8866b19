//! The loop of a game at the terminal.

use std::io;
use std::ops::ControlFlow::{self, Break};
use std::path::Path;

use super::Seat;
use super::commentary::{self, Manner, Told};
use super::prompt::Prompt;
use super::saving::{Saving, Setting};
use super::words::WORDS;
use crate::agents::Agent;
use crate::cli::start::show_way_to_fault;
use crate::cli::{Failure, Outcome, output};
use crate::debug::{Debugger, Note};
use crate::engine::Traits;
use crate::equipment::Player;
use crate::game::Play;
use crate::state::{Register, digest};
use crate::study::script::{Checked, Saved, Step, Turn, pips};
use crate::view::text::{self, Style};

/// What saving a game needs to know.
pub struct Files<'a> {
    pub source: &'a Path,
    /// None for a game that began in a position that was set up.
    pub setting: Option<Setting<'a>>,
    pub resumed: Option<&'a Path>,
}

pub struct Table<'g> {
    pub(super) play: Play<'g>,
    /// The agent in each seat, or none for a person.
    agents: Vec<Option<Box<dyn Agent>>>,
    /// Each move that has been played.
    pub(super) told: Vec<Told>,
    /// How many of those have been announced.
    announced: usize,
    /// Those for people who have not been at the prompt since.
    unread: Vec<Note>,
    /// None if the rules cannot be run without the optimiser. Moves are then not narrated.
    pub(super) debugger: Option<Debugger>,
    pub(super) files: Files<'g>,
    saving: Option<Saving>,
}

fn told(play: &Play<'_>, text: String, manner: Manner) -> Told {
    let roll: Vec<String> = pips(play).iter().map(|pips| format!("[{pips}]")).collect();
    Told { mover: play.mover(), text, roll: roll.join(" "), manner, narration: Default::default() }
}

impl<'g> Table<'g> {
    pub fn new(play: Play<'g>, seats: &[Seat], seed: u64, files: Files<'g>) -> Self {
        let agent = |(number, seat): (usize, &Seat)| match seat {
            Seat::Human => None,
            Seat::Agent(kind) => Some(kind.build(seed ^ digest(number as u64 + 1))),
        };
        let (agents, mut past) = (seats.iter().enumerate().map(agent).collect(), Vec::new());
        play.retell(|before, index| past.push(told(before, before.choices()[index].text.clone(), Manner::Chosen)));
        let debugger = Debugger::new(play.game()).ok();
        Self { play, agents, announced: past.len(), told: past, unread: Vec::new(), debugger, files, saving: None }
    }

    /// Plays the moves of a saved game, in silence.
    pub fn catch_up(&mut self, saved: &dyn Saved) -> Checked {
        for index in 0..saved.moves() {
            let was_typed = self.is_person(self.play.cx().mover()) && !self.play.is_forced();
            let before = told(&self.play, String::new(), if was_typed { Manner::Typed } else { Manner::Chosen });
            let step = saved.step(index, &mut self.play)?;
            self.note(&step, Told { text: step.text.clone(), ..before });
            // Nothing up to a forfeit can be taken back.
            if matches!(step.turn, Turn::Forfeits(_)) {
                self.told.iter_mut().for_each(|told| told.manner = Manner::Chosen);
            }
        }
        self.announced = self.told.len();
        saved.finish(&self.play)
    }

    /// From now on the game is kept in this file.
    pub fn save_to(&mut self, path: &Path) -> Outcome {
        let help = "`scenario FILE` at the prompt writes the position";
        let no_start = || Failure::WrongCall(format!("a record needs a game that began at its start\n  help: {help}"));
        let setting = self.files.setting.clone().ok_or_else(no_start)?;
        let mut saving = Saving::new(path, self.files.resumed, setting, &self.play.after(0))?;
        saving.catch_up(&self.play)?;
        self.saving = Some(saving);
        Ok(())
    }

    pub fn save(&self) -> Outcome {
        self.saving.as_ref().map_or(Ok(()), |saving| saving.write(&self.play))
    }

    pub fn run(mut self, prompt: &mut Prompt) -> Outcome {
        while !self.play.cx().state.is_over() {
            if self.play.is_forced() {
                self.apply(0, Manner::Forced)?;
                continue;
            }
            self.announce()?;
            if let Some(index) = self.agents_choice()? {
                self.apply(index, Manner::Chosen)?;
            } else if self.take_turn(prompt)?.is_break() {
                return Ok(());
            }
        }
        self.announce()?;
        self.deliver(None)?;
        self.draw(None)?;
        output::line(text::status(self.play.cx()))
    }

    fn seat_of(&self, player: Player) -> Option<usize> {
        let cx = self.play.cx();
        cx.equipment().all_players().contains(player).then(|| cx.state.registers.seat_of(player))
    }

    fn is_person(&self, player: Player) -> bool {
        self.seat_of(player).is_none_or(|seat| self.agents[seat].is_none())
    }

    /// The person to move, or else the first at the table. With only agents, nothing is hidden.
    fn viewer(&self) -> Option<Player> {
        let cx = self.play.cx();
        std::iter::once(cx.mover()).chain(cx.equipment().all_players().iter()).find(|&player| self.is_person(player))
    }

    fn draw(&self, viewer: Option<Player>) -> Outcome {
        let (game, style) = (self.play.game(), Style { viewer, colour: output::colour(&io::stdout()), numbers: false });
        let last = self.last_turn().first().filter(|last| !self.is_secret(last));
        let last = last.map(|last| text::paragraphs(&format!("Last move: {}, by Player {}.", last.text, last.mover)));
        let guide: String = text::sowing_guide(game).into_iter().chain(last).map(|line| line + "\n").collect();
        output::text(&format!("\n{}{guide}\n", text::position(game, self.play.cx(), style)))
    }

    /// The latest move that was no lap, and the laps after it.
    pub(super) fn last_turn(&self) -> &[Told] {
        self.told.chunk_by(|a, b| b.is_lap_of(a)).next_back().unwrap_or_default()
    }

    /// In a game with hidden information, a move is spelt out only to whoever made it, or once the game is over.
    pub(super) fn is_secret(&self, told: &Told) -> bool {
        let cx = self.play.cx();
        cx.rules.has(Traits::HIDDEN)
            && !cx.state.is_over()
            && self.viewer().is_some_and(|viewer| viewer.index() != told.mover)
    }

    fn agents_choice(&mut self) -> Outcome<Option<usize>> {
        let seat = self.seat_of(self.play.cx().mover());
        let Some(agent) = seat.and_then(|seat| self.agents[seat].as_mut()) else { return Ok(None) };
        let listed = agent.choose(self.play.cx()).map_err(|fault| self.play.game().fault(fault))?;
        Ok(Some(self.play.choice_of(listed)))
    }

    /// Tells of the moves that have not been told. It waits for the end of a relay, so that its laps are one turn.
    fn announce(&mut self) -> Outcome {
        let untold = std::mem::replace(&mut self.announced, self.told.len())..;
        // People who share the screen are shown their notes only as their turns come.
        let must_wait =
            self.play.game().has_hidden_information() && self.agents.iter().filter(|agent| agent.is_none()).count() > 1;
        let tell = |turn: &[Told]| {
            let notes = turn.iter().flat_map(|told| told.narration.notes.iter().cloned());
            (commentary::sentence(turn, self.is_secret(&turn[0])), notes.collect::<Vec<_>>())
        };
        for (sentence, notes) in self.told[untold].chunk_by(|a, b| b.is_lap_of(a)).map(tell).collect::<Vec<_>>() {
            sentence.map_or(Ok(()), output::line)?;
            self.unread.extend(notes);
            if !must_wait {
                self.deliver(None)?;
            }
        }
        Ok(())
    }

    /// Prints the notes for one person, or else all that are for people. With only agents, that is all of them.
    fn deliver(&mut self, reader: Option<Player>) -> Outcome {
        let is_reader = |player: &Player| {
            reader.map_or(self.is_person(*player) || self.viewer().is_none(), |reader| reader == *player)
        };
        let readers: Vec<i32> =
            self.play.cx().equipment().all_players().iter().filter(is_reader).map(|player| player.0).collect();
        commentary::notes(&self.unread, &readers, self.play.game().players()).into_iter().try_for_each(output::line)?;
        self.unread.retain(|note| reader.is_some_and(|reader| reader.0 != note.to));
        Ok(())
    }

    /// Each player with the seat that plays them.
    fn seating(&self) -> Vec<(Player, Option<usize>)> {
        self.play.cx().equipment().all_players().iter().map(|player| (player, self.seat_of(player))).collect()
    }

    /// Takes note of a move that has just been played.
    fn note(&mut self, step: &Step, told: Told) {
        self.told.push(told);
        if let Some(saving) = &mut self.saving {
            saving.push(step, &self.play);
        }
    }

    pub(super) fn apply(&mut self, index: usize, manner: Manner) -> Outcome {
        let (step, mut seating) = (Step::of(&self.play, index), self.seating());
        let mut told = told(&self.play, step.text.clone(), manner);
        told.narration = self
            .debugger
            .as_ref()
            .and_then(|debugger| debugger.narrate(&self.play, index, &step.chance).ok())
            .unwrap_or_default();
        // Even to its own player, what a move did could give away what is hidden.
        if self.play.game().has_hidden_information() && self.viewer().is_some() {
            (told.narration.deeds, told.narration.again_because) = Default::default();
        }
        if let Err(fault) = self.play.apply_with(index, step.chance.clone()) {
            self.announce()?;
            show_way_to_fault(&self.play, index);
            return Err(fault.into());
        }
        self.note(&step, told);
        self.save()?;
        seating.retain(|&(player, seat)| self.seat_of(player) != seat);
        let moved: Vec<String> = seating.iter().map(|(player, _)| player.0.to_string()).collect();
        let Some((last, others)) = moved.split_last() else { return Ok(()) };
        self.announce()?;
        output::line(format!("Players {} and {last} change seats.", others.join(", ")))
    }

    /// Asks until the position changes, or the person leaves.
    fn take_turn(&mut self, prompt: &mut Prompt) -> Outcome<ControlFlow<()>> {
        self.deliver(Some(self.play.cx().mover()))?;
        self.draw(self.viewer())?;
        if self.play.cx().get(Register::MovesThisTurn) > 0 {
            let because = self
                .told
                .last()
                .and_then(|last| last.narration.again_because.as_ref())
                .map(|cause| format!(" because {cause}"));
            let (mover, task) = (self.play.mover(), text::task(&self.play));
            output::line(text::paragraphs(&format!(
                "Player {mover} moves again{}, and must {task}.",
                because.unwrap_or_default()
            )))?;
        }
        loop {
            let names = WORDS.iter().filter_map(|(usage, _)| usage.split(' ').next());
            let words = self.play.moves().chain(names).map(str::to_owned).collect();
            let Some(line) = prompt.ask(&format!("Player {}> ", self.play.mover()), words)? else {
                return Ok(Break(()));
            };
            if let Some(flow) = self.obey(line.trim())? {
                return Ok(flow);
            }
        }
    }

    /// Takes back the last move that a person typed, and those after it.
    pub(super) fn undo(&mut self) -> bool {
        let Some(last_typed) = self.told.iter().rposition(|told| told.manner == Manner::Typed) else { return false };
        for _ in self.told.drain(last_typed..) {
            self.play.undo();
        }
        (self.announced, self.unread) = (last_typed, Vec::new());
        if let Some(saving) = &mut self.saving {
            saving.truncate(last_typed);
        }
        true
    }
}
