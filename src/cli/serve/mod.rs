//! `nugara serve`

mod catalogue;
mod engines;
mod routes;
mod shelf;

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use clap::Args;

use self::catalogue::Catalogue;
use self::engines::Engines;
use self::shelf::Shelf;
use super::args::LoadArgs;
use super::{Failure, Outcome, output};

/// With the same address each time, an open page finds its game again after a restart.
const USUAL_PORT: u16 = 8642;

/// Play in a browser, and see each change to the description as it is saved
#[derive(Args)]
pub struct Serve {
    /// A .lud file, the name of an embedded game, or a folder of games [default: the embedded games]
    #[arg(value_name = "GAME|DIR")]
    path: Option<PathBuf>,
    #[command(flatten)]
    loading: LoadArgs,
    /// The port on 127.0.0.1, or 0 for any that is free [default: 8642 if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn run(self) -> Outcome {
        let (shelf, bind) =
            (Shelf::new(self.path.as_deref(), self.loading)?, |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener = listener.map_err(|error| {
            Failure::WrongCall(format!("cannot listen on the port: {error}\n  help: `--port 0` takes any that is free"))
        })?;
        let address = listener.local_addr()?;
        output::line(format!("Serving at http://{address}/ until Ctrl-C."))?;
        if io::stdout().is_terminal() && !self.no_open && open::that_detached(format!("http://{address}/")).is_err() {
            output::line("Open that address in a browser.")?;
        }
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let routes = routes::all(Engines::new(shelf.clone()), Catalogue::new(shelf), address.port());
        Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })?)
    }
}
