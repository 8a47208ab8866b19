//! The questions that can be asked about the sites of one type.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::areas::{self, Area};
use super::derived::Store;
use super::distances::Remembered;
use super::grid::{Bands, Grid};
use super::mesh::Mesh;
use super::phases;
use super::radials::{Line, Radial};
use super::steps::{self, Step};
use super::table::Table;
use crate::board::direction::Directions;
use crate::board::{Direction, Point, Relation, Site, SiteType, Stride};

type PerDirection<T> = [OnceLock<T>; Direction::ALL.len()];
type PerRelation<T> = [OnceLock<T>; Relation::ALL.len()];

/// A way from one node of a graph to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The node that it leads to.
    pub to: Site,
    /// The site that it needs: the edge that it follows, or else that node.
    pub via: Site,
}

/// The sites of one type. Each answer is worked out when it is first needed.
///
/// Every method takes any site, and gives an empty list, `None` or -1 for one that is off the board.
pub struct Layer {
    kind: SiteType,
    mesh: Arc<Mesh>,
    by_ground: bool,
    all_steps: OnceLock<Table<Step>>,
    steps: PerDirection<Table<Site>>,
    radials: PerDirection<Table<Radial>>,
    lines: PerDirection<Table<Line>>,
    sides: PerDirection<Vec<Site>>,
    supported: PerRelation<Vec<Direction>>,
    supported_at: PerRelation<Table<Direction>>,
    pub(super) distances: PerRelation<Remembered>,
    areas: [OnceLock<Vec<Site>>; Area::ALL.len()],
    grid: OnceLock<Grid>,
    phases: OnceLock<Bands>,
    by_label: OnceLock<FxHashMap<String, Site>>,
    links: OnceLock<Table<Link>>,
    next_above: OnceLock<Vec<Option<Site>>>,
    pub(super) derived: Store,
}

fn unset<T, const N: usize>() -> [OnceLock<T>; N] {
    [const { OnceLock::new() }; N]
}

impl Layer {
    pub(super) fn new(mesh: Arc<Mesh>, kind: SiteType, by_ground: bool) -> Layer {
        Layer {
            kind,
            mesh,
            by_ground,
            all_steps: OnceLock::new(),
            steps: unset(),
            radials: unset(),
            lines: unset(),
            sides: unset(),
            supported: unset(),
            supported_at: unset(),
            distances: unset(),
            areas: unset(),
            grid: OnceLock::new(),
            phases: OnceLock::new(),
            by_label: OnceLock::new(),
            links: OnceLock::new(),
            next_above: OnceLock::new(),
            derived: Store::default(),
        }
    }

    /// The number of sites.
    #[inline]
    pub fn len(&self) -> usize {
        self.mesh.len(self.kind)
    }

    /// Whether a site is on the board.
    #[inline]
    pub fn contains(&self, site: Site) -> bool {
        site.index() < self.len()
    }

    /// Every site, in ascending order.
    pub fn sites(&self) -> impl Iterator<Item = Site> + Clone + use<> {
        self.mesh.sites(self.kind)
    }

    /// A vertex, the middle of an edge, or the mean of a cell's vertices. Off the board, the origin.
    pub fn position(&self, site: Site) -> Point {
        self.mesh.points(self.kind).get(site.index()).copied().unwrap_or(Point::ORIGIN)
    }

    /// The sites one step away in a direction, clockwise from north.
    #[inline]
    pub fn steps(&self, site: Site, direction: Direction) -> &[Site] {
        self.step_table(direction).get(site)
    }

    /// The radials from a site in a direction, clockwise from north.
    #[inline]
    pub fn radials(&self, site: Site, direction: Direction) -> &[Radial] {
        self.radials[direction as usize].get_or_init(|| self.measure_radials(direction)).get(site)
    }

    /// The lines through a site in a direction: its radials, with those that oppose each other paired up.
    #[inline]
    pub fn lines(&self, site: Site, direction: Direction) -> &[Line] {
        self.lines[direction as usize].get_or_init(|| self.measure_lines(direction)).get(site)
    }

    /// The neighbours of a site, clockwise from north.
    #[inline]
    pub fn related(&self, site: Site, relation: Relation) -> &[Site] {
        self.steps(site, relation.direction())
    }

    /// The number of nodes in the graph of these sites. Those of edges are the vertices.
    pub fn nodes(&self) -> usize {
        self.mesh.len(if self.kind == SiteType::Edge { SiteType::Vertex } else { self.kind })
    }

    /// The links from one of those nodes, in ascending order.
    #[inline]
    pub fn links(&self, node: Site) -> &[Link] {
        let fill = |node, all: &mut Vec<Link>| {
            let first = all.len();
            if self.kind == SiteType::Edge {
                all.extend(self.mesh.edges_at(node).map(|via| Link { to: self.mesh.other_end(via, node), via }));
            } else {
                all.extend(self.related(node, Relation::Adjacent).iter().map(|&to| Link { to, via: to }));
            }
            all[first..].sort_unstable();
        };
        self.links.get_or_init(|| Table::build(self.nodes(), fill)).get(node)
    }

    /// The later sites at the same spot of the plane, which on a pyramid are those straight above.
    #[inline]
    pub fn above(&self, site: Site) -> impl Iterator<Item = Site> {
        let next_above = self.next_above.get_or_init(|| {
            let (mut next_above, mut lowest) = (vec![None; self.len()], FxHashMap::default());
            for site in (0..self.len()).rev().map(Site::at) {
                // Adding zero makes the two zeros one.
                let spot = [self.position(site).x, self.position(site).y].map(|place| (place + 0.0).to_bits());
                next_above[site.index()] = lowest.insert(spot, site);
            }
            next_above
        });
        std::iter::successors(Some(site), |site| *next_above.get(site.index())?).skip(1)
    }

