//! The ways of writing a set of directions.

use std::sync::{Arc, OnceLock};

use super::declare::*;
use crate::board::{Direction, Layer, Relation, Relative, Site, SiteType};
use crate::compile::Builder;
use crate::engine::{Cx, Traits};
use crate::ir::{Bool, Int, Reads, extend_unique, list_of};
pub use crate::ir::{Dependence, DirectionList, Directions, Stance};
use crate::state::Register;

kinds! {
    Directions: "direction" [
        Direction => |_b, direction| Ok(Directions::from(direction)),
        Relative => |b, relative| Ok(relative_directions(b, vec![relative], Relation::Adjacent, false)),
    ]
}

/// Those of `candidates` in which a straight line leads from one site to the other.
pub fn bearings(layer: &Layer, candidates: &[Direction], from: Site, to: Site) -> impl Iterator<Item = Direction> {
    let reaches = move |direction: &Direction| {
        layer.radials(from, *direction).iter().any(|radial| radial.sites[1..].contains(&to))
    };
    candidates.iter().copied().filter(reaches)
}

/// The board's directions in which a line leads from each site to each other, found on first use.
pub struct Bearings(SiteType, Vec<OnceLock<Box<[Bearing]>>>);

#[derive(Clone, Copy)]
enum Bearing {
    None,
    One(Direction),
    Several,
}

impl Bearings {
    /// Larger boards are not tabulated.
    const SITES: usize = 400;

    pub fn new(b: &Builder, on: SiteType) -> Self {
        let sites = b.layer(Some(on)).len();
        Self(on, vec![OnceLock::new(); if sites <= Self::SITES { sites } else { 0 }])
    }

    #[inline(never)]
    fn find(&self, cx: &Cx<'_>, from: Site, to: Site) -> DirectionList {
        let layer = cx.equipment().topology.layer(self.0);
        bearings(layer, layer.supported(Relation::All), from, to).collect()
    }

    #[cold]
    fn row(&self, cx: &Cx<'_>, from: Site) -> Box<[Bearing]> {
        let bearing = |to| match self.find(cx, from, to)[..] {
            [] => Bearing::None,
            [only] => Bearing::One(only),
            _ => Bearing::Several,
        };
        cx.equipment().topology.layer(self.0).sites().map(bearing).collect()
    }

    /// Several, too, where it is not known.
    #[inline(always)]
    fn known(&self, cx: &Cx<'_>, from: Site, to: Site) -> Bearing {
        let Some(row) = self.1.get(from.index()) else { return Bearing::Several };
        *row.get_or_init(|| self.row(cx, from)).get(to.index()).unwrap_or(&Bearing::None)
    }

    #[inline(always)]
    pub fn between(&self, cx: &Cx<'_>, from: Site, to: Site) -> DirectionList {
        match self.known(cx, from, to) {
            Bearing::None => DirectionList::new(),
            Bearing::One(only) => list_of(&[only]),
            Bearing::Several => self.find(cx, from, to),
        }
    }
}

const TABLED_ROTATIONS: usize = 8;

fn relative_directions(b: &mut Builder, relatives: Vec<Relative>, relation: Relation, by_site: bool) -> Directions {
    let directions = as_seen_by_piece(b, relatives, relation, by_site);
    let last_move =
        if directions.dependence == Dependence::Anything { Reads::LAST_FROM | Reads::LAST_TO } else { Reads::NOTHING };
    b.inherit(Reads::STATE | last_move);
    directions.reading(Reads::STATE | last_move)
}

fn as_seen_by_piece(b: &mut Builder, relatives: Vec<Relative>, relation: Relation, by_site: bool) -> Directions {
    let follows_last_move =
        relatives.iter().any(|relative| matches!(relative, Relative::SameDirection | Relative::OppositeDirection));
    let dependence = if follows_last_move { Dependence::Anything } else { Dependence::Facing };
    let along_last_move = (follows_last_move && relatives.len() == 1 && !by_site && b.optimise)
        .then(|| relatives[0] == Relative::OppositeDirection);
    let worked_out = Directions::new(dependence, move |cx, stance| {
        let layer = stance.layer(cx);
        let supported = if by_site { layer.supported_at(stance.site, relation) } else { layer.supported(relation) };
        let there = cx.top(stance.space, stance.site);
        let own = cx.equipment().piece(stance.piece.unwrap_or(there.what)).facing;
        let mut facing = stance.facing.or(own).unwrap_or(Direction::N);
        for _ in 0..stance.rotation.unwrap_or(there.rotation.into()).clamp(0, u8::MAX.into()) {
            facing = Relative::FR.resolve(facing, supported).first().copied().unwrap_or(facing);
        }
        let (from, to) = (cx.site(Register::LastFrom), cx.site(Register::LastTo));
        let mut list = DirectionList::new();
        for relative in &relatives {
            match relative {
                Relative::SameDirection => list.extend(bearings(layer, supported, from, to).next()),
                Relative::OppositeDirection => list.extend(bearings(layer, supported, to, from).next()),
                _ => list.extend(relative.resolve(facing, supported)),
            }
        }
        list
    });
    if let Some(is_reversed) = along_last_move {
        let (own_type, known) = (b.equipment().default_type(), Bearings::new(b, b.equipment().default_type()));
        let is_supported = Direction::ALL.map(|direction| b.layer(None).supported(relation).contains(&direction));
        return Directions::new(dependence, move |cx, stance| {
            let (from, to) = (cx.site(Register::LastFrom), cx.site(Register::LastTo));
            match if is_reversed { known.known(cx, to, from) } else { known.known(cx, from, to) } {
                Bearing::One(only) if stance.space.site_type == own_type && is_supported[only as usize] => {
                    list_of(&[only])
                }
                _ => worked_out.resolve(cx, stance),
            }
        });
    }
    if follows_last_move || by_site {
        return worked_out;
    }
    let (own_type, rotations) =
        (b.equipment().default_type(), if b.has(Traits::ROTATION) { TABLED_ROTATIONS } else { 1 });
    let by_facing: Vec<OnceLock<DirectionList>> = vec![OnceLock::new(); Direction::ALL.len() * rotations];
    Directions::new(dependence, move |cx, stance| {
        let there = cx.top(stance.space, stance.site);
        let facing =
            stance.facing.or(cx.equipment().piece(stance.piece.unwrap_or(there.what)).facing).unwrap_or(Direction::N);
        let rotation = stance.rotation.unwrap_or(there.rotation.into()).max(0) as usize;
        match by_facing.get(rotation * Direction::ALL.len() + facing as usize) {
            Some(known) if stance.space.site_type == own_type => {
                list_of(known.get_or_init(|| worked_out.resolve(cx, stance)))
            }
            _ => worked_out.resolve(cx, stance),
        }
    })
}

