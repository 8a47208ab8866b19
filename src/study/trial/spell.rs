//! Our actions in Ludii's words.

use rustc_hash::FxHashSet;

use crate::board::{Site, SiteType};
use crate::engine::{Action, CustomKind, Cx, SeatField};
use crate::equipment::{ContainerKind, PlayerSet, Stop, TrackId};
use crate::expand::{Selection, Term, TermKind};
use crate::game::Game;
use crate::state::{Level, List, PieceAttributes, Register, Slot, Variable};

/// What follows `SetHidden` for each entry of a hidden mask.
const MASK_ENTRIES: [&str; 7] = ["", "What", "Who", "Count", "State", "Value", "Rotation"];

/// Spells actions that are about to be performed in a position.
pub struct Speller<'a, 'r> {
    pub cx: &'a Cx<'r>,
    /// From [`message_order`].
    pub messages: &'a [String],
}

impl Speller<'_, '_> {
    /// Ludii's actions for one of ours, each without its brackets.
    pub fn acts(&self, action: Action) -> Vec<String> {
        let (equipment, pieces) = (self.cx.equipment(), &self.cx.state.pieces);
        let act = match action {
            Action::Move { from, to } => format!("Move:{}", self.ends(from, Level::TOP, to, Level::TOP)),
            Action::MoveWithAttributes { from, to, attributes } => {
                format!("Move:{}{}", self.ends(from, Level::TOP, to, Level::TOP), spelt_attributes(attributes))
            }
            Action::MoveLevel { from, to, from_level, to_level } => {
                format!("Move:{}", self.ends(from, from_level, to, to_level))
            }
            Action::MoveStack { from, to, to_level } => {
                format!("Move:{},stack=true", self.ends(from, Level::TOP, to, to_level))
            }
            Action::MoveMany { from, to, count } if pieces.is_stacking() => {
                format!("StackMove:{},numLevel={count}", self.ends(from, Level::TOP, to, Level::TOP))
            }
            Action::MoveMany { from, to, count } => {
                format!("Move:{},count={count}", self.ends(from, Level::TOP, to, Level::TOP))
            }
            Action::Copy { from, to } => format!("Copy:{}", self.ends(from, Level(0), to, Level::TOP)),
            Action::Sow { from, track, after, count, skips_own } => {
                return self.sowing(from, track, after, count, skips_own);
            }
            Action::Add { to, what, count, attributes } => {
                let level = if pieces.is_stacking() { Level(pieces.top(to).count) } else { Level::TOP };
                let count = if count == 1 { String::new() } else { format!(",count={count}") };
                format!("Add:{},what={}{count}{}", self.place(to, level), what.number(), spelt_attributes(attributes))
            }
            Action::Insert { to, level, what, state } => {
                format!(
                    "Insert:{},what={}{}",
                    self.place(to, level),
                    what.number(),
                    spelt_attributes(PieceAttributes::state(state))
                )
            }
            Action::Remove { at, level } => format!("Remove:{}", self.place(at, level)),
            Action::RemoveLater { at } => format!("Remove:{},applied=false", self.place(at, Level::TOP)),
            Action::Promote { at, what } => format!("Promote:{},what={}", self.place(at, Level::TOP), what.number()),
            Action::Select { from, to } => return vec![self.selection(from, Level::TOP, to)],
            Action::SetCount { at, what, count } => {
                format!("SetCount:{},what={},count={count}", self.place(at, Level::TOP), what.number())
            }
            Action::SetAttributes { at, level, attributes } => {
                let set = |(name, key, mark)| format!("Set{name}:{},{key}={mark}", self.place(at, level));
                return each_attribute(attributes).map(set).collect();
            }
            Action::SetNext(player) => format!("SetNextPlayer:player={}", player.0),
            Action::SetRegister(Register::Var, value) => format!("SetTemp:temp={value}"),
            Action::SetRegister(Register::Counter, value) => format!("SetCounter:counter={value}"),
            Action::SetRegister(Register::DiceEqual, value) => format!("SetDiceAllEqual:value={}", value != 0),
            Action::SetSeat(player, field, value) => match field {
                SeatField::Score => format!("SetScore:player={},score={value}", player.0),
                SeatField::Value => format!("SetValueOfPlayer:player={},value={value}", player.0),
                SeatField::Amount => format!("SetAmount:player={},amount={value}", player.0),
                SeatField::Team => format!("AddPlayerToTeam:team={value},player={}", player.0),
            },
            Action::AddScore(player, points) => format!("SetScore:player={},score={points},add=true", player.0),
            // Ludii never reads the name of the event, so the engine does not keep it.
            Action::Trigger(player) => format!("Trigger:event=Event,player={}", player.0),
            Action::Swap(a, b) => format!("Swap:player1={},player2={}", a.min(b).0, a.max(b).0),
            Action::SetVariable(variable, value) => return Vec::from_iter(self.setting(variable, value)),
            Action::Remember(list, value) | Action::RememberOnce(list, value) => match self.key(list) {
                "pending" if value == 1 => "SetPending:".into(),
                "pending" => format!("SetPending:value={value}"),
                "propositions" => self.utterance("Propose", "proposition", value),
                key => format!("RememberValue:name={},value={value}", list_name(key)),
            },
            Action::Forget(list, value) => format!("ForgetValue:name={},value={value}", list_name(self.key(list))),
            Action::SetDie { die, face } => {
                format!("SetStateAndUpdateDice:site={},state={face}", equipment.dice[usize::from(die)].site.0)
            }
            Action::UseDie { die } => {
                let site = equipment.dice[usize::from(die)].site;
                let first = equipment.container_of(site).first;
                let set =
                    equipment.containers_of_kind(ContainerKind::Dice).take_while(|set| set.first != first).count();
                format!("UseDie:indexHandDice={set},indexDie={},site={}", site.0 - first.0, site.0)
            }
            Action::Custom(id, [first, level, viewers]) => match id.1 {
                CustomKind::Vote => self.utterance("Vote", "vote", first),
                CustomKind::StorePosition => "StoreStateInContext:".into(),
                CustomKind::Note => "Note:".into(),
                CustomKind::HiddenMask(entries) => {
                    return self.hiding(entries, Slot(first as u32), Level(level), viewers);
                }
            },
            Action::SetRegister(..)
            | Action::Between(_)
            | Action::MadeBy(_)
            | Action::Assign { .. }
            | Action::Then(_) => return Vec::new(),
        };
        vec![act]
    }

