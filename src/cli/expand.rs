//! `nugara expand`

use clap::Args;

use super::args::GameArgs;
use super::input::Input;
use super::{Outcome, output};
use crate::diagnostic::printable;

/// Print a game with its options, defines and ranges substituted
#[derive(Args)]
pub struct Expand {
    #[command(flatten)]
    game: GameArgs,
    /// Print the metadata too
    #[arg(long)]
    metadata: bool,
    /// Print the compiled rules instead: as written, and after each pass that changes them
    #[arg(long, conflicts_with = "metadata")]
    ir: bool,
}

impl Expand {
    pub fn run(self) -> Outcome {
        let (loader, input) = (self.game.loading.loader()?, Input::game(&self.game.path)?);
        let reading = loader.read(&input.name, &input.bytes);
        if self.ir {
            return reading.print_ir(&loader.selection)?.lines().try_for_each(|line| output::line(printable(line)));
        }
        let expanded = reading.expand(&loader.selection)?;
        let metadata = expanded.metadata.iter().filter(|_| self.metadata);
        std::iter::once(&expanded.game).chain(metadata).try_for_each(|term| output::line(term.pretty()))
    }
}
