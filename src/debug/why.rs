//! Why a move is legal, or is not.

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::Debugger;
use super::misses::{Distance, Miss, Search};
use super::reason::{Explanation, Reason};
use super::recorder::Purpose;
use super::step::Step;
use super::wanted::Wanted;
use super::words::Words;
use crate::engine::{Cx, Move, MoveKind};
use crate::game::{Error, Play, choices};
use crate::ir::{MovesOp, Phase};

const MOST_REASONS: usize = 3;
/// A rule that was so much further from the move than the closest is not worth a mention.
const FURTHER: u32 = 3;

impl Debugger {
    /// About a move; or with none, or the word `end`, about the end of the game.
    pub fn answer(&self, play: &Play<'_>, typed: Option<&str>) -> Result<Explanation, Error> {
        let is_move =
            |typed: &&str| !typed.is_empty() && (!typed.eq_ignore_ascii_case("end") || play.find(typed).is_ok());
        typed.map(str::trim).filter(is_move).map_or_else(|| self.why_ended(play), |typed| self.why(play, typed))
    }

    /// Whether the move is legal is taken from the game itself, so the two cannot disagree.
    pub fn why(&self, play: &Play<'_>, typed: &str) -> Result<Explanation, Error> {
        let typed = typed.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase();
        let found = play.find(&typed).or_else(|objection| play.fitting(&typed).first().copied().ok_or(objection));
        let (verdict, reasons) = match &found {
            Ok(_) if play.cx().is_between_games() => {
                ("`next` is legal, since this game of the match is over.".into(), Vec::new())
            }
            Ok(index) => (format!("`{}` is legal.", play.choices()[*index].text), self.offer_of(play, *index)?),
            Err(objection) if play.cx().state.is_over() => (format!("{objection}."), self.why_ended(play)?.reasons),
            Err(objection) => {
                let reasons =
                    Wanted::parse(&self.game, &typed).map(|wanted| self.obstacles(play, wanted)).transpose()?;
                (
                    if objection.ends_with('?') { objection.clone() } else { format!("{objection}.") },
                    reasons.unwrap_or_default(),
                )
            }
        };
        let mut explanation = Explanation::new(&self.game, verdict, reasons);
        (explanation.is_legal, explanation.is_over) = (Some(found.is_ok()), play.cx().state.is_over());
        if self.recorder.is_full() {
            explanation.verdict += " The rules take too many steps here to follow them all.";
        }
        Ok(explanation)
    }

    pub(super) fn phase(&self, cx: &Cx<'_>) -> &Phase {
        let phases = &self.program().phases;
        phases.get(usize::from(cx.state.seat(cx.mover()).phase.0)).unwrap_or(&phases[0])
    }

    /// Lists the legal moves. Gives the step of the mover's `play`.
    pub(super) fn list(&self, cx: &mut Cx<'_>, purpose: Purpose) -> Result<Option<Step>, Error> {
        let (listed, steps) = self.recorder.record(purpose, || cx.legal_moves().map(drop));
        listed.map_err(|fault| self.game.fault(fault))?;
        Ok(steps.into_iter().find(|step| step.is(&self.phase(cx).play)))
    }

    /// The move of the list that is a choice of the game. The optimiser lists them in another order.
    pub(super) fn counterpart(&self, cx: &Cx<'_>, play: &Play<'_>, index: usize) -> Result<Move, Error> {
        let (theirs, ours) = (&play.choices()[index], choices(cx, self.game.site_names()));
        let on_same_sites =
            || cx.list.all().iter().copied().find(|head| (head.from, head.to) == (theirs.head.from, theirs.head.to));
        let found =
            ours.iter().find(|choice| choice.text == theirs.text).map(|choice| choice.head).or_else(on_same_sites);
        found.ok_or_else(|| Error::Invalid(format!("the rules as they are written do not offer `{}`", theirs.text)))
    }

