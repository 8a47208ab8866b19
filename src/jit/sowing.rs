//! Sowing on a small board: one look-up, and a few additions that cover every hole.

use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use super::code::{Emitter, Label, asm, register};
use super::conditions::When;
use super::runtime;
use crate::board::Site;
use crate::equipment::{Piece, Player};
use crate::exec::{capturer, spreader};
use crate::ir::{Capture, Comparison, Reads, ShortSow, Sow};
use crate::state::{Contents, Field, Plane, Register};

/// A vector lane has a bit for each hole, counted from the first of the span.
const HOLES: usize = 32;
/// Larger piles are left to the closure.
const SEEDS: usize = 64;

/// What sowing so many seeds from one hole does. All zeros where the closure must do it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Lap {
    /// The holes that get a seed, and those that get a second.
    sown: u32,
    again: u32,
    /// Seeds that land in their own hole.
    returned: u32,
    last: u32,
}

struct Sowing {
    /// By hole, and then by seeds.
    laps: Vec<Lap>,
    holes: u64,
    /// An even number of slots that take in the holes.
    span: Range<i32>,
    seed: Piece,
    /// Who must be next, if the skipped holes depend on it.
    next: Option<Player>,
}

/// `onward` runs from the hole after the first, round to the first itself if the seeds may get so far.
fn laps(onward: &[Site], comes_round: bool, first: i32) -> impl Iterator<Item = Lap> {
    let (rounds, own) =
        (if comes_round { 2 * onward.len() - 1 } else { onward.len() }, onward.last().filter(|_| comes_round));
    let sown = onward.iter().cycle().take(rounds).scan(Lap::default(), move |lap, hole| {
        match 1 << (hole.0 - first) {
            _ if Some(hole) == own => lap.returned += 1,
            bit if lap.sown & bit == 0 => lap.sown |= bit,
            bit => lap.again |= bit,
        }
        // A lone seed that comes home may change its owner.
        Some(if Some(hole) == own { Lap::default() } else { Lap { last: hole.0 as u32, ..*lap } })
    });
    std::iter::once(Lap::default()).chain(sown).chain(std::iter::repeat(Lap::default())).take(SEEDS)
}

/// False if the test of a capture must be asked just once. Captures along the track ask it again, with `(from)` set.
pub(super) fn can_sow(sowing: &Sow, short: &ShortSow) -> bool {
    let is_asked_once =
        |capture: &Capture| capture.write.is_none() || capture.test.reads().intersects(Reads::EFFECTS | Reads::FROM);
    short.capture.is_some() || !sowing.capture.iter().any(is_asked_once)
}

