//! A position as the protocol spells it.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::api::State;
use crate::board::{Site, SiteType};
use crate::debug::Note;
use crate::engine::{Cx, MoveKind, Traits};
use crate::equipment::{Equipment, Piece, Player};
use crate::game::{Choice, Seen, Sight};

#[derive(Serialize)]
pub struct PositionAnswer {
    ok: bool,
    mover: usize,
    moves: Vec<MoveEntry>,
    #[serde(serialize_with = "as_map")]
    sites: Vec<(SiteKey, Vec<PieceEntry>)>,
    scores: Vec<i32>,
    ranks: Option<Vec<f64>>,
    /// For each player, the number of the player that whoever now plays them began as.
    seats: Vec<usize>,
    /// These two come with the ranks. Returns go by seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    returns: Option<Vec<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    truncated: Option<bool>,
    /// In simultaneous play, the players whose choices in this round are made and not yet shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    sealed: Option<Vec<i32>>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    standing: Option<Value>,
    /// Those that the move which has just been played gave rise to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
}

impl PositionAnswer {
    pub fn new(state: &State, viewer: Option<Player>, mut notes: Vec<Note>) -> Self {
        notes.retain(|note| viewer.is_none_or(|viewer| viewer.0 == note.to));
        let listed = state.listed();
        // Another player's moves would give their hidden pieces away.
        let are_secret =
            state.game().has_hidden_information() && viewer.is_some_and(|viewer| viewer != listed.cx().mover());
        Self {
            notes,
            returns: state.is_over().then(|| state.returns()),
            truncated: state.is_over().then(|| state.is_truncated()),
            ..Self::of(listed.cx(), if are_secret { Vec::new() } else { listed.choices() }, viewer)
        }
    }

    /// With no notes and no returns.
    pub fn of(cx: &Cx<'_>, choices: Vec<Choice>, viewer: Option<Player>) -> Self {
        let (equipment, keeps_scores) = (cx.equipment(), cx.rules.has(Traits::SCORES));
        let players = || equipment.all_players().iter();
        Self {
            ok: true,
            notes: Vec::new(),
            sealed: cx
                .rules
                .has(Traits::SIMULTANEOUS)
                .then(|| cx.active().iter().take(cx.sealed_choices()).map(|player| player.0).collect()),
            standing: cx.standing().map(|standing| {
                let scores: Value = players().map(|player| standing.score(player)).collect();
                json!({"subgame": standing.subgame, "name": cx.rules.name, "games": standing.games, "scores": scores})
            }),
            mover: cx.mover().index(),
            moves: choices.into_iter().map(|choice| MoveEntry::new(equipment, choice)).collect(),
            sites: occupied(Sight { cx, viewer }),
            scores: players().map(|player| if keeps_scores { cx.state.seat(player).score } else { 0 }).collect(),
            ranks: cx.state.is_over().then(|| players().map(|player| cx.state.seat(player).rank.as_f64()).collect()),
            seats: players().map(|player| cx.seat_of(player) + 1).collect(),
            returns: None,
            truncated: None,
        }
    }
}

fn as_map<S: Serializer>(entries: &[(SiteKey, Vec<PieceEntry>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(site, pieces)| (site, pieces)))
}

/// A site's number, after a letter if it is on the board and not of the default type.
struct SiteKey(&'static str, Site);

impl SiteKey {
    fn new(equipment: &Equipment, kind: SiteType, site: Site) -> Self {
        let prefix = match kind {
            _ if kind == equipment.default_type() || !equipment.topology.layer(kind).contains(site) => "",
            SiteType::Cell => "c",
            SiteType::Vertex => "v",
            SiteType::Edge => "e",
        };
        Self(prefix, site)
    }
}

impl Serialize for SiteKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}{}", self.0, self.1))
    }
}

#[derive(Serialize)]
struct MoveEntry {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<SiteKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<SiteKey>,
    text: String,
}

impl MoveEntry {
    fn new(equipment: &Equipment, Choice { head, text, .. }: Choice) -> Self {
        let kind = match head.kind {
            MoveKind::Pass => "pass",
            MoveKind::Swap => "swap",
            _ => "play",
        };
        let has_site = kind == "play" && head.decision && head.to.0 >= 0;
        let leaves = has_site && head.from.0 >= 0 && (head.from_type, head.from) != (head.to_type, head.to);
        let from = leaves.then(|| SiteKey::new(equipment, head.from_type, head.from));
        Self { kind, from, to: has_site.then(|| SiteKey::new(equipment, head.to_type, head.to)), text }
    }
}

#[derive(Serialize)]
struct PieceEntry {
    /// Null if it is hidden. Its owner is then given, unless that is hidden too.
    piece: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<i32>,
    #[serde(skip_serializing_if = "is::<1>")]
    count: i32,
    #[serde(skip_serializing_if = "is::<0>")]
    state: i32,
    #[serde(skip_serializing_if = "is::<0>")]
    value: i32,
    #[serde(skip_serializing_if = "is::<0>")]
    rotation: i32,
}

fn is<const DEFAULT: i32>(number: &i32) -> bool {
    *number == DEFAULT
}

/// Every site with a piece in sight, but for the dice.
fn occupied(sight: Sight<'_, '_>) -> Vec<(SiteKey, Vec<PieceEntry>)> {
    let equipment = sight.cx.equipment();
    let entry = |seen: Seen| PieceEntry {
        piece: seen.what.map(|what| equipment.piece(what).name.clone()),
        owner: seen.who.filter(|_| seen.what.is_none()).map(|owner| owner.0),
        count: seen.count,
        state: seen.attributes.state,
        value: seen.attributes.value,
        rotation: seen.attributes.rotation,
    };
    let site = |(kind, site, levels): (SiteType, Site, Vec<Seen>)| {
        let pieces: Vec<_> = levels.into_iter().filter(|seen| seen.what != Some(Piece::NONE)).map(entry).collect();
        (!pieces.is_empty()).then(|| (SiteKey::new(equipment, kind, site), pieces))
    };
    sight.occupied().into_iter().filter_map(site).collect()
}
