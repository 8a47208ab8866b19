//! One move of a trial: `[Move:mover=1,from=3,to=4,actions=[Name:key=value,…],…]`.

use crate::board::{Site, SiteType};
use crate::engine::{Move, MoveKind, Rules, Traits};
use crate::equipment::Player;
use crate::game::Game;
use crate::limits;
use crate::study::script::{Checked, Text};

#[derive(Clone)]
pub struct Entry<'s> {
    /// The part before the actions.
    pub text: Text<'s>,
    /// 0 in the set-up, and for a move that Ludii has joined from several.
    pub mover: usize,
    /// The sites that the decision goes from and to.
    ends: Option<[Site; 2]>,
    pub acts: Vec<Act<'s>>,
    /// The place of the decision among the acts.
    decision: Option<usize>,
    /// It is a choice of a round that others have yet to make, so its acts have not happened.
    pub is_sealed: bool,
}

/// One of Ludii's actions.
#[derive(Clone, Copy)]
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
        self.fields.rsplit(',').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }

    /// An author's text, which comes first and may hold commas. `next` is the key after it.
    pub fn wording(&self, key: &str, next: &str) -> Option<&'s str> {
        let rest = self.fields.strip_prefix(key)?.strip_prefix('=')?;
        let end = [next, "decision"].into_iter().find_map(|key| rest.rfind(&format!(",{key}=")));
        Some(&rest[..end.unwrap_or(rest.len())])
    }

    pub fn number(&self, key: &str) -> Option<i32> {
        self.field(key)?.parse().ok()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.field(key)?.parse().ok()
    }

    pub fn site_type(&self, key: &str) -> Option<SiteType> {
        let name = self.field(key)?;
        SiteType::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn is_roll(&self) -> bool {
        self.name == "SetStateAndUpdateDice"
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
        let acts = acts.strip_prefix('[').and_then(|acts| acts.strip_suffix(']'));
        let acts: Vec<Act<'s>> = acts.into_iter().flat_map(|acts| acts.split("],[")).map(Act::parse).collect();
        if acts.len() > limits::STORED_ITEMS {
            return Err(text.part(opening).malformed("the move has too many actions"));
        }
        let decision = acts.iter().position(|act| act.fields.contains("decision=true"));
        Ok(Self { text: text.part(opening), mover, ends, acts, decision, is_sealed: false })
    }

    /// A round of simultaneous play, as the choice of each player.
    pub fn choices(&self) -> Vec<Self> {
        let decisions: Vec<usize> =
            (0..self.acts.len()).filter(|&index| self.acts[index].flag("decision") == Some(true)).collect();
        let choice = |&index: &usize| {
            let [from, to] = ["from", "to"].map(|key| self.acts[index].number(key));
            let ends = from.or(to).zip(to.or(from)).map(|(from, to)| [Site(from), Site(to)]);
            Self { mover: 0, ends, decision: Some(index), is_sealed: decisions.last() != Some(&index), ..self.clone() }
        };
        decisions.iter().take(limits::PLAYERS).map(choice).collect()
    }

    /// The site and the value or piece, if all that it does is to put one there.
    pub fn placing(&self) -> Option<(Site, i32)> {
        let [act] = self.acts[..] else { return None };
        let [site, what] = if act.name == "Set" { ["var", "value"] } else { ["to", "what"] };
        Some((Site(act.number(site)?), act.number(what)?))
    }

    pub fn decision(&self) -> Option<&Act<'s>> {
        self.decision.map(|index| &self.acts[index])
    }

    /// The acts before the decision, and the rest.
    pub fn split(&self) -> (&[Act<'s>], &[Act<'s>]) {
        self.acts.split_at(self.decision.unwrap_or(0))
    }

    /// Whether it gives no more than the dice and the decision.
    pub fn is_bare(&self) -> bool {
        self.acts.iter().filter(|act| !act.is_roll()).count() <= 1
    }

    pub fn forfeiter(&self) -> Option<Player> {
        let player = self.acts.first().filter(|act| act.name == "Forfeit")?.field("player")?;
        player.strip_prefix('P')?.parse().ok().map(Player)
    }

    fn message(&self) -> Option<&'s str> {
        let decision = self.decision()?;
        decision.wording("vote", "voteInt").or_else(|| decision.wording("proposition", "propositionInt"))
    }

    /// Whether a move is of the kind that this decides on, and between the same sites.
    pub fn could_be(&self, head: Move, rules: &Rules) -> bool {
        let decision = self.decision().map_or("", |act| act.name);
        let says = || self.message() == rules.messages.get(head.detail as usize).map(String::as_str);
        match head.kind {
            MoveKind::Pass => matches!(decision, "Pass" | "NextInstance"),
            MoveKind::Other if rules.has(Traits::SIMULATION) => true,
            MoveKind::Assign => self.placing().is_some_and(|(site, _)| site == head.to),
            MoveKind::Bet if rules.has(Traits::SIMULTANEOUS) => {
                self.decision().and_then(|act| act.number("bet")) == Some(head.detail)
            }
            MoveKind::Swap => decision == "Swap",
            MoveKind::Vote => decision == "Vote" && says(),
            MoveKind::Propose => decision == "Propose" && says(),
            _ if matches!(decision, "Pass" | "Swap") => false,
            _ => self.ends.is_none_or(|ends| ends == [head.from, head.to] || head.from.0 < 0 && ends[1] == head.to),
        }
    }

    /// In how many ways a move is unlike the decision, of those that leave no trace on the board.
    pub fn quibbles(&self, head: Move, rules: &Rules) -> usize {
        let Some(decision) = self.decision() else { return 0 };
        let kind = decision.site_type("type").or(decision.site_type("typeFrom"));
        let has_kinds = rules.layout.spaces().len() > 1;
        let level = decision.number("levelFrom").filter(|_| rules.has(Traits::STACKING));
        usize::from(has_kinds && kind.is_some_and(|kind| kind != head.from_type))
            + usize::from(level.is_some_and(|level| level != head.from_level.0))
    }

    /// The move in words, with the names of its sites.
    pub fn spelt(&self, game: &Game) -> String {
        let name = |site| game.site_names().get(game.rules().equipment.default_type(), site);
        let kind = self.decision().map(|act| act.name.to_lowercase());
        match (self.ends, kind, self.message()) {
            (Some([from, to]), ..) if from == to => format!("a move on {}", name(to)),
            (Some([from, to]), ..) => format!("a move from {} to {}", name(from), name(to)),
            (None, Some(kind), Some(message)) => format!("`{kind} \"{message}\"`"),
            (None, Some(kind), None) => format!("`{kind}`"),
            (None, None, _) => "this move".into(),
        }
    }
}
