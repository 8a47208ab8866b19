//! What the rules are iterating over, whose turn it is, and the last move.

use crate::ludemes::prelude::*;

keywords! { enum Previous: "previous player" { Mover, MoverLastTurn } }

ludemes! {
    /// The site that the move being worked out starts from. It is -1 in a `then` or an end rule.
    ///
    /// Example: `(from)`
    #[form("from")]
    fn from(b,
        /// With `StartOfTurn`, where the mover's first move of this turn started; -1 until it is made.
        #[label("at")] when: Option<When>,
    ) -> Int {
        if when == Some(When::StartOfTurn) {
            return Ok(b.int(Reads::STATE | Reads::MOVER, |cx| {
                if cx.get(Register::RunMover) == cx.mover().0 { cx.get(Register::RunFrom) } else { -1 }
            }));
        }
        Ok(b.read(Register::From))
    }

    /// The site that is being considered as a destination. It is -1 in a `then` or an end rule.
    ///
    /// Example: `(to)`
    #[form("to")]
    fn to(b) -> Int {
        Ok(b.read(Register::To))
    }

    /// The site that a move is passing over.
    ///
    /// Example: `(between)`
    #[form("between")]
    fn between(b) -> Int {
        Ok(b.read(Register::Between))
    }

    /// The site that a `forEach`, or a test of several sites, is visiting.
    ///
    /// Example: `(site)`
    #[form("site")]
    fn site(b) -> Int {
        Ok(b.read(Register::Site))
    }

    /// The level of the piece being visited. Using it makes pieces stack throughout the game.
    ///
    /// Example: `(level)`
    #[form("level")]
    fn level(b) -> Int {
        b.uses(Traits::STACKING);
        Ok(b.read(Register::Level))
    }

    /// The number that `forEach Value` or `all Values` is visiting.
    ///
    /// Example: `(value)`
    #[form("value")]
    fn value(b) -> Int {
        Ok(b.read(Register::Value))
    }

    /// The player that a `forEach` is visiting.
    ///
    /// Example: `(player)`
    #[form("player")]
    fn player(b) -> Int {
        Ok(b.read(Register::Player))
    }

    /// The value of the die that `forEach Die` is visiting.
    ///
    /// Example: `(pips)`
    #[form("pips")]
    fn pips(b) -> Int {
        Ok(b.read(Register::Pips))
    }

    /// The number of the track that an end rule's `forEach Track` is visiting.
    ///
    /// Example: `(track)`
    #[form("track")]
    fn track(b) -> Int {
        Ok(b.read(Register::Track))
    }

    /// The edge being visited.
    ///
    /// Example: `(edge)`
    #[form("edge")]
    fn edge(b) -> Int {
        Ok(b.read(Register::Edge))
    }

    /// The player whose move it is. In a `then` or an end rule, that is the one who has just moved.
    ///
    /// Example: `(mover)`
    #[form("mover")]
    fn mover(b) -> Int {
        Ok(b.read(Register::Mover))
    }

    /// The player who moves next.
    ///
    /// Example: `(next)`
    #[form("next")]
    fn next(b) -> Int {
        Ok(b.read(Register::Next))
    }

    /// The player who made the move before this one; 0 at the start.
    ///
    /// Example: `(prev)`
    #[form("prev")]
    fn previous(b,
        /// `MoverLastTurn` passes over the mover's own moves.
        which: Option<Previous>,
    ) -> Int {
        Ok(match which {
            Some(Previous::MoverLastTurn) => b.int(Reads::STATE | Reads::MOVER, |cx| cx.last_other_mover().0),
            _ => b.read(Register::Prev),
        })
    }

    /// Where the last move began or ended, as a site or as a level. In a `then` or an end rule, the last move is the
    /// one just made.
    ///
    /// Example: `(last To)`
    #[form(
        "last From" => [Register::LastFrom, Register::FinalFrom],
        "last To" => [Register::LastTo, Register::FinalTo],
        "last LevelFrom" => [Register::LastLevelFrom, Register::FinalLevelFrom],
        "last LevelTo" => [Register::LastLevelTo, Register::FinalLevelTo],
    )]
    fn last(b[registers: [Register; 2]],
        /// Look at the move's last consequence, not at the move itself.
        #[label("afterConsequence")] after_consequence: Option<Bool>,
    ) -> Int {
        let [plain, eventual] = registers;
        if matches!(plain, Register::LastLevelFrom | Register::LastLevelTo) {
            b.uses(Traits::LAST_LEVELS);
        }
        let Some(test) = after_consequence.filter(|test| test.as_constant() != Some(false)) else {
            return Ok(b.read(plain));
        };
        b.uses(Traits::FINAL_SITES);
        Ok(match test.as_constant() {
            Some(_) => b.read(eventual),
            None => b.int(Reads::STATE | Reads::of(plain), move |cx| {
                let register = if test.eval(cx) { eventual } else { plain };
                cx.get(register)
            }),
        })
    }
}
