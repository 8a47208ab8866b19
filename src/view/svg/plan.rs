//! Where each part of the board lies on the page.

use super::canvas::xy;
use crate::board::graph::Graph;
use crate::board::{Layer, Point, Site, SiteType};
use crate::equipment::{Equipment, Player};
use crate::game::Game;
use crate::graphics::{BoardStyle, Graphics, Rgba};
use crate::view::text;

/// The distance between neighbouring sites, in pixels.
pub const PITCH: f64 = 56.0;
/// The distance between pieces that are lined up on a point, and how many are.
pub const POINT_STEP: f64 = 43.0;
pub const PIECES_ON_A_POINT: usize = 5;
/// The height of a board into which pieces are dropped.
pub const COLUMN_HEIGHT: usize = 6;

/// What the sites look like.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Cells,
    /// Vertices, joined by lines.
    Lines,
    Pits,
    /// Two rows of points that face each other, as in backgammon.
    Points,
    /// One row of stacks, seen from the side.
    Columns,
}

pub struct Plan<'g> {
    pub game: &'g Game,
    pub equipment: &'g Equipment,
    pub graphics: &'g Graphics,
    pub surface: Surface,
    /// The part of the board that is shown.
    low: Point,
    high: Point,
    /// Pixels to a unit of the board, across and down.
    scale: [f64; 2],
    /// The levels of a solid board are drawn side by side, this far apart.
    level_stride: f64,
}

/// The usual distance from a site to its nearest neighbour, erring on the small side.
fn spacing(layer: &Layer) -> f64 {
    const SAMPLES: usize = 200;
    let points: Vec<Point> = layer.sites().map(|site| layer.position(site)).collect();
    let nearest = |&at: &Point| {
        let on_level = points.iter().filter(|other| (other.z - at.z).abs() < 1e-6);
        on_level.map(|&other| at.distance(other)).filter(|&gap| gap > 1e-4).reduce(f64::min)
    };
    let mut gaps: Vec<f64> = points.iter().step_by(points.len() / SAMPLES + 1).filter_map(nearest).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    gaps.get(gaps.len() / 10).copied().unwrap_or(1.0)
}

fn surface(game: &Game) -> Surface {
    let equipment = &game.rules().equipment;
    let rows = equipment.board().rows().len();
    match (game.graphics().style, equipment.default_type()) {
        (_, SiteType::Edge) => Surface::Lines,
        (Some(BoardStyle::Backgammon | BoardStyle::Table), _) if rows == 2 => Surface::Points,
        (Some(BoardStyle::Connect4), _) if rows == 1 => Surface::Columns,
        (Some(BoardStyle::Mancala), _) => Surface::Pits,
        (_, SiteType::Cell) => Surface::Cells,
        _ if text::is_sowing(game) => Surface::Pits,
        _ => Surface::Lines,
    }
}

impl<'g> Plan<'g> {
    /// Of an endless table, only the surroundings of the sites `in_play` are shown.
    pub fn new(game: &'g Game, in_play: impl Iterator<Item = Site>) -> Self {
        let (equipment, surface) = (&*game.rules().equipment, surface(game));
        let (board, graph) = (equipment.board(), equipment.topology.graph());
        let is_on_edges = equipment.default_type() == SiteType::Edge;
        let spacing = spacing(if is_on_edges { equipment.topology.layer(SiteType::Vertex) } else { board });
        let bulges = (0..graph.edges.len()).flat_map(|edge| handles(graph, edge)).flatten();
        let [mut low, mut high] = match surface {
            Surface::Cells | Surface::Lines => Point::bounds(graph.positions().chain(bulges)),
            _ => Point::bounds(board.sites().map(|site| board.position(site))),
        };
        if equipment.boardless {
            let (middle, in_play) = (low.lerp(high, 0.5), in_play.filter(|&site| board.contains(site)));
            let mut points = in_play.map(|site| board.position(site)).peekable();
            let [near, far] = if points.peek().is_some() { Point::bounds(points) } else { [middle; 2] };
            (low, high) = (near.map(|at| at - 1.6 * spacing), far.map(|at| at + 1.6 * spacing));
        }
        // Pits need room between them for the arrows of their track.
        let across = if surface == Surface::Pits { 1.16 } else { 1.0 } * PITCH / spacing;
        let between_rows = (2 * PIECES_ON_A_POINT) as f64 * POINT_STEP;
        let down = if surface == Surface::Points { between_rows / (high.y - low.y).max(1e-4) } else { across };
        let is_solid = equipment.default_type() == SiteType::Vertex && board.levels().len() > 1;
        let level_stride = if is_solid { (high.x - low.x) * across + PITCH } else { 0.0 };
        Self { game, equipment, graphics: game.graphics(), surface, low, high, scale: [across, down], level_stride }
    }

