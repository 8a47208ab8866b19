//! The loop of a game at the terminal.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Seat;
use super::prompt::Prompt;
use super::saving::Saving;
use crate::agents::{Agent, AgentKind};
use crate::cli::{Outcome, output};
use crate::engine::Traits;
use crate::equipment::Player;
use crate::game::Play;
use crate::state::digest;
use crate::study::script::{Checked, Saved, Step, Turn};
use crate::view::Sight;
use crate::view::text::{self, Style};

const COMMANDS: [(&str, &str); 7] = [
    ("moves", "list the legal moves"),
    ("hint", "suggest a move"),
    ("board", "draw the board again"),
    ("undo", "take back your last move, and those after it"),
    ("rules", "read the rules"),
    ("help", "show this"),
    ("quit", "leave the game"),
];

pub struct Table<'g> {
    play: Play<'g>,
    /// The agent in each seat, or none for a person.
    agents: Vec<Option<Box<dyn Agent>>>,
    /// For each move that has been played, whether a person chose it, so that `undo` stops there.
    typed: Vec<bool>,
    saving: Option<Saving>,
}

impl<'g> Table<'g> {
    pub fn new(play: Play<'g>, seats: &[Seat], seed: u64, saving: Option<Saving>) -> Self {
        let agent = |(number, seat): (usize, &Seat)| match seat {
            Seat::Human => None,
            Seat::Agent(kind) => Some(kind.build(seed ^ digest(number as u64 + 1))),
        };
        let agents = seats.iter().enumerate().map(agent).collect();
        Self { play, agents, typed: Vec::new(), saving }
    }

    /// Plays the moves of a saved game, in silence.
    pub fn catch_up(&mut self, saved: &dyn Saved) -> Checked {
        for index in 0..saved.moves() {
            let typed = self.is_person(self.play.cx().mover()) && !self.play.is_forced();
            let step = saved.step(index, &mut self.play)?;
            self.note(&step, typed);
            // Nothing up to a forfeit can be taken back.
            if matches!(step.turn, Turn::Forfeits(_)) {
                self.typed.fill(false);
            }
        }
        saved.finish(&self.play)
    }

    pub fn save(&self) -> Outcome {
        self.saving.as_ref().map_or(Ok(()), |saving| saving.write(&self.play))
    }

    pub fn run(mut self, prompt: &mut Prompt) -> Outcome {
        while !self.play.cx().state.is_over() {
            if self.play.is_forced() {
                self.play_forced()?;
            } else if let Some(index) = self.agents_choice()? {
                if !self.typed.is_empty() {
                    self.draw_between_sowings()?;
                }
                self.announce(index, "plays")?;
                self.apply(index, false)?;
            } else if self.take_turn(prompt)?.is_break() {
                return Ok(());
            }
        }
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
        let style = Style { viewer, colour: output::colour(&io::stdout()), numbers: false };
        output::text(&format!("\n{}\n", text::position(self.play.game(), self.play.cx(), style)))
    }

    fn agents_choice(&mut self) -> Outcome<Option<usize>> {
        let seat = self.seat_of(self.play.cx().mover());
        let Some(agent) = seat.and_then(|seat| self.agents[seat].as_mut()) else { return Ok(None) };
        let listed = agent.choose(self.play.cx()).map_err(|fault| self.play.game().fault(fault))?;
        Ok(Some(self.play.choice_of(listed)))
    }

    /// A sowing changes too much to be followed from the text of its move, so a person is shown each.
    fn draw_between_sowings(&self) -> Outcome {
        let viewer = self.viewer().filter(|_| text::is_sowing(self.play.game()));
        if viewer.is_some() { self.draw(viewer) } else { Ok(()) }
    }

    fn play_forced(&mut self) -> Outcome {
        if self.play.choices()[0].head.is_pass() {
            self.announce(0, "has to")?;
        } else {
            self.draw_between_sowings()?;
            self.announce(0, "has to go on with")?;
        }
        self.apply(0, false)
    }

