//! What scenarios, records and trials share: lines of words that know their place, and faults that point at them.

use std::str::FromStr;

use crate::debug::{Debugger, Explanation, Trace};
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Colour, Diagnostic, render};
use crate::engine::{OwnedMove, Position};
use crate::equipment::Player;
use crate::expand::Selection;
use crate::game::{Choice, Error, Game, Play, Reading, Report};
use crate::source::{self, FileId, Origin, SourceFile, Sources, Span};
use crate::state::Chance;
use crate::view::text::{self, Style};

const FILE: FileId = FileId(0);

/// A file of lines.
pub struct Script(Sources);

impl Script {
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let mut sources = Sources::default();
        sources.add_file(SourceFile::new(name, source::decode(bytes)));
        Self(sources)
    }

    pub fn name(&self) -> &str {
        &self.0.file(FILE).name
    }

    pub fn text(&self) -> &str {
        self.whole().text
    }

    fn whole(&self) -> Text<'_> {
        Text { text: &self.0.file(FILE).text, start: 0 }
    }

    /// The lines that are not blank, without their `//` comments.
    pub fn lines(&self) -> impl Iterator<Item = Text<'_>> {
        self.whole_lines().map(Text::before_comment).filter(|line| !line.text.is_empty())
    }

    /// The same, for a format that has no comments.
    pub fn whole_lines(&self) -> impl Iterator<Item = Text<'_>> {
        self.whole().split(|c| c == '\n' || c == '\r')
    }

    /// Just after the last word.
    pub fn end(&self) -> Text<'_> {
        Text { text: "", start: self.whole().text.trim_end().len() }
    }

    /// The lines after the first, which must be `nugara KIND VERSION`.
    pub fn body(&self, kind: &str, newest: u32) -> Checked<impl Iterator<Item = Text<'_>>> {
        let mut lines = self.lines();
        let first = lines.next().unwrap_or(self.end());
        let version = match first.words().collect::<Vec<_>>()[..] {
            [program, found, version] if (program.text, found.text) == ("nugara", kind) => version,
            _ => return Err(first.malformed(format!("the first line must be `nugara {kind} {newest}`"))),
        };
        match version.number("a version")? {
            0 => Err(version.malformed("versions start at 1")),
            found if found > newest => Err(version
                .blame(Code::NewerFormat, format!("the file is in version {found} of its format"), "too new")
                .help(format!("this release reads versions up to {newest}, so update Nugara"))),
            _ => Ok(lines),
        }
    }
}

/// A piece of a script, with no space at either end.
#[derive(Clone, Copy, Debug)]
pub struct Text<'s> {
    pub text: &'s str,
    start: usize,
}

impl<'s> Text<'s> {
    /// `part` must be a slice of this text.
    pub fn part(self, part: &'s str) -> Self {
        let part = part.trim();
        Self { text: part, start: self.start + (part.as_ptr().addr() - self.text.as_ptr().addr()) }
    }

    /// The pieces between separators, leaving out empty ones.
    pub fn split(self, is_separator: fn(char) -> bool) -> impl Iterator<Item = Self> {
        self.text.split(is_separator).map(move |part| self.part(part)).filter(|part| !part.text.is_empty())
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        self.split(char::is_whitespace)
    }

    /// The first word, and the rest.
    pub fn head(self) -> (Self, Self) {
        let (head, rest) = self.text.split_at(self.text.find(char::is_whitespace).unwrap_or(self.text.len()));
        (self.part(head), self.part(rest))
    }

    pub fn after(self, prefix: &str) -> Option<Self> {
        self.text.strip_prefix(prefix).map(|rest| self.part(rest))
    }

    pub fn before_comment(self) -> Self {
        let starts_word = |&at: &usize| at == 0 || self.text[..at].ends_with(char::is_whitespace);
        let comment = self.text.match_indices("//").map(|(at, _)| at).find(starts_word);
        self.part(&self.text[..comment.unwrap_or(self.text.len())])
    }

    /// Refuses an empty text. `what` is said to be expected, here and below.
    pub fn required(self, what: &str) -> Checked<Self> {
        if self.text.is_empty() { Err(self.expected(what)) } else { Ok(self) }
    }

    pub fn number<T: FromStr>(self, what: &str) -> Checked<T> {
        self.text.parse().map_err(|_| self.expected(what))
    }

    /// One or more.
    pub fn numbers<T: FromStr>(self, what: &str) -> Checked<Vec<T>> {
        self.required(what)?.split(|c| c == ',' || c.is_whitespace()).map(|word| word.number(what)).collect()
    }

    pub fn expected(self, what: &str) -> Trouble {
        self.malformed(format!("expected {what}"))
    }

    pub fn malformed(self, message: impl Into<String>) -> Trouble {
        self.blame(Code::MalformedFile, message, "here")
    }

