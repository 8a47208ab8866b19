//! Consequences.

use super::code::{Emitter, asm};
use super::conditions::When;
use super::runtime;
use crate::compile::{EffectKernel, MovesAgain, SowKernel};
use crate::engine::{Eval, InTurn};
use crate::state::Register;

impl Emitter<'_> {
    pub fn effect(&mut self, effect: &Eval<()>) {
        if !self.inlining(|emitter| emitter.shaped_effect(effect)) {
            self.call_on(runtime::effect as _, effect);
        }
    }

    fn shaped_effect(&mut self, effect: &Eval<()>) -> Option<()> {
        if let Some(InTurn(effects)) = effect.shape() {
            effects.iter().for_each(|effect| self.effect(effect));
            return Some(());
        }
        let done = self.label();
        match effect.shape()? {
            EffectKernel::Branch(test, yes, no) => {
                let otherwise = if no.is_some() { self.label() } else { done };
                self.test(test, When(false, otherwise));
                self.effect(yes);
                if let Some(no) = no {
                    asm!(self; jmp =>done; =>otherwise);
                    self.effect(no);
                }
            }
            EffectKernel::Single(action) => {
                action.shape::<MovesAgain>()?;
                self.set(Register::Next, self.mover().0);
                self.set(Register::NextChosen, 1);
            }
            EffectKernel::Applied(apply, then) => {
                let sowing = apply.shape::<SowKernel>();
                match sowing.and_then(|sowing| Some((sowing, self.plan_sowing(sowing)?))) {
                    Some((sowing, plan)) => {
                        self.usually(apply, When(false, done), |emitter, unusual| emitter.sow(sowing, plan, unusual))
                    }
                    None => self.call_test(apply, When(false, done)),
                }
                then.iter().for_each(|then| self.effect(&self.rules.thens[then.0 as usize]));
            }
        }
        self.place(done);
        Some(())
    }
}
