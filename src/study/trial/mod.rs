//! Reads the trials that Ludii saves, and plays them again.

mod deeds;
mod entry;

use entry::{Act, Entry};

use super::script::{Checked, Saved, Script, Step, Text, Variant, counted, spaced};
use crate::board::Site;
use crate::diagnostic::Code;
use crate::engine::{Action, Cx, MoveKind, Traits};
use crate::game::{Choice, Game, Play};
use crate::state::{Chance, Marks};

pub struct Trial<'s> {
    /// The description's path, as Ludii knew it.
    pub game: Option<Text<'s>>,
    pub variant: Variant<'s>,
    first_line: Text<'s>,
    set_up: Vec<Entry<'s>>,
    moves: Vec<Entry<'s>>,
    /// How many legal moves Ludii had before each move, if it noted them.
    legal: Vec<usize>,
    /// None if the game was not finished. 0 is a draw.
    winner: Option<(Text<'s>, usize)>,
    /// From nobody's, which means nothing.
    ranks: (Text<'s>, Vec<f64>),
}

impl<'s> Trial<'s> {
    pub fn is_one(script: &Script) -> bool {
        let openings = ["game=", "START GAME OPTIONS", "RNG internal state=", "Move="];
        script.lines().next().is_some_and(|first| openings.iter().any(|opening| first.text.starts_with(opening)))
    }

    pub fn parse(script: &'s Script) -> Checked<Self> {
        let (mut game, mut winner, mut ranks, mut placements) = (None, None, None, None);
        let (mut variant, mut moves, mut legal) = (Variant::default(), Vec::new(), Vec::new());
        let cut_short = || script.end().malformed("the trial is cut short: it has no `rankings` line");
        if !script.lines().any(|line| line.text.starts_with("rankings=")) {
            return Err(cut_short());
        }
        let mut lines = script.lines();
        while let Some(line) = lines.next() {
            let (key, value) = line.text.split_once('=').unwrap_or((line.text, &line.text[line.text.len()..]));
            let value = line.part(value);
            let mut until = |end: &str| lines.by_ref().take_while(|line| line.text != end).collect::<Vec<_>>();
            match key.trim_end() {
                "game" => game = Some(value),
                "START GAME OPTIONS" => variant.options = until("END GAME OPTIONS"),
                "Move" => moves.push(Entry::parse(value)?),
                "LEGAL MOVES LIST SIZE" => legal.push(value.number("a number of moves")?),
                "NEW LEGAL MOVES LIST" => drop(until("END LEGAL MOVES LIST")),
                "numInitialPlacementMoves" => placements = Some(value.number("a number of moves")?),
                "winner" => winner = Some((value, value.number("a player's number")?)),
                "rankings" => ranks = Some((value, value.numbers("a rank")?)),
                "SANDBOX" if value.text == "true" => {
                    return Err(line.blame(
                        Code::NoReplay,
                        "the trial has moves outside the rules",
                        "made in a sandbox",
                    ));
                }
                "RNG internal state" | "endtype" | "SANDBOX" | "LUDII_VERSION" => {}
                _ => return Err(line.expected("a line of a Ludii trial")),
            }
        }
        let placements = placements.unwrap_or_else(|| moves.iter().take_while(|entry| entry.mover == 0).count());
        let set_up = moves.drain(..placements.min(moves.len())).collect();
        let first_line = script.lines().next().unwrap_or(script.end());
        Ok(Self { game, variant, first_line, set_up, moves, legal, winner, ranks: ranks.ok_or_else(cut_short)? })
    }

    /// Puts the pieces where the trial's own set-up did.
    fn copy_set_up(&self, cx: &mut Cx<'_>) {
        let is_die = |site: Site| cx.rules.equipment.dice.iter().any(|die| die.site == site);
        let rules = cx.rules;
        let placed = |act: &Act<'_>| {
            let (kind, site) = (act.site_type("type"), Site(act.number("to")?));
            let space = rules.layout.find_space(kind.unwrap_or(rules.equipment.default_type()));
            let space = space.filter(|space| space.has(site)).or(rules.layout.spaces().first().copied())?;
            let (to, what) = (space.slot(site), rules.equipment.piece_numbered(act.number("what")?)?);
            let [state, value, rotation] =
                ["state", "value", "rotation"].map(|key| act.number(key).unwrap_or(Marks::KEEP));
            let count = act.number("count").unwrap_or(1);
            match act.name {
                _ if !space.has(site) || !space.is_on_board(site) && is_die(site) => None,
                "Add" => Some(Action::Add { to, what, count, marks: Marks { state, value, rotation } }),
                "SetCount" => Some(Action::SetCount { at: to, what, count }),
                _ => None,
            }
        };
        let actions: Vec<Action> = self.set_up.iter().flat_map(|entry| &entry.acts).filter_map(placed).collect();
        super::scenario::clear(cx);
        actions.into_iter().for_each(|action| cx.set_up(action));
    }
}

