//! The kinds of board.

use std::ops::RangeInclusive;

use super::tracks::{Loops, TrackPlan};
use super::{Item, too_many, within};
use crate::board::graph::Basis;
use crate::board::graph::shapes::{self, Stores};
use crate::board::{Graph, Topology};
use crate::equipment::{Equipment, Track};
use crate::limits;
use crate::ludemes::graph::GraphPlan;
use crate::ludemes::graph::numbers::Dim;
use crate::ludemes::prelude::*;

pub struct BoardPlan {
    origin: Origin,
    graph: Graph,
    used: SiteType,
    tracks: Vec<TrackPlan>,
    loops: Option<Loops>,
    boardless: bool,
    pub(super) large_stack: bool,
    values: Vec<Values>,
}

pub struct Values(SiteType, RangeInclusive<i32>);

kinds! { Values: "range of values" }

keywords! { impl Stores: "store" { Inner, None, Outer } }
keywords! { enum Tiling: "tiling" { Hexagonal, Square, Triangular } }

impl BoardPlan {
    fn new(b: &Builder, graph: Graph, used: SiteType, large_stack: Option<bool>) -> Lowered<Self> {
        Topology::admit(&graph)?;
        let large_stack = large_stack.unwrap_or(false);
        Ok(Self {
            origin: b.origin(),
            graph,
            used,
            tracks: Vec::new(),
            loops: None,
            boardless: false,
            large_stack,
            values: Vec::new(),
        })
    }

    fn planned(b: &mut Builder, plan: &GraphPlan, used: SiteType, large_stack: Option<bool>) -> Lowered<Self> {
        let (graph, mut warnings) = plan.build(used)?;
        b.diagnostics.append(&mut warnings);
        Self::new(b, graph, used, large_stack)
    }

    fn with_tracks(self, tracks: Option<OneOrMany<TrackPlan>>) -> Item {
        Item::Board(Self { tracks: tracks.map_or(Vec::new(), |tracks| tracks.0), ..self })
    }

    /// The board, with nothing on it or beside it yet.
    pub(super) fn build(&self, players: usize, layered: bool) -> Equipment {
        let topology = Topology::new(self.graph.clone(), self.used);
        let topology = if layered { topology.with_ground_grid() } else { topology };
        let values = self.values.iter().map(|Values(on, range)| (*on, range.clone())).collect();
        Equipment { boardless: self.boardless, values, ..Equipment::bare(players, topology) }
    }

    pub(super) fn tracks(&self, b: &mut Builder, equipment: &Equipment) -> Lowered<Vec<Track>> {
        if let Some(loops) = &self.loops {
            return loops.build(equipment, self.origin);
        }
        if self.tracks.len() > limits::TRACKS {
            return Err(too_many("tracks", limits::TRACKS, self.origin));
        }
        let mut stops_left = limits::TRACK_STOPS;
        self.tracks.iter().map(|plan| plan.build(b, equipment, &mut stops_left)).collect()
    }
}

ludemes! {
    /// A board made from a graph.
    ///
    /// Example: `(board (square 5) use:Vertex)`
    #[form("board")]
    fn board(b,
        graph: GraphPlan,
        tracks: Option<OneOrMany<TrackPlan>>,
        values: Option<OneOrMany<Values>>,
        /// Where pieces stand unless a rule says otherwise; `Cell` if left out.
        #[label("use")] used: Option<SiteType>,
        /// Makes every site a stack.
        #[label("largeStack")] large_stack: Option<bool>,
    ) -> Item {
        let plan = BoardPlan::planned(b, &graph, used.unwrap_or(SiteType::Cell), large_stack)?;
        Ok(BoardPlan { values: values.map_or(Vec::new(), |values| values.0), ..plan }.with_tracks(tracks))
    }

    /// The numbers that the sites of a deduction puzzle may take. In any other game it has no effect.
    ///
    /// Example: `(values Cell (range 1 9))`
    #[form("values")]
    fn values(b, on: SiteType, range: Later<Range>) -> Values {
        if !b.has(Traits::PUZZLE) {
            b.quirk("`values` has no effect outside a deduction puzzle", "remove it");
            return Ok(Values(on, 0..=0));
        }
        let (Range { min, max }, origin) = (range.lower(b)?, range.origin());
        let [min, max] = [min, max].map(|bound| At { value: bound.as_constant().unwrap_or(-1), origin });
        let min = within("the least value", min, 0..=limits::PIECE_TYPES)?;
        Ok(Values(on, min as i32..=within("the greatest value", max, min..=limits::PIECE_TYPES)? as i32))
    }

    /// Rows of pits, which are vertices. The west store is site 0, the rows follow from the bottom, and the east store is last.
    ///
    /// Example: `(mancalaBoard 2 6 store:None (track "Track" "0,E,N,W" loop:True))`
    #[form("mancalaBoard")]
    fn mancala_board(b,
        /// From 2 to 6.
        rows: i32,
        columns: i32,
        /// `Outer` if left out.
        #[label("store")] stores: Option<Stores>,
        /// 2 if left out.
        #[label("numStores")] store_count: Option<i32>,
        /// Makes every site a stack.
        #[label("largeStack")] large_stack: Option<bool>,
        tracks: Option<OneOrMany<TrackPlan>>,
    ) -> Item {
        let (stores, store_count) = (stores.unwrap_or(Stores::Outer), store_count.unwrap_or(2));
        let graph = shapes::mancala(rows, columns, stores, store_count)?;
        if stores == Stores::Inner || store_count != 2 {
            b.quirk(
                &format!("this board is a square of {rows} by {rows} pits, with no stores"),
                "only two outer stores, or none, can be laid out; build any other board with `(board ...)`",
            );
        }
        Ok(BoardPlan::new(b, graph, SiteType::Vertex, large_stack)?.with_tracks(tracks))
    }

    /// A square or triangular board of vertices, whose lines loop round the corners. Each loop is a track in both directions.
    ///
    /// Example: `(surakartaBoard (square 6))`
    #[form("surakartaBoard")]
    fn surakarta_board(b,
        graph: GraphPlan,
        /// As many as fit if left out.
        #[label("loops")] count: Option<i32>,
        /// The row of the first loop; 1 if left out.
        #[label("from")] first: Option<i32>,
        /// Makes every site a stack.
        #[label("largeStack")] large_stack: Option<bool>,
    ) -> Item {
        let loops = Some(Loops { count, first: first.unwrap_or(1) });
        Ok(Item::Board(BoardPlan { loops, ..BoardPlan::planned(b, &graph, SiteType::Vertex, large_stack)? }))
    }

    /// An open table, on which pieces are laid next to one another. It is a large board of cells.
    ///
    /// Example: `(boardless Square 9)`
    #[form("boardless")]
    fn boardless(b,
        tiling: Tiling,
        /// The length of a side: 41 if left out, or 21 for hexagons.
        size: Option<Dim>,
        /// Makes every site a stack.
        #[label("largeStack")] large_stack: Option<bool>,
    ) -> Item {
        let basis = match tiling {
            Tiling::Hexagonal => Basis::Hexagonal,
            Tiling::Square => Basis::Square,
            Tiling::Triangular => Basis::Triangular,
        };
        let graph = shapes::boardless(basis, size.map(|size| size.0))?;
        Ok(Item::Board(BoardPlan { boardless: true, ..BoardPlan::new(b, graph, SiteType::Cell, large_stack)? }))
    }
}
