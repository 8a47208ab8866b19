//! Studies as they are written out, and the wording that the formats share.

pub mod csv;
pub mod html;
pub mod text;

use super::analyze::{Analysis, Branching, Length, Share, Skill};
use super::compare::{Comparison, Measure, Reading};
use super::stats::{Bar, Estimate, FEWEST_TO_TEST};

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn interval(estimate: Estimate) -> String {
    format!("{} to {}", percent(estimate.low), percent(estimate.high))
}

fn games(count: u64) -> String {
    format!("{count} game{}", if count == 1 { "" } else { "s" })
}

fn setting(analysis: &Analysis) -> String {
    let mut setting =
        format!("{}, {}, seed {}", games(analysis.games), analysis.agents.join(" against "), analysis.seed);
    if analysis.games < analysis.games_planned {
        setting += &format!(" (interrupted; {} were planned)", analysis.games_planned);
    }
    setting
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
        "{:.1} ± {:.1} moves in {:.1} turns; shortest {shortest}, median {median}, longest {longest}",
        moves.value,
        moves.margin(),
        turns.value
    )
}

fn range(bar: &Bar) -> String {
    if bar.from == bar.to { bar.from.to_string() } else { format!("{}-{}", bar.from, bar.to) }
}

fn branching(Branching { mean, most }: &Branching) -> String {
    format!("{:.1} legal moves in a position, and at most {most}", mean.value)
}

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
        "{stronger} scores {} ({}) against {weaker}: {won} won, {drawn} drawn, {lost} lost{stopped}",
        percent(score.value),
        interval(*score)
    )
}

/// A, B, C and so on, and numbers after Z.
fn letter(variant: usize) -> String {
    ('A'..='Z').nth(variant).map_or_else(|| (variant + 1).to_string(), String::from)
}

fn reading(measure: &Measure, Reading { estimate, .. }: &Reading) -> String {
    match measure.is_share {
        true => format!("{} ± {:.1}", percent(estimate.value), 100.0 * estimate.margin()),
        false => format!("{:.1} ± {:.1}", estimate.value, estimate.margin()),
    }
}

/// A sentence for each variant after the first.
fn verdicts(Comparison { variants, measures }: &Comparison) -> Vec<String> {
    let verdict = |index: usize| {
        let differing = measures.iter().filter_map(|measure| {
            let (first, this) = (measure.values[0]?, measure.values[index].filter(|this| this.beyond_noise)?);
            let way = if this.estimate.value > first.estimate.value { "up" } else { "down" };
            Some(format!("{} ({way})", measure.name))
        });
        let (name, differing) = (letter(index), differing.collect::<Vec<_>>());
        if variants[0].analysis.games.min(variants[index].analysis.games) < FEWEST_TO_TEST {
            format!("{name} and A need {FEWEST_TO_TEST} games each before a difference can be told from noise.")
        } else if differing.is_empty() {
            format!("No difference between {name} and A exceeds noise.")
        } else {
            format!("{name} differs from A beyond noise: {}.", differing.join("; "))
        }
    };
    (1..variants.len()).map(verdict).collect()
}
