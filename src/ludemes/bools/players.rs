//! Questions about a player.

use crate::ludemes::prelude::*;

ludemes! {
    /// Whether a player is the mover, the next to move, or the one who made the move before.
    ///
    /// Example: `(is Mover P1)`
    #[form("is Mover" => Register::Mover, "is Next" => Register::Next, "is Prev" => Register::Prev)]
    fn has_turn(b[register: Register], who: IntOrRole) -> Bool {
        let (player, holder) = (b.player(who), b.read(register));
        Ok(b.compare(Comparison::Equal, player, holder))
    }

    /// Whether a player is the mover, or in the mover's team.
    ///
    /// Example: `(is Friend (who at:(last To)))`
    #[form("is Friend")]
    fn is_friend(b, who: IntOrRole) -> Bool {
        let player = b.player(who);
        Ok(b.is_friend(player))
    }

    /// Whether a player is outside the mover's team. Nobody (0) is not an enemy, but the owner of shared pieces is.
    ///
    /// Example: `(is Enemy (who at:(last To)))`
    #[form("is Enemy")]
    fn is_enemy(b, who: IntOrRole) -> Bool {
        let player = b.player(who);
        Ok(b.is_enemy(player))
    }

    /// Whether a player has neither won nor lost.
    ///
    /// Example: `(is Active Next)`
    #[form("is Active")]
    fn is_active(b, who: IntOrRole) -> Bool {
        let player = b.player(who);
        Ok(b.bool(Reads::STATE, move |cx| cx.active().contains(player.player(cx))))
    }

    /// Whether `trigger` has fired for a player who is still in the game.
    ///
    /// Example: `(is Triggered "Trapped" Next)`
    #[form("is Triggered")]
    fn is_triggered(b,
        /// Any event counts, so `check` warns of a game that raises another.
        #[ignored] _name: String,
        who: IntOrRole,
    ) -> Bool {
        let player = b.player(who);
        Ok(b.bool(Reads::STATE, move |cx| {
            let player = player.player(cx);
            cx.state.players(Register::Triggered).contains(player) && cx.active().contains(player)
        }))
    }
}
