//! The moves that most games are made of, with their arguments. `exec::moves` defines what each does.

use super::{Bitboard, Bool, Consequence, Directions, Effect, Int, Ints, Moves, Op, Outline, Part, Reads, Region};
use crate::board::Direction;
use crate::equipment::TrackId;
use crate::source::Origin;
use crate::state::{Register, Space};

#[derive(Clone)]
pub enum SiteOrSites {
    Site(Int),
    Sites(Region),
}

impl SiteOrSites {
    pub fn reads(&self) -> Reads {
        match self {
            Self::Site(site) => site.reads(),
            Self::Sites(sites) => sites.reads(),
        }
    }

    pub fn as_site(&self) -> Option<&Int> {
        if let Self::Site(site) = self { Some(site) } else { None }
    }
}

impl Part for SiteOrSites {
    fn add_to(&self, out: &mut Outline, label: &'static str) {
        match self {
            Self::Site(site) => site.add_to(out, label),
            Self::Sites(sites) => sites.add_to(out, label),
        }
    }
}

/// Both ends are included.
#[derive(Clone)]
pub struct Range {
    pub min: Int,
    pub max: Int,
}

impl Part for Range {
    fn add_to(&self, out: &mut Outline, _: &'static str) {
        out.part("min", &self.min).part("max", &self.max);
    }
}

/// How a step, hop or slide takes a piece from one site to another.
#[derive(Clone, Copy, PartialEq)]
pub struct Carry {
    pub space: Space,
    /// Written `(move ...)`: a player's choice, and not just an effect.
    pub decision: bool,
    pub whole_stack: bool,
}

/// As in Ludii, `(from)` stays on a site that fails the condition of a `from` clause.
fn starting(out: &mut Outline, start: &Int, test: &Option<Bool>) {
    out.part("from", start).part("from-if", test);
    if test.is_some() && !start.is(Register::From) {
        out.writing(Reads::FROM);
    }
}

#[derive(Clone)]
pub struct Add {
    pub space: Space,
    pub decision: bool,
    pub pieces: Vec<Int>,
    pub state: Option<Int>,
    pub place: SiteOrSites,
    pub level: Option<Int>,
    pub test: Bool,
    pub count: Option<Int>,
    pub effect: Option<Effect>,
    /// Some piece of the game covers several cells.
    pub has_large: bool,
    /// Its moves take each consequence around it twice.
    pub echoes: bool,
    /// A consequence that neither echoes nor follows the addition of such a piece.
    pub own_then: Option<Consequence>,
    pub origin: Origin,
}

impl Add {
    /// Whether a move could tell which site came before it, which a side effect leaves in `(from)`.
    pub fn sees_earlier_sites(&self) -> bool {
        let numbers = self.state.iter().chain(&self.level).map(Int::reads);
        self.effect.is_some() && numbers.chain([self.test.reads()]).any(|reads| reads.contains(Reads::FROM))
    }
}

impl Op for Add {
    fn outline(&self, out: &mut Outline) {
        out.say("add").part("piece", &self.pieces).part("state", &self.state).part("to", &self.place);
        out.part("level", &self.level).part("if", &self.test).part("count", &self.count).part("apply", &self.effect);
        out.flag("echoing", self.echoes).part("then", &self.own_then);
    }
}

pub struct Remove {
    pub space: Space,
    pub decision: bool,
    pub place: SiteOrSites,
    pub level: Option<Int>,
    pub count: Option<Int>,
    /// Until the end of the turn.
    pub is_deferred: bool,
    pub origin: Origin,
}

impl Op for Remove {
    fn outline(&self, out: &mut Outline) {
        out.say("remove").flag("deferred", self.is_deferred).arg(&self.place);
        out.part("level", &self.level).part("count", &self.count);
    }
}

pub struct Select {
    pub spaces: [Space; 2],
    pub decision: bool,
    pub starts: Region,
    pub start_test: Bool,
    pub ends: Option<(Region, Bool)>,
    pub levels: [Option<Int>; 2],
    pub origin: Origin,
}

impl Op for Select {
    fn outline(&self, out: &mut Outline) {
        out.say("select").part("from", &self.starts).part("from-if", &self.start_test).part("level", &self.levels[..]);
        if let Some((ends, test)) = &self.ends {
            out.part("to", ends).part("if", test);
        }
    }
}

