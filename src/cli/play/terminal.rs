//! The loop of a game at the terminal.

use std::io;
use std::ops::ControlFlow::{self, Break};
use std::path::Path;

use super::prompt::Prompt;
use super::saving::{Saving, Setting};
use super::words::WORDS;
use crate::cli::start::show_way_to_fault;
use crate::cli::{Failure, Outcome, output};
use crate::debug::Note;
use crate::equipment::Player;
use crate::state::Register;
use crate::study::script::{Checked, Saved, each_step};
use crate::table::Table;
use crate::table::commentary::{self, Manner, Told};
use crate::view::text::{self, Style};

/// What saving a game needs to know.
pub struct Files<'a> {
    pub source: &'a Path,
    /// None for a game that began in a position that was set up.
    pub setting: Option<Setting<'a>>,
    pub resumed: Option<&'a Path>,
}

pub struct Terminal<'g> {
    pub(super) table: Table<'g>,
    /// How many moves have been announced.
    announced: usize,
    /// Those for people who have not been at the prompt since.
    unread: Vec<Note>,
    pub(super) files: Files<'g>,
    saving: Option<Saving>,
}

impl<'g> Terminal<'g> {
    pub fn new(table: Table<'g>, files: Files<'g>) -> Self {
        Self { announced: table.told.len(), table, unread: Vec::new(), files, saving: None }
    }

    /// Plays the moves of a saved game, in silence.
    pub fn catch_up(&mut self, saved: &dyn Saved) -> Checked {
        self.table.catch_up(saved, |step, play| self.saving.iter_mut().for_each(|saving| saving.push(step, play)))?;
        self.announced = self.table.told.len();
        Ok(())
    }

    /// From now on the game is kept in this file.
    pub fn save_to(&mut self, path: &Path) -> Outcome {
        let help = "`scenario FILE` at the prompt writes the position";
        let no_start = || Failure::WrongCall(format!("a record needs a game that began at its start\n  help: {help}"));
        let setting = self.files.setting.clone().ok_or_else(no_start)?;
        let mut saving = Saving::new(path, self.files.resumed, setting, &self.table.play.after(0))?;
        each_step(&self.table.play, |step, play| saving.push(step, play))?;
        self.saving = Some(saving);
        Ok(())
    }

    pub fn save(&self) -> Outcome {
        self.saving.as_ref().map_or(Ok(()), |saving| saving.write(&self.table.play))
    }

    pub fn run(mut self, prompt: &mut Prompt) -> Outcome {
        while !self.table.play.cx().state.is_over() {
            let is_between_games = self.table.play.cx().is_between_games();
            // The choices of a round are told together, once all are made.
            if (is_between_games || !self.table.play.is_forced()) && !self.table.has_sealed_choices() {
                self.announce()?;
            }
            if is_between_games {
                self.draw(None)?;
                output::line(text::status(self.table.play.cx()))?;
            }
            if let Some((index, manner)) = self.table.automatic_choice()? {
                self.apply(index, manner)?;
            } else if let Some(reason) = self.table.forfeit.take() {
                return output::line(format!("Player {} forfeits: the program {reason}.", self.table.play.mover()));
            } else if self.take_turn(prompt)?.is_break() {
                return Ok(());
            }
        }
        self.announce()?;
        self.deliver(None)?;
        self.draw(None)?;
        output::line(text::status(self.table.play.cx()))
    }

    fn draw(&self, viewer: Option<Player>) -> Outcome {
        let (game, style) =
            (self.table.play.game(), Style { viewer, colour: output::colour(&io::stdout()), numbers: false });
        let last = self.table.turns(0).next_back().and_then(<[Told]>::first).filter(|last| !self.table.is_secret(last));
        let last = last.map(|last| text::paragraphs(&format!("Last move: {}, by Player {}.", last.text, last.mover)));
        let guide: String = text::sowing_guide(game).into_iter().chain(last).map(|line| line + "\n").collect();
        output::text(&format!("\n{}{guide}\n", text::position(game, self.table.play.cx(), style)))
    }

