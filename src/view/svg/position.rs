//! A position: the board, what is on it and what is beside it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{self, FAINT};
use super::canvas::{Canvas, Pen, Short};
use super::piles::Painter;
use super::plan::{PITCH, Plan, Surface};
use super::{escape, faces, look, puzzle, regions, tracks, trays};
use crate::board::{Point, Site, SiteType};
use crate::engine::{Cx, Move};
use crate::equipment::Equipment;
use crate::game::Game;
use crate::graphics::Rgba;
use crate::view::{Seen, Sight, text};

/// What a picture is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It says whose move it is.
    Print,
    /// Each site has a shape to point at, with its name in `data-site`, and each pile has that name in `data-pile`.
    Play,
}

/// A site on the board, or one off it, which has the board's own type.
pub type Spot = (SiteType, Site);

/// The sites of a move that are in the picture, in the order in which a person points at them.
pub fn spots_of(equipment: &Equipment, head: Move) -> Vec<Spot> {
    let spot = |(kind, site): Spot| match equipment.topology.layer(kind).contains(site) {
        true => Some((kind, site)),
        false => equipment.off_board().contains(&site.index()).then_some((equipment.default_type(), site)),
    };
    let mut spots: Vec<Spot> =
        [(head.from_type, head.from), (head.to_type, head.to)].into_iter().filter_map(spot).collect();
    spots.dedup();
    spots
}

struct Scene<'p, 'g> {
    plan: &'p Plan<'g>,
    painter: Painter<'p, 'g>,
    purpose: Purpose,
    /// How much larger things are beside the board.
    zoom: f64,
    piles: BTreeMap<Spot, Vec<Seen>>,
    /// The sites of the moves that the viewer may know of.
    offered: FxHashSet<Spot>,
    /// Each cell under a large piece, with the site of that piece.
    covered: FxHashMap<Site, Site>,
}

pub fn draw(game: &Game, sight: Sight<'_, '_>, purpose: Purpose) -> String {
    let (cx, equipment) = (sight.cx, &*game.rules().equipment);
    let piles: BTreeMap<Spot, Vec<Seen>> =
        sight.occupied().into_iter().map(|(kind, site, levels)| ((kind, site), levels)).collect();
    let are_secret = game.has_hidden_information() && sight.viewer.is_some_and(|viewer| viewer != cx.mover());
    let offered: FxHashSet<Spot> =
        cx.list.all().iter().filter(|_| !are_secret).flat_map(|&head| spots_of(equipment, head)).collect();
    let mut covered = FxHashMap::default();
    for (&(_, site), levels) in piles
        .iter()
        .filter(|((kind, site), _)| *kind == SiteType::Cell && equipment.topology.layer(*kind).contains(*site))
    {
        for seen in levels {
            let cells = equipment.footprint(seen.what.unwrap_or_default(), site, seen.attributes.state);
            covered.extend(cells.iter().map(|&cell| (cell, site)));
        }
    }
    let plan = Plan::new(game, piles.keys().chain(&offered).map(|&(_, site)| site).chain(covered.keys().copied()));
    let scene =
        Scene { plan: &plan, painter: Painter::new(&plan), purpose, zoom: plan.zoom(), piles, offered, covered };

    let mut canvas = Canvas::default();
    board::draw(&mut canvas, &plan);
    board::name_sites(&mut canvas, &plan);
    if let Some(puzzle) = game.puzzle() {
        puzzle::draw(&mut canvas, &plan, puzzle, cx);
        scene.close(&mut canvas, cx, &[]);
        return canvas.finish(game.name());
    }
    regions::draw_goals(&mut canvas, &plan);
    let region_key = regions::draw_named(&mut canvas, &plan);
    tracks::draw(&mut canvas, &plan);
    let is_in_use =
        |site| scene.piles.contains_key(&(plan.kind(), site)) || scene.offered.contains(&(plan.kind(), site));
    let places = trays::draw(&mut canvas, &plan, sight, &is_in_use);
    scene.draw_piles(&mut canvas, &places);
    if plan.surface == Surface::Pits {
        scene.mark_pits(&mut canvas, sight);
    }
    let kinds =
        scene.piles.values().filter(|levels| !scene.painter.is_seeds(levels)).flatten().filter_map(|seen| seen.what);
    let piece_key: BTreeSet<String> = kinds.filter_map(|piece| scene.painter.wardrobe.explain(piece)).collect();
    trays::caption(&mut canvas, 12.0 * scene.zoom, FAINT, piece_key);
    trays::caption(&mut canvas, 12.0 * scene.zoom, FAINT, region_key);
    scene.close(&mut canvas, cx, &places);
    canvas.finish(game.name())
}

impl Scene<'_, '_> {
    fn name(&self, (kind, site): Spot) -> String {
        escape(&self.plan.game.site_names().get(kind, site))
    }

