//! A game in progress that owns all that it needs.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::chance_nodes::ChanceNode;
use super::playouts::returns;
use super::transcript::{Luck, Transcript};
use crate::actions::LegalMoves;
use crate::engine::{Cx, Played, Traits};
use crate::game::{Choice, Error, Game, Play, Sight, choices, find_move};
use crate::state::{self, Chance};
use crate::view::{svg, text};

self_cell::self_cell! {
    pub(super) struct Running {
        owner: Game,
        #[covariant]
        dependent: Cx,
    }
}

/// A position of a game, with its legal moves. It is cheap to clone, and a call that fails changes nothing.
///
/// Moves go by their index, from 0. Seats count from 0 too: seat 0 begins as Player 1, and keeps its number if the
/// players swap sides. The dice are rolled as a position is reached, and its moves are those of that roll.
///
/// Two states are equal if the rules cannot tell them apart, whatever chance has in store.
pub struct State {
    pub(super) running: Running,
    pub(super) moves: LegalMoves,
    pub(super) transcript: Transcript,
    pub(super) chance_node: Option<Box<ChanceNode>>,
    /// In a game of chance, how that stood before the moves at hand were listed.
    rolled_from: Option<Box<Chance>>,
}

impl Game {
    /// The first position. The seed decides every roll and shuffle, as it does for [`Game::start`].
    pub fn state(&self, seed: u64) -> Result<State, Error> {
        State::begin(self, Some(seed), None)
    }

    /// The first position of a game in which chance is chosen by the caller. See [`State::chances`].
    pub fn state_with_chance_nodes(&self) -> Result<State, Error> {
        State::begin(self, None, None)
    }
}

impl State {
    fn blank(game: &Game) -> Self {
        let running =
            Running::new(game.clone(), |game| Cx::new(game.rules(), state::State::blank(), Chance::seeded(0)));
        Self {
            running,
            moves: LegalMoves::default(),
            transcript: Transcript::default(),
            chance_node: None,
            rolled_from: None,
        }
    }

    pub(crate) fn begin(game: &Game, seed: Option<u64>, loading: Option<Luck>) -> Result<Self, Error> {
        let mut state = Self::blank(game);
        (state.transcript.seed, state.transcript.loading) = (seed, loading);
        state.set_up().map_err(|fault| game.fault(fault))?;
        Ok(state)
    }

    /// Goes to the first position of a new game, and keeps its memory for that.
    pub fn restart(&mut self, seed: u64) -> Result<(), Error> {
        let earlier = std::mem::replace(&mut self.transcript, Transcript { seed: Some(seed), ..Transcript::default() });
        self.set_up().map_err(|fault| {
            self.retrace(earlier);
            self.game().fault(fault)
        })
    }

    fn set_up(&mut self) -> Played<()> {
        let mut chance = Chance::seeded(self.transcript.seed.unwrap_or(0));
        self.transcript.loading.iter().for_each(|luck| luck.apply_to(&mut chance));
        self.chance_node = None;
        if self.has_chance_nodes() {
            return self.await_chance(None);
        }
        self.running.with_dependent_mut(|_, cx| {
            cx.chance = chance;
            cx.restart()
        })?;
        self.arrive()
    }

    #[inline]
    fn arrive(&mut self) -> Played<()> {
        self.running.with_dependent_mut(|game, cx| {
            if game.has_chance() {
                (**self.rolled_from.get_or_insert_with(|| Box::new(Chance::seeded(0)))).clone_from(&cx.chance);
            }
            self.moves.find(cx)
        })
    }

