//! Numbers that are looked up: by name, in a map, in a hand or in a list.

use rustc_hash::FxHashMap;

use super::{PerPlayer, warn_of_missing};
use crate::ludemes::prelude::*;

ludemes! {
    /// The number of the container, or else the piece, with exactly this name; -1 if there is neither.
    ///
    /// Example: `(id "Disc1")`
    #[form("id")]
    fn id_of_name(b, name: At<String>) -> Int {
        Ok(b.id_of(&name))
    }

    /// The number of a role; or, with a name, that of the role's first piece whose name contains it.
    ///
    /// Example: `(id "Disc" Mover)`
    #[form("id")]
    fn id_of_role(b, name: Option<At<String>>, role: Role) -> Int {
        let player = b.player(role);
        let Some(name) = name else { return Ok(player) };
        let owns_pieces = matches!(role, Role::Mover | Role::Next | Role::Prev | Role::Shared)
            || role.fixed_player().is_some_and(|player| player.0 <= 8);
        Ok(if role == Role::Player {
            b.quirk("with the role `Player`, this gives the player's number, not a piece's", "name the piece in full");
            player
        } else if owns_pieces {
            super::contents::piece_of(b, &name, player)
        } else {
            b.quirk(&format!("with the role `{role:?}`, `id` finds no piece and gives -1"), "name the piece in full");
            b.constant(-1)
        })
    }

    /// A site of a player's hand; -1 if they have none. Using it lets like pieces pile up throughout the game.
    ///
    /// Example: `(handSite Mover)`
    #[form("handSite")]
    fn hand_site(b,
        owner: IntOrRole,
        /// How far into the hand; 0 if left out.
        offset: Option<Int>,
    ) -> Int {
        b.uses(Traits::COUNTS);
        if b.equipment().containers.len() == 1 {
            warn_of_missing(b, "a hand");
        }
        let (owner, offset) = (b.player(owner), offset.unwrap_or_else(|| b.constant(0)));
        let hands = PerPlayer::new(b, |owner| {
            b.equipment().containers[1..].iter().find(|hand| hand.owner == owner).map(|hand| hand.first)
        });
        Ok(b.int(Reads::NOTHING, move |cx| {
            let (hand, offset) = (hands.get(owner.player(cx)), offset.eval(cx));
            hand.map_or(-1, |first| first.0.wrapping_add(offset))
        }))
    }

    /// What a map gives for a key; the key itself if it gives nothing.
    ///
    /// Example: `(mapEntry Mover)`
    #[form("mapEntry")]
    fn map_entry(b,
        /// If left out, the first map that has the key.
        name: Option<At<String>>,
        key: IntOrRole,
    ) -> Int {
        let maps = || b.maps.iter().filter(|map| name.as_ref().is_none_or(|name| name.value == map.name));
        let entries = maps().rev().flat_map(|map| &map.entries).filter(|(_, value)| **value != -1);
        let entries: FxHashMap<i32, i32> = entries.map(|(&key, &value)| (key, value)).collect();
        if maps().next().is_none() {
            match &name {
                Some(name) => b.report(doubtful_name("map", name, b.maps.iter().map(|map| map.name.as_str()))),
                None => warn_of_missing(b, "a map"),
            }
        }
        let key = b.player(key);
        Ok(b.int(Reads::NOTHING, move |cx| {
            let key = key.eval(cx);
            *entries.get(&key).unwrap_or(&key)
        }))
    }

    /// The site at a place in a region, counting from 0 in ascending order; -1 if there is none.
    ///
    /// Example: `(regionSite (sites Empty) index:0)`
    #[form("regionSite")]
    fn region_site(b, region: Region, #[label("index")] index: Int) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| region.eval(cx).nth(index.eval(cx) as usize).unwrap_or(Site::OFF).0))
    }

    /// The number at a place in a list, counting from 0; -1 if there is none.
    ///
    /// Example: `(arrayValue {3 5 8} index:(mover))`
    #[form("arrayValue")]
    fn array_value(b, array: Ints, #[label("index")] index: Int) -> Int {
        Ok(match b.fold(array.reads(), |cx| array.eval(cx)) {
            Some(fixed) => b.int(Reads::NOTHING, move |cx| *fixed.get(index.eval(cx) as usize).unwrap_or(&-1)),
            None => b.int(Reads::NOTHING, move |cx| *array.eval(cx).get(index.eval(cx) as usize).unwrap_or(&-1)),
        })
    }

    /// How many numbers a list has.
    ///
    /// Example: `(size Array (values Remembered))`
    #[form("size Array")]
    fn array_size(b, array: Ints) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| array.eval(cx).len() as i32))
    }

    /// How many times a number occurs in a list.
    ///
    /// Example: `(count Value 2 in:(values Remembered))`
    #[form("count Value")]
    fn occurrences(b, value: Int, #[label("in")] array: Ints) -> Int {
        Ok(b.int(Reads::NOTHING, move |cx| {
            let wanted = value.eval(cx);
            array.eval(cx).iter().filter(|&&value| value == wanted).count() as i32
        }))
    }
}
