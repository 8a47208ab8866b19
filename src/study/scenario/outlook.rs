//! Checks what a scenario expects of the legal moves and the result.

use super::parse::Outlook;
use super::piles::Legend;
use super::{one_each, player, unmet};
use crate::game::Play;
use crate::study::script::{Checked, Text, counted, spaced};
use crate::view::text;

/// No move's text is longer.
const LONGEST_MOVE: usize = 200;

impl Outlook<'_> {
    pub(super) fn check(&self, line: Text<'_>, play: &Play<'_>, legend: &Legend<'_>) -> Checked {
        let find = |typed: &Text<'_>| play.find(typed.text).map_err(|reason| unmet(*typed, reason));
        let ranks = play.ranks();
        let result = |holds: bool| match &ranks {
            _ if holds => Ok(()),
            None => Err(unmet(line, "the game is not over")),
            Some(ranks) => {
                let status = text::status(play.cx()).replace("The ", "the ").replace("Everyone", "everyone");
                Err(unmet(line, status.trim_end_matches('.')).help(format!("the ranks are {}", spaced(ranks))))
            }
        };
        match self {
            Self::Moves(moves) => {
                let mut listed = vec![false; play.moves().len()];
                moves.iter().try_for_each(|typed| find(typed).map(|index| listed[index] = true))?;
                let others: Vec<&str> =
                    play.moves().zip(listed).filter(|(_, listed)| !listed).map(|(text, _)| text).collect();
                match others.len() {
                    0 => Ok(()),
                    1 => Err(unmet(line, format!("{} is legal too", others[0]))),
                    _ => Err(unmet(line, format!("{} are legal too", others.join(", ")))),
                }
            }
            Self::Legal(moves) => moves.iter().try_for_each(|typed| find(typed).map(drop)),
            Self::Illegal(moves) => {
                moves.iter().try_for_each(|typed| match play.fitting(&typed.text.to_lowercase())[..] {
                    [first, ..] => Err(unmet(*typed, format!("{} is legal", play.choices()[first].text))),
                    [] if could_be_move(&typed.text.to_lowercase(), legend) => Ok(()),
                    [] => Err(typed.malformed(format!("`{}` could never be a move on this board", typed.text))),
                })
            }
            Self::Count(count) if *count == play.moves().len() => Ok(()),
            Self::Count(_) => Err(unmet(line, counted(play.moves().len(), "move is legal", "moves are legal"))),
            Self::Winners(winners) => {
                winners.iter().try_for_each(|&winner| player(play.game(), line, winner).map(drop))?;
                let ranks = ranks.as_deref().unwrap_or_default();
                let is_level = ranks.iter().all(|rank| *rank == ranks[0]);
                let wins = |rank: f64| if is_level { rank == 1.0 } else { ranks.iter().all(|&other| rank <= other) };
                result(!ranks.is_empty() && (1..).zip(ranks).all(|(who, &rank)| wins(rank) == winners.contains(&who)))
            }
            Self::Draw => {
                let shared = (play.game().players() + 1) as f64 / 2.0;
                result(ranks.as_ref().is_some_and(|ranks| ranks.len() > 1 && ranks.iter().all(|&rank| rank == shared)))
            }
            Self::Ranks(expected) => {
                one_each(play.game(), line, expected.len(), "rank")?;
                result(ranks.as_ref() == Some(expected))
            }
            Self::Unfinished => result(ranks.is_none()),
        }
    }
}

/// Whether the sites that a text names exist. A slip of the pen must not pass for an illegal move.
fn could_be_move(text: &str, legend: &Legend<'_>) -> bool {
    let sites = text.rsplit('@').next().and_then(|rest| rest.split([':', '=']).next()).unwrap_or(text);
    let is_site = |name: &str| legend.has_site(name);
    let is_pair = |at: usize| {
        let Some((from, rest)) = sites.split_at_checked(at) else { return false };
        let to = rest.strip_prefix(['-', 'x']).unwrap_or(rest);
        (is_site(from) || from == "x") && (is_site(to) || is_site(rest) || to == "off")
    };
    ["pass", "swap", "play", "propose", "vote", "bet", "next"].contains(&sites)
        || is_site(sites)
        || (1..sites.len().min(LONGEST_MOVE)).any(is_pair)
}
