//! The nodes of a search. Each keeps its moves, so a descent lists none.
//!
//! In a game of chance a child is found by the key of its position and roll. That makes each roll a node of its own,
//! reached as often as the dice give it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::amaf::{Amaf, Table};
use crate::engine::{Played, Traits};
use crate::equipment::Player;
use crate::search::sandbox::{Sandbox, choice_key};
use crate::search::shelf::{Choices, Level, Shelf};
use crate::search::{Payoffs, Thought, rough_log};
use crate::state::Chance;

/// GRAVE finds the moves that are worth trying, so less has to be spent on the others.
const GRAVE_EXPLORATION: f32 = 0.03;
/// A pass or a swap among many placements is a different kind of move, and often the one that matters.
const ODD_EXPLORATION: f32 = 1.5;
const GRAVE_BIAS: f32 = 0.001;
/// GRAVE is for positions with at least this many moves onto empty sites.
pub const FEWEST_PLACEMENTS: usize = 12;
const VISITS_FOR_TABLE: u32 = 30;
const MOST_RESULTS: usize = 1000;
/// The mean of a move that has not been tried. It is more than any that has can promise.
const UNTRIED: f32 = 100.0;
const NO_SITE: u16 = u16::MAX;

/// A result that best play is known to give, by its place in [`Tree::results`].
#[derive(Clone, Copy)]
pub struct Proof(u16);

#[derive(Clone, Copy, PartialEq)]
pub struct NodeId(u32);

#[derive(Clone, Copy)]
struct Edge {
    /// The payoff to the seat that chooses. It is exact once there is a proof.
    mean: f32,
    /// One over the square root of the visits; 0 once there is a proof.
    doubt: f32,
    visits: u32,
    /// The root, which is nobody's child, stands for none.
    child: NodeId,
    /// The move's place in the list.
    listed: u32,
    proof: Option<Proof>,
    /// The empty site that it puts a piece on.
    site: u16,
    /// Whether that piece is the other player's, in a game for two.
    is_rivals: bool,
}

struct Node {
    choices: Choices,
    /// Its edges are shuffled, so that ties fall at random.
    first_edge: u32,
    visits: u32,
    /// The forced moves between its parent's move and itself.
    forced: u32,
    seat: u8,
    colour: u8,
    uses_grave: bool,
    proof: Option<Proof>,
    table: Option<Table>,
}

/// A move on the way down from the root.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: NodeId,
    edge: u32,
    /// Chance had no part in it, up to the next choice.
    pub is_certain: bool,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    shelf: Shelf,
    /// Only in a game of chance.
    by_key: FxHashMap<u64, NodeId>,
    results: Vec<Payoffs>,
}

impl Node {
    #[inline]
    fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + self.choices.len()
    }
}

impl Tree {
    pub const ROOT: NodeId = NodeId(0);

    /// Starts afresh from the surveyed position.
    pub fn plant(&mut self, sandbox: &Sandbox<'_>, chance: &mut Chance) {
        self.nodes.clear();
        self.edges.clear();
        self.shelf.clear_to(Level::default());
        self.by_key.clear();
        self.results.clear();
        self.grow(sandbox, 0, chance);
    }

