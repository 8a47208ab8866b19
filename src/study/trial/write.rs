//! Writes a game as a trial.
//!
//! Ludii opens one by making its own set-up from the state of its generator, skipping as many of the trial's moves as that
//! has steps, and performing the actions of the rest. So each move lists all that it does, and chance needs no seed.

use super::implied::Interpreter;
use super::spell::{Speller, message_order};
use crate::board::SiteType;
use crate::engine::{Action, CustomKind, Cx, MOVE_LIMIT, Move, MoveKind, OwnedMove, SeatField, Traits};
use crate::game::{Error, Game, Play};
use crate::state::{Chance, Level, Register, Slot, State};
use crate::study::script::{Step, Turn};

/// The release of Ludii whose trials these are like.
const LUDII_VERSION: &str = "1.3.13";
/// States of Ludii's generator that are tried, to find one that gives a set-up that was left to chance.
const STATES_TRIED: u64 = 4096;
/// Seeds that are tried, to see whether the result of a move is left to chance.
const SEEDS_TRIED: u64 = 32;

/// Begins a game that is to be saved as a trial. A set-up that is left to chance is the one that Ludii draws from the seed.
pub fn start(game: &Game, seed: u64) -> Result<Play<'_>, Error> {
    if !game.rules().has(Traits::RANDOM_START) {
        return game.start(seed);
    }
    Play::begin(game, Chance::of_ludii(seed))
}

/// The trial of a game in progress.
pub struct Writer {
    heading: String,
    set_up: Vec<String>,
    messages: Vec<String>,
    /// A line for each move, or why it has none.
    moves: Vec<Result<String, String>>,
}

impl Writer {
    /// `play` is at its start, which Ludii's generator may have given in `state`. Fails, with the reason, if Ludii cannot
    /// be brought to that start.
    pub fn new(description: &str, state: u64, play: &Play<'_>) -> Result<Self, String> {
        if play.whole().rules().has(Traits::SIMULTANEOUS | Traits::SIMULATION | Traits::PUZZLE | Traits::MATCH) {
            return Err("only a game of turns is written as a trial, so save a record".into());
        }
        let (state, actions) = find_set_up(play.cx(), state)?;
        let options: String = play.game().options().map(|option| format!("{option}\n")).collect();
        let bytes = state.to_le_bytes().map(|byte| byte.cast_signed().to_string()).join(",");
        let description = description.replace('\n', " ");
        let heading =
            format!("game={description}\nSTART GAME OPTIONS\n{options}END GAME OPTIONS\nRNG internal state={bytes}\n");
        Ok(Self {
            heading,
            set_up: set_up_lines(play.cx(), &actions),
            messages: message_order(play.game()),
            moves: Vec::new(),
        })
    }

    /// Adds the move that has just been played.
    pub fn push(&mut self, step: &Step, play: &Play<'_>) {
        let line = match &step.turn {
            Turn::Forfeits(player) => {
                Ok(line(step.mover, None, &[format!("Forfeit:player=P{},decision=true", player.0)]))
            }
            Turn::Plays(owned) => move_line(step, owned, play.cx(), &self.messages),
        };
        self.moves.push(line);
    }

    /// Forgets all but the first moves.
    pub fn truncate(&mut self, moves: usize) {
        self.moves.truncate(moves);
    }

    /// The whole file, or why there can be none.
    pub fn text(&self, play: &Play<'_>) -> Result<String, String> {
        let mut text = self.heading.clone() + &self.set_up.concat();
        for line in &self.moves {
            text += line.as_ref()?;
        }
        text += &format!("numInitialPlacementMoves={}\n", self.set_up.len());
        let (cx, ranks) = (play.cx(), super::ranks(play.cx()));
        if cx.state.is_over() {
            text += &format!("winner={}\nendtype={}\n", winner(&ranks), end_type(cx));
        }
        let ranks: String = ranks.iter().map(|rank| format!(",{rank:.1}")).collect();
        Ok(format!("{text}rankings=0.0{ranks}\nSANDBOX=false\nLUDII_VERSION={LUDII_VERSION}\n"))
    }
}

/// A state of Ludii's generator that leads to a start, and the actions on the way.
fn find_set_up(start: &Cx<'_>, first: u64) -> Result<(u64, Vec<Action>), String> {
    let interpreter = Interpreter::new(start.rules);
    for state in (0..STATES_TRIED).map(|offset| first.wrapping_add(offset)) {
        let mut cx = Cx::new(start.rules, State::blank(), Chance::of_ludii(state));
        let actions = performed(&mut cx, Cx::start)?;
        if interpreter.gap(&cx.state, &start.state, &mut Vec::new()) == Default::default() {
            return Ok((state, actions));
        }
    }
    Err("its set-up was left to chance, and Ludii would draw another".into())
}