/// Chance that turns the dice as these acts do.
fn rolling(game: &Game, acts: &[Act<'_>]) -> Option<Chance> {
    let (dice, mut chance) = (&game.rules().equipment.dice, Chance::seeded(0));
    for act in acts.iter().filter(|act| act.name == "SetStateAndUpdateDice") {
        let die = dice.iter().position(|die| Some(die.site.0) == act.number("site"))?;
        chance.loaded_dice.resize(dice.len(), 0);
        chance.loaded_dice[die] = act.number("state")?.try_into().ok()?;
    }
    (!chance.loaded_dice.is_empty()).then_some(chance)
}

/// Whether a legal move is of the kind that an entry decides on, and between the same sites.
fn answers(entry: &Entry<'_>, Choice { head, .. }: &Choice) -> bool {
    let decision = entry.decision().map_or("", |act| act.name);
    match head.kind {
        MoveKind::Pass => decision == "Pass",
        MoveKind::Swap => decision == "Swap",
        _ if matches!(decision, "Pass" | "Swap") => false,
        _ => entry.ends.is_none_or(|ends| ends == [head.from, head.to] || head.from.0 < 0 && ends[1] == head.to),
    }
}

impl Saved for Trial<'_> {
    fn moves(&self) -> usize {
        self.moves.len()
    }

    fn begin<'g>(&self, game: &'g Game) -> Checked<Play<'g>> {
        let begun = game.start(0).and_then(|mut play| {
            if game.rules().has(Traits::RANDOM_START) && !self.set_up.is_empty() {
                play.amend(|cx| self.copy_set_up(cx))?;
            }
            Ok(play)
        });
        begun.map_err(|error| self.first_line.led_to(Code::NoReplay, error))
    }

    fn step(&self, index: usize, play: &mut Play<'_>) -> Checked<Step> {
        let (entry, game, number) = (&self.moves[index], play.game(), index + 1);
        let failed = |error| entry.text.led_to(Code::NoReplay, error);
        let (before, after) = entry.acts.split_at(entry.acts.iter().position(Act::is_decision).unwrap_or(0));
        if let Some(roll) = rolling(game, before) {
            play.amend(|cx| cx.chance = roll).map_err(failed)?;
        }
        let refuse = |reason: String| {
            let message = format!("move {number} of the trial is not legal: {reason}");
            entry.text.blame(Code::NoReplay, message, "played here").showing(play)
        };
        if play.ranks().is_some() {
            return Err(refuse("the game is over".into()));
        }
        if entry.mover != play.mover() {
            return Err(refuse(format!("it is Player {}'s move, not Player {}'s", play.mover(), entry.mover)));
        }
        let chance = rolling(game, after).unwrap_or_else(|| play.cx().chance.clone());
        let fitting: Vec<usize> = (0..play.moves().len()).filter(|&at| answers(entry, &play.choices()[at])).collect();
        let Some(choice) = deeds::most_alike(play, &fitting, entry, &chance) else {
            return Err(refuse(format!("the rules do not offer {}", entry.spelt(game))));
        };
        let (mut step, listed) = (Step::of(play, choice), play.cx().list.all().len());
        if let Some(&theirs) = self.legal.get(index).filter(|&&theirs| theirs != listed) {
            let theirs = counted(theirs, "legal move", "legal moves");
            step.doubt = Some(format!("Ludii listed {theirs} before move {number}, and these rules list {listed}"));
        }
        play.apply_with(choice, chance).map_err(|error| failed(error).showing(play))?;
        Ok(step)
    }

    fn finish(&self, play: &Play<'_>) -> Checked {
        let (written, ranks) = (self.ranks.0, self.ranks.1.get(1..).unwrap_or_default());
        let is_first = |ours: &[f64], winner: usize| {
            let rank = ours.get(winner.wrapping_sub(1));
            rank.is_some_and(|rank| ours.iter().all(|other| rank <= other))
        };
        let (text, label) = match (play.ranks(), self.winner) {
            (None, None) => return Ok(()),
            (None, Some((winner, _))) => (winner, "by these rules the game goes on".into()),
            (Some(_), None) => (written, "the trial is unfinished, but by these rules the game is over".into()),
            (Some(ours), _) if ours != ranks => (written, format!("these rules rank the players {}", spaced(ours))),
            (Some(_), Some((_, 0))) => return Ok(()),
            (Some(ours), Some((_, winner))) if is_first(&ours, winner) || play.cx().rules.has(Traits::TEAMS) => {
                return Ok(());
            }
            (Some(_), Some((winner, _))) => (winner, "this player is not ranked first".into()),
        };
        Err(text.blame(Code::NoReplay, "the result is not the one that was saved", label).showing(play))
    }
}
