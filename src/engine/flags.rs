//! What the turn loop has to look after in one game. Whatever is not here costs it next to nothing.

use super::{Rules, Traits};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct RuntimeFlags: u32 {
        /// Note where the actions of a move took place.
        const TOUCHES = 1 << 0;
        /// Note every site that a move acted on or passed over.
        const TRAILS = 1 << 1;
        const PENDING = 1 << 2;
        const VISITED = 1 << 3;
        const DEFERRED_CAPTURES = 1 << 4;
        const HISTORY = 1 << 5;
        const PHASES = 1 << 6;
        const SWAP = 1 << 7;
        /// Some meta rule looks at each move.
        const MOVE_FILTERS = 1 << 8;
        /// There is more to keep up to date than the site itself when a piece arrives or leaves.
        const EXTRAS_OR_ROSTERS = Self::SITE_EXTRAS.bits() | Self::ROSTERS.bits();
        /// Stacks, large pieces, hidden information, or progress along tracks.
        const SITE_EXTRAS = 1 << 9;
        const ROSTERS = 1 << 12;
        /// Applying a move to test it may not give the state that playing it would.
        const REPLAYS = 1 << 10;
        const DICE = 1 << 11;
    }
}

impl RuntimeFlags {
    pub fn of(rules: &Rules) -> Self {
        let (meta, stores) = (&rules.meta, &rules.stores);
        let alters_moves = meta.no_suicide || !meta.vetoes.is_empty() || !meta.afterwards.is_empty();
        let has_extras = rules.has(Traits::STACKING | Traits::LARGE_PIECES | Traits::HIDDEN);
        let needed = [
            (Self::TOUCHES, rules.has(Traits::FINAL_SITES | Traits::BETWEEN)),
            (Self::TRAILS, stores.touched.is_some() || stores.between.is_some()),
            (Self::PENDING, stores.pending.is_some()),
            (Self::VISITED, stores.visited.is_some()),
            (Self::DEFERRED_CAPTURES, stores.deferred_captures.is_some()),
            (Self::HISTORY, rules.has(Traits::REPETITION)),
            (Self::PHASES, rules.phases.len() > 1),
            (Self::DICE, !rules.equipment.dice.is_empty()),
            (Self::SWAP, meta.swap),
            (Self::MOVE_FILTERS, meta.watches_moves()),
            (Self::ROSTERS, rules.has(Traits::ROSTERS)),
            (Self::SITE_EXTRAS, has_extras || !stores.track_progress.is_empty()),
            (Self::REPLAYS, alters_moves || rules.has(Traits::CHANCE) || stores.visited.is_some()),
        ];
        needed.into_iter().filter(|&(_, is_needed)| is_needed).map(|(flag, _)| flag).collect()
    }
}
