//! What the declaration of a ludeme builds with: the game so far, and the calls being lowered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Goal;
use crate::board::graph::Graph;
use crate::board::{Layer, SiteType, Topology};
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{CustomId, CustomKind, Cx, Eval, Rules, ThenId, Traits};
use crate::equipment::{Equipment, Player};
use crate::ir::{Expr, Float, Int, Ints, IntsOp, Moves, Native, Numbers, Reads, Region};
use crate::limits;
use crate::source::Origin;
use crate::state::{Chance, List, Register, Space, State, Variable};

pub type Lowered<T> = Result<T, Diagnostic>;

/// A `(regions ...)` of the equipment.
#[derive(Clone)]
pub struct NamedRegion {
    pub name: String,
    pub owner: Player,
    /// One for each region that it lists; a whole kind, such as `Sides`, lists each of them.
    pub parts: Vec<Region>,
}

/// A `(map ...)` of the equipment.
#[derive(Clone)]
pub struct NamedMap {
    pub name: String,
    pub entries: FxHashMap<i32, i32>,
}

struct Call {
    spelling: &'static str,
    origin: Origin,
    /// All that the expressions made during this call read.
    reads: Reads,
}

pub struct Builder {
    pub optimise: bool,
    pub rules: Rules,
    pub regions: Vec<NamedRegion>,
    pub maps: Vec<NamedMap>,
    pub diagnostics: Vec<Diagnostic>,
    /// The spelling of every form that the description uses.
    pub forms_used: rustc_hash::FxHashSet<&'static str>,
    /// The calls that read nothing, and those that Ludii works out before play although they do.
    pub constant_calls: rustc_hash::FxHashSet<Origin>,
    pub frozen_calls: rustc_hash::FxHashSet<Origin>,
    /// Set to measure coverage. It gathers the rules that note when they take effect, by the number that each notes.
    pub watched: Option<Vec<Option<Origin>>>,
    /// Indexed by piece.
    pub(super) piece_moves: Vec<Option<Moves>>,
    /// Compiled into `rules.searches` once every piece has its moves.
    pub(super) searches: Vec<(Moves, Goal)>,
    message_numbers: FxHashMap<String, i32>,
    /// Outermost first.
    calls: Vec<Call>,
    /// The traits that something was built on the absence of.
    assumed_absent: Traits,
    /// What is left of the allowances for folding and for tables.
    folding_work: i64,
    pub(super) table_entries: usize,
    forests: usize,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            optimise: true,
            rules: Rules::new(Arc::new(Equipment::bare(2, Topology::new(Graph::default(), SiteType::Cell)))),
            regions: Vec::new(),
            maps: Vec::new(),
            diagnostics: Vec::new(),
            forms_used: Default::default(),
            constant_calls: Default::default(),
            frozen_calls: Default::default(),
            watched: None,
            piece_moves: Vec::new(),
            searches: Vec::new(),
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
    /// Called before a form's arguments are lowered. If it fails, `leave` is not called.
    pub fn enter(&mut self, spelling: &'static str, origin: Origin) -> Lowered<()> {
        self.forms_used.insert(spelling);
        self.rules.calls.push((origin, spelling));
        self.calls.push(Call { spelling, origin, reads: Reads::NOTHING });
        Ok(())
    }

    pub fn leave(&mut self) {
        if let Some(call) = self.calls.pop() {
            self.inherit(call.reads);
        }
    }

