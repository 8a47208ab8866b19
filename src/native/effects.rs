//! Consequences.

use super::code::{Emitter, asm};
use super::conditions::When;
use super::runtime;
use crate::compile::{ActionKernel, EffectKernel, SowKernel};
use crate::engine::{Eval, InTurn};

impl Emitter<'_> {
    pub fn effect(&mut self, effect: &Eval<()>) {
        self.branches(effect, &mut |emitter, effect| {
            if !emitter.inlining(|emitter| emitter.shaped_effect(effect)) {
                emitter.call_on(runtime::effect as _, effect);
            }
        });
    }

    /// Writes the conditions of a rule, and leaves its simplest parts to `leaf`.
    pub fn branches(&mut self, rule: &Eval<()>, leaf: &mut dyn FnMut(&mut Self, &Eval<()>)) {
        let is_written = self.inlining(|emitter| {
            match (rule.shape(), rule.shape()) {
                (Some(InTurn(parts)), _) => parts.iter().for_each(|part| emitter.branches(part, leaf)),
                (_, Some(EffectKernel::Branch(test, yes, no))) => {
                    let (otherwise, done) = (emitter.label(), emitter.label());
                    emitter.test(test, When(false, otherwise));
                    emitter.branches(yes, leaf);
                    no.iter().for_each(|_| emitter.jump(done));
                    emitter.place(otherwise);
                    no.iter().for_each(|no| emitter.branches(no, leaf));
                    emitter.place(done);
                }
                _ => return None,
            }
            Some(())
        });
        if !is_written {
            leaf(self, rule);
        }
    }

    fn shaped_effect(&mut self, effect: &Eval<()>) -> Option<()> {
        let write = match effect.shape() {
            Some(EffectKernel::Deferred(write)) => Some(write),
            _ => Some(effect).filter(|effect| effect.shape::<ActionKernel>().is_some()),
        };
        if let Some(write) = write.filter(|write| self.can_act(write)) {
            let whole = effect.clone();
            self.act(write, |_| {}, move |emitter| emitter.call_on(runtime::effect as _, &whole));
            return Some(());
        }
        let done = self.label();
        match effect.shape()? {
            EffectKernel::Deferred(write) => self.with_spares(|emitter, [draft, _]| {
                asm!(emitter; mov DWORD [rsp + draft], 0);
                emitter.branches(write, &mut |emitter, write| {
                    asm!(emitter; lea rdx, [rsp + draft]);
                    emitter.call_on(runtime::write as _, write);
                });
                asm!(emitter; cmp DWORD [rsp + draft], 0; je =>done; lea rsi, [rsp + draft]);
                emitter.call(runtime::perform_written as _);
            }),
            EffectKernel::Branch(..) => return None,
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
