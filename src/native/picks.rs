//! Offers as sets of sites in the frame, and the draw among them.

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::{When, reads_of};
use super::turns::Exits;
use crate::compile::{Outline, PlanKernel, Start, Strides, TestKernel};
use crate::engine::{Cx, MakerId, Plan};
use crate::ir::{Comparison, IntOp, Reads, Region};
use crate::state::{Chance, Plane, Register};

/// Offers that need no branch.
enum Part {
    Strides(Strides),
    Sites(Region, MakerId),
    Empty(Vec<u64>, MakerId),
    /// From one site at most.
    Pair(Region, Region, MakerId),
}

/// How the sites of one set stand for moves.
#[derive(Clone, Copy)]
struct Set {
    maker: MakerId,
    base: i32,
    /// How far the start and the site that is passed are before the end. Otherwise the start is in the frame.
    shift: Option<(i32, i32)>,
}

impl Part {
    fn sets(&self) -> Vec<Set> {
        let set = |maker, word: usize| Set { maker, base: 64 * word as i32, shift: None };
        match self {
            Self::Strides(strides) => {
                let over = |over, by| if strides.hurdles.is_some() { by - over } else { 0 };
                let shifts = strides.shifts.iter().map(|shift| (shift.by, over(shift.over, shift.by)));
                shifts.map(|shift| Set { shift: Some(shift), ..set(strides.maker, 0) }).collect()
            }
            Self::Sites(_, maker) | Self::Pair(.., maker) => vec![set(*maker, 0)],
            Self::Empty(words, maker) => (0..words.len()).map(|word| set(*maker, word)).collect(),
        }
    }
}

fn has_plain_start(strides: &Strides) -> bool {
    matches!(&strides.start, Start::Plane(_))
        || matches!(&strides.start, Start::At(site) if matches!(site.op(), IntOp::Leaf(..)))
}

