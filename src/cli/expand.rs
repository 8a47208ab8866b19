//! `nugara expand`

use clap::Args;

use super::args::GameArgs;
use super::input::Input;
use super::{Outcome, output};

/// Print a game with its options, defines and ranges substituted
#[derive(Args)]
pub struct Expand {
    #[command(flatten)]
    game: GameArgs,
    /// Print the metadata too
    #[arg(long)]
    metadata: bool,
}

impl Expand {
    pub fn run(self) -> Outcome {
        let (loader, input) = (self.game.loading.loader()?, Input::game(&self.game.path)?);
        let expanded = loader.read(&input.name, &input.bytes).expand(&loader.selection)?;
        let metadata = expanded.metadata.iter().filter(|_| self.metadata);
        std::iter::once(&expanded.game).chain(metadata).try_for_each(|term| output::line(term.pretty()))
    }
}
