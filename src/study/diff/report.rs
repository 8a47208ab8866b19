//! What a search for a disagreement found, in words.

use serde::Serialize;

use super::Effort;
use super::contrast::{Aspect, Contrast, Moves, in_hand};
use super::pair::Trail;
use crate::diagnostic::{Colour, printable};
use crate::engine::Cx;
use crate::equipment::Player;
use crate::game::{Error, Play};
use crate::state::{Chance, Contents, Rank};
use crate::view::Sight;
use crate::view::text::{self, Style};

const MOST_LISTED: usize = 12;

#[derive(Serialize)]
pub struct Report {
    pub disagreement: Option<Disagreement>,
    pub searched: Effort,
}

#[derive(Serialize)]
pub struct Disagreement {
    /// As the first game writes them.
    moves: Vec<String>,
    /// What the dice showed for each move. Empty in a game without any.
    dice: Vec<Vec<i32>>,
    /// No shorter sequence leads to a disagreement.
    shortest: bool,
    differences: Vec<Difference>,
    boards: [String; 2],
    /// The rules failed on the last move, so the boards are those before it.
    #[serde(serialize_with = "as_text")]
    pub fault: Option<Error>,
}

fn as_text<S: serde::Serializer>(fault: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    fault.as_ref().map(Error::to_string).serialize(serializer)
}

#[derive(Serialize)]
struct Difference {
    aspect: Aspect,
    a: String,
    b: String,
}

fn listed(items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut items: Vec<String> = items.collect();
    if items.len() > MOST_LISTED {
        let more = format!("and {} more", items.len() - MOST_LISTED);
        items.splice(MOST_LISTED.., [more]);
    }
    if items.is_empty() { "none".into() } else { items.join(separator) }
}

fn pile(cx: &Cx<'_>, level: &Contents, aspect: Aspect) -> String {
    let name = &cx.equipment().piece(level.what).name;
    match aspect {
        Aspect::Marks => format!("state {} value {} rotation {}", level.state, level.value, level.rotation),
        _ if level.count > 1 || name.is_empty() => format!("{} {name}", level.count).trim_end().into(),
        _ => name.clone(),
    }
}

fn describe(contrast: &Contrast<'_>, plays: &[Play<'_>; 2], moves: &Moves, side: usize, aspect: Aspect) -> String {
    let (play, cx) = (&plays[side], plays[side].cx());
    let each_player = |value: &dyn Fn(Player) -> String| listed(cx.equipment().all_players().iter().map(value), ", ");
    match aspect {
        Aspect::Result if !cx.state.is_over() && cx.active() != cx.equipment().all_players() => {
            let place = |rank: Rank| if rank == Rank::UNDECIDED { "open".into() } else { rank.as_f64().to_string() };
            format!("The places are {}.", each_player(&|player| place(cx.state.seat(player).rank)))
        }
        Aspect::Result | Aspect::Mover => text::status(cx),
        Aspect::Moves => {
            let mut only: Vec<usize> = moves.unmatched[side].iter().map(|&listed| play.choice_of(listed)).collect();
            only.dedup();
            listed(only.into_iter().map(|choice| play.choices()[choice].text.clone()), " ")
        }
        Aspect::Board | Aspect::Marks => {
            let sides = plays.each_ref().map(Play::cx);
            let sites = contrast.places.iter().filter(|place| contrast.differs_at(sides, place, aspect)).map(|place| {
                let levels = cx.state.pieces.stack(place.slots[side]).iter().map(|level| pile(cx, level, aspect));
                let levels = listed(levels, "/");
                format!("{} {}", place.name, if levels == "none" { "empty" } else { &levels })
            });
            listed(sites, ", ")
        }
        Aspect::Hands => each_player(&|player| in_hand(cx, player).to_string()),
        Aspect::Scores => each_player(&|player| cx.state.seat(player).score.to_string()),
    }
}

