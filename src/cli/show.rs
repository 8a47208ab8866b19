//! `nugara show`

use std::io;
use std::path::PathBuf;

use clap::Args;

use super::destination::Destination;
use super::start::PositionArgs;
use super::{Failure, Outcome, output};
use crate::equipment::Player;
use crate::game::Play;
use crate::view::svg;
use crate::view::text::{self, Style};

/// Draw a position and list its legal moves
#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    position: PositionArgs,
    /// Also show the numbers by which the rules know the sites
    #[arg(short, long)]
    numbers: bool,
    /// Hide what is hidden from this player [default: the player to move]
    #[arg(long, value_name = "PLAYER", value_parser = clap::value_parser!(i32).range(1..))]
    viewer: Option<i32>,
    /// Hide nothing
    #[arg(long, conflicts_with = "viewer")]
    reveal: bool,
    /// Write an SVG picture to a file, or else print it
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with = "numbers")]
    svg: Option<PathBuf>,
}

impl Show {
    pub fn run(self) -> Outcome {
        self.position.with(|play| self.show(play))
    }

    fn show(&self, play: &Play<'_>) -> Outcome {
        let game = play.game();
        if let Some(viewer) = self.viewer.filter(|&viewer| viewer as usize > game.players()) {
            return Err(Failure::WrongCall(format!("the game has no player {viewer}")));
        }
        let viewer = (!self.reveal).then(|| self.viewer.map_or(play.cx().mover(), Player));
        if let Some(path) = &self.svg {
            return Destination::open(path)?.finish(&svg::position(game, play.cx(), viewer));
        }
        let style = Style { viewer, colour: output::colour(&io::stdout()), numbers: self.numbers };
        output::text(&format!("{}\n{}\n", text::position(game, play.cx(), style), text::status(play.cx())))?;
        if play.moves().len() == 0 { Ok(()) } else { output::line(text::moves(play, usize::MAX)) }
    }
}
