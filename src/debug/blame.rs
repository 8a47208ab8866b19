//! Finds the part of a condition or a region that decided it, and says what that part saw.

use super::reason::Reason;
use super::step::Step;
use super::words::Words;
use crate::board::Site;
use crate::ir::{AnyExpr, BoolOp, Comparison, Expr, Int, IntOp, Kind, Occupant, RegionOp, Value};
use crate::source::Origin;
use crate::state::Field;

const MOST_LABELS: usize = 4;

fn bool_op(step: &Step) -> Option<&BoolOp> {
    if let AnyExpr::Bool(test) = &step.node { Some(test.op()) } else { None }
}

/// The one part of a test that settled it, if there is one.
pub fn deciding_part(test: &Step) -> Option<&Step> {
    match (bool_op(test)?, test.truth()?) {
        (BoolOp::All(_), holds @ false) | (BoolOp::Any(_), holds @ true) => {
            test.tests().find(|part| part.truth() == Some(holds))
        }
        (BoolOp::If(..), _) | (BoolOp::Every(..), false) => test.tests().next_back(),
        (BoolOp::Not(_), _) => test.tests().next().filter(|inner| deciding_part(inner).is_some()),
        _ => None,
    }
}

/// The argument that says which site a step looks at.
fn site_operand(step: &Step) -> Option<&Int> {
    match (&step.node, bool_op(step)) {
        (_, Some(BoolOp::Empty(_, site) | BoolOp::In(site, _) | BoolOp::Contains(site, _))) => Some(site),
        (AnyExpr::Int(number), _) => {
            if let IntOp::Field(_, _, site) = number.op() {
                Some(site)
            } else {
                None
            }
        }
        _ => None,
    }
}

fn lacks(step: &Step, site: Site) -> bool {
    matches!(&step.value, Value::Sites(sites) if !sites.contains(site))
}

