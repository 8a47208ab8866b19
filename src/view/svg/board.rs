//! The empty board, in its style.

use std::collections::BTreeMap;

use tiny_sort::stable::sort;

use super::canvas::{Canvas, Pen, polyline, xy};
use super::look::print_image;
use super::plan::{COLUMN_HEIGHT, PIECES_ON_A_POINT, PITCH, POINT_STEP, Plan, Surface};
use crate::board::{Point, Relation, Site, SiteType};
use crate::graphics::{BoardStyle, EdgeRule, EdgeType, LineStyle, Part, Rgba, Sites, Tint};

const WOOD: Rgba = Rgba::hex(0xecd9b0);
const DARK_WOOD: Rgba = Rgba::hex(0xbf9460);
const PIT: Rgba = Rgba::hex(0xd2b47c);
const LINE: Rgba = Rgba::hex(0x8a7350);
const PAPER: Rgba = Rgba::hex(0xf7f5ef);
pub const FAINT: Rgba = Rgba::hex(0x6f6455);

/// The colour of most of the board.
pub fn ground(plan: &Plan<'_>) -> Rgba {
    let usual = match plan.graphics.style {
        _ if plan.equipment.boardless => PAPER,
        Some(BoardStyle::PenAndPaper | BoardStyle::Graph) => PAPER,
        Some(BoardStyle::Go | BoardStyle::Shogi | BoardStyle::Xiangqi | BoardStyle::Janggi) => Rgba::hex(0xe9c67f),
        Some(BoardStyle::Connect4) => Rgba::hex(0x2f5fb3),
        _ => WOOD,
    };
    given(plan, Part::Phase0).unwrap_or(usual)
}

/// A colour of the description's that can be seen.
fn given(plan: &Plan<'_>, part: Part) -> Option<Rgba> {
    plan.graphics.colours.get(&part).copied().filter(|colour| !colour.is_clear())
}

/// For lines and marks on the ground.
pub fn line_colour(plan: &Plan<'_>, part: Part) -> Rgba {
    let ground = ground(plan);
    let usual = match ground {
        _ if plan.equipment.boardless => Rgba::hex(0xdedacf),
        WOOD => LINE,
        _ => ground.mixed(ground.ink(), 0.6),
    };
    given(plan, part).filter(|colour| colour.contrast(ground) > 1.15).unwrap_or(usual)
}

pub fn draw(canvas: &mut Canvas, plan: &Plan<'_>) {
    let (corners, kind) = (plan.frame(), plan.kind());
    let overhang = if plan.surface == Surface::Cells { 0.0 } else { 0.62 * PITCH };
    corners.into_iter().for_each(|corner| canvas.cover(corner, overhang));
    if plan.surface != Surface::Cells {
        canvas.panel(canvas.bounds(), 16.0, Pen::fill(ground(plan)));
    }
    match plan.surface {
        Surface::Cells => cells(canvas, plan),
        Surface::Lines => {}
        Surface::Pits => plan
            .shown(kind)
            .into_iter()
            .for_each(|pit| shade(canvas, plan, kind, pit, Pen::new(pit_colour(plan), LINE))),
        Surface::Points => points(canvas, plan),
        Surface::Columns => {
            for (site, level) in
                plan.shown(kind).into_iter().flat_map(|site| (0..COLUMN_HEIGHT).map(move |level| (site, level)))
            {
                let at = plan.centre(kind, site) + plan.inward(site) * (level as f64 * PITCH);
                canvas.disc(at, 0.41 * PITCH, Pen::fill(PAPER));
            }
        }
    }
    plan.graphics.tints.iter().filter(|tint| !tint.is_outline).for_each(|each| tint(canvas, plan, each));
    if matches!(plan.surface, Surface::Cells | Surface::Lines) {
        edges(canvas, plan);
        traditional_marks(canvas, plan);
    }
    plan.graphics.tints.iter().filter(|tint| tint.is_outline).for_each(|each| tint(canvas, plan, each));
    lines(canvas, plan);
    for (Sites { kind, members }, image) in &plan.graphics.symbols {
        for site in members.iter() {
            if !canvas.is_crowded() {
                print_image(canvas, plan.centre(*kind, site), image, line_colour(plan, Part::Symbols));
            }
        }
    }
}

