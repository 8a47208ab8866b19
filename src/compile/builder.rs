//! What the declaration of a ludeme builds with: the game so far, and the calls being lowered.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::calls::Call;
use crate::board::graph::Graph;
use crate::board::{Layer, Site, SiteType, Topology};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{CustomId, CustomKind, Cx, Rules, Traits};
use crate::equipment::{Equipment, Player};
use crate::expand::Term;
use crate::ir::{Program, Reads, Region, Stage, Watcher};
use crate::limits;
use crate::puzzle::{Puzzle, Shapes};
use crate::source::Origin;
use crate::state::{Chance, List, Register, SiteSet, Space, State, Variable};

pub type Lowered<T> = Result<T, Diagnostic>;

/// A `(regions ...)` of the equipment.
#[derive(Clone)]
pub struct NamedRegion {
    pub name: String,
    pub owner: Player,
    /// One for each region that it lists; a whole kind, such as `Sides`, lists each of them.
    pub parts: Vec<Region>,
    /// Empty if its parts are listed one by one.
    pub families: Vec<FamilyOfParts>,
}

/// Those parts of a named region that are one family, such as its rows.
#[derive(Clone)]
pub struct FamilyOfParts {
    pub parts: Range<usize>,
    /// Each is the lines from one site, in the order of the sites.
    pub has_hubs: bool,
}

impl FamilyOfParts {
    pub fn hub_of(&self, part: usize) -> Option<Site> {
        (self.has_hubs && self.parts.contains(&part)).then(|| Site::at(part - self.parts.start))
    }
}

/// What the ludemes of a puzzle tell one another.
#[derive(Default)]
pub struct PuzzleDraft {
    pub shapes: Shapes,
    /// The regions whose sites each constraint makes variables, by the place of the constraint.
    pub claims: FxHashMap<Origin, Vec<Region>>,
    pub givens: SiteSet,
    pub finished: Arc<OnceLock<Arc<Puzzle>>>,
}

/// A `(map ...)` of the equipment.
#[derive(Clone)]
pub struct NamedMap {
    pub name: String,
    pub entries: FxHashMap<i32, i32>,
}

/// Replaces a node with a quicker one that its ludeme knows.
pub type Replacement = Box<dyn FnOnce()>;

pub struct Builder {
    pub optimise: bool,
    pub rules: Rules,
    pub regions: Vec<NamedRegion>,
    pub maps: Vec<NamedMap>,
    pub puzzle: PuzzleDraft,
    /// Set while the end rules of a match are lowered.
    pub judges_match: bool,
    /// Where each of those was written.
    pub match_rules: Vec<Origin>,
    pub diagnostics: Vec<Diagnostic>,
    /// The spelling of every form that the description uses.
    pub forms_used: rustc_hash::FxHashSet<&'static str>,
    /// The calls that read nothing, and those that Ludii works out before play although they do.
    pub constant_calls: rustc_hash::FxHashSet<Origin>,
    pub frozen_calls: rustc_hash::FxHashSet<Origin>,
    /// Set to measure coverage. It gathers the rules that note when they take effect, by the number that each notes.
    pub watched: Option<Vec<Option<Origin>>>,
    /// Set to link a debugger in.
    pub watcher: Option<Arc<dyn Watcher>>,
    /// An expression to compile beside the rules.
    pub question: Option<Term>,
    pub program: Program,
    pub fast_paths: Vec<Replacement>,
    /// Set to gather the program as it stands before the passes and after each.
    pub stages: Option<Vec<Stage>>,
    message_numbers: FxHashMap<String, i32>,
    /// Outermost first.
    pub(super) calls: Vec<Call>,
    /// The traits that something was built on the absence of.
    assumed_absent: Traits,
    /// What is left of the allowances for folding and for tables.
    folding_work: i64,
    table_entries: usize,
    forests: usize,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            optimise: true,
            rules: Rules::new(Arc::new(Equipment::bare(2, Topology::new(Graph::default(), SiteType::Cell)))),
            regions: Vec::new(),
            maps: Vec::new(),
            puzzle: PuzzleDraft::default(),
            judges_match: false,
            match_rules: Vec::new(),
            diagnostics: Vec::new(),
            forms_used: Default::default(),
            constant_calls: Default::default(),
            frozen_calls: Default::default(),
            watched: None,
            watcher: None,
            question: None,
            program: Program::new(1),
            fast_paths: Vec::new(),
            stages: None,
            message_numbers: FxHashMap::default(),
            calls: Vec::new(),
            assumed_absent: Traits::empty(),
            folding_work: limits::WORK_PER_MOVE,
            table_entries: 4_000_000,
            forests: 0,
        }
    }
}

impl Builder {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Warns that the innermost call does not do what it appears to.
    pub fn quirk(&mut self, message: &str, help: &str) {
        let warning = Diagnostic::warning(Code::Quirk, format!("{message}, as in Ludii"));
        self.report(warning.at(self.origin(), "here").help(help));
    }

    /// Warns that Ludii plays the innermost call differently. The message says what Ludii does.
    pub fn differs(&mut self, message: &str, help: &str) {
        self.report(Diagnostic::warning(Code::Differs, message).at(self.origin(), "here").help(help));
    }

    /// Warns that Ludii crashes on the innermost call, which has its plain meaning here.
    pub fn crashes(&mut self, what: &str, help: &str) {
        let warning = Diagnostic::warning(Code::LudiiFails, format!("Ludii crashes on {what}"));
        self.report(warning.at(self.origin(), "here").help(help));
    }

