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
//! A [`Loader`] chooses options and rulesets. The library reads no files and starts no threads. A description at the
//! limits of nesting needs a few MiB of call stack, so load those of strangers on a thread with 8 MiB or more.

// Kernels and the steps of a playout have no user where there is no back end.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code, unused_imports, unused_mut))]

mod limits;

mod source;

mod diagnostic;

mod syntax;

mod format;

mod expand;

mod bind;

mod board;

mod equipment;

mod state;

mod engine;

mod ir;

mod compile;

mod ludemes;

#[cfg(target_arch = "x86_64")]
mod native;

mod game;

mod agents;

mod view;

mod check;

mod study;

mod concepts;

mod ide;

mod lsp;

#[doc(hidden)]
pub mod cli;

pub use game::{Error, Game, Loader, Metadata, Play, Report};
