//! The draw of one candidate, and the way to the code that makes its move.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame};
use super::runtime;
use super::sets::Set;
use super::turns::Exits;
use crate::engine::{Cx, Lot, Routine, RuntimeFlags};
use crate::ir::Plan;
use crate::state::{Chance, Plane};

/// The most kinds of move that are written out behind a plan that is called.
const MOST_TEMPLATES: usize = 32;
/// Among so few sets, conditional moves are quicker than loads that wait for the number of the set.
const SELECTED_SETS: i32 = 8;
/// Among more sets than this, the draw halves them first.
const SCANNED_SETS: i32 = 16;

fn lot(field: usize) -> i32 {
    (Cx::LOT + field) as i32
}

impl Emitter<'_> {
    /// Leaves the candidates and the draw to their closures.
    pub fn draw_by_call(&mut self, plan: &Plan, none: Label, exits: Exits) -> Option<()> {
        (self.routine == Routine::Playout).then_some(())?;
        let mut templates = self.program.templates_of(plan);
        templates.retain(|&id| self.fast_path(id).is_some());
        templates.truncate(MOST_TEMPLATES);
        self.draws += 1;
        let draw = self.label();
        let again = self.detour(move |emitter| asm!(emitter; xor esi, esi; jmp =>draw));
        let plan = self.keep(plan.code().clone());
        asm!(self; mov rsi, QWORD plan; =>draw; lea rdx, [rsp + frame::FROM]);
        self.call(runtime::draw as _);
        asm!(self; mov ebp, [rsp + frame::TO]);
        for template in templates {
            let others = self.label();
            asm!(self; cmp eax, template.0 as i32; jne =>others);
            self.make(template, again, exits);
            self.place(others);
        }
        let direct = self.label();
        asm!(self; cmp eax, runtime::NOTHING; je =>none; jg =>direct);
        self.go_on(exits);
        asm!(self; =>direct; mov esi, eax);
        self.make_by_call(again, exits);
        Some(())
    }

    pub fn draw(&mut self, sets: &[Set<'_>], none: Label, exits: Exits) {
        if sets.is_empty() {
            return self.jump(none);
        }
        self.draws += 1;
        let (again, bits) = (self.label(), frame::bits(sets.len()));
        asm!(self; =>again; popcnt rcx, [rsp + bits]; xor esi, esi);
        for index in 1..sets.len() as i32 {
            asm!(self; mov [rsp + frame::BEFORE + 4 * index], ecx; popcnt rax, [rsp + bits + 8 * index]; add ecx, eax);
        }
        asm!(self; test ecx, ecx; jz =>none);
        self.draw_rank();
        self.find_set(sets.len() as i32, bits);
        // The candidate is rejected at once, in case it proves to be no move.
        asm!(self
            ; mov eax, 1; shlx rax, rax, rdx; pdep rax, rax, rcx
            ; tzcnt rbp, rax; xor rcx, rax; mov [rsp + rsi * 8 + bits], rcx
        );
        let mut first = 0;
        for run in sets.chunk_by(Set::is_like) {
            let (others, next, template) = (self.label(), first + run.len() as i32, run[0].template);
            if next < sets.len() as i32 {
                asm!(self; cmp esi, next; jae =>others);
            }
            if self.routine == Routine::Lot {
                asm!(self; mov DWORD [rbx + lot(offset_of!(Lot, template))], template.0 as i32);
            }
            self.locate(run, first, frame::starts(sets.len()));
            let mut pieces = self.rules.equipment.piece_types().map(|(piece, _)| piece);
            self.likely_piece = pieces.find(|&piece| Some(Plane::piece(piece)) == run[0].plane);
            self.make(template, again, exits);
            self.likely_piece = None;
            self.place(others);
            first = next;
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
