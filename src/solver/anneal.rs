//! Simulated annealing, for sums over many values. Those are slow as clauses, and mostly have many solutions.

use super::Entries;
use crate::board::Site;
use crate::engine::Cx;
use crate::puzzle::{Constraint, Puzzle};
use crate::state::Chance;

/// Sums of digits are quick enough as clauses.
const FEW_VALUES: usize = 10;
/// The temperature falls from the one to the other in each run, and each run is longer than the last.
const HOTTEST: f64 = 4.0;
const COLDEST: f64 = 0.15;
const FIRST_RUN: usize = 10_000;

pub fn suits(puzzle: &Puzzle) -> bool {
    puzzle.values.clone().count() > FEW_VALUES
        && puzzle.constraints.iter().any(|constraint| matches!(constraint, Constraint::Total { counted: None, .. }))
        && puzzle.constraints.iter().all(|constraint| constraint.scope().is_some())
}

/// A solution that has all that is `kept`, and not all that is `unlike`.
pub fn search(
    puzzle: &Puzzle,
    cx: &mut Cx<'_>,
    kept: &Entries,
    unlike: Option<&Entries>,
    is_late: impl Fn() -> bool,
) -> Option<Entries> {
    let is_free = |site: &Site| kept.iter().all(|(other, _)| other != site);
    let (free, values): (Vec<Site>, Vec<i32>) =
        (puzzle.open_sites().iter().filter(is_free).collect(), puzzle.values.clone().collect());
    let set = |cx: &mut Cx<'_>, site, value| cx.perform(puzzle.assignment(site, value));
    // Gives a site a value, and says how much worse that makes the board.
    let change = |cx: &mut Cx<'_>, site, value| {
        let excess =
            |cx: &mut Cx<'_>| puzzle.constraints_on(site).map(|constraint| weighed(constraint, cx)).sum::<i64>();
        let before = excess(cx);
        set(cx, site, value);
        excess(cx) - before
    };
    kept.iter().for_each(|&(site, value)| set(cx, site, Some(value)));
    free.iter().zip(values.iter().cycle()).for_each(|(&site, &value)| set(cx, site, Some(value)));
    let mut cost: i64 = puzzle.constraints.iter().map(|constraint| weighed(constraint, cx)).sum();
    let mut chance = Chance::seeded(crate::state::digest(unlike));
    for steps in std::iter::successors(Some(FIRST_RUN), |steps| Some(steps + steps / 2)) {
        for step in 0..steps {
            if cost == 0
                && unlike.is_none_or(|unlike| unlike.iter().any(|&(site, value)| puzzle.value(cx, site) != Some(value)))
            {
                return puzzle.open_sites().iter().map(|site| Some((site, puzzle.value(cx, site)?))).collect();
            }
            if free.is_empty() || step % 256 == 0 && is_late() {
                return None;
            }
            // Mostly two sites trade values, and now and then one takes any.
            let sites = [0; 2].map(|_| free[chance.fair(free.len())]);
            let old = sites.map(|site| puzzle.value(cx, site));
            let new =
                if chance.fair(8) == 0 { [old[0], Some(values[chance.fair(values.len())])] } else { [old[1], old[0]] };
            let worse = change(cx, sites[0], new[0]) + change(cx, sites[1], new[1]);
            let temperature = HOTTEST * libm::pow(COLDEST / HOTTEST, step as f64 / steps as f64);
            if worse <= 0 || chance.fraction() < libm::exp(-worse as f64 / temperature) {
                cost += worse;
            } else {
                sites.into_iter().zip(old).for_each(|(site, value)| set(cx, site, value));
            }
        }
    }
    None
}

/// A repeated value is far harder to mend than a sum that is one out.
fn weighed(constraint: &Constraint, cx: &mut Cx<'_>) -> i64 {
    const REPEAT: i64 = 10;
    constraint.excess(cx) as i64 * if matches!(constraint, Constraint::Total { .. }) { 1 } else { REPEAT }
}
