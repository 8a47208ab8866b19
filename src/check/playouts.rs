//! Plays random games, to find faults and rules that never come into play.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::findings::{Finding, Replay};
use super::variants::Variant;
use crate::clock::Instant;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Cx, MOVE_LIMIT, TURN_LIMIT, Traits};
use crate::equipment::Player;
use crate::game::{Error, Game, Play, Report};
use crate::limits;
use crate::solver::{self, Verdict};
use crate::source::{Origin, Sources, Span};
use crate::state::{Chance, Register};

/// The finished playouts that it takes to say that a game never ends.
const ENOUGH_FOR_ENDLESS: u32 = 10;
/// The finished playouts that it takes to say that a phase or a result is never reached.
const ENOUGH_FOR_UNREACHED: u32 = 50;
/// The wins for each player that it takes to say that one never wins.
const WINS_FOR_EACH: usize = 5;
/// The most moves that a message lists.
const MOVES_LISTED: usize = 150;

pub struct Batch {
    pub playouts: u32,
    pub seed: u64,
    pub time: Duration,
}

impl Batch {
    /// Plays each playout that there is time for, showing `visit` each position that is reached.
    pub fn play(&self, game: &Game, mut visit: impl FnMut(Event<'_>)) {
        let start = Instant::now();
        let has_time = || start.elapsed() < self.time;
        for seed in (0..self.playouts).map(|number| self.seed.wrapping_add(number.into())) {
            let mut moves = Vec::new();
            match play_out(game, seed, &mut moves, &has_time, &mut visit) {
                Err(Error::Rules(report)) => visit(Event::Fault(report, Replay { seed, moves })),
                Ok(Some(play)) => visit(Event::End(play.cx())),
                Ok(None) | Err(Error::IllegalMove(_) | Error::Invalid(_)) => return visit(Event::CutShort),
            }
            if !has_time() && seed.wrapping_sub(self.seed) + 1 < self.playouts.into() {
                return visit(Event::CutShort);
            }
        }
    }
}

pub enum Event<'a> {
    Position(&'a Cx<'a>),
    End(&'a Cx<'a>),
    Fault(Report, Replay),
    CutShort,
}

/// The finished game, unless time or work ran out. The dice are those of `nugara play` with the same seed.
fn play_out<'g>(
    game: &'g Game,
    seed: u64,
    moves: &mut Vec<String>,
    has_time: &impl Fn() -> bool,
    visit: &mut impl FnMut(Event<'_>),
) -> Result<Option<Play<'g>>, Error> {
    let (mut play, mut picker, mut work) = (game.start(seed)?, Chance::seeded(!seed), 0);
    loop {
        visit(Event::Position(play.cx()));
        work += limits::WORK_PER_MOVE - play.cx().work_left();
        if play.cx().state.is_over() {
            return Ok(Some(play));
        }
        if work > limits::WORK_PER_PLAYOUT || !has_time() {
            return Ok(None);
        }
        let index = picker.fair(play.choices().len());
        moves.extend(play.moves().nth(index).map(String::from));
        play.apply_nth(index)?;
    }
}

/// A rule, as the same under every option: where the author wrote it, and the calls that led there.
pub type RuleKey = Vec<Span>;

pub fn rule_key(origin: Origin, sources: &Sources) -> RuleKey {
    let authored = sources.authored(origin);
    let calls = sources.trace(authored).map(|expansion| expansion.call.span);
    std::iter::once(authored.span).chain(calls.filter(|span| !sources.is_standard(span.file))).collect()
}

/// What the playouts of every variant have shown.
#[derive(Default)]
pub struct Seen {
    pub finished: u32,
    pub cut_short: bool,
    reached: FxHashSet<RuleKey>,
    /// Each stands unless some variant reaches its rule.
    unreached: Vec<(RuleKey, Finding)>,
}

impl Seen {
    pub fn warnings(&self) -> Vec<Finding> {
        let standing = self.unreached.iter().filter(|(rule, _)| !self.reached.contains(rule));
        standing.map(|(_, warning)| warning.clone()).collect()
    }
}

/// What the playouts of one variant have shown.
#[derive(Default)]
struct Tally {
    finished: u32,
    at_limit: u32,
    entered: FxHashSet<usize>,
    deciding: FxHashSet<usize>,
    /// The games that somebody won, and all who won one.
    won: u32,
    winners: FxHashSet<Player>,
    has_first_move: bool,
    faults: Vec<Finding>,
}

