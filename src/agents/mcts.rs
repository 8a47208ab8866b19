//! Monte Carlo tree search: UCT with solved nodes, for any number of players.
//!
//! Nodes are found by the key of their position and roll. That makes each roll a node of its own, reached as often as
//! the dice give it, and lets the next search pick up the tree wherever play has gone.

use rustc_hash::FxHashMap;

use super::budget::{Budget, Halt, Meter};
use super::sandbox::{Sandbox, choice_key};
use super::{Agent, Payoffs};
use crate::engine::{Cx, OwnedMove, Played};
use crate::state::{Chance, Register};

const EXPLORATION: f64 = 0.7;
/// A full tree stops growing, and its leaves go on gathering playouts.
const TREE_BYTES: usize = 64 << 20;

/// A result that best play is known to give, by its place in [`Mcts::results`].
#[derive(Clone, Copy)]
struct Proof(u16);

#[derive(Clone, Copy)]
struct Edge {
    /// The sum of the payoffs to the seat that chooses.
    reward: f64,
    visits: u32,
    /// The move's place in the list.
    listed: u32,
    proof: Option<Proof>,
}

struct Node {
    /// Shuffled, so that ties fall at random.
    edges: Box<[Edge]>,
    visits: u32,
    /// The moves played before it. Nodes that play has passed are dropped.
    age: i32,
    seat: u8,
    proof: Option<Proof>,
}

/// A move on the way down from the root.
struct Step {
    node: u64,
    edge: usize,
    /// Chance had no part in it, up to the next choice.
    certain: bool,
}

pub struct Mcts {
    budget: Budget,
    halt: Halt,
    chance: Chance,
    nodes: FxHashMap<u64, Node>,
    pub(super) bytes: usize,
    pub(super) most_bytes: usize,
    results: Vec<Payoffs>,
    /// The seating at the last search, by whose seats the results go.
    seating: u64,
    path: Vec<Step>,
    iterations: u64,
}

fn node_bytes(edges: usize) -> usize {
    // A hash table keeps up to as much room again as it uses.
    2 * size_of::<(u64, Node)>() + edges * size_of::<Edge>()
}

impl Mcts {
    pub fn new(budget: Budget, seed: u64, halt: Halt) -> Self {
        Self {
            budget,
            halt,
            chance: Chance::seeded(seed),
            nodes: FxHashMap::default(),
            bytes: 0,
            most_bytes: TREE_BYTES,
            results: Vec::new(),
            seating: 0,
            path: Vec::new(),
            iterations: 0,
        }
    }

    /// Keeps what may still be reached, unless that leaves too little room to grow.
    fn prune(&mut self, cx: &Cx<'_>) {
        self.nodes.retain(|_, node| node.age >= cx.get(Register::Moves));
        self.bytes = self.nodes.values().map(|node| node_bytes(node.edges.len())).sum();
        let swapped = std::mem::replace(&mut self.seating, cx.state.registers.seating()) != self.seating;
        if swapped || self.bytes > self.most_bytes / 2 {
            self.nodes.clear();
            self.results.clear();
            self.bytes = 0;
        }
    }

    /// Makes sure of a node for the choice listed in `cx`. Returns false if there is no room for it.
    fn grow(&mut self, key: u64, cx: &Cx<'_>, seat: usize) -> bool {
        let moves = cx.list.all().len();
        if let Some(node) = self.nodes.get(&key) {
            return node.edges.len() == moves;
        }
        if self.bytes + node_bytes(moves) > self.most_bytes && !self.path.is_empty() {
            return false;
        }
        let mut edges: Box<[Edge]> =
            (0..moves as u32).map(|listed| Edge { reward: 0.0, visits: 0, listed, proof: None }).collect();
        (1..moves).for_each(|index| edges.swap(index, self.chance.fair(index + 1)));
        self.bytes += node_bytes(moves);
        self.nodes.insert(key, Node { edges, visits: 0, age: cx.get(Register::Moves), seat: seat as u8, proof: None });
        true
    }

    fn proof_of(&mut self, payoffs: Payoffs) -> Option<Proof> {
        const MOST_RESULTS: usize = 1000;
        let known = self.results.iter().position(|&result| result == payoffs);
        let place = known.unwrap_or(self.results.len());
        if known.is_none() && place < MOST_RESULTS {
            self.results.push(payoffs);
        }
        (place < MOST_RESULTS).then_some(Proof(place as u16))
    }

