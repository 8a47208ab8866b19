//! An interpreter for the `.lud` game description language.
#![allow(dead_code, unused_imports)]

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
