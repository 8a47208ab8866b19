//! The regions that the equipment declares: named regions, hands and tracks.

use super::{areas, frozen, reads_of, set_of};
use crate::equipment::{ContainerKind, Stop, Track};
use crate::ir::RegionOp;
use crate::ludemes::prelude::*;

/// Digits after at most two letters, or after three that begin alike.
fn is_coordinate(text: &str) -> bool {
    let column = text.trim_end_matches(|letter: char| letter.is_ascii_digit()).as_bytes();
    let letters = column.len() < text.len() && column.iter().all(u8::is_ascii_alphabetic);
    letters && (column.len() < 3 || column.len() == 3 && column[0] == column[1])
}

/// The union of the declared regions that `wanted` picks by name and owner.
fn declared(b: &mut Builder, wanted: impl Fn(&str, Player) -> bool) -> Region {
    let regions = b.regions.iter().filter(|region| wanted(&region.name, region.owner));
    let parts = regions.flat_map(|region| region.parts.clone()).collect();
    let union = b.union(parts);
    b.adopt(&union);
    union
}

/// The region of whichever player a number names, given one for each owner from nobody up.
fn by_player(b: &mut Builder, player: Int, region_of: impl Fn(&mut Builder, Player) -> Region) -> Region {
    if let Some(known) = player.as_constant() {
        return region_of(b, Player(known));
    }
    let regions: Vec<Region> = (0..=b.equipment().shared().0).map(|owner| region_of(b, Player(owner))).collect();
    b.region_node(RegionOp::Switch(player, regions))
}

/// From the first stop at one site to the next at another, going round again if need be.
fn stretch(track: &Track, from: Site, to: Site) -> SiteSet {
    let first = if from == Site::OFF { Some(Stop(0)) } else { track.first_stop(from) };
    let Some(first) = first else { return SiteSet::EMPTY };
    let (before, after) = track.sites.split_at(first.index());
    let route = after.iter().chain(before).copied();
    let length = route.clone().position(|site| site == to).map_or(usize::MAX, |last| last + 1);
    route.take(length).collect()
}

ludemes! {
    /// The group that `forEach Group` or `all Groups` is visiting.
    ///
    /// Example: `(sites)`
    #[form("sites")]
    fn visited_group(b) -> Region {
        Ok(b.region(Reads::GROUP | Reads::STATE, |cx| cx.group.clone()))
    }

    /// The regions of the equipment that have this name or belong to this player; or the site at a coordinate.
    ///
    /// Example: `(sites "A1")`
    #[form("sites")]
    fn named(b,
        owner: Option<Who>,
        /// For a coordinate.
        on: Option<SiteType>,
        /// With a player, any part of the name is enough.
        name: Option<At<String>>,
    ) -> Region {
        if let Some(label) = name.as_ref().filter(|name| is_coordinate(name)) {
            if owner.is_some() {
                let message = format!("\"{}\" is read as a coordinate, which no player can own", label.value);
                return Err(Diagnostic::error(Code::InvalidValue, message)
                    .at(label.origin, "")
                    .help("give the region a longer name"));
            }
            return Ok(areas::labelled(b, on, std::slice::from_ref(label)));
        }
        let text = name.as_ref().map_or("", |name| name.as_str());
        let is_match = |known: &str| if owner.is_some() { known.contains(text) } else { known == text };
        if let Some(name) = name.as_ref().filter(|_| !b.regions.iter().any(|region| is_match(&region.name))) {
            b.report(doubtful_name("region", name, b.regions.iter().map(|region| region.name.as_str())));
        }
        let Some(owner) = owner else {
            let region = declared(b, |known, _| known == text);
            return frozen(b, region, "write the sites in a `define` instead of in the equipment");
        };
        let player = b.player(owner);
        Ok(by_player(b, player, |b, player| declared(b, |known, owner| owner == player && known.contains(text))))
    }

    /// The sites of a player's hand, or else of their dice. `Shared` gives the game's first hand, whoever owns it.
    ///
    /// Example: `(sites Hand Mover)`
    #[form("sites Hand")]
    fn hand(b,
        #[ignored] _on: Option<SiteType>,
        owner: Option<Who>,
        #[ignored("remove it")]
        _moves: Option<Moves>,
        #[ignored("remove it; the player's first hand is meant")]
        _name: Option<String>,
    ) -> Region {
        let Some(owner) = owner else {
            b.quirk("`sites Hand` without a player has no sites", "say whose hand is meant, such as `Mover`");
            return Ok(b.sites(SiteSet::EMPTY));
        };
        let (any_owner, player) = (matches!(owner, Who::Role(Role::Shared)), b.player(owner));
        Ok(by_player(b, player, |b, player| {
            let mut hands = b.equipment().containers.iter().filter(|container| container.kind != ContainerKind::Board);
            let hand = hands.find(|hand| any_owner || hand.owner == player && player != Player::NOBODY);
            b.sites(hand.map_or(SiteSet::EMPTY, |hand| hand.sites().collect()))
        }))
    }

    /// The sites of a track, or of a stretch of it. Within `forEach Track`, the track is the one being visited.
    ///
    /// Example: `(sites Track Mover)`
    #[form("sites Track")]
    fn track(b,
        /// The first track that is theirs or nobody's is taken.
        owner: Option<Who>,
        /// Any part of the name is enough.
        name: Option<At<String>>,
        /// The first site; the start of the track if left out.
        #[label("from")] from: Option<Int>,
        /// The last site. If left out, the stretch goes all the way round.
        #[label("to")] to: Option<Int>,
    ) -> Region {
        let (equipment, text) = (b.equipment().clone(), name.as_ref().map_or("", |name| name.as_str()));
        let names = || equipment.tracks.iter().map(|track| track.name.as_str());
        if let Some(name) = name.as_ref().filter(|_| !names().any(|known| known.contains(text))) {
            b.report(doubtful_name("track", name, names()));
        }
        let is_fixed = owner.is_some() && reads_of(from.iter().chain(&to), None).is_empty();
        let player = b.player(owner.unwrap_or(Who::Role(Role::Neutral)));
        let is_fixed = is_fixed && player.as_constant().is_some();
        let sites_of = |b: &mut Builder, index: usize| {
            if from.is_none() && to.is_none() {
                return b.sites(set_of(&equipment.tracks[index].sites));
            }
            let (from, to) = (from.clone(), to.clone());
            b.apart_with(&(from.clone(), to.clone()), |b| b.region(Reads::NOTHING, move |cx| {
                stretch(&cx.equipment().tracks[index], Site(from.eval_or(cx, -1)), Site(to.eval_or(cx, -1)))
            }))
        };
        let chosen = by_player(b, player, |b, player| {
            let is_open = |track: &Track| track.name.contains(text) && [player, Player::NOBODY].contains(&track.owner);
            match equipment.tracks.iter().position(|track| track.name == text || is_open(track)) {
                Some(index) => sites_of(b, index),
                None => b.sites(SiteSet::EMPTY),
            }
        });
        if is_fixed || !b.has(Traits::TRACK_LOOP) {
            return Ok(chosen);
        }
        let visited: Vec<Region> = (0..equipment.tracks.len()).map(|index| sites_of(b, index)).collect();
        Ok(b.region(Reads::TRACK, move |cx| visited.get(cx.get(Register::Track) as usize).unwrap_or(&chosen).eval(cx)))
    }
}
