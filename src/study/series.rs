//! Plays a series of games between agents, on every thread of the current pool.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::agents::{AgentKind, Halt, Payoffs, Seating};
use crate::engine::{Cx, Move, Played, Rules};
use crate::state::{Chance, Rank, Register, Slot, digest};

/// What to play. The seed and a game's number decide that game.
#[derive(Clone, Debug)]
pub struct Series {
    /// One for each seat.
    pub agents: Vec<AgentKind>,
    /// Moves each agent one seat on after every game.
    pub rotate: bool,
    pub games: u64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// By its place in `Rules::end_rules`.
    Rule(usize),
    AllPassed,
    MoveLimit,
}

/// How one seat did.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// By its place in [`Series::agents`].
    pub agent: usize,
    pub rank: Rank,
    pub score: i32,
    pub payoff: f32,
    pub won: bool,
}

#[derive(Clone, Debug)]
pub struct Finished {
    /// From 0.
    pub number: u64,
    pub ending: Ending,
    /// By the seat that each began in.
    pub seats: Vec<Standing>,
    pub moves: u32,
    pub turns: u32,
    /// The legal moves of all positions together.
    pub choices: u64,
    pub most_choices: usize,
    /// The sites of the board that each move began and ended on.
    pub touched: Vec<Slot>,
}

impl Finished {
    pub fn branching(&self) -> f64 {
        self.choices as f64 / f64::from(self.moves.max(1))
    }

    /// Nobody won, but not because everyone lost.
    pub fn is_drawn(&self) -> bool {
        self.ending != Ending::MoveLimit && self.seats.iter().all(|seat| !seat.won && seat.payoff > 0.0)
    }
}

/// Games that have ended, waiting for those before them.
struct Queue<F> {
    waiting: BTreeMap<u64, Played<Finished>>,
    delivered: Played<u64>,
    deliver: F,
}

impl Series {
    /// Hands over the games in order, so nothing depends on the threads. Returns how many, which is fewer on a halt.
    pub fn play(&self, rules: &Rules, halt: &Halt, deliver: impl FnMut(Finished) + Send) -> Played<u64> {
        let (next, faulted) = (AtomicU64::new(0), AtomicBool::new(false));
        let queue = Mutex::new(Queue { waiting: BTreeMap::new(), delivered: Ok(0), deliver });
        rayon::broadcast(|_| {
            while !faulted.load(Relaxed) {
                let number = next.fetch_add(1, Relaxed);
                let played = (number < self.games).then(|| self.play_one(rules, number, halt).transpose());
                let Some(played) = played.flatten() else { return };
                faulted.fetch_or(played.is_err(), Relaxed);
                let queue = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.waiting.insert(number, played);
                while let Ok(due) = queue.delivered
                    && let Some(played) = queue.waiting.remove(&due)
                {
                    queue.delivered = played.map(&mut queue.deliver).map(|()| due + 1);
                }
            }
        });
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).delivered
    }

    fn agent_in(&self, seat: usize, number: u64) -> usize {
        let seats = self.agents.len();
        if self.rotate { (seat + seats - (number % seats as u64) as usize) % seats } else { seat }
    }

    /// None if it was halted.
    fn play_one(&self, rules: &Rules, number: u64, halt: &Halt) -> Played<Option<Finished>> {
        let seed_of = |stream: usize| digest((digest((digest(self.seed), number)), stream));
        let agent = |seat| self.agents[self.agent_in(seat, number)].build_haltable(seed_of(seat + 1), halt);
        let mut agents: Vec<_> = (0..self.agents.len()).map(agent).collect();
        let mut cx = Cx::begin(rules, Chance::seeded(seed_of(0)))?;
        let mut seating = Seating::new(&cx);
        let (mut moves, mut turns, mut choices, mut most_choices) = (0, 0, 0, 0);
        let (mut touched, mut earlier_rule) = (Vec::new(), -1);
        while !cx.state.is_over() {
            let legal = cx.legal_moves()?.len();
            let head = cx.list.get(agents[seating.mover(&cx)].choose(&cx)?);
            if halt.is_requested() {
                return Ok(None);
            }
            (moves, choices, most_choices) = (moves + 1, choices + legal as u64, most_choices.max(legal));
            turns += u32::from(cx.get(Register::MovesThisTurn) == 0);
            touched.extend(board_slots(rules, head));
            earlier_rule = cx.get(Register::DecidingRule);
            cx.play_listed(head)?;
            seating.follow(&cx);
        }
        let ending = ending(&cx, earlier_rule);
        let seats = self.standings(&cx, &seating, number, ending);
        Ok(Some(Finished { number, ending, seats, moves, turns, choices, most_choices, touched }))
    }

    fn standings(&self, cx: &Cx<'_>, seating: &Seating, number: u64, ending: Ending) -> Vec<Standing> {
        let (payoffs @ Payoffs(worth), players) = (seating.payoffs(cx), self.agents.len());
        let best = worth[..players].iter().copied().fold(0.0, f32::max);
        let has_winner = ending != Ending::MoveLimit && (best == 1.0 || best > 0.0 && !payoffs.is_even(players));
        let mut colours: Vec<_> = cx.equipment().all_players().iter().collect();
        colours.sort_by_key(|&colour| seating.seat_of(colour, cx));
        let standing = |(seat, colour)| Standing {
            agent: self.agent_in(seat, number),
            rank: cx.state.seat(colour).rank,
            score: cx.state.seat(colour).score,
            payoff: worth[seat],
            won: has_winner && worth[seat] == best,
        };
        colours.into_iter().enumerate().map(standing).collect()
    }
}

fn board_slots(rules: &Rules, head: Move) -> impl Iterator<Item = Slot> {
    let [from, to] = [(head.from_type, head.from), (head.to_type, head.to)].map(|(kind, site)| {
        rules.layout.find_space(kind).filter(|space| space.is_on_board(site)).map(|space| space.slot(site))
    });
    from.filter(|_| from != to).into_iter().chain(to)
}

/// With more than two players, a rule may have given a result before the last move without ending the game.
fn ending(cx: &Cx<'_>, earlier_rule: i32) -> Ending {
    let rule = cx.get(Register::DecidingRule);
    match usize::try_from(rule) {
        _ if cx.was_stopped_by_limit() => Ending::MoveLimit,
        Ok(index) if rule != earlier_rule || !cx.all_passed() => Ending::Rule(index),
        _ => Ending::AllPassed,
    }
}
