//! What a move did, as a player would be told it.

use serde::Serialize;
use tiny_sort::stable::sort_by_key;

use super::Debugger;
use super::blame::deciding_part;
use super::deeds::{Act, Interest, deeds};
use super::step::Step;
use crate::engine::{Action, CustomKind, MoveKind};
use crate::game::{Error, Play};
use crate::ir::MovesOp;
use crate::source::ExpansionKind;
use crate::state::Chance;

#[derive(Clone, Debug, Serialize)]
pub struct Note {
    /// The player who may read it.
    pub to: i32,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Narration {
    /// Each follows the mover's name, as in "captures 5 from e2". What the move's own text says is left out.
    pub deeds: Vec<String>,
    /// The deed that is its sowing.
    pub sowing: Option<usize>,
    /// The condition under which the mover goes again, if the rules have one.
    pub again_because: Option<String>,
    pub notes: Vec<Note>,
    /// The first of them, in order.
    pub motions: Vec<Motion>,
}

const MOST_MOTIONS: usize = 100;

/// A piece or a seed on its way, between sites that go by their names.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Motion {
    Move { from: String, to: String },
    Sow { from: String, to: String },
    Take { from: String },
}

impl Debugger {
    /// For the last move of a game.
    pub fn narrate_last(&self, play: &Play<'_>) -> Result<Narration, Error> {
        play.last_move()
            .map_or(Ok(Narration::default()), |(before, index, chance)| self.narrate(&before, index, chance))
    }

    /// For a choice that has yet to be played, with all that follows drawn from `chance`.
    pub fn narrate(&self, play: &Play<'_>, index: usize, chance: &Chance) -> Result<Narration, Error> {
        let rehearsal = self.rehearse(play, index, chance)?;
        let (acts, head, mut narration) = (rehearsal.acts(), rehearsal.chosen.head, Narration::default());
        let site = |slot| rehearsal.before.rules.layout.site(slot);
        let is_the_move = |act: &Act<'_>| {
            let is_alike = matches!(act.action, Action::Remove { .. }) == (head.kind == MoveKind::Remove);
            !act.is_consequence
                && is_alike
                && act.action.ends().is_some_and(|[from, to]| (site(from.0), site(to.0)) == (head.from, head.to))
        };
        let mut deeds = deeds(self, &rehearsal.before, &acts);
        sort_by_key(&mut deeds, |deed| matches!(acts[deed.place].action, Action::AddScore(..) | Action::SetSeat(..)));
        for deed in deeds.into_iter().filter(|deed| deed.interest.is_public()) {
            narration.sowing =
                narration.sowing.or((deed.interest == Interest::Sowing).then_some(narration.deeds.len()));
            let beyond_the_move = deed.text.split_once(", which ").map(|(_, rest)| rest.to_owned());
            narration.deeds.extend(if is_the_move(&acts[deed.place]) { beyond_the_move } else { Some(deed.text) });
        }
        for act in &acts {
            match act.action {
                Action::SetNext(next) if next == play.cx().mover() => narration.again_because = self.condition_of(act),
                Action::Custom(id, [to, words, _]) if id.1 == CustomKind::Note => {
                    narration.notes.push(Note { to, text: self.words().sentence(&self.recorder.note(words)) });
                }
                _ => {}
            }
        }
        narration.motions = acts.iter().filter_map(|act| self.motion(act)).take(MOST_MOTIONS).collect();
        Ok(narration)
    }

    fn motion(&self, act: &Act<'_>) -> Option<Motion> {
        let name = |(slot, _)| {
            let (kind, site) = self.game.rules().layout.locate(slot)?;
            Some(self.game.site_names().get(kind, site).into_owned())
        };
        let [from, to] = act.action.ends()?.map(name);
        match (act.action, from?, to?) {
            (Action::Remove { .. }, from, _) => Some(Motion::Take { from }),
            (_, from, to) if act.sowing().is_some() => Some(Motion::Sow { from, to }),
            (Action::Select { .. }, ..) => None,
            (_, from, to) => (from != to).then_some(Motion::Move { from, to }),
        }
    }

    /// The innermost condition that held on the way to an action: by the name of its define, or else as it is written.
    fn condition_of(&self, act: &Act<'_>) -> Option<String> {
        let branches = act.path.iter().rev().filter(|step| matches!(step.moves_op(), Some(MovesOp::If(..))));
        let (rule, test) = branches
            .filter_map(|rule| Some((rule, rule.tests().next()?)))
            .find(|(_, test)| test.truth() == Some(true))?;
        let holds = |part: &&Step| part.truth() == Some(true);
        let (test, sources) =
            (std::iter::successors(Some(test), |test| deciding_part(test).filter(holds)).last()?, self.game.sources());
        let is_around_the_rule = |call| sources.trace(rule.origin()).any(|outer| outer.call == call);
        let defines = sources
            .trace(test.origin())
            .filter(|used| used.kind == ExpansionKind::Define && !is_around_the_rule(used.call));
        let span = sources.authored(test.origin()).span;
        let name =
            defines.last().map_or_else(|| self.words().quote(test.origin()), |define| format!("\"{}\"", define.name));
        Some(format!("{name} holds (line {})", sources.lines(span.file).locate(span.start as usize).line))
    }
}
