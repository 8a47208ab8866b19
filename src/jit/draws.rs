//! The draw of one candidate, and the way to the code that makes its move.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame};
use super::runtime;
use super::turns::Exits;
use crate::engine::{Cx, FastPath, Lot, Routine, RuntimeFlags, TemplateId};
use crate::ir::Plan;
use crate::state::Chance;

/// How the sites of one set in the frame stand for moves.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub template: TemplateId,
    pub base: i32,
    /// How far the start and the site that is passed are before the end. Otherwise the start is in the frame.
    pub shift: Option<(i32, i32)>,
}

/// The most kinds of move that are written out behind a plan that is called.
const MOST_TEMPLATES: usize = 32;
/// Among more sets than this, the draw halves them first.
const SCANNED_SETS: i32 = 16;

fn lot(field: usize) -> i32 {
    (Cx::LOT + field) as i32
}

impl Emitter<'_> {
    /// Leaves the candidates and the draw to their closures. None if no move would be made in line either.
    pub fn draw_by_call(&mut self, plan: &Plan, none: Label, exits: Exits) -> Option<()> {
        (self.routine == Routine::Playout).then_some(())?;
        let mut templates = self.program.templates_of(plan);
        templates.retain(|&id| self.fast_path(id).is_some());
        (1..=MOST_TEMPLATES).contains(&templates.len()).then_some(())?;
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
        asm!(self; cmp eax, runtime::NOTHING; je =>none; cmp eax, runtime::PLAYED; je =>exits.dispatch; mov esi, eax);
        self.make_by_call(again, exits);
        Some(())
    }

    /// Loads into `eax` the one of some numbers that belongs to the set in `rsi`.
    fn of_set(&mut self, values: Vec<i32>) {
        if values.iter().all(|&value| value == values[0]) {
            return asm!(self; mov eax, values[0]);
        }
        if values.iter().zip(0..).all(|(&value, set)| value == set * values[1]) {
            return asm!(self; imul eax, esi, values[1]);
        }
        let table = self.keep_all(values);
        asm!(self; mov rax, QWORD table; mov eax, [rax + rsi * 4]);
    }

    pub fn draw(&mut self, sets: &[Set], none: Label, exits: Exits) {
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
        let mut left = sets.len() as i32;
        while left > SCANNED_SETS {
            asm!(self; lea eax, [rsi + left / 2]; cmp edx, [rsp + rax * 4 + frame::BEFORE]; cmovae esi, eax);
            left -= left / 2;
        }
        asm!(self; lea rax, [rsp + rsi * 4 + frame::BEFORE]);
        for index in 1..left {
            asm!(self; cmp edx, [rax + 4 * index]; sbb esi, -1);
        }
        if sets.len() > 1 {
            asm!(self; sub edx, [rsp + rsi * 4 + frame::BEFORE]);
        }
        // The candidate is rejected at once, in case it proves to be no move.
        asm!(self
            ; mov rcx, [rsp + rsi * 8 + bits]; mov eax, 1; shlx rax, rax, rdx; pdep rax, rax, rcx
            ; tzcnt rbp, rax; xor rcx, rax; mov [rsp + rsi * 8 + bits], rcx
        );
        if sets.iter().any(|set| set.base != 0) {
            self.of_set(sets.iter().map(|set| set.base).collect());
            asm!(self; add ebp, eax);
        }
        let mut templates: Vec<TemplateId> = sets.iter().map(|set| set.template).collect();
        templates.dedup();
        for (place, &template) in templates.iter().enumerate() {
            let (others, last) = (self.label(), sets.iter().rposition(|set| set.template == template).unwrap_or(0));
            if place + 1 < templates.len() {
                asm!(self; cmp esi, last as i32; ja =>others);
            }
            if self.routine == Routine::Lot {
                asm!(self; mov DWORD [rbx + lot(offset_of!(Lot, template))], template.0 as i32);
            }
            if self.needs_start(template) {
                self.locate(sets, sets[last]);
            }
            self.make(template, again, exits);
            self.place(others);
        }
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
    pub fn can_draw(&self, set: &Set) -> bool {
        let template = self.rules.template(set.template);
        self.routine == Routine::Playout
            || template.is_sure(0)
                && template.route().is_none()
                && self.fast_path(set.template).is_some()
                && !self.scratch.has_flag(RuntimeFlags::MOVE_FILTERS)
    }

    /// False for a move on one site that is made without a question.
    pub fn needs_start(&self, template: TemplateId) -> bool {
        let is_plain =
            |fast_path: &FastPath| !fast_path.has_two_sites && !fast_path.asks && fast_path.direct.effect.is_none();
        !self.fast_path(template).is_some_and(is_plain) || self.needs_trial(template)
    }

    /// Puts the start of the drawn move, and the site that it passes, in the frame.
    fn locate(&mut self, sets: &[Set], like: Set) {
        let of_each =
            |part: fn((i32, i32)) -> i32| sets.iter().map(|set| set.shift.or(like.shift).map_or(0, part)).collect();
        if like.shift.is_none() {
            asm!(self; mov eax, [rsp + rsi * 4 + frame::starts(sets.len())]);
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
}
