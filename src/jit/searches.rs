//! The quick half of a search for any move: finding one that is plainly legal.

use tiny_sort::stable::sort_by_key;

use super::code::{Emitter, Label, asm, register};
use super::shifts::has_plain_start;
use crate::engine::TemplateId;
use crate::exec::{Origins, Prepared, ShiftMoves, prepare};
use crate::ir::{Comparison, Goal, Plan, PlanOp, Region};
use crate::state::{Plane, Register};

const COMMONEST_STEPS: i32 = 4;

impl Emitter<'_> {
    /// Goes to `found` if the plan plainly has a legal move. False if it passed over a rule that it cannot see into,
    /// which the closure would ask, perhaps drawing on chance, before it found a later move.
    fn find(&mut self, plan: &Plan, given: Option<Origins>, found: Label) -> bool {
        let mut is_seen_through = false;
        self.inlining(|emitter| {
            is_seen_through = emitter.shaped_find(plan.op(), given, found);
            Some(())
        });
        is_seen_through
    }

    fn shaped_find(&mut self, plan: &PlanOp, given: Option<Origins>, found: Label) -> bool {
        let is_sure =
            |template: &TemplateId| self.rules.template(*template).is_sure(0) && !self.scratch.has_restrictions();
        match plan {
            PlanOp::If(test, yes, no) if test.is_pure() => {
                let (otherwise, done) = (self.label(), self.label());
                self.test_given(test, given, otherwise);
                let sees_yes = self.find(yes, given, found);
                asm!(self; jmp =>done; =>otherwise);
                let sees_no = self.find(no, given, found);
                self.place(done);
                sees_yes && sees_no
            }
            PlanOp::EmptySites(among, template) if is_sure(template) => {
                for (index, word) in (0..).zip(among.words()) {
                    let occupied = self.plane(Plane::OCCUPIED) + 8 * index;
                    asm!(self; mov rax, [r13 + occupied]; mov rdx, QWORD word as i64; andn rax, rax, rdx; jnz =>found);
                }
                true
            }
            PlanOp::Sites(sites, template) if is_sure(template) => self.find_in_each(&[sites], found),
            PlanOp::Pairs { from, to, varies: false, template } if is_sure(template) => {
                self.find_in_each(&[from, to], found)
            }
            PlanOp::Fused(fused) => {
                let mut generators = prepare(fused, &mut self.scratch, given);
                // A test that is no mask could be a fault, so it must not be asked out of its turn.
                for generator in &mut generators {
                    generator
                        .take_if(|generator| matches!(generator, Prepared::Shifts(shifts) if !shifts.sets.is_masked()));
                }
                // Steps are likelier than hops to have a move.
                for run in generators.split_mut(|generator| !matches!(generator, Some(Prepared::Shifts(_)))) {
                    sort_by_key(
                        run,
                        |generator| matches!(generator, Some(Prepared::Shifts(shifts)) if shifts.sets.passes.is_some()),
                    );
                }
                generators.into_iter().all(|generator| match generator {
                    Some(Prepared::Shifts(shifts)) => {
                        self.find_shift(*shifts, found);
                        true
                    }
                    Some(Prepared::Call(plan, given)) => self.find(&plan, given, found),
                    Some(Prepared::Sweep(_)) | None => false,
                })
            }
            _ => false,
        }
    }

    fn find_shift(&mut self, mut shifts: ShiftMoves, found: Label) {
        if !(shifts.decides && has_plain_start(&shifts.sets)) {
            return;
        }
        // The commonest steps nearly always settle it, so the branch after them is predictable.
        sort_by_key(&mut shifts.shifts, |shift| std::cmp::Reverse(shift.origins.count_ones()));
        let early = shifts.sets.passes.is_none().then_some(COMMONEST_STEPS * shifts.sets.words as i32 - 1);
        asm!(self; xor r11d, r11d);
        self.shift_each(&shifts, |emitter, index| {
            asm!(emitter; or r11, rax);
            (Some(index) == early).then(|| asm!(emitter; jnz =>found));
        });
        asm!(self; test r11, r11; jnz =>found);
    }

    /// Goes to `found` if none of the regions is empty.
    fn find_in_each(&mut self, regions: &[&Region], found: Label) -> bool {
        if !regions.iter().all(|region| self.is_word(region)) {
            return false;
        }
        let unsure = self.label();
        for region in regions {
            self.first_sites(region, unsure);
            asm!(self; test rax, rax; jz =>unsure);
        }
        asm!(self; jmp =>found; =>unsure);
        true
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
                        if let Some(plan) = phase.plan(Goal::Any) {
                            emitter.find(plan, None, found);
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
