//! Checks what a scenario expects of the legal moves and the result.

use super::parse::Outlook;
use super::{one_each, player, unmet};
use crate::debug::could_be_move;
use crate::game::Play;
use crate::study::script::{Checked, Text, counted, spaced};
use crate::view::text;

impl Outlook<'_> {
    pub(super) fn check(&self, line: Text<'_>, play: &Play<'_>) -> Checked {
        let find = |typed: &Text<'_>| {
            play.find(typed.text).map_err(|reason| unmet(*typed, reason).about_move(play, typed.text))
        };
        let ranks = play.ranks();
        let result = |holds: bool| match &ranks {
            _ if holds => Ok(()),
            None => Err(unmet(line, "the game is not over").about_ending(play)),
            Some(ranks) => {
                let status = text::status(play.cx()).replace("The ", "the ").replace("Everyone", "everyone");
                Err(unmet(line, status.trim_end_matches('.'))
                    .help(format!("the ranks are {}", spaced(ranks)))
                    .about_ending(play))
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
                    1 => Err(unmet(line, format!("{} is legal too", others[0])).about_move(play, others[0])),
                    _ => Err(unmet(line, format!("{} are legal too", others.join(", "))).about_move(play, others[0])),
                }
            }
            Self::Legal(moves) => moves.iter().try_for_each(|typed| find(typed).map(drop)),
            Self::Illegal(moves) => {
                moves.iter().try_for_each(|typed| match play.fitting(&typed.text.to_lowercase())[..] {
                    [first, ..] => {
                        Err(unmet(*typed, format!("{} is legal", play.choices()[first].text))
                            .about_move(play, typed.text))
                    }
                    // A slip of the pen must not pass for an illegal move.
                    [] if could_be_move(play.game(), typed.text) => Ok(()),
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
