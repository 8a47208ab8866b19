//! Plays a story, and counts how much of it does not look as the real game did.

use rustc_hash::FxHashMap;

use super::move_key::MoveKey;
use super::story::{Guess, Leg, Origin, Story};
use super::view::View;
use crate::engine::{Cx, Played, Position};
use crate::search::Meter;
use crate::state::{Chance, Register, digest};

/// How many moves are tried in all, where a story does not say what led to a sighting.
const TRIES: usize = 64;

/// How far a game has got: its moves, and the sealed choices since.
pub type Progress = (i32, usize);
/// How many things have looked wrong.
pub type Misfit = usize;

pub fn progress(cx: &Cx<'_>) -> Progress {
    (cx.get(Register::Moves), cx.sealed_choices())
}

/// What a player saw when it was their choice.
#[derive(PartialEq)]
pub struct Sighting {
    pub at: Progress,
    pub view: View,
}

/// All that a player knows of a game.
#[derive(Default)]
pub struct Evidence {
    pub sightings: Vec<Sighting>,
    pub own_moves: FxHashMap<Progress, MoveKey>,
}

pub struct Replay<'a, 'r> {
    pub cx: Cx<'r>,
    pub evidence: &'a Evidence,
    pub meter: Meter,
    pub chance: &'a mut Chance,
    /// How many moves it has played.
    pub played: u64,
}

impl Replay<'_, '_> {
    pub fn begin(&mut self, origin: &mut Origin) -> Played<()> {
        match origin {
            Origin::Position(position) => self.cx.restore(position),
            Origin::SetUp(draws) => {
                let outcomes = draws.iter().map(|draw| draw.outcome).collect();
                self.cx.chance = Chance::seeded(self.chance.fair_fraction().0).logged(outcomes);
                self.cx.restart()?;
                *draws = self.cx.chance.draws().to_vec();
            }
        }
        self.count_move();
        Ok(())
    }

    fn count_move(&mut self) {
        self.played += 1;
        self.meter.count(1);
    }

    /// Plays a whole story. Gives none as soon as it fits worse than is tolerated, or time is up.
    pub fn retell(&mut self, story: &mut Story, tolerated: Misfit) -> Played<Option<Misfit>> {
        self.begin(&mut story.origin)?;
        let mut misfit = 0;
        for (leg, sighting) in story.legs.iter_mut().zip(&self.evidence.sightings) {
            misfit += self.follow(leg, sighting)?;
            if misfit > tolerated || self.meter.is_late() {
                return Ok(None);
            }
        }
        Ok(Some(misfit))
    }

    /// Plays up to a sighting, filling the gaps of the leg, and then makes the position look as it was seen.
    pub fn follow(&mut self, leg: &mut Leg, Sighting { at: goal, view }: &Sighting) -> Played<Misfit> {
        let tries = (TRIES / (goal.0.saturating_sub(progress(&self.cx).0 + 1)).max(1) as usize).max(1);
        let mut guesses = std::mem::take(&mut leg.moves).into_iter();
        while progress(&self.cx) < *goal && !self.cx.state.is_over() && !self.meter.is_late() {
            let at = progress(&self.cx);
            self.cx.chance = Chance::seeded(digest((leg.seed, at)));
            leg.moves.extend(self.step(guesses.next(), view, tries)?);
            if progress(&self.cx) <= at {
                break;
            }
        }
        let (distance, mut chance) = (view.distance(&self.cx), Chance::seeded(leg.seed));
        self.cx.guarded(|cx| view.impose(cx, &mut chance))?;
        Ok(distance + usize::from(!view.list_moves(&mut self.cx)?))
    }

    /// Plays the viewer's own move, or the one that was guessed, or else the likeliest of a few. The real game went on,
    /// so it plays none that ends this one.
    fn step(&mut self, guess: Option<Guess>, view: &View, tries: usize) -> Played<Option<Guess>> {
        self.cx.legal_moves()?;
        let own = self.evidence.own_moves.get(&progress(&self.cx)).and_then(|own| own.find(&self.cx));
        let known = own.or_else(|| match guess? {
            Guess::Open(key) | Guess::Secret(key) => key.find(&self.cx),
            Guess::Any => self.some_moves(1).pop(),
        });
        let before = self.cx.position();
        let listed = match known {
            None => self.likeliest(&before, view, tries)?,
            known => known,
        };
        let Some(listed) = listed else { return Ok(None) };
        let (key, head) = (MoveKey::of(&self.cx, listed), self.cx.list.get(listed));
        self.cx.play_listed(head)?;
        self.count_move();
        if self.cx.state.is_over() {
            self.cx.restore(&before);
            return Ok(None);
        }
        let end = self.cx.rules.layout.find_space(head.to_type).map(|space| space.slot(head.to));
        let is_secret = own.is_none() && end.is_some_and(|end| view.is_blind_to(&self.cx, end));
        Ok(Some(if is_secret { Guess::Secret(key) } else { Guess::Open(key) }))
    }

    /// So many of the listed moves, at random.
    fn some_moves(&mut self, count: usize) -> Vec<usize> {
        let mut left: Vec<usize> = (0..self.cx.list.all().len()).collect();
        (0..count.min(left.len())).map(|_| left.swap_remove(self.chance.fair(left.len()))).collect()
    }

    /// The move, of some that it tries, after which the position looks most like the view.
    fn likeliest(&mut self, before: &Position, view: &View, tries: usize) -> Played<Option<usize>> {
        let (candidates, luck) = (self.some_moves(tries), self.cx.chance.clone());
        let (list, mut best) = (std::mem::take(&mut self.cx.list), (Misfit::MAX, None));
        for listed in candidates {
            self.cx.play_from(&list, listed)?;
            self.count_move();
            let distance = if self.cx.state.is_over() { Misfit::MAX } else { view.distance(&self.cx) };
            best = if distance < best.0 { (distance, Some(listed)) } else { best };
            self.cx.restore(before);
            self.cx.chance = luck.clone();
            if distance == 0 {
                break;
            }
        }
        self.cx.list = list;
        Ok(best.1)
    }
}
