//! Connected groups that are kept up to date as sites join them, so that a move need not flood the board.
//!
//! A forest is a cache, not part of the state. It is checked against the real sites on every use.

use crate::board::Site;

/// Which sites are next to which, both ways, and which of up to 32 regions each is in.
pub struct Terrain {
    pub neighbours: Vec<Box<[Site]>>,
    pub regions: Vec<u32>,
    /// The words of all the sites.
    pub sites: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    /// At a root, the regions that its group has a site of.
    regions: u32,
}

#[derive(Clone, Default)]
pub struct Forest {
    members: Vec<u64>,
    nodes: Vec<Node>,
    /// Earned by each use, and spent on starting again. Where sites keep leaving, flooding is cheaper.
    credit: u32,
}

impl Forest {
    const COST_OF_STARTING: u32 = 8;

    /// The regions that the group of a member touches; none if the forest is too stale to be worth using.
    #[inline(always)]
    pub fn regions(&mut self, terrain: &Terrain, members: &[u64], member: Site) -> Option<u32> {
        self.credit = (self.credit + 1).min(8 * Self::COST_OF_STARTING);
        let lost = self.members.iter().zip(members).fold(0, |lost, (known, now)| lost | known & !now);
        if lost != 0 || self.nodes.is_empty() {
            self.start_again(terrain)?;
        }
        for (index, (now, site)) in members.iter().zip(&terrain.sites).enumerate() {
            let mut new = now & site & !self.members[index];
            while new != 0 {
                self.join(terrain, 64 * index + new.trailing_zeros() as usize);
                new &= new - 1;
            }
        }
        let root = root(&mut self.nodes, member.index());
        Some(self.nodes[root].regions)
    }

    #[cold]
    fn start_again(&mut self, terrain: &Terrain) -> Option<()> {
        self.credit = self.credit.checked_sub(Self::COST_OF_STARTING)?;
        self.nodes.resize(terrain.regions.len(), Node::default());
        self.members.clear();
        self.members.resize(terrain.sites.len(), 0);
        Some(())
    }

    #[inline(always)]
    fn join(&mut self, terrain: &Terrain, site: usize) {
        let (members, nodes) = (self.members.as_mut_slice(), self.nodes.as_mut_slice());
        let (mut top, mut regions) = (site, terrain.regions[site]);
        for next in terrain.neighbours[site].iter().map(|next| next.index()) {
            if members[next / 64] >> (next % 64) & 1 != 0 {
                let other = root(nodes, next);
                regions |= nodes[other].regions;
                nodes[top].parent = other as u32;
                top = other;
            }
        }
        nodes[top] = Node { parent: top as u32, regions };
        members[site / 64] |= 1 << (site % 64);
    }
}

#[inline(always)]
fn root(nodes: &mut [Node], site: usize) -> usize {
    let mut root = nodes[site].parent as usize;
    while nodes[root].parent as usize != root {
        root = nodes[root].parent as usize;
    }
    nodes[site].parent = root as u32;
    root
}