    /// The same position and roll as a `Play` of this game, which has no past.
    pub(crate) fn to_play<'g>(&self, game: &'g Game) -> Result<Play<'g>, Error> {
        Play::from_position(
            game,
            &self.cx().position(),
            self.rolled_from.as_deref().unwrap_or(&self.cx().chance).clone(),
        )
    }

    pub(crate) fn is_sampled(&self) -> bool {
        self.transcript.seed.is_some()
    }

    fn has_chance_nodes(&self) -> bool {
        !self.is_sampled() && self.game().has_chance()
    }

    /// The game that this is a position of.
    pub fn game(&self) -> &Game {
        self.running.borrow_owner()
    }

    /// In a match, the game at hand, whose [sites](Game::sites) the pieces and moves go by. Otherwise the same as [`Self::game`].
    #[inline]
    pub fn subgame(&self) -> &Game {
        self.game().at(self.cx())
    }

    /// Each seat's points in a match. None in any other game.
    pub fn match_scores(&self) -> Option<Vec<i32>> {
        let (cx, standing) = (self.cx(), self.cx().standing()?);
        Some(
            (0..self.game().players())
                .map(|seat| cx.player_in(seat).map_or(0, |player| standing.score(player)))
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn cx(&self) -> &Cx<'_> {
        self.running.borrow_dependent()
    }

    /// The same state, with its moves in the engine's list.
    pub(crate) fn listed(&self) -> Cow<'_, Self> {
        if self.moves.are_listed() {
            return Cow::Borrowed(self);
        }
        let mut copy = self.clone();
        // Their candidates have been proposed once already, and each was sure to be a move.
        let listed = copy.running.with_dependent_mut(|_, cx| copy.moves.list(cx));
        debug_assert!(listed.is_ok() && copy.move_count() == self.move_count());
        Cow::Owned(copy)
    }

    /// Whether the game has ended, by its rules or by the limit on its length.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.cx().state.is_over()
    }

    /// Whether the limit on a game's length has cut it off.
    pub fn is_truncated(&self) -> bool {
        self.is_over() && self.cx().was_stopped_by_limit()
    }

    /// The seat whose move it is.
    #[inline]
    pub fn seat(&self) -> usize {
        self.cx().seat_of(self.cx().mover())
    }

    /// Which of the rules' players each seat is, from 1.
    pub fn players(&self) -> Vec<usize> {
        (0..self.game().players()).filter_map(|seat| self.cx().player_in(seat)).map(|player| player.index()).collect()
    }

    /// How many moves have been played.
    pub fn moves_played(&self) -> usize {
        self.cx().moves_played() as usize
    }

    /// For each seat, from 1 for first place to -1 for last. All are 0 until the game is over, and if it is truncated.
    pub fn returns(&self) -> Vec<f32> {
        returns(self.cx())[..self.game().players()].to_vec()
    }

    /// Each seat's score; zeros in a game that keeps none.
    pub fn scores(&self) -> Vec<i32> {
        let (cx, seats) = (self.cx(), 0..self.game().players());
        let score = |player| if cx.rules.has(Traits::SCORES) { cx.state.seat(player).score } else { 0 };
        seats.map(|seat| cx.player_in(seat).map_or(0, score)).collect()
    }

    /// How many different legal moves there are. A player with none has a pass, so it is 0 only at the end of the
    /// game and at a chance node.
    #[inline]
    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    /// Plays the move with this index, or at a chance node takes the outcome with it.
    pub fn play(&mut self, index: usize) -> Result<(), Error> {
        match self.chance_node.as_ref().map_or(self.move_count(), |node| node.outcomes()) {
            0 => return Err(Error::IllegalMove("the game is over".into())),
            count if index >= count => {
                return Err(Error::IllegalMove(format!(
                    "there is no such move: they are numbered from 0 to {}",
                    count - 1
                )));
            }
            _ => {}
        }
        self.step(index).map_err(|fault| {
            let transcript = std::mem::take(&mut self.transcript);
            self.retrace(transcript);
            self.game().fault(fault)
        })
    }

    fn step(&mut self, index: usize) -> Played<()> {
        if self.chance_node.is_some() {
            self.take_outcome(index)?;
        } else if self.has_chance_nodes() {
            self.await_chance(Some(self.cx().list.to_owned(self.moves.head(self.cx(), index))))?;
        } else {
            self.running.with_dependent_mut(|_, cx| self.moves.play(cx, index))?;
            self.arrive()?;
        }
        self.transcript.steps.push(index as u32);
        Ok(())
    }

    /// After a fault the position means nothing, so it is reached again from the start.
    #[cold]
    fn retrace(&mut self, transcript: Transcript) {
        self.transcript =
            Transcript { seed: transcript.seed, loading: transcript.loading.clone(), ..Transcript::default() };
        let retraced = self.set_up().and_then(|()| self.follow(&transcript, transcript.steps.len()));
        debug_assert!(retraced.is_ok(), "a game went differently: {retraced:?}");
    }

    /// Goes on along a transcript that begins as this state's does, until it has taken so many steps.
    pub(super) fn follow(&mut self, transcript: &Transcript, steps: usize) -> Played<()> {
        loop {
            let taken = self.transcript.steps.len();
            let changed = self.transcript.changes_at(taken).count();
            transcript.changes_at(taken).skip(changed).for_each(|luck| self.change_luck(luck.clone()));
            if taken == steps {
                return Ok(());
            }
            self.step(transcript.steps[taken] as usize)?;
        }
    }

    /// The state before the last step, reached from an earlier one of the same game.
    pub(crate) fn before_last_step(&self, earlier: &Self) -> Result<Self, Error> {
        let (mut state, steps) = (earlier.clone(), self.transcript.steps.len().saturating_sub(1));
        let mut transcript = Transcript::default();
        transcript.copy_from(&self.transcript);
        transcript.changes.retain(|&(before, _)| before < steps);
        state.follow(&transcript, steps).map_err(|fault| self.game().fault(fault))?;
        Ok(state)
    }

    /// The same with the luck that the last step was taken with, and the index of that step.
    pub(crate) fn last_step(&self, earlier: &Self) -> Result<Option<(Self, usize)>, Error> {
        let Some((&index, before)) = self.transcript.steps.split_last() else { return Ok(None) };
        let mut state = earlier.clone();
        state.follow(&self.transcript, before.len()).map_err(|fault| self.game().fault(fault))?;
        Ok(Some((state, index as usize)))
    }

    pub(crate) fn steps_taken(&self) -> usize {
        self.transcript.steps.len()
    }

    /// Replaces the chance that is still to come, so that a search in a clone learns nothing of the real game's.
    /// The roll that the legal moves belong to stays. It does nothing where there are chance nodes.
    pub fn reseed(&mut self, seed: u64) {
        if self.is_sampled() && self.game().has_chance() {
            self.change_luck(Luck::Seed(seed));
        }
    }

    pub(crate) fn change_luck(&mut self, luck: Luck) {
        self.running.with_dependent_mut(|_, cx| luck.apply_to(&mut cx.chance));
        self.transcript.changes.push((self.transcript.steps.len(), luck));
    }

    /// Appends the id in the [fixed action space](Game::action_count) of each legal move, in the order of their indices.
    pub fn actions(&self, ids: &mut Vec<usize>) -> Result<(), Error> {
        ids.reserve(self.move_count());
        self.subgame().action_space()?.number(&self.moves, |id| ids.push(id)).map_err(|fault| self.game().fault(fault))
    }

    /// Marks the same ids in a mask, which has a place for each in the space.
    pub fn action_mask(&self, mask: &mut [bool]) -> Result<(), Error> {
        let (space, count) = (self.subgame().action_space()?, self.game().action_count()?);
        if mask.len() != count {
            return Err(Error::Invalid(format!("a mask has {count} places, not {}", mask.len())));
        }
        space.mark(&self.moves, mask).map_err(|fault| self.game().fault(fault))
    }

    /// The index of the move with an id.
    pub fn find_action(&self, id: usize) -> Result<usize, Error> {
        let (space, cx) = (self.subgame().action_space()?, self.cx());
        // The move is usually played next, and in a batch of games little of each is in the cache.
        space.end_of(id).into_iter().for_each(|end| cx.prefetch(end));
        self.transcript.steps.last().into_iter().for_each(state::prefetch);
        let found = space.find(&self.moves, id).map_err(|fault| self.game().fault(fault))?;
        let reason = || if self.is_over() { "the game is over".into() } else { format!("action {id} is not legal") };
        found.ok_or_else(|| Error::IllegalMove(reason()))
    }

    /// Each move with its text. The state must be [listed](Self::listed).
    pub(crate) fn choices(&self) -> Vec<Choice> {
        let mut choices = choices(self.cx(), self.subgame().site_names());
        choices.retain(|choice| self.moves.has(choice.listed));
        choices
    }

    /// The legal moves as a person types them, such as `d4` or `c3-c4`.
    pub fn move_texts(&self) -> Vec<String> {
        self.listed().choices().into_iter().map(|choice| choice.text).collect()
    }

    /// The index of the move that a text names, in any letter case.
    pub fn find_move(&self, text: &str) -> Result<usize, Error> {
        let listed = self.listed();
        find_move(self.subgame(), listed.cx(), &listed.choices(), text).map_err(Error::IllegalMove)
    }

    /// With no seat, nothing is hidden.
    pub(super) fn sight(&self, seat: Option<usize>) -> Result<Sight<'_, '_>, Error> {
        let missing = |seat| {
            Error::Invalid(format!(
                "there is no seat {seat}: they are numbered from 0 to {}",
                self.game().players() - 1
            ))
        };
        let viewer = seat.map(|seat| self.cx().player_in(seat).ok_or_else(|| missing(seat))).transpose()?;
        Ok(Sight { cx: self.cx(), viewer })
    }

    /// Writes what a seat sees, laid out as [`Game::planes`] says.
    pub fn observe(&self, seat: usize, out: &mut [f32]) -> Result<(), Error> {
        let planes = self.game().planes()?;
        if out.len() != planes.size() {
            return Err(Error::Invalid(format!("an observation has {} numbers, not {}", planes.size(), out.len())));
        }
        planes.write(self.sight(Some(seat))?, out);
        Ok(())
    }

    /// The position as `nugara show` draws it for a seat. With none, nothing is hidden.
    pub fn text(&self, seat: Option<usize>) -> Result<String, Error> {
        let (style, listed) = (text::Style { viewer: self.sight(seat)?.viewer, ..text::Style::PLAIN }, self.listed());
        Ok(format!("{}\n{}", text::position(self.game(), listed.cx(), style), text::status(listed.cx())))
    }

    /// The same as an SVG picture.
    pub fn svg(&self, seat: Option<usize>) -> Result<String, Error> {
        Ok(svg::position(self.game(), self.listed().cx(), self.sight(seat)?.viewer))
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self::blank(self.game());
        copy.clone_from(self);
        copy
    }

    /// Allocates nothing once it has held a position of the same game.
    fn clone_from(&mut self, source: &Self) {
        if !self.game().is(source.game()) {
            *self = Self::blank(source.game());
        }
        self.running.with_dependent_mut(|_, cx| cx.copy_from(source.cx()));
        self.moves.copy_from(&source.moves);
        self.transcript.copy_from(&source.transcript);
        self.chance_node.clone_from(&source.chance_node);
        self.rolled_from.clone_from(&source.rolled_from);
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        // The roll is in the moves, and no part of the position until one is played.
        let roll = |state: &Self| {
            let list = &state.cx().list;
            list.all().iter().filter(|_| state.game().has_chance()).map(|&head| list.to_owned(head)).collect::<Vec<_>>()
        };
        self.game().is_like(other.game())
            && self.cx().position() == other.cx().position()
            && (roll(self), &self.chance_node) == (roll(other), &other.chance_node)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.cx().state.key());
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("game", self.game()).field("moves", &self.moves_played()).finish_non_exhaustive()
    }
}
