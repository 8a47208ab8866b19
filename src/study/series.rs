//! Plays a series of games between agents, on every thread of the current pool.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use super::lead::Lead;
use crate::agents::{AgentKind, Entrant, Forfeit, Mind};
use crate::board::SiteType;
use crate::engine::{Cx, Move, MoveKind, Position, Rules, Traits};
use crate::game::{Error, Game, Play};
use crate::limits;
use crate::search::{Halt, Payoffs, Seating};
use crate::state::{Chance, Rank, Register, Slot, State, digest};

/// How many games of a series are kept in memory, to know a repeat or to be paired with those of another.
pub const REMEMBERED_GAMES: usize = 1_000_000;

/// The lead is followed in so many of the first games, since that takes longer than a random move does.
const GAMES_WITH_LEAD: u64 = 200;

/// What to play. The seed and a game's number decide that game.
#[derive(Clone, Debug)]
pub struct Series {
    /// One for each seat.
    pub agents: Vec<Entrant>,
    /// Moves each agent one seat on after every game.
    pub rotate: bool,
    pub games: u64,
    pub seed: u64,
    /// How many of each seat's first choices are made at random, and not by its agent.
    pub opening_moves: u32,
    /// Where each game starts, if not at the set-up.
    pub start: Option<Position>,
}

/// The opening for agents that are to meet. Searches would repeat one game, unless a random agent varies it.
pub fn usual_opening_moves(agents: &[Entrant]) -> u32 {
    if agents.iter().any(Entrant::is_random) { 0 } else { 2 }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// By its place in `Rules::end_rules`.
    Rule(usize),
    AllPassed,
    MoveLimit,
    Forfeit,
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
    /// The seat whose program gave the game up, and why.
    pub forfeit: Option<(usize, Forfeit)>,
    /// The first move, without its actions.
    pub opening: Option<Move>,
    /// None if it was not followed.
    pub lead: Option<Lead>,
    pub moves: u32,
    pub turns: u32,
    /// The legal moves of all positions together.
    pub choices: u64,
    pub most_choices: usize,
    /// The moves that were not the only legal one.
    pub free_moves: u32,
    /// How many moves began or ended on each site of the board, by its slot.
    pub touched: Vec<u32>,
    /// For each type of site, the share that were touched.
    pub board_used: [f64; SiteType::ALL.len()],
    /// It had random opening moves, and no choice was left to an agent.
    pub ended_in_opening: bool,
    /// Stands for who sat where, the moves and the last position.
    fingerprint: u64,
    /// No earlier game of the series is the same.
    pub is_distinct: bool,
    /// Whether it narrows the intervals. A search's repeat shows only its habit. Random agents repeat a game just as
    /// often as it is likely, so theirs all count.
    pub is_evidence: bool,
}

impl Finished {
    pub fn branching(&self) -> f64 {
        self.choices as f64 / f64::from(self.moves.max(1))
    }

    /// Nobody won, but not because everyone lost.
    pub fn is_drawn(&self) -> bool {
        self.ending != Ending::MoveLimit && self.seats.iter().all(|seat| !seat.won && seat.payoff > 0.0)
    }

    pub fn is_lost_by_all(&self) -> bool {
        self.ending != Ending::MoveLimit && !self.is_drawn() && self.seats.iter().all(|seat| !seat.won)
    }
}

/// Games that have ended, waiting for those before them.
struct Queue<F> {
    waiting: BTreeMap<u64, Result<Finished, Error>>,
    delivered: Result<u64, Error>,
    deliver: F,
}

/// Threads with room for the rules to run.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, String> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.clamp(1, limits::THREADS));
    builder.stack_size(limits::STACK_BYTES).build().map_err(|error| format!("cannot start the threads: {error}"))
}

impl Series {
    /// The last of `agents` fills the remaining seats.
    pub fn seated(agents: &[Entrant], seats: usize, games: u64, seed: u64, opening_moves: Option<u32>) -> Self {
        let agents: Vec<_> = (0..seats).map(|seat| agents[seat.min(agents.len() - 1)].clone()).collect();
        let opening_moves = opening_moves.unwrap_or_else(|| usual_opening_moves(&agents));
        Self { agents, rotate: false, games, seed, opening_moves, start: None }
    }

    /// Hands over the games in order, so nothing depends on the threads. Returns how many, which is fewer on a halt.
    pub fn play(&self, game: &Game, halt: &Halt, deliver: impl FnMut(Finished) + Send) -> Result<u64, Error> {
        self.play_from(0, game, halt, deliver)
    }

