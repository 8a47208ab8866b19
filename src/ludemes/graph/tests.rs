use super::*;
use crate::board::SiteType::{Cell, Vertex};
use crate::board::graph::shapes::{self, Stores};
use crate::expand::{Description, Selection, TermKind};
use crate::ludemes::table;
use crate::source::{SourceFile, Sources};

const BEFORE: &str = "(game \"Test\" ";

/// Lowers the text as a `T`, and returns it with the warnings, or else the first error.
fn lower<T: crate::ludemes::declare::Arg>(text: &str) -> Lowered<(T, Vec<Diagnostic>)> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = SourceFile { name: "test.lud".into(), text: format!("{BEFORE}{text})").into(), standard: false };
    let file = sources.add_file(file);
    let description = Description::parse(&mut sources, file, &[], &mut found);
    let expanded = description.expand(&Selection::default(), &mut sources, &mut found);
    let bound = expanded.and_then(|expanded| match &expanded.game.kind {
        TermKind::Call { args, .. } => table::bind::<T>(&args[1], &mut found),
        _ => None,
    });
    let mut b = Builder::default();
    Ok((bound.ok_or_else(|| found.remove(0))?.lower(&mut b)?, b.diagnostics))
}

pub(super) fn build(text: &str, used: SiteType) -> Lowered<(Graph, Vec<Diagnostic>)> {
    let (plan, early) = lower::<GraphPlan>(text)?;
    plan.build(used).map(|(graph, late)| (graph, [early, late].concat()))
}

fn graph(text: &str, used: SiteType) -> Graph {
    build(text, used).unwrap_or_else(|error| panic!("{text}: {}", error.message)).0
}

fn counts(graph: &Graph) -> [usize; 3] {
    [graph.vertices.len(), graph.edges.len(), graph.faces.len()]
}

fn cell_centres(text: &str) -> Vec<(f64, f64)> {
    graph(text, Cell).faces.iter().map(|face| (face.position.x, face.position.y)).collect()
}

fn blamed<'a>(text: &'a str, diagnostic: &Diagnostic) -> &'a str {
    let span = diagnostic.labels[0].origin.span;
    &text[span.start as usize - BEFORE.len()..span.end as usize - BEFORE.len()]
}

/// Every list that refers to another agrees with it.
fn assert_consistent(graph: &Graph, text: &str) {
    for (e, edge) in graph.edges.iter().enumerate() {
        assert!(edge.ends.iter().all(|&end| graph.vertices[end].edges.contains(&e)), "{text}");
        assert!(edge.left.iter().chain(&edge.right).all(|&face| graph.faces[face].edges.contains(&e)), "{text}");
    }
    for (f, face) in graph.faces.iter().enumerate() {
        for (side, (&vertex, &edge)) in face.vertices.iter().zip(&face.edges).enumerate() {
            assert!(graph.vertices[vertex].faces.contains(&f), "{text}");
            assert_eq!(graph.edges[edge].other_end(vertex), face.vertices[(side + 1) % face.vertices.len()], "{text}");
        }
    }
    assert_eq!(graph.vertices.iter().map(|vertex| vertex.edges.len()).sum::<usize>(), 2 * graph.edges.len(), "{text}");
}

