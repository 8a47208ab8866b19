//! Candidates as sets of sites in the frame.

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::When;
use super::draws::Rest;
use super::gathers::{Lane, lanes};
use super::runtime;
use super::sets::{Meaning, Set};
use super::shifts::has_plain_start;
use super::turns::Exits;
use crate::engine::{Routine, TemplateId, Traits};
use crate::exec::{Origins, PatternSets, Prepared, ShiftMoves, Sweep, all_but, prepare};
use crate::ir::{Bool, BoolOp, Plan, PlanOp, Region, RegionOp};
use crate::state::{Plane, Register, SiteSet};

/// The most starts that are proposed in line with one set of ends.
const MOST_STARTS: usize = 4;

/// Some of the candidates of one draw.
enum Part {
    Shifts(Box<ShiftMoves>),
    Lanes(Box<ShiftMoves>, Vec<Lane>),
    Sweep(Box<(PatternSets, Sweep)>),
    Origins(Starts, TemplateId),
    Sites(Region, TemplateId),
    /// The same in so many words, by its closure.
    WideSites(Region, usize, TemplateId),
    Empty(Vec<u64>, TemplateId),
    Pairs(Starts, Region, TemplateId),
    /// The candidates if a test holds, and if it fails. None leaves the move to the turn loop.
    Branch(Bool, Option<Origins>, [Option<Vec<Part>>; 2]),
}

enum Starts {
    Sites(Region),
    Pieces(Origins),
}

impl Part {
    /// That of the pieces that move, if it is known.
    fn plane(&self) -> Option<Plane> {
        match self {
            Self::Shifts(shifts) | Self::Lanes(shifts, _) => shifts.sets.start.plane(),
            Self::Sweep(sweep) => sweep.0.start.plane(),
            Self::Origins(Starts::Pieces(origins), _) | Self::Pairs(Starts::Pieces(origins), ..) => Some(origins.plane),
            _ => None,
        }
    }
}

impl Starts {
    fn most(&self) -> usize {
        if let Self::Sites(region) = self { most_starts(region) } else { MOST_STARTS }
    }
}

fn most_starts(region: &Region) -> usize {
    match region.op() {
        RegionOp::Only(_) => 1,
        RegionOp::Const(sites) => sites.len().min(MOST_STARTS),
        RegionOp::Filter(sites, _) | RegionOp::Masked { plain: sites, .. } | RegionOp::Tabled(_, sites) => {
            most_starts(sites)
        }
        _ => MOST_STARTS,
    }
}

fn sets_of<'p>(parts: impl IntoIterator<Item = &'p Part>) -> Vec<Set<'p>> {
    let mut sets = Vec::new();
    for part in parts {
        let set =
            |template, word: usize, meaning| Set { template, base: 64 * word as i32, meaning, plane: part.plane() };
        match part {
            Part::Shifts(shifts) => {
                for meaning in
                    shifts.shifts.iter().map(|shift| Meaning::Shifted { by: shift.by, over: shift.label.over() })
                {
                    sets.extend((0..shifts.sets.words).map(|word| set(shifts.sets.template, word, meaning)));
                }
            }
            Part::Lanes(shifts, lanes) => {
                sets.extend(lanes.chunks(64).map(|lanes| set(shifts.sets.template, 0, Meaning::Lanes(lanes))));
            }
            Part::Sweep(sweep) => {
                let (PatternSets { template, words, .. }, sweep) = &**sweep;
                for label in sweep.fills.each.iter().map(|fill| sweep.label(*template, fill.by)) {
                    sets.extend((0..*words).map(|word| set(*template, word, Meaning::Swept(label))));
                }
            }
            Part::Origins(.., template) => sets.push(set(*template, 0, Meaning::Shifted { by: 0, over: 0 })),
            Part::Sites(_, template) => sets.push(set(*template, 0, Meaning::Ends)),
            &Part::WideSites(_, words, template) => {
                sets.extend((0..words).map(|word| set(template, word, Meaning::Ends)))
            }
            Part::Empty(words, template) => {
                sets.extend((0..words.len()).map(|word| set(*template, word, Meaning::Ends)))
            }
            Part::Pairs(from, _, template) => sets.extend(vec![set(*template, 0, Meaning::Ends); from.most()]),
            Part::Branch(.., sides) => sets.extend(sets_of(sides.iter().flatten().flatten())),
        }
    }
    sets
}

