//! The values that an expression may have in any position, given some of the registers.

use std::collections::BTreeSet;

use crate::board::Site;
use crate::engine::Cx;
use crate::equipment::Piece;
use crate::ir::{Bool, BoolOp, Int, IntOp, Ints, IntsOp, Program, Range, Reads, Region, RegionOp, SiteOrSites};
use crate::limits;
use crate::state::{List, Register, SiteSet};

/// More values than this are as good as unknown.
const MOST_VALUES: usize = 4096;

pub type ValueSet = BTreeSet<i32>;

/// What is known where a rule is evaluated. Any other register, and the whole position, may be anything.
#[derive(Clone, Copy, Default)]
pub struct Known {
    registers: Reads,
    /// The iterators, and then the mover.
    values: [i32; Register::ITERATORS + 1],
    /// The piece on top of a site.
    pub piece: Option<(Site, Piece)>,
}

impl Known {
    const REGISTERS: [Register; 8] = {
        use Register::*;
        [From, To, Site, Value, Player, Pips, Level, Mover]
    };

    pub fn with(mut self, register: Register, value: i32) -> Self {
        self.values[register as usize] = value;
        Self { registers: self.registers | Reads::of(register), ..self }
    }

    /// Forgets the register if there is no value.
    pub fn with_any(self, register: Register, value: Option<i32>) -> Self {
        value.map_or(self.without(Reads::of(register)), |value| self.with(register, value))
    }

    pub fn without(self, registers: Reads) -> Self {
        Self { registers: self.registers - registers, ..self }
    }
}

/// Abstract interpretation over sets of values. Each answer is a superset, and none stands for any value.
pub struct Evaluator<'a> {
    pub cx: Cx<'a>,
    pub program: &'a Program,
    /// What is left of the allowance for the whole analysis.
    pub work: i64,
    /// The remembered lists whose values are being worked out.
    open: Vec<List>,
}

impl<'a> Evaluator<'a> {
    pub fn new(cx: Cx<'a>, program: &'a Program) -> Self {
        Self { cx, program, work: limits::ACTION_SPACE_WORK, open: Vec::new() }
    }

