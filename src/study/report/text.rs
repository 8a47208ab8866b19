//! Studies for a terminal.

use std::iter::once;

use super::many::{self, Order, SIDE_BY_SIDE, Table};
use super::{Cell, interval, letter, percent};
use crate::diagnostic::printable;
use crate::study::analyze::Analysis;
use crate::study::compare::{Comparison, Variant};
use crate::view::text::{paragraphs, width};

const BAR_WIDTH: u64 = 40;
const OPENINGS_AT_EACH_END: usize = 3;

pub(super) fn one_line(text: &str) -> String {
    printable(&text.replace('\n', " "))
}

/// The first column is set to the left, and the others to the right.
fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).skip(1).map(|(cell, width)| format!("   {cell:>width$}"));
        format!("{:1$}{2}", row[0], widths[0], cells.collect::<String>()).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// All but the trial of skill, which is played afterwards.
pub fn analysis(analysis: &Analysis) -> String {
    let mut lines = vec![format!("{}: {}", one_line(&analysis.game), super::setting(analysis))];
    lines
        .extend((!analysis.options.is_empty()).then(|| format!("Options: {}", one_line(&analysis.options.join(", ")))));
    lines.extend(super::caveats(analysis.games, &analysis.variety));

    let mut rows = vec![["Result", "Games", "Share", "95% interval"].map(String::from).to_vec()];
    for (name, count) in super::results(analysis) {
        rows.push(vec![name, count.games.to_string(), percent(count.share.value), interval(count.share)]);
    }
    lines.push(String::new());
    lines.extend(table(&rows));

    lines.push(format!("\nLength: {}", super::length(analysis.length.as_ref())));
    let bars = analysis.length.as_ref().map_or(&[][..], |length| &length.histogram);
    let tallest = bars.iter().map(|bar| bar.games).max().unwrap_or(1);
    let rows: Vec<_> = bars.iter().map(|bar| vec![String::new(), super::range(bar), bar.games.to_string()]).collect();
    for (row, bar) in table(&rows).into_iter().zip(bars) {
        let drawn = "█".repeat((bar.games * BAR_WIDTH).div_ceil(tallest) as usize);
        lines.push(format!("{row} {drawn}").trim_end().into());
    }

    lines.push("\nDecided by:".into());
    for ending in &analysis.endings {
        let share = if ending.decided.games == 0 { "never".into() } else { percent(ending.decided.share.value) };
        lines.push(format!("{share:>9}  {}", one_line(&ending.rule)));
    }
    let gap = || ["…", "", "", ""].map(String::from);
    let openings = super::openings(analysis, OPENINGS_AT_EACH_END)
        .into_iter()
        .map(|row| row.unwrap_or_else(gap).map(|cell| one_line(&cell)).to_vec());
    let rows: Vec<Vec<String>> = once(super::OPENING_HEADINGS.map(String::from).to_vec()).chain(openings).collect();
    if rows.len() > 1 {
        lines.extend(once(String::new()).chain(table(&rows)));
    }
    lines.push(format!("\nBranching: {}", super::branching(&analysis.branching)));
    lines.push(format!("Board: {}", super::board_use(analysis)));
    lines.extend(analysis.lead.iter().map(|lead| paragraphs(&format!("Lead: {}", super::lead(lead)))));
    lines.join("\n")
}

/// Empty if no trial of skill was planned.
pub fn skill(analysis: &Analysis) -> String {
    let score = analysis.skill.iter().map(|skill| format!("Skill: {}", super::skill(skill)));
    let ladder = analysis.ladder.iter().map(|rung| format!("Ladder: {}", super::skill(rung)));
    score.chain(super::skill_caveats(analysis)).chain(ladder).collect::<Vec<_>>().join("\n")
}

