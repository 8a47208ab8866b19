//! Steps and hops of many pieces at once, as shifts of one word or two.
//!
//! The origins are in `r8` and `rdi`, the landings in `r9` and `rsi`, and the hurdles in `r10` and `rdx`.

use super::code::{Emitter, Label, asm};
use crate::bitboard::Mask;
use crate::engine::Routine;
use crate::exec::{Shift, ShiftMoves, Start};
use crate::ir::IntOp;

pub(super) fn has_plain_start(shifts: &ShiftMoves) -> bool {
    matches!(&shifts.start, Start::Plane(_))
        || matches!(&shifts.start, Start::At(site) if matches!(site.op(), IntOp::Leaf(..)))
}

impl Emitter<'_> {
    /// Whether shifts propose the moves in the interpreter's order. For a lot it is enough that they usually do.
    pub fn can_shift(&self, shifts: &ShiftMoves) -> bool {
        let usually_do = self.routine == Routine::Lot && matches!(shifts.start, Start::Plane(_));
        has_plain_start(shifts) && (shifts.fewest_shifted == 0 || usually_do)
    }

    /// Jumps where they might not.
    pub fn jump_if_few_origins(&mut self, shifts: &ShiftMoves, label: Label) {
        let (&Start::Plane(plane), fewest @ 1..) = (&shifts.start, shifts.fewest_shifted) else { return };
        let origins = shifts.shifts.iter().fold(0, |origins, shift| origins | shift.origins);
        asm!(self; xor ecx, ecx);
        for word in 0..shifts.words as i32 {
            asm!(self
                ; mov rax, QWORD (origins >> (64 * word)) as i64; and rax, [r13 + self.plane(plane) + 8 * word]
                ; popcnt rax, rax; add ecx, eax
            );
        }
        asm!(self; cmp ecx, fewest as i32; jb =>label);
    }

    /// Hands each word of the ends of each shift to `take` in `rax`, with its number. `take` may use `r11`.
    pub fn shift_each(&mut self, shifts: &ShiftMoves, mut take: impl FnMut(&mut Self, i32)) {
        let is_wide = shifts.words == 2;
        self.load_shifts(shifts, is_wide);
        for (index, shift) in (0..).zip(&shifts.shifts) {
            asm!(self; mov rax, QWORD shift.origins as i64; and rax, r8);
            is_wide.then(|| asm!(self; mov rcx, QWORD (shift.origins >> 64) as i64; and rcx, rdi));
            self.displace(shift.over, is_wide);
            if shifts.hurdles.is_some() {
                asm!(self; and rax, r10);
                is_wide.then(|| asm!(self; and rcx, rdx));
                self.displace(shift.by - shift.over, is_wide);
            }
            asm!(self; and rax, r9);
            take(self, shifts.words as i32 * index);
            if is_wide {
                asm!(self; mov rax, rcx; and rax, rsi);
                take(self, 2 * index + 1);
            }
        }
    }

    /// Whether [`Self::shift_by_fours`] applies, and is the quicker.
    pub fn has_many_shifts(shifts: &ShiftMoves) -> bool {
        shifts.words == 1 && shifts.shifts.len() > 8
    }

    /// Hands the ends of four shifts at a time to `take` in `ymm0`, with the number of the first. Those past the last
    /// are empty. `take` may use `ymm5`, and `vzeroupper` must follow.
    pub fn shift_by_fours(&mut self, shifts: &ShiftMoves, mut take: impl FnMut(&mut Self, i32)) {
        let turn = |offset: i32| [offset.rem_euclid(64) as u64, (-offset).rem_euclid(64) as u64];
        let columns = |shift: &Shift<u128>| {
            let ([over_up, over_down], [up, down]) = (turn(shift.over), turn(shift.by - shift.over));
            [shift.origins as u64, over_up, over_down, up, down]
        };
        let table = shifts.shifts.chunks(4).map(|shifts| -> [[u64; 4]; 5] {
            std::array::from_fn(|row| {
                std::array::from_fn(|lane| shifts.get(lane).map_or(0, |shift| columns(shift)[row]))
            })
        });
        let table = self.keep_all(table.collect());
        self.load_shifts(shifts, false);
        asm!(self
            ; mov rax, QWORD table
            ; vmovq xmm2, r8; vpbroadcastq ymm2, xmm2; vmovq xmm3, r9; vpbroadcastq ymm3, xmm3
        );
        shifts.hurdles.is_some().then(|| asm!(self; vmovq xmm4, r10; vpbroadcastq ymm4, xmm4));
        for first in (0..shifts.shifts.len() as i32).step_by(4) {
            let row = |index: i32| 40 * first + 32 * index;
            let rotate = |emitter: &mut Self, up: i32| {
                asm!(emitter; vpsllvq ymm1, ymm0, [rax + row(up)]; vpsrlvq ymm0, ymm0, [rax + row(up + 1)]; vpor ymm0, ymm0, ymm1);
            };
            asm!(self; vpand ymm0, ymm2, [rax + row(0)]);
            rotate(self, 1);
            if shifts.hurdles.is_some() {
                asm!(self; vpand ymm0, ymm0, ymm4);
                rotate(self, 3);
            }
            asm!(self; vpand ymm0, ymm0, ymm3);
            take(self, first);
        }
    }

    fn load_shifts(&mut self, shifts: &ShiftMoves, is_wide: bool) {
        match &shifts.start {
            Start::At(site) => {
                self.number(site);
                asm!(self; xor ecx, ecx; cmp eax, 64; setb cl; shlx r8, rcx, rax);
                is_wide.then(|| asm!(self; sub eax, 64; cmp eax, 64; setb cl; shlx rdi, rcx, rax));
            }
            &Start::Plane(plane) => {
                asm!(self; mov r8, [r13 + self.plane(plane)]);
                is_wide.then(|| asm!(self; mov rdi, [r13 + self.plane(plane) + 8]));
            }
            Start::Given | Start::Unchanged => asm!(self; xor r8d, r8d; xor edi, edi),
        }
        let word = |emitter: &mut Self, mask: Mask<u128>, index: i32| {
            emitter.mask(mask.map(|sites| (sites >> (64 * index)) as u64), index);
        };
        word(self, shifts.lands, 0);
        asm!(self; mov r9, rax);
        if is_wide {
            word(self, shifts.lands, 1);
            asm!(self; mov rsi, rax);
        }
        let Some(hurdles) = shifts.hurdles else { return };
        word(self, hurdles, 0);
        asm!(self; mov r10, rax);
        if is_wide {
            word(self, hurdles, 1);
            asm!(self; mov rdx, rax);
        }
    }

    /// Adds `offset` to each site in `rax`, and in `rcx` after it. None may leave them.
    fn displace(&mut self, offset: i32, is_wide: bool) {
        let bits = (offset.abs() % 64) as i8;
        match offset {
            0 => {}
            _ if !is_wide => asm!(self; rorx rax, rax, (-offset).rem_euclid(64) as i8),
            1..64 => asm!(self; shld rcx, rax, bits; shl rax, bits),
            64.. => asm!(self; mov rcx, rax; shl rcx, bits; xor eax, eax),
            -63..0 => asm!(self; shrd rax, rcx, bits; shr rcx, bits),
            _ => asm!(self; mov rax, rcx; shr rax, bits; xor ecx, ecx),
        }
    }
}
