//! `nugara.VectorEnv`

use nugara::Error;
use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::calls::{OrRaise, THREAD_STACK, playing};
use crate::game::Game;
use crate::state::State;

const MOST_THREADS: usize = 256;
/// The most that the games of a batch and their arrays may take, at a guess.
const MOST_BYTES: usize = 16 << 30;
const BYTES_PER_GAME: usize = 4096;
/// So many games take each part of a step together, so that their waits for memory overlap.
const GROUP: usize = 32;

/// One game of the batch.
struct Episode {
    state: nugara::State,
    /// The action to play at the next step. None for a reset.
    action: Option<usize>,
    /// The seed of each game, so that none depends on the threads.
    seeds: SplitMix64,
    /// How the last step ended the game, if it did: its returns, and whether it was truncated.
    ending: Option<(Vec<f32>, bool)>,
}

impl Episode {
    /// `chosen` is the move of its action, and `first` the first position, if every game has the same.
    fn advance(&mut self, chosen: Option<usize>, first: Option<&nugara::State>) -> Result<(), Error> {
        chosen.map_or(Ok(()), |index| self.state.play(index))?;
        self.ending = self.state.is_over().then(|| (self.state.returns(), self.state.is_truncated()));
        match first {
            _ if chosen.is_some() && self.ending.is_none() => {}
            Some(first) => self.state.clone_from(first),
            None => self.state.restart(self.seeds.next_u64())?,
        }
        Ok(())
    }
}

/// A [`GROUP`] of games at most, with the rows of the observations and masks that are theirs.
type Group<'a> = ((&'a mut [Episode], &'a mut [f32]), &'a mut [bool]);

fn advance_group(((episodes, observations), masks): Group<'_>, first: Option<&nugara::State>) -> Result<(), Error> {
    let mut chosen = [None; GROUP];
    for (chosen, episode) in chosen.iter_mut().zip(&*episodes) {
        *chosen = episode.action.map(|action| episode.state.find_action(action)).transpose()?;
    }
    let (size, count) = (observations.len() / episodes.len(), masks.len() / episodes.len());
    for ((episode, chosen), mask) in episodes.iter_mut().zip(chosen).zip(masks.chunks_mut(count)) {
        episode.advance(chosen, first)?;
        episode.state.action_mask(mask)?;
    }
    let mut rows = episodes.iter().zip(observations.chunks_mut(size));
    rows.try_for_each(|(Episode { state, .. }, observation)| state.observe(state.seat(), observation))
}

type Seen<'py> = (Bound<'py, PyArrayDyn<f32>>, Bound<'py, PyArray2<bool>>);
type Flags<'py> = Bound<'py, PyArray1<bool>>;
type Stepped<'py> =
    (Bound<'py, PyArrayDyn<f32>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray2<f32>>, Flags<'py>, Flags<'py>);

/// Many games of one description, which are stepped together. A game that ends starts again by itself.
#[pyclass(module = "nugara")]
pub struct VectorEnv {
    /// The game that they are all of.
    #[pyo3(get)]
    game: Py<Game>,
    episodes: Vec<Episode>,
    /// The first position, in a game without chance.
    first: Option<nugara::State>,
    action_count: usize,
    /// The latest masks. The caller has a copy, which they may write to.
    legal: Vec<bool>,
    /// Whether the games have been reset, and no step has failed since.
    is_running: bool,
    /// None for the caller's own thread.
    pool: Option<rayon::ThreadPool>,
}

impl VectorEnv {
    fn reseed(&mut self, seed: u64) {
        let mut seeds = SplitMix64::seed_from_u64(seed);
        self.episodes.iter_mut().for_each(|episode| episode.seeds = SplitMix64::seed_from_u64(seeds.next_u64()));
    }

    fn advance<'py>(&mut self, py: Python<'py>) -> PyResult<Seen<'py>> {
        let planes = self.game.get().game.planes().or_raise()?;
        // Every number is written below, and clearing them first would take a tenth of the time.
        let shape = [&[self.episodes.len()], planes.shape()].concat();
        let observations =
            py.import("numpy")?.call_method1("empty", (shape, "float32"))?.cast_into::<PyArrayDyn<f32>>()?;
        let mut numbers = observations.readwrite();
        let (numbers, flags) = (numbers.as_slice_mut()?, &mut self.legal);
        // A small batch is split more finely, so that each thread has a share.
        let threads = self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads);
        let group = self.episodes.len().div_ceil(threads).min(GROUP);
        let (episodes, size, count) = (&mut self.episodes, group * planes.size(), group * self.action_count);
        let advance = |group: Group<'_>| advance_group(group, self.first.as_ref());
        let advanced = py.detach(|| match &self.pool {
            Some(pool) => pool.install(|| {
                let groups = episodes.par_chunks_mut(group).zip(numbers.par_chunks_mut(size));
                groups.zip(flags.par_chunks_mut(count)).try_for_each(advance)
            }),
            None => playing(|| {
                let groups = episodes.chunks_mut(group).zip(numbers.chunks_mut(size));
                groups.zip(flags.chunks_mut(count)).try_for_each(advance)
            }),
        });
        // Some games have moved on and some have not, so none may be stepped before a reset.
        self.is_running = advanced.is_ok();
        advanced.or_raise()?;
        Ok((observations, PyArray1::from_slice(py, &self.legal).reshape([self.episodes.len(), self.action_count])?))
    }
}