/// Words are set to the left, and figures to the right with room for a mark.
pub(super) fn marked_table(Table { headings, rows }: &Table) -> Vec<String> {
    let words = rows.first().map_or(0, |(words, _)| words.len());
    let heading =
        headings.iter().enumerate().map(|(column, name)| one_line(name) + if column < words { "" } else { " " });
    let mut cells = vec![heading.collect::<Vec<_>>()];
    cells.extend(rows.iter().map(|(words, figures)| {
        let figures = figures.iter().map(|cell| format!("{}{}", cell.text, if cell.beyond_noise { "*" } else { " " }));
        words.iter().map(|word| one_line(word)).chain(figures).collect()
    }));
    let widths: Vec<usize> = (0..headings.len())
        .map(|column| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
        .collect();
    let set = |(column, (cell, width)): (usize, (&String, &usize))| {
        if column < words { format!("{cell:width$}") } else { format!("{cell:>width$}") }
    };
    cells
        .iter()
        .map(|row| row.iter().zip(&widths).enumerate().map(set).collect::<Vec<_>>().join("  ").trim_end().to_owned())
        .collect()
}

fn row_by_row(comparison: &Comparison, order: Order) -> String {
    let first = &comparison.variants[0].analysis;
    let (games, agents) = (super::games(first.games_planned), first.agents.join(" against "));
    let mut lines = vec![paragraphs(&format!(
        "{} variants of {games} each, {agents}, seed {}",
        comparison.variants.len(),
        first.seed
    ))];
    for (index, Variant { analysis, .. }) in comparison.variants.iter().enumerate() {
        lines.extend(
            super::caveats(analysis.games, &analysis.variety)
                .iter()
                .map(|note| paragraphs(&format!("{}: {note}", letter(index)))),
        );
    }
    lines.extend(super::missing(comparison).iter().map(|missing| paragraphs(missing)));
    let mut rows = marked_table(&many::variants(comparison, order, false));
    if rows.iter().any(|row| row.chars().count() > width()) {
        lines.extend(
            comparison
                .variants
                .iter()
                .enumerate()
                .map(|(index, variant)| paragraphs(&format!("{}: {}", letter(index), variant.name))),
        );
        rows = marked_table(&many::variants(comparison, order, true));
    }
    lines.extend([String::new(), rows.join("\n"), String::new(), paragraphs(&many::key(comparison))]);
    if let Some(verdict) = many::verdict(comparison) {
        lines.extend([
            format!("\n{}:\n", many::EFFECTS),
            marked_table(&many::effects(comparison)).join("\n"),
            String::new(),
            paragraphs(&verdict),
        ]);
    }
    lines.join("\n")
}

pub fn comparison(comparison: &Comparison, order: Order) -> String {
    if comparison.variants.len() + comparison.unplayed.len() > SIDE_BY_SIDE {
        return row_by_row(comparison, order);
    }
    let mut lines = Vec::new();
    for (index, Variant { name, analysis, .. }) in comparison.variants.iter().enumerate() {
        lines.push(format!("{}: {}: {}", letter(index), one_line(name), super::setting(analysis)));
        let mut notes = super::caveats(analysis.games, &analysis.variety);
        if let Some(skill) = &analysis.skill {
            let (games, variety) = (super::games(skill.games), super::variety(&skill.variety));
            notes.push(format!("Skill: {games}, {} against {}; {variety}", skill.stronger, skill.weaker));
            notes.extend(super::caveats(skill.games, &skill.variety));
        }
        lines.extend(notes.iter().map(|note| format!("   {note}")));
    }
    lines.extend(super::missing(comparison).iter().map(|missing| one_line(missing)));

    // Each column of differences ends with room for a mark.
    let room = |column: usize| if column > 0 && column.is_multiple_of(2) { "  " } else { "" };
    let headings = super::headings((0..comparison.variants.len()).map(letter)).into_iter().enumerate();
    let mut rows = vec![once(String::new()).chain(headings.map(|(column, name)| name + room(column))).collect()];
    for measure in &comparison.measures {
        let cells = super::cells(measure).into_iter().enumerate().map(|(column, cell)| match cell {
            Some(Cell { text, beyond_noise: true }) => text + " *",
            Some(Cell { text, .. }) => text + room(column),
            None => format!("-{}", room(column)),
        });
        rows.push(once(measure.name.clone()).chain(cells).collect());
    }
    lines.push(String::new());
    lines.extend(table(&rows));
    lines.push(format!("\n{}", super::KEY));
    lines.extend(super::verdicts(comparison).iter().map(|verdict| paragraphs(verdict)));
    lines.join("\n")
}
