//! What a move did, in order, with the rule behind each part.

use std::sync::Arc;

use serde::Serialize;
use tiny_sort::stable::sort_by_key;

use super::Debugger;
use super::deeds::{Act, Deed, Interest, deeds};
use super::reason::Reason;
use super::recorder::Purpose;
use super::step::Step;
use crate::diagnostic::{Colour, Location, printable};
use crate::engine::{Action, Cx, OwnedMove};
use crate::game::{Error, Play};
use crate::ir::{AnyExpr, MovesOp};
use crate::source::{Origin, Sources};
use crate::state::Chance;

/// A move that has been played under the recorder.
pub(super) struct Rehearsal<'g> {
    pub before: Cx<'g>,
    pub after: Cx<'g>,
    pub chosen: OwnedMove,
    /// The mover's `play`, which listed it.
    listing: Option<Step>,
    /// Its consequences, and then the end rules and the changes of phase.
    pub steps: Vec<Step>,
    actions: Vec<Action>,
    /// What stopped it, or the listing of the next moves.
    fault: Option<Origin>,
}

/// The steps down to the innermost rule that wrote an action, starting from the latest of some steps.
fn writers(steps: &[Step], action: Action) -> Option<Vec<&Step>> {
    steps.iter().rev().filter(|step| !step.is_value()).find_map(|step| {
        let has_it = step.moves.iter().any(|listed| listed.actions.contains(&action));
        let inner = (has_it || step.moves_op().is_none()).then(|| writers(&step.children, action)).flatten();
        (has_it || inner.is_some()).then(|| std::iter::once(step).chain(inner.into_iter().flatten()).collect())
    })
}

/// The same for the action at a place in the log, if a consequence among these steps performed it.
fn performers(steps: &[Step], place: usize, action: Action) -> Option<Vec<&Step>> {
    let step = steps.iter().find(|step| step.logged.contains(&place))?;
    let earlier = step.children.iter().position(|child| child.logged.start > place).unwrap_or(step.children.len());
    let inner = performers(&step.children, place, action).or_else(|| writers(&step.children[..earlier], action));
    Some(std::iter::once(step).chain(inner.into_iter().flatten()).collect())
}

impl Rehearsal<'_> {
    /// Each action, with the rules that led to it.
    pub fn acts(&self) -> Vec<Act<'_>> {
        let offer = self.listing.as_ref().map(|listing| listing.path_to(&self.chosen)).unwrap_or_default();
        let in_offer = |action| {
            let within =
                |depth: usize| Some([&offer[..depth], &writers(std::slice::from_ref(offer[depth]), action)?].concat());
            (0..offer.len()).rev().find_map(within)
        };
        let act = |(place, &action): (usize, &Action)| {
            let performed = performers(&self.steps, place, action);
            Act {
                action,
                is_consequence: performed.is_some(),
                path: performed.or_else(|| in_offer(action)).unwrap_or_default(),
            }
        };
        self.actions.iter().enumerate().map(act).collect()
    }
}

#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    place: Option<Location>,
    /// `effect`, `test`, `end`, `phase`, `turn` or `fault`.
    kind: &'static str,
    text: String,
}

#[derive(Serialize)]
pub struct Trace {
    #[serde(rename = "move")]
    text: String,
    mover: usize,
    steps: Vec<Line>,
    /// The steps that are worth showing in their source.
    #[serde(skip)]
    surprises: Vec<Reason>,
    #[serde(skip)]
    sources: Arc<Sources>,
}

impl Trace {
    fn add(&mut self, kind: &'static str, origin: Option<Origin>, text: String) {
        let place = origin.map(|origin| Location::new(self.sources.authored(origin).span, &self.sources));
        self.steps.push(Line { place, kind, text });
    }

    /// It ends with a newline.
    pub fn render(&self, colour: Colour) -> String {
        let main = self.sources.get(Default::default()).map(|file| &*file.name);
        let place = |line: &Line| match &line.place {
            Some(at) if Some(&*at.file) == main => format!("{}:{}", at.line, at.column),
            Some(at) => format!("{}:{}:{}", at.file, at.line, at.column),
            None => String::new(),
        };
        let width = self.steps.iter().map(|line| place(line).chars().count()).max().unwrap_or(0);
        let written = |same: &[Line]| {
            let times = if same.len() > 1 { format!(", {} times", same.len()) } else { String::new() };
            format!("  {:width$}  {}{times}\n", place(&same[0]), same[0].text.replace('\n', " "))
        };
        let mut lines: Vec<String> =
            self.steps.chunk_by(|one, next| one.text == next.text && place(one) == place(next)).map(written).collect();
        // A rule that fails has often run away, and the end is what matters.
        if self.steps.last().is_some_and(|last| last.kind == "fault") && lines.len() > 2 * LINES_AT_EACH_END {
            let middle = LINES_AT_EACH_END..lines.len() - LINES_AT_EACH_END;
            lines.splice(middle.clone(), [format!("  … {} more lines\n", middle.len())]);
        }
        let steps =
            format!("Player {} plays {}, by {}:\n{}", self.mover, self.text, main.unwrap_or_default(), lines.concat());
        self.surprises.iter().fold(printable(&steps), |text, surprise| text + &surprise.render(&self.sources, colour))
    }
}

