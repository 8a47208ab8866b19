//! Moves as slices of one tape of actions. The list is used as a stack, and is cleared but never freed.

use std::ops::Range;

use super::Action;
use crate::board::{Site, SiteType};
use crate::state::{Level, Space};

/// An entry in [`super::Rules::thens`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ThenId(pub u32);

/// The consequences of a move, as the last link of a chain; 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ThenChain(u32);

impl ThenChain {
    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MoveKind {
    Add,
    Move,
    Remove,
    Select,
    Promote,
    Rotate,
    Pass,
    Swap,
    /// The text of these two is `Rules::messages[Move::detail]`.
    Propose,
    Vote,
    Bet,
    NextPlayer,
    /// Only changes the state.
    Other,
    /// Sets or clears a site of a puzzle. Its detail stands for the site and the value together.
    Assign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub kind: MoveKind,
    /// Written `(move ...)`: a player's choice, and not just an effect.
    pub decision: bool,
    pub from_type: SiteType,
    pub to_type: SiteType,
    pub from: Site,
    pub to: Site,
    pub from_level: Level,
    pub to_level: Level,
    /// What tells apart moves that have no site: the message, the bet or the player.
    pub detail: i32,
    pub(super) actions: (u32, u32),
    pub(super) thens: ThenChain,
}

impl Move {
    /// A move on no site.
    #[inline(always)]
    pub fn new(kind: MoveKind) -> Self {
        Self {
            kind,
            decision: false,
            from_type: SiteType::Cell,
            to_type: SiteType::Cell,
            from: Site::OFF,
            to: Site::OFF,
            from_level: Level(0),
            to_level: Level(0),
            detail: 0,
            actions: (0, 0),
            thens: ThenChain(0),
        }
    }

    #[inline(always)]
    pub fn between(kind: MoveKind, space: Space, from: Site, to: Site) -> Self {
        Self { from_type: space.site_type, to_type: space.site_type, from, to, ..Self::new(kind) }
    }

    #[inline(always)]
    pub fn at(kind: MoveKind, space: Space, site: Site) -> Self {
        Self::between(kind, space, site, site)
    }

    #[inline(always)]
    pub fn decided(self, decision: bool) -> Self {
        Self { decision, ..self }
    }

    #[inline(always)]
    pub fn with_levels(self, from_level: Level, to_level: Level) -> Self {
        Self { from_level, to_level, ..self }
    }

    /// Ludii lists some additions twice as one object, which then takes each later consequence twice.
    #[inline(always)]
    pub fn echoing(self, echoes: bool) -> Self {
        Self { detail: echoes.into(), ..self }
    }

    pub fn is_echoing(self) -> bool {
        self.kind == MoveKind::Add && self.detail == 1
    }

    pub fn without_consequences(self) -> Self {
        Self { thens: ThenChain(0), ..self }
    }

    /// This move's actions and consequences, under the kind and sites of another.
    pub fn announced_as(self, other: Self) -> Self {
        Self { actions: self.actions, thens: self.thens, ..other }
    }

    #[inline(always)]
    pub fn is_pass(self) -> bool {
        self.kind == MoveKind::Pass
    }

    #[inline(always)]
    pub(super) fn tape(self) -> Range<usize> {
        self.actions.0 as usize..self.actions.1 as usize
    }
}

/// A move that does not depend on a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OwnedMove {
    pub head: Move,
    pub actions: Vec<Action>,
    pub thens: Vec<ThenId>,
}

/// How long the list was, so that all that was added since can be visited or dropped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    moves: u32,
    tape: u32,
    links: u32,
}

impl Mark {
    #[inline(always)]
    pub fn draft(self) -> Draft {
        Draft(self.tape)
    }
}

/// Where on the tape the move being written begins.
#[derive(Clone, Copy, Debug)]
pub struct Draft(u32);

#[derive(Clone, Debug, Default)]
pub struct MoveList {
    moves: Vec<Move>,
    pub(super) tape: Vec<Action>,
    links: Vec<(ThenId, ThenChain)>,
}

