//! Where each primitive move may go.

use tiny_sort::stable::sort;

use super::bound::{Bounded, Bounder};
use super::capacity::{Bucket, Capacity, slot};
use super::values::Known;
use crate::board::{Direction, Site};
use crate::engine::Traits;
use crate::ir::{
    Add, Bool, Dependence, Directions, Hop, Int, Leap, Reads, Region, RegionOp, Select, Shoot, SiteOrSites, Slide,
    Stance, Step, Transfer,
};
use crate::state::{Register, SiteSet, Slot, Space};

/// The ways that a large piece can face, for each of its walks.
const POSES_PER_WALK: usize = 4;

impl<'a> Bounder<'a> {
    pub(super) fn slot(&self, space: Space, site: Site) -> Slot {
        slot(self.layout, space.site_type, site)
    }

    fn add_pair(&mut self, out: &mut Capacity, [from, to]: [(Space, Site); 2], moves: usize) {
        self.values.work -= 1;
        out.add(Bucket::pair(self.slot(from.0, from.1), self.slot(to.0, to.1)), moves);
    }

    /// The sites of a space that a number may name.
    pub(super) fn site(&mut self, space: Space, site: &Int, known: Known) -> SiteSet {
        let mut sites = match self.values.number(site, known) {
            Some(numbers) => numbers.into_iter().map(Site).filter(|&site| space.has(site)).collect(),
            None => SiteSet::below(self.values.site_bound()),
        };
        sites.retain(|site| space.has(site));
        sites
    }

    fn region(&mut self, space: Space, region: &Region, known: Known) -> SiteSet {
        let mut sites = self.values.sites(region, known).unwrap_or_else(|| SiteSet::below(self.values.site_bound()));
        self.values.work -= sites.len() as i64;
        sites.retain(|site| space.has(site));
        sites
    }

    pub(super) fn place(&mut self, space: Space, place: &SiteOrSites, known: Known) -> SiteSet {
        match place {
            SiteOrSites::Site(site) => self.site(space, site, known),
            SiteOrSites::Sites(sites) => self.region(space, sites, known),
        }
    }

    /// So many moves on each site of a place that may pass a test of `(to)`.
    pub(super) fn on_each(
        &mut self,
        out: &mut Capacity,
        (space, place): (Space, &SiteOrSites),
        test: Option<&Bool>,
        known: Known,
        moves: usize,
    ) {
        for site in &self.place(space, place, known) {
            if self.values.may_hold(test, known.with(Register::To, site.0)) {
                self.add_pair(out, [(space, site); 2], moves);
            }
        }
        // A piece may be added to a site that does not exist.
        let strays = match place {
            SiteOrSites::Site(site) => {
                let numbers = self.values.number(site, known);
                usize::from(numbers.is_none_or(|numbers| numbers.iter().any(|&site| !space.has(Site(site)))))
            }
            SiteOrSites::Sites(sites) => {
                sites.as_constant().map_or(0, |sites| sites.iter().filter(|&site| !space.has(site)).count())
            }
        };
        out.add(Bucket::ANY, moves.saturating_mul(strays));
    }

    fn poses(&self) -> usize {
        let walks = self.values.cx.equipment().pieces.iter().map(|piece| piece.walks.len());
        (POSES_PER_WALK * walks.max().unwrap_or(0)).max(1)
    }

    pub(super) fn add(&mut self, out: &mut Capacity, add: &Add, known: Known) {
        let known = if add.pieces.len() > 1 { known.without(Reads::FROM | Reads::TO) } else { known };
        let (poses, test) = if add.has_large { (self.poses(), None) } else { (1, Some(&add.test)) };
        let test = test.filter(|test| add.effect.is_none() || !test.reads().contains(Reads::FROM));
        self.on_each(out, (add.space, &add.place), test, known, add.pieces.len() * poses);
    }

    pub(super) fn select(&mut self, out: &mut Capacity, select: &Select, known: Known) {
        let [from_space, to_space] = select.spaces;
        for from in &self.region(from_space, &select.starts, known) {
            let known = known.with(Register::From, from.0).with(Register::To, from.0);
            match &select.ends {
                _ if !self.values.may_hold(Some(&select.start_test), known) => {}
                None => self.add_pair(out, [(from_space, from); 2], 1),
                Some((ends, _)) if self.is_unknown_site(ends, known) => {
                    out.add(Bucket::from_site(self.slot(from_space, from)), 1);
                }
                Some((ends, test)) => self.pairs(out, (from_space, from), (to_space, ends), Some(test), known),
            }
        }
    }

