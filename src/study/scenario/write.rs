//! The position at hand as a scenario.

use tiny_sort::stable::sort_by_key;

use super::{Legend, Scenario};
use crate::diagnostic::printable;
use crate::engine::Traits;
use crate::game::Play;
use crate::state::Register;
use crate::study::script::{Script, pips, spaced};

/// It expects the legal moves or the result as they are, and has been run. `seed` is the game's, if that began at the start.
///
/// The position is set where that gives it all that the rules read, and is otherwise reached by some or all of its moves.
pub fn written(play: &Play<'_>, title: &str, seed: Option<u64>) -> Option<String> {
    let expectation = match play.ranks() {
        Some(ranks) => format!("expect ranks {}", spaced(ranks)),
        None => format!("expect moves {}", spaced(play.moves())),
    };
    let options = play.whole().options().map(|option| format!("option {option}"));
    let lines =
        |steps: Vec<String>| options.clone().chain(steps).chain([expectation.clone()]).collect::<Vec<_>>().join("\n");
    let passes = |lines: &String| {
        let script = Script::new("", lines.as_bytes());
        Scenario::of_position(&script).and_then(|scenario| scenario.run(play.whole())).is_ok()
    };
    let (moves, this_turn) = (play.moves_played(), play.cx().get(Register::MovesThisTurn) as usize);
    let mut ways: Vec<_> = [0, this_turn.max(1), this_turn + 1, moves]
        .map(|back| setting_and_playing(play, moves.saturating_sub(back)))
        .into();
    ways.insert(ways.len() - 1, seed.map(|seed| playing(play, seed)).unwrap_or_default());
    ways.retain(|way| !way.is_empty());
    let mut lists =
        play.cx().rules.layout.lists().filter(|(key, _)| key.starts_with("remembered") || *key == "pending");
    if lists.any(|(_, list)| !play.cx().state.list(list).is_empty()) {
        ways.reverse();
    }
    let body = ways.into_iter().map(lines).find(passes)?;
    Some(printable(&format!("scenario {title}\n    {}\n", body.replace('\n', "\n    "))))
}

/// Sets the position after the first so many moves, and plays the rest.
fn setting_and_playing(play: &Play<'_>, first: usize) -> Vec<String> {
    let roll = |play: &Play<'_>| {
        Some(pips(play))
            .filter(|dice| !dice.is_empty() && play.ranks().is_none())
            .map(|dice| format!("dice {}", spaced(dice)))
    };
    let mut lines = setting(&play.after(first));
    play.retell(|before, index| {
        if before.moves_played() >= first {
            lines.extend(roll(before).into_iter().chain([format!("play {}", before.choices()[index].text)]));
        }
    });
    lines.extend(roll(play));
    lines
}

fn setting(play: &Play<'_>) -> Vec<String> {
    let (cx, legend) = (play.cx(), Legend::new(play.game()));
    let others = legend.other_sites(cx);
    let mut variables: Vec<_> =
        cx.rules.layout.variable_blocks().filter_map(|(key, first)| Some((key.strip_prefix("var:")?, first))).collect();
    sort_by_key(&mut variables, |&(name, _)| name);
    let mut lines = vec!["set empty".into(), format!("set board{}", legend.drawn_rows(cx))];
    lines.extend((!others.is_empty()).then(|| format!("set {}", others.join(" "))));
    lines.extend([format!("set mover {}", play.mover()), format!("set played {}", cx.get(Register::Moves))]);
    lines.extend(cx.rules.has(Traits::SCORES).then(|| format!("set scores {}", spaced(play.scores()))));
    lines.extend((cx.rules.phases.len() > 1).then(|| format!("set phase {}", cx.phase_of(cx.mover()).name)));
    lines.extend(
        variables.into_iter().map(|(name, variable)| format!("set var {name} {}", cx.state.variable(variable))),
    );
    lines
}

fn playing(play: &Play<'_>, seed: u64) -> Vec<String> {
    const MOVES_A_LINE: usize = 12;
    let mut texts = Vec::new();
    play.retell(|before, index| texts.push(before.choices()[index].text.clone()));
    std::iter::once(format!("seed {seed}"))
        .chain(texts.chunks(MOVES_A_LINE).map(|moves| format!("play {}", moves.join(" "))))
        .collect()
}
