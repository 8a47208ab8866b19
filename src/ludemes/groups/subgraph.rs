//! The part of the board's graph that a player has claimed.

use smallvec::{SmallVec, smallvec};

use crate::ludemes::prelude::*;

/// Some of the links between vertices, or between cells. It is a view of the board, and costs nothing to make.
pub struct Subgraph<'a> {
    layer: &'a Layer,
    sites: &'a SiteSet,
}

/// One item for each node, on the stack for a small graph.
type PerNode<T> = SmallVec<[T; 32]>;

/// The two vertices of an edge.
pub fn ends(cx: &Cx<'_>, edge: Site) -> Option<[Site; 2]> {
    cx.equipment().topology.incident(SiteType::Edge, edge, SiteType::Vertex).try_into().ok()
}

impl<'a> Subgraph<'a> {
    /// Every vertex, and these edges; or else every site of the type, and the steps onto these.
    pub fn new<'r: 'a>(cx: &mut Cx<'r>, on: SiteType, sites: &'a SiteSet, origin: &Origin) -> Option<Self> {
        let layer = cx.equipment().topology.layer(on);
        cx.spend(layer.nodes(), origin).then_some(Self { layer, sites })
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Site> + use<> {
        (0..self.layer.nodes()).map(Site::at)
    }

    /// In ascending order.
    #[inline]
    pub fn neighbours(&self, node: Site) -> impl Iterator<Item = Site> {
        self.layer.links(node).iter().filter(|link| self.sites.contains(link.via)).map(|link| link.to)
    }

    pub fn leads(&self, from: Site, to: Site) -> bool {
        self.neighbours(from).any(|next| next == to)
    }

    #[inline]
    pub fn degree(&self, node: Site) -> usize {
        self.neighbours(node).count()
    }

    /// Each node that `root` reaches, breadth first, with the node that it was reached from.
    pub fn tree(&self, root: Site) -> PerNode<(Site, Site)> {
        let (mut found, mut seen, mut done) = (PerNode::from_slice(&[(root, Site::OFF)]), SiteSet::only(root), 0);
        while let Some(&(node, _)) = found.get(done) {
            for next in self.neighbours(node) {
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
        let mut place: PerNode<usize> = smallvec![usize::MAX; self.layer.nodes()];
        tree.iter().enumerate().for_each(|(index, (node, _))| place[node.index()] = index);
        // Each link outside the tree closes a cycle, whose nodes merge into the one nearest the root.
        let mut merged_into: PerNode<usize> = (0..tree.len()).collect();
        let leader = |merged_into: &mut [usize], mut index: usize| {
            while merged_into[index] != index {
                merged_into[index] = merged_into[merged_into[index]];
                index = merged_into[index];
            }
            index
        };
        for (index, &(node, parent)) in tree.iter().enumerate() {
            for other in self.neighbours(node).filter(|&other| other != parent).map(|other| place[other.index()]) {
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
        for length in 0..self.layer.nodes() {
            let mut onward = self.neighbours(current).filter(move |&next| next != previous);
            match (onward.next(), onward.next()) {
                (None, _) => return Some(length),
                (Some(next), None) if next != behind => (previous, current) = (current, next),
                _ => break,
            }
        }
        None
    }
}
