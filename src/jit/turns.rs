//! The loop over moves, the end rules, and the passing of the turn.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::When;
use super::runtime;
use crate::engine::{Cx, Guess, Routine, RuntimeFlags};
use crate::equipment::Player;
use crate::ir::Comparison::{AtLeast, Equal, Unequal};
use crate::ir::{Bool, EndRule, Goal, Phase};
use crate::limits;
use crate::state::{Register, Seat};

/// In a game of more phases, the later ones are left to the turn loop.
const MOST_PHASES: usize = 12;
/// In a game of more, so is the change of turn between players who are in different phases.
const MOST_MIXED_PHASES: usize = 4;

/// Where a move goes on.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    /// Nothing has been done yet, and the turn loop is to play the whole move.
    pub interpret: Label,
    /// The move and its consequences are made.
    pub end: Label,
    /// The turn has passed.
    pub dispatch: Label,
}

fn phase_of(player: Player) -> i32 {
    (player.index() * size_of::<Seat>() + offset_of!(Seat, phase)) as i32
}

impl<'r> Emitter<'r> {
    /// The whole function.
    pub fn playout(&mut self) {
        let players = self.rules.equipment.all_players();
        let heads: Vec<(Player, Label)> = players.iter().map(|player| (player, self.label())).collect();
        let goal = if self.routine == Routine::Lot { Goal::List } else { Goal::Pick };
        let [dispatch, interpret, conclude, exit] = std::array::from_fn(|_| self.label());
        asm!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15
            ; mov rax, rsp; sub rsp, frame::SIZE; and rsp, -frame::ALIGNMENT; mov [rsp + frame::CALLER], rax
            ; mov rbx, rdi; mov r12, rsi; mov r13, rdx; mov r14, rcx; mov r15, r8
            ; mov [rsp + frame::VARIABLES], r9; mov DWORD [rsp + frame::BEFORE], 0
            ; =>dispatch
        );
        self.jump_when(Register::Over, Unequal, 0, exit);
        heads.iter().for_each(|&(player, head)| self.jump_when(Register::Mover, Equal, player.0, head));
        self.count_move(exit);
        // A lot allows one move, so it ends here with none played.
        self.place(interpret);
        (self.routine == Routine::Playout).then(|| self.call(runtime::play_move as _));
        asm!(self; jmp =>dispatch; =>conclude; mov esi, [rsp + frame::FROM]; mov edx, ebp);
        self.call(runtime::conclude_move as _);
        self.jump(dispatch);
        asm!(self; =>exit; mov rsp, [rsp + frame::CALLER]; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
        for &(player, head) in &heads {
            asm!(self; .align 16; =>head);
            self.count_move(exit);
            if self.rules.meta.swap {
                self.jump_when(Register::Moves, Equal, players.len() as i32 - 1, interpret);
            }
            self.moving(player, |emitter| {
                emitter.by_phase(|emitter, phase| {
                    let exits = Exits { interpret, end: emitter.label(), dispatch };
                    let pass = if goal == Goal::Pick { emitter.forced_pass(exits) } else { interpret };
                    match phase.plan(goal) {
                        Some(plan) => emitter.pick(plan, pass, exits),
                        None => emitter.jump(interpret),
                    }
                    emitter.place(exits.end);
                    phase.may_end.iter().for_each(|may_end| emitter.guess(may_end, &heads));
                    [&phase.end, &emitter.program.end].into_iter().flatten().for_each(|rules| emitter.judge(rules));
                    emitter.pass_turn(phase, &heads, conclude);
                });
            });
            self.jump(interpret);
        }
    }

    fn forced_pass(&mut self, exits: Exits) -> Label {
        self.detour(move |emitter| {
            asm!(emitter; lea rsi, [rsp + frame::FROM]);
            emitter.call(runtime::make_pass as _);
            emitter.go_on(exits);
        })
    }

    fn count_move(&mut self, exit: Label) {
        asm!(self
            ; sub r15, 1; jb =>exit
            ; cmp QWORD [rbx + Cx::FAULT as i32], 0; jne =>exit
            ; mov QWORD [rbx + Cx::WORK_LEFT as i32], limits::WORK_PER_MOVE as i32
        );
    }