    fn offer_of(&self, play: &Play<'_>, index: usize) -> Result<Vec<Reason>, Error> {
        let (mut cx, words) = (self.reach(play), self.words());
        let root = self.list(&mut cx, Purpose::Effects)?;
        let chosen = cx.list.to_owned(self.counterpart(&cx, play, index)?);
        let Some(root) = root.filter(|root| root.offers(|head| head.kind == chosen.head.kind)) else {
            return Ok(vec![match chosen.head.kind {
                MoveKind::Swap => Reason::new("the swap rule offers it", cx.rules.first_call("swap"), "here"),
                _ => Reason::new(
                    "the rules offer no move, so the player must pass",
                    self.phase(&cx).play.origin(),
                    "offers no move",
                ),
            }]);
        };
        let path = root.path_to(&chosen);
        let rule = path.last().map_or(root.origin(), |rule| rule.origin());
        let branches = path.iter().rev().filter(|step| matches!(step.moves_op(), Some(MovesOp::If(..))));
        let tests = branches.filter_map(|step| Some(words.blame(step.tests().next()?, step.origin())));
        let offer = Reason::new(format!("{} offers it", words.quote(rule)), rule, "this rule");
        Ok(std::iter::once(offer)
            .chain(tests.map(|reason| reason.reworded(|text| format!("it is reached because {text}"))))
            .take(MOST_REASONS)
            .collect())
    }

    fn obstacles(&self, play: &Play<'_>, wanted: Wanted) -> Result<Vec<Reason>, Error> {
        let (mut cx, words) = (self.reach(play), Words { site_type: wanted.site_type, ..self.words() });
        let in_other_phases = self.in_other_phases(&mut cx, wanted);
        let Some(root) = self.list(&mut cx, Purpose::Moves(wanted.sites()))? else { return Ok(Vec::new()) };
        let search = Search { words, cx: &cx, wanted };
        if let Some(listed) = root.moves.iter().find(|listed| wanted.fits(&self.game, listed.head)) {
            let rule = root.path_to(listed).last().map_or(root.origin(), |rule| rule.origin());
            return Ok(vec![self.objection_to_listed(&cx, wanted, rule)]);
        }
        let mut misses = search.misses(&root);
        misses.extend(in_other_phases);
        sort_by_key(&mut misses, |miss| miss.distance);
        let (nearest, mut seen) = (misses.first().map_or(0, |miss| miss.distance.0), FxHashSet::default());
        misses.retain(|miss| {
            miss.distance.0 <= nearest + FURTHER && seen.insert(self.game.sources().authored(miss.reason.origin()).span)
        });
        let mut reasons: Vec<Reason> = misses.into_iter().take(MOST_REASONS).map(|miss| miss.reason).collect();
        reasons.extend(
            reasons
                .is_empty()
                .then(|| Reason::new("no rule makes a move of this kind", root.origin(), "these are the moves")),
        );
        Ok(reasons)
    }

    /// The rules list a move on these sites, so it is a meta rule or a detail that stands in its way.
    fn objection_to_listed(&self, cx: &Cx<'_>, wanted: Wanted, rule: crate::source::Origin) -> Reason {
        const FORBIDDERS: [&str; 4] = ["no Repeat", "no Suicide", "pin", "meta"];
        let is_legal = cx.list.all().iter().any(|&head| wanted.fits(&self.game, head));
        let forbidder =
            FORBIDDERS.iter().find(|form| !is_legal && self.game.loaded.compiled.forms_used.contains(*form));
        match forbidder.map(|form| cx.rules.first_call(form)) {
            Some(meta) => Reason::new(format!("{} forbids it", self.words().quote(meta)), meta, "here")
                .also(rule, "this offers the move"),
            None => {
                Reason::new("there is a move on these sites, but not with that piece or detail", rule, "this offers it")
            }
        }
    }

    fn in_other_phases(&self, cx: &mut Cx<'_>, wanted: Wanted) -> Vec<Miss> {
        let (current, mover) = (self.phase(cx), cx.mover());
        let others = self
            .program()
            .phases
            .iter()
            .filter(|phase| !std::ptr::eq(*phase, current) && phase.owner.is_none_or(|owner| owner == mover));
        let offers = |phase: &&Phase| {
            let suppose = |cx: &mut Cx<'_>| {
                phase.play.eval(cx);
                cx.list.all().iter().any(|&head| wanted.fits(&self.game, head))
            };
            cx.guarded(|cx| cx.suppose(suppose)).unwrap_or(false)
        };
        let miss = |phase: &Phase| {
            let text = format!(
                "it is a move of the phase \"{}\", and Player {} is in \"{}\"",
                phase.name, mover.0, current.name
            );
            let reason = Reason::new(text, phase.origin, "this would offer the move");
            let exits = current.next.iter().take(1);
            Miss {
                distance: Distance::ONE_TEST,
                reason: exits.fold(reason, |reason, exit| {
                    reason.also(exit.when.origin(), "the present phase ends once this holds")
                }),
            }
        };
        others.filter(offers).map(miss).collect()
    }
}
