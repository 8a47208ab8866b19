//! Looks for the shortest play after which two descriptions disagree.
//!
//! Half of the budget goes on every line of play, shortest first. The rest goes on random games, which reach the end
//! rules, and on cutting down whatever they find.

mod contrast;
mod pair;
mod report;

use rustc_hash::FxHashSet;

pub use contrast::{Aspect, Contrast};
pub use report::Report;

use crate::search::Halt;
use crate::state::Chance;
use pair::{Pair, Step, Trail};

/// In a game of chance, each move is followed by this many rolls.
const ROLLS: usize = 12;
/// Positions that the search of every line remembers.
const MOST_REMEMBERED: usize = 4_000_000;

/// How much was searched.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Effort {
    pub positions: u64,
    /// Every line of up to this many moves was tried.
    pub depth: usize,
    /// No position was left out.
    pub exhausted: bool,
    /// Only some of the rolls were tried.
    pub sampled_chance: bool,
    pub random_games: u64,
    pub interrupted: bool,
}

pub struct Search<'a, 'g> {
    pair: Pair<'a, 'g>,
    budget: u64,
    halt: &'a Halt,
    progress: &'a mut dyn FnMut(u64),
    chance: Chance,
    effort: Effort,
}

impl<'a, 'g> Search<'a, 'g> {
    /// `progress` is told how many positions have been played through.
    pub fn new(
        contrast: &'a Contrast<'g>,
        budget: u64,
        seed: u64,
        halt: &'a Halt,
        progress: &'a mut dyn FnMut(u64),
    ) -> Self {
        let effort = Effort { sampled_chance: contrast.has_chance(), ..Effort::default() };
        Self { pair: Pair::new(contrast), budget, halt, progress, chance: Chance::seeded(seed), effort }
    }

    pub fn run(mut self) -> Result<Report, crate::game::Error> {
        let mut found = self.try_every_line();
        if found.is_none() && (!self.effort.exhausted || self.effort.sampled_chance) {
            found = self.try_random_games();
        }
        self.effort.exhausted &= found.is_none();
        (self.effort.positions, self.effort.interrupted) = (self.pair.positions, self.halt.is_requested());
        Report::new(self.pair.contrast, found.as_ref(), self.effort)
    }

    fn may_go_on(&mut self, budget: u64) -> bool {
        (self.progress)(self.pair.positions);
        self.pair.positions < budget && !self.halt.is_requested()
    }

    fn luck(&mut self) -> u64 {
        self.chance.fair(usize::MAX) as u64
    }

    /// Breadth first. A position is kept as its last step and its parent, and is reached again by playing up to it.
    fn try_every_line(&mut self) -> Option<Trail> {
        let rolls: Vec<u64> = (0..if self.effort.sampled_chance { ROLLS } else { 1 }).map(|_| self.luck()).collect();
        let (mut seen, mut starts) = (FxHashSet::default(), Vec::new());
        for &luck in &rolls {
            if !self.pair.begin(luck) {
                return Some(Trail { luck, steps: Vec::new() });
            }
            starts.extend(seen.insert(self.pair.key()).then_some(luck));
        }
        // The starts come first in the numbering, and then these.
        let mut reached: Vec<(usize, Step)> = Vec::new();
        let mut next = 0;
        while next < starts.len() + reached.len() {
            let (mut steps, mut at) = (Vec::new(), next);
            while let Some(&(parent, step)) = at.checked_sub(starts.len()).map(|index| &reached[index]) {
                steps.push(step);
                at = parent;
            }
            steps.reverse();
            let mut trail = Trail { luck: starts[at], steps };
            self.effort.depth = trail.steps.len();
            self.pair.retrace(&trail);
            let here = self.pair.bookmark();
            for &choice in here.choices() {
                for _ in &rolls {
                    if !self.may_go_on(self.budget / 2) || seen.len() >= MOST_REMEMBERED {
                        return None;
                    }
                    let step = Step { choice, luck: self.luck() };
                    self.pair.return_to(&here);
                    if !self.pair.play(step) {
                        trail.steps.push(step);
                        return Some(trail);
                    }
                    if !self.pair.choices().is_empty() && seen.insert(self.pair.key()) {
                        reached.push((next, step));
                    }
                }
            }
            next += 1;
        }
        self.effort.exhausted = true;
        None
    }

    /// Once there is a find, only shorter games are played, and half of them branch off from it.
    fn try_random_games(&mut self) -> Option<Trail> {
        let mut best: Option<Trail> = None;
        while self.may_go_on(self.budget) {
            let longest = best.as_ref().map_or(usize::MAX, |best| best.steps.len().saturating_sub(1));
            if longest <= self.effort.depth && !self.effort.sampled_chance || longest == 0 {
                break;
            }
            let mut trail = match &best {
                Some(best) if self.chance.fair(2) == 0 => {
                    Trail { luck: best.luck, steps: best.steps[..self.chance.fair(longest)].to_vec() }
                }
                _ => Trail { luck: self.luck(), steps: Vec::new() },
            };
            let mut agree = self.pair.retrace(&trail);
            while agree && trail.steps.len() < longest && !self.pair.choices().is_empty() {
                if !self.may_go_on(self.budget) {
                    return best;
                }
                let choice = self.pair.choices()[self.chance.fair(self.pair.choices().len())];
                let step = Step { choice, luck: self.luck() };
                trail.steps.push(step);
                agree = self.pair.play(step);
            }
            self.effort.random_games += 1;
            if !agree {
                best = Some(self.shorten(trail));
            }
        }
        best
    }

    /// Leaves out runs of moves, and any later moves that this makes illegal, for as long as the games still disagree.
    fn shorten(&mut self, mut trail: Trail) -> Trail {
        let allowance = self.budget.min(self.pair.positions + self.budget / 20);
        let mut run = trail.steps.len() / 2;
        while run > 0 {
            let mut start = 0;
            while start + run < trail.steps.len() {
                if !self.may_go_on(allowance) {
                    return trail;
                }
                let rest = trail.steps[..start].iter().chain(&trail.steps[start + run..]);
                match self.pair.disagreement_along(trail.luck, rest) {
                    Some(shorter) => trail = shorter,
                    None => start += run.div_ceil(2),
                }
            }
            run = if run > 4 { (run / 2).next_multiple_of(2) } else { run - 1 };
        }
        trail
    }
}