    fn grow(&mut self, sandbox: &Sandbox<'_>, forced: usize, chance: &mut Chance) -> NodeId {
        let (cx, first, mut placements) = (&sandbox.cx, self.edges.len(), 0);
        let rival = (cx.equipment().players == 2).then(|| Player(3 - cx.mover().0));
        sandbox.each_placement(|placement| {
            // Only for these does the payoff to the piece's owner say what the move is worth.
            let placement = placement.filter(|placed| placed.owner == cx.mover() || Some(placed.owner) == rival);
            placements += usize::from(placement.is_some());
            let listed = (self.edges.len() - first) as u32;
            self.edges.push(Edge {
                mean: UNTRIED,
                doubt: 1.0,
                visits: 0,
                child: Self::ROOT,
                listed,
                proof: None,
                site: placement.map_or(NO_SITE, |placed| placed.site.0 as u16),
                is_rivals: placement.is_some_and(|placed| placed.owner != cx.mover()),
            });
            self.edges.swap(first + listed as usize, first + chance.pick(listed as usize + 1));
        });
        self.nodes.push(Node {
            choices: self.shelf.keep(sandbox),
            first_edge: first as u32,
            visits: 0,
            forced: forced as u32,
            seat: sandbox.seating.mover(cx) as u8,
            colour: cx.mover().index().wrapping_sub(1) as u8,
            uses_grave: placements >= FEWEST_PLACEMENTS,
            proof: None,
            table: None,
        });
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The node of the surveyed position, which a step and some forced moves led to. A new one takes `chance`.
    pub fn reach(
        &mut self,
        sandbox: &Sandbox<'_>,
        step: Step,
        forced: usize,
        chance: Option<&mut Chance>,
    ) -> Option<NodeId> {
        if !sandbox.cx.rules.has(Traits::CHANCE) {
            let child = self.grow(sandbox, forced, chance?);
            self.edges[step.edge as usize].child = child;
            return Some(child);
        }
        let key = choice_key(&sandbox.cx);
        self.by_key.get(&key).copied().or_else(|| {
            let child = self.grow(sandbox, forced, chance?);
            self.by_key.insert(key, child);
            Some(child)
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.edges) + self.shelf.bytes() + 32 * self.by_key.len()
    }

    #[inline]
    fn node(&self, NodeId(node): NodeId) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn table(&self, node: NodeId) -> Option<Table> {
        self.node(node).table
    }

    /// A node gets one once it has been visited often enough.
    #[inline]
    pub fn table_for(&mut self, id: NodeId, add: impl FnOnce() -> Table) -> Option<Table> {
        let node = &mut self.nodes[id.0 as usize];
        (node.uses_grave && (id == Self::ROOT || node.visits >= VISITS_FOR_TABLE))
            .then(|| *node.table.get_or_insert_with(add))
    }

    #[inline]
    pub fn select(&self, id: NodeId, exploration: f32, amaf: Option<(&Amaf, Table)>) -> Step {
        #[inline(always)]
        fn most_promising(edges: &[Edge], promise: impl Fn(&Edge) -> f32) -> u32 {
            let better = |best: (u32, f32), next: (u32, f32)| if next.1 > best.1 { next } else { best };
            (0..).zip(edges.iter().map(promise)).fold((0, f32::MIN), better).0
        }
        let node = self.node(id);
        let (edges, spread) = (&self.edges[node.edges()], rough_log(node.visits).sqrt());
        let best = match amaf.filter(|_| node.uses_grave) {
            None => most_promising(edges, |edge| edge.mean + exploration * spread * edge.doubt),
            Some((amaf, table)) => {
                let records = [node.colour, node.colour ^ 1].map(|colour| amaf.records(table, colour.into()));
                let (narrow, wide) = (GRAVE_EXPLORATION * spread, ODD_EXPLORATION * spread);
                most_promising(edges, |edge| match records[usize::from(edge.is_rivals)].get(usize::from(edge.site)) {
                    Some(record) if record.playouts > 0.0 && edge.proof.is_none() => {
                        let own = edge.visits as f32 * (1.0 + GRAVE_BIAS * record.playouts);
                        let payoff = if edge.is_rivals { record.playouts - record.payoff } else { record.payoff };
                        (own * edge.mean + payoff) / (own + record.playouts) + narrow * edge.doubt
                    }
                    _ => edge.mean + wide * edge.doubt,
                })
            }
        };
        Step { node: id, edge: node.first_edge + best, is_certain: true }
    }

    #[inline]
    pub fn play(&self, sandbox: &mut Sandbox<'_>, step: Step) -> Played<()> {
        self.shelf.play(sandbox, self.node(step.node).choices, self.edges[step.edge as usize].listed as usize)
    }

    /// With the forced moves that lead to it.
    #[inline]
    pub fn child(&self, step: Step) -> Option<(NodeId, usize)> {
        let child = self.edges[step.edge as usize].child;
        (child != Self::ROOT).then(|| (child, self.node(child).forced as usize))
    }

    /// Whether a move has been tried once, and once more for every so many that it was chosen among.
    #[inline]
    pub fn has_visits(&self, step: Step, moves_a_visit: usize) -> bool {
        self.edges[step.edge as usize].visits as usize > self.node(step.node).choices.len() / moves_a_visit
    }

    #[inline]
    pub fn proof(&self, step: Step) -> Option<Proof> {
        self.edges[step.edge as usize].proof
    }

    pub fn proof_of(&mut self, payoffs: Payoffs) -> Option<Proof> {
        let known = self.results.iter().position(|&result| result == payoffs);
        let place = known.unwrap_or(self.results.len());
        if known.is_none() && place < MOST_RESULTS {
            self.results.push(payoffs);
        }
        (place < MOST_RESULTS).then_some(Proof(place as u16))
    }

    pub fn result(&self, Proof(result): Proof) -> Payoffs {
        self.results[usize::from(result)]
    }

    pub fn is_solved(&self) -> bool {
        self.node(Self::ROOT).proof.is_some()
    }

    #[inline]
    pub fn credit(&mut self, path: &[Step], payoffs: &Payoffs, mut proof: Option<Proof>) {
        for step in path.iter().rev() {
            let (node, edge) = (&mut self.nodes[step.node.0 as usize], &mut self.edges[step.edge as usize]);
            (node.visits, edge.visits) = (node.visits.saturating_add(1), edge.visits.saturating_add(1));
            if let Some(Proof(result)) = proof.filter(|_| step.is_certain) {
                (edge.proof, edge.mean, edge.doubt) =
                    (proof, self.results[usize::from(result)].0[usize::from(node.seat)], 0.0);
                let edges = &self.edges[node.edges()];
                let is_settled = |best: &&Edge| best.mean == 1.0 || edges.iter().all(|edge| edge.proof.is_some());
                node.proof = best_solved(edges).filter(is_settled).and_then(|best| best.proof);
            } else {
                let (payoff, share) = (payoffs.0[usize::from(node.seat)], 1.0 / edge.visits as f32);
                edge.mean = if edge.visits == 1 { payoff } else { edge.mean + share * (payoff - edge.mean) };
                edge.doubt = share.sqrt();
            }
            proof = node.proof;
        }
    }

    /// The most visited move, unless a solved one is known to do better.
    fn best(&self, node: &Node) -> &Edge {
        let edges = &self.edges[node.edges()];
        let open = edges.iter().filter(|edge| edge.proof.is_none());
        let open = open.max_by(|a, b| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean)));
        match (open, best_solved(edges)) {
            (Some(open), Some(solved)) if node.proof.is_none() && open.mean >= solved.mean => open,
            (open, solved) => solved.or(open).unwrap_or(&edges[0]),
        }
    }

