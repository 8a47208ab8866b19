//! An author's tests of a game's rules. docs/scenarios.md gives the format, which every later release must read.

mod outlook;
mod parse;
mod piles;
mod write;

pub use parse::{Scenario, Scenarios};
pub(super) use piles::{Legend, clear};
pub use write::written;

use parse::{Fact, Step};
use piles::Placing;

use super::script::{Checked, Text, Trouble, counted, faces, spaced};
use crate::diagnostic::Code;
use crate::engine::{Cx, Traits};
use crate::equipment::Player;
use crate::game::{Game, Play};
use crate::state::{Chance, PhaseId, Register, Variable};

impl Scenario<'_> {
    /// Stops at the first step that fails.
    pub fn run(&self, game: &Game) -> Checked {
        self.follow(game, |_| true).map(drop)
    }

    /// The position that its steps lead to, whatever it expects on the way.
    pub fn reach<'g>(&self, game: &'g Game) -> Checked<Play<'g>> {
        self.follow(game, |step| !matches!(step, Step::Holds(_) | Step::Expect(_)))
    }

    fn follow<'g>(&self, game: &'g Game, is_taken: fn(&Step<'_>) -> bool) -> Checked<Play<'g>> {
        let within = |trouble: Trouble| {
            if self.title.text.is_empty() { trouble } else { trouble.also(self.title, "in this scenario") }
        };
        let mut chance = Chance::seeded(self.seed);
        for (_, step) in self.steps.iter().take_while(|(_, step)| matches!(step, Step::Dice(_) | Step::Draw(_))) {
            load(&mut chance, game, step).map_err(within)?;
        }
        let play = Play::begin(game, chance).map_err(|error| self.title.led_to(Code::Unmet, error))?;
        let mut run = Run { legend: Legend::new(play.game()), play };
        for (line, step) in self.steps.iter().filter(|(_, step)| is_taken(step)) {
            run.step(*line, step).map_err(|trouble| within(trouble).showing(&run.play))?;
        }
        Ok(run.play)
    }
}

fn load(chance: &mut Chance, game: &Game, step: &Step<'_>) -> Checked {
    match *step {
        Step::Dice(pips) => chance.loaded_dice = faces(game, pips)?,
        Step::Draw(draw) => chance.loaded_draw = Some(draw),
        _ => {}
    }
    Ok(())
}

struct Run<'g> {
    play: Play<'g>,
    legend: Legend<'g>,
}

