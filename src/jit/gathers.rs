//! Steps and hops on an irregular board, where each shift would serve only a few sites.
//!
//! Every move of the board has a bit of its own. A byte shuffle gathers the bits of its sites, for 32 moves at a time.

use dynasmrt::x64::Rx;
use tiny_sort::stable::sort_by_key;

use super::code::{Emitter, asm};
use super::shifts::SET_REGISTERS;
use crate::bitboard::Word;
use crate::exec::{Shift, ShiftMoves};

/// The move that one byte of a vector tests: its sites, as generated code reads them.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
pub(super) struct Lane {
    pub from: i8,
    pub to: i8,
    /// What `(between)` is to be.
    pub between: i8,
    hurdle: i8,
}

const LANES: usize = 32;

/// For each lane, the byte of a set that holds its site, and the site's bit in that byte.
#[repr(C, align(32))]
struct Selector {
    bytes: [u8; LANES],
    bits: [u8; LANES],
}

impl Selector {
    /// A shuffle gives 0 for a byte with its top bit set, so a lane with no site never passes.
    fn new(sites: impl Iterator<Item = i8>) -> Self {
        let mut selector = Self { bytes: [0x80; LANES], bits: [1; LANES] };
        for (lane, site) in sites.enumerate() {
            (selector.bytes[lane], selector.bits[lane]) = (site as u8 / 8, 1 << (site % 8));
        }
        selector
    }
}

/// The moves in the order that the interpreter proposes them, unless shifting is the quicker.
pub(super) fn lanes(moves: &ShiftMoves) -> Option<Vec<Lane>> {
    let mut lanes: Vec<Lane> = moves.shifts.iter().flat_map(lanes_of).collect();
    if moves.is_by_origin() {
        sort_by_key(&mut lanes, |lane| lane.from);
    }
    // Moving the sets to vectors and back costs about as much as four shifts.
    let is_quicker = lanes.len().div_ceil(LANES) + 4 < moves.shifts.len() * moves.sets.words;
    (is_quicker || moves.is_by_origin()).then_some(lanes)
}

fn lanes_of(shift: &Shift<u128>) -> Vec<Lane> {
    let lane = |origin: i32| Lane {
        from: origin as i8,
        to: (origin + shift.by) as i8,
        between: if shift.label.over() == 0 { -1 } else { (origin + shift.by - shift.label.over()) as i8 },
        hurdle: (origin + shift.over) as i8,
    };
    shift.origins.set().iter().map(|origin| lane(origin.0)).collect()
}

impl Emitter<'_> {
    /// Hands each word of the lanes that are moves to `take` in `rax`, with its number.
    pub fn gather_each(&mut self, moves: &ShiftMoves, lanes: &[Lane], mut take: impl FnMut(&mut Self, i32)) {
        let sites: [fn(&Lane) -> i8; 3] = [|lane| lane.from, |lane| lane.to, |lane| lane.hurdle];
        let sites = &sites[..2 + usize::from(moves.sets.passes.is_some())];
        let selectors =
            lanes.chunks(LANES).flat_map(|lanes| sites.iter().map(|site| Selector::new(lanes.iter().map(site))));
        let selectors = self.keep_all(selectors.collect());
        self.load_sets(&moves.sets);
        // The origins, the landings and the hurdles each fill both halves of a vector.
        let sets = &[Rx::XMM0, Rx::XMM1, Rx::XMM2][..sites.len()];
        for (&set, [low, high]) in sets.iter().zip(SET_REGISTERS) {
            asm!(self; vmovq Rx(set), Rq(low));
            match moves.sets.words {
                1 => asm!(self; vpbroadcastq Ry(set), Rx(set)),
                _ => asm!(self; vpinsrq Rx(set), Rx(set), Rq(high), 1; vinserti128 Ry(set), Ry(set), Rx(set), 1),
            }
        }
        asm!(self; mov rdx, QWORD selectors; vpxor xmm5, xmm5, xmm5);
        let (halves, mut offset) = (lanes.len().div_ceil(LANES) as i32, 0);
        for half in 0..halves {
            for (&set, missing) in sets.iter().zip([Rx::XMM3, Rx::XMM4, Rx::XMM4]) {
                asm!(self
                    ; vpshufb Ry(missing), Ry(set), [rdx + offset]
                    ; vpandn Ry(missing), Ry(missing), [rdx + offset + LANES as i32]
                );
                (missing == Rx::XMM4).then(|| asm!(self; vpor ymm3, ymm3, ymm4));
                offset += size_of::<Selector>() as i32;
            }
            asm!(self; vpcmpeqb ymm3, ymm3, ymm5);
            // dynasm cannot encode `vpmovmskb ecx, ymm3`.
            asm!(self; .bytes [0xc5, 0xfd, 0xd7, 0xcb]);
            if half % 2 == 0 {
                asm!(self; mov eax, ecx)
            } else {
                asm!(self; shl rcx, 32; or rax, rcx)
            }
            if half % 2 == 1 || half + 1 == halves {
                take(self, half / 2);
            }
        }
        asm!(self; vzeroupper);
    }
}
