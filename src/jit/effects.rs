//! Consequences.

use super::code::{Emitter, asm};
use super::conditions::When;
use super::runtime;
use super::sowing::can_sow;
use crate::exec::sower;
use crate::ir::{Effect, EffectOp};

impl Emitter<'_> {
    pub fn effect(&mut self, effect: &Effect) {
        self.branches(effect, &mut |emitter, effect| {
            if !emitter.inlining(|emitter| emitter.shaped_effect(effect)) {
                emitter.call_on(runtime::effect as _, effect.code());
            }
        });
    }

    /// Writes the conditions of an effect, and leaves its simplest parts to `leaf`.
    pub fn branches(&mut self, effect: &Effect, leaf: &mut dyn FnMut(&mut Self, &Effect)) {
        let is_written = self.inlining(|emitter| {
            match effect.op() {
                EffectOp::InTurn(parts) => parts.iter().for_each(|part| emitter.branches(part, leaf)),
                EffectOp::If(test, yes, no) => {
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
            leaf(self, effect);
        }
    }

    /// Has closures write the actions of an effect, and performs them after another effect, if there is one.
    fn by_tape(&mut self, write: &Effect, first: Option<&Effect>) {
        let done = self.label();
        self.with_spares(|emitter, [draft, _]| {
            asm!(emitter; mov DWORD [rsp + draft], 0);
            emitter.branches(write, &mut |emitter, write| {
                let written = emitter.label();
                emitter.skip_idle_capture(write, written);
                asm!(emitter; lea rdx, [rsp + draft]);
                emitter.call_on(runtime::write as _, write.code());
                emitter.place(written);
            });
            first.into_iter().for_each(|first| emitter.effect(first));
            asm!(emitter; cmp DWORD [rsp + draft], 0; je =>done; lea rsi, [rsp + draft]);
            emitter.call(runtime::perform_written as _);
        });
        self.place(done);
    }

    fn shaped_effect(&mut self, effect: &Effect) -> Option<()> {
        let (done, whole) = (self.label(), effect.code().clone());
        let by_call = move |emitter: &mut Self| emitter.call_on(runtime::effect as _, &whole);
        match effect.op() {
            EffectOp::PerformAction(_) if self.can_act(effect) => self.act(effect, |_| {}, by_call),
            EffectOp::Perform(write) if self.can_act(write) => self.act(write, |_| {}, by_call),
            EffectOp::Perform(write) => self.by_tape(write, None),
            EffectOp::Ahead(first, write) => self.by_tape(write, Some(first)),
            EffectOp::Sow { sow, short, then } => {
                let whole = sower(sow, short);
                match short.as_ref().filter(|short| can_sow(sow, short)) {
                    Some(short) => {
                        self.usually(&whole, When(false, done), |emitter, unusual| emitter.sow(sow, short, unusual))
                    }
                    None => self.call_test(&whole, When(false, done)),
                }
                then.iter().for_each(|then| self.effect(then));
            }
            _ => return None,
        }
        self.place(done);
        Some(())
    }
}
