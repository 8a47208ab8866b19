//! A position as a page shows it.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::board::SiteType;
use crate::engine::{Move, MoveKind};
use crate::game::{Play, Seen, arriving};
use crate::table::Table;
use crate::table::commentary::{self, Told};
use crate::view::{svg, text};

/// Pictures of pieces in one answer.
const MOST_PIECES: usize = 200;

fn sites(play: &Play<'_>, head: Move) -> Vec<String> {
    let spots = svg::spots_of(play.cx().equipment(), head).into_iter();
    let is_on_sites = !matches!(head.kind, MoveKind::Pass | MoveKind::Swap);
    spots.filter(|_| is_on_sites).map(|(kind, site)| play.game().site_names().get(kind, site).into_owned()).collect()
}

/// The position after `at` moves. With `has_moved`, it says how to show the last move being made.
pub fn of(table: &Table<'_>, at: usize, has_moved: bool) -> Value {
    let earlier = (at < table.told.len()).then(|| table.play.after(at));
    let play = earlier.as_ref().unwrap_or(&table.play);
    let viewer = table.viewer().filter(|_| table.has_secrets());
    let last = table.told[..at].last().filter(|last| !table.is_secret(last));
    let last_sites = last.and(play.last_move()).map(|(before, index, _)| sites(play, before.choices()[index].head));
    let can_move = earlier.is_none() && !table.is_automatic() && play.ranks().is_none();
    let (moves, pieces) = if can_move { moves(play) } else { Default::default() };
    json!({
        "picture": svg::playable(play.game(), play.cx(), viewer),
        "status": text::status(play.cx()),
        "task": can_move.then(|| text::job(play)),
        "seats": play.cx().equipment().all_players().iter().map(|player| play.cx().seat_of(player) + 1).collect::<Value>(),
        "at": at,
        "moves": moves,
        "pieces": pieces,
        "last": last_sites.unwrap_or_default(),
        "motions": last.filter(|_| has_moved).map_or(&[][..], |last| &last.narration.motions),
        "history": history(table),
    })
}

/// Each turn in words, with the number of moves that have been played by its end.
fn history(table: &Table<'_>) -> Value {
    let everyone = table.play.cx().equipment().all_players().iter();
    let readers: Vec<i32> = everyone
        .filter(|&player| !table.has_secrets() || table.viewer() == Some(player))
        .map(|player| player.0)
        .collect();
    let mut at = 0;
    let entry = |turn: &[Told]| {
        at += turn.len();
        let notes: Vec<_> = turn
            .iter()
            .flat_map(|told| told.narration.notes.iter().filter(|note| readers.contains(&note.to)).cloned())
            .collect();
        let notes = commentary::notes(&notes, &readers, table.play.game().players());
        json!({"at": at, "text": commentary::sentence(turn, table.is_secret(&turn[0])), "notes": notes})
    };
    table.turns(0).map(entry).collect()
}

/// The legal moves, and pictures of the pieces that tell apart those on the same sites.
fn moves(play: &Play<'_>) -> (Vec<Value>, Vec<String>) {
    let (game, names) = (play.game(), play.game().site_names());
    let paths: Vec<Vec<String>> = play.choices().iter().map(|choice| sites(play, choice.head)).collect();
    let mut sharers = FxHashMap::<&[String], usize>::default();
    paths.iter().for_each(|path| *sharers.entry(path).or_default() += 1);
    let (mut moves, mut pieces) = (Vec::new(), Vec::<Seen>::new());
    for (choice, path) in play.choices().iter().zip(&paths) {
        let (head, mut entry) = (choice.head, json!({"text": choice.text, "sites": path}));
        if path.len() == 2 && !names.is_on_board(head.from_type, head.from) {
            entry["drop"] = true.into();
        }
        if let Some(seen) =
            arriving(play.cx(), names, head).filter(|_| !path.is_empty() && !game.has_hidden_information())
        {
            let cells = play.cx().equipment().footprint(seen.what.unwrap_or_default(), head.to, seen.attributes.state);
            if !cells.is_empty() {
                entry["covers"] = cells.iter().map(|&cell| names.get(SiteType::Cell, cell)).collect();
            }
            if sharers[&path[..]] > 1 {
                pieces.extend((pieces.len() < MOST_PIECES && !pieces.contains(&seen)).then_some(seen));
                entry["piece"] = json!(pieces.iter().position(|&known| known == seen));
            }
        }
        moves.push(entry);
    }
    (moves, if pieces.is_empty() { Vec::new() } else { svg::pieces(game, &pieces) })
}
