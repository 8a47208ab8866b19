//! Which page of the reference a form is on. That follows from what it returns.

use crate::bind::Kind;

pub(super) struct Topic {
    pub file: &'static str,
    pub title: &'static str,
    /// The nouns of its kinds. The last topic takes every kind that is not listed.
    nouns: &'static [&'static str],
}

pub(super) const TOPICS: [Topic; 10] = [
    Topic {
        file: "game",
        title: "The game and its rules",
        nouns: &[
            "game",
            "games",
            "subgame",
            "players",
            "player with a direction",
            "mode",
            "rules",
            "play",
            "phase",
            "next phase",
            "meta",
            "meta rule",
        ],
    },
    Topic {
        file: "equipment",
        title: "Equipment",
        nouns: &["equipment", "item", "track", "pair", "flips", "path", "card", "hint"],
    },
    Topic {
        file: "boards",
        title: "The shapes of boards",
        nouns: &["graph", "polygon", "dimension", "fixed float", "fixed boolean"],
    },
    Topic { file: "start", title: "The set-up", nouns: &["start", "start rule", "count of a piece"] },
    Topic { file: "moves", title: "Moves and effects", nouns: &["moves"] },
    Topic { file: "end", title: "Endings", nouns: &["end", "end rule", "end condition", "result", "score", "payoff"] },
    Topic { file: "conditions", title: "Conditions", nouns: &["boolean"] },
    Topic { file: "numbers", title: "Numbers", nouns: &["int", "float", "ints", "range"] },
    Topic { file: "regions", title: "Regions", nouns: &["sites"] },
    Topic { file: "clauses", title: "The parts of a move", nouns: &[] },
];

impl Topic {
    pub fn of(kind: &Kind) -> &'static Topic {
        let [listed @ .., rest] = &TOPICS;
        listed.iter().find(|topic| topic.nouns.contains(&kind.noun)).unwrap_or(rest)
    }

    /// Where a kind comes on the page.
    pub fn rank(&self, kind: &Kind) -> usize {
        self.nouns.iter().position(|noun| *noun == kind.noun).unwrap_or(0)
    }
}