impl Report {
    /// Fails if a game faults before any move is made.
    pub(super) fn new(contrast: &Contrast<'_>, trail: Option<&Trail>, searched: Effort) -> Result<Self, Error> {
        let Some(trail) = trail else { return Ok(Self { disagreement: None, searched }) };
        let [a, b] = contrast.games.map(|game| Play::begin(game, Chance::seeded(trail.luck)));
        let mut plays = [a?, b?];
        let (mut moves, mut dice, mut fault) = (Vec::new(), Vec::new(), None);
        for step in &trail.steps {
            let listed = step.choice.listed.map(|listed| listed as usize);
            moves.push(plays[0].choices()[plays[0].choice_of(listed[0])].text.clone());
            let faces = Sight { cx: plays[0].cx(), viewer: None }.dice();
            dice.extend((!faces.is_empty()).then(|| faces.iter().map(|face| face.pips).collect()));
            let mut sides = plays.iter_mut().zip(listed);
            fault = sides.try_for_each(|(play, listed)| play.apply_listed(listed, Chance::seeded(step.luck))).err();
        }
        if plays[0].moves_played() > plays[1].moves_played() {
            plays[0].undo();
        }
        let sides = plays.each_ref().map(Play::cx);
        let matched = contrast.match_moves(sides);
        let differences = contrast.differences(sides, &matched).into_iter().map(|aspect| {
            let [a, b] = [0, 1].map(|side| describe(contrast, &plays, &matched, side, aspect));
            Difference { aspect, a, b }
        });
        let style = Style { viewer: None, colour: Colour::Off, numbers: false };
        let disagreement = Disagreement {
            shortest: moves.is_empty() || !searched.sampled_chance && moves.len() <= searched.depth + 1,
            moves,
            dice,
            differences: differences.collect(),
            boards: plays
                .each_ref()
                .map(|play| text::position(play.game(), play.cx(), style) + &text::status(play.cx())),
            fault,
        };
        Ok(Self { disagreement: Some(disagreement), searched })
    }

    pub fn text(&self) -> String {
        let Some(found) = &self.disagreement else { return format!("No disagreement found. {}", self.effort()) };
        let verb = if found.fault.is_some() { "The rules fail" } else { "They disagree" };
        let mut lines = vec![match found.moves.len() {
            0 => format!("{verb} from the start."),
            1 => format!("{verb} after 1 move:"),
            count => format!("{verb} after {count} moves:"),
        }];
        let moves = found.moves.iter().enumerate().map(|(index, text)| match found.dice.get(index) {
            Some(pips) => format!("{}{text}", format!("{pips:?}").replace(' ', "")),
            None => text.clone(),
        });
        lines.extend(text::paragraphs(&moves.collect::<Vec<_>>().join(" ")).lines().map(|line| format!("  {line}")));
        for Difference { aspect, a, b } in &found.differences {
            let title = match aspect {
                Aspect::Result => "Result",
                Aspect::Mover => "Player to move",
                Aspect::Moves => "Moves that only one allows",
                Aspect::Board => "Board",
                Aspect::Marks => "Marks on the pieces",
                Aspect::Hands => "Pieces in each hand",
                Aspect::Scores => "Scores",
            };
            lines.push(format!("\n{title}\n  A: {}\n  B: {}", printable(a), printable(b)));
        }
        lines.push(format!("\n{}\n", side_by_side(&found.boards)));
        lines.push(match found.shortest {
            true if found.moves.is_empty() => String::new(),
            true => "No shorter sequence leads to a disagreement.".into(),
            false => format!("There may be a shorter sequence. {}", self.effort()),
        });
        lines.join("\n")
    }

    fn effort(&self) -> String {
        let Effort { positions, depth, exhausted, sampled_chance, random_games, interrupted } = self.searched;
        let rolls = if sampled_chance { " with a sample of the rolls" } else { "" };
        let lines = match exhausted {
            true if !sampled_chance => return format!("Every line of play was searched, in {positions} positions."),
            true => "every line of play".into(),
            false => format!("every line of up to {depth} move{}", if depth == 1 { "" } else { "s" }),
        };
        let stop = if interrupted { " before the interruption" } else { "" };
        format!("Searched {positions} positions{stop}: {lines}{rolls}, and {random_games} random games.")
    }
}

/// One above the other if they are too wide.
fn side_by_side([a, b]: &[String; 2]) -> String {
    const WIDEST: usize = 56;
    let (a, b) = (format!("A\n{a}"), format!("B\n{b}"));
    let width = a.lines().chain(b.lines()).map(|line| line.chars().count()).max().unwrap_or(0);
    if width > WIDEST {
        return format!("{a}\n\n{b}");
    }
    let (a, b): (Vec<&str>, Vec<&str>) = (a.lines().collect(), b.lines().collect());
    let row =
        |n: usize| format!("{:width$}      {}", a.get(n).unwrap_or(&""), b.get(n).unwrap_or(&"")).trim_end().to_owned();
    (0..a.len().max(b.len())).map(row).collect::<Vec<_>>().join("\n")
}
