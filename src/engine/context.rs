//! All that a rule can see and change while it runs.

use std::mem::offset_of;

use super::flags::RuntimeFlags;

use super::candidates::Candidates;
use super::genres::Ledger;
use super::memos::Memos;
use super::recursion::Recursion;
use super::repetition::{Filter, History};
use super::{Action, Forest, Guess, Lot, Mark, Move, MoveList, Rules, Traits};
use crate::bitboard::{Partitions, Reach};
use crate::board::Site;
use crate::diagnostic::{Code, Diagnostic};
use crate::equipment::{Equipment, Player, PlayerSet};
use crate::limits;
use crate::source::Origin;
use crate::state::{Chance, Contents, Fraction, Register, SiteSet, Space, State, prefetch};

/// A state with the history that rules about repetition need.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub state: State,
    pub(super) history: History,
    pub(super) ledger: Option<Box<Ledger>>,
}

pub struct Cx<'r> {
    /// In a match, those of the game at hand.
    pub rules: &'r Rules,
    /// The rules that it was made with.
    pub whole: &'r Rules,
    pub(super) ledger: Option<Box<Ledger>>,
    pub state: State,
    pub list: MoveList,
    pub chance: Chance,
    /// The group that `forEach Group` is visiting.
    pub group: SiteSet,
    /// A `(no Moves Next)` is searching, so any other that it meets is false.
    pub searching_next: bool,
    /// An `(is Threatened)` is searching, so any other that it meets is false.
    pub searching_threats: bool,
    pub candidates: Candidates,
    pub forests: Vec<Forest>,
    pub partitions: Partitions,
    pub memos: Memos,
    /// The state before the set-up, kept so that starting again allocates nothing.
    pub(super) empty: Option<Box<State>>,
    pub(super) guess: Guess,
    /// A playout is running that will check any guess.
    pub(super) may_guess: bool,
    pub(super) lot: Lot,
    flags: RuntimeFlags,
    pub(super) history: History,
    pub(super) filter: Filter,
    /// The actions performed while `logging`.
    pub(super) log: Vec<Action>,
    pub(super) logging: bool,
    work_left: i64,
    /// Where the call stack stood when the move began.
    stack_base: usize,
    deepest: Recursion,
    fault: Option<Box<Diagnostic>>,
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

impl<'r> Cx<'r> {
    /// Where generated code finds some fields.
    pub const REGISTERS: usize = offset_of!(Self, state.registers);
    pub const STATE: usize = offset_of!(Self, state);
    pub const PICKS: usize = offset_of!(Self, chance.picks);
    pub const WORK_LEFT: usize = offset_of!(Self, work_left);
    pub const GUESS: usize = offset_of!(Self, guess);
    pub const LOT: usize = offset_of!(Self, lot);
    pub const FAULT: usize = offset_of!(Self, fault);
    pub const HAS_OTHER_SITE_TYPES: usize = offset_of!(Self, state.pieces.has_other_site_types);

    pub fn new(rules: &'r Rules, state: State, chance: Chance) -> Self {
        crate::state::detect_avx2_bmi2();
        Self {
            rules,
            whole: rules,
            ledger: None,
            state,
            list: MoveList::default(),
            chance,
            group: SiteSet::EMPTY,
            searching_next: false,
            searching_threats: false,
            candidates: Candidates::default(),
            forests: Vec::new(),
            partitions: Partitions::default(),
            memos: Memos::default(),
            empty: None,
            guess: Guess::NONE,
            may_guess: false,
            lot: Lot::at(Fraction(0)),
            flags: RuntimeFlags::of(rules),
            history: History::default(),
            filter: Filter::default(),
            log: Vec::new(),
            logging: false,
            work_left: limits::WORK_PER_MOVE,
            stack_base: stack_position(),
            deepest: Recursion::default(),
            fault: None,
        }
    }

    /// Another context for the same game, with no position yet.
    pub fn blank(&self) -> Self {
        Self::new(self.whole, State::blank(), Chance::seeded(0))
    }

    /// Forgets all that was worked out under other rules.
    pub(super) fn change_rules(&mut self, rules: &'r Rules) {
        if !std::ptr::eq(self.rules, rules) {
            (self.rules, self.flags, self.empty) = (rules, RuntimeFlags::of(rules), None);
            (self.candidates, self.forests, self.partitions, self.memos, self.history, self.filter) =
                Default::default();
        }
    }

