//! A whole description, and the order in which its parts are compiled.

use std::mem::{replace, take};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::equipment::pieces::Facing;
use super::equipment::{Inventory, within};
use super::prelude::*;
use super::rules::{Mode, RulesClause};
use super::{differences, frozen, ignored, question, rosters, start, table};
use crate::bind::Bound;
use crate::bind::Written;
use crate::compile::{NamedMap, NamedRegion};
use crate::engine::Rules;
use crate::expand::{Term, TermKind};
use crate::ir::Program;
use crate::state::Chance;
use crate::{exec, limits, opt};

pub struct Compiled {
    pub rules: Rules,
    /// What the rules were linked from.
    pub program: Arc<Program>,
    /// The spelling of every form that the description uses.
    pub forms_used: FxHashSet<&'static str>,
    /// The checked `(game …)`, for asking where each form is used.
    pub written: Bound,
    pub regions: Vec<FixedRegion>,
    pub maps: Vec<NamedMap>,
}

/// A region of the equipment, without the parts of it that change in play.
pub struct FixedRegion {
    pub name: String,
    pub owner: Player,
    pub parts: Vec<SiteSet>,
}

pub struct Game {
    name: String,
    players: Players,
    inventory: Inventory,
    rules: Later<RulesClause>,
}

/// The way that each player's pieces face, if that is given.
pub struct Players(Vec<Option<Direction>>);

pub struct SeatClause(Direction);

kinds! { Game: "game", Players: "players", SeatClause: "player with a direction" }

/// Compiles an expanded description. Gives nothing if `diagnostics` then holds an error, from this or an earlier stage.
pub fn compile(term: &Term, optimise: bool, diagnostics: &mut Vec<Diagnostic>) -> Option<Compiled> {
    let mut b = Builder::default();
    b.optimise = optimise;
    compile_with(&mut b, term, diagnostics)
}

/// The same, with a builder that the caller has set up.
pub fn compile_with(b: &mut Builder, term: &Term, diagnostics: &mut Vec<Diagnostic>) -> Option<Compiled> {
    if let Some(refusal) = find_call(term, &other_genre) {
        diagnostics.push(refusal);
        return None;
    }
    let game = table::bind::<Game>(term, diagnostics)?;
    // Rows and columns are measured on the ground alone in any game that asks for a layer.
    let layered = find_call(term, &|head, _, _| (head == "layer").then_some(())).is_some();
    if let Err(error) = lower(b, &game, layered) {
        b.diagnostics.insert(0, error);
    }
    let mut seen = FxHashSet::default();
    diagnostics.extend(
        b.diagnostics
            .drain(..)
            .filter(|found| seen.insert((found.message.clone(), found.labels.first().map(|label| label.origin)))),
    );
    let sound = !diagnostics.iter().any(Diagnostic::is_error);
    let blank = Rules::new(b.equipment().clone());
    let written = game.bound().clone();
    let program = Arc::new(replace(&mut b.program, Program::new(0)));
    let fixed = |NamedRegion { name, owner, parts }: &NamedRegion| FixedRegion {
        name: name.clone(),
        owner: *owner,
        parts: parts.iter().filter_map(|part| part.as_constant().cloned()).collect(),
    };
    sound.then_some(Compiled {
        regions: b.regions.iter().map(fixed).collect(),
        maps: b.maps.clone(),
        rules: replace(&mut b.rules, blank),
        program,
        forms_used: take(&mut b.forms_used),
        written,
    })
}

