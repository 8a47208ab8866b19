//! How players go from one phase to another.

use super::{Cx, NextPhase};
use crate::equipment::{Player, PlayerSet};
use crate::state::{PhaseId, Register};

impl Cx<'_> {
    /// Lets each player in turn leave their phase, so that later players see where the earlier ones went.
    #[inline(never)]
    pub(super) fn change_phases(&mut self) {
        let players = self.equipment().all_players();
        if players.iter().all(|player| self.phase_of(player).next.is_empty()) {
            self.set(Register::PhasesSettled, 1);
            return;
        }
        // Those who found no way out since the latest change, which may have opened one.
        let mut stayed = PlayerSet::default();
        for player in players.iter() {
            if self.stays_with(player, stayed) {
                continue;
            }
            match self.phase_of(player).next.iter().find_map(|rule| self.destination(rule, player)) {
                Some(phase) => {
                    self.state.update_seat(player, |seat| seat.phase = phase);
                    stayed = PlayerSet::default();
                }
                None => stayed = stayed.with(player),
            }
        }
    }

    /// Whether the rules of a player's phase need not be asked, having given one of `stayed` the answer for all.
    fn stays_with(&self, player: Player, stayed: PlayerSet) -> bool {
        let phase = self.state.seat(player).phase;
        self.phase_of(player).changes_together && stayed.iter().any(|other| self.state.seat(other).phase == phase)
    }

    /// Where a rule takes a player, if it applies to them and holds.
    fn destination(&mut self, rule: &NextPhase, player: Player) -> Option<PhaseId> {
        let everyone = self.equipment().shared();
        let who = rule.who.as_ref().map_or(everyone, |who| who(self));
        let is_taken = (who == everyone || who == player) && (rule.when)(self);
        let leader = if who == everyone { self.mover() } else { player };
        is_taken.then(|| rule.target.unwrap_or_else(|| self.phase_after(leader)))
    }

    /// The phase that is written after a player's own, or the first if there is none.
    fn phase_after(&self, player: Player) -> PhaseId {
        let following = usize::from(self.state.seat(player).phase.0) + 1;
        PhaseId((following % self.rules.phases.len()) as u16)
    }
}
