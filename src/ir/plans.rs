//! Plans: ways to propose moves as sets of sites, so that a playout makes one move and a search stops at the first.
//!
//! Within a loop over pieces, a plan is given the sites of all the pieces of one kind.

use std::sync::Arc;

use super::{
    Bitboard, Bool, Directions, Effect, Generator, Int, Intrinsic, Ints, Keep, Moves, Op, Outline, Part, Plan, Prepare,
    Region, SetFilter, Span,
};
use crate::engine::TemplateId;
use crate::equipment::{Piece, Player};
use crate::state::{SiteSet, Space};

/// What moves are wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// To list them all.
    List,
    /// To play one at random.
    Pick,
    /// To know whether the meta rules allow any.
    Any,
    /// To know whether one ends on the site that a search for threats is after.
    Reach,
}

#[derive(Clone)]
pub enum PlanOp {
    /// The definition: lists the moves, and proposes each.
    Listed(Moves, TemplateId),
    /// The sites of a region, as ends.
    Sites(Region, TemplateId),
    /// The empty sites of a fixed set.
    EmptySites(SiteSet, TemplateId),
    /// From each site of one region to those of another, which `varies` if it must be worked out for each.
    Pairs {
        from: Region,
        to: Region,
        varies: bool,
        template: TemplateId,
    },
    /// From each of the given sites to those of a region that is the same for all.
    FromGiven(Region, TemplateId),
    /// The given sites as starts, for each template.
    Origins(Vec<TemplateId>),
    /// The sites of a region, as starts.
    Starts(Region, TemplateId),
    /// The indices in the lists of the given pieces. `few` serves when there are too few for that to pay.
    IndexedPieces {
        template: TemplateId,
        indices: u64,
        few: Option<Plan>,
    },
    /// The indices in the lists for each site of a region.
    IndexedSites {
        sites: Region,
        template: TemplateId,
        indices: u64,
    },
    /// Generators, run as one loop over words.
    Fused(Arc<Fused>),
    /// Steps or hops on a board of any size. `few` serves when there are too few pieces for that to pay.
    WideShifts {
        pattern: Arc<MovePattern>,
        players: usize,
        few: Plan,
    },
    /// Slides on a board of any size.
    WideSlides(Arc<MovePattern>, Goal),
    RoamingHop(Arc<RoamingHop>),
    If(Bool, Plan, Plan),
    /// One plan for the given sites that pass a filter, and another for the rest.
    Split(SetFilter, Plan, Option<Plan>),
    /// A plan for one given site at a time, with `(from)` set to it.
    EachOrigin(Plan, Goal),
    /// A plan that is given one site.
    StartingAt(Int, Plan),
    /// A plan for each of some numbers, with `(value)` set to it. `listed` serves those that no label can carry.
    EachValue {
        values: Ints,
        plan: Plan,
        listed: Plan,
        goal: Goal,
    },
    /// The first choice that has a move, as seen from inside the `outer` outermost wrappers. If it `is_filtered`,
    /// a rule outside may still turn that move down.
    FirstOf {
        choices: Vec<Plan>,
        outer: usize,
        is_filtered: bool,
    },
    /// A plan for each kind of piece of a player, who stands in as the mover.
    EachKind {
        space: Space,
        among: SiteSet,
        player: Int,
        by_player: Arc<[Vec<PiecePlan>]>,
        goal: Goal,
    },
    /// The indices of the moves of the mover's pieces in stacks. A candidate goes from a stack's site to a level.
    EachLevel {
        space: Space,
        among: SiteSet,
        top_only: bool,
        by_player: Arc<[Vec<(Piece, MoveIndex)>]>,
    },
    /// Lists the moves of a plan, and proposes those that a filter of the list keeps.
    Best(Plan, Intrinsic<Keep>, TemplateId),
    /// Lists whole moves from the second parts that a plan gives, and proposes each.
    Prepared {
        list: Intrinsic<Prepare>,
        prior: Moves,
        next: Plan,
        wanted: Sample,
        template: TemplateId,
    },
    /// Every move starts with the same roll, so that is made first and only once. `pass` is the last resort.
    Rolled {
        roll: Effect,
        next: Plan,
        pass: TemplateId,
    },
}

impl PlanOp {
    /// The most words in a set of sites that is proposed or counted word by word, as `EmptySites` are.
    pub const WIDEST_SET: usize = 6;
}

