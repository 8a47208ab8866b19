//! The number of steps between sites.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::Layer;
use crate::board::{Relation, Site};

/// Distances are remembered on boards with at most this many sites, since they take the square of it.
const REMEMBERED_SITES: usize = 4096;
/// Stands for the distance to a site that cannot be reached.
const UNREACHED: u32 = u32::MAX;

/// The distances from each site, once they have been asked for.
pub type Remembered = Box<[OnceLock<Box<[u32]>>]>;

impl Layer {
    /// The fewest steps from one site to another, if it can be reached.
    pub fn distance(&self, from: Site, to: Site, relation: Relation) -> Option<u32> {
        self.distances(from, relation).get(to.index()).copied().filter(|&distance| distance != UNREACHED)
    }

    /// The sites from `nearest` to `furthest` steps away, in ascending order, as `(sites Distance ..)` finds them.
    ///
    /// Ludii estimates the greatest distance from a site by going through the sites in order and adding one for each
    /// that is further than the estimate. Sites beyond the estimate are never found.
    pub fn at_distance(
        &self,
        from: Site,
        relation: Relation,
        nearest: u32,
        furthest: u32,
    ) -> impl Iterator<Item = Site> {
        let distances = self.distances(from, relation);
        let reached = distances.iter().filter(|&&distance| distance != UNREACHED);
        let horizon = reached.fold(0, |horizon, &distance| horizon + u32::from(distance > horizon));
        let wanted = nearest..=furthest.min(horizon);
        (0..distances.len()).filter(move |&index| wanted.contains(&distances[index])).map(Site::at)
    }

    fn distances(&self, from: Site, relation: Relation) -> Cow<'_, [u32]> {
        if !self.contains(from) {
            return Cow::Borrowed(&[]);
        }
        if self.len() > REMEMBERED_SITES {
            return Cow::Owned(self.distances_from_any(vec![from], relation));
        }
        let by_origin =
            self.distances[relation as usize].get_or_init(|| self.sites().map(|_| OnceLock::new()).collect());
        Cow::Borrowed(by_origin[from.index()].get_or_init(|| self.distances_from_any(vec![from], relation).into()))
    }

    /// For each site, the steps from the nearest of some sites of the board, by breadth-first search.
    /// It is `u32::MAX` where there is no way.
    pub fn distances_from_any(&self, starts: Vec<Site>, relation: Relation) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.len()];
        starts.iter().for_each(|start| distances[start.index()] = 0);
        let (mut queue, mut done) = (starts, 0);
        while let Some(&site) = queue.get(done) {
            for &next in self.related(site, relation) {
                if distances[next.index()] == UNREACHED {
                    distances[next.index()] = distances[site.index()] + 1;
                    queue.push(next);
                }
            }
            done += 1;
        }
        distances
    }
}
