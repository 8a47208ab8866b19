//! Writes the legal moves as a person types them: as briefly as tells them apart.

use std::fmt::Write;

use tiny_sort::stable::sort_by;

use super::{Seen, SiteNames};
use crate::actions::{identity, pips};
use crate::engine::{Action, Cx, Move, MoveKind, Traits};
use crate::equipment::{Piece, Player};
use crate::state::{Chance, Level, PieceAttributes, Slot, State};

/// Moves that look alike are compared pair by pair, to merge those that are alike, while there are this few.
const MOST_COMPARED: usize = 256;

/// A legal move as it is offered to a person.
#[derive(Clone, Debug)]
pub struct Choice {
    /// In lower case, with no spaces or commas, and unique in its position.
    pub text: String,
    /// Its place in the engine's list, which may repeat it later.
    pub listed: usize,
    pub head: Move,
}

/// The moves in the list, in their order and each once.
pub fn choices(cx: &Cx<'_>, names: &SiteNames) -> Vec<Choice> {
    let writer = Writer { cx, names };
    let listed = cx.list.all().iter().enumerate();
    let mut choices: Vec<Choice> =
        listed.map(|(listed, &head)| Choice { text: writer.plain(head), listed, head }).collect();
    let mut texts = rustc_hash::FxHashSet::with_capacity_and_hasher(choices.len(), Default::default());
    if choices.iter().all(|choice| texts.insert(&choice.text)) {
        return choices;
    }
    choices.sort_by(|a, b| a.text.cmp(&b.text));
    let mut distinct = Vec::with_capacity(choices.len());
    for alike in choices.chunk_by(|a, b| a.text == b.text) {
        let start = distinct.len();
        writer.merge(alike, &mut distinct);
        writer.tell_apart(&mut distinct[start..], &Detail::ALL);
    }
    distinct.sort_unstable_by_key(|choice| choice.listed);
    distinct
}

/// A move's text without what would tell it from others on the same sites.
pub fn plain_text(cx: &Cx<'_>, names: &SiteNames, head: Move) -> String {
    Writer { cx, names }.plain(head)
}

/// The place among `choices` of a move in the list, or of the one that it was merged with.
pub(super) fn choice_of(cx: &Cx<'_>, choices: &[Choice], listed: usize) -> usize {
    choices.binary_search_by_key(&listed, |choice| choice.listed).unwrap_or_else(|_| {
        let wanted = identity(cx, cx.list.get(listed));
        choices.iter().position(|choice| identity(cx, choice.head) == wanted).unwrap_or(0)
    })
}

/// The piece that a move brings to its site, as it is written before `@`.
pub(super) fn piece_word(cx: &Cx<'_>, names: &SiteNames, head: Move) -> String {
    word(&cx.equipment().piece(Writer { cx, names }.piece(head)).stem)
}

/// That piece, with the attributes that it will have. None if the move brings none.
pub fn arriving(cx: &Cx<'_>, names: &SiteNames, head: Move) -> Option<Seen> {
    let writer = Writer { cx, names };
    let (what, given) = (writer.piece(head), writer.given_attributes(head).unwrap_or(PieceAttributes::NONE));
    let had = cx.state.pieces.top(writer.slots(head)[0]).attributes();
    let or_had = |given: i32, had: i32| if given < 0 { had } else { given };
    let (state, value) = (or_had(given.state, had.state), or_had(given.value, had.value));
    let attributes = PieceAttributes { state, value, rotation: or_had(given.rotation, had.rotation) };
    let brings_one = matches!(head.kind, MoveKind::Add | MoveKind::Move | MoveKind::Promote | MoveKind::Rotate);
    let who = Some(cx.equipment().piece(what).owner);
    (brings_one && what != Piece::NONE).then_some(Seen { what: Some(what), who, count: 1, attributes })
}

/// The state after a move of the list, with some roll of any dice. None if the rules fail.
pub(super) fn state_after(cx: &Cx<'_>, head: Move) -> Option<State> {
    let mut copy = Cx::new(cx.rules, State::blank(), Chance::seeded(0));
    copy.restore(&cx.position());
    copy.play_owned(&cx.list.to_owned(head)).ok().map(|()| copy.state)
}

/// A name as part of a move: letters and digits, with `_` for all else.
fn word(name: &str) -> String {
    name.trim().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}

/// What may be added to a move to tell it from others on the same sites.
#[derive(Clone, Copy)]
enum Detail {
    Piece,
    Owner,
    Level,
    Count,
    Pips,
    Attributes,
    Captures,
    Source,
    Sowing,
}

