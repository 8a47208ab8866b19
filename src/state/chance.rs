//! Where dice and random choices come from.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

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
}

impl Chance {
    pub const PICK_CONSTANTS: [u64; 2] = [0x2d35_8dcc_aa6c_78a5, 0x8bb8_4b93_962e_acc9];

    pub fn seeded(seed: u64) -> Self {
        Self {
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            picks: super::digest(seed),
            loaded_dice: Vec::new(),
            loaded_draw: None,
        }
    }

    /// The same generator, with no script.
    pub fn unloaded(&self) -> Self {
        Self { generator: self.generator.clone(), picks: self.picks, loaded_dice: Vec::new(), loaded_draw: None }
    }

    /// A uniform number below `bound` (0 if that is 0), whatever the script says.
    #[inline(always)]
    pub fn fair(&mut self, bound: usize) -> usize {
        ((u128::from(self.generator.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Which of `moves` moves a playout makes.
    #[inline(always)]
    pub fn pick(&mut self, moves: usize) -> usize {
        let [step, mix] = Self::PICK_CONSTANTS;
        self.picks = self.picks.wrapping_add(step);
        let product = u128::from(self.picks) * u128::from(self.picks ^ mix);
        ((u128::from(product as u64 ^ (product >> 64) as u64) * moves as u128) >> 64) as usize
    }

    /// The face index that die number `die` lands on.
    #[inline]
    pub fn roll(&mut self, die: usize, faces: usize) -> usize {
        match self.loaded_dice.len() {
            0 => self.fair(faces),
            loaded => self.loaded_dice[die % loaded] % faces.max(1),
        }
    }

    /// One of `candidates` choices.
    pub fn choose(&mut self, candidates: usize) -> usize {
        match self.loaded_draw {
            Some(draw) => (draw % candidates.max(1) as u64) as usize,
            None => self.fair(candidates),
        }
    }

    /// A number from 0 up to 1, for a weighted choice.
    pub fn fraction(&mut self) -> f64 {
        match self.loaded_draw {
            Some(draw) => (draw % 1000) as f64 / 1000.0,
            None => (self.generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64,
        }
    }
}
