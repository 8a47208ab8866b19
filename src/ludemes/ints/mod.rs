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

/// The space for `who` and `count`, which in Ludii find nothing in a hand unless they look at cells.
fn blind_to_hands(b: &mut Builder, on: Option<SiteType>, site: Option<&Int>) -> Space {
    let space = b.space(on);
    if space.site_type == SiteType::Cell || !b.equipment().has_hands() {
        return space;
    }
    if site.and_then(Int::as_constant).is_some_and(|site| space.has(Site(site)) && !space.is_on_board(Site(site))) {
        let form = b.form();
        b.quirk(
            &format!("`{form}` is always 0 for a hand, unless it is told to look at cells"),
            &format!("write `({form} Cell at:...)`"),
        );
    }
    space.without_hands()
}

/// For each owner, the number of the one of some kinds of piece that is theirs, or -1. None if anyone has two.
pub(super) fn sole_kinds(b: &Builder, kinds: &[Piece]) -> Option<Vec<i32>> {
    let sole = |owner| {
        let mut theirs = kinds.iter().filter(|&&kind| b.equipment().piece(kind).owner == Player(owner));
        Some(theirs.next().map_or(-1, |kind| kind.number())).filter(|_| theirs.next().is_none())
    };
    (0..=b.equipment().shared().0).map(sole).collect()
}

/// The one of some numbers that is a player's, or -1.
pub(super) fn by_player(b: &mut Builder, player: &Int, numbers: Vec<i32>) -> Int {
    let key = player.clone();
    b.apart_with(player, |b| {
        b.int(Reads::NOTHING, move |cx| numbers.get(key.player(cx).index()).copied().unwrap_or(-1))
    })
}
