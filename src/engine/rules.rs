//! A compiled game: its equipment, the shape of its positions, and its rules as closures.

use std::sync::{Arc, LazyLock};

use super::compat::rosters::Rosters;
use super::{Cx, Eval, Generate, LengthLimit, Move, MoveTemplate, Repetition, TemplateId, ThenId, Tiers};
use crate::board::Direction;
use crate::equipment::{Equipment, Player};
use crate::source::Origin;
use crate::state::{Layout, List, PhaseId, State, Variable};

bitflags::bitflags! {
    /// Facts about a whole description, which change how any one rule behaves. Branches that never run count too.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u64 {
        /// Every site holds a stack, so arriving pieces pile up and do not capture.
        const STACKING = 1 << 0;
        /// Like pieces on one site add up.
        const COUNTS = 1 << 1;
        const TEAMS = 1 << 2;
        const SCORES = 1 << 3;
        const CHANCE = 1 << 4;
        const HIDDEN = 1 << 5;
        /// Some piece has a state, a value or a rotation.
        const ATTRIBUTES = 1 << 6;
        const ROTATION = 1 << 7;
        const LARGE_PIECES = 1 << 8;
        /// A round of passes is not a draw.
        const PASSES_GO_ON = 1 << 9;
        /// Moves note the sites that they pass over.
        const BETWEEN = 1 << 10;
        const POSITIONS_IN_GAME = 1 << 11;
        const POSITIONS_IN_TURN = 1 << 12;
        const SITUATIONS_IN_GAME = 1 << 13;
        const SITUATIONS_IN_TURN = 1 << 14;
        /// The position after every move is remembered, not only after the first of a turn.
        const CYCLES = 1 << 15;
        /// The set-up draws on chance.
        const RANDOM_START = 1 << 16;
        /// Some rule reads where the consequences of the last move ended.
        const FINAL_SITES = 1 << 17;
        /// Some rule reads every site that the last move acted on.
        const LAST_SITES = 1 << 18;
        /// An end rule goes through the tracks.
        const TRACK_LOOP = 1 << 19;
        /// The rules look at sites of another type than the board's own.
        const OTHER_SITES = 1 << 20;
        /// Some moves take each consequence of the rules around them twice.
        const ECHOES = 1 << 21;
        /// Some rule reads the levels of the last move.
        const LAST_LEVELS = 1 << 22;
        /// Dominoes are laid end to end on an open table.
        const LINE_OF_PLAY = 1 << 26;
        /// The set-up changes the colours of some sites.
        const RECOLOURED = 1 << 27;

        /// Some distance is measured by this relation.
        const ADJACENT_DISTANCES = 1 << 28;
        const ALL_DISTANCES = 1 << 29;
        const OFF_DIAGONAL_DISTANCES = 1 << 30;
        const DIAGONAL_DISTANCES = 1 << 31;

        const THREATS = 1 << 24;
        /// Some rule can tell in which order pieces arrived.
        const ROSTERS = 1 << 25;
        /// Some move takes several pieces at once, with `count:`.
        const MOVES_MANY = 1 << 32;
        /// The set-up fills sites with `set Count`, which gives the piles no owner.
        const UNOWNED_PILES = 1 << 33;
        /// Some rule asks how many moves there were to choose from.
        const COUNTED_CHOICES = 1 << 34;
        /// Some rule makes everyone win, or everyone lose.
        const SHARED_RESULTS = 1 << 35;

        /// The genres other than a game of turns.
        const SIMULTANEOUS = 1 << 36;
        const SIMULATION = 1 << 37;
        const PUZZLE = 1 << 38;
        const MATCH = 1 << 39;
        /// A simulation for no players. Its one seat is an onlooker's.
        const NO_PLAYERS = 1 << 40;

        const REPETITION = Self::POSITIONS_IN_GAME.bits() | Self::POSITIONS_IN_TURN.bits()
            | Self::SITUATIONS_IN_GAME.bits() | Self::SITUATIONS_IN_TURN.bits() | Self::CYCLES.bits();
    }
}

