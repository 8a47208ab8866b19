//! Numbers, conditions and regions.

use std::sync::Arc;

use super::Builder;
use crate::board::Site;
use crate::engine::{Cx, Eval, Traits};
use crate::ir::{
    Bool, BoolOp, Comparison, FilterOp, Filtering, Float, FloatOp, Int, IntOp, Ints, IntsOp, Numbers, Occupant, Opaque,
    Operator, Reads, Region, RegionOp, SetFilter, SiteOrSites,
};
use crate::state::{Field, List, Register, SiteSet, Space};

impl SiteOrSites {
    pub fn into_region(self, b: &mut Builder) -> Region {
        match self {
            Self::Site(site) => b.only(site),
            Self::Sites(sites) => sites,
        }
    }
}

impl Builder {
    /// A constant in its place if it reads nothing.
    pub fn int_node(&mut self, op: IntOp) -> Int {
        let number = self.add(op);
        self.fold(number.reads(), |cx| number.eval(cx)).map_or(number, |value| self.constant(value))
    }

    pub fn constant(&mut self, value: i32) -> Int {
        self.add(IntOp::Leaf(Register::Zero, value))
    }

    pub fn read(&mut self, register: Register) -> Int {
        self.add(IntOp::Leaf(register, 0))
    }

    /// A number that reads `reads`, and whatever the call's arguments read.
    pub fn int(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> i32 + Send + Sync + 'static) -> Int {
        let intrinsic = self.intrinsic(reads, Eval::new(run));
        self.int_node(IntOp::Intrinsic(intrinsic))
    }

