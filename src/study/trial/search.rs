//! Finds a legal move, and outcomes of chance, that do what one move of a trial does.
//!
//! A trial gives the effects of chance but, dice apart, not its draws. They are taken from Ludii's generator while that
//! agrees with the trial. Otherwise they are sought: all alike, then by coordinate descent, and then exhaustively.

use std::ops::ControlFlow::{self, Break, Continue};

use tiny_sort::stable::sort_by_key;

use super::entry::Entry;
use super::implied::{Gap, Interpreter};
use crate::engine::{Cx, Move, MoveKind, OwnedMove, Played, Position};
use crate::equipment::Player;
use crate::game::{Error, Game};
use crate::limits;
use crate::state::{Chance, Draw, DrawKind, State};
use crate::study::script::Turn;

/// Tries after which a move that leads to the right pieces and scores is good enough.
const TRIES_TO_IMPROVE: usize = 300;
/// Outcomes that are tried for one draw, evenly spaced.
const OUTCOMES_TRIED: usize = 256;
/// Ways of making one move that are kept.
const MOST_FITS: usize = 32;
/// The work that listing or playing counts for, besides what the rules charge.
const OVERHEAD: i64 = 1000;

/// A position between two moves of a trial.
#[derive(Clone)]
pub struct Place {
    pub position: Position,
    /// Ludii's generator, for as long as it has given what the trial shows.
    pub generator: Option<Chance>,
    /// The latest faces of the dice, which a roll that the trial does not show is first taken to repeat.
    pub faces: Vec<usize>,
}

/// One move as it was played again.
#[derive(Clone)]
pub struct Leg {
    /// The outcomes of the draws made in listing the legal moves, and in playing one.
    pub listing: Vec<usize>,
    pub playing: Vec<usize>,
    pub legal: usize,
    /// By its place in the engine's list.
    pub turn: Turn<usize>,
}

/// A way to make a move, and where it leads.
pub struct Fit {
    pub leg: Leg,
    pub next: Place,
    gap: Gap,
}

/// Why a move of a trial cannot be made.
#[derive(Clone)]
pub enum Obstacle {
    Illegal(String),
    /// It leads to other pieces or scores.
    Differs(String),
    Fault(Error),
}

/// The try that came nearest.
struct Nearest {
    gap: Gap,
    draws: Vec<Draw>,
    /// How many of them were made in listing.
    listing: usize,
    shortfalls: Vec<i64>,
    /// None if no legal move has the sites.
    reached: Option<Played<State>>,
}

const NO_MOVE: Gap = Gap { seen: usize::MAX, unseen: 0 };

/// What all the searches of one trial share.
pub struct Searcher<'g> {
    pub game: &'g Game,
    pub interpreter: Interpreter<'g>,
    pub cx: Cx<'g>,
    pub implied: Cx<'g>,
    /// Steps of work left for tries after the first.
    pub allowance: i64,
}

pub struct Search<'a, 'g> {
    searcher: &'a mut Searcher<'g>,
    place: &'a Place,
    entry: &'a Entry<'a>,
    /// The entry leaves out the move's consequences, so it does not imply the position.
    is_abridged: bool,
    /// Every fit is wanted, and not only the best.
    is_thorough: bool,
    tries: usize,
    nearest: Option<Nearest>,
    fits: Vec<Fit>,
    /// There was more than one legal move to choose from, or chance was drawn on.
    pub had_choice: bool,
}

impl<'a, 'g> Search<'a, 'g> {
    pub fn new(searcher: &'a mut Searcher<'g>, place: &'a Place, entry: &'a Entry<'a>, is_abridged: bool) -> Self {
        let (nearest, fits) = (None, Vec::new());
        Self { searcher, place, entry, is_abridged, is_thorough: false, tries: 0, nearest, fits, had_choice: false }
    }

    /// The best fit. An obstacle comes with the outcomes of the draws that list the moves as it was met.
    pub fn best(&mut self) -> Result<Fit, (Obstacle, Vec<usize>)> {
        self.run().map_err(|obstacle| (obstacle, Vec::new()))?;
        self.fits.pop().ok_or_else(|| self.obstacle())
    }

