//! The legal moves of positions that a search has left, so that it need not find them again.

use super::sandbox::{Sandbox, run_of};
use crate::engine::{Mark, MoveList, Played, Run};

#[derive(Default)]
pub struct Shelf {
    runs: Vec<Run>,
    list: MoveList,
}

/// The moves of one position, on a shelf.
#[derive(Clone, Copy)]
pub struct Choices {
    /// The first of its runs, or with none, of its listed moves.
    first: u32,
    runs: u32,
    len: u32,
}

/// How full a shelf was.
#[derive(Clone, Copy, Default)]
pub struct Level(usize, Mark);

impl Choices {
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }
}

impl Shelf {
    /// Keeps the moves that were last surveyed.
    #[inline]
    pub fn keep(&mut self, sandbox: &Sandbox<'_>) -> Choices {
        let (runs, list) = (&sandbox.runs, &sandbox.cx.list);
        let first = if runs.is_empty() { self.list.all().len() } else { self.runs.len() };
        self.runs.extend_from_slice(runs);
        list.all().iter().for_each(|&head| _ = self.list.push_copy(list, head));
        Choices { first: first as u32, runs: runs.len() as u32, len: sandbox.surveyed() as u32 }
    }

    /// The sandbox must be in the position that they were found in.
    #[inline]
    pub fn play(&self, sandbox: &mut Sandbox<'_>, choices: Choices, index: usize) -> Played<()> {
        let first = choices.first as usize;
        match run_of(self.runs.get(first..first + choices.runs as usize).unwrap_or_default(), index) {
            Some((run, rank)) => {
                sandbox.cx.list.clear();
                sandbox.cx.play_from_run(run, rank)?;
            }
            None => sandbox.cx.play_from(&self.list, first + index)?,
        }
        sandbox.follow(1);
        Ok(())
    }

    #[inline]
    pub fn level(&self) -> Level {
        Level(self.runs.len(), self.list.mark())
    }

    #[inline]
    pub fn clear_to(&mut self, Level(runs, mark): Level) {
        self.runs.truncate(runs);
        self.list.truncate(mark);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.runs) + self.list.bytes()
    }
}
