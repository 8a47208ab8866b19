//! The board, and the hands, dice and decks beside it.

use super::Player;
use crate::board::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerKind {
    Board,
    Hand,
    Dice,
    Deck,
}

#[derive(Clone, Debug)]
pub struct Container {
    pub name: String,
    pub kind: ContainerKind,
    pub owner: Player,
    pub first: Site,
    pub len: usize,
}

impl Container {
    pub fn holds(&self, site: Site) -> bool {
        site >= self.first && site.index() < self.first.index() + self.len
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> + use<> {
        (self.first.0..self.first.0 + self.len as i32).map(Site)
    }
}
