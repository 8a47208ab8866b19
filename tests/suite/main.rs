//! Every integration test, in one binary.

mod catalogue;
mod commands;
mod dala;
mod documentation;
mod drawing;
mod errors;
mod formatting;
mod games;
mod invariants;
mod language_server;
mod library;
mod mutations;
mod mutator;
mod notation;
mod playing;
mod program;
mod protocol;
mod rough_input;
mod studies;
mod records;
mod scenarios;
mod table;
mod tap_urdy;
mod tutorial;
