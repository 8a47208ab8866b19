//! Sets of directions, which may depend on the way that a piece faces.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{AnyExpr, Bool, Outline, Part, Reads};
use crate::board::{Direction, Layer, Site};
use crate::engine::Cx;
use crate::equipment::Piece;
use crate::state::Space;

pub type DirectionList = SmallVec<[Direction; 8]>;

/// The site that directions are taken from, and what to assume in place of what stands there.
#[derive(Clone, Copy)]
pub struct Stance {
    pub space: Space,
    pub site: Site,
    pub piece: Option<Piece>,
    pub facing: Option<Direction>,
    pub rotation: Option<i32>,
}

impl Stance {
    pub fn at(space: Space, site: Site) -> Self {
        Self { space, site, piece: None, facing: None, rotation: None }
    }

    pub fn layer<'r>(self, cx: &Cx<'r>) -> &'r Layer {
        cx.equipment().topology.layer(self.space.site_type)
    }
}

/// How much a set of directions depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    Site,
    /// The site, and the kind and rotation of the piece there.
    Facing,
    Anything,
}

type Resolver = Arc<dyn Fn(&mut Cx<'_>, Stance) -> DirectionList + Send + Sync>;

#[derive(Clone)]
pub struct Directions {
    pub dependence: Dependence,
    /// The list, if it is the same everywhere.
    pub fixed: Option<DirectionList>,
    /// The condition and its two sides, if they are written as an `if`.
    pub choice: Option<Arc<(Bool, [Self; 2])>>,
    resolve: Resolver,
    /// The nodes that `resolve` holds, and all that it reads.
    args: Vec<AnyExpr>,
    reads: Reads,
}

impl Part for Directions {
    fn add_to(&self, out: &mut Outline, _: &'static str) {
        match &self.fixed {
            Some(list) => out.note(list),
            None => out.say(format_args!("directions-by:{:?}", self.dependence)),
        };
        out.part("directions", &self.args).reading(self.reads);
    }
}

impl From<Direction> for Directions {
    fn from(direction: Direction) -> Self {
        Self::fixed(DirectionList::from_slice(&[direction]))
    }
}

impl Directions {
    pub fn new(
        dependence: Dependence,
        resolve: impl Fn(&mut Cx<'_>, Stance) -> DirectionList + Send + Sync + 'static,
    ) -> Self {
        Self {
            dependence,
            fixed: None,
            choice: None,
            resolve: Arc::new(resolve),
            args: Vec::new(),
            reads: Reads::NOTHING,
        }
    }

    pub fn reading(mut self, reads: Reads) -> Self {
        self.reads |= reads;
        self
    }

    /// Says that they are worked out from this.
    pub fn depending_on(mut self, part: &impl Part) -> Self {
        let mut out = Outline::default();
        out.arg(part);
        self.args.extend(out.children.into_iter().map(|(_, child)| child));
        self.reading(out.reads)
    }

    pub fn fixed(list: DirectionList) -> Self {
        Self { fixed: Some(list.clone()), ..Self::new(Dependence::Site, move |_, _| list.clone()) }
    }

    /// `Adjacent` if none are given.
    pub fn or_adjacent(given: Option<Self>) -> Self {
        given.unwrap_or_else(|| Direction::Adjacent.into())
    }

    #[inline]
    pub fn at(&self, cx: &mut Cx<'_>, space: Space, site: Site) -> DirectionList {
        self.resolve(cx, Stance::at(space, site))
    }

    #[inline]
    pub fn resolve(&self, cx: &mut Cx<'_>, stance: Stance) -> DirectionList {
        match &self.fixed {
            Some(list) => list_of(list),
            None => (self.resolve)(cx, stance),
        }
    }

    /// Like [`Self::at`], without a copy of a fixed list.
    #[inline(always)]
    pub fn lend<'a>(
        &'a self,
        cx: &mut Cx<'_>,
        space: Space,
        site: Site,
        spare: &'a mut DirectionList,
    ) -> &'a [Direction] {
        self.fixed.as_ref().unwrap_or_else(|| {
            *spare = (self.resolve)(cx, Stance::at(space, site));
            spare
        })
    }

    /// The sites one step away, direction by direction. A site that two directions reach is there twice.
    pub fn neighbours(&self, cx: &mut Cx<'_>, space: Space, site: Site) -> SmallVec<[Site; 8]> {
        let layer = cx.equipment().topology.layer(space.site_type);
        self.at(cx, space, site).iter().flat_map(|&direction| layer.steps(site, direction)).copied().collect()
    }

    /// The straight lines from a site, each without the site itself.
    pub fn rays<'r>(&self, cx: &mut Cx<'r>, stance: Stance) -> impl Iterator<Item = &'r [Site]> + use<'r> {
        let (layer, directions) = (stance.layer(cx), self.resolve(cx, stance));
        directions.into_iter().flat_map(move |way| layer.radials(stance.site, way)).map(|radial| &radial.sites[1..])
    }

    /// The list with each relation, such as `Orthogonal`, spelt out as the site's own directions.
    pub fn spelt_out(&self, cx: &mut Cx<'_>, stance: Stance) -> DirectionList {
        let mut list = DirectionList::new();
        for direction in self.resolve(cx, stance) {
            match direction.relation() {
                Some(relation) => extend_unique(&mut list, stance.layer(cx).supported_at(stance.site, relation)),
                None => list.push(direction),
            }
        }
        list
    }
}

/// Most lists are short, and copying those needs no call.
#[inline(always)]
pub fn list_of(directions: &[Direction]) -> DirectionList {
    match *directions {
        [first, .., last] | [first @ last] if directions.len() <= 2 => {
            DirectionList::from_buf_and_len([first, last, last, last, last, last, last, last], directions.len())
        }
        _ => DirectionList::from_slice(directions),
    }
}

pub fn extend_unique(list: &mut DirectionList, more: &[Direction]) {
    for direction in more {
        if !list.contains(direction) {
            list.push(*direction);
        }
    }
}
