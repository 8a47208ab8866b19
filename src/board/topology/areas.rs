//! The named parts of a board: its rim, corners, sides and centre.

use super::mesh::Mesh;
use super::outline::{self, Boundary};
use super::plane::{self, Extent};
use crate::board::SiteType::{self, Cell, Edge, Vertex};
use crate::board::direction::{Directions, named};
use crate::board::{Direction, Point, Site};

named! {
    /// A part of the board that is found by measuring it. `Major` and `Minor` hold only cells,
    /// and those from `Axial` on only edges.
    Area {
        Top Bottom Left Right Centre Corners ConvexCorners ConcaveCorners Inner Outer Perimeter Major Minor
        Axial Horizontal Vertical Angled Slash Slosh
    }
}

/// How near to the furthest site another must be to count as top, bottom, left or right.
const EXTREME_TOLERANCE: f64 = 0.01;
/// From this many sites on, only the corners decide the centre.
const MANY_SITES: usize = 100;
/// Sums of squared distances that differ by less are equal.
const CENTRE_TOLERANCE: f64 = 0.0001;
/// Ludii finds no centre on a board so large that every such sum is greater.
const CENTRE_LIMIT: f64 = 1e6;

/// Where one element lies on the outline.
#[derive(Clone, Copy, Default)]
struct Mark {
    rim: bool,
    convex: bool,
    concave: bool,
    sides: Directions,
}

impl Mark {
    fn is_corner(self) -> bool {
        self.convex || self.concave
    }

    fn make_corner(&mut self, concave: bool) {
        *(if concave { &mut self.concave } else { &mut self.convex }) = true;
    }
}

/// Where every element lies on the outline.
pub struct Marks([Vec<Mark>; 3]);

impl Marks {
    pub fn measure(mesh: &Mesh) -> Marks {
        let mut marks = Marks(SiteType::ALL.map(|kind| vec![Mark::default(); mesh.len(kind)]));
        let boundaries = outline::boundaries(mesh);
        marks.mark_rim(mesh, &boundaries);
        marks.mark_corners(mesh, &boundaries);
        marks.mark_sides(mesh, &boundaries);
        marks
    }

    fn get(&self, kind: SiteType, site: Site) -> Mark {
        self.0[kind as usize][site.index()]
    }

    fn at(&mut self, kind: SiteType, site: Site) -> &mut Mark {
        &mut self.0[kind as usize][site.index()]
    }

    fn mark_rim(&mut self, mesh: &Mesh, boundaries: &[Boundary]) {
        for (vertex, next) in boundaries.iter().flat_map(Boundary::links) {
            self.at(Vertex, vertex).rim = true;
            if let Some(edge) = mesh.edges_between(vertex, next).next() {
                self.at(Edge, edge).rim = true;
            }
        }
        for cell in mesh.sites(Cell) {
            self.at(Cell, cell).rim = mesh.corners(cell).any(|vertex| self.get(Vertex, vertex).rim);
        }
        for edge in mesh.sites(Edge).filter(|&edge| mesh.beside(edge).count() < 2) {
            self.at(Edge, edge).rim |= mesh.ends(edge).all(|end| self.get(Vertex, end).rim);
        }
    }

    fn mark_corners(&mut self, mesh: &Mesh, boundaries: &[Boundary]) {
        for [convex, concave] in boundaries.iter().map(Boundary::corners) {
            convex.into_iter().for_each(|vertex| self.at(Vertex, vertex).convex = true);
            concave.into_iter().for_each(|vertex| self.at(Vertex, vertex).concave = true);
        }
        for vertex in mesh.sites(Vertex) {
            if self.get(Vertex, vertex).is_corner() {
                self.spread_corner(mesh, vertex);
            }
        }
    }

    /// A corner passes to the edges that join it to other corners, or else to those on the rim, and on to cells.
    fn spread_corner(&mut self, mesh: &Mesh, vertex: Site) {
        let concave = self.get(Vertex, vertex).concave;
        let around = mesh.edges_at(vertex);
        let mut edges: Vec<Site> =
            around.clone().filter(|&edge| self.get(Vertex, mesh.other_end(edge, vertex)).is_corner()).collect();
        let alone = edges.is_empty();
        if alone {
            edges.extend(around.filter(|&edge| self.get(Edge, edge).rim));
        }
        let cells: Vec<Site> = if alone && concave && !edges.is_empty() {
            let on_rim = |cell| mesh.corners(cell).filter(|&at| self.get(Vertex, at).rim).count();
            mesh.cells_at(vertex).filter(|&cell| on_rim(cell) == 1).collect()
        } else {
            edges.iter().filter_map(|&edge| mesh.beside(edge).next()).collect()
        };
        edges.into_iter().for_each(|edge| self.at(Edge, edge).make_corner(concave));
        cells.into_iter().for_each(|cell| self.at(Cell, cell).make_corner(concave));
    }

