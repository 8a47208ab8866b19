//! The page, and the empty board on it.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::escape;
use crate::board::graph::Graph;
use crate::board::{Point, Site, SiteType};
use crate::equipment::Equipment;
use crate::game::Game;
use crate::view::text;

/// The distance between neighbouring sites, in pixels.
pub const PITCH: f64 = 56.0;
/// A larger picture is scaled down to this.
const MOST_PIXELS: f64 = 900.0;
const CAPTION_HEIGHT: f64 = 24.0;
const CAPTION_SIZE: f64 = 14.0;
pub const INK: &str = "#2b2620";
const FAINT: &str = "#6f6455";
const LINE: &str = "#8a7350";
const WOOD: &str = "#ecd9b0";
const PIT: &str = "#d5ba85";

/// How a site is shaded, with its label and the note that appears under the pointer.
pub struct Ground {
    pub colour: String,
    pub dark: bool,
    pub label: String,
    pub note: String,
}

pub struct Sheet<'g> {
    pub game: &'g Game,
    pub equipment: &'g Equipment,
    pub sowing: bool,
    /// The part of the board that is shown.
    low: Point,
    high: Point,
    scale: f64,
    /// The levels of a solid board are drawn side by side, this far apart.
    level_stride: f64,
    width: f64,
    height: f64,
    body: String,
}

/// The usual distance from a site to its nearest neighbour, erring on the small side.
fn spacing(equipment: &Equipment) -> f64 {
    const SAMPLES: usize = 200;
    let kind = Some(equipment.default_type()).filter(|&kind| kind != SiteType::Edge).unwrap_or(SiteType::Vertex);
    let layer = equipment.topology.layer(kind);
    let points: Vec<Point> = layer.sites().map(|site| layer.position(site)).collect();
    let nearest = |&at: &Point| {
        let on_level = points.iter().filter(|other| (other.z - at.z).abs() < 1e-6);
        on_level.map(|&other| at.distance(other)).filter(|&gap| gap > 1e-4).reduce(f64::min)
    };
    let mut gaps: Vec<f64> = points.iter().step_by(points.len() / SAMPLES + 1).filter_map(nearest).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 10).copied().unwrap_or(1.0)
}

impl<'g> Sheet<'g> {
    /// Of an endless table, only the surroundings of the sites `in_play` are shown.
    pub fn new(game: &'g Game, in_play: impl Iterator<Item = Site>) -> Self {
        let equipment = &*game.rules().equipment;
        let (board, graph, spacing) = (equipment.board(), equipment.topology.graph(), spacing(equipment));
        let bulges = (0..graph.edges.len()).flat_map(|edge| handles(graph, edge)).flatten();
        let [mut low, mut high] = Point::bounds(graph.positions().chain(bulges));
        let mut points = in_play.filter(|&site| board.contains(site)).map(|site| board.position(site)).peekable();
        if equipment.boardless && points.peek().is_some() {
            let [near, far] = Point::bounds(points);
            (low, high) = (near.map(|at| at - 1.6 * spacing), far.map(|at| at + 1.6 * spacing));
        }
        let scale = PITCH / spacing;
        let levels = if equipment.default_type() == SiteType::Vertex { board.levels().len().max(1) } else { 1 };
        let level_stride = (high.x - low.x) * scale + PITCH;
        let margin = 2.0 * Self::margin(equipment);
        let width = level_stride * levels as f64 - PITCH + margin;
        let height = (high.y - low.y) * scale + margin;
        let level_stride = if levels > 1 { level_stride } else { 0.0 };
        let sowing = text::is_sowing(game) && equipment.default_type() != SiteType::Edge;
        Self { game, equipment, sowing, low, high, scale, level_stride, width, height, body: String::new() }
    }

    /// Pieces on the outer vertices hang over the edge of the graph.
    fn overhang(equipment: &Equipment) -> f64 {
        if equipment.default_type() == SiteType::Cell { 0.0 } else { 0.6 * PITCH }
    }

    fn margin(equipment: &Equipment) -> f64 {
        Self::overhang(equipment) + 28.0
    }

    fn project(&self, at: Point, level: i32) -> Point {
        let margin = Self::margin(self.equipment);
        let x = margin + (at.x - self.low.x) * self.scale + f64::from(level.max(0)) * self.level_stride;
        Point::flat(x, margin + (self.high.y - at.y) * self.scale)
    }

    fn level(&self, vertex: usize) -> i32 {
        self.equipment.topology.layer(SiteType::Vertex).level(Site::at(vertex))
    }

