//! Slides and far hops, as `Sweep::propose` works them out.

use dynasmrt::x64::Rq;

use super::code::{Emitter, Label, asm};
use super::shifts::{SET_REGISTERS, SITES, Words};
use crate::bitboard::{Fill, Word};
use crate::exec::{PatternSets, Sweep};
use crate::state::Plane;

const ORIGINS: Words = SET_REGISTERS[0];
/// The sites that a fill may cross, and those of them that end a run of the present length.
const CROSSED: Words = SET_REGISTERS[1];
const THROUGH: Words = [Rq::R11, Rq::RBP];
/// It has the sites that are passed, until those are put in the frame.
const SCRATCH: Words = SET_REGISTERS[2];

impl Emitter<'_> {
    /// Hands each word of the ends of each fill to `take` in `rax`, with its number. Goes to `unusual` if they could
    /// not be traced back.
    pub fn sweep_each(&mut self, (sets, sweep): &(PatternSets, Sweep), unusual: Label, take: impl Fn(&mut Self, i32)) {
        let (some, done, words) = (self.label(), self.label(), sets.words);
        self.find_origins(sets);
        asm!(self; jnz =>some);
        (0..(words * sweep.fills.len()) as i32).for_each(|index| take(self, index));
        asm!(self; jmp =>done; =>some);
        self.load_sets(sets);
        self.with_spares(|emitter, reached: [i32; 2]| {
            (0..words)
                .for_each(|word| emitter.prepare_sweep(word, sets.among, sweep.hop.is_some(), reached[word], unusual));
            for (index, &fill) in sweep.fills.each.iter().enumerate() {
                emitter.copy(SITES, ORIGINS, words);
                emitter.run(fill, sweep.hop.map_or(sweep.fills.doublings, |[before, _]| before), words);
                (0..words).for_each(|word| asm!(emitter; and Rq(SITES[word]), [rsp + reached[word]]));
                if let Some([_, after]) = sweep.hop {
                    emitter.run(fill, after, words);
                    emitter.intersect(SITES, CROSSED, words);
                }
                for word in 0..words {
                    (word > 0).then(|| asm!(emitter; mov rax, rcx));
                    take(emitter, (words * index + word) as i32);
                }
            }
        });
        self.place(done);
    }

    /// For one word, finds the sites that are crossed, and puts at `reached` the hurdles of a hop or the ends of a slide.
    fn prepare_sweep(&mut self, word: usize, among: u128, hops: bool, reached: i32, unusual: Label) {
        let [origins, lands, passes] = SET_REGISTERS.map(|registers| registers[word]);
        asm!(self; mov rax, QWORD among.word(word) as i64; and Rq(origins), rax; mov rax, Rq(origins));
        if hops {
            asm!(self; or rax, Rq(passes));
        } else {
            asm!(self; andn rcx, Rq(lands), Rq(passes); or Rq(passes), Rq(lands); mov Rq(lands), rcx);
        }
        asm!(self
            ; mov [rsp + reached], Rq(passes); mov rcx, [r13 + self.plane(Plane::OCCUPIED) + 8 * word as i32]
            ; andn rax, rcx, rax; and rcx, Rq(lands); or rax, rcx; jnz =>unusual
        );
    }

    /// As `Fill::run` does.
    fn run(&mut self, Fill { by, arrivals }: Fill, doublings: u32, words: usize) {
        let keep_arrivals = |emitter: &mut Self, sites: Words| {
            (0..words).for_each(|word| asm!(emitter; mov Rq(SCRATCH[word]), QWORD arrivals.word(word) as i64));
            emitter.intersect(sites, SCRATCH, words);
        };
        let strides =
            (0..doublings).map(|doubling| by << doubling).take_while(|stride| stride.abs() < 64 * words as i32);
        for stride in strides {
            if stride == by {
                self.copy(THROUGH, CROSSED, words);
                keep_arrivals(self, THROUGH);
            } else {
                self.copy(SCRATCH, THROUGH, words);
                self.displace(SCRATCH, stride / 2, words);
                self.intersect(THROUGH, SCRATCH, words);
            }
            self.copy(SCRATCH, SITES, words);
            self.displace(SCRATCH, stride, words);
            self.intersect(SCRATCH, THROUGH, words);
            (0..words).for_each(|word| asm!(self; or Rq(SITES[word]), Rq(SCRATCH[word])));
        }
        self.displace(SITES, by, words);
        keep_arrivals(self, SITES);
    }

    fn copy(&mut self, target: Words, source: Words, words: usize) {
        (0..words).for_each(|word| asm!(self; mov Rq(target[word]), Rq(source[word])));
    }
}
