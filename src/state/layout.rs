//! Where each part of a position is kept. Only what a game uses gets a place.

use rustc_hash::FxHashMap;

use crate::board::{Site, SiteType};
use crate::equipment::{Equipment, Piece, Player};

/// The storage for one site of one type. A site of the board's default type, or off the board, has its own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// Always empty; writes to it are lost.
    pub const NOWHERE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Turns the site numbers of one type into slots. Sites off the board are reached through every type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Space {
    pub site_type: SiteType,
    /// A multiple of 64, so that a plane of this space is whole words.
    pub(super) offset: u32,
    /// The sites below this are at `offset`.
    pub(super) direct: u32,
    on_board: u32,
    off_board: (u32, u32),
}

impl Space {
    #[inline(always)]
    pub fn slot(self, site: Site) -> Slot {
        let site = site.0 as u32;
        if site < self.direct {
            Slot(site + self.offset)
        } else if (self.off_board.0..self.off_board.1).contains(&site) {
            Slot(site)
        } else {
            Slot::NOWHERE
        }
    }

    #[inline(always)]
    pub fn is_on_board(self, site: Site) -> bool {
        (site.0 as u32) < self.on_board
    }

    /// On the board, or in a container beside it.
    #[inline(always)]
    pub fn has(self, site: Site) -> bool {
        self.is_on_board(site) || (self.off_board.0..self.off_board.1).contains(&(site.0 as u32))
    }

    /// The same space, in which every site off the board is empty.
    pub fn without_hands(self) -> Self {
        Self { direct: self.on_board, off_board: (0, 0), ..self }
    }

    /// Whether the planes of this space cover the sites off the board too.
    pub fn is_default(self) -> bool {
        self.offset == 0
    }

    /// How many sites have a slot, if they are all the sites up to some number.
    pub fn slots(self) -> Option<usize> {
        (self.off_board.1 <= self.direct).then_some(self.direct as usize)
    }

    /// Whether the sites are all the numbers up to the last one off the board, and each is its own slot.
    pub fn is_gapless(self) -> bool {
        self.is_default() && self.on_board == self.off_board.0 && self.off_board.1 == self.direct
    }

    pub fn board_sites(self) -> impl Iterator<Item = Site> {
        (0..self.on_board as i32).map(Site)
    }

    /// Every site that the planes of this space cover.
    pub fn sites(self) -> impl Iterator<Item = Site> {
        (0..self.direct as i32).map(Site).filter(move |&site| self.has(site))
    }
}

/// One bit for each slot, about the top piece there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane(pub(super) u32);

impl Plane {
    /// Nobody, sixteen players and the shared owner.
    const OWNERS: u32 = 18;
    /// A count above zero. A sown hole can have one without a piece, and so does a cell under a large piece.
    pub const OCCUPIED: Self = Self(0);
    /// No site at all.
    pub const NONE: Self = Self(1);
    const FIRST_OWNER: u32 = 2;

    pub fn number(self) -> usize {
        self.0 as usize
    }

    /// Occupied sites only, for nobody too.
    #[inline(always)]
    pub fn owner(player: Player) -> Self {
        if (player.0 as u32) < Self::OWNERS { Self(Self::FIRST_OWNER + player.0 as u32) } else { Self::NONE }
    }

    #[inline(always)]
    pub(super) fn owner_of(piece: super::Contents) -> Self {
        Self(Self::FIRST_OWNER + u32::from(piece.who))
    }

    /// Occupied sites only, for no piece too.
    #[inline(always)]
    pub fn piece(piece: Piece) -> Self {
        Self(Self::FIRST_OWNER + Self::OWNERS + u32::from(piece.0))
    }

    #[inline(always)]
    pub fn piece_numbered(number: i32) -> Self {
        u16::try_from(number).map_or(Self::NONE, |number| Self::piece(Piece(number)))
    }
}

/// A number that the rules keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub(super) u32);

impl Variable {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// An element of the block that starts here.
    #[inline]
    pub fn nth(self, index: usize) -> Self {
        Self(self.0 + index as u32)
    }
}

/// A list of numbers that the rules keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List(pub(super) u32);

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// How many first slots have stacks whose levels are kept as bits too, for lines across levels.
    pub roomy_slots: usize,
    pub slots: usize,
    pub(super) pieces: usize,
    pub(super) players: usize,
    pub(super) initial_variables: Vec<i32>,
    spaces: Vec<Space>,
    variables: FxHashMap<String, Variable>,
    lists: FxHashMap<String, List>,
}

impl Layout {
    pub fn new(equipment: &Equipment) -> Self {
        let mut layout = Self { pieces: equipment.pieces.len(), players: equipment.players, ..Self::default() };
        layout.space(equipment, equipment.default_type());
        layout
    }

    /// Makes room for a type of site on its first use.
    pub fn space(&mut self, equipment: &Equipment, site_type: SiteType) -> Space {
        if let Some(space) = self.find_space(site_type) {
            return space;
        }
        let off_board = equipment.off_board();
        let on_board = equipment.topology.layer(site_type).len();
        let direct = if self.spaces.is_empty() { off_board.end.max(1) } else { on_board };
        let offset = self.slots.next_multiple_of(64);
        self.slots = offset + direct;
        let space = Space {
            site_type,
            offset: offset as u32,
            direct: direct as u32,
            on_board: on_board as u32,
            off_board: (off_board.start as u32, off_board.end as u32),
        };
        self.spaces.push(space);
        space
    }

    pub fn find_space(&self, site_type: SiteType) -> Option<Space> {
        self.spaces.iter().copied().find(|space| space.site_type == site_type)
    }

    #[inline(always)]
    pub fn own_space(&self) -> Space {
        self.spaces[0]
    }

    /// The types of site that the game uses, the default first.
    pub fn spaces(&self) -> &[Space] {
        &self.spaces
    }

    /// The type and number behind a slot.
    #[inline]
    pub fn locate(&self, slot: Slot) -> Option<(SiteType, Site)> {
        let space = self.spaces.iter().find(|space| slot.0.wrapping_sub(space.offset) < space.direct)?;
        Some((space.site_type, Site((slot.0 - space.offset) as i32)))
    }

    #[inline]
    pub fn site(&self, slot: Slot) -> Site {
        self.locate(slot).map_or(Site::OFF, |(_, site)| site)
    }

    /// The steps of work that copying a state counts for.
    #[inline]
    pub fn copy_cost(&self) -> i64 {
        1 + (self.slots + self.initial_variables.len()) as i64 / 128
    }

    /// A block of `len` numbers, made on the first use of its key.
    pub fn variables(&mut self, key: &str, len: usize, initial: i32) -> Variable {
        *self.variables.entry(key.to_owned()).or_insert_with(|| {
            let first = self.initial_variables.len();
            self.initial_variables.resize(first + len, initial);
            Variable(first as u32)
        })
    }

    pub fn find_variable(&self, key: &str) -> Option<Variable> {
        self.variables.get(key).copied()
    }

    /// The key of each block of variables, and the first of them.
    pub fn variable_blocks(&self) -> impl Iterator<Item = (&str, Variable)> {
        self.variables.iter().map(|(key, &first)| (key.as_str(), first))
    }

    /// A list, made on the first use of its key.
    pub fn list(&mut self, key: &str) -> List {
        let next = List(self.lists.len() as u32);
        *self.lists.entry(key.to_owned()).or_insert(next)
    }

    pub fn lists(&self) -> impl Iterator<Item = (&str, List)> {
        self.lists.iter().map(|(key, &list)| (key.as_str(), list))
    }
}
