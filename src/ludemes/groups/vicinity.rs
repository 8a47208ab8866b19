//! Spares a search for a ring most of its floods.

use crate::ludemes::prelude::*;

/// The neighbours of a site, most of which have a way out if one of them has.
pub struct Vicinity {
    sites: Box<[Site]>,
    /// For each choice of which are walls, as bits: those whose way out must be looked for.
    doubtful: Box<[u8]>,
}

impl Vicinity {
    pub fn new(layer: &Layer, site: Site, outer: &SiteSet) -> Option<Self> {
        let sites = Some(layer.steps(site, Direction::Adjacent)).filter(|sites| sites.len() <= 8)?;
        let those = |test: &dyn Fn(&Site) -> bool| sites.iter().rfold(0, |bits, site| bits << 1 | u8::from(test(site)));
        let links: Vec<u8> =
            sites.iter().map(|&from| those(&|to| layer.steps(from, Direction::Orthogonal).contains(to))).collect();
        let doubtful = |walls: u8| {
            let (mut settled, mut doubtful) = (those(&|site| outer.contains(*site)), 0);
            loop {
                let mut left = (0..sites.len()).filter(|index| settled >> index & 1 == 0);
                if let Some(follower) = left.clone().find(|&index| links[index] & settled & !walls != 0) {
                    settled |= 1 << follower;
                } else if let Some(leader) = left.clone().find(|index| walls >> index & 1 == 0).or_else(|| left.next())
                {
                    (settled, doubtful) = (settled | 1 << leader, doubtful | 1 << leader);
                } else {
                    return doubtful;
                }
            }
        };
        Some(Self { sites: sites.into(), doubtful: (0..1 << sites.len()).map(|walls| doubtful(walls as u8)).collect() })
    }

    /// The neighbours whose way out must be looked for, given the words of the walls.
    #[inline(always)]
    pub fn doubtful(&self, walls: impl Fn(usize) -> u64) -> impl Iterator<Item = Site> {
        let mut pattern = 0;
        for site in self.sites.iter().rev() {
            pattern = pattern << 1 | walls(site.index() / 64) >> (site.index() % 64) & 1;
        }
        let mut left = self.doubtful[pattern as usize];
        std::iter::from_fn(move || {
            let site = self.sites.get(left.trailing_zeros() as usize).copied();
            left &= left.wrapping_sub(1);
            site
        })
    }
}
