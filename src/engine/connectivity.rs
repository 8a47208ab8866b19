//! The regions that each group touches, kept up to date as sites join, so that a move need not flood the board.
//!
//! This is a cache, not part of the state. It is checked against the real sites on every use.

use crate::bitboard::Reach;
use crate::board::Site;

/// Which sites are next to which, both ways, and which of up to 31 regions each is in.
pub struct Terrain {
    /// `degree` for each site, filled up with one past the last site, so that loops over them are predictable.
    neighbours: Vec<u32>,
    degree: usize,
    regions: Vec<u32>,
    /// The words of all the sites.
    sites: Vec<u64>,
}

impl Terrain {
    pub const MOST_REGIONS: usize = 31;
    const MOST_NEIGHBOURS: usize = 32;
    const FEW_NEIGHBOURS: usize = 6;

    pub fn new(around: &[Box<[Site]>], regions: Vec<u32>, sites: Vec<u64>) -> Option<Self> {
        let degree = around.iter().map(|sites| sites.len()).max().filter(|&most| most <= Self::MOST_NEIGHBOURS)?;
        let degree = degree.max(Self::FEW_NEIGHBOURS);
        let padded = |sites: &[Site], index: usize| sites.get(index).map_or(around.len(), |site| site.index()) as u32;
        let neighbours = around.iter().flat_map(|sites| (0..degree).map(move |index| padded(sites, index))).collect();
        Some(Self { neighbours, degree, regions, sites })
    }

    /// Whether a byte can name each group, and few enough groups can meet at one site.
    #[inline(always)]
    fn is_small(&self) -> bool {
        self.regions.len() < usize::from(u8::MAX) && self.degree <= 8
    }

    #[inline(always)]
    fn around(&self, site: usize) -> &[u32] {
        &self.neighbours[site * self.degree..][..self.degree]
    }
}

/// For a member, the regions that its group touches, and above them those that it does not. 0 for any other site.
type Label = u64;

#[inline(always)]
fn label(regions: u32) -> Label {
    Label::from(regions) | Label::from(!regions) << 32
}

#[inline(always)]
fn lacks_any(label: Label, regions: u32) -> bool {
    (label >> 32) as u32 & regions != 0
}

#[derive(Clone, Default)]
pub struct Forest {
    /// Used in place of all the rest where every one of a few regions must be joined.
    pub reaches: [Reach; Self::FEW_REGIONS],
    members: Vec<u64>,
    /// For each site; or on a small board, for each name.
    labels: Vec<Label>,
    /// On a small board, the name of each site's group; 0 for no member.
    names: Vec<[u8; 32]>,
    /// Room for the sites whose neighbours are yet to be labelled.
    pending: Vec<u32>,
    /// Earned by each use, and spent on starting again. Where sites keep leaving, flooding is cheaper.
    credit: u32,
}

impl Forest {
    pub const FEW_REGIONS: usize = 2;
    const COST_OF_STARTING: u32 = 8;

    /// The regions that the group of a member touches; none if the forest is too stale to be worth using.
    #[inline(always)]
    pub fn regions(&mut self, terrain: &Terrain, members: &[u64], member: Site) -> Option<u32> {
        self.credit = (self.credit + 1).min(8 * Self::COST_OF_STARTING);
        // Usually the member is the one site that is new.
        let (word, bit) = (member.index() / 64, 1 << (member.index() % 64));
        let pairs = self.members.iter().zip(members).enumerate();
        let (mut changes, mut other_changes) = (0, 0);
        for (index, (known, now)) in pairs {
            changes |= known ^ now;
            other_changes |= known ^ now ^ if index == word { bit } else { 0 };
        }
        if other_changes == 0 && !self.labels.is_empty() {
            self.members[word] |= bit;
            return Some(self.join(terrain, member.index()));
        }
        if changes != 0 || self.labels.is_empty() {
            self.catch_up(terrain, members)?;
        }
        let name = self.names.as_flattened().get(member.index()).map_or(member.index(), |&name| name.into());
        Some(self.labels[name] as u32)
    }