ludemes! {
    /// Directions named by the compass, or by how sites are related.
    ///
    /// Example: `(directions {N E})`
    #[form("directions")]
    fn absolute(_b, directions: OneOrMany<Direction>) -> Directions {
        Ok(Directions::fixed(directions.0.into()))
    }

    /// Directions as seen by the piece on the site, which faces north unless it or its owner says otherwise.
    ///
    /// Example: `(directions {FL FR} of:Diagonal)`
    #[form("directions")]
    pub fn relative(b,
        /// `Forward` if left out.
        relatives: Option<OneOrMany<Relative>>,
        /// The steps that count; `Adjacent` if left out.
        #[label("of")] relation: Option<Relation>,
        /// Choose among the directions of the site itself, not those of the whole board.
        #[label("bySite")] by_site: Option<bool>,
    ) -> Directions {
        let relatives = relatives.map_or(vec![Relative::Forward], |relatives| relatives.0);
        Ok(relative_directions(b, relatives, relation.unwrap_or(Relation::Adjacent), by_site.unwrap_or(false)))
    }

    /// The directions in which a straight line leads from one site to another.
    ///
    /// Example: `(directions Cell from:(last From) to:(last To))`
    #[form("directions")]
    fn towards(b, on: SiteType, #[label("from")] from: Int, #[label("to")] to: Int) -> Directions {
        let (bearings, ends) = (Bearings::new(b, on), (from.clone(), to.clone()));
        Ok(Directions::new(Dependence::Anything, move |cx, _| {
            let (from, to) = (from.site(cx), to.site(cx));
            bearings.between(cx, from, to)
        }).depending_on(&ends))
    }

    /// Some of a set of directions, picked at random.
    ///
    /// Example: `(directions Random Orthogonal num:2)`
    #[form("directions Random")]
    fn random(b, among: Directions, #[label("num")] wanted: Int) -> Directions {
        b.uses(Traits::CHANCE);
        b.inherit(Reads::CHANCE);
        let arguments = (among.clone(), wanted.clone());
        Ok(Directions::new(Dependence::Anything, move |cx, stance| {
            let wanted = wanted.eval(cx).max(0) as usize;
            let mut pool = DirectionList::new();
            for &direction in among.resolve(cx, stance).iter().rev() {
                extend_unique(&mut pool, &Directions::from(direction).spelt_out(cx, stance));
            }
            (0..wanted.min(pool.len())).map(|_| pool.remove(cx.chance.choose(pool.len()))).collect()
        }).depending_on(&arguments).reading(Reads::CHANCE))
    }

    /// The directions of the first set that are not in the second.
    ///
    /// Example: `(difference Orthogonal Backward)`
    #[form("difference")]
    fn difference(_b, kept: Directions, removed: Directions) -> Directions {
        let both = (kept.clone(), removed.clone());
        Ok(Directions::new(kept.dependence.max(removed.dependence), move |cx, stance| {
            let (mut kept, removed) = (kept.spelt_out(cx, stance), removed.spelt_out(cx, stance));
            kept.retain(|direction| !removed.contains(direction));
            kept
        }).depending_on(&both))
    }

    /// The directions of either set.
    ///
    /// Example: `(union Diagonal Forward)`
    #[form("union")]
    fn union(_b, first: Directions, second: Directions) -> Directions {
        let both = (first.clone(), second.clone());
        Ok(Directions::new(first.dependence.max(second.dependence), move |cx, stance| {
            let mut list = first.spelt_out(cx, stance);
            extend_unique(&mut list, &second.spelt_out(cx, stance));
            list
        }).depending_on(&both))
    }

    /// One set of directions or another, by a condition.
    ///
    /// Example: `(if (is Pending) Diagonal Orthogonal)`
    #[form("if")]
    fn choose(_b, test: Bool, yes: Directions, no: Directions) -> Directions {
        Ok(match test.as_constant() {
            Some(known) => if known { yes } else { no },
            None => {
                let arguments = (test.clone(), (yes.clone(), no.clone()));
                let choice = Some(Arc::new((test.clone(), [yes.clone(), no.clone()])));
                let resolve = move |cx: &mut Cx<'_>, stance| if test.eval(cx) { &yes } else { &no }.resolve(cx, stance);
                let mut directions = Directions::new(Dependence::Anything, resolve).depending_on(&arguments);
                directions.choice = choice;
                directions
            }
        })
    }
}