impl Tally {
    fn position(&mut self, cx: &Cx<'_>) {
        if cx.get(Register::Moves) == 0 {
            self.has_first_move |= cx.list.all().iter().any(|head| !head.is_pass());
        }
        self.entered
            .extend(cx.equipment().all_players().iter().map(|player| usize::from(cx.state.seat(player).phase.0)));
        self.deciding.extend(usize::try_from(cx.get(Register::DecidingRule)));
    }

    fn end(&mut self, cx: &Cx<'_>) {
        self.finished += 1;
        self.at_limit +=
            u32::from(if cx.standing().is_some() { cx.was_stopped_by_limit() } else { cx.has_reached_limit() });
        let players = cx.equipment().all_players();
        let rank = |player| cx.state.seat(player).rank.0;
        let (best, worst) = (players.iter().map(rank).min(), players.iter().map(rank).max());
        self.won += u32::from(best != worst);
        self.winners.extend(players.iter().filter(|&player| best != worst && best == Some(rank(player))));
    }

    /// Keeps the shortest game for each place.
    fn fault(&mut self, report: &Report, replay: Replay) {
        let Some(diagnostic) = report.diagnostics.first() else { return };
        let place = |diagnostic: &Diagnostic| diagnostic.labels.first().map(|label| label.origin.span);
        let length = replay.moves.len();
        let found = Finding {
            replay: Some(replay.clone()),
            ..Finding::new(retold(diagnostic, &replay), report.sources.clone())
        };
        match self.faults.iter_mut().find(|old| place(&old.diagnostic) == place(diagnostic)) {
            Some(old) if old.replay.as_ref().is_some_and(|old| old.moves.len() > length) => *old = found,
            Some(_) => {}
            None => self.faults.push(found),
        }
    }
}

/// The fault, with how to see it again.
fn retold(fault: &Diagnostic, Replay { seed, moves }: &Replay) -> Diagnostic {
    let when = match moves.len() {
        0 => "before the first move".to_owned(),
        1..=MOVES_LISTED => format!("after these moves: {}", moves.join(" ")),
        count => format!("after {count} moves, which `--json` lists"),
    };
    let advice = fault.help.iter().map(|help| format!("{help}\n")).collect::<String>();
    fault.clone().help(format!("{advice}with `--seed {seed}` it happens {when}"))
}

/// Plays one variant. Gives what is wrong with it whatever the other variants show.
pub fn run(game: &Game, variant: &Variant, batch: &Batch, seen: &mut Seen) -> Vec<Finding> {
    if game.puzzle().is_some() {
        return unsolvable(game, batch, seen).into_iter().collect();
    }
    let mut tally = Tally::default();
    batch.play(game, |event| match event {
        // The games of a match are checked in their own files.
        Event::Position(cx) if cx.standing().is_some() && !cx.state.is_over() => tally.has_first_move = true,
        Event::Position(cx) => tally.position(cx),
        Event::End(cx) => tally.end(cx),
        Event::Fault(report, replay) => tally.fault(&report, replay),
        Event::CutShort => seen.cut_short = true,
    });
    seen.finished += tally.finished;
    // A simulation need not end, and nobody wins it.
    if batch.playouts == 0 || !tally.faults.is_empty() || game.rules().has(Traits::SIMULATION) {
        return tally.faults;
    }
    let (rules, sources) = (game.rules(), &game.loaded.warnings.sources);
    let finding = |diagnostic| Finding::new(diagnostic, Arc::clone(sources));
    let key = |origin| rule_key(origin, sources);
    seen.reached.extend(tally.entered.iter().filter_map(|&phase| Some(key(rules.phases.get(phase)?.origin))));
    seen.reached.extend(tally.deciding.iter().filter_map(|&rule| rules.end_rules.get(rule).copied().map(key)));

    if let Some(warning) = no_first_move(game, &tally).or_else(|| never_ends(game, &tally)) {
        return vec![finding(warning)];
    }
    if variant.is_first() && tally.finished >= ENOUGH_FOR_UNREACHED {
        let playouts = tally.finished;
        for phase in &rules.phases {
            let message = format!("the phase \"{}\" was never entered in {playouts} playouts", phase.name);
            let warning = Diagnostic::warning(Code::PhaseNotEntered, message).at(phase.origin, "never entered");
            seen.unreached
                .push((key(phase.origin), finding(warning.help("check the `nextPhase` that should lead to it"))));
        }
        for &origin in &rules.end_rules {
            let message = format!("this end rule never fired in {playouts} playouts");
            let warning = Diagnostic::warning(Code::EndNotReached, message).at(origin, "decided no game");
            let help = "its condition may never hold, or be too rare for random play";
            seen.unreached.push((key(origin), finding(warning.help(help))));
        }
        return one_sided(game, &tally).into_iter().chain(mostly_endless(game, &tally)).map(finding).collect();
    }
    Vec::new()
}

