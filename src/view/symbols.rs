//! A short symbol for each kind of piece, which needs no colour to tell it from the others.

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::Seen;
use crate::equipment::{Equipment, Piece, PieceType, Player};

/// For games in which each player has one kind of piece.
const PLAYER_SYMBOLS: &str = "XOYZVWABCDEFGHJK";
const UNOWNED_SYMBOLS: [&str; 5] = ["#", "@", "%", "&", "$"];
const SUITS: [char; 4] = ['♣', '♠', '♦', '♥'];

pub struct Symbols<'e> {
    equipment: &'e Equipment,
    /// The letters of each kind of piece that players own. Empty if each player has one kind.
    letters: FxHashMap<&'e str, String>,
    unowned: FxHashMap<Piece, String>,
}

impl<'e> Symbols<'e> {
    pub fn new(equipment: &'e Equipment) -> Self {
        let is_die = |piece| equipment.dice.iter().any(|die| die.piece == piece);
        let plain = equipment.piece_types().filter(|&(piece, kind)| !is_die(piece) && pictured(kind).is_none());
        let (owned, unowned): (Vec<_>, Vec<_>) =
            plain.partition(|(_, kind)| equipment.all_players().contains(kind.owner));
        let has_several = |player| owned.iter().filter(|(_, kind)| kind.owner == player).count() > 1;
        let letters = match equipment.all_players().iter().any(has_several) {
            true => initials(owned.iter().map(|(_, kind)| kind.stem.as_str()).collect()),
            false => FxHashMap::default(),
        };
        let symbol = |index: usize| match UNOWNED_SYMBOLS.get(index).filter(|_| unowned.len() <= UNOWNED_SYMBOLS.len())
        {
            Some(symbol) => symbol.to_string(),
            None => format!("#{}", index + 1),
        };
        let unowned = unowned.iter().enumerate().map(|(index, &(piece, _))| (piece, symbol(index))).collect();
        Self { equipment, letters, unowned }
    }

    /// One piece, whatever the size of its pile.
    pub fn piece(&self, seen: Seen) -> String {
        let Some(piece) = seen.what else {
            return seen.who.filter(|&who| self.is_player(who)).map_or("?".into(), |who| format!("?{}", who.0));
        };
        let kind = self.equipment.piece(piece);
        match (pictured(kind), self.letters.get(kind.stem.as_str())) {
            (Some(picture), _) => picture,
            _ if self.shows_side(seen) => player_symbol(Player(seen.attributes.state)),
            _ if !self.is_player(kind.owner) => self.unowned.get(&piece).map_or("#".into(), String::clone),
            (_, None) => player_symbol(kind.owner),
            (_, Some(letters)) if self.equipment.players > 2 => format!("{letters}{}", kind.owner.0),
            (_, Some(letters)) if kind.owner == Player(1) => letters.clone(),
            (_, Some(letters)) => letters.to_ascii_lowercase(),
        }
    }

    /// A pile or a stack: its top piece, after its size if that is more than one.
    pub fn pile(&self, levels: &[Seen]) -> Option<String> {
        let top = self.piece(*levels.last()?);
        Some(match levels.iter().map(|level| i64::from(level.count)).sum::<i64>() {
            1 => top,
            size if top.starts_with(|c: char| c.is_ascii_digit()) => format!("{size}×{top}"),
            size => format!("{size}{top}"),
        })
    }

    /// Whose colour a piece is shown in.
    pub fn side(&self, seen: Seen) -> Option<Player> {
        if self.shows_side(seen) {
            Some(Player(seen.attributes.state))
        } else {
            seen.who.filter(|&who| self.is_player(who))
        }
    }

    /// Whether this is a two-sided piece of nobody's, which is drawn as the player whose side is up.
    pub fn shows_side(&self, seen: Seen) -> bool {
        let kind = self.equipment.piece(seen.what.unwrap_or_default());
        kind.flips.is_some()
            && !self.is_player(kind.owner)
            && self.letters.is_empty()
            && self.is_player(Player(seen.attributes.state))
    }

    /// How to know a player's pieces.
    pub fn hint(&self, player: Player) -> Option<String> {
        let has_any = |(_, kind): (Piece, &PieceType)| kind.owner == player || kind.flips.is_some();
        match player.0 {
            _ if !self.equipment.piece_types().any(has_any) => None,
            _ if self.letters.is_empty() => Some(player_symbol(player)),
            _ if self.equipment.players != 2 => None,
            1 => Some("upper case".into()),
            _ => Some("lower case".into()),
        }
    }

    /// The symbol and name of a kind of piece, if the players' hints do not explain it.
    pub fn explain(&self, piece: Piece) -> Option<(&str, &'e str)> {
        let stem = self.equipment.piece(piece).stem.as_str();
        Some((self.unowned.get(&piece).or_else(|| self.letters.get(stem))?, stem))
    }

    fn is_player(&self, player: Player) -> bool {
        self.equipment.all_players().contains(player)
    }
}

fn player_symbol(player: Player) -> String {
    PLAYER_SYMBOLS.chars().nth(player.index().wrapping_sub(1)).unwrap_or('?').into()
}

/// Dominoes and cards show their faces.
fn pictured(kind: &PieceType) -> Option<String> {
    let card = kind.card.map(|card| match SUITS.get((card.suit as usize).wrapping_sub(1)) {
        Some(suit) => format!("{}{suit}", card.rank),
        None => format!("{}/{}", card.rank, card.suit),
    });
    card.or(kind.domino.map(|(left, right)| format!("{left}|{right}")))
}

/// The first free letter of each name. Short names choose first, so a king is K and a knight is N.
fn initials(mut names: Vec<&str>) -> FxHashMap<&str, String> {
    sort_by_key(&mut names, |name| (name.len(), *name));
    names.dedup();
    let mut spare = (0..).map(spelt);
    let mut taken = rustc_hash::FxHashSet::default();
    let mut chosen = FxHashMap::default();
    for tried in [1, usize::MAX] {
        for &name in &names {
            let own = name.chars().filter(char::is_ascii_alphabetic).take(tried);
            let mut own = own.map(|letter| letter.to_ascii_uppercase().to_string());
            if !chosen.contains_key(name) {
                let mut take = |letters: &String| taken.insert(letters.clone());
                let letters = own.find(&mut take).or_else(|| (tried > 1).then(|| spare.find(take)).flatten());
                chosen.extend(letters.map(|letters| (name, letters)));
            }
        }
    }
    chosen
}

/// A to Z, then AA, AB and so on.
fn spelt(number: usize) -> String {
    let before = if number < 26 { String::new() } else { spelt(number / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_gets_its_own_letters() {
        let letters = initials(vec!["Knight", "King", "Pawn", "King", "王"]);
        assert_eq!([&letters["King"], &letters["Knight"], &letters["Pawn"], &letters["王"]], ["K", "N", "P", "A"]);

        let names: Vec<String> = (0..60).map(|number| format!("Man{number}")).collect();
        let letters = initials(names.iter().map(String::as_str).collect());
        assert_eq!(letters.values().collect::<rustc_hash::FxHashSet<_>>().len(), 60);
    }
}