    pub fn kind(&self) -> SiteType {
        self.equipment.default_type()
    }

    pub fn graph(&self) -> &'g Graph {
        self.equipment.topology.graph()
    }

    pub fn layer(&self, kind: SiteType) -> &'g Layer {
        self.equipment.topology.layer(kind)
    }

    pub fn has_style(&self, style: BoardStyle) -> bool {
        self.graphics.style == Some(style)
    }

    pub fn uses(&self, form: &str) -> bool {
        self.game.loaded.compiled.forms_used.contains(form)
    }

    /// Neighbours in the order of play differ in lightness, and not only in hue.
    pub fn colour_of(&self, player: Player) -> Rgba {
        const LIGHT: [u32; 8] = [0xfdfdfb, 0xe69f00, 0x56b4e9, 0xf0e442, 0xf4a6c8, 0xa6d854, 0xb9a6f2, 0x8de0d0];
        const DARK: [u32; 8] = [0x2b2b30, 0xb3261e, 0x0a5ea8, 0x00704f, 0x7b3294, 0x7a4a1d, 0x566573, 0xa3195b];
        let usual = match player.index().wrapping_sub(1) {
            _ if !self.equipment.all_players().contains(player) => 0xa9a59d,
            index if index % 2 == 0 => LIGHT[index / 2 % 8],
            index => DARK[index / 2 % 8],
        };
        self.graphics.player_colours.get(&player).copied().unwrap_or(Rgba::hex(usual))
    }

    fn project(&self, at: Point, level: i32) -> Point {
        let x = (at.x - self.low.x) * self.scale[0] + f64::from(level.max(0)) * self.level_stride;
        Point::flat(x, (self.high.y - at.y) * self.scale[1])
    }

    fn level(&self, vertex: usize) -> i32 {
        self.layer(SiteType::Vertex).level(Site::at(vertex))
    }

    pub fn centre(&self, kind: SiteType, site: Site) -> Point {
        let level = if kind == SiteType::Vertex { self.level(site.index()) } else { 0 };
        self.project(self.layer(kind).position(site), level)
    }

    /// The corners of what is shown, without the pieces that hang over them.
    pub fn frame(&self) -> [Point; 2] {
        let last_level = self.equipment.board().levels().len() as i32 - 1;
        let [low, high] = Point::bounds([self.project(self.low, 0), self.project(self.high, last_level)]);
        let height = if self.surface == Surface::Columns { (COLUMN_HEIGHT - 1) as f64 * PITCH } else { 0.0 };
        [low - Point::flat(0.0, height), high]
    }

    /// A large board is shown small, so what is beside it is drawn this many times larger.
    pub fn zoom(&self) -> f64 {
        let [low, high] = self.frame();
        ((high.x - low.x).max(high.y - low.y) / PITCH).round().clamp(10.0, 1000.0) / 10.0
    }

    /// The way that pieces are lined up from a site, on points or in columns.
    pub fn inward(&self, site: Site) -> Point {
        let is_above = self.surface == Surface::Points && self.centre(self.kind(), site).y < POINT_STEP;
        Point::flat(0.0, if is_above { 1.0 } else { -1.0 })
    }

    /// Whether a point is the bar in the middle of a backgammon board.
    pub fn is_bar(&self, site: Site) -> bool {
        let [low, high] = self.frame();
        let is_in_middle = (self.centre(self.kind(), site).x - low.lerp(high, 0.5).x).abs() < 1.0;
        self.surface == Surface::Points && self.has_style(BoardStyle::Backgammon) && is_in_middle
    }

    /// The height of a pit. One that stands alone at the end of several rows is a store, and is as tall as they are.
    pub fn pit_height(&self, site: Site) -> f64 {
        let (board, at, [low, high]) = (self.equipment.board(), self.centre(self.kind(), site), self.frame());
        let is_alone = board.columns().get(board.column(site) as usize).is_some_and(|column| column.len() == 1);
        let is_at_end = (at.x - low.x).min(high.x - at.x) < 1.0 && (at.y - low.lerp(high, 0.5).y).abs() < 1.0;
        let is_store = is_alone && is_at_end && board.rows().len() <= 7;
        0.88 * PITCH + if is_store { (high.y - low.y).min(2.4 * PITCH) } else { 0.0 }
    }

    /// The sites that are in the picture. The rings of a target lie on one another, so the larger cells come first.
    pub fn shown(&self, kind: SiteType) -> Vec<Site> {
        let (layer, inset) = (self.layer(kind), 0.45 * PITCH / self.scale[0]);
        let is_inside = |at: Point| {
            (at.x - self.low.x).min(self.high.x - at.x).min(at.y - self.low.y).min(self.high.y - at.y) > inset
        };
        let mut sites: Vec<Site> =
            layer.sites().filter(|&site| !self.equipment.boardless || is_inside(layer.position(site))).collect();
        if kind == SiteType::Cell {
            sites.sort_by_cached_key(|&cell| {
                let [low, high] = Point::bounds(self.corners(cell));
                -low.distance(high).round() as i64
            });
        }
        sites
    }

    pub fn corners(&self, cell: Site) -> Vec<Point> {
        let vertices = self.graph().faces.get(cell.index()).map_or(&[][..], |face| &face.vertices);
        vertices.iter().map(|&vertex| self.project(self.graph().position(vertex), 0)).collect()
    }

    /// A path along edges, each taken from the vertex that comes with it.
    fn path(&self, legs: impl Iterator<Item = (usize, usize)>) -> String {
        let (graph, mut path) = (self.graph(), String::new());
        for (from, edge) in legs {
            let place = |at: Point| xy(self.project(at, self.level(from)));
            let to = place(graph.position(graph.edges[edge].other_end(from)));
            if path.is_empty() {
                path = format!("M{}", place(graph.position(from)));
            }
            path += &match handles(graph, edge) {
                Some([a, b]) if graph.edges[edge].ends[0] == from => format!("C{} {} {to}", place(a), place(b)),
                Some([a, b]) => format!("C{} {} {to}", place(b), place(a)),
                None => format!("L{to}"),
            };
        }
        path
    }

    pub fn cell_path(&self, cell: Site) -> String {
        let face = self.graph().faces.get(cell.index());
        face.map(|face| self.path(face.vertices.iter().copied().zip(face.edges.iter().copied())) + "Z")
            .unwrap_or_default()
    }

    /// Empty for an edge between levels that are drawn apart.
    pub fn edge_path(&self, edge: Site) -> String {
        let [from, to] = self.graph().edges[edge.index()].ends;
        let is_drawn = self.level_stride == 0.0 || self.level(from) == self.level(to);
        self.path(is_drawn.then_some((from, edge.index())).into_iter())
    }

    /// The edges that part some cells from the rest.
    pub fn border(&self, cells: impl Iterator<Item = Site>, is_member: impl Fn(Site) -> bool) -> String {
        let graph = self.graph();
        let sides = cells.flat_map(|cell| graph.faces[cell.index()].edges.iter().map(move |&edge| (cell, edge)));
        let is_outer = |&(cell, edge): &(Site, usize)| {
            !graph.edges[edge].other_face(cell.index()).map(Site::at).is_some_and(&is_member)
        };
        sides.filter(is_outer).map(|(_, edge)| self.edge_path(Site::at(edge))).collect()
    }
}

/// The two control points of a curved edge.
fn handles(graph: &Graph, edge: usize) -> Option<[Point; 2]> {
    let ([a, b], [leaving_a, leaving_b]) = (graph.segment(edge), graph.edges[edge].tangents?);
    // This reach makes the curve all but a circular arc, however far it turns.
    let cosine_of_half_turn = ((1.0 - leaving_a.unit().dot(leaving_b.unit())) / 2.0).max(0.0).sqrt();
    let reach = a.distance(b) / (1.5 * (1.0 + cosine_of_half_turn));
    Some([(a, leaving_a), (b, leaving_b)].map(|(end, way)| end.zip(way.unit(), |end, way| end + way * reach)))
}
