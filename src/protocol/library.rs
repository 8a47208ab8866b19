//! Requests about whole games: which there are, what they look like, and how they play.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Answered, File, Host, Refusal};
use crate::api::Study;
use crate::clock::Instant;
use crate::expand::TermKind;
use crate::game::{Game, Metadata};
use crate::source;
use crate::state::digest;
use crate::view::svg;

/// A study then reports the games that are over.
const STUDY_TIME: Duration = Duration::from_secs(10);

/// A game that does not expand is listed too, so that its mistake can be seen.
pub fn games(host: &dyn Host) -> Answered {
    let loader = host.loader()?;
    let entry = |file: String| {
        let expanded = host
            .read(&file)
            .ok()
            .and_then(|File { name, bytes }| loader.read(&name, &bytes).expand(&Default::default()).ok());
        let title = expanded.as_ref().and_then(|expanded| match &expanded.game.arguments().first()?.kind {
            TermKind::Text(title) => Some(title.to_string()),
            _ => None,
        });
        let metadata = Metadata::read(expanded.as_ref().and_then(|expanded| expanded.metadata.as_ref()));
        let is_searched = |head: &str| ["aliases", "origin", "classification", "author"].contains(&head);
        let keywords: Vec<&str> =
            metadata.entries.iter().filter(|(head, _)| is_searched(head)).map(|(_, text)| &**text).collect();
        json!({"name": title.unwrap_or(file.clone()), "file": file, "description": metadata.description, "keywords": keywords})
    };
    Ok(json!({ "games": host.games()?.into_iter().map(entry).collect::<Value>() }))
}

/// It changes whenever the description or its defines do.
pub fn stamp(host: &dyn Host, file: &str) -> Answered {
    let File { name, bytes } = host.read(file)?;
    let sources = host.loader()?.read(&name, &bytes).sources;
    Ok(json!({ "stamp": format!("{:016x}", digest(sources.texts().collect::<Vec<_>>())) }))
}

pub fn text(host: &dyn Host, file: Option<String>, bytes: Option<Vec<u8>>) -> Answered {
    let bytes = match (file, bytes) {
        (_, Some(bytes)) => bytes,
        (Some(file), None) => host.read(&file)?.bytes,
        (None, None) => return Err(Refusal::wrong("the request is malformed: missing field `file` or `bytes`")),
    };
    Ok(json!({ "text": source::decode(&bytes) }))
}

/// The first position, as its mover sees it.
pub fn picture(host: &dyn Host, file: &str) -> Answered {
    let File { name, bytes } = host.read(file)?;
    let game = host.loader()?.load(&name, bytes)?;
    let play = game.start(0)?;
    Ok(json!({ "picture": svg::position(&game, play.cx(), Some(play.cx().mover())) }))
}

pub fn about(game: &Game, file: &str) -> Value {
    let (metadata, description) = (game.metadata(), &game.loaded.description);
    let options = description.categories().iter().map(|category| {
        let items = category.items.iter().map(|item| {
            let chosen = game.loaded.options.contains(&item.path);
            json!({"name": item.name, "option": &*item.path, "description": item.description, "chosen": chosen})
        });
        json!({"heading": category.heading, "items": items.collect::<Value>()})
    });
    let rulesets = description.rulesets().iter().filter(|ruleset| !ruleset.options.is_empty()).map(
        |ruleset| json!({"name": ruleset.short_name(), "chosen": game.loaded.ruleset.as_ref() == Some(&ruleset.name)}),
    );
    json!({
        "file": file, "name": game.name(), "players": game.players(), "hidden": game.has_hidden_information(),
        "description": metadata.description, "rules": metadata.rules, "source": metadata.source,
        "options": options.collect::<Value>(), "rulesets": rulesets.collect::<Value>(),
    })
}

pub fn study(game: &Game, agents: &[String], games: u64, seed: u64) -> Answered {
    let study = Study::new(&agents.iter().map(String::as_str).collect::<Vec<_>>(), seed)?;
    let (start, stop) = (Instant::now(), study.stop_flag());
    let summary = study.run(game, 0..games, |_| stop.store(start.elapsed() > STUDY_TIME, Relaxed))?;
    Ok(json!({"text": summary.to_string(), "analysis": summary}))
}
