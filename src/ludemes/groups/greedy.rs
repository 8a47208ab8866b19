//! Ludii's test of whether some sites hold together as one wall.

use crate::ludemes::prelude::*;
use crate::ludemes::regions::set_of;

/// Where a greedy walk from the first of some distinct sites ends, if it visits them all.
///
/// It always takes the first unvisited neighbour and never backtracks, so it can miss a Hamiltonian path.
pub fn end_of_walk<N: IntoIterator<Item = Site>>(
    sites: &[Site],
    mut neighbours: impl FnMut(Site) -> N,
) -> Option<Site> {
    let (&first, rest) = sites.split_first()?;
    let (mut site, mut unvisited) = (first, set_of(rest));
    while !unvisited.is_empty() {
        site = neighbours(site).into_iter().find(|&next| unvisited.contains(next))?;
        unvisited.remove(site);
    }
    Some(site)
}
