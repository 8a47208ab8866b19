//! The way through a trial: for each of its moves, the legal move and the chance that make it.
//!
//! It is found depth first. Where several ways fit a move and the first leads nowhere, the others are tried.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Trial;
use super::entry::Entry;
use super::implied::Interpreter;
use super::search::{Fit, Leg, Obstacle, Place, Search, Searcher, forfeit};
use crate::diagnostic::Code;
use crate::engine::{Cx, Position, Traits};
use crate::game::{Game, Play};
use crate::limits;
use crate::state::{Chance, State, digest};
use crate::study::script::{Checked, Saved, Step, Turn, counted};

/// How many of the latest choices can be gone back on.
const MOST_FORKS: usize = 256;

pub struct Route<'a> {
    trial: &'a Trial<'a>,
    moves: Vec<Entry<'a>>,
    /// Whether Ludii's counts of the legal moves are counts of the same thing.
    has_counts: bool,
    start: Position,
    /// As far as the trial could be followed.
    legs: Vec<Leg>,
    end: End,
}

enum End {
    /// Every move was made, and the result is the trial's.
    Arrived(Box<Position>),
    WrongResult,
    /// The next move cannot be made, after these draws have listed the legal ones.
    Blocked(Obstacle, Vec<usize>),
}

/// A move that might have been made in another way.
struct Fork {
    index: usize,
    place: Place,
    /// The ways that are left, once they have been looked for.
    others: Option<Vec<Fit>>,
}

/// A depth-first walk through a trial.
struct Walk<'a, 'g> {
    trial: &'a Trial<'a>,
    moves: &'a [Entry<'a>],
    searcher: Searcher<'g>,
    legs: Vec<Leg>,
    forks: VecDeque<Fork>,
    /// The positions that forks have led to, each with its number of moves.
    seen: FxHashSet<(usize, u64)>,
    /// The most moves that have been made.
    furthest: usize,
}

impl Walk<'_, '_> {
    /// Makes the best of each move in turn. Gives nothing on coming to where an earlier walk has been.
    fn advance(&mut self, mut place: Place) -> Option<End> {
        while let Some(entry) = self.moves.get(self.legs.len()) {
            let index = self.legs.len();
            if index >= self.furthest {
                (self.furthest, self.searcher.allowance) = (index + 1, limits::WORK_PER_TRIAL_MOVE);
            }
            let mut search = Search::new(&mut self.searcher, &place, entry, self.trial.is_abridged(entry));
            let (fit, had_choice) = match search.best() {
                Ok(fit) => (fit, search.had_choice),
                Err((obstacle, listing)) => return Some(End::Blocked(obstacle, listing)),
            };
            if had_choice {
                if self.forks.len() == MOST_FORKS {
                    self.forks.pop_front();
                }
                self.forks.push_back(Fork { index, place, others: None });
                if !self.seen.insert((index, fit.next.position.state.key())) {
                    return None;
                }
            }
            self.legs.push(fit.leg);
            place = fit.next;
        }
        self.searcher.cx.restore(&place.position);
        Some(match self.trial.ending.objection(&self.searcher.cx) {
            None => End::Arrived(Box::new(place.position)),
            Some(_) => End::WrongResult,
        })
    }

    /// Makes the latest move that has another way in that way.
    fn backtrack(&mut self) -> Option<Place> {
        while self.searcher.allowance > 0 {
            let Fork { index, place, others } = self.forks.back_mut()?;
            let entry = &self.moves[*index];
            let search = || Search::new(&mut self.searcher, place, entry, self.trial.is_abridged(entry)).all();
            match others.get_or_insert_with(search).pop() {
                None => drop(self.forks.pop_back()),
                Some(fit) if self.seen.insert((*index, fit.next.position.state.key())) => {
                    self.legs.truncate(*index);
                    self.legs.push(fit.leg);
                    return Some(fit.next);
                }
                Some(_) => {}
            }
        }
        None
    }
}

impl<'a> Route<'a> {
    /// Fails only if the set-up does. A later failure is reported by [`Saved::step`] or [`Saved::finish`].
    pub fn find(trial: &'a Trial<'a>, game: &Game) -> Checked<Self> {
        let blank = || Cx::new(game.rules(), State::blank(), Chance::seeded(0));
        let interpreter = Interpreter::new(game.rules());
        let mut searcher = Searcher { game, interpreter, cx: blank(), implied: blank(), allowance: 0 };
        let (first, moves) = set_up(trial, &mut searcher)?;
        let has_counts = !game.rules().has(Traits::SIMULTANEOUS | Traits::PUZZLE);
        let (start, legs) = (first.position.clone(), Vec::new());
        let mut route = Self { trial, moves: moves.clone(), has_counts, start, legs, end: End::WrongResult };
        let (legs, forks, seen) = Default::default();
        let mut walk = Walk { trial, moves: &moves, searcher, legs, forks, seen, furthest: 0 };
        let (mut next, mut is_first) = (Some(first), true);
        while let Some(place) = next {
            match walk.advance(place) {
                Some(end @ End::Arrived(_)) => return Ok(Self { legs: walk.legs, end, ..route }),
                Some(end) if is_first || walk.legs.len() > route.legs.len() => {
                    (route.legs, route.end, is_first) = (walk.legs.clone(), end, false);
                }
                _ => {}
            }
            next = walk.backtrack();
        }
        Ok(route)
    }

