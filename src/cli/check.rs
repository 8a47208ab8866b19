//! `nugara check`

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::args::{LoadArgs, ThreadArgs};
use super::dossier::Dossier;
use super::input::{Input, files_in};
use super::{Failure, Outcome, output};
use crate::check::{Checked, Coverage, Finding, Settings, check};
use crate::diagnostic::{Code, Colour, Message, printable, printable_name, render};
use crate::game::Loader;
use crate::source::Span;

const PLAYOUTS: u32 = 10;
const PLAYOUTS_FOR_COVERAGE: u32 = 200;
/// Characters of a rule that the table of coverage shows.
const RULE_SHOWN: usize = 70;

/// Find the mistakes in descriptions, under every option and by playing them
#[derive(Args)]
pub struct Check {
    /// .lud files, folders of them, `-` for standard input, or names of embedded games
    #[arg(value_name = "GAME", required = true)]
    paths: Vec<PathBuf>,
    /// Random games to play; 50 or more also find what is never reached [default: 10, or 200 with --coverage]
    #[arg(long, value_name = "N")]
    playouts: Option<u32>,
    /// Decides the random games
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most time to spend playing each file [default: a tenth for each playout, and at least 2]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Show in how many playouts each rule took effect
    #[arg(long)]
    coverage: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print one line of JSON for each diagnostic, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "give a number of seconds, such as 0.5".into())
}

/// What one file gave, ready to print.
struct Verdict {
    text: String,
    errors: usize,
    warnings: usize,
}

#[derive(Default)]
struct Summary {
    passed: usize,
    failed: usize,
    unchecked: usize,
    errors: usize,
    warnings: usize,
}