    /// Runs a rule that reads only what is known.
    pub fn run<T>(&mut self, reads: Reads, known: Known, rule: impl FnOnce(&mut Cx<'a>) -> T) -> Option<T> {
        if !known.registers.contains(reads) || self.work < 0 {
            return None;
        }
        Known::REGISTERS.into_iter().for_each(|register| _ = self.cx.set(register, known.values[register as usize]));
        let value = self.cx.guarded(rule).ok();
        self.work -= 1 + limits::WORK_PER_MOVE - self.cx.work_left();
        value
    }

    /// None if it may go either way.
    pub fn truth(&mut self, test: &Bool, known: Known) -> Option<bool> {
        let mut decides = |parts: &[Bool], decisive: bool| {
            parts.iter().any(|part| self.truth(part, known) == Some(decisive)).then_some(decisive)
        };
        let by_a_part = match test.op() {
            BoolOp::All(parts) if test.writes().is_empty() => decides(parts, false),
            BoolOp::Any(parts) if test.writes().is_empty() => decides(parts, true),
            _ => None,
        };
        by_a_part.or_else(|| self.run(test.reads(), known, |cx| test.eval(cx)))
    }

    pub fn may_hold(&mut self, test: Option<&Bool>, known: Known) -> bool {
        test.is_none_or(|test| self.truth(test, known) != Some(false))
    }

    /// The sides of an `if` that may be taken.
    pub fn sides<'s, T>(&mut self, test: &Bool, known: Known, [yes, no]: [&'s T; 2]) -> Vec<&'s T> {
        self.truth(test, known).map_or(vec![yes, no], |holds| vec![if holds { yes } else { no }])
    }

    pub fn number(&mut self, number: &Int, known: Known) -> Option<ValueSet> {
        let known = known.without(number.writes());
        if let Some(value) = self.run(number.reads(), known, |cx| number.eval(cx)) {
            return Some([value].into());
        }
        let numbers = match number.op() {
            IntOp::If(test, yes, no) => {
                let sides = self.sides(test, known, [yes, no]);
                self.union(sides, |this, side| this.number(side, known))?
            }
            IntOp::Arithmetic(operator, left, right) => {
                let (left, right) = (self.number(left, known)?, self.number(right, known)?);
                self.work -= (left.len() * right.len()) as i64;
                left.iter().flat_map(|&a| right.iter().map(move |&b| operator.apply(a, b))).collect()
            }
            &IntOp::Leaf(Register::LastFrom | Register::LastTo, offset) => {
                (-1..self.site_bound() as i32).map(|site| site.wrapping_add(offset)).collect()
            }
            _ if number.reads().contains(Reads::DICE_TOTAL) => self.for_each_total(number, known)?,
            _ if (number.reads() - known.registers).contains(Reads::MOVER) => {
                let players = self.cx.equipment().all_players().iter();
                self.union(players, |this, mover| this.number(number, known.with(Register::Mover, mover.0)))?
            }
            _ => return None,
        };
        Some(numbers).filter(|numbers| numbers.len() <= MOST_VALUES && self.work >= 0)
    }

    fn for_each_total(&mut self, number: &Int, known: Known) -> Option<ValueSet> {
        let dice = 0..self.cx.equipment().dice.len();
        let totals = self.sums(dice)?;
        let movers: Vec<Known> = match (number.reads() - known.registers).contains(Reads::MOVER) {
            true => {
                self.cx.equipment().all_players().iter().map(|mover| known.with(Register::Mover, mover.0)).collect()
            }
            false => vec![known],
        };
        let cases = totals.iter().flat_map(|&total| movers.iter().map(move |&known| (total, known)));
        let value = |(total, known): (i32, Known)| {
            self.cx.set(Register::DiceTotal, total);
            self.run(number.reads() - Reads::DICE_TOTAL, known, |cx| number.eval(cx))
        };
        cases.map(value).collect()
    }

    /// What some dice may add up to. One that is used, or gone, counts for 0.
    pub fn sums(&mut self, mut dice: impl Iterator<Item = usize>) -> Option<ValueSet> {
        let equipment = self.cx.equipment();
        dice.try_fold(ValueSet::from([0]), |sums, die| {
            let faces = &equipment.piece(equipment.dice[die].piece).faces;
            self.work -= (sums.len() * faces.len()) as i64;
            let added = sums.iter().flat_map(|&sum| faces.iter().chain(&[0]).map(move |&face| sum.wrapping_add(face)));
            Some(added.collect()).filter(|sums: &ValueSet| sums.len() <= MOST_VALUES && self.work >= 0)
        })
    }

    fn union<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut values: impl FnMut(&mut Self, T) -> Option<ValueSet>,
    ) -> Option<ValueSet> {
        parts.into_iter().try_fold(ValueSet::new(), |mut all, part| {
            all.extend(values(self, part)?);
            Some(all)
        })
    }

    /// The least that the range may start at, and the most that it may end at.
    pub fn extent(&mut self, range: &Range, known: Known) -> (i32, i32) {
        let least = self.number(&range.min, known).and_then(|numbers| numbers.first().copied());
        (least.unwrap_or(i32::MIN), self.most(&range.max, known))
    }

    pub fn most(&mut self, number: &Int, known: Known) -> i32 {
        self.number(number, known).and_then(|numbers| numbers.last().copied()).unwrap_or(i32::MAX)
    }

    pub fn between(&mut self, range: &Range, known: Known) -> Option<ValueSet> {
        let (least, most) = self.extent(range, known);
        (i64::from(most) - i64::from(least) < MOST_VALUES as i64).then(|| (least..=most).collect())
    }

    /// The numbers that a list may hold.
    pub fn members(&mut self, list: &Ints, known: Known) -> Option<ValueSet> {
        match list.op() {
            IntsOp::Listed(items) => self.union(items, |this, item| this.number(item, known)),
            &IntsOp::Stored(stored) => self.remembered(stored),
            IntsOp::Intrinsic(_) => self.run(list.reads(), known, |cx| list.eval(cx).into_iter().collect()),
        }
    }

    fn remembered(&mut self, list: List) -> Option<ValueSet> {
        let is_named = self.cx.rules.layout.lists().any(|(key, found)| found == list && key.starts_with("remembered"));
        if !is_named || self.open.contains(&list) {
            return None;
        }
        self.open.push(list);
        let sources = self.program.remembered.iter().filter(|(target, _)| *target == list);
        let values = self.union(sources, |this, (_, source)| match source {
            SiteOrSites::Site(value) => this.number(value, Known::default()),
            SiteOrSites::Sites(sites) => Some(this.sites(sites, Known::default())?.iter().map(|site| site.0).collect()),
        });
        self.open.pop();
        values
    }

    /// One more than the highest site of any type that the game uses.
    pub fn site_bound(&self) -> usize {
        let equipment = self.cx.equipment();
        let boards = self.cx.rules.layout.spaces().iter().map(|space| equipment.topology.layer(space.site_type).len());
        boards.fold(equipment.off_board().end, usize::max)
    }

    /// None if the region is made of numbers that need not be sites.
    pub fn sites(&mut self, region: &Region, known: Known) -> Option<SiteSet> {
        let known = known.without(region.writes());
        if let Some(sites) = self.run(region.reads(), known, |cx| region.eval(cx)) {
            return Some(sites);
        }
        let set = |numbers: ValueSet| {
            let is_modest = numbers.last().is_none_or(|&last| last < 4 * limits::SITES as i32);
            is_modest.then(|| numbers.into_iter().map(Site).collect())
        };
        match region.op() {
            RegionOp::Only(site) => set(self.number(site, known)?),
            RegionOp::Numbered(numbers) => set(self.members(numbers, known)?),
            RegionOp::Holding(_, _, among) => Some(among.clone()),
            RegionOp::Union(parts) => self.joined(parts, known),
            RegionOp::If(test, yes, no) => {
                let sides = self.sides(test, known, [yes, no]);
                self.joined(sides, known)
            }
            RegionOp::Switch(number, regions) => match self.number(number, known) {
                Some(numbers) => self.joined(numbers.iter().filter_map(|&index| regions.get(index as usize)), known),
                None => self.joined(regions, known),
            },
            RegionOp::Intersection(parts) => {
                parts.iter().filter_map(|part| self.sites(part, known)).reduce(|mut common, sites| {
                    common.intersect(&sites);
                    common
                })
            }
            RegionOp::Difference(kept, removed) => {
                let mut sites = self.sites(kept, known)?;
                self.run(removed.reads(), known, |cx| removed.eval(cx)).inspect(|removed| sites.subtract(removed));
                Some(sites)
            }
            RegionOp::Filter(among, filter) => {
                let (mut sites, filter) = (self.sites(among, known)?, filter.op());
                if Known::REGISTERS.contains(&filter.register) {
                    sites.retain(|site| self.may_hold(Some(&filter.test), known.with(filter.register, site.0)));
                }
                Some(sites)
            }
            _ => Some(SiteSet::below(self.site_bound())),
        }
    }

    fn joined<'r>(&mut self, regions: impl IntoIterator<Item = &'r Region>, known: Known) -> Option<SiteSet> {
        regions.into_iter().try_fold(SiteSet::EMPTY, |mut all, region| {
            all.unite(&self.sites(region, known)?);
            Some(all)
        })
    }
}