#[pymethods]
impl VectorEnv {
    #[new]
    #[pyo3(signature = (game, num_envs, seed = 0, threads = 1))]
    fn new(game: Bound<'_, Game>, num_envs: usize, seed: u64, threads: usize) -> PyResult<Self> {
        let (action_count, rules) = (game.get().action_count(game.py())?.clone().or_raise()?, &game.get().game);
        let most =
            MOST_BYTES / (BYTES_PER_GAME + 2 * action_count + size_of::<f32>() * rules.planes().or_raise()?.size());
        if !(1..=most).contains(&num_envs) || !(1..=MOST_THREADS).contains(&threads) {
            return Err(PyValueError::new_err(format!(
                "a batch has from 1 to {most} games, and from 1 to {MOST_THREADS} threads"
            )));
        }
        let (first, seeds) = (playing(|| rules.state(seed)).or_raise()?, SplitMix64::seed_from_u64(seed));
        let episode = || Episode { state: first.clone(), action: None, seeds: seeds.clone(), ending: None };
        let pool = (threads > 1)
            .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(THREAD_STACK).build());
        let pool = pool.transpose().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let mut batch = Self {
            episodes: std::iter::repeat_with(episode).take(num_envs).collect(),
            first: (!rules.has_chance()).then_some(first),
            is_running: false,
            game: game.unbind(),
            action_count,
            legal: vec![false; num_envs * action_count],
            pool,
        };
        batch.reseed(seed);
        Ok(batch)
    }

    /// Starts every game afresh. Gives the observation of each seat to move, and its mask of legal actions.
    #[pyo3(signature = (seed = None))]
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Seen<'py>> {
        seed.inspect(|&seed| self.reseed(seed));
        self.episodes.iter_mut().for_each(|episode| episode.action = None);
        self.advance(py)
    }

    /// Plays an action in each game. Gives observations, masks, rewards by seat, and which games are done and which of
    /// those are truncated. A game that is done has started again, and its observation and mask are the new game's.
    fn step<'py>(&mut self, actions: Bound<'py, PyAny>) -> PyResult<Stepped<'py>> {
        let py = actions.py();
        let actions: Vec<i64> = match actions.extract::<PyReadonlyArray1<'py, i64>>() {
            Ok(array) => array.as_array().to_vec(),
            Err(_) => actions.try_iter()?.map(|action| action?.extract()).collect::<PyResult<_>>()?,
        };
        if actions.len() != self.episodes.len() {
            return Err(PyValueError::new_err(format!(
                "there are {} actions for {} games",
                actions.len(),
                self.episodes.len()
            )));
        }
        if !self.is_running {
            return Err(PyRuntimeError::new_err("call `reset` first"));
        }
        let games = self.episodes.iter_mut().zip(self.legal.chunks(self.action_count));
        for (number, ((episode, legal), wanted)) in games.zip(actions).enumerate() {
            if legal.get(wanted as usize) != Some(&true) {
                return Err(Error::IllegalMove(format!("action {wanted} is not legal in game {number}"))).or_raise();
            }
            episode.action = Some(wanted as usize);
        }
        let ((observations, masks), seats) = (self.advance(py)?, self.game.get().game.players());
        let mut rewards = vec![0.0; self.episodes.len() * seats];
        for (episode, rewards) in self.episodes.iter().zip(rewards.chunks_mut(seats)) {
            episode.ending.iter().for_each(|(returns, _)| rewards.copy_from_slice(returns));
        }
        let done = PyArray1::from_iter(py, self.episodes.iter().map(|episode| episode.ending.is_some()));
        let truncated =
            PyArray1::from_iter(py, self.episodes.iter().map(|episode| matches!(episode.ending, Some((_, true)))));
        Ok((
            observations,
            masks,
            PyArray1::from_vec(py, rewards).reshape([self.episodes.len(), seats])?,
            done,
            truncated,
        ))
    }

    /// The seat to move in each game.
    #[getter]
    fn seats<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.episodes.iter().map(|episode| episode.state.seat() as i64))
    }

    /// A copy of each game.
    fn states(&self, py: Python<'_>) -> Vec<State> {
        self.episodes.iter().map(|episode| State::new(self.game.clone_ref(py), episode.state.clone())).collect()
    }

    fn __len__(&self) -> usize {
        self.episodes.len()
    }
}
