//! What a person at the table needs to be told, beside the board.

use tiny_sort::stable::sort_by_key;

use super::{is_sowing, natural_order, paragraphs};
use crate::board::Site;
use crate::engine::{MoveKind, Traits};
use crate::equipment::Track;
use crate::game::{Choice, Game, Play};
use crate::state::SiteSet;

/// With more moves than this, a task does not list them.
const FEW_CHOICES: usize = 12;

/// Whose holes are whose, and the way that seeds go. Empty unless the game has sowing.
pub fn sowing_guide(game: &Game) -> Vec<String> {
    let equipment = &game.rules().equipment;
    let name = |site| game.site_names().get(equipment.default_type(), site).into_owned();
    let is_on_board = |site: &Site| equipment.board().contains(*site);
    let spans = |sites: &SiteSet| {
        let sites: Vec<Site> = sites.iter().filter(is_on_board).collect();
        let is_next = |a: &Site, b: &Site| a.0 + 1 == b.0 && equipment.board().row(*a) == equipment.board().row(*b);
        let span = |run: &[Site]| {
            if let [first, .., last] = run { format!("{} to {}", name(*first), name(*last)) } else { name(run[0]) }
        };
        sites.chunk_by(is_next).map(span).collect::<Vec<_>>().join(", ")
    };
    let homes = equipment.all_players().iter().filter_map(|player| {
        let mut regions = game.loaded.compiled.regions.iter();
        let sites = regions.find_map(|region| region.parts.first().filter(|_| region.owner == player))?;
        Some(format!("Player {} has {}.", player.0, spans(sites)))
    });
    let way = |track: &Track| {
        let sites: Vec<Site> = track.sites.iter().copied().filter(is_on_board).collect();
        let heading = |a: usize| {
            (sites[a + 1].0 - sites[a].0, equipment.board().row(sites[a + 1]) - equipment.board().row(sites[a]))
        };
        let turns = (0..sites.len()).filter(|&at| at == 0 || at + 1 == sites.len() || heading(at - 1) != heading(at));
        let whose = if equipment.all_players().contains(track.owner) {
            format!("Player {} sows", track.owner.0)
        } else {
            "Sowing goes".into()
        };
        let stops = turns.map(|at| name(sites[at])).collect::<Vec<_>>().join(" → ");
        format!("{whose} {stops}{}.", if track.looped { ", and round again" } else { "" })
    };
    let homes = homes.collect::<Vec<_>>().join(" ");
    let lines = std::iter::once(homes).chain(equipment.tracks.iter().take(equipment.players + 2).map(way));
    lines.filter(|line| is_sowing(game) && !line.is_empty()).map(|line| paragraphs(&line)).collect()
}

/// What the mover must do, with the moves if they are few, as in "take a piece: xa3 xb4".
pub fn task(play: &Play<'_>) -> String {
    let mut texts: Vec<&str> = play.moves().collect();
    texts.sort_by_cached_key(|text| natural_order(text));
    if texts.len() <= FEW_CHOICES { format!("{}: {}", job(play), texts.join(" ")) } else { job(play) }
}

/// The same without the moves.
pub fn job(play: &Play<'_>) -> String {
    let (names, choices) = (play.game().site_names(), play.choices());
    let starts = || choices.iter().filter(|choice| choice.head.kind == MoveKind::Move).map(|choice| choice.head.from);
    let has_one_start = starts().min() == starts().max();
    let job = |&Choice { head, .. }: &Choice| match head.kind {
        MoveKind::Remove => "take a piece".into(),
        MoveKind::Move if !names.is_on_board(head.from_type, head.from) => "place a piece".into(),
        MoveKind::Move if has_one_start => format!("move the piece on {}", names.get(head.from_type, head.from)),
        MoveKind::Move => "move a piece".into(),
        MoveKind::Add => "place a piece".into(),
        MoveKind::Select if is_sowing(play.game()) => "choose a hole".into(),
        MoveKind::Select => "choose a site".into(),
        MoveKind::Promote => "choose a promotion".into(),
        MoveKind::Rotate => "turn a piece".into(),
        MoveKind::NextPlayer => "choose the next player".into(),
        MoveKind::Assign => "set a value".into(),
        MoveKind::Other if play.cx().rules.has(Traits::SIMULATION) => "take a step".into(),
        MoveKind::Other => "choose a move".into(),
        kind => format!("{kind:?}").to_lowercase(),
    };
    let mut jobs: Vec<String> = choices.iter().map(job).collect();
    sort_by_key(&mut jobs, |job| (job == "pass", job.clone()));
    jobs.dedup();
    jobs.join(" or ")
}
