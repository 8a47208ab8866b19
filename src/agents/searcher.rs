//! An agent that searches. It picks the search for the game at hand, which in a match is done afresh for each game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Agent;
use super::beliefs::Beliefs;
use super::kind::{Method, Settings};
use crate::clock::Instant;
use crate::engine::{Cx, Played, Traits};
use crate::game::Game;
use crate::limits;
use crate::search::{Budget, Halt, Meter, RegretMatching, Search, Style, Thought};

/// How the budgets of one search are given to another.
const PLAYOUTS_PER_DEPTH: u64 = 1000;
const NODES_PER_PLAYOUT: u64 = 20;
/// Among how many of the positions that could be the real one the budget is shared.
const VOTERS: u32 = 8;

/// How many games have been scored, and which is at hand.
type PlaceInMatch = Option<(i32, usize)>;

pub struct Searcher {
    game: Game,
    settings: Settings,
    seed: u64,
    halt: Halt,
    team: Option<(PlaceInMatch, Team)>,
    /// For each seat that it has searched for, unless it sees everything.
    beliefs: FxHashMap<usize, Beliefs>,
    thought: Option<Thought>,
}

/// A search for each thread.
struct Team {
    searches: Vec<Box<dyn Search>>,
    budget: Budget,
}

impl Team {
    fn pick(game: &Game, Settings { method, budget, threads, .. }: Settings, seed: u64) -> Self {
        let (lessons, rules) = (&game.loaded.lessons, game.rules());
        let (first, budget): (Box<dyn Search>, _) = match (method, budget) {
            _ if game.is_simultaneous() => (
                Box::new(RegretMatching::new(Arc::clone(lessons.plain(rules)), seed)),
                match budget {
                    Budget::Depth(depth) => Budget::Iterations(PLAYOUTS_PER_DEPTH * u64::from(depth)),
                    Budget::Nodes(nodes) => Budget::Iterations(nodes),
                    _ => budget,
                },
            ),
            (Method::Mcts, _) => (Style::Mcts.search(lessons.plain(rules), budget, seed), budget),
            _ => {
                let lesson = lessons.for_budget(rules, budget);
                let style = if method == Method::Auto { lesson.style(budget) } else { Style::AlphaBeta };
                let budget = match (style, budget) {
                    (Style::AlphaBeta, Budget::Iterations(playouts)) => Budget::Nodes(NODES_PER_PLAYOUT * playouts),
                    _ => budget,
                };
                (style.search(&lesson.evaluation, budget, seed), budget)
            }
        };
        let helpers: Vec<_> = (1..threads as u64).map_while(|number| first.helper(!seed ^ number)).collect();
        Self { searches: std::iter::once(first).chain(helpers).collect(), budget }
    }

    fn think(&mut self, cx: &Cx<'_>, budget: Budget, halt: &Halt) -> Played<Thought> {
        let budget = if matches!(budget, Budget::Time(_)) { budget } else { budget.shared(self.searches.len() as u32) };
        let (own, helpers) = self.searches.split_at_mut(1);
        if helpers.is_empty() {
            return own[0].think(cx, Meter::start(budget, halt));
        }
        let thoughts: Played<Vec<Thought>> = std::thread::scope(|scope| {
            let helping = helpers.iter_mut().filter_map(|helper| {
                let (mut copy, meter) = (cx.blank(), Meter::start(budget, halt));
                copy.copy_from(cx);
                // Where no thread can be started, as in a browser, the first search works alone.
                let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
                builder.spawn_scoped(scope, move || helper.think(&copy, meter)).ok()
            });
            let helping: Vec<_> = helping.collect();
            let thought = own[0].think(cx, Meter::start(budget, halt));
            let joined = helping
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            std::iter::once(thought).chain(joined).collect()
        });
        Ok(pooled(thoughts?))
    }
}

fn favourite(support: &[f64]) -> usize {
    (0..support.len()).max_by(|&a, &b| support[a].total_cmp(&support[b])).unwrap_or(0)
}

/// The move with the most support from some searches of one position, as the keenest of them sees it.
fn pooled(thoughts: Vec<Thought>) -> Thought {
    let moves = thoughts.first().map_or(0, |first| first.support.len());
    let support: Vec<f64> =
        (0..moves).map(|index| thoughts.iter().map(|thought| thought.support[index]).sum()).collect();
    let (best, iterations) = (favourite(&support), thoughts.iter().map(|thought| thought.iterations).sum());
    let agreeing = thoughts.into_iter().filter(|thought| thought.best() == best);
    let keenest = agreeing.max_by(|a, b| a.support[best].total_cmp(&b.support[best]));
    Thought { support, iterations, ..keenest.unwrap_or_else(|| Thought::of(best, moves)) }
}

