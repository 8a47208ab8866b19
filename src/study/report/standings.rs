//! A tournament as text, as a page and as CSV.

use std::fmt;

use super::many::Table;
use super::{Cell, csv, games, html, percent, text};
use crate::study::tournament::{Bout, Standings, Tally};
use crate::view::svg::escape;

const KEY: &str = "± is a 95% interval. Ratings have a mean of 0. A numbered column is the score against that agent.";

fn cell(text: String) -> Cell {
    Cell { text, beyond_noise: false }
}

fn score(tally: &Tally) -> Cell {
    cell(if tally.games == 0 { "-".into() } else { percent(tally.score().value) })
}

fn numbers(standings: &Standings) -> impl Iterator<Item = String> {
    (1..=standings.agents.len()).map(|place| place.to_string())
}

fn crosstable(standings: &Standings) -> Table {
    let has_forfeits = standings.agents.iter().any(|agent| agent.forfeits > 0);
    let headings =
        ["", "Agent", "Elo", "Score", "Won", "Drawn", "Lost"].into_iter().chain(has_forfeits.then_some("Forfeits"));
    let rows = numbers(standings).zip(&standings.agents).map(|(place, agent)| {
        let Tally { won, drawn, lost, .. } = agent.total;
        let elo = format!("{:+} ± {:.0}", agent.elo.value.round() as i64, agent.elo.margin().unwrap_or(0.0));
        let counts = [won, drawn, lost].into_iter().chain(has_forfeits.then_some(agent.forfeits));
        let figures = [cell(elo), score(&agent.total)].into_iter().chain(counts.map(|count| cell(count.to_string())));
        (vec![place, agent.name.clone()], figures.chain(agent.against.iter().map(score)).collect())
    });
    Table { headings: headings.map(String::from).chain(numbers(standings)).collect(), rows: rows.collect() }
}

/// None if there is only one game.
fn by_game(standings: &Standings) -> Option<Table> {
    let rows = standings.variants.iter().map(|game| (vec![game.name.clone()], game.agents.iter().map(score).collect()));
    let headings = std::iter::once("Score of agent".into()).chain(numbers(standings)).collect();
    (standings.variants.len() > 1).then(|| Table { headings, rows: rows.collect() })
}

fn setting(standings: &Standings) -> String {
    match &standings.variants[..] {
        [only] => format!("{} of {}", games(standings.games), only.name),
        all => format!("{} of {} descriptions", games(standings.games), all.len()),
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", text::one_line(&setting(self)))?;
        for table in std::iter::once(crosstable(self)).chain(by_game(self)) {
            writeln!(f, "\n{}", text::marked_table(&table).join("\n"))?;
        }
        write!(f, "\n{}", crate::view::text::paragraphs(KEY))
    }
}

pub fn page(standings: &Standings, command: &str, notices: Vec<String>) -> String {
    let body = [
        format!("<p class=\"note\">{}</p>\n", escape(&setting(standings))),
        html::notices(notices),
        html::section("Standings", format!("{}<p class=\"note\">{KEY}</p>\n", html::table(&crosstable(standings)))),
        by_game(standings).map(|table| html::section("By game", html::table(&table))).unwrap_or_default(),
        html::section("To repeat it", format!("<pre class=\"command\">{}</pre>\n", escape(command))),
    ];
    html::page("Tournament", &body.concat())
}

pub fn rows(bouts: &[Bout]) -> String {
    let row = |bout: &Bout| {
        let Bout { game, score, moves, seed, chance_seed, .. } = bout;
        let forfeit = bout.forfeit.as_ref().map(|forfeit| forfeit.join(" ")).unwrap_or_default();
        let [variant, first, second, opener, ending, forfeit, record] = [
            &bout.variant,
            &bout.agents[0],
            &bout.agents[1],
            bout.seats.first().unwrap_or(&String::new()),
            &bout.ending,
            &forfeit,
            &bout.record.clone().unwrap_or_default(),
        ]
        .map(|field| csv::text(field));
        format!(
            "{variant},{game},{first},{second},{opener},{score},{ending},{moves},{forfeit},{seed},{chance_seed},{record}\r\n"
        )
    };
    let header = "variant,game,agent,rival,seat_1,score,ending,moves,forfeit,seed,chance_seed,record\r\n";
    std::iter::once(header.into()).chain(bouts.iter().map(row)).collect()
}
