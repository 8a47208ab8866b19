//! `nugara lsp`

use std::path::{self, PathBuf};

use clap::Args;

use super::input::{Input, files_in};
use super::{Failure, Outcome, output};
use crate::diagnostic::printable;
use crate::source::decode;

/// Serve an editor through the Language Server Protocol, on standard input and output
#[derive(Args)]
pub struct Lsp {
    /// Add the defines in the .def files of a folder; may be repeated
    #[arg(long, value_name = "DIR")]
    defines: Vec<PathBuf>,
    /// Some editors always pass this, and it is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn run(self) -> Outcome {
        let mut defines = Vec::new();
        for folder in &self.defines {
            for path in files_in(&path::absolute(folder)?, "def")? {
                let file = Input::file(&path)?;
                defines.push((file.name, decode(&file.bytes)));
            }
        }
        // The protocol asks for status 1 after a session that did not end in good order.
        crate::lsp::serve(defines).map_err(|error| {
            output::complain(&format!("error: {}\n", printable(&error.to_string())));
            Failure::Reported
        })
    }
}
