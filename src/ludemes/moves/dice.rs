//! Rolling dice, and using them up.

use std::ops::Range;
use std::sync::Arc;

use crate::equipment::{ContainerKind, Equipment};
use crate::ir::{DiceLoop, MovesOp};
use crate::ludemes::prelude::*;

fn require_dice(b: &Builder) -> Lowered<()> {
    if b.equipment().dice.is_empty() {
        return Err(Diagnostic::error(Code::MissingEquipment, "the game has no dice")
            .help("add `(dice num:2)` to the equipment"));
    }
    Ok(())
}

/// The dice of each set, by their place in the equipment.
fn dice_sets(equipment: &Equipment) -> Vec<Range<usize>> {
    let sets = equipment.containers.iter().filter(|container| container.kind == ContainerKind::Dice);
    sets.scan(0, |next, set| Some(std::mem::replace(next, *next + set.len)..*next)).collect()
}

ludemes! {
    /// Rolls every die.
    ///
    /// Example: `(do (roll) next:(move Pass))`
    #[form("roll")]
    fn roll(b, then: Option<Then>) -> Moves {
        require_dice(b)?;
        let equipment = b.equipment();
        let dice = equipment.dice.iter().map(|die| (die.site, equipment.piece(die.piece).faces.to_vec())).collect();
        Ok(b.primitive(MovesOp::Roll(dice), then))
    }

    /// The moves for each die, with `(pips)` set to its value, or 0 if it is used. Each of them uses up its die.
    ///
    /// Example: `(forEach Die if:(!= (pips) 0) (move Add (to (pips))))`
    #[form("forEach Die")]
    fn each_die(b,
        /// Which set of dice; the first if left out.
        set: Option<Int>,
        /// Also try the sums of two or three unused dice.
        #[label("combined")] combined: Option<Bool>,
        /// Play a double twice over. This uses the unnamed `(var)`.
        #[label("replayDouble")] replay: Option<Bool>,
        #[label("if")] test: Option<Bool>,
        moves: Moves,
        then: Option<Then>,
    ) -> Moves {
        require_dice(b)?;
        let each = DiceLoop { sets: dice_sets(b.equipment()), set, values: b.dice_values(), combined, replay, test, moves };
        Ok(b.primitive(MovesOp::EachDie(Arc::new(each)), then))
    }
}
