//! The stable code of each kind of diagnostic.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// A ludeme, argument or feature that Nugara does not run.
    Unsupported,
    /// Past one of the documented limits.
    Limit,
    /// An argument of the right type whose value makes no sense.
    InvalidValue,
    /// A piece, region, track, map, phase, container or coordinate that the game does not have.
    UnknownName,
    /// A site that is not on the board.
    NoSuchSite,
    /// A player who is not in the game.
    NoSuchPlayer,
    /// A rule that needs a track, a hand or dice that the game does not have.
    MissingEquipment,
    /// Ludii plays this differently from what it appears to say.
    Quirk,
    /// A rule that failed while it was being played.
    Fault,
}
