//! Whether a group joins some regions, or still could.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::flood::{Links, words_of};
use crate::engine::{Forest, Terrain};
use crate::ir::Value;
use crate::ludemes::equipment::regions::Family;
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{keep_piece, layer};

choice! { pub enum Goals { Listed(Vec<Region>), Of(Role), Family(At<Family>) } }

/// The most regions that one family may have.
const FAMILY_SIZE: usize = 10_000;

/// The regions that are to be joined.
struct Targets {
    regions: Vec<Region>,
    /// The same, if none of them changes.
    fixed: Option<Vec<SiteSet>>,
    terrain: OnceLock<Option<Terrain>>,
}

impl Targets {
    fn new(b: &mut Builder, regions: Vec<Region>) -> Self {
        b.inherit(regions.iter().map(Region::reads).collect());
        Self {
            fixed: regions
                .iter()
                .filter(|region| region.as_constant().is_none_or(|sites| !sites.is_empty()))
                .map(|region| region.as_constant().cloned())
                .collect(),
            regions,
            terrain: OnceLock::new(),
        }
    }

    /// None unless the regions are few and fixed, and every link runs both ways.
    #[cold]
    fn survey(&self, cx: &Cx<'_>, links: &Links) -> Option<Terrain> {
        let (layer, directions) = (layer(cx, links.space), links.directions.fixed.as_ref()?);
        let fixed = self.fixed.as_ref()?;
        let around = |site| directions.iter().flat_map(|&direction| layer.steps(site, direction)).copied().collect();
        let neighbours: Vec<Box<[Site]>> = layer.sites().map(around).collect();
        let is_mutual =
            |site: Site| neighbours[site.index()].iter().all(|next| neighbours[next.index()].contains(&site));
        let regions = |site| fixed.iter().rev().fold(0, |all, sites| all << 1 | u32::from(sites.contains(site)));
        (fixed.len() <= Terrain::MOST_REGIONS && layer.sites().all(is_mutual)).then_some(())?;
        let sites = (0..layer.len().div_ceil(64)).map(|index| links.board.word(index)).collect();
        Terrain::new(&neighbours, layer.sites().map(regions).collect(), sites)
    }

    fn eval(&self, cx: &mut Cx<'_>) -> SmallVec<[SiteSet; 8]> {
        self.regions.iter().map(|region| region.eval(cx)).collect()
    }
}

struct Connection {
    links: Links,
    needed: Option<Int>,
    player: Option<Int>,
    /// For each owner if there is a player, and otherwise just one.
    targets: Vec<Targets>,
    /// The first of its forests, of which it has one for each owner.
    forests: Option<usize>,
}

impl Connection {
    fn new(b: &mut Builder, links: Links, needed: Option<Int>, goals: Goals) -> Lowered<Self> {
        let (player, lists) = match goals {
            Goals::Listed(regions) => (None, vec![regions]),
            Goals::Of(role) => {
                if b.regions.iter().all(|region| region.owner == Player::NOBODY) && role != Role::Neutral {
                    b.quirk(
                        "no player has regions to connect",
                        "declare them in the equipment, as `(regions P1 {...})`",
                    );
                }
                let owned = |owner| b.regions.iter().filter(move |region| region.owner == Player(owner));
                let lists = (0..=b.equipment().shared().0)
                    .map(|owner| owned(owner).flat_map(|region| region.parts.clone()).collect());
                let lists = lists.collect();
                (Some(b.player(role)), lists)
            }
            Goals::Family(family) => {
                let members: Vec<SiteSet> =
                    family.members(b.equipment(), SiteType::Cell).take(FAMILY_SIZE + 1).collect();
                if members.len() > FAMILY_SIZE {
                    let message = format!("at most {FAMILY_SIZE} regions can be connected");
                    return Err(Diagnostic::error(Code::Limit, message).at(family.origin, "this board has more"));
                }
                if members.is_empty() {
                    b.quirk(
                        &format!("`{:?}` stands for no region here, so this never holds", family.value),
                        "list the regions",
                    );
                }
                (None, vec![members.into_iter().map(|sites| b.sites(sites)).collect()])
            }
        };
        let targets = lists.into_iter().map(|regions| Targets::new(b, regions)).collect();
        Ok(Self { links, needed, player, targets, forests: b.forests(b.players() + 2) })
    }

