//! The command line. Each command is a file with its arguments and a `run`.

mod analyze;
mod args;
mod bench;
mod catalogue;
mod check;
mod compare;
mod completions;
mod debug;
mod destination;
mod diff;
mod dossier;
mod engine;
mod evidence;
mod expand;
mod explain;
mod failure;
mod file_kind;
mod fmt;
mod grade;
mod info;
mod input;
mod list;
mod lsp;
mod man;
mod output;
mod perft;
mod play;
mod program;
mod progress;
mod reconstruct;
mod reference;
mod replay;
mod saved;
mod serve;
mod show;
mod similar;
mod site;
mod solve;
mod start;
mod study;
mod subgames;
mod test;
mod tournament;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use self::bench::play_random_games;

use crate::diagnostic::visible;
use crate::limits::STACK_BYTES;
use failure::{Failure, Outcome};

/// Plays, checks and studies games that are written in Ludii's .lud language.
#[derive(Parser)]
#[command(name = "nugara", version, term_width = 0)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Serve(serve::Serve),
    Replay(replay::Replay),
    Show(show::Show),
    Why(debug::Why),
    Eval(debug::Eval),
    Trace(debug::Trace),
    State(debug::State),
    Solve(solve::Solve),
    List(list::List),
    Check(check::Check),
    Explain(explain::Explain),
    Fmt(fmt::Fmt),
    Similar(similar::Similar),
    Info(info::Info),
    Evidence(evidence::Evidence),
    Site(site::Site),
    Reconstruct(reconstruct::Reconstruct),
    Expand(expand::Expand),
    Test(test::Test),
    Analyze(analyze::Analyze),
    Compare(compare::Compare),
    Diff(diff::Diff),
    Tournament(tournament::Tournament),
    Perft(perft::Perft),
    Bench(bench::Bench),
    Engine(engine::Engine),
    Lsp(lsp::Lsp),
    Reference(reference::Reference),
    Completions(completions::Completions),
    Man(man::Man),
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::Play(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Why(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::State(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Similar(command) => command.run(),
            Self::Fmt(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Evidence(command) => command.run(),
            Self::Site(command) => command.run(),
            Self::Reconstruct(command) => command.run(),
            Self::Expand(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Analyze(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Tournament(command) => command.run(),
            Self::Perft(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::Engine(command) => command.run(),
            Self::Lsp(command) => command.run(),
            Self::Reference(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }
}

/// Clap quotes a wrong argument among its own colours, so its message is made again from the arguments as shown.
fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let shown = std::env::args_os().map(|argument| visible(&argument.to_string_lossy()).into_owned());
        Cli::try_parse_from(shown).err().unwrap_or(error).exit()
    })
}

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let command = parse_arguments().command;
    console::Term::stdout().size_checked().inspect(|&(_, columns)| crate::view::text::fit_to(columns.into()));
    let outcome = match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run()) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