    /// The specific directions in which any site has such a neighbour. Those of the compass run clockwise from north.
    pub fn supported(&self, relation: Relation) -> &[Direction] {
        self.supported[relation as usize].get_or_init(|| {
            let mut found: Vec<Direction> = self.facings(self.sites(), relation).collect();
            sort_by_key(&mut found, |direction| direction.rank());
            found.into_iter().map(as_listed).collect()
        })
    }

    /// The specific directions in which one site has such a neighbour, in the order of its steps.
    pub fn supported_at(&self, site: Site, relation: Relation) -> &[Direction] {
        let measure =
            || Table::build(self.len(), |site, all| all.extend(self.facings([site], relation).map(as_listed)));
        self.supported_at[relation as usize].get_or_init(measure).get(site)
    }

    /// Where a walk ends, unless it leaves the board. A turn is to the next orthogonal direction of the whole board.
    pub fn walk(&self, from: Site, facing: Direction, strides: &[Stride]) -> Option<Site> {
        let turns = self.supported(Relation::Orthogonal);
        let (mut site, mut facing) = (from, facing);
        for stride in strides {
            match stride {
                Stride::F => site = *self.steps(site, facing).last()?,
                Stride::L => facing = facing.left_among(turns)?,
                Stride::R => facing = facing.right_among(turns)?,
            }
        }
        self.contains(site).then_some(site)
    }

    /// The sites of an area, in ascending order.
    pub fn area(&self, area: Area) -> &[Site] {
        self.areas[area as usize].get_or_init(|| areas::area(&self.mesh, self.kind, area))
    }

    /// The sites along a side, in ascending order. Only the eight main points of the compass name sides.
    pub fn side(&self, direction: Direction) -> &[Site] {
        self.sides[direction as usize].get_or_init(|| areas::side(&self.mesh, self.kind, direction))
    }

    /// The row of a site, from 0 at the bottom.
    #[inline]
    pub fn row(&self, site: Site) -> i32 {
        self.grid().rows.number(site)
    }

    /// The column of a site, from 0 on the left.
    #[inline]
    pub fn column(&self, site: Site) -> i32 {
        self.grid().columns.number(site)
    }

    /// The height of a site, from 0 on the ground. Descriptions call it the layer.
    #[inline]
    pub fn level(&self, site: Site) -> i32 {
        self.grid().levels.number(site)
    }

    /// The colour of a site, from 0.
    #[inline]
    pub fn phase(&self, site: Site) -> i32 {
        self.colouring().number(site)
    }

    /// The sites of each row.
    pub fn rows(&self) -> &[Vec<Site>] {
        &self.grid().rows.members
    }

    /// The sites of each column.
    pub fn columns(&self) -> &[Vec<Site>] {
        &self.grid().columns.members
    }

    /// The sites at each height.
    pub fn levels(&self) -> &[Vec<Site>] {
        &self.grid().levels.members
    }

    /// The sites of each colour. There are always six lists, and some are empty.
    pub fn phases(&self) -> &[Vec<Site>] {
        &self.colouring().members
    }

    /// The coordinate of a site, such as `C3`, or `C3/1` on a board with levels. An edge goes by its number.
    pub fn label(&self, site: Site) -> &str {
        self.grid().labels.get(site.index()).map_or("", String::as_str)
    }

    /// The first site with a label.
    pub fn find_label(&self, label: &str) -> Option<Site> {
        let last_to_first = || (0..self.len()).rev().map(Site::at).map(|site| (self.label(site).to_owned(), site));
        self.by_label.get_or_init(|| last_to_first().collect()).get(label).copied()
    }

    #[inline]
    pub(super) fn step_table(&self, direction: Direction) -> &Table<Site> {
        self.steps[direction as usize].get_or_init(|| {
            Table::build(self.len(), |site, all| {
                all.extend(self.own_steps(site).filter(|step| step.listed.contains(direction)).map(|step| step.to));
            })
        })
    }

    /// The steps from a site to others of its type.
    pub(super) fn own_steps(&self, site: Site) -> impl Iterator<Item = &Step> {
        self.all_steps().get(site).iter().filter(|step| step.kind == self.kind)
    }

    /// The specific names of the steps from some sites, each once.
    fn facings(&self, sites: impl IntoIterator<Item = Site>, relation: Relation) -> impl Iterator<Item = Direction> {
        let steps = sites.into_iter().flat_map(|site| self.own_steps(site));
        let names =
            steps.filter(move |step| step.listed.contains(relation.direction())).flat_map(|step| step.names.iter());
        let mut seen = Directions::default();
        names.filter(move |&name| name.is_specific() && seen.insert(name))
    }

    fn all_steps(&self) -> &Table<Step> {
        self.all_steps.get_or_init(|| steps::measure(&self.mesh, self.kind))
    }

    #[inline]
    fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| Grid::measure(&self.mesh, self.kind, self.by_ground))
    }

    #[inline]
    fn colouring(&self) -> &Bands {
        self.phases.get_or_init(|| phases::measure(&self.mesh, self.kind))
    }
}

/// Ludii goes `DSW` whenever it takes `DNW` from a list of supported directions.
fn as_listed(direction: Direction) -> Direction {
    if direction == Direction::DNW { Direction::DSW } else { direction }
}