impl<'r> Emitter<'r> {
    fn parts(&mut self, plan: &Plan, parts: &mut Vec<Part>) -> Option<()> {
        let is_pure = |region: &Region| !region.reads().contains(Reads::EFFECTS);
        match plan.shape()? {
            PlanKernel::Sites(sites, maker) if is_pure(sites) => parts.push(Part::Sites(sites.clone(), *maker)),
            PlanKernel::Empty(words, maker) => parts.push(Part::Empty(words.clone(), *maker)),
            PlanKernel::Pairs(from, to, maker) if is_pure(from) => {
                parts.push(Part::Pair(from.clone(), to.clone(), *maker))
            }
            PlanKernel::Legs(walker) => {
                for outline in walker.outline(&mut self.scratch) {
                    match outline? {
                        Outline::Strides(strides) if strides.keeps_order && has_plain_start(&strides) => {
                            parts.push(Part::Strides(strides))
                        }
                        Outline::Strides(_) => return None,
                        Outline::Call(plan) => self.parts(&plan, parts)?,
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Draws one of a plan's moves and makes it, or goes to `none` if it has none.
    pub fn pick(&mut self, plan: &Plan, none: Label, exits: Exits) {
        if !self.inlining(|emitter| emitter.shaped_pick(plan, none, exits)) {
            self.jump(exits.interpret);
        }
    }

    fn shaped_pick(&mut self, plan: &Plan, none: Label, exits: Exits) -> Option<()> {
        match plan.shape()? {
            PlanKernel::Branch(test, yes, no) if !reads_of(test).contains(Reads::EFFECTS) => {
                let otherwise = self.label();
                self.test(test, When(false, otherwise));
                self.pick(yes, none, exits);
                self.place(otherwise);
                self.pick(no, none, exits);
            }
            PlanKernel::FirstOf(choices) => {
                for choice in choices {
                    let next = self.label();
                    self.pick(choice, next, exits);
                    self.place(next);
                }
                self.jump(none);
            }
            _ => {
                let mut parts = Vec::new();
                self.parts(plan, &mut parts)?;
                let sets: Vec<Set> = parts.iter().flat_map(Part::sets).collect();
                (sets.len() <= frame::SETS).then_some(())?;
                parts.iter().fold(0, |first, part| {
                    self.offer(part, first, exits.interpret);
                    first + part.sets().len() as i32
                });
                self.draw(&sets, none, exits);
            }
        }
        Some(())
    }

    fn offer(&mut self, part: &Part, first: i32, unusual: Label) {
        let (bits, start) = (frame::BITS + 8 * first, frame::STARTS + 4 * first);
        match part {
            Part::Strides(strides) => {
                self.stride(strides, |emitter, index| asm!(emitter; mov [rsp + bits + 8 * index], rax))
            }
            Part::Sites(sites, _) => {
                self.first_sites(sites, unusual);
                asm!(self; mov [rsp + bits], rax; mov eax, [rbx + register(Register::From)]; mov [rsp + start], eax);
            }
            Part::Empty(words, _) => {
                asm!(self; mov ecx, [rbx + register(Register::From)]);
                for (index, &word) in (0..).zip(words) {
                    asm!(self
                        ; mov rax, [r13 + self.plane(Plane::OCCUPIED) + 8 * index]; mov rdx, QWORD word as i64; andn rax, rax, rdx
                        ; mov [rsp + bits + 8 * index], rax; mov [rsp + start + 4 * index], ecx
                    );
                }
            }
            Part::Pair(from, to, _) => {
                let done = self.label();
                self.first_sites(from, unusual);
                asm!(self; blsr rcx, rax; jnz =>unusual; test rax, rax; jz =>done; tzcnt rax, rax; mov [rsp + start], eax);
                self.first_sites(to, unusual);
                asm!(self; =>done; mov [rsp + bits], rax);
            }
        }
    }

    /// Hands the ends of each shift to `take` in `rax`, with the flags set by them.
    fn stride(&mut self, strides: &Strides, mut take: impl FnMut(&mut Self, i32)) {
        match &strides.start {
            Start::At(site) => {
                self.number(site);
                asm!(self; xor ecx, ecx; cmp eax, 64; setb cl; shlx r8, rcx, rax);
            }
            Start::Plane(plane) => asm!(self; mov r8, [r13 + self.plane(*plane)]),
            Start::Given | Start::Unchanged => asm!(self; xor r8d, r8d),
        }
        self.mask(strides.lands);
        asm!(self; mov r9, rax);
        if let Some(hurdles) = strides.hurdles {
            self.mask(hurdles);
            asm!(self; mov r10, rax);
        }
        let right = |offset: i32| (-offset).rem_euclid(64) as i8;
        for (index, shift) in (0..).zip(&strides.shifts) {
            asm!(self; mov rax, QWORD shift.origins as i64; and rax, r8; rorx rax, rax, right(shift.over));
            if strides.hurdles.is_some() {
                asm!(self; and rax, r10; rorx rax, rax, right(shift.by - shift.over));
            }
            asm!(self; and rax, r9);
            take(self, index);
        }
    }

    /// Loads into `eax` the one of some numbers that belongs to the set in `rsi`.
    fn of_set(&mut self, values: Vec<i32>) {
        if values.iter().all(|&value| value == values[0]) {
            return asm!(self; mov eax, values[0]);
        }
        let table = self.keep_all(values);
        asm!(self; mov rax, QWORD table; mov eax, [rax + rsi * 4]);
    }

    fn draw(&mut self, sets: &[Set], none: Label, exits: Exits) {
        if sets.is_empty() {
            return self.jump(none);
        }
        self.draws += 1;
        let again = self.label();
        asm!(self; =>again; popcnt rcx, [rsp + frame::BITS]; xor esi, esi);
        for index in 1..sets.len() as i32 {
            asm!(self; mov [rsp + frame::BEFORE + 4 * index], ecx; popcnt rax, [rsp + frame::BITS + 8 * index]; add ecx, eax);
        }
        let ([step, mix], picks) = (Chance::PICK_CONSTANTS.map(|constant| constant as i64), Cx::PICKS as i32);
        asm!(self
            ; test ecx, ecx; jz =>none
            ; mov rax, QWORD step; add rax, [rbx + picks]; mov [rbx + picks], rax
            ; mov rdx, QWORD mix; xor rdx, rax; mul rdx; xor rax, rdx; mul rcx
        );
        for index in 1..sets.len() as i32 {
            asm!(self; cmp edx, [rsp + frame::BEFORE + 4 * index]; sbb esi, -1);
        }
        if sets.len() > 1 {
            asm!(self; sub edx, [rsp + rsi * 4 + frame::BEFORE]);
        }
        // The offer is struck at once, in case it proves to be no move.
        asm!(self
            ; mov rcx, [rsp + rsi * 8 + frame::BITS]; mov eax, 1; shlx rax, rax, rdx; pdep rax, rax, rcx
            ; tzcnt rbp, rax; xor rcx, rax; mov [rsp + rsi * 8 + frame::BITS], rcx
        );
        if sets.iter().any(|set| set.base != 0) {
            self.of_set(sets.iter().map(|set| set.base).collect());
            asm!(self; add ebp, eax);
        }
        let mut makers: Vec<MakerId> = sets.iter().map(|set| set.maker).collect();
        makers.dedup();
        for (place, &maker) in makers.iter().enumerate() {
            let (others, last) = (self.label(), sets.iter().rposition(|set| set.maker == maker).unwrap_or(0));
            if place + 1 < makers.len() {
                asm!(self; cmp esi, last as i32; ja =>others);
            }
            self.locate(sets, sets[last]);
            self.make(maker, again, exits);
            self.place(others);
        }
    }

    /// Puts the start of the drawn move, and the site that it passes, in the frame.
    fn locate(&mut self, sets: &[Set], like: Set) {
        let of_each =
            |part: fn((i32, i32)) -> i32| sets.iter().map(|set| set.shift.or(like.shift).map_or(0, part)).collect();
        if like.shift.is_none() {
            asm!(self; mov eax, [rsp + rsi * 4 + frame::STARTS]);
        } else {
            self.of_set(of_each(|(by, _)| -by));
            asm!(self; add eax, ebp);
        }
        asm!(self; mov [rsp + frame::FROM], eax);
        if like.shift.is_none_or(|(_, over)| over == 0) {
            return asm!(self; mov DWORD [rsp + frame::OVER], -1);
        }
        self.of_set(of_each(|(_, over)| -over));
        asm!(self; add eax, ebp; mov [rsp + frame::OVER], eax);
    }

    /// Goes to `found` if the plan plainly has a legal move.
    fn find(&mut self, plan: &Plan, found: Label) {
        self.inlining(|emitter| {
            match plan.shape()? {
                PlanKernel::Branch(test, yes, no) if (Reads::MOVER | Reads::NEXT | Reads::PREV).contains(reads_of(test)) => {
                    let (otherwise, done) = (emitter.label(), emitter.label());
                    emitter.test(test, When(false, otherwise));
                    emitter.find(yes, found);
                    asm!(emitter; jmp =>done; =>otherwise);
                    emitter.find(no, found);
                    emitter.place(done);
                }
                PlanKernel::Empty(words, maker) if emitter.rules.maker(*maker).is_sure(0) && !emitter.scratch.has_restrictions() => {
                    for (index, &word) in (0..).zip(words) {
                        let occupied = emitter.plane(Plane::OCCUPIED) + 8 * index;
                        asm!(emitter; mov rax, [r13 + occupied]; mov rdx, QWORD word as i64; andn rax, rax, rdx; jnz =>found);
                    }
                }
                PlanKernel::Legs(walker) => {
                    // The closure asks a rule that comes earlier, which may draw on chance, before it finds a later move.
                    for outline in walker.outline(&mut emitter.scratch).into_iter().map_while(|outline| outline) {
                        match outline {
                            Outline::Strides(strides) if strides.decides && has_plain_start(&strides) => {
                                asm!(emitter; xor r11d, r11d);
                                emitter.stride(&strides, |emitter, _| asm!(emitter; or r11, rax));
                                asm!(emitter; test r11, r11; jnz =>found);
                            }
                            Outline::Strides(_) => {}
                            Outline::Call(plan) => { emitter.find(&plan, found); break; }
                        }
                    }
                }
                _ => {}
            }
            Some(())
        });
    }

    /// Goes on if the next player plainly has a move, which it notes. Otherwise goes to `unsure`.
    pub fn find_move_of_next(&mut self, unsure: Label) {
        use Register::{Active, Mover, Moves, Next, Prev, Stalemated};
        let (everyone, mover, done) = (self.rules.equipment.all_players(), self.mover(), self.label());
        self.jump_when(Active, Comparison::Unequal, everyone.0 as i32, unsure);
        if self.rules.meta.swap {
            self.jump_when(Moves, Comparison::Equal, everyone.len() as i32 - 1, unsure);
        }
        self.with_spares(|emitter, [previous]| {
            for next in everyone.iter() {
                let (others, found, not_found) = (emitter.label(), emitter.label(), emitter.label());
                emitter.jump_when(Next, Comparison::Unequal, next.0, others);
                asm!(emitter; mov eax, [rbx + register(Prev)]; mov [rsp + previous], eax);
                for (name, player) in [(Mover, next), (Next, emitter.scratch.following(next)), (Prev, mover)] {
                    emitter.set(name, player.0);
                }
                emitter.moving(next, |emitter| {
                    emitter.by_phase(|emitter, phase| {
                        if let Some(TestKernel::Search(plan)) = phase.can_play.shape() {
                            emitter.find(plan, found);
                        }
                        emitter.jump(not_found);
                    });
                });
                for (label, onward) in [(not_found, unsure), (found, done)] {
                    asm!(emitter; =>label; mov eax, [rsp + previous]; mov [rbx + register(Prev)], eax);
                    emitter.set(Mover, mover.0);
                    emitter.set(Next, next.0);
                    if label == found {
                        asm!(emitter; and DWORD [rbx + register(Stalemated)], !(1 << next.0));
                    }
                    emitter.jump(onward);
                }
                emitter.place(others);
            }
        });
        asm!(self; jmp =>unsure; =>done);
    }
}