impl Run<'_> {
    fn step(&mut self, line: Text<'_>, step: &Step<'_>) -> Checked {
        // A match may have gone on to another board.
        if self.play.cx().standing().is_some() {
            self.legend = Legend::new(self.play.game());
        }
        match step {
            Step::Dice(_) | Step::Draw(_) => {
                let mut chance = self.play.cx().chance.clone();
                load(&mut chance, self.play.game(), step)?;
                self.amend(line, |cx| cx.chance = chance)
            }
            Step::Clear => self.amend(line, clear),
            Step::Set(fact) => self.set(line, fact),
            Step::Play(moves) => moves.iter().try_for_each(|typed| {
                let played = self.play.follow(typed.text);
                played.map_err(|error| typed.led_to(Code::Unmet, error).about_move(&self.play, typed.text))
            }),
            Step::Continue => {
                while self.play.is_forced() {
                    self.play.apply_nth(0).map_err(|error| line.led_to(Code::Unmet, error))?;
                }
                Ok(())
            }
            Step::Holds(fact) => self.check(line, fact).map_err(|trouble| trouble.about_last_move(&self.play)),
            Step::Expect(outlook) => outlook.check(line, &self.play),
        }
    }

    fn amend(&mut self, line: Text<'_>, change: impl FnOnce(&mut Cx<'_>)) -> Checked {
        if self.play.ranks().is_some() {
            return Err(line.blame(Code::Unmet, "the game is over", "too late for this"));
        }
        self.play.amend(change).map_err(|error| line.led_to(Code::Unmet, error))
    }

    fn set(&mut self, line: Text<'_>, fact: &Fact<'_>) -> Checked {
        let players = self.play.cx().equipment().all_players();
        match fact {
            Fact::Board(rows) => self.place(line, &self.legend.board(line, rows, self.play.cx())?),
            Fact::Sites(pairs) => self.place(line, &self.legend.sites(pairs)?),
            Fact::Mover(number) => {
                let mover = player(self.play.game(), line, *number)?;
                self.amend(line, |cx| {
                    let previous = players.iter().find(|&other| cx.following(other) == mover && other != mover);
                    cx.set(Register::Mover, mover.0);
                    cx.set(Register::Next, cx.following(mover).0);
                    cx.set(Register::Prev, previous.map_or(0, |previous| previous.0));
                    cx.set(Register::MovesThisTurn, 0);
                })
            }
            Fact::Scores(scores) => {
                self.fit_scores(line, scores)?;
                self.amend(line, |cx| {
                    players
                        .iter()
                        .zip(scores)
                        .for_each(|(who, &score)| cx.state.update_seat(who, |seat| seat.score = score));
                })
            }
            Fact::Phase(name) => {
                let phase = self.phase(*name)?;
                let owner = self.play.cx().rules.phases[usize::from(phase.0)].owner;
                let entrants = players.iter().filter(|&who| owner.is_none_or(|owner| owner == who));
                self.amend(line, |cx| entrants.for_each(|who| cx.state.update_seat(who, |seat| seat.phase = phase)))
            }
            Fact::Played(moves) => self.amend(line, |cx| cx.state.registers[Register::Moves] = (*moves).into()),
            Fact::Var(name, value) => {
                let variable = self.variable(*name)?;
                self.amend(line, |cx| *cx.state.variable_mut(variable) = *value)
            }
        }
    }

    fn place(&mut self, line: Text<'_>, placings: &[Placing<'_>]) -> Checked {
        let actions = placings.iter().map(|placing| self.legend.actions(placing)).collect::<Checked<Vec<_>>>()?;
        self.amend(line, |cx| {
            for (placing, actions) in placings.iter().zip(actions) {
                piles::empty(cx, placing.slot);
                for action in actions.into_iter().flat_map(|(action, times)| (0..times).map(move |_| action)) {
                    if cx.has_fault() {
                        return;
                    }
                    cx.perform(action);
                }
            }
        })
    }

    fn check(&self, line: Text<'_>, fact: &Fact<'_>) -> Checked {
        let cx = self.play.cx();
        let unless = |holds: bool, message: String| if holds { Ok(()) } else { Err(unmet(line, message)) };
        match fact {
            Fact::Board(rows) => {
                let placings = self.legend.board(line, rows, cx)?;
                self.compare(&placings).map_err(|trouble| trouble.help(self.legend.diagram(cx)))
            }
            Fact::Sites(pairs) => self.compare(&self.legend.sites(pairs)?),
            Fact::Mover(number) => {
                let mover = player(self.play.game(), line, *number)?;
                unless(!cx.state.is_over(), "the game is over".into())?;
                unless(mover == cx.mover(), format!("Player {} is to move", cx.mover().0))
            }
            Fact::Scores(scores) => {
                self.fit_scores(line, scores)?;
                unless(*scores == self.play.scores(), format!("the scores are {}", spaced(self.play.scores())))
            }
            Fact::Phase(name) => {
                self.phase(*name)?;
                let found = &cx.phase_of(cx.mover()).name;
                unless(found == name.text, format!("the mover is in the phase `{found}`"))
            }
            Fact::Played(moves) => {
                let found = cx.get(Register::Moves);
                unless(found == i32::from(*moves), format!("the number of moves played is {found}"))
            }
            Fact::Var(name, value) => {
                let found = cx.state.variable(self.variable(*name)?);
                unless(found == *value, format!("`{}` is {found}", name.text))
            }
        }
    }

    fn compare(&self, placings: &[Placing<'_>]) -> Checked {
        let cx = self.play.cx();
        let mut wrong = placings.iter().filter(|placing| !placing.holds(cx));
        let Some(first) = wrong.next() else { return Ok(()) };
        let found = match self.legend.written(cx, first.slot) {
            empty if empty == "." => "is empty".into(),
            held => format!("holds `{held}`"),
        };
        let others = match wrong.count() {
            0 => String::new(),
            others => format!(", and {}", counted(others, "other site differs", "other sites differ")),
        };
        Err(unmet(first.word, format!("{} {found}{others}", self.legend.site_name(first.slot))))
    }

    fn fit_scores(&self, line: Text<'_>, scores: &[i32]) -> Checked {
        if !self.play.cx().rules.has(Traits::SCORES) {
            return Err(line.malformed("the game keeps no scores"));
        }
        one_each(self.play.game(), line, scores.len(), "score")
    }

    fn phase(&self, name: Text<'_>) -> Checked<PhaseId> {
        let names = self.play.cx().rules.phases.iter().map(|phase| phase.name.as_str());
        let found = names.clone().position(|known| known == name.text);
        found.map(|index| PhaseId(index as u16)).ok_or_else(|| name.unknown("phase", names))
    }

    fn variable(&self, name: Text<'_>) -> Checked<Variable> {
        let found = self.play.cx().rules.layout.find_variable(&format!("var:{}", name.text));
        found.ok_or_else(|| name.unknown("variable", []))
    }
}

fn unmet(at: Text<'_>, message: impl Into<String>) -> Trouble {
    at.blame(Code::Unmet, message, "but this is expected")
}

fn player(game: &Game, line: Text<'_>, number: usize) -> Checked<Player> {
    match (1..=game.players()).contains(&number) {
        true => Ok(Player(number as i32)),
        false => Err(line.malformed(format!("the game has no player {number}"))),
    }
}

fn one_each(game: &Game, line: Text<'_>, given: usize, what: &str) -> Checked {
    match given == game.players() {
        true => Ok(()),
        false => Err(line.expected(&format!("a {what} for each of {}", counted(game.players(), "player", "players")))),
    }
}
