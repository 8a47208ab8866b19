//! Deduction puzzles: their hints and givens, their moves and their end.

pub mod constraints;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::equipment::Item;
use super::prelude::*;
use super::start::StartRule;
use crate::equipment::Hint;
use crate::ir::MovesOp;
use crate::puzzle::{HINT, Puzzle};

pub struct HintClause(Vec<At<i32>>, i32);

kinds! { HintClause: "hint" }

/// Refuses the innermost call unless the game is a puzzle.
fn require_puzzle(b: &mut Builder) -> Lowered<()> {
    if b.has(Traits::PUZZLE) {
        return Ok(());
    }
    let message = format!("`{}` is for deduction puzzles", b.form());
    Err(Diagnostic::error(Code::MissingEquipment, message).help("a puzzle has `(play (satisfy ...))`"))
}

/// A value is kept as the piece with its number.
fn value_piece(b: &Builder, value: At<i32>) -> Lowered<Piece> {
    let most = b.equipment().pieces.len() - 1;
    super::equipment::within("a value of this puzzle", value, 0..=most).map(|value| Piece(value as u16))
}

pub(super) fn check_site(layer: &Layer, site: At<i32>) -> Lowered<Site> {
    let message = || format!("there is no site {}: those of the board run from 0 to {}", site.value, layer.len() - 1);
    let error = || Diagnostic::error(Code::NoSuchSite, message()).at(site.origin, "no such site");
    Some(Site(site.value)).filter(|&site| layer.contains(site)).ok_or_else(error)
}

fn current_hint<'r>(cx: &Cx<'r>) -> Option<&'r Hint> {
    cx.equipment().hints.get(cx.get(HINT) as usize)
}

impl HintClause {
    pub(super) fn on(&self, layer: &Layer, site_type: SiteType) -> Lowered<Hint> {
        let sites = self.0.iter().map(|&site| check_site(layer, site)).collect::<Lowered<_>>()?;
        Ok(Hint { site_type, sites, number: self.1 })
    }
}