/// The actions that `body` performs.
fn performed<'r>(cx: &mut Cx<'r>, body: impl FnOnce(&mut Cx<'r>)) -> Result<Vec<Action>, String> {
    let frozen = cx.guarded(|cx| cx.freeze(Move::new(MoveKind::Other), body)).map_err(|fault| fault.message)?;
    Ok(cx.list.actions(frozen).to_vec())
}

fn line(mover: usize, ends: Option<[i32; 2]>, acts: &[String]) -> String {
    let ends = ends.map_or_else(String::new, |[from, to]| format!(",from={from},to={to}"));
    format!("Move=[Move:mover={mover}{ends},actions=[{}]]\n", acts.join("],[").replace('\n', " "))
}

/// One line for each of Ludii's actions.
fn set_up_lines(start: &Cx<'_>, actions: &[Action]) -> Vec<String> {
    let (rules, mut lines) = (start.rules, Vec::new());
    let mut cx = Cx::new(rules, rules.empty_state(), Chance::seeded(0));
    for (index, &action) in actions.iter().enumerate() {
        let speller = Speller { cx: &cx, messages: &[] };
        let (acts, slots) = match action {
            Action::Custom(_, [slot, ..]) => (speller.acts(action), Some([Slot(slot as u32); 2])),
            // Hiding is followed by a selection of its site, and setting a cost or a colour leaves nothing else.
            Action::Select { .. } if index > 0 && matches!(actions[index - 1], Action::Custom(..)) => continue,
            Action::Select { to, .. } => (vec![site_setting(start, to)], Some([to; 2])),
            _ => (speller.acts(action), action.ends().map(|ends| ends.map(|(slot, _)| slot))),
        };
        let ends = slots.map(|slots| slots.map(|slot| rules.layout.site(slot).0));
        lines.extend(acts.into_iter().map(|act| line(0, ends, &[act])));
        cx.perform(action);
    }
    lines
}

/// The cost that the set-up gave a site, or else its colour.
fn site_setting(start: &Cx<'_>, slot: Slot) -> String {
    let speller = Speller { cx: start, messages: &[] };
    let ((kind, site), place) = (speller.locate(slot), speller.place(slot, Level::TOP));
    let read = |name: &str| {
        let first = start.rules.layout.find_variable(&format!("{name}:{}", SiteType::name(kind)))?;
        Some(start.state.variable(first.nth(site.index())))
    };
    match read("phase").filter(|&phase| phase >= 0) {
        Some(phase) => format!("SetPhase:{place},phase={phase}"),
        None => format!("SetCost:{place},cost={}", read("cost").unwrap_or(0)),
    }
}

fn move_line(step: &Step, owned: &OwnedMove, after: &Cx<'_>, messages: &[String]) -> Result<String, String> {
    let (rules, head) = (after.rules, owned.head);
    let mut cx = Cx::new(rules, State::blank(), step.chance.clone());
    cx.restore(&step.before);
    let listed = cx.list.push_owned(owned);
    let mut actions = performed(&mut cx, |cx| cx.make_chosen_move(listed))?;
    let has_rolled = matches!(owned.actions.first(), Some(Action::SetDie { .. }));
    let is_forced = has_rolled || cx.state.players(Register::Stalemated).contains(cx.mover());
    let ends_turn = cx.get(Register::NextChosen) == 0;
    cx.restore(&step.before);

    // Ludii makes the removals that end a turn by itself, and lists them first. On a stack, it would then make them twice.
    let newly_deferred = actions.iter().filter(|action| matches!(action, Action::RemoveLater { .. })).count();
    let deferred = rules
        .stores
        .deferred_captures
        .filter(|_| ends_turn)
        .map_or(0, |deferred| cx.state.list(deferred).len() + newly_deferred);
    let removals = actions.split_off(actions.len().saturating_sub(deferred));
    if rules.has(Traits::CHANCE)
        && rests_on_chance(step, OwnedMove { head, actions: actions.clone(), thens: Vec::new() }, after)
    {
        return Err("its end rules draw on chance, which Ludii would draw again".into());
    }
    let removals = removals.into_iter().filter(|_| !cx.state.pieces.is_stacking());
    let mut acts: Vec<String> = removals.flat_map(|action| Speller { cx: &cx, messages }.acts(action)).collect();

    let (chosen, pass) = (decision(owned, &cx, &actions), owned.actions.len().min(actions.len()));
    let pass_act = format!("Pass:decision=true{}", if is_forced { ",forced=true" } else { "" });
    for (index, &action) in actions.iter().enumerate() {
        acts.extend((head.is_pass() && index == pass).then(|| pass_act.clone()));
        let speller = Speller { cx: &cx, messages };
        let mut spelt = match action {
            Action::Select { from, to } if chosen == Some(index) && cx.state.pieces.is_stacking() => {
                vec![speller.selection(from, head.from_level, to)]
            }
            Action::SetSeat(player, SeatField::Amount, bet) => vec![format!("Bet:player={},bet={bet}", player.0)],
            _ => speller.acts(action),
        };
        if let Some(first) = spelt.first_mut().filter(|_| chosen == Some(index)) {
            *first += if first.ends_with(':') { "decision=true" } else { ",decision=true" };
        }
        acts.append(&mut spelt);
        cx.perform(action);
    }
    acts.extend((head.is_pass() && pass == actions.len()).then_some(pass_act));
    if acts.is_empty() {
        acts.push(format!("Note:message=,to={},decision=true", step.mover));
    }
    let ends = (head.to.0 >= 0).then_some([if head.from.0 < 0 { head.to.0 } else { head.from.0 }, head.to.0]);
    Ok(line(step.mover, ends, &acts))
}

