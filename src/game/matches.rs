//! Loads a match, with each of its games.

use std::sync::Arc;

use super::load::{File, Reading};
use super::{Game, Loaded, Report};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Cx, LengthLimit, Rules, Traits};
use crate::expand::{Selection, Term};
use crate::ir::Program;
use crate::limits;
use crate::ludemes::game::{Compiled, compile_subgame, plan_match};
use crate::ludemes::matches::{Sequel, Subgame};
use crate::source::{FileId, Origin, Sources};

/// What a match has if any of its games does.
const INHERITED: Traits = Traits::CHANCE
    .union(Traits::RANDOM_START)
    .union(Traits::HIDDEN)
    .union(Traits::SCORES)
    .union(Traits::TEAMS)
    .union(Traits::SIMULTANEOUS);

impl AsRef<Rules> for Loaded {
    fn as_ref(&self) -> &Rules {
        &self.compiled.rules
    }
}

impl Game {
    /// The game that a position is in: one of this match's, or else this one.
    #[inline]
    pub(crate) fn at(&self, cx: &Cx<'_>) -> &Self {
        cx.standing().and_then(|standing| self.loaded.subgames.get(standing.subgame)).unwrap_or(self)
    }
}

impl Reading {
    /// A match has the equipment of its first game, and no rules of its own. `sources` gains the files of its games.
    pub(super) fn compile_match(
        &self,
        term: &Term,
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Compiled, Vec<Game>)> {
        let (whole, written) = plan_match(term, diagnostics)?;
        let (mut games, mut end_rules) = (Vec::new(), Vec::new());
        sources.begin_subgames();
        for subgame in 0..whole.subgames.len() {
            let (game, rules) = self.load_subgame(&Sequel { whole: &whole, subgame }, sources, diagnostics)?;
            games.push(game);
            end_rules = rules;
        }
        let (first, of_games) = (games.first()?.rules(), games.iter().map(|game| game.rules().traits & INHERITED));
        let rules = Rules {
            name: whole.name,
            origin: term.origin,
            layout: first.layout.clone(),
            traits: of_games.collect::<Traits>() | Traits::MATCH | Traits::SHARED_RESULTS,
            limit: LengthLimit::of_moves(limits::MATCH_MOVES),
            end_rules,
            subgames: games.iter().map(|game| Arc::clone(&game.loaded) as _).collect(),
            ..Rules::new(first.equipment.clone())
        };
        let (program, forms_used) = (Arc::new(Program::new(0)), ["match"].into_iter().collect());
        Some((
            Compiled { rules, program, forms_used, written, regions: Vec::new(), maps: Vec::new(), puzzle: None },
            games,
        ))
    }

    /// With the places of the match's end rules.
    fn load_subgame(
        &self,
        sequel: &Sequel<'_>,
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Game, Vec<Origin>)> {
        let Subgame { name, option, .. } = &sequel.whole.subgames[sequel.subgame];
        let Some(file) = self.find_subgame(name) else {
            let error = Diagnostic::error(Code::UnknownName, format!("there is no subgame named \"{}\"", name.value));
            let help = format!("put {}.lud beside this file, or name its folder with `--subgames`", name.value);
            diagnostics.push(error.at(name.origin, "not found").help(help));
            return None;
        };
        let selection =
            Selection { options: option.iter().map(|option| option.value.clone()).collect(), ruleset: None };
        let mut b = Builder::default();
        let loaded =
            self.of_subgame(&file, sources.clone()).compile_game(&selection, |expanded, optimise, diagnostics| {
                b.optimise = optimise;
                compile_subgame(&mut b, &expanded.game, sequel, diagnostics)
            });
        let Report { diagnostics: found, sources: grown } =
            loaded.as_ref().map_or_else(|report| report, |game| &game.loaded.warnings);
        *sources = Sources::clone(grown);
        // A subgame's own warnings are for `check` to give when it is run on that file.
        let is_ours = |origin: Origin| sources.authored(origin).span.file == FileId::default();
        for found in
            found.iter().filter(|found| found.is_error() || found.labels.iter().any(|label| is_ours(label.origin)))
        {
            let blamed = option.as_ref().unwrap_or(name).origin;
            let found =
                if found.labels.is_empty() { found.clone().at(blamed, "asked for here") } else { found.clone() };
            let is_new = !diagnostics.iter().any(|old| old.message == found.message);
            diagnostics.extend(is_new.then_some(found));
        }
        Some((loaded.ok()?, b.match_rules))
    }

    fn find_subgame(&self, name: &str) -> Option<File> {
        let whole = &self.sources.file(FileId::default()).name;
        let found = self.finder.0.as_ref().and_then(|find| find(whole, name));
        #[cfg(feature = "studies")]
        let found = found
            .or_else(|| super::embedded::find(name).map(|game| (format!("{}.lud", game.name), game.contents.into())));
        found.map(|(name, contents)| File::decode(&name, &contents))
    }
}
