//! The commonest actions. As on the tape, all their arguments are worked out before any takes effect.

use std::mem::offset_of;

use super::code::{Emitter, Label, asm, frame, register};
use super::conditions::reads_of;
use super::runtime;
use crate::compile::{ActionKernel, EffectKernel};
use crate::engine::{Chores, Eval, InTurn};
use crate::equipment::Player;
use crate::ir::{Int, Reads};
use crate::state::{Register, Seat};

/// How much of a rule that writes actions can be written out.
#[derive(Default)]
struct Survey {
    known: usize,
    /// Some other action is always written, or asking twice would not be the same as asking once.
    is_hindered: bool,
}

fn operands(action: &ActionKernel) -> Vec<&Int> {
    match action {
        ActionKernel::MoveAgain => Vec::new(),
        ActionKernel::SetRegister(_, value) | ActionKernel::SetVariable(_, value) => vec![value],
        ActionKernel::SetScore(player, points) | ActionKernel::AddScore(player, points) => vec![player, points],
        ActionKernel::Remove(site) => vec![site],
        ActionKernel::Transfer { from, to, count } => [from, to].into_iter().chain(count).collect(),
    }
}

/// Where an operand of the action at some place in the frame is.
fn operand(place: usize, index: i32) -> i32 {
    frame::OPERANDS + 12 * place as i32 + 4 * index
}

impl<'r> Emitter<'r> {
    /// The action of a rule, if it can be written out.
    fn known_action<'a>(&mut self, rule: &'a Eval<()>) -> Option<&'a ActionKernel> {
        let action = rule.shape::<ActionKernel>()?;
        let is_known = match action {
            ActionKernel::SetScore(player, _) | ActionKernel::AddScore(player, _) => self.score_of(player).is_some(),
            ActionKernel::Remove(_) | ActionKernel::Transfer { .. } => self.rules.layout.own_space().is_gapless(),
            _ => true,
        };
        (is_known && operands(action).iter().all(|number| !number.reads().contains(Reads::EFFECTS))).then_some(action)
    }

    /// Where the score of a known player is, from `r14`.
    fn score_of(&mut self, player: &Int) -> Option<i32> {
        let player = self.constant(player).map(Player)?;
        let offset = || (player.index() * size_of::<Seat>() + offset_of!(Seat, score)) as i32;
        self.rules.equipment.all_players().contains(player).then(offset)
    }

    fn survey(&mut self, write: &Eval<()>, is_sure: bool, survey: &mut Survey) {
        match (write.shape(), write.shape()) {
            (Some(InTurn(parts)), _) => parts.iter().for_each(|part| self.survey(part, is_sure, survey)),
            (_, Some(EffectKernel::Branch(test, yes, no))) => {
                survey.is_hindered |= reads_of(test).contains(Reads::EFFECTS);
                std::iter::once(yes).chain(no).for_each(|side| self.survey(side, false, survey));
            }
            _ if self.known_action(write).is_some() => survey.known += 1,
            _ => survey.is_hindered |= is_sure,
        }
    }

    /// Whether it is right, and worth while, to give a rule to [`Self::act`].
    pub fn can_act(&mut self, write: &Eval<()>) -> bool {
        let mut survey = Survey::default();
        self.survey(write, true, &mut survey);
        !survey.is_hindered && (1..=frame::ACTIONS).contains(&survey.known)
    }

    /// Performs what a rule writes, with `meanwhile` between the two. On meeting an action that it does not know, it
    /// leaves all of that to `instead`.
    pub fn act(&mut self, write: &Eval<()>, meanwhile: impl FnOnce(&mut Self), instead: impl FnOnce(&mut Self) + 'r) {
        let (done, mut noted) = (self.label(), Vec::new());
        let unknown = self.detour(move |emitter| {
            instead(emitter);
            emitter.jump(done);
        });
        asm!(self; mov DWORD [rsp + frame::WRITTEN], 0);
        self.branches(write, &mut |emitter, rule| match emitter.known_action(rule) {
            Some(action) => {
                emitter.note_action(action, noted.len());
                noted.push(rule.clone());
            }
            None => emitter.jump(unknown),
        });
        meanwhile(self);
        (noted.len() > 1).then(|| asm!(self; cmp DWORD [rsp + frame::WRITTEN], 0; je =>done));
        for (place, action) in noted.iter().filter_map(|rule| rule.shape()).enumerate() {
            let skipped = self.label();
            asm!(self; test DWORD [rsp + frame::WRITTEN], 1 << place; jz =>skipped);
            self.perform(action, place);
            self.place(skipped);
        }
        self.place(done);
    }

    /// Puts the operands in the frame, and marks the action as written unless the closure would not write it.
    fn note_action(&mut self, action: &ActionKernel, place: usize) {
        let skipped = self.label();
        match action {
            ActionKernel::MoveAgain => {}
            ActionKernel::SetRegister(_, value)
            | ActionKernel::SetVariable(_, value)
            | ActionKernel::SetScore(_, value)
            | ActionKernel::AddScore(_, value) => self.note_number(value, operand(place, 0)),
            ActionKernel::Remove(site) => self.note_piece(site, operand(place, 0), skipped),
            ActionKernel::Transfer { from, to, count } => self.with_spares(|emitter, [outside]| {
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

    fn perform(&mut self, action: &ActionKernel, place: usize) {
        let [first, second, third] = [0, 1, 2].map(|index| operand(place, index));
        asm!(self; mov esi, [rsp + first]);
        match action {
            ActionKernel::MoveAgain => {
                self.set(Register::Next, self.mover().0);
                self.set(Register::NextChosen, 1);
            }
            ActionKernel::SetRegister(name, _) => asm!(self; mov [rbx + register(*name)], esi),
            ActionKernel::SetVariable(variable, _) => {
                asm!(self; mov rax, [rsp + frame::VARIABLES]; mov [rax + 4 * variable.index() as i32], esi);
            }
            ActionKernel::SetScore(player, _) => {
                self.score_of(player).into_iter().for_each(|score| asm!(self; mov [r14 + score], esi));
            }
            ActionKernel::AddScore(player, _) => {
                self.score_of(player).into_iter().for_each(|score| asm!(self; add [r14 + score], esi));
            }
            ActionKernel::Remove(_) => match self.plain_slots().filter(|_| !self.scratch.has_chore(Chores::TOUCHES)) {
                Some(slots) => {
                    asm!(self; mov eax, esi);
                    self.remove(slots);
                }
                None => self.call(runtime::remove as _),
            },
            ActionKernel::Transfer { count, .. } => {
                asm!(self; mov edx, [rsp + second]; mov ecx, [rsp + third]);
                self.call(if count.is_some() { runtime::move_many as _ } else { runtime::move_one as _ });
            }
        }
    }
}