/// The parts of the state that the turn loop itself looks after, where a game has them.
#[derive(Clone, Debug, Default)]
pub struct Stores {
    /// Emptied before each move.
    pub pending: Option<List>,
    /// The sites moved from and to in this turn.
    pub visited: Option<List>,
    /// Sites whose pieces are removed when the turn ends.
    pub deferred_captures: Option<List>,
    /// The sites that the last move passed over.
    pub between: Option<List>,
    /// The sites that the actions of the last move went from, and to.
    pub touched: Option<[List; 2]>,
    /// Each slot where a `count:` move has joined a pile, and its piece. Ludii lists it there for the rest of the game.
    pub relisted: Option<List>,
    pub rosters: Rosters,
    /// The consequences that wait for the last move of a round, as `ThenId`s.
    pub after_all_moves: Option<List>,
    /// The attributes left above stacks. Only in a game of stacks whose pieces have attributes.
    pub stale_attributes: Option<List>,
    /// What is left of each die: its face value, or 0 once it is used.
    pub dice: Option<Variable>,
    /// The pieces that have never been put down. Only in a game with dominoes.
    pub stock: Option<List>,
    /// For each track, how many pieces of each kind are at each stop. Only if some track crosses itself.
    pub track_progress: Vec<Variable>,
}

/// One of a list of end rules, all of which are tried after each move.
pub struct EndRule {
    pub test: Eval<bool>,
    pub conclude: Eval<()>,
}

pub struct NextPhase {
    /// None, or the shared owner, stands for everyone.
    pub who: Option<Eval<Player>>,
    pub when: Eval<bool>,
    /// The following phase if none is named.
    pub target: Option<PhaseId>,
}

pub struct Phase {
    pub name: String,
    pub origin: Origin,
    /// The player who starts in this phase, if not all do.
    pub owner: Option<Player>,
    /// Proposes the mover's moves.
    pub propose: Generate,
    /// Proposes them for one to be picked and played at once, which may roll the dice on the spot.
    pub propose_to_pick: Generate,
    /// Whether one of them ends on the site in `Candidates::target`. Only in a game with [`Traits::THREATS`].
    pub reaches: Option<Eval<bool>>,
    /// To be asked first, since it is far quicker.
    pub may_reach: Option<super::MayReach>,
    /// Whether there is one that the meta rules allow.
    pub can_play: Eval<bool>,
    pub end: Option<Box<[EndRule]>>,
    /// If this fails, no end rule holds unless the next player is stuck.
    pub may_end: Option<Eval<bool>>,
    pub next: Vec<NextPhase>,
    /// Each of `next` is for everyone, and asking it changes nothing.
    pub changes_together: bool,
}

impl Phase {
    /// Stands in while maps and fixed regions are worked out, which is before the rules have any phase.
    #[cold]
    pub(super) fn unwritten() -> &'static Self {
        static UNWRITTEN: LazyLock<Phase> = LazyLock::new(|| {
            let refuse = |cx: &mut Cx<'_>| {
                cx.fault(&cx.rules.origin, "this is worked out before play, so it cannot ask for a player's moves")
            };
            let search = Eval::new(move |cx| {
                refuse(cx);
                false
            });
            let propose = Generate::new(move |cx, _| refuse(cx));
            Phase {
                name: String::new(),
                origin: Origin::default(),
                owner: None,
                propose_to_pick: propose.clone(),
                propose,
                reaches: Some(search.clone()),
                may_reach: None,
                can_play: search,
                end: None,
                may_end: None,
                next: Vec::new(),
                changes_together: false,
            }
        });
        &UNWRITTEN
    }
}

