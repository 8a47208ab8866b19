//! Tracks, written out or found by following the lines of the board.

use super::{number_of, too_many};
use crate::board::graph::Basis;
use crate::equipment::{Equipment, Track};
use crate::limits;
use crate::ludemes::prelude::*;

choice! { pub enum Route { Sites(Vec<i32>), Steps(String) } }
choice! { pub enum TrackOwner { Number(i32), Role(Role) } }

pub struct TrackPlan {
    name: String,
    route: At<Route>,
    owner: Player,
    looped: bool,
    directed: bool,
}

kinds! { TrackPlan: "track" }

impl TrackPlan {
    pub(super) fn build(&self, b: &mut Builder, equipment: &Equipment, stops_left: &mut usize) -> Lowered<Track> {
        let origin = self.route.origin;
        let route = match &self.route.value {
            Route::Sites(sites) => sites.iter().copied().map(Site).collect(),
            Route::Steps(steps) => {
                let warn = |step: &str| {
                    let message = format!("Ludii does not compile a route whose step `{step}` leads nowhere");
                    let warning = Diagnostic::warning(Code::LudiiFails, message).at(origin, "only Nugara accepts this");
                    b.report(warning.help("leave the step out"));
                };
                follow(equipment.board(), steps, *stops_left, warn).map_err(|error| error.at(origin, ""))?
            }
        };
        *stops_left = stops_left
            .checked_sub(route.len())
            .ok_or_else(|| too_many("stops on its tracks", limits::TRACK_STOPS, origin))?;
        if route.is_empty() {
            return Err(Diagnostic::error(Code::InvalidValue, "this track has no sites").at(origin, ""));
        }
        let bound = equipment.off_board().end as i32;
        let outside = |bound: i32| route.iter().find(move |site| !(Site::END.0..bound).contains(&site.0));
        let passes = |site| format!("this track passes site {site}, but the sites run from 0 to {}", bound - 1);
        // Some descriptions end a race on a number past the last site, so only one that no game could have is an error.
        if let Some(site) = outside(bound.max(limits::SITES as i32)) {
            return Err(Diagnostic::error(Code::NoSuchSite, passes(site)).at(origin, ""));
        }
        if let Some(site) = outside(bound) {
            b.report(Diagnostic::warning(Code::NoSuchSite, passes(site)).at(origin, ""));
        }
        Ok(Track::new(self.name.clone(), self.owner, &route, self.looped, self.directed))
    }
}