    fn mark_sides(&mut self, mesh: &Mesh, boundaries: &[Boundary]) {
        let middle = Point::mean(mesh.points(Vertex).iter().copied());
        for boundary in boundaries {
            for (side, vertices) in boundary.sides(middle, |vertex| self.get(Vertex, vertex).is_corner()) {
                for vertex in vertices {
                    self.at(Vertex, vertex).sides.insert(side);
                    for edge in mesh.edges_at(vertex) {
                        self.at(Edge, edge).sides.insert(side);
                    }
                    for cell in mesh.cells_at(vertex) {
                        self.at(Cell, cell).sides.insert(side);
                    }
                }
            }
        }
    }

    fn select(&self, kind: SiteType, test: impl Fn(Mark) -> bool) -> Vec<Site> {
        (0..self.0[kind as usize].len()).map(Site::at).filter(|&site| test(self.get(kind, site))).collect()
    }
}

/// The sites on one side of the board, in ascending order.
pub fn side(mesh: &Mesh, kind: SiteType, side: Direction) -> Vec<Site> {
    mesh.marks().select(kind, |mark| mark.sides.contains(side))
}

/// The sites of an area, in ascending order.
pub fn area(mesh: &Mesh, kind: SiteType, area: Area) -> Vec<Site> {
    let marked = |test: fn(Mark) -> bool| mesh.marks().select(kind, test);
    let extreme = |gap: fn(Extent, Point) -> f64| {
        let extent = Extent::of(mesh.points(kind));
        mesh.sites(kind).filter(|&site| gap(extent, mesh.at(kind, site)) < EXTREME_TOLERANCE).collect()
    };
    // The slope of an edge is counted in sixteenths of a turn, from 0 to 7.
    let sloping = |test: fn(usize) -> bool| {
        let slope = |[a, b]: [Point; 2]| plane::sector(plane::angle(a, b), 16) % 8;
        mesh.sites(Edge).filter(|&edge| kind == Edge && test(slope(mesh.graph.segment(edge.index())))).collect()
    };
    match area {
        Area::Top => extreme(|extent, point| extent.top - point.y),
        Area::Bottom => extreme(|extent, point| point.y - extent.bottom),
        Area::Left => extreme(|extent, point| point.x - extent.left),
        Area::Right => extreme(|extent, point| extent.right - point.x),
        Area::Centre => centre(mesh, kind),
        Area::Corners => marked(Mark::is_corner),
        Area::ConvexCorners => marked(|mark| mark.convex),
        Area::ConcaveCorners => marked(|mark| mark.concave),
        Area::Inner => marked(|mark| !mark.rim),
        Area::Outer | Area::Perimeter => marked(|mark| mark.rim),
        Area::Major | Area::Minor => {
            let corners = |cell| mesh.corners(cell).count();
            let most = mesh.sites(Cell).map(corners).max();
            let wanted = |cell| (Some(corners(cell)) == most) == (area == Area::Major);
            mesh.sites(Cell).filter(|&cell| kind == Cell && wanted(cell)).collect()
        }
        Area::Axial => sloping(|slope| matches!(slope, 0 | 4)),
        Area::Horizontal => sloping(|slope| slope == 0),
        Area::Vertical => sloping(|slope| slope == 4),
        Area::Angled => sloping(|slope| !matches!(slope, 0 | 4)),
        Area::Slash => sloping(|slope| matches!(slope, 1..4)),
        Area::Slosh => sloping(|slope| matches!(slope, 5..)),
    }
}

/// The sites with the least sum of squared distances to the corners and, on a small board, to the rim.
fn centre(mesh: &Mesh, kind: SiteType) -> Vec<Site> {
    let small = mesh.len(kind) < MANY_SITES;
    let (rim, corners) =
        (mesh.marks().select(kind, |mark| small && mark.rim), mesh.marks().select(kind, Mark::is_corner));
    let anchors = rim.iter().chain(&corners).map(|&site| mesh.at(kind, site));
    // The sum is the same for all sites but for a term that depends on the distance from the anchors' mean.
    let (mean, weight) = (Point::mean(anchors.clone()), (rim.len() + corners.len()) as f64);
    let spread: f64 = anchors.map(|anchor| plane::distance_squared(anchor, mean)).sum();
    let sum = |site| spread + weight * plane::distance_squared(mesh.at(kind, site), mean);
    let least = mesh.sites(kind).map(sum).fold(CENTRE_LIMIT, f64::min);
    mesh.sites(kind).filter(|&site| sum(site) - least < CENTRE_TOLERANCE).collect()
}