#[derive(Clone)]
pub struct Step {
    pub carry: Carry,
    pub start: Int,
    pub start_test: Option<Bool>,
    pub level: Option<Int>,
    pub directions: Directions,
    pub end_test: Bool,
    pub effect: Option<Effect>,
}

impl Op for Step {
    fn outline(&self, out: &mut Outline) {
        starting(out.say("step").arg(&self.directions), &self.start, &self.start_test);
        out.part("level", &self.level).part("if", &self.end_test).part("apply", &self.effect);
    }
}

#[derive(Clone)]
pub struct Leap {
    pub carry: Carry,
    pub start: Int,
    pub start_test: Option<Bool>,
    pub forward: Option<Bool>,
    pub ends: Region,
    pub end_test: Bool,
    pub effect: Option<Effect>,
}

impl Op for Leap {
    fn outline(&self, out: &mut Outline) {
        starting(out.say("leap"), &self.start, &self.start_test);
        out.part("forward", &self.forward)
            .part("to", &self.ends)
            .part("if", &self.end_test)
            .part("apply", &self.effect);
    }
}

#[derive(Clone)]
pub struct Hop {
    pub carry: Carry,
    pub start: Int,
    pub start_test: Option<Bool>,
    pub directions: Directions,
    /// How many sites may lie before a hurdle, in it and after it.
    pub before: Option<Int>,
    pub range: Option<Range>,
    pub after: Option<Int>,
    /// The range is one number, which is worked out once.
    pub is_exact: bool,
    /// Whether a site is part of a hurdle; with none, nothing is.
    pub is_hurdle: Option<Bool>,
    /// The same for the whole board, which spares the rays that have none.
    pub hurdles: Option<Bitboard>,
    pub is_open: Bool,
    /// With this, the only landing is the first site past the hurdle that is not open, if it passes.
    pub is_stop: Option<Bool>,
    pub at_hurdle: Option<Effect>,
    pub at_landing: Option<Effect>,
}

impl Op for Hop {
    fn outline(&self, out: &mut Outline) {
        out.say("hop").arg(&self.directions).part("from", &self.start).part("from-if", &self.start_test);
        out.part("before", &self.before).arg(&self.range).part("after", &self.after);
        out.part("over", &self.is_hurdle).part("hurdles", &self.hurdles).part("apply-over", &self.at_hurdle);
        out.part("if", &self.is_open).part("stop", &self.is_stop).part("apply", &self.at_landing);
    }
}

/// What a slide may cross and end on, and what it does there.
#[derive(Clone)]
pub struct SlideRule {
    pub carry: Carry,
    pub go: Bool,
    pub stop: Option<Bool>,
    /// A last condition on every end.
    pub accept: Option<Bool>,
    pub trail: Option<Int>,
    pub at_end: Option<Effect>,
    pub on_the_way: Option<Effect>,
}

#[derive(Clone)]
pub struct Slide {
    pub start: Int,
    pub start_test: Option<Bool>,
    pub level: Option<Int>,
    pub directions: Directions,
    pub range: Range,
    pub rule: SlideRule,
}

impl Op for Slide {
    fn outline(&self, out: &mut Outline) {
        let SlideRule { go, stop, accept, trail, at_end, on_the_way, .. } = &self.rule;
        starting(out.say("slide").arg(&self.directions), &self.start, &self.start_test);
        out.part("level", &self.level).arg(&self.range).part("through", go).part("stop", stop).part("if", accept);
        out.part("trail", trail).part("apply-over", on_the_way).part("apply", at_end);
    }
}

pub struct Shoot {
    pub space: Space,
    pub decision: bool,
    pub piece: Int,
    pub start: Int,
    pub direction: Direction,
    pub go: Bool,
}

impl Op for Shoot {
    fn outline(&self, out: &mut Outline) {
        out.say("shoot").note(self.direction).part("piece", &self.piece).part("from", &self.start);
        out.part("through", &self.go);
    }
}

