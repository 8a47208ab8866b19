//! Actions in words.

use super::Debugger;
use super::memory::{list_name, variable_name};
use super::step::Step;
use super::words::Words;
use crate::engine::{Action, CustomKind, Cx, SeatField, Traits};
use crate::equipment::Piece;
use crate::ir::MovesOp;
use crate::source::Origin;
use crate::state::{Chance, Contents, Level, PieceAttributes, Register, Slot, State};
use crate::view::text::is_sowing;

/// An action that was performed.
pub struct Act<'s> {
    pub action: Action,
    /// From the outermost rule that led to it down to the one that wrote it. Empty for the engine's own.
    pub path: Vec<&'s Step>,
    pub is_consequence: bool,
}

impl Act<'_> {
    /// The sowing that it drops a seed for.
    pub fn sowing(&self) -> Option<&Step> {
        self.path
            .last()
            .copied()
            .filter(|rule| matches!(rule.moves_op(), Some(MovesOp::Sow(_))) && self.action.ends().is_some())
    }
}

/// Who would want to know of a deed.
#[derive(Clone, Copy, PartialEq)]
pub enum Interest {
    /// It is the rules' own business, or goes without saying.
    Author,
    Players,
    /// The players, who know it as a lap.
    Sowing,
    /// The players; and the author, for whom it is likely to be a surprise.
    Loss,
    /// The author alone, for the same reason.
    Standstill,
}

impl Interest {
    pub fn is_public(self) -> bool {
        !matches!(self, Self::Author | Self::Standstill)
    }

    /// What to tell an author who may not have meant it.
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self::Loss => Some("A piece lands on one that is no enemy, and a site holds only one kind."),
            Self::Standstill => Some(
                "This moves nothing. Within its `to`, `(from)` is the site that this rule itself starts from, \
                 and not that of the move around it.",
            ),
            _ => None,
        }
    }
}

pub struct Deed {
    /// It follows the mover's name: "captures 5 from e2".
    pub text: String,
    /// Of its first action in the log.
    pub place: usize,
    pub rule: Option<Origin>,
    pub interest: Interest,
}

/// Tells each action as it found the position. The seeds of one sowing are one deed.
pub fn deeds(debugger: &Debugger, before: &Cx<'_>, acts: &[Act<'_>]) -> Vec<Deed> {
    let mut cx = Cx::new(before.rules, State::blank(), Chance::seeded(0));
    cx.restore(&before.position());
    let (mut deeds, mut place) = (Vec::new(), 0);
    let is_one_sowing = |a: &Act<'_>, b: &Act<'_>| a.sowing().zip(b.sowing()).is_some_and(|(a, b)| std::ptr::eq(a, b));
    let is_one_roll = |a: &Act<'_>, b: &Act<'_>| [a, b].iter().all(|act| matches!(act.action, Action::SetDie { .. }));
    for run in acts.chunk_by(|a, b| is_one_sowing(a, b) || is_one_roll(a, b)) {
        let teller = Teller { debugger, words: debugger.words(), cx: &cx };
        let told = match run[0].action {
            _ if run[0].sowing().is_some() => teller.sowing(run).map(|text| (text, Interest::Sowing)),
            Action::SetDie { .. } => Some((teller.roll(run), Interest::Author)),
            action => teller.tell(action),
        };
        let rule = run[0].path.last().map(|rule| rule.origin());
        deeds.extend(told.map(|(text, interest)| Deed { text, place, rule, interest }));
        place += run.len();
        if cx.guarded(|cx| run.iter().for_each(|act| cx.perform(act.action))).is_err() {
            break;
        }
    }
    deeds
}

struct Teller<'a, 'r> {
    debugger: &'a Debugger,
    words: Words<'a>,
    cx: &'a Cx<'r>,
}

