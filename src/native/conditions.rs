//! Conditions, which are jumps.

use super::code::{Emitter, Label, asm, register};
use super::runtime;
use crate::compile::{NumberKernel, TestKernel, Windows};
use crate::engine::{Cx, Eval, Traits};
use crate::equipment::Piece;
use crate::ir::{BoolOp, Comparison, Int, Leaf, Reads};
use crate::state::{Contents, Field, Plane, Register};

/// Jump to the label if the condition has this value.
#[derive(Clone, Copy)]
pub(super) struct When(pub bool, pub Label);

/// All that a condition is known to read.
pub(super) fn reads_of(test: &Eval<bool>) -> Reads {
    test.shape::<(BoolOp, Reads)>().map_or(Reads::all(), |shape| shape.1)
}

impl<'r> Emitter<'r> {
    pub fn test(&mut self, test: &Eval<bool>, when: When) {
        match self.known(test, reads_of(test)) {
            Some(value) if value == when.0 => self.jump(when.1),
            Some(_) => {}
            None if self.inlining(|emitter| emitter.shaped_test(test, when)) => {}
            None => self.call_test(test, when),
        }
    }

    pub fn call_test(&mut self, test: &Eval<bool>, when: When) {
        self.call_on(runtime::test as _, test);
        asm!(self; test al, al);
        self.decide(Comparison::Unequal, when);
    }

    /// After a `cmp` by which the condition holds if it compares so.
    fn decide(&mut self, holds: Comparison, When(wanted, target): When) {
        self.jump_if(if wanted { holds } else { holds.negated() }, target);
    }

    /// Writes the usual case of a condition, which is given a way out to its closure.
    pub fn usually(&mut self, test: &Eval<bool>, when: When, write: impl FnOnce(&mut Self, Label)) {
        let (done, test) = (self.label(), test.clone());
        let unusual = self.detour(move |emitter| {
            emitter.call_test(&test, when);
            emitter.jump(done);
        });
        write(self, unusual);
        self.place(done);
    }

    fn shaped_test(&mut self, test: &Eval<bool>, when: When) -> Option<()> {
        if let Some(kernel) = test.shape::<TestKernel>() {
            return self.kernel_test(test, kernel, when);
        }
        let ((op, reads), mover) = (test.shape::<(BoolOp, Reads)>()?, self.mover().0);
        let is_pure = !reads.contains(Reads::EFFECTS);
        match op {
            BoolOp::Not(inner) => self.test(&inner.closure(), When(!when.0, when.1)),
            BoolOp::All(parts) | BoolOp::Any(parts) => {
                let (decisive, (last, others), done) =
                    (matches!(op, BoolOp::Any(_)), parts.split_last()?, self.label());
                let settled = When(decisive, if decisive == when.0 { when.1 } else { done });
                others.iter().for_each(|part| self.test(&part.closure(), settled));
                self.test(&last.closure(), when);
                self.place(done);
            }
            BoolOp::Compare(comparison, left, right) => self.compare(test, *comparison, [left, right], when),
            BoolOp::In(site, region) if is_pure => self.usually(test, when, |emitter, unusual| {
                emitter.with_spares(|emitter, [spare]| {
                    emitter.number(site);
                    asm!(emitter; cmp eax, 64; jae =>unusual; mov [rsp + spare], eax);
                    emitter.first_sites(region, unusual);
                    asm!(emitter; mov ecx, [rsp + spare]; shrx rax, rax, rcx; test al, 1);
                });
                emitter.decide(Comparison::Unequal, when);
            }),
            BoolOp::Empty(space, site) if is_pure && space.is_default() => {
                self.usually(test, when, |emitter, unusual| {
                    let (sites, count) = (space.board_sites().count() as i32, Contents::offset(Field::Count) as i32);
                    emitter.number(site);
                    asm!(emitter; cmp eax, sites; jae =>unusual; add eax, eax; cmp DWORD [r12 + rax * 8 + count], 0);
                    emitter.decide(Comparison::Equal, when);
                })
            }
            BoolOp::Friend(player) if !self.rules.has(Traits::TEAMS) => {
                self.number(player);
                asm!(self; cmp eax, mover);
                self.decide(Comparison::Equal, when);
            }
            BoolOp::Enemy(player) if !self.rules.has(Traits::TEAMS) => {
                self.number(player);
                asm!(self; mov ecx, mover; test eax, eax; cmovz eax, ecx; cmp eax, ecx);
                self.decide(Comparison::Unequal, when);
            }
            _ => return None,
        }
        Some(())
    }

    fn compare(&mut self, test: &Eval<bool>, comparison: Comparison, [left, right]: [&Int; 2], when: When) {
        match (left.closure().shape::<NumberKernel>(), self.constant(right)) {
            (Some(&NumberKernel::Census { holdings, piles: true }), Some(cap)) => {
                self.usually(test, when, |emitter, unusual| {
                    emitter.holdings(holdings, unusual);
                    asm!(emitter; popcnt rax, rax; cmp eax, cap; jle =>unusual);
                    emitter.decide(comparison, when);
                });
            }
            (None, Some(_)) if matches!(left.op(), crate::ir::IntOp::Comparable(_)) => self.call_test(test, when),
            (_, Some(value)) => {
                self.number(left);
                asm!(self; cmp eax, value);
                self.decide(comparison, when);
            }
            _ => {
                self.both(left, right);
                asm!(self; cmp eax, ecx);
                self.decide(comparison, when);
            }
        }
    }