    /// Fits that each lead to another position, the best last.
    pub fn all(mut self) -> Vec<Fit> {
        self.is_thorough = true;
        self.run().map_or_else(|_| Vec::new(), |()| self.fits)
    }

    fn run(&mut self) -> Result<(), Obstacle> {
        let Searcher { game, interpreter, implied, .. } = &mut *self.searcher;
        let (state, entry) = (&self.place.position.state, self.entry);
        if state.is_over() {
            return Err(Obstacle::Illegal("the game is over".into()));
        }
        implied.restore(&self.place.position);
        if !std::ptr::eq(interpreter.rules, implied.rules) {
            *interpreter = Interpreter::new(implied.rules);
        }
        match entry.forfeiter() {
            Some(player) if !implied.active().contains(player) => {
                return Err(Obstacle::Illegal(format!("Player {} is not in the game", player.0)));
            }
            None if entry.mover != 0 && entry.mover != state.mover().index() && !implied.is_between_games() => {
                let reason = format!("it is Player {}'s move, not Player {}'s", state.mover().0, entry.mover);
                return Err(Obstacle::Illegal(reason));
            }
            _ => interpreter.perform(implied, entry).map_err(|fault| Obstacle::Fault(game.fault(fault)))?,
        }
        let _ = self.explore();
        self.fits.reverse();
        sort_by_key(&mut self.fits, |fit| std::cmp::Reverse(fit.gap));
        Ok(())
    }

    fn explore(&mut self) -> ControlFlow<()> {
        if let Some(generator) = &self.place.generator {
            self.attempt(generator.clone().logged(Vec::new()), true)?;
        }
        let first = self.with(Vec::new(), 0)?;
        let is_roll = |draw: &Draw| draw.kind == DrawKind::Roll;
        if first.is_empty() || first.iter().all(is_roll) && !self.fits.is_empty() && !self.is_thorough {
            return Break(());
        }
        // Rules often draw once for every legal move, and only one of those draws matters.
        let widest = first.iter().filter(|draw| draw.kind == DrawKind::Choice).map(|draw| draw.among).max();
        for outcome in self.outcomes(widest.unwrap_or(1), 0) {
            self.with(Vec::new(), outcome)?;
        }
        self.descend()?;
        self.enumerate(first)
    }

    /// The outcomes that are worth trying for a draw in place of `current`, the likeliest first.
    fn outcomes(&self, among: usize, current: usize) -> Vec<usize> {
        let shortfalls = self.nearest.iter().flat_map(|nearest| &nearest.shortfalls);
        let hinted = shortfalls.flat_map(|&by| [by, -by]).filter_map(|by| current.checked_add_signed(by as isize));
        let spaced = (0..among).step_by(among.div_ceil(OUTCOMES_TRIED)).chain([among - 1]);
        let mut outcomes = Vec::new();
        for outcome in hinted.chain(spaced) {
            if outcome < among && outcome != current && !outcomes.contains(&outcome) {
                outcomes.push(outcome);
            }
        }
        outcomes
    }

    /// Changes one draw at a time, and keeps any change that comes nearer.
    fn descend(&mut self) -> ControlFlow<()> {
        loop {
            let before = self.nearest_gap();
            for index in 0.. {
                let draws = self.nearest.as_ref().map_or_else(Vec::new, |nearest| nearest.draws.clone());
                let Some(draw) = draws.get(index) else { break };
                for outcome in self.outcomes(draw.among, draw.outcome) {
                    let mut given = outcomes_of(&draws);
                    given[index] = outcome;
                    self.with(given, 0)?;
                }
            }
            if self.nearest_gap() == before {
                return Continue(());
            }
        }
    }

