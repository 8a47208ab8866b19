use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::board::Direction::*;
use crate::board::SiteType::{Cell, Edge, Vertex};
use crate::board::graph::square::{self, Diagonals};
use crate::board::graph::{Size, concentric, tilings};
use crate::board::{Area, Direction, Graph, Point, Relation, Site, SiteType, Stride, Topology};

fn size(count: i32) -> Size {
    Size::new(count).unwrap()
}

fn rectangle(rows: i32, columns: i32, diagonals: Diagonals, used: SiteType) -> Topology {
    Topology::new(square::rectangle(size(rows), size(columns), diagonals, used).unwrap(), used)
}

fn squares(side: i32) -> Topology {
    rectangle(side, side, Diagonals::None, Cell)
}

fn numbers(sites: &[Site]) -> Vec<i32> {
    sites.iter().map(|site| site.0).collect()
}

#[test]
fn a_square_has_eight_neighbours_clockwise_from_north() {
    let board = squares(3);
    let cells = board.layer(Cell);
    assert_eq!(numbers(cells.steps(Site(4), Adjacent)), [7, 8, 5, 2, 1, 0, 3, 6]);
    assert_eq!(numbers(cells.steps(Site(4), Diagonal)), [8, 2, 0, 6]);
    assert_eq!(cells.supported(Relation::Orthogonal), [N, E, S, W]);
    assert_eq!(cells.supported_at(Site(0), Relation::All), [N, NE, E]);
}

#[test]
fn a_hexagon_has_diagonals_that_are_not_adjacent() {
    let board = Topology::new(tilings::hexagons(&tilings::Shape::Hexagon(size(3))).unwrap(), Cell);
    let cells = board.layer(Cell);
    assert_eq!(numbers(cells.area(Area::Centre)), [9]);
    assert_eq!(numbers(cells.steps(Site(9), Adjacent)), [14, 10, 5, 4, 8, 13]);
    assert_eq!(numbers(cells.steps(Site(9), Diagonal)), [17, 15, 6, 1, 3, 12]);
    assert_eq!(cells.supported(Relation::Orthogonal), [NNE, E, SSE, SSW, W, NNW]);
    assert_eq!(numbers(cells.area(Area::Corners)), [0, 2, 7, 11, 16, 18]);
    assert_eq!(cells.phases().iter().filter(|colour| !colour.is_empty()).count(), 3);
}

#[test]
fn a_drawn_diagonal_is_orthogonal() {
    let board = rectangle(3, 3, Diagonals::Alternating, Vertex);
    assert_eq!(board.layer(Vertex).steps(Site(4), Orthogonal).len(), 8);
    assert_eq!(board.layer(Vertex).steps(Site(1), Orthogonal).len(), 3);
}

#[test]
fn radials_run_to_the_edge_and_pair_into_lines() {
    let board = squares(4);
    let cells = board.layer(Cell);
    assert_eq!(numbers(&cells.radials(Site(5), NE)[0].sites), [5, 10, 15]);
    let lines = cells.lines(Site(5), Orthogonal);
    let halves: Vec<_> = lines.iter().map(|line| (numbers(&line.forward), numbers(&line.opposites[0]))).collect();
    assert_eq!(halves, [(vec![5, 9, 13], vec![5, 1]), (vec![5, 6, 7], vec![5, 4])]);
    assert!(cells.lines(Site(0), N)[0].opposites.is_empty());
}

#[test]
fn a_radial_round_a_ring_stops_short_of_its_origin() {
    let board = Topology::new(concentric::wheel(&[1, 6], false, Vertex).unwrap(), Vertex);
    let vertices = board.layer(Vertex);
    assert_eq!(vertices.steps(Site(0), Out).len(), 6);
    for site in (1..=6).map(Site) {
        assert_eq!(vertices.steps(site, In), [Site(0)]);
        let [line] = vertices.lines(site, CW) else { panic!("one line goes round") };
        assert_eq!(line.forward.len(), 6);
        assert!(line.forward[1..].iter().eq(line.opposites[0][1..].iter().rev()));
    }
}

#[test]
fn a_pyramid_has_levels() {
    let board = Topology::new(square::pyramid(size(2), size(2), Vertex).unwrap(), Vertex);
    let vertices = board.layer(Vertex);
    let [apex] = vertices.levels()[1][..] else { panic!("one site is on top") };
    assert_eq!(vertices.steps(apex, Downward).len(), 4);
    assert_eq!(vertices.steps(Site(0), UNE), [apex]);
    assert_eq!(vertices.label(Site(0)), "A1/0");
    assert_eq!(board.with_ground_grid().layer(Vertex).rows().len(), 2);
}

#[test]
fn areas_and_sides_of_a_square() {
    let board = squares(4);
    let cells = board.layer(Cell);
    assert_eq!(numbers(cells.area(Area::Corners)), [0, 3, 12, 15]);
    assert_eq!(numbers(cells.area(Area::Centre)), [5, 6, 9, 10]);
    assert_eq!(cells.area(Area::Inner), cells.area(Area::Centre));
    assert_eq!(numbers(cells.side(W)), [0, 4, 8, 12]);
    assert_eq!(cells.side(N), cells.area(Area::Top));
    assert_eq!(board.layer(Edge).area(Area::Horizontal).len(), 20);
    assert_eq!([0, 1, 4, 5].map(|site| cells.phase(Site(site))), [0, 1, 1, 0]);
}

