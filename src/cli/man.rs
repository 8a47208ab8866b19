//! `nugara man`

use std::path::PathBuf;
use std::{fs, io};

use clap::{Args, CommandFactory};

use super::{Cli, Failure, Outcome};

/// Print the man page, or write a page for each command
#[derive(Args)]
pub struct Man {
    /// Write nugara.1, nugara-play.1 and the rest into this folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Outcome {
        let command = Cli::command().disable_help_subcommand(true);
        let Some(folder) = self.folder else { return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?) };
        let written = fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        written.map_err(|error| Failure::WrongCall(format!("cannot write to {}: {error}", folder.display())))
    }
}
