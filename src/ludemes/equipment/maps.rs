//! Named tables from one number to another.

use super::Item;
use crate::board::Area;
use crate::compile::NamedMap;
use crate::ludemes::prelude::*;
use crate::state::State;

pub struct MapPlan {
    name: String,
    origin: Origin,
    entries: Entries,
}

enum Entries {
    Pairs(Later<Vec<Pair>>),
    Lists(Later<Vec<Int>>, Later<Vec<Int>>),
}

/// A key and its value. A pair with -1 for either is left out of its map.
pub struct Pair(Int, Int);

kinds! { Pair: "pair" }

keywords! {
    enum Landmark: "landmark" { BottomSite, CentreSite, FirstSite, LastSite, LeftSite, RightSite, Topsite }
}

choice! {
    enum Key { Role(Role), Number(Int), Coordinate(At<String>) }
    enum Value { Role(Role), Number(Int), Name(At<String>), Landmark(Landmark) }
}

impl Landmark {
    fn site(self, board: &Layer) -> Option<Site> {
        let area = match self {
            Self::FirstSite => return board.sites().next(),
            Self::LastSite => return board.sites().last(),
            Self::BottomSite => Area::Bottom,
            Self::CentreSite => Area::Centre,
            Self::LeftSite => Area::Left,
            Self::RightSite => Area::Right,
            Self::Topsite => Area::Top,
        };
        board.area(area).first().copied()
    }
}

impl MapPlan {
    fn pairs(&self, b: &mut Builder) -> Lowered<Vec<Pair>> {
        match &self.entries {
            Entries::Pairs(pairs) => pairs.lower(b),
            Entries::Lists(keys, listed) => {
                let (keys, values) = (keys.lower(b)?, listed.lower(b)?);
                if keys.len() != values.len() {
                    let message = format!("this map has {} keys but {} values", keys.len(), values.len());
                    return Err(Diagnostic::error(Code::InvalidValue, message).at(listed.origin(), "the values"));
                }
                Ok(keys.into_iter().zip(values).map(|(key, value)| Pair(key, value)).collect())
            }
        }
    }
}

/// Works out each map on an empty board.
pub(super) fn install(b: &mut Builder, plans: &[MapPlan]) {
    b.maps.clear();
    for plan in plans {
        let pairs = plan.pairs(b).unwrap_or_else(|error| {
            b.report(error);
            Vec::new()
        });
        let constant = pairs.iter().all(|Pair(key, value)| key.as_constant().and(value.as_constant()).is_some());
        let state =
            if constant { State::blank() } else { State::new(&b.rules.layout, b.rules.has(Traits::STACKING), false) };
        let entries = b.before_play(state, plan.origin, |cx| {
            let entries = pairs.iter().map(|Pair(key, value)| (key.eval(cx), value.eval(cx)));
            entries.filter(|&(key, value)| key != -1 && value != -1).collect()
        });
        let entries = entries.map_err(|fault| b.report(fault)).unwrap_or_default();
        b.maps.push(NamedMap { name: plan.name.clone(), entries });
    }
}

ludemes! {
    /// A table from one number to another, which `(mapEntry ...)` reads. Its name is `Map` if left out.
    ///
    /// Example: `(map "Home" {(pair P1 FirstSite) (pair P2 LastSite)})`
    #[form("map")]
    fn map(b, name: Option<String>, pairs: Later<Vec<Pair>>) -> Item {
        Ok(Item::Map(MapPlan { name: name.unwrap_or_else(|| "Map".into()), origin: b.origin(), entries: Entries::Pairs(pairs) }))
    }

    /// A table from each number of one list to the number at the same place in another.
    ///
    /// Example: `(map "Across" {0 1 2} {6 7 8})`
    #[form("map")]
    fn map_of_lists(b, name: Option<String>, keys: Later<Vec<Int>>, values: Later<Vec<Int>>) -> Item {
        Ok(Item::Map(MapPlan { name: name.unwrap_or_else(|| "Map".into()), origin: b.origin(), entries: Entries::Lists(keys, values) }))
    }

    /// An entry of a map.
    ///
    /// Example: `(pair P1 "A1")`
    #[form("pair")]
    fn pair(b,
        /// A role, a number or a coordinate.
        key: Key,
        /// Any of those, the name of a piece, or a landmark of the board.
        value: Value,
    ) -> Pair {
        let equipment = b.equipment().clone();
        let board = equipment.board();
        let labels = || board.sites().map(|site| board.label(site));
        let found = |b: &mut Builder, number: Option<i32>, doubt: &dyn Fn() -> Diagnostic| {
            if number.is_none() {
                b.report(doubt());
            }
            b.constant(number.unwrap_or(-1))
        };
        let key = match key {
            Key::Role(role) => b.player(role),
            Key::Number(number) => number,
            Key::Coordinate(name) => found(b, board.find_label(&name).map(|site| site.0), &|| doubtful_name("site", &name, labels())),
        };
        let value = match value {
            Value::Role(role) => b.player(role),
            Value::Number(number) => number,
            Value::Landmark(landmark) => b.constant(landmark.site(board).unwrap_or(Site::OFF).0),
            Value::Name(name) => {
                let number = board.find_label(&name).map(|site| site.0).or(equipment.piece_named(&name).map(Piece::number));
                found(b, number, &|| doubtful_name("piece or site", &name, equipment.piece_names().chain(labels())))
            }
        };
        Ok(Pair(key, value))
    }
}
