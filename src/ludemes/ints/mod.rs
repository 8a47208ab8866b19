//! The ludemes that give a whole number.

pub mod arithmetic;
pub mod board;
pub mod census;
pub mod contents;
pub mod counts;
pub mod lookups;
pub mod registers;
pub mod standing;
pub mod tracks;

use super::prelude::*;

/// The value for each owner of pieces, and one more for any other number.
struct PerPlayer<T> {
    known: Box<[T]>,
    other: T,
}

impl<T: Copy> PerPlayer<T> {
    fn new(b: &Builder, value: impl Fn(Player) -> T) -> Self {
        Self { known: (0..=b.equipment().shared().0).map(Player).map(&value).collect(), other: value(Player(-1)) }
    }

    #[inline(always)]
    fn get(&self, player: Player) -> T {
        *self.known.get(player.index()).unwrap_or(&self.other)
    }
}

/// Warns that the innermost call asks about something that the equipment lacks.
pub(super) fn warn_of_missing(b: &mut Builder, noun: &str) {
    let message = format!("`{}` needs {noun}, and the game has none", b.form());
    b.report(Diagnostic::warning(Code::MissingEquipment, message).at(b.origin(), "used here"));
}

/// `(last To)` if no place is given.
pub(super) fn or_last_to(b: &mut Builder, place: Option<AtOrIn>) -> SiteOrSites {
    place.map_or_else(|| SiteOrSites::Site(b.read(Register::LastTo)), SiteOrSites::from)
}