    /// Goes through the outcomes of all the draws, like an odometer that starts wherever each draw does.
    fn enumerate(&mut self, mut draws: Vec<Draw>) -> ControlFlow<()> {
        let mut turns = vec![0; draws.len()];
        loop {
            let stride = |draw: &Draw| draw.among.div_ceil(OUTCOMES_TRIED);
            let can_turn = |&index: &usize| (turns[index] + 1) * stride(&draws[index]) < draws[index].among;
            let Some(last) = (0..draws.len()).rfind(can_turn) else { return Continue(()) };
            let mut given = outcomes_of(&draws[..=last]);
            given[last] += stride(&draws[last]);
            turns.truncate(last + 1);
            turns[last] += 1;
            draws = self.with(given, 0)?;
            turns.resize(draws.len(), 0);
        }
    }

    /// Tries these outcomes for the first draws, and then the trial's dice, and `otherwise` for any other draw.
    fn with(&mut self, given: Vec<usize>, otherwise: usize) -> ControlFlow<(), Vec<Draw>> {
        let mut chance = Chance::seeded(0).logged(given);
        chance.loaded_draw = Some(otherwise as u64);
        self.attempt(chance, false)
    }

    /// Lists the moves, and plays each that the entry could be. Returns the draws of the one that made most.
    fn attempt(&mut self, mut chance: Chance, is_generator: bool) -> ControlFlow<(), Vec<Draw>> {
        let (interpreter, (before, after)) = (&self.searcher.interpreter, self.entry.split());
        chance.loaded_dice = interpreter.faces(before).unwrap_or_else(|| self.place.faces.clone());
        let faces = interpreter.faces(after).unwrap_or_else(|| chance.loaded_dice.clone());
        let cx = &mut self.searcher.cx;
        cx.restore(&self.place.position);
        cx.chance = chance;
        let listed = cx.legal_moves().map(<[Move]>::len);
        let (position, mut chance) = (cx.position(), cx.chance.clone());
        let (mut most, listing) = (chance.draws().to_vec(), chance.draws().len());
        let candidates = if listed.is_ok() { self.candidates() } else { Vec::new() };
        self.charge();
        let legal = *listed.as_ref().unwrap_or(&0);
        self.note(NO_MOVE, listing, Vec::new(), listed.err().map(Err));
        chance.loaded_dice = faces;
        self.had_choice |= candidates.len() > 1;
        for (turn, owned) in candidates {
            let cx = &mut self.searcher.cx;
            cx.restore(&position);
            cx.chance.clone_from(&chance);
            self.play(Leg { listing: Vec::new(), playing: Vec::new(), legal, turn }, &owned, listing, is_generator);
            let draws = self.searcher.cx.chance.draws();
            if draws.len() > most.len() {
                most = draws.to_vec();
            }
            self.had_choice |= !most.is_empty();
            if self.is_settled() || self.searcher.allowance < -limits::WORK_PER_TRIAL_MOVE {
                return Break(());
            }
        }
        self.tries += 1;
        let is_good_enough = self.tries >= TRIES_TO_IMPROVE && !self.fits.is_empty();
        let is_spent = self.searcher.allowance < 0 && !is_generator;
        // With nothing left to chance, the generator is not to blame for a difference.
        if is_good_enough || is_spent || most.is_empty() { Break(()) } else { Continue(most) }
    }

    fn candidates(&self) -> Vec<(Turn<usize>, OwnedMove)> {
        let cx = &self.searcher.cx;
        if let Some(player) = self.entry.forfeiter() {
            let nothing = OwnedMove { head: Move::new(MoveKind::Other), actions: Vec::new(), thens: Vec::new() };
            return vec![(Turn::Forfeits(player), nothing)];
        }
        let fitting = cx.list.all().iter().enumerate().filter(|&(_, &head)| self.entry.could_be(head, cx.rules));
        fitting.map(|(listed, &head)| (Turn::Plays(listed), cx.list.to_owned(head))).collect()
    }

