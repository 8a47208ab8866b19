//! Slides and far hops on a board of one word, as `Sweep::propose` works them out.

use super::code::{Emitter, Label, asm, frame};
use crate::bitboard::{Fill, combs_behind};
use crate::exec::{PatternSets, Sweep};
use crate::state::Plane;

impl Emitter<'_> {
    /// Hands the ends of each fill to `take` in `rax`, with its number. Goes to `unusual` if they could not be traced back.
    pub fn sweep_each(&mut self, (sets, sweep): &(PatternSets, Sweep), unusual: Label, take: impl Fn(&mut Self, i32)) {
        let (some, done) = (self.label(), self.label());
        self.load_origins(sets);
        asm!(self; mov rax, QWORD sets.among as i64; and rax, r8; jnz =>some);
        (0..sweep.fills.len() as i32).for_each(|index| take(self, index));
        asm!(self; jmp =>done; =>some);
        self.load_sets(sets);
        // The sites that are crossed go to `r9`. `r10` gets the hurdles of a hop, or all the ends of a slide.
        asm!(self; mov rax, QWORD sets.among as i64; and r8, rax; mov rax, r8);
        match sweep.hop {
            Some(_) => asm!(self; or rax, r10),
            None => asm!(self; andn rcx, r9, r10; or r10, r9; mov r9, rcx),
        }
        asm!(self; mov rcx, [r13 + self.plane(Plane::OCCUPIED)]; andn rax, rcx, rax; and rcx, r9; or rax, rcx; jnz =>unusual);
        for (index, &fill) in (0..).zip(&sweep.fills.each) {
            asm!(self; mov rsi, QWORD fill.arrivals as i64; mov rax, r8);
            self.run(fill, sweep.hop.map_or(sweep.fills.doublings, |[before, _]| before));
            asm!(self; and rax, r10);
            if let Some([_, after]) = sweep.hop {
                self.run(fill, after);
                asm!(self; and rax, r9);
            }
            take(self, index);
        }
        self.place(done);
    }

    /// `Fill::run` from `rax` through `r9`, with the arrivals in `rsi`.
    fn run(&mut self, fill: Fill, doublings: u32) {
        let rotation = |doubling: u32| (-fill.by << doubling).rem_euclid(64) as i8;
        for doubling in 0..doublings {
            match doubling.checked_sub(1) {
                None => asm!(self; mov rcx, r9; and rcx, rsi),
                Some(last) => asm!(self; rorx rdx, rcx, rotation(last); and rcx, rdx),
            }
            asm!(self; rorx rdx, rax, rotation(doubling); and rdx, rcx; or rax, rdx);
        }
        asm!(self; rorx rax, rax, rotation(0); and rax, rsi);
    }

    /// As `Candidate::traced` does, puts in the frame the start of the move that ends on `ebp`, and the site that it
    /// passes. Its set is in `rsi`, and these are the steps of the sets from `first` on.
    pub fn trace(&mut self, steps: impl Iterator<Item = i32>, first: i32, hops: bool) {
        let combs = steps.map(combs_behind).map(|[up, down]| [up as u64, (down >> 64) as u64]).collect();
        let table = self.keep_all(combs) - 16 * i64::from(first);
        asm!(self
            ; mov rdi, QWORD table; shl esi, 4; mov r8, [r13 + self.plane(Plane::OCCUPIED)]
            ; mov eax, ebp; mov DWORD [rsp + frame::OVER], -1
        );
        for place in hops.then_some(frame::OVER).into_iter().chain([frame::FROM]) {
            asm!(self
                ; shrx rcx, r8, rax; and rcx, [rdi + rsi]; tzcnt rcx, rcx
                ; mov edx, eax; not edx; shlx rdx, r8, rdx; and rdx, [rdi + rsi + 8]; lzcnt rdx, rdx
                ; add eax, ecx; sub eax, edx; and eax, 63; mov [rsp + place], eax
            );
        }
    }
}