    /// Writes code, which must end in a jump, for each phase that the mover can be in. It goes on in any other.
    pub fn by_phase(&mut self, mut write: impl FnMut(&mut Self, &'r Phase)) {
        let phases = self.program.phases.as_slice();
        // Games spend longest in their later phases.
        for (number, phase) in phases.iter().enumerate().take(MOST_PHASES).rev() {
            let others = self.label();
            if phases.len() > 1 {
                asm!(self; cmp WORD [r14 + phase_of(self.mover())], number as i16; jne =>others);
            }
            write(self, phase);
            self.place(others);
        }
    }

    /// Passes the turn as `Cx::end_or_guess` does, or goes on.
    fn guess(&mut self, may_end: &Bool, heads: &[(Player, Label)]) {
        let careful = self.label();
        asm!(self; test r15, r15; jz =>careful);
        self.jump_when(Register::Stalemated, Unequal, 0, careful);
        self.jump_when(Register::LastWasPass, Unequal, 0, careful);
        self.jump_unless_all_go_on(careful);
        if self.scratch.has_flag(RuntimeFlags::PHASES) {
            self.jump_when(Register::PhasesSettled, Equal, 0, careful);
        }
        self.test(may_end, When(true, careful));
        let [moves, saved, picks] = [offset_of!(Guess, moves), offset_of!(Guess, registers), offset_of!(Guess, picks)]
            .map(|field| (Cx::GUESS + field) as i32);
        for (place, name) in (saved..).step_by(4).zip(Guess::SAVED).chain([(moves, Register::Moves)]) {
            asm!(self; mov eax, [rbx + register(name)]; mov [rbx + place], eax);
        }
        asm!(self; mov rax, [rbx + Cx::PICKS as i32]; mov [rbx + picks], rax);
        self.make_next_the_mover(heads);
        asm!(self; mov DWORD [rbx + moves], -1; =>careful);
    }

    fn jump_unless_all_go_on(&mut self, label: Label) {
        // Nobody is active once the game is over.
        self.jump_when(Register::Active, Unequal, self.rules.equipment.all_players().0 as i32, label);
        self.jump_when(Register::Turns, AtLeast, self.rules.limit.turns, label);
        self.jump_when(Register::Moves, AtLeast, self.rules.limit.moves, label);
    }

    fn judge(&mut self, rules: &[EndRule]) {
        let done = self.label();
        self.jump_when(Register::Over, Unequal, 0, done);
        for rule in rules {
            let (next, conclude) = (self.label(), rule.conclude.code().clone());
            let holds = self.detour(move |emitter| {
                emitter.call_on(runtime::effect as _, &conclude);
                emitter.jump(next);
            });
            self.test(&rule.test, When(true, holds));
            self.place(next);
        }
        self.set(Register::FreshLosses, 0);
        let after_pass = self.detour(move |emitter| {
            emitter.call(runtime::draw_if_all_passed as _);
            emitter.jump(done);
        });
        self.jump_when(Register::LastWasPass, Unequal, 0, after_pass);
        self.place(done);
    }

    /// Leaves all but the plainest change of turn to the turn loop, at `unusual`.
    fn pass_turn(&mut self, phase: &Phase, heads: &[(Player, Label)], unusual: Label) {
        if self.scratch.has_flag(RuntimeFlags::HISTORY | RuntimeFlags::VISITED) {
            return self.jump(unusual);
        }
        self.jump_unless_all_go_on(unusual);
        if self.scratch.has_flag(RuntimeFlags::PHASES) {
            let settled = self.label();
            self.jump_when(Register::PhasesSettled, Unequal, 0, settled);
            self.stay_in_phases(phase, unusual);
            self.place(settled);
        }
        self.make_next_the_mover(heads);
        self.jump(unusual);
    }

    /// Goes to the head of the next player's code, or goes on if `(next)` is no player.
    fn make_next_the_mover(&mut self, heads: &[(Player, Label)]) {
        use Register::*;
        let mover = self.mover();
        for &(next, head) in heads.iter().cycle().skip(mover.index()).take(heads.len()) {
            let others = self.label();
            self.jump_when(Next, Unequal, next.0, others);
            for (name, value) in [(Prev, mover.0), (Mover, next.0), (Next, self.scratch.following(next).0)] {
                self.set(name, value);
            }
            let [passes, was_pass] = [PassesInARow, LastWasPass].map(register);
            asm!(self; mov eax, [rbx + was_pass]; neg eax; sub [rbx + passes], eax; and [rbx + passes], eax);
            if next == mover {
                asm!(self; inc DWORD [rbx + register(MovesThisTurn)]);
            } else {
                asm!(self; inc DWORD [rbx + register(Turns)]; mov DWORD [rbx + register(MovesThisTurn)], 0);
            }
            self.reset_iterators();
            asm!(self; inc DWORD [rbx + register(Counter)]; jmp =>head; =>others);
        }
    }

    /// Goes on if some player's phase has a way out, but nobody's is taken.
    fn stay_in_phases(&mut self, phase: &Phase, unusual: Label) {
        let phases = self.program.phases.as_slice();
        self.with_spares(|emitter, [has_way_out]| {
            asm!(emitter; mov DWORD [rsp + has_way_out], 0);
            emitter.stay_in(phase, has_way_out, unusual);
            for player in emitter.rules.equipment.all_players().without(emitter.mover()).iter() {
                let stays = emitter.label();
                asm!(emitter; movzx eax, WORD [r14 + phase_of(player)]; cmp ax, [r14 + phase_of(emitter.mover())]; je =>stays);
                for (number, theirs) in phases.iter().enumerate().filter(|_| phases.len() <= MOST_MIXED_PHASES) {
                    let others = emitter.label();
                    asm!(emitter; cmp WORD [r14 + phase_of(player)], number as i16; jne =>others);
                    emitter.stay_in(theirs, has_way_out, unusual);
                    asm!(emitter; jmp =>stays; =>others);
                }
                asm!(emitter; jmp =>unusual; =>stays);
            }
            asm!(emitter; cmp DWORD [rsp + has_way_out], 0; je =>unusual);
        });
    }

    fn stay_in(&mut self, phase: &Phase, has_way_out: i32, unusual: Label) {
        for rule in &phase.next {
            if !rule.when.is_pure() {
                return self.jump(unusual);
            }
            asm!(self; mov DWORD [rsp + has_way_out], 1);
            self.test(&rule.when, When(true, unusual));
        }
    }
}
