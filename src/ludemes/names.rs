//! Looks up the names that a description gives its equipment.

use super::declare::At;
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic, suggest};
use crate::equipment::{Equipment, Piece, Player};
use crate::ir::Int;

/// An error for a name that matches nothing, with the nearest that would.
pub fn unknown_name<'a>(noun: &str, name: &At<String>, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    unknown_among(noun, name, known.into_iter().collect())
}

fn unknown_among(noun: &str, name: &At<String>, mut known: Vec<&str>) -> Diagnostic {
    known.retain(|known| !known.is_empty());
    known.dedup();
    let error = Diagnostic::error(Code::UnknownName, format!("there is no {noun} named \"{}\"", name.value))
        .at(name.origin, "matches nothing");
    let numbered = |stem: &str| -> Vec<&str> {
        let is_number = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit());
        known.iter().copied().filter(|known| known.strip_prefix(stem).is_some_and(is_number)).collect()
    };
    let (stem, owned) = (without_digits(name), numbered(name));
    if noun.contains("piece") && owned.len() > 1 {
        let error = error.perhaps(&owned, suggest::string);
        let choices = error.help.clone().unwrap_or_default();
        return error.help(format!("{choices}\na piece's name ends with its owner's number"));
    }
    // Dropping the digits may take in another player's pieces, or another piece altogether, so there is no fix.
    if noun.contains("piece") && stem != name.value && known.contains(&stem) {
        return error.help(match noun {
            "kind of piece" => format!(
                "digits at the end of a name are dropped from its kind: \"{stem}\" stands for every piece \
                 named \"{stem}\" and a number, whoever owns it"
            ),
            _ => format!("here the name is \"{stem}\", without the digits at its end"),
        });
    }
    let mut near = suggest::likeliest(name, known.iter().copied());
    if near.is_empty() {
        let stems = suggest::likeliest(stem, known.iter().map(|known| without_digits(known)));
        near = stems.into_iter().flat_map(numbered).collect();
    }
    let listing = match known.is_empty() {
        true => format!("the game has no named {noun}"),
        false => format!("the game has \"{}\"", known[..known.len().min(20)].join("\", \"")),
    };
    error.help(listing).did_you_mean(name, &near, name.origin, suggest::string)
}

fn without_digits(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// A warning for a name that matches nothing, where Ludii plays on regardless.
pub fn doubtful_name<'a>(noun: &str, name: &At<String>, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic { severity: crate::diagnostic::Severity::Warning, ..unknown_name(noun, name, known) }
}

impl Equipment {
    pub fn piece_names(&self) -> impl Iterator<Item = &str> {
        self.piece_types().map(|(_, piece)| piece.name.as_str())
    }

    pub fn piece_named(&self, name: &str) -> Option<Piece> {
        self.piece_types().find(|(_, piece)| piece.name == name).map(|(piece, _)| piece)
    }

    /// The owner's first piece whose name contains the text.
    pub fn piece_of(&self, text: &str, owner: Player) -> Option<Piece> {
        self.piece_types().find(|(_, piece)| piece.owner == owner && piece.name.contains(text)).map(|(piece, _)| piece)
    }
}

impl Builder {
    /// The number of the container or else the piece with exactly this name; -1 if there is neither.
    pub fn id_of(&mut self, name: &At<String>) -> Int {
        let equipment = self.equipment().clone();
        let container = equipment.containers.iter().position(|container| container.name == name.value);
        let id = container.map(|index| index as i32).or(equipment.piece_named(name).map(Piece::number));
        if id.is_none() {
            self.report(doubtful_name("piece", name, equipment.piece_names()));
        }
        self.constant(id.unwrap_or(-1))
    }
}