    /// The last position, if the whole trial replays.
    pub fn arrival<'g>(&self, game: &'g Game) -> Option<Cx<'g>> {
        let End::Arrived(position) = &self.end else { return None };
        let mut cx = Cx::new(game.rules(), State::blank(), Chance::seeded(0));
        cx.restore(position);
        Some(cx)
    }

    /// The first place where Ludii counted other legal moves.
    pub fn doubt(&self) -> Option<String> {
        let counts = (1..).zip(self.legs.iter().map(|leg| leg.legal).zip(&self.trial.legal));
        let (number, (ours, &theirs)) =
            counts.into_iter().find(|&(_, (ours, &theirs))| self.has_counts && ours != theirs)?;
        let theirs = counted(theirs, "legal move", "legal moves");
        Some(format!("Ludii listed {theirs} before move {number}, and these rules list {ours}"))
    }

    /// Chance that makes these draws, and then lists the legal moves before the move with this index.
    fn chance(&self, draws: &[usize], index: usize) -> Chance {
        let listing = match (self.legs.get(index), &self.end) {
            (Some(leg), _) => &leg.listing[..],
            (None, End::Blocked(_, listing)) => listing,
            (None, _) => &[],
        };
        Chance::seeded(digest((self.trial.generator, index))).logged([draws, listing].concat())
    }
}

/// The rules' own set-up, with Ludii's generator. Where that is left to chance and falls otherwise, the trial's.
/// Gives the moves that follow it too.
fn set_up<'s>(trial: &Trial<'s>, searcher: &mut Searcher<'_>) -> Checked<(Place, Vec<Entry<'s>>)> {
    let Searcher { game, interpreter, cx, implied, .. } = searcher;
    let failed = |fault| trial.first_line.led_to(Code::NoReplay, game.fault(fault));
    cx.chance = Chance::of_ludii(trial.generator);
    cx.restart().map_err(failed)?;
    let [set_up, moves] = trial.divide(cx);
    *interpreter = Interpreter::new(cx.rules);
    implied.restore(&cx.position());
    let imply = |implied: &mut Cx<'_>| {
        crate::study::scenario::clear(implied);
        interpreter.set_up(implied, &set_up);
    };
    implied.guarded(imply).map_err(failed)?;
    let gap = interpreter.gap(&cx.state, &implied.state, &mut Vec::new());
    let is_random = game.rules().has(Traits::RANDOM_START);
    let (position, generator) = match set_up.first() {
        Some(_) if is_random && gap.seen + gap.unseen > 0 => (implied.position(), None),
        Some(first) if gap.seen > 0 && trial.is_by_ludii => {
            let label = interpreter.contrast(game.at(cx), cx, implied);
            return Err(first.text.blame(Code::NoReplay, "the set-up is not the one that was saved", label));
        }
        _ => (cx.position(), Some(cx.chance.clone())),
    };
    Ok((Place { position, generator, faces: vec![0] }, moves))
}

impl Saved for Route<'_> {
    fn moves(&self) -> usize {
        self.moves.len()
    }

    fn begin<'g>(&self, game: &'g Game) -> Checked<Play<'g>> {
        let begun = Play::begin(game, Chance::of_ludii(self.trial.generator)).and_then(|mut play| {
            play.amend(|cx| {
                cx.restore(&self.start);
                cx.chance = self.chance(&[], 0);
            })?;
            Ok(play)
        });
        begun.map_err(|error| self.trial.first_line.led_to(Code::NoReplay, error))
    }

    fn step(&self, index: usize, play: &mut Play<'_>) -> Checked<Step> {
        let (text, number) = (self.moves[index].text, index + 1);
        let Some(leg) = self.legs.get(index) else {
            let blame = |message: String, label: &str| text.blame(Code::NoReplay, message, label);
            let trouble = match &self.end {
                End::Blocked(Obstacle::Illegal(reason), _) => {
                    blame(format!("move {number} of the trial is not legal: {reason}"), "played here")
                }
                End::Blocked(Obstacle::Differs(contrast), _) => {
                    blame(format!("move {number} of the trial has another effect: {contrast}"), "played here")
                }
                End::Blocked(Obstacle::Fault(error), _) => text.led_to(Code::NoReplay, error.clone()),
                End::Arrived(_) | End::WrongResult => unreachable!("a route that is not blocked has every move"),
            };
            return Err(trouble.showing(play));
        };
        let chance = self.chance(&leg.playing, index + 1);
        let (mut step, played) = match leg.turn {
            Turn::Plays(listed) => {
                let text = play.choices()[play.choice_of(listed)].text.clone();
                let owned = play.cx().list.to_owned(play.cx().list.get(listed));
                (Step::new(play, text, Turn::Plays(owned)), play.apply_listed(listed, chance.clone()))
            }
            Turn::Forfeits(player) => {
                let step = Step::new(play, "forfeit".into(), Turn::Forfeits(player));
                let played = play.amend(|cx| {
                    cx.chance = chance.clone();
                    forfeit(cx, player);
                });
                (step, played)
            }
        };
        step.chance = chance;
        played.map(|()| step).map_err(|error| text.led_to(Code::NoReplay, error).showing(play))
    }

    fn finish(&self, play: &Play<'_>) -> Checked {
        let Some((text, label)) = self.trial.ending.objection(play.cx()) else { return Ok(()) };
        Err(text.blame(Code::NoReplay, "the result is not the one that was saved", label).showing(play))
    }
}
