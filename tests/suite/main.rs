//! Every integration test, in one binary.

mod commands;
mod dala;
mod drawing;
mod games;
mod invariants;
mod library;
mod notation;
mod playing;
mod program;
mod protocol;
mod table;
mod tap_urdy;
mod tutorial;
mod studies;