impl Searcher {
    pub fn new(game: Game, settings: Settings, seed: u64, halt: Halt) -> Self {
        Self { game, settings, seed, halt, team: None, beliefs: FxHashMap::default(), thought: None }
    }

    fn think(&mut self, cx: &Cx<'_>) -> Played<Thought> {
        let place = cx.standing().map(|standing| (standing.games, standing.subgame));
        let (game, seed) = (self.game.at(cx), self.seed.wrapping_add(place.map_or(0, |(games, _)| games as u64)));
        if self.team.take_if(|(known, _)| *known != place).is_some() {
            self.beliefs.clear();
        }
        let (_, team) = self.team.get_or_insert_with(|| (place, Team::pick(game, self.settings, seed)));
        if self.settings.peeks || !game.has_hidden_information() {
            return team.think(cx, team.budget, &self.halt);
        }
        // With the same seed, one seat would guess just what another had hidden.
        let seed = seed ^ (self.beliefs.len() as u64).reverse_bits();
        let beliefs = self.beliefs.entry(cx.seat_of(cx.mover())).or_insert_with(|| Beliefs::new(seed));
        Ok(think_blind(team, beliefs, cx, &self.halt))
    }
}

/// One voter's share. Revision plays moves and searches nothing, so a count of playouts or a depth becomes one of moves.
fn for_revision(budget: Budget) -> Budget {
    let whole = match budget {
        Budget::Time(_) | Budget::Nodes(_) => budget,
        Budget::Iterations(playouts) => Budget::Nodes(NODES_PER_PLAYOUT * playouts),
        Budget::Depth(depth) => Budget::Nodes(NODES_PER_PLAYOUT * PLAYOUTS_PER_DEPTH * u64::from(depth)),
    };
    whole.shared(VOTERS)
}

/// Determinisation: it searches positions that look like the real one, and each has a vote.
fn think_blind(team: &mut Team, beliefs: &mut Beliefs, cx: &Cx<'_>, halt: &Halt) -> Thought {
    let began = Instant::now();
    let left = |budget: Budget, done| budget.less(began.elapsed(), done);
    beliefs.update(cx, Meter::start(team.budget.shared(2), halt));
    beliefs.revise(cx, Meter::start(for_revision(left(team.budget, 0)), halt));
    // A vote would unmix the strategy of a simultaneous round.
    let is_vote = !cx.rules.has(Traits::SIMULTANEOUS);
    let voters = if is_vote { VOTERS } else { 1 };
    let (mut votes, mut values, mut iterations) = (beliefs.tie_breakers(cx.list.all().len()), Vec::new(), 0);
    for (done, (world, real_moves)) in (0..).zip(beliefs.worlds(cx)) {
        let left = left(team.budget, iterations);
        // A world that is solved early leaves room for one more.
        if done >= voters && !(is_vote && left.has_room()) {
            break;
        }
        let budget = left.shared(voters.saturating_sub(done).max(1));
        // The position is made up, so a fault in it says nothing about the rules.
        let Ok(thought) = team.think(&world, budget, halt) else { continue };
        let total = thought.support.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (support, real) in thought.support.iter().zip(real_moves) {
            real.into_iter().for_each(|real| votes[real] += support / total);
        }
        values.extend(thought.value);
        iterations += thought.iterations;
    }
    let value = (!values.is_empty()).then(|| values.iter().sum::<f32>() / values.len() as f32);
    Thought { value, iterations, ..Thought::of(favourite(&votes), votes.len()) }
}

impl Agent for Searcher {
    fn choose(&mut self, cx: &Cx<'_>) -> Played<usize> {
        let thought = if cx.list.all().len() == 1 { Thought::of(0, 1) } else { self.think(cx)? };
        if let Some(beliefs) = self.beliefs.get_mut(&cx.seat_of(cx.mover())) {
            beliefs.note_own_move(cx, thought.best());
        }
        Ok(self.thought.insert(thought).best())
    }

    fn thought(&self) -> Option<&Thought> {
        self.thought.as_ref()
    }
}
