//! `nugara.Game`

use std::path::Path;
use std::sync::OnceLock;

use nugara::{Error, Loader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyTuple;

use crate::calls::{OrRaise, at_length, plain, playing};
use crate::state::State;

/// A `nugara.Source`, as the library takes it.
#[derive(FromPyObject)]
pub struct Source {
    pub name: String,
    pub contents: PyBackedBytes,
    options: Vec<String>,
    ruleset: Option<String>,
    defines: Vec<(String, PyBackedBytes)>,
    max_moves: Option<u32>,
    subgames: Vec<(String, PyBackedBytes)>,
}

impl Source {
    pub fn loader(&self) -> Loader {
        let loader = self.options.iter().fold(Loader::new(), Loader::option);
        let loader = self.ruleset.iter().fold(loader, Loader::ruleset);
        let loader = self.defines.iter().fold(loader, |loader, (name, contents)| loader.defines(name, contents));
        let files: Vec<(String, Vec<u8>)> =
            self.subgames.iter().map(|(path, text)| (path.clone(), text.to_vec())).collect();
        let loader = loader.subgames(move |_, name| {
            let is_named = |path: &str| Path::new(path).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name));
            files.iter().find(|(path, _)| is_named(path)).cloned()
        });
        self.max_moves.into_iter().fold(loader, Loader::move_limit)
    }
}

/// A compiled game. It never changes. `nugara.load` makes one.
#[pyclass(frozen, module = "nugara")]
pub struct Game {
    pub game: nugara::Game,
    /// What it was compiled from.
    #[pyo3(get)]
    source: Py<PyAny>,
    action_count: OnceLock<Result<usize, Error>>,
}

impl Game {
    pub fn action_count(&self, py: Python<'_>) -> PyResult<&Result<usize, Error>> {
        if let Some(known) = self.action_count.get() {
            return Ok(known);
        }
        let game = self.game.clone();
        let derived = at_length(py, None, move || game.action_count())?;
        Ok(self.action_count.get_or_init(|| derived))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, source: Bound<'_, PyAny>) -> PyResult<Self> {
        let read: Source = source.extract()?;
        let (loader, name, contents) = (read.loader(), read.name, read.contents.to_vec());
        let game = at_length(py, None, move || loader.load(&name, contents))?.or_raise()?;
        Ok(Self { game, source: source.unbind(), action_count: OnceLock::new() })
    }

    /// The name that the description gives.
    #[getter]
    fn name(&self) -> &str {
        self.game.name()
    }

    /// How many seats there are.
    #[getter]
    fn num_players(&self) -> usize {
        self.game.players()
    }

    /// The item in force in each option.
    #[getter]
    fn options(&self) -> Vec<&str> {
        self.game.options().collect()
    }

    /// The rules in words, if the description has them.
    #[getter]
    fn rules(&self) -> Option<&str> {
        self.game.metadata().rules.as_deref()
    }

    /// Whether it has dice, shuffles or any other chance.
    #[getter]
    fn has_chance(&self) -> bool {
        self.game.has_chance()
    }

    /// Whether it hides anything from any seat.
    #[getter]
    fn has_hidden_information(&self) -> bool {
        self.game.has_hidden_information()
    }

    /// Whether the seats choose at the same time. They are still asked in turn, and none sees the choices of the round.
    #[getter]
    fn is_simultaneous(&self) -> bool {
        self.game.is_simultaneous()
    }

    /// Whether it has two seats, whose returns always add up to 0.
    #[getter]
    fn is_zero_sum(&self) -> bool {
        self.game.is_zero_sum()
    }

    /// No game has more moves than this.
    #[getter]
    fn max_moves(&self) -> usize {
        self.game.move_limit()
    }

    /// The size of the fixed action space. None if the rules set no bound: an action is then a move's index.
    #[getter]
    fn num_actions(&self, py: Python<'_>) -> PyResult<Option<usize>> {
        Ok(self.action_count(py)?.as_ref().ok().copied())
    }

    /// The same, but without a bound it raises a `DescriptionError` that points at the rule.
    fn require_num_actions(&self, py: Python<'_>) -> PyResult<usize> {
        self.action_count(py)?.clone().or_raise()
    }

    /// Planes, rows and columns where the board is a grid, with row 0 at the bottom. Otherwise planes and sites.
    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.game.planes().or_raise()?.shape())
    }

    /// What each plane of an observation holds.
    #[getter]
    fn plane_names(&self) -> PyResult<Vec<String>> {
        Ok(self.game.planes().or_raise()?.names().to_vec())
    }

    /// Where each site of the board is in a flattened plane.
    #[getter]
    fn cells(&self) -> PyResult<Vec<usize>> {
        Ok(self.game.planes().or_raise()?.cells().to_vec())
    }

    /// Each site's name, kind, position, outline and neighbours. The board's own come first.
    #[getter]
    fn sites<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.game.sites())
    }

    /// The first position. The seed decides every roll and shuffle, unless they are left to chance nodes.
    #[pyo3(signature = (seed = 0, *, chance_nodes = false))]
    fn start(this: Bound<'_, Self>, seed: u64, chance_nodes: bool) -> PyResult<State> {
        let game = &this.get().game;
        let state =
            playing(|| if chance_nodes { game.state_with_chance_nodes() } else { game.state(seed) }).or_raise()?;
        Ok(State::new(this.unbind(), state))
    }

    /// The state that `State.save` wrote.
    fn restore(this: Bound<'_, Self>, saved: String) -> PyResult<State> {
        let game = this.get().game.clone();
        let state = at_length(this.py(), None, move || game.restore(&saved))?.or_raise()?;
        Ok(State::new(this.unbind(), state))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Py<PyAny>,))> {
        Ok((py.import("nugara.loading")?.getattr("compiled")?, (self.source.clone_ref(py),)))
    }

    fn __repr__(&self) -> String {
        format!("<nugara.Game {:?}>", self.game.name())
    }
}

#[pyfunction]
pub fn built_in(name: &str) -> Option<&'static [u8]> {
    nugara::built_in(name)
}

/// The names of the games that are built in.
#[pyfunction]
pub fn built_in_names() -> Vec<&'static str> {
    nugara::built_in_names()
}
