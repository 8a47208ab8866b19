//! Rows, columns and levels, and the labels made from them.

use std::f64::consts::PI;

use rustc_hash::FxHashSet;

use super::mesh::Mesh;
use super::plane::{self, Extent};
use crate::board::{Point, Site, SiteType};

/// The furthest that a site lies from the middle of its row or column, in typical spacings.
const BAND_WIDTH: f64 = 0.6;
/// The cost of each band when slants are compared.
const BAND_COST: f64 = 0.01;
/// A slant must cost less than this to be chosen over none.
const WORST_COST: f64 = 1000.0;
/// The slants tried for rows, and for columns beyond that of the rows, in degrees.
const ROW_SLANTS: [f64; 5] = [0.0, 15.0, 30.0, 45.0, 60.0];
const COLUMN_SLANTS: [f64; 3] = [90.0, 105.0, 120.0];
/// Coordinates that differ by less are the same.
const SAME_COORDINATE: f64 = 0.001;

/// Sites sorted into numbered groups.
pub struct Bands {
    /// The group of each site.
    pub numbers: Vec<i32>,
    /// The sites of each group, in ascending order.
    pub members: Vec<Vec<Site>>,
}

impl Bands {
    /// The groups that the numbers describe, with empty ones added to make up `at_least`.
    pub fn new(numbers: Vec<i32>, at_least: usize) -> Bands {
        let count = numbers.iter().max().map_or(0, |&last| last as usize + 1);
        let mut members = vec![Vec::new(); count.max(at_least)];
        for (site, &number) in numbers.iter().enumerate() {
            members[number as usize].push(Site::at(site));
        }
        Bands { numbers, members }
    }

    /// The group of a site, or -1 off the board.
    #[inline]
    pub fn number(&self, site: Site) -> i32 {
        self.numbers.get(site.index()).copied().unwrap_or(-1)
    }

    /// Makes a group of each coordinate that occurs on the ground. A site at none of them keeps its number.
    fn regroup(&mut self, points: &[Point], coordinate: fn(&Point) -> f64) {
        let near = |values: &[f64], value: f64| {
            values.partition_point(|other| value - other >= SAME_COORDINATE)
                ..values.partition_point(|other| other - value < SAME_COORDINATE)
        };
        let mut values = Vec::new();
        for value in points.iter().filter(|point| point.z == 0.0).map(coordinate) {
            let same = near(&values, value);
            if same.is_empty() {
                values.insert(same.start, value);
            }
        }
        self.members = vec![Vec::new(); values.len()];
        for (site, point) in points.iter().enumerate() {
            for number in near(&values, coordinate(point)) {
                self.members[number].push(Site::at(site));
                self.numbers[site] = number as i32;
            }
        }
    }
}

/// The coordinates of all sites of one type.
pub struct Grid {
    pub rows: Bands,
    pub columns: Bands,
    pub levels: Bands,
    pub labels: Vec<String>,
}

impl Grid {
    /// Measures the grid. With `by_ground`, rows and columns are those of the lowest level.
    pub fn measure(mesh: &Mesh, kind: SiteType, by_ground: bool) -> Grid {
        let points = mesh.points(kind);
        let cloud = Cloud::new(points);
        let [row_slant, column_slant] =
            if kind == SiteType::Edge { Cloud::new(mesh.points(SiteType::Vertex)).slants() } else { cloud.slants() };
        let [mut rows, mut columns, mut levels] =
            [cloud.rows(row_slant), cloud.columns(column_slant), cloud.cluster(|point| point.z)]
                .map(|clusters| Bands::new(clusters.numbers, 0));

        let stacked = levels.members.len() > 1;
        let mut taken = FxHashSet::default();
        let unique = mesh.sites(kind).all(|site| taken.insert([&rows, &columns, &levels].map(|by| by.number(site))));
        let regroup = |rows: &mut Bands, columns: &mut Bands| {
            rows.regroup(points, |point| point.y);
            columns.regroup(points, |point| point.x);
        };
        if !unique {
            regroup(&mut rows, &mut columns);
            levels = Bands::new(Cloud { tolerance: 0.0, ..cloud }.cluster(|point| point.z).numbers, 0);
        }
        let label = |site| match kind {
            SiteType::Edge => format!("{site}"),
            _ if unique && stacked => {
                format!("{}{}/{}", letters(columns.number(site)), rows.number(site) + 1, levels.number(site))
            }
            _ => format!("{}{}", letters(columns.number(site)), rows.number(site) + 1),
        };
        let labels = mesh.sites(kind).map(label).collect();
        if unique && by_ground {
            regroup(&mut rows, &mut columns);
        }
        Grid { rows, columns, levels, labels }
    }
}

