//! A game at a table, for a page. Whoever asks is told only what the person whose turn it is may know.

use serde_json::json;

use super::request::{AtTable, Question};
use super::{Answered, Refusal, view};
use crate::agents::AgentKind;
use crate::debug::{self, Debugger, Memory};
use crate::diagnostic::Colour;
use crate::equipment::Player;
use crate::game::{Error, Game, Play};
use crate::study::record::{Heading, Record, Recorder};
use crate::study::script::{Checked, Saved, Script, Trouble, each_step};
use crate::table::commentary::Manner;
use crate::table::{Seat, Table};

self_cell::self_cell! {
    struct Seated {
        owner: Game,
        #[covariant]
        dependent: Table,
    }
}

pub struct Sitting {
    seated: Seated,
    seats: Vec<Seat>,
    seed: u64,
    /// Whom a shared screen was last handed to.
    holder: Option<Player>,
}

/// A person comes first unless others are named, and agents take the seats that are left.
fn seats(game: &Game, names: &[String]) -> Answered<Vec<Seat>> {
    let mut seats =
        names.iter().map(|name| name.parse()).collect::<Result<Vec<_>, String>>().map_err(Refusal::wrong)?;
    seats.extend(seats.is_empty().then_some(Seat::Human));
    seats.resize(game.players(), Seat::Taken(AgentKind::OPPONENT.into()));
    Ok(seats)
}

fn secret(what: &str) -> Refusal {
    Refusal::wrong(format!("{what} would give away what is hidden, so it has to wait for the end of the game"))
}

impl Sitting {
    pub fn start(game: &Game, agents: &[String], seed: u64) -> Answered<Self> {
        let seats = seats(game, agents)?;
        let seated = Seated::try_new(game.clone(), |game| game.start(seed).map(|play| Table::new(play, &seats, seed)))?;
        Ok(Self { seated, seats, seed, holder: None })
    }

    /// The game of a record, under the options that it names. Its seals hold each move to what it did, so the
    /// description need not be the very same.
    pub fn open(game: &Game, text: &str) -> Answered<Self> {
        let script = Script::new("record", text.as_bytes());
        let reported = |trouble: Trouble| Refusal::wrong(trouble.render(&script, Colour::Off).trim_end());
        let record = Record::parse(&script, false).map_err(reported)?;
        let changed = || record.check_description(game.sources(), game.name()).err();
        let blamed = |trouble| reported(changed().unwrap_or(trouble));
        let game = record.variant.compile(&game.optimised_reading()).map_err(blamed)??;
        let names: Vec<String> =
            record.agents.iter().flat_map(|names| names.text.split(',')).map(String::from).collect();
        let seats = seats(&game, &names)?;
        let seated = Seated::try_new(game, |game| -> Checked<_> {
            let mut table = Table::new(record.begin(game)?, &seats, record.seed);
            table.catch_up(&record, |_, _| {}).map(|()| table)
        });
        Ok(Self { seated: seated.map_err(blamed)?, seats, seed: record.seed, holder: None })
    }

    /// The same people and chance under other rules, with the moves played again for as long as they are legal.
    pub fn carried_over(&self, game: &Game) -> Answered<Self> {
        let mut next = Self { holder: self.holder, ..Self::start(game, &self.agents(), self.seed)? };
        next.seated.with_dependent_mut(|_, table| {
            for told in &self.table().told {
                let found =
                    table.play.moves().position(|text| text == told.text).filter(|_| table.play.mover() == told.mover);
                if found.is_none_or(|index| table.apply(index, told.manner).is_err()) {
                    break;
                }
            }
        });
        Ok(next)
    }

    pub fn game(&self) -> &Game {
        self.seated.borrow_owner()
    }