    /// Plays a candidate, after `listing` draws. It is compared before the end rules, which may set scores of their own.
    fn play(&mut self, mut leg: Leg, owned: &OwnedMove, listing: usize, is_generator: bool) {
        let Searcher { interpreter, cx, implied, .. } = &mut *self.searcher;
        let (head, mut shortfalls) = (cx.list.push_owned(owned), Vec::new());
        let played = cx.guarded(|cx| {
            if let Turn::Forfeits(player) = leg.turn {
                forfeit(cx, player);
                return (Gap::default(), None);
            }
            cx.make_choice(head);
            let mut gap = interpreter.gap(&cx.state, &implied.state, &mut shortfalls);
            gap.unseen += self.entry.quibbles(head, cx.rules);
            let has_dice = || interpreter.has_same_dice(&cx.state, &implied.state);
            let differing = (gap.seen > 0 && !(self.is_abridged && has_dice())).then(|| cx.state.clone());
            if differing.is_none() {
                cx.end_choice(head);
            }
            (gap, differing)
        });
        cx.state.registers.reset_iterators();
        self.charge();
        let gap = match played {
            Err(fault) => {
                return self.note(Gap { seen: NO_MOVE.seen - 1, unseen: 0 }, listing, shortfalls, Some(Err(fault)));
            }
            Ok((gap, Some(differing))) => return self.note(gap, listing, shortfalls, Some(Ok(differing))),
            Ok((gap, None)) => gap,
        };
        self.note(gap, listing, shortfalls, None);
        let cx = &self.searcher.cx;
        if self.fits.iter().any(|fit| fit.next.position.state == cx.state && fit.gap <= gap) {
            return;
        }
        let (before, after) = cx.chance.draws().split_at(listing);
        (leg.listing, leg.playing) = (outcomes_of(before), outcomes_of(after));
        let generator = is_generator.then(|| cx.chance.clone());
        let next = Place { position: cx.position(), generator, faces: cx.chance.loaded_dice.clone() };
        if self.fits.len() < MOST_FITS || self.fits.iter().all(|fit| gap < fit.gap) {
            self.fits.push(Fit { leg, next, gap });
        }
    }

    fn charge(&mut self) {
        let cx = &self.searcher.cx;
        self.searcher.allowance -= OVERHEAD + 16 * cx.rules.layout.copy_cost() + limits::WORK_PER_MOVE - cx.work_left();
    }

    fn note(&mut self, gap: Gap, listing: usize, shortfalls: Vec<i64>, reached: Option<Played<State>>) {
        if self.nearest.as_ref().is_none_or(|nearest| gap < nearest.gap) {
            let draws = self.searcher.cx.chance.draws().to_vec();
            self.nearest = Some(Nearest { gap, draws, listing, shortfalls, reached });
        }
    }

    fn nearest_gap(&self) -> Option<Gap> {
        self.nearest.as_ref().map(|nearest| nearest.gap)
    }

    fn is_settled(&self) -> bool {
        !self.is_thorough && self.fits.last().is_some_and(|fit| fit.gap == Gap::default())
    }

    fn obstacle(&mut self) -> (Obstacle, Vec<usize>) {
        let Searcher { game, interpreter, cx, implied, .. } = &mut *self.searcher;
        let nearest = self.nearest.take();
        let listing = nearest.as_ref().map_or_else(Vec::new, |nearest| outcomes_of(&nearest.draws[..nearest.listing]));
        let obstacle = match nearest.and_then(|nearest| nearest.reached) {
            None => Obstacle::Illegal(format!("the rules do not offer {}", self.entry.spelt(game.at(implied)))),
            Some(Err(fault)) => Obstacle::Fault(game.fault(fault)),
            Some(Ok(state)) => {
                cx.restore(&self.place.position);
                cx.state = state;
                Obstacle::Differs(interpreter.contrast(game.at(implied), cx, implied))
            }
        };
        (obstacle, listing)
    }
}

fn outcomes_of(draws: &[Draw]) -> Vec<usize> {
    draws.iter().map(|draw| draw.outcome).collect()
}

/// A player gives up, which takes the place of the mover's move.
pub fn forfeit(cx: &mut Cx<'_>, player: Player) {
    let nothing = Move::new(MoveKind::Other);
    cx.make_chosen_move(nothing);
    cx.lose(player);
    cx.end_move(nothing);
}