impl Debugger {
    /// Plays a choice of a game, with all that follows drawn from `chance`.
    pub(super) fn rehearse(&self, play: &Play<'_>, index: usize, chance: &Chance) -> Result<Rehearsal<'_>, Error> {
        if play.cx().is_between_games() {
            return Err(Error::Invalid("`next` only scores a game of the match, and goes on".into()));
        }
        let (before, mut after) = (self.reach(play), self.reach(play));
        let listing = self.list(&mut after, Purpose::Effects)?;
        let head = self.counterpart(&after, play, index)?;
        let (chosen, mut actions) = (after.list.to_owned(head), Vec::new());
        after.chance.clone_from(chance);
        let run = |cx: &mut Cx<'_>| {
            let frozen = cx.freeze(head, |cx| cx.play_choice(head));
            actions = cx.list.actions(frozen).to_vec();
        };
        let (played, steps) = self.recorder.record(Purpose::Effects, || after.guarded(run));
        let fault =
            played.err().map(|fault| fault.labels.first().map_or(self.game.rules().origin, |label| label.origin));
        Ok(Rehearsal { before, after, chosen, listing, steps, actions, fault })
    }

    /// The last move of a game, played again. None if there has been none.
    pub(super) fn rehearse_last(&self, play: &Play<'_>) -> Result<Option<Rehearsal<'_>>, Error> {
        let last = play.last_move().filter(|(before, ..)| !before.cx().is_between_games());
        last.map(|(before, index, chance)| self.rehearse(&before, index, chance)).transpose()
    }

    /// Of a move by its text, or else of the last one.
    pub fn trace_typed(&self, play: &Play<'_>, typed: Option<&str>) -> Result<Trace, Error> {
        match typed.filter(|typed| !typed.trim().is_empty()) {
            Some(typed) => self.trace(play, play.find(typed).map_err(Error::IllegalMove)?, &play.cx().chance),
            None => self.trace_last(play),
        }
    }

    pub fn trace_last(&self, play: &Play<'_>) -> Result<Trace, Error> {
        let (before, index, chance) =
            play.last_move().ok_or_else(|| Error::Invalid("no move has been played".into()))?;
        self.trace(&before, index, chance)
    }

    /// What a choice would do.
    pub fn trace(&self, play: &Play<'_>, index: usize, chance: &Chance) -> Result<Trace, Error> {
        let (rehearsal, words) = (self.rehearse(play, index, chance)?, self.words());
        let (text, sources) = (play.choices()[index].text.clone(), Arc::clone(&self.game.loaded.warnings.sources));
        let mut trace = Trace { text, mover: play.mover(), steps: Vec::new(), surprises: Vec::new(), sources };
        let (acts, mut branches) = (rehearsal.acts(), Vec::new());
        rehearsal.steps.iter().for_each(|step| gather_branches(step, 0, &acts, &mut branches));
        sort_by_key(&mut branches, |branch| branch.place);
        let mut branches = branches.into_iter().take(MOST_BRANCHES).peekable();
        let mut add_branches = |trace: &mut Trace, until: usize| {
            while let Some(Branch { rule, test, .. }) = branches.next_if(|branch| branch.place <= until) {
                let reason = words.blame(test, rule);
                trace.add("test", Some(reason.origin()), reason.text().into());
            }
        };
        for Deed { text, place, rule, interest } in deeds(self, &rehearsal.before, &acts) {
            add_branches(&mut trace, place);
            // A decision may well stay on its site, as a way of choosing it.
            let is_side_effect =
                acts[place].is_consequence || acts[place].path.iter().any(|step| step.moves_op().is_none());
            let warning = interest
                .warning()
                .filter(|_| trace.surprises.is_empty() && (is_side_effect || interest == Interest::Loss));
            trace.surprises.extend(warning.zip(rule).map(|(warning, rule)| Reason::new(warning, rule, text.clone())));
            trace.add("effect", rule, text);
        }
        add_branches(&mut trace, usize::MAX);
        if let Some(fault) = rehearsal.fault {
            trace.add("fault", Some(fault), "the rules fail here".into());
            return Ok(trace);
        }
        for ruling in self.rulings(&rehearsal) {
            trace.add("end", Some(ruling.reason.origin()), format!("end rule: {}", ruling.reason.text()));
        }
        for player in rehearsal.after.equipment().all_players().iter() {
            let [old, new] = [&rehearsal.before, &rehearsal.after].map(|cx| cx.phase_of(player));
            if !std::ptr::eq(old, new) {
                trace.add("phase", Some(new.origin), format!("Player {} enters the phase \"{}\"", player.0, new.name));
            }
        }
        trace.add("turn", None, crate::view::text::status(&rehearsal.after));
        Ok(trace)
    }
}

const MOST_BRANCHES: usize = 40;
const LINES_AT_EACH_END: usize = 20;

/// A condition that a consequence asked.
struct Branch<'s> {
    /// How many actions come before it.
    place: usize,
    rule: Origin,
    test: &'s Step,
}

fn gather_branches<'s>(step: &'s Step, earliest: usize, acts: &[Act<'_>], branches: &mut Vec<Branch<'s>>) {
    // A sowing looks ahead to where its last seed will fall, so what it asks there is told after it.
    let sown = acts.iter().rposition(|act| act.sowing().is_some_and(|sowing| std::ptr::eq(sowing, step)));
    let place = sown.map_or(earliest.max(step.logged.start), |last| last + 1);
    let is_asked = |test: &&Step| !matches!(&test.node, AnyExpr::Bool(test) if test.as_constant().is_some());
    if matches!(step.moves_op(), Some(MovesOp::If(..) | MovesOp::Sow(_))) {
        branches.extend(step.tests().rfind(is_asked).map(|test| Branch { place, rule: step.origin(), test }));
    }
    step.children
        .iter()
        .filter(|child| !child.is_value())
        .for_each(|child| gather_branches(child, place, acts, branches));
}