    /// Tells of the moves that have not been told. It waits for the end of a relay, so that its laps are one turn.
    fn announce(&mut self) -> Outcome {
        let (untold, table) = (std::mem::replace(&mut self.announced, self.table.told.len()), &self.table);
        // People who share the screen are shown their notes only as their turns come.
        let must_wait = table.is_shared();
        let tell = |turn: &[Told]| {
            let (notes, is_secret) =
                (turn.iter().flat_map(|told| told.narration.notes.iter().cloned()), table.is_secret(&turn[0]));
            (
                commentary::is_news(turn, is_secret).then(|| commentary::sentence(turn, is_secret)),
                notes.collect::<Vec<_>>(),
            )
        };
        for (sentence, notes) in table.turns(untold).map(tell).collect::<Vec<_>>() {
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
            reader.map_or(self.table.is_person(*player) || self.table.viewer().is_none(), |reader| reader == *player)
        };
        let readers: Vec<i32> =
            self.table.play.cx().equipment().all_players().iter().filter(is_reader).map(|player| player.0).collect();
        commentary::notes(&self.unread, &readers, self.table.play.game().players())
            .into_iter()
            .try_for_each(output::line)?;
        self.unread.retain(|note| reader.is_some_and(|reader| reader.0 != note.to));
        Ok(())
    }

    /// Each player with the seat that plays them.
    fn seating(&self) -> Vec<(Player, Option<usize>)> {
        self.table
            .play
            .cx()
            .equipment()
            .all_players()
            .iter()
            .map(|player| (player, self.table.seat_of(player)))
            .collect()
    }

    pub(super) fn apply(&mut self, index: usize, manner: Manner) -> Outcome {
        let mut seating = self.seating();
        match self.table.apply(index, manner) {
            Ok(step) => self.saving.iter_mut().for_each(|saving| saving.push(&step, &self.table.play)),
            Err(fault) => {
                self.announce()?;
                show_way_to_fault(&self.table.play, index);
                return Err(fault.into());
            }
        }
        self.save()?;
        seating.retain(|&(player, seat)| self.table.seat_of(player) != seat);
        let moved: Vec<String> = seating.iter().map(|(player, _)| player.0.to_string()).collect();
        let Some((last, others)) = moved.split_last() else { return Ok(()) };
        self.announce()?;
        output::line(format!("Players {} and {last} change seats.", others.join(", ")))
    }

    /// Asks until the position changes, or the person leaves.
    fn take_turn(&mut self, prompt: &mut Prompt) -> Outcome<ControlFlow<()>> {
        self.deliver(Some(self.table.play.cx().mover()))?;
        self.draw(self.table.viewer())?;
        if self.table.play.cx().get(Register::MovesThisTurn) > 0 {
            let because = self
                .table
                .told
                .last()
                .and_then(|last| last.narration.again_because.as_ref())
                .map(|cause| format!(" because {cause}"));
            let (mover, task) = (self.table.play.mover(), text::task(&self.table.play));
            output::line(text::paragraphs(&format!(
                "Player {mover} moves again{}, and must {task}.",
                because.unwrap_or_default()
            )))?;
        }
        let (cx, is_secret) = (self.table.play.cx(), self.table.play.game().is_simultaneous());
        if is_secret || cx.standing().is_some() {
            output::line(text::status(cx))?;
        }
        loop {
            let names = WORDS.iter().filter_map(|(usage, _)| usage.split(' ').next());
            let words = self.table.play.moves().chain(names).map(str::to_owned).collect();
            let Some(line) = prompt.ask(&format!("Player {}> ", self.table.play.mover()), words, is_secret)? else {
                return Ok(Break(()));
            };
            if let Some(flow) = self.obey(line.trim())? {
                return Ok(flow);
            }
        }
    }

    /// Takes back the last move that a person typed, and those after it.
    pub(super) fn undo(&mut self) -> bool {
        let is_undone = self.table.undo();
        if is_undone {
            (self.announced, self.unread) = (self.table.told.len(), Vec::new());
            self.saving.iter_mut().for_each(|saving| saving.truncate(self.announced));
        }
        is_undone
    }
}