    /// In a game with hidden information, a move is not spelt out to another player.
    fn announce(&self, index: usize, verb: &str) -> Outcome {
        let (cx, choice) = (self.play.cx(), &self.play.choices()[index]);
        let mover = cx.mover();
        if cx.rules.has(Traits::HIDDEN) && !choice.head.is_pass() && self.viewer().is_some_and(|viewer| viewer != mover)
        {
            return output::line(format!("Player {} moves.", mover.0));
        }
        let dice: Vec<String> = Sight { cx, viewer: None }.dice().iter().map(|die| format!("[{}]", die.pips)).collect();
        let roll = if dice.is_empty() { String::new() } else { format!(", with {},", dice.join(" ")) };
        output::line(format!("Player {}{roll} {verb} {}.", mover.0, choice.text))
    }

    /// Each player with the seat that plays them.
    fn seating(&self) -> Vec<(Player, Option<usize>)> {
        self.play.cx().equipment().all_players().iter().map(|player| (player, self.seat_of(player))).collect()
    }

    /// Takes note of a move that has just been played.
    fn note(&mut self, step: &Step, typed: bool) {
        self.typed.push(typed);
        if let Some(saving) = &mut self.saving {
            saving.push(step, &self.play);
        }
    }

    fn apply(&mut self, index: usize, typed: bool) -> Outcome {
        let (step, mut seating) = (Step::of(&self.play, index), self.seating());
        self.play.apply_with(index, self.play.cx().chance.unloaded())?;
        self.note(&step, typed);
        self.save()?;
        seating.retain(|&(player, seat)| self.seat_of(player) != seat);
        let moved: Vec<String> = seating.iter().map(|(player, _)| player.0.to_string()).collect();
        let Some((last, others)) = moved.split_last() else { return Ok(()) };
        output::line(format!("Players {} and {last} change seats.", others.join(", ")))
    }

    /// Asks until the position changes, or the person leaves.
    fn take_turn(&mut self, prompt: &mut Prompt) -> Outcome<ControlFlow<()>> {
        self.draw(self.viewer())?;
        loop {
            let words = self.play.moves().chain(COMMANDS.map(|(name, _)| name)).map(str::to_owned).collect();
            let Some(line) = prompt.ask(&format!("Player {}> ", self.play.mover()), words)? else {
                return Ok(Break(()));
            };
            let reply = match line.trim().to_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" => return Ok(Break(())),
                "board" => return Ok(Continue(())),
                "undo" if self.undo() => return self.save().map(Continue),
                "undo" => "There is no move of yours to take back.".into(),
                "moves" => text::moves(&self.play, usize::MAX),
                "hint" => self.hint()?,
                "rules" => self.rules(),
                "help" | "?" => self.help(),
                typed => match self.play.find(typed) {
                    Ok(index) => return self.apply(index, true).map(Continue),
                    Err(reason) => format!("{reason}\n{}", text::moves(&self.play, text::FEW_MOVES)),
                },
            };
            output::line(reply)?;
        }
    }

    fn undo(&mut self) -> bool {
        let Some(last_typed) = self.typed.iter().rposition(|&typed| typed) else { return false };
        for _ in self.typed.drain(last_typed..) {
            self.play.undo();
        }
        if let Some(saving) = &mut self.saving {
            saving.truncate(last_typed);
        }
        true
    }

    fn hint(&self) -> Outcome<String> {
        let (game, cx) = (self.play.game(), self.play.cx());
        let adviser = AgentKind::opponent(game.rules());
        let listed = adviser.build(cx.state.key()).choose(cx).map_err(|fault| game.fault(fault))?;
        let caveat = adviser.caveat(game.rules()).map_or_else(String::new, |caveat| format!(" Note: {caveat}."));
        Ok(format!("Try {}.{caveat}", self.play.choices()[self.play.choice_of(listed)].text))
    }

    fn rules(&self) -> String {
        let game = self.play.game();
        let metadata = game.metadata();
        let rules = metadata.rules.as_deref().or(metadata.description.as_deref());
        let mut text = text::paragraphs(rules.unwrap_or("The description does not give the rules in words."));
        let items = game.loaded.description.categories().iter().flat_map(|category| &category.items);
        for item in items.filter(|item| game.loaded.options.contains(&item.path)) {
            text += &format!("\n{}", text::paragraphs(&format!("{}: {}", item.path, item.description)));
        }
        text
    }

    fn help(&self) -> String {
        let example = self.play.moves().next().unwrap_or_default();
        let commands = COMMANDS.map(|(name, meaning)| format!("  {name:7}{meaning}"));
        format!("Type a move, such as {example}, in any letter case; or one of these:\n{}", commands.join("\n"))
    }
}
