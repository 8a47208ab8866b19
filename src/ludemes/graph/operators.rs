//! The ludemes that make a graph from other graphs.

use super::generators::Poly;
use super::numbers::{Dim, FixedFloat};
use super::{GraphPlan, Tuple, ignore, invalid, number, numbers, points};
use crate::board::SiteType;
use crate::board::graph::{Additions, Built, Graph, Picks, Point, Polygon, Removals};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::ludemes::declare::{At, Lowered, choice, ludemes};

type Combination = fn(Vec<Graph>, bool) -> Built;
type Cut = fn(Graph, &Polygon) -> Built;
type Position = Tuple<FixedFloat>;

choice! {
    /// Edges or cells, each given by its vertices.
    enum Paths { Placed(Vec<Tuple<Position>>), Numbered(Vec<Tuple<Dim>>) }
    enum Cells { Placed(Vec<Tuple<Position>>), Numbered(Vec<At<Dim>>) }
    enum Vertices { Placed(Vec<Position>), Numbered(Vec<At<Dim>>) }
}

ludemes! {
    /// A graph moved sideways, and perhaps upwards.
    ///
    /// Example: `(shift 2 0.5 (square 3))`
    #[form("shift")]
    fn shift(b, x: FixedFloat, y: FixedFloat, z: Option<FixedFloat>, graph: GraphPlan) -> GraphPlan {
        graph.then(b, move |graph| graph.shifted(Point::new(x.into(), y.into(), z.map_or(0.0, f64::from))))
    }

    /// A graph stretched away from the origin.
    ///
    /// Example: `(scale 2 1 (square 3))`
    #[form("scale")]
    fn scale(b,
        x: FixedFloat,
        /// The same as `x` if left out.
        y: Option<FixedFloat>,
        /// 1 if left out.
        z: Option<FixedFloat>,
        graph: GraphPlan,
    ) -> GraphPlan {
        let factors = Point::new(x.into(), y.unwrap_or(x).into(), z.map_or(1.0, f64::from));
        if factors.flattened() == Point::ORIGIN {
            return Err(invalid("scaling by 0 would put every site in one place"));
        }
        graph.then(b, move |graph| graph.scaled(factors))
    }

    /// A graph turned anticlockwise about the centre of its bounding box.
    ///
    /// Example: `(rotate 90 (hex 4))`
    #[form("rotate")]
    fn rotate(b, degrees: FixedFloat, graph: GraphPlan) -> GraphPlan {
        graph.then(b, move |graph| graph.rotated(degrees.into()))
    }

    /// A graph that leans to the right.
    ///
    /// Example: `(skew 0.5 (square 4))`
    #[form("skew")]
    fn skew(b,
        /// How far a vertex moves for each unit that it is above the lowest.
        slope: FixedFloat,
        graph: GraphPlan,
    ) -> GraphPlan {
        graph.then(b, move |graph| graph.skewed(slope.into()))
    }

    /// Several graphs as one. `merge` fuses vertices that coincide and finds all the cells afresh, so that an enclosed
    /// gap becomes one. `union` fuses nothing, and numbers the sites of each graph after those of the one before.
    ///
    /// Example: `(merge {(rectangle 3 7) (shift 2 -2 (rectangle 7 3))})`
    #[form("merge" => Graph::merge, "union" => Graph::union)]
    fn combine(b[combine: Combination],
        graphs: Vec<GraphPlan>,
        /// Also joins vertices that are about an edge's length apart or less, and finds the cells afresh.
        #[label("connect")] connect: Option<bool>,
    ) -> GraphPlan {
        GraphPlan::new(b, move |workshop| {
            let graphs = graphs.iter().map(|graph| graph.run(workshop)).collect::<Lowered<_>>()?;
            Ok(combine(graphs, connect.unwrap_or(false))?)
        })
    }

    /// Two graphs as one, just as if they were written in a list.
    ///
    /// Example: `(union (square 3) (shift 4 0 (square 3)))`
    #[form("merge" => Graph::merge, "union" => Graph::union)]
    fn combine_two(b[join: Combination], first: GraphPlan, second: GraphPlan, #[label("connect")] connect: Option<bool>) -> GraphPlan {
        combine(b, join, vec![first, second], connect)
    }

    /// The vertices and edges that are in every one of some graphs, in the order of the first.
    ///
    /// Example: `(intersect {(square 6) (square Diamond 4)})`
    #[form("intersect")]
    fn intersect(b, graphs: Vec<GraphPlan>) -> GraphPlan {
        GraphPlan::new(b, move |workshop| {
            let (first, others) = graphs.split_first().ok_or_else(|| invalid("there are no graphs to intersect"))?;
            others.iter().try_fold(first.run(workshop)?, |graph, other| Ok(graph.intersect(&other.run(workshop)?)?))
        })
    }

    /// The vertices and edges that are in both of two graphs, in the order of the first.
    ///
    /// Example: `(intersect (square 6) (square Diamond 4))`
    #[form("intersect")]
    fn intersect_two(b, first: GraphPlan, second: GraphPlan) -> GraphPlan {
        intersect(b, vec![first, second])
    }

    /// A graph with more vertices, edges or cells, numbered after those that it had. A vertex is added at any position
    /// that has none. New edges neither make nor split cells.
    ///
    /// Example: `(add (square 3) edges:{{0 4} {4 8}})`
    #[form("add")]
    fn add(b,
        /// An empty graph if left out.
        graph: Option<GraphPlan>,
        #[label("vertices")] vertices: Option<Vec<Position>>,
        /// Each is the positions or the numbers of its two ends.
        #[label("edges")] edges: Option<Paths>,
        /// Each is the positions of its two ends, then the direction in which it leaves each.
        #[label("edgesCurved")] curves: Option<Vec<Tuple<Position>>>,
        /// Each is the positions or the numbers of its corners.
        #[label("cells")] cells: Option<Paths>,
        /// Joins each of `vertices:` to the vertices that are about an edge's length away or less.
        #[label("connect")] connect: Option<bool>,
    ) -> GraphPlan {
        let new = Additions {
            vertices: points(&vertices.unwrap_or_default())?,
            edges: edge_picks(b, edges, usize::MAX)?,
            curves: fixed_lengths(b, &curves.unwrap_or_default(), 4, |curve| points(curve))?,
            faces: match cells {
                None => Picks::default(),
                Some(Paths::Placed(cells)) => Picks::Placed(cells.iter().map(|cell| points(cell)).collect::<Lowered<_>>()?),
                Some(Paths::Numbered(cells)) => Picks::Numbered(cells.iter().map(numbers).collect::<Lowered<_>>()?),
            },
            connect: connect.unwrap_or(false),
        };
        edit(b, graph, move |graph, skipped| graph.add(&new, skipped))
    }

    /// A graph without some cells, edges or vertices, or whatever rests on them. The other sites keep their order.
    ///
    /// Example: `(remove (square 5) cells:{0 1 2})`
    #[form("remove")]
    fn remove(b,
        graph: GraphPlan,
        /// Their numbers, or for each the positions of its corners.
        #[label("cells")] cells: Option<Cells>,
        /// Each is the positions or the numbers of its two ends.
        #[label("edges")] edges: Option<Paths>,
        /// Their positions or their numbers.
        #[label("vertices")] vertices: Option<Vertices>,
        /// Whether an edge goes with the last cell that it borders. `True` if left out.
        #[label("trimEdges")] trim_edges: Option<bool>,
    ) -> GraphPlan {
        let listed = |list: Vec<At<Dim>>| list.iter().map(|item| number(item.0, item.origin)).collect::<Lowered<_>>();
        let old = Removals {
            faces: match cells {
                None => Picks::default(),
                Some(Cells::Placed(cells)) => Picks::Placed(cells.iter().map(|cell| points(cell)).collect::<Lowered<_>>()?),
                Some(Cells::Numbered(cells)) => Picks::Numbered(listed(cells)?),
            },
            edges: edge_picks(b, edges, 2)?,
            vertices: match vertices {
                None => Picks::default(),
                Some(Vertices::Placed(vertices)) => Picks::Placed(points(&vertices)?),
                Some(Vertices::Numbered(vertices)) => Picks::Numbered(listed(vertices)?),
            },
            trim_edges: trim_edges.unwrap_or(true),
        };
        edit(b, Some(graph), move |graph, skipped| Ok(graph.remove(&old, skipped)))
    }

    /// A graph without the vertices inside a polygon, or whatever rests on them.
    ///
    /// Example: `(remove (square 6) (poly {{2.5 2.5} {2.5 3.5} {3.5 3.5} {3.5 2.5}}))`
    #[form("remove")]
    fn remove_inside(b,
        graph: GraphPlan,
        polygon: Poly,
        #[label("trimEdges")] #[ignored] _trim_edges: Option<bool>,
    ) -> GraphPlan {
        graph.then(b, move |graph| graph.remove_inside(&polygon.polygon()?))
    }

    /// A graph cut by a polygon. `keep` leaves the vertices inside it and `clip` those outside, and both find the cells
    /// afresh. `hole` removes the cells whose centres are inside it, and leaves all the vertices.
    ///
    /// Example: `(keep (square 8) (poly {{0 0} {0 8} {8 0}}))`
    #[form("keep" => Graph::keep, "clip" => Graph::clip, "hole" => Graph::hole)]
    fn cut(b[cut: Cut], graph: GraphPlan, polygon: At<Poly>) -> GraphPlan {
        if polygon.corner_count() < 3 {
            ignore(b, &Some(polygon), "a polygon needs three corners to enclose anything");
            return Ok(graph);
        }
        graph.then(b, move |graph| cut(graph, &polygon.polygon()?))
    }

    /// A graph with a vertex for each cell of another, and an edge wherever two of those cells share one.
    ///
    /// Example: `(dual (hex 4))`
    #[form("dual")]
    fn dual(b, graph: GraphPlan) -> GraphPlan {
        edit(b, Some(graph), |graph, skipped| {
            if !graph.faces.is_empty() {
                return graph.dual();
            }
            skipped.push("this graph has no cells, so `dual` leaves it as it is".into());
            Ok(graph)
        })
    }

    /// A graph with a new vertex in each cell, joined to the cell's corners.
    ///
    /// Example: `(subdivide (tiling T3464 2) min:6)`
    #[form("subdivide")]
    fn subdivide(b,
        graph: GraphPlan,
        /// Cells with fewer sides are left whole.
        #[label("min")] min_sides: Option<Dim>,
    ) -> GraphPlan {
        let min_sides = min_sides.map_or(0, |sides| sides.0.max(0) as usize);
        GraphPlan::new(b, move |workshop| Ok(graph.run(workshop)?.subdivide(min_sides, workshop.used)?))
    }

    /// A graph with an edge between every two vertices.
    ///
    /// Example: `(complete (regular 6))`
    #[form("complete")]
    fn complete(b,
        graph: GraphPlan,
        /// Joins only the corners of each cell, and leaves the cells as they are.
        #[label("eachCell")] each_cell: Option<bool>,
    ) -> GraphPlan {
        graph.then(b, if each_cell == Some(true) { Graph::complete_faces } else { Graph::complete })
    }

    /// Copies of a graph stacked one unit apart, each vertex joined to the one above it.
    ///
    /// Example: `(layers 3 (square 3))`
    #[form("layers")]
    fn layers(b, count: At<Dim>, graph: GraphPlan) -> GraphPlan {
        let count = count.size()?;
        graph.then(b, move |graph| graph.layers(count))
    }

    /// A graph whose cells are whatever its edges enclose, with up to 32 sides each.
    ///
    /// Example: `(makeFaces (wedge 4))`
    #[form("makeFaces")]
    fn make_faces(b, graph: GraphPlan) -> GraphPlan {
        graph.then(b, Graph::with_new_faces)
    }

    /// A graph whose edges are split wherever they cross or pass through a vertex. Its cells are found afresh.
    ///
    /// Example: `(splitCrossings (regular Star 5))`
    #[form("splitCrossings")]
    fn split_crossings(b, graph: GraphPlan) -> GraphPlan {
        graph.then(b, Graph::split_crossings)
    }

    /// A graph without edges that lead nowhere, or vertices that have no edges.
    ///
    /// Example: `(trim (remove (square 4) cells:{0}))`
    #[form("trim")]
    fn trim(b, graph: GraphPlan) -> GraphPlan {
        graph.then(b, |graph| Ok(graph.trim()))
    }

    /// A graph numbered from the bottom row up and from left to right: the types of site named, or all three.
    ///
    /// Example: `(renumber (rotate 90 (hex 3)))`
    #[form("renumber")]
    fn renumber(b, first: Option<SiteType>, second: Option<SiteType>, third: Option<SiteType>, graph: GraphPlan) -> GraphPlan {
        let named: Vec<SiteType> = [first, second, third].into_iter().flatten().collect();
        graph.then(b, move |mut graph| {
            for elements in &named {
                match elements {
                    SiteType::Vertex => graph.sort_vertices(),
                    SiteType::Edge => graph.sort_edges(),
                    SiteType::Cell => graph.sort_faces(),
                }
            }
            Ok(if named.is_empty() { graph.sorted() } else { graph })
        })
    }

    /// The graph as it is: coordinates are always worked out from the finished board.
    ///
    /// Example: `(recoordinate (rotate 45 (square 4)))`
    #[form("recoordinate")]
    fn recoordinate(b,
        #[ignored] _first: Option<SiteType>,
        #[ignored] _second: Option<SiteType>,
        #[ignored] _third: Option<SiteType>,
        graph: GraphPlan,
    ) -> GraphPlan {
        Ok(graph)
    }
}

