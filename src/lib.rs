//! An interpreter for the `.lud` game description language.
//!
//! A [`Game`] is a compiled description, and a [`Play`] is one game of it in progress.
//!
//! ```
//! let game = nugara::Game::from_text(
//!     r#"(game "Tic-Tac-Toe"
//!         (players 2)
//!         (equipment {(board (square 3)) (piece "Disc" Each)})
//!         (rules
//!             (play (move Add (to (sites Empty))))
//!             (end (if (is Line 3) (result Mover Win)))))"#,
//! )?;
//! let mut play = game.start(0)?;
//! assert_eq!(play.moves().len(), 9);
//!
//! for text in ["a1", "a2", "b2", "b1", "c3"] {
//!     play.apply(text)?;
//! }
//! assert_eq!(play.ranks(), Some(vec![1.0, 2.0]));
//! # Ok::<(), nugara::Error>(())
//! ```
//!
//! A [`State`] is the same for programs that search or learn: it is cheap to clone, and makes no text for its moves.
//!
//! The default features are `cli`, the program, and `jit`, machine code for playouts on x86-64. `studies`, which `cli`
//! turns on, adds the agents, `check`, studies and the built-in games.
//!
//! A [`Loader`] chooses options and rulesets. The library reads no files, and only a study starts threads. A description
//! at the limits of nesting needs a few MiB of call stack, so load those of strangers on a thread with 8 MiB or more.

#![deny(unsafe_code)]
// Some of the core serves only the commands, or only generated code.
#![cfg_attr(
    not(all(feature = "cli", feature = "jit", target_arch = "x86_64")),
    allow(dead_code, unused_imports, unused_mut)
)]

// The parser that pest derives names it.
extern crate alloc;

mod limits;

#[cfg(feature = "studies")]
mod clock;

mod source;

mod diagnostic;

mod syntax;

#[cfg(feature = "protocol")]
mod format;

mod expand;

mod bind;

mod board;

mod equipment;

mod state;

mod bitboard;

mod engine;

mod ir;

mod exec;

mod puzzle;

mod compile;

mod opt;

mod ludemes;

#[cfg(all(feature = "jit", target_arch = "x86_64"))]
#[allow(unsafe_code, reason = "it runs generated code")]
mod jit;

mod actions;

mod graphics;

#[cfg(feature = "studies")]
mod search;

mod game;

#[cfg(feature = "studies")]
mod solver;

#[cfg(feature = "studies")]
mod agents;

mod view;

#[cfg(feature = "studies")]
mod debug;

#[cfg(feature = "studies")]
mod check;

#[cfg(feature = "studies")]
mod study;

mod api;

#[cfg(feature = "cli")]
mod concepts;

#[cfg(feature = "protocol")]
mod ide;

#[cfg(feature = "cli")]
mod evidence;

#[cfg(feature = "cli")]
mod reconstruct;

#[cfg(feature = "cli")]
mod site;

#[cfg(feature = "protocol")]
mod table;

#[cfg(feature = "protocol")]
mod protocol;

#[cfg(all(feature = "protocol", target_family = "wasm"))]
#[allow(unsafe_code, reason = "it exports and imports functions")]
mod browser;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(feature = "studies")]
pub use agents::Opinion;
#[cfg(feature = "studies")]
pub use api::{Agent, Study, Summary};
pub use api::{PieceOnSite, Playout, Playouts, SiteInfo, State};
pub use diagnostic::{Annotation, Location, Message};
#[cfg(feature = "studies")]
pub use game::embedded::{built_in, built_in_names};
pub use game::{Error, Game, Loader, Metadata, Planes, Play, Report};
#[cfg(feature = "studies")]
pub use study::report::Row;
#[cfg(feature = "studies")]
pub use study::tournament::{Bout, Standings};

#[cfg(all(doctest, feature = "studies"))]
#[doc = include_str!("../docs/library.md")]
struct Manual;
