//! Reads a record, and plays it again.

use super::{VERSION, ending, seal};
use crate::diagnostic::Code;
use crate::game::{Error, Game, Play};
use crate::source::Sources;
use crate::state::Chance;
use crate::study::script::{Checked, Saved, Script, Step, Text, Trouble, Variant, faces, pips, spaced};

const KEYS: [&str; 8] = ["game", "defines", "agents", "description", "ruleset", "option", "seed", "start"];
const FORCE: &str = "`--force` plays its moves all the same, as long as they are legal";

pub struct Record<'s> {
    pub game: Text<'s>,
    pub defines: Vec<Text<'s>>,
    pub agents: Option<Text<'s>>,
    pub variant: Variant<'s>,
    pub seed: u64,
    description: Text<'s>,
    /// The lines of the heading that the first seal covers.
    sealed_heading: String,
    start: Line<'s>,
    moves: Vec<Entry<'s>>,
    /// None if the record is forced, and so neither its seals nor its result count.
    end: Option<Line<'s>>,
}

#[derive(Clone, Copy)]
struct Line<'s> {
    words: Text<'s>,
    seal: Text<'s>,
}

impl<'s> Line<'s> {
    fn new(line: Text<'s>) -> Self {
        let (words, seal) = line.text.split_at(line.text.rfind(" #").unwrap_or(line.text.len()));
        Self { words: line.part(words), seal: line.part(seal) }
    }
}

struct Entry<'s> {
    line: Line<'s>,
    mover: (Text<'s>, usize),
    text: Text<'s>,
    dice: Option<Text<'s>>,
}

impl<'s> Entry<'s> {
    fn parse(line: Line<'s>, due: Option<usize>) -> Checked<Self> {
        let (number, rest) = line.words.head();
        let found: usize = number.part(number.text.trim_end_matches('.')).number("the number of a move, or `end`")?;
        if let Some(due) = due.filter(|&due| due != found) {
            return Err(number
                .expected(&format!("move {due}"))
                .help(format!("a line has been lost or added; {FORCE}")));
        }
        let (mover, rest) = rest.head();
        let player = mover.after("P").and_then(|number| number.text.parse().ok());
        let player = player.ok_or_else(|| mover.expected("a player, such as `P1`"))?;
        let (text, rest) = rest.head();
        let dice = rest.after("dice");
        if dice.is_none() && !rest.text.is_empty() {
            return Err(rest.expected("`dice`, or the seal"));
        }
        Ok(Self { line, mover: (mover, player), text: text.required("a move")?, dice })
    }
}

