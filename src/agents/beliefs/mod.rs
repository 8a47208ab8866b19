//! The positions that could be the real one, for a player from whom something is hidden: a particle filter.
//!
//! Each world is a game of its own, played from the set-up with the player's own moves, and with those moves of the
//! others that look most like what the player sees. Nothing hidden is ever read from the real position.

mod view;

use rustc_hash::FxHashMap;

use self::view::View;
use crate::engine::{Cx, Played, Position};
use crate::search::Meter;
use crate::state::{Chance, Register, State, digest};

const WORLDS: usize = 24;
/// How many moves a world tries in all, to catch up with the real game.
const TRIES: usize = 64;
/// How much less likely a world is for each thing in it that looks wrong.
const DOUBT: f64 = 0.05;

/// How far a game has got: its moves, and the sealed choices since.
type Progress = (i32, usize);
/// A move as its player knows it: its kind and sites, and how many like it are listed before it.
type MoveKey = (u64, usize);

pub struct Beliefs {
    worlds: Vec<Position>,
    /// Where the worlds are.
    reached: Progress,
    own_moves: Vec<(Progress, MoveKey)>,
    chance: Chance,
}

fn progress(cx: &Cx<'_>) -> Progress {
    (cx.get(Register::Moves), cx.sealed_choices())
}

/// The actions of a move are left out, since they may name what it would uncover.
fn move_keys(cx: &Cx<'_>) -> Vec<MoveKey> {
    let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
    let key = |head: &crate::engine::Move| {
        let sites = digest((head.kind, head.from, head.to, head.from_level, head.detail));
        (sites, *seen.entry(sites).and_modify(|earlier| *earlier += 1).or_default())
    };
    cx.list.all().iter().map(key).collect()
}

impl Beliefs {
    pub fn new(seed: u64) -> Self {
        Self { worlds: Vec::new(), reached: Default::default(), own_moves: Vec::new(), chance: Chance::seeded(!seed) }
    }

    pub fn note_own_move(&mut self, real: &Cx<'_>, listed: usize) {
        self.own_moves.push((progress(real), move_keys(real)[listed]));
    }

    /// A small random vote for each move.
    pub fn tie_breakers(&mut self, moves: usize) -> Vec<f64> {
        (0..moves).map(|_| 1e-6 * self.chance.fraction()).collect()
    }

    fn blank<'r>(&mut self, real: &Cx<'r>) -> Cx<'r> {
        Cx::new(real.rules, State::blank(), Chance::seeded(self.chance.fair(usize::MAX) as u64))
    }

    /// Brings the worlds up to the real position, and keeps those that look most like it.
    pub fn update(&mut self, real: &Cx<'_>, mut meter: Meter) {
        let (view, now) = (View::of(real), progress(real));
        if now < self.reached {
            self.worlds.clear();
            self.own_moves.clear();
        }
        let (earlier, mut cx, real_moves) = (std::mem::take(&mut self.worlds), self.blank(real), move_keys(real));
        let mut found: Vec<(Position, usize)> = Vec::new();
        for number in 0..WORLDS {
            if meter.is_late() && !found.is_empty() {
                break;
            }
            let mut caught_up = || -> Played<usize> {
                match earlier.get(number) {
                    Some(world) => cx.restore(world),
                    None => cx.restart()?,
                }
                self.catch_up(&mut cx, &view, now, &mut meter)?;
                let distance = view.distance(&cx);
                cx.guarded(|cx| view.impose(cx, &mut self.chance))?;
                view.list_moves(&mut cx)?;
                Ok(distance + usize::from(!same_moves(&real_moves, &move_keys(&cx))))
            };
            // The world is made up, so a fault in it says nothing about the rules.
            if let Ok(distance) = caught_up() {
                found.push((cx.position(), distance));
            }
        }
        self.resample(&found);
        self.reached = now;
        self.own_moves.clear();
    }

    /// Systematic resampling, which keeps each of equally likely worlds.
    fn resample(&mut self, found: &[(Position, usize)]) {
        let nearest = found.iter().map(|(_, distance)| *distance).min().unwrap_or(0);
        let weight = |distance: usize| (nearest..distance).fold(1.0, |weight, _| weight * DOUBT);
        let step = found.iter().map(|(_, distance)| weight(*distance)).sum::<f64>() / WORLDS as f64;
        let mut due = step * self.chance.fraction();
        for (world, distance) in found {
            due -= weight(*distance);
            while due < 0.0 {
                self.worlds.push(world.clone());
                let last = self.worlds.len() - 1;
                self.worlds.swap(last, self.chance.fair(last + 1));
                due += step;
            }
        }
    }

    fn catch_up(&mut self, cx: &mut Cx<'_>, view: &View<'_, '_>, goal: Progress, meter: &mut Meter) -> Played<()> {
        let tries = (TRIES / (goal.0.saturating_sub(progress(cx).0 + 1)).max(1) as usize).max(1);
        while progress(cx) < goal && !cx.state.is_over() && !meter.is_late() {
            let (moves, at) = (cx.legal_moves()?.len(), progress(cx));
            let own = self.own_moves.iter().find(|(when, _)| *when == at);
            let mut candidates: Vec<usize> =
                match own.and_then(|(_, own)| move_keys(cx).iter().position(|key| key == own)) {
                    Some(listed) => vec![listed],
                    None => (0..moves).collect(),
                };
            let (before, list) = (cx.position(), std::mem::take(&mut cx.list));
            let mut best: Option<(usize, Position)> = None;
            for _ in 0..tries.min(candidates.len()) {
                cx.restore(&before);
                cx.play_from(&list, candidates.swap_remove(self.chance.fair(candidates.len())))?;
                meter.count(1);
                let distance = view.distance(cx);
                if !cx.state.is_over() && best.as_ref().is_none_or(|(least, _)| distance < *least) {
                    best = Some((distance, cx.position()));
                }
                if best.as_ref().is_some_and(|(least, _)| *least == 0) {
                    break;
                }
            }
            cx.restore(best.as_ref().map_or(&before, |(_, after)| after));
            if progress(cx) <= at {
                break;
            }
        }
        Ok(())
    }

    /// Each with its moves listed, and for each of those the real move that it stands for.
    pub fn worlds<'r>(&mut self, real: &Cx<'r>) -> impl Iterator<Item = (Cx<'r>, Vec<Option<usize>>)> {
        let (view, real_moves) = (View::of(real), FxHashMap::from_iter(move_keys(real).into_iter().zip(0..)));
        (0..self.worlds.len()).filter_map(move |number| {
            let mut cx = self.blank(real);
            cx.restore(&self.worlds[number]);
            view.list_moves(&mut cx).ok()?;
            let moves: Vec<_> = move_keys(&cx).iter().map(|key| real_moves.get(key).copied()).collect();
            moves.iter().any(Option::is_some).then_some((cx, moves))
        })
    }
}

fn same_moves(ours: &[MoveKey], theirs: &[MoveKey]) -> bool {
    let sum = |keys: &[MoveKey]| keys.iter().fold(0, |sum, key| sum ^ digest(key));
    sum(ours) == sum(theirs)
}