/// A move from any site to any other.
#[derive(Clone)]
pub struct Transfer {
    pub spaces: [Space; 2],
    pub decision: bool,
    pub starts: SiteOrSites,
    pub start_test: Option<Bool>,
    pub from_level: Option<Int>,
    pub ends: SiteOrSites,
    pub end_test: Option<Bool>,
    pub to_level: Option<Int>,
    pub count: Option<Int>,
    pub copy: Option<Bool>,
    pub whole_stack: bool,
    /// Some piece of the game covers several cells.
    pub has_large: bool,
    pub rotations: Option<Ints>,
    /// Its [`Self::single_pair`] is found without a loop.
    pub is_direct: bool,
    pub effect: Option<Effect>,
    pub origin: Origin,
}

impl Transfer {
    /// Whether a pair of sites has one move at most.
    pub fn has_one_move_a_pair(&self) -> bool {
        !self.has_large && self.rotations.is_none()
    }

    pub fn has_levels(&self) -> bool {
        self.from_level.is_some() || self.to_level.is_some()
    }

    /// Its two sites, if it has one move at most and asks nothing before it looks for the end.
    pub fn single_pair(&self) -> Option<[&Int; 2]> {
        let is_plain = self.has_one_move_a_pair() && self.copy.is_none() && self.start_test.is_none();
        Some([self.starts.as_site()?, self.ends.as_site()?]).filter(|_| is_plain)
    }
}

impl Op for Transfer {
    fn outline(&self, out: &mut Outline) {
        out.say("transfer").flag("single", self.is_direct).flag("stack", self.whole_stack).part("from", &self.starts);
        out.part("from-if", &self.start_test).part("from-level", &self.from_level).part("to", &self.ends);
        out.part("if", &self.end_test).part("level", &self.to_level).part("count", &self.count);
        out.part("copy", &self.copy).part("rotations", &self.rotations).part("apply", &self.effect);
    }
}

#[derive(Clone)]
pub struct Sow {
    pub space: Space,
    pub start: Int,
    pub count: Int,
    pub owner: Option<Int>,
    /// The track for each owner, with that for none (-1) first.
    pub tracks: Vec<Option<TrackId>>,
    pub per_hole: Option<Int>,
    pub each_hole: Option<Moves>,
    pub skip: Option<Bool>,
    pub skips_start: bool,
    pub sows_start: Option<Bool>,
    /// One action serves each run of holes, where the definition has one for each seed.
    pub in_runs: bool,
    pub capture: Option<Capture>,
    pub origin: Origin,
}

/// What happens where the last seed lands.
#[derive(Clone)]
pub struct Capture {
    pub test: Bool,
    pub moves: Moves,
    pub may_have_consequences: bool,
    /// Writes the same moves, if they have none.
    pub write: Option<Effect>,
    pub onward: Option<Onward>,
}

/// While a condition holds, captures go on to the hole before, or to the hole after.
#[derive(Clone)]
pub enum Onward {
    Back(Bool),
    Forward(Bool),
}

impl Op for Sow {
    fn outline(&self, out: &mut Outline) {
        out.say("sow").flag("in-runs", self.in_runs).flag("skipping-start", self.skips_start).part("from", &self.start);
        out.part("count", &self.count).part("owner", &self.owner).part("per-hole", &self.per_hole);
        out.part("each-hole", &self.each_hole).part("skip", &self.skip).part("origin", &self.sows_start);
        let Some(Capture { test, moves, write, onward, .. }) = &self.capture else { return };
        out.part("if", test);
        match write {
            Some(write) => out.part("apply", write),
            None => out.part("apply", moves),
        };
        match onward {
            Some(Onward::Back(test)) => _ = out.part("backtracking", test),
            Some(Onward::Forward(test)) => _ = out.part("forward", test),
            None => {}
        }
    }
}

/// A capture by flanking.
#[derive(Clone)]
pub struct Custodial {
    pub space: Space,
    pub start: Int,
    pub direction: Direction,
    pub range: Option<Range>,
    pub is_flanked: Bool,
    pub is_flank: Bool,
    /// The sites that pass those two, or some more. They spare the rays that flank nothing.
    pub bitboards: Option<[Bitboard; 2]>,
    pub effect: Moves,
}

impl Op for Custodial {
    fn outline(&self, out: &mut Outline) {
        out.say("custodial").note(self.direction).part("from", &self.start).arg(&self.range);
        out.part("between", &self.is_flanked).part("to", &self.is_flank).part("apply", &self.effect);
        self.bitboards.iter().for_each(|both| _ = out.part("by", &both[..]));
    }
}
