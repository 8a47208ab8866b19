//! The ludemes that make a graph from nothing.

use super::numbers::{Dim, FixedBool, FixedFloat};
use super::{GraphPlan, Tuple, ignore, invalid, numbers, points};
use crate::board::graph::concentric::{self, Spokes};
use crate::board::graph::square::{self, Diagonals};
use crate::board::graph::tilings::{self, Shape, Tiling};
use crate::board::graph::{Built, Graph, Outline, Point, Polygon, Size, brick, celtic, quadhex, shapes};
use crate::diagnostic::{Code, Diagnostic};
use crate::ludemes::declare::{At, Lowered, OneOrMany, choice, keywords, kinds, ludemes};

/// A polygon whose rotated copies are not made until it is used.
#[derive(Clone, Debug)]
pub struct Poly {
    corners: Vec<Point>,
    rotations: i32,
}

kinds! { Poly: "polygon" }

impl Poly {
    pub(super) fn polygon(&self) -> Built<Polygon> {
        Polygon::new(self.corners.clone(), self.rotations)
    }

    pub(super) fn corner_count(&self) -> usize {
        self.corners.len().saturating_mul(self.rotations.unsigned_abs().max(1) as usize)
    }
}

keywords! {
    enum DiagonalsType: "kind of diagonals" { Implied, Solid, SolidNoSplit, Alternating, Concentric, Radiating }
    enum SquareShape: "shape of a square grid" { NoShape, Square, Rectangle, Diamond, Limping }
    enum SixWayShape: "board shape" { NoShape, Square, Rectangle, Diamond, Triangle, Hexagon, Star, Limping, Prism }
    enum BrickShape: "shape of a wall" { Square, Rectangle, Diamond, Prism, Spiral, Limping }
    enum RingShape: "shape of a ring" { Square, Triangle, Hexagon, Target }
    enum StarShape: "star" { Star }
    impl Tiling: "tiling" { T31212, T3464, T488, T33434, T33336, T33344, T3636, T4612, T333333_33434 }
    #[allow(non_camel_case_types)]
    enum BasisName: "basis" {
        NoBasis, Triangular, Square, Hexagonal, T33336, T33344, T33434, T3464, T3636, T4612, T488, T31212,
        T333333_33434, SquarePyramidal, HexagonalPyramidal, Concentric, Circle, Spiral, Dual, Brick, Mesh, Morris,
        Celtic, QuadHex,
    }
    enum ShapeName: "shape" {
        NoShape, Custom, Square, Rectangle, Triangle, Hexagon, Cross, Diamond, Prism, Quadrilateral, Rhombus, Wheel,
        Circle, Spiral, Wedge, Star, Limping, Regular, Polygon,
    }
}

