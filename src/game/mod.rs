//! Games as a caller sees them: loaded from text, and played a move at a time.

#[cfg(all(test, feature = "cli"))]
mod differential;
#[cfg(feature = "studies")]
pub mod embedded;
mod error;
#[cfg(test)]
pub mod library;
mod load;
mod matches;
mod metadata;
mod names;
mod notation;
mod observation;
mod play;
mod sight;
mod typed;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use error::{Error, Report};
pub use load::{Loader, Reading};
pub use metadata::Metadata;
pub use names::SiteNames;
pub use notation::{Choice, arriving, choices, plain_text};
pub use observation::Planes;
pub use play::Play;
pub use sight::{Seen, Sight};
pub use typed::find_move;

use crate::actions::ActionSpace;
use crate::diagnostic::Diagnostic;
use crate::engine::{Rules, Traits};
use crate::expand::{Description, Selection, Term};
use crate::graphics::Graphics;
use crate::ludemes::game::Compiled;
use crate::puzzle::Puzzle;
use crate::source::{FileId, Sources};
use crate::state::Chance;

/// A compiled game. It never changes, a clone shares it, and any number of threads can play it at once.
#[derive(Clone)]
pub struct Game {
    pub(crate) loaded: Arc<Loaded>,
}

pub(crate) struct Loaded {
    pub compiled: Compiled,
    /// The games of a match.
    pub subgames: Vec<Game>,
    pub description: Arc<Description>,
    /// What else it was read with: the files of defines, and the way to its subgames.
    borrowed: (Vec<FileId>, load::Finder),
    /// What was asked for.
    selection: Selection,
    /// The item in force in each category, as "Heading/Item".
    pub options: Vec<Arc<str>>,
    pub ruleset: Option<String>,
    pub warnings: Report,
    metadata: Metadata,
    /// As they are written. They are read when a picture first needs them.
    graphics_items: Vec<Term>,
    graphics: OnceLock<Graphics>,
    site_names: OnceLock<SiteNames>,
    action_space: OnceLock<Result<ActionSpace, Error>>,
    planes: OnceLock<Result<Planes, Error>>,
    #[cfg(feature = "studies")]
    pub lessons: crate::search::Lessons,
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
        &self.loaded.metadata
    }

    /// Begins a game. The seed decides every roll and shuffle.
    pub fn start(&self, seed: u64) -> Result<Play<'_>, Error> {
        Play::begin(self, Chance::seeded(seed))
    }

    /// The item in force in each of its options, as in `"Board Size/9x9"`.
    pub fn options(&self) -> impl Iterator<Item = &str> + Clone {
        self.loaded.options.iter().map(|option| &**option)
    }

    /// Whether it has dice, shuffles or any other chance.
    pub fn has_chance(&self) -> bool {
        self.rules().has(Traits::CHANCE | Traits::RANDOM_START)
    }

    /// Whether it hides anything from any player.
    pub fn has_hidden_information(&self) -> bool {
        self.rules().has(Traits::HIDDEN)
    }

    /// Whether the players choose at the same time. They are still asked in turn, and none sees the choices of the round.
    pub fn is_simultaneous(&self) -> bool {
        self.rules().has(Traits::SIMULTANEOUS)
    }

    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        self.loaded.compiled.puzzle.as_deref()
    }

    /// Whether it has two players, whose returns always add up to 0.
    pub fn is_zero_sum(&self) -> bool {
        self.players() == 2 && !self.rules().has(Traits::TEAMS | Traits::SHARED_RESULTS)
    }

    /// No game has more moves than this.
    pub fn move_limit(&self) -> usize {
        let last_game = self.loaded.subgames.iter().map(|game| game.move_limit() + 1).max().unwrap_or(0);
        let choices = if self.is_simultaneous() { self.players() } else { 1 };
        (self.rules().limit.moves as usize).saturating_mul(choices).saturating_add(last_game)
    }

    /// The size of its fixed action space: every legal move has an id below this, which no other move of the same
    /// position has. It is derived from the rules on first use. Where they set no bound, the error points at why.
    pub fn action_count(&self) -> Result<usize, Error> {
        match &self.loaded.subgames[..] {
            [] => self.action_space().map(ActionSpace::len),
            games => games.iter().try_fold(0, |most, game| Ok(game.action_count()?.max(most))),
        }
    }

    #[inline]
    pub(crate) fn action_space(&self) -> Result<&ActionSpace, Error> {
        let derive = || {
            let written = self.as_written()?;
            ActionSpace::derive(&written.loaded.compiled, &self.rules().layout)
                .map_err(|refusal| written.fault(refusal))
        };
        self.loaded.action_space.get_or_init(derive).as_ref().map_err(Error::clone)
    }

    /// The layout of its observations. It is an error only if they would be past the limit on their size.
    #[inline]
    pub fn planes(&self) -> Result<&Planes, Error> {
        self.loaded
            .planes
            .get_or_init(|| Planes::of(self).map_err(|fault| self.fault(fault)))
            .as_ref()
            .map_err(Error::clone)
    }

    #[inline]
    pub(crate) fn rules(&self) -> &Rules {
        &self.loaded.compiled.rules
    }

    /// Whether the two are clones of one game.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.loaded, &other.loaded)
    }

    /// Whether the two were compiled from the same texts, with the same options.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.is(other)
            || self.loaded.options == other.loaded.options && self.sources().texts().eq(other.sources().texts())
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.loaded.warnings.sources
    }

    pub(crate) fn graphics(&self) -> &Graphics {
        let Loaded { graphics, graphics_items, compiled, .. } = &*self.loaded;
        graphics.get_or_init(|| Graphics::read(graphics_items, compiled, &mut Vec::new()))
    }

    pub(crate) fn site_names(&self) -> &SiteNames {
        self.loaded.site_names.get_or_init(|| SiteNames::new(self.rules()))
    }

    /// Joins a fault in play to the text that it points at.
    #[expect(clippy::boxed_local, reason = "the engine returns its faults boxed")]
    pub(crate) fn fault(&self, fault: Box<Diagnostic>) -> Error {
        Error::Rules(Report { diagnostics: vec![*fault], sources: Arc::clone(&self.loaded.warnings.sources) })
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("name", &self.name())
            .field("options", &self.loaded.options)
            .finish_non_exhaustive()
    }
}
