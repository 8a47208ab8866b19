//! When two moves of a list are the same move.

use crate::board::Site;
use crate::engine::{Action, Cx, Move, OwnedMove};

/// A move without the numbers of its dice, and the set and pips of each die that it uses.
pub type Identity = (OwnedMove, Vec<(Option<Site>, i32)>);

/// Equal for moves that differ in no more than which of two equal dice they use.
pub fn identity(cx: &Cx<'_>, head: Move) -> Identity {
    let equipment = cx.equipment();
    let set_of = |die: usize| equipment.dice.get(die).map(|die| equipment.container_of(die.site).first);
    let (mut owned, mut dice) = (cx.list.to_owned(head), Vec::new());
    for action in &mut owned.actions {
        if let Action::UseDie { die } = action {
            dice.push((set_of(usize::from(*die)), pips(cx, head, *die)));
            *die = 0;
        }
    }
    (owned, dice)
}

/// What a die shows as the move is made, which may be after a roll that the move carries.
pub fn pips(cx: &Cx<'_>, head: Move, die: u16) -> i32 {
    let equipment = cx.equipment();
    let Some(used) = equipment.dice.get(usize::from(die)) else { return 0 };
    let before_use = cx.list.actions(head).iter().take_while(|&&action| action != Action::UseDie { die });
    let rolled = before_use.filter_map(|action| match *action {
        Action::SetDie { die: turned, face } if turned == die => Some(usize::from(face)),
        _ => None,
    });
    match (rolled.last(), cx.rules.stores.dice) {
        (Some(face), _) => equipment.piece(used.piece).faces.get(face).copied().unwrap_or(0),
        (None, Some(values)) => cx.state.variable(values.nth(die.into())),
        (None, None) => 0,
    }
}
