//! Draws the board: cells within their walls, points on their lines, or pits with their counts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::canvas::{Canvas, Ink, Spot};
use super::figure::{Figure, Segment, Word};
use super::{Scene, axes, width};
use crate::board::{Point, Site, SiteType};
use crate::equipment::{Piece, Player};

const EMPTY: &str = "·";
/// Cells have walls on boards with up to this many of them.
const MOST_WALLED_CELLS: usize = 400;
/// How much of an endless table is shown around what is on it, in the lengths of a cell's side.
const TABLE_MARGIN: f64 = 1.8;

#[derive(Clone, Copy, PartialEq)]
enum Caption {
    Pieces,
    Names,
    Numbers,
}

/// None if the board is too large or too crowded to draw.
pub fn draw(scene: &Scene<'_, '_>, numbers: bool) -> Option<Canvas> {
    let (kind, mut sheet) =
        (scene.marks.map_or_else(|| kind_in_play(scene), |marks| marks.site_type), Canvas::default());
    for sites in shown_levels(scene, kind) {
        let board = Board::new(scene, kind, sites);
        let mut level = match board.labelled(Caption::Pieces) {
            Some(labelled) => labelled,
            None => {
                let mut both = board.bare(Caption::Pieces)?;
                both.attach(board.bare(Caption::Names)?, width() as i32);
                both
            }
        };
        if let Some((_, height)) = scene.names.get(kind, *board.sites.first()?).split_once('/') {
            let [start, end] = level.bounds();
            level.write(Spot { x: (start.x + end.x + 1) / 2, y: start.y - 1 }, &format!("level /{height}"), Ink::Plain);
        }
        sheet.attach(level, width() as i32);
        if numbers {
            sheet.attach(board.labelled(Caption::Numbers).or_else(|| board.bare(Caption::Numbers))?, width() as i32);
        }
    }
    Some(sheet)
}

/// The type of site whose names the mover needs: the board's own, unless all the moves are on another.
fn kind_in_play(scene: &Scene<'_, '_>) -> SiteType {
    let usual = scene.equipment().default_type();
    let on_board = scene.sight.cx.list.all().iter().filter(|head| scene.names.is_on_board(head.to_type, head.to));
    let kinds: Vec<SiteType> = on_board.map(|head| head.to_type).collect();
    match kinds.first() {
        Some(&kind) if !kinds.contains(&usual) => kind,
        None if scene.occupied.iter().any(|&(kind, ..)| kind == SiteType::Edge) => SiteType::Edge,
        _ => usual,
    }
}

/// The sites to draw, with each level of a solid board apart.
fn shown_levels(scene: &Scene<'_, '_>, kind: SiteType) -> Vec<Vec<Site>> {
    let equipment = scene.equipment();
    let layer = equipment.topology.layer(kind);
    if equipment.boardless {
        let targets = scene.sight.cx.list.all().iter().map(|head| head.to);
        let in_play = scene.occupied.iter().map(|&(_, site, _)| site).chain(targets);
        let points: Vec<Point> =
            in_play.filter(|&site| layer.contains(site)).map(|site| layer.position(site)).collect();
        let [low, high] =
            if points.is_empty() { [layer.position(Site::at(layer.len() / 2)); 2] } else { Point::bounds(points) };
        let margin = TABLE_MARGIN * equipment.topology.graph().mean_edge_length();
        let is_near = |at: Point| (low.x - at.x).max(at.x - high.x).max(low.y - at.y).max(at.y - high.y) <= margin;
        return vec![layer.sites().filter(|&site| is_near(layer.position(site))).collect()];
    }
    match layer.levels() {
        levels @ [_, _, ..] if kind != SiteType::Edge => {
            levels.iter().filter(|level| !level.is_empty()).cloned().collect()
        }
        _ => vec![layer.sites().collect()],
    }
}

struct Board<'s, 'a, 'r> {
    scene: &'s Scene<'a, 'r>,
    kind: SiteType,
    sites: Vec<Site>,
    /// Whether pits that are a little off their rows and columns are moved onto them.
    squared: bool,
    /// For each cell under a large piece, the cell that the piece stands on.
    covered: FxHashMap<Site, Site>,
}

