//! Proposals, votes and notes.

use super::{announcement, push_all};
use crate::engine::CustomKind;
use crate::ir::{MovesOp, Value};
use crate::ludemes::graph::GraphPlan;
use crate::ludemes::prelude::*;

choice! {
    enum Subject { #[label("player")] Number(Int), #[label("player")] Role(Role) }

    #[allow(dead_code, reason = "the last three are shown as they are written")]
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

impl Remark {
    fn value(&self, cx: &mut Cx<'_>, origin: Origin) -> Value {
        match self {
            Self::Text(text) => Value::Text(text.clone()),
            Self::Number(number) => Value::Number(number.eval(cx)),
            Self::Numbers(numbers) => Value::Numbers(numbers.eval(cx)),
            Self::Decimal(number) => Value::Decimal(number.eval(cx)),
            Self::Truth(test) => Value::Truth(test.eval(cx)),
            Self::Sites(sites) => Value::Sites(sites.eval(cx)),
            Self::Range(_) | Self::Directions(_) | Self::Graph(_) => Value::Written(origin),
        }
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

    /// A remark for the players, which `play` and the engine show. It gives one move for each reader, which changes nothing.
    ///
    /// Example: `(note player:Mover "threatens to win")`
    #[form("note")]
    fn note(b,
        /// The player whom it is about.
        subject: Option<Subject>,
        remark: At<Remark>,
        /// Everyone if left out.
        #[label("to")] reader: Option<Who>,
    ) -> Moves {
        let everyone = b.equipment().all_players();
        let reader = reader.filter(|reader| !matches!(reader, Who::Role(Role::All))).map(|reader| b.player(reader));
        let tell = b.custom_action(CustomKind::Note, |_, _| {});
        // The words are worked out only under a debugger, which is how they come to be shown.
        let wording = b.watcher.clone().map(|watcher| {
            let subject = subject.map(|subject| match subject {
                Subject::Number(number) => number,
                Subject::Role(role) => b.player(role),
            });
            let words = Eval::new(move |cx| {
                let subject = subject.as_ref().map(|subject| Value::Text(format!("Player {}", subject.eval(cx))));
                watcher.keep(subject.into_iter().chain([remark.value.value(cx, remark.origin)]).collect())
            });
            (tell, words)
        });
        Ok(b.moves(Yield::AtMost(1), None, move |cx| {
            let only = reader.as_ref().map(|reader| reader.player(cx));
            let worded = wording.as_ref().map(|(tell, words)| (*tell, cx.suppose(|cx| words(cx))));
            for reader in everyone.iter().filter(|&player| only.is_none_or(|only| only == player)) {
                push_all(cx, Move::new(MoveKind::Other), worded.map(|(tell, words)| Action::Custom(tell, [reader.0, words, 0])));
            }
        }))
    }
}
