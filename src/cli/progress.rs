//! Long work: a bar that shows how far it is, and Ctrl-C to cut it short.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;

use super::Outcome;
use crate::agents::Halt;

const REDRAW_EVERY: Duration = Duration::from_millis(100);
const BAR_WIDTH: u64 = 24;

/// From now on Ctrl-C only asks for a halt. So does a second one, as `timeout` sends its signal twice.
pub fn halt_on_interrupt() -> Outcome<Halt> {
    let halt = Halt::default();
    signal_hook::flag::register(SIGINT, Arc::clone(&halt.0))?;
    Ok(halt)
}

/// Drawn on standard error if that is a terminal, and wiped when it is dropped.
pub struct Progress {
    unit: String,
    total: u64,
    /// None where there is no terminal.
    drawn: Option<Instant>,
}

impl Progress {
    pub fn new(total: u64, unit: String) -> Self {
        let is_shown = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
        let mut progress = Self { unit, total: total.max(1), drawn: is_shown.then(Instant::now) };
        if is_shown {
            progress.draw(0);
        }
        progress
    }

    pub fn reach(&mut self, done: u64) {
        if self.drawn.is_some_and(|drawn| drawn.elapsed() >= REDRAW_EVERY) {
            self.draw(done.min(self.total));
        }
    }

    fn draw(&mut self, done: u64) {
        let filled = (done as f64 / self.total as f64 * BAR_WIDTH as f64) as usize;
        let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH as usize - filled);
        io::stderr().write_all(format!("\r{bar} {done}/{} {}\x1b[K", self.total, self.unit).as_bytes()).ok();
        self.drawn = Some(Instant::now());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn.is_some() {
            io::stderr().write_all(b"\r\x1b[K").ok();
        }
    }
}