    /// This word is not the `what` that it should be, such as one of `known`.
    pub fn unknown<'k>(self, what: &str, known: impl IntoIterator<Item = &'k str>) -> Trouble {
        const MOST_LISTED: usize = 24;
        let known: Vec<&str> = known.into_iter().collect();
        let trouble = self.blame(Code::MalformedFile, format!("unknown {what} `{}`", self.text), "here");
        match (closest(self.text, known.iter().copied()), known.len()) {
            (Some(near), _) => trouble.help(format!("did you mean `{near}`?")),
            (None, 1..=MOST_LISTED) => trouble.help(format!("the choices are {}", known.join(", "))),
            (None, _) => trouble,
        }
    }

    pub fn blame(self, code: Code, message: impl Into<String>, label: impl Into<String>) -> Trouble {
        let diagnostic = Diagnostic::error(code, message).at(self.origin(), label);
        Trouble(Box::new(Details { diagnostic, cause: None, board: String::new(), insight: None }))
    }

    /// An error that came of acting on this text. An illegal move gets `code`.
    pub fn led_to(self, code: Code, error: Error) -> Trouble {
        match error {
            Error::IllegalMove(reason) | Error::Invalid(reason) => self.blame(code, reason, "played here"),
            Error::Rules(report) => {
                let mut trouble = self.blame(code, "the rules fail", "on reaching this");
                trouble.0.cause = Some(report);
                trouble
            }
        }
    }

    fn origin(self) -> Origin {
        Span::new(FILE, self.start..self.start + self.text.len()).into()
    }
}

pub type Checked<T = ()> = Result<T, Trouble>;

/// A fault in a script, or a difference between a script and the rules.
pub struct Trouble(Box<Details>);

struct Details {
    diagnostic: Diagnostic,
    /// A fault in the description that lies behind it.
    cause: Option<Report>,
    board: String,
    insight: Option<Insight>,
}

/// What the debugger has to say of a trouble.
enum Insight {
    Reasons(Explanation),
    Trace(Trace),
}

impl Trouble {
    #[cfg(feature = "cli")]
    pub fn message(&self) -> &str {
        &self.0.diagnostic.message
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.diagnostic.help = Some(help.into());
        self
    }

    pub fn also(mut self, text: Text<'_>, label: &str) -> Self {
        self.0.diagnostic = self.0.diagnostic.at(text.origin(), label);
        self
    }

    /// Adds the board, and the legal moves.
    pub fn showing(mut self, play: &Play<'_>) -> Self {
        let board = text::position(play.game(), play.cx(), Style::PLAIN);
        self.0.board = format!("\n{board}\n{}\n", text::status(play.cx()));
        if play.moves().len() > 0 {
            self.0.board += &format!("{}\n", text::moves(play, text::FEW_MOVES));
        }
        self
    }

    /// Adds why a move is legal or not, or what it did before the rules failed.
    pub fn about_move(mut self, play: &Play<'_>, typed: &str) -> Self {
        self.0.insight = Debugger::new(play.game()).ok().and_then(|debugger| match play.find(typed) {
            Ok(index) if self.0.cause.is_some() => {
                debugger.trace(play, index, &play.cx().chance).ok().map(Insight::Trace)
            }
            _ => debugger.why(play, typed).ok().map(Insight::Reasons),
        });
        self
    }

    /// Adds what the last move did, unless the fault is the script's own.
    pub fn about_last_move(mut self, play: &Play<'_>) -> Self {
        let debugger = (self.0.diagnostic.code == Code::Unmet).then(|| Debugger::new(play.game()).ok()).flatten();
        self.0.insight = debugger.and_then(|debugger| debugger.trace_last(play).ok()).map(Insight::Trace);
        self
    }

    /// Adds what the end rules found.
    pub fn about_ending(mut self, play: &Play<'_>) -> Self {
        self.0.insight =
            Debugger::new(play.game()).and_then(|debugger| debugger.why_ended(play)).ok().map(Insight::Reasons);
        self
    }

    /// It ends with a newline.
    pub fn render(&self, script: &Script, colour: Colour) -> String {
        let cause = self.0.cause.as_ref().map_or_else(String::new, |report| report.render_errors(colour) + "\n");
        let insight = self.0.insight.as_ref().map_or_else(String::new, |insight| match insight {
            Insight::Reasons(explanation) => explanation.render_reasons(colour),
            Insight::Trace(trace) => format!("\n{}", trace.render(colour)),
        });
        format!("{cause}{}{}{insight}", render(&self.0.diagnostic, &script.0, colour), self.0.board)
    }
}

/// The options and ruleset that a script chooses.
#[derive(Clone, Default)]
pub struct Variant<'s> {
    pub options: Vec<Text<'s>>,
    pub ruleset: Option<Text<'s>>,
}

