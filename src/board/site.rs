//! Site numbers and the three kinds of element that they count.

use std::fmt;

/// The number of a cell, vertex or edge. Negative numbers name no site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Site(pub i32);

impl Site {
    /// Nowhere: the value of `Off`.
    pub const OFF: Site = Site(-1);
    /// Past the last site of a track: the value of `End`.
    pub const END: Site = Site(-2);

    /// The site as an index. A negative site gives one that is beyond every table.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The site at a place in a table.
    #[inline]
    pub const fn at(index: usize) -> Site {
        Site(index as i32)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The kind of graph element that a site is. Each kind is numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SiteType {
    /// A face of the graph.
    Cell,
    /// A point where edges meet.
    Vertex,
    /// A line between two vertices.
    Edge,
}

impl SiteType {
    /// Every type, in the order of their discriminants.
    pub const ALL: [SiteType; 3] = [SiteType::Cell, SiteType::Vertex, SiteType::Edge];

    /// The type as it is spelt in a description.
    pub const fn name(self) -> &'static str {
        match self {
            SiteType::Cell => "Cell",
            SiteType::Vertex => "Vertex",
            SiteType::Edge => "Edge",
        }
    }
}
