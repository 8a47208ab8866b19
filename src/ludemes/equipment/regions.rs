//! Regions that the equipment names, or gives to a player.

use super::{Item, owner_of, too_many};
use crate::board::Area;
use crate::compile::NamedRegion;
use crate::limits;
use crate::ludemes::prelude::*;

pub struct RegionPlan {
    name: String,
    role: Role,
    extent: Later<Extent>,
}

keywords! {
    pub enum Family: "family of regions" {
        AllDirections, AllSites, Columns, Corners, Diagonals, HintRegions, Layers, Regions, Rows, Sides, SidesNoCorners,
        SubGrids, Touching, Vertices
    }
}

choice! { pub enum Extent { Sites(Vec<i32>), Regions(OneOrMany<Region>), Families(OneOrMany<Family>) } }

impl Family {
    /// None for a family that only deduction puzzles have.
    pub fn members(self, board: &Layer) -> Option<Box<dyn Iterator<Item = SiteSet> + '_>> {
        let set = |sites: &[Site]| sites.iter().copied().collect::<SiteSet>();
        let sides =
            Direction::COMPASS.into_iter().map(move |side| set(board.side(side))).filter(|side| !side.is_empty());
        let corners = board.area(Area::Corners);
        Some(match self {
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
            Self::Diagonals | Self::HintRegions | Self::SubGrids => return None,
        })
    }
}

impl RegionPlan {
    /// At most one more than `most`.
    fn parts(&self, b: &mut Builder, most: usize) -> Lowered<Vec<Region>> {
        let (equipment, origin) = (b.equipment().clone(), self.extent.origin());
        match self.extent.lower(b)? {
            Extent::Sites(sites) => Ok(vec![b.sites(sites.into_iter().map(Site).collect())]),
            Extent::Regions(regions) => Ok(regions.0),
            Extent::Families(families) => {
                let mut parts = Vec::new();
                for family in families.0 {
                    let members = family.members(equipment.board()).ok_or_else(|| {
                        let message = format!("`{family:?}` is for deduction puzzles, which are not supported");
                        Diagnostic::error(Code::Unsupported, message).at(origin, "used here")
                    })?;
                    let room = most + 1 - parts.len();
                    parts.extend(members.take(room).map(|sites| b.sites(sites)));
                }
                Ok(parts)
            }
        }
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
    };
    b.regions = plans.iter().map(announced).collect();
}

/// Lowers each region against the others as they now stand. Gives the place of one that changed or is not yet known.
pub(super) fn install(b: &mut Builder, plans: &[RegionPlan]) -> Lowered<Option<Origin>> {
    let (mut parts_left, mut unsettled) = (limits::REGION_PARTS, None);
    for (index, plan) in plans.iter().enumerate() {
        let parts = plan.parts(b, parts_left).unwrap_or_else(|error| {
            b.report(error);
            Vec::new()
        });
        let past_limit =
            || too_many("named regions, with each part counted", limits::REGION_PARTS, plan.extent.origin());
        parts_left = parts_left.checked_sub(parts.len()).ok_or_else(past_limit)?;
        let resolved = parts.iter().all(|part| !part.reads().contains(UNRESOLVED));
        let earlier = b.regions[index].parts.iter().map(|part| (part.as_constant(), part.reads()));
        if !resolved || !earlier.eq(parts.iter().map(|part| (part.as_constant(), part.reads()))) {
            unsettled = Some(plan.extent.origin());
        }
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
        /// It is for deduction puzzles.
        #[ignored("remove it")]
        _hints: Option<String>,
    ) -> Item {
        let name = name.unwrap_or_else(|| format!("Region{:?}", owner.unwrap_or(Role::P1)));
        Ok(Item::Region(RegionPlan { name, role: owner.unwrap_or(Role::Neutral), extent: sites }))
    }
}
