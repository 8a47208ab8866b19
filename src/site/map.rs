//! Places on a map of the world, in the equirectangular projection. A unit is a degree, and north is up.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;
use tiny_sort::stable::sort_by_key;

use super::Entry;

/// Natural Earth's countries at 1:110 million, as the package world-atlas has them.
const ATLAS: &str = include_str!("../../web/site/countries-110m.json");
const WORLD: [f64; 4] = [-170.0, -80.0, 350.0, 138.0];
const LEAST_WIDTH: f64 = 110.0;

/// The middles of places that are no country of the atlas, as latitude and longitude. They are model-labelled.
const REGIONS: [(&str, [f64; 2]); 34] = [
    ("horn of africa", [8.0, 44.0]),
    ("east africa", [-2.0, 36.0]),
    ("west africa", [11.0, -3.0]),
    ("north africa", [29.0, 10.0]),
    ("central africa", [0.0, 20.0]),
    ("southern africa", [-24.0, 25.0]),
    ("europe", [49.0, 14.0]),
    ("scandinavia", [62.0, 14.0]),
    ("england", [52.5, -1.5]),
    ("scotland", [57.0, -4.0]),
    ("wales", [52.3, -3.7]),
    ("britain", [54.0, -2.0]),
    ("rome", [41.9, 12.5]),
    ("roman empire", [42.0, 13.0]),
    ("middle east", [30.0, 43.0]),
    ("mesopotamia", [33.0, 44.0]),
    ("persia", [32.0, 54.0]),
    ("arabia", [23.0, 45.0]),
    ("central asia", [42.0, 64.0]),
    ("south asia", [22.0, 79.0]),
    ("southern asia", [22.0, 79.0]),
    ("southeast asia", [10.0, 106.0]),
    ("east asia", [35.0, 115.0]),
    ("korea", [37.5, 127.5]),
    ("tibet", [31.0, 88.0]),
    ("siberia", [60.0, 100.0]),
    ("maldives", [3.0, 73.0]),
    ("sumatra", [0.0, 101.0]),
    ("java", [-7.4, 110.0]),
    ("hawaii", [20.0, -156.0]),
    ("north america", [42.0, -100.0]),
    ("united states", [39.0, -98.0]),
    ("new mexico", [34.5, -106.0]),
    ("arizona", [34.0, -111.5]),
];

type Point = [f64; 2];

/// TopoJSON: a border is made of arcs, which neighbours share.
#[derive(Deserialize)]
struct Topology {
    transform: BTreeMap<String, Point>,
    /// Each point is a step from the one before.
    arcs: Vec<Vec<Point>>,
    objects: Value,
}

struct Country {
    /// In lower case.
    name: String,
    rings: Vec<Vec<Point>>,
}

static COUNTRIES: LazyLock<Vec<Country>> = LazyLock::new(|| countries().expect("the atlas is well formed"));

fn countries() -> Option<Vec<Country>> {
    let Topology { transform, arcs, objects } = serde_json::from_str(ATLAS).ok()?;
    let (scale, shift) = (transform.get("scale")?, transform.get("translate")?);
    let arc = |number: &Value| {
        let number = number.as_i64().unwrap_or(0);
        let sums = arcs[number.max(!number) as usize].iter().scan([0.0; 2], |sum, step| {
            *sum = [sum[0] + step[0], sum[1] + step[1]];
            Some([sum[0] * scale[0] + shift[0], -(sum[1] * scale[1] + shift[1])])
        });
        let mut points: Vec<Point> = sums.collect();
        if number < 0 {
            points.reverse();
        }
        points
    };
    fn rings(arcs: &Value) -> Vec<&Vec<Value>> {
        match arcs.as_array() {
            Some(ring) if ring.first().is_some_and(Value::is_number) => vec![ring],
            nested => nested.into_iter().flatten().flat_map(rings).collect(),
        }
    }
    let ring = |arcs: &Vec<Value>| {
        let mut points: Vec<Point> = arcs.iter().flat_map(arc).collect();
        // A ring that crosses the date line is drawn past it.
        if points.windows(2).any(|pair| (pair[0][0] - pair[1][0]).abs() > 180.0) {
            points.iter_mut().filter(|point| point[0] < 0.0).for_each(|point| point[0] += 360.0);
        }
        points
    };
    let country = |shape: &Value| {
        Some(Country {
            name: shape["properties"]["name"].as_str()?.to_lowercase(),
            rings: rings(&shape["arcs"]).into_iter().map(ring).collect(),
        })
    };
    objects["countries"]["geometries"].as_array()?.iter().map(country).collect()
}