/// Random play tells nothing about a puzzle, so it is solved instead.
fn unsolvable(game: &Game, batch: &Batch, seen: &mut Seen) -> Option<Finding> {
    let origin = game.puzzle().filter(|_| batch.playouts > 0)?.origin;
    let diagnostic = match game.start(batch.seed).and_then(|play| solver::solve(&play, batch.time)) {
        Ok(Some(Verdict::NoSolution)) => Diagnostic::warning(Code::NoSolution, "this puzzle has no solution")
            .at(origin, "no values meet all of these")
            .help("check the givens, the hints and the range of the values"),
        Err(Error::Rules(report)) => report.diagnostics.first()?.clone(),
        verdict => {
            seen.cut_short |= matches!(verdict, Ok(Some(Verdict::Unknown)));
            return None;
        }
    };
    Some(Finding::new(diagnostic, Arc::clone(&game.loaded.warnings.sources)))
}

fn one_sided(game: &Game, tally: &Tally) -> Option<Diagnostic> {
    let rules = game.rules();
    let players = rules.equipment.all_players();
    let origin = *rules.end_rules.first().filter(|_| tally.won as usize >= WINS_FOR_EACH * players.len())?;
    let losers = players.iter().filter(|player| !tally.winners.contains(player));
    let losers: Vec<String> = losers.map(|player| format!("Player {}", player.0)).collect();
    let message = format!("{} never won in {} playouts", losers.join(" and "), tally.finished);
    let help = format!("others won {} games; check that the rules give every player a way to win", tally.won);
    let warning = Diagnostic::warning(Code::OneSided, message).at(origin, "never in their favour").help(help);
    (!losers.is_empty()).then_some(warning)
}

fn mostly_endless(game: &Game, tally: &Tally) -> Option<Diagnostic> {
    let origin = *game.rules().end_rules.first().filter(|_| tally.at_limit > tally.finished / 2)?;
    let message = format!("{} of {} playouts ran into the move limit", tally.at_limit, tally.finished);
    let help = "look for a position that nobody can win, and end the game there";
    Some(Diagnostic::warning(Code::NeverEnds, message).at(origin, "ended fewer than half of the games").help(help))
}

fn no_first_move(game: &Game, tally: &Tally) -> Option<Diagnostic> {
    if tally.has_first_move {
        return None;
    }
    let rules = game.rules();
    let mut cx = Cx::begin(rules, Chance::seeded(0)).ok()?;
    // A pass that the rules offer is a move, and a bad roll is no fault.
    let is_stuck = !rules.has(Traits::CHANCE | Traits::MATCH)
        && cx.equipment().dice.is_empty()
        && !cx.guarded(|cx| (cx.phase_of(cx.mover()).can_play)(cx)).ok()?;
    let origin = cx.phase_of(cx.mover()).origin;
    is_stuck.then(|| {
        Diagnostic::warning(Code::NoFirstMove, "the first player has no legal move")
            .at(origin, "no move in the starting position")
            .help("check that `start` places the pieces, and that `play` or the pieces give them moves")
    })
}

fn never_ends(game: &Game, tally: &Tally) -> Option<Diagnostic> {
    let (rules, playouts) = (game.rules(), tally.finished);
    let origin = *rules.end_rules.first().filter(|_| playouts >= ENOUGH_FOR_ENDLESS)?;
    let (message, help) = if tally.at_limit == playouts {
        let limit = format!("a game is drawn after {TURN_LIMIT} turns for each player, or {MOVE_LIMIT} moves");
        (format!("the game never ended: all {playouts} playouts ran into the move limit"), limit)
    } else if tally.deciding.is_empty() && playouts >= ENOUGH_FOR_UNREACHED {
        let help = "each game was drawn because everyone passed, or at the move limit";
        (format!("the game never ended by an end rule in {playouts} playouts"), help.to_owned())
    } else {
        return None;
    };
    Some(Diagnostic::warning(Code::NeverEnds, message).at(origin, "this rule never ended a game").help(help))
}
