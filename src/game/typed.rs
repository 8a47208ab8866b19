//! Reads a move that a person typed, and says why not if it is not legal.

use super::notation::{Choice, piece_word, state_after};
use super::{Error, Game, Play};
use crate::board::{Site, SiteType};
use crate::engine::{Cx, MoveKind, Traits};
use crate::state::{Contents, Register};

const MOST_SUGGESTED: usize = 12;

type Place = (SiteType, Site);

/// The legal moves of a position, to read a text against.
struct Reader<'a> {
    game: &'a Game,
    cx: &'a Cx<'a>,
    choices: &'a [Choice],
}

/// The place among `choices` of the move that `typed` names, or why there is none.
pub fn find_move(game: &Game, cx: &Cx<'_>, choices: &[Choice], typed: &str) -> Result<usize, String> {
    Reader { game, cx, choices }.find(typed)
}

impl Play<'_> {
    pub(crate) fn find(&self, typed: &str) -> Result<usize, String> {
        find_move(self.game(), self.cx(), self.choices(), typed)
    }

    /// Every choice that a text in lower case could mean.
    pub(crate) fn fitting(&self, wanted: &str) -> Vec<usize> {
        Reader { game: self.game(), cx: self.cx(), choices: self.choices() }.fitting(wanted)
    }

    /// Whether the only move is a pass, or goes on with a turn as a lap of relay sowing does.
    pub(crate) fn is_forced(&self) -> bool {
        let goes_on = self.cx().get(Register::MovesThisTurn) > 0 && !self.cx().rules.has(Traits::SIMULATION);
        matches!(self.choices(), [only] if only.head.is_pass() || goes_on)
    }

    /// Plays a move from a list in which forced moves may be written or left out.
    pub(crate) fn follow(&mut self, typed: &str) -> Result<(), Error> {
        while self.is_forced() && self.find(typed).is_err() {
            self.apply_nth(0)?;
        }
        self.apply(typed)
    }
}

