//! Studies as one page that needs no other file and runs no script.

use super::many::{self, Order, SIDE_BY_SIDE, Table};
use super::{Cell, interval, letter, percent};
use crate::game::{Game, Play};
use crate::source::Lines;
use crate::study::analyze::{Analysis, Share};
use crate::study::compare::Comparison;
use crate::study::stats::Bar;
use crate::view::svg::{self, escape};

const STYLE: &str = include_str!("page.css");

/// What lets a page stand alone.
pub struct Context<'a> {
    /// The command line that repeats the study.
    pub command: &'a str,
    /// A game of the study, with its number from 1.
    pub sample: Option<(u64, &'a Play<'a>)>,
}

pub(super) fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{body}\n\
         <footer>Made by Nugara {}. Intervals are at 95% confidence.</footer>\n</body>\n</html>\n",
        env!("CARGO_PKG_VERSION"),
        title = escape(title),
    )
}

pub fn analysis(game: &Game, analysis: &Analysis, context: &Context<'_>) -> String {
    let start = context.sample.map(|(_, play)| play.after(0));
    let sample =
        context.sample.map(|(number, play)| section(&format!("A sample: game {number}"), super::sample::stepper(play)));
    let body = [
        the_game(game, start.as_ref()),
        sections(game, analysis),
        sample.unwrap_or_default(),
        to_repeat(&[game], context.command),
    ];
    page(&analysis.game, &body.concat())
}

pub(super) fn section(title: &str, body: String) -> String {
    format!("<section>\n<h2>{title}</h2>\n{body}</section>\n")
}

/// The rules in words, beside the first position.
fn the_game(game: &Game, start: Option<&Play<'_>>) -> String {
    let metadata = game.metadata();
    let items = game.loaded.description.categories().iter().flat_map(|category| &category.items);
    let options = items
        .filter(|item| game.loaded.options.contains(&item.path))
        .map(|item| format!("{}: {}", item.path, item.description));
    let rules = metadata.rules.clone().unwrap_or_else(|| "The description does not give the rules in words.".into());
    let texts = metadata
        .description
        .clone()
        .into_iter()
        .chain([rules])
        .chain(options)
        .chain(metadata.source.as_ref().map(|source| format!("Source: {source}")));
    let words: String = texts
        .flat_map(|text| text.lines().map(|line| format!("<p>{}</p>\n", escape(line))).collect::<Vec<_>>())
        .collect();
    let diagram = start.map(|start| section("The start", svg::position(game, start.cx(), None)));
    format!("<div class=\"pair\">\n{}{}</div>\n", section("The rules", words), diagram.unwrap_or_default())
}

/// The command, and each description with its lines numbered.
fn to_repeat(games: &[&Game], command: &str) -> String {
    let mut texts: Vec<&str> = Vec::new();
    for text in games.iter().flat_map(|game| game.sources().texts()) {
        texts.extend((!texts.contains(&text)).then_some(text));
    }
    let listing = |text: &&str| {
        let source = Lines::new(text);
        let lines = (0..source.count()).map(|line| format!("<span>{}</span>\n", escape(&text[source.range(line)])));
        format!(
            "<details><summary>The description, as it was played</summary><pre class=\"source scroll\">{}</pre></details>\n",
            lines.collect::<String>()
        )
    };
    section(
        "To repeat this study",
        format!("<pre class=\"command\">{}</pre>\n{}", escape(command), texts.iter().map(listing).collect::<String>()),
    )
}

fn figure(cell: &Cell) -> String {
    match cell.beyond_noise {
        true => format!("<td class=\"number\"><mark>* {}</mark></td>", cell.text),
        false => format!("<td class=\"number\">{}</td>", cell.text),
    }
}

pub(super) fn table(Table { headings, rows }: &Table) -> String {
    let words = rows.first().map_or(0, |(words, _)| words.len());
    let heading = |(column, name): (usize, &String)| {
        format!("<th{}>{}</th>", if column < words { "" } else { " class=\"number\"" }, escape(name))
    };
    let row = |(words, figures): &(Vec<String>, Vec<Cell>)| {
        let words: String = words.iter().map(|word| format!("<td>{}</td>", escape(word))).collect();
        format!("<tr>{words}{}</tr>\n", figures.iter().map(figure).collect::<String>())
    };
    let headings: String = headings.iter().enumerate().map(heading).collect();
    format!(
        "<div class=\"scroll\"><table class=\"ruled\">\n<tr>{headings}</tr>\n{}</table></div>\n",
        rows.iter().map(row).collect::<String>()
    )
}

/// `games` are those of the variants, in their order.
pub fn comparison(games: &[&Game], comparison: &Comparison, order: Order, command: &str) -> String {
    let names =
        comparison.variants.iter().enumerate().map(|(n, variant)| format!("{}: {}", letter(n), escape(&variant.name)));
    let (names, is_many): (Vec<String>, _) = (names.collect(), games.len() > SIDE_BY_SIDE);
    let mut body = notices(super::missing(comparison));
    if let Some(verdict) = many::verdict(comparison) {
        body += &section(many::EFFECTS, format!("{}<p>{}</p>\n", table(&many::effects(comparison)), escape(&verdict)));
    }
    body += &match is_many {
        true => section(
            "The variants",
            format!(
                "{}<p class=\"note\">{}</p>\n",
                table(&many::variants(comparison, order, false)),
                many::key(comparison)
            ),
        ),
        false => side_by_side(comparison, &names),
    };
    for ((name, variant), game) in names.iter().zip(&comparison.variants).zip(games) {
        let all = the_game(game, game.start(variant.analysis.seed).ok().as_ref()) + &sections(game, &variant.analysis);
        body += &format!(
            "<details{}><summary class=\"variant\">{name}</summary>\n{all}</details>\n",
            if is_many { "" } else { " open" }
        );
    }
    page("Variants compared", &(body + &to_repeat(games, command)))
}

