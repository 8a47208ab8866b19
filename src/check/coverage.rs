//! Counts the playouts in which each move, effect, phase and result took effect.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Settings;
use super::playouts::{Batch, Event};
use crate::compile::{Builder, TAKEN_EFFECT};
use crate::expand::{Expanded, Selection};
use crate::game::Reading;
use crate::ludemes::game::compile_with;
use crate::source::{Origin, Sources, Span};
use crate::state::Register;

pub struct Coverage {
    pub sources: Arc<Sources>,
    /// Those that were cut short count too.
    pub playouts: u32,
    /// Each rule as the author wrote it, with the number of playouts in which it took effect.
    pub rules: BTreeMap<Span, u32>,
}

/// Nothing if the game does not load.
pub fn measure(reading: &Reading, selection: &Selection, settings: &Settings) -> Option<Coverage> {
    let mut b = Builder::default();
    b.watched = Some(Vec::new());
    let mut notes = None;
    let compiled = reading.compile_by(selection, |Expanded { game: term, .. }, optimise, diagnostics| {
        b.optimise = optimise;
        let mut compiled = compile_with(&mut b, term, diagnostics)?;
        notes = Some(compiled.rules.layout.list(TAKEN_EFFECT));
        Some(compiled)
    });
    let (game, notes, watched) = (compiled.ok()?, notes?, b.watched?);
    let (rules, sources) = (game.rules(), game.loaded.warnings.sources.clone());
    let span = |origin: Origin| sources.authored(origin).span;
    let phases = if rules.phases.len() > 1 { &rules.phases[..] } else { &[] };
    let every = watched.iter().flatten().chain(&rules.end_rules).chain(phases.iter().map(|phase| &phase.origin));
    let mut counts: BTreeMap<Span, u32> = every.map(|&origin| (span(origin), 0)).collect();

    let (mut playouts, mut taken, mut notes_read) = (0, BTreeSet::new(), 0);
    let batch = Batch { playouts: settings.playouts, seed: settings.seed, time: settings.playing_time };
    batch.play(&game, |event| match event {
        Event::Position(cx) => {
            let noted = cx.state.list(notes).iter().skip(notes_read).filter_map(|&rule| *watched.get(rule as usize)?);
            let seats = cx.equipment().all_players().iter().map(|player| cx.state.seat(player));
            let entered = seats.filter_map(|seat| Some(phases.get(usize::from(seat.phase.0))?.origin));
            let result = rules.end_rules.get(cx.get(Register::DecidingRule) as usize).copied();
            taken.extend(noted.chain(entered).chain(result).map(span));
            notes_read = cx.state.list(notes).len();
        }
        Event::CutShort if taken.is_empty() => {}
        Event::End(_) | Event::Fault(..) | Event::CutShort => {
            std::mem::take(&mut taken).into_iter().for_each(|span| *counts.entry(span).or_default() += 1);
            (playouts, notes_read) = (playouts + 1, 0);
        }
    });
    Some(Coverage { sources, playouts, rules: counts })
}
