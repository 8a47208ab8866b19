//! The names of directions, absolute and relative, and how a facing turns.

use smallvec::SmallVec;

/// Declares an enum whose variants are spelt as in a description.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($variant:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs, clippy::upper_case_acronyms, clippy::enum_variant_names)]
        pub enum $name { $($variant),* }

        #[allow(dead_code, reason = "not every kind is listed or printed")]
        impl $name {
            /// Every value, in the order of their discriminants.
            pub const ALL: [$name; [$($name::$variant),*].len()] = [$($name::$variant),*];

            /// The value as it is spelt in a description.
            pub const fn name(self) -> &'static str {
                match self { $($name::$variant => stringify!($variant)),* }
            }

            /// The value that is spelt so.
            pub fn from_name(name: &str) -> Option<$name> {
                Self::ALL.into_iter().find(|value| value.name() == name)
            }

            }
    };
}
pub(super) use named;

named! {
    /// A name that a step answers to: first the groups, then the directions that a piece can face.
    Direction {
        All Angled Adjacent Axial Orthogonal Diagonal OffDiagonal SameLayer Upward Downward Rotational Base Support
        N E S W NE SE NW SW NNW WNW WSW SSW SSE ESE ENE NNE
        CW CCW In Out
        U UN UNE UE USE US USW UW UNW
        D DN DNE DE DSE DS DSW DW DNW
    }
}

named! {
    /// A way in which two sites of one type are neighbours.
    Relation { Adjacent All Diagonal OffDiagonal Orthogonal }
}

named! {
    /// A direction as seen by a piece.
    Relative {
        Forward Backward Rightward Leftward Forwards Backwards Rightwards Leftwards
        FL FLL FLLL BL BLL BLLL FR FRR FRRR BR BRR BRRR
        SameDirection OppositeDirection
    }
}

named! {
    /// One instruction of a walk: go forward, turn left or turn right.
    Stride { F L R }
}

use Direction::*;

/// The directions that turn into each other, each ring clockwise.
const RINGS: [&[Direction]; 6] = [&Direction::COMPASS, &[Out, CW, In, CCW], &[D], &DOWN, &[U], &UP];
pub(super) const DOWN: [Direction; 8] = [DN, DNE, DE, DSE, DS, DSW, DW, DNW];
pub(super) const UP: [Direction; 8] = [UN, UNE, UE, USE, US, USW, UW, UNW];

/// Where a direction lies in its ring, and what lies on either side of it.
#[derive(Clone, Copy)]
struct Place {
    ring: &'static [Direction],
    index: usize,
    before: Direction,
    after: Direction,
}

/// For each direction. A group is in no ring.
static PLACES: [Option<Place>; Direction::ALL.len()] = {
    let (mut places, mut number) = ([None; Direction::ALL.len()], 0);
    while number < RINGS.len() {
        let (ring, mut index) = (RINGS[number], 0);
        while index < ring.len() {
            let (before, after) = (ring[(index + ring.len() - 1) % ring.len()], ring[(index + 1) % ring.len()]);
            places[ring[index] as usize] = Some(Place { ring, index, before, after });
            index += 1;
        }
        number += 1;
    }
    places
};

impl Direction {
    /// The sixteen points of the compass, clockwise from north.
    pub const COMPASS: [Direction; 16] = [N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW];

    /// Whether this is a single direction, which a piece can face, rather than a group.
    #[inline]
    pub const fn is_specific(self) -> bool {
        self as u8 >= N as u8
    }

    /// Whether this is a point of the compass.
    pub const fn is_compass(self) -> bool {
        self.is_specific() && self as u8 <= NNE as u8
    }

    /// Whether this is one of `CW`, `CCW`, `In` and `Out`.
    pub const fn is_rotational(self) -> bool {
        matches!(self, CW | CCW | In | Out)
    }

    /// The relation of the same name, if there is one.
    pub fn relation(self) -> Option<Relation> {
        Relation::ALL.into_iter().find(|relation| relation.direction() == self)
    }

    /// The reverse of a specific direction.
    pub fn opposite(self) -> Option<Direction> {
        let (ring, place) = self.ring()?;
        let ring = match ring[0] {
            U => &[D][..],
            D => &[U],
            UN => &DOWN,
            DN => &UP,
            _ => ring,
        };
        Some(ring[(place + ring.len() / 2) % ring.len()])
    }

    /// The next direction anticlockwise. A group stays as it is.
    pub fn left(self) -> Direction {
        match self {
            // Ludii's table, which is not the inverse of turning right.
            CW => In,
            CCW => Out,
            _ => PLACES[self as usize].map_or(self, |place| place.before),
        }
    }

    /// The next direction clockwise. A group stays as it is.
    pub fn right(self) -> Direction {
        PLACES[self as usize].map_or(self, |place| place.after)
    }

    /// The first of `supported` that turning left reaches.
    pub fn left_among(self, supported: &[Direction]) -> Option<Direction> {
        self.turns(Direction::left).find(|turned| supported.contains(turned))
    }

    /// The first of `supported` that turning right reaches.
    pub fn right_among(self, supported: &[Direction]) -> Option<Direction> {
        self.turns(Direction::right).find(|turned| supported.contains(turned))
    }

