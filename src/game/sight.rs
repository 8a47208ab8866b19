//! What one player can see of a position.

use crate::board::{Site, SiteType};
use crate::engine::{Action, Cx};
use crate::equipment::{Piece, Player};
use crate::state::{Contents, Field, HiddenMask, PieceAttributes, Slot};

/// A pile, or one level of a stack, without what is hidden.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    pub what: Option<Piece>,
    pub who: Option<Player>,
    /// 1 if it is hidden.
    pub count: i32,
    /// Each is 0 if it is hidden.
    pub attributes: PieceAttributes,
}

/// A die as the mover finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    pub pips: i32,
    pub used: bool,
}

#[derive(Clone, Copy)]
pub struct Sight<'a, 'r> {
    pub cx: &'a Cx<'r>,
    /// With none, nothing is hidden.
    pub viewer: Option<Player>,
}

impl Seen {
    /// 0 for a kind or an owner that is hidden.
    pub fn field(self, field: Field) -> i32 {
        match field {
            Field::What => self.what.map_or(0, Piece::number),
            Field::Who => self.who.map_or(0, |who| who.0),
            Field::Count => self.count,
            Field::State => self.attributes.state,
            Field::Value => self.attributes.value,
            Field::Rotation => self.attributes.rotation,
        }
    }
}

impl<'a> Sight<'a, '_> {
    /// Whether the viewer sees an entry of a piece's [`crate::state::HiddenMask`].
    fn shows(self, slot: Slot, level: usize, entry: usize) -> bool {
        let mask = self.cx.state.hidden_masks().get(&(slot, level as i32)).zip(self.viewer);
        mask.is_none_or(|(mask, viewer)| !mask[entry].contains(viewer))
    }

    /// None if the whole piece is hidden.
    fn see(self, slot: Slot, level: usize, contents: Contents) -> Option<Seen> {
        let shows_field = |field: Field| self.shows(slot, level, 1 + field as usize);
        let or_zero = |field| if shows_field(field) { contents.field(field) } else { 0 };
        self.shows(slot, level, 0).then(|| Seen {
            // A piece's kind would give its owner away.
            what: (shows_field(Field::What) && shows_field(Field::Who)).then_some(contents.what),
            who: shows_field(Field::Who).then(|| contents.who()),
            count: or_zero(Field::Count).max(1),
            attributes: PieceAttributes {
                state: or_zero(Field::State),
                value: or_zero(Field::Value),
                rotation: or_zero(Field::Rotation),
            },
        })
    }

    /// What is in a slot, from the bottom up.
    pub fn levels(self, slot: Slot) -> impl DoubleEndedIterator<Item = Seen> {
        let levels = self.cx.state.pieces.stack(slot).iter().enumerate();
        levels.filter_map(move |(level, &contents)| self.see(slot, level, contents))
    }

    /// For each of those levels, who cannot see which part of it.
    pub fn masks(self, slot: Slot) -> impl Iterator<Item = Option<HiddenMask>> {
        let levels = (0..self.cx.state.pieces.stack(slot).len()).filter(move |&level| self.shows(slot, level, 0));
        levels.map(move |level| self.cx.state.hidden_masks().get(&(slot, level as i32)).copied())
    }

    /// The highest piece in sight. An empty site may have attributes too.
    pub fn top(self, slot: Slot) -> Seen {
        let bare =
            Some(self.cx.state.pieces.top(slot)).filter(|top| top.is_empty()).and_then(|top| self.see(slot, 0, top));
        let attributes = bare.map_or(Contents::EMPTY.attributes(), |bare| bare.attributes);
        self.levels(slot).next_back().unwrap_or(Seen { what: None, who: None, count: 0, attributes })
    }

    pub fn at(self, kind: SiteType, site: Site) -> Vec<Seen> {
        self.levels(self.cx.rules.layout.find_space(kind).map_or(Slot::NOWHERE, |space| space.slot(site))).collect()
    }

    /// Every site with something to see, on the board and off it.
    pub fn occupied(self) -> Vec<(SiteType, Site, Vec<Seen>)> {
        let spaces = self.cx.rules.layout.spaces().iter();
        let sites = spaces.flat_map(|space| space.sites().map(|site| (space.site_type, site)));
        let is_die = |site| self.cx.equipment().dice.iter().any(|die| die.site == site);
        let pieces = sites.filter(|&(kind, site)| kind != self.cx.equipment().default_type() || !is_die(site));
        pieces.map(|(kind, site)| (kind, site, self.at(kind, site))).filter(|(_, _, seen)| !seen.is_empty()).collect()
    }

    /// The dice that are in sight.
    pub fn dice(self) -> Vec<Face> {
        self.faces().flatten().collect()
    }

    /// The roll that the legal moves all begin with, if they do.
    pub fn roll(self) -> &'a [Action] {
        let cx = self.cx;
        let roll_of = |&head| {
            let actions = cx.list.actions(head);
            &actions[..actions.iter().take_while(|action| matches!(action, Action::SetDie { .. })).count()]
        };
        let mut rolls = cx.list.all().iter().map(roll_of);
        rolls.next().filter(|&first| rolls.all(|other| other == first)).unwrap_or_default()
    }

    /// Each die after that roll, unless it is hidden.
    pub fn faces(self) -> impl Iterator<Item = Option<Face>> {
        let (cx, equipment, roll) = (self.cx, self.cx.equipment(), self.roll());
        let face = move |(number, die): (usize, &crate::equipment::Die)| {
            let rolled = roll.iter().rev().find_map(|action| match *action {
                Action::SetDie { die, face } if usize::from(die) == number => Some(usize::from(face)),
                _ => None,
            });
            let slot = Slot(die.site.0 as u32);
            let index = rolled.unwrap_or_else(|| cx.state.pieces.top(slot).state as usize);
            let pips = equipment.piece(die.piece).faces.get(index).copied().unwrap_or(0);
            let spent = cx.rules.stores.dice.is_some_and(|values| cx.state.variable(values.nth(number)) == 0);
            let is_in_sight = self.shows(slot, 0, 0) && self.shows(slot, 0, 1 + Field::State as usize);
            is_in_sight.then_some(Face { pips, used: rolled.is_none() && spent && pips != 0 })
        };
        equipment.dice.iter().enumerate().map(face)
    }
}
