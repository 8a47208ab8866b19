//! Regions made of numbers and of other regions.

use super::reads_of;
use crate::ir::{IntsOp, RegionOp};
use crate::ludemes::prelude::*;

/// The union of a region over some values of a register.
fn gather(
    cx: &mut Cx<'_>,
    register: Register,
    values: impl Iterator<Item = i32>,
    region: &Region,
    origin: &Origin,
) -> SiteSet {
    cx.keeping([register], |cx| {
        let mut all = SiteSet::EMPTY;
        for value in values {
            if !cx.spend(1, origin) {
                break;
            }
            cx.set(register, value);
            all.unite(&region.eval(cx));
        }
        all
    })
}

ludemes! {
    /// The sites with these numbers. Negative numbers are left out.
    ///
    /// Example: `(sites {0 1 (last To)})`
    #[form("sites")]
    fn numbered(b, numbers: Ints) -> Region {
        if let IntsOp::Listed(items) = numbers.op() && let [site] = items.as_slice() {
            return Ok(b.only(site.clone()));
        }
        Ok(b.region_node(RegionOp::Numbered(numbers)))
    }

    /// The sites that are in either region.
    ///
    /// Example: `(union (sites Top) (sites Bottom))`
    #[form("union")]
    fn union(b, first: Region, second: Region) -> Region {
        Ok(b.union(vec![first, second]))
    }

    /// The sites that are in any of the regions.
    ///
    /// Example: `(union {(sites Top) (sites Left) (sites Centre)})`
    #[form("union")]
    fn union_of_all(b, regions: Vec<Region>) -> Region {
        Ok(b.union(regions))
    }

    /// The sites that are in both regions.
    ///
    /// Example: `(intersection (sites Top) (sites Empty))`
    #[form("intersection")]
    fn intersection(b, first: Region, second: Region) -> Region {
        Ok(b.intersection(vec![first, second]))
    }

    /// The sites that are in all of the regions.
    ///
    /// Example: `(intersection {(sites Outer) (sites Phase 0) (sites Empty)})`
    #[form("intersection")]
    fn intersection_of_all(b, regions: Vec<Region>) -> Region {
        Ok(b.intersection(regions))
    }

    /// A region without a site, or without the sites of another.
    ///
    /// Example: `(difference (sites Empty) (sites Corners))`
    #[form("difference")]
    fn difference(b, region: Region, removed: SiteOrSites) -> Region {
        let removed = removed.into_region(b);
        Ok(b.difference(region, removed))
    }

    /// One region or another, by a condition.
    ///
    /// Example: `(if (is Mover P1) (sites Top) (sites Bottom))`
    #[form("if")]
    fn choose(b,
        test: Bool,
        yes: Region,
        /// No sites if left out.
        no: Option<Region>,
    ) -> Region {
        let no = no.unwrap_or_else(|| b.sites(SiteSet::EMPTY));
        Ok(match test.as_constant() {
            Some(known) => {
                if known {
                    yes
                } else {
                    no
                }
            }
            None => b.region_node(RegionOp::If(test, yes, no)),
        })
    }

    /// The sites of a region that pass a test.
    ///
    /// Example: `(forEach (sites Outer) if:(is Empty (site)))`
    #[form("forEach")]
    fn filter(b,
        region: Region,
        /// Asked with `(site)` set to each.
        #[label("if")] test: Bool,
    ) -> Region {
        b.binds(&[Register::Site], region.reads());
        Ok(b.filter(region, Register::Site, test))
    }

    /// The union of a region worked out with `(site)` set to each site of another.
    ///
    /// Example: `(forEach of:(sites Occupied by:Mover) (sites Around (site)))`
    #[form("forEach")]
    fn for_each_site(b, #[label("of")] sites: Region, region: Region) -> Region {
        let origin = b.origin();
        b.binds(&[Register::Site], sites.reads());
        Ok(b.region(Reads::NOTHING, move |cx| {
            let sites = sites.eval(cx);
            gather(cx, Register::Site, sites.iter().map(|site| site.0), &region, &origin)
        }))
    }

    /// The union of a region worked out with `(player)` set to each of some players.
    ///
    /// Example: `(forEach {1 2} (sites Occupied by:Player))`
    #[form("forEach")]
    fn for_each_player(b, players: Ints, region: Region) -> Region {
        let (origin, known) = (b.origin(), 0..=b.equipment().shared().0);
        b.binds(&[Register::Player], players.reads());
        Ok(b.region(Reads::NOTHING, move |cx| {
            let players = players.eval(cx).into_iter().filter(|player| known.contains(player));
            gather(cx, Register::Player, players, &region, &origin)
        }))
    }

    /// The union of a region worked out with `(team)` set to each team.
    ///
    /// Example: `(forEach Team (forEach (team) (sites Occupied by:Player)))`
    #[form("forEach Team")]
    fn for_each_team(b, region: Region) -> Region {
        if !b.has(Traits::TEAMS) {
            b.quirk("the game has no teams, so this has no sites", "form them with `(set Team ...)`");
            return Ok(b.sites(SiteSet::EMPTY));
        }
        let (origin, players) = (b.origin(), b.players() as i32);
        b.binds(&[Register::Team], Reads::NOTHING);
        Ok(b.region(Reads::STATE, move |cx| {
            let teams: Numbers = (1..=players).map(|team| cx.state.team(team).0 as i32).collect();
            gather(cx, Register::Team, teams.into_iter().filter(|&members| members != 0), &region, &origin)
        }))
    }

    /// The levels of a stack that pass a test, as if they were sites.
    ///
    /// Example: `(forEach Level at:(last To) if:(= (who at:(last To) level:(level)) (mover)))`
    #[form("forEach Level")]
    fn levels(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// `FromTop` if left out.
        direction: Option<StackDirection>,
        /// Asked with `(level)` set to each.
        #[label("if")] test: Option<Bool>,
        /// The level to begin at; the end of the stack if left out.
        #[label("startAt")] start: Option<Int>,
    ) -> Region {
        let (space, origin) = (b.space(on), b.origin());
        b.binds(&[Register::Level], reads_of(start.iter().chain([&site]), None));
        Ok(b.region(Reads::STATE, move |cx| {
            let slot = space.slot(site.site(cx));
            let (height, start) = (cx.state.pieces.stack(slot).len() as i32, start.eval_or(cx, -1));
            let levels = match direction {
                _ if start < 0 => 0..height,
                Some(StackDirection::FromBottom) => start..height,
                _ => 0..height.min(start.saturating_add(1)),
            };
            if !cx.spend(levels.len(), &origin) {
                return SiteSet::EMPTY;
            }
            cx.keeping([Register::Level], |cx| {
                levels
                    .map(Site)
                    .filter(|&level| test.as_ref().is_none_or(|test| test.at(cx, Register::Level, level)))
                    .collect()
            })
        }))
    }

    /// Sites picked at random from a region, each at most once.
    ///
    /// Example: `(sites Random (sites Empty) num:2)`
    #[form("sites Random")]
    fn random(b,
        /// The empty sites if left out.
        region: Option<Region>,
        /// 1 if left out.
        #[label("num")] wanted: Option<Int>,
    ) -> Region {
        b.uses(Traits::CHANCE);
        let region = region.map_or_else(|| super::contents::empty(b, None, None), Ok)?;
        Ok(b.region(Reads::CHANCE, move |cx| {
            let all = region.eval(cx);
            let (mut pool, mut picked, size) = (all.clone(), SiteSet::EMPTY, all.len());
            for taken in 0..size.min(wanted.eval_or(cx, 1).max(0) as usize) {
                let place_left = |place| {
                    let site = all.nth(place).filter(|&site| pool.contains(site))?;
                    pool.iter().position(|left| left == site)
                };
                let site = pool.nth(cx.chance.choose_another(size, size - taken, place_left)).unwrap_or(Site::OFF);
                pool.remove(site);
                picked.insert(site);
            }
            picked
        }))
    }
}
