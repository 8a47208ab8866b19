//! The commonest actions. As on the tape, all their arguments are worked out before any takes effect.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame, register};
use super::runtime;
use crate::engine::{Action, RuntimeFlags, Traits};
use crate::equipment::Player;
use crate::ir::{ActionOp, Effect, EffectOp, Int};
use crate::state::{Contents, Field, Register, Seat};

/// How much of a rule that writes actions can be written out.
#[derive(Default)]
struct Survey {
    places: usize,
    /// Some other action is always written, or asking twice would not be the same as asking once.
    is_hindered: bool,
}

/// An action that can be written out.
#[derive(Clone)]
enum Simple {
    Action(ActionOp),
    /// Empties a site of the board's own type, if it has a piece.
    Remove(Int),
    /// Moves one piece, or so many, between sites of that type. The last two are asked with `(from)` set.
    Transfer {
        from: Int,
        to: Int,
        count: Option<Int>,
    },
}

impl Simple {
    /// How many places of the frame it takes. One that a closure works out is kept there whole.
    fn places(&self) -> usize {
        if let Self::Action(ActionOp::Intrinsic(_)) = self { size_of::<Action>().div_ceil(12) } else { 1 }
    }
}

/// Where an operand of the action at some place in the frame is.
fn operand(place: usize, index: i32) -> i32 {
    frame::OPERANDS + 12 * place as i32 + 4 * index
}

impl<'r> Emitter<'r> {
    /// The action of a rule, if it can be written out.
    fn known_action(&mut self, effect: &Effect) -> Option<Simple> {
        let is_gapless = self.rules.layout.own_space().is_gapless();
        match effect.op() {
            _ if !effect.is_pure() => None,
            EffectOp::WriteAction(action) | EffectOp::PerformAction(action) => match action {
                ActionOp::SetScore(player, _) | ActionOp::AddScore(player, _) if self.score_of(player).is_none() => {
                    None
                }
                _ => Some(Simple::Action(action.clone())),
            },
            EffectOp::WriteRemoval(remove) if is_gapless && remove.space.is_default() => {
                let is_plain = remove.level.is_none() && remove.count.is_none() && !remove.is_deferred;
                remove.place.as_site().filter(|_| is_plain).cloned().map(Simple::Remove)
            }
            EffectOp::WriteTransfer(transfer)
                if is_gapless && transfer.spaces.iter().all(|space| space.is_default()) =>
            {
                let [from, to] = transfer.single_pair().filter(|_| !transfer.whole_stack)?.map(Int::clone);
                Some(Simple::Transfer { from, to, count: transfer.count.clone() })
            }
            _ => None,
        }
    }

    /// Where the score of a known player is, from `r14`.
    fn score_of(&mut self, player: &Int) -> Option<i32> {
        let player = self.constant(player).map(Player)?;
        let offset = || (player.index() * size_of::<Seat>() + offset_of!(Seat, score)) as i32;
        self.rules.equipment.all_players().contains(player).then(offset)
    }

    fn survey(&mut self, write: &Effect, is_sure: bool, survey: &mut Survey) {
        match write.op() {
            EffectOp::InTurn(parts) => parts.iter().for_each(|part| self.survey(part, is_sure, survey)),
            EffectOp::If(test, yes, no) => {
                survey.is_hindered |= !test.is_pure();
                std::iter::once(yes).chain(no).for_each(|side| self.survey(side, false, survey));
            }
            _ => match self.known_action(write) {
                Some(action) => survey.places += action.places(),
                None => survey.is_hindered |= is_sure,
            },
        }
    }

    /// Whether it is right, and worth while, to give a rule to [`Self::act`].
    pub fn can_act(&mut self, write: &Effect) -> bool {
        let mut survey = Survey::default();
        self.survey(write, true, &mut survey);
        !survey.is_hindered && (1..=frame::ACTIONS).contains(&survey.places)
    }

    /// Performs what a rule writes, with `meanwhile` between the two. On meeting an action that it does not know, it
    /// leaves all of that to `instead`.
    pub fn act(&mut self, write: &Effect, meanwhile: impl FnOnce(&mut Self), instead: impl FnOnce(&mut Self) + 'r) {
        let (done, mut noted, mut free) = (self.label(), Vec::new(), 0);
        let unknown = self.detour(move |emitter| {
            instead(emitter);
            emitter.jump(done);
        });
        asm!(self; mov DWORD [rsp + frame::WRITTEN], 0);
        self.branches(write, &mut |emitter, rule| match emitter.known_action(rule) {
            Some(action) => {
                let place = free;
                emitter.note_action(&action, place);
                free = place + action.places();
                noted.push((place, action));
            }
            None => emitter.jump(unknown),
        });
        meanwhile(self);
        (noted.len() > 1).then(|| asm!(self; cmp DWORD [rsp + frame::WRITTEN], 0; je =>done));
        for &(place, ref action) in &noted {
            let skipped = self.label();
            asm!(self; test DWORD [rsp + frame::WRITTEN], 1 << place; jz =>skipped);
            self.perform(action, place);
            self.place(skipped);
        }
        self.place(done);
    }

