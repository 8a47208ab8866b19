//! `nugara info`

use clap::Args;
use serde_json::{Value, json};

use super::args::GameArgs;
use super::catalogue::one_line;
use super::dossier::Dossier;
use super::{Outcome, output};
use crate::concepts;
use crate::evidence::{Evidence, Record};
use crate::expand::{Category, Item};
use crate::game::Game;

const WIDTH: usize = 100;

/// Describe a game: its rules in words, its sources, its options and its concepts
#[derive(Args)]
pub struct Info {
    #[command(flatten)]
    game: GameArgs,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Outcome {
        let game = self.game.load()?;
        let evidence = Dossier::beside(&self.game.path)?.evidence.completed_by(game.metadata());
        if self.json { output::json(&to_json(&game, &evidence)) } else { output::line(to_text(&game, &evidence)) }
    }
}

fn to_json(game: &Game, evidence: &Evidence) -> Value {
    let option = |category: &Category| {
        let item = |(position, item): (usize, &Item)| {
            json!({
                "name": item.name,
                "choice": &*item.path,
                "description": item.description,
                "default": position == category.default,
                "chosen": game.loaded.options.contains(&item.path),
            })
        };
        json!({"heading": category.heading, "items": category.items.iter().enumerate().map(item).collect::<Value>()})
    };
    let rulesets = game.loaded.description.rulesets().iter().map(|ruleset| {
        let chosen = game.loaded.ruleset.as_ref() == Some(&ruleset.name);
        json!({"name": ruleset.short_name(), "options": ruleset.options, "chosen": chosen})
    });
    let metadata = game.metadata();
    json!({
        "title": game.name(),
        "players": game.players(),
        "sites": game.rules().equipment.board().len(),
        "description": metadata.description,
        "rules": metadata.rules,
        "source": metadata.source,
        "origin": metadata.origin,
        "identifiers": metadata.identifiers,
        "options": game.loaded.description.categories().iter().map(option).collect::<Value>(),
        "rulesets": rulesets.collect::<Value>(),
        "concepts": concepts::of(game),
        "history": evidence,
    })
}

fn to_text(game: &Game, evidence: &Evidence) -> String {
    let (metadata, own) = (game.metadata(), concepts::of(game));
    let prose = |text: &Option<String>| -> Vec<String> {
        text.iter().flat_map(|text| text.lines()).map(|line| wrapped("  ", line)).collect()
    };
    let mark = |chosen: bool| if chosen { "* " } else { "  " };
    let items = game.loaded.description.categories().iter().flat_map(|category| &category.items).map(|item| {
        wrapped(
            &format!("{}{}  ", mark(game.loaded.options.contains(&item.path)), one_line(&item.path)),
            &item.description,
        )
    });
    let rulesets = game.loaded.description.rulesets().iter().map(|ruleset| {
        let lead = format!(
            "{}{}  ",
            mark(game.loaded.ruleset.as_ref() == Some(&ruleset.name)),
            one_line(ruleset.short_name())
        );
        wrapped(&lead, &ruleset.options.join(", "))
    });
    let groups = concepts::GROUPS.iter().filter_map(|group| {
        let names: Vec<&str> =
            group.concepts.iter().map(|concept| concept.name).filter(|name| own.contains(name)).collect();
        (!names.is_empty()).then(|| wrapped(&format!("  {:13}", group.name), &names.join(", ")))
    });
    let each = |texts: &[String]| texts.iter().map(|text| wrapped("  ", text)).collect();
    let joined = |texts: &[String]| prose(&Some(texts.join(", ")));
    let record = |record: &Record| {
        let fields = record.fields().into_iter().map(|(name, text)| wrapped(&format!("    {name:12}"), &text));
        std::iter::once(wrapped("  ", record.id.get_ref())).chain(fields).collect::<Vec<_>>().join("\n")
    };
    let sections: [(&str, Vec<String>); 16] = [
        ("Description", [prose(&metadata.description), prose(&evidence.notes)].concat()),
        ("Also called", joined(&evidence.aliases)),
        ("Rules", prose(&metadata.rules)),
        ("Source", prose(&metadata.source)),
        ("Origin", prose(&metadata.origin)),
        ("Period", prose(&evidence.period)),
        ("Regions", joined(&evidence.regions)),
        ("Category", joined(&evidence.category)),
        ("References", each(&evidence.references)),
        ("Bibliography", each(&evidence.sources)),
        ("Evidence", evidence.records.iter().map(record).collect()),
        ("Claims", evidence.claims.iter().map(|claim| wrapped("  - ", &claim.text)).collect()),
        ("Identifiers", each(&evidence.identifiers)),
        ("Options (* in force)", items.collect()),
        ("Rulesets (* in force)", rulesets.collect()),
        ("Concepts", groups.collect()),
    ];
    let (players, sites) = (game.players(), game.rules().equipment.board().len());
    let plural = |count| if count == 1 { "" } else { "s" };
    let mut text =
        format!("{}: {players} player{}, {sites} site{}\n", one_line(game.name()), plural(players), plural(sites));
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("\n{heading}\n{}\n", lines.join("\n"));
    }
    text
}

/// `text` after `lead`, broken between words and indented to match.
pub fn wrapped(lead: &str, text: &str) -> String {
    let (mut lines, mut column) = (lead.to_owned(), lead.chars().count());
    let indent = column.min(WIDTH / 3);
    for word in text.split_whitespace().map(one_line) {
        let width = word.chars().count();
        if column + width > WIDTH && column > indent {
            lines.truncate(lines.trim_end().len());
            lines += &format!("\n{:indent$}", "");
            column = indent;
        }
        lines.extend([&word, " "]);
        column += width + 1;
    }
    lines.trim_end().to_owned()
}
