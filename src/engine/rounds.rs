//! Simultaneous play. Each player in turn seals a choice, and all take effect once the last is made.

use super::{Action, Cx, Move, MoveKind, OwnedMove, ThenId};
use crate::board::Site;
use crate::equipment::Player;
use crate::state::{Register, SiteSet};

/// It is kept outside the state, so that no rule, picture or observation can read a sealed choice.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) struct Round {
    /// Whom the rules take for the mover. It goes round the table, a step each round.
    nominal_mover: Player,
    sealed: Vec<OwnedMove>,
}

impl Cx<'_> {
    pub(super) fn round(&self) -> Option<&Round> {
        self.ledger.as_ref()?.round.as_ref()
    }

    fn round_mut(&mut self) -> &mut Round {
        let round = Round { nominal_mover: self.mover(), sealed: Vec::new() };
        self.ledger.get_or_insert_default().round.get_or_insert(round)
    }

    /// How many players have chosen in this round.
    pub fn sealed_choices(&self) -> usize {
        self.round().map_or(0, |round| round.sealed.len())
    }

    /// Begins a round, in which the player whose turn it would be is the nominal mover.
    pub(super) fn open_round(&mut self) {
        self.round_mut().nominal_mover = self.mover();
        self.forget_sealed_choices();
    }

    /// Goes back to the first choice of the round.
    pub fn forget_sealed_choices(&mut self) {
        self.round_mut().sealed.clear();
        if let Some(first) = self.active().iter().next() {
            self.set(Register::Mover, first.0);
        }
    }

    /// The moves of the chooser's phase that are theirs. One that names no player is the nominal mover's.
    pub(super) fn list_in_round(&mut self) {
        let (chooser, nominal, mark) = (self.mover(), self.round_mut().nominal_mover, self.list.mark());
        self.set(Register::Mover, nominal.0);
        self.list_candidates(|cx| (cx.phase_of(chooser).propose)(cx, &SiteSet::EMPTY), |_, _| true);
        self.set(Register::Mover, chooser.0);
        self.retain_moves(mark, |cx, head| {
            let maker = cx.list.actions(head).iter().rev().find_map(|action| match *action {
                Action::MadeBy(player) => Some(player),
                _ => None,
            });
            maker.unwrap_or(nominal) == chooser
        });
        if !self.list.grew(mark) {
            self.list_forced_pass();
        }
    }

    /// The round as the rules see it afterwards: one move, on site 0.
    fn joint_move(&self) -> Move {
        Move::at(MoveKind::Other, self.rules.layout.own_space(), Site(0))
    }

    /// After the last choice, applies them all in the order of the players, and then the consequences that wait for that.
    pub(super) fn seal(&mut self, head: Move) {
        let (chosen, is_last) = (self.list.to_owned(head), self.following(self.mover()).0 <= self.mover().0);
        let round = self.round_mut();
        round.sealed.push(chosen);
        if !is_last {
            return;
        }
        let (choices, nominal) = (std::mem::take(&mut round.sealed), round.nominal_mover);
        let (mark, joint) = (self.list.mark(), self.joint_move());
        self.set(Register::Mover, nominal.0);
        self.prepare_move(false);
        self.begin_actions();
        for choice in &choices {
            let head = self.list.push_owned(choice);
            self.apply(head);
        }
        self.record(joint, false);
        self.finish_actions(joint, |cx| {
            let waiting = cx.rules.stores.after_all_moves.map(|list| std::mem::take(cx.state.list_mut(list)));
            waiting.into_iter().flatten().for_each(|then| cx.run_then(ThenId(then as u32)));
        });
        self.list.truncate(mark);
    }

    /// Hands the choice on, or ends the round.
    pub(super) fn pass_choice(&mut self) {
        if self.sealed_choices() > 0 {
            self.set(Register::Mover, self.following(self.mover()).0);
        } else {
            self.end_move(self.joint_move());
            self.open_round();
        }
    }
}
