//! All moves as first, for GRAVE (Cazenave, 2015): how a player has fared in the playouts that gave them a site.
//!
//! It is read off the last position, so playouts need keep no record of their moves.

use crate::board::Site;
use crate::engine::Cx;
use crate::search::Payoffs;
use crate::search::sandbox::Sandbox;
use crate::state::Plane;

/// Until a node's table has this many playouts, that of an ancestor stands in.
const RIPE: u32 = 30;

/// The figures of one node.
#[derive(Clone, Copy)]
pub struct Table(u32);

#[derive(Clone, Copy, Default)]
pub struct Record {
    pub payoff: f32,
    pub playouts: f32,
}

#[derive(Default)]
pub struct Amaf {
    /// By table, then by colour, then by site.
    records: Vec<Record>,
    playouts: Vec<u32>,
    sites: usize,
    colours: usize,
}

impl Amaf {
    pub fn clear(&mut self) {
        self.records.clear();
        self.playouts.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.records)
    }

    pub fn add_table(&mut self, cx: &Cx<'_>) -> Table {
        (self.sites, self.colours) = (cx.equipment().board().len(), cx.equipment().players);
        self.records.resize(self.records.len() + self.colours * self.sites, Record::default());
        self.playouts.push(0);
        Table(self.playouts.len() as u32 - 1)
    }

    #[inline]
    pub fn ripe(&self, table: Option<Table>) -> Option<Table> {
        table.filter(|table| self.playouts[table.0 as usize] >= RIPE)
    }

    /// By site. Colours count from 0.
    #[inline]
    pub fn records(&self, table: Table, colour: usize) -> &[Record] {
        &self.records[(table.0 as usize * self.colours + colour.min(self.colours - 1)) * self.sites..][..self.sites]
    }

    #[inline]
    pub fn credit(&mut self, table: Table, Sandbox { cx, seating, .. }: &Sandbox<'_>, payoffs: &Payoffs) {
        self.playouts[table.0 as usize] += 1;
        let tables = self.records[table.0 as usize * self.colours * self.sites..].chunks_exact_mut(self.sites.max(1));
        for (records, player) in tables.zip(cx.equipment().all_players().iter()) {
            let payoff = payoffs.0[seating.seat_of(player, cx)];
            for Site(site) in &cx.state.pieces.plane(Plane::owner(player), cx.rules.layout.own_space()) {
                let Some(record) = records.get_mut(site as usize) else { break };
                *record = Record { payoff: record.payoff + payoff, playouts: record.playouts + 1.0 };
            }
        }
    }
}
