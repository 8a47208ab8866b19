//! The names that a description gives its pieces, regions and the like.

use std::collections::BTreeSet;

use super::document::{Document, title};
use super::wanted::Parameter;
use crate::engine::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Named {
    Piece,
    Region,
    Track,
    Map,
    Phase,
    Variable,
}

impl Named {
    /// What a call with this head gives a name to.
    pub fn declared_by(head: &str) -> Option<Self> {
        match head {
            "piece" | "tile" | "card" | "die" | "domino" | "component" => Some(Self::Piece),
            "regions" => Some(Self::Region),
            "track" => Some(Self::Track),
            "map" => Some(Self::Map),
            "phase" => Some(Self::Phase),
            _ => None,
        }
    }

    /// What a string in this place names. Nothing, where it makes up a new name or is free text.
    pub fn wanted_by(Parameter { signature, slot }: Parameter) -> Option<Self> {
        let (spelling, parameter) = (signature.spelling, slot.name());
        match spelling {
            _ if parameter.contains("coordinate") || parameter.contains("label") || parameter == "container" => None,
            _ if parameter == "track" || spelling.to_lowercase().contains("track") => Some(Self::Track),
            "sites" => Some(Self::Region),
            "mapEntry" => Some(Self::Map),
            "nextPhase" => Some(Self::Phase),
            "var" | "set Var" | "values Remembered" | "remember Value" | "forget Value" => Some(Self::Variable),
            "piece" if signature.returns.noun == "item" => None,
            "id" | "piece" | "pair" | "promote" | "move Promote" | "sites Occupied" | "count" => Some(Self::Piece),
            _ if ["place", "where"].contains(&signature.head) || spelling.contains("Piece") => Some(Self::Piece),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        ["piece", "region", "track", "map", "phase", "variable"][self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Names(pub(super) BTreeSet<(Named, String)>);

impl Names {
    /// Those of a game that has compiled, which include any that its defines and options make.
    pub fn of(rules: &Rules) -> Self {
        let pieces = rules.equipment.piece_types().flat_map(|(_, piece)| [&piece.name, &piece.stem]);
        let names = (pieces.map(|name| (Named::Piece, name)))
            .chain(rules.equipment.tracks.iter().map(|track| (Named::Track, &track.name)))
            .chain(rules.phases.iter().map(|phase| (Named::Phase, &phase.name)));
        Self(names.filter(|(_, name)| !name.is_empty()).map(|(named, name)| (named, name.clone())).collect())
    }

    /// Those that can be read off the text.
    pub(super) fn written_in(document: &Document) -> Self {
        let (tree, mut names) = (&document.tree, BTreeSet::new());
        let word = |call: &crate::syntax::Node, position| call.parts().nth(position).map_or("", |part| tree.text(part));
        let players = document.calls("players").find_map(|call| word(call, 1).parse::<usize>().ok()).unwrap_or(2);
        for (call, head) in tree.walk().filter_map(|node| Some((node, tree.head(node)?))) {
            if let ("set", "Var" | "RememberValue") | ("remember", "Value") = (head, word(call, 1)) {
                let name = call.parts().nth(2).and_then(|name| tree.string(name));
                names.extend(name.map(|name| (Named::Variable, name.to_owned())));
            }
            let Some((named, name)) = Named::declared_by(head).zip(title(tree, call)) else { continue };
            let owners = match word(call, 2) {
                _ if named != Named::Piece => 0..0,
                "Each" => 1..players.min(crate::limits::PLAYERS) + 1,
                "Neutral" => 0..1,
                role => role
                    .strip_prefix('P')
                    .and_then(|number| number.parse::<u8>().ok())
                    .map_or(0..0, |number| usize::from(number)..usize::from(number) + 1),
            };
            let numbered = owners.filter(|_| !name.ends_with(char::is_numeric)).map(|owner| format!("{name}{owner}"));
            names.extend(numbered.chain([name.to_owned()]).map(|name| (named, name)));
        }
        names.retain(|(_, name)| !name.is_empty() && !name.contains(['#', '<', '\n']));
        Self(names)
    }
}
