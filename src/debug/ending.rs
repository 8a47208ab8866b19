//! Why the game has ended, or has not.

use super::Debugger;
use super::reason::{Explanation, Reason};
use super::step::Step;
use super::trace::Rehearsal;
use crate::game::{Error, Play};
use crate::ir::EndRule;
use crate::source::Origin;
use crate::state::Register;
use crate::view::text::status;

const MOST_REASONS: usize = 12;

/// What one end rule found.
pub(super) struct Ruling {
    pub holds: bool,
    pub reason: Reason,
}

impl Debugger {
    /// The end rules that were asked after a move, in order.
    pub(super) fn rulings(&self, rehearsal: &Rehearsal<'_>) -> Vec<Ruling> {
        let rules: Vec<&EndRule> =
            self.phase(&rehearsal.before).end.iter().chain(&self.program().end).flatten().collect();
        let ruling = |test: &Step, rule: Origin| Ruling {
            holds: test.truth() == Some(true),
            reason: self.words().blame(test, rule),
        };
        let mut rulings = Vec::new();
        for step in &rehearsal.steps {
            // A loop over the players has a test of its own that always holds, and asks the real one as it concludes.
            if let Some(rule) =
                rules.iter().find(|rule| step.is(&rule.test) && rule.test.origin() != rule.conclude.origin())
            {
                rulings.push(ruling(step, rule.conclude.origin()));
            } else if rules.iter().any(|rule| step.is(&rule.conclude)) {
                let tests = step.tests().filter(|test| test.origin() != step.origin());
                rulings.extend(tests.map(|test| ruling(test, step.origin())));
            }
        }
        rulings
    }

    pub fn why_ended(&self, play: &Play<'_>) -> Result<Explanation, Error> {
        let (cx, rehearsal) = (play.cx(), self.rehearse_last(play)?);
        if cx.state.is_over() && cx.standing().is_some() {
            let rule = play.whole().rules().end_rules.get(cx.get(Register::DecidingRule) as usize);
            let reasons = rule.map(|&rule| Reason::new("this ended the match", rule, "here")).into_iter().collect();
            let mut explanation = Explanation::new(play.whole(), status(cx), reasons);
            explanation.is_over = true;
            return Ok(explanation);
        }
        let mut rulings = rehearsal.as_ref().map(|rehearsal| self.rulings(rehearsal)).unwrap_or_default();
        let any_holds = rulings.iter().any(|ruling| ruling.holds);
        let cause = match cx.state.is_over() || cx.is_between_games() {
            false if rehearsal.is_none() => "The end rules are asked after a move, and none has been played.",
            false if cx.sealed_choices() > 0 => "The end rules are asked once every player has chosen.",
            false if any_holds => "An end rule holds, but the game goes on.",
            false => "No end rule holds.",
            true if cx.was_stopped_by_limit() => "No end rule holds, but the game has reached the limit on its length.",
            true if !any_holds => "No end rule holds, but every player has passed.",
            true => "This ended the game:",
        };
        rulings.retain(|ruling| ruling.holds == any_holds);
        let reasons = rulings.into_iter().take(MOST_REASONS).map(|ruling| ruling.reason).collect();
        let mut explanation = Explanation::new(&self.game, format!("{} {cause}", status(cx)), reasons);
        explanation.is_over = cx.state.is_over();
        Ok(explanation)
    }
}