    pub fn table(&self) -> &Table<'_> {
        self.seated.borrow_dependent()
    }

    fn agents(&self) -> Vec<String> {
        self.seats.iter().map(Seat::to_string).collect()
    }

    /// The person who must take the screen before anything more is shown.
    fn awaited(&self) -> Option<Player> {
        let table = self.table();
        table.viewer().filter(|&viewer| table.has_secrets() && table.is_shared() && self.holder != Some(viewer))
    }

    /// After so many moves, or else the latest position.
    pub fn view(&self, at: Option<usize>, has_moved: bool) -> Answered {
        let table = self.table();
        let mut answer = match self.awaited() {
            Some(player) => json!({ "handover": player.0 }),
            None => view::of(table, self.played(at)?, has_moved),
        };
        (answer["agents"], answer["length"]) = (self.agents().into(), table.told.len().into());
        answer["automatic"] = (table.is_automatic() && self.played(at)? == table.told.len()).into();
        Ok(answer)
    }

    fn played(&self, moves: Option<usize>) -> Answered<usize> {
        let length = self.table().told.len();
        Some(moves.unwrap_or(length))
            .filter(|&moves| moves <= length)
            .ok_or_else(|| Refusal::wrong(format!("the game has only {length} moves")))
    }

    pub fn undo(&mut self) -> Answered {
        match self.seated.with_dependent_mut(|_, table| table.undo()) {
            true => self.view(None, false),
            false => Err(Refusal::wrong("there is no move of yours to take back")),
        }
    }

    fn apply(&mut self, choose: impl FnOnce(&mut Table<'_>) -> Result<Option<(usize, Manner)>, Error>) -> Answered {
        let has_moved = self.seated.with_dependent_mut(|_, table| {
            choose(table)?.map(|(index, manner)| table.apply(index, manner)).transpose().map(|step| step.is_some())
        })?;
        self.view(None, has_moved)
    }

    /// `file` is what a record calls the game.
    pub fn answer(&mut self, request: AtTable, file: &str, withholds_records: bool) -> Answered {
        let table = self.table();
        let is_persons_turn = !table.is_automatic() && table.play.ranks().is_none() && self.awaited().is_none();
        match request {
            AtTable::View { at, handover } => {
                self.holder = self.awaited().filter(|player| Some(player.0) == handover).or(self.holder);
                self.view(at, false)
            }
            AtTable::Seat { agents } => {
                self.seats = seats(self.game(), &agents)?;
                self.seated.with_dependent_mut(|_, table| table.seat(&self.seats, self.seed));
                self.view(None, false)
            }
            AtTable::Choose { .. } | AtTable::Hint if !is_persons_turn => Err(Refusal::wrong("it is not your turn")),
            AtTable::Choose { text } => {
                self.apply(|table| Ok(Some((table.play.find(&text).map_err(Error::IllegalMove)?, Manner::Typed))))
            }
            AtTable::Respond => self.apply(|table| table.automatic_choice()),
            AtTable::Rewind { at } => {
                let moves = self.played(Some(at))?;
                self.seated.with_dependent_mut(|_, table| table.rewind(moves));
                self.view(None, false)
            }
            // A hint rests on what the mover sees.
            AtTable::Hint if table.has_secrets() && (table.is_automatic() || table.is_shared()) => {
                Err(secret("a hint"))
            }
            AtTable::Hint => Ok(json!(table.hint()?)),
            AtTable::Record if withholds_records && (table.has_secrets() || table.has_sealed_choices()) => {
                Err(secret("a record"))
            }
            AtTable::Record => {
                let heading = Heading {
                    game: file.into(),
                    defines: Vec::new(),
                    seed: self.seed,
                    agents: self.agents().join(","),
                };
                let mut recorder = Recorder::new(&heading, &table.play.after(0));
                each_step(&table.play, |step, play| recorder.push(step, play))?;
                Ok(json!({ "record": recorder.text(&table.play) }))
            }
        }
    }

    pub fn inquire(&self, question: &Question, at: Option<usize>) -> Answered {
        if self.table().has_secrets() {
            return Err(secret("the answer"));
        }
        if self.table().has_sealed_choices() {
            return Err(Refusal::wrong(
                "the answer could give a choice away, so it has to wait for the end of the round",
            ));
        }
        let play = self.table().play.after(self.played(at)?);
        let debugger = Debugger::new(play.game())?;
        inquire(question, &play, || Ok(&debugger))
    }
}

/// What the debugger's command prints under `--json`, and as `rendered` what it prints otherwise.
pub fn inquire<'d>(
    question: &Question,
    play: &Play<'_>,
    debugger: impl FnOnce() -> Result<&'d Debugger, Error>,
) -> Answered {
    let (mut answer, rendered) = match question {
        Question::Why { text } => {
            debugger()?.answer(play, text.as_deref()).map(|why| (json!(why), why.render(Colour::Off)))?
        }
        Question::Trace { text } => {
            debugger()?.trace_typed(play, text.as_deref()).map(|trace| (json!(trace), trace.render(Colour::Off)))?
        }
        Question::Eval { expression } => {
            debug::evaluate(play, expression).map(|value| (json!(value), value.in_words(Colour::Off)))?
        }
        Question::State => (json!(Memory::of(play)), Memory::of(play).render()),
    };
    answer["rendered"] = rendered.into();
    Ok(answer)
}
