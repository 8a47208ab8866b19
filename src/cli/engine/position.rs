//! A position as the protocol spells it.

use serde::{Serialize, Serializer};

use crate::board::{Site, SiteType};
use crate::engine::{Cx, MoveKind};
use crate::equipment::{ContainerKind, Equipment, Piece};
use crate::game::{Choice, Play};

#[derive(Serialize)]
pub struct PositionAnswer<'a> {
    ok: bool,
    mover: usize,
    moves: Vec<MoveEntry<'a>>,
    #[serde(serialize_with = "as_map")]
    sites: Vec<(SiteKey, Vec<PieceEntry<'a>>)>,
    scores: Vec<i32>,
    ranks: Option<Vec<f64>>,
    /// For each player, the number of the player that whoever now plays them began as.
    seats: Vec<usize>,
}

impl<'a> PositionAnswer<'a> {
    pub fn new(play: &'a Play<'_>) -> Self {
        let players = play.cx().equipment().all_players();
        Self {
            ok: true,
            mover: play.mover(),
            moves: play.choices().iter().map(|choice| MoveEntry::new(play.cx().equipment(), choice)).collect(),
            sites: occupied(play.cx()),
            scores: play.scores(),
            ranks: play.ranks(),
            seats: players.iter().map(|player| play.cx().state.registers.seat_of(player) + 1).collect(),
        }
    }
}

fn as_map<S: Serializer>(entries: &[(SiteKey, Vec<PieceEntry<'_>>)], serializer: S) -> Result<S::Ok, S::Error> {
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
struct MoveEntry<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<SiteKey>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<SiteKey>,
    text: &'a str,
}

impl<'a> MoveEntry<'a> {
    fn new(equipment: &Equipment, Choice { head, text, .. }: &'a Choice) -> Self {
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
struct PieceEntry<'a> {
    piece: &'a str,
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

/// Every site with a piece on it, but for the dice.
fn occupied<'a>(cx: &Cx<'a>) -> Vec<(SiteKey, Vec<PieceEntry<'a>>)> {
    let equipment = cx.equipment();
    let mut sites = Vec::new();
    for &space in cx.rules.layout.spaces() {
        for site in space.sites() {
            let pieces = cx.state.pieces.stack(space.slot(site)).iter().filter(|level| level.what != Piece::NONE);
            let pieces: Vec<PieceEntry<'a>> = pieces
                .map(|level| PieceEntry {
                    piece: &equipment.piece(level.what).name,
                    count: level.count.max(1),
                    state: level.state,
                    value: level.value,
                    rotation: level.rotation.into(),
                })
                .collect();
            let is_die = || !space.is_on_board(site) && equipment.container_of(site).kind == ContainerKind::Dice;
            if !pieces.is_empty() && !is_die() {
                sites.push((SiteKey::new(equipment, space.site_type, site), pieces));
            }
        }
    }
    sites
}
