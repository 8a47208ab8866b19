//! The ways of naming players.

use super::declare::*;
use crate::compile::Builder;
use crate::engine::{Eval, Traits};
use crate::equipment::{Player, PlayerSet};
use crate::ir::{Int, Reads};
use crate::state::Register;

keywords! {
    pub enum Role: "role" {
        Neutral, P1, P2, P3, P4, P5, P6, P7, P8, P9, P10, P11, P12, P13, P14, P15, P16,
        Team1, Team2, Team3, Team4, Team5, Team6, Team7, Team8, Team9, Team10, Team11, Team12, Team13, Team14, Team15,
        Team16, TeamMover, Each, Shared, All, Mover, Next, Prev, NonMover, Enemy, Friend, Ally, Player
    }
}

impl Role {
    /// The player of `P1` to `P16`, and nobody for `Neutral`.
    pub fn fixed_player(self) -> Option<Player> {
        (self as i32 <= Self::P16 as i32).then_some(Player(self as i32))
    }

    /// The number of `Team1` to `Team16`.
    pub fn fixed_team(self) -> Option<i32> {
        Some(self as i32 - Self::P16 as i32).filter(|team| (1..=16).contains(team))
    }

    pub fn is_team(self) -> bool {
        self == Self::TeamMover || self.fixed_team().is_some()
    }

    /// Whether it can stand for several players.
    pub fn is_plural(self) -> bool {
        self.is_team() || matches!(self, Self::All | Self::NonMover | Self::Enemy | Self::Friend | Self::Ally)
    }
}

/// A `(player ...)`.
#[derive(Clone)]
pub struct PlayerClause(pub Int);

kinds! { PlayerClause: "player" }

choice! { pub enum Who { Player(PlayerClause), Role(Role) } }
choice! { pub enum IntOrRole { Int(Int), Role(Role) } }

impl From<Who> for IntOrRole {
    fn from(who: Who) -> Self {
        match who {
            Who::Player(PlayerClause(number)) => Self::Int(number),
            Who::Role(role) => Self::Role(role),
        }
    }
}

impl From<Role> for IntOrRole {
    fn from(role: Role) -> Self {
        Self::Role(role)
    }
}

impl Builder {
    /// The one number that stands for a player or a role: N + 1 for everyone, and -1 for other groups.
    pub fn player(&mut self, who: impl Into<IntOrRole>) -> Int {
        let role = match who.into() {
            IntOrRole::Int(number) => return number,
            IntOrRole::Role(role) => role,
        };
        match role {
            Role::Mover => self.read(Register::Mover),
            Role::Next => self.read(Register::Next),
            Role::Prev => self.read(Register::Prev),
            Role::Player => self.read(Register::Player),
            Role::Each | Role::Shared | Role::All => self.constant(self.equipment().shared().0),
            Role::TeamMover if self.has(Traits::TEAMS) => {
                self.int(Reads::STATE | Reads::MOVER, |cx| cx.state.seat(cx.mover()).team)
            }
            _ => self.constant(role.fixed_player().map(|player| player.0).or(role.fixed_team()).unwrap_or(-1)),
        }
    }

    /// The players at the table that a player or a role stands for. `Neutral`, `Shared` and `Each` stand for none.
    pub fn seated(&mut self, who: impl Into<IntOrRole>) -> Eval<PlayerSet> {
        let (who, everyone) = (who.into(), self.equipment().all_players());
        let teams = self.has(Traits::TEAMS);
        let role = if let IntOrRole::Role(role) = who { role } else { Role::Player };
        if role.is_plural() && role != Role::All {
            self.inherit(if teams { Reads::MOVER | Reads::STATE } else { Reads::MOVER });
        }
        match (role, role.fixed_team()) {
            (Role::All, _) => Eval::new(move |_| everyone),
            (Role::Neutral | Role::Shared | Role::Each, _) => Eval::new(|_| PlayerSet::default()),
            (Role::NonMover, _) => Eval::new(move |cx| everyone.without(cx.mover())),
            (Role::Enemy, _) => Eval::new(move |cx| everyone.minus(cx.friends())),
            (Role::Friend | Role::TeamMover, _) => Eval::new(|cx| cx.friends()),
            (Role::Ally, _) => Eval::new(|cx| cx.friends().without(cx.mover())),
            (_, Some(team)) if teams => Eval::new(move |cx| cx.state.team(team)),
            _ => {
                let player = self.player(who);
                Eval::new(move |cx| PlayerSet::only(player.player(cx)))
            }
        }
    }

    /// The owners of pieces that a player or a role stands for. `All` takes in nobody and the shared owner, and
    /// `NonMover` takes in nobody.
    pub fn owners(&mut self, who: impl Into<IntOrRole>) -> Eval<PlayerSet> {
        let (who, shared) = (who.into(), self.equipment().shared());
        let unseated = match who {
            IntOrRole::Role(Role::All) => PlayerSet::only(Player::NOBODY).with(shared),
            IntOrRole::Role(Role::NonMover | Role::Neutral) => PlayerSet::only(Player::NOBODY),
            IntOrRole::Role(Role::Shared | Role::Each) => PlayerSet::only(shared),
            _ => return self.seated(who),
        };
        let seated = self.seated(who);
        Eval::new(move |cx| PlayerSet(seated(cx).0 | unseated.0))
    }
}

ludemes! {
    /// A player given by number, where a role could stand.
    ///
    /// Example: `(player (mover))`
    #[form("player")]
    fn player(_b, number: Int) -> PlayerClause {
        Ok(PlayerClause(number))
    }
}