/// The name of a column: A to Z, then AA, AB and so on.
fn letters(column: i32) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Points that are to be sorted into bands.
struct Cloud<'a> {
    points: &'a [Point],
    extent: Extent,
    tolerance: f64,
}

/// The band of each point, and how poor the fit is.
struct Clusters {
    numbers: Vec<i32>,
    cost: f64,
}

impl Cloud<'_> {
    fn new(points: &[Point]) -> Cloud<'_> {
        let extent = Extent::of(points);
        let spacing = (extent.width() + extent.height()) / 2.0 / (points.len() as f64).sqrt();
        Cloud { points, extent, tolerance: BAND_WIDTH * spacing }
    }

    /// The angles of the rows and of the columns that give the fewest and tightest bands.
    fn slants(&self) -> [f64; 2] {
        let best = |base: f64, turns: &[f64], cluster: fn(&Self, f64) -> Clusters| {
            let slants = turns.iter().map(|degrees| base + degrees / 180.0 * PI);
            let best = plane::least(slants, |&slant| cluster(self, slant).cost);
            best.filter(|&(_, cost)| cost < WORST_COST).map_or(0.0, |(slant, _)| slant)
        };
        let rows = best(0.0, &ROW_SLANTS, Self::rows);
        [rows, best(rows, &COLUMN_SLANTS, Self::columns)]
    }

    fn rows(&self, slant: f64) -> Clusters {
        let extent = self.extent;
        self.parallel_to(extent.left + extent.width() / 2.0, extent.bottom - extent.height(), slant)
    }

    fn columns(&self, slant: f64) -> Clusters {
        let extent = self.extent;
        self.parallel_to(extent.left - extent.width(), extent.bottom + extent.height() / 2.0, slant)
    }

    /// Bands by distance from the line through a point at a slant.
    fn parallel_to(&self, x: f64, y: f64, slant: f64) -> Clusters {
        let (origin, length) = (Point::flat(x, y), self.extent.width());
        let ahead = origin + Point::polar(length, slant);
        self.cluster(|point| plane::distance_to_line(point, origin, ahead))
    }

    /// Goes through the points by rising measure, and starts a band at each that is too far from the last one's mean.
    fn cluster(&self, measure: impl Fn(Point) -> f64) -> Clusters {
        let mut ranked: Vec<(f64, usize)> = self.points.iter().map(|&point| measure(point)).zip(0..).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut clusters = Clusters { numbers: vec![0; ranked.len()], cost: 0.0 };
        let (mut bands, mut total, mut count) = (0, 0.0, 0.0);
        for (place, &(value, site)) in ranked.iter().enumerate() {
            clusters.numbers[site] = bands;
            (total, count) = (total + value, count + 1.0);
            let mean = total / count;
            if ranked.get(place + 1).is_none_or(|&(next, _)| next != value && (next - mean).abs() > self.tolerance) {
                // Only the outermost point of a band counts towards its looseness.
                clusters.cost += (mean - value) * (mean - value) / count;
                (bands, total, count) = (bands + 1, 0.0, 0.0);
            }
        }
        clusters.cost += BAND_COST * f64::from(bands);
        clusters
    }
}
