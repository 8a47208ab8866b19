//! The positions that could be the real one, for a player from whom something is hidden: a particle filter, with the
//! resample-move step of Gilks and Berzuini (2001).
//!
//! Each world is a game of its own, played from the set-up with the player's own moves, and with those moves of the
//! others that look most like what the player sees. Nothing hidden is ever read from the real position.

mod move_key;
mod replay;
mod story;
mod view;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::move_key::MoveKey;
use self::replay::{Evidence, Misfit, Replay, Sighting, progress};
use self::story::{Leg, Origin, Story};
use self::view::View;
use crate::engine::{Cx, Played, Position};
use crate::search::Meter;
use crate::state::{Chance, State};

const WORLDS: usize = 24;
/// How much less likely a world is for each thing in it that looks wrong.
const DOUBT: f64 = 0.05;
/// Bounds the cost of a replay: after so many sightings, the worlds are taken as they stand.
const MOST_SIGHTINGS: usize = 128;
/// How many changed secrets are tried for one choice, however large the budget.
const MOST_REVISIONS: usize = 100 * WORLDS;

#[derive(Clone)]
struct World {
    position: Position,
    story: Story,
    misfit: Misfit,
}

impl World {
    fn fits(&self) -> bool {
        self.misfit == 0
    }
}

pub struct Beliefs {
    worlds: Vec<World>,
    evidence: Evidence,
    chance: Chance,
}

fn blank<'r>(real: &Cx<'r>, chance: &mut Chance) -> Cx<'r> {
    Cx::new(real.rules, State::blank(), Chance::seeded(chance.fair_fraction().0))
}

impl Beliefs {
    pub fn new(seed: u64) -> Self {
        Self { worlds: Vec::new(), evidence: Evidence::default(), chance: Chance::seeded(!seed) }
    }

    pub fn note_own_move(&mut self, real: &Cx<'_>, listed: usize) {
        self.evidence.own_moves.insert(progress(real), MoveKey::of(real, listed));
    }

    /// A small random vote for each move.
    pub fn tie_breakers(&mut self, moves: usize) -> Vec<f64> {
        (0..moves).map(|_| 1e-6 * self.chance.fraction()).collect()
    }

    /// Brings the worlds up to the real position, and keeps those that look most like it.
    pub fn update(&mut self, real: &Cx<'_>, meter: Meter) {
        let sighting = Sighting { at: progress(real), view: View::of(real) };
        match self.evidence.sightings.last() {
            Some(last) if *last == sighting => return,
            Some(last) if sighting.at < last.at => (self.worlds, self.evidence) = Default::default(),
            _ if self.evidence.sightings.len() >= MOST_SIGHTINGS => self.settle_guesses(),
            _ => {}
        }
        self.evidence.sightings.push(sighting);
        let (mut earlier, mut found) = (std::mem::take(&mut self.worlds).into_iter(), Vec::new());
        let cx = blank(real, &mut self.chance);
        let mut replay = Replay { cx, evidence: &self.evidence, meter, chance: &mut self.chance, played: 0 };
        for _ in 0..WORLDS {
            if replay.meter.is_late() && !found.is_empty() {
                break;
            }
            // The world is made up, so a fault in it says nothing about the rules.
            found.extend(caught_up(earlier.next(), &mut replay).ok());
        }
        self.resample(&found);
    }

    fn settle_guesses(&mut self) {
        self.evidence.sightings.clear();
        for World { position, story, misfit } in &mut self.worlds {
            (*story, *misfit) = (Story { origin: Origin::Position(Arc::new(position.clone())), legs: Vec::new() }, 0);
        }
    }

    /// Systematic resampling by the given misfits, which keeps each of equally likely worlds.
    fn resample(&mut self, found: &[(Misfit, World)]) {
        let nearest = found.iter().map(|(misfit, _)| *misfit).min().unwrap_or(0);
        let weight = |misfit: Misfit| (nearest..misfit).fold(1.0, |weight, _| weight * DOUBT);
        let step = found.iter().map(|(misfit, _)| weight(*misfit)).sum::<f64>() / WORLDS as f64;
        let mut due = step * self.chance.fraction();
        for (misfit, world) in found {
            due -= weight(*misfit);
            while due < 0.0 {
                self.worlds.push(world.clone());
                let last = self.worlds.len() - 1;
                self.worlds.swap(last, self.chance.fair(last + 1));
                due += step;
            }
        }
    }

    /// Until some world fits all that was seen, changes one secret of a world and plays it again from the start
    /// (Metropolis). That finds what no world had guessed.
    pub fn revise(&mut self, real: &Cx<'_>, meter: Meter) {
        let cx = blank(real, &mut self.chance);
        let mut replay = Replay { cx, evidence: &self.evidence, meter, chance: &mut self.chance, played: 0 };
        for number in (0..self.worlds.len()).cycle().take(MOST_REVISIONS) {
            if !replay.meter.allows_node(replay.played) || self.worlds.iter().any(World::fits) {
                break;
            }
            let world = &mut self.worlds[number];
            let Some(mut story) = world.story.varied(replay.chance) else { continue };
            // A geometric draw, so that a story with k more misfits is accepted with probability DOUBT to the power k.
            let leeway = std::iter::repeat_with(|| replay.chance.fraction()).take_while(|&draw| draw < DOUBT).count();
            if let Ok(Some(misfit)) = replay.retell(&mut story, world.misfit + leeway) {
                *world = World { position: replay.cx.position(), story, misfit };
            }
        }
        // Worlds that fit replace the rest, which would otherwise outvote them.
        if self.worlds.iter().any(World::fits) {
            let found: Vec<_> = self.worlds.drain(..).map(|world| (world.misfit, world)).collect();
            self.resample(&found);
        }
        self.worlds.sort_by_key(|world| world.misfit);
    }

    /// The likeliest first. Each has its moves listed, and for each of those the real move that it stands for.
    pub fn worlds<'r>(&mut self, real: &Cx<'r>) -> impl Iterator<Item = (Cx<'r>, Vec<Option<usize>>)> {
        let (view, real_moves) = (View::of(real), FxHashMap::from_iter(MoveKey::of_each(real).into_iter().zip(0..)));
        self.worlds.iter().filter_map({
            let chance = &mut self.chance;
            move |world| {
                let mut cx = blank(real, chance);
                cx.restore(&world.position);
                view.list_moves(&mut cx).ok()?;
                let moves: Vec<_> = MoveKey::of_each(&cx).iter().map(|key| real_moves.get(key).copied()).collect();
                moves.iter().any(Option::is_some).then_some((cx, moves))
            }
        })
    }
}

/// Plays a world, or a new one, on through the sightings that it lacks. Gives the misfit that they added, and the world.
fn caught_up(world: Option<World>, replay: &mut Replay<'_, '_>) -> Played<(Misfit, World)> {
    let (mut story, before) = match world {
        Some(World { position, story, misfit }) => {
            replay.cx.restore(&position);
            (story, misfit)
        }
        None => {
            let mut origin = Origin::SetUp(Vec::new());
            replay.begin(&mut origin)?;
            (Story { origin, legs: Vec::new() }, 0)
        }
    };
    let mut added = 0;
    for sighting in &replay.evidence.sightings[story.legs.len()..] {
        let mut leg = Leg { seed: replay.chance.fair_fraction().0, moves: Vec::new() };
        added += replay.follow(&mut leg, sighting)?;
        story.legs.push(leg);
    }
    Ok((added, World { position: replay.cx.position(), story, misfit: before + added }))
}
