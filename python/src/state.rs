//! `nugara.State`

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nugara::Error;
use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::calls::{OrRaise, at_length, list_of, plain, playing};
use crate::game::Game;

/// A position of a game, with its legal actions. A call that fails changes nothing.
#[pyclass(module = "nugara")]
pub struct State {
    /// The game that this is a position of.
    #[pyo3(get)]
    game: Py<Game>,
    pub state: nugara::State,
    /// Room for the actions of a position.
    actions: Vec<usize>,
}

impl State {
    pub fn new(game: Py<Game>, state: nugara::State) -> Self {
        Self { game, state, actions: Vec::new() }
    }

    /// Whether actions are ids. If not they are indices, of moves or of the outcomes of chance.
    fn has_ids(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.game.get().action_count(py)?.is_ok() && !self.is_chance_node())
    }

    /// The action of each move, by its index.
    pub fn actions(&mut self, py: Python<'_>) -> PyResult<&mut [usize]> {
        self.actions.clear();
        if self.has_ids(py)? {
            self.state.actions(&mut self.actions).or_raise()?;
        } else {
            self.actions.extend(0..self.state.move_count() + self.state.chances().len());
        }
        Ok(&mut self.actions)
    }

    fn index_of(&self, action: &Bound<'_, PyAny>) -> PyResult<usize> {
        if action.is_instance_of::<PyString>() {
            let text: String = action.extract()?;
            return playing(|| self.state.find_move(&text)).or_raise();
        }
        let wanted: i64 = action.extract()?;
        match usize::try_from(wanted) {
            Ok(id) if self.has_ids(action.py())? => self.state.find_action(id).or_raise(),
            Ok(index) => Ok(index),
            Err(_) => Err(Error::IllegalMove(format!("action {wanted} is not legal"))).or_raise(),
        }
    }

    /// Whose sight a picture has if none is named: the mover's, or nobody's in particular once the game is over.
    fn onlooker(&self) -> Option<usize> {
        (!self.state.is_over()).then(|| self.state.seat())
    }
}

#[pymethods]
impl State {
    /// Whether the game has ended, by its rules or by the limit on its length.
    #[getter]
    fn is_over(&self) -> bool {
        self.state.is_over()
    }

    /// Whether the limit on a game's length has cut it off.
    #[getter]
    fn is_truncated(&self) -> bool {
        self.state.is_truncated()
    }

    /// Whether the next action is an outcome of chance. Only a state that was started with `chance_nodes` has any.
    #[getter]
    fn is_chance_node(&self) -> bool {
        self.state.move_count() == 0 && !self.state.is_over()
    }

    /// The seat whose move it is, from 0. It keeps its number if the players swap sides.
    #[getter]
    fn seat(&self) -> usize {
        self.state.seat()
    }

    /// Which of the rules' players each seat is, from 1.
    #[getter]
    fn players(&self) -> Vec<usize> {
        self.state.players()
    }

    /// How many moves have been played.
    #[getter]
    fn moves_played(&self) -> usize {
        self.state.moves_played()
    }