    /// The spelling of the innermost call.
    pub fn form(&self) -> &'static str {
        self.calls.last().map_or("", |call| call.spelling)
    }

    /// The spelling of the call around that one.
    pub fn enclosing_form(&self) -> &'static str {
        self.calls.iter().nth_back(1).map_or("", |call| call.spelling)
    }

    pub fn origin(&self) -> Origin {
        self.calls.last().map(|call| call.origin).unwrap_or_default()
    }

    /// Whether the innermost call is written `(move ...)`.
    pub fn is_decision(&self) -> bool {
        self.form().split(' ').next() == Some("move")
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Refuses the innermost call, or an argument of it.
    pub fn unsupported<T>(&self, feature: &str) -> Lowered<T> {
        let error = Diagnostic::error(Code::Unsupported, format!("{feature} is not supported"));
        Err(error.at(self.origin(), "used here").help("Ludii has this, and Nugara does not"))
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

    /// Starts the rules afresh on this equipment, keeping the traits found so far.
    pub fn equip(&mut self, equipment: Arc<Equipment>) {
        self.rules = Rules { traits: self.rules.traits, ..Rules::new(equipment) };
        self.assumed_absent = Traits::empty();
        self.piece_moves = vec![None; self.rules.pieces.len()];
        self.searches.clear();
        self.message_numbers.clear();
        self.regions.clear();
        self.maps.clear();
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

    pub fn doomed(&mut self) -> List {
        *self.rules.stores.doomed.insert(self.rules.layout.list("doomed"))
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

    pub fn custom_consequence(&mut self, run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> ThenId {
        self.rules.thens.push(Eval::new(run));
        ThenId(self.rules.thens.len() as u32 - 1)
    }

    pub fn custom_action(
        &mut self,
        kind: CustomKind,
        perform: impl Fn(&mut Cx<'_>, [i32; 3]) + Send + Sync + 'static,
    ) -> CustomId {
        self.rules.custom_actions.push(Box::new(perform));
        CustomId(self.rules.custom_actions.len() as u32 - 1, kind)
    }

    /// Counts `reads` among what the innermost call reads. Its arguments are counted already; this is for an
    /// expression that was made elsewhere, such as a named region.
    pub fn inherit(&mut self, reads: Reads) -> Reads {
        let Some(call) = self.calls.last_mut() else { return reads };
        call.reads |= reads;
        call.reads
    }

    /// Builds something that does not depend on the innermost call's arguments, unless it inherits their reads.
    pub fn apart<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.calls.push(Call { spelling: self.form(), origin: self.origin(), reads: Reads::NOTHING });
        let built = build(self);
        self.leave();
        built
    }

    /// Builds something for the optimiser's own use, which the innermost call does not read.
    pub(super) fn apart_from_call<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.calls.push(Call { spelling: self.form(), origin: self.origin(), reads: Reads::NOTHING });
        let built = build(self);
        self.calls.pop();
        built
    }

    /// Says that the innermost call sets these registers itself, and restores them. `outside` is what it reads
    /// before it sets them. Leaving this out is safe, and only hides the call from some rewrites.
    pub fn binds(&mut self, registers: &[Register], outside: Reads) {
        if let Some(call) = self.calls.last_mut() {
            call.reads = registers.iter().fold(call.reads, |reads, &register| reads - Reads::of(register)) | outside;
        }
    }

    /// The value of an expression that reads nothing, unless it faults or takes too long.
    pub fn fold<T>(&mut self, reads: Reads, run: &Eval<T>) -> Option<T> {
        reads.is_empty().then(|| self.suppose(Player::NOBODY, 0, |cx| run(cx)))?
    }

    /// Runs rules that read only the board and the mover, unless they fault or take too long.
    pub(super) fn suppose<T>(&mut self, mover: Player, steps: usize, run: impl FnOnce(&mut Cx<'_>) -> T) -> Option<T> {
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

    pub(super) fn node<Op: Send + Sync + 'static, T>(&mut self, op: Op, reads: Reads, run: Eval<T>) -> Expr<Op, T> {
        self.inherit(reads);
        Expr::new(op, reads, run)
    }

    /// A list of numbers that reads `reads`, and whatever the call's arguments read.
    pub fn ints(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> Numbers + Send + Sync + 'static) -> Ints {
        Expr::new(IntsOp::Native, self.inherit(reads), Eval::new(run))
    }

    /// A list that the state keeps.
    pub fn stored(&mut self, list: List) -> Ints {
        self.node(IntsOp::Stored(list), Reads::STATE, Eval::new(move |cx| Numbers::from_slice(cx.state.list(list))))
    }

    pub fn listed(&mut self, items: Vec<Int>) -> Ints {
        let (op, reads) = (IntsOp::Listed(items.clone()), self.inherit(Reads::NOTHING));
        Expr::new(op, reads, Eval::new(move |cx| items.iter().map(|item| item.eval(cx)).collect()))
    }

    pub fn float(&mut self, reads: Reads, run: impl Fn(&mut Cx<'_>) -> f32 + Send + Sync + 'static) -> Float {
        Expr::new(Native, self.inherit(reads), Eval::new(run))
    }
}
