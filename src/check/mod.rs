//! Finds what is wrong with a description: under every option, and by playing it.

mod coverage;
mod findings;
mod lints;
mod literals;
mod ludii;
mod meaning;
mod playouts;
mod registers;
mod variants;

use std::time::Duration;

pub use coverage::Coverage;
pub use findings::Finding;
#[cfg(feature = "cli")]
pub use variants::all as variants;

use crate::clock::Instant;
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::expand::Expanded;
use crate::game::{Loader, Reading};
use crate::graphics::{self, Graphics};
use crate::ludemes::game::compile_with;
use crate::source::FileId;
use findings::Findings;
use playouts::{Batch, Seen};
use variants::Variant;

/// Each other option and ruleset gets this many times fewer playouts than the default, and at least one.
const FEWER_FOR_OTHERS: u32 = 10;
/// The time that each playout adds to a file's allowance.
const TIME_PER_PLAYOUT: Duration = Duration::from_millis(100);
const LEAST_PLAYING_TIME: Duration = Duration::from_secs(2);
const LOADING_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Random games under the default options.
    pub playouts: u32,
    /// Playout number `n` has the seed `seed + n`.
    pub seed: u64,
    /// For all the playouts of one description.
    pub playing_time: Duration,
    /// For compiling its options and rulesets.
    pub loading_time: Duration,
    pub coverage: bool,
}

impl Settings {
    /// With the usual allowances of time.
    pub fn new(playouts: u32, seed: u64) -> Self {
        let playing_time = LEAST_PLAYING_TIME.max(TIME_PER_PLAYOUT * playouts);
        Self { playouts, seed, playing_time, loading_time: LOADING_TIME, coverage: false }
    }
}

pub struct Checked {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// The choices of options that were compiled, the default included.
    pub selections: usize,
    /// The playouts that reached the end of a game.
    pub playouts: u32,
    /// Whether some playout was stopped or left out for want of time.
    pub cut_short: bool,
    pub coverage: Option<Coverage>,
}

/// What can be found without playing, quickly enough for an editor.
pub fn diagnostics(loader: &Loader, file_name: &str, text: &str) -> Vec<Finding> {
    let loading_time = Duration::from_secs(1);
    let settings = Settings { playouts: 0, seed: 0, playing_time: Duration::ZERO, loading_time, coverage: false };
    let mut findings = check(loader, file_name, text.as_bytes(), &settings).findings;
    findings.retain(|finding| finding.diagnostic.is_error() || finding.diagnostic.code != Code::Limit);
    findings
}

/// Checks every option item and ruleset, unless the loader chooses some.
pub fn check(loader: &Loader, file_name: &str, contents: &[u8], settings: &Settings) -> Checked {
    let reading = loader.read(file_name, contents);
    let variants = variants::all(&reading, &loader.selection);
    let mut checker = Checker {
        reading: &reading,
        settings,
        findings: Findings::default(),
        seen: Seen::default(),
        loading: Duration::ZERO,
        playing: Duration::ZERO,
    };
    let mut selections = 0;
    for variant in &variants {
        if selections > 0 && checker.loading > settings.loading_time {
            checker.findings.add(unchecked(&reading, variant, variants.len() - selections));
            break;
        }
        checker.check(variant, variants.len() - selections);
        selections += 1;
    }
    let Checker { mut findings, seen, .. } = checker;
    if !reading.diagnostics.iter().any(Diagnostic::is_error) {
        for warning in ludii::check_text(FileId::default(), &reading.sources) {
            findings.add(Finding::new(warning, reading.sources.clone().into()));
        }
    }
    seen.warnings().into_iter().for_each(|warning| findings.add(warning));
    let findings = findings.settle(selections == variants.len());
    let coverage = settings.coverage.then(|| coverage::measure(&reading, &loader.selection, settings)).flatten();
    Checked { findings, selections, playouts: seen.finished, cut_short: seen.cut_short, coverage }
}

struct Checker<'a> {
    reading: &'a Reading,
    settings: &'a Settings,
    findings: Findings,
    seen: Seen,
    /// The time spent so far.
    loading: Duration,
    playing: Duration,
}

impl Checker<'_> {
    /// `left` counts this variant and those after it.
    fn check(&mut self, variant: &Variant, left: usize) {
        let (start, mut written) = (Instant::now(), Vec::new());
        let game = self.reading.compile_by(
            &variant.selection,
            |Expanded { game: term, metadata, .. }, optimise, diagnostics| {
                let mut b = Builder::default();
                b.optimise = optimise;
                let compiled = compile_with(&mut b, term, diagnostics)?;
                written = meaning::check(term, &b.regions, &compiled.rules, diagnostics);
                lints::check(term, &compiled, &self.reading.sources, diagnostics);
                Graphics::read(&graphics::items(metadata.as_ref()), &compiled, diagnostics);
                Some(compiled)
            },
        );
        let (report, players) =
            game.as_ref().map_or_else(|report| (report, 0), |game| (&game.loaded.warnings, game.players()));
        self.findings.add_report(report, variant, &written, players);
        self.loading += start.elapsed();
        let Ok(game) = game else { return };

        let Settings { playouts, seed, playing_time, .. } = *self.settings;
        let time = playing_time.saturating_sub(self.playing);
        let batch = match variant.is_first() {
            true => Batch { playouts, seed, time: time / left.min(2) as u32 },
            false => Batch { playouts: playouts.div_ceil(FEWER_FOR_OTHERS), seed, time: time / left as u32 },
        };
        let start = Instant::now();
        for found in playouts::run(&game, variant, &batch, &mut self.seen) {
            self.findings.add_under(found, variant);
        }
        self.playing += start.elapsed();
    }
}

fn unchecked(reading: &Reading, first: &Variant, count: usize) -> Finding {
    let warning = Diagnostic::warning(Code::Limit, format!("there was no time to check {count} options and rulesets"));
    let warning = first.span.into_iter().fold(warning, |warning, span| warning.at(span.into(), "from this one on"));
    Finding::new(warning.help("check one of them with `--option` or `--ruleset`"), reading.sources.clone().into())
}
