//! The colouring of a board, as in the light and dark squares of chess.

use std::collections::VecDeque;

use super::grid::Bands;
use super::mesh::Mesh;
use crate::board::{Site, SiteType};

/// The phases that rules may ask about, even if no site has them.
const PHASES: usize = 6;
/// The colour of a site whose neighbours have all four of the others.
const SPARE_COLOUR: u32 = 4;

/// A greedy colouring. It spreads breadth first but, much as in DSatur, it turns at once to a site that has neighbours
/// of two colours, and so the fewest choices.
pub fn measure(mesh: &Mesh, kind: SiteType) -> Bands {
    let mut colours: Vec<Option<u32>> = vec![None; mesh.len(kind)];
    // For each site, a bit for each colour among its neighbours.
    let mut taken = vec![0u8; mesh.len(kind)];
    let (mut urgent, mut waiting, mut unreached) = (Vec::<Site>::new(), VecDeque::new(), mesh.sites(kind));
    while let Some(site) = urgent.pop().or_else(|| waiting.pop_front()).or_else(|| unreached.next()) {
        if colours[site.index()].is_some() {
            continue;
        }
        let colour = taken[site.index()].trailing_ones().min(SPARE_COLOUR);
        colours[site.index()] = Some(colour);
        for neighbour in mesh.neighbours(kind, site).into_iter().filter(|other| colours[other.index()].is_none()) {
            let taken = &mut taken[neighbour.index()];
            *taken |= 1 << colour;
            if taken.count_ones() > 1 {
                urgent.push(neighbour);
            } else {
                waiting.push_back(neighbour);
            }
        }
    }
    Bands::new(colours.into_iter().flatten().map(|colour| colour as i32).collect(), PHASES)
}