pub fn world() -> String {
    let mut path = String::new();
    for ring in COUNTRIES.iter().filter(|country| country.name != "antarctica").flat_map(|country| &country.rings) {
        path.push('M');
        ring.iter().for_each(|[x, y]| _ = write!(path, "{x:.1} {y:.1} "));
        path.push('Z');
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-180 -90 380 180"><desc>Natural Earth</desc><path d="{path}" fill="#e9e2d0" stroke="#b9b09c" stroke-width=".15"/></svg>"##
    )
}

/// The middle of a region, or of the longest border of a country.
fn middle_of(place: &str) -> Option<Point> {
    let place = place.to_lowercase();
    let region = REGIONS.iter().find(|(name, _)| *name == place).map(|(_, [north, east])| [*east, -north]);
    region.or_else(|| {
        let ring =
            COUNTRIES.iter().find(|country| country.name == place)?.rings.iter().max_by_key(|ring| ring.len())?;
        let [least, most] = bounds(ring.iter().copied());
        Some([0, 1].map(|axis| (least[axis] + most[axis]) / 2.0))
    })
}

fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[least, most], point| {
        [[0, 1].map(|axis| least[axis].min(point[axis])), [0, 1].map(|axis| most[axis].max(point[axis]))]
    })
}

pub struct Mark {
    pub place: String,
    point: Point,
    is_exact: bool,
}

/// Where a game's records are from, or with none on the map, its regions.
pub fn marks(entry: &Entry) -> Vec<Mark> {
    let recorded = entry.evidence.records.iter().filter_map(|record| {
        let given = record.coordinates.as_ref().map(|it| [it.get_ref()[1], -it.get_ref()[0]]);
        let place = record.place.clone().unwrap_or(record.id.get_ref().clone());
        Some(Mark { point: given.or_else(|| middle_of(&place))?, is_exact: given.is_some() && record.exact, place })
    });
    let regions = entry
        .evidence
        .regions
        .iter()
        .filter_map(|place| Some(Mark { place: place.clone(), point: middle_of(place)?, is_exact: false }));
    Some(Vec::from_iter(recorded)).filter(|marks| !marks.is_empty()).unwrap_or_else(|| regions.collect())
}

fn drawn([x, y, width, height]: [f64; 4], root: &str, label: &str, marks: Markup) -> Markup {
    html! {
        svg .map viewBox=(format!("{x:.1} {y:.1} {width:.1} {height:.1}")) role="group" aria-label=(label) {
            image href={ (root) "world.svg" } x="-180" y="-90" width="380" height="180" {}
            (marks)
        }
    }
}

fn dot(mark: &Mark, radius: f64, title: &str) -> Markup {
    let [x, y, radius] = [mark.point[0], mark.point[1], radius].map(|number| format!("{number:.1}"));
    html! { circle .approximate[!mark.is_exact] cx=(x) cy=(y) r=(radius) { title { (title) } } }
}

/// The part of the world that has some marks.
pub fn around(marks: &[Mark], root: &str) -> Markup {
    let [least, most] = bounds(marks.iter().map(|mark| mark.point));
    let width = (1.4 * (most[0] - least[0]).max(2.0 * (most[1] - least[1]))).max(LEAST_WIDTH);
    let frame = [(least[0] + most[0] - width) / 2.0, (least[1] + most[1] - width / 2.0) / 2.0, width, width / 2.0];
    let title = |mark: &Mark| format!("{}{}", mark.place, if mark.is_exact { "" } else { " (approximate)" });
    let titles: Vec<String> = marks.iter().map(title).collect();
    html! {
        figure {
            (drawn(frame, root, "Map", html! { @for mark in marks { (dot(mark, width / 45.0, &title(mark))) } }))
            figcaption { (titles.join("; ")) }
        }
    }
}

/// A dot for each place, whose area grows with its games. Choosing one filters the index.
pub fn of_all(entries: &[Entry]) -> Markup {
    let mut places: BTreeMap<String, (Mark, usize)> = BTreeMap::new();
    entries.iter().flat_map(marks).for_each(|mark| places.entry(mark.place.clone()).or_insert((mark, 0)).1 += 1);
    let (mut places, unplaced) =
        (Vec::from_iter(places.into_values()), entries.iter().filter(|entry| marks(entry).is_empty()).count());
    sort_by_key(&mut places, |(_, games)| std::cmp::Reverse(*games));
    let dots = html! {
        @for (mark, games) in &places {
            a href="#games" data-filter="region" data-value=(mark.place) {
                (dot(mark, 1.8 + 0.6 * (*games as f64).sqrt(), &format!("{}: {}", mark.place, super::index::counted(*games))))
            }
        }
    };
    html! {
        figure {
            (drawn(WORLD, "", "Where the games were played", dots))
            figcaption {
                "A dashed place is approximate."
                @if unplaced > 0 { " Not on the map: " (super::index::counted(unplaced)) "." }
            }
        }
    }
}
