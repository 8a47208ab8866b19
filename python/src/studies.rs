//! What `nugara.check` and `nugara.analyze` call.

use nugara::Study;
use pyo3::prelude::*;

use crate::calls::{OrRaise, at_length, diagnostics, plain};
use crate::game::{Game, Source};

#[pyfunction]
pub fn check(py: Python<'_>, source: Source, playouts: u32, seed: u64) -> PyResult<Bound<'_, PyAny>> {
    let (loader, name, contents) = (source.loader(), source.name, source.contents.to_vec());
    diagnostics(py, &at_length(py, None, move || loader.check(&name, contents, playouts, seed))?)
}

/// The rows, the figures, and the figures as text.
#[pyfunction]
pub fn analyze<'py>(
    game: Bound<'py, Game>,
    agents: Vec<String>,
    numbers: (u64, u64),
    seed: u64,
    opening_moves: Option<u32>,
    threads: usize,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>, String)> {
    let (py, game, agents) =
        (game.py(), game.get().game.clone(), agents.iter().map(String::as_str).collect::<Vec<_>>());
    let study =
        opening_moves.into_iter().fold(Study::new(&agents, seed).or_raise()?.threads(threads), Study::opening_moves);
    let stop = study.stop_flag();
    let run = move || {
        let mut rows = Vec::new();
        study.run(&game, numbers.0..numbers.1, |row| rows.push(row)).map(|summary| (rows, summary))
    };
    let (rows, summary) = at_length(py, Some(&stop), run)?.or_raise()?;
    Ok((plain(py, &rows)?, plain(py, &summary)?, summary.to_string()))
}