    /// The same for the games whose numbers start at `first`.
    pub fn play_from(
        &self,
        first: u64,
        game: &Game,
        halt: &Halt,
        mut deliver: impl FnMut(Finished) + Send,
    ) -> Result<u64, Error> {
        let (mut seen, is_random) = (FxHashSet::default(), self.agents.iter().all(Entrant::is_random));
        let deliver = |game: Finished| {
            let is_distinct = seen.len() < REMEMBERED_GAMES && seen.insert(game.fingerprint);
            deliver(Finished { is_distinct, is_evidence: is_distinct || is_random, ..game });
        };
        let series = self.set_up_once(game)?;
        let (next, faulted) = (AtomicU64::new(0), AtomicBool::new(false));
        let queue = Mutex::new(Queue { waiting: BTreeMap::new(), delivered: Ok(0), deliver });
        rayon::broadcast(|_| {
            let mut cx = Cx::new(game.rules(), State::blank(), Chance::seeded(0));
            while !faulted.load(Relaxed) {
                let number = next.fetch_add(1, Relaxed);
                let played =
                    (number < self.games).then(|| series.play_number(game, &mut cx, first + number, halt).transpose());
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

    /// The same series, from a copy of the set-up if that never varies and no program has to be told of it.
    fn set_up_once(&self, game: &Game) -> Result<Self, Error> {
        let may_copy = self.start.is_none() && !game.rules().has(Traits::RANDOM_START) && !self.has_program();
        let set_up = may_copy.then(|| Cx::begin(game.rules(), Chance::seeded(0))).transpose();
        let start = set_up.map_err(|fault| game.fault(fault))?.map(|cx| cx.position());
        Ok(Self { start: start.or_else(|| self.start.clone()), ..self.clone() })
    }

    fn has_program(&self) -> bool {
        self.agents.iter().any(|entrant| entrant.agent().is_none())
    }

    fn agent_in(&self, seat: usize, number: u64) -> usize {
        let seats = self.agents.len();
        if self.rotate { (seat + seats - (number % seats as u64) as usize) % seats } else { seat }
    }

    /// Where the agents rotate, each meets an opening from every seat, so that its luck cancels out.
    fn opening_seed(&self, number: u64) -> u64 {
        let round = if self.rotate { number / self.agents.len() as u64 } else { number };
        digest((digest(self.seed), round))
    }

    /// Stream 0 is a game's chance, and the others are its seats'.
    pub fn seed_of(&self, number: u64, stream: usize) -> u64 {
        digest((digest((digest(self.seed), number)), stream))
    }

    /// One game, on this thread and in a context of the caller's. None if it was halted.
    pub fn play_number(
        &self,
        game: &Game,
        cx: &mut Cx<'_>,
        number: u64,
        halt: &Halt,
    ) -> Result<Option<Finished>, Error> {
        let mut history = self.has_program().then(|| self.begin(game, number)).transpose()?;
        self.play_one(game, cx, number, halt, history.as_mut())
    }

    /// One game of the series again, with all its moves. An agent whose budget is a time may play it differently.
    pub fn replay<'g>(&self, game: &'g Game, number: u64) -> Result<Play<'g>, Error> {
        self.play_whole(game, number, &Halt::default()).map(|(play, _)| play)
    }

    /// The same with its figures, which a halt leaves out.
    pub fn play_whole<'g>(
        &self,
        game: &'g Game,
        number: u64,
        halt: &Halt,
    ) -> Result<(Play<'g>, Option<Finished>), Error> {
        let (mut cx, mut play) = (Cx::new(game.rules(), State::blank(), Chance::seeded(0)), self.begin(game, number)?);
        let finished = self.play_one(game, &mut cx, number, halt, Some(&mut play))?;
        Ok((play, finished))
    }

    fn begin<'g>(&self, game: &'g Game, number: u64) -> Result<Play<'g>, Error> {
        let chance = Chance::seeded(self.seed_of(number, 0));
        match &self.start {
            Some(start) => Play::from_position(game, start, chance),
            None => Play::begin(game, chance),
        }
    }

    /// None if it was halted. `history` follows each move, which is slower. A program needs it.
    fn play_one(
        &self,
        game: &Game,
        cx: &mut Cx<'_>,
        number: u64,
        halt: &Halt,
        mut history: Option<&mut Play<'_>>,
    ) -> Result<Option<Finished>, Error> {
        let seed_of = |stream| self.seed_of(number, stream);
        let agent = |seat| self.agents[self.agent_in(seat, number)].sit(game, seed_of(seat + 1), halt);
        let mut agents: Vec<_> = (0..self.agents.len()).map(agent).collect();
        let mut opener = AgentKind::Random.build(game, self.opening_seed(number), halt);
        let mut opening_left = vec![self.opening_moves; self.agents.len()];
        let (rules, fault, mut forfeit) = (game.rules(), |fault| game.fault(fault), None);
        cx.chance = Chance::seeded(seed_of(0));
        match &self.start {
            Some(start) => cx.restore(start),
            None => cx.restart().map_err(fault)?,
        }
        let (mut seating, mut opening, mut lead) =
            (Seating::new(cx), None, (number < GAMES_WITH_LEAD).then(Lead::default));
        let (mut moves, mut free_moves, mut turns, mut choices, mut most_choices) = (0, 0, 0, 0, 0);
        let (mut touched, mut earlier_rule) = (vec![0; rules.layout.slots], -1);
        let (mut fingerprint, mut ended_in_opening) = (digest(self.agent_in(0, number)), self.opening_moves > 0);
        while !cx.state.is_over() {
            let seat = seating.mover(cx);
            turns += u32::from(cx.get(Register::MovesThisTurn) == 0);
            earlier_rule = cx.get(Register::DecidingRule);
            let (head, legal) = match &mut agents[seat] {
                Mind::Agent(agent) if opening_left[seat] == 0 && history.is_none() => {
                    let (head, legal) = agent.play(cx).map_err(fault)?;
                    ended_in_opening &= legal == 1;
                    (head, legal)
                }
                mind => {
                    let legal = cx.legal_moves().map_err(fault)?.len();
                    let is_random = legal > 1 && opening_left[seat] > 0;
                    opening_left[seat] -= u32::from(is_random);
                    ended_in_opening &= legal == 1 || is_random;
                    let chosen = match (mind, &history) {
                        _ if is_random => Ok(opener.choose(cx).map_err(fault)?),
                        (Mind::Agent(agent), _) => Ok(agent.choose(cx).map_err(fault)?),
                        (Mind::Program(program), Some(play)) if !play.is_forced() => program.choose(play),
                        (Mind::Program(_), _) => Ok(0),
                    };
                    let Ok(chosen) = chosen.map_err(|reason| forfeit = Some((seat, reason))) else {
                        cx.abandon(cx.mover());
                        break;
                    };
                    let head = cx.list.get(chosen);
                    cx.play_listed(head).map_err(fault)?;
                    history.iter_mut().try_for_each(|play| play.apply_listed(chosen, play.cx().chance.clone()))?;
                    (head, legal)
                }
            };
            if halt.is_requested() {
                return Ok(None);
            }
            (moves, choices, most_choices) = (moves + 1, choices + legal as u64, most_choices.max(legal));
            free_moves += u32::from(legal > 1);
            board_slots(rules, head).for_each(|slot| touched[slot.index()] += 1);
            fingerprint = digest((fingerprint, head.kind, head.from, head.to, head.from_level, head.detail));
            seating.follow(cx);
            opening.get_or_insert_with(|| Move::new(MoveKind::Other).announced_as(head));
            lead.iter_mut().for_each(|lead| lead.follow(cx, &seating));
        }
        // A program that is halted gives up, which is no forfeit.
        if forfeit.is_some() && halt.is_requested() {
            return Ok(None);
        }
        let ending = if forfeit.is_some() { Ending::Forfeit } else { ending(cx, earlier_rule) };
        Ok(Some(Finished {
            number,
            ending,
            seats: self.standings(cx, &seating, number, ending),
            forfeit,
            opening,
            lead,
            moves,
            turns,
            choices,
            most_choices,
            free_moves,
            board_used: SiteType::ALL.map(|kind| share_of_sites(rules, kind, &touched)),
            touched,
            ended_in_opening,
            fingerprint: digest((fingerprint, cx.state.key())),
            is_distinct: true,
            is_evidence: true,
        }))
    }

    fn standings(&self, cx: &Cx<'_>, seating: &Seating, number: u64, ending: Ending) -> Vec<Standing> {
        let (payoffs @ Payoffs(worth), players) = (seating.payoffs(cx), self.agents.len());
        let mut colours: Vec<_> = cx.equipment().all_players().iter().collect();
        sort_by_key(&mut colours, |&colour| seating.seat_of(colour, cx));
        let standing = |(seat, colour)| Standing {
            agent: self.agent_in(seat, number),
            rank: cx.state.seat(colour).rank,
            score: cx.state.seat(colour).score,
            payoff: worth[seat],
            won: ending != Ending::MoveLimit && payoffs.is_win(seat, players),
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

fn share_of_sites(rules: &Rules, kind: SiteType, touched: &[u32]) -> f64 {
    let Some(space) = rules.layout.find_space(kind) else { return 0.0 };
    match space.board_sites().filter(|&site| touched[space.slot(site).index()] != 0).count() {
        0 => 0.0,
        sites => sites as f64 / rules.equipment.topology.layer(kind).len() as f64,
    }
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
