//! An expression that is asked about a game, and is no part of its rules.

use super::prelude::*;
use super::table;

choice! { enum Question { Number(Int), Truth(Bool), Sites(Region), Numbers(Ints), Decimal(Float), Moves(Moves) } }

/// What a position holds only if the rules ask for it from the start.
const KEPT_IN_PLAY: Traits = Traits::REPETITION
    .union(Traits::BETWEEN)
    .union(Traits::FINAL_SITES)
    .union(Traits::LAST_SITES)
    .union(Traits::COUNTED_CHOICES);

/// Lowers the builder's question, if it has one, once the rules are settled. It changes nothing in how they play.
pub(super) fn lower(b: &mut Builder) -> Lowered<()> {
    let Some(term) = b.question.take() else { return Ok(()) };
    let Some(bound) = table::bind::<Question>(&term, &mut b.diagnostics) else { return Ok(()) };
    let (traits, stores) = (b.rules.traits, b.rules.stores.clone());
    b.stand_at(term.origin);
    b.program.question = Some(match bound.lower(b)? {
        Question::Number(number) => number.erased(),
        Question::Truth(test) => test.erased(),
        Question::Sites(sites) => sites.erased(),
        Question::Numbers(numbers) => numbers.erased(),
        Question::Decimal(number) => number.erased(),
        Question::Moves(moves) => moves.erased(),
    });
    let added = b.rules.traits - traits;
    if added.intersects(KEPT_IN_PLAY) || b.rules.stores.visited != stores.visited {
        let error =
            Diagnostic::error(Code::Unsupported, "this asks about earlier moves, which the game keeps no record of");
        return Err(error.at(term.origin, "asked here").help("it is kept once a rule of the description uses it"));
    }
    b.rules.traits = traits | added & (Traits::THREATS | Traits::OTHER_SITES);
    Ok(())
}
