//! One row for each game.

use crate::study::analyze::EndingNames;
use crate::study::series::{Ending, Finished};

/// A field that a spreadsheet reads as text, and never as a formula.
fn text(field: &str) -> String {
    let is_formula = field.trim_start().starts_with(['=', '+', '-', '@']);
    let field = field.replace(['\t', '\n', '\r'], " ").replace('"', "\"\"");
    format!("\"{}{field}\"", if is_formula { "'" } else { "" })
}

pub fn header(seats: usize) -> String {
    let each = |name: &str| (1..=seats).map(|seat| format!(",{name}_{seat}")).collect::<String>();
    format!("variant,game,result,winners,ending,moves,turns,branching{}{}\r\n", each("rank"), each("score"))
}

/// Stands for a variant of which an interruption left no game.
pub fn unplayed(variant: &str, seats: usize) -> String {
    let blanks = header(seats).matches(',').count() - 2;
    format!("{},,unplayed{}\r\n", text(variant), ",".repeat(blanks))
}

/// Seats that the game does not have are left blank, and so are the ranks of a game that was stopped.
pub fn row(variant: &str, game: &Finished, endings: &EndingNames, seats: usize) -> String {
    let stopped = game.ending == Ending::MoveLimit;
    let winners: Vec<String> =
        (1..).zip(&game.seats).filter(|(_, seat)| seat.won).map(|(n, _)| format!("{n}")).collect();
    let result = match () {
        () if stopped => "stopped",
        () if game.is_drawn() => "draw",
        () if winners.is_empty() => "loss",
        () => "win",
    };
    let mut fields = vec![text(variant), (game.number + 1).to_string(), result.into(), winners.join(" ")];
    fields.extend([text(endings.get(game.ending)), game.moves.to_string(), game.turns.to_string()]);
    fields.push(format!("{:.3}", game.branching()));
    let standings = (0..seats).map(|seat| game.seats.get(seat));
    let ranks = standings.clone().map(|seat| seat.filter(|_| !stopped).map(|seat| seat.rank.as_f64().to_string()));
    let scores = standings.map(|seat| seat.map(|seat| seat.score.to_string()));
    fields.extend(ranks.chain(scores).map(Option::unwrap_or_default));
    fields.join(",") + "\r\n"
}