fn side_by_side(comparison: &Comparison, names: &[String]) -> String {
    let mut body = String::from("<section class=\"scroll\"><table>\n<tr><td></td>");
    body.extend(
        super::headings(names.iter().cloned()).iter().map(|heading| format!("<th class=\"number\">{heading}</th>")),
    );
    for measure in &comparison.measures {
        body += &format!("</tr>\n<tr><th>{}</th>", escape(&measure.name));
        body.extend(super::cells(measure).iter().map(|cell| cell.as_ref().map_or("<td></td>".into(), figure)));
    }
    body += &format!("</tr>\n</table>\n<p class=\"note\">{}</p>\n", super::KEY);
    body.extend(super::verdicts(comparison).iter().map(|verdict| format!("<p>{}</p>\n", escape(verdict))));
    body + "</section>\n"
}

pub(super) fn notices(sentences: Vec<String>) -> String {
    sentences.iter().map(|sentence| format!("<p class=\"notice\">{}</p>\n", escape(sentence))).collect()
}

fn sections(game: &Game, analysis: &Analysis) -> String {
    let sentence = |text: String| format!("<p>{}.</p>\n", escape(&text));
    let setting = std::iter::once(super::setting(analysis)).chain(analysis.options.iter().cloned());
    let results = super::results(analysis).into_iter().map(|(name, count)| (escape(&name), count));
    let endings = analysis.endings.iter().map(|rule| {
        let (mut words, line) = (escape(&rule.description), rule.rule.split_once(": ").map(|(line, _)| escape(line)));
        words.get_mut(..1).map(str::make_ascii_uppercase);
        (words + &line.map(|line| format!(" <span class=\"note\">({line})</span>")).unwrap_or_default(), rule.decided)
    });
    let opening = |row: Option<[String; 4]>| {
        let [text, figures @ ..] = row.unwrap_or_else(|| ["…", "", "", ""].map(String::from));
        (vec![text], figures.map(|text| Cell { text, beyond_noise: false }).into())
    };
    let openings = Table {
        headings: super::OPENING_HEADINGS.map(String::from).into(),
        rows: super::openings(analysis, 6).into_iter().map(opening).collect(),
    };
    let lead: String = analysis.lead.iter().map(|lead| sentence(format!("The lead: {}", super::lead(lead)))).collect();
    let bars = analysis.length.as_ref().map_or_else(String::new, |length| histogram(&length.histogram));
    let heat: Vec<f64> = analysis.board.sites.iter().map(|site| site.moves as f64 / analysis.games as f64).collect();
    let map = svg::heat_map(game, analysis.board.kind, &heat, "Moves a game from or to the site");
    let skill: String =
        analysis.skill.iter().chain(&analysis.ladder).map(|skill| sentence(super::skill(skill))).collect();
    let skill = skill + &notices(super::skill_caveats(analysis));
    [
        format!("<p class=\"note\">{}</p>\n", escape(&setting.collect::<Vec<_>>().join(" · "))),
        notices(super::caveats(analysis.games, &analysis.variety)),
        section("Results", shares(results)),
        if skill.is_empty() { skill } else { section("Skill", skill) },
        section("Decided by", shares(endings)),
        "<div class=\"pair\">\n".into(),
        section(
            "Length and branching",
            sentence(super::length(analysis.length.as_ref()))
                + &bars
                + &sentence(super::branching(&analysis.branching))
                + &lead,
        ),
        section("Use of the board", sentence(super::board_use(analysis).replacen('a', "A", 1)) + &map),
        "</div>\n".into(),
        if openings.rows.is_empty() { String::new() } else { section("Results by opening move", table(&openings)) },
    ]
    .concat()
}

/// Each row has a bar, with a whisker for its interval. The names are markup.
fn shares(rows: impl Iterator<Item = (String, Share)>) -> String {
    let row = |(name, Share { games, share })| {
        let (low, high) = share.interval().unwrap_or((0.0, 1.0));
        format!(
            "<tr><th>{name}</th><td class=\"bar\"><div><b style=\"width:{}\"></b><i style=\"left:{};width:{}\"></i></div></td>\
             <td class=\"number\">{0}</td><td class=\"number note\">{}</td><td class=\"number note\">{}</td></tr>\n",
            percent(share.value),
            percent(low),
            percent(high - low),
            interval(share),
            super::games(games),
        )
    };
    format!("<div class=\"scroll\"><table>\n{}</table></div>\n", rows.map(row).collect::<String>())
}

fn histogram(bars: &[Bar]) -> String {
    let tallest = bars.iter().map(|bar| bar.games).max().unwrap_or(1) as f64;
    let row = |bar: &Bar| {
        format!(
            "<tr><th class=\"number\">{}</th><td class=\"bar\"><div><b style=\"width:{}\"></b></div></td>\
             <td class=\"number note\">{}</td></tr>\n",
            super::range(bar),
            percent(bar.games as f64 / tallest),
            super::games(bar.games),
        )
    };
    format!("<table class=\"histogram\">\n{}</table>\n", bars.iter().map(row).collect::<String>())
}