    fn kernel_test(&mut self, test: &Eval<bool>, kernel: &TestKernel, when: When) -> Option<()> {
        match kernel {
            TestKernel::Tabled(table) => self.usually(test, when, |emitter, unknown| {
                emitter.look_up(table, unknown);
                asm!(emitter; test eax, eax);
                emitter.decide(Comparison::Unequal, when);
            }),
            TestKernel::NoneOf(sides) => {
                let mask = *sides.of_mover(&self.scratch)?;
                self.mask(mask, 0);
                asm!(self; test rax, rax);
                self.decide(Comparison::Equal, when);
            }
            TestKernel::NoPieces(holdings) => self.usually(test, when, |emitter, stranger| {
                emitter.holdings(*holdings, stranger);
                emitter.decide(Comparison::Equal, when);
            }),
            &TestKernel::Parity(ref number, wants_odd) => {
                self.number(number);
                asm!(self; test al, 1);
                self.decide(if wants_odd { Comparison::Unequal } else { Comparison::Equal }, when);
            }
            TestKernel::HasStrays => {
                asm!(self; cmp BYTE [rbx + Cx::HAS_STRAYS as i32], 0);
                self.decide(Comparison::Unequal, when);
            }
            TestKernel::IsStuck(player) => self.usually(test, when, |emitter, stranger| {
                emitter.number(player);
                asm!(emitter; cmp eax, 32; jae =>stranger; shrx eax, [rbx + register(Register::Stalemated)], eax; test al, 1);
                emitter.decide(Comparison::Unequal, when);
            }),
            TestKernel::NextIsStuck => self.usually(test, when, |emitter, unsure| {
                emitter.find_move_of_next(unsure);
                (!when.0).then(|| emitter.jump(when.1));
            }),
            &TestKernel::Line { pivot, ref windows, is_whole } => self.usually(test, when, |emitter, unusual| {
                emitter.fill_windows(pivot, windows, is_whole, unusual);
                if is_whole {
                    return emitter.decide(Comparison::Unequal, when);
                }
                emitter.jump_if(Comparison::Unequal, unusual);
                (!when.0).then(|| emitter.jump(when.1));
            }),
            TestKernel::Search(_) | TestKernel::Threatened => return None,
        }
        Some(())
    }

    /// Compares as unequal if the piece on the pivot fills a window.
    fn fill_windows(&mut self, pivot: Leaf, windows: &std::sync::Arc<Windows>, is_whole: bool, unusual: Label) {
        let (first, quads) = (self.plane(Plane::piece(Piece::NONE)), windows.quads_per_site() as i32);
        let (stride, sites) = (self.plane(Plane::piece(Piece(1))) - first, windows.addresses().len() as i32);
        let table = self.keep_all(windows.addresses());
        self.keep(windows.clone());
        self.leaf(pivot);
        asm!(self
            ; cmp eax, sites; jae =>unusual
            ; mov rsi, QWORD table; mov rsi, [rsi + rax * 8]
            ; lea ecx, [rax + rax]; movzx edx, WORD [r12 + rcx * 8]; test edx, edx; jz =>unusual
            ; imul edx, edx, stride
        );
        if is_whole {
            asm!(self; vpbroadcastq ymm0, QWORD [r13 + rdx + first]);
        } else {
            // The words on either side of a plane are those of other planes, in which no window has a site.
            asm!(self
                ; lea rdx, [r13 + rdx + first]
                ; mov ecx, eax; shr eax, 6; mov r8, [rdx + rax * 8 - 8]; mov r9, [rdx + rax * 8]; shrd r8, r9, cl
                ; inc ecx; mov eax, ecx; shr eax, 6; mov r9, [rdx + rax * 8]; mov r10, [rdx + rax * 8 + 8]; shrd r9, r10, cl
                ; vmovq xmm0, r9; vpbroadcastq ymm0, xmm0; vmovq xmm3, r8; vpbroadcastq ymm3, xmm3
                ; vpxor xmm5, xmm5, xmm5
            );
        }
        asm!(self; vpxor xmm1, xmm1, xmm1);
        for offset in (0..quads).map(|quad| 64 * quad) {
            if is_whole {
                asm!(self; vpand ymm2, ymm0, [rsi + offset + 32]; vpcmpeqq ymm2, ymm2, [rsi + offset]);
            } else {
                asm!(self
                    ; vpandn ymm2, ymm0, [rsi + offset]; vpandn ymm4, ymm3, [rsi + offset + 32]
                    ; vpor ymm2, ymm2, ymm4; vpcmpeqq ymm2, ymm2, ymm5
                );
            }
            asm!(self; vpor ymm1, ymm1, ymm2);
        }
        asm!(self; vptest ymm1, ymm1; vzeroupper);
    }
}
