//! Long work: a bar that shows how far it is, and Ctrl-C to cut it short.

use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;

use super::Outcome;
use crate::search::Halt;

/// From now on Ctrl-C only asks for a halt. So does a second one, as `timeout` sends its signal twice.
pub fn halt_on_interrupt() -> Outcome<Halt> {
    let halt = Halt::default();
    signal_hook::flag::register(SIGINT, Arc::clone(&halt.flag))?;
    Ok(halt)
}

/// A bar with the time that is left. It is drawn on standard error if that is a terminal, and wiped when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(total: u64, unit: String) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg} about {eta} left");
        let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let bar = bar.with_message(unit).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self(bar)
    }

    /// In place of the unit.
    pub fn say(&mut self, text: String) {
        self.0.set_message(text);
    }

    pub fn reach(&mut self, done: u64) {
        self.0.set_position(done);
    }
}
