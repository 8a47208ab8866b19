//! Two games that are played in step, with the same dice.

use super::contrast::{Contrast, Gesture};
use crate::engine::{Cx, MoveList, Played, Position};
use crate::search::choice_key;
use crate::state::{Chance, State, digest};

/// A move of the first game and its match in the second, by their places in the lists.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub listed: [u32; 2],
    gesture: Gesture,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub choice: Choice,
    /// Seeds all that chance decides, up to the next choice.
    pub luck: u64,
}

#[derive(Clone, Debug)]
pub struct Trail {
    /// Seeds the set-up and the first roll.
    pub luck: u64,
    pub steps: Vec<Step>,
}

pub struct Bookmark([(Position, MoveList); 2], Vec<Choice>);

impl Bookmark {
    pub fn choices(&self) -> &[Choice] {
        &self.1
    }
}

/// Every step says whether the games still agree. A fault in either counts as a disagreement.
pub struct Pair<'a, 'g> {
    pub contrast: &'a Contrast<'g>,
    sides: [Cx<'g>; 2],
    choices: Vec<Choice>,
    pub positions: u64,
}

impl<'a, 'g> Pair<'a, 'g> {
    pub fn new(contrast: &'a Contrast<'g>) -> Self {
        let sides = contrast.games.map(|game| Cx::new(game.rules(), State::blank(), Chance::seeded(0)));
        Self { contrast, sides, choices: Vec::new(), positions: 0 }
    }

    /// None once the game is over.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    pub fn key(&self) -> u64 {
        digest(self.sides.each_ref().map(choice_key))
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark(self.sides.each_ref().map(|cx| (cx.position(), cx.list.clone())), self.choices.clone())
    }

    /// Only far enough to play one of its choices.
    pub fn return_to(&mut self, bookmark: &Bookmark) {
        for (cx, (position, list)) in self.sides.iter_mut().zip(&bookmark.0) {
            cx.restore(position);
            cx.list.clone_from(list);
        }
    }

    fn advance(&mut self, luck: u64, change: impl Fn(&mut Cx<'g>, usize) -> Played<()>) -> bool {
        self.positions += 1;
        self.sides.iter_mut().enumerate().all(|(side, cx)| {
            cx.chance = Chance::seeded(luck);
            change(cx, side).and_then(|()| cx.legal_moves().map(drop)).is_ok()
        })
    }

    fn advance_by(&mut self, Step { choice, luck }: Step) -> bool {
        self.advance(luck, |cx, side| cx.play_listed(cx.list.get(choice.listed[side] as usize)))
    }

    fn inspect(&mut self) -> bool {
        let sides = self.sides.each_ref();
        let moves = self.contrast.match_moves(sides);
        self.choices.clear();
        self.choices.extend(moves.matched.iter().map(|&(gesture, listed)| Choice { listed, gesture }));
        self.contrast.differences(sides, &moves).is_empty()
    }

    pub fn begin(&mut self, luck: u64) -> bool {
        self.advance(luck, |cx, _| cx.restart()) && self.inspect()
    }

    pub fn play(&mut self, step: Step) -> bool {
        self.advance_by(step) && self.inspect()
    }

    /// Plays a trail that has been played before.
    pub fn retrace(&mut self, trail: &Trail) -> bool {
        self.advance(trail.luck, |cx, _| cx.restart())
            && trail.steps.iter().all(|&step| self.advance_by(step))
            && self.inspect()
    }

    /// Plays those of the steps that are legal when their turn comes, up to the first disagreement.
    pub fn disagreement_along<'s>(&mut self, luck: u64, steps: impl Iterator<Item = &'s Step>) -> Option<Trail> {
        let (mut trail, mut agree) = (Trail { luck, steps: Vec::new() }, self.begin(luck));
        for wanted in steps {
            let same = self.choices.iter().find(|choice| choice.gesture == wanted.choice.gesture);
            if let Some(step) = same.filter(|_| agree).map(|&choice| Step { choice, luck: wanted.luck }) {
                trail.steps.push(step);
                agree = self.play(step);
            }
        }
        (!agree).then_some(trail)
    }
}