impl Reader<'_> {
    fn moves(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().map(|choice| choice.text.as_str())
    }

    /// Any part of a move may be left out that is not needed.
    fn find(&self, typed: &str) -> Result<usize, String> {
        let wanted = typed.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase();
        if let Some(exact) = self.moves().position(|text| text == wanted) {
            return Ok(exact);
        }
        let choices = self.choices;
        let fitting = self.fitting(&wanted);
        match fitting.as_slice() {
            [] => Err(self.objection(&wanted)),
            [first, others @ ..] if others.iter().all(|&other| self.lead_alike(*first, other)) => Ok(*first),
            _ => Err(format!("`{wanted}` could be {}", either(fitting.iter().map(|&index| &*choices[index].text)))),
        }
    }

    fn fitting(&self, wanted: &str) -> Vec<usize> {
        let fits = |choice: &Choice| choice.text == wanted || self.fits(choice, wanted);
        (0..self.choices.len()).filter(|&index| fits(&self.choices[index])).collect()
    }

    fn fits(&self, Choice { text, head, .. }: &Choice, wanted: &str) -> bool {
        let names = self.game.site_names();
        let (from, to) = (names.get(head.from_type, head.from), names.get(head.to_type, head.to));
        let (piece, wanted) = wanted.split_once('@').map_or((None, wanted), |(piece, rest)| (Some(piece), rest));
        let (wanted, details) = wanted.split_once(':').unwrap_or((wanted, ""));
        let mut parts = text.rsplit('@').next().unwrap_or(text).split(':');
        let plain = parts.next().unwrap_or(text);
        let has_site = head.to.0 >= 0;
        let spelt_out =
            has_site && from != to && ["-", "x", ""].iter().any(|link| wanted == format!("{from}{link}{to}"));
        let same_sites = wanted == plain
            || spelt_out
            || head.kind == MoveKind::Remove && (wanted == to || wanted == format!("{to}-off"))
            || plain.split_once('=').is_some_and(|(what, which)| wanted == what || wanted == which);
        let written: Vec<&str> = parts.collect();
        same_sites
            && details.split(':').all(|detail| detail.is_empty() || written.contains(&detail))
            && piece.is_none_or(|piece| piece == piece_word(self.cx, names, *head))
    }

    /// Whether two choices lead to one position, so that a person need not pick between them.
    fn lead_alike(&self, a: usize, b: usize) -> bool {
        let after = |index: usize| state_after(self.cx, self.choices[index].head);
        after(a).is_some_and(|state| after(b) == Some(state))
    }

    fn objection(&self, wanted: &str) -> String {
        let not_legal = format!("`{wanted}` is not a legal move");
        let sites = wanted.rsplit('@').next().and_then(|rest| rest.split([':', '=']).next()).unwrap_or(wanted);
        let reason = match sites.split('-').collect::<Vec<_>>()[..] {
            _ if self.choices.is_empty() => Some("the game is over".into()),
            ["pass"] => Some("you have a move, and the rules do not let you pass".into()),
            ["swap"] => Some("the players cannot change sides now".into()),
            [site] => self.against_site(site),
            [from, to] => self.against_step(from, to),
            _ => None,
        };
        reason.map_or(not_legal.clone(), |reason| format!("{not_legal}: {reason}"))
    }

    fn place(&self, name: &str) -> Result<Place, Option<String>> {
        let found = self.game.site_names().all().find(|&(_, _, known)| known == name);
        let is_coordinate = name.ends_with(|c: char| c.is_ascii_digit());
        found.map(|(kind, site, _)| (kind, site)).ok_or(is_coordinate.then(|| format!("the board has no site {name}")))
    }

    /// None in a game with hidden information, where a reason could give something away.
    fn contents(&self, (kind, site): Place) -> Option<Contents> {
        let cx = self.cx;
        cx.rules.layout.find_space(kind).filter(|_| !cx.rules.has(Traits::HIDDEN)).map(|space| cx.top(space, site))
    }

    fn moves_where(&self, test: impl Fn(Place, Place) -> bool) -> Option<String> {
        let passes = |Choice { head, .. }: &&Choice| test((head.from_type, head.from), (head.to_type, head.to));
        let mut found = self.choices.iter().filter(passes).map(|choice| choice.text.as_str()).peekable();
        found.peek().is_some().then(|| either(found))
    }

    fn against_site(&self, name: &str) -> Option<String> {
        let name = name.strip_prefix('x').filter(|rest| self.place(rest).is_ok()).unwrap_or(name);
        let place = match self.place(name) {
            Ok(place) => place,
            Err(reason) => return reason,
        };
        if let Some(near) = self.moves_where(|from, to| from == place || to == place) {
            return Some(format!("did you mean {near}?"));
        }
        if self.moves().all(|text| text.contains('-')) {
            return Some(format!("a move here names two sites, as in {}", self.moves().next()?));
        }
        let is_empty = self.contents(place)?.is_empty();
        let targets = self.choices.iter().map(|choice| (choice.head.to_type, choice.head.to));
        let mut targets =
            targets.filter(|&(_, site)| site.0 >= 0).filter_map(|target| self.contents(target)).peekable();
        Some(match targets.peek().is_some() && targets.all(|target| target.is_empty() != is_empty) {
            true if is_empty => format!("{name} is empty"),
            true => format!("{name} is occupied"),
            false => format!("the rules do not let you choose {name} now"),
        })
    }

    fn against_step(&self, from: &str, to: &str) -> Option<String> {
        let (start, end) = match (self.place(from), self.place(to)) {
            (Ok(start), Ok(end)) => (start, end),
            (Err(reason), _) | (_, Err(reason)) => return reason,
        };
        let names = self.game.site_names();
        if let Some(others) = self.moves_where(|source, _| source == start) {
            let blocked = self.contents(end).is_some_and(|there| !there.is_empty() && there.who() == self.cx.mover());
            let why = if blocked { format!("your own piece is on {to}") } else { format!("{from} cannot reach {to}") };
            return Some(format!("{why}, but you can play {others}"));
        }
        let is_step = |from: Place, to: Place| from != to && names.is_on_board(from.0, from.1);
        let piece = self.contents(start)?;
        let is_rival = piece.who() != self.cx.mover() && self.cx.equipment().all_players().contains(piece.who());
        Some(match piece.is_empty() {
            true => format!("{from} is empty"),
            false if is_rival => format!("the piece on {from} is Player {}'s", piece.who().0),
            false if self.moves_where(is_step).is_none() => "no piece can be moved across the board now".into(),
            false => format!("the piece on {from} cannot move now"),
        })
    }
}

/// "a, b or c".
fn either<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut texts: Vec<&str> = texts.take(MOST_SUGGESTED + 1).collect();
    if let Some(beyond) = texts.get_mut(MOST_SUGGESTED) {
        *beyond = "others";
    }
    match texts.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => texts.concat(),
    }
}
