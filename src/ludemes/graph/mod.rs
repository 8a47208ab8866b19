//! The ludemes that describe a board's graph.

#[cfg(test)]
mod fingerprints;
pub mod generators;
pub mod numbers;
pub mod operators;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use super::declare::{At, Lowered, kinds};
use crate::board::SiteType;
use crate::board::graph::{Built, Graph, GraphError, Point};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Origin;

/// A recipe for a graph. Most sizes count cells or vertices according to the board's `use:`, which comes later.
#[derive(Clone)]
pub struct GraphPlan {
    origin: Origin,
    recipe: Arc<Recipe>,
}

type Recipe = dyn Fn(&mut Workshop) -> Lowered<Graph> + Send + Sync;

kinds! { GraphPlan: "graph" }

/// What the plans of one board share while they are built.
struct Workshop {
    used: SiteType,
    elements: usize,
    warnings: Vec<Diagnostic>,
}

/// What even the smallest graph counts towards the limit on elements.
const LEAST_CHARGE: usize = 100;

impl GraphPlan {
    /// The graph for a game that is played on sites of this type.
    /// It comes with a warning for each `add` or `remove` with an entry that names nothing.
    pub fn build(&self, used: SiteType) -> Lowered<(Graph, Vec<Diagnostic>)> {
        let mut workshop = Workshop { used, elements: 0, warnings: Vec::new() };
        let graph = self.run(&mut workshop)?;
        if graph.vertices.is_empty() {
            return Err(invalid("this graph has no vertices").at(self.origin, ""));
        }
        Ok((graph, workshop.warnings))
    }

    fn new(b: &Builder, recipe: impl Fn(&mut Workshop) -> Lowered<Graph> + Send + Sync + 'static) -> Lowered<Self> {
        Ok(Self { origin: b.origin(), recipe: Arc::new(recipe) })
    }

    fn generator(b: &Builder, generate: impl Fn(SiteType) -> Built + Send + Sync + 'static) -> Lowered<Self> {
        Self::new(b, move |workshop| Ok(generate(workshop.used)?))
    }

    /// The plan of the form that is being lowered, which changes the graph of this one.
    fn then(self, b: &Builder, change: impl Fn(Graph) -> Built + Send + Sync + 'static) -> Lowered<Self> {
        Self::new(b, move |workshop| Ok(change(self.run(workshop)?)?))
    }

    fn run(&self, workshop: &mut Workshop) -> Lowered<Graph> {
        let locate = |error: Diagnostic| if error.labels.is_empty() { error.at(self.origin, "") } else { error };
        let graph = (self.recipe)(workshop).map_err(locate)?;
        workshop.elements += graph.element_count().max(LEAST_CHARGE);
        if workshop.elements > limits::GRAPH_ELEMENTS {
            let message = format!("the parts of this board have more than {} sites in all", limits::GRAPH_ELEMENTS);
            return Err(locate(Diagnostic::error(Code::Limit, message)));
        }
        Ok(graph)
    }
}

impl fmt::Debug for GraphPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GraphPlan").field(&self.origin).finish()
    }
}

impl From<GraphError> for Diagnostic {
    fn from(error: GraphError) -> Self {
        match error {
            GraphError::TooLarge(message) => Self::error(Code::Limit, message),
            GraphError::Invalid(message) => invalid(message),
        }
    }
}

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message)
}

/// Warns that an argument, if it was written, is passed over.
fn ignore<T>(b: &mut Builder, argument: &Option<At<T>>, why: &str) {
    if let Some(argument) = argument {
        b.report(
            Diagnostic::warning(Code::Quirk, format!("this has no effect, as in Ludii: {why}")).at(argument.origin, ""),
        );
    }
}

/// Numbers in braces, as in `{1 2.5}`.
type Tuple<T> = At<Vec<T>>;

/// `{x y}` or `{x y z}`.
fn point<T: Copy + Into<f64>>(tuple: &Tuple<T>) -> Lowered<Point> {
    match tuple[..] {
        [x, y] => Ok(Point::flat(x.into(), y.into())),
        [x, y, z, ..] => Ok(Point::new(x.into(), y.into(), z.into())),
        _ => Err(invalid("a position needs an x and a y").at(tuple.origin, "")),
    }
}

fn points<T: Copy + Into<f64>>(tuples: &[Tuple<T>]) -> Lowered<Vec<Point>> {
    tuples.iter().map(point).collect()
}

/// The number of a vertex or a cell.
fn number(value: i32, origin: Origin) -> Lowered<usize> {
    usize::try_from(value)
        .map_err(|_| invalid(format!("sites are numbered from 0, so there is no {value}")).at(origin, ""))
}

fn numbers<T: Copy + Into<i32>>(tuple: &Tuple<T>) -> Lowered<Vec<usize>> {
    tuple.iter().map(|&value| number(value.into(), tuple.origin)).collect()
}
