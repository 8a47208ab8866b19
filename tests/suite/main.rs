//! Every integration test, in one binary.

mod commands;
mod drawing;
mod library;
mod notation;
mod playing;
mod program;
mod protocol;
