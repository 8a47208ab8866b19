//! Finds solutions one after another. A constraint that has no translation is asked of each, and a clause is added
//! for each way in which it is broken: lazy clause generation.

use std::time::Duration;

use batsat::{SolverInterface, lbool};

use super::encode::Formula;
use super::{Entries, anneal};
use crate::board::Site;
use crate::clock::Instant;
use crate::engine::{Cx, Played};
use crate::puzzle::{Constraint, Puzzle, Written};
use crate::state::Register;

pub enum Answer {
    /// In the order of the sites.
    Found(Entries),
    None,
    /// The time ran out, or the puzzle is too large to translate.
    Unknown,
}

pub struct Search<'p, 'r> {
    puzzle: &'p Puzzle,
    /// Its variables are overwritten at will.
    cx: Cx<'r>,
    began: Instant,
    time: Duration,
    /// Made when it is first needed.
    formula: Option<Formula<'p>>,
}

impl<'p, 'r> Search<'p, 'r> {
    pub fn new(puzzle: &'p Puzzle, cx: Cx<'r>, time: Duration) -> Self {
        Self { puzzle, cx, began: Instant::now(), time, formula: None }
    }

    /// Rules one solution out for good.
    pub fn forbid(&mut self, solution: &Entries) {
        self.formula().forbid(solution, None);
    }

    fn formula(&mut self) -> &mut Formula<'p> {
        let (began, time) = (self.began, self.time);
        self.formula.get_or_insert_with(|| Formula::new(self.puzzle, &self.cx, move || began.elapsed() > time))
    }

    /// A solution that has all that is `kept`, and not all that is `unlike`.
    pub fn next(&mut self, kept: &Entries, unlike: Option<&Entries>) -> Played<Answer> {
        if self.formula.is_none() && anneal::suits(self.puzzle) {
            let (began, time) = (self.began, self.time);
            let found = anneal::search(self.puzzle, &mut self.cx, kept, unlike, || began.elapsed() > time / 2);
            if let Some(solution) = found {
                return Ok(Answer::Found(solution));
            }
        }
        let formula = self.formula();
        let mut assumptions: Vec<_> = kept.iter().map(|&(site, value)| formula.has(site, value)).collect();
        if let Some(unlike) = unlike {
            let switch = formula.fresh();
            formula.forbid(unlike, Some(switch));
            assumptions.push(switch);
        }
        while !self.formula().is_cut_short && self.began.elapsed() <= self.time {
            match self.formula().solver.solve_limited(&assumptions) {
                answer if answer == lbool::FALSE => return Ok(Answer::None),
                answer if answer == lbool::UNDEF => break,
                _ => {}
            }
            let solution = self.formula().solution();
            let nogoods = self.nogoods(&solution)?;
            if nogoods.is_empty() {
                return Ok(Answer::Found(solution));
            }
            nogoods.iter().for_each(|nogood| self.formula().forbid(nogood, None));
        }
        Ok(Answer::Unknown)
    }

    /// For each way in which some values break a constraint that is only written, a few of them that are enough to.
    fn nogoods(&mut self, solution: &Entries) -> Played<Vec<Entries>> {
        let (puzzle, mut nogoods) = (self.puzzle, Vec::new());
        solution.iter().for_each(|&(site, value)| self.cx.perform(puzzle.assignment(site, Some(value))));
        for constraint in &puzzle.constraints {
            let Constraint::Written(written) = constraint else { continue };
            let lasts = if written.test.reads().register(Register::LastTo) { solution.len() } else { 1 };
            for &(last, _) in solution.iter().take(lasts) {
                self.cx.set_site(Register::LastTo, last);
                self.cx.set_site(Register::LastFrom, last);
                let blame = |cx: &mut Cx<'_>| (!written.holds(cx)).then(|| culprits(puzzle, cx, written, solution));
                nogoods.extend(self.cx.guarded(blame)?);
            }
            if self.began.elapsed() > self.time && !nogoods.is_empty() {
                break;
            }
        }
        Ok(nogoods)
    }
}

/// Blanks each site in turn, and keeps those without which the constraint holds: deletion-based minimisation.
fn culprits(puzzle: &Puzzle, cx: &mut Cx<'_>, written: &Written, solution: &Entries) -> Entries {
    let is_needed = |cx: &mut Cx<'_>, (site, value): (Site, i32)| {
        cx.perform(puzzle.assignment(site, None));
        let holds = written.holds(cx);
        cx.perform(puzzle.assignment(site, holds.then_some(value)));
        holds
    };
    let shrink = |cx: &mut Cx<'_>| solution.iter().copied().filter(|&entry| is_needed(cx, entry)).collect::<Entries>();
    // One that is broken on a blank board is mended by filling it, so nothing less than the whole board is to blame.
    written
        .is_local
        .then(|| cx.probe(shrink))
        .filter(|culprits| !culprits.is_empty())
        .unwrap_or_else(|| solution.clone())
}