impl Detail {
    /// The most natural first.
    const ALL: [Self; 9] = [
        Self::Piece,
        Self::Owner,
        Self::Level,
        Self::Count,
        Self::Pips,
        Self::Attributes,
        Self::Captures,
        Self::Source,
        Self::Sowing,
    ];
}

struct Writer<'a, 'r> {
    cx: &'a Cx<'r>,
    names: &'a SiteNames,
}

impl Writer<'_, '_> {
    fn plain(&self, head: Move) -> String {
        let message = || self.cx.rules.messages.get(head.detail as usize).map_or_else(String::new, |text| word(text));
        let (from, to) = (self.names.get(head.from_type, head.from), self.names.get(head.to_type, head.to));
        match head.kind {
            MoveKind::Pass if self.cx.is_between_games() => "next".into(),
            MoveKind::Pass => "pass".into(),
            MoveKind::Other if self.cx.rules.has(Traits::SIMULATION) => "step".into(),
            MoveKind::Assign => match self.actions(head).next() {
                Some(Action::Assign { value: Some(value), .. }) => format!("{to}={}", value.0),
                _ => format!("x{to}"),
            },
            MoveKind::Swap => "swap".into(),
            MoveKind::Propose => format!("propose={}", message()),
            MoveKind::Vote => format!("vote={}", message()),
            MoveKind::Bet => format!("bet={}", head.detail),
            MoveKind::NextPlayer => format!("next={}", head.detail),
            _ if head.from.0 < 0 && head.to.0 < 0 => "play".into(),
            MoveKind::Remove => format!("x{to}"),
            MoveKind::Promote => format!("{to}={}", word(&self.cx.equipment().piece(self.piece(head)).stem)),
            _ if head.from.0 < 0 || from == to || self.is_drop(head) => to.into_owned(),
            _ => [&*from, &*to].join("-"),
        }
    }

    fn is_drop(&self, head: Move) -> bool {
        head.kind == MoveKind::Move
            && !self.names.is_on_board(head.from_type, head.from)
            && self.names.is_on_board(head.to_type, head.to)
    }

    fn actions(&self, head: Move) -> impl DoubleEndedIterator<Item = Action> {
        self.cx.list.actions(head).iter().copied()
    }

    fn slots(&self, head: Move) -> [Slot; 2] {
        let layout = &self.cx.rules.layout;
        [(head.from_type, head.from), (head.to_type, head.to)]
            .map(|(kind, site)| layout.find_space(kind).map_or(Slot::NOWHERE, |space| space.slot(site)))
    }

    /// The actions that are the move itself, and not its side effects.
    fn own_actions(&self, head: Move) -> impl DoubleEndedIterator<Item = Action> {
        let slots = self.slots(head);
        self.actions(head).filter(move |action| action.ends().is_some_and(|ends| ends.map(|(slot, _)| slot) == slots))
    }

    /// The piece that the move brings to its site.
    fn piece(&self, head: Move) -> Piece {
        let new = self.own_actions(head).find_map(|action| match action {
            Action::Add { what, .. } | Action::Insert { what, .. } | Action::Promote { what, .. } => Some(what),
            _ => None,
        });
        new.unwrap_or_else(|| self.cx.state.pieces.top(self.slots(head)[0]).what)
    }

    /// Appends the moves of `alike`, leaving out those that are the same as an earlier one.
    fn merge(&self, alike: &[Choice], distinct: &mut Vec<Choice>) {
        if alike.len() == 1 || alike.len() > MOST_COMPARED {
            return distinct.extend_from_slice(alike);
        }
        let mut seen = Vec::new();
        for choice in alike {
            let identity = identity(self.cx, choice.head);
            if !seen.contains(&identity) {
                seen.push(identity);
                distinct.push(choice.clone());
            }
        }
    }

    /// Adds to moves with one text each of the details in which they differ, and last of all a number.
    fn tell_apart(&self, alike: &mut [Choice], details: &[Detail]) {
        if alike.len() < 2 {
            return;
        }
        let Some((&detail, later)) = details.split_first() else {
            for (number, choice) in (1..).zip(alike) {
                write!(choice.text, ":{number}").ok();
            }
            return;
        };
        let texts: Vec<String> = alike.iter().map(|choice| self.with_detail(choice, detail)).collect();
        if texts.iter().any(|text| *text != texts[0]) {
            alike.iter_mut().zip(texts).for_each(|(choice, text)| choice.text = text);
            sort_by(alike, |a, b| a.text.cmp(&b.text));
        }
        alike.chunk_by_mut(|a, b| a.text == b.text).for_each(|same| self.tell_apart(same, later));
    }

