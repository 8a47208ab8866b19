//! What stands on a site: a piece, a heap of seeds, or a stack.

use std::f64::consts::TAU;

use super::canvas::{Canvas, Pen, polyline};
use super::faces;
use super::figure::{Figure, REACH};
use super::look::{SEED, Wardrobe};
use super::plan::{COLUMN_HEIGHT, PIECES_ON_A_POINT, PITCH, POINT_STEP, Plan, Surface};
use crate::board::{Point, Relation, Site, SiteType};
use crate::engine::Traits;
use crate::equipment::Piece;
use crate::graphics::{Rgba, StackKind};
use crate::view::{Seen, text};

const MOST_SEEDS: usize = 18;
const MOST_STACKED: usize = 9;

pub struct Painter<'p, 'g> {
    pub plan: &'p Plan<'g>,
    pub wardrobe: Wardrobe<'p, 'g>,
}

fn size(levels: &[Seen]) -> i64 {
    levels.iter().map(|level| i64::from(level.count)).sum()
}

/// The highest pieces of a site one by one, from the bottom up.
fn topmost(levels: &[Seen], most: usize) -> Vec<Seen> {
    let each = levels.iter().rev().flat_map(|&seen| std::iter::repeat_n(seen, seen.count.max(1) as usize));
    let mut pieces: Vec<Seen> = each.take(most).collect();
    pieces.reverse();
    pieces
}

/// Vogel's sunflower, which packs any number of things evenly around the origin, a unit apart.
fn sunflower(place: usize, count: usize) -> Point {
    const GOLDEN_ANGLE: f64 = 2.399_963;
    match count {
        1 => Point::ORIGIN,
        2..=4 => Point::polar(0.4 + 0.08 * count as f64, 0.6 + TAU * place as f64 / count as f64),
        _ => Point::polar(0.6 * (place as f64 + 0.5).sqrt(), GOLDEN_ANGLE * place as f64),
    }
}

/// How the pieces on one site are set out.
#[derive(Clone, Copy)]
enum Layout {
    /// A step apart, and up to so many.
    Line(Point, usize),
    /// Side by side, and small enough to fit.
    Spread,
    /// Each on the one before, a little further along a direction.
    Staggered(Point),
}

impl Layout {
    /// The centre and the scale of one piece among so many.
    fn place(self, place: usize, count: usize) -> (Point, f64) {
        match self {
            Self::Line(step, _) => (step * place as f64, 1.0),
            Self::Spread => {
                let scale = 0.95 / (count as f64 + 0.6).sqrt();
                (sunflower(place, count) * (2.0 * REACH * scale), scale)
            }
            Self::Staggered(way) => {
                (way * ((place as f64 - (count - 1) as f64 / 2.0) * (24.0 / count as f64).min(7.0)), 0.86)
            }
        }
    }
}

impl<'p, 'g> Painter<'p, 'g> {
    pub fn new(plan: &'p Plan<'g>) -> Self {
        Self { plan, wardrobe: Wardrobe::new(plan) }
    }

    /// Whether a site holds only the counters that are sown.
    pub fn is_seeds(&self, levels: &[Seen]) -> bool {
        let equipment = self.plan.equipment;
        let mut unowned = equipment
            .piece_types()
            .filter(|(_, kind)| kind.faces.is_empty() && !equipment.all_players().contains(kind.owner));
        let seed = unowned.by_ref().last().map(|(piece, _)| piece);
        let is_seed = |seen: &Seen| seen.what == Some(Piece::NONE) || seen.what.is_some() && seen.what == seed;
        (text::is_sowing(self.plan.game) || self.plan.surface == Surface::Pits) && levels.iter().all(is_seed)
    }

    /// In words, for the pointer and for a screen reader.
    pub fn describe(&self, levels: &[Seen]) -> String {
        let run = |run: &[Seen]| {
            let (Seen { what, who, attributes, .. }, equipment) = (run[0], self.plan.equipment);
            let name = what.map_or("hidden piece", |piece| equipment.piece(piece).unnumbered());
            let owner =
                who.filter(|&who| equipment.all_players().contains(who)).map(|who| format!(" of Player {}", who.0));
            let attributes =
                [("state", attributes.state), ("value", attributes.value), ("rotation", attributes.rotation)];
            let attributes: String = attributes
                .iter()
                .filter(|(_, mark)| *mark != 0)
                .map(|(name, mark)| format!(", {name} {mark}"))
                .collect();
            let count = if size(run) > 1 { format!("{} × ", size(run)) } else { String::new() };
            format!("{count}{name}{}{attributes}", owner.unwrap_or_default())
        };
        levels.chunk_by(|a, b| a == b).rev().take(MOST_STACKED).map(run).collect::<Vec<_>>().join(", on ")
    }

