//! Pictures of every game in a library.

use std::fs;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{playable, spots_of};
use crate::board::Point;
use crate::game::{Game, Loader, library};
use crate::state::Chance;

const POSITIONS: usize = 20;
/// Sites whose centres are nearer than this, in pixels, could not be told apart by a pointer.
const LEAST_GAP: f64 = 6.0;

fn targets(picture: &str) -> FxHashMap<&str, Point> {
    let target = |rest| {
        let fields: Vec<&str> = str::splitn(rest, 6, '"').collect();
        (fields[0], Point::flat(fields[2].parse().unwrap(), fields[4].parse().unwrap()))
    };
    picture.split("data-site=\"").skip(1).map(target).collect()
}

/// Says whether some site of a move lies on another.
fn check_targets(game: &Game) -> Result<bool, String> {
    let (mut play, mut picks, mut overlaps) = (game.start(0).unwrap(), Chance::seeded(15), false);
    for _ in 0..POSITIONS {
        let picture = playable(game, play.cx(), Some(play.cx().mover()));
        let (targets, mut centres) = (targets(&picture), FxHashMap::default());
        if picture.contains("NaN") || picture.contains("inf ") {
            return Err("a place is not a number".into());
        }
        for choice in play.choices() {
            for (kind, site) in spots_of(play.cx().equipment(), choice.head) {
                let name = game.site_names().get(kind, site).into_owned();
                let centre = *targets.get(&*name).ok_or(format!("{} has no target {name}", choice.text))?;
                centres.insert(name, centre);
            }
        }
        let is_near = |(name, at): (&String, &Point)| {
            centres.iter().any(|(other, there)| other < name && at.distance(*there) < LEAST_GAP)
        };
        overlaps |= centres.iter().any(is_near);
        if play.ranks().is_some() || play.apply_nth(picks.pick(play.choices().len())).is_err() {
            break;
        }
    }
    Ok(overlaps)
}

#[test]
fn a_library_has_a_target_for_each_site_of_each_move() {
    let check = |file: &std::path::PathBuf| {
        let game = Loader::new().load("game.lud", fs::read(file).unwrap()).ok()?;
        Some((file.display().to_string(), check_targets(&game)))
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(crate::limits::STACK_BYTES).build().unwrap();
    let checked: Vec<_> = pool.install(|| library::files().par_iter().filter_map(check).collect());
    let faults: Vec<_> = checked.iter().filter(|(_, found)| found.is_err()).collect();
    let overlapping: Vec<_> = checked.iter().filter(|(_, found)| *found == Ok(true)).map(|(file, _)| file).collect();
    println!("{} games are drawn; sites lie on one another in {overlapping:#?}", checked.len());
    assert!(!checked.is_empty() && faults.is_empty(), "{faults:#?}");
    assert!(100 * overlapping.len() <= checked.len());
}