    /// The player, if one is named, their regions, and how many of those must be joined.
    #[inline(always)]
    fn goal(&self, cx: &mut Cx<'_>) -> Option<(Option<Player>, &Targets, i32)> {
        let player = self.player.as_ref().map(|player| player.player(cx));
        let targets = self.targets.get(player.map_or(0, Player::index))?;
        let needed = self.needed.eval_or(cx, targets.regions.len() as i32);
        cx.spend(targets.regions.len(), &self.links.origin).then_some((player, targets, needed))
    }

    /// Whether the group of a site joins enough regions, if what is known from earlier moves can tell.
    #[inline(always)]
    fn joins(&self, cx: &mut Cx<'_>, targets: &Targets, start: Site, owner: Player, needed: usize) -> Option<bool> {
        let (index, regions) = (self.forests? + owner.index(), targets.fixed.as_ref()?);
        if index >= cx.forests.len() {
            cx.forests.resize_with(index + 1, Default::default);
        }
        let members = cx.state.pieces.words(Plane::owner(owner), self.links.space);
        let needs_all = needed == regions.len() && needed <= Forest::FEW_REGIONS;
        if let Some(masks) = self.links.masks(cx).filter(|masks| needs_all && masks.is_mutual) {
            let members = |index| members.get(index).copied().unwrap_or(0);
            return Some(masks.joins_all(start, members, regions, &mut cx.forests[index].reaches));
        }
        let terrain = targets.terrain.get_or_init(|| targets.survey(cx, &self.links)).as_ref()?;
        Some(cx.forests[index].regions(terrain, members, start)?.count_ones() as usize >= needed)
    }

    #[inline(always)]
    fn is_made(&self, cx: &mut Cx<'_>, start: Site) -> bool {
        let (space, owner) = (self.links.space, cx.top(self.links.space, start).who());
        if owner == Player::NOBODY || !space.is_on_board(start) {
            return false;
        }
        let Some((player, targets, needed)) = self.goal(cx) else { return false };
        let grows = player.is_none_or(|player| player == owner);
        let known = if grows && needed > 0 { self.joins(cx, targets, start, owner, needed as usize) } else { None };
        known.unwrap_or_else(|| self.floods_far_enough(cx, targets, start, needed, grows))
    }

    /// `grows` says whether the group is more than its start.
    #[inline(never)]
    fn floods_far_enough(&self, cx: &mut Cx<'_>, targets: &Targets, start: Site, needed: i32, grows: bool) -> bool {
        let (space, owner) = (self.links.space, cx.top(self.links.space, start).who());
        if let (Some(masks), Some(fixed), true) = (self.links.masks(cx), &targets.fixed, grows && needed > 0) {
            return masks.joins(start, words_of(cx, Plane::owner(owner), space), fixed, needed as usize);
        }
        let targets = targets.eval(cx);
        if needed <= 0 {
            // Ludii compares the counts for the first time after looking for the start in the last region.
            return needed == 0 && targets.last().is_some_and(|last| !last.contains(start));
        }
        let own = if grows { self.links.plane(cx, Plane::owner(owner)) } else { SiteSet::EMPTY };
        let group = self.links.group(cx, start, &own);
        targets.iter().filter(|target| target.intersects(&group)).count() >= needed as usize
    }

