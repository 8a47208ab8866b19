//! Conditions, which are jumps.

use super::code::{Emitter, Label, asm, register};
use super::runtime;
use crate::bitboard::Windows;
use crate::engine::{Cx, Eval};
use crate::equipment::Piece;
use crate::ir::{Bool, BoolOp, Comparison, Int, Opaque};
use crate::state::{Contents, Field, Plane, Register};

/// Jump to the label if the condition has this value.
#[derive(Clone, Copy)]
pub(super) struct When(pub bool, pub Label);

impl<'r> Emitter<'r> {
    pub fn test(&mut self, test: &Bool, when: When) {
        match self.known(test.code(), test.reads()) {
            Some(value) if value == when.0 => self.jump(when.1),
            Some(_) => {}
            None if self.inlining(|emitter| emitter.shaped_test(test, when)) => {}
            None => self.call_test(test.code(), when),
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

    fn shaped_test(&mut self, test: &Bool, when: When) -> Option<()> {
        let mover = self.mover().0;
        match test.op() {
            BoolOp::Not(inner) => self.test(inner, When(!when.0, when.1)),
            BoolOp::All(parts) | BoolOp::Any(parts) => {
                let (decisive, (last, others), done) =
                    (matches!(test.op(), BoolOp::Any(_)), parts.split_last()?, self.label());
                let settled = When(decisive, if decisive == when.0 { when.1 } else { done });
                others.iter().for_each(|part| self.test(part, settled));
                self.test(last, when);
                self.place(done);
            }
            BoolOp::If(test, yes, no) => {
                self.either(test, |emitter| emitter.test(yes, when), |emitter| emitter.test(no, when));
            }
            &BoolOp::With(name, ref value, ref test) => self.with_spares(|emitter, [outside]| {
                let (known, taken, done) = (emitter.constant(value), emitter.label(), emitter.label());
                let restore = |emitter: &mut Self| asm!(emitter; mov eax, [rsp + outside]; mov [rbx + register(name)], eax);
                emitter.number(value);
                asm!(emitter; mov ecx, [rbx + register(name)]; mov [rsp + outside], ecx; mov [rbx + register(name)], eax);
                emitter.knowing(name, known, |emitter| emitter.test(test, When(when.0, taken)));
                restore(emitter);
                asm!(emitter; jmp =>done; =>taken);
                restore(emitter);
                asm!(emitter; jmp =>when.1; =>done);
            }),
            BoolOp::Compare(comparison, left, right) => {
                self.both(left, right);
                asm!(self; cmp eax, ecx);
                self.decide(*comparison, when);
            }
            BoolOp::Odd(number) => {
                self.number(number);
                asm!(self; test al, 1);
                self.decide(Comparison::Unequal, when);
            }
            BoolOp::Friend { player, in_teams: false } => {
                self.number(player);
                asm!(self; cmp eax, mover);
                self.decide(Comparison::Equal, when);
            }
            BoolOp::Enemy { player, in_teams: false } => {
                self.number(player);
                asm!(self; mov ecx, mover; test eax, eax; cmovz eax, ecx; cmp eax, ecx);
                self.decide(Comparison::Unequal, when);
            }
            BoolOp::HasOtherSiteTypes => {
                asm!(self; cmp BYTE [rbx + Cx::HAS_OTHER_SITE_TYPES as i32], 0);
                self.decide(Comparison::Unequal, when);
            }
            BoolOp::NextIsStuck => self.usually(test.code(), when, |emitter, unsure| {
                emitter.find_move_of_next(unsure);
                (!when.0).then(|| emitter.jump(when.1));
            }),
            // The rest may give up part way, and then the closure asks again.
            _ if test.is_pure() => return self.usual_case(test, when),
            _ => return None,
        }
        Some(())
    }

    /// Writes one thing for when a condition holds, and another for when it fails.
    pub fn either(&mut self, test: &Bool, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let (otherwise, done) = (self.label(), self.label());
        self.test(test, When(false, otherwise));
        yes(self);
        asm!(self; jmp =>done; =>otherwise);
        no(self);
        self.place(done);
    }

    fn usual_case(&mut self, test: &Bool, when: When) -> Option<()> {
        match test.op() {
            BoolOp::Contains(site, region) if self.is_word(region) => self.usually(test.code(), when, |emitter, unusual| {
                emitter.with_spares(|emitter, [spare]| {
                    emitter.number(site);
                    asm!(emitter; cmp eax, 64; jae =>unusual; mov [rsp + spare], eax);
                    emitter.first_sites(region, unusual);
                    asm!(emitter; mov ecx, [rsp + spare]; shrx rax, rax, rcx; test al, 1);
                });
                emitter.decide(Comparison::Unequal, when);
            }),
            BoolOp::Empty(space, site) if space.is_default() => self.usually(test.code(), when, |emitter, unusual| {
                let (sites, count) = (space.board_sites().count() as i32, Contents::offset(Field::Count) as i32);
                emitter.number(site);
                asm!(emitter; cmp eax, sites; jae =>unusual; add eax, eax; cmp DWORD [r12 + rax * 8 + count], 0);
                emitter.decide(Comparison::Equal, when);
            }),
            BoolOp::NoSites(region) if self.can_count(region) => self.usually(test.code(), when, |emitter, wide| {
                emitter.count(region, wide);
                asm!(emitter; test eax, eax);
                emitter.decide(Comparison::Equal, when);
            }),
            &BoolOp::Holds(list) => self.usually(test.code(), when, |emitter, unknown| {
                emitter.compare_list(list, unknown);
                emitter.decide(Comparison::Unequal, when);
            }),
            BoolOp::Every(region, filter) if self.is_word(region) && filter.writes().is_empty() => {
                self.usually(test.code(), when, |emitter, unusual| {
                    emitter.find_failing(region, filter, unusual);
                    asm!(emitter; test rax, rax);
                    emitter.decide(Comparison::Equal, when);
                })
            }
            BoolOp::Tabled(table, _) => self.usually(test.code(), when, |emitter, unknown| {
                emitter.look_up(table, unknown);
                asm!(emitter; test eax, eax);
                emitter.decide(Comparison::Unequal, when);
            }),
            BoolOp::Stalemated(player) => self.usually(test.code(), when, |emitter, stranger| {
                emitter.number(player);
                asm!(emitter; cmp eax, 32; jae =>stranger; shrx eax, [rbx + register(Register::Stalemated)], eax; test al, 1);
                emitter.decide(Comparison::Unequal, when);
            }),
            &BoolOp::LineInWindows { ref line, ref windows, whole } => self.usually(test.code(), when, |emitter, unusual| {
                emitter.fill_windows(&line.pivot, windows, whole, unusual);
                if whole {
                    return emitter.decide(Comparison::Unequal, when);
                }
                emitter.jump_if(Comparison::Unequal, unusual);
                (!when.0).then(|| emitter.jump(when.1));
            }),
            _ => return None,
        }
        Some(())
    }

    /// Compares as unequal if the piece on the pivot fills a window.
    fn fill_windows(&mut self, pivot: &Int, windows: &Opaque<Windows>, is_whole: bool, unusual: Label) {
        let (first, quads) = (self.plane(Plane::piece(Piece::NONE)), windows.quads_per_site() as i32);
        let (stride, sites) = (self.plane(Plane::piece(Piece(1))) - first, windows.addresses().len() as i32);
        let table = self.keep_all(windows.addresses());
        self.keep(windows.clone());
        self.number(pivot);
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