    /// Puts the operands in the frame, and notes the action as written unless the closure would not write it.
    fn note_action(&mut self, action: &Simple, place: usize) {
        let skipped = self.label();
        match action {
            Simple::Action(ActionOp::MoveAgain) => {}
            Simple::Action(ActionOp::Intrinsic(intrinsic)) => {
                asm!(self; lea rdx, [rsp + operand(place, 0)]);
                self.call_on(runtime::action as _, &intrinsic.code);
                asm!(self; test al, al; jz =>skipped);
            }
            Simple::Action(
                ActionOp::SetRegister(_, value)
                | ActionOp::SetVariable(_, value)
                | ActionOp::SetScore(_, value)
                | ActionOp::AddScore(_, value),
            ) => self.note_number(value, operand(place, 0)),
            Simple::Remove(site) => self.note_piece(site, operand(place, 0), skipped),
            Simple::Transfer { from, to, count } => self.with_spares(|emitter, [outside]| {
                let start = register(Register::From);
                emitter.note_piece(from, operand(place, 0), skipped);
                asm!(emitter; mov ecx, [rbx + start]; mov [rsp + outside], ecx; mov [rbx + start], eax);
                (1..).zip([to].into_iter().chain(count)).for_each(|(index, number)| {
                    emitter.note_number(number, operand(place, index));
                });
                asm!(emitter
                    ; mov ecx, [rsp + outside]; mov [rbx + start], ecx
                    ; cmp DWORD [rsp + operand(place, 1)], emitter.sites(); jae =>skipped
                );
            }),
        }
        asm!(self; or DWORD [rsp + frame::WRITTEN], 1 << place; =>skipped);
    }

    /// One more than the highest site.
    pub fn sites(&self) -> i32 {
        self.rules.equipment.off_board().end as i32
    }

    fn note_number(&mut self, number: &Int, operand: i32) {
        self.number(number);
        asm!(self; mov [rsp + operand], eax);
    }

    /// Notes a site, which is also left in `eax`, or goes to `none` if it has no piece.
    fn note_piece(&mut self, site: &Int, operand: i32, none: Label) {
        self.note_number(site, operand);
        asm!(self; cmp eax, self.sites(); jae =>none; lea ecx, [rax + rax]; cmp WORD [r12 + rcx * 8], 0; je =>none);
    }

    fn perform(&mut self, action: &Simple, place: usize) {
        let [first, second, third] = [0, 1, 2].map(|index| operand(place, index));
        let writes_records = matches!(
            action,
            Simple::Action(ActionOp::SetVariable(..) | ActionOp::SetScore(..) | ActionOp::AddScore(..))
        );
        if writes_records && self.is_on_trial {
            self.call(runtime::save_numbers as _);
        }
        asm!(self; mov esi, [rsp + first]);
        match action {
            Simple::Action(ActionOp::Intrinsic(_)) => {
                asm!(self; lea rsi, [rsp + first]);
                self.call(runtime::perform as _);
            }
            Simple::Action(ActionOp::MoveAgain) => {
                self.set(Register::Next, self.mover().0);
                self.set(Register::NextChosen, 1);
            }
            Simple::Action(ActionOp::SetRegister(name, _)) => asm!(self; mov [rbx + register(*name)], esi),
            Simple::Action(ActionOp::SetVariable(variable, _)) => {
                asm!(self; mov rax, [rsp + frame::VARIABLES]; mov [rax + 4 * variable.index() as i32], esi);
            }
            Simple::Action(ActionOp::SetScore(player, _)) => {
                self.score_of(player).into_iter().for_each(|score| asm!(self; mov [r14 + score], esi));
            }
            Simple::Action(ActionOp::AddScore(player, _)) => {
                self.score_of(player).into_iter().for_each(|score| asm!(self; add [r14 + score], esi));
            }
            Simple::Remove(_) => match self.plain_slots().filter(|_| !self.scratch.has_flag(RuntimeFlags::TOUCHES)) {
                Some(slots) => {
                    asm!(self; mov eax, esi);
                    self.remove(slots);
                }
                None => self.call(runtime::remove as _),
            },
            Simple::Transfer { count, .. } => {
                asm!(self; mov edx, [rsp + second]; mov ecx, [rsp + third]);
                if count.is_some() { self.move_many() } else { self.call(runtime::move_one as _) }
            }
        }
    }

    /// Moves `ecx` pieces from the site in `esi` to that in `edx`. Usually a whole pile joins one of its kind.
    fn move_many(&mut self) {
        let piles_up = self.rules.has(Traits::COUNTS) && self.rules.stores.relisted.is_none();
        let Some(slots) = self.plain_slots().filter(|_| piles_up && !self.scratch.has_flag(RuntimeFlags::TRAILS))
        else {
            return self.call(runtime::move_many as _);
        };
        let (count, done) = (Contents::offset(Field::Count) as i32, self.label());
        let unusual = self.detour(move |emitter| {
            emitter.call(runtime::move_many as _);
            emitter.jump(done);
        });
        asm!(self
            ; cmp esi, slots; jae =>unusual; cmp edx, slots; jae =>unusual; cmp esi, edx; je =>unusual
            ; lea eax, [rsi + rsi]; lea edi, [rdx + rdx]; cmp ecx, [r12 + rax * 8 + count]; jne =>unusual
            ; movzx eax, WORD [r12 + rax * 8]; test eax, eax; jz =>unusual; cmp ax, [r12 + rdi * 8]; jne =>unusual
            ; mov eax, ecx; add eax, [r12 + rdi * 8 + count]; jo =>unusual; mov [r12 + rdi * 8 + count], eax
        );
        if self.rules.has(Traits::FINAL_SITES) {
            asm!(self; mov [rbx + register(Register::TouchedFrom)], esi; mov [rbx + register(Register::TouchedTo)], edx);
            [Register::TouchedLevelFrom, Register::TouchedLevelTo].into_iter().for_each(|level| self.set(level, 0));
        }
        asm!(self; mov eax, esi);
        self.remove(slots);
        self.place(done);
    }
}