fn pit_colour(plan: &Plan<'_>) -> Rgba {
    if ground(plan) == WOOD { PIT } else { ground(plan).mixed(Rgba::INK, 0.15) }
}

/// Fills a site, whatever its shape.
pub fn shade(canvas: &mut Canvas, plan: &Plan<'_>, kind: SiteType, site: Site, pen: Pen) {
    let at = plan.centre(kind, site);
    match (kind, plan.surface) {
        (_, Surface::Pits) if kind == plan.kind() => {
            canvas.tile(at, [0.88 * PITCH, plan.pit_height(site)], 0.44 * PITCH, pen)
        }
        (_, Surface::Points | Surface::Columns) if kind == plan.kind() => {
            let length = match plan.surface {
                Surface::Points => (PIECES_ON_A_POINT - 1) as f64 * POINT_STEP,
                _ => (COLUMN_HEIGHT - 1) as f64 * PITCH,
            };
            canvas.tile(at + plan.inward(site) * (length / 2.0), [0.96 * PITCH, length + PITCH], 8.0, pen);
        }
        (SiteType::Cell, _) => canvas.path(&plan.cell_path(site), pen),
        (SiteType::Vertex, _) => canvas.disc(at, if kind == plan.kind() { 0.44 } else { 0.2 } * PITCH, pen),
        (SiteType::Edge, _) => {
            // A lozenge, so that the edges of a vertex do not overlap.
            let [from, to] =
                plan.graph().edges[site.index()].ends.map(|end| plan.centre(SiteType::Vertex, Site::at(end)));
            let aside = (to - from).unit().perpendicular() * (0.2 * from.distance(to)).min(0.2 * PITCH);
            canvas.path(&(polyline([from, at + aside, to, at - aside]) + "Z"), pen);
        }
    }
}

fn cells(canvas: &mut Canvas, plan: &Plan<'_>) {
    const PHASES: [Part; 6] = [Part::Phase0, Part::Phase1, Part::Phase2, Part::Phase3, Part::Phase4, Part::Phase5];
    let is_chess = matches!(plan.graphics.style, Some(BoardStyle::Chess | BoardStyle::Lasca));
    let is_checkered = plan.graphics.checkered.unwrap_or(is_chess);
    let colour = |cell| match plan.layer(SiteType::Cell).phase(cell) as usize {
        _ if !is_checkered => ground(plan),
        phase => {
            let usual = DARK_WOOD.mixed(WOOD, [0.0, 1.0, 0.5, 0.25, 0.75, 0.9][phase % 6]);
            given(plan, PHASES[phase % 6]).unwrap_or(usual)
        }
    };
    let cells = plan.shown(SiteType::Cell);
    for run in cells.iter().map(|&cell| (cell, colour(cell))).collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        canvas.path(&run.iter().map(|&(cell, _)| plan.cell_path(cell)).collect::<String>(), Pen::fill(run[0].1));
    }
}

fn points(canvas: &mut Canvas, plan: &Plan<'_>) {
    let board = plan.equipment.board();
    for (row, sites) in board.rows().iter().enumerate() {
        let (bars, points): (Vec<Site>, Vec<Site>) = sites.iter().partition(|&&site| plan.is_bar(site));
        bars.into_iter().for_each(|bar| shade(canvas, plan, plan.kind(), bar, Pen::fill(LINE)));
        for (column, site) in points.into_iter().enumerate() {
            let (inward, aside) = (plan.inward(site), Point::flat(0.46 * PITCH, 0.0));
            let base = plan.centre(plan.kind(), site) - inward * (0.45 * PITCH);
            let tip = base + inward * (PIECES_ON_A_POINT as f64 * POINT_STEP);
            let colour = if (row + column) % 2 == 0 { Rgba::hex(0x9c5a3c) } else { PIT };
            canvas.path(&(polyline([base - aside, tip, base + aside]) + "Z"), Pen::fill(colour));
        }
    }
}