/// Says whether a move is forbidden.
pub type Veto = Box<dyn Fn(&mut Cx<'_>, Move) -> bool + Send + Sync>;

/// Carries out an [`super::Action::Custom`], given its three arguments.
pub type CustomAction = Box<dyn Fn(&mut Cx<'_>, [i32; 3]) + Send + Sync>;

#[derive(Default)]
pub struct Meta {
    pub swap: bool,
    pub no_repeat: Option<Repetition>,
    pub no_suicide: bool,
    /// Applied to the legal moves only, and not when the rules ask whether a player can move.
    pub vetoes: Vec<Veto>,
    /// Consequences of every legal move.
    pub afterwards: Vec<ThenId>,
}

impl Meta {
    /// Whether any of these rules looks at each move.
    #[inline(always)]
    pub fn watches_moves(&self) -> bool {
        self.no_repeat.is_some() | self.no_suicide | !self.vetoes.is_empty() | !self.afterwards.is_empty()
    }
}

pub struct Rules {
    pub name: String,
    /// The whole description, for faults that no one rule is to blame for.
    pub origin: Origin,
    /// The place and the spelling of each call, for naming the rules in a fault.
    pub calls: Vec<(Origin, &'static str)>,
    pub equipment: Arc<Equipment>,
    pub layout: Layout,
    pub traits: Traits,
    pub stores: Stores,
    pub meta: Meta,
    pub start: Option<Eval<()>>,
    pub phases: Vec<Phase>,
    pub end: Option<Box<[EndRule]>>,
    /// Where each end rule was written, by the number in `Register::DecidingRule`.
    pub end_rules: Vec<Origin>,
    /// The games of a match, which has no other rules.
    pub subgames: Vec<Arc<dyn AsRef<Self> + Send + Sync>>,
    /// In a game of a match: scores it, judges the match, and gives the number of the next game.
    pub sequel: Option<Eval<i32>>,
    pub limit: LengthLimit,
    /// The moves of each kind of piece, from the site in `(from)`.
    pub pieces: Vec<Option<Eval<()>>>,
    /// Indexed by [`ThenId`]. Each generates the moves of a consequence and applies them.
    pub thens: Vec<Eval<()>>,
    /// Indexed by [`super::TemplateId`].
    pub templates: Vec<MoveTemplate>,
    /// The searches for a move that conditions refer to by number, since pieces' rules may lead back to them.
    pub searches: Vec<Eval<bool>>,
    /// Indexed by [`super::CustomId`].
    pub custom_actions: Vec<CustomAction>,
    /// The texts of proposals, votes and notes, which actions carry by number.
    pub messages: Vec<String>,
    /// The longest line that the rules look for on the board's own sites, for agents to work towards.
    pub longest_line: Option<(usize, Direction)>,
    pub tiers: Tiers,
}

impl Rules {
    /// Equipment with no rules yet.
    pub fn new(equipment: Arc<Equipment>) -> Self {
        Self {
            name: String::new(),
            origin: Origin::default(),
            calls: Vec::new(),
            longest_line: None,
            layout: Layout::new(&equipment),
            pieces: vec![None; equipment.pieces.len()],
            limit: LengthLimit::standard(equipment.players),
            equipment,
            traits: Traits::empty(),
            stores: Stores::default(),
            meta: Meta::default(),
            start: None,
            phases: Vec::new(),
            end: None,
            end_rules: Vec::new(),
            subgames: Vec::new(),
            sequel: None,
            thens: Vec::new(),
            templates: vec![MoveTemplate::default()],
            searches: Vec::new(),
            custom_actions: Vec::new(),
            messages: Vec::new(),
            tiers: Tiers::default(),
        }
    }

    /// Where a ludeme is first used, or else the whole description.
    #[cold]
    pub fn first_call(&self, spelling: &str) -> Origin {
        self.calls.iter().find(|call| call.1 == spelling).map_or(self.origin, |call| call.0)
    }

    /// An empty board, with the first player to move.
    pub fn empty_state(&self) -> State {
        State::new(&self.layout, self.has(Traits::STACKING), self.has(Traits::REPETITION))
    }

    #[inline(always)]
    pub fn template(&self, id: TemplateId) -> &MoveTemplate {
        &self.templates[id.0 as usize]
    }

    #[inline(always)]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }
}