    /// Ludii's number for the direction within its family. A board lists those that it supports in this order, so the
    /// families interleave.
    pub(crate) fn rank(self) -> usize {
        self.ring().map_or(0, |(ring, place)| match ring[0] {
            DN => place + 1,
            U => DOWN.len() + 1,
            UN => place + DOWN.len() + 2,
            _ => place,
        })
    }

    /// A quarter turn on the compass, and a single turn elsewhere.
    fn sideways(self, turn: fn(Direction) -> Direction) -> Direction {
        (0..if self.is_compass() { 4 } else { 1 }).fold(self, |facing, _| turn(facing))
    }

    /// The directions met while turning, for at least a full circle.
    fn turns(self, turn: fn(Direction) -> Direction) -> impl Iterator<Item = Direction> {
        std::iter::successors(Some(turn(self)), move |&facing| Some(turn(facing))).take(Self::COMPASS.len())
    }

    fn ring(self) -> Option<(&'static [Direction], usize)> {
        PLACES[self as usize].map(|place| (place.ring, place.index))
    }
}

impl Relation {
    /// The group of the same name.
    #[inline]
    pub const fn direction(self) -> Direction {
        match self {
            Relation::Adjacent => Adjacent,
            Relation::All => All,
            Relation::Diagonal => Diagonal,
            Relation::OffDiagonal => OffDiagonal,
            Relation::Orthogonal => Orthogonal,
        }
    }
}

impl Relative {
    /// The members of `supported` that this means to a piece with the given facing.
    ///
    /// `SameDirection` and `OppositeDirection` depend on the last move, and give nothing here.
    /// As in Ludii, `FLL` and `FLLL` mean the same as `FL`, and likewise on the other three sides.
    pub fn resolve(self, facing: Direction, supported: &[Direction]) -> SmallVec<[Direction; 8]> {
        use Relative::*;
        let (left, right) = (Direction::left, Direction::right);
        let Some(back) = facing.opposite() else { return SmallVec::new() };
        let only = |direction: Direction| supported.contains(&direction).then_some(direction).into_iter().collect();
        let between = |start: Direction, turn, end: Direction| {
            let mut arc = SmallVec::new();
            for direction in start.turns(turn).take_while(|&direction| direction != end) {
                if supported.contains(&direction) && !arc.contains(&direction) {
                    arc.push(direction);
                }
            }
            arc
        };
        match self {
            Forward => only(facing),
            Backward => only(back),
            Rightward => only(facing.sideways(right)),
            Leftward => only(facing.sideways(left)),
            Forwards => between(facing.sideways(left), right, facing.sideways(right)),
            Backwards => between(back.sideways(left), right, back.sideways(right)),
            Rightwards => between(facing, right, back),
            Leftwards => between(facing, left, back),
            FL | FLL | FLLL => facing.left_among(supported).into_iter().collect(),
            BL | BLL | BLLL => back.left_among(supported).into_iter().collect(),
            FR | FRR | FRRR => facing.right_among(supported).into_iter().collect(),
            BR | BRR | BRRR => back.right_among(supported).into_iter().collect(),
            SameDirection | OppositeDirection => SmallVec::new(),
        }
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Directions(u64);

impl Directions {
    pub const fn of(directions: &[Direction]) -> Directions {
        match directions {
            [] => Directions(0),
            [first, rest @ ..] => Directions(1 << *first as u8 | Directions::of(rest).0),
        }
    }

    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }

    /// Adds a direction, and tells whether it is new.
    pub fn insert(&mut self, direction: Direction) -> bool {
        let new = !self.contains(direction);
        self.0 |= 1 << direction as u8;
        new
    }

    pub fn union(self, other: Directions) -> Directions {
        Directions(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Direction> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let direction = *Direction::ALL.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(direction)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EIGHT: [Direction; 8] = [N, NE, E, SE, S, SW, W, NW];

    #[test]
    fn opposites_pair_up_and_groups_have_none() {
        for direction in Direction::ALL {
            let back_again = direction.opposite().and_then(Direction::opposite);
            assert_eq!(back_again, direction.is_specific().then_some(direction));
        }
        assert_eq!([NNE, CW, In, U, UNE].map(Direction::opposite), [SSW, CCW, Out, D, DSW].map(Some));
    }

    #[test]
    fn half_circles_leave_out_their_ends() {
        assert_eq!(Relative::Forwards.resolve(N, &EIGHT)[..], [NW, N, NE]);
        assert_eq!(Relative::Backwards.resolve(E, &EIGHT)[..], [SW, W, NW]);
        assert_eq!(Relative::Leftwards.resolve(N, &EIGHT)[..], [NW, W, SW]);
    }

    #[test]
    fn slants_turn_to_the_next_supported_direction() {
        assert_eq!(Relative::FR.resolve(N, &EIGHT)[..], [NE]);
        assert_eq!(Relative::FRR.resolve(N, &EIGHT)[..], [NE]);
        assert_eq!(Relative::FR.resolve(N, &[N, E, S, W])[..], [E]);
        assert_eq!(Relative::BL.resolve(N, &EIGHT)[..], [SE]);
    }

    #[test]
    fn nothing_is_found_where_nothing_is_supported() {
        for facing in Direction::ALL {
            assert!(Relative::ALL.iter().all(|relative| relative.resolve(facing, &[]).is_empty()));
        }
    }
}
