//! Where dice and random choices come from.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// A seeded generator, which a script can override.
#[derive(Clone, Debug)]
pub struct Chance {
    generator: Xoshiro256PlusPlus,
    /// The state of a lighter generator (wyrand), for the moves of playouts.
    pub(crate) picks: u64,
    /// The face index that each die lands on; empty for fair dice.
    pub loaded_dice: Vec<usize>,
    /// What every other random choice is taken from.
    pub loaded_draw: Option<u64>,
    /// Only while a trial is read or written.
    log: Option<Box<Log>>,
}

/// The draws that have been made, and where the next come from.
#[derive(Clone, Debug, Default)]
struct Log {
    made: Vec<Draw>,
    /// The outcomes of the first draws.
    given: Vec<usize>,
    /// Ludii's generator, which gives the others if it is here.
    ludii: Option<SplitMix64>,
}

/// One use of chance.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub kind: DrawKind,
    pub outcome: usize,
    /// How many outcomes there could have been.
    pub among: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawKind {
    Roll,
    Choice,
    Fraction,
}

/// A number from 0 up to 1, in 64 binary places.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Fraction(pub u64);

impl Fraction {
    /// That part of a number, rounded down: Lemire's reduction.
    #[inline(always)]
    pub fn of(self, whole: usize) -> usize {
        ((u128::from(self.0) * whole as u128) >> 64) as usize
    }
}

/// A fraction is logged with this many bits.
const FRACTION_BITS: u32 = 24;

impl Chance {
    pub const PICK_CONSTANTS: [u64; 2] = [0x2d35_8dcc_aa6c_78a5, 0x8bb8_4b93_962e_acc9];

    pub fn seeded(seed: u64) -> Self {
        Self {
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            picks: super::digest(seed),
            loaded_dice: Vec::new(),
            loaded_draw: None,
            log: None,
        }
    }

    /// Chance as Ludii draws it from a generator in this state. Its draws are logged.
    pub fn of_ludii(state: u64) -> Self {
        let log = Log { ludii: Some(SplitMix64::from_seed(state.to_le_bytes())), ..Log::default() };
        Self { log: Some(Box::new(log)), ..Self::seeded(state) }
    }

    /// Starts a new log, whose first draws have these outcomes.
    pub fn logged(mut self, given: Vec<usize>) -> Self {
        self.log = Some(Box::new(Log { made: Vec::new(), given, ludii: self.log.and_then(|log| log.ludii) }));
        self
    }

    /// The draws in the log.
    pub fn draws(&self) -> &[Draw] {
        self.log.as_ref().map_or(&[], |log| &log.made)
    }

    /// The same generator, with no script.
    pub fn unloaded(&self) -> Self {
        Self { generator: self.generator.clone(), picks: self.picks, ..Self::seeded(0) }
    }

    /// A uniform number below `bound` (0 if that is 0), whatever the script says.
    #[inline(always)]
    pub fn fair(&mut self, bound: usize) -> usize {
        self.fair_fraction().of(bound)
    }

    /// The same before the bound is known.
    #[inline(always)]
    pub fn fair_fraction(&mut self) -> Fraction {
        Fraction(self.generator.next_u64())
    }

    /// Which of `moves` moves a playout makes.
    #[inline(always)]
    pub fn pick(&mut self, moves: usize) -> usize {
        let [step, mix] = Self::PICK_CONSTANTS;
        self.picks = self.picks.wrapping_add(step);
        let product = u128::from(self.picks) * u128::from(self.picks ^ mix);
        Fraction(product as u64 ^ (product >> 64) as u64).of(moves)
    }

    /// Whether [`Self::fair`] can stand in for [`Self::roll`].
    #[inline(always)]
    pub fn rolls_fairly(&self) -> bool {
        self.log.is_none() && self.loaded_dice.is_empty()
    }

    /// The face index that die number `die` lands on.
    #[inline]
    pub fn roll(&mut self, die: usize, faces: usize) -> usize {
        if self.log.is_some() {
            return self.log_draw(DrawKind::Roll, faces, |chance| chance.roll(die, faces));
        }
        match self.loaded_dice.len() {
            0 => self.fair(faces),
            loaded => self.loaded_dice[die % loaded] % faces.max(1),
        }
    }

    /// One of `candidates` choices.
    pub fn choose(&mut self, candidates: usize) -> usize {
        if self.log.is_some() {
            return self.log_draw(DrawKind::Choice, candidates, |chance| chance.choose(candidates));
        }
        match self.loaded_draw {
            Some(draw) => (draw % candidates.max(1) as u64) as usize,
            None => self.fair(candidates),
        }
    }

    /// One of the `left` candidates that have not been chosen yet. `place_left` says which of them, if any, is the one with
    /// some place among `all`, since Ludii draws from all until it gets a new one.
    pub fn choose_another(&mut self, all: usize, left: usize, place_left: impl Fn(usize) -> Option<usize>) -> usize {
        if let Some(Log { made, ludii: Some(ludii), .. }) = self.log.as_deref_mut() {
            let outcome = std::iter::repeat_with(|| next_int(ludii, all)).find_map(place_left).unwrap_or(0);
            made.push(Draw { kind: DrawKind::Choice, outcome, among: left });
            return outcome;
        }
        self.choose(left)
    }

    /// A number from 0 up to 1, for a weighted choice.
    pub fn fraction(&mut self) -> f64 {
        if self.log.is_some() {
            let whole = f64::from(1 << FRACTION_BITS);
            let unlogged = |chance: &mut Self| (chance.fraction() * whole) as usize;
            return self.log_draw(DrawKind::Fraction, 1 << FRACTION_BITS, unlogged) as f64 / whole;
        }
        match self.loaded_draw {
            Some(draw) => (draw % 1000) as f64 / 1000.0,
            None => (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
        }
    }

    /// `unlogged` draws as if there were no log.
    #[cold]
    fn log_draw(&mut self, kind: DrawKind, among: usize, unlogged: impl FnOnce(&mut Self) -> usize) -> usize {
        let (mut log, among) = (self.log.take().unwrap_or_default(), among.max(1));
        let outcome = match (log.given.get(log.made.len()), &mut log.ludii) {
            (Some(given), _) => given % among,
            (None, Some(ludii)) if kind == DrawKind::Fraction => (ludii.next_u64() >> (64 - FRACTION_BITS)) as usize,
            (None, Some(ludii)) => next_int(ludii, among),
            (None, None) => unlogged(self),
        };
        if log.made.len() < crate::limits::STORED_ITEMS {
            log.made.push(Draw { kind, outcome, among });
        }
        self.log = Some(log);
        outcome
    }
}

/// A number below `bound`, by the method of Java's `Random.nextInt`, from a word whose halves are folded together.
fn next_int(generator: &mut SplitMix64, bound: usize) -> usize {
    let bound = (bound as u64).min(1 << 31);
    loop {
        let word = generator.next_u64();
        let bits = u64::from((word >> 32) as u32 ^ word as u32) >> 1;
        if bound.is_power_of_two() {
            return ((bits * bound) >> 31) as usize;
        }
        if bits - bits % bound + bound <= 1 << 31 {
            return (bits % bound) as usize;
        }
    }
}
