//! Players as the rules number them.

/// 0 is nobody, 1 to N are the players, and N + 1 owns what is shared. Rules can compute any other number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Player(pub i32);

impl Player {
    pub const NOBODY: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of players, nobody and the shared owner included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PlayerSet(pub u32);

impl PlayerSet {
    /// Players 1 to `count`.
    pub fn first(count: usize) -> Self {
        Self(((1 << count) - 1) << 1)
    }

    #[inline]
    pub fn only(player: Player) -> Self {
        Self(1u32.checked_shl(player.0 as u32).unwrap_or(0))
    }

    #[inline]
    pub fn contains(self, player: Player) -> bool {
        self.0 & Self::only(player).0 != 0
    }

    #[inline]
    pub fn with(self, player: Player) -> Self {
        Self(self.0 | Self::only(player).0)
    }

    #[inline]
    pub fn without(self, player: Player) -> Self {
        Self(self.0 & !Self::only(player).0)
    }

    pub fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Player> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let player = (left != 0).then(|| Player(left.trailing_zeros() as i32));
            left &= left.wrapping_sub(1);
            player
        })
    }
}

impl FromIterator<Player> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = Player>>(players: I) -> Self {
        players.into_iter().fold(Self::default(), Self::with)
    }
}
