//! The part of the board's graph that a player has claimed.

use smallvec::SmallVec;

use super::flood::SiteList;
use crate::ludemes::prelude::*;

/// Some of the links between vertices, or between cells.
pub struct Subgraph {
    /// For each node, in ascending order.
    neighbours: Vec<SmallVec<[Site; 6]>>,
}

/// The two vertices of an edge.
pub fn ends(cx: &Cx<'_>, edge: Site) -> Option<[Site; 2]> {
    cx.equipment().topology.incident(SiteType::Edge, edge, SiteType::Vertex).try_into().ok()
}

impl Subgraph {
    fn new(cx: &mut Cx<'_>, nodes: SiteType, links: impl Iterator<Item = [Site; 2]>, origin: &Origin) -> Self {
        let mut neighbours = vec![SmallVec::<[Site; 6]>::new(); cx.equipment().topology.layer(nodes).len()];
        if cx.spend(neighbours.len(), origin) {
            links.for_each(|[from, to]| neighbours[from.index()].push(to));
        }
        neighbours.iter_mut().for_each(|list| list.sort_unstable());
        Self { neighbours }
    }

    /// Every vertex, and these edges.
    pub fn of_edges(cx: &mut Cx<'_>, edges: &SiteSet, origin: &Origin) -> Self {
        let topology = &cx.equipment().topology;
        let ends =
            edges.iter().filter_map(|edge| topology.incident(SiteType::Edge, edge, SiteType::Vertex).try_into().ok());
        Self::new(cx, SiteType::Vertex, ends.flat_map(|[a, b]: [Site; 2]| [[a, b], [b, a]]), origin)
    }

    /// Every site of a type, and the steps onto these.
    pub fn of_sites(cx: &mut Cx<'_>, on: SiteType, sites: &SiteSet, origin: &Origin) -> Self {
        let layer = cx.equipment().topology.layer(on);
        let steps =
            layer.sites().flat_map(|from| layer.related(from, Relation::Adjacent).iter().map(move |&to| [from, to]));
        Self::new(cx, on, steps.filter(|step| sites.contains(step[1])), origin)
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Site> + use<> {
        (0..self.neighbours.len()).map(Site::at)
    }

    pub fn neighbours(&self, node: Site) -> &[Site] {
        self.neighbours.get(node.index()).map_or(&[], |list| list)
    }

    pub fn degree(&self, node: Site) -> usize {
        self.neighbours(node).len()
    }

    /// Each node that `root` reaches, breadth first, with the node that it was reached from.
    pub fn tree(&self, root: Site) -> Vec<(Site, Site)> {
        let (mut found, mut seen, mut done) = (vec![(root, Site::OFF)], SiteSet::only(root), 0);
        while let Some(&(node, _)) = found.get(done) {
            for &next in self.neighbours(node) {
                if !seen.contains(next) {
                    seen.insert(next);
                    found.push((next, node));
                }
            }
            done += 1;
        }
        found
    }

    /// The nodes that share a cycle, or a chain of cycles, with `root`; itself included.
    pub fn cycles_through(&self, root: Site) -> SiteSet {
        let tree = self.tree(root);
        let mut place = vec![usize::MAX; self.neighbours.len()];
        tree.iter().enumerate().for_each(|(index, (node, _))| place[node.index()] = index);
        // Each link outside the tree closes a cycle, whose nodes merge into the one nearest the root.
        let mut merged_into: Vec<usize> = (0..tree.len()).collect();
        let leader = |merged_into: &mut [usize], mut index: usize| {
            while merged_into[index] != index {
                merged_into[index] = merged_into[merged_into[index]];
                index = merged_into[index];
            }
            index
        };
        for (index, &(node, parent)) in tree.iter().enumerate() {
            for other in
                self.neighbours(node).iter().filter(|&&other| other != parent).map(|other| place[other.index()])
            {
                let mut pair = [index, other].map(|index| leader(&mut merged_into, index));
                while other < index && pair[0] != pair[1] {
                    let later = pair[0].max(pair[1]);
                    merged_into[later] = place[tree[later].1.index()];
                    pair = pair.map(|index| leader(&mut merged_into, index));
                }
            }
        }
        (0..tree.len()).filter(|&index| leader(&mut merged_into, index) == 0).map(|index| tree[index].0).collect()
    }

    /// How many links lead on from `node`, away from `behind`, unless they fork or come back to it.
    pub fn arm(&self, behind: Site, node: Site) -> Option<usize> {
        let (mut previous, mut current) = (behind, node);
        for length in 0..self.neighbours.len() {
            let onward: SiteList = self.neighbours(current).iter().copied().filter(|&next| next != previous).collect();
            match onward[..] {
                [] => return Some(length),
                [next] if next != behind => (previous, current) = (current, next),
                _ => break,
            }
        }
        None
    }
}