impl Plan {
    pub fn is_nothing(&self) -> bool {
        matches!(self.op(), PlanOp::Fused(fused) if fused.generators.is_empty())
    }
}

/// Which of the moves of a plan are listed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    All,
    /// One at random. There are no other moves to pick from.
    One,
    /// One at random, as many times as there are moves, which keeps the choice between it and others uniform.
    Weighted,
}

/// How the moves of one piece or site are proposed by their indices in its list, which is worked out only if one is
/// drawn. An index past the end of the list is no move. Every move has one index, so the choice stays uniform.
#[derive(Clone)]
pub enum MoveIndex {
    /// A template for each index. A candidate's site goes to a register.
    Few(Vec<TemplateId>),
    /// The indices, as bits. The number of a candidate's word goes to the register.
    Many(TemplateId, u64),
}

pub struct Fused {
    pub generators: Vec<Generator>,
    pub goal: Goal,
    pub players: usize,
}

pub struct PiecePlan {
    pub piece: Piece,
    pub plan: Plan,
    /// In a search for threats, where the piece could ever move.
    pub spans: Option<Arc<[Span]>>,
}

/// One kind of move.
#[derive(Clone)]
pub struct GeneratorOp {
    pub source: Source,
    pub generation: Generation,
    /// Conditions on the mover and on `(from)` alone.
    pub guards: Vec<Bool>,
    /// In a search for threats, where the piece could ever move.
    pub spans: Option<Arc<[Span]>>,
    /// One more than the highest site that it deals in.
    pub bound: usize,
}

impl GeneratorOp {
    pub fn calling(plan: Plan) -> Self {
        Self {
            source: Source::Unchanged,
            generation: Generation::Call(plan),
            guards: Vec::new(),
            spans: None,
            bound: 0,
        }
    }
}

/// Where the moves of a generator start.
#[derive(Clone)]
pub enum Source {
    /// It takes the given sites as they are, even if there are none.
    Unchanged,
    Given,
    At(Int),
    /// At each piece of a kind on some sites, when a player is the mover.
    Pieces(Player, Piece, SiteSet),
}

#[derive(Clone)]
pub enum Generation {
    Pattern(Arc<MovePattern>),
    Call(Plan),
}

/// Moves along the board, for many pieces at once.
pub struct MovePattern {
    pub space: Space,
    pub piece: Option<Piece>,
    /// The sites that it may start from, pass and end on.
    pub domain: SiteSet,
    pub geometry: Geometry,
    /// Where it may end; for a slide, the sites that stop it.
    pub lands: Option<SiteTest>,
    pub template: TemplateId,
}

pub enum Geometry {
    Steps(Directions),
    /// To a region that depends on `(from)` and the mover alone; perhaps if a site that the two ends decide passes.
    Leaps(Region, Option<(Int, SiteTest)>),
    /// Over a site that passes.
    Hops(Directions, SiteTest),
    /// The same, across the sites where it may land. With `stops`, it ends on one of those instead.
    FarHops {
        directions: Directions,
        gaps: Gaps,
        over: SiteTest,
        stops: Option<SiteTest>,
    },
    /// Across the sites that pass.
    Slides(Directions, Lengths, SiteTest),
}

/// How many sites may lie between a hurdle and each end of a hop.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gaps {
    pub before: usize,
    /// How many sites the hurdle may have besides its first. With any, a candidate is a place in its piece's list.
    pub further: usize,
    pub after: usize,
}

#[derive(Clone, Copy)]
pub struct Lengths {
    /// How many sites are too close to end on.
    pub skipped: usize,
    pub max: usize,
}

/// A test that is cheap for the whole board, and reads no other site of the move.
#[derive(Clone)]
pub struct SiteTest {
    pub filter: SetFilter,
    /// For a small board, where the filter is no mask.
    pub bits: Option<Bitboard>,
}

impl Part for SiteTest {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        out.part(label, &self.filter).part(label, &self.bits);
    }
}

/// Hops from one site, in directions that have to be worked out each time.
pub struct RoamingHop {
    pub space: Space,
    pub start: Int,
    pub directions: Directions,
    pub hurdles: Bitboard,
    pub lands: Bitboard,
    pub template: TemplateId,
}