    pub fn thought(&self) -> Thought {
        let root = self.node(Self::ROOT);
        let (best, mut support) = (self.best(root), vec![0.0; root.choices.len()]);
        let open = self.edges[root.edges()].iter().filter(|edge| edge.proof.is_none());
        open.for_each(|edge| support[edge.listed as usize] = edge.visits.into());
        if best.proof.is_some() {
            support[best.listed as usize] =
                f64::from(root.visits) + if best.mean == 1.0 { u32::MAX.into() } else { 1.0 };
        }
        let next = |edge: &&Edge| (edge.child != Self::ROOT).then(|| self.best(self.node(edge.child)));
        let later = std::iter::successors(next(&best), next).take_while(|edge| edge.visits > 1 || edge.proof.is_some());
        Thought {
            line: std::iter::once(best).chain(later).map(|edge| edge.listed as usize).collect(),
            support,
            value: (best.visits > 0).then_some(best.mean),
            is_proven: root.proof.is_some(),
            ..Thought::default()
        }
    }
}

/// Of moves that do equally well, the one that took the longest to solve gives the rival most room to go wrong.
fn best_solved(edges: &[Edge]) -> Option<&Edge> {
    let solved = edges.iter().filter(|edge| edge.proof.is_some());
    solved.max_by(|a, b| a.mean.total_cmp(&b.mean).then(a.visits.cmp(&b.visits)))
}