/// Whether what follows a move's actions, which Ludii works out for itself, may come out otherwise than `after`.
fn rests_on_chance(step: &Step, written: OwnedMove, after: &Cx<'_>) -> bool {
    let standing = |cx: &Cx<'_>| {
        let seats: Vec<_> = cx.equipment().all_players().iter().map(|player| *cx.state.seat(player)).collect();
        (cx.state.is_over(), cx.mover(), seats)
    };
    let again = |seed| {
        let mut cx = Cx::new(after.rules, State::blank(), Chance::seeded(seed).logged(Vec::new()));
        cx.restore(&step.before);
        let is_same = cx.play_owned(&written).is_ok() && standing(&cx) == standing(after);
        (!cx.chance.draws().is_empty()).then_some(is_same)
    };
    (0..SEEDS_TRIED).map_while(again).any(|is_same| !is_same)
}

/// The place, among all that a move performs, of the action that the player chose.
fn decision(owned: &OwnedMove, cx: &Cx<'_>, performed: &[Action]) -> Option<usize> {
    use Action::*;
    let head = owned.head;
    let is_of_kind = |action: &&Action| match head.kind {
        MoveKind::Add => matches!(action, Add { .. } | Insert { .. }),
        MoveKind::Move => {
            matches!(
                action,
                Move { .. } | MoveWithAttributes { .. } | MoveLevel { .. } | MoveStack { .. } | MoveMany { .. }
            ) || matches!(action, Copy { .. })
        }
        MoveKind::Remove => matches!(action, Remove { .. } | RemoveLater { .. }),
        MoveKind::Select => matches!(action, Select { .. }),
        MoveKind::Promote => matches!(action, Promote { .. }),
        MoveKind::Rotate => matches!(action, SetAttributes { .. }),
        MoveKind::Swap => matches!(action, Swap(..)),
        MoveKind::Propose => matches!(action, Remember(_, message) if *message == head.detail),
        MoveKind::Vote => matches!(action, Custom(id, _) if id.1 == CustomKind::Vote),
        MoveKind::Bet => matches!(action, SetSeat(_, SeatField::Amount, _)),
        MoveKind::NextPlayer => matches!(action, SetNext(_)),
        MoveKind::Other => !matches!(action, SetDie { .. } | SetRegister(Register::DiceEqual, _) | Then(_)),
        MoveKind::Pass | MoveKind::Assign => false,
    };
    let has_ends = |action: &&Action| {
        action.ends().is_some_and(|ends| ends.map(|(slot, _)| cx.rules.layout.site(slot)) == [head.from, head.to])
    };
    let of_kind = || owned.actions.iter().filter(is_of_kind);
    let with_ends = || owned.actions.iter().find(has_ends);
    let chosen = of_kind().find(has_ends).or_else(with_ends).or_else(|| of_kind().next())?;
    performed.iter().position(|action| action == chosen)
}

/// 0 unless some player has done better than another, or is alone and has won. Players left without ranks have tied.
fn winner(ranks: &[f64]) -> usize {
    let first = ranks.iter().position(|&rank| rank == 1.0);
    match ranks {
        [_] => usize::from(first.is_some()),
        _ if ranks.contains(&0.0) => ranks.len() + 1,
        _ => first.filter(|_| ranks.iter().any(|&rank| rank != 1.0)).map_or(0, |index| index + 1),
    }
}

fn end_type(cx: &Cx<'_>) -> &'static str {
    match cx.was_stopped_by_limit() {
        true if cx.get(Register::Moves) >= MOVE_LIMIT => "MoveLimit",
        true => "TurnLimit",
        false => "NaturalEnd",
    }
}