choice! {
    enum Corners { Whole(Vec<Tuple<Dim>>), Decimal(Vec<Tuple<FixedFloat>>) }
    enum Border { Polygon(Poly), Sides(Vec<Dim>) }
    enum SquareStyle { #[label("diagonals")] Diagonals(DiagonalsType), #[label("pyramidal")] Pyramidal(bool) }
    enum Rings { Shape(RingShape), #[label("sides")] Sides(At<Dim>), Counts(Vec<Dim>) }
}

impl Border {
    fn outline(&self) -> Built<Outline> {
        match self {
            Self::Polygon(poly) => poly.polygon().map(Outline::Polygon),
            Self::Sides(sides) => Ok(Outline::Sides(sides.iter().map(|side| side.0).collect())),
        }
    }
}

ludemes! {
    /// A polygon, for cutting out or editing a graph. List its corners clockwise to take in the sites on its sides.
    ///
    /// Example: `(poly {{0 0} {0 4} {6 4} {6 0}})`
    #[form("poly")]
    fn poly(b,
        /// The x and y of each corner.
        corners: Corners,
        /// Repeats the corners this many times around the origin: anticlockwise, or clockwise if negative.
        #[label("rotns")] rotations: Option<i32>,
    ) -> Poly {
        let corners = match corners {
            Corners::Whole(corners) => points(&corners)?,
            Corners::Decimal(corners) => points(&corners)?,
        };
        let poly = Poly { corners: corners.into_iter().map(Point::flattened).collect(), rotations: rotations.unwrap_or(0) };
        Polygon::check_size(poly.corner_count())?;
        Ok(poly)
    }

    /// A graph given point by point. Whatever its edges enclose becomes a cell.
    ///
    /// Example: `(graph vertices:{{0 0} {2 0} {1 1.5}} edges:{{0 1} {1 2} {2 0}})`
    #[form("graph")]
    fn listed(b,
        /// The x, y and perhaps z of each vertex.
        #[label("vertices")] vertices: Vec<Tuple<FixedFloat>>,
        /// The numbers of the two vertices of each edge.
        #[label("edges")] edges: Option<Vec<Tuple<i32>>>,
    ) -> GraphPlan {
        let vertices = points(&vertices)?;
        let mut pairs = Vec::new();
        for edge in edges.iter().flatten() {
            match numbers(edge)?[..] {
                [from, to, ..] if from.max(to) < vertices.len() => pairs.push([from, to]),
                [from, to, ..] => {
                    let message = format!("there is no vertex {}, so this edge is left out, as in Ludii", from.max(to));
                    b.report(Diagnostic::warning(Code::Quirk, message).at(edge.origin, ""));
                }
                _ => return Err(invalid("an edge needs two vertices").at(edge.origin, "")),
            }
        }
        GraphPlan::generator(b, move |_| Graph::from_lists(vertices.iter().copied(), pairs.iter().copied()))
    }

    /// An empty graph, or a copy of another without its curves and pivots.
    ///
    /// Example: `(graph (square 3))`
    #[form("graph")]
    fn copy(b, original: Option<GraphPlan>) -> GraphPlan {
        match original {
            Some(original) => original.then(b, |graph| graph.copied()),
            None => GraphPlan::generator(b, |_| Ok(Graph::default())),
        }
    }

    /// A board on the square grid.
    ///
    /// Example: `(square 5 diagonals:Alternating)`
    #[form("square")]
    fn square(b,
        /// `Limping` has one more column than rows. `Square` if left out.
        shape: Option<SquareShape>,
        /// The sites along a side: cells or vertices, whichever the board uses.
        side: At<Dim>,
        /// Which diagonals are edges, or whether smaller layers are stacked on top.
        style: Option<At<SquareStyle>>,
    ) -> GraphPlan {
        let rows = side.size()?;
        let (diagonals, pyramidal) = match style.as_deref() {
            Some(&SquareStyle::Diagonals(diagonals)) => (drawn(Some(diagonals)), false),
            style => (Diagonals::None, matches!(style, Some(SquareStyle::Pyramidal(true)))),
        };
        let columns = match shape {
            Some(SquareShape::NoShape) => return Err(no_shape()),
            Some(SquareShape::Diamond) => {
                ignore(b, &style.filter(|_| pyramidal), "a diamond is never pyramidal");
                return GraphPlan::generator(b, move |_| square::diamond(rows, diagonals));
            }
            Some(SquareShape::Limping) => Size::new(side.0 + 1)?,
            _ => rows,
        };
        GraphPlan::generator(b, move |used| match pyramidal {
            true => square::pyramid(rows, columns, used),
            false => square::rectangle(rows, columns, diagonals, used),
        })
    }

    /// The part of the square grid within an outline.
    ///
    /// Example: `(square (poly {{0 0} {0 4} {2 4} {2 2} {4 2} {4 0}}))`
    #[form("square")]
    fn square_within(b,
        /// A polygon, or the lengths of the sides going clockwise from the bottom left corner.
        border: Border,
        #[label("diagonals")] diagonals: Option<DiagonalsType>,
    ) -> GraphPlan {
        GraphPlan::generator(b, move |_| square::outlined(&border.outline()?, drawn(diagonals)))
    }

    /// An oblong on the square grid. Its sizes count cells or vertices, whichever the board uses.
    ///
    /// Example: `(rectangle 6 7)`
    #[form("rectangle")]
    fn rectangle(b,
        rows: At<Dim>,
        /// As many as the rows if left out.
        columns: Option<At<Dim>>,
        #[label("diagonals")] diagonals: Option<DiagonalsType>,
    ) -> GraphPlan {
        let (rows, columns) = sizes(rows, columns)?;
        GraphPlan::generator(b, move |used| square::rectangle(rows, columns, drawn(diagonals), used))
    }

    /// A board of hexagons or of triangles.
    ///
    /// Example: `(hex Diamond 11)`
    #[form("hex" => true, "tri" => false)]
    fn six_way(b[hex: bool],
        /// If left out, `Hexagon` for `hex` and `Triangle` for `tri`. The sides of a `Limping` hexagon differ by one.
        shape: Option<SixWayShape>,
        /// The length of a side, or the number of rows.
        first: At<Dim>,
        /// The columns of a `Rectangle`, the length of a `Prism`, or every other side of a `Hexagon` of hexagons.
        second: Option<At<Dim>>,
    ) -> GraphPlan {
        use SixWayShape::*;
        let shape = shape.unwrap_or(if hex { Hexagon } else { Triangle });
        let takes_second = matches!(shape, Rectangle | Prism) || (hex && shape == Hexagon);
        ignore(b, &second.filter(|_| !takes_second), "this shape has one size");
        let second = second.filter(|_| takes_second);
        let (size, other) = sizes(first, second)?;
        let shape = match (shape, second) {
            (NoShape, _) => return Err(no_shape()),
            (Hexagon, Some(second)) => Shape::Outline(Outline::Sides(vec![first.0, second.0])),
            (Hexagon, None) => Shape::Hexagon(size),
            (Limping, _) => Shape::Outline(Outline::Sides(vec![first.0, first.0 + 1])),
            (Square | Rectangle, _) => Shape::Rectangle(size, other),
            (Prism, _) => Shape::Prism(size, other),
            (Diamond, _) => Shape::Diamond(size),
            (Triangle, _) => Shape::Triangle(size),
            (Star, _) => Shape::Star(size),
        };
        GraphPlan::generator(b, move |used| if hex { tilings::hexagons(&shape) } else { tilings::triangles(&shape, used) })
    }

    /// The hexagons or triangles within an outline.
    ///
    /// Example: `(hex {3 4 3 4 3})`
    #[form("hex" => true, "tri" => false)]
    fn six_way_within(b[hex: bool],
        /// A polygon, or the lengths of the sides. A list of fewer than five is repeated.
        border: Border,
    ) -> GraphPlan {
        GraphPlan::generator(b, move |used| {
            let shape = Shape::Outline(border.outline()?);
            if hex { tilings::hexagons(&shape) } else { tilings::triangles(&shape, used) }
        })
    }

    /// A board on a tiling of several regular polygons.
    ///
    /// Example: `(tiling T3464 2)`
    #[form("tiling")]
    fn tiling(b,
        /// Named by the numbers of sides of the polygons around a vertex.
        tiling: Tiling,
        /// How often the pattern repeats along a side.
        first: At<Dim>,
        /// Makes a parallelogram of `T3464`, `T3636`, `T33344` or `T488`.
        second: Option<At<Dim>>,
    ) -> GraphPlan {
        ignore(b, &second.filter(|_| !tiling.takes_two_sizes()), "this tiling has one size");
        let (first, second) = (first.size()?, second.filter(|_| tiling.takes_two_sizes()).map(At::size).transpose()?);
        GraphPlan::generator(b, move |_| tiling.sized(first, second))
    }

    /// The part of a tiling within an outline. This works for `T3464`, `T3636`, `T33344` and `T488`, and with a
    /// polygon for `T33434`.
    ///
    /// Example: `(tiling T3636 {3 4})`
    #[form("tiling")]
    fn tiling_within(b, tiling: Tiling, border: At<Border>) -> GraphPlan {
        let followed = tiling.takes_two_sizes() || matches!((tiling, &*border), (Tiling::T33434, Border::Polygon(_)));
        ignore(b, &Some(At { value: (), origin: border.origin }).filter(|_| !followed), "this tiling keeps a fixed size");
        GraphPlan::generator(b, move |_| tiling.outlined(&border.outline()?))
    }

    /// A board of bricks, each twice as long as it is wide.
    ///
    /// Example: `(brick 6 4 trim:True)`
    #[form("brick")]
    fn brick(b,
        /// A `Prism` is the same as a `Diamond`. A `Rectangle` if left out.
        shape: Option<BrickShape>,
        /// The rows, the length of a side, or the rings of a `Spiral`.
        first: At<Dim>,
        /// The columns of a `Rectangle`.
        second: Option<At<Dim>>,
        /// Halves the bricks that stick out at the sides.
        #[label("trim")] trim: Option<bool>,
    ) -> GraphPlan {
        let takes_second = matches!(shape, None | Some(BrickShape::Square | BrickShape::Rectangle));
        ignore(b, &second.filter(|_| !takes_second), "this shape has one size");
        let ((rows, columns), trim) = (sizes(first, second.filter(|_| takes_second))?, trim.unwrap_or(false));
        GraphPlan::generator(b, move |_| match shape {
            Some(BrickShape::Diamond | BrickShape::Prism) => brick::diamond(rows, trim),
            Some(BrickShape::Spiral) => brick::spiral(rows),
            Some(BrickShape::Limping) => brick::wall(rows, Size::new(first.0 + 1)?, trim),
            _ => brick::wall(rows, columns, trim),
        })
    }

    /// Celtic knotwork: a grid of diamonds with loops around the rim.
    ///
    /// Example: `(celtic 3 4)`
    #[form("celtic")]
    fn celtic(b, rows: At<Dim>, columns: Option<At<Dim>>) -> GraphPlan {
        let (rows, columns) = sizes(rows, columns)?;
        GraphPlan::generator(b, move |_| celtic::rectangle(rows, columns))
    }

    /// Celtic knotwork within an outline.
    ///
    /// Example: `(celtic (poly {{0 0} {0 6} {6 6} {6 0}}))`
    #[form("celtic")]
    fn celtic_within(b, border: Border) -> GraphPlan {
        GraphPlan::generator(b, move |_| celtic::outlined(&border.outline()?))
    }

    /// A hexagon filled with quadrilaterals, as in chess for three.
    ///
    /// Example: `(quadhex 4)`
    #[form("quadhex")]
    fn quadhex(b,
        /// The cells from the centre to the rim.
        layers: At<Dim>,
        /// Makes three parts with strips between them, instead of six that touch.
        #[label("thirds")] thirds: Option<bool>,
    ) -> GraphPlan {
        let layers = layers.size()?;
        GraphPlan::generator(b, move |_| if thirds == Some(true) { quadhex::thirds(layers) } else { quadhex::sixths(layers) })
    }

    /// Rings around one centre: nested polygons, a target, or a wheel.
    ///
    /// Example: `(concentric Square rings:3)`
    #[form("concentric")]
    fn concentric(b,
        /// A shape, a polygon's number of sides, or the number of sites in each ring of a wheel from the centre out.
        shape: Rings,
        /// How many polygons or rings of a target there are.
        #[label("rings")] rings: Option<At<Dim>>,
        /// Divides each ring of a target into this many sites.
        #[label("steps")] steps: Option<At<Dim>>,
        /// Whether each side of a polygon has a vertex in the middle. `True` if left out.
        #[label("midpoints")] midpoints: Option<FixedBool>,
        /// Whether those vertices are joined from ring to ring. `True` if left out.
        #[label("joinMidpoints")] join_midpoints: Option<FixedBool>,
        /// Whether the corners are joined from ring to ring. `False` if left out.
        #[label("joinCorners")] join_corners: Option<FixedBool>,
        /// Turns every other ring of a wheel by half a site.
        #[label("stagger")] stagger: Option<At<FixedBool>>,
    ) -> GraphPlan {
        ignore(b, &steps.filter(|_| !matches!(shape, Rings::Shape(RingShape::Target))), "only a `Target` has steps");
        let sides = match shape {
            Rings::Counts(counts) => {
                ignore(b, &rings, "the list gives the rings");
                let counts: Vec<i32> = counts.into_iter().map(i32::from).collect();
                return GraphPlan::generator(b, move |used| concentric::wheel(&counts, stagger.is_some_and(|s| s.0), used));
            }
            Rings::Sides(sides) => Some(sides.size()?),
            Rings::Shape(RingShape::Triangle) => Some(Size::new(3)?),
            Rings::Shape(RingShape::Square) => Some(Size::new(4)?),
            Rings::Shape(RingShape::Hexagon) => Some(Size::new(6)?),
            Rings::Shape(RingShape::Target) => None,
        };
        ignore(b, &stagger.filter(|stagger| stagger.0), "only rings given as a list are staggered");
        let count = rings.ok_or_else(|| invalid("this shape needs `rings:`").help("say how many, as in `rings:3`"))?;
        let rings = count.size()?;
        let spokes = Spokes {
            midpoints: midpoints.is_none_or(|wanted| wanted.0),
            join_midpoints: join_midpoints.is_none_or(|wanted| wanted.0),
            join_corners: join_corners.is_some_and(|wanted| wanted.0),
        };
        GraphPlan::generator(b, move |used| match (sides, steps) {
            (Some(sides), _) => concentric::polygons(sides, rings, spokes, used),
            (None, Some(steps)) => concentric::wheel(&vec![steps.0; count.0 as usize], false, used),
            (None, None) => concentric::target(rings, used),
        })
    }

    /// A regular polygon, or a star with that many points.
    ///
    /// Example: `(regular Star 5)`
    #[form("regular")]
    fn regular(b, star: Option<StarShape>, sides: At<Dim>) -> GraphPlan {
        let sides = sides.size()?;
        GraphPlan::generator(b, move |used| shapes::regular(sides, star.is_some(), used))
    }

    /// A regular polygon, or a star if the shape is `Star`. The basis and any other shape make no difference.
    ///
    /// Example: `(regular NoBasis Polygon 7)`
    #[form("regular")]
    fn regular_named(b,
        #[ignored] _basis: BasisName,
        shape: ShapeName,
        sides: At<Dim>,
        second: Option<At<Dim>>,
    ) -> GraphPlan {
        ignore(b, &second, "a regular polygon has one size");
        regular(b, (shape == ShapeName::Star).then_some(StarShape::Star), sides)
    }

    /// Polygons copied across rows and columns. Where their corners and sides coincide, they are shared.
    ///
    /// Example: `(repeat 3 4 step:{{1 0} {0.5 1}} (poly {{0 0} {0.5 1} {1 0}}))`
    #[form("repeat")]
    fn repeat(b,
        rows: At<Dim>,
        columns: At<Dim>,
        /// The move from one column to the next, then the move from one row to the next.
        #[label("step")] steps: At<Vec<Tuple<FixedFloat>>>,
        polygons: OneOrMany<Poly>,
    ) -> GraphPlan {
        let (rows, columns) = (rows.size()?, columns.size()?);
        let [column_step, row_step, ..] = points(&steps)?[..] else {
            return Err(invalid("`step:` needs a move for columns and a move for rows").at(steps.origin, ""));
        };
        Polygon::check_size(polygons.0.iter().map(Poly::corner_count).sum())?;
        GraphPlan::generator(b, move |_| {
            let polygons = polygons.0.iter().map(Poly::polygon).collect::<Built<Vec<_>>>()?;
            shapes::repeat(rows, columns, [column_step, row_step], &polygons)
        })
    }

    /// One path of vertices that winds outwards from vertex 0.
    ///
    /// Example: `(spiral turns:5 sites:88)`
    #[form("spiral")]
    fn spiral(b,
        #[label("turns")] turns: At<Dim>,
        #[label("sites")] sites: At<Dim>,
        /// `True` if left out.
        #[label("clockwise")] clockwise: Option<bool>,
    ) -> GraphPlan {
        let (turns, sites) = (turns.size()?, sites.size()?);
        GraphPlan::generator(b, move |_| shapes::spiral(turns, sites, clockwise.unwrap_or(true)))
    }

    /// A triangle of lines that fan out downwards from an apex, crossed by level lines.
    ///
    /// Example: `(wedge 4)`
    #[form("wedge")]
    fn wedge(b,
        /// The apex counts as one.
        rows: At<Dim>,
        /// The lines from the apex. 3 if left out.
        columns: Option<At<Dim>>,
    ) -> GraphPlan {
        let (rows, columns) = (rows.size()?, columns.map_or(Ok(Size::new(3)?), At::size)?);
        GraphPlan::generator(b, move |_| shapes::wedge(rows, columns))
    }
}

/// Two sizes, the second of which defaults to the first.
fn sizes(first: At<Dim>, second: Option<At<Dim>>) -> Lowered<(Size, Size)> {
    Ok((first.size()?, second.unwrap_or(first).size()?))
}

fn no_shape() -> Diagnostic {
    invalid("a board cannot be made in `NoShape`").help("name a shape, or give an outline with `(poly ...)`")
}

fn drawn(diagonals: Option<DiagonalsType>) -> Diagonals {
    match diagonals {
        None | Some(DiagonalsType::Implied) => Diagonals::None,
        Some(DiagonalsType::Solid) => Diagonals::Solid,
        Some(DiagonalsType::SolidNoSplit) => Diagonals::SolidNoSplit,
        Some(DiagonalsType::Alternating) => Diagonals::Alternating,
        Some(DiagonalsType::Concentric) => Diagonals::Concentric,
        Some(DiagonalsType::Radiating) => Diagonals::Radiating,
    }
}