impl Emitter<'_> {
    /// Whether a region can be worked out ahead of its closure, and usually fits in a word.
    pub fn is_word(&self, region: &Region) -> bool {
        let bound = region.as_constant().map_or(self.rules.equipment.board().len(), SiteSet::bound);
        region.is_pure() && bound <= 64
    }

    fn parts(&mut self, plan: &Plan, given: Option<Origins>) -> Option<Vec<Part>> {
        let in_word = given.filter(|given| given.among >> 64 == 0);
        let words = (self.sites() as usize).div_ceil(64);
        Some(vec![match plan.op() {
            PlanOp::Origins(templates) if templates.len() == 1 => Part::Origins(Starts::Pieces(in_word?), templates[0]),
            PlanOp::Starts(sites, template) if self.is_word(sites) => {
                Part::Origins(Starts::Sites(sites.clone()), *template)
            }
            PlanOp::FromGiven(to, template) if self.is_word(to) => {
                Part::Pairs(Starts::Pieces(in_word?), to.clone(), *template)
            }
            PlanOp::Sites(sites, template) if self.is_word(sites) => Part::Sites(sites.clone(), *template),
            PlanOp::Sites(sites, template) if sites.is_pure() && words <= PlanOp::WIDEST_SET => {
                Part::WideSites(sites.clone(), words, *template)
            }
            PlanOp::EmptySites(among, template) => Part::Empty(among.words().collect(), *template),
            PlanOp::Pairs { from, to, varies: false, template } if self.is_word(from) && self.is_word(to) => {
                Part::Pairs(Starts::Sites(from.clone()), to.clone(), *template)
            }
            PlanOp::If(test, yes, no) if test.is_pure() => {
                let (yes, is_rare) = (self.parts(yes, given), matches!(test.op(), BoolOp::HasOtherSiteTypes));
                Part::Branch(
                    test.clone(),
                    given,
                    [if is_rare { None } else { Some(yes?) }, Some(self.parts(no, given)?)],
                )
            }
            PlanOp::Fused(fused) => {
                let generators = prepare(fused, &mut self.scratch, given).into_iter();
                let parts: Vec<_> = generators.map(|generator| self.parts_of(generator?)).collect::<Option<_>>()?;
                return Some(parts.into_iter().flatten().collect());
            }
            _ => return None,
        }])
    }

    fn parts_of(&mut self, generator: Prepared) -> Option<Vec<Part>> {
        Some(vec![match generator {
            Prepared::Shifts(shifts) if self.can_shift(&shifts) => match lanes(&shifts) {
                Some(lanes) => Part::Lanes(shifts, lanes),
                None => Part::Shifts(shifts),
            },
            Prepared::Sweep(sweep) if has_plain_start(&sweep.0) => Part::Sweep(sweep),
            Prepared::Shifts(_) | Prepared::Sweep(_) => return None,
            Prepared::Call(plan, given) => return self.parts(&plan, given),
        }])
    }

    /// The parts of a plan, or of as many of its first generators as can be written out, and a closure for the rest.
    fn leading_parts(&mut self, plan: &Plan) -> Option<(Vec<Part>, Option<Rest>)> {
        let (PlanOp::Fused(fused), Routine::Playout) = (plan.op(), self.routine) else {
            return Some((self.parts(plan, None)?, None));
        };
        let generators = prepare(fused, &mut self.scratch, None);
        let all = generators.len();
        let leading: Vec<_> = generators.into_iter().map_while(|generator| self.parts_of(generator?)).collect();
        let rest = match leading.len() {
            written if written == all => None,
            0 => return None,
            written => Some(Rest { propose: all_but(fused.clone(), written), whole: plan.clone() }),
        };
        Some((leading.into_iter().flatten().collect(), rest))
    }

    /// Draws one of a plan's moves and makes it, or goes to `none` if it has none.
    pub fn pick(&mut self, plan: &Plan, none: Label, exits: Exits) {
        let write = |emitter: &mut Self| {
            emitter.shaped_pick(plan, none, exits).or_else(|| emitter.draw_by_call(plan, none, exits))
        };
        if !self.inlining(write) {
            self.jump(exits.interpret);
        }
    }

    fn shaped_pick(&mut self, plan: &Plan, none: Label, exits: Exits) -> Option<()> {
        match plan.op() {
            PlanOp::If(test, yes, no) if test.is_pure() => {
                let otherwise = self.label();
                self.test(test, When(false, otherwise));
                self.pick(yes, none, exits);
                self.place(otherwise);
                self.pick(no, none, exits);
            }
            &PlanOp::Rolled { ref roll, ref next, pass } => {
                let plan = next.code().clone();
                let interpret = self.detour(move |emitter| {
                    asm!(emitter; lea rdx, [rsp + frame::FROM]; mov ecx, pass.0 as i32);
                    emitter.call_on(runtime::make_rolled as _, &plan);
                    emitter.go_on(exits);
                });
                let stuck = self.label();
                self.effect(roll);
                self.pick(next, stuck, Exits { interpret, ..exits });
                asm!(self; =>stuck; mov ebp, -1; mov [rsp + frame::FROM], ebp; mov [rsp + frame::OVER], ebp);
                self.make(pass, none, exits);
            }
            PlanOp::FirstOf { choices, outer, is_filtered: false } if self.may_try_in_turn(choices, *outer) => {
                for choice in choices {
                    let next = self.label();
                    self.pick(choice, next, exits);
                    self.place(next);
                }
                self.jump(none);
            }
            _ => {
                let (parts, rest) = self.leading_parts(plan)?;
                let sets = Some(sets_of(&parts)).filter(|sets| sets.len() <= frame::SETS)?;
                sets.iter().all(|set| self.can_draw(set)).then_some(())?;
                self.propose_each(&parts, sets.len(), 0, exits.interpret);
                self.draw(&sets, rest, none, exits);
            }
        }
        Some(())
    }

    /// Each candidate of all but the last must be sure to be a move. A later choice may hand the whole move back, and
    /// chance must not be asked twice.
    fn may_try_in_turn(&self, choices: &[Plan], outer: usize) -> bool {
        let mut templates = choices.iter().rev().skip(1).flat_map(|choice| self.program.templates_of(choice, None));
        !self.rules.has(Traits::CHANCE)
            && self.rules.equipment.dice.is_empty()
            && templates.all(|id| self.rules.template(id).is_sure(outer))
    }

    /// Writes some of the `sets` of a draw, from number `first` on.
    fn propose_each(&mut self, parts: &[Part], sets: usize, mut first: i32, unusual: Label) {
        for part in parts {
            self.propose(part, sets, first, unusual);
            first += sets_of([part]).len() as i32;
        }
    }

    /// Jumps if a test fails. One that is a piece's is not asked without the piece, since it might then be a fault.
    pub fn test_given(&mut self, test: &Bool, given: Option<Origins>, otherwise: Label) {
        if let Some(origins @ Origins { plane, among }) = given {
            self.origins(origins);
            if among >> 64 != 0 {
                asm!(self; mov rcx, QWORD (among >> 64) as i64; and rcx, [r13 + self.plane(plane) + 8]; or rax, rcx);
            }
            asm!(self; jz =>otherwise);
        }
        self.test(test, When(false, otherwise));
    }

    fn starts(&mut self, starts: &Starts, unusual: Label) {
        match starts {
            Starts::Sites(region) => self.first_sites(region, unusual),
            Starts::Pieces(origins) => self.origins(*origins),
        }
    }

    /// Leaves the first word of their sites in `rax`.
    fn origins(&mut self, Origins { plane, among }: Origins) {
        asm!(self; mov rax, QWORD among as i64; and rax, [r13 + self.plane(plane)]);
    }

    fn propose(&mut self, part: &Part, sets: usize, first: i32, unusual: Label) {
        let (bits, start) = (frame::bits(sets) + 8 * first, frame::starts(sets) + 4 * first);
        if let Part::Shifts(shifts) | Part::Lanes(shifts, _) = part {
            self.jump_if_few_origins(shifts, unusual);
        }
        let store = |emitter: &mut Self, index: i32| asm!(emitter; mov [rsp + bits + 8 * index], rax);
        match part {
            Part::Shifts(shifts) => self.shift_each(shifts, store),
            Part::Lanes(shifts, lanes) => self.gather_each(shifts, lanes, store),
            Part::Sweep(sweep) => self.sweep_each(sweep, unusual, store),
            Part::Origins(starts, _) => {
                self.starts(starts, unusual);
                asm!(self; mov [rsp + bits], rax);
            }
            Part::Sites(sites, _) => {
                self.first_sites(sites, unusual);
                asm!(self; mov [rsp + bits], rax; mov eax, [rbx + register(Register::From)]; mov [rsp + start], eax);
            }
            &Part::WideSites(ref sites, words, _) => {
                asm!(self; lea rdx, [rsp + bits]; mov ecx, words as i32);
                self.call_on(runtime::words as _, sites.code());
                asm!(self; test al, al; jz =>unusual; mov eax, [rbx + register(Register::From)]);
                (0..words as i32).for_each(|word| asm!(self; mov [rsp + start + 4 * word], eax));
            }
            Part::Empty(words, template) => {
                for (index, &word) in (0..).zip(words) {
                    asm!(self; mov rax, [r13 + self.plane(Plane::OCCUPIED) + 8 * index]);
                    if word == u64::MAX {
                        asm!(self; not rax)
                    } else {
                        asm!(self; mov rdx, QWORD word as i64; andn rax, rax, rdx)
                    }
                    asm!(self; mov [rsp + bits + 8 * index], rax);
                    if self.needs_start(*template) {
                        asm!(self; mov ecx, [rbx + register(Register::From)]; mov [rsp + start + 4 * index], ecx);
                    }
                }
            }
            Part::Pairs(from, to, _) => self.with_spares(|emitter, [starts]| {
                let found = emitter.label();
                emitter.starts(from, unusual);
                asm!(emitter; mov [rsp + starts], rax; test rax, rax; jz =>found);
                emitter.first_sites(to, unusual);
                asm!(emitter; =>found; mov rdx, [rsp + starts]);
                for index in 0..from.most() as i32 {
                    asm!(emitter
                        ; tzcnt rcx, rdx; cmovc rax, rdx; blsr rdx, rdx
                        ; mov [rsp + start + 4 * index], ecx; mov [rsp + bits + 8 * index], rax
                    );
                }
                asm!(emitter; test rdx, rdx; jnz =>unusual);
            }),
            Part::Branch(test, given, sides) => {
                let [yes, no] = sides.each_ref().map(|parts| sets_of(parts.iter().flatten()).len() as i32);
                let (otherwise, done) = (self.label(), self.label());
                self.test_given(test, *given, otherwise);
                for (parts, own, other, onward) in
                    [(&sides[0], 0, yes..yes + no, otherwise), (&sides[1], yes, 0..yes, done)]
                {
                    match parts {
                        Some(parts) => {
                            other.for_each(|index| asm!(self; mov QWORD [rsp + bits + 8 * index], 0));
                            self.propose_each(parts, sets, first + own, unusual);
                            self.jump(done);
                        }
                        None => self.jump(unusual),
                    }
                    self.place(onward);
                }
            }
        }
    }
}