impl<'s, 'a, 'r> Board<'s, 'a, 'r> {
    fn new(scene: &'s Scene<'a, 'r>, kind: SiteType, sites: Vec<Site>) -> Self {
        let equipment = scene.equipment();
        let is_near_square = |&site: &Site| {
            let at = equipment.topology.layer(kind).position(site);
            (at.x - at.x.round()).abs() < 0.2 && (2.0 * at.y - (2.0 * at.y).round()).abs() < 0.01
        };
        let on_board = scene.occupied.iter().filter(|(_, site, _)| equipment.board().contains(*site));
        let covered = on_board.flat_map(|&(_, site, ref levels)| {
            let large =
                levels.last().and_then(|top| Some((top.what.filter(|&what| equipment.piece(what).is_large())?, top)));
            let cells = large
                .map_or_else(Default::default, |(what, top)| equipment.footprint(what, site, top.attributes.state));
            cells.into_owned().into_iter().map(move |cell| (cell, site))
        });
        let squared = scene.sowing && sites.iter().all(is_near_square);
        Self { scene, kind, sites, squared, covered: covered.collect() }
    }

    fn position(&self, kind: SiteType, site: Site) -> Point {
        let at = self.scene.equipment().topology.layer(kind).position(site);
        if self.squared { Point::flat(at.x.round(), at.y) } else { at.flattened() }
    }

    fn bare(&self, caption: Caption) -> Option<Canvas> {
        let figure = self.figure(caption);
        Some(figure.draw(figure.scale()?))
    }

    fn labelled(&self, caption: Caption) -> Option<Canvas> {
        let figure = self.figure(caption);
        let scale = figure.scale()?;
        let mut canvas = figure.draw(scale);
        let (names, stores) = (self.named(), self.stores());
        let stores: Vec<Point> = stores.into_iter().map(|store| self.position(self.kind, store)).collect();
        let spots = |lone: bool| -> Vec<(&str, Spot)> {
            let wanted = names.iter().filter(|(_, at)| stores.contains(at) == lone);
            wanted.map(|(name, at)| (name.as_str(), scale.spot(*at))).collect()
        };
        axes::label(&mut canvas, &spots(false), &spots(true), scale.exact).then_some(canvas)
    }

    /// The points that a person needs the names of: the sites, or the ends of the edges.
    fn named(&self) -> Vec<(String, Point)> {
        if self.kind != SiteType::Edge {
            let name = |site| self.scene.names.get(self.kind, site).into_owned();
            return self.sites.iter().map(|&site| (name(site), self.position(self.kind, site))).collect();
        }
        let vertices = self.scene.equipment().topology.layer(SiteType::Vertex);
        vertices
            .sites()
            .map(|end| (vertices.label(end).to_ascii_lowercase(), vertices.position(end).flattened()))
            .collect()
    }

    /// The first and last pits, if each is alone in its column and the others are not.
    fn stores(&self) -> Vec<Site> {
        if !self.squared || self.kind == SiteType::Edge {
            return Vec::new();
        }
        let x = |site| self.position(self.kind, site).x;
        let alone = |&site: &Site| self.sites.iter().filter(|&&other| x(other) == x(site)).count() == 1;
        let ends = [self.sites.first(), self.sites.last()].into_iter().flatten().copied();
        if self.sites.get(1).is_some_and(alone) { Vec::new() } else { ends.filter(alone).collect() }
    }

    fn figure(&self, caption: Caption) -> Figure {
        let stores = self.stores();
        let word = |&site: &Site| {
            let (text, ink) = match caption {
                Caption::Pieces if self.scene.sowing => self.pit(site, stores.contains(&site)),
                Caption::Pieces => self.with_clue(site),
                Caption::Names if self.kind == SiteType::Edge => (EMPTY.into(), Ink::Faint),
                Caption::Names => (self.scene.names.get(self.kind, site).into_owned(), Ink::Plain),
                Caption::Numbers => (site.to_string(), Ink::Plain),
            };
            let is_marked =
                caption == Caption::Pieces && self.scene.marks.is_some_and(|marks| marks.sites.contains(site));
            let (text, ink) =
                if is_marked { (format!("*{}", text.trim_start_matches(EMPTY)), Ink::Marked) } else { (text, ink) };
            Word { at: self.position(self.kind, site), text, ink }
        };
        let mut figure = Figure { words: self.sites.iter().map(word).collect(), ..Figure::default() };
        match self.kind {
            _ if self.scene.sowing => return figure,
            SiteType::Cell => self.add_walls(&mut figure),
            SiteType::Vertex => self.add_lines(&mut figure),
            SiteType::Edge => self.add_edges(&mut figure, caption),
        }
        if caption == Caption::Pieces {
            for hint in self.scene.equipment().hints.iter().filter(|hint| hint.site_type != self.kind) {
                let word = |&site| Word {
                    at: self.position(hint.site_type, site),
                    text: format!("({})", hint.number),
                    ink: Ink::Plain,
                };
                figure.words.extend(hint.sites.first().filter(|_| hint.sites.len() == 1).map(word));
            }
            let is_other = |kind, site| kind != self.kind && self.scene.names.is_on_board(kind, site);
            for &(kind, site, _) in self.scene.occupied.iter().filter(|&&(kind, site, _)| is_other(kind, site)) {
                let Some((text, ink)) = self.pieces(kind, site) else { continue };
                let word = Word { at: self.position(kind, site), text, ink };
                match figure.words.iter_mut().find(|old| old.at == word.at) {
                    Some(old) => *old = word,
                    None => figure.words.push(word),
                }
            }
        }
        figure
    }

