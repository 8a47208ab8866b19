//! The colouring of a board, as in the light and dark squares of chess.

use std::collections::VecDeque;

use super::grid::Bands;
use super::mesh::Mesh;
use crate::board::{Site, SiteType};

/// The colour of a site whose neighbours have all those before it.
const LAST_RESORT: u32 = 4;
/// How many phases a board lists, used or not.
const LISTED: usize = 6;

/// Gives each site the first colour that no neighbour has, working outwards and taking hemmed-in sites first.
pub fn measure(mesh: &Mesh, kind: SiteType) -> Bands {
    let mut phases = vec![-1; mesh.len(kind)];
    let taken = |phases: &[i32], site: Site| {
        let colours = mesh.neighbours(kind, site).into_iter().map(|other| phases[other.index()]);
        colours.filter(|&phase| phase >= 0).fold(0u8, |taken, phase| taken | 1 << phase)
    };
    let mut queue = VecDeque::new();
    for start in mesh.sites(kind) {
        queue.push_back(start);
        while let Some(site) = queue.pop_front() {
            if phases[site.index()] >= 0 {
                continue;
            }
            phases[site.index()] = taken(&phases, site).trailing_ones().min(LAST_RESORT) as i32;
            for other in mesh.neighbours(kind, site).into_iter().filter(|other| phases[other.index()] < 0) {
                if taken(&phases, other).count_ones() > 1 {
                    queue.push_front(other);
                } else {
                    queue.push_back(other);
                }
            }
        }
    }
    Bands::new(phases, LISTED)
}