    /// Whether a region is one site, of which nothing is known. Its move then needs one id, and not one for each site.
    fn is_unknown_site(&mut self, region: &Region, known: Known) -> bool {
        match region.op() {
            RegionOp::Only(site) => self.values.number(site, known).is_none(),
            RegionOp::Intersection(parts) => parts.iter().any(|part| self.is_unknown_site(part, known)),
            _ => false,
        }
    }

    fn pairs(
        &mut self,
        out: &mut Capacity,
        from: (Space, Site),
        (space, ends): (Space, &Region),
        test: Option<&Bool>,
        known: Known,
    ) {
        for to in &self.region(space, ends, known) {
            if self.values.may_hold(test, known.with(Register::To, to.0)) {
                self.add_pair(out, [from, (space, to)], 1);
            }
        }
    }

    pub(super) fn transfer(&mut self, out: &mut Capacity, transfer: &Transfer, known: Known) -> Bounded<()> {
        let [from_space, to_space] = transfer.spaces;
        let turns = match &transfer.rotations {
            Some(rotations) => {
                self.values.members(rotations, known).ok_or_else(|| self.unbounded(transfer.origin))?.len()
            }
            None => 1,
        };
        let starts = self.place(from_space, &transfer.starts, known);
        // Among several starts, `(to)` stays on the last target of the one before.
        let known = if transfer.starts.as_site().is_some() { known } else { known.without(Reads::TO) };
        for from in &starts {
            let (known, start, mut own) = (known.with(Register::From, from.0), (from_space, from), Capacity::default());
            match &transfer.ends {
                _ if !self.values.may_hold(transfer.start_test.as_ref(), known) => {}
                _ if transfer.has_large => {
                    let moves = self.poses().max(turns);
                    to_space.sites().for_each(|to| self.add_pair(out, [start, (to_space, to)], moves));
                }
                SiteOrSites::Sites(ends) => {
                    self.pairs(&mut own, start, (to_space, ends), transfer.end_test.as_ref(), known)
                }
                SiteOrSites::Site(end) => match self.values.number(end, known) {
                    Some(ends) => {
                        let ends = ends.into_iter().map(Site).filter(|&to| to_space.has(to));
                        ends.for_each(|to| self.add_pair(&mut own, [start, (to_space, to)], 1));
                    }
                    None => own.add(Bucket::from_site(self.slot(from_space, from)), 1),
                },
            }
            out.add_all(own, turns);
            self.check_work(transfer.origin)?;
        }
        Ok(())
    }

    /// All the directions that a rule may take from a site.
    fn directions(&mut self, directions: &Directions, stance: Stance, known: Known) -> Vec<Direction> {
        if let Some((test, [yes, no])) = directions.choice.as_deref() {
            let sides = self.values.sides(test, known, [yes, no]);
            return sides.into_iter().flat_map(|side| self.directions(side, stance, known)).collect();
        }
        let is_upright = !self.values.cx.rules.has(Traits::ROTATION);
        let stance = match (directions.dependence, known.piece) {
            (Dependence::Site, _) => Some(stance),
            (Dependence::Facing, Some((site, piece))) if site == stance.site && is_upright => {
                Some(Stance { piece: Some(piece), rotation: Some(0), ..stance })
            }
            _ => None,
        };
        let listed =
            stance.and_then(|stance| self.values.run(Reads::NOTHING, known, |cx| directions.resolve(cx, stance)));
        listed.map_or_else(|| Direction::ALL.to_vec(), |listed| listed.to_vec())
    }