impl Teller<'_, '_> {
    fn sowing(&self, run: &[Act<'_>]) -> Option<String> {
        let seeds = |act: &Act<'_>| if let Action::MoveMany { count, .. } = act.action { i64::from(count) } else { 1 };
        let (from, last) = (run.first()?.action.ends()?[0].0, run.last()?.action.ends()?[1].0);
        Some(format!(
            "sows {} from {}, lands in {}",
            run.iter().map(seeds).sum::<i64>(),
            self.words.slot(from),
            self.words.slot(last)
        ))
    }

    fn roll(&self, run: &[Act<'_>]) -> String {
        let equipment = self.cx.equipment();
        let pips = |act: &Act<'_>| {
            let Action::SetDie { die, face } = act.action else { return None };
            equipment
                .piece(equipment.dice.get(usize::from(die))?.piece)
                .faces
                .get(usize::from(face))
                .map(|pips| format!(" [{pips}]"))
        };
        format!("rolls{}", run.iter().filter_map(pips).collect::<String>())
    }

    fn top(&self, slot: Slot) -> Contents {
        self.cx.state.pieces.top(slot)
    }

    fn is_seed(&self, what: Piece) -> bool {
        is_sowing(self.words.game) && !self.cx.equipment().all_players().contains(self.cx.equipment().piece(what).owner)
    }

    /// Seeds are a bare number.
    fn pieces(&self, what: Piece, count: i32) -> String {
        match count {
            _ if self.is_seed(what) => count.to_string(),
            ..=1 => self.words.piece(what),
            _ => format!("{count} {}", self.words.piece(what)),
        }
    }

    fn is_enemy(&self, pile: Contents) -> bool {
        self.cx.equipment().all_players().contains(pile.who()) && !self.cx.friends().contains(pile.who())
    }

    fn transfer(&self, from: Slot, to: Slot, what: Piece, count: i32) -> Option<(String, Interest)> {
        let (source, target, pieces) = (self.top(from), self.top(to), self.pieces(what, count));
        let (start, end) = (self.words.slot(from), self.words.slot(to));
        if source.is_empty() {
            return None;
        }
        if from == to {
            return Some((format!("moves {pieces} from {start} to {end}, where it is already"), Interest::Standstill));
        }
        let hand = self
            .cx
            .rules
            .layout
            .locate(to)
            .filter(|&(kind, site)| !self.words.game.site_names().is_on_board(kind, site));
        let is_taken = hand.is_some_and(|(_, site)| self.cx.equipment().container_of(site).owner == self.cx.mover())
            && source.who() != self.cx.mover();
        let replaces = !self.cx.rules.has(Traits::STACKING) && target.what != Piece::NONE && target.what != what;
        let text = match () {
            () if is_taken => format!("captures {pieces} from {start}"),
            () if replaces && self.is_enemy(target) => format!(
                "moves {pieces} from {start} to {end}, which captures {}",
                self.pieces(target.what, target.count)
            ),
            () if replaces => {
                let lost = self.pieces(target.what, target.count);
                return Some((
                    format!("moves {pieces} from {start} to {end}, which destroys the {lost} there"),
                    Interest::Loss,
                ));
            }
            () => format!("moves {pieces} from {start} to {end}"),
        };
        Some((text, Interest::Players))
    }

    fn tell(&self, action: Action) -> Option<(String, Interest)> {
        let (words, is_stacking) = (self.words, self.cx.state.pieces.is_stacking());
        let (public, private) = (|text| Some((text, Interest::Players)), |text| Some((text, Interest::Author)));
        let layout = &self.cx.rules.layout;
        match action {
            Action::Move { from, to } | Action::MoveWithAttributes { from, to, .. } => {
                self.transfer(from, to, self.top(from).what, 1)
            }
            Action::MoveLevel { from, to, from_level, .. } => {
                self.transfer(from, to, self.cx.state.pieces.at(from, from_level).what, 1)
            }
            Action::MoveMany { from, to, count } => {
                self.transfer(from, to, self.top(from).what, count).filter(|_| count > 0)
            }
            Action::MoveStack { from, to, .. } => {
                public(format!("moves the stack on {} to {}", words.slot(from), words.slot(to)))
            }
            Action::Copy { from, to } => {
                public(format!("copies {} to {}", words.piece(self.top(from).what), words.slot(to)))
            }
            Action::Sow { from, count, .. } => {
                Some((format!("sows {count} from {}", words.slot(from)), Interest::Sowing))
            }
            Action::Add { to, what, count, .. } => {
                public(format!("adds {} to {}", self.pieces(what, count), words.slot(to)))
            }
            Action::Insert { to, what, .. } => public(format!("adds {} to {}", words.piece(what), words.slot(to))),
            Action::Remove { at, level } => {
                let pile = self.cx.state.pieces.at(at, if is_stacking { level } else { Level::TOP });
                let verb = if self.is_enemy(pile) || self.is_seed(pile.what) { "captures" } else { "removes" };
                let pieces = self.pieces(pile.what, if is_stacking { 1 } else { pile.count });
                public(format!("{verb} {pieces} from {}", words.slot(at))).filter(|_| !pile.is_empty())
            }
            Action::RemoveLater { at } => {
                public(format!("marks {} on {} for removal", words.piece(self.top(at).what), words.slot(at)))
            }
            Action::Promote { at, what } => public(format!("promotes {} to {}", words.slot(at), words.piece(what))),
            Action::Select { from, to } if from == to => private(format!("selects {}", words.slot(from))),
            Action::Select { from, to } => private(format!("selects {} and {}", words.slot(from), words.slot(to))),
            Action::SetCount { at, count, .. } => public(format!("sets the count on {} to {count}", words.slot(at))),
            Action::SetAttributes { at, attributes: PieceAttributes { state, value, rotation }, .. } => {
                let set = [("state", state), ("value", value), ("rotation", rotation)]
                    .into_iter()
                    .filter(|&(_, to)| to != PieceAttributes::KEEP);
                let set: Vec<String> =
                    set.map(|(name, to)| format!("the {name} on {} to {to}", words.slot(at))).collect();
                private(format!("sets {}", set.join(" and "))).filter(|_| !set.is_empty())
            }
            Action::SetNext(player) if player == self.cx.mover() => private("moves again".into()),
            Action::SetNext(player) => private(format!("makes Player {} the next to move", player.0)),
            Action::SetRegister(register @ (Register::Counter | Register::Var), value) => {
                private(format!("sets the {} to {value}", format!("{register:?}").to_lowercase()))
            }
            Action::SetSeat(player, SeatField::Score, score) => {
                self.tell(Action::AddScore(player, score.wrapping_sub(self.cx.state.seat(player).score)))
            }
            Action::SetSeat(player, field, value) => {
                private(format!("sets Player {}'s {} to {value}", player.0, format!("{field:?}").to_lowercase()))
            }
            Action::AddScore(_, 0) => None,
            Action::AddScore(player, points) if player == self.cx.mover() => public(format!("scores {points}")),
            Action::AddScore(player, points) => public(format!("scores {points} for Player {}", player.0)),
            Action::Trigger(player) => private(format!("triggers Player {}", player.0)),
            Action::Swap(a, b) => private(format!("swaps Players {} and {}", a.0, b.0)),
            Action::SetVariable(variable, value) => {
                private(format!("sets {} to {value}", variable_name(layout, variable)?))
            }
            Action::Remember(list, value) | Action::RememberOnce(list, value) => {
                private(format!("adds {value} to {}", list_name(layout, list)?))
            }
            Action::Forget(list, value) => private(format!("takes {value} out of {}", list_name(layout, list)?)),
            Action::UseDie { die } => private(format!("uses die {}", die + 1)),
            Action::Custom(id, [first, second, _]) => private(match id.1 {
                CustomKind::Vote => format!("votes \"{}\"", self.cx.rules.messages.get(first as usize)?),
                CustomKind::HiddenMask(_) => format!("changes who can see {}", words.slot(Slot(first as u32))),
                CustomKind::StorePosition => "remembers the position".into(),
                CustomKind::Note => {
                    format!("tells Player {}: {}", first, words.sentence(&self.debugger.recorder.note(second)))
                }
            }),
            Action::SetRegister(..)
            | Action::SetDie { .. }
            | Action::Between(_)
            | Action::MadeBy(_)
            | Action::Then(_) => None,
            Action::Assign { at, value: None } => private(format!("clears {}", words.slot(at))),
            Action::Assign { at, value: Some(value) } => private(format!("sets {} to {}", words.slot(at), value.0)),
        }
    }
}
