//! The blocks, values and clues of a deduction puzzle.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by;

use super::board::{self, FAINT};
use super::canvas::{Canvas, Pen};
use super::plan::{PITCH, Plan};
use crate::board::{Point, Site, SiteType};
use crate::engine::Cx;
use crate::equipment::Hint;
use crate::graphics::Rgba;
use crate::puzzle::Puzzle;

const ENTERED: Rgba = Rgba::hex(0x0a5ea8);
const CLUE: Rgba = Rgba::hex(0x96201c);

pub fn draw(canvas: &mut Canvas, plan: &Plan<'_>, puzzle: &Puzzle, cx: &Cx<'_>) {
    let kind = plan.kind();
    if kind == SiteType::Cell {
        for site in plan.shown(kind).into_iter().filter(|&site| !puzzle.variables.contains(site)) {
            board::shade(canvas, plan, kind, site, Pen::new(Rgba::hex(0xc9c2b4), FAINT));
        }
        draw_blocks(canvas, plan);
    }
    let is_binary = puzzle.values == (0..=1);
    for (site, value) in plan.shown(kind).into_iter().filter_map(|site| Some((site, puzzle.value(cx, site)?))) {
        let (at, colour) = (plan.centre(kind, site), if puzzle.givens.contains(site) { Rgba::INK } else { ENTERED });
        match (kind, value) {
            (SiteType::Edge, 0) => canvas.write(at, 16.0, colour, "×"),
            (SiteType::Edge, 1) => canvas.path(&plan.edge_path(site), Pen::line(colour, 7.0)),
            (_, 0) if is_binary => canvas.disc(at, 0.27 * PITCH, Pen { width: 2.5, ..Pen::new(Rgba::WHITE, colour) }),
            (_, 1) if is_binary => canvas.disc(at, 0.3 * PITCH, Pen::fill(colour)),
            _ => {
                if kind != SiteType::Cell {
                    canvas.disc(at, 0.3 * PITCH, Pen::new(Rgba::WHITE, FAINT));
                }
                let weight = if puzzle.givens.contains(site) { "bold" } else { "normal" };
                let size = if value < 100 { 26.0 } else { 16.0 };
                canvas.group(format_args!(r#"font-weight="{weight}""#), |canvas| {
                    canvas.write(at, size, colour, &value.to_string())
                });
            }
        }
    }
    let hints = &plan.equipment.hints;
    let hinted: Vec<Site> = hints.iter().flat_map(|hint| hint.sites.iter().copied()).collect();
    let are_cages = FxHashSet::from_iter(hinted.iter().copied()).len() == hinted.len();
    hints.iter().for_each(|hint| draw_hint(canvas, plan, hint, are_cages));
}

/// Outlines the most compact regions that do not overlap. Rows and other straight lines need no outline.
fn draw_blocks(canvas: &mut Canvas, plan: &Plan<'_>) {
    let (centre, cells) = (|site| plan.centre(SiteType::Cell, site), plan.layer(SiteType::Cell).len());
    let cages: FxHashSet<Vec<Site>> =
        plan.equipment.hints.iter().map(|hint| Vec::from_iter(BTreeSet::from_iter(hint.sites.clone()))).collect();
    let parts = plan.game.loaded.compiled.regions.iter().flat_map(|region| &region.parts);
    let span = |sites: &[Site]| {
        let [low, high] = Point::bounds(sites.iter().map(|&site| centre(site)));
        low.distance(high)
    };
    let blocks = parts.map(|part| part.iter().filter(|site| site.index() < cells).collect::<Vec<_>>());
    let is_block = |sites: &Vec<Site>| {
        (3..cells).contains(&sites.len()) && span(sites) < 1.7 * PITCH * (sites.len() as f64).sqrt()
    };
    let is_straight = |sites: &[Site]| {
        let way = |site| (centre(site) - centre(sites[0])).unit();
        sites[1..].iter().all(|&site| way(site).dot(way(sites[1])).abs() > 0.99)
    };
    let mut blocks: Vec<Vec<Site>> =
        blocks.filter(|sites| is_block(sites) && !is_straight(sites) && !cages.contains(sites)).collect();
    sort_by(&mut blocks, |a, b| (span(a) / a.len() as f64).total_cmp(&(span(b) / b.len() as f64)));
    let mut taken = FxHashSet::default();
    for block in blocks {
        if block.iter().all(|site| !taken.contains(site)) {
            canvas.path(
                &plan.border(block.iter().copied(), |site| block.binary_search(&site).is_ok()),
                Pen::line(Rgba::INK, 3.2),
            );
            taken.extend(block);
        }
    }
}

/// `are_cages` if no two hints share a site.
fn draw_hint(canvas: &mut Canvas, plan: &Plan<'_>, Hint { site_type, sites, number }: &Hint, are_cages: bool) {
    let (centre, text) = (|site| plan.centre(*site_type, site), number.to_string());
    match sites[..] {
        [] => {}
        [site] if *site_type != plan.kind() => canvas.write(centre(site), 22.0, CLUE, &text),
        [site] => canvas.badge(centre(site), 17.0, &text),
        // A pair with no number stands for "less than".
        [lesser, greater] if *number == 0 => {
            let way = centre(greater) - centre(lesser);
            let (middle, degrees) = (centre(lesser) + way * 0.5, libm::atan2(way.y, way.x).to_degrees());
            canvas.placed(middle, degrees, [1.0; 2], |canvas| canvas.path("M4 -7L-4 0L4 7", Pen::line(CLUE, 3.0)));
        }
        _ if are_cages && *site_type == SiteType::Cell => {
            let outline = plan.border(sites.iter().copied(), |site| sites.contains(&site));
            canvas.path(&outline, Pen { dashes: Some([5.0, 6.0]), ..Pen::line(CLUE, 2.4) });
            let corner =
                sites.iter().map(|&site| centre(site)).min_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
            canvas.write(corner.unwrap_or_default() - Point::flat(0.3, 0.32) * PITCH, 13.0, CLUE, &text);
        }
        // The total of a run stands before it, as in a crossword.
        [first, .., last] => {
            let [start, end] = if centre(first).x + centre(first).y <= centre(last).x + centre(last).y {
                [first, last]
            } else {
                [last, first]
            };
            let at = centre(start) + (centre(start) - centre(end)).unit() * (0.72 * PITCH);
            canvas.badge(at, 13.0, &text);
            canvas.cover(at, 14.0);
        }
    }
}
