//! Regions that the equipment names, or gives to a player.

use super::{Item, owner_of, too_many};
use crate::board::Area;
use crate::compile::{FamilyOfParts, NamedRegion};
use crate::equipment::Equipment;
use crate::limits;
use crate::ludemes::prelude::*;

pub struct RegionPlan {
    name: String,
    role: Role,
    extent: Later<Extent>,
    /// `HintRegions` takes the hints on any type of site.
    takes_any_hints: bool,
}

keywords! {
    pub enum Family: "family of regions" {
        AllDirections, AllSites, Columns, Corners, Diagonals, HintRegions, Layers, Regions, Rows, Sides, SidesNoCorners,
        SubGrids, Touching, Vertices
    }
}

choice! { pub enum Extent { Sites(Vec<i32>), Regions(OneOrMany<Region>), Families(OneOrMany<Family>) } }

impl Family {
    /// `hinted` is the type of site whose hints are meant.
    pub fn members(self, equipment: &Equipment, hinted: SiteType) -> Box<dyn Iterator<Item = SiteSet> + '_> {
        let board = equipment.board();
        let set = |sites: &[Site]| sites.iter().copied().collect::<SiteSet>();
        let sides =
            Direction::COMPASS.into_iter().map(move |side| set(board.side(side))).filter(|side| !side.is_empty());
        let corners = board.area(Area::Corners);
        match self {
            Self::AllSites => Box::new(std::iter::once(board.sites().collect())),
            Self::Columns => Box::new(board.columns().iter().map(move |sites| set(sites))),
            Self::Rows => Box::new(board.rows().iter().map(move |sites| set(sites))),
            Self::Layers => Box::new(board.levels().iter().map(move |sites| set(sites))),
            Self::Corners => Box::new(corners.iter().copied().map(SiteSet::only)),
            Self::Sides => Box::new(sides),
            Self::SidesNoCorners => Box::new(sides.map(move |mut side| {
                side.subtract(&set(corners));
                side
            })),
            Self::AllDirections => Box::new(board.sites().map(|site| {
                let radials = board.radials(site, Direction::All).iter();
                radials.flat_map(|radial| radial.sites.iter().copied()).chain([site]).collect()
            })),
            Self::Regions | Self::Vertices | Self::Touching => Box::new(board.sites().flat_map(move |site| {
                board.related(site, Relation::Adjacent).iter().map(move |&other| set(&[site, other]))
            })),
            Self::Diagonals => Box::new(std::iter::empty()),
            Self::HintRegions => {
                Box::new(equipment.hints[equipment.hints_on(hinted)].iter().map(move |hint| set(&hint.sites)))
            }
            Self::SubGrids => {
                let cells = equipment.topology.layer(SiteType::Cell);
                let side = cells.len().isqrt().isqrt() as i32;
                let block_of = move |&cell: &Site| (cells.row(cell) / side, cells.column(cell) / side);
                let block =
                    move |index| cells.sites().filter(|cell| block_of(cell) == (index / side, index % side)).collect();
                Box::new((0..side * side).map(block))
            }
        }
    }
}

impl RegionPlan {
    /// At most one more than `most`, with the families that they make.
    fn parts(&self, b: &mut Builder, most: usize) -> Lowered<(Vec<Region>, Vec<FamilyOfParts>)> {
        let equipment = b.equipment().clone();
        let families = match self.extent.lower(b)? {
            Extent::Sites(sites) => return Ok((vec![b.sites(sites.into_iter().map(Site).collect())], Vec::new())),
            Extent::Regions(regions) => return Ok((regions.0, Vec::new())),
            Extent::Families(families) => families.0,
        };
        let has_hints = |&on: &SiteType| self.takes_any_hints && !equipment.hints_on(on).is_empty();
        let hinted =
            [SiteType::Vertex, SiteType::Cell, SiteType::Edge].into_iter().find(has_hints).unwrap_or(SiteType::Cell);
        let (mut parts, mut spans) = (Vec::new(), Vec::new());
        for family in families {
            if family == Family::Diagonals {
                b.stand_at(self.extent.origin());
                b.quirk("`Diagonals` stands for no region at all", "list each one, as with `sites Direction`");
            }
            let first = parts.len();
            parts.extend(family.members(&equipment, hinted).take(most + 1 - first).map(|sites| b.sites(sites)));
            spans.push(FamilyOfParts { parts: first..parts.len(), has_hubs: family == Family::AllDirections });
        }
        Ok((parts, spans))
    }
}

/// What a stand-in reads, and so every region that is built on one. No real region reads all of this.
const UNRESOLVED: Reads = Reads::GROUP.union(Reads::EFFECTS).union(Reads::TRACK);

fn stand_in(b: &mut Builder) -> Vec<Region> {
    vec![b.apart(|b| b.region(UNRESOLVED, |_| SiteSet::EMPTY))]
}

/// Lists every region under its name and owner, with a stand-in for its parts.
pub(super) fn announce(b: &mut Builder, plans: &[RegionPlan]) {
    let parts = stand_in(b);
    let announced = |plan: &RegionPlan| NamedRegion {
        name: plan.name.clone(),
        owner: owner_of(plan.role, b.equipment()),
        parts: parts.clone(),
        families: Vec::new(),
    };
    b.regions = plans.iter().map(announced).collect();
}

/// Lowers each region against the others as they now stand. Gives the place of one that changed or is not yet known.
pub(super) fn install(b: &mut Builder, plans: &[RegionPlan]) -> Lowered<Option<Origin>> {
    let (mut parts_left, mut unsettled) = (limits::REGION_PARTS, None);
    for (index, plan) in plans.iter().enumerate() {
        let (parts, families) = plan.parts(b, parts_left).unwrap_or_else(|error| {
            b.report(error);
            Default::default()
        });
        let past_limit =
            || too_many("named regions, with each part counted", limits::REGION_PARTS, plan.extent.origin());
        parts_left = parts_left.checked_sub(parts.len()).ok_or_else(past_limit)?;
        let resolved = parts.iter().all(|part| !part.reads().contains(UNRESOLVED));
        let earlier = b.regions[index].parts.iter().map(|part| (part.as_constant(), part.reads()));
        if !resolved || !earlier.eq(parts.iter().map(|part| (part.as_constant(), part.reads()))) {
            unsettled = Some(plan.extent.origin());
        }
        b.regions[index].families = families;
        b.regions[index].parts = if resolved { parts } else { stand_in(b) };
    }
    Ok(unsettled)
}

ludemes! {
    /// Gives some sites a name, an owner or both, by which `(sites ...)` finds them. `(is Connected ...)` takes the
    /// regions of a list, or of a family such as `Sides`, one by one.
    ///
    /// Example: `(regions "Home" P1 (sites Bottom))`
    #[form("regions")]
    fn regions(_b,
        /// `RegionP1`, `RegionP2` and so on if left out.
        name: Option<String>,
        /// Nobody if left out.
        owner: Option<Role>,
        sites: Later<Extent>,
        /// With any text here, `HintRegions` takes the hints on vertices, or else on cells, or else on edges.
        hints: Option<String>,
    ) -> Item {
        let name = name.unwrap_or_else(|| format!("Region{:?}", owner.unwrap_or(Role::P1)));
        Ok(Item::Region(RegionPlan { name, role: owner.unwrap_or(Role::Neutral), extent: sites, takes_any_hints: hints.is_some() }))
    }
}