impl Emitter<'_> {
    /// None if the holes that get a seed depend on more than where they are.
    fn plan_sowing(&mut self, sowing: &Sow) -> Option<Sowing> {
        let owner = sowing.owner.as_ref().map_or(Some(-1), |owner| self.constant(owner))?;
        let track = (*sowing.tracks.get(owner.wrapping_add(1) as usize).or(sowing.tracks.last())?)?;
        let (equipment, slots) = (&self.rules.equipment, self.rules.layout.own_space().slots()?.min(64) as i32);
        let track = Some(&equipment.tracks[track.index()]).filter(|track| track.looped && track.sites.len() > 1)?;
        let (first, last) = (track.sites.iter().min()?.0, track.sites.iter().max()?.0);
        let span = [first..last + 1, first..last + 2, first - 1..last + 1];
        let span = span
            .into_iter()
            .find(|span| span.len() % 2 == 0 && span.start >= 0 && span.end <= slots && span.len() <= HOLES)?;
        let reads = sowing.skip.as_ref().map_or(Reads::NOTHING, |skip| skip.reads());
        if !(Reads::TO | Reads::MOVER | Reads::NEXT).contains(reads) || !self.writes_plainly() {
            return None;
        }
        let next = self.scratch.following(self.mover());
        self.scratch.set(Register::Next, next.0);
        let is_open = |cx: &mut _, site| !sowing.skip.as_ref().is_some_and(|skip| skip.at(cx, Register::To, site));
        let open: Vec<bool> =
            self.scratch.guarded(|cx| track.sites.iter().map(|&site| is_open(cx, site)).collect()).ok()?;
        let (comes_round, length) = (!sowing.skips_start && open.iter().all(|&is_open| is_open), open.len());
        let mut table = vec![Lap::default(); span.end as usize * SEEDS];
        for (stop, hole) in track.sites.iter().enumerate() {
            let stops = (stop + 1..stop + length + usize::from(comes_round)).map(|stop| stop % length);
            let onward: Vec<Site> = stops.filter(|&stop| open[stop]).map(|stop| track.sites[stop]).collect();
            table[hole.index() * SEEDS..]
                .iter_mut()
                .zip(laps(&onward, comes_round, span.start))
                .for_each(|(entry, lap)| *entry = lap);
        }
        let (holes, seed) =
            (track.sites.iter().fold(0, |all, hole| all | 1 << hole.0), Piece(equipment.pieces.len() as u16 - 1));
        Some(Sowing { laps: table, holes, span, seed, next: reads.contains(Reads::NEXT).then_some(next) })
    }

    pub fn sow(&mut self, sowing: &Arc<Sow>, short: &Arc<ShortSow>, unusual: Label) {
        use Register::{From, To, Value};
        self.with_spares(|emitter, [start, kept, from, to, value]| {
            emitter.number(&sowing.start);
            asm!(emitter; mov [rsp + start], eax; mov DWORD [rsp + kept], 0; mov ecx, [rbx + register(From)]; mov [rsp + from], ecx);
            if let Some(keeps_one) = &sowing.sows_start {
                let asked = emitter.label();
                asm!(emitter; mov [rbx + register(From)], eax);
                emitter.test(keeps_one, When(false, asked));
                asm!(emitter; mov DWORD [rsp + kept], 1; =>asked; mov ecx, [rsp + from]; mov [rbx + register(From)], ecx);
            }
            if let Some(plan) = emitter.plan_sowing(sowing) {
                // Until it is needed, the room for `(to)` has the seeds that stay behind.
                plan.next.into_iter().for_each(|next| emitter.jump_when(Register::Next, Comparison::Unequal, next.0, unusual));
                asm!(emitter; cmp DWORD [rsp + start], plan.span.end; jae =>unusual);
                emitter.find_unsown(sowing, short, start, unusual);
                asm!(emitter; add ecx, [rsp + kept]; mov [rsp + to], ecx);
                emitter.drop_seeds(plan, [start, to], unusual);
            } else {
                emitter.call_on(runtime::number as _, &spreader(sowing, short));
                asm!(emitter; test eax, eax; js =>unusual);
            }
            let Some(Capture { test, .. }) = &sowing.capture else { return };
            let done = emitter.label();
            asm!(emitter
                ; mov ecx, [rbx + register(To)]; mov [rsp + to], ecx; mov [rbx + register(To)], eax
                ; mov ecx, [rbx + register(Value)]; mov [rsp + value], ecx
                ; mov ecx, [rsp + kept]; inc ecx; mov [rbx + register(Value)], ecx
            );
            emitter.test(test, When(false, done));
            asm!(emitter; mov eax, [rsp + start]; mov [rbx + register(From)], eax);
            match &short.capture {
                Some(effect) => emitter.effect(effect),
                None => emitter.call_on(runtime::effect as _, &capturer(sowing)),
            }
            emitter.place(done);
            for (name, spare) in [(From, from), (To, to), (Value, value)] {
                asm!(emitter; mov eax, [rsp + spare]; mov [rbx + register(name)], eax);
            }
        });
    }

    /// Leaves in `ecx` how many seeds of the pile are not taken up.
    fn find_unsown(&mut self, sowing: &Sow, short: &ShortSow, start: i32, unusual: Label) {
        if short.takes_all {
            return asm!(self; xor ecx, ecx);
        }
        self.number(&sowing.count);
        asm!(self
            ; mov ecx, [rsp + start]; shl ecx, 4; mov ecx, [r12 + rcx + Contents::offset(Field::Count) as i32]
            ; sub ecx, eax; jb =>unusual
        );
    }

    /// Leaves the last hole in `eax`.
    fn drop_seeds(&mut self, Sowing { laps, holes, span, seed, .. }: Sowing, [start, kept]: [i32; 2], unusual: Label) {
        let owner = self.rules.equipment.piece(seed).owner;
        let [occupied, alike, owned, nobody] =
            [Plane::OCCUPIED, Plane::piece(seed), Plane::owner(owner), Plane::owner(Player::NOBODY)]
                .map(|plane| self.plane(plane));
        let [count, who] = [Field::Count, Field::Who].map(|field| Contents::offset(field) as i32);
        // Each lane of a pair of piles is shifted so that its sign says whether the higher pair gains a piece or a seed.
        let (tag, top) = (i32::from(seed.0) | owner.0 << 16, 32 - span.len() as i32);
        let constants = self.keep([[tag, 1, 0, 0, tag, 1, 0, 0], [top + 1, top + 1, 0, 0, top, top, 0, 0]]);
        let (table, round, emptied, done) = (self.keep_all(laps), self.label(), self.label(), self.label());
        asm!(self
            ; mov esi, [rsp + start]; mov edi, esi; shl edi, 4
            ; cmp WORD [r12 + rdi], seed.0 as i16; jne =>unusual
            ; mov eax, [r12 + rdi + count]; sub eax, [rsp + kept]; cmp eax, SEEDS as i32; jae =>unusual
            ; imul ecx, esi, SEEDS as i32; add eax, ecx; shl eax, 4; mov r8, QWORD table; add r8, rax
            ; mov ecx, [r8 + offset_of!(Lap, sown) as i32]; test ecx, ecx; jz =>unusual
            ; mov rdx, [r13 + occupied]; mov rax, [r13 + alike]; andn rax, rax, rdx
            ; mov r9, QWORD holes as i64; test rax, r9; jnz =>unusual
            ; rorx r9, rcx, (-span.start & 63) as i8; andn r10, rdx, r9
            ; or [r13 + occupied], r9; or [r13 + alike], r9; or [r13 + owned], r10
            ; shr rdx, span.start as i8; andn eax, edx, ecx; movzx r11d, BYTE [r12 + rdi + who]
            ; imul r11d, r11d, self.scratch.state.pieces.width() as i32
            ; mov r9d, [r8 + offset_of!(Lap, again) as i32]; mov r10, QWORD constants; vmovdqu ymm1, [r10]
            ; =>round
            ; shl rcx, 32; or rcx, rax; vmovq xmm0, rcx; vpbroadcastq ymm0, xmm0; vpsllvd ymm0, ymm0, [r10 + 32]
        );
        for (pair, later) in span.step_by(2).rev().map(|slot| 16 * slot).zip((0..).step_by(2)) {
            asm!(self
                ; vpslld ymm2, ymm0, later; vpsrad ymm2, ymm2, 31; vpand ymm2, ymm2, ymm1
                ; vpaddd ymm2, ymm2, [r12 + pair]; vmovdqu [r12 + pair], ymm2
            );
        }
        asm!(self
            ; mov ecx, r9d; xor eax, eax; xor r9d, r9d; test ecx, ecx; jnz =>round
            ; vzeroupper
            ; mov eax, [rsp + kept]; add eax, [r8 + offset_of!(Lap, returned) as i32]; jz =>emptied
            ; mov [r12 + rdi + count], eax; jmp =>done
            ; =>emptied
            ; bts rax, rsi
            ; xor [r13 + occupied], rax; xor [r13 + alike], rax; xor [r13 + r11 * 8 + nobody], rax
            ; vpxor xmm0, xmm0, xmm0; vmovdqu [r12 + rdi], xmm0
            ; =>done
            ; mov eax, [r8 + offset_of!(Lap, last) as i32]
            ; mov [rbx + register(Register::TouchedFrom)], esi; mov [rbx + register(Register::TouchedTo)], eax
        );
        [Register::TouchedLevelFrom, Register::TouchedLevelTo].into_iter().for_each(|level| self.set(level, 0));
    }
}
