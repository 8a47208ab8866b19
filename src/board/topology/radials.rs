//! Steps continued as far as they go, and paired into lines.

use std::ops::Deref;
use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::table::Table;
use super::{Layer, plane};
use crate::board::Direction::{self, CCW, CW, In, Out, Rotational};
use crate::board::Site;

/// The sharpest bend in a radial: the tangent of 0.25 radians.
const RADIAL_BEND: f64 = 0.255_341_921_221_036_27;
/// The sharpest bend between the two halves of a line: the tangent of 0.1 radians.
const LINE_BEND: f64 = 0.100_334_672_085_450_55;

/// A run of at least two sites, origin first. It reads as a slice.
///
/// Rays along one track share its storage, so a board's rays take space in proportion to its steps.
#[derive(Clone)]
pub struct Ray {
    track: Arc<[Site]>,
    start: u32,
    end: u32,
}

impl Deref for Ray {
    type Target = [Site];

    #[inline]
    fn deref(&self) -> &[Site] {
        &self.track[self.start as usize..self.end as usize]
    }
}

impl<'a> IntoIterator for &'a Ray {
    type Item = &'a Site;
    type IntoIter = std::slice::Iter<'a, Site>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl std::fmt::Debug for Ray {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.deref().fmt(f)
    }
}

/// A step, continued in its direction as far as the board allows.
#[derive(Clone, Debug)]
pub struct Radial {
    /// The name that all its steps share: a group, if a group was asked for.
    pub direction: Direction,
    /// The origin, and then the sites reached.
    pub sites: Ray,
}

/// A radial together with the one that leaves its origin the other way.
#[derive(Clone, Debug)]
pub struct Line {
    /// The half that comes first clockwise from north.
    pub forward: Ray,
    /// The other half, if there is one. There are never more.
    pub opposites: Box<[Ray]>,
}

impl Layer {
    pub(super) fn measure_radials(&self, direction: Direction) -> Table<Radial> {
        let traced = self.trace(direction);
        if direction != Rotational {
            return traced;
        }
        Table::build(self.len(), |site, radials| {
            let mut members = self.rotational_members(site, traced.get(site));
            self.sort_clockwise(site, &mut members);
            radials.extend(members.into_iter().cloned());
        })
    }

    pub(super) fn measure_lines(&self, direction: Direction) -> Table<Line> {
        let traced = (direction == Rotational).then(|| self.trace(direction));
        Table::build(self.len(), |site, lines| {
            let peers = traced.as_ref().map_or_else(|| self.radials(site, direction), |traced| traced.get(site));
            let members = if traced.is_some() { self.rotational_members(site, peers) } else { peers.iter().collect() };
            let (mut kept, mut covered) = (Vec::new(), Vec::<&Radial>::new());
            for radial in members {
                if !covered.iter().any(|opposite| *opposite.sites == *radial.sites) {
                    kept.push(radial);
                    covered.extend(self.opposite(radial, peers));
                }
            }
            if traced.is_some() {
                self.sort_clockwise(site, &mut kept);
            }
            lines.extend(kept.into_iter().map(|radial| Line {
                forward: radial.sites.clone(),
                opposites: self.opposite(radial, peers).map(|other| other.sites.clone()).into_iter().collect(),
            }));
        })
    }

    /// Continues every step in a direction until it ends or would come back to a site.
    fn trace(&self, direction: Direction) -> Table<Radial> {
        let steps = self.step_table(direction);
        let targets = steps.items();
        let origins: Vec<Site> = self.sites().flat_map(|site| steps.span(site).map(move |_| site)).collect();
        let next: Vec<_> = origins.iter().zip(targets).map(|(&from, &to)| self.onward(from, to, direction)).collect();
        let mut continues_another = vec![false; next.len()];
        for &step in next.iter().flatten() {
            continues_another[step] = true;
        }

        // Each chain of steps is written out once, and a window slides along it to give every step its radial.
        // Chains are entered at their heads; the steps left over after that lie on loops.
        let (mut track, mut windows) = (Vec::new(), vec![None; next.len()]);
        let mut last_place = vec![None; self.len()];
        for first in (0..next.len()).filter(|&step| !continues_another[step]).chain(0..next.len()) {
            if windows[first].is_some() {
                continue;
            }
            let mut start = track.len();
            last_place[origins[first].index()] = Some(start);
            track.push(origins[first]);
            let (mut current, mut ahead) = (Some(first), Some(first));
            while let Some(step) = current.filter(|&step| windows[step].is_none()) {
                while let Some(front) = ahead {
                    if track.len() > start + 1 && last_place[targets[front].index()] >= Some(start) {
                        break;
                    }
                    last_place[targets[front].index()] = Some(track.len());
                    track.push(targets[front]);
                    ahead = next[front];
                }
                windows[step] = Some((start as u32, track.len() as u32));
                (start, current) = (start + 1, next[step]);
            }
        }

        let track: Arc<[Site]> = track.into();
        Table::build(self.len(), |site, radials| {
            let rays = windows[steps.span(site)].iter().flatten();
            radials.extend(
                rays.map(|&(start, end)| Radial { direction, sites: Ray { track: Arc::clone(&track), start, end } }),
            );
        })
    }

    /// The step that carries on from another, as a place in the table of steps in that direction.
    fn onward(&self, from: Site, via: Site, direction: Direction) -> Option<usize> {
        let steps = self.step_table(direction);
        if direction.is_rotational() {
            return steps.span(via).next();
        }
        let (step, bend) = plane::least(steps.span(via), |&step| self.bend(from, via, steps.items()[step]))?;
        (bend < RADIAL_BEND).then_some(step)
    }

    /// The radials of `Rotational`: its own and those of its four members, less any that begins another.
    fn rotational_members<'a>(&'a self, site: Site, own: &'a [Radial]) -> Vec<&'a Radial> {
        let borrowed = [In, Out, CW, CCW].into_iter().flat_map(|member| self.radials(site, member));
        let mut members: Vec<&Radial> = own.iter().chain(borrowed).collect();
        for place in (0..members.len()).rev() {
            let radial = members.remove(place);
            if !members.iter().any(|other| other.sites.starts_with(&radial.sites)) {
                members.insert(place, radial);
            }
        }
        members
    }

    /// The first radial that leaves the origin the other way: one of its `peers` in a group, or else any specific one.
    fn opposite<'a>(&'a self, radial: &Radial, peers: &'a [Radial]) -> Option<&'a Radial> {
        let (origin, first) = (radial.sites[0], radial.sites[1]);
        let in_line = |to: Site| self.bend(first, origin, to) < LINE_BEND;
        if !radial.direction.is_specific() {
            return peers.iter().find(|other| in_line(other.sites[1]));
        }
        let reverse = radial.direction.opposite().filter(|reverse| reverse.is_rotational());
        let candidates = self.own_steps(origin).filter_map(|step| {
            let fits = |name: &Direction| name.is_specific() && (Some(*name) == reverse || in_line(step.to));
            Some((step.listed.iter().find(fits)?, step.to))
        });
        let (direction, to) = candidates.min_by_key(|&(direction, _)| direction)?;
        self.radials(origin, direction).iter().find(|other| other.sites[1] == to)
    }

    fn sort_clockwise(&self, site: Site, radials: &mut [&Radial]) {
        sort_by_key(radials, |radial| self.own_steps(site).position(|step| step.to == radial.sites[1]));
    }

    fn bend(&self, a: Site, b: Site, c: Site) -> f64 {
        plane::bend(self.position(a), self.position(b), self.position(c))
    }
}
