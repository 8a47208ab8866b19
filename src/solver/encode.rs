//! A puzzle as clauses, with a literal for each value of each site: the direct encoding.

use std::collections::{BTreeMap, BTreeSet};

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use rustc_hash::FxHashMap;

use super::Entries;
use crate::board::Site;
use crate::engine::Cx;
use crate::limits;
use crate::puzzle::{Constraint, Puzzle, value_in};
use crate::state::Slot;

/// Up to this many literals are kept apart pair by pair.
const FEW_LITERALS: usize = 9;

/// The values that a slot may have, each with the literal that says that it does. Empty for one that stays blank.
type Domain = Vec<(i32, Lit)>;

pub struct Formula<'p> {
    puzzle: &'p Puzzle,
    pub solver: BasicSolver,
    truth: Lit,
    domains: FxHashMap<Slot, Domain>,
    /// How much has been written, in clauses and in the steps of sums.
    size: usize,
    /// It passed the limit on its size, so it is not the whole puzzle.
    pub is_cut_short: bool,
}

impl<'p> Formula<'p> {
    /// `cx` has the values of the sites that cannot be set.
    pub fn new(puzzle: &'p Puzzle, cx: &Cx<'_>, is_late: impl Fn() -> bool + 'static) -> Self {
        let mut solver = BasicSolver::default();
        solver.cb_mut().set_stop(is_late);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        let mut formula = Self { puzzle, solver, truth, domains: FxHashMap::default(), size: 0, is_cut_short: false };
        for slot in puzzle.constraints.iter().filter_map(Constraint::scope).flatten() {
            formula
                .domains
                .entry(slot)
                .or_insert_with(|| value_in(cx, slot).map(|value| (value, truth)).into_iter().collect());
        }
        for site in &puzzle.open_sites() {
            if !formula.has_room(puzzle.values.clone().count()) {
                return formula;
            }
            let domain: Domain = puzzle.values.clone().map(|value| (value, formula.fresh())).collect();
            let literals: Vec<Lit> = domain.iter().map(|&(_, literal)| literal).collect();
            formula.at_most_one(truth, &literals);
            formula.clause(truth, literals);
            formula.domains.insert(puzzle.space.slot(site), domain);
        }
        puzzle.constraints.iter().for_each(|constraint| formula.encode(truth, constraint));
        formula
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn has_room(&mut self, more: usize) -> bool {
        self.size += more;
        self.is_cut_short |= self.size > limits::CLAUSES;
        !self.is_cut_short
    }

    /// A clause that need hold only if `guard` does.
    fn clause(&mut self, guard: Lit, literals: impl IntoIterator<Item = Lit>) {
        if self.has_room(1) {
            self.solver.add_clause_reuse(&mut literals.into_iter().chain([!guard]).collect());
        }
    }

    fn domain(&self, slot: Slot) -> Domain {
        self.domains.get(&slot).cloned().unwrap_or_default()
    }

    pub fn has(&self, site: Site, value: i32) -> Lit {
        let mut domain = self.domains.get(&self.puzzle.space.slot(site)).into_iter().flatten();
        domain.find(|(known, _)| *known == value).map_or(!self.truth, |&(_, literal)| literal)
    }

    /// Not all of these, for good or while a switch is on.
    pub fn forbid(&mut self, entries: &Entries, switch: Option<Lit>) {
        let literals: Vec<Lit> = entries.iter().map(|&(site, value)| !self.has(site, value)).collect();
        self.clause(switch.unwrap_or(self.truth), literals);
    }

    /// The values in the model that has just been found.
    pub fn solution(&self) -> Entries {
        let value = |site| {
            let domain = &self.domains[&self.puzzle.space.slot(site)];
            domain
                .iter()
                .find(|&&(_, literal)| self.solver.value_lit(literal) == lbool::TRUE)
                .map(|&(value, _)| (site, value))
        };
        self.puzzle.open_sites().iter().filter_map(value).collect()
    }

    /// Chen's product encoding: the literals are laid in a grid, of which at most one row and one column are chosen.
    fn at_most_one(&mut self, guard: Lit, literals: &[Lit]) {
        if literals.len() <= FEW_LITERALS {
            for (index, &one) in literals.iter().enumerate() {
                literals[..index].iter().for_each(|&other| self.clause(guard, [!one, !other]));
            }
            return;
        }
        let width = literals.len().isqrt();
        let [rows, columns] =
            [literals.len().div_ceil(width), width].map(|count| Vec::from_iter((0..count).map(|_| self.fresh())));
        for (index, &literal) in literals.iter().enumerate() {
            self.clause(guard, [!literal, rows[index / width]]);
            self.clause(guard, [!literal, columns[index % width]]);
        }
        self.at_most_one(guard, &rows);
        self.at_most_one(guard, &columns);
    }

    fn encode(&mut self, guard: Lit, constraint: &Constraint) {
        if self.is_cut_short {
            return;
        }
        match constraint {
            Constraint::Different { slots, except, hub: None } => self.different(guard, slots, except),
            Constraint::Different { slots, except, hub: Some(hub) } => {
                let (is_on, values) = (self.fresh(), self.domain(*hub).into_iter().filter(|&(value, _)| value != 0));
                values.for_each(|(_, literal)| self.clause(guard, [!literal, is_on]));
                self.different(is_on, slots, except);
            }
            Constraint::Total { slots, counted, total } => self.total(guard, slots, *counted, *total),
            Constraint::Unlike([one, other]) if one.len() == other.len() => {
                let differences: Vec<Lit> = one.iter().map(|_| self.fresh()).collect();
                for ((&a, &b), &differs) in one.iter().zip(other).zip(&differences) {
                    self.compare(differs, [a, b], |a, b| a != b);
                }
                self.clause(guard, differences);
            }
            Constraint::Unlike(_) => {}
            Constraint::Ordered(comparison, slots) => self.compare(guard, *slots, comparison.test()),
            Constraint::All(parts) => parts.iter().for_each(|part| self.encode(guard, part)),
            Constraint::Any(parts) => {
                let choices: Vec<Lit> = parts.iter().map(|_| self.fresh()).collect();
                parts.iter().zip(&choices).for_each(|(part, &chosen)| self.encode(chosen, part));
                self.clause(guard, choices);
            }
            Constraint::Written(written) => {
                let Some((slot, comparison)) = written.compares else { return };
                let is_hopeless = |value| !self.puzzle.values.clone().any(|other| comparison.test()(value, other));
                let hopeless: Domain = self.domain(slot).into_iter().filter(|&(value, _)| is_hopeless(value)).collect();
                hopeless.into_iter().for_each(|(_, literal)| self.clause(guard, [!literal]));
            }
        }
    }

    fn compare(&mut self, guard: Lit, slots: [Slot; 2], allows: impl Fn(i32, i32) -> bool) {
        let [left, right] = slots.map(|slot| self.domain(slot));
        if self.has_room(left.len() * right.len() / 16) {
            for &(a, one) in &left {
                right
                    .iter()
                    .filter(|&&(b, _)| !allows(a, b))
                    .for_each(|&(_, other)| self.clause(guard, [!one, !other]));
            }
        }
    }

    fn different(&mut self, guard: Lit, slots: &[Slot], except: &[i32]) {
        let mut holders = BTreeMap::<i32, Vec<Lit>>::new();
        let domains: Vec<Domain> =
            slots.iter().map(|&slot| self.domain(slot)).filter(|domain| !domain.is_empty()).collect();
        domains.iter().flatten().for_each(|&(value, literal)| holders.entry(value).or_default().push(literal));
        // With as many values as sites, each is somewhere. Saying so lets the solver see a hidden single.
        let uses_all = except.is_empty() && holders.keys().filter(|&&value| value != 0).count() == domains.len();
        for (value, literals) in holders.into_iter().filter(|(value, _)| !except.contains(value)) {
            if value == 0 {
                literals.into_iter().for_each(|literal| self.clause(guard, [!literal]));
                continue;
            }
            self.at_most_one(guard, &literals);
            if uses_all {
                self.clause(guard, literals);
            }
        }
    }

    /// A decision diagram, with a literal for each sum of the first few sites that can still come to the total.
    fn total(&mut self, guard: Lit, slots: &[Slot], counted: Option<i32>, total: i32) {
        let weighed =
            |slot| self.domain(slot).into_iter().map(|(value, literal)| (Constraint::weight(counted, value), literal));
        let terms: Vec<Domain> = slots.iter().map(|&slot| weighed(slot).collect()).collect();
        let least = if terms.iter().any(Vec::is_empty) { 0 } else { total };
        let terms: Vec<Domain> = terms.into_iter().filter(|term| !term.is_empty()).collect();
        let bound = |term: &Domain| term.iter().map(|&(weight, _)| i64::from(weight)).max().unwrap_or(0);
        let (mut sums, mut left) = (BTreeMap::from([(0, guard)]), terms.iter().map(bound).sum::<i64>());
        let is_open = |sum: i64, left: i64| sum <= total.into() && sum + left >= least.into();
        for term in &terms {
            left -= bound(term);
            if !self.has_room(sums.len() * term.len() / 4) {
                return;
            }
            let reached = sums.keys().flat_map(|sum| term.iter().map(move |&(weight, _)| sum + i64::from(weight)));
            let reached: BTreeSet<i64> = reached.filter(|&sum| is_open(sum, left)).collect();
            let next: BTreeMap<i64, Lit> = reached.into_iter().map(|sum| (sum, self.fresh())).collect();
            for (sum, before) in sums {
                for &(weight, literal) in term {
                    self.clause(before, [!literal].into_iter().chain(next.get(&(sum + i64::from(weight))).copied()));
                }
            }
            sums = next;
        }
        if terms.is_empty() && !is_open(0, 0) {
            self.clause(guard, []);
        }
    }
}
