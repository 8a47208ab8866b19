//! The draw of one candidate, and the way to the code that makes its move.

use std::mem::offset_of;
use std::ops::Range;

use super::code::{Emitter, Label, asm, frame};
use super::runtime;
use super::sets::Set;
use super::turns::Exits;
use crate::engine::{Cx, Generate, Lot, Routine, RuntimeFlags, TemplateId};
use crate::ir::{Comparison, Plan};
use crate::state::{Chance, Plane};

/// The most kinds of move that are written out behind a plan that is called.
const MOST_TEMPLATES: usize = 32;
/// Among so few sets, conditional moves are quicker than loads that wait for the number of the set.
const SELECTED_SETS: i32 = 8;
/// Among more sets than this, the draw halves them first.
const SCANNED_SETS: i32 = 16;

/// Up to so many ways on are chosen among by comparisons, and more by a table.
const COMPARED_WAYS: usize = 6;

/// The candidates of a draw that are left to a closure. They come after those in the frame.
pub(super) struct Rest {
    pub propose: Generate,
    pub whole: Plan,
}

fn lot(field: usize) -> i32 {
    (Cx::LOT + field) as i32
}

impl Emitter<'_> {
    /// Leaves the candidates and the draw to their closures.
    pub fn draw_by_call(&mut self, plan: &Plan, none: Label, exits: Exits) -> Option<()> {
        (self.routine == Routine::Playout).then_some(())?;
        self.draws += 1;
        let draw = self.label();
        let again = self.detour(move |emitter| asm!(emitter; xor esi, esi; jmp =>draw));
        let propose = self.keep(plan.code().clone());
        asm!(self; mov rsi, QWORD propose; =>draw; lea rdx, [rsp + frame::FROM]);
        self.call(runtime::draw as _);
        self.make_taken(plan, &[], [none, again], exits);
        Some(())
    }

    /// Follows a step of the runtime that has taken one of a plan's candidates, though none of those in some sets.
    fn make_taken(&mut self, plan: &Plan, sets: &[Set<'_>], [nothing, again]: [Label; 2], exits: Exits) {
        let mut templates = self.program.templates_of(plan, Some(self.mover()));
        templates.retain(|&id| self.fast_path(id).is_some() && sets.iter().all(|set| set.template != id));
        templates.truncate(MOST_TEMPLATES);
        let (ways, others): (Vec<(TemplateId, Label)>, _) =
            (templates.into_iter().map(|id| (id, self.label())).collect(), self.label());
        asm!(self; mov ebp, [rsp + frame::TO]; mov esi, eax);
        self.switch(&Vec::from_iter(ways.iter().map(|&(id, way)| (id.0 as i32..id.0 as i32 + 1, way))), Some(others));
        for (template, way) in ways {
            self.place(way);
            self.make(template, again, exits);
        }
        let direct = self.label();
        asm!(self; =>others; mov eax, esi; cmp eax, runtime::NOTHING; je =>nothing; jg =>direct);
        self.go_on(exits);
        self.place(direct);
        self.make_by_call(again, exits);
    }

    /// Goes the way of the range that `esi` is in. The ranges rise, and the first way must be written next. Without
    /// `others` they leave no gap, and hold every number that it can be.
    fn switch(&mut self, ways: &[(Range<i32>, Label)], others: Option<Label>) {
        let [(first, _), ..] = ways else { return };
        let numbers = first.start..ways[ways.len() - 1].0.end;
        if ways.len() <= COMPARED_WAYS || numbers.len() > frame::SETS {
            for (range, way) in ways[1..].iter().rev() {
                asm!(self; cmp esi, range.start);
                self.jump_if(if others.is_some() { Comparison::Equal } else { Comparison::AtLeast }, *way);
            }
            return others.into_iter().for_each(|others| asm!(self; cmp esi, first.start; jne =>others));
        }
        let table = self.label();
        asm!(self; lea eax, [rsi - numbers.start]);
        others.into_iter().for_each(|others| asm!(self; cmp eax, numbers.len() as i32; jae =>others));
        // Each jump of the table takes five bytes.
        asm!(self; lea rcx, [=>table]; lea eax, [rax + rax * 4]; add rcx, rax; jmp rcx; =>table);
        for number in numbers {
            let way = ways.iter().find(|(range, _)| range.contains(&number)).map(|&(_, way)| way);
            way.or(others).into_iter().for_each(|way| self.jump(way));
        }
    }

    pub fn draw(&mut self, sets: &[Set<'_>], rest: Option<Rest>, none: Label, exits: Exits) {
        self.draws += usize::from(!sets.is_empty());
        let (again, bits, last) = (self.label(), frame::bits(sets.len()), frame::BEFORE + 4 * sets.len() as i32);
        let (propose, from_rest) = (self.label(), self.label());
        if let Some(rest) = &rest {
            let closure = self.keep(rest.propose.clone());
            asm!(self; mov rsi, QWORD closure; =>propose);
            self.call(runtime::propose as _);
            asm!(self; mov [rsp + frame::REST], eax);
        }
        asm!(self; =>again; xor esi, esi);
        if sets.is_empty() {
            asm!(self; xor ecx, ecx)
        } else {
            asm!(self; popcnt rcx, [rsp + bits])
        }
        for index in 1..sets.len() as i32 {
            asm!(self; mov [rsp + frame::BEFORE + 4 * index], ecx; popcnt rax, [rsp + bits + 8 * index]; add ecx, eax);
        }
        rest.is_some().then(|| asm!(self; mov [rsp + last], ecx; add ecx, [rsp + frame::REST]));
        // Whichever instruction last wrote the count has set the zero flag.
        asm!(self; jz =>none);
        self.draw_rank();
        rest.is_some().then(|| asm!(self; cmp edx, [rsp + last]; jae =>from_rest));
        self.take_from_frame(sets, again, exits);
        let Some(rest) = rest else { return };
        let reject = self.detour(move |emitter| asm!(emitter; xor esi, esi; jmp =>propose));
        asm!(self; =>from_rest; sub edx, [rsp + last]; mov esi, edx; lea rdx, [rsp + frame::FROM]);
        self.call(runtime::take as _);
        self.make_taken(&rest.whole, sets, [reject; 2], exits);
    }

    /// Makes the move whose rank is in `edx`.
    fn take_from_frame(&mut self, sets: &[Set<'_>], again: Label, exits: Exits) {
        let bits = frame::bits(sets.len());
        self.find_set(sets.len() as i32, bits);
        // The candidate is rejected at once, in case it proves to be no move.
        asm!(self
            ; mov eax, 1; shlx rax, rax, rdx; pdep rax, rax, rcx
            ; tzcnt rbp, rax; xor rcx, rax; mov [rsp + rsi * 8 + bits], rcx
        );
        let (mut ways, runs) = (Vec::<(Range<i32>, Label)>::new(), Vec::from_iter(sets.chunk_by(Set::is_like)));
        for run in &runs {
            let first = ways.last().map_or(0, |(range, _)| range.end);
            ways.push((first..first + run.len() as i32, self.label()));
        }
        self.switch(&ways, None);
        for (run, (Range { start: first, .. }, way)) in runs.into_iter().zip(ways) {
            let template = run[0].template;
            self.place(way);
            if self.routine == Routine::Lot {
                asm!(self; mov DWORD [rbx + lot(offset_of!(Lot, template))], template.0 as i32);
            }
            self.locate(run, first, frame::starts(sets.len()));
            let mut pieces = self.rules.equipment.piece_types().map(|(piece, _)| piece);
            self.likely_piece = pieces.find(|&piece| Some(Plane::piece(piece)) == run[0].plane);
            self.make(template, again, exits);
            self.likely_piece = None;
        }
    }

    /// Turns the rank in `edx` into one within a set, whose number it adds to `esi` and whose bits it puts in `rcx`.
    fn find_set(&mut self, sets: i32, bits: i32) {
        if sets <= SELECTED_SETS {
            asm!(self; mov rcx, [rsp + bits]; mov edi, edx);
            for index in 1..sets {
                asm!(self
                    ; mov eax, edi; sub eax, [rsp + frame::BEFORE + 4 * index]
                    ; cmovae edx, eax; cmovae rcx, [rsp + bits + 8 * index]; sbb esi, -1
                );
            }
            return;
        }
        let mut left = sets;
        while left > SCANNED_SETS {
            asm!(self; lea eax, [rsi + left / 2]; cmp edx, [rsp + rax * 4 + frame::BEFORE]; cmovae esi, eax);
            left -= left / 2;
        }
        asm!(self; lea rax, [rsp + rsi * 4 + frame::BEFORE]);
        for index in 1..left {
            asm!(self; cmp edx, [rax + 4 * index]; sbb esi, -1);
        }
        asm!(self; sub edx, [rsp + rsi * 4 + frame::BEFORE]; mov rcx, [rsp + rsi * 8 + bits]);
    }

    /// Puts a number below `rcx` in `rdx`.
    fn draw_rank(&mut self) {
        let ([step, mix], picks) = (Chance::PICK_CONSTANTS.map(|constant| constant as i64), Cx::PICKS as i32);
        match self.routine {
            Routine::Playout => asm!(self
                ; mov rax, QWORD step; add rax, [rbx + picks]; mov [rbx + picks], rax
                ; mov rdx, QWORD mix; xor rdx, rax; mul rdx; xor rax, rdx
            ),
            Routine::Lot => asm!(self
                ; mov [rbx + lot(offset_of!(Lot, legal))], ecx; mov rax, [rbx + lot(offset_of!(Lot, fraction))]
            ),
        }
        asm!(self; mul rcx);
    }

    /// A lot must count the legal moves, so each of its candidates has to be one.
    pub fn can_draw(&self, set: &Set<'_>) -> bool {
        let template = self.rules.template(set.template);
        self.routine == Routine::Playout
            || template.is_sure(0)
                && template.route().is_none()
                && self.fast_path(set.template).is_some()
                && !self.scratch.has_flag(RuntimeFlags::MOVE_FILTERS)
    }
}
