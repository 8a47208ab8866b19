//! Rows, columns and levels, and the labels made from them.

use rustc_hash::FxHashSet;

use super::coordinates::{coordinates, exact_levels};
use super::mesh::Mesh;
use crate::board::{Point, Site, SiteType};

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
        let guide = if kind == SiteType::Edge { mesh.points(SiteType::Vertex) } else { points };
        let [mut rows, mut columns, mut levels] = coordinates(points, guide).map(|numbers| Bands::new(numbers, 0));

        let stacked = levels.members.len() > 1;
        let mut taken = FxHashSet::default();
        let unique = mesh.sites(kind).all(|site| taken.insert([&rows, &columns, &levels].map(|by| by.number(site))));
        let regroup = |rows: &mut Bands, columns: &mut Bands| {
            rows.regroup(points, |point| point.y);
            columns.regroup(points, |point| point.x);
        };
        if !unique {
            regroup(&mut rows, &mut columns);
            levels = Bands::new(exact_levels(points), 0);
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