    fn with_detail(&self, Choice { text, head, .. }: &Choice, detail: Detail) -> String {
        let (head, equipment) = (*head, self.cx.equipment());
        let places = head.kind == MoveKind::Add || self.is_drop(head);
        let piece = equipment.piece(self.piece(head));
        let addition = match detail {
            Detail::Piece if places => return format!("{}@{text}", word(&piece.stem)),
            Detail::Piece => String::new(),
            Detail::Owner if piece.owner == Player::NOBODY => "neutral".into(),
            Detail::Owner => format!("p{}", piece.owner.0),
            Detail::Level => self.level(head),
            Detail::Count => self.count(head),
            Detail::Pips => self.dice_used(head),
            Detail::Attributes => self.attributes(head),
            Detail::Captures => self.captures(head),
            Detail::Source if self.is_drop(head) => self.names.get(head.from_type, head.from).into_owned(),
            Detail::Source => String::new(),
            Detail::Sowing => self.sowing(head),
        };
        if addition.is_empty() { text.clone() } else { format!("{text}:{addition}") }
    }

    /// Levels count from 1, at the bottom.
    fn level(&self, head: Move) -> String {
        let level = self.own_actions(head).find_map(|action| match action {
            Action::MoveLevel { from_level: level, .. }
            | Action::Remove { level, .. }
            | Action::Insert { level, .. } => Some(level),
            Action::Select { .. } | Action::SetAttributes { .. } => Some(head.from_level),
            _ => None,
        });
        let level = level.filter(|level| !level.is_top() && self.cx.state.pieces.is_stacking());
        level.map_or_else(String::new, |Level(level)| format!("level{}", level.saturating_add(1)))
    }

    fn count(&self, head: Move) -> String {
        let count = self.own_actions(head).find_map(|action| match action {
            Action::MoveMany { count, .. } | Action::Add { count, .. } | Action::SetCount { count, .. } => {
                Some(format!("count{count}"))
            }
            Action::MoveStack { .. } => Some("all".into()),
            _ => None,
        });
        count.unwrap_or_default()
    }

    fn dice_used(&self, head: Move) -> String {
        let used = self.actions(head).filter_map(|action| match action {
            Action::UseDie { die } => Some(pips(self.cx, head, die).to_string()),
            _ => None,
        });
        let used: Vec<String> = used.collect();
        if used.is_empty() { String::new() } else { format!("die{}", used.join("+")) }
    }

    fn given_attributes(&self, head: Move) -> Option<PieceAttributes> {
        self.own_actions(head).rev().find_map(|action| match action {
            Action::MoveWithAttributes { attributes, .. }
            | Action::Add { attributes, .. }
            | Action::SetAttributes { attributes, .. } => {
                Some(attributes).filter(|&attributes| attributes != PieceAttributes::NONE)
            }
            _ => None,
        })
    }

    fn attributes(&self, head: Move) -> String {
        let PieceAttributes { state, value, rotation } = self.given_attributes(head).unwrap_or(PieceAttributes::NONE);
        let set = [("state", state), ("value", value), ("turn", rotation)].into_iter().filter(|(_, mark)| *mark >= 0);
        set.map(|(name, mark)| format!("{name}{mark}")).collect::<Vec<_>>().join(":")
    }

    fn captures(&self, head: Move) -> String {
        let taken = self.actions(head).filter_map(|action| match action {
            Action::Remove { at, .. } | Action::RemoveLater { at } => self.cx.rules.layout.locate(at),
            _ => None,
        });
        taken.map(|(kind, site)| format!("x{}", self.names.get(kind, site))).collect()
    }

    /// The nearest site that gains a seed. Sowing is usually a consequence, so this has to try the move.
    fn sowing(&self, head: Move) -> String {
        let cx = self.cx;
        let is_choice_of_pit = head.kind == MoveKind::Select && !cx.rules.has(Traits::CHANCE | Traits::HIDDEN);
        let Some(space) = cx.rules.layout.find_space(head.to_type).filter(|space| space.is_on_board(head.to)) else {
            return String::new();
        };
        let Some(after) = is_choice_of_pit.then(|| state_after(cx, head)).flatten() else { return String::new() };
        let layer = cx.equipment().topology.layer(head.to_type);
        let distance = |site| layer.position(site).distance(layer.position(head.to));
        let gains =
            space.board_sites().filter(|&site| after.pieces.top(space.slot(site)).count > cx.top(space, site).count);
        let nearest = gains.min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.map_or_else(String::new, |site| self.names.get(head.to_type, site).into_owned())
    }
}