fn tint(canvas: &mut Canvas, plan: &Plan<'_>, Tint { sites: Sites { kind, members }, colour, is_outline }: &Tint) {
    match *kind {
        _ if canvas.is_crowded() => {}
        _ if *is_outline => {
            canvas.path(&plan.border(members.iter(), |cell| members.contains(cell)), Pen::line(*colour, 3.5))
        }
        SiteType::Edge => {
            canvas.path(&members.iter().map(|edge| plan.edge_path(edge)).collect::<String>(), Pen::line(*colour, 5.0))
        }
        // A round patch in a player's colour could be taken for a piece.
        SiteType::Vertex if plan.surface == Surface::Lines => {
            members.iter().for_each(|site| {
                canvas.tile(plan.centre(*kind, site), [0.9 * PITCH; 2], 10.0, Pen::fill(colour.faded(0.5)))
            });
        }
        _ => members.iter().for_each(|site| shade(canvas, plan, *kind, site, Pen::fill(*colour))),
    }
}

fn pen(style: LineStyle, colour: Rgba, scale: f64) -> Pen {
    let (width, dashes) = match style {
        LineStyle::Thin => (1.3, None),
        LineStyle::Thick => (3.0, None),
        LineStyle::ThinDotted => (1.5, Some([0.1, 4.0])),
        LineStyle::ThickDotted => (3.0, Some([0.1, 7.0])),
        LineStyle::ThinDashed => (1.3, Some([5.0, 5.0])),
        LineStyle::ThickDashed => (3.0, Some([7.0, 7.0])),
        LineStyle::Hidden => return Pen::fill(Rgba::CLEAR),
    };
    Pen { dashes, ..Pen::line(colour, width * scale) }
}

fn edge_pen(plan: &Plan<'_>, edge: Site) -> Pen {
    let (ends, vertices) = (&plan.graph().edges[edge.index()], plan.layer(SiteType::Vertex));
    let ([from, to], is_outer) = (ends.ends.map(Site::at), ends.left.is_some() != ends.right.is_some());
    let applies = |rule: &&EdgeRule| {
        let is_of_type =
            [EdgeType::All, if is_outer { EdgeType::Outer } else { EdgeType::Inner }].contains(&rule.edges);
        !rule.joins_cells
            && is_of_type
            && (rule.relation == Relation::All || vertices.related(from, rule.relation).contains(&to))
    };
    let (part, rule) =
        (if is_outer { Part::OuterEdges } else { Part::InnerEdges }, plan.graphics.edges.iter().rfind(applies));
    let is_erased = |line: &crate::graphics::Line| {
        line.colour.is_some_and(Rgba::is_clear) && line.ends.iter().any(|ends| [[from, to], [to, from]].contains(ends))
    };
    let is_paper = plan.has_style(BoardStyle::PenAndPaper);
    let style = match rule.map(|rule| rule.style) {
        _ if plan.graphics.lines.iter().any(is_erased) || crosses_river(plan, [from, to]) => LineStyle::Hidden,
        // Cells and edges that are played on must show.
        Some(LineStyle::Hidden) if plan.kind() != SiteType::Vertex => LineStyle::ThinDotted,
        Some(style) => style,
        None if is_paper => LineStyle::ThinDotted,
        None => LineStyle::Thin,
    };
    let thickness = plan.graphics.thickness.get(&part).map_or(1.0, |&thickness| f64::from(thickness).max(0.5));
    pen(style, rule.and_then(|rule| rule.colour).unwrap_or(line_colour(plan, part)), thickness)
}