/// The plan of a change that may pass over part of what it is asked to do, which gives a warning.
fn edit(
    b: &Builder,
    graph: Option<GraphPlan>,
    change: impl Fn(Graph, &mut Vec<String>) -> Built + Send + Sync + 'static,
) -> Lowered<GraphPlan> {
    let origin = b.origin();
    GraphPlan::new(b, move |workshop| {
        let mut skipped = Vec::new();
        let graph = change(graph.as_ref().map_or(Ok(Graph::default()), |graph| graph.run(workshop))?, &mut skipped)?;
        if let Some((first, others)) = skipped.split_first() {
            let label = if others.is_empty() { String::new() } else { format!("and {} more like it", others.len()) };
            workshop.warnings.push(Diagnostic::warning(Code::Quirk, format!("{first}, as in Ludii")).at(origin, label));
        }
        Ok(graph)
    })
}

/// An entry of more than two numbers counts as its first two, if it has no more than `most_numbers`.
fn edge_picks(b: &mut Builder, edges: Option<Paths>, most_numbers: usize) -> Lowered<Picks<[usize; 2], [Point; 2]>> {
    Ok(match edges {
        None => Picks::default(),
        Some(Paths::Placed(edges)) => Picks::Placed(fixed_lengths(b, &edges, 2, |edge| points(edge))?),
        Some(Paths::Numbered(edges)) => Picks::Numbered(fixed_lengths(b, &edges, most_numbers, numbers)?),
    })
}

/// The first `N` items of each entry. An entry with fewer, or with more than `most`, is left out with a warning.
fn fixed_lengths<T, Item: Copy, const N: usize>(
    b: &mut Builder,
    entries: &[Tuple<T>],
    most: usize,
    read: impl Fn(&Tuple<T>) -> Lowered<Vec<Item>>,
) -> Lowered<Vec<[Item; N]>> {
    let mut kept = Vec::new();
    for entry in entries {
        let items = read(entry)?.first_chunk().copied().filter(|_| entry.len() <= most);
        if entry.len() != N {
            let outcome = if items.is_some() { "the rest are passed over" } else { "it is left out" };
            let message = format!("this entry should have {N} items, so {outcome}, as in Ludii");
            b.report(Diagnostic::warning(Code::Quirk, message).at(entry.origin, format!("has {}", entry.len())));
        }
        kept.extend(items);
    }
    Ok(kept)
}