    /// A count that need only be exact up to the cap that it is given, so that comparisons can stop it early.
    pub fn capped(&mut self, reads: Reads, count: impl Fn(&mut Cx<'_>, i32) -> i32 + Send + Sync + 'static) -> Int {
        let intrinsic = self.intrinsic(reads, Opaque(Arc::new(count) as _));
        self.int_node(IntOp::Capped(intrinsic, i32::MAX))
    }

    pub fn arithmetic(&mut self, operator: Operator, left: Int, right: Int) -> Int {
        match (operator, left.as_leaf(), right.as_leaf()) {
            (Operator::Add, Some((register, a)), Some((Register::Zero, b)))
            | (Operator::Add, Some((Register::Zero, a)), Some((register, b))) => {
                self.add(IntOp::Leaf(register, a.wrapping_add(b)))
            }
            (Operator::Subtract, Some((register, a)), Some((Register::Zero, b))) => {
                self.add(IntOp::Leaf(register, a.wrapping_sub(b)))
            }
            _ => self.int_node(IntOp::Arithmetic(operator, left, right)),
        }
    }

    /// A field of the pile, or of the top of the stack, on a site. The count of a stack is its height.
    pub fn field(&mut self, space: Space, field: Field, site: Int) -> Int {
        self.add(IntOp::Field(space, field, site))
    }

    /// How many sites a region has.
    pub fn size(&mut self, region: Region) -> Int {
        self.int_node(IntOp::Size(region))
    }

    /// A list of numbers that reads `reads`, and whatever the call's arguments read.
    pub fn ints(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> Numbers + Send + Sync + 'static) -> Ints {
        let intrinsic = self.intrinsic(reads, Eval::new(run));
        self.add(IntsOp::Intrinsic(intrinsic))
    }

    /// A list that the state keeps.
    pub fn stored(&mut self, list: List) -> Ints {
        self.add(IntsOp::Stored(list))
    }

    pub fn listed(&mut self, items: Vec<Int>) -> Ints {
        self.add(IntsOp::Listed(items))
    }

    pub fn float(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> f32 + Send + Sync + 'static) -> Float {
        let intrinsic = self.intrinsic(reads, Eval::new(run));
        self.add(FloatOp(intrinsic))
    }

    /// A constant in its place if it reads nothing.
    pub fn bool_node(&mut self, op: BoolOp) -> Bool {
        let test = self.add(op);
        self.fold(test.reads(), |cx| test.eval(cx)).map_or(test, |value| self.truth(value))
    }

    pub fn truth(&mut self, value: bool) -> Bool {
        self.add(BoolOp::Const(value))
    }

    /// A condition that reads `reads`, and whatever the call's arguments read.
    pub fn bool(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> bool + Send + Sync + 'static) -> Bool {
        let intrinsic = self.intrinsic(reads, Eval::new(run));
        self.bool_node(BoolOp::Intrinsic(intrinsic))
    }

    /// The same for a hot test of the position; see [`Eval::tuned`].
    pub fn tuned_bool(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> bool + Send + Sync + 'static) -> Bool {
        let intrinsic = self.intrinsic(reads, Eval::tuned(run));
        self.bool_node(BoolOp::Intrinsic(intrinsic))
    }

    pub fn not(&mut self, test: Bool) -> Bool {
        self.bool_node(BoolOp::Not(test))
    }

    /// Stops at the first that fails.
    pub fn all(&mut self, tests: Vec<Bool>) -> Bool {
        self.junction(false, tests)
    }

    /// Stops at the first that holds.
    pub fn any(&mut self, tests: Vec<Bool>) -> Bool {
        self.junction(true, tests)
    }

    fn junction(&mut self, decisive: bool, written: Vec<Bool>) -> Bool {
        let mut tests = Vec::new();
        for test in written {
            match test.op() {
                BoolOp::All(inner) if !decisive => tests.extend_from_slice(inner),
                BoolOp::Any(inner) if decisive => tests.extend_from_slice(inner),
                BoolOp::Const(value) if *value != decisive => {}
                _ => tests.push(test),
            }
        }
        if tests.iter().all(Bool::is_pure) && tests.iter().any(|test| test.as_constant().is_some()) {
            return self.truth(decisive);
        }
        match <[Bool; 1]>::try_from(tests) {
            Ok([only]) => only,
            Err(tests) => self.bool_node(if decisive { BoolOp::Any(tests) } else { BoolOp::All(tests) }),
        }
    }

    pub fn compare(&mut self, comparison: Comparison, left: Int, right: Int) -> Bool {
        if left.as_constant().is_some() && right.as_constant().is_none() {
            return self.compare(comparison.mirrored(), right, left);
        }
        self.bool_node(BoolOp::Compare(comparison, left, right))
    }

    pub fn is_in(&mut self, site: Int, region: Region) -> Bool {
        self.bool_node(BoolOp::In(site, region))
    }

    /// False where there is no site.
    pub fn is_empty(&mut self, space: Space, site: Int) -> Bool {
        self.add(BoolOp::Empty(space, site))
    }

    /// Whether a site has a piece of its own. A hole that has only a count has none.
    pub fn is_occupied(&mut self, space: Space, site: Int) -> Bool {
        let (what, none) = (self.field(space, Field::What, site), self.constant(0));
        self.compare(Comparison::Unequal, what, none)
    }

    pub fn is_enemy(&mut self, player: Int) -> Bool {
        let in_teams = self.has(Traits::TEAMS);
        self.add(BoolOp::Enemy { player, in_teams })
    }

    pub fn is_friend(&mut self, player: Int) -> Bool {
        let in_teams = self.has(Traits::TEAMS);
        self.add(BoolOp::Friend { player, in_teams })
    }

    /// Whether every site of a region passes a test, asked with `register` set to each.
    pub fn all_pass(&mut self, region: Region, register: Register, test: Bool) -> Bool {
        let filter = self.set_filter(&test, register);
        self.bool_node(BoolOp::Every(region, filter))
    }

    /// Keeps the sites that pass a test, asked with `register` set to each.
    pub fn set_filter(&mut self, test: &Bool, register: Register) -> SetFilter {
        self.add(FilterOp::new(register, test.clone(), Filtering::SiteBySite))
    }

    /// A constant in its place if it reads nothing.
    pub fn region_node(&mut self, op: RegionOp) -> Region {
        let region = self.add(op);
        self.fold(region.reads(), |cx| region.eval(cx)).map_or(region, |sites| self.sites(sites))
    }

    pub fn sites(&mut self, sites: SiteSet) -> Region {
        self.add(RegionOp::Const(sites))
    }

    /// A region that reads `reads`, and whatever the call's arguments read.
    pub fn region(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> SiteSet + Send + Sync + 'static) -> Region {
        let intrinsic = self.intrinsic(reads, Eval::new(run));
        self.region_node(RegionOp::Intrinsic(intrinsic))
    }

    /// The sites in a list that the state keeps.
    pub fn listed_sites(&mut self, list: List) -> Region {
        let numbers = self.stored(list);
        self.add(RegionOp::Numbered(numbers))
    }

    /// A region of the position that can say whether it has a site without listing the others.
    pub fn testable(
        &mut self,
        has: impl Fn(&mut Cx<'_>, Site) -> bool + Send + Sync + 'static,
        run: impl Fn(&mut Cx<'_>) -> SiteSet + Send + Sync + 'static,
    ) -> Region {
        let intrinsic = self.intrinsic(Reads::STATE, Eval::new(run));
        self.add(RegionOp::Testable(intrinsic, Opaque(Arc::new(has))))
    }

    /// The region of one site; empty if that is negative.
    pub fn only(&mut self, site: Int) -> Region {
        self.region_node(RegionOp::Only(site))
    }

    /// The sites of `among` whose pile, or top piece, is such an occupant. Only the default space reaches off the board.
    pub fn holding(&mut self, space: Space, occupant: Occupant, among: SiteSet) -> Region {
        self.add(RegionOp::Holding(space, occupant, among))
    }

    pub fn union(&mut self, regions: Vec<Region>) -> Region {
        self.combine(RegionOp::Union, regions)
    }

    pub fn intersection(&mut self, regions: Vec<Region>) -> Region {
        self.combine(RegionOp::Intersection, regions)
    }

    fn combine(&mut self, op: fn(Vec<Region>) -> RegionOp, regions: Vec<Region>) -> Region {
        match <[Region; 1]>::try_from(regions) {
            Ok([only]) => only,
            Err(regions) => self.region_node(op(regions)),
        }
    }

    pub fn difference(&mut self, region: Region, removed: Region) -> Region {
        self.region_node(RegionOp::Difference(region, removed))
    }

    /// The sites of a region that pass a test, asked with `register` set to each.
    pub fn filter(&mut self, region: Region, register: Register, test: Bool) -> Region {
        if test.as_constant() == Some(true) {
            return region;
        }
        let filter = self.set_filter(&test, register);
        self.region_node(RegionOp::Filter(region, filter))
    }

    /// The sites of a region that exist.
    pub fn existing(&mut self, space: Space, region: Region) -> Region {
        let all = self.sites(space.board_sites().chain(self.equipment().off_board().map(Site::at)).collect());
        self.intersection(vec![region, all])
    }
}