impl Check {
    pub fn run(self) -> Outcome {
        let (loader, files, pool) = (self.loading.loader()?, self.files()?, self.threads.pool()?);
        let colour = output::colour(&io::stdout());
        let (sender, receiver) = mpsc::channel();
        let summary = std::thread::scope(|scope| {
            let jobs = files.iter().enumerate().par_bridge();
            let job = |(index, path): (usize, &PathBuf)| sender.send((index, self.file(&loader, path, colour))).ok();
            let (pool, count) = (&pool, files.len());
            let printer = scope.spawn(move || Self::print_in_order(receiver, count, self.deny_warnings));
            pool.install(|| jobs.try_for_each(job));
            drop(sender);
            printer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let Summary { passed, failed, unchecked, errors, warnings } = summary;
        if files.len() > 1 && !self.json {
            let (files, errors, warnings) =
                (counted(passed + failed, "file"), counted(errors, "error"), counted(warnings, "warning"));
            output::line(format!("checked {files}: {passed} passed, {failed} failed; {errors}, {warnings}"))?;
        }
        match (unchecked, failed) {
            (0, 0) => Ok(()),
            (0, _) => Err(Failure::Reported),
            _ => Err(Failure::WrongCall(format!("{} could not be checked", counted(unchecked, "file")))),
        }
    }

    /// The paths, with each folder replaced by the descriptions in it.
    fn files(&self) -> Outcome<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            if path == Path::new("-") || !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let inside = files_in(path, "lud")?;
            if inside.is_empty() {
                return Err(Failure::WrongCall(format!("there is no .lud file in {}", path.display())));
            }
            files.extend(inside);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        files.retain(|path| seen.insert(path.clone()));
        Ok(files)
    }

    /// Prints each verdict as soon as those before it are printed.
    fn print_in_order(
        verdicts: mpsc::Receiver<(usize, Outcome<Verdict>)>,
        count: usize,
        strict: bool,
    ) -> Outcome<Summary> {
        let (mut summary, mut waiting, mut next) = (Summary::default(), BTreeMap::new(), 0);
        for (index, verdict) in verdicts {
            waiting.insert(index, verdict);
            while let Some(verdict) = waiting.remove(&next) {
                next += 1;
                match verdict {
                    Ok(Verdict { text, errors, warnings }) => {
                        if !text.is_empty() {
                            output::text(&(text + "\n"))?;
                        }
                        let fails = errors > 0 || strict && warnings > 0;
                        *(if fails { &mut summary.failed } else { &mut summary.passed }) += 1;
                        summary.errors += errors;
                        summary.warnings += warnings;
                    }
                    Err(failure) if count == 1 => return Err(failure),
                    Err(failure) => {
                        failure.report();
                        summary.unchecked += 1;
                    }
                }
            }
        }
        Ok(summary)
    }

    fn settings(&self) -> Settings {
        let playouts = self.playouts.unwrap_or(if self.coverage { PLAYOUTS_FOR_COVERAGE } else { PLAYOUTS });
        let usual = Settings::new(playouts, self.seed);
        Settings { playing_time: self.seconds.unwrap_or(usual.playing_time), coverage: self.coverage, ..usual }
    }

    fn file(&self, loader: &Loader, path: &Path, colour: Colour) -> Outcome<Verdict> {
        let input = Input::game(path)?;
        let mut checked = check(loader, &input.name, &input.bytes, &self.settings());
        match Dossier::beside(path) {
            Err(Failure::Fault(report)) => checked.findings.extend(Finding::all_of(report)),
            read => _ = read?,
        }
        let diagnostics = || checked.findings.iter().map(|finding| &finding.diagnostic);
        if let Some(asked) = diagnostics().find(|found| found.code == Code::UnknownChoice && found.labels.is_empty()) {
            let help = asked.help.as_deref().unwrap_or_default();
            return Err(Failure::WrongCall(format!("{}: {}\n  help: {help}", input.name, asked.message)));
        }
        let errors = diagnostics().filter(|found| found.is_error()).count();
        let mut verdict = Verdict { text: String::new(), errors, warnings: checked.findings.len() - errors };
        verdict.text = match self.json {
            true => as_json(&input.name, &checked).map_err(io::Error::from)?,
            false => as_text(&checked, colour) + &self.last_line(&input.name, &checked, &verdict),
        };
        Ok(verdict)
    }

    fn last_line(&self, name: &str, checked: &Checked, &Verdict { errors, warnings, .. }: &Verdict) -> String {
        let gaps = checked.findings.iter().filter(|finding| finding.diagnostic.code == Code::Incomplete).count();
        let result = match (errors, warnings) {
            (0, _) if gaps > 0 => format!("incomplete, with {}", counted(gaps, "gap")),
            (0, 0) => "ok".to_owned(),
            (0, _) if !self.deny_warnings => format!("ok, {}", counted(warnings, "warning")),
            (0, _) => counted(warnings, "warning"),
            (_, 0) => counted(errors, "error"),
            _ => format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        };
        let mut work = Vec::new();
        work.extend((checked.selections > 1).then(|| format!("{} choices of options", checked.selections)));
        work.extend((checked.playouts > 0).then(|| counted(checked.playouts as usize, "playout")));
        work.extend(checked.cut_short.then(|| "out of time for more playouts".to_owned()));
        let work = if work.is_empty() || errors > 0 { String::new() } else { format!(" ({})", work.join(", ")) };
        format!("{}: {result}{work}", printable_name(name))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn as_text(checked: &Checked, colour: Colour) -> String {
    let mut text = String::new();
    for finding in &checked.findings {
        writeln!(text, "{}", render(&finding.diagnostic, &finding.sources, colour)).ok();
    }
    if let Some(coverage) = &checked.coverage {
        let rows = rows(coverage);
        text.push_str("playouts  line      rule\n");
        for Row { line, column, rule, playouts, .. } in &rows {
            let count = if *playouts == 0 { "never".to_owned() } else { playouts.to_string() };
            writeln!(text, "{count:>8}  {:8}  {}", format!("{line}:{column}"), printable(rule)).ok();
        }
        let (taken, playouts) = (rows.iter().filter(|row| row.playouts > 0).count(), coverage.playouts as usize);
        writeln!(text, "{taken} of {} took effect in {}\n", counted(rows.len(), "rule"), counted(playouts, "playout"))
            .ok();
    }
    text
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    #[serde(flatten)]
    diagnostic: Message,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    options: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    ruleset: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [String]>,
}

fn as_json(name: &str, checked: &Checked) -> serde_json::Result<String> {
    let mut lines = Vec::new();
    for Finding { diagnostic, sources, selection, replay } in &checked.findings {
        lines.push(serde_json::to_string(&JsonFinding {
            diagnostic: Message::new(diagnostic, sources),
            options: &selection.options,
            ruleset: selection.ruleset.as_deref(),
            seed: replay.as_ref().map(|replay| replay.seed),
            moves: replay.as_ref().map(|replay| &replay.moves[..]),
        })?);
    }
    if let Some(coverage) = &checked.coverage {
        lines.push(
            serde_json::json!({ "file": name, "playouts": coverage.playouts, "coverage": rows(coverage) }).to_string(),
        );
    }
    Ok(lines.join("\n"))
}

/// One rule in the table of coverage.
#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    rule: String,
    playouts: u32,
}

fn rows(coverage: &Coverage) -> Vec<Row<'_>> {
    let row = |(&span, &playouts): (&Span, &u32)| {
        let file = coverage.sources.file(span.file);
        let place = coverage.sources.lines(span.file).locate(span.start as usize);
        let uncommented = coverage.sources.text(span).lines().map(|line| line.split("//").next().unwrap_or(line));
        let mut letters =
            uncommented.flat_map(str::split_whitespace).flat_map(|word| " ".chars().chain(word.chars())).skip(1);
        let mut rule: String = letters.by_ref().take(RULE_SHOWN).collect();
        rule.extend(letters.next().map(|_| '…'));
        Row { file: &file.name, line: place.line, column: place.column, rule: rule.replace(" )", ")"), playouts }
    };
    coverage.rules.iter().map(row).collect()
}
