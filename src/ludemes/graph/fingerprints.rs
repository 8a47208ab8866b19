//! Pins what rules can see of many boards. Games name sites by number, so none of it may drift.

use std::fmt::{Debug, Write};

use super::tests::build;
use crate::board::SiteType::{self, Cell, Vertex};
use crate::board::{Area, Direction, Graph, Topology};

/// Where the vertices are to a hundredth of a unit, and which of them each edge and each cell has.
fn figure(graph: &Graph) -> impl Debug {
    // The offset keeps round coordinates away from the brink.
    let places: Vec<_> = graph.positions().map(|p| [p.x, p.y].map(|c| (c * 100.0 + 0.37).floor() as i64)).collect();
    let edges: Vec<_> = graph.edges.iter().map(|edge| (ascending(&edge.ends), edge.tangents.is_some())).collect();
    let cells: Vec<_> = graph.faces.iter().map(|face| ascending(&face.vertices)).collect();
    (places, edges, cells, graph.basis, graph.is_regular())
}

/// Which way each edge runs, and the corner from which each cell is listed.
fn order(graph: &Graph) -> impl Debug {
    let edges: Vec<_> = graph.edges.iter().map(|edge| (edge.ends, edge.left, edge.right)).collect();
    (edges, graph.faces.iter().map(|face| &face.vertices).collect::<Vec<_>>())
}

/// The digests of the steps, the areas, the labels and the phases of the sites that are played on.
fn measurements(graph: Graph, used: SiteType) -> [String; 4] {
    let topology = Topology::new(graph, used);
    let layer = topology.layer(used);
    let steps =
        Direction::ALL.map(|way| layer.sites().map(|site| ascending(layer.steps(site, way))).collect::<Vec<_>>());
    let areas = (Area::ALL.map(|area| layer.area(area)), Direction::COMPASS.map(|side| layer.side(side)));
    let labels: Vec<_> = layer.sites().map(|site| layer.label(site)).collect();
    [digest(steps), digest(areas), digest(labels), digest(layer.phases())]
}

fn ascending<T: Copy + Ord>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort_unstable();
    items
}

/// FNV-1a of the debug form, which is the same on every platform.
fn digest(value: impl Debug) -> String {
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", format!("{value:?}").bytes().fold(0x811c_9dc5, mix))
}

/// A line for each board on each type of site.
fn fingerprints(boards: &[&str], types: &[SiteType]) -> String {
    let mut table = String::from("vertices edges cells | figure order | steps areas labels phases\n");
    for board in boards {
        for &used in types {
            let line = match build(board, used) {
                Ok((graph, _)) => {
                    let counts = format!("{:3} {:3} {:3}", graph.vertices.len(), graph.edges.len(), graph.faces.len());
                    let shape = format!("{} {}", digest(figure(&graph)), digest(order(&graph)));
                    format!("{counts} | {shape} | {}", measurements(graph, used).join(" "))
                }
                Err(error) => error.message,
            };
            writeln!(table, "{line} | {board} on {used:?}").unwrap();
        }
    }
    table
}

#[test]
fn celtic() {
    let boards = [
        "(celtic 1)",
        "(celtic 1 3)",
        "(celtic 2)",
        "(celtic 3 4)",
        "(celtic 5 2)",
        "(celtic {3 2 3})",
        "(celtic {4 4})",
        "(celtic (poly {{0 0} {0 6} {3 6} {3 3} {6 3} {6 0}}))",
        "(celtic (poly {{-5 0} {0 5} {5 0} {0 -5}}))",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn quadhex() {
    let boards = [
        "(quadhex 1)",
        "(quadhex 2)",
        "(quadhex 3)",
        "(quadhex 4)",
        "(quadhex 2 thirds:True)",
        "(quadhex 3 thirds:True)",
        "(quadhex 4 thirds:True)",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn brick() {
    let boards = [
        "(brick 1)",
        "(brick 3 2)",
        "(brick 4 3 trim:True)",
        "(brick Diamond 1 trim:True)",
        "(brick Diamond 3)",
        "(brick Diamond 4 trim:True)",
        "(brick Spiral 1)",
        "(brick Spiral 2)",
        "(brick Spiral 4)",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn concentric() {
    let boards = [
        "(concentric Square rings:3)",
        "(concentric Square rings:3 joinCorners:True)",
        "(concentric Triangle rings:3 joinMidpoints:False joinCorners:True)",
        "(concentric Hexagon rings:2 midpoints:False joinCorners:True)",
        "(concentric sides:5 rings:2)",
        "(concentric sides:2 rings:2)",
        "(concentric Target rings:3)",
        "(concentric Target rings:2 steps:6)",
        "(concentric {7})",
        "(concentric {1 8})",
        "(concentric {0 12 12})",
        "(concentric {3 6 12})",
        "(concentric {1 4 -4 8})",
        "(concentric {1 6 6 6} stagger:True)",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn spiral() {
    let boards = [
        "(spiral turns:3 sites:12)",
        "(spiral turns:4 sites:40 clockwise:False)",
        "(spiral turns:5 sites:88)",
        "(spiral turns:2 sites:20)",
        "(spiral turns:5 sites:11)",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Vertex]));
}

#[test]
fn tilings() {
    let boards = [
        "(hex 1)",
        "(hex 4)",
        "(hex Diamond 3)",
        "(hex Star 1)",
        "(tiling T31212 2)",
        "(tiling T4612 2)",
        "(tiling T3464 2)",
        "(tiling T3464 1 3)",
        "(tiling T333333_33434 2)",
        "(tiling T3636 2)",
        "(tiling T33344 3 2)",
        "(tiling T488 2 3)",
        "(tiling T33336 2)",
        "(tiling T33434 2)",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn outlines() {
    let boards = [
        "(square {4 3 4})",
        "(square {4 2 -2 -2 2 4})",
        "(square (poly {{0 0} {0 4} {2 4} {2 2} {4 2} {4 0}}))",
        "(square (poly {{0 0} {4 0} {4 4} {0 4}}))",
        "(square (poly {{1 1} {0 4}} rotns:-4))",
        "(hex {3 4})",
        "(hex {4 3 -1 2 3})",
        "(tri {3 4 3 4 3})",
        "(tiling T3636 {2 3})",
        "(tiling T3464 {2 2})",
        "(tiling T488 {5 5 5})",
        "(keep (square 6) (poly {{0 0} {0 5} {5 0}}))",
        "(hole (square 5) (poly {{1.5 1.5} {1.5 2.5} {2.5 2.5} {2.5 1.5}}))",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &[Cell, Vertex]));
}

#[test]
fn measured() {
    let boards = [
        "(rectangle 1 5)",
        "(rectangle 5 1)",
        "(square 5 diagonals:Alternating)",
        "(square 3 diagonals:Solid)",
        "(square 3 pyramidal:True)",
        "(square Diamond 4)",
        "(tri 5)",
        "(tri Star 2)",
        "(rotate 30 (square 4))",
        "(skew 0.5 (square 4))",
        "(scale 0.2 (square 4))",
        "(complete (regular 6))",
        "(merge (rectangle 3 7) (shift 2 -2 (rectangle 7 3)))",
        "(union (square 3) (shift 5 0 (hex 2)))",
    ];
    insta::assert_snapshot!(fingerprints(&boards, &SiteType::ALL));
}
