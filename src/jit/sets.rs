//! The sets of candidates in the frame, and the move that a bit of one stands for.

use std::mem::{discriminant, offset_of};

use super::code::{Emitter, asm, frame};
use super::gathers::Lane;
use super::runtime;
use crate::engine::{FastPath, Label, TemplateId};
use crate::state::Plane;

/// One word of candidates in the frame.
#[derive(Clone, Copy)]
pub(super) struct Set<'p> {
    pub template: TemplateId,
    /// The site of the lowest bit.
    pub base: i32,
    pub meaning: Meaning<'p>,
    /// Which pieces move, if that is known.
    pub plane: Option<Plane>,
}

/// How the bits of a set stand for moves.
#[derive(Clone, Copy)]
pub(super) enum Meaning<'p> {
    /// The ends of moves whose start is in the frame.
    Ends,
    /// The ends of moves whose start, and the site that they pass, lie so far before.
    Shifted {
        by: i32,
        over: i32,
    },
    Lanes(&'p [Lane]),
    /// The ends of slides or of far hops, whose starts have to be traced.
    Swept(Label),
}

impl Set<'_> {
    /// Whether the same code finds and makes the moves of both.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.template, self.plane) == (other.template, other.plane)
            && discriminant(&self.meaning) == discriminant(&other.meaning)
    }
}

impl Emitter<'_> {
    /// False for a move on one site that is made without a question.
    pub fn needs_start(&self, template: TemplateId) -> bool {
        let is_plain =
            |fast_path: &FastPath| !fast_path.has_two_sites && !fast_path.asks && fast_path.direct.effect.is_none();
        !self.fast_path(template).is_some_and(is_plain) || self.needs_trial(template)
    }

    /// Turns the bit in `ebp` into the end of its move, and puts the start and the site that is passed in the frame.
    /// The set in `rsi` is one of a run of like ones, which begins with number `first`.
    pub fn locate(&mut self, run: &[Set<'_>], first: i32, starts: i32) {
        if run.iter().any(|set| set.base != 0) {
            self.of_set(first, run.iter().map(|set| set.base).collect());
            asm!(self; add ebp, eax);
        }
        let (mut back, mut lanes, mut labels) = ([Vec::new(), Vec::new()], Vec::new(), Vec::new());
        for set in run {
            match set.meaning {
                Meaning::Ends => {}
                Meaning::Shifted { by, over } => back.iter_mut().zip([-by, -over]).for_each(|(all, one)| all.push(one)),
                Meaning::Swept(label) => labels.push(label),
                Meaning::Lanes(word) => lanes.extend((0..64).map(|bit| word.get(bit).copied().unwrap_or_default())),
            }
        }
        match run[0].meaning {
            Meaning::Lanes(_) => {
                let [from, to, between] = [offset_of!(Lane, from), offset_of!(Lane, to), offset_of!(Lane, between)];
                let word = 64 * size_of::<Lane>() as i32;
                let table = self.keep_all(lanes) - i64::from(first * word);
                asm!(self
                    ; mov rax, QWORD table; imul ecx, esi, word; add rax, rcx
                    ; movsx ecx, BYTE [rax + rbp * 4 + from as i32]; mov [rsp + frame::FROM], ecx
                    ; movsx ecx, BYTE [rax + rbp * 4 + between as i32]; mov [rsp + frame::OVER], ecx
                    ; movsx ebp, BYTE [rax + rbp * 4 + to as i32]
                );
            }
            _ if !self.needs_start(run[0].template) => {}
            Meaning::Swept(_) => {
                let size = size_of::<Label>() as i32;
                let table = self.keep_all(labels) - i64::from(first * size);
                asm!(self; mov rax, QWORD table; imul esi, esi, size; add rsi, rax; mov edx, ebp);
                self.call(runtime::trace as _);
                asm!(self; mov [rsp + frame::FROM], eax; mov [rsp + frame::OVER], edx);
            }
            Meaning::Ends => asm!(self
                ; mov eax, [rsp + rsi * 4 + starts]; mov [rsp + frame::FROM], eax; mov DWORD [rsp + frame::OVER], -1
            ),
            Meaning::Shifted { over, .. } => {
                let [to_start, to_passed] = back;
                self.of_set(first, to_start);
                asm!(self; add eax, ebp; mov [rsp + frame::FROM], eax);
                if over == 0 {
                    return asm!(self; mov DWORD [rsp + frame::OVER], -1);
                }
                self.of_set(first, to_passed);
                asm!(self; add eax, ebp; mov [rsp + frame::OVER], eax);
            }
        }
    }

    /// Loads into `eax` the one of some numbers that belongs to the set in `rsi`. They are of the sets from `first` on.
    fn of_set(&mut self, first: i32, values: Vec<i32>) {
        if values.iter().all(|&value| value == values[0]) {
            return asm!(self; mov eax, values[0]);
        }
        let step = values[1] - values[0];
        if values.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return asm!(self; imul eax, esi, step; add eax, values[0] - first * step);
        }
        let table = self.keep_all(values);
        asm!(self; mov rax, QWORD table; mov eax, [rax + rsi * 4 - 4 * first]);
    }
}