    pub fn selection(&self, from: Slot, level: Level, to: Slot) -> String {
        if from == to {
            format!("Select:{}", self.site(["typeFrom", "from", "levelFrom"], from, level))
        } else {
            format!("Select:{}", self.ends(from, level, to, Level::TOP))
        }
    }

    /// Ludii takes every site off the board for a cell.
    pub fn locate(&self, slot: Slot) -> (SiteType, Site) {
        let layout = &self.cx.rules.layout;
        let (kind, site) = layout.locate(slot).unwrap_or((SiteType::Cell, Site::OFF));
        let is_on_board = layout.find_space(kind).is_some_and(|space| space.is_on_board(site));
        (if is_on_board { kind } else { SiteType::Cell }, site)
    }

    fn site(&self, [type_key, site_key, level_key]: [&str; 3], slot: Slot, level: Level) -> String {
        let (kind, site) = self.locate(slot);
        let level = if level.is_top() { String::new() } else { format!(",{level_key}={}", level.0) };
        format!("{type_key}={},{site_key}={}{level}", kind.name(), site.0)
    }

    pub fn place(&self, slot: Slot, level: Level) -> String {
        self.site(["type", "to", "level"], slot, level)
    }

    fn ends(&self, from: Slot, from_level: Level, to: Slot, to_level: Level) -> String {
        let from = self.site(["typeFrom", "from", "levelFrom"], from, from_level);
        format!("{from},{}", self.site(["typeTo", "to", "levelTo"], to, to_level))
    }

    /// A move for each seed.
    fn sowing(&self, from: Slot, track: TrackId, after: Stop, count: i32, skips_own: bool) -> Vec<String> {
        let holes = &self.cx.equipment().tracks[track.index()].sites;
        let ahead = holes.iter().cycle().skip(after.index() + 1).map(|hole| Slot(hole.0 as u32));
        let count = count.clamp(0, crate::limits::STORED_ITEMS as i32) as usize;
        let reached = ahead.take(2 * count).filter(|&hole| !(skips_own && hole == from)).take(count);
        reached.flat_map(|to| self.acts(Action::Move { from, to })).collect()
    }

