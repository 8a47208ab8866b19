//! The parts of a position that a node reads, or that it writes.

use crate::state::Register;

bitflags::bitflags! {
    /// With none of these, an expression depends on the equipment alone and is worked out at load time.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Reads: u32 {
        const FROM = 1 << Register::From as u32;
        const TO = 1 << Register::To as u32;
        const BETWEEN = 1 << Register::Between as u32;
        const LEVEL = 1 << Register::Level as u32;
        const SITE = 1 << Register::Site as u32;
        const VALUE = 1 << Register::Value as u32;
        const PLAYER = 1 << Register::Player as u32;
        const PIPS = 1 << Register::Pips as u32;
        const TRACK = 1 << Register::Track as u32;
        const EDGE = 1 << Register::Edge as u32;
        const TEAM = 1 << Register::Team as u32;
        const MOVER = 1 << Register::Mover as u32;
        const NEXT = 1 << Register::Next as u32;
        const PREV = 1 << Register::Prev as u32;
        const LAST_FROM = 1 << Register::LastFrom as u32;
        const LAST_TO = 1 << Register::LastTo as u32;
        /// Anything else about the position.
        const STATE = 1 << 16;
        /// The group of `forEach Group`.
        const GROUP = 1 << 17;
        /// Draws on chance or leaves a mark behind, so it must run exactly when the description says.
        const EFFECTS = 1 << 18;
        const DICE_TOTAL = 1 << 19;
        /// Its effects may include a draw on chance.
        const CHANCE = 1 << 20 | Self::EFFECTS.bits();
        /// Where the last move's consequences ended, as the last seed of a sowing does.
        const FINAL_TO = 1 << 21;

        const ITERATORS = (1 << Register::ITERATORS) - 1;
    }
}

impl Reads {
    pub const NOTHING: Self = Self::empty();

    pub fn of(register: Register) -> Self {
        match register {
            Register::Zero => Self::NOTHING,
            Register::DiceTotal => Self::DICE_TOTAL,
            Register::FinalTo => Self::FINAL_TO,
            _ if (register as u32) < Register::Zero as u32 => Self::from_bits_retain(1 << register as u32),
            _ => Self::STATE,
        }
    }

    pub fn register(self, register: Register) -> bool {
        self.intersects(Self::of(register))
    }
}