    #[inline(always)]
    pub fn equipment(&self) -> &'r Equipment {
        &self.rules.equipment
    }

    /// Asks for what a move to a site usually touches to be brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self, to: Site) {
        self.state.prefetch(self.rules.layout.own_space().slot(to));
        self.candidates.prefetch();
        prefetch(&self.list);
        prefetch(&self.flags);
        prefetch(&self.work_left);
        self.forests.get(self.mover().index()).into_iter().flat_map(|forest| &forest.reaches).for_each(Reach::prefetch);
    }

    #[inline(always)]
    pub fn has_flag(&self, flags: RuntimeFlags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> i32 {
        self.state.registers[register]
    }

    /// Returns the value that it had.
    #[inline(always)]
    pub fn set(&mut self, register: Register, value: i32) -> i32 {
        std::mem::replace(&mut self.state.registers[register], value)
    }

    #[inline(always)]
    pub fn site(&self, register: Register) -> Site {
        Site(self.get(register))
    }

    #[inline(always)]
    pub fn set_site(&mut self, register: Register, site: Site) {
        self.set(register, site.0);
    }

    /// Runs `body`, and then puts these registers back as they were.
    #[inline(always)]
    pub fn keeping<const N: usize, T>(&mut self, registers: [Register; N], body: impl FnOnce(&mut Self) -> T) -> T {
        let saved = registers.map(|register| self.get(register));
        let result = body(self);
        for index in 0..N {
            self.set(registers[index], saved[index]);
        }
        result
    }

    #[inline(always)]
    pub fn mover(&self) -> Player {
        self.state.mover()
    }

    /// The pile on a site, or the top of its stack.
    #[inline(always)]
    pub fn top(&self, space: Space, site: Site) -> Contents {
        self.state.pieces.top(space.slot(site))
    }

    /// The mover, with their team if the game has teams.
    #[inline]
    pub fn friends(&self) -> PlayerSet {
        if self.rules.has(Traits::TEAMS) {
            self.state.team(self.state.seat(self.mover()).team)
        } else {
            PlayerSet::only(self.mover())
        }
    }

    /// Runs `body` on the state, and then undoes all that it did but for its draws on chance and the moves it listed.
    #[inline]
    pub fn probe<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.attempt(|cx| (body(cx), false)).0
    }

    /// The same for a debugger, which must leave no mark: chance, the list, the work and any fault are put back too.
    #[cold]
    pub fn suppose<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (chance, mark, work, fault) = (self.chance.clone(), self.list.mark(), self.work_left, self.fault.take());
        self.work_left = work.min(limits::WORK_PER_SUPPOSITION);
        let result = self.probe(body);
        self.list.truncate(mark);
        (self.chance, self.work_left, self.fault) = (chance, work, fault);
        result
    }

    /// How many actions have been logged, if they are being logged.
    pub fn log_len(&self) -> Option<usize> {
        self.logging.then_some(self.log.len())
    }

    /// The same as `probe`, but what `body` did is kept if it says so.
    #[inline(always)]
    pub(super) fn attempt<T>(&mut self, body: impl FnOnce(&mut Self) -> (T, bool)) -> (T, bool) {
        let (history, logging) = (self.history.mark(), std::mem::replace(&mut self.logging, false));
        let epoch = std::mem::take(&mut self.memos.epoch);
        self.save_state();
        let (result, keep) = body(self);
        self.memos.epoch = epoch;
        self.release_state(!keep);
        if !keep {
            self.history.truncate(history);
        }
        self.logging = logging;
        (result, keep)
    }

    pub(super) fn save_state(&mut self) {
        self.state.open_checkpoint();
        self.work_left -= self.rules.layout.copy_cost();
    }

    pub(super) fn release_state(&mut self, undo: bool) {
        self.state.close_checkpoint(undo);
    }

    /// Keeps the moves listed since `mark` that pass a test, in their order.
    #[inline]
    pub fn retain_moves(&mut self, mark: Mark, mut keep: impl FnMut(&mut Self, Move) -> bool) {
        let listed = self.list.since(mark);
        let mut kept = listed.start;
        for index in listed.clone() {
            let head = self.list.get(index);
            if keep(self, head) {
                self.list.set(kept, head);
                kept += 1;
            }
        }
        self.list.unlist(kept..listed.end);
    }

    /// Charges for `steps` of work, and says whether to go on. Every loop whose length the rules choose must ask.
    #[inline(always)]
    #[must_use]
    pub fn spend(&mut self, steps: usize, origin: &Origin) -> bool {
        self.work_left = self.work_left.saturating_sub_unsigned(steps as u64);
        self.work_left >= 0 && self.list.tape.len() + self.state.pieces.journal_len() < limits::LISTED_ACTIONS
            || self.overspent("one move takes too much work", origin)
    }

    /// Says whether there is room to run rules that may lead back to this one.
    #[inline]
    #[must_use]
    pub fn descend(&mut self, origin: &Origin) -> bool {
        (!self.is_deep() || self.descend_further(*origin)) && self.spend(1, origin)
    }

    /// The same, where the engine does the work of a ludeme. It is free, and blames the first call of `spelling`.
    #[inline(always)]
    #[must_use]
    pub(super) fn descend_for(&mut self, spelling: &str) -> bool {
        !self.is_deep() || self.descend_further(self.rules.first_call(spelling))
    }

    #[inline(always)]
    fn is_deep(&self) -> bool {
        self.stack_base.saturating_sub(stack_position()) > Recursion::WATCHED_FROM
    }

    #[cold]
    fn descend_further(&mut self, origin: Origin) -> bool {
        let depth = self.stack_base.saturating_sub(stack_position());
        self.deepest.enter(origin, depth);
        if depth > limits::RULE_STACK_BYTES {
            self.fault.get_or_insert_with(|| Box::new(self.deepest.fault(self.rules)));
            self.work_left = -1;
        }
        depth <= limits::RULE_STACK_BYTES
    }

    #[cold]
    fn overspent(&mut self, message: &str, origin: &Origin) -> bool {
        if self.fault.is_none() {
            let limit = Diagnostic::error(Code::Limit, message).at(*origin, "stopped here");
            self.fault = Some(Box::new(limit.help("look for a loop, or a look-ahead, that never ends")));
        }
        self.work_left = -1;
        false
    }

    /// Stops play. The rule that fails returns any value, and every loop around it ends.
    #[cold]
    pub fn fault(&mut self, origin: &Origin, message: impl Into<String>) {
        if self.fault.is_none() {
            self.fault = Some(Box::new(Diagnostic::error(Code::Fault, message).at(*origin, "in this rule")));
        }
        self.work_left = -1;
    }

    #[inline(always)]
    pub fn has_fault(&self) -> bool {
        self.fault.is_some()
    }

    /// Runs one step of play with a fresh allowance of work. After a fault the state means nothing.
    #[inline(always)]
    pub fn guarded<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Result<T, Box<Diagnostic>> {
        (self.work_left, self.stack_base) = (limits::WORK_PER_MOVE, stack_position());
        let result = step(self);
        self.fault.take().map_or(Ok(result), Err)
    }

    #[inline(always)]
    pub(super) fn renew_work(&mut self) {
        self.work_left = limits::WORK_PER_MOVE;
    }

    /// What is left of the allowance of work.
    pub fn work_left(&self) -> i64 {
        self.work_left
    }

    pub fn position(&self) -> Position {
        Position { state: self.state.clone(), history: self.history.clone(), ledger: self.ledger.clone() }
    }

    /// The same, into one that is there already.
    #[inline]
    pub fn store(&self, position: &mut Position) {
        position.state.clone_from(&self.state);
        position.history.copy_from(&self.history);
        position.ledger.clone_from(&self.ledger);
    }

    /// Takes on the position, the list of moves and the chance of another game of the same rules.
    pub fn copy_from(&mut self, source: &Cx<'_>) {
        self.state.clone_from(&source.state);
        self.set_ledger(source.ledger.as_deref());
        self.set_history(&source.history);
        self.list.copy_from(&source.list);
        self.chance.clone_from(&source.chance);
    }

    /// Also empties the list of moves.
    #[inline]
    pub fn restore(&mut self, position: &Position) {
        self.state.clone_from(&position.state);
        self.set_ledger(position.ledger.as_deref());
        self.set_history(&position.history);
        self.list.truncate(Mark::default());
    }

    #[inline(always)]
    fn set_ledger(&mut self, ledger: Option<&Ledger>) {
        if let Some(ledger) = ledger {
            self.adopt_ledger(ledger);
        }
    }

    #[inline(always)]
    fn set_history(&mut self, history: &History) {
        if self.has_flag(RuntimeFlags::HISTORY) {
            self.history.copy_from(history);
            self.filter = Filter::of(&self.history);
        }
    }
}
