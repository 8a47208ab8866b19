//! Reads a scenario file. What depends on the game, such as the names of sites, is checked when it runs.

use crate::limits;
use crate::study::script::{Checked, Script, Text, Variant};

const VERSION: u32 = 1;

const WORDS: [&str; 11] =
    ["game", "scenario", "option", "ruleset", "seed", "dice", "draw", "set", "play", "continue", "expect"];
const SETTINGS: [&str; 7] = ["board", "empty", "mover", "scores", "phase", "played", "var"];
const EXPECTATIONS: [&str; 14] = [
    "board",
    "mover",
    "scores",
    "phase",
    "played",
    "var",
    "moves",
    "legal",
    "illegal",
    "count",
    "winner",
    "draw",
    "ranks",
    "unfinished",
];

pub struct Scenarios<'s> {
    /// A path from the file's folder, or the name of an embedded game.
    pub game: Option<Text<'s>>,
    pub all: Vec<Scenario<'s>>,
}

#[derive(Clone)]
pub struct Scenario<'s> {
    pub title: Text<'s>,
    pub variant: Variant<'s>,
    pub seed: u64,
    /// Each with its line.
    pub(super) steps: Vec<(Text<'s>, Step<'s>)>,
}

#[derive(Clone)]
pub(super) enum Step<'s> {
    Dice(Text<'s>),
    Draw(u64),
    Clear,
    Set(Fact<'s>),
    Play(Vec<Text<'s>>),
    Continue,
    Holds(Fact<'s>),
    Expect(Outlook<'s>),
}

/// Something about a position that can be both set and expected.
#[derive(Clone)]
pub(super) enum Fact<'s> {
    /// The rows, from the top.
    Board(Vec<Text<'s>>),
    /// Each site, and what is on it.
    Sites(Vec<[Text<'s>; 2]>),
    Mover(usize),
    Scores(Vec<i32>),
    Phase(Text<'s>),
    Played(u16),
    Var(Text<'s>, i32),
}

/// Something that follows from a position.
#[derive(Clone)]
pub(super) enum Outlook<'s> {
    Moves(Vec<Text<'s>>),
    Legal(Vec<Text<'s>>),
    Illegal(Vec<Text<'s>>),
    Count(usize),
    Winners(Vec<usize>),
    Draw,
    Ranks(Vec<f64>),
    Unfinished,
}

impl<'s> Scenarios<'s> {
    pub fn parse(script: &'s Script) -> Checked<Self> {
        // What comes before the first scenario is the beginning of each.
        let mut common = Scenario { title: script.end(), variant: Variant::default(), seed: 0, steps: Vec::new() };
        let (mut game, mut all) = (None, Vec::new());
        for line in script.body("scenarios", VERSION)? {
            let (word, rest) = line.head();
            match word.text {
                "game" if game.is_none() && all.is_empty() => game = Some(rest.required("a description")?),
                "game" => return Err(word.malformed("a file has one `game` line, before its scenarios")),
                "scenario" => all.push(Scenario { title: rest.required("a title")?, ..common.clone() }),
                _ if all.is_empty() && !matches!(word.text, "option" | "ruleset" | "seed") => {
                    return Err(match WORDS.contains(&word.text) {
                        true => word.expected("`scenario` and a title before this"),
                        false => word.unknown("word", WORDS),
                    });
                }
                _ => all.last_mut().unwrap_or(&mut common).add(line)?,
            }
        }
        if all.is_empty() {
            return Err(script.end().expected("`scenario` and a title"));
        }
        let tests = |(_, step): &(_, Step<'_>)| matches!(step, Step::Play(_) | Step::Holds(_) | Step::Expect(_));
        match all.iter().find(|scenario| !scenario.steps.iter().any(tests)) {
            Some(idle) => Err(idle.title.malformed("the scenario tests nothing").help("add `play` or `expect`")),
            None => Ok(Self { game, all }),
        }
    }
}

impl<'s> Scenario<'s> {
    /// The lines of one scenario, with no heading. `set` may be left out.
    pub fn of_position(script: &'s Script) -> Checked<Self> {
        let mut position = Self { title: script.end(), variant: Variant::default(), seed: 0, steps: Vec::new() };
        for line in script.lines() {
            match line.head().0.text {
                "empty" => position.steps.push((line, nothing(line.head().1, Step::Clear)?)),
                word if word.starts_with('|') || WORDS[2..].contains(&word) => position.add(line)?,
                _ => position.steps.push((line, Step::Set(Fact::parse(line, &SETTINGS)?))),
            }
        }
        Ok(position)
    }

    fn add(&mut self, line: Text<'s>) -> Checked {
        if line.text.starts_with('|') {
            let Some((_, Step::Set(Fact::Board(rows)) | Step::Holds(Fact::Board(rows)))) = self.steps.last_mut() else {
                return Err(line.malformed("a row must follow `set board` or `expect board`"));
            };
            rows.push(line);
            return Ok(());
        }
        let (word, rest) = line.head();
        let step = match word.text {
            "option" | "ruleset" | "seed" => return self.choose(word, rest),
            "dice" => Step::Dice(rest.required("the pips of each die")?),
            "draw" => Step::Draw(rest.number("a number")?),
            "set" if rest.text == "empty" => Step::Clear,
            "set" => Step::Set(Fact::parse(rest, &SETTINGS)?),
            "play" => Step::Play(moves(rest)?),
            "continue" => nothing(rest, Step::Continue)?,
            "expect" => Outlook::parse(rest)?,
            _ => return Err(word.unknown("word", WORDS)),
        };
        self.steps.push((line, step));
        Ok(())
    }

    fn choose(&mut self, word: Text<'s>, value: Text<'s>) -> Checked {
        match word.text {
            _ if !self.steps.is_empty() => {
                return Err(word.malformed(format!("`{}` must come first in its scenario", word.text)));
            }
            "option" if self.variant.options.len() >= limits::CHOSEN_OPTIONS => {
                return Err(word.malformed("too many options are chosen"));
            }
            "option" => self.variant.choose(value.required("an option, as in `Board Size/9x9`")?),
            "ruleset" => self.variant.ruleset = Some(value.required("the name of a ruleset")?),
            _ => self.seed = value.number("a seed")?,
        }
        Ok(())
    }
}

impl<'s> Fact<'s> {
    /// `words` are those that could have begun it, other than the name of a site.
    fn parse(text: Text<'s>, words: &[&str]) -> Checked<Self> {
        let (word, rest) = text.required(&format!("a site, or one of {}", words.join(", ")))?.head();
        Ok(match word.text {
            "board" => nothing(rest, Self::Board(Vec::new()))?,
            "mover" => Self::Mover(rest.number("a player's number")?),
            "scores" => Self::Scores(rest.numbers("a score")?),
            "phase" => Self::Phase(rest.required("the name of a phase")?),
            "played" => Self::Played(rest.number("a number of moves")?),
            "var" => Self::Var(rest.head().0.required("a name")?, rest.head().1.number("a number")?),
            _ if !word.text.contains('=') => {
                let trouble = word.unknown("word", words.iter().copied());
                let is_site = word.text.ends_with(|c: char| c.is_ascii_digit());
                return Err(if is_site {
                    trouble.help("a site is written with what is on it: `a1=X`")
                } else {
                    trouble
                });
            }
            _ => {
                let pair = |word: Text<'s>| {
                    let halves = word.text.split_once('=').filter(|(site, held)| !site.is_empty() && !held.is_empty());
                    let (site, held) = halves.ok_or_else(|| word.expected("a site and what is on it, as in `a1=X`"))?;
                    Ok([word.part(site), word.part(held)])
                };
                Self::Sites(text.words().map(pair).collect::<Checked<_>>()?)
            }
        })
    }
}

impl<'s> Outlook<'s> {
    fn parse(text: Text<'s>) -> Checked<Step<'s>> {
        let (word, rest) = text.head();
        Ok(Step::Expect(match word.text {
            "moves" => Self::Moves(moves(rest)?),
            "legal" => Self::Legal(moves(rest)?),
            "illegal" => Self::Illegal(moves(rest)?),
            "count" => Self::Count(rest.number("a number of legal moves")?),
            "winner" => Self::Winners(rest.numbers("a player's number")?),
            "draw" => nothing(rest, Self::Draw)?,
            "ranks" => Self::Ranks(rest.numbers("a rank")?),
            "unfinished" => nothing(rest, Self::Unfinished)?,
            _ => return Fact::parse(text, &EXPECTATIONS).map(Step::Holds),
        }))
    }
}

fn moves(text: Text<'_>) -> Checked<Vec<Text<'_>>> {
    let moves: Vec<_> = text.split(|c| c == ',' || c.is_whitespace()).collect();
    if moves.is_empty() { Err(text.expected("a move")) } else { Ok(moves) }
}

fn nothing<T>(rest: Text<'_>, value: T) -> Checked<T> {
    if rest.text.is_empty() { Ok(value) } else { Err(rest.expected("the end of the line")) }
}