fn examples(forms: &'static [crate::ludemes::declare::Ludeme]) -> impl Iterator<Item = &'static str> {
    forms.iter().map(|form| form.doc.rsplit('`').nth(1).expect("each form ends with an example"))
}

#[test]
fn every_example_builds_without_a_warning() {
    for text in examples(generators::LUDEMES).chain(examples(operators::LUDEMES)).filter(|t| !t.starts_with("(poly")) {
        for used in SiteType::ALL {
            let (graph, warnings) = build(text, used).unwrap_or_else(|error| panic!("{text}: {}", error.message));
            assert_eq!(warnings, [], "{text}");
            assert_consistent(&graph, text);
        }
    }
}

#[test]
fn any_numbers_in_an_example_give_a_sound_graph_or_a_located_error() {
    for example in examples(generators::LUDEMES).chain(examples(operators::LUDEMES)) {
        let digits = example.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
        for at in digits.filter(|&at| example[..at].ends_with([' ', '{', ':'])) {
            let rest = example[at..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            for number in ["0", "1", "2", "-1", "2147483647", "-2147483648"] {
                let text = format!("{}{number}{rest}", &example[..at]);
                match build(&text, Cell) {
                    Ok((graph, _)) => assert_consistent(&graph, &text),
                    Err(error) => assert!(!error.labels.is_empty(), "{text}"),
                }
            }
        }
    }
}

#[test]
fn boards_have_their_known_numbers_of_vertices_edges_and_cells() {
    for (text, used, expected) in [
        ("(square 8)", Cell, [81, 144, 64]),
        ("(square 19)", Vertex, [361, 684, 324]),
        ("(square 5 diagonals:Alternating)", Vertex, [25, 56, 32]),
        ("(square 4 pyramidal:True)", Vertex, [30, 96, 14]),
        ("(hex 5)", Cell, [150, 210, 61]),
        ("(hex Diamond 11)", Cell, [286, 406, 121]),
        ("(tri Hexagon 3)", Vertex, [19, 42, 24]),
        ("(concentric Square rings:3)", Vertex, [24, 32, 0]),
        ("(concentric {1 8})", Vertex, [9, 16, 0]),
        ("(tiling T3464 1)", Cell, [18, 30, 13]),
        ("(quadhex 4)", Cell, [121, 216, 96]),
        ("(splitCrossings (regular Star 5))", Vertex, [10, 15, 6]),
        ("(dual (square 3))", Cell, [9, 12, 4]),
        ("(layers 3 (square 3))", Vertex, [27, 54, 12]),
    ] {
        assert_eq!(counts(&graph(text, used)), expected, "{text}");
    }
    assert_eq!(graph("(tri Star 4)", Vertex).vertices.len(), 121);
}

#[test]
fn cells_are_numbered_from_the_bottom_row_up() {
    assert_eq!(cell_centres("(square 2)"), [(0.5, 0.5), (1.5, 0.5), (0.5, 1.5), (1.5, 1.5)]);
}

#[test]
fn moving_a_graph_keeps_its_numbers_until_it_is_renumbered() {
    assert_eq!(cell_centres("(scale -1 1 (rectangle 1 2))"), [(-0.5, 0.5), (-1.5, 0.5)]);
    assert_eq!(cell_centres("(renumber (scale -1 1 (rectangle 1 2)))"), [(-1.5, 0.5), (-0.5, 0.5)]);
}

#[test]
fn merge_fuses_and_union_does_not() {
    assert_eq!(counts(&graph("(merge (square 1) (shift 1 0 (square 1)))", Cell)), [6, 7, 2]);
    assert_eq!(counts(&graph("(union (square 1) (shift 1 0 (square 1)))", Cell)), [8, 8, 2]);
}

#[test]
fn removing_a_cell_takes_its_outer_edges_but_no_vertex() {
    assert_eq!(counts(&graph("(remove (square 2) cells:{0})", Cell)), [9, 10, 3]);
    assert_eq!(counts(&graph("(remove (square 2) cells:{0} trimEdges:False)", Cell)), [9, 12, 3]);
    assert_eq!(counts(&graph("(trim (remove (square 2) cells:{0}))", Cell)), [8, 10, 3]);
}

#[test]
fn mancala_stores_come_first_and_last() {
    let board = shapes::mancala(2, 6, Stores::Outer, 2).unwrap();
    let xs: Vec<f64> = board.positions().map(|position| position.x.round()).collect();
    assert_eq!(xs, [-1., 0., 1., 2., 3., 4., 5., 0., 1., 2., 3., 4., 5., 6.]);
    assert_eq!(board.vertices[0].edges.len(), 2);
}

#[test]
fn sizes_divide_as_whole_numbers_and_positions_as_decimals() {
    assert_eq!(graph("(rectangle 1 (/ 7 2))", Vertex).vertices.len(), 3);
    assert_eq!(graph("(shift (/ 7 2) 0 (square 1))", Vertex).position(0).x, 3.5);
}

#[test]
fn bad_values_are_blamed_where_they_are_written() {
    for (text, code, culprit) in [
        ("(rectangle 3 0)", Code::InvalidValue, "0"),
        ("(hex (- 2 5))", Code::InvalidValue, "(- 2 5)"),
        ("(square (/ 4 0))", Code::InvalidValue, "0"),
        ("(square (^ 10 10))", Code::InvalidValue, "(^ 10 10)"),
        ("(rotate (sqrt -1) (square 2))", Code::InvalidValue, "(sqrt -1)"),
        ("(graph vertices:{{0 0} {1}})", Code::InvalidValue, "{1}"),
        ("(graph)", Code::InvalidValue, "(graph)"),
        ("(square 100000)", Code::Limit, "100000"),
        ("(dual (square 40000))", Code::Limit, "(square 40000)"),
        ("(complete (square 30))", Code::Limit, "(complete (square 30))"),
        ("(scale 1000000 (square 2))", Code::Limit, "(scale 1000000 (square 2))"),
    ] {
        let error = build(text, Cell).expect_err(text);
        assert_eq!((error.code, blamed(text, &error)), (code, culprit), "{text}");
    }
}

#[test]
fn what_ludii_passes_over_gives_a_warning() {
    for (text, culprit) in [
        ("(hex Triangle 3 4)", "4"),
        ("(graph vertices:{{0 0} {1 0}} edges:{{0 1} {1 2}})", "{1 2}"),
        ("(remove (square 2) cells:{4})", "(remove (square 2) cells:{4})"),
        ("(dual (wedge 3))", "(dual (wedge 3))"),
    ] {
        let (_, warnings) = build(text, Cell).expect(text);
        assert_eq!(warnings.iter().map(|warning| blamed(text, warning)).collect::<Vec<_>>(), [culprit], "{text}");
    }
}

#[test]
fn the_largest_sizes_are_refused_before_they_are_built() {
    for text in [
        "(celtic 50000)",
        "(quadhex 50000)",
        "(quadhex 50000 thirds:True)",
        "(brick 50000 50000)",
        "(brick Spiral 50000)",
        "(concentric sides:50000 rings:50000)",
        "(concentric Target rings:50000)",
        "(concentric {2147483647 2147483647})",
        "(hex 50000)",
    ] {
        assert_eq!(build(text, Cell).expect_err(text).code, Code::Limit, "{text}");
    }
}

#[test]
fn curves_leave_each_end_towards_the_other() {
    for text in ["(celtic 3 4)", "(concentric {1 8 8})", "(concentric Target rings:2)"] {
        let graph = graph(text, Cell);
        let curves = graph.edges.iter().enumerate().filter_map(|(e, edge)| Some((graph.segment(e), edge.tangents?)));
        let onwards: Vec<bool> = curves.map(|([a, b], [u, v])| u.dot(b - a) > 0.0 && v.dot(a - b) > 0.0).collect();
        assert!(!onwards.is_empty() && !onwards.contains(&false), "{text}");
    }
}
