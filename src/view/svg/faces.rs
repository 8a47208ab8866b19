//! Pieces that are more than a figure: dice, cards, dominoes, tiles with paths, and those that cover several cells.

use std::f64::consts::{FRAC_PI_2, TAU};

use tiny_sort::stable::sort_by;

use super::canvas::{Canvas, Pen, polyline, xy};
use super::figure::REACH;
use super::look::Look;
use super::plan::{PITCH, Plan};
use crate::board::{Point, Site, SiteType};
use crate::equipment::{Piece, Player, Tile};
use crate::graphics::Rgba;

const IVORY: Rgba = Rgba::hex(0xfffdf4);

/// Pips in a square that reaches so far from a point, or a number where they would not fit.
fn pips(canvas: &mut Canvas, at: Point, reach: f64, count: i32, ink: Rgba) {
    if !(0..=9).contains(&count) {
        return canvas.write(at, 1.05 * reach, ink, &count.to_string());
    }
    let pairs = [(1.0, -1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)].into_iter().take(count as usize / 2);
    let spots = pairs
        .flat_map(|(x, y)| [Point::flat(x, y), Point::flat(-x, -y)])
        .chain((count % 2 == 1).then_some(Point::ORIGIN));
    let spots: String = spots.map(|spot| format!("M{}h0", xy(at + spot * (0.52 * reach)))).collect();
    canvas.path(&spots, Pen::line(ink, 0.37 * reach));
}

/// Around the origin, as are the next two.
pub fn die(canvas: &mut Canvas, count: i32, fill: Option<Rgba>) {
    let fill = fill.unwrap_or(IVORY);
    canvas.tile(Point::ORIGIN, [1.9 * REACH; 2], 7.0, Pen::new(fill, Rgba::INK));
    pips(canvas, Point::ORIGIN, 0.95 * REACH, count, fill.ink());
}

pub fn card(canvas: &mut Canvas, face: &str) {
    let ink = if face.ends_with(['♦', '♥']) { Rgba::hex(0xb3261e) } else { Rgba::INK };
    canvas.tile(Point::ORIGIN, [1.7 * REACH, 2.3 * REACH], 4.0, Pen::new(IVORY, Rgba::INK));
    canvas.write(Point::ORIGIN, 15.0, ink, face);
}

/// It has the shape of a cell of the board. Each path joins two sides, which are counted clockwise from north.
pub fn tile(canvas: &mut Canvas, plan: &Plan<'_>, cell: Site, tile: &Tile, look: &Look<'_>, rotation: i32) {
    let centre = plan.centre(SiteType::Cell, cell);
    let corners: Vec<Point> = plan.corners(cell).into_iter().map(|corner| (corner - centre) * 0.97).collect();
    canvas.path(&(polyline(corners.iter().copied()) + "Z"), look.pen);
    let mut sides: Vec<Point> =
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| a.lerp(b, 0.5)).collect();
    let bearing = |side: &Point| (side.angle() + FRAC_PI_2 + 0.01).rem_euclid(TAU);
    sort_by(&mut sides, |a, b| bearing(a).total_cmp(&bearing(b)));
    let Some(turns) = (2 * rotation.max(0) as usize).checked_div(sides.len()) else { return };
    for path in tile.paths.iter().take(4 * sides.len()) {
        let [from, to] = [0, 1].map(|end| {
            let side = path.sides[end].max(0) as usize;
            let (middle, slots) =
                (sides[(side + turns) % sides.len()], tile.slots.get(side).map_or(1, |&slots| slots.max(1)));
            let along = (f64::from(path.slots[end].clamp(0, slots - 1)) + 0.5) / f64::from(slots) - 0.5;
            middle + middle.perpendicular() * (1.6 * along)
        });
        let (curve, colour) = (format!("M{}Q0 0 {}", xy(from), xy(to)), plan.colour_of(Player(path.colour)));
        canvas.group(format_args!(r#"stroke-linecap="butt""#), |canvas| {
            canvas.path(&curve, Pen::line(look.pen.fill.ink(), 11.0));
            canvas.path(&curve, Pen::line(colour, 9.0));
        });
    }
    look.draw_face(canvas);
}

/// A piece that covers cells, where they are on the board.
pub fn large(canvas: &mut Canvas, plan: &Plan<'_>, piece: Piece, cells: &[Site], look: &Look<'_>) {
    let (domino, middle) = (plan.equipment.piece(piece).domino, |cells: &[Site]| {
        Point::mean(cells.iter().map(|&cell| plan.centre(SiteType::Cell, cell)))
    });
    let fill = if domino.is_some() { IVORY } else { look.pen.fill };
    canvas.path(
        &cells.iter().map(|&cell| plan.cell_path(cell)).collect::<String>(),
        Pen::new(fill, if domino.is_some() { fill } else { fill.ink().faded(0.2) }),
    );
    canvas.path(&plan.border(cells.iter().copied(), |cell| cells.contains(&cell)), Pen::line(Rgba::INK, 3.0));
    if let Some((first, second)) = domino {
        let halves = <[_; 2]>::from(cells.split_at(cells.len() / 2)).map(middle);
        let (between, aside) = (halves[0].lerp(halves[1], 0.5), (halves[1] - halves[0]).perpendicular() * 0.4);
        canvas.path(&polyline([between - aside, between + aside]), Pen::line(Rgba::INK, 3.0));
        halves.into_iter().zip([first, second]).for_each(|(at, count)| pips(canvas, at, 0.9 * PITCH, count, Rgba::INK));
    } else {
        // The dot is the cell by which a move names the piece.
        let anchor = middle(&cells[..1]);
        canvas.disc(anchor, 5.0, Pen::fill(look.ink.faded(0.55)));
        canvas.badge(anchor + Point::flat(0.0, 0.3 * PITCH), 12.0, &look.tag);
    }
}

/// The same, shrunk to the room of one piece around the origin. Says whether it has a shape on this board.
pub fn miniature(canvas: &mut Canvas, plan: &Plan<'_>, piece: Piece, state: i32, look: &Look<'_>) -> bool {
    const TRIES: usize = 400;
    let (cells, count) = (plan.layer(SiteType::Cell), plan.layer(SiteType::Cell).len());
    let from_middle = cells.sites().cycle().skip(count / 2).take(count.min(TRIES));
    let Some(shape) =
        from_middle.map(|site| plan.equipment.footprint(piece, site, state)).find(|shape| !shape.is_empty())
    else {
        return false;
    };
    let [low, high] = Point::bounds(shape.iter().flat_map(|&cell| plan.corners(cell)));
    let scale = (0.92 * PITCH / (high.x - low.x).max(high.y - low.y)).min(0.28);
    let scale = (scale * 100.0).floor().max(1.0) / 100.0;
    canvas.placed(-low.lerp(high, 0.5) * scale, 0.0, [scale; 2], |canvas| large(canvas, plan, piece, &shape, look));
    true
}
