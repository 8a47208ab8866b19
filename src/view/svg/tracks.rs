//! The ways that pieces go: tracks with their direction, the loops of Surakarta, and snakes and ladders.

use std::collections::BTreeMap;

use tiny_sort::stable::sort;

use super::board;
use super::canvas::{Canvas, Pen, Short, polyline, xy};
use super::plan::{PIECES_ON_A_POINT, PITCH, POINT_STEP, Plan, Surface};
use crate::board::{Point, Site};
use crate::equipment::{PlayerSet, Track};
use crate::graphics::{BoardStyle, Part, Rgba};

pub fn draw(canvas: &mut Canvas, plan: &Plan<'_>) {
    if plan.uses("surakartaBoard") {
        // Each circuit is a track in both directions.
        let colours = [0x0a5ea8, 0xb3261e, 0x00704f].map(Rgba::hex).into_iter().cycle();
        return plan
            .equipment
            .tracks
            .iter()
            .step_by(2)
            .zip(colours)
            .for_each(|(track, colour)| circuit(canvas, plan, track, colour));
    }
    directions(canvas, plan);
    if plan.has_style(BoardStyle::SnakesAndLadders) || plan.has_style(BoardStyle::HoundsAndJackals) {
        shortcuts(canvas, plan);
    }
}

fn arrowhead(canvas: &mut Canvas, tip: Point, way: Point, size: f64, pen: Pen) {
    let (base, aside) = (tip - way * size, way.perpendicular() * (0.5 * size));
    canvas.path(&(polyline([base + aside, tip, base - aside]) + "Z"), pen);
}

/// An arrow for each step. It has a player's colour if only that player takes the step.
fn directions(canvas: &mut Canvas, plan: &Plan<'_>) {
    let (board, everyone) = (plan.equipment.board(), plan.equipment.all_players());
    let mut steps: BTreeMap<[Site; 2], PlayerSet> = BTreeMap::new();
    for track in &plan.equipment.tracks {
        let stops = track.sites.iter().chain(track.sites.first().filter(|_| track.looped));
        let stops: Vec<Site> = stops.copied().filter(|&site| board.contains(site) && !plan.is_bar(site)).collect();
        for pair in stops.windows(2).filter(|pair| pair[0] != pair[1]) {
            let takers = steps.entry([pair[0], pair[1]]).or_default();
            *takers = if everyone.contains(track.owner) { takers.with(track.owner) } else { everyone };
        }
    }
    let place = |site| match plan.surface {
        Surface::Points => {
            plan.centre(plan.kind(), site) + plan.inward(site) * ((PIECES_ON_A_POINT as f64 - 0.3) * POINT_STEP)
        }
        _ => plan.centre(plan.kind(), site),
    };
    for (&[from, to], takers) in &steps {
        let (start, way) = (place(from), (place(to) - place(from)).unit());
        let aside = if steps.contains_key(&[to, from]) { 0.11 } else { 0.0 };
        let middle =
            start + way * (0.5 * start.distance(place(to)).min(1.3 * PITCH)) + way.perpendicular() * (aside * PITCH);
        let pen = match takers.iter().next().filter(|_| takers.len() == 1 && everyone.len() > 1) {
            Some(player) => Pen { width: 0.7, ..Pen::new(plan.colour_of(player), Rgba::INK) },
            None => Pen::fill(board::line_colour(plan, Part::Symbols)),
        };
        arrowhead(canvas, middle + way * 4.5, way, 9.0, pen);
    }
}

/// Lines of the board, joined outside it by arcs that leave and meet them at a tangent.
fn circuit(canvas: &mut Canvas, plan: &Plan<'_>, track: &Track, colour: Rgba) {
    let at = |stop: usize| plan.centre(plan.kind(), track.sites[stop % track.sites.len()]);
    let mut path = format!("M{}", xy(at(0)));
    for stop in 0..track.sites.len() {
        let (from, to) = (at(stop), at(stop + 1));
        let (way, chord) = ((from - at(stop + track.sites.len() - 1)).unit(), to - from);
        let turn = way.cross(chord);
        if track.bumps[stop] == 0 || turn.abs() < 1.0 {
            path += &format!("L{}", xy(to));
            continue;
        }
        let radius = chord.dot(chord) / (2.0 * turn);
        canvas.cover(from + way.perpendicular() * radius, radius.abs() + 2.0);
        path += &format!("A{0} {0} 0 1 {1} {2}", Short(radius.abs()), u8::from(turn > 0.0), xy(to));
    }
    canvas.path(&path, Pen::line(colour, 3.0));
}

/// An arrow for each pair of sites in a map: whole if it leads on, and dashed if it leads back.
fn shortcuts(canvas: &mut Canvas, plan: &Plan<'_>) {
    let pairs =
        plan.game.loaded.compiled.maps.iter().flat_map(|map| &map.entries).map(|(&from, &to)| [from, to].map(Site));
    let mut pairs: Vec<_> = pairs
        .filter(|ends| ends[0] != ends[1] && ends.iter().all(|&end| plan.equipment.board().contains(end)))
        .collect();
    sort(&mut pairs);
    for ends in pairs {
        let stops = |track: &Track| track.first_stop(ends[0]).zip(track.first_stop(ends[1]));
        let leads_back = plan.equipment.tracks.iter().find_map(stops).is_some_and(|(from, to)| to < from);
        let (colour, dashes) = if leads_back { (0xb3261e, Some([9.0, 9.0])) } else { (0x00704f, None) };
        let ([from, to], colour) = (ends.map(|end| plan.centre(plan.kind(), end)), Rgba::hex(colour));
        let way = (to - from).unit();
        canvas.path(&polyline([from, to - way * 14.0]), Pen { dashes, ..Pen::line(colour, 4.0) });
        arrowhead(canvas, to, way, 16.0, Pen::fill(colour));
    }
}