    /// What is on a site, and in brackets the number of a hint about it alone.
    fn with_clue(&self, site: Site) -> (String, Ink) {
        let is_closed = self.scene.puzzle.is_some_and(|puzzle| !puzzle.variables.contains(site));
        let (text, ink) =
            self.pieces(self.kind, site).unwrap_or((if is_closed { "#" } else { EMPTY }.into(), Ink::Faint));
        let hint = self.scene.equipment().hints.iter().find(|hint| hint.site_type == self.kind && hint.sites == [site]);
        hint.map_or((text.clone(), ink), |hint| {
            (format!("{}({})", text.trim_start_matches(EMPTY), hint.number), Ink::Plain)
        })
    }

    fn pieces(&self, kind: SiteType, site: Site) -> Option<(String, Ink)> {
        if let Some(puzzle) = self.scene.puzzle.filter(|puzzle| puzzle.space.site_type == kind) {
            let ink = if puzzle.givens.contains(site) { Ink::Plain } else { Ink::Of(Player(1)) };
            let value = puzzle.value(self.scene.sight.cx, site).filter(|&value| kind != SiteType::Edge || value != 0);
            return value.map(|value| (value.to_string(), ink));
        }
        let site = self.covered.get(&site).filter(|_| kind == self.kind).map_or(site, |&anchor| anchor);
        let levels = self.scene.sight.at(kind, site);
        Some((self.scene.symbols.pile(&levels)?, self.scene.ink(*levels.last()?)))
    }

    /// Seeds are a number, and anything else in a pit is its symbol.
    fn pit(&self, site: Site, is_store: bool) -> (String, Ink) {
        let levels = self.scene.sight.at(self.kind, site);
        let (text, ink) = match levels.as_slice() {
            [] => (if is_store { "0" } else { "" }.into(), Ink::Faint),
            seeds if seeds.iter().all(|seen| seen.what == Some(Piece::NONE) || seen.what == self.scene.seed) => {
                (seeds.iter().map(|seen| i64::from(seen.count)).sum::<i64>().to_string(), Ink::Plain)
            }
            _ => self.pieces(self.kind, site).unwrap_or((String::new(), Ink::Plain)),
        };
        (if is_store { format!("[{text:>2}]") } else { format!("({text:>2})") }, ink)
    }

    fn segment(&self, edge: usize, drawn: bool) -> Segment {
        let graph = self.scene.equipment().topology.graph();
        Segment { ends: graph.segment(edge).map(Point::flattened), tangents: graph.edges[edge].tangents, drawn }
    }

    /// Hexagons read best with no walls.
    fn add_walls(&self, figure: &mut Figure) {
        let graph = self.scene.equipment().topology.graph();
        let walls = |site: &Site| &graph.faces[site.index()].edges;
        if self.sites.len() > MOST_WALLED_CELLS || self.sites.iter().all(|site| walls(site).len() == 6) {
            return;
        }
        let mut drawn = FxHashSet::default();
        for (word, site) in self.sites.iter().enumerate() {
            for &edge in walls(site) {
                figure.walls.push((word, graph.midpoint(edge)));
                figure.segments.extend(drawn.insert(edge).then(|| self.segment(edge, true)));
            }
        }
    }

    fn add_lines(&self, figure: &mut Figure) {
        let shown: FxHashSet<usize> = self.sites.iter().map(|site| site.index()).collect();
        let edges = self.scene.equipment().topology.graph().edges.iter().enumerate();
        let inside = edges.filter(|(_, edge)| edge.ends.iter().all(|end| shown.contains(end)));
        figure.segments = inside.map(|(edge, _)| self.segment(edge, true)).collect();
    }

    /// An edge is a dot until something is on it.
    fn add_edges(&self, figure: &mut Figure, caption: Caption) {
        let is_drawn = |site| caption != Caption::Pieces || self.pieces(self.kind, site).is_some();
        figure.segments = self.sites.iter().map(|&site| self.segment(site.index(), is_drawn(site))).collect();
        let end =
            |(name, at)| Word { at, text: if caption == Caption::Names { name } else { "+".into() }, ink: Ink::Plain };
        if caption == Caption::Names {
            figure.words.clear();
        }
        figure.words.extend(self.named().into_iter().map(end));
    }
}