fn lower(b: &mut Builder, written: &Later<Game>, layered: bool) -> Lowered<()> {
    let Game { name, players, inventory, rules } = written.lower(b)?;
    let (equipment, kit) = inventory.assemble(b, &players.0, layered)?;
    let (equipment, settled) = (Arc::new(equipment), b.diagnostics.len());
    let Some(game) = Written::of(written.bound()) else { return Ok(()) };
    // Traits and frozen calls only accumulate, so this ends.
    loop {
        b.diagnostics.truncate(settled);
        b.constant_calls.clear();
        b.equip(equipment.clone());
        (b.rules.name, b.rules.origin) = (name.clone(), written.origin());
        kit.install(b)?;
        if let Err(error) = rules.lower(b) {
            b.report(error);
        }
        if b.is_stale() || frozen::find(b, game) {
            continue;
        }
        if b.rules.traits.contains(Traits::STACKING | Traits::ATTRIBUTES) {
            b.rules.stores.stale_attributes = Some(b.list("residue"));
        }
        start::complete(b);
        if b.diagnostics.iter().any(Diagnostic::is_error) {
            return Ok(());
        }
        if b.rules.has(Traits::ROSTERS) || !is_where_ambiguous(b, game) {
            break;
        }
        b.uses(Traits::ROSTERS);
    }
    question::lower(b)?;
    opt::optimise(b);
    exec::link(&b.program, &mut b.rules, b.watcher.as_ref());
    Cx::begin(&b.rules, Chance::seeded(0)).map_err(|fault| *fault)?;
    ignored::warn(b, game);
    differences::warn(b, game);
    Ok(())
}

/// Asked of the set-up as it is written, before the rules are optimised.
fn is_where_ambiguous(b: &mut Builder, game: Written<'_>) -> bool {
    b.rules.start = b.program.start.as_ref().map(|start| start.code().clone());
    let start = b.forms_used.contains("where").then(|| Cx::begin(&b.rules, Chance::seeded(0)).ok().map(|cx| cx.state));
    start.flatten().is_some_and(|start| rosters::is_where_ambiguous(b, game, &start))
}

/// The first call, outermost first, for which `visit` has an answer given its head, arguments and place.
fn find_call<T>(term: &Term, visit: &impl Fn(&str, &[Term], Origin) -> Option<T>) -> Option<T> {
    let within = |terms: &[Term]| terms.iter().find_map(|term| find_call(term, visit));
    match &term.kind {
        TermKind::Call { head, args } => visit(&head.text, args, head.origin).or_else(|| within(args)),
        TermKind::List(items) => within(items),
        _ => None,
    }
}

/// Refuses a match or a puzzle before binding, so that its many unknown ludemes are not reported one by one.
fn other_genre(head: &str, args: &[Term], origin: Origin) -> Option<Diagnostic> {
    let is_list = |term: &Term| matches!(term.kind, TermKind::List(_));
    let is_table = |term: &Term| matches!(&term.kind, TermKind::List(rows) if rows.first().is_some_and(is_list));
    let is_site_type = |term: &Term| matches!(&term.kind, TermKind::Word(word) if SiteType::ALL.iter().any(|site_type| site_type.name() == &**word));
    let genre = match (head, args) {
        ("match", _) => "a match",
        ("hints" | "satisfy", _) => "a deduction puzzle",
        ("set", [pairs]) if is_table(pairs) => "a deduction puzzle",
        ("set", [site_type, pairs]) if is_site_type(site_type) && is_table(pairs) => "a deduction puzzle",
        _ => return None,
    };
    let error = Diagnostic::error(Code::Unsupported, format!("{genre} is not supported"));
    Some(error.at(origin, "used here").help("Ludii has this, and Nugara does not"))
}

ludemes! {
    /// A whole game: its name, who plays, what with, and by which rules.
    ///
    /// Example: `(game "Three" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)}) (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))`
    #[form("game")]
    fn game(_b, name: String, players: Players, _mode: Option<Mode>, equipment: Inventory, rules: Later<RulesClause>) -> Game {
        Ok(Game { name, players, inventory: equipment, rules })
    }

    /// How many play.
    ///
    /// Example: `(players 2)`
    #[form("players")]
    fn players(_b, count: At<i32>) -> Players {
        Ok(Players(vec![None; within("the number of players", count, 1..=limits::PLAYERS)?]))
    }

    /// The players in order, each with the way that their pieces face.
    ///
    /// Example: `(players {(player N) (player S)})`
    #[form("players")]
    fn facing_players(_b, seats: At<Vec<SeatClause>>) -> Players {
        within("the number of players", At { value: seats.len() as i32, origin: seats.origin }, 1..=limits::PLAYERS)?;
        Ok(Players(seats.iter().map(|seat| Some(seat.0)).collect()))
    }

    /// A player whose pieces all face one way.
    ///
    /// Example: `(player N)`
    #[form("player")]
    fn seat(_b, facing: Facing) -> SeatClause {
        Ok(SeatClause(facing.0))
    }
}