impl Op for PlanOp {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Listed(moves, template) => _ = out.say("listed").template(*template).arg(moves),
            Self::Sites(sites, template) => _ = out.say("to-sites").template(*template).arg(sites),
            Self::EmptySites(among, template) => _ = out.say("to-empty-sites").sites(among).template(*template),
            Self::Pairs { from, to, template, .. } => _ = out.say("pairs").template(*template).arg(from).arg(to),
            Self::FromGiven(ends, template) => _ = out.say("from-given").template(*template).arg(ends),
            Self::Origins(templates) => _ = templates.iter().fold(out.say("origins"), |out, &id| out.template(id)),
            Self::Starts(sites, template) => _ = out.say("from-sites").template(*template).arg(sites),
            Self::IndexedPieces { template, indices, few } => {
                out.say("indices").say(indices.count_ones()).template(*template).part("few", few);
            }
            Self::IndexedSites { sites, template, indices } => {
                out.say("indices").say(indices.count_ones()).template(*template).part("each", sites);
            }
            Self::Fused(fused) => _ = out.say("fused").arg(&fused.generators),
            Self::WideShifts { pattern, few, .. } => {
                pattern.outline(out.say("wide"));
                out.part("few", few);
            }
            Self::WideSlides(pattern, _) => pattern.outline(out.say("wide")),
            Self::RoamingHop(hop) => {
                out.say("roaming-hop").template(hop.template).arg(&hop.directions).part("from", &hop.start);
                out.part("over", &hop.hurdles).part("to", &hop.lands);
            }
            Self::If(test, yes, no) => _ = out.say("if").arg(test).arg(yes).arg(no),
            Self::Split(filter, yes, no) => _ = out.say("split").arg(filter).arg(yes).arg(no),
            Self::EachOrigin(plan, _) => _ = out.say("each-origin").arg(plan),
            Self::StartingAt(site, plan) => _ = out.say("starting-at").arg(site).arg(plan),
            Self::EachValue { values, plan, listed, .. } => {
                out.say("each-value").arg(values).arg(plan).part("or", listed);
            }
            Self::FirstOf { choices, .. } => _ = out.say("first-of").arg(choices),
            Self::EachKind { player, by_player, .. } => {
                out.say("each-kind").part("of", player);
                by_player.iter().flatten().for_each(|kind| _ = out.say(kind.piece.number()).arg(&kind.plan));
            }
            Self::EachLevel { by_player, .. } => {
                out.say("each-level");
                for (_, index) in by_player.iter().flatten() {
                    match index {
                        MoveIndex::Few(templates) => templates.iter().for_each(|&id| _ = out.template(id)),
                        MoveIndex::Many(template, _) => _ = out.template(*template),
                    }
                }
            }
            Self::Best(plan, keep, template) => keep.outline(out.say("best").template(*template).arg(plan)),
            Self::Prepared { list, prior, next, wanted, template } => {
                list.outline(out.note(wanted).template(*template).arg(prior).part("next", next));
            }
            Self::Rolled { roll, next, pass } => _ = out.say("rolled").template(*pass).arg(roll).arg(next),
        }
    }
}

impl Op for GeneratorOp {
    fn outline(&self, out: &mut Outline) {
        match &self.source {
            Source::Unchanged => out.say("generator"),
            Source::Given => out.say("given-sites"),
            Source::At(site) => out.say("one-site").arg(site),
            Source::Pieces(player, piece, _) => {
                out.say(format_args!("piece {} for player {}", piece.number(), player.0))
            }
        };
        out.part("guard", &self.guards);
        match &self.generation {
            Generation::Pattern(pattern) => pattern.outline(out),
            Generation::Call(plan) => _ = out.arg(plan),
        }
    }
}

impl Op for MovePattern {
    fn outline(&self, out: &mut Outline) {
        match &self.geometry {
            Geometry::Steps(directions) => out.say("shifts").arg(directions),
            Geometry::Leaps(ends, None) => out.say("leaps").arg(ends),
            Geometry::Leaps(ends, Some((site, test))) => {
                out.say("leaps").arg(ends).part("past", site).part("over", test)
            }
            Geometry::Hops(directions, over) => out.say("hops").arg(directions).part("over", over),
            Geometry::FarHops { directions, over, stops, .. } => {
                out.say("far-hops").arg(directions).part("over", over).part("stop", stops)
            }
            Geometry::Slides(directions, _, open) => out.say("rays").arg(directions).part("through", open),
        };
        out.template(self.template).part("to", &self.lands);
    }
}
