//! One row for each game.

use super::Row;
use crate::study::effects::Choice;

/// A field that a spreadsheet reads as text, and never as a formula.
pub(super) fn text(field: &str) -> String {
    let is_formula = field.trim_start().starts_with(['=', '+', '-', '@']);
    let field = field.replace(['\t', '\n', '\r'], " ").replace('"', "\"\"");
    format!("\"{}{field}\"", if is_formula { "'" } else { "" })
}

/// The items that a variant has, or the names of their options, as the last fields of a row.
fn extras<'a>(words: impl Iterator<Item = &'a String>) -> String {
    words.map(|word| format!(",{}", text(word))).collect()
}

pub fn header(seats: usize, choices: &[Choice]) -> String {
    let options = extras(choices.iter().map(|choice| &choice.option));
    let each = |name: &str| (1..=seats).map(|seat| format!(",{name}_{seat}")).collect::<String>();
    format!("variant,game,result,winners,ending,moves,turns,branching{}{}{options}\r\n", each("rank"), each("score"))
}

/// Stands for a variant of which an interruption left no game.
pub fn unplayed(variant: &str, seats: usize, choices: &[Choice]) -> String {
    let blanks = header(seats, &[]).matches(',').count() - 2;
    format!(
        "{},,unplayed{}{}\r\n",
        text(variant),
        ",".repeat(blanks),
        extras(choices.iter().map(|choice| &choice.item))
    )
}

/// Seats that the game does not have are left blank, and so are the ranks of a game that was stopped.
pub fn row(row: &Row, seats: usize, choices: &[Choice]) -> String {
    let winners: Vec<String> = row.winners.iter().map(ToString::to_string).collect();
    let mut fields = vec![text(&row.variant), row.game.to_string(), row.result.into(), winners.join(" ")];
    fields.extend([text(&row.ending), row.moves.to_string(), row.turns.to_string(), format!("{:.3}", row.branching)]);
    let ranks = (0..seats).map(|seat| Some(row.ranks.as_ref()?.get(seat)?.to_string()));
    let scores = (0..seats).map(|seat| Some(row.scores.get(seat)?.to_string()));
    fields.extend(ranks.chain(scores).map(Option::unwrap_or_default));
    fields.join(",") + &extras(choices.iter().map(|choice| &choice.item)) + "\r\n"
}
