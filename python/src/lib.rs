//! The native part of the `nugara` package. It uses the library's public API, and holds no rule of its own.

mod agent;
mod calls;
mod game;
mod state;
mod studies;
mod vector;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::agent::Agent;
    #[pymodule_export]
    use super::game::{Game, built_in, built_in_names};
    #[pymodule_export]
    use super::state::State;
    #[pymodule_export]
    use super::studies::{analyze, bout, check, standings};
    #[pymodule_export]
    use super::vector::VectorEnv;

    #[pymodule_export]
    const MOST_CHANCES: usize = nugara::State::MOST_CHANCES;
}