impl<'s> Variant<'s> {
    /// Replaces an earlier item of the same option.
    pub fn choose(&mut self, item: Text<'s>) {
        let category = |item: &Text<'s>| item.text.rsplit_once('/').map(|(category, _)| category.to_lowercase());
        self.options.retain(|earlier| category(earlier).is_none() || category(earlier) != category(&item));
        self.options.push(item);
    }

    pub fn selection(&self) -> Selection {
        let options = self.options.iter().map(|option| option.text.to_owned()).collect();
        Selection { options, ruleset: self.ruleset.map(|name| name.text.to_owned()) }
    }

    /// The outer error is a choice that the game does not offer, and the inner one a fault in the description.
    pub fn compile(&self, reading: &Reading) -> Checked<Result<Game, Report>> {
        let compiled = reading.compile(&self.selection());
        let is_refusal = |error: &&Diagnostic| error.code == Code::UnknownChoice && error.labels.is_empty();
        if compiled.as_ref().is_err_and(|report| report.errors().any(|error| is_refusal(&error))) {
            let options = self.options.iter().map(|&option| (option, Self { options: vec![option], ruleset: None }));
            let ruleset = self.ruleset.map(|name| (name, Self { options: Vec::new(), ruleset: Some(name) }));
            // Choices that are each on offer may still clash.
            let together = self.options.last().map(|&last| (last, self.clone()));
            for (text, alone) in options.chain(ruleset).chain(together) {
                let report = reading.expand(&alone.selection()).err();
                if let Some(refusal) = report.iter().flat_map(Report::errors).find(is_refusal) {
                    let mut trouble = text.blame(refusal.code, &refusal.message, "chosen here");
                    trouble.0.diagnostic.help.clone_from(&refusal.help);
                    return Err(trouble);
                }
            }
        }
        Ok(compiled)
    }
}

/// The index of the face that shows each number of pips, for every die of the game.
pub fn faces(game: &Game, written: Text<'_>) -> Checked<Vec<usize>> {
    let (equipment, pips) = (&game.rules().equipment, written.numbers::<i32>("the pips of a die")?);
    if pips.len() != equipment.dice.len() {
        let message = format!("the game has {}, not {}", counted(equipment.dice.len(), "die", "dice"), pips.len());
        return Err(written.malformed(message));
    }
    let face = |(die, pips): (&crate::equipment::Die, i32)| {
        let faces = &equipment.piece(die.piece).faces;
        faces.iter().position(|&face| face == pips).ok_or_else(|| {
            written.malformed(format!("the die has no face with {pips} pips")).help(format!("it has {}", spaced(faces)))
        })
    };
    equipment.dice.iter().zip(pips).map(face).collect()
}

pub fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A game that was played and written down.
pub trait Saved {
    fn moves(&self) -> usize;

    fn begin<'g>(&self, game: &'g Game) -> Checked<Play<'g>>;

    /// Plays the move with this index, from the position that those before it lead to.
    fn step(&self, index: usize, play: &mut Play<'_>) -> Checked<Step>;

    /// Checks the result, after the last move.
    fn finish(&self, play: &Play<'_>) -> Checked;
}

/// A move of a saved game, as it was played again.
pub struct Step {
    pub mover: usize,
    pub text: String,
    /// The pips that the dice showed.
    pub dice: Vec<i32>,
    /// The position that it was played in.
    pub before: Position,
    pub turn: Turn<OwnedMove>,
    /// What it drew on.
    pub chance: Chance,
}

/// What a player does, with some way of naming a move.
#[derive(Clone)]
pub enum Turn<M> {
    Plays(M),
    /// Only in a trial. It need not be the mover.
    Forfeits(Player),
}

impl Step {
    /// The choice with this index, before it is played.
    pub fn of(play: &Play<'_>, choice: usize) -> Self {
        let Choice { text, head, .. } = &play.choices()[choice];
        Self::new(play, text.clone(), Turn::Plays(play.cx().list.to_owned(*head)))
    }

    pub fn new(play: &Play<'_>, text: String, turn: Turn<OwnedMove>) -> Self {
        let (before, chance) = (play.cx().position(), play.cx().chance.unloaded());
        Self { mover: play.mover(), text, dice: pips(play), before, turn, chance }
    }
}

/// Goes through a game again, and shows `visit` each move with the position that it led to.
pub fn each_step(played: &Play<'_>, mut visit: impl FnMut(&Step, &Play<'_>)) -> Result<(), Error> {
    let mut play = played.after(0);
    for (listed, chance) in played.steps() {
        let step = Step::of(&play, play.choice_of(*listed));
        play.apply_listed(*listed, chance.clone())?;
        visit(&step, &play);
    }
    Ok(())
}

/// What the dice show to the mover.
pub fn pips(play: &Play<'_>) -> Vec<i32> {
    crate::view::Sight { cx: play.cx(), viewer: None }.dice().iter().map(|die| die.pips).collect()
}