impl MoveList {
    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark { moves: self.moves.len() as u32, tape: self.tape.len() as u32, links: self.links.len() as u32 }
    }

    #[inline(always)]
    pub fn truncate(&mut self, mark: Mark) {
        self.moves.truncate(mark.moves as usize);
        self.tape.truncate(mark.tape as usize);
        self.links.truncate(mark.links as usize);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.truncate(Mark::default());
    }

    pub(super) fn copy_from(&mut self, source: &Self) {
        self.moves.clone_from(&source.moves);
        self.tape.clone_from(&source.tape);
        self.links.clone_from(&source.links);
    }

    /// Gives a listed move more actions, before and after its own.
    pub fn surround(&mut self, index: usize, before: &[Action], after: &[Action]) {
        let (head, draft) = (self.moves[index], self.draft());
        self.tape.extend_from_slice(before);
        self.write_actions_of(head);
        self.tape.extend_from_slice(after);
        self.moves[index] = self.seal(draft, head);
    }

    /// Lets more actions be written after those of a listed move, until it is closed again.
    #[inline(always)]
    pub fn reopen(&mut self, index: usize) -> Draft {
        let (first, end) = self.moves[index].actions;
        if end as usize == self.tape.len() {
            return Draft(first);
        }
        let draft = self.draft();
        self.tape.extend_from_within(first as usize..end as usize);
        draft
    }

    #[inline(always)]
    pub fn close(&mut self, index: usize, draft: Draft) {
        self.moves[index].actions = (draft.0, self.tape.len() as u32);
    }

    /// The indices of the moves added since `mark`.
    #[inline(always)]
    pub fn since(&self, mark: Mark) -> Range<usize> {
        mark.moves as usize..self.moves.len()
    }

    #[inline(always)]
    pub fn grew(&self, mark: Mark) -> bool {
        self.moves.len() > mark.moves as usize
    }

    #[inline(always)]
    pub fn has_written(&self, mark: Mark) -> bool {
        self.tape.len() > mark.tape as usize
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Move {
        self.moves[index]
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, head: Move) {
        self.moves[index] = head;
    }

    pub fn all(&self) -> &[Move] {
        &self.moves
    }

    #[inline(always)]
    pub fn actions(&self, head: Move) -> &[Action] {
        &self.tape[head.tape()]
    }

    /// Starts a move: [`Self::write`] its actions, then [`Self::finish`] it.
    #[inline(always)]
    pub fn draft(&self) -> Draft {
        Draft(self.tape.len() as u32)
    }

    #[inline(always)]
    pub fn write(&mut self, action: Action) {
        self.tape.push(action);
    }

    /// Writes the actions of a move that is in the list, without its consequences.
    #[inline]
    pub fn write_actions_of(&mut self, head: Move) {
        self.tape.extend_from_within(head.tape());
    }

    /// Writes a move that is in the list, with its consequences to run straight after it.
    pub fn write_nested(&mut self, head: Move) {
        self.write_actions_of(head);
        let first = self.tape.len();
        let mut chain = head.thens;
        while let Some((then, earlier)) = self.link(chain) {
            self.tape.push(Action::Then(then));
            chain = earlier;
        }
        self.tape[first..].reverse();
    }

    /// The move made of what was written since `draft`, and of the consequences that `head` already has.
    #[inline(always)]
    pub fn seal(&self, draft: Draft, head: Move) -> Move {
        Move { actions: (draft.0, self.tape.len() as u32), ..head }
    }

    #[inline(always)]
    pub fn finish(&mut self, draft: Draft, head: Move) {
        self.moves.push(self.seal(draft, head));
    }

    /// Lists once more a move whose actions are on the tape.
    #[inline(always)]
    pub fn relist(&mut self, head: Move) {
        self.moves.push(head);
    }

    /// Adds a move of one action.
    #[inline(always)]
    pub fn push(&mut self, head: Move, action: Action) {
        let draft = self.draft();
        self.write(action);
        self.finish(draft, head);
    }

    /// Adds a move of one action that is not a player's choice and has no site.
    #[inline(always)]
    pub fn push_effect(&mut self, action: Action) {
        self.push(Move::new(MoveKind::Other), action);
    }

    /// Turns the moves added since `mark` into actions of the move being written.
    #[inline]
    pub fn absorb(&mut self, mark: Mark) {
        let mut next = mark.tape;
        let in_place = self.moves[mark.moves as usize..]
            .iter()
            .all(|head| head.thens.is_empty() && std::mem::replace(&mut next, head.actions.1) == head.actions.0);
        if in_place {
            self.tape.truncate(next as usize);
        } else {
            let scattered = mark.tape as usize..self.tape.len();
            self.since(mark).for_each(|index| self.write_nested(self.moves[index]));
            self.tape.drain(scattered);
        }
        self.moves.truncate(mark.moves as usize);
    }

    /// The same, dropping their own consequences.
    pub fn absorb_actions(&mut self, mark: Mark) {
        self.moves[mark.moves as usize..].iter_mut().for_each(|head| *head = head.without_consequences());
        self.absorb(mark);
    }

    /// Whether a move has no consequences, of its own or of its side effects.
    #[inline]
    pub fn is_plain(&self, head: Move) -> bool {
        head.thens.is_empty() && !self.actions(head).iter().any(|action| matches!(action, Action::Then(_)))
    }

    /// Takes some moves out of the list. Their actions stay on the tape.
    #[inline]
    pub fn unlist(&mut self, indices: Range<usize>) {
        self.moves.drain(indices);
    }

    /// Of the moves since `mark`, keeps only the one with `rank` earlier ones, if there is one.
    #[inline]
    pub fn keep_only(&mut self, mark: Mark, rank: usize) {
        let (first, is_listed) = (mark.moves as usize, rank < self.since(mark).len());
        if is_listed && rank != 0 {
            self.moves[first] = self.moves[first + rank];
        }
        self.moves.truncate(first + usize::from(is_listed));
    }

    /// Adds a consequence to each move since `mark`, after those that it has.
    #[inline]
    pub fn attach(&mut self, mark: Mark, then: ThenId) {
        let mut latest = None;
        for head in &mut self.moves[mark.moves as usize..] {
            if latest != Some(head.thens) {
                latest = Some(head.thens);
                self.links.push((then, head.thens));
            }
            head.thens = ThenChain(self.links.len() as u32);
        }
    }

    /// The same move, with a consequence before those that it has.
    pub fn preceded(&mut self, head: Move, first: ThenId) -> Move {
        let mut thens = ThenChain(0);
        for then in std::iter::once(first).chain(self.to_owned(head).thens) {
            self.links.push((then, thens));
            thens = ThenChain(self.links.len() as u32);
        }
        Move { thens, ..head }
    }

    /// Adds a consequence once more to the echoing moves since `mark`.
    pub(super) fn attach_echo(&mut self, mark: Mark, then: ThenId) {
        for head in self.moves[mark.moves as usize..].iter_mut().filter(|head| head.is_echoing()) {
            self.links.push((then, head.thens));
            head.thens = ThenChain(self.links.len() as u32);
        }
    }

    /// The last consequence of a chain, and the chain before it.
    #[inline(always)]
    pub(super) fn link(&self, chain: ThenChain) -> Option<(ThenId, ThenChain)> {
        self.links.get((chain.0 as usize).wrapping_sub(1)).copied()
    }

    /// The same move, with these actions and no consequences.
    pub fn frozen(&mut self, head: Move, actions: &[Action]) -> Move {
        let draft = self.draft();
        self.tape.extend_from_slice(actions);
        self.seal(draft, Move { thens: ThenChain(0), ..head })
    }

    pub fn to_owned(&self, head: Move) -> OwnedMove {
        let links = std::iter::successors(self.link(head.thens), |&(_, earlier)| self.link(earlier));
        let mut thens: Vec<ThenId> = links.map(|(then, _)| then).collect();
        thens.reverse();
        let bare = Move { actions: (0, 0), thens: ThenChain(0), ..head };
        OwnedMove { head: bare, actions: self.actions(head).to_vec(), thens }
    }

    /// Adds a move of another list.
    #[inline]
    pub fn push_copy(&mut self, source: &Self, head: Move) -> Move {
        let copy = Move { thens: self.copy_chain(source, head.thens), ..self.frozen(head, source.actions(head)) };
        self.relist(copy);
        copy
    }

    #[inline]
    fn copy_chain(&mut self, source: &Self, chain: ThenChain) -> ThenChain {
        let first = self.links.len();
        self.links.extend(std::iter::successors(source.link(chain), |&(_, earlier)| source.link(earlier)));
        // The last consequence is copied first, so each link leads to the one after it.
        let end = self.links.len();
        for (place, link) in (first + 1..).zip(&mut self.links[first..]) {
            link.1 = ThenChain(if place == end { 0 } else { place as u32 + 1 });
        }
        ThenChain(if end == first { 0 } else { first as u32 + 1 })
    }

    /// Roughly, the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.moves) + size_of_val(&*self.tape) + size_of_val(&*self.links)
    }

    /// Adds a move that was kept apart from the list.
    pub fn push_owned(&mut self, owned: &OwnedMove) -> Move {
        let mark = self.mark();
        let head = self.frozen(owned.head, &owned.actions);
        self.relist(head);
        owned.thens.iter().for_each(|&then| self.attach(mark, then));
        self.get(mark.moves as usize)
    }
}
