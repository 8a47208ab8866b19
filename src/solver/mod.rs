//! Solves deduction puzzles, with a SAT solver.
//!
//! A solution gives every variable a value in its range, and breaks no constraint whichever site was set last.

mod anneal;
mod encode;
mod search;

use std::time::Duration;

use self::search::{Answer, Search};
use crate::board::Site;
use crate::engine::{Action, Cx, OwnedMove, Played, Position};
use crate::game::{Error, Play, plain_text};
use crate::puzzle::{Constraint, Puzzle};
use crate::state::{Chance, Rank, State};

/// A value for each of some sites.
type Entries = Vec<(Site, i32)>;

pub enum Verdict {
    /// The moves win. Whether no other solution exists is not known if the time ran out.
    Solved {
        moves: Vec<String>,
        is_unique: Option<bool>,
        end: Box<Position>,
    },
    NoSolution,
    Unknown,
}

fn copy<'r>(cx: &Cx<'r>) -> Cx<'r> {
    let mut copy = Cx::new(cx.rules, State::blank(), Chance::seeded(0));
    copy.restore(&cx.position());
    copy
}

/// The values that the player has entered.
fn entries(puzzle: &Puzzle, play: &Play<'_>) -> Played<Entries> {
    let start = Cx::begin(play.cx().rules, Chance::seeded(0))?;
    let entry =
        |site| Some((site, puzzle.value(play.cx(), site).filter(|&value| puzzle.value(&start, site) != Some(value))?));
    Ok(puzzle.open_sites().iter().filter_map(entry).collect())
}

/// Keeps what has been entered. None if the game is not a deduction puzzle.
pub fn solve(play: &Play<'_>, time: Duration) -> Result<Option<Verdict>, Error> {
    let Some(puzzle) = play.game().puzzle() else { return Ok(None) };
    let solved = || {
        let (kept, mut search) = (entries(puzzle, play)?, Search::new(puzzle, copy(play.cx()), time));
        let mut has_passed_one = false;
        let (solution, (moves, end)) = loop {
            match search.next(&kept, None)? {
                Answer::Found(solution) => match route(puzzle, play, &solution)? {
                    Some(route) => break (solution, route),
                    None => {
                        search.forbid(&solution);
                        has_passed_one = true;
                    }
                },
                Answer::None if !has_passed_one => return Ok(Verdict::NoSolution),
                Answer::None | Answer::Unknown => return Ok(Verdict::Unknown),
            }
        };
        let is_unique = match search.next(&kept, Some(&solution))? {
            Answer::Found(_) => Some(false),
            Answer::None => Some(!has_passed_one),
            Answer::Unknown => None,
        };
        Ok(Verdict::Solved { moves, is_unique, end: Box::new(end) })
    };
    solved().map(Some).map_err(|fault| play.game().fault(fault))
}

/// Plays a solution by the rules, until they declare a win. Gives the moves and where they lead, or none if they do not.
fn route(puzzle: &Puzzle, play: &Play<'_>, solution: &Entries) -> Played<Option<(Vec<String>, Position)>> {
    let (mut cx, mut moves) = (copy(play.cx()), Vec::new());
    // A comparison holds while its site is blank, and the zeros are seldom needed.
    let is_compared = |site| {
        let slot = Some(puzzle.space.slot(site));
        puzzle
            .constraints_on(site)
            .any(|it| matches!(it, Constraint::Written(it) if it.compares.map(|it| it.0) == slot))
    };
    let mut left: Entries =
        solution.iter().copied().filter(|&(site, value)| puzzle.value(&cx, site) != Some(value)).collect();
    left.sort_by_cached_key(|&(site, value)| (value == 0, is_compared(site)));
    left.extend(solution.first().filter(|_| left.is_empty()));
    while !cx.state.is_over() {
        let mut legal = None;
        for (place, &(site, value)) in left.iter().enumerate() {
            let (head, actions) = (puzzle.head(site, Some(value)), vec![puzzle.assignment(site, Some(value))]);
            let head = cx.list.push_owned(&OwnedMove { head, actions, thens: Vec::new() });
            let is_allowed = |cx: &mut Cx<'_>| {
                cx.apply_recorded(head);
                puzzle.is_consistent(cx)
            };
            if cx.guarded(|cx| cx.probe(is_allowed))? {
                legal = Some((place, head));
                break;
            }
        }
        let Some((place, head)) = legal else { return Ok(None) };
        moves.push(plain_text(&cx, play.game().site_names(), head));
        left.remove(place);
        cx.play_listed(head)?;
        cx.list.clear();
    }
    Ok((cx.state.seat(cx.mover()).rank == Rank::place(1)).then(|| (moves, cx.position())))
}

/// A move of a puzzle, by its place among the choices, and how sure it is.
pub enum Hint {
    /// Every solution from here has this value.
    Forced(usize),
    /// Some solution does.
    Possible(usize),
    /// No solution has all that is entered, and this clears one that a solution lacks.
    Mistake(usize),
}

/// None if the game is not a deduction puzzle, or no solution is found.
pub fn hint(play: &Play<'_>, time: Duration) -> Result<Option<Hint>, Error> {
    let Some(puzzle) = play.game().puzzle() else { return Ok(None) };
    let (cx, choices) = (play.cx(), play.choices());
    let choice = |site, value| {
        let wanted: &[Action] = &[puzzle.assignment(site, value)];
        choices.iter().position(|choice| choice.head.to == site && cx.list.actions(choice.head) == wanted)
    };
    let hinted = || {
        let (kept, mut search) = (entries(puzzle, play)?, Search::new(puzzle, copy(cx), time));
        let Answer::Found(mut forced) = search.next(&kept, None)? else {
            let Answer::Found(solution) = search.next(&Entries::new(), None)? else { return Ok(None) };
            let wrong = kept.iter().filter(|entry| !solution.contains(entry));
            return Ok(wrong.into_iter().find_map(|&(site, _)| choice(site, None)).map(Hint::Mistake));
        };
        // The site with the fewest legal values is the easiest to see.
        forced.retain(|&(site, value)| puzzle.value(cx, site) != Some(value));
        forced.sort_by_cached_key(|&(site, _)| choices.iter().filter(|choice| choice.head.to == site).count());
        let first = |entries: &Entries| entries.iter().find_map(|&(site, value)| choice(site, Some(value)));
        let possible = first(&forced).map(Hint::Possible);
        // What is left once no solution differs from it is the backbone.
        while !forced.is_empty() {
            match search.next(&kept, Some(&forced))? {
                Answer::Found(other) => forced.retain(|entry| other.binary_search(entry).is_ok()),
                Answer::None => return Ok(first(&forced).map(Hint::Forced).or(possible)),
                Answer::Unknown => break,
            }
        }
        Ok(possible)
    };
    hinted().map_err(|fault| play.game().fault(fault))
}
