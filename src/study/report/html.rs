//! Studies as one page that needs no other file and runs no script.

use super::{Cell, interval, letter, percent};
use crate::game::Game;
use crate::study::analyze::{Analysis, Share};
use crate::study::compare::Comparison;
use crate::study::stats::Bar;
use crate::view::svg::{self, escape};

const STYLE: &str = include_str!("page.css");

fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{body}\n\
         <footer>Made by Nugara {}. Intervals are at 95% confidence.</footer>\n</body>\n</html>\n",
        env!("CARGO_PKG_VERSION"),
        title = escape(title),
    )
}

pub fn analysis(game: &Game, analysis: &Analysis) -> String {
    page(&analysis.game, &sections(game, analysis))
}

/// `games` are those of the variants, in their order.
pub fn comparison(games: &[&Game], comparison: &Comparison) -> String {
    let names =
        comparison.variants.iter().enumerate().map(|(n, variant)| format!("{}: {}", letter(n), escape(&variant.name)));
    let names: Vec<String> = names.collect();
    let mut body = notices(super::missing(comparison)) + "<section class=\"scroll\"><table>\n<tr><td></td>";
    let headings = super::headings(names.iter().cloned());
    body.extend(headings.iter().map(|heading| format!("<th class=\"number\">{heading}</th>")));
    for measure in &comparison.measures {
        body += &format!("</tr>\n<tr><th>{}</th>", escape(&measure.name));
        body.extend(super::cells(measure).into_iter().map(|cell| match cell {
            Some(Cell { text, beyond_noise: true }) => format!("<td class=\"number\"><mark>* {text}</mark></td>"),
            Some(Cell { text, .. }) => format!("<td class=\"number\">{text}</td>"),
            None => "<td></td>".into(),
        }));
    }
    body += &format!("</tr>\n</table>\n<p class=\"note\">{}</p>\n", super::KEY);
    body.extend(super::verdicts(comparison).iter().map(|verdict| format!("<p>{}</p>\n", escape(verdict))));
    body += "</section>\n";
    for ((name, variant), game) in names.iter().zip(&comparison.variants).zip(games) {
        body += &format!("<h2 class=\"variant\">{name}</h2>\n{}", sections(game, &variant.analysis));
    }
    page("Variants compared", &body)
}

fn notices(sentences: Vec<String>) -> String {
    sentences.iter().map(|sentence| format!("<p class=\"notice\">{}</p>\n", escape(sentence))).collect()
}

fn sections(game: &Game, analysis: &Analysis) -> String {
    let section = |title: &str, body: String| format!("<section>\n<h2>{title}</h2>\n{body}</section>\n");
    let sentence = |text: String| format!("<p>{}.</p>\n", escape(&text));
    let setting = std::iter::once(super::setting(analysis)).chain(analysis.options.iter().cloned());
    let results = super::results(analysis).into_iter().map(|(name, count)| (escape(&name), count));
    let endings = analysis.endings.iter().map(|rule| (format!("<code>{}</code>", escape(&rule.rule)), rule.decided));
    let bars = analysis.length.as_ref().map_or_else(String::new, |length| histogram(&length.histogram));
    let heat: Vec<f64> = analysis.board.sites.iter().map(|site| site.moves as f64 / analysis.games as f64).collect();
    let map = svg::heat_map(game, analysis.board.kind, &heat, "Moves a game from or to the site");
    let skill: String = analysis.skill.iter().map(|skill| sentence(super::skill(skill))).collect();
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
                + &sentence(super::branching(&analysis.branching)),
        ),
        section("Use of the board", sentence(super::board_use(analysis).replacen('a', "A", 1)) + &map),
        "</div>\n".into(),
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
