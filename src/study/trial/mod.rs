//! The trials in which Ludii saves games: reading them, playing them again, and writing them.

mod entry;
mod implied;
mod route;
mod search;
mod spell;
mod write;

use entry::Entry;
pub use route::Route;
pub use write::{Writer, start};

use super::script::{Checked, Script, Text, Variant, spaced};
use crate::diagnostic::Code;
use crate::engine::{Cx, Traits};

pub struct Trial<'s> {
    /// The description's path, as Ludii knew it.
    pub game: Option<Text<'s>>,
    pub variant: Variant<'s>,
    /// The state of Ludii's generator before the set-up.
    pub generator: u64,
    /// It names a version of Ludii.
    is_by_ludii: bool,
    first_line: Text<'s>,
    /// The set-up, and then the moves.
    entries: Vec<Entry<'s>>,
    /// How many are the set-up, if it says.
    placements: Option<usize>,
    /// How many legal moves Ludii had before each move, if it noted them.
    legal: Vec<usize>,
    ending: Ending<'s>,
}

/// A trial's result.
struct Ending<'s> {
    /// None if the game was not finished. 0 is a draw, -1 an abandoned game, and one more than the players a tie.
    winner: Option<(Text<'s>, i32)>,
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
        let (mut generator, mut is_by_ludii) = (0, false);
        let cut_short = || script.end().malformed("the trial is cut short: it has no `rankings` line");
        if !script.whole_lines().any(|line| line.text.starts_with("rankings=")) {
            return Err(cut_short());
        }
        // The text of a vote or a note may hold `//`.
        let is_move = |line: &Text<'_>| line.text.starts_with("Move=") && line.text.ends_with("]]");
        let lines = script.whole_lines().map(|line| if is_move(&line) { line } else { line.before_comment() });
        let mut lines = lines.filter(|line| !line.text.is_empty());
        while let Some(line) = lines.next() {
            let (key, value) = line.text.split_once('=').unwrap_or((line.text, &line.text[line.text.len()..]));
            let value = line.part(value);
            let mut until = |end: &str| lines.by_ref().take_while(|line| line.text != end).collect::<Vec<_>>();
            match key.trim_end() {
                "game" => game = Some(value),
                "START GAME OPTIONS" => variant.options = until("END GAME OPTIONS"),
                "RNG internal state" => generator = generator_state(value),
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
                "LUDII_VERSION" => is_by_ludii = true,
                "endtype" | "SANDBOX" => {}
                _ => return Err(line.expected("a line of a Ludii trial")),
            }
        }
        let first_line = script.lines().next().unwrap_or(script.end());
        let ending = Ending { winner, ranks: ranks.ok_or_else(cut_short)? };
        Ok(Self { game, variant, generator, is_by_ludii, first_line, entries: moves, placements, legal, ending })
    }

    /// The set-up, and the moves as a game that has begun at `start` takes them.
    fn divide(&self, start: &Cx<'_>) -> [Vec<Entry<'s>>; 2] {
        let (rules, is_match) = (start.rules, start.standing().is_some());
        let space = rules.layout.own_space();
        let is_there = |entry: &&Entry<'_>| {
            entry.placing().is_some_and(|(site, what)| start.top(space, site).assigned() == Some(what))
        };
        let placements = match self.placements {
            Some(placements) if !is_match && !rules.has(Traits::PUZZLE) => placements.min(self.entries.len()),
            // Their moves may have no mover either.
            _ if rules.has(Traits::PUZZLE | Traits::SIMULATION) => self.entries.iter().take_while(is_there).count(),
            _ => self.entries.iter().take_while(|entry| entry.mover == 0).count(),
        };
        let (mut set_up, moves) = (self.entries[..placements].to_vec(), &self.entries[placements..]);
        if is_match {
            set_up.reverse();
        }
        // Ludii gives a round to the player after the last.
        let is_round = |entry: &Entry<'_>| entry.mover == rules.equipment.shared().index();
        [
            set_up,
            moves
                .iter()
                .flat_map(|entry| if is_round(entry) { entry.choices() } else { vec![entry.clone()] })
                .collect(),
        ]
    }

    /// Ludii writes all that a move does. A trial from elsewhere may give only the dice and the decision.
    fn is_abridged(&self, entry: &Entry<'_>) -> bool {
        !self.is_by_ludii && entry.is_bare()
    }
}

/// Eight signed bytes, the lowest first. The state is only a guess at what chance gave, so anything else counts as 0.
fn generator_state(bytes: Text<'_>) -> u64 {
    let bytes = bytes.numbers::<i8>("a byte").ok().and_then(|bytes| <[i8; 8]>::try_from(bytes).ok());
    bytes.map_or(0, |bytes| u64::from_le_bytes(bytes.map(i8::cast_unsigned)))
}

/// Each player's place, which is 0 until it is decided.
fn ranks(cx: &Cx<'_>) -> Vec<f64> {
    let players = cx.equipment().all_players().iter().filter(|_| !cx.rules.has(Traits::NO_PLAYERS));
    players.map(|player| cx.state.seat(player).rank.as_f64()).collect()
}

impl<'s> Ending<'s> {
    /// What is wrong with a last position, if anything, and the part of the trial that says otherwise.
    fn objection(&self, cx: &Cx<'_>) -> Option<(Text<'s>, String)> {
        let (written, ours) = (self.ranks.0, ranks(cx));
        let Some((text, winner)) = self.winner else {
            let objection = "the trial is unfinished, but by these rules the game is over";
            return cx.state.is_over().then(|| (written, objection.into()));
        };
        if !cx.state.is_over() {
            return Some((text, "by these rules the game goes on".into()));
        }
        if Some(&ours[..]) != self.ranks.1.get(1..) {
            return Some((written, format!("these rules rank the players {}", spaced(ours))));
        }
        let fits = match ours.get((winner as usize).wrapping_sub(1)) {
            Some(rank) => ours.iter().all(|other| rank <= other) || cx.rules.has(Traits::TEAMS),
            None if winner == -1 || winner as usize == ours.len() + 1 => ours.contains(&0.0),
            None => winner == 0,
        };
        (!fits).then(|| (text, "this player is not ranked first".into()))
    }
}