    /// The legal actions, in ascending order.
    fn legal_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.actions(py)?.sort_unstable();
        list_of(py, &self.actions)
    }

    /// True for each legal action of the fixed action space.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.game.get().action_count(py)?.clone().or_raise()?];
        self.state.action_mask(&mut mask).or_raise()?;
        Ok(PyArray1::from_vec(py, mask))
    }

    /// The text of each legal action, such as `d4` or `c3-c4`.
    fn moves(&mut self, py: Python<'_>) -> PyResult<BTreeMap<usize, String>> {
        let texts = playing(|| self.state.move_texts());
        Ok(self.actions(py)?.iter().copied().zip(texts).collect())
    }

    /// At a chance node, each action with its probability.
    fn chance_outcomes(&self) -> Vec<(usize, f64)> {
        self.state.chances().into_iter().enumerate().collect()
    }

    /// Plays an action, or a move by its text.
    fn apply(&mut self, action: &Bound<'_, PyAny>) -> PyResult<()> {
        let index = self.index_of(action)?;
        playing(|| self.state.play(index)).or_raise()
    }

    /// What a seat sees, as `float32` planes. The seat to move if none is given.
    #[pyo3(signature = (seat = None))]
    fn observation<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let array = PyArrayDyn::zeros(py, self.state.game().planes().or_raise()?.shape(), false);
        // SAFETY: the array has just been made, so nothing else refers to it. Tracking the borrow would double the time.
        let numbers = unsafe { array.as_slice_mut() }?;
        self.state.observe(seat.unwrap_or_else(|| self.state.seat()), numbers).or_raise()?;
        Ok(array)
    }

    /// For each seat, from 1 for first place to -1 for last. All are 0 until the game is over, and if it is truncated.
    fn returns(&self) -> Vec<f32> {
        self.state.returns()
    }

    /// Each seat's score; zeros in a game that keeps none.
    fn scores(&self) -> Vec<i32> {
        self.state.scores()
    }

    /// The pieces that a seat sees, site by site and from the bottom up. With no seat, nothing is hidden.
    #[pyo3(signature = (seat = None))]
    fn pieces<'py>(&self, py: Python<'py>, seat: Option<usize>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.state.pieces(seat).or_raise()?)
    }

    /// The board as a seat sees it. With no seat, nothing is hidden.
    #[pyo3(signature = (seat = None))]
    fn text(&self, seat: Option<usize>) -> PyResult<String> {
        self.state.text(seat).or_raise()
    }

    /// The same as an SVG picture.
    #[pyo3(signature = (seat = None))]
    fn svg(&self, seat: Option<usize>) -> PyResult<String> {
        playing(|| self.state.svg(seat)).or_raise()
    }

    /// The returns of so many random games from here, a row for each.
    #[pyo3(signature = (count = 1, seed = 0))]
    fn playouts<'py>(&self, py: Python<'py>, count: usize, seed: u64) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let (state, stop) = (self.state.clone(), Arc::new(AtomicBool::new(false)));
        let stopped = Arc::clone(&stop);
        let play = move || -> Result<Vec<f32>, Error> {
            let mut returns = Vec::new();
            for playout in state.playouts(seed)?.take(count).take_while(|_| !stopped.load(Relaxed)) {
                returns.extend_from_slice(playout?.returns());
            }
            Ok(returns)
        };
        PyArray1::from_vec(py, at_length(py, Some(&stop), play)?.or_raise()?)
            .reshape([count, self.state.game().players()])
    }

    /// A copy. With a seed, the chance that is still to come is replaced, so that a search learns nothing of it.
    #[pyo3(signature = (seed = None))]
    fn clone(&self, py: Python<'_>, seed: Option<u64>) -> Self {
        let mut state = self.state.clone();
        seed.inspect(|&seed| state.reseed(seed));
        Self::new(self.game.clone_ref(py), state)
    }

    /// Text from which `Game.restore` makes this state again. It hides nothing.
    fn save(&self, py: Python<'_>) -> PyResult<String> {
        let state = self.state.clone();
        at_length(py, None, move || state.save())?.or_raise()
    }

    fn __copy__(&self, py: Python<'_>) -> Self {
        self.clone(py, None)
    }

    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        self.clone(memo.py(), None)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((self.game.bind(py).getattr("restore")?, (self.save(py)?,)))
    }

    fn __eq__(&self, other: PyRef<'_, Self>) -> bool {
        self.state == other.state
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.state.hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self) -> PyResult<String> {
        self.text(self.onlooker())
    }

    fn __repr__(&self) -> String {
        format!("<nugara.State of {:?} after {} moves>", self.state.game().name(), self.state.moves_played())
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        self.svg(self.onlooker())
    }
}