    /// Says which regions the group of a site touches.
    fn contacts(&self, cx: &mut Cx<'_>, start: Site) -> Vec<Value> {
        let owner = cx.top(self.links.space, start).who();
        let Some((_, targets, _)) =
            self.goal(cx).filter(|_| owner != Player::NOBODY && self.links.space.is_on_board(start))
        else {
            return Vec::new();
        };
        let (own, mut touched) = (self.links.plane(cx, Plane::owner(owner)), targets.eval(cx));
        let (group, all) =
            (self.links.group(cx, start, &own), touched.iter().filter(|sites| !sites.is_empty()).count());
        touched.retain(|target| target.intersects(&group));
        let count =
            format!("touches {} of the {all} regions{}", touched.len(), if touched.is_empty() { "" } else { ":" });
        [Value::Text("the group".into()), Value::Sites(group), Value::Text(count)]
            .into_iter()
            .chain(touched.into_iter().map(Value::Sites))
            .collect()
    }

    /// Every way starts in the first region.
    fn is_possible(&self, cx: &mut Cx<'_>) -> bool {
        let Some((player, targets, needed)) = self.goal(cx) else { return false };
        let targets = targets.eval(cx);
        let Some((first, others)) = targets.split_first().filter(|_| needed > 0) else { return false };
        if needed == 1 {
            return !first.is_empty();
        }
        let joins =
            |sites: &SiteSet| 1 + others.iter().filter(|target| target.intersects(sites)).count() >= needed as usize;
        let mut open = self.links.board.clone();
        keep_piece(cx, self.links.space, Piece::NONE, &mut open);
        open.unite(&self.links.plane(cx, Plane::owner(player.unwrap_or(cx.mover()))));
        let mut starts = first.clone();
        starts.intersect(&open);
        while let Some(start) = starts.first() {
            let mut group = self.links.group(cx, start, &open);
            if !joins(&group) {
                starts.subtract(&group);
            }
            // The start itself counts for the first region only.
            group.remove(start);
            starts.remove(start);
            if joins(&group) {
                return true;
            }
        }
        false
    }
}

ludemes! {
    /// Whether the group of one player's pieces through a site joins some regions.
    ///
    /// Example: `(is Connected {(sites Top) (sites Bottom)})`
    #[form("is Connected")]
    fn connected(b,
        /// How many of the regions; all if left out.
        mut needed: Option<Int>,
        on: Option<SiteType>,
        /// `(last To)` if left out.
        #[label("at")] start: Option<Int>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// The regions; or a player, for their own; or a family, such as `Sides`.
        goals: Goals,
    ) -> Bool {
        if needed.is_none()
            && matches!(&goals, Goals::Family(family) if matches!(family.value, Family::Sides | Family::SidesNoCorners))
        {
            b.quirk(
                "this is never true: it asks for a side at all sixteen points of the compass",
                "say how many sides, as in `(is Connected 3 Sides)`",
            );
            needed = Some(b.constant(Direction::COMPASS.len() as i32));
        }
        let (links, start) = (Links::given(b, on, directions), start.unwrap_or_else(|| b.read(Register::LastTo)));
        let connection = Connection::new(b, links, needed, goals)?;
        if let Some(watcher) = b.watcher.clone() {
            return Ok(b.bool(Reads::STATE, move |cx| {
                let start = start.site(cx);
                watcher.remark(cx.suppose(|cx| connection.contacts(cx, start)));
                connection.is_made(cx, start)
            }));
        }
        Ok(b.tuned_bool(Reads::STATE, #[inline(always)] move |cx| {
            let start = start.site(cx);
            connection.is_made(cx, start)
        }))
    }

    /// Whether a player could not join some regions even by filling every empty site.
    ///
    /// Example: `(is Blocked {(sites Top) (sites Bottom)})`
    #[form("is Blocked")]
    fn blocked(b,
        /// How many of the regions, of which the first must be one; all if left out.
        needed: Option<Int>,
        on: Option<SiteType>,
        #[label("at")] #[ignored("remove it")]
        _start: Option<Int>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// A player, for their own regions. With a list or a family, the player is the mover.
        goals: Goals,
    ) -> Bool {
        let links = Links::given(b, on, directions);
        let connection = Connection::new(b, links, needed, goals)?;
        Ok(b.bool(Reads::STATE | Reads::MOVER, move |cx| !connection.is_possible(cx)))
    }
}
