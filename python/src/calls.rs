//! How the library is called: with room on the stack, without the GIL where it takes long, and with its errors raised.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use nugara::{Error, Message};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList};
use serde::Serialize;

pyo3::import_exception!(nugara.errors, DescriptionError);
pyo3::import_exception!(nugara.errors, IllegalMove);

/// Rules that lead back to one another use less than this before they are stopped.
const PLAYING_STACK: usize = 2 << 20;
/// Enough to load a description at the limits of nesting.
pub const THREAD_STACK: usize = 64 << 20;
const KEPT_NUMBERS: usize = 4096;
const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match &error {
            Error::Rules(report) => {
                let diagnostics = Python::attach(|py| diagnostics(py, &report.messages()).map(Bound::unbind));
                diagnostics.map_or_else(|failure| failure, |all| DescriptionError::new_err((error.to_string(), all)))
            }
            Error::IllegalMove(_) => IllegalMove::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}

/// Dictionaries and lists, as the value's JSON has them.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// Each with the text that it displays.
pub fn diagnostics<'py>(py: Python<'py>, messages: &[Message]) -> PyResult<Bound<'py, PyAny>> {
    let all = plain(py, &messages)?;
    for (index, message) in messages.iter().enumerate() {
        all.get_item(index)?.set_item("rendered", message.to_string())?;
    }
    Ok(all)
}

/// Runs rules on this thread, whose own stack may be small.
#[inline]
pub fn playing<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(PLAYING_STACK, 2 * PLAYING_STACK, work)
}

/// Works on another thread, without the GIL. On Ctrl-C it sets `stop` and raises at once, and the work winds down.
pub fn at_length<T: Send + 'static>(
    py: Python<'_>,
    stop: Option<&AtomicBool>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().stack_size(THREAD_STACK).spawn(move || sender.send(work()).is_ok())?;
    let receiver = Mutex::new(receiver);
    let wait = || receiver.lock().map_or(Err(RecvTimeoutError::Disconnected), |it| it.recv_timeout(BETWEEN_SIGNALS));
    loop {
        match py.detach(wait) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("Nugara failed internally")),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                stop.inspect(|stop| stop.store(true, Relaxed));
            })?,
        }
    }
}

/// Making an object for each number would take much of the time of a step.
pub fn list_of<'py>(py: Python<'py>, actions: &[usize]) -> PyResult<Bound<'py, PyList>> {
    static NUMBERS: PyOnceLock<Vec<Py<PyInt>>> = PyOnceLock::new();
    let numbers = NUMBERS.get_or_init(py, || (0..KEPT_NUMBERS).map(|number| PyInt::new(py, number).unbind()).collect());
    let number =
        |&action: &usize| numbers.get(action).map_or_else(|| PyInt::new(py, action), |kept| kept.bind(py).clone());
    PyList::new(py, actions.iter().map(number))
}
