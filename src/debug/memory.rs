//! What a position holds besides its pieces.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::game::Play;
use crate::state::{Layout, List, Register, Variable};
use crate::view::text::paragraphs;

/// The stores that authors name, by the start of their keys. The others are the engine's own.
const VARIABLES: [&str; 3] = ["var", "pot", "trump"];
const LISTS: [(&str, &str); 6] = [
    ("remembered", "remembered"),
    ("pending", "pending"),
    ("visited", "visited"),
    ("doomed", "to be removed"),
    ("propositions", "proposed"),
    ("votes", "votes"),
];

fn named(stem: &str, name: Option<&str>) -> String {
    name.filter(|name| !name.is_empty()).map_or(stem.into(), |name| format!("{stem} \"{name}\""))
}

fn split(key: &str) -> (&str, Option<&str>) {
    key.split_once(':').map_or((key, None), |(stem, name)| (stem, Some(name)))
}

fn variables(layout: &Layout) -> impl Iterator<Item = (String, Variable)> {
    let shown = layout.variable_blocks().map(|(key, variable)| (split(key), variable));
    shown
        .filter(|((stem, _), _)| VARIABLES.contains(stem))
        .map(|((stem, name), variable)| (named(stem, name), variable))
}

fn lists(layout: &Layout) -> impl Iterator<Item = (String, List)> {
    layout.lists().filter_map(|(key, list)| {
        Some((named(LISTS.iter().find(|known| known.0 == split(key).0)?.1, split(key).1), list))
    })
}

pub(super) fn variable_name(layout: &Layout, variable: Variable) -> Option<String> {
    variables(layout).find(|&(_, known)| known == variable).map(|(name, _)| name)
}

pub(super) fn list_name(layout: &Layout, list: List) -> Option<String> {
    lists(layout).find(|&(_, known)| known == list).map(|(name, _)| format!("the list {name}"))
}

#[derive(Serialize)]
struct PlayerMemory {
    /// None in a game of one phase.
    phase: Option<String>,
    score: i32,
    value: i32,
    amount: i32,
    team: i32,
    is_active: bool,
    is_triggered: bool,
}

#[derive(Serialize)]
pub struct Memory {
    /// Each by the expression that reads it.
    #[serde(serialize_with = "as_map")]
    registers: Vec<(&'static str, String)>,
    variables: BTreeMap<String, i32>,
    lists: BTreeMap<String, Vec<i32>>,
    players: Vec<PlayerMemory>,
}

impl Memory {
    pub fn of(play: &Play<'_>) -> Self {
        let (cx, words) = (play.cx(), super::Words::new(play.game()));
        let (number, site) = (|register| cx.get(register).to_string(), |register| words.site(cx.site(register)));
        let player = |player| {
            let (seat, is_in) = (cx.state.seat(player), |register| cx.state.players(register).contains(player));
            PlayerMemory {
                phase: (cx.rules.phases.len() > 1).then(|| cx.phase_of(player).name.clone()),
                score: seat.score,
                value: seat.value,
                amount: seat.amount,
                team: seat.team,
                is_active: is_in(Register::Active),
                is_triggered: is_in(Register::Triggered),
            }
        };
        Self {
            registers: vec![
                ("mover", number(Register::Mover)),
                ("next", number(Register::Next)),
                ("prev", number(Register::Prev)),
                ("last From", site(Register::LastFrom)),
                ("last To", site(Register::LastTo)),
                ("count Moves", number(Register::Moves)),
                ("count MovesThisTurn", number(Register::MovesThisTurn)),
                ("counter", number(Register::Counter)),
                ("var", number(Register::Var)),
            ],
            variables: variables(&cx.rules.layout)
                .map(|(name, variable)| (name, cx.state.variable(variable)))
                .collect(),
            lists: lists(&cx.rules.layout).map(|(name, list)| (name, cx.state.list(list).to_vec())).collect(),
            players: cx.equipment().all_players().iter().map(player).collect(),
        }
    }

    pub fn render(&self) -> String {
        let numbers = |list: &[i32]| list.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
        let mut lines: Vec<String> = self.registers.iter().map(|(name, value)| format!("({name}) = {value}")).collect();
        lines.extend(self.variables.iter().map(|(name, value)| format!("({name}) = {value}")));
        lines.extend(self.lists.iter().map(|(name, list)| format!("{name} = {{{}}}", numbers(list))));
        for (number, player) in (1..).zip(&self.players) {
            let facts = [
                player.phase.as_ref().map(|phase| format!("phase \"{phase}\"")),
                Some(format!("score {}", player.score)),
                (player.value != -1).then(|| format!("value {}", player.value)),
                (player.amount != 0).then(|| format!("amount {}", player.amount)),
                (player.team != number).then(|| format!("team {}", player.team)),
                (!player.is_active).then(|| "no longer active".into()),
                player.is_triggered.then(|| "triggered".into()),
            ];
            lines.push(format!("Player {number}: {}", facts.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        }
        paragraphs(&lines.join("\n"))
    }
}

fn as_map<S: serde::Serializer>(entries: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}
