//! One move of a trial: `[Move:mover=1,from=3,to=4,actions=[Name:key=value,…],…]`.

use crate::board::{Site, SiteType};
use crate::game::Game;
use crate::study::script::{Checked, Text};

pub struct Entry<'s> {
    /// The part before the actions.
    pub text: Text<'s>,
    pub mover: usize,
    /// The sites that the decision goes from and to.
    pub ends: Option<[Site; 2]>,
    pub acts: Vec<Act<'s>>,
}

/// One of Ludii's actions.
pub struct Act<'s> {
    pub name: &'s str,
    fields: &'s str,
}

impl<'s> Act<'s> {
    fn parse(text: &'s str) -> Self {
        let (name, fields) = text.split_once(':').unwrap_or((text, ""));
        Self { name, fields }
    }

    pub fn field(&self, key: &str) -> Option<&'s str> {
        self.fields.split(',').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn number(&self, key: &str) -> Option<i32> {
        self.field(key)?.parse().ok()
    }

    pub fn site_type(&self, key: &str) -> Option<SiteType> {
        SiteType::ALL.into_iter().find(|kind| Some(kind.name()) == self.field(key))
    }

    pub fn is_decision(&self) -> bool {
        self.field("decision") == Some("true")
    }
}

impl<'s> Entry<'s> {
    pub fn parse(text: Text<'s>) -> Checked<Self> {
        let malformed = || text.expected("a move, as in `[Move:mover=1,from=3,to=3,actions=[…]]`");
        let inside = text.text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or_else(malformed)?;
        let (opening, acts) = inside.split_once(",actions=").unwrap_or((inside, ""));
        let head = Act::parse(opening);
        let mover = head.field("mover").and_then(|mover| mover.parse().ok()).ok_or_else(malformed)?;
        let ends = match (head.number("from"), head.number("to")) {
            (from, Some(to)) => Some([Site(from.unwrap_or(to)), Site(to)]),
            _ if head.field("to").is_some() => return Err(malformed()),
            _ => None,
        };
        let acts = acts.split(['[', ']']).filter(|act| act.contains(':')).map(Act::parse).collect();
        Ok(Self { text: text.part(opening), mover, ends, acts })
    }

    pub fn decision(&self) -> Option<&Act<'s>> {
        self.acts.iter().find(|act| act.is_decision())
    }

    /// The move in words, with the names of its sites.
    pub fn spelt(&self, game: &Game) -> String {
        let name = |site| game.site_names().get(game.rules().equipment.default_type(), site);
        match self.ends {
            Some([from, to]) if from == to => format!("a move on {}", name(to)),
            Some([from, to]) => format!("a move from {} to {}", name(from), name(to)),
            None => format!("`{}`", self.decision().map_or("this move", |act| act.name).to_lowercase()),
        }
    }
}
