//! Studies as they are written out, and the wording that the formats share.

pub mod csv;
pub mod html;
mod many;
mod row;
mod sample;
pub mod standings;
pub mod text;

pub use many::Order;
pub use row::Row;

use super::analyze::{Analysis, Branching, Length, Share, Skill, Variety};
use super::compare::{Comparison, Measure, Variant};
use super::lead::Leads;
use super::openings::Opening;
use super::series::REMEMBERED_GAMES;
use super::stats::{Bar, Estimate, FEWEST_TO_TEST};

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn interval(estimate: Estimate) -> String {
    estimate.interval().map_or_else(String::new, |(low, high)| format!("{} to {}", percent(low), percent(high)))
}

/// A value and its margin, with up to three decimals if the margin would otherwise read as 0.
fn with_margin(estimate: Estimate, scale: f64, unit: &str) -> String {
    let value = scale * estimate.value;
    let Some(margin) = estimate.margin().map(|margin| scale * margin).filter(|&margin| margin > 0.0) else {
        return format!("{value:.1}{unit}");
    };
    let digits = 1 + usize::from(margin < 0.05) + usize::from(margin < 0.005);
    format!("{value:.digits$}{unit} ± {:.digits$}", margin.max(0.001))
}

fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

fn setting(analysis: &Analysis) -> String {
    let (agents, variety) = (analysis.agents.join(" against "), variety(&analysis.variety));
    let mut setting = format!("{}, {agents}, seed {}; {variety}", games(analysis.games), analysis.seed);
    if analysis.games < analysis.games_planned {
        setting += &format!(" (interrupted; {} were planned)", analysis.games_planned);
    }
    setting
}

fn variety(&Variety { opening_moves, distinct_games, .. }: &Variety) -> String {
    let at_least = if distinct_games == REMEMBERED_GAMES as u64 { "at least " } else { "" };
    let opening = match opening_moves {
        0 => String::new(),
        1 => ", with 1 random opening move a player".into(),
        _ => format!(", with {opening_moves} random opening moves a player"),
    };
    format!("{at_least}{distinct_games} distinct{opening}")
}

/// What makes a series worth less than its number of games.
fn caveats(played: u64, variety: &Variety) -> Vec<String> {
    let mut caveats = Vec::new();
    // A stray repeat hardly moves an interval.
    if 10 * variety.effective_games < 9 * played {
        let (distinct, played) = (variety.effective_games, games(played));
        caveats.push(format!("Repeats are no evidence, so the intervals count {distinct} of the {played}."));
    }
    if variety.ended_in_opening > 0 {
        let ended = games(variety.ended_in_opening);
        caveats.push(format!("{ended} ended in the random opening, before any agent had a choice."));
    }
    caveats
}

/// Says so if the trial of skill has fewer games than were planned.
fn skill_interrupted(analysis: &Analysis) -> Option<String> {
    let (played, planned) = (analysis.skill.as_ref().map_or(0, |skill| skill.games), analysis.skill_games_planned);
    (played < planned).then(|| format!("Interrupted: the trial of skill has {played} of its {}.", games(planned)))
}

/// What is to be said of the trial of skill, beside its score.
fn skill_caveats(analysis: &Analysis) -> Vec<String> {
    let played = analysis.skill.iter().flat_map(|skill| caveats(skill.games, &skill.variety));
    played.chain(skill_interrupted(analysis)).collect()
}

/// A sentence for each part of a comparison that an interruption cut short or left out.
pub fn missing(Comparison { variants, unplayed, .. }: &Comparison) -> Vec<String> {
    let (mut missing, mut without_skill) = (Vec::new(), Vec::new());
    for (index, Variant { analysis, .. }) in variants.iter().enumerate() {
        if analysis.games < analysis.games_planned {
            let (name, planned) = (letter(index), games(analysis.games_planned));
            missing.push(format!("Interrupted: {name} has {} of its {planned}.", analysis.games));
        }
        without_skill.extend(skill_interrupted(analysis).map(|_| letter(index)));
    }
    for (index, name) in (variants.len()..).zip(unplayed) {
        missing.push(format!("Interrupted: {} ({name}) was not played.", letter(index)));
    }
    if !without_skill.is_empty() {
        missing.push(format!("Interrupted: the trial of skill is unfinished for {}.", without_skill.join(", ")));
    }
    missing
}

fn results(analysis: &Analysis) -> Vec<(String, Share)> {
    let mut rows: Vec<_> =
        (1..).zip(&analysis.wins).map(|(seat, &wins)| (format!("Player {seat} wins"), wins)).collect();
    let alone = rows.len() == 1;
    rows.extend((!alone).then(|| ("Draws".into(), analysis.draws)));
    let losses = if alone { "Player 1 loses" } else { "Lost by all" };
    rows.extend((alone || analysis.lost_by_all.games > 0).then(|| (losses.into(), analysis.lost_by_all)));
    rows.push(("Stopped by the move limit".into(), analysis.stopped_by_move_limit));
    rows
}

fn length(length: Option<&Length>) -> String {
    let Some(Length { moves, turns, shortest, median, longest, .. }) = length else {
        return "no game ended before the move limit".into();
    };
    format!(
        "{} moves in {:.1} turns; shortest {shortest}, median {median}, longest {longest}",
        with_margin(*moves, 1.0, ""),
        turns.value
    )
}

fn range(bar: &Bar) -> String {
    if bar.from == bar.to { bar.from.to_string() } else { format!("{}-{}", bar.from, bar.to) }
}

fn branching(Branching { mean, most }: &Branching) -> String {
    format!("{:.1} legal moves in a position, and at most {most}", mean.value)
}