/// The sites of a route such as `"0,E,N1,W,End"`. Stops early once there are more than `most`.
///
/// `warn` is told of a step in a direction that no site has, which Ludii refuses.
fn follow(board: &Layer, steps: &str, most: usize, mut warn: impl FnMut(&str)) -> Lowered<Vec<Site>> {
    let invalid = |message: String| {
        Diagnostic::error(Code::InvalidValue, message).help(
            "a route starts with a site; then come sites, directions such as `E` or `N2`, and `End`, between commas",
        )
    };
    let (mut route, mut here) = (Vec::new(), None);
    for step in steps.trim_end_matches(',').split(',').map(str::trim) {
        let (name, digits) = step.split_at(step.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let number = digits.parse::<i32>().ok();
        match (name, number, Direction::from_name(name).filter(|direction| direction.is_specific())) {
            ("", Some(site), _) => route.push(*here.insert(Site(site))),
            ("End", None, _) => route.push(Site::END),
            (_, _, Some(direction)) => {
                let from = here.filter(|&site| board.contains(site));
                let from =
                    from.ok_or_else(|| invalid(format!("the step `{step}` does not start from a site of the board")))?;
                let is_dead_end = |site| board.radials(site, direction).is_empty();
                if is_dead_end(from) && board.sites().all(is_dead_end) {
                    warn(step);
                }
                for radial in board.radials(from, direction) {
                    for &site in radial.sites[1..].iter().take(number.map_or(usize::MAX, |length| length as usize)) {
                        route.push(*here.insert(site));
                    }
                }
            }
            _ => return Err(invalid(format!("`{step}` is not a step of a track"))),
        }
        if route.len() > most {
            break;
        }
    }
    Ok(route)
}

/// The circuits of a Surakarta board.
pub struct Loops {
    pub count: Option<i32>,
    pub first: i32,
}

impl Loops {
    pub(super) fn build(&self, equipment: &Equipment, origin: Origin) -> Lowered<Vec<Track>> {
        let invalid = |message: &str| Err(Diagnostic::error(Code::InvalidValue, message).at(origin, ""));
        let (rows, columns) = (equipment.board().rows().len() as i32, equipment.board().columns().len() as i32);
        let (square, room) = match equipment.topology.graph().basis {
            Some(Basis::Square) => (true, rows.min(columns)),
            Some(Basis::Triangular) => (false, rows),
            _ => return invalid("loops need a square or triangular grid"),
        };
        let count = self.count.unwrap_or(if square { (room - 2) / 2 } else { (room - 1) / 2 });
        if self.first < 0 || count < 0 || self.first.saturating_add(count) > room {
            return invalid("these loops do not fit on the board");
        }
        let mut tracks = Vec::new();
        for depth in self.first..self.first + count {
            let mut lines = if square { square_circuit(rows, columns, depth) } else { triangle_circuit(rows, depth) };
            for way in ['F', 'B'] {
                // The end of each line is written twice, which marks the loop that follows it.
                let route: Vec<Site> = lines.iter().flat_map(|line| line.iter().chain(line.last())).copied().collect();
                tracks.push(Track::new(format!("Track{depth}{way}"), Player::NOBODY, &route, true, true));
                lines.reverse();
                lines.iter_mut().for_each(|line| line.reverse());
            }
        }
        Ok(tracks)
    }
}

/// The lines `depth` in from the south, east, north and west sides.
fn square_circuit(rows: i32, columns: i32, depth: i32) -> Vec<Vec<Site>> {
    let at = |row: i32, column: i32| Site(row * columns + column);
    vec![
        (0..columns).map(|column| at(depth, column)).collect(),
        (0..rows).map(|row| at(row, columns - 1 - depth)).collect(),
        (0..columns).rev().map(|column| at(rows - 1 - depth, column)).collect(),
        (0..rows).rev().map(|row| at(row, depth)).collect(),
    ]
}

/// The lines `depth` in from the base, the right side and the left side.
fn triangle_circuit(rows: i32, depth: i32) -> Vec<Vec<Site>> {
    let at = |row: i32, place: i32| Site(row * rows - row * (row - 1) / 2 + place);
    let length = rows - depth;
    vec![
        (0..length).map(|place| at(depth, place)).collect(),
        (0..length).map(|row| at(row, length - 1 - row)).collect(),
        (0..length).rev().map(|row| at(row, depth)).collect(),
    ]
}

/// Where a track crosses itself, the state tallies the pieces at each stop of every track.
pub(super) fn make_room_for_progress(b: &mut Builder, origin: Origin) -> Lowered<()> {
    let equipment = b.equipment().clone();
    if !equipment.tracks.iter().any(|track| track.crosses_itself) {
        return Ok(());
    }
    let tallies = |track: &Track| track.sites.len() * equipment.pieces.len();
    if equipment.tracks.iter().map(tallies).sum::<usize>() > limits::TRACK_TALLIES {
        return Err(too_many("stops times kinds of piece if a track crosses itself", limits::TRACK_TALLIES, origin));
    }
    for (id, track) in equipment.tracks() {
        let first = b.rules.layout.variables(&format!("track:{}", id.0), tallies(track), 0);
        b.rules.stores.track_progress.push(first);
    }
    Ok(())
}

ludemes! {
    /// A route for sowing or racing: a list of sites, or steps between commas. Among those, a number jumps to that site,
    /// `E` goes east as far as it can, `E3` goes at most three sites, and `End` leaves the board.
    ///
    /// Example: `(track "Track" "0,E,N1,W" loop:True)`
    #[form("track")]
    fn track(_b,
        name: String,
        route: At<Route>,
        /// Joins the last site to the first.
        #[label("loop")] looped: Option<bool>,
        /// Nobody if left out.
        owner: Option<TrackOwner>,
        /// The track cannot be walked backwards.
        #[label("directed")] directed: Option<bool>,
    ) -> TrackPlan {
        let owner = Player(match owner {
            Some(TrackOwner::Number(number)) => number,
            Some(TrackOwner::Role(role)) => number_of(role),
            None => 0,
        });
        Ok(TrackPlan { name, route, owner, looped: looped.unwrap_or(false), directed: directed.unwrap_or(false) })
    }
}