impl<'s> Record<'s> {
    /// A forced record may have been edited, or have lost its last lines.
    pub fn parse(script: &'s Script, forced: bool) -> Checked<Self> {
        let cut_short = || script.end().malformed("the record is cut short: it has no `end` line");
        let mut lines = script.body("record", VERSION)?;
        let (mut game, mut agents, mut description, mut seed) = (None, None, None, None);
        let (mut defines, mut variant, mut sealed_heading) = (Vec::new(), Variant::default(), String::new());
        if !forced && !script.lines().any(|line| line.head().0.text == "end") {
            return Err(cut_short().help(FORCE));
        }
        let start = loop {
            let line = lines.next().ok_or_else(cut_short)?;
            let (key, value) = line.head();
            let once = |slot: &mut Option<Text<'s>>| match slot.replace(value) {
                Some(_) => Err(key.malformed(format!("`{}` is given twice", key.text))),
                None => Ok(()),
            };
            match key.text {
                "start" => break Line::new(line),
                "game" => once(&mut game)?,
                "defines" => defines.push(value),
                "agents" => once(&mut agents)?,
                "description" => once(&mut description)?,
                "ruleset" => once(&mut variant.ruleset)?,
                "option" => variant.options.push(value),
                "seed" => once(&mut seed)?,
                _ => return Err(key.unknown("word", KEYS)),
            }
            value.required("a value")?;
            if !matches!(key.text, "game" | "defines" | "agents") {
                sealed_heading.extend([line.text, "\n"]);
            }
        };
        let given = |value: Option<Text<'s>>, key: &str| {
            value.ok_or_else(|| start.words.expected(&format!("a `{key}` line before `start`")))
        };
        let (game, description) = (given(game, "game")?, given(description, "description")?);
        let seed = given(seed, "seed")?.number("a seed")?;
        let (mut moves, mut end) = (Vec::new(), None);
        for line in lines {
            match end {
                Some(_) => return Err(line.malformed("the record goes on after its `end` line")),
                None if line.head().0.text == "end" => end = Some(Line::new(line)),
                None => moves.push(Entry::parse(Line::new(line), (!forced).then_some(moves.len() + 1))?),
            }
        }
        let end = end.filter(|_| !forced);
        Ok(Self { game, defines, agents, variant, seed, description, sealed_heading, start, moves, end })
    }

    /// Fails unless this is the description that the game was played with, or that one with graphics added.
    pub fn check_description(&self, sources: &Sources, name: &str) -> Checked {
        let digest = seal::description_digest(sources);
        if digest == self.description.text || seal::digest_without_graphics(sources) == self.description.text {
            return Ok(());
        }
        let message = format!("{name} has changed since the game was saved");
        Err(self.description.blame(Code::ChangedDescription, message, format!("it is now {digest}")).help(FORCE))
    }

    fn check_seal(&self, previous: &str, line: Line<'_>, play: &Play<'_>, what: &str) -> Checked {
        if self.end.is_none() || seal::of(previous, line.words.text, play) == line.seal.text {
            return Ok(());
        }
        let trouble =
            line.words.blame(Code::NoReplay, format!("{what} is not as it was saved"), "does not fit its seal");
        Err(trouble
            .help(format!("the record has been edited, or the rules now play differently\n{FORCE}"))
            .showing(play))
    }

    fn seal_before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or(self.start, |earlier| self.moves[earlier].line).seal.text
    }

    /// Chance that gives the dice of a move, if the seed has not. Another release may draw on a seed in another order.
    fn reloaded(&self, index: usize, play: &Play<'_>, fair: &Chance) -> Checked<Option<Chance>> {
        let Some(dice) = self.moves.get(index).and_then(|entry| entry.dice) else { return Ok(None) };
        let mut chance = fair.clone();
        chance.loaded_dice = faces(play.game(), dice)?;
        Ok((dice.numbers::<i32>("pips")? != pips(play)).then_some(chance))
    }

    /// The place among the choices of the move with this index.
    pub fn choice(&self, index: usize, play: &Play<'_>) -> Checked<usize> {
        let Entry { mover: (written, mover), text, .. } = self.moves[index];
        if mover != play.mover() && play.ranks().is_none() {
            let message = format!("move {} is Player {}'s", index + 1, play.mover());
            return Err(written.blame(Code::NoReplay, message, "not this player's").showing(play));
        }
        play.find(text.text).map_err(|reason| failed(text, Error::IllegalMove(reason)).showing(play))
    }
}

fn failed(at: Text<'_>, error: Error) -> Trouble {
    at.led_to(Code::NoReplay, error)
}

impl Saved for Record<'_> {
    fn moves(&self) -> usize {
        self.moves.len()
    }

    fn begin<'g>(&self, game: &'g Game) -> Checked<Play<'g>> {
        let begin = |chance| Play::begin(game, chance).map_err(|error| failed(self.start.words, error));
        let mut play = begin(Chance::seeded(self.seed))?;
        if let Some(loaded) = self.reloaded(0, &play, &Chance::seeded(self.seed))? {
            play = begin(loaded)?;
        }
        self.check_seal(&self.sealed_heading, self.start, &play, "the heading or the first position")?;
        Ok(play)
    }

    fn step(&self, index: usize, play: &mut Play<'_>) -> Checked<Step> {
        let (Entry { line, text, .. }, choice) = (&self.moves[index], self.choice(index, play)?);
        let (mut step, fair) = (Step::of(play, choice), play.cx().chance.unloaded());
        play.apply_with(choice, fair.clone()).map_err(|error| failed(*text, error).showing(play))?;
        if let Some(loaded) = self.reloaded(index + 1, play, &fair)? {
            play.undo();
            step.chance.clone_from(&loaded);
            play.apply_with(choice, loaded).map_err(|error| failed(*text, error).showing(play))?;
        }
        self.check_seal(self.seal_before(index), *line, play, &format!("move {}", index + 1))?;
        Ok(step)
    }

    fn finish(&self, play: &Play<'_>) -> Checked {
        let Some(end) = self.end else { return Ok(()) };
        let (result, reached) = (end.words.head().1, ending(play));
        if spaced(result.words().map(|word| word.text)) != reached {
            let label = format!("the moves lead to `{reached}`");
            return Err(result.blame(Code::NoReplay, "the result is not the one that was saved", label).showing(play));
        }
        self.check_seal(self.seal_before(self.moves.len()), end, play, "the end of the game")
    }
}
