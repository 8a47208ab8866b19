//! `nugara perft`

use clap::Args;

use super::args::GameArgs;
use super::{Outcome, output};
use crate::engine::{Cx, OwnedMove, Played};
use crate::state::Chance;

/// Count the sequences of moves of each length from the start
#[derive(Args)]
pub struct Perft {
    #[command(flatten)]
    game: GameArgs,
    /// The longest sequences to count
    #[arg(short, long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    depth: u16,
    /// Decides the one roll that is followed in each position of a game of chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Perft {
    pub fn run(self) -> Outcome {
        let game = self.game.load()?;
        let mut counts = vec![0; self.depth.into()];
        let counted = Cx::begin(game.rules(), Chance::seeded(self.seed)).and_then(|mut cx| count(&mut cx, &mut counts));
        counted.map_err(|fault| game.fault(fault))?;
        if self.json {
            return output::json(&serde_json::json!({ "counts": counts }));
        }
        output::line(format!("depth {:>19}", "sequences"))?;
        (1..)
            .zip(counts)
            .try_for_each(|(depth, count)| output::line(format!("{depth:5} {:>19}", output::grouped(count))))
    }
}

/// Adds the sequences from this position to `counts`, whose first entry is for those of one move.
fn count(cx: &mut Cx<'_>, counts: &mut [u64]) -> Played<()> {
    let Some((moves, deeper)) = counts.split_first_mut() else { return Ok(()) };
    *moves += cx.legal_moves()?.len() as u64;
    if deeper.is_empty() {
        return Ok(());
    }
    let position = cx.position();
    let legal: Vec<OwnedMove> = cx.list.all().iter().map(|&head| cx.list.to_owned(head)).collect();
    legal.iter().try_for_each(|owned| {
        cx.restore(&position);
        cx.play_owned(owned)?;
        count(cx, deeper)
    })
}