    /// Starts the rules afresh on this equipment, keeping the traits found so far.
    pub fn equip(&mut self, equipment: Arc<Equipment>) {
        self.rules = Rules { traits: self.rules.traits, ..Rules::new(equipment) };
        self.assumed_absent = Traits::empty();
        self.program = Program::new(self.rules.pieces.len());
        self.fast_paths.clear();
        self.calls.clear();
        self.message_numbers.clear();
        self.regions.clear();
        self.maps.clear();
        self.puzzle = PuzzleDraft::default();
    }

    pub fn equipment(&self) -> &Arc<Equipment> {
        &self.rules.equipment
    }

    pub fn players(&self) -> usize {
        self.equipment().players
    }

    /// The board's own type if none is given. The state gains room for the type.
    pub fn space(&mut self, site_type: Option<SiteType>) -> Space {
        if site_type.is_some_and(|site_type| site_type != self.equipment().default_type()) {
            self.uses(Traits::OTHER_SITES);
        }
        let equipment = &self.rules.equipment;
        self.rules.layout.space(equipment, site_type.unwrap_or(equipment.default_type()))
    }

    /// The board's sites of a type, for geometry alone.
    pub fn layer(&self, site_type: Option<SiteType>) -> &Layer {
        self.equipment().topology.layer(site_type.unwrap_or(self.equipment().default_type()))
    }

    pub fn uses(&mut self, traits: Traits) {
        self.rules.traits |= traits;
    }

    /// Whether the whole description has any of these traits. If one turns up later, the rules are lowered again.
    pub fn has(&mut self, traits: Traits) -> bool {
        let present = self.rules.has(traits);
        if !present {
            self.assumed_absent |= traits;
        }
        present
    }

    /// Whether something was built before a trait that it depends on was found.
    pub fn is_stale(&self) -> bool {
        self.rules.has(self.assumed_absent)
    }

    pub fn variable(&mut self, key: &str, initial: i32) -> Variable {
        self.rules.layout.variables(key, 1, initial)
    }

    pub fn list(&mut self, key: &str) -> List {
        self.rules.layout.list(key)
    }

    /// The values set by `(set Pending)`, each once.
    pub fn pending(&mut self) -> List {
        *self.rules.stores.pending.insert(self.rules.layout.list("pending"))
    }

    pub fn visited(&mut self) -> List {
        *self.rules.stores.visited.insert(self.rules.layout.list("visited"))
    }

    pub fn deferred_captures(&mut self) -> List {
        *self.rules.stores.deferred_captures.insert(self.rules.layout.list("doomed"))
    }

    pub fn last_between(&mut self) -> List {
        self.uses(Traits::BETWEEN);
        *self.rules.stores.between.insert(self.rules.layout.list("between"))
    }

    /// The first of a block of entries in `Cx::forests`, unless too many are taken.
    pub fn forests(&mut self, count: usize) -> Option<usize> {
        const MOST: usize = 256;
        (self.optimise && self.forests + count <= MOST).then(|| {
            self.forests += count;
            self.forests - count
        })
    }

    /// What is left of each die.
    pub fn dice_values(&mut self) -> Variable {
        *self.rules.stores.dice.insert(self.rules.layout.variables("dice", self.rules.equipment.dice.len(), 0))
    }

    /// The number of a proposal, vote or note.
    pub fn message(&mut self, text: &str) -> i32 {
        let messages = &mut self.rules.messages;
        *self.message_numbers.entry(text.to_owned()).or_insert_with(|| {
            messages.push(text.to_owned());
            messages.len() as i32 - 1
        })
    }

    pub fn custom_action(
        &mut self,
        kind: CustomKind,
        perform: impl Fn(&mut Cx<'_>, [i32; 3]) + Send + Sync + 'static,
    ) -> CustomId {
        self.rules.custom_actions.push(Box::new(perform));
        CustomId(self.rules.custom_actions.len() as u32 - 1, kind)
    }

    /// The value of an expression that reads nothing, unless it faults or takes too long.
    pub fn fold<T>(&mut self, reads: Reads, run: impl FnOnce(&mut Cx<'_>) -> T) -> Option<T> {
        reads.is_empty().then(|| self.suppose(Player::NOBODY, 0, run))?
    }

    /// Runs rules that read only the board and the mover, unless they fault or take too long.
    pub fn suppose<T>(&mut self, mover: Player, steps: usize, run: impl FnOnce(&mut Cx<'_>) -> T) -> Option<T> {
        if self.folding_work <= 0 {
            return None;
        }
        let mut cx = Cx::new(&self.rules, State::blank(), Chance::seeded(0));
        cx.set(Register::Mover, mover.0);
        let value = cx.guarded(run).ok();
        self.folding_work -= limits::WORK_PER_MOVE - cx.work_left() + 8 * steps as i64;
        value
    }

    /// Works something out once and for all, on a position before the set-up. A fault is laid at `origin`.
    pub fn before_play<T>(&mut self, state: State, origin: Origin, run: impl FnOnce(&mut Cx<'_>) -> T) -> Lowered<T> {
        let outer = std::mem::replace(&mut self.rules.origin, origin);
        let value = Cx::new(&self.rules, state, Chance::seeded(0)).guarded(run);
        self.rules.origin = outer;
        value.map_err(|fault| *fault)
    }

    /// One more than the highest site of the board's own type, or off the board.
    pub fn site_bound(&self) -> usize {
        self.equipment().off_board().end
    }

    /// Charges a table to the allowance for them all, and says whether it may be made.
    pub fn reserve_table(&mut self, entries: usize) -> bool {
        let left = self.table_entries.checked_sub(entries).filter(|_| self.optimise);
        left.inspect(|&left| self.table_entries = left).is_some()
    }
}