    #[inline(never)]
    fn start_again(&mut self, terrain: &Terrain) -> Option<()> {
        self.credit = self.credit.checked_sub(Self::COST_OF_STARTING)?;
        self.pending.resize(terrain.regions.len() + 1, 0);
        self.labels.clear();
        self.labels.resize(terrain.regions.len() + 1, 0);
        self.names.clear();
        self.names.resize(if terrain.is_small() { terrain.regions.len() / 32 + 1 } else { 0 }, [0; 32]);
        self.members.clear();
        self.members.resize(terrain.sites.len(), 0);
        Some(())
    }

    /// It is inlined so as to be compiled with the vector instructions of its caller.
    #[inline(always)]
    fn catch_up(&mut self, terrain: &Terrain, members: &[u64]) -> Option<()> {
        let known = || self.members.iter().zip(members).zip(&terrain.sites);
        if self.labels.is_empty() || known().any(|((known, now), sites)| known & !now & sites != 0) {
            self.start_again(terrain)?;
        }
        for (index, (&now, sites)) in members.iter().zip(&terrain.sites).enumerate() {
            let mut new = now & sites & !std::mem::replace(&mut self.members[index], now);
            while new != 0 {
                self.join(terrain, 64 * index + new.trailing_zeros() as usize);
                new &= new - 1;
            }
        }
        Some(())
    }

    #[inline(always)]
    fn join(&mut self, terrain: &Terrain, site: usize) -> u32 {
        match terrain.degree {
            _ if !terrain.is_small() => self.relabel(terrain, site),
            Terrain::FEW_NEIGHBOURS => self.rename::<{ Terrain::FEW_NEIGHBOURS }>(terrain, site),
            _ => self.rename::<8>(terrain, site),
        }
    }

    /// The groups around a site take its name. One pass over every site, with no branch, beats a search.
    #[inline(always)]
    fn rename<const DEGREE: usize>(&mut self, terrain: &Terrain, site: usize) -> u32 {
        let (around, name, names) = (terrain.around(site), site as u8 + 1, self.names.as_flattened_mut());
        let (mut merged, mut regions) = ([name; DEGREE], terrain.regions[site]);
        for (merged, &next) in merged.iter_mut().zip(around) {
            let theirs = names[next as usize];
            regions |= self.labels[usize::from(theirs)] as u32;
            *merged = std::hint::select_unpredictable(theirs == 0, name, theirs);
        }
        for chunk in &mut self.names {
            for known in chunk {
                let mut is_merged = false;
                for &merged in &merged {
                    is_merged |= *known == merged;
                }
                *known = if is_merged { name } else { *known };
            }
        }
        self.names.as_flattened_mut()[site] = name;
        self.labels[usize::from(name)] = label(regions);
        regions
    }

    /// A site is labelled again only when its group touches one more region.
    #[inline(always)]
    fn relabel(&mut self, terrain: &Terrain, site: usize) -> u32 {
        let (labels, pending) = (self.labels.as_mut_slice(), self.pending.as_mut_slice());
        let mut nearby = 0;
        for &next in terrain.around(site) {
            nearby |= labels[next as usize];
        }
        let regions = nearby as u32 | terrain.regions[site];
        (labels[site], pending[0]) = (label(regions), site as u32);
        let mut waiting = usize::from(lacks_any(nearby, regions));
        while waiting != 0 {
            waiting -= 1;
            for &next in terrain.around(pending[waiting] as usize) {
                let known = &mut labels[next as usize];
                let is_behind = lacks_any(*known, regions);
                *known = std::hint::select_unpredictable(is_behind, label(regions), *known);
                pending[waiting] = next;
                waiting += usize::from(is_behind);
            }
        }
        regions
    }
}
