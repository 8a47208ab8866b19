//! `nugara.Agent`

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use crate::calls::{OrRaise, at_length, plain};
use crate::state::State;

/// A program that chooses actions: `random`, `mcts:1000`, `alphabeta:4`, `auto:50ms` and so on.
#[pyclass(frozen, module = "nugara")]
pub struct Agent {
    agent: Arc<Mutex<nugara::Agent>>,
    stop: Arc<AtomicBool>,
}

fn lock(agent: &Mutex<nugara::Agent>) -> MutexGuard<'_, nugara::Agent> {
    agent.lock().unwrap_or_else(PoisonError::into_inner)
}

type Question<T> = fn(&mut nugara::Agent, &nugara::State) -> Result<(usize, T), nugara::Error>;

impl Agent {
    /// Turns the index of the move that is chosen into its action.
    fn ask<T: Send + 'static>(&self, state: &Bound<'_, State>, question: Question<T>) -> PyResult<(usize, T)> {
        let (py, agent, stop) = (state.py(), Arc::clone(&self.agent), Arc::clone(&self.stop));
        let (position, actions) = {
            let mut state = state.try_borrow_mut()?;
            (state.state.clone(), state.actions(py)?.to_vec())
        };
        let choose = move || {
            // A search that was interrupted has ended by the time that the lock is free.
            let mut agent = lock(&agent);
            stop.store(false, Relaxed);
            question(&mut agent, &position)
        };
        let (index, answer) = at_length(py, Some(&self.stop), choose)?.or_raise()?;
        Ok((actions[index], answer))
    }
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (name = "auto", seed = 0))]
    fn new(name: &str, seed: u64) -> PyResult<Self> {
        let agent = nugara::Agent::new(name, seed).or_raise()?;
        Ok(Self { stop: agent.stop_flag(), agent: Arc::new(Mutex::new(agent)) })
    }

    /// The action that it would play. A search sees only what its seat does, and not the chance to come.
    fn choose(&self, state: Bound<'_, State>) -> PyResult<usize> {
        Ok(self.ask(&state, |agent, position| Ok((agent.choose(position)?, ())))?.0)
    }

    /// The same action, with its `value`, `proven`, `line`, `iterations` and `depth`.
    fn think<'py>(&self, state: Bound<'py, State>) -> PyResult<(usize, Bound<'py, PyAny>)> {
        let (action, opinion) = self.ask(&state, nugara::Agent::think)?;
        Ok((action, plain(state.py(), &opinion)?))
    }

    /// The playouts of its last choice, or the positions that an alpha-beta search reached.
    #[getter]
    fn iterations(&self, py: Python<'_>) -> u64 {
        py.detach(|| lock(&self.agent).iterations())
    }

    /// With its budget spelt out, as tables give it.
    #[getter]
    fn name(&self, py: Python<'_>) -> String {
        py.detach(|| lock(&self.agent).to_string())
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        py.detach(|| format!("<nugara.{:?}>", lock(&self.agent)))
    }
}