    /// One piece around the origin. A tile takes the shape of `cell`.
    pub fn piece(&self, canvas: &mut Canvas, seen: Seen, cell: Site) {
        let (plan, look, piece) = (self.plan, self.wardrobe.look(seen), seen.what.unwrap_or_default());
        let (kind, attributes) = (plan.equipment.piece(piece), seen.attributes);
        let has_cells = plan.kind() == SiteType::Cell && plan.layer(SiteType::Cell).contains(cell);
        if kind.is_large() && faces::miniature(canvas, plan, piece, attributes.state, &look) {
            return;
        } else if let Some(&count) = kind.faces.get(attributes.state as usize) {
            return faces::die(canvas, count, self.wardrobe.symbols.side(seen).map(|_| look.pen.fill));
        } else if kind.card.is_some() {
            faces::card(canvas, &self.wardrobe.symbols.piece(seen));
        } else if has_cells && (kind.tile.is_some() || plan.graphics.fills_cells) {
            faces::tile(canvas, plan, cell, &kind.tile.clone().unwrap_or_default(), &look, attributes.rotation);
        } else if plan.game.rules().has(Traits::ROTATION) && seen.what.is_some() {
            let ways = plan.equipment.board().supported(Relation::All).len().max(1);
            let degrees = 360.0 * f64::from(attributes.rotation) / ways as f64;
            look.draw(canvas, degrees);
            let pointer = [(-6.0, -17.0), (0.0, -28.0), (6.0, -17.0)].map(|(x, y)| Point::flat(x, y));
            canvas.placed(Point::ORIGIN, degrees, [1.0; 2], |canvas| {
                canvas.path(&(polyline(pointer) + "Z"), Pen::new(Rgba::hex(0xe69f00), Rgba::INK));
            });
        } else {
            look.draw(canvas, 0.0);
        }
        canvas.badge(Point::flat(-0.7 * REACH, -0.8 * REACH), 10.0, &look.marks);
    }

    /// All that is on a site, around the origin. `site` is none off the board.
    pub fn pile(&self, canvas: &mut Canvas, levels: &[Seen], site: Option<Site>) {
        let (plan, total) = (self.plan, size(levels));
        if self.is_seeds(levels) {
            return self.seeds(canvas, levels);
        }
        let kind = plan.graphics.stacks.unwrap_or(StackKind::Default);
        let is_spread = matches!(kind, StackKind::Ground | StackKind::GroundDynamic | StackKind::Ring);
        let is_mixed = levels.iter().any(|seen| seen.what != levels[0].what);
        let layout = match site.map(|site| (plan.surface, plan.inward(site))) {
            Some((Surface::Points, inward)) => Layout::Line(inward * POINT_STEP, PIECES_ON_A_POINT),
            Some((Surface::Columns, inward)) => Layout::Line(inward * PITCH, COLUMN_HEIGHT),
            Some((surface, _)) if total > 1 && (is_spread || surface == Surface::Pits) => Layout::Spread,
            _ if kind == StackKind::None => Layout::Line(Point::ORIGIN, MOST_STACKED),
            _ if levels.len() == 1 || !is_mixed && kind != StackKind::Default => Layout::Line(Point::ORIGIN, 1),
            _ => Layout::Staggered(match kind {
                StackKind::Fan | StackKind::FanAlternating => Point::flat(1.0, 0.0),
                StackKind::Reverse => Point::flat(0.0, 1.0),
                _ => Point::flat(0.0, -1.0),
            }),
        };
        let pieces = topmost(levels, if let Layout::Line(_, most) = layout { most } else { MOST_STACKED });
        for (place, &seen) in pieces.iter().enumerate() {
            let (at, scale) = layout.place(place, pieces.len());
            let draw = |canvas: &mut Canvas| {
                let look = self.wardrobe.look(seen);
                // A rim parts a dark piece from the dark one under it.
                if matches!(layout, Layout::Staggered(_)) && look.figure == Figure::disc() {
                    canvas.disc(at, (REACH * look.scale + 1.6) * scale, Pen::fill(Rgba::WHITE.faded(0.8)));
                }
                canvas.placed(at, 0.0, [scale; 2], |canvas| self.piece(canvas, seen, site.unwrap_or(Site(0))));
            };
            if place + 1 == pieces.len() { canvas.group(format_args!(r#"class="top""#), draw) } else { draw(canvas) }
        }
        let is_laid_out =
            matches!(layout, Layout::Spread) || matches!(layout, Layout::Line(step, _) if step != Point::ORIGIN);
        let is_evident = total == 1 || is_laid_out && pieces.len() as i64 == total;
        if !is_evident {
            canvas.badge(Point::flat(0.8 * REACH, -0.85 * REACH), 12.0, &total.to_string());
        }
    }

    fn seeds(&self, canvas: &mut Canvas, levels: &[Seen]) {
        let (total, given) = (size(levels), self.wardrobe.look(levels[0]).pen.fill);
        let colour = if self.plan.graphics.pieces.is_empty() || given.is_clear() { SEED } else { given };
        let count = (total as usize).min(MOST_SEEDS);
        let (gap, seed) =
            ((29.0 / (count as f64).sqrt()).min(13.0), Figure::suggested("seed").unwrap_or_else(Figure::disc));
        for place in 0..count {
            let pen = Pen { width: 3.0, ..Pen::new(colour, colour.mixed(Rgba::INK, 0.6)) };
            canvas.placed(sunflower(place, count) * gap, place as f64 * 67.0, [gap / 44.0; 2], |canvas| {
                seed.print(canvas, pen)
            });
        }
        canvas.badge(Point::flat(0.78 * REACH, -0.88 * REACH), 11.0, &total.to_string());
    }

    /// A piece on an edge is a bar along it.
    pub fn bar(&self, canvas: &mut Canvas, edge: Site, seen: Seen) {
        let (look, path) = (self.wardrobe.look(seen), self.plan.edge_path(edge));
        canvas.path(&path, Pen::line(Rgba::INK, 9.0));
        canvas.path(&path, Pen::line(look.pen.fill, 6.5));
        canvas.badge(self.plan.centre(SiteType::Edge, edge), 8.0, &look.tag);
    }
}
