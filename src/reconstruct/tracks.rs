//! Lays a donor's tracks on another board.

use super::terms::{self, all, change_all, children, children_mut, label, made, word};
use crate::board::Site;
use crate::expand::{Term, TermKind};
use crate::game::Game;
use crate::source::Origin;
use crate::state::Chance;

pub fn is_board(head: &str) -> bool {
    matches!(head, "board" | "mancalaBoard")
}

fn board_mut(game: &mut Term) -> Option<&mut Term> {
    terms::equipment_mut(game)?.iter_mut().find(|item| item.head().is_some_and(is_board))
}

/// They come after the graph of a board, and last in a mancala board.
pub fn add(game: &mut Term, tracks: Term) {
    let Some(board) = board_mut(game) else { return };
    let is_mancala = board.head() == Some("mancalaBoard");
    if let Some(args) = children_mut(board) {
        args.retain(|arg| arg.kind != TermKind::List(Vec::new()));
        args.insert(if is_mancala { args.len() } else { args.len().min(1) }, tracks);
    }
}

/// The rows of a board, and the first site off it. Rows of uneven lengths are one row, in the order of their numbers.
fn rows_of(board: &Term) -> Option<(Vec<Vec<Site>>, Site)> {
    let mut bare = board.clone();
    children_mut(&mut bare)?.retain(|arg| all(arg).all(|term| term.head() != Some("track")));
    let rules = "(rules (play (move Pass)) (end (if True (result Mover Win))))";
    let game = Game::from_text(&format!("(game \"Board\" (players 2) (equipment {{{bare}}}) {rules})")).ok()?;
    let (equipment, is_mancala) = (&game.rules().equipment, board.head() == Some("mancalaBoard"));
    let mut rows = equipment.board().rows().to_vec();
    if is_mancala {
        let has_stores = children(board).iter().all(|arg| label(arg) != Some("store") || word(arg) != Some("None"));
        let is_store = |site: &Site| has_stores && [0, equipment.board().len() - 1].contains(&(site.0 as usize));
        rows.iter_mut().for_each(|row| row.retain(|site| !is_store(site)));
    }
    rows.retain(|row| !row.is_empty());
    let is_even = rows.iter().all(|row| row.len() == rows[0].len());
    Some((
        if is_even { rows } else { vec![equipment.board().sites().collect()] },
        Site(equipment.off_board().start as i32),
    ))
}

/// Gives each borrowed track a path that winds along the rows of the game's own board. Says whether there was any.
pub fn relay(game: &mut Term, chance: &mut Chance) -> bool {
    let has_hands = terms::equipment(game).iter().any(|item| item.head() == Some("hand"));
    let Some(board) = board_mut(game) else { return false };
    let is_borrowed = |term: &Term| term.origin == Origin::default();
    let has_borrowed_path =
        |term: &Term| term.head() == Some("track") && children(term).get(1).is_some_and(is_borrowed);
    if is_borrowed(board) || !all(board).any(has_borrowed_path) {
        return false;
    }
    let (Some((rows, first_hand)), is_mancala) = (rows_of(board), board.head() == Some("mancalaBoard")) else {
        return false;
    };
    let (starts_in_hand, runs_backwards) = (has_hands && !is_mancala && chance.fair(3) > 0, chance.fair(2) == 0);
    change_all(board, &mut |track| {
        if !has_borrowed_path(track) {
            return;
        }
        let owner = children(track).iter().find_map(|arg| word(arg)?.strip_prefix('P')?.parse::<i32>().ok());
        let mut rows = rows.clone();
        if owner == Some(2) {
            // Player 2 sits opposite.
            rows.reverse();
            rows.iter_mut().for_each(|row| row.reverse());
        }
        if is_mancala && owner.is_some() && rows.len() % 4 == 0 {
            rows.truncate(rows.len() / 2);
        }
        rows.iter_mut().skip(usize::from(!runs_backwards)).step_by(2).for_each(|row| row.reverse());
        let hand = owner.filter(|_| starts_in_hand).map(|owner| Site(first_hand.0 + owner.saturating_sub(1).min(15)));
        let path = hand.into_iter().chain(rows.concat()).map(|Site(site)| made(TermKind::Int(site)));
        children_mut(track).into_iter().for_each(|args| args[1] = made(TermKind::List(path.clone().collect())));
    });
    true
}