impl Words<'_> {
    /// Why a test came out as it did. `rule` is where the rule that asked it is written.
    pub fn blame(self, test: &Step, rule: Origin) -> Reason {
        let is_distinct = |part: &&Step| !self.is_in_standard_define(part.origin());
        let test =
            std::iter::successors(Some(test), |test| deciding_part(test).filter(is_distinct)).last().unwrap_or(test);
        let (value, finding) = (self.value(&test.value), self.finding(test));
        let subject = if self.coincide(test.origin(), rule) {
            format!("the usual condition of {}", self.quote(rule))
        } else {
            self.quote(test.origin())
        };
        let parts = self.shown_parts(test);
        let seen = || parts.first().map(|(part, value)| format!("{} is {value}", self.quote(part.origin())));
        let text = format!(
            "{subject} is {value}{}",
            finding.or_else(seen).map(|finding| format!(": {finding}")).unwrap_or_default()
        );
        let parts = parts.into_iter().take(MOST_LABELS);
        parts.fold(Reason::new(text, test.origin(), value), |reason, (part, value)| reason.also(part.origin(), value))
    }

    fn is_in_standard_define(self, origin: Origin) -> bool {
        self.game.sources().is_standard(origin.span.file)
    }

    /// The values that a step saw, but for those that the source shows as they are.
    fn shown_parts(self, step: &Step) -> Vec<(&Step, String)> {
        if let (Some(BoolOp::Not(_)), [inner]) = (bool_op(step), &step.children[..]) {
            return self.shown_parts(inner);
        }
        let is_shown = |part: &&Step| {
            let is_constant = matches!(&part.node, AnyExpr::Int(number) if number.as_constant().is_some());
            let is_repeated = step.children.iter().filter(|other| other.origin() == part.origin()).nth(1).is_some();
            !(is_constant || is_repeated || self.coincide(part.origin(), step.origin()))
        };
        let value = |part: &Step| match (&part.value, site_operand(step)) {
            (&Value::Number(number), Some(site)) if part.is(site) => self.site(Site(number)),
            _ => self.result(part),
        };
        // An operand that is part of the same call is looked into, as the site is of an `is Occupied`.
        let within = step
            .children
            .iter()
            .filter(|part| site_operand(part).is_some() && self.coincide(part.origin(), step.origin()));
        let own = step.children.iter().take(2 * MOST_LABELS).filter(is_shown).map(|part| (part, value(part)));
        own.chain(within.take(1).flat_map(|part| self.shown_parts(part))).collect()
    }

    /// What a test found, in plain words.
    pub fn finding(self, test: &Step) -> Option<String> {
        fn operand<'s, K: Kind>(test: &'s Step, node: &Expr<K>) -> Option<&'s Step> {
            test.child(&node.erased())
        }
        if !test.remark.is_empty() {
            return Some(self.sentence(&test.remark));
        }
        let number =
            |node: &Int| if let Value::Number(number) = operand(test, node)?.value { Some(number) } else { None };
        let site = |node: &Int| number(node).map(|number| self.site(Site(number)));
        let is = if test.truth()? { "is" } else { "is not" };
        let owner =
            |node: &Int| number(node).map(|who| if who == 0 { "nobody".into() } else { format!("Player {who}") });
        // The site whose piece a number is read from.
        let holder = |node: &Int, wanted: Field| {
            let read =
                operand(test, node).filter(|_| matches!(node.op(), IntOp::Field(_, field, _) if *field == wanted))?;
            let Value::Number(site) = operand(read, site_operand(read)?)?.value else { return None };
            Some(self.site(Site(site)))
        };
        let side = |player: &Int, side: &str| match (holder(player, Field::Who), test.truth()?) {
            (Some(site), true) => Some(format!("{site} holds {side}")),
            (Some(site), false) => Some(format!("{site} does not hold {side}")),
            (None, _) => Some(format!("{} {is} {side}", owner(player)?)),
        };
        Some(match bool_op(test)? {
            BoolOp::Empty(_, at) => format!("{} {is} empty", site(at)?),
            BoolOp::In(at, region) | BoolOp::Contains(at, region) => match region.op() {
                RegionOp::Holding(_, Occupant::None, _) => format!("{} {is} empty", site(at)?),
                _ => format!("{} {is} in {}", site(at)?, self.result(operand(test, region)?)),
            },
            BoolOp::Enemy { player, .. } => side(player, "an enemy")?,
            BoolOp::Friend { player, .. } => side(player, "a friend")?,
            BoolOp::Compare(_, left, right)
                if right.as_constant() == Some(0) && holder(left, Field::What).is_some() =>
            {
                let what = self.game.rules().equipment.piece_numbered(number(left)?);
                format!(
                    "{} holds {}",
                    holder(left, Field::What)?,
                    what.map_or("no piece".into(), |what| self.piece(what))
                )
            }
            BoolOp::Compare(comparison, left, right) => {
                let relation = match if test.truth()? { *comparison } else { comparison.negated() } {
                    Comparison::Equal => "equals",
                    Comparison::Unequal => "is not",
                    Comparison::Less => "is less than",
                    Comparison::AtMost => "is at most",
                    Comparison::Greater => "is more than",
                    Comparison::AtLeast => "is at least",
                };
                format!("{} {relation} {}", self.result(operand(test, left)?), self.result(operand(test, right)?))
            }
            BoolOp::Not(_) => self.finding(test.tests().next()?)?,
            _ => self.finding(deciding_part(test)?)?,
        })
    }

    /// Why a region, or the number of one site, is without a site.
    pub fn blame_absence(self, step: &Step, site: Site, rule: Origin) -> Reason {
        let (name, is_on_site) = (self.site(site), |test: &&Step| [test.sites.site, test.sites.to].contains(&site));
        let AnyExpr::Region(region) = &step.node else {
            let found =
                if let Value::Number(number) = step.value { self.site(Site(number)) } else { self.result(step) };
            return Reason::new(
                format!("{} is {found}, not {name}", self.subject(step, rule, "site")),
                step.origin(),
                found,
            );
        };
        let inner = step.children.iter().find(|part| lacks(part, site));
        match (region.op(), inner) {
            (RegionOp::Only(_), _) if !step.children.is_empty() => {
                return self.blame_absence(&step.children[0], site, rule);
            }
            (RegionOp::Difference(_, removed), inner) if inner.is_none_or(|inner| inner.is(removed)) => {}
            (
                RegionOp::Filter(..) | RegionOp::Intersection(_) | RegionOp::Difference(..) | RegionOp::If(..),
                Some(inner),
            ) => {
                let branch = step.tests().next().filter(|_| matches!(region.op(), RegionOp::If(..)));
                let reason = self.blame_absence(inner, site, rule);
                return branch.into_iter().fold(reason, |reason, test| reason.also(test.origin(), self.result(test)));
            }
            (RegionOp::Filter(..), None) => {
                if let Some(test) = step.failed_tests().find(is_on_site) {
                    return self.blame(test, step.origin()).reworded(|text| format!("at {name}, {text}"));
                }
            }
            _ => {}
        }
        if let RegionOp::Difference(_, removed) = region.op()
            && let Some(removed) = step.child(&removed.erased()).filter(|removed| !lacks(removed, site))
        {
            let text = format!("{name} is taken out by {}", self.quote(removed.origin()));
            return Reason::new(text, removed.origin(), self.result(removed));
        }
        Reason::new(
            format!("{name} is not in {}", self.subject(step, rule, "region")),
            step.origin(),
            self.result(step),
        )
    }

    fn subject(self, step: &Step, rule: Origin, noun: &str) -> String {
        if self.coincide(step.origin(), rule) {
            format!("the {noun} of {}", self.quote(rule))
        } else {
            self.quote(step.origin())
        }
    }
}
