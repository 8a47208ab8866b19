//! What `nugara.check`, `nugara.analyze` and tournaments call.

use nugara::{Bout, Standings, Study};
use pyo3::exceptions::PyValueError;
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

/// The row and the record of one game of a tournament.
#[pyfunction]
pub fn bout<'py>(
    game: Bound<'py, Game>,
    file: String,
    agents: [String; 2],
    number: u64,
    seed: u64,
    opening_moves: Option<u32>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, game) = (game.py(), game.get().game.clone());
    let study = Study::new(&agents.each_ref().map(String::as_str), seed).or_raise()?;
    let study = opening_moves.into_iter().fold(study, Study::opening_moves);
    let stop = study.stop_flag();
    plain(py, &at_length(py, Some(&stop), move || study.bout(&game, &file, number))?.or_raise()?)
}

/// The figures, and the figures as text, from a list of rows in JSON.
#[pyfunction]
pub fn standings<'py>(py: Python<'py>, rows: &str) -> PyResult<(Bound<'py, PyAny>, String)> {
    let bouts: Vec<Bout> = serde_json::from_str(rows).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let standings = Standings::new(&bouts);
    Ok((plain(py, &standings)?, standings.to_string()))
}