    fn close(&self, canvas: &mut Canvas, cx: &Cx<'_>, places: &[(Site, Point)]) {
        match self.purpose {
            Purpose::Print => trays::caption(canvas, 14.0 * self.zoom, Rgba::INK, [text::status(cx)]),
            Purpose::Play => self.draw_targets(canvas, places),
        }
    }

    fn draw_piles(&self, canvas: &mut Canvas, places: &[(Site, Point)]) {
        let (plan, places) = (self.plan, FxHashMap::from_iter(places.iter().copied()));
        // Edges lie over the cells beside them, and under the pieces at their ends.
        for kind in [SiteType::Cell, SiteType::Edge, SiteType::Vertex] {
            for (&spot @ (_, site), levels) in self.piles.range((kind, Site(0))..=(kind, Site(i32::MAX))) {
                let (is_on_board, anchor) =
                    (plan.layer(kind).contains(site), self.covered.get(&site).filter(|_| kind == SiteType::Cell));
                let at = if is_on_board { Some(plan.centre(kind, site)) } else { places.get(&site).copied() };
                let (Some(at), Some(&top)) =
                    (at.filter(|_| anchor.is_none_or(|&anchor| anchor == site)), levels.last())
                else {
                    continue;
                };
                let attributes = if self.purpose == Purpose::Play {
                    format!(r#"data-pile="{}""#, self.name(spot))
                } else {
                    r#"class="pile""#.into()
                };
                canvas.group(format_args!("{attributes}"), |canvas| {
                    if self.purpose == Purpose::Print {
                        canvas.title(&self.painter.describe(levels));
                    }
                    let (piece, state) = (top.what.unwrap_or_default(), top.attributes.state);
                    if anchor.is_some() && plan.equipment.piece(piece).is_large() {
                        let cells = plan.equipment.footprint(piece, site, state);
                        faces::large(canvas, plan, piece, &cells, &self.painter.wardrobe.look(top));
                    } else if kind == SiteType::Edge
                        && is_on_board
                        && levels.len() == 1
                        && top.count == 1
                        && plan.equipment.tracks.is_empty()
                    {
                        self.painter.bar(canvas, site, top);
                    } else {
                        let scale = match is_on_board {
                            false => self.zoom,
                            true if kind != SiteType::Cell && plan.kind() != kind => 0.55,
                            true => 1.0,
                        };
                        canvas.placed(at, 0.0, [scale; 2], |canvas| {
                            self.painter.pile(canvas, levels, is_on_board.then_some(site))
                        });
                    }
                });
            }
        }
    }

    /// A pit keeps its state even when it is empty, which is how a game says that a player has won it.
    fn mark_pits(&self, canvas: &mut Canvas, sight: Sight<'_, '_>) {
        let (kind, space) = (self.plan.kind(), sight.cx.rules.layout.own_space());
        for site in self
            .plan
            .shown(kind)
            .into_iter()
            .filter(|&site| self.piles.get(&(kind, site)).is_none_or(|levels| self.painter.is_seeds(levels)))
        {
            let marks = look::marks(sight.top(space.slot(site)).attributes, [true; 2]);
            canvas.badge(self.plan.centre(kind, site) + Point::flat(0.0, 0.36 * PITCH), 10.0, &marks);
        }
    }

    /// Every site of the board's own type, and any other that is in use.
    fn draw_targets(&self, canvas: &mut Canvas, places: &[(Site, Point)]) {
        let (plan, pen) = (self.plan, Pen::fill(Rgba::CLEAR));
        let target = |canvas: &mut Canvas, spot: Spot, at: Point, draw: &dyn Fn(&mut Canvas)| {
            let anchor =
                self.covered.get(&spot.1).filter(|_| spot.0 == SiteType::Cell).map_or(spot, |&anchor| (spot.0, anchor));
            let ([name, pile], [x, y]) = ([spot, anchor].map(|spot| self.name(spot)), [at.x, at.y].map(Short));
            let under = if anchor == spot { String::new() } else { format!(r#" data-under="{pile}""#) };
            canvas.group(format_args!(r#"data-site="{name}" data-x="{x}" data-y="{y}"{under}"#), |canvas| {
                let contents = self.piles.get(&anchor).map_or("empty".into(), |levels| self.painter.describe(levels));
                canvas.title(&format!("{}: {contents}", plan.game.site_names().get(spot.0, spot.1)));
                draw(canvas);
            });
        };
        for kind in [SiteType::Cell, SiteType::Edge, SiteType::Vertex] {
            let is_wanted =
                |spot: &Spot| kind == plan.kind() || self.offered.contains(spot) || self.piles.contains_key(spot);
            for spot in plan.shown(kind).into_iter().map(|site| (kind, site)).filter(is_wanted) {
                target(canvas, spot, plan.centre(kind, spot.1), &|canvas| {
                    board::shade(canvas, plan, kind, spot.1, pen)
                });
            }
        }
        for &(site, at) in places {
            target(canvas, (plan.kind(), site), at, &|canvas| canvas.tile(at, [self.zoom * PITCH; 2], 10.0, pen));
        }
    }
}