    /// The different lines from a site, each without the site itself.
    pub(super) fn rays(&mut self, space: Space, from: Site, directions: &Directions, known: Known) -> Vec<&'a [Site]> {
        let stance = Stance::at(space, from);
        let (layer, directions) = (stance.layer(&self.values.cx), self.directions(directions, stance, known));
        let radials = directions.into_iter().flat_map(|direction| layer.radials(from, direction));
        let mut rays: Vec<&[Site]> = radials.map(|radial| &radial.sites[1..]).collect();
        self.values.work -= rays.len() as i64;
        sort(&mut rays);
        rays.dedup();
        rays
    }

    fn neighbours(&mut self, space: Space, from: Site, directions: &Directions, known: Known) -> SiteSet {
        let stance = Stance::at(space, from);
        let (layer, directions) = (stance.layer(&self.values.cx), self.directions(directions, stance, known));
        directions.into_iter().flat_map(|direction| layer.steps(from, direction)).copied().collect()
    }

    /// The sites of the board that a rule may set off from.
    fn starts(&mut self, space: Space, start: &Int, test: &Option<Bool>, known: Known) -> SiteSet {
        let mut starts = self.site(space, start, known);
        starts.retain(|from| {
            space.is_on_board(from) && self.values.may_hold(test.as_ref(), known.with(Register::From, from.0))
        });
        starts
    }

    pub(super) fn step(&mut self, out: &mut Capacity, step: &Step, known: Known) {
        let space = step.carry.space;
        for from in &self.starts(space, &step.start, &step.start_test, known) {
            for to in &self.neighbours(space, from, &step.directions, known) {
                if self
                    .values
                    .may_hold(Some(&step.end_test), known.with(Register::From, from.0).with(Register::To, to.0))
                {
                    self.add_pair(out, [(space, from), (space, to)], 1);
                }
            }
        }
    }

    pub(super) fn leap(&mut self, out: &mut Capacity, leap: &Leap, known: Known) {
        let space = leap.carry.space;
        for from in &self.site(space, &leap.start, known) {
            self.pairs(
                out,
                (space, from),
                (space, &leap.ends),
                Some(&leap.end_test),
                known.with(Register::From, from.0),
            );
        }
    }

    pub(super) fn slide(&mut self, out: &mut Capacity, slide: &Slide, known: Known) {
        let space = slide.rule.carry.space;
        for from in &self.starts(space, &slide.start, &slide.start_test, known) {
            let inside = known.with(Register::From, from.0);
            let (least, most) = (self.values.extent(&slide.range, known).0, self.values.most(&slide.range.max, inside));
            for ray in self.rays(space, from, &slide.directions, inside) {
                let ends = (1..=most).zip(ray).filter(|&(distance, _)| distance >= least);
                ends.for_each(|(_, &to)| self.add_pair(out, [(space, from), (space, to)], 1));
            }
        }
    }

    pub(super) fn hop(&mut self, out: &mut Capacity, hop: &Hop, known: Known) {
        let space = hop.carry.space;
        let (least, most) = hop.range.as_ref().map_or((1, 1), |range| self.values.extent(range, known));
        let [before, after] =
            [&hop.before, &hop.after].map(|gap| gap.as_ref().map_or(0, |gap| self.values.most(gap, known).max(0)));
        let (least, reach) = (least.max(0), before.saturating_add(most).saturating_add(after));
        for from in &self.starts(space, &hop.start, &hop.start_test, known) {
            if least == 0 {
                let steps = self.neighbours(space, from, &hop.directions, known);
                steps.iter().for_each(|to| self.add_pair(out, [(space, from), (space, to)], 1));
            }
            for ray in self.rays(space, from, &hop.directions, known) {
                for (passed, &to) in (0..=reach).zip(ray).skip(least as usize) {
                    // A landing is listed once for each length of hurdle that may lead to it.
                    let lengths = if hop.is_exact { 0 } else { passed.min(most).saturating_sub(least).clamp(0, after) };
                    self.add_pair(out, [(space, from), (space, to)], 1 + lengths as usize);
                }
            }
        }
    }

    pub(super) fn shoot(&mut self, out: &mut Capacity, shoot: &Shoot, known: Known) {
        let (space, directions, mut widest) = (shoot.space, shoot.direction.into(), Capacity::default());
        for from in &self.starts(space, &shoot.start, &None, known) {
            let (rays, mut own) = (self.rays(space, from, &directions, known), Capacity::default());
            rays.into_iter().flatten().for_each(|&to| self.add_pair(&mut own, [(space, to); 2], 1));
            widest.allow(own);
        }
        out.add_all(widest, 1);
    }
}
