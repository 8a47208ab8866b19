//! The draw of one candidate, and the way to the code that makes its move.

use std::mem::{discriminant, offset_of};

use super::code::{Emitter, Label, asm, frame};
use super::gathers::Edge;
use super::runtime;
use super::turns::Exits;
use crate::engine::{Cx, FastPath, Lot, Routine, RuntimeFlags, TemplateId};
use crate::ir::Plan;
use crate::state::{Chance, Plane};

/// One word of candidates in the frame.
#[derive(Clone, Copy)]
pub(super) struct Set<'p> {
    pub template: TemplateId,
    /// The site of the lowest bit.
    pub base: i32,
    pub bits: Bits<'p>,
    /// Which pieces move, if that is known.
    pub plane: Option<Plane>,
}

/// How the bits of a set stand for moves.
#[derive(Clone, Copy)]
pub(super) enum Bits<'p> {
    /// The ends of moves whose start is in the frame.
    Ends,
    /// The ends of moves whose start, and the site that they pass, lie so far before.
    Shifted {
        by: i32,
        over: i32,
    },
    Edges(&'p [Edge]),
}

impl Set<'_> {
    /// Whether the same code finds and makes the moves of both.
    fn is_like(&self, other: &Self) -> bool {
        (self.template, self.plane) == (other.template, other.plane)
            && discriminant(&self.bits) == discriminant(&other.bits)
    }
}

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

    /// Loads into `eax` the one of some numbers that belongs to the set in `rsi`. They are of the sets from `first` on.
    fn of_set(&mut self, first: i32, values: Vec<i32>) {
        if values.iter().all(|&value| value == values[0]) {
            return asm!(self; mov eax, values[0]);
        }
        let step = values[1] - values[0];
        if values.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return asm!(self; imul eax, esi, step; add eax, values[0] - first * step);
        }
        let table = self.keep_all(values);
        asm!(self; mov rax, QWORD table; mov eax, [rax + rsi * 4 - 4 * first]);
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

    /// False for a move on one site that is made without a question.
    pub fn needs_start(&self, template: TemplateId) -> bool {
        let is_plain =
            |fast_path: &FastPath| !fast_path.has_two_sites && !fast_path.asks && fast_path.direct.effect.is_none();
        !self.fast_path(template).is_some_and(is_plain) || self.needs_trial(template)
    }

    /// Turns the bit in `ebp` into the end of its move, and puts the start and the site that is passed in the frame.
    /// The set in `rsi` is one of a run of like ones, which begins with number `first`.
    fn locate(&mut self, run: &[Set<'_>], first: i32, starts: i32) {
        if run.iter().any(|set| set.base != 0) {
            self.of_set(first, run.iter().map(|set| set.base).collect());
            asm!(self; add ebp, eax);
        }
        let (mut back, mut edges) = ([Vec::new(), Vec::new()], Vec::new());
        for set in run {
            match set.bits {
                Bits::Ends => {}
                Bits::Shifted { by, over } => back.iter_mut().zip([-by, -over]).for_each(|(all, one)| all.push(one)),
                Bits::Edges(word) => edges.extend((0..64).map(|bit| word.get(bit).copied().unwrap_or_default())),
            }
        }
        match run[0].bits {
            Bits::Edges(_) => {
                let [from, to, between] = [offset_of!(Edge, from), offset_of!(Edge, to), offset_of!(Edge, between)];
                let word = 64 * size_of::<Edge>() as i32;
                let table = self.keep_all(edges) - i64::from(first * word);
                asm!(self
                    ; mov rax, QWORD table; imul ecx, esi, word; add rax, rcx
                    ; movsx ecx, BYTE [rax + rbp * 4 + from as i32]; mov [rsp + frame::FROM], ecx
                    ; movsx ecx, BYTE [rax + rbp * 4 + between as i32]; mov [rsp + frame::OVER], ecx
                    ; movsx ebp, BYTE [rax + rbp * 4 + to as i32]
                );
            }
            _ if !self.needs_start(run[0].template) => {}
            Bits::Ends => asm!(self
                ; mov eax, [rsp + rsi * 4 + starts]; mov [rsp + frame::FROM], eax; mov DWORD [rsp + frame::OVER], -1
            ),
            Bits::Shifted { over, .. } => {
                let [to_start, to_passed] = back;
                self.of_set(first, to_start);
                asm!(self; add eax, ebp; mov [rsp + frame::FROM], eax);
                if over == 0 {
                    return asm!(self; mov DWORD [rsp + frame::OVER], -1);
                }
                self.of_set(first, to_passed);
                asm!(self; add eax, ebp; mov [rsp + frame::OVER], eax);
            }
        }
    }
}