    pub fn centre(&self, kind: SiteType, site: Site) -> Point {
        let level = if kind == SiteType::Vertex { self.level(site.index()) } else { 0 };
        self.project(self.equipment.topology.layer(kind).position(site), level)
    }

    fn shown(&self, kind: SiteType) -> Vec<Site> {
        let layer = self.equipment.topology.layer(kind);
        let inset = 0.45 * PITCH / self.scale;
        let is_inside = |at: Point| {
            (at.x - self.low.x).min(self.high.x - at.x).min(at.y - self.low.y).min(self.high.y - at.y) > inset
        };
        layer.sites().filter(|&site| !self.equipment.boardless || is_inside(layer.position(site))).collect()
    }

    pub fn add(&mut self, element: std::fmt::Arguments<'_>) {
        writeln!(self.body, "{element}").ok();
    }

    pub fn disc(&mut self, at: Point, radius: f64, fill: &str, stroke: &str) {
        self.add(format_args!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{fill}" stroke="{stroke}"/>"#,
            at.x, at.y
        ));
    }

    /// Centred on a point.
    pub fn write(&mut self, at: Point, size: f64, colour: &str, text: &str) {
        let (x, y, text) = (at.x, at.y + 0.35 * size, escape(text));
        self.add(format_args!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" fill="{colour}">{text}</text>"#));
    }

    /// A path along edges, each taken from the vertex that comes with it.
    fn path(&self, legs: impl Iterator<Item = (usize, usize)>) -> String {
        let (graph, mut path) = (self.equipment.topology.graph(), String::new());
        for (from, edge) in legs {
            let level = self.level(from);
            let place = |at: Point| format!("{:.1} {:.1}", self.project(at, level).x, self.project(at, level).y);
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

    pub fn fill_cell(&mut self, cell: Site, colour: &str) {
        let Some(face) = self.equipment.topology.graph().faces.get(cell.index()) else { return };
        let path = self.path(face.vertices.iter().copied().zip(face.edges.iter().copied()));
        self.add(format_args!(r#"<path d="{path}Z" fill="{colour}" stroke="{LINE}"/>"#));
    }

    pub fn stroke_edge(&mut self, edge: Site, colour: &str, width: f64) {
        let [from, to] = self.equipment.topology.graph().edges[edge.index()].ends;
        if self.level_stride == 0.0 || self.level(from) == self.level(to) {
            let path = self.path(std::iter::once((from, edge.index())));
            self.add(format_args!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#));
        }
    }

    pub fn draw_board(&mut self, ground: &dyn Fn(SiteType, Site) -> Option<Ground>) {
        let kind = self.equipment.default_type();
        if kind != SiteType::Cell {
            let (inset, width, height) =
                (Self::margin(self.equipment) - Self::overhang(self.equipment), self.width, self.height);
            let (width, height) = (width - 2.0 * inset, height - 2.0 * inset);
            self.add(format_args!(
                r#"<rect x="{inset:.1}" y="{inset:.1}" width="{width:.1}" height="{height:.1}" rx="16" fill="{WOOD}"/>"#
            ));
        }
        // The rings of a target lie on one another, so the larger cells go first.
        let graph = self.equipment.topology.graph();
        let reach = |cell: &Site| {
            let [low, high] =
                Point::bounds(graph.faces[cell.index()].vertices.iter().map(|&vertex| graph.position(vertex)));
            -(low.distance(high) * self.scale) as i64
        };
        let mut cells = self.shown(SiteType::Cell);
        cells.sort_by_cached_key(reach);
        for (of, sites) in [
            (SiteType::Cell, cells),
            (SiteType::Edge, self.shown(SiteType::Edge)),
            (SiteType::Vertex, self.shown(SiteType::Vertex)),
        ] {
            sites.into_iter().for_each(|site| self.draw_site(of, site, ground(of, site)));
        }
    }

    fn draw_site(&mut self, of: SiteType, site: Site, ground: Option<Ground>) {
        let (kind, at) = (self.equipment.default_type(), self.centre(of, site));
        let Some(Ground { colour, dark, label, note }) = ground else {
            return match of {
                SiteType::Cell if kind == of => self.fill_cell(site, WOOD),
                SiteType::Edge if kind != SiteType::Cell && !self.sowing => self.stroke_edge(site, LINE, 1.5),
                SiteType::Vertex if kind == of && self.sowing => self.disc(at, 0.45 * PITCH, PIT, LINE),
                SiteType::Vertex if kind != SiteType::Cell => self.disc(at, 3.0, LINE, LINE),
                _ => {}
            };
        };
        self.add(format_args!("<g><title>{}</title>", escape(&note)));
        match of {
            SiteType::Cell => self.fill_cell(site, &colour),
            SiteType::Edge => self.stroke_edge(site, &colour, 10.0),
            SiteType::Vertex => self.disc(at, 0.42 * PITCH, &colour, LINE),
        }
        if of != SiteType::Edge {
            self.write(at, 14.0, if dark { "#fff" } else { INK }, &label);
        }
        self.add(format_args!("</g>"));
    }

    /// Letters and numbers along the sides where they follow the rows and columns, and otherwise a name by each site.
    pub fn draw_names(&mut self) {
        let kind =
            Some(self.equipment.default_type()).filter(|&kind| kind != SiteType::Edge).unwrap_or(SiteType::Vertex);
        let name = |site| match kind == self.equipment.default_type() {
            true => self.game.site_names().get(kind, site).into_owned(),
            false => self.equipment.topology.layer(kind).label(site).to_ascii_lowercase(),
        };
        let names: Vec<(String, Point)> =
            self.shown(kind).into_iter().map(|site| (name(site), self.centre(kind, site))).collect();
        let (mut columns, mut rows) = (BTreeMap::new(), BTreeMap::new());
        let is_grid = names.iter().all(|(name, at)| {
            let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
            let (x, y) = (*columns.entry(letters).or_insert(at.x), *rows.entry(digits).or_insert(at.y));
            !letters.is_empty() && !digits.contains('/') && (x - at.x).abs().max((y - at.y).abs()) < 0.2 * PITCH
        });
        let is_spaced = |lines: &BTreeMap<&str, f64>| {
            let mut places: Vec<f64> = lines.values().copied().collect();
            places.sort_by(f64::total_cmp);
            places.windows(2).all(|pair| pair[1] - pair[0] > 0.3 * PITCH)
        };
        if is_grid && is_spaced(&columns) && is_spaced(&rows) {
            columns.iter().for_each(|(name, &x)| self.write(Point::flat(x, self.height - 15.0), 13.0, FAINT, name));
            rows.iter().for_each(|(name, &y)| self.write(Point::flat(15.0, y), 13.0, FAINT, name));
            return;
        }
        self.add(format_args!(r#"<g stroke="{WOOD}" stroke-width="5" paint-order="stroke">"#));
        names.iter().for_each(|(name, at)| self.write(Point::flat(at.x, at.y + 0.33 * PITCH), 10.0, INK, name));
        self.add(format_args!("</g>"));
    }

    /// A row of colours under the picture, each above the value that it stands for.
    pub fn legend(&mut self, steps: impl Iterator<Item = (String, String)>) {
        let (mut x, y) = (28.0, self.height + 4.0);
        for (colour, label) in steps {
            self.add(format_args!(
                r#"<rect x="{x}" y="{y:.1}" width="{PITCH}" height="14" fill="{colour}" stroke="{LINE}"/>"#
            ));
            self.write(Point::flat(x + PITCH / 2.0, y + 25.0), 12.0, INK, &label);
            x += PITCH;
        }
        self.height += 40.0;
        self.width = self.width.max(x + 8.0);
    }

    /// A line under the picture, after a spot of colour if there is one.
    pub fn caption(&mut self, colour: Option<&str>, text: &str) {
        let (left, y) = (28.0, self.height + 0.4 * CAPTION_HEIGHT);
        colour.into_iter().for_each(|colour| self.disc(Point::flat(left + 7.0, y), 7.0, colour, INK));
        let (x, y, escaped) =
            (if colour.is_some() { left + 22.0 } else { left }, y + 0.35 * CAPTION_SIZE, escape(text));
        self.add(format_args!(
            r#"<text x="{x}" y="{y:.1}" font-size="{CAPTION_SIZE}" fill="{INK}" text-anchor="start">{escaped}</text>"#
        ));
        self.height += CAPTION_HEIGHT;
        self.width = self.width.max(x + 0.58 * CAPTION_SIZE * text.chars().count() as f64 + 8.0);
    }

    pub fn finish(self, title: &str) -> String {
        let (width, height) = (self.width.ceil(), (self.height + 10.0).ceil());
        let shrink = (MOST_PIXELS / width.max(height)).min(1.0);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"0 0 {width} {height}\" width=\"{:.0}\" height=\"{:.0}\" \
             font-family=\"sans-serif\" text-anchor=\"middle\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            (width * shrink).ceil(),
            (height * shrink).ceil(),
            escape(title),
            self.body
        )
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
