//! Tests of every site of a small board, and the lists that are kept as bits.

use super::code::{Emitter, Label, asm};
use super::runtime;
use crate::bitboard::Word;
use crate::engine::Cx;
use crate::ir::{Bitboard, BitboardOp};
use crate::state::{List, Plane};

impl Emitter<'_> {
    /// Puts the first word or two of a bitboard in the frame.
    pub fn bitboard(&mut self, sites: &Bitboard, places: &[i32]) {
        let (done, rule, words) = (self.label(), sites.code().clone(), places.to_vec());
        let by_call = move |emitter: &mut Self| {
            emitter.call_on(runtime::bits as _, &rule);
            asm!(emitter; mov [rsp + words[0]], rax);
            words.get(1).into_iter().for_each(|&high| asm!(emitter; mov [rsp + high], rdx));
            emitter.jump(done);
        };
        if self.is_plain(sites) {
            let unknown = self.detour(by_call);
            for (word, &place) in places.iter().enumerate() {
                self.bitboard_word(sites, word, unknown);
                asm!(self; mov [rsp + place], rax);
            }
        } else {
            by_call(self);
        }
        self.place(done);
    }

    /// Whether it is made of planes and lists, with no junction inside another.
    fn is_plain(&mut self, sites: &Bitboard) -> bool {
        match sites.op() {
            BitboardOp::All(parts) | BitboardOp::Any(parts) => parts.iter().all(|part| self.is_simple(part)),
            _ => self.is_simple(sites),
        }
    }

    fn is_simple(&mut self, sites: &Bitboard) -> bool {
        match sites.op() {
            BitboardOp::Passing(filter, _) => {
                filter.mask().is_some_and(|mask| mask.of_mover(&self.scratch.state).is_some())
            }
            BitboardOp::Not(inner) => self.is_simple(inner),
            BitboardOp::Stored(list) => list.place().is_some(),
            BitboardOp::Piece(number) => number.is_pure(),
            _ => false,
        }
    }

    /// Leaves in `rax` one word of a bitboard that is plain.
    fn bitboard_word(&mut self, sites: &Bitboard, word: usize, unknown: Label) {
        match sites.op() {
            BitboardOp::Passing(filter, _) => {
                let mask = filter.mask().and_then(|mask| mask.of_mover(&self.scratch.state)).copied();
                mask.into_iter().for_each(|mask| self.mask(mask.map(|sites| sites.word(word)), word as i32));
            }
            BitboardOp::Not(inner) => {
                self.bitboard_word(inner, word, unknown);
                asm!(self; not rax);
            }
            BitboardOp::All(parts) | BitboardOp::Any(parts) => self.with_spares(|emitter, [so_far]| {
                let needs_all = matches!(sites.op(), BitboardOp::All(_));
                asm!(emitter; mov rax, -i32::from(needs_all));
                for part in parts {
                    asm!(emitter; mov [rsp + so_far], rax);
                    emitter.bitboard_word(part, word, unknown);
                    if needs_all {
                        asm!(emitter; and rax, [rsp + so_far])
                    } else {
                        asm!(emitter; or rax, [rsp + so_far])
                    }
                }
            }),
            &BitboardOp::Stored(list) => {
                let sites = self.list_bits(list, unknown);
                asm!(self; mov rax, [rbx + sites + 8 * word as i32]);
            }
            BitboardOp::Piece(number) => {
                let first = self.plane(Plane::piece_numbered(0));
                let (stride, kinds) =
                    (self.plane(Plane::piece_numbered(1)) - first, self.rules.equipment.pieces.len() as i32);
                self.number(number);
                asm!(self
                    ; dec eax; cmp eax, kinds - 1; jae =>unknown
                    ; imul eax, eax, stride; mov rax, [r13 + rax + first + stride + 8 * word as i32]
                );
            }
            BitboardOp::State(..) | BitboardOp::Flanking { .. } => self.jump(unknown),
        }
    }

    /// Where the bits of a list are, from `rbx`. Goes to `unknown` if it has to be read again.
    pub fn list_bits(&mut self, list: List, unknown: Label) -> i32 {
        let Some(place) = list.place() else {
            self.jump(unknown);
            return 0;
        };
        asm!(self; test DWORD [rbx + (Cx::STATE + place.known.0) as i32], place.known.1 as i32; jz =>unknown);
        (Cx::STATE + place.sites) as i32
    }

    /// Compares as equal if a list is empty.
    pub fn compare_list(&mut self, list: List, unknown: Label) {
        let sites = self.list_bits(list, unknown);
        asm!(self; mov rax, [rbx + sites]; or rax, [rbx + sites + 8]);
    }

    /// Calls a function of the runtime, unless a list is known to be empty.
    pub fn call_unless_empty(&mut self, list: List, function: *const ()) {
        let (call, done) = (self.label(), self.label());
        self.compare_list(list, call);
        asm!(self; jz =>done; =>call);
        self.call(function);
        self.place(done);
    }
}
