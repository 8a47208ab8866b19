//! Proposals, votes and notes.

use super::{announcement, push_all};
use crate::engine::CustomKind;
use crate::ir::MovesOp;
use crate::ludemes::graph::GraphPlan;
use crate::ludemes::prelude::*;

choice! {
    #[allow(dead_code, reason = "a note is checked, but not shown")]
    enum Subject { #[label("player")] Number(Int), #[label("player")] Role(Role) }

    #[allow(dead_code, reason = "a note is checked, but not shown")]
    enum Remark {
        Text(String),
        Number(Int),
        Numbers(Ints),
        Decimal(Float),
        Truth(Bool),
        Sites(Region),
        Range(Range),
        Directions(Directions),
        Graph(GraphPlan),
    }
}

/// One move for each text, whose action is made from the text's number.
fn utterances(
    b: &mut Builder,
    kind: MoveKind,
    texts: &[String],
    then: Option<Then>,
    action: impl Fn(i32) -> Action,
) -> Moves {
    let decision = b.is_decision();
    let numbers = texts.iter().map(|text| b.message(text));
    let moves = numbers.map(|number| (announcement(kind, number, decision), Some(action(number)))).collect();
    b.primitive(MovesOp::Fixed(moves), then)
}

ludemes! {
    /// Puts a proposal on the table, where it stays until a vote ends. A list gives one move for each.
    ///
    /// Example: `(move Propose "End")`
    #[form("propose", "move Propose")]
    fn propose(b, proposals: OneOrMany<String>, then: Option<Then>) -> Moves {
        let table = b.list("propositions");
        Ok(utterances(b, MoveKind::Propose, &proposals.0, then, |proposal| Action::Remember(table, proposal)))
    }

    /// Casts a vote; a list gives one move for each. When there are as many votes as players, one with more than half
    /// of them is decided, and the votes and proposals are cleared.
    ///
    /// Example: `(move Vote {"End" "Go on"})`
    #[form("vote", "move Vote")]
    fn vote(b, options: OneOrMany<String>, then: Option<Then>) -> Moves {
        let (table, ballot, players) = (b.list("propositions"), b.list("votes"), b.players());
        let cast = b.custom_action(CustomKind::Vote, move |cx, [vote, ..]| {
            cx.state.list_mut(ballot).push(vote);
            let votes = cx.state.list(ballot);
            if votes.len() < players {
                return;
            }
            let has_majority = |option: &i32| votes.iter().filter(|&vote| vote == option).count() > players / 2;
            if let Some(carried) = votes.iter().copied().find(has_majority) {
                cx.set(Register::Decided, carried);
            }
            [table, ballot].into_iter().for_each(|list| cx.state.list_mut(list).clear());
        });
        Ok(utterances(b, MoveKind::Vote, &options.0, then, |vote| Action::Custom(cast, [vote, 0, 0])))
    }

    /// A remark for the players. It gives one move for each of them, which changes nothing; the remark is not shown.
    ///
    /// Example: `(note player:Mover "threatens to win")`
    #[form("note")]
    fn note(b,
        #[ignored] _subject: Option<Subject>,
        #[ignored] _remark: Remark,
        /// Everyone if left out.
        #[label("to")] reader: Option<Who>,
    ) -> Moves {
        let everyone = b.equipment().all_players();
        let reader = reader.filter(|reader| !matches!(reader, Who::Role(Role::All))).map(|reader| b.player(reader));
        Ok(b.moves(Yield::AtMost(1), None, move |cx| {
            let readers = reader.as_ref().map_or(everyone.len(), |reader| everyone.contains(reader.player(cx)).into());
            (0..readers).for_each(|_| push_all(cx, Move::new(MoveKind::Other), []));
        }))
    }
}
