//! Games as a caller sees them: loaded from text, and played a move at a time.

#[cfg(all(test, feature = "cli"))]
mod differential;
#[cfg(feature = "cli")]
pub mod embedded;
mod error;
mod load;
mod metadata;
mod names;
mod notation;
mod play;
mod typed;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use error::{Error, Report};
pub use load::{Loader, Reading};
pub use metadata::Metadata;
pub use names::SiteNames;
pub use notation::Choice;
pub use play::Play;

use crate::diagnostic::Diagnostic;
use crate::engine::{LengthLimit, Rules};
use crate::expand::Description;
use crate::ludemes::game::Compiled;
use crate::source::Sources;
use crate::state::Chance;

/// A compiled game. It never changes, and any number of threads can play it at once.
pub struct Game {
    pub(crate) compiled: Compiled,
    pub(crate) description: Arc<Description>,
    /// The item in force in each category, as "Heading/Item".
    pub(crate) options: Vec<Arc<str>>,
    pub(crate) ruleset: Option<String>,
    pub(crate) warnings: Report,
    metadata: Metadata,
    site_names: OnceLock<SiteNames>,
}

impl Game {
    /// Compiles a description with its default options. A [`Loader`] chooses others.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Loader::new().load("game.lud", text)
    }

    /// The name that the description gives.
    pub fn name(&self) -> &str {
        &self.rules().name
    }

    /// How many players there are. They are numbered from 1.
    pub fn players(&self) -> usize {
        self.rules().equipment.players
    }

    /// What the description says about the game.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Begins a game. The seed decides every roll and shuffle.
    pub fn start(&self, seed: u64) -> Result<Play<'_>, Error> {
        Play::begin(self, Chance::seeded(seed))
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.compiled.rules
    }

    /// Draws every game after this many moves, in place of the language's limits.
    pub(crate) fn limit_moves(&mut self, moves: u32) {
        self.compiled.rules.limit = LengthLimit::of_moves(moves);
        // Generated code has the limit written into it.
        self.compiled.rules.playout.take();
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.warnings.sources
    }

    pub(crate) fn site_names(&self) -> &SiteNames {
        self.site_names.get_or_init(|| SiteNames::new(self.rules()))
    }

    /// Joins a fault in play to the text that it points at.
    #[expect(clippy::boxed_local, reason = "the engine returns its faults boxed")]
    pub(crate) fn fault(&self, fault: Box<Diagnostic>) -> Error {
        Error::Rules(Report { diagnostics: vec![*fault], sources: Arc::clone(&self.warnings.sources) })
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.name()).field("options", &self.options).finish_non_exhaustive()
    }
}
