//! `nugara completions`

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome};

/// Print a script that completes Nugara's commands and flags in a shell
#[derive(Args)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        // The generator panics if a write fails, so it is kept away from the pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "nugara", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