fn lead(Leads { games: followed, changes, first_leader_wins: wins }: &Leads) -> String {
    let (changes, followed) = (with_margin(*changes, 1.0, ""), games(*followed));
    format!(
        "{changes} changes a game, by score or pieces, in {followed}; the first to lead wins {} ({})",
        percent(wins.value),
        interval(*wins)
    )
}

/// The best and the worst few, with a gap between if any are left out. Empty if there is no choice to compare.
fn openings(analysis: &Analysis, each_end: usize) -> Vec<Option<[String; 4]>> {
    let row = |opening: &Opening| {
        Some([opening.text.clone(), opening.games.to_string(), percent(opening.score.value), interval(opening.score)])
    };
    match analysis.openings.as_slice() {
        [] | [_] => Vec::new(),
        all if all.len() <= 2 * each_end + 1 => all.iter().map(row).collect(),
        all => {
            all[..each_end].iter().map(row).chain([None]).chain(all[all.len() - each_end..].iter().map(row)).collect()
        }
    }
}

const OPENING_HEADINGS: [&str; 4] = ["Opening move", "Games", "Player 1 scores", "95% interval"];

fn board_use(analysis: &Analysis) -> String {
    const MOST_NAMED: usize = 8;
    let sites = &analysis.board.sites;
    let unused: Vec<&str> = sites.iter().filter(|site| site.moves == 0).map(|site| site.site.as_str()).collect();
    let rest = match unused.len() {
        0 => "every site was used in some game".into(),
        1..=MOST_NAMED => format!("no game used {}", unused.join(", ")),
        count => format!("{count} were used in no game"),
    };
    format!(
        "a game's moves begin or end on {} of the {} sites; {rest}",
        percent(analysis.board.used.value),
        sites.len()
    )
}

fn skill(skill: &Skill) -> String {
    let Skill { stronger, weaker, won, drawn, lost, stopped_by_move_limit: stopped, score, .. } = skill;
    if skill.games == *stopped {
        return format!("the move limit stopped {} of {stronger} against {weaker}", games(*stopped));
    }
    let stopped = if *stopped == 0 { String::new() } else { format!(", {stopped} stopped by the move limit") };
    format!(
        "{stronger} scores {} ({}) against {weaker}: {won} won, {drawn} drawn, {lost} lost{stopped}; {}",
        percent(score.value),
        interval(*score),
        variety(&skill.variety)
    )
}

/// A, B, C and so on, and numbers after Z.
fn letter(variant: usize) -> String {
    ('A'..='Z').nth(variant).map_or_else(|| (variant + 1).to_string(), String::from)
}

/// An entry in the table of a comparison.
struct Cell {
    text: String,
    beyond_noise: bool,
}

/// A cell for each variant, and after each but the first, one for its difference from the first.
fn cells(measure: &Measure) -> Vec<Option<Cell>> {
    let (scale, unit) = if measure.is_share { (100.0, "%") } else { (1.0, "") };
    let mut cells = Vec::new();
    for (index, reading) in measure.values.iter().enumerate() {
        cells.push(
            reading.map(|reading| Cell { text: with_margin(reading.estimate, scale, unit), beyond_noise: false }),
        );
        if index > 0 {
            cells.push(reading.and_then(|reading| {
                let difference = reading.difference?.estimate;
                let sign = if difference.value > 0.0 { "+" } else { "" };
                let text = format!("{sign}{}", with_margin(difference, scale, unit));
                Some(Cell { text, beyond_noise: reading.beyond_noise })
            }));
        }
    }
    cells
}

/// The headings of those cells, given each variant's.
fn headings(variants: impl Iterator<Item = String>) -> Vec<String> {
    let with_difference = |(index, heading)| [Some(heading), (index > 0).then(|| format!("{} - A", letter(index)))];
    variants.enumerate().flat_map(with_difference).flatten().collect()
}

const KEY: &str = "± is a 95% interval. Differences pair the games by seed, and * marks one that exceeds noise.";

/// A sentence for each variant after the first.
fn verdicts(Comparison { variants, measures, .. }: &Comparison) -> Vec<String> {
    let verdict = |index: usize| {
        let differing = measures.iter().filter_map(|measure| {
            let difference = measure.values[index].filter(|this| this.beyond_noise)?.difference?;
            Some(format!("{} ({})", measure.name, if difference.estimate.value > 0.0 { "up" } else { "down" }))
        });
        let (name, differing) = (letter(index), differing.collect::<Vec<_>>());
        let untested = measures.iter().filter(|measure| {
            measure.values[index].is_some_and(|this| this.difference.is_some() && this.p_value.is_none())
        });
        let untested: Vec<&str> = untested.map(|measure| measure.name.as_str()).collect();
        if measures.iter().all(|measure| measure.values[index].is_none_or(|this| this.p_value.is_none())) {
            let repeats = |of: usize| variants[of].analysis.variety.effective_games < variants[of].analysis.games;
            let games = if repeats(0) || repeats(index) { "distinct games" } else { "games" };
            return format!(
                "{name} and A need {FEWEST_TO_TEST} {games} each before a difference can be told from noise."
            );
        }
        let mut verdict = match differing.is_empty() {
            true => format!("No difference between {name} and A exceeds noise."),
            false => format!("{name} differs from A beyond noise: {}.", differing.join("; ")),
        };
        if !untested.is_empty() {
            verdict += &format!(" Too few games to test: {}.", untested.join("; "));
        }
        verdict
    };
    (1..variants.len()).map(verdict).collect()
}