fn has_palaces(plan: &Plan<'_>) -> bool {
    let vertices = plan.layer(SiteType::Vertex);
    (plan.has_style(BoardStyle::Xiangqi) || plan.has_style(BoardStyle::Janggi))
        && (vertices.rows().len(), vertices.columns().len(), vertices.len()) == (10, 9, 90)
}

fn crosses_river(plan: &Plan<'_>, ends: [Site; 2]) -> bool {
    let vertices = plan.layer(SiteType::Vertex);
    plan.has_style(BoardStyle::Xiangqi)
        && has_palaces(plan)
        && [[4, 5], [5, 4]].contains(&ends.map(|end| vertices.row(end)))
        && (1..8).contains(&vertices.column(ends[0]))
}

fn edges(canvas: &mut Canvas, plan: &Plan<'_>) {
    let mut strokes: Vec<(Pen, String)> = Vec::new();
    let mut stroke = |pen: Pen, path: String| match strokes.iter_mut().find(|(known, _)| *known == pen) {
        Some((_, paths)) => *paths += &path,
        None => strokes.push((pen, path)),
    };
    let mut edges = plan.shown(SiteType::Edge);
    if plan.equipment.boardless {
        edges = plan
            .shown(SiteType::Cell)
            .iter()
            .flat_map(|cell| &plan.graph().faces[cell.index()].edges)
            .map(|&edge| Site::at(edge))
            .collect();
        sort(&mut edges);
        edges.dedup();
    }
    edges.into_iter().for_each(|edge| stroke(edge_pen(plan, edge), plan.edge_path(edge)));
    // The graph has no edges for these two relations.
    let diagonals = plan.graphics.edges.iter().rfind(|rule| rule.relation == Relation::Diagonal && !rule.joins_cells);
    let joins = plan.graphics.edges.iter().rfind(|rule| rule.joins_cells);
    for (kind, rule) in [(SiteType::Vertex, diagonals), (SiteType::Cell, joins)] {
        let Some(rule) = rule else { continue };
        let pen = pen(rule.style, rule.colour.unwrap_or(line_colour(plan, Part::InnerEdges)), 1.0);
        for from in plan.shown(kind) {
            for &to in plan.layer(kind).related(from, rule.relation).iter().filter(|&&to| to > from) {
                stroke(pen, polyline([from, to].map(|end| plan.centre(kind, end))));
            }
        }
    }
    strokes.iter().filter(|(pen, _)| !pen.stroke.is_clear()).for_each(|(pen, path)| canvas.path(path, *pen));
    let is_plain_grid = matches!(plan.graphics.style, Some(BoardStyle::Go | BoardStyle::Xiangqi | BoardStyle::Janggi));
    if !is_plain_grid && (plan.surface == Surface::Lines || plan.has_style(BoardStyle::PenAndPaper)) {
        let dots: String = plan.shown(SiteType::Vertex).into_iter().map(|site| dot(plan, site)).collect();
        canvas.path(&dots, Pen::line(line_colour(plan, Part::InnerVertices), 9.0));
    }
}

/// A path of no length, which a round pen draws as a dot.
fn dot(plan: &Plan<'_>, vertex: Site) -> String {
    format!("M{}h0", xy(plan.centre(SiteType::Vertex, vertex)))
}