ludemes! {
    /// The moves of a deduction puzzle: to give a site any of the board's `values` that breaks no constraint, or to clear it.
    ///
    /// Example: `(satisfy (all Different))`
    #[form("satisfy")]
    fn satisfy(b, tests: OneOrMany<Bool>) -> Moves {
        let (space, origin, tests) = (b.space(None), b.origin(), tests.0);
        if b.enclosing_form() != "play" || b.puzzle.finished.get().is_some() {
            return Err(Diagnostic::error(Code::InvalidValue, "`satisfy` must be the whole of a game's one `play`"));
        }
        let values = b.equipment().values_of(space.site_type).ok_or_else(|| {
            let help = format!("give the board a range, as in `(values {} (range 1 9))`", space.site_type.name());
            Diagnostic::error(Code::MissingEquipment, "the sites of this puzzle have no values").help(help)
        })?;
        let (shapes, state, mut constraints) = (std::mem::take(&mut b.puzzle.shapes), b.rules.empty_state(), Vec::new());
        let claims: Vec<Region> = tests.iter().filter_map(|test| b.puzzle.claims.remove(&test.origin())).flatten().collect();
        let mut variables = b.before_play(state, origin, |cx| {
            tests.iter().for_each(|test| shapes.ground(cx, test, &mut constraints));
            claims.iter().flat_map(|region| region.eval(cx).iter().collect::<Vec<_>>()).collect::<SiteSet>()
        })?;
        variables.retain(|site| space.is_on_board(site));
        if variables.is_empty() {
            let help = "only the sites of an outermost `all Different`, `is Sum`, `is Unique` or `forAll` can be set";
            b.quirk("no site of this puzzle can be given a value", help);
        }
        let puzzle = Arc::new(Puzzle::new(space, [variables, b.puzzle.givens.clone()], values, constraints, origin));
        b.puzzle.finished.get_or_init(|| puzzle.clone());
        let (all, tested) = (b.all(tests), puzzle.clone());
        let all = if all.as_constant().is_some() { all } else { b.add(crate::ir::BoolOp::All(vec![all])) };
        let allowed = b.with_fast_path(all, |b| {
            Some(b.bool(Reads::STATE | Reads::LAST_TO, move |cx| {
                tested.constraints_on(cx.site(Register::LastTo)).all(|constraint| constraint.holds(cx))
                    && tested.constraints.first().is_none_or(|first| first.holds(cx))
            }))
        });
        let sites = puzzle.open_sites();
        let values = || puzzle.values.clone().map(Some).chain([None]);
        let details = sites.iter().flat_map(|site| values().map(move |value| (site, value)));
        let details = details.take(crate::limits::ACTIONS + 1).map(|(site, value)| puzzle.head(site, value).detail).collect();
        b.inherit(Reads::STATE);
        let moves = b.moves(Yield::Announced(MoveKind::Assign, Values::Fixed(details)), None, move |cx| puzzle.list_moves(cx));
        Ok(b.add(MovesOp::Afterwards(moves, allowed)))
    }

    /// Whether every constraint of the puzzle would hold if its blank sites were 0.
    ///
    /// Example: `(is Solved)`
    #[form("is Solved")]
    fn is_solved(b) -> Bool {
        require_puzzle(b)?;
        let puzzle = b.puzzle.finished.clone();
        Ok(b.bool(!Reads::ITERATORS - Reads::CHANCE, move |cx| puzzle.get().is_some_and(|puzzle| puzzle.is_solved(cx))))
    }

    /// Gives sites of a puzzle their values, as pairs of a site and a value. Those of the first start rule cannot be changed.
    ///
    /// Example: `(set {{0 1} {5 3}})`
    #[form("set")]
    fn set_givens(b, on: Option<SiteType>, pairs: Vec<At<Vec<At<i32>>>>) -> StartRule {
        require_puzzle(b)?;
        let (space, mut actions) = (b.space(on), Vec::new());
        let are_givens = space.is_default() && matches!(b.rules.calls[..], [.., (_, "start"), _]);
        for pair in pairs {
            let [site, value] = pair[..] else {
                return Err(Diagnostic::error(Code::InvalidValue, "expected a site and a value").at(pair.origin, "as in `{0 9}`"));
            };
            let site = check_site(b.layer(on), site)?;
            actions.push(Action::Assign { at: space.slot(site), value: Some(value_piece(b, value)?) });
            if are_givens {
                b.puzzle.givens.insert(site);
            }
        }
        StartRule::new(move |cx| actions.iter().for_each(|&action| cx.set_up(action)))
    }

    /// The clues of a puzzle. A later list replaces an earlier one for the same type of site.
    ///
    /// Example: `(hints {(hint 0 2) (hint {1 2} 5)})`
    #[form("hints")]
    fn hints(_b,
        #[ignored] _label: Option<String>,
        hints: Vec<HintClause>,
        /// `Cell` if left out.
        on: Option<SiteType>,
    ) -> Item {
        Ok(Item::Hints(on.unwrap_or(SiteType::Cell), hints))
    }

    /// A clue about one site or several.
    ///
    /// Example: `(hint {1 2} 5)`
    #[form("hint")]
    fn hint_clause(_b,
        sites: OneOrMany<At<i32>>,
        /// 0 if left out.
        number: Option<i32>,
    ) -> HintClause {
        Ok(HintClause(sites.0, number.unwrap_or(0)))
    }

    /// The number of the hint that `forAll Hint` or `is Sum` is asking about, or of the one that starts on a site. It is -1 if there is none.
    ///
    /// Example: `(hint Cell at:0)`
    #[form("hint")]
    fn hint(b, on: Option<SiteType>, #[label("at")] site: Option<Int>) -> Int {
        let Some(site) = site else {
            return Ok(b.int(Reads::of(HINT), |cx| current_hint(cx).map_or(-1, |hint| hint.number)));
        };
        let on = on.unwrap_or(b.equipment().default_type());
        let hints = b.equipment().hints.iter().rev().filter(|hint| hint.site_type == on);
        let numbers: rustc_hash::FxHashMap<Site, i32> = hints.filter_map(|hint| Some((*hint.sites.first()?, hint.number))).collect();
        Ok(b.int(Reads::NOTHING, move |cx| numbers.get(&site.site(cx)).copied().unwrap_or(-1)))
    }

    /// The sites of the hint that `forAll Hint` is asking about.
    ///
    /// Example: `(sites Hint)`
    #[form("sites Hint")]
    fn hinted_sites(b, #[ignored] _on: Option<SiteType>) -> Region {
        Ok(b.region(Reads::of(HINT), |cx| current_hint(cx).into_iter().flat_map(|hint| hint.sites.iter().copied()).collect()))
    }
}
