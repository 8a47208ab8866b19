//! Rules out a capture of one piece by flanking, which most moves do not make.

use super::code::{Emitter, Label, asm};
use crate::bitboard::{Word, word_of};
use crate::board::Site;
use crate::ir::{Custodial, Effect, EffectOp, MovesOp};

/// The first sites of the rays from a site, and their second sites, each in two words.
type Pincers = [[u64; 2]; 2];

impl Emitter<'_> {
    /// Goes to `none` if an effect is such a capture, and would write nothing.
    pub fn skip_idle_capture(&mut self, write: &Effect, none: Label) -> Option<()> {
        let EffectOp::Write(moves) = write.op() else { return None };
        let MovesOp::Custodial(rule) = moves.without_consequence().0.op() else { return None };
        let (bitboards, range) = (rule.bitboards.as_ref()?, rule.range.as_ref()?);
        (range.max.as_constant() == Some(1) && range.min.is_pure() && rule.start.is_pure()).then_some(())?;
        let pincers = self.pincers(rule)?;
        let (sites, words, unusual) = (pincers.len() as i32, pincers.len().div_ceil(64), self.label());
        let table = self.keep_all(pincers);
        self.with_spares(|emitter, spares @ [_, _, _, _]| {
            let places = spares.as_chunks::<2>().0;
            bitboards.iter().zip(places).for_each(|(sites, places)| emitter.bitboard(sites, &places[..words]));
            emitter.number(&rule.start);
            asm!(emitter; cmp eax, sites; jae =>unusual; imul eax, eax, size_of::<Pincers>() as i32; mov rsi, QWORD table; add rsi, rax);
            // Each set is packed to a bit for each ray.
            for (masks, &[low, high]) in (0..).step_by(16).zip(places) {
                asm!(emitter; mov rdi, rax; mov rax, [rsp + low]; pext rax, rax, [rsi + masks]);
                (words == 2).then(|| asm!(emitter
                    ; mov rdx, [rsp + high]; pext rdx, rdx, [rsi + masks + 8]
                    ; popcnt rcx, [rsi + masks]; shlx rdx, rdx, rcx; or rax, rdx
                ));
            }
            asm!(emitter; test rax, rdi; jz =>none; =>unusual);
        });
        Some(())
    }

    /// None unless the second sites of the rays from each site rise as their first sites do.
    fn pincers(&self, rule: &Custodial) -> Option<Vec<Pincers>> {
        let layer = self.rules.equipment.board();
        let of = |site| {
            let rays = layer.radials(site, rule.direction).iter();
            let mut pairs: Vec<[Site; 2]> = rays.filter_map(|ray| ray.sites[1..].first_chunk().copied()).collect();
            tiny_sort::stable::sort(&mut pairs);
            let masks = [0, 1].map(|step| word_of::<u128>(&Vec::from_iter(pairs.iter().map(|pair| pair[step]))));
            let are_in_order = pairs.len() < 64 && pairs.is_sorted_by(|a, b| a[0] < b[0] && a[1] < b[1]);
            are_in_order.then(|| masks.map(|sites| [sites.word(0), sites.word(1)]))
        };
        layer.sites().map(of).collect()
    }
}
