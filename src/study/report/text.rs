//! Studies for a terminal.

use super::{games, interval, letter, percent};
use crate::diagnostic::printable;
use crate::study::analyze::{Analysis, Skill};
use crate::study::compare::Comparison;
use crate::view::text::paragraphs;

const BAR_WIDTH: u64 = 40;

fn one_line(text: &str) -> String {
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
    lines.push(format!("\nBranching: {}", super::branching(&analysis.branching)));
    lines.push(format!("Board: {}", super::board_use(analysis)));
    lines.join("\n")
}

pub fn skill(skill: &Skill) -> String {
    format!("Skill: {}", super::skill(skill))
}

pub fn comparison(comparison: &Comparison) -> String {
    let mut lines = Vec::new();
    let mut rows = vec![vec![String::new()]];
    for (index, variant) in comparison.variants.iter().enumerate() {
        lines.push(format!("{}: {}: {}", letter(index), one_line(&variant.name), super::setting(&variant.analysis)));
        rows[0].push(format!("{}  ", letter(index)));
    }
    let trials: Vec<&Skill> =
        comparison.variants.iter().filter_map(|variant| variant.analysis.skill.as_ref()).collect();
    if let Some(fewest) = trials.iter().min_by_key(|skill| skill.games) {
        let some = if trials.iter().all(|skill| skill.games == fewest.games) { "" } else { "at least " };
        lines.push(format!("Skill: {some}{} each, {} against {}", games(fewest.games), fewest.stronger, fewest.weaker));
    }
    for measure in &comparison.measures {
        let cells = measure.values.iter().map(|value| match value {
            Some(value) => format!("{} {}", super::reading(measure, value), if value.beyond_noise { '*' } else { ' ' }),
            None => "-  ".into(),
        });
        rows.push(std::iter::once(measure.name.clone()).chain(cells).collect());
    }
    lines.push(String::new());
    lines.extend(table(&rows));
    lines.push("\n± is a 95% interval, and * marks a difference from A that exceeds noise.".into());
    lines.extend(super::verdicts(comparison).iter().map(|verdict| paragraphs(verdict)));
    lines.join("\n")
}
