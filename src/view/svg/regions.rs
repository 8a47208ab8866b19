//! The regions that the rules use: the sides to be joined, and those that the equipment names.

use rustc_hash::FxHashMap;

use super::board::{self, FAINT};
use super::canvas::{Canvas, Pen};
use super::plan::{PITCH, Plan, Surface};
use crate::board::{Point, Site, SiteType};
use crate::equipment::Player;
use crate::graphics::{BoardStyle, Rgba};
use crate::ludemes::game::FixedRegion;
use crate::state::SiteSet;

/// Regions past this many would hide the board.
const MOST_MARKED: usize = 8;
const MOST_GOALS: usize = 64;
const HUES: [u32; 4] = [0x0a5ea8, 0xb3261e, 0x00704f, 0x7b3294];

fn is_goal(plan: &Plan<'_>, region: &FixedRegion) -> bool {
    (plan.has_style(BoardStyle::ConnectiveGoal) || plan.uses("is Connected"))
        && plan.equipment.all_players().contains(region.owner)
        && region.parts.len() > 1
        && plan.kind() != SiteType::Edge
}

/// One side that a player has to reach.
struct Goal<'g> {
    owner: Player,
    sites: &'g SiteSet,
    middle: Point,
}

/// A band in its owner's colour along each side, with the owner's number.
pub fn draw_goals(canvas: &mut Canvas, plan: &Plan<'_>) {
    let (kind, graph, [low, high]) = (plan.kind(), plan.graph(), plan.frame());
    let regions = plan.game.loaded.compiled.regions.iter().filter(|region| is_goal(plan, region));
    let goals = regions.flat_map(|region| region.parts.iter().map(|sites| (region.owner, sites))).take(MOST_GOALS);
    let middle = |sites: &SiteSet| {
        Point::mean(sites.iter().filter(|&site| plan.layer(kind).contains(site)).map(|site| plan.centre(kind, site)))
    };
    let goals: Vec<Goal<'_>> = goals.map(|(owner, sites)| Goal { owner, sites, middle: middle(sites) }).collect();
    let outward = |goal: &Goal<'_>| (goal.middle - low.lerp(high, 0.5)).unit();
    let mut bands = vec![String::new(); goals.len()];
    for (number, edge) in graph.edges.iter().enumerate().filter(|_| !goals.is_empty()) {
        let at = plan.centre(SiteType::Edge, Site::at(number));
        let (sites, normal) = match (kind, edge.left.xor(edge.right).map(Site::at)) {
            (SiteType::Cell, Some(cell)) => ([cell; 2], (at - plan.centre(kind, cell)).unit()),
            (SiteType::Cell, None) => continue,
            _ => (edge.ends.map(Site::at), Point::ORIGIN),
        };
        // A corner belongs to two sides, and each of its edges goes to the one that it faces.
        let holders = goals.iter().enumerate().filter(|(_, goal)| sites.iter().all(|&site| goal.sites.contains(site)));
        let nearest = holders.max_by(|a, b| normal.dot(outward(a.1)).total_cmp(&normal.dot(outward(b.1))));
        nearest.into_iter().for_each(|(place, _)| bands[place] += &plan.edge_path(Site::at(number)));
    }
    for (goal, band) in goals.iter().zip(&bands).filter(|(_, band)| !band.is_empty()) {
        let (colour, at) = (plan.colour_of(goal.owner), goal.middle + outward(goal) * (1.05 * PITCH));
        canvas.path(band, Pen::line(Rgba::INK, 9.0));
        canvas.path(band, Pen::line(colour, 7.0));
        canvas.disc(at, 11.0, Pen::new(colour, Rgba::INK));
        canvas.write(at, 13.0, colour.ink(), &goal.owner.0.to_string());
        canvas.cover(at, 12.0);
    }
}

/// Marks each named region that nothing else shows with a letter, and gives the key to the letters.
pub fn draw_named(canvas: &mut Canvas, plan: &Plan<'_>) -> Vec<String> {
    let (kind, board, graphics) = (plan.kind(), plan.equipment.board(), plan.graphics);
    let mut decorated = SiteSet::EMPTY;
    let marked = graphics.tints.iter().map(|tint| &tint.sites).chain(graphics.symbols.iter().map(|(sites, _)| sites));
    marked
        .filter(|sites| sites.kind == kind && sites.members.len() < board.len())
        .for_each(|sites| decorated.unite(&sites.members));
    let regions = plan.game.loaded.compiled.regions.iter().filter(|region| !is_goal(plan, region));
    let regions = regions.take(8 * MOST_MARKED).map(|region| {
        (region, region.parts.iter().flat_map(SiteSet::iter).filter(|&site| board.contains(site)).collect::<SiteSet>())
    });
    let mut regions: Vec<_> =
        regions.filter(|(_, sites)| !sites.is_subset(&decorated) && 2 * sites.len() <= board.len()).collect();
    // In a game of pits, who owns each is all that a player needs.
    if plan.surface == Surface::Pits {
        let everyone = plan.equipment.all_players();
        regions = everyone
            .iter()
            .filter_map(|player| regions.iter().find(|(region, _)| region.owner == player).cloned())
            .collect();
    }
    // A traditional board has marks of its own, and its players know the ranks that matter.
    let is_ranks = |sites: &SiteSet| {
        sites.iter().all(|site| {
            board.rows().get(board.row(site) as usize).is_some_and(|row| row.iter().all(|&other| sites.contains(other)))
        })
    };
    match graphics.style {
        _ if plan.equipment.boardless => regions.clear(),
        Some(BoardStyle::Shogi | BoardStyle::Xiangqi | BoardStyle::Janggi) => regions.clear(),
        Some(BoardStyle::Chess) => regions.retain(|(_, sites)| !is_ranks(sites)),
        _ => {}
    }
    regions.truncate(MOST_MARKED);
    let (mut letters, mut key) = (FxHashMap::<Site, String>::default(), Vec::new());
    for ((letter, hue), (region, sites)) in ('A'..).zip(HUES.into_iter().cycle()).zip(&regions) {
        let is_owned = plan.equipment.all_players().contains(region.owner);
        let colour = if is_owned { plan.colour_of(region.owner) } else { Rgba::hex(hue) };
        match plan.surface {
            Surface::Pits => sites.iter().for_each(|pit| board::shade(canvas, plan, kind, pit, Pen::line(colour, 2.5))),
            Surface::Cells if !graphics.are_given => {
                sites.iter().for_each(|cell| board::shade(canvas, plan, kind, cell, Pen::fill(colour.faded(0.16))))
            }
            _ => {}
        }
        sites.iter().for_each(|site| letters.entry(site).or_default().push(letter));
        let (name, player) = (Some(&region.name).filter(|name| !name.starts_with("RegionP")), region.owner.0);
        key.push(match name {
            Some(name) if is_owned => format!("{letter}: {name} of Player {player}"),
            None if is_owned => format!("{letter}: Player {player}'s"),
            _ => format!("{letter}: {}", region.name),
        });
    }
    let colour = if plan.surface == Surface::Cells { board::ground(plan).ink().faded(0.75) } else { FAINT };
    for site in board.sites().filter(|site| letters.contains_key(site)) {
        let corner = match plan.surface {
            Surface::Points => plan.inward(site) * (-0.53 * PITCH),
            Surface::Cells if plan.corners(site).len() != 4 => Point::flat(0.0, -0.42 * PITCH),
            _ => Point::flat(-0.39 * PITCH, -0.39 * PITCH),
        };
        canvas.write(plan.centre(kind, site) + corner, 8.5, colour, &letters[&site]);
    }
    key
}