    fn setting(&self, variable: Variable, value: i32) -> Option<String> {
        match self.cx.rules.layout.variable_blocks().find(|&(_, first)| first == variable)?.0 {
            "pot" => Some(format!("SetPot:pot={value}")),
            "trump" => Some(format!("SetTrumpSuit:trumpSuit={value}")),
            key => key.strip_prefix("var:").map(|name| format!("SetVar:name={name},value={value}")),
        }
    }

    fn key(&self, list: List) -> &str {
        self.cx.rules.layout.lists().find(|&(_, known)| known == list).map_or("", |(key, _)| key)
    }

    fn utterance(&self, name: &str, key: &str, message: i32) -> String {
        let text = &self.cx.rules.messages[message as usize];
        let number = self.messages.iter().position(|known| known == text).unwrap_or_default();
        format!("{name}:{key}={text},{key}Int={number}")
    }

    fn hiding(&self, entries: u8, slot: Slot, level: Level, viewers: i32) -> Vec<String> {
        let (place, hides) = (self.place(slot, level), viewers >= 0);
        let viewers = PlayerSet(if hides { viewers } else { !viewers } as u32);
        let facts = (0..).zip(MASK_ENTRIES).filter(|(entry, _)| entries >> entry & 1 == 1).map(|(_, fact)| fact);
        let pairs = facts.flat_map(|fact| viewers.iter().map(move |viewer| (fact, viewer.0)));
        pairs.map(|(fact, viewer)| format!("SetHidden{fact}:{place},who={viewer},value={hides}")).collect()
    }
}

/// The texts of votes and proposals as Ludii numbers them: first those in the game's end rules, and then the others.
pub fn message_order(game: &Game) -> Vec<String> {
    let messages = &game.rules().messages;
    if messages.len() < 2 {
        return messages.clone();
    }
    let selection = Selection { options: game.loaded.options.iter().map(ToString::to_string).collect(), ruleset: None };
    let expanded = game.loaded.description.expand(&selection, &mut game.sources().clone(), &mut Vec::new());
    let end = expanded.as_ref().and_then(|expanded| clause(clause(&expanded.game, "rules")?, "end"));
    let mut first = Vec::new();
    end.inspect(|end| gather_questions(end, &mut first));
    let mut seen = FxHashSet::default();
    first
        .into_iter()
        .chain(messages.iter().map(String::as_str))
        .filter(|&text| seen.insert(text))
        .map(str::to_owned)
        .collect()
}

fn clause<'t>(term: &'t Term, name: &str) -> Option<&'t Term> {
    let TermKind::Call { args, .. } = &term.kind else { return None };
    args.iter().find(|arg| matches!(&arg.kind, TermKind::Call { head, .. } if *head.text == *name))
}

/// The texts of each `(is Decided …)` and `(is Proposed …)`.
fn gather_questions<'t>(term: &'t Term, texts: &mut Vec<&'t str>) {
    let (TermKind::Call { args: terms, .. } | TermKind::List(terms)) = &term.kind else { return };
    match &terms[..] {
        [Term { kind: TermKind::Word(word), .. }, Term { kind: TermKind::Text(text), .. }]
            if matches!(&**word, "Decided" | "Proposed") =>
        {
            texts.push(text);
        }
        _ => terms.iter().for_each(|term| gather_questions(term, texts)),
    }
}

/// The attributes that are set, each with its name and its key.
fn each_attribute(
    PieceAttributes { state, value, rotation }: PieceAttributes,
) -> impl Iterator<Item = (&'static str, &'static str, i32)> {
    let attributes = [("State", "state", state), ("Rotation", "rotation", rotation), ("Value", "value", value)];
    attributes.into_iter().filter(|&(.., mark)| mark != PieceAttributes::KEEP)
}

fn spelt_attributes(attributes: PieceAttributes) -> String {
    each_attribute(attributes).map(|(_, key, mark)| format!(",{key}={mark}")).collect()
}

fn list_name(key: &str) -> &str {
    key.strip_prefix("remembered:").unwrap_or("null")
}
