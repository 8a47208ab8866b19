//! Steps and hops of many pieces at once, as shifts of one word or two.

use dynasmrt::x64::Rq;

use super::code::{Emitter, Label, asm};
use crate::bitboard::Word;
use crate::engine::Routine;
use crate::exec::{PatternSets, ShiftMoves, Start, WordTest};
use crate::ir::IntOp;

/// The registers of the low and the high word of a set.
pub(super) type Words = [Rq; 2];

/// The set that is being worked out.
pub(super) const SITES: Words = [Rq::RAX, Rq::RCX];
/// Where the two words of the origins are kept, and those of the landings and of the sites that are passed.
pub(super) const SET_REGISTERS: [Words; 3] = [[Rq::R8, Rq::RDI], [Rq::R9, Rq::RSI], [Rq::R10, Rq::RDX]];

pub(super) fn has_plain_start(sets: &PatternSets) -> bool {
    matches!(&sets.start, Start::Plane(_))
        || matches!(&sets.start, Start::At(site) if matches!(site.op(), IntOp::Leaf(..)))
}

impl Emitter<'_> {
    /// Whether shifts propose the moves in the interpreter's order. For a lot it is enough that they usually do.
    pub fn can_shift(&self, shifts: &ShiftMoves) -> bool {
        let usually_do = self.routine == Routine::Lot && matches!(shifts.sets.start, Start::Plane(_));
        has_plain_start(&shifts.sets) && (shifts.fewest_shifted == 0 || shifts.is_by_origin() || usually_do)
    }

    /// Jumps where they might not.
    pub fn jump_if_few_origins(&mut self, shifts: &ShiftMoves, label: Label) {
        let (&Start::Plane(plane), fewest @ 1..) = (&shifts.sets.start, shifts.fewest_shifted) else { return };
        if shifts.is_by_origin() {
            return;
        }
        let origins = shifts.shifts.iter().fold(0, |origins, shift| origins | shift.origins);
        asm!(self; xor ecx, ecx);
        for word in 0..shifts.sets.words as i32 {
            asm!(self
                ; mov rax, QWORD (origins >> (64 * word)) as i64; and rax, [r13 + self.plane(plane) + 8 * word]
                ; popcnt rax, rax; add ecx, eax
            );
        }
        asm!(self; cmp ecx, fewest as i32; jb =>label);
    }

    /// Hands each word of the ends of each shift to `take` in `rax`, with its number. `take` may use `r11`.
    pub fn shift_each(&mut self, shifts: &ShiftMoves, mut take: impl FnMut(&mut Self, i32)) {
        let (words, [origins, lands, hurdles]) = (shifts.sets.words, SET_REGISTERS);
        self.load_sets(&shifts.sets);
        for (index, shift) in shifts.shifts.iter().enumerate() {
            (0..words).for_each(|word| asm!(self; mov Rq(SITES[word]), QWORD shift.origins.word(word) as i64));
            self.intersect(SITES, origins, words);
            self.displace(SITES, shift.over, words);
            if shifts.sets.passes.is_some() {
                self.intersect(SITES, hurdles, words);
                self.displace(SITES, shift.by - shift.over, words);
            }
            self.intersect(SITES, lands, words);
            for word in 0..words {
                (word > 0).then(|| asm!(self; mov rax, rcx));
                take(self, (words * index + word) as i32);
            }
        }
    }

    /// Fills the [`SET_REGISTERS`].
    pub fn load_sets(&mut self, sets: &PatternSets) {
        self.with_spares(|emitter, spares @ [_, _, _, _]| {
            let (spares, asked) = (spares.as_chunks::<2>().0, emitter.label());
            for (test, spares) in sets.tests().zip(spares) {
                let WordTest::Bits(passing) = test else { continue };
                emitter.find_origins(sets);
                // With no origin there is no move, whatever the frame holds.
                asm!(emitter; jz =>asked);
                emitter.bitboard(passing, &spares[..sets.words]);
            }
            emitter.place(asked);
            emitter.load_origins(sets);
            for ((test, spares), registers) in sets.tests().zip(spares).zip(&SET_REGISTERS[1..]) {
                for word in 0..sets.words {
                    match test {
                        WordTest::Mask(mask) => {
                            emitter.mask(mask.map(|sites| (sites >> (64 * word)) as u64), word as i32)
                        }
                        WordTest::Bits(_) => asm!(emitter; mov rax, [rsp + spares[word]]),
                    }
                    asm!(emitter; mov Rq(registers[word]), rax);
                }
            }
        });
    }

    /// Leaves `rax` and the flags at zero if no move can start.
    pub fn find_origins(&mut self, sets: &PatternSets) {
        self.load_origins(sets);
        asm!(self; mov rax, QWORD sets.among as i64; and rax, r8);
        (sets.words == 2).then(|| asm!(self; mov rcx, QWORD (sets.among >> 64) as i64; and rcx, rdi; or rax, rcx));
    }

    fn load_origins(&mut self, sets: &PatternSets) {
        let is_wide = sets.words == 2;
        match &sets.start {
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
    }

    pub fn intersect(&mut self, sites: Words, others: Words, words: usize) {
        (0..words).for_each(|word| asm!(self; and Rq(sites[word]), Rq(others[word])));
    }

    /// Adds `offset` to each site. What becomes of one that leaves the words means nothing.
    pub fn displace(&mut self, [low, high]: Words, offset: i32, words: usize) {
        let bits = (offset.abs() % 64) as i8;
        match offset {
            0 => {}
            _ if words == 1 => asm!(self; rorx Rq(low), Rq(low), (-offset).rem_euclid(64) as i8),
            1..64 => asm!(self; shld Rq(high), Rq(low), bits; shl Rq(low), bits),
            64.. => asm!(self; mov Rq(high), Rq(low); shl Rq(high), bits; xor Rd(low), Rd(low)),
            -63..0 => asm!(self; shrd Rq(low), Rq(high), bits; shr Rq(high), bits),
            _ => asm!(self; mov Rq(low), Rq(high); shr Rq(low), bits; xor Rd(high), Rd(high)),
        }
    }
}