    /// Goes down the tree from the root, plays out, and credits the moves on the way.
    fn iterate(&mut self, sandbox: &mut Sandbox<'_>, root: u64, moves: &[OwnedMove], meter: &Meter) -> Played<()> {
        self.path.clear();
        let mut key = root;
        let (payoffs, proof) = loop {
            let node = &self.nodes[&key];
            let index = node.select(&self.results);
            let edge = node.edges[index];
            if let Some(proof) = edge.proof {
                self.path.push(Step { node: key, edge: index, certain: true });
                break (Some(self.results[usize::from(proof.0)]), Some(proof));
            }
            let luck = sandbox.luck();
            match self.path.is_empty() {
                true => sandbox.play(&moves[edge.listed as usize])?,
                false => sandbox.play_listed(edge.listed as usize)?,
            }
            // Most moves are tried only once, so what follows a move gets a node on the second visit.
            if edge.visits > 0 {
                sandbox.skip_forced_moves(meter)?;
            }
            self.path.push(Step { node: key, edge: index, certain: sandbox.luck() == luck });
            if sandbox.cx.state.is_over() {
                break (Some(sandbox.payoffs()), self.proof_of(sandbox.payoffs()));
            }
            if edge.visits == 0 {
                break (sandbox.play_out(meter)?, None);
            }
            key = choice_key(&sandbox.cx);
            if !self.grow(key, &sandbox.cx, sandbox.seating.mover(&sandbox.cx)) {
                // The roll has been seen, so it must be played.
                sandbox.play_listed(self.chance.fair(sandbox.cx.list.all().len()))?;
                break (sandbox.play_out(meter)?, None);
            }
        };
        payoffs.into_iter().for_each(|payoffs| self.credit(payoffs, proof));
        Ok(())
    }

    fn credit(&mut self, payoffs: Payoffs, mut proof: Option<Proof>) {
        for step in self.path.iter().rev() {
            let Some(node) = self.nodes.get_mut(&step.node) else { continue };
            let edge = &mut node.edges[step.edge];
            node.visits = node.visits.saturating_add(1);
            edge.visits = edge.visits.saturating_add(1);
            edge.reward += f64::from(payoffs.0[usize::from(node.seat)]);
            if step.certain && proof.is_some() {
                edge.proof = proof;
                node.try_to_solve(&self.results);
            }
            proof = node.proof;
        }
    }
}

impl Node {
    /// The exact payoff of a solved move, and the mean of any other.
    fn worth(&self, edge: &Edge, results: &[Payoffs]) -> f64 {
        match edge.proof {
            Some(Proof(result)) => results[usize::from(result)].0[usize::from(self.seat)].into(),
            None => edge.reward / f64::from(edge.visits.max(1)),
        }
    }

    fn select(&self, results: &[Payoffs]) -> usize {
        let spread = EXPLORATION * libm::log(self.visits.max(2).into()).sqrt();
        let mut best = (0, f64::MIN);
        for (index, edge) in self.edges.iter().enumerate() {
            let worth = self.worth(edge, results);
            let promise = match edge.proof {
                Some(_) if worth == 1.0 => return index,
                Some(_) => worth,
                None if edge.visits == 0 => return index,
                None => worth + spread / f64::from(edge.visits).sqrt(),
            };
            if promise > best.1 {
                best = (index, promise);
            }
        }
        best.0
    }

    /// Of moves that do equally well, the one that took the longest to solve gives the rival most room to go wrong.
    fn best_solved(&self, results: &[Payoffs]) -> Option<&Edge> {
        let solved = self.edges.iter().filter(|edge| edge.proof.is_some());
        solved.max_by(|a, b| self.worth(a, results).total_cmp(&self.worth(b, results)).then(a.visits.cmp(&b.visits)))
    }

    fn try_to_solve(&mut self, results: &[Payoffs]) {
        let all_solved = self.edges.iter().all(|edge| edge.proof.is_some());
        let best = self.best_solved(results).filter(|best| all_solved || self.worth(best, results) == 1.0);
        self.proof = best.and_then(|best| best.proof);
    }

    /// The most visited move, unless a solved one is known to do better.
    fn best(&self, results: &[Payoffs]) -> usize {
        let open = self.edges.iter().filter(|edge| edge.proof.is_none());
        let open = open.max_by(|a, b| a.visits.cmp(&b.visits).then(a.reward.total_cmp(&b.reward)));
        let best = match (open, self.best_solved(results)) {
            (Some(open), Some(solved)) if self.proof.is_none() => {
                Some(if self.worth(solved, results) > self.worth(open, results) { solved } else { open })
            }
            (open, solved) => solved.or(open),
        };
        best.map_or(0, |edge| edge.listed as usize)
    }
}

impl Agent for Mcts {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        self.iterations = 0;
        if cx.list.all().len() == 1 {
            return Ok(0);
        }
        let meter = Meter::start(self.budget, &self.halt);
        let moves: Vec<OwnedMove> = cx.list.all().iter().map(|&head| cx.list.to_owned(head)).collect();
        let mut sandbox = Sandbox::new(cx, self.chance.fair(usize::MAX) as u64);
        let (start, root) = (sandbox.bookmark(), choice_key(cx));
        self.prune(cx);
        self.path.clear();
        if !self.grow(root, cx, sandbox.seating.mover(cx)) {
            return Ok(0);
        }
        while self.nodes[&root].proof.is_none() && meter.allows_iteration(self.iterations) {
            sandbox.return_to(&start);
            self.iterate(&mut sandbox, root, &moves, &meter)?;
            self.iterations += 1;
        }
        Ok(self.nodes[&root].best(&self.results))
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }
}
