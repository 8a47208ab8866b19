//! A whole description, and the order in which its parts are compiled.

use std::mem::{replace, take};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::equipment::pieces::Facing;
use super::equipment::{Inventory, within};
use super::matches::{Match, Sequel};
use super::modes::{self, Mode};
use super::prelude::*;
use super::rules::RulesClause;
use super::{differences, frozen, ignored, question, rosters, start, table};
use crate::bind::Bound;
use crate::bind::Written;
use crate::compile::{NamedMap, NamedRegion};
use crate::engine::Rules;
use crate::expand::{Term, TermKind};
use crate::ir::Program;
use crate::puzzle::Puzzle;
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
    pub puzzle: Option<Arc<Puzzle>>,
}

/// A region of the equipment, without the parts of it that change in play.
pub struct FixedRegion {
    pub name: String,
    pub owner: Player,
    pub parts: Vec<SiteSet>,
}

pub enum Game {
    Single { name: String, players: Players, mode: Traits, inventory: Box<Inventory>, rules: Later<RulesClause> },
    Match(Match),
}

/// The way that each player's pieces face, if that is given.
pub struct Players(Vec<Option<Direction>>);

impl Players {
    /// A simulation for no players has one, for an onlooker.
    pub fn seats(&self) -> usize {
        self.0.len().max(1)
    }
}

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
    compile_before(b, term, None, diagnostics)
}

/// The same for a game of a match.
pub fn compile_subgame(
    b: &mut Builder,
    term: &Term,
    sequel: &Sequel<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    compile_before(b, term, Some(sequel), diagnostics)
}

/// Reads a `(match ...)`, whose games the caller has to find. Gives its checked term too.
pub fn plan_match(term: &Term, diagnostics: &mut Vec<Diagnostic>) -> Option<(Match, Bound)> {
    let written = table::bind::<Game>(term, diagnostics)?;
    match written.lower(&mut Builder::default()).map_err(|error| diagnostics.push(error)).ok()? {
        Game::Match(whole) => Some((whole, written.bound().clone())),
        Game::Single { .. } => None,
    }
}

fn compile_before(
    b: &mut Builder,
    term: &Term,
    sequel: Option<&Sequel<'_>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Compiled> {
    let game = table::bind::<Game>(term, diagnostics)?;
    if mentions(term, "satisfy") {
        b.uses(Traits::PUZZLE | Traits::ATTRIBUTES | Traits::ROTATION);
    }
    // Rows and columns are measured on the ground alone in any game that asks for a layer.
    if let Err(error) = lower(b, &game, mentions(term, "layer"), sequel) {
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
    let fixed = |NamedRegion { name, owner, parts, .. }: &NamedRegion| FixedRegion {
        name: name.clone(),
        owner: *owner,
        parts: parts.iter().filter_map(|part| part.as_constant().cloned()).collect(),
    };
    sound.then_some(Compiled {
        regions: b.regions.iter().map(fixed).collect(),
        maps: b.maps.clone(),
        puzzle: b.puzzle.finished.get().cloned(),
        rules: replace(&mut b.rules, blank),
        program,
        forms_used: take(&mut b.forms_used),
        written,
    })
}

fn lower(b: &mut Builder, written: &Later<Game>, layered: bool, sequel: Option<&Sequel<'_>>) -> Lowered<()> {
    let Game::Single { name, mut players, mode, inventory, rules } = written.lower(b)? else {
        return Err(
            Diagnostic::error(Code::InvalidValue, "a game of a match cannot be a match").at(written.origin(), "")
        );
    };
    b.uses(mode);
    players.0.resize(players.seats(), None);
    if b.has(Traits::PUZZLE) && players.0.len() > 1 {
        return Err(
            Diagnostic::error(Code::InvalidValue, "a deduction puzzle is for one player").at(written.origin(), "")
        );
    }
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
        if let Err(error) = rules.lower(b).and_then(|_| sequel.map_or(Ok(()), |sequel| sequel.lower(b))) {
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
    if b.rules.traits.contains(Traits::PUZZLE | Traits::STACKING) {
        return Err(
            Diagnostic::error(Code::InvalidValue, "a deduction puzzle cannot have stacks").at(written.origin(), "")
        );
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

/// Whether some call within a term has this head.
fn mentions(term: &Term, wanted: &str) -> bool {
    match &term.kind {
        TermKind::Call { head, args } => &*head.text == wanted || args.iter().any(|term| mentions(term, wanted)),
        TermKind::List(items) => items.iter().any(|term| mentions(term, wanted)),
        _ => false,
    }
}

ludemes! {
    /// A whole game: its name, who plays, what with, and by which rules.
    ///
    /// Example: `(game "Three" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)}) (rules (play (move Add (to (sites Empty)))) (end (if (is Line 3) (result Mover Win)))))`
    #[form("game")]
    fn game(_b, name: String, players: Players, mode: Option<Mode>, equipment: Inventory, rules: Later<RulesClause>) -> Game {
        Ok(Game::Single { name, mode: modes::traits(mode, players.0.len()), players, inventory: Box::new(equipment), rules })
    }

    /// How many play. With none, the game is a simulation.
    ///
    /// Example: `(players 2)`
    #[form("players")]
    fn players(_b, count: At<i32>) -> Players {
        Ok(Players(vec![None; within("the number of players", count, 0..=limits::PLAYERS)?]))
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