/// The star points of go, the palaces of xiangqi, and the throne of tafl.
fn traditional_marks(canvas: &mut Canvas, plan: &Plan<'_>) {
    let (board, colour) = (plan.equipment.board(), line_colour(plan, Part::Symbols));
    let (side, is_on_vertices) = (board.rows().len(), plan.kind() == SiteType::Vertex);
    let is_odd_square = side % 2 == 1 && board.columns().len() == side && board.len() == side * side;
    let at = |row: usize, column: usize| Site::at(row * board.columns().len() + column);
    if plan.has_style(BoardStyle::Go) && is_on_vertices && is_odd_square && side >= 9 {
        let inset = if side < 13 { 2 } else { 3 };
        let lines = [inset, side / 2, side - 1 - inset];
        let stars = (0..9).filter(|star| side > 13 || star % 2 == 0).map(|star| at(lines[star / 3], lines[star % 3]));
        canvas.path(&stars.map(|site| dot(plan, site)).collect::<String>(), Pen::line(colour, 9.0));
    } else if has_palaces(plan) && is_on_vertices {
        let diagonals = [0, 7].into_iter().flat_map(|row| [[at(row, 3), at(row + 2, 5)], [at(row, 5), at(row + 2, 3)]]);
        let diagonals = diagonals.map(|ends| polyline(ends.map(|end| plan.centre(SiteType::Vertex, end))));
        canvas.path(&diagonals.collect::<String>(), Pen::line(line_colour(plan, Part::InnerEdges), 1.3));
    } else if plan.has_style(BoardStyle::Tafl) && is_odd_square {
        shade(canvas, plan, plan.kind(), at(side / 2, side / 2), Pen::new(colour.faded(0.45), colour));
    }
}

fn lines(canvas: &mut Canvas, plan: &Plan<'_>) {
    for line in &plan.graphics.lines {
        let path = line.ends.iter().map(|ends| {
            let [from, to] = ends.map(|end| plan.centre(line.kind, end));
            let Some(curve) = line.curve.map(|shares| shares.map(f64::from)) else { return polyline([from, to]) };
            let handle =
                |across: f64, up: f64| xy(from + (to - from).zip(Point::flat(across, up), |way, share| way * share));
            format!("M{}C{} {} {}", xy(from), handle(curve[0], curve[1]), handle(curve[2], curve[3]), xy(to))
        });
        let colour = line.colour.unwrap_or(line_colour(plan, Part::InnerEdges));
        canvas.path(&path.collect::<String>(), pen(line.style, colour, line.scale.into()));
    }
}

/// Letters and numbers along the sides where they follow the rows and columns, and otherwise a name by each site.
pub fn name_sites(canvas: &mut Canvas, plan: &Plan<'_>) {
    let kind = Some(plan.kind()).filter(|&kind| kind != SiteType::Edge).unwrap_or(SiteType::Vertex);
    let name = |site| match kind == plan.kind() {
        true => plan.game.site_names().get(kind, site).into_owned(),
        false => plan.layer(kind).label(site).to_ascii_lowercase(),
    };
    let names: Vec<(String, Point)> =
        plan.shown(kind).into_iter().map(|site| (name(site), plan.centre(kind, site))).collect();
    let (mut columns, mut rows) = (BTreeMap::new(), BTreeMap::new());
    let is_grid = names.iter().all(|(name, at)| {
        let (letters, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let (x, y) = (*columns.entry(letters).or_insert(at.x), *rows.entry(digits).or_insert(at.y));
        !letters.is_empty() && !digits.contains('/') && (x - at.x).abs().max((y - at.y).abs()) < 0.2 * PITCH
    });
    let is_spaced = |lines: &BTreeMap<&str, f64>| {
        let mut places: Vec<f64> = lines.values().copied().collect();
        places.sort_unstable_by(f64::total_cmp);
        places.windows(2).all(|pair| pair[1] - pair[0] > 0.3 * PITCH)
    };
    if is_grid && is_spaced(&columns) && is_spaced(&rows) {
        let [low, high] = canvas.bounds();
        let below = columns.iter().map(|(name, &x)| (name, Point::flat(x, high.y + 12.0)));
        for (name, at) in below.chain(rows.iter().map(|(name, &y)| (name, Point::flat(low.x - 12.0, y)))) {
            canvas.write(at, 13.0, FAINT, name);
            canvas.cover(at, 8.0);
        }
        return;
    }
    let below = Point::flat(0.0, PITCH)
        * match plan.surface {
            Surface::Lines => 0.24,
            Surface::Pits => 0.54,
            _ => 0.3,
        };
    let colour = ground(plan).ink().faded(0.6);
    names.iter().for_each(|(name, at)| canvas.write(*at + below, 9.0, colour, name));
}