#[test]
fn labels_go_on_past_z() {
    let board = rectangle(20, 28, Diagonals::None, Cell);
    let cells = board.layer(Cell);
    assert_eq!([0, 25, 26, 55].map(|site| cells.label(Site(site))), ["A1", "Z1", "AA1", "AB2"]);
    assert_eq!(cells.find_label("AB2"), Some(Site(55)));
    assert_eq!(cells.find_label("AC1"), None);
}

#[test]
fn distances_and_walks() {
    let board = squares(3);
    let cells = board.layer(Cell);
    let to_far_corner = |relation| cells.distance(Site(0), Site(8), relation);
    assert_eq!([Relation::Orthogonal, Relation::Adjacent].map(to_far_corner), [Some(4), Some(2)]);
    assert_eq!(cells.distance(Site(0), Site(1), Relation::Diagonal), None);
    assert_eq!(numbers(&Vec::from_iter(cells.at_distance(Site(0), Relation::Orthogonal, 2, 2))), [2, 4, 6]);
    let knight = [Stride::F, Stride::F, Stride::R, Stride::F];
    assert_eq!([N, E].map(|facing| cells.walk(Site(0), facing, &knight)), [Some(Site(7)), None]);
}

#[test]
fn only_the_diagonals_of_a_square_cross() {
    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| Point::flat(x, y));
    let board = Topology::new(Graph::from_lists(corners, [[0, 1], [0, 2], [1, 3], [2, 3]]).unwrap(), Edge);
    let edge = |a, b| board.edge_between(Site(a), Site(b)).unwrap();
    assert!(board.crosses(edge(0, 2), edge(3, 1)));
    assert!(!board.crosses(edge(0, 2), edge(0, 1)));
    assert!(!board.crosses(edge(0, 1), edge(2, 3)));
    assert_eq!(board.edge_between(Site(1), Site(2)), None);
    assert_eq!(board.incident(Vertex, Site(0), Edge), [edge(0, 1), edge(0, 2)]);
}

#[test]
fn sites_off_the_board_have_nothing() {
    let board = squares(2);
    let cells = board.layer(Cell);
    for site in [Site::OFF, Site::END, Site(4), Site(i32::MAX), Site(i32::MIN)] {
        assert!(cells.steps(site, All).is_empty() && cells.radials(site, N).is_empty());
        assert!(cells.lines(site, All).is_empty() && cells.supported_at(site, Relation::All).is_empty());
        assert!(board.incident(Cell, site, Vertex).is_empty());
        assert_eq!((cells.row(site), cells.phase(site), cells.label(site)), (-1, -1, ""));
        assert_eq!(cells.distance(site, Site(0), Relation::All), None);
        assert_eq!(cells.walk(site, N, &[]), None);
    }
}

#[test]
fn a_crowded_hub_is_refused() {
    let star = |arms: usize| {
        let tips = (0..arms).map(|arm| Point::polar(100.0, arm as f64));
        Graph::from_lists(tips.chain([Point::ORIGIN]), (0..arms).map(|arm| [arm, arms])).unwrap()
    };
    assert!(Topology::admit(&star(100)).is_ok());
    assert!(Topology::admit(&star(1000)).is_err());
}

/// Graphs with coincident vertices, crossings, loops and loose parts, or with nothing at all.
fn tangles() -> impl Strategy<Value = Graph> {
    let point = (0..4_i32, 0..4_i32, 0..4_i32).prop_map(|(x, y, z)| Point::new(x.into(), y.into(), (z / 3).into()));
    let edges = prop::collection::vec([0..12_usize, 0..12], 0..30);
    (prop::collection::vec(point, 0..12), edges, any::<bool>()).prop_filter_map("no graph", |(points, edges, round)| {
        let len = points.len();
        let mut graph = Graph::from_lists(points, edges.into_iter().filter(|&[a, b]| a.max(b) < len)).ok()?;
        if round {
            graph.vertices.iter_mut().for_each(|vertex| vertex.pivot = Some(Point::flat(1.0, 1.0)));
            graph.edges.iter_mut().for_each(|edge| edge.tangents = Some([Point::ORIGIN; 2]));
        }
        Some(graph)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_graph_is_measured_consistently(graph in tangles()) {
        let board = Topology::new(graph, Vertex);
        for layer in SiteType::ALL.map(|kind| board.layer(kind)) {
            let sizes = Area::ALL.map(|area| layer.area(area).len());
            prop_assert_eq!(sizes[Area::Inner as usize] + sizes[Area::Outer as usize], layer.len());
            for site in layer.sites() {
                prop_assert!(layer.phases()[layer.phase(site) as usize].contains(&site));
                prop_assert!(layer.find_label(layer.label(site)).is_some_and(|first| first <= site));
                for direction in Direction::ALL {
                    prop_assert!(layer.lines(site, direction).len() <= layer.radials(site, direction).len());
                    for radial in layer.radials(site, direction) {
                        let sites = &radial.sites;
                        prop_assert_eq!(sites[0], site);
                        prop_assert!(sites.windows(2).all(|pair| layer.steps(pair[0], direction).contains(&pair[1])));
                        prop_assert!((2..sites.len()).all(|place| !sites[..place].contains(&sites[place])));
                    }
                }
            }
        }
    }
}
