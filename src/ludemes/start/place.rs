//! Start rules that put pieces down.

use super::StartRule;
use super::sites::{Location, Targets};
use crate::diagnostic::suggest::closest;
use crate::equipment::{Container, ContainerKind, Equipment};
use crate::ir::Operator;
use crate::limits;
use crate::ludemes::equipment::check_seated;
use crate::ludemes::prelude::*;

/// So many of one piece.
pub struct Supply(Piece, Int);

kinds! { Supply: "count of a piece" }

choice! {
    enum Stacked { One(At<String>), #[label("items")] Several(Vec<At<String>>) }
    enum Counts { #[label("count")] Alike(Int), #[label("counts")] BySite(Vec<Int>) }
}

/// The `state:`, `rotation:` and `value:` of a placement.
struct Marking([Option<Int>; 3]);

impl Marking {
    fn new(b: &mut Builder, state: Option<Int>, rotation: Option<Int>, value: Option<Int>) -> Self {
        let is_set =
            |mark: &Option<Int>| mark.as_ref().is_some_and(|mark| mark.as_constant() != Some(PieceAttributes::KEEP));
        if is_set(&rotation) {
            b.uses(Traits::ROTATION | Traits::ATTRIBUTES);
        }
        if is_set(&state) || is_set(&value) {
            b.uses(Traits::ATTRIBUTES);
        }
        Self([state, rotation, value])
    }

    fn eval(&self, cx: &mut Cx<'_>) -> PieceAttributes {
        let [state, rotation, value] = self.0.each_ref().map(|mark| mark.eval_or(cx, PieceAttributes::KEEP));
        PieceAttributes { state, value, rotation }
    }
}

/// Of two pieces with one name, the set-up takes the later.
fn piece_named(equipment: &Equipment, name: &At<String>) -> Lowered<Piece> {
    let found = equipment.piece_types().filter(|(_, piece)| piece.name == name.value).last();
    found.map(|(piece, _)| piece).ok_or_else(|| unknown_name("piece", name, equipment.piece_names()))
}

fn container_named<'e>(equipment: &'e Equipment, name: &At<String>) -> Lowered<(usize, &'e Container)> {
    let found = equipment.containers.iter().enumerate().rfind(|(_, container)| container.name == name.value);
    found.ok_or_else(|| {
        unknown_name("container", name, equipment.containers.iter().map(|container| container.name.as_str()))
    })
}

fn nowhere(b: &Builder) -> Diagnostic {
    Diagnostic::error(Code::MissingArgument, format!("`{}` does not say where", b.form()))
        .help("add a site, a region, `coord:\"A1\"` or a list of coordinates")
}

fn fixed(b: &mut Builder, sites: impl IntoIterator<Item = Site>) -> At<Location> {
    At { value: Location::Sites(sites.into_iter().map(|site| b.constant(site.0)).collect()), origin: b.origin() }
}

/// A site counted from the first of a container.
fn inside(b: &mut Builder, container: &Container, offset: At<Int>) -> At<Location> {
    let first = b.constant(container.first.0);
    At { value: Location::Site(b.arithmetic(Operator::Add, first, offset.value)), origin: offset.origin }
}

fn located<T>(written: Option<At<T>>, wrap: fn(T) -> Location) -> Option<At<Location>> {
    written.map(|written| At { value: wrap(written.value), origin: written.origin })
}

/// A `count:`, or 1. More than one means that pieces pile up.
fn pile_size(b: &mut Builder, count: Option<At<Int>>) -> Lowered<Int> {
    let Some(count) = count else { return Ok(b.constant(1)) };
    match count.as_constant() {
        Some(negative @ ..0) => {
            return Err(
                Diagnostic::error(Code::InvalidValue, format!("cannot place {negative} pieces")).at(count.origin, "")
            );
        }
        Some(0 | 1) => {}
        _ => b.uses(Traits::COUNTS),
    }
    Ok(count.value)
}

fn piles(targets: Targets, what: Piece, count: Int, marking: Marking) -> Lowered<StartRule> {
    StartRule::new(move |cx| {
        let (count, attributes) = (count.eval(cx), marking.eval(cx));
        targets.each(cx, |cx, _, to| cx.set_up(Action::Add { to, what, count, attributes }));
    })
}

/// Puts each player's own piece on the first free site of their hand.
fn fill_hands(
    b: &mut Builder,
    stem: &At<String>,
    hand: &At<String>,
    count: Int,
    marking: Marking,
) -> Lowered<StartRule> {
    let (equipment, space, origin) = (b.equipment().clone(), b.space(None), b.origin());
    let mut shares = Vec::new();
    for player in equipment.all_players().iter() {
        let own = |name: &At<String>| At { value: format!("{}{}", name.value, player.0), origin: name.origin };
        let alone = equipment.piece_named(stem).filter(|_| equipment.players == 1);
        let piece = piece_named(&equipment, &own(stem)).ok().or(alone).ok_or_else(|| {
            let stems = || equipment.piece_types().map(|(_, piece)| piece.stem.as_str());
            if stems().any(|known| known == stem.value) {
                unknown_name("piece", &own(stem), []).help("every player needs one: declare it for `Each`")
            } else {
                unknown_name("piece", stem, stems())
            }
        })?;
        let (_, hand) = container_named(&equipment, &own(hand)).map_err(|_| {
            let error = Diagnostic::error(Code::MissingEquipment, format!("player {} has no hand", player.0));
            error.at(hand.origin, "").help("add `(hand Each)` to the equipment")
        })?;
        shares.push((piece, hand.clone()));
    }
    StartRule::new(move |cx| {
        let (count, attributes) = (count.eval(cx), marking.eval(cx));
        for &(what, ref hand) in &shares {
            match hand.sites().find(|&site| cx.top(space, site).is_empty()) {
                Some(site) => cx.set_up(Action::Add { to: space.slot(site), what, count, attributes }),
                None => cx.fault(&origin, format!("{} is full: give the hand a larger `size:`", hand.name)),
            }
        }
    })
}

/// Adds a piece to a stack, and says whether the work allowed is enough to go on.
fn stack(cx: &mut Cx<'_>, to: Slot, what: Piece, attributes: PieceAttributes, origin: &Origin) -> bool {
    cx.set_up(Action::Add { to, what, count: 1, attributes });
    cx.spend(cx.rules.layout.copy_cost() as usize * 8, origin)
}

/// Stacks the pieces in a random order.
pub fn shuffle_onto(cx: &mut Cx<'_>, to: Slot, mut pieces: Vec<Piece>, attributes: PieceAttributes) {
    while !pieces.is_empty() {
        let what = pieces.remove(cx.chance.choose(pieces.len()));
        if !stack(cx, to, what, attributes, &cx.rules.origin) {
            break;
        }
    }
}

fn shuffled(
    b: &mut Builder,
    supplies: Vec<Supply>,
    marking: Marking,
    site: At<Int>,
    on: Option<SiteType>,
) -> Lowered<StartRule> {
    b.uses(Traits::STACKING | Traits::CHANCE | Traits::RANDOM_START);
    let (targets, origin) =
        (Targets::new(b, on, At { value: Location::Site(site.value), origin: site.origin })?, b.origin());
    StartRule::new(move |cx| {
        targets.each(cx, |cx, _, to| {
            let mut pieces = Vec::new();
            for Supply(what, count) in &supplies {
                let total = pieces.len() + count.eval(cx).max(0) as usize;
                if total > limits::STORED_ITEMS {
                    return cx.fault(&origin, "the stacks hold too many pieces");
                }
                pieces.resize(total, *what);
            }
            let attributes = marking.eval(cx);
            shuffle_onto(cx, to, pieces, attributes);
        });
    })
}

/// What `place Random` does with each piece of its list.
struct Scattering {
    space: Space,
    sites: Region,
    count: Option<Int>,
    marking: Marking,
    origin: Origin,
}

impl Scattering {
    fn free_sites(&self, cx: &mut Cx<'_>) -> SiteSet {
        let mut free = self.sites.eval(cx);
        free.retain(|site| self.space.has(site) && cx.top(self.space, site).what == Piece::NONE);
        free
    }

    /// Places pieces of one kind, and takes their sites out of `free`.
    fn scatter(&self, cx: &mut Cx<'_>, what: Piece, free: &mut SiteSet) {
        let (attributes, mut placed) = (self.marking.eval(cx), 0);
        while placed < self.count.eval_or(cx, 1) && !free.is_empty() && cx.spend(1 + free.tail().len(), &self.origin) {
            let site = free.nth(cx.chance.choose(free.len())).unwrap_or(Site::OFF);
            free.remove(site);
            cx.set_up(Action::Add { to: self.space.slot(site), what, count: 1, attributes });
            placed += 1;
        }
    }

    fn in_written_order(&self, cx: &mut Cx<'_>, pieces: &[Piece]) {
        for &what in pieces {
            let mut free = self.free_sites(cx);
            self.scatter(cx, what, &mut free);
        }
    }

    /// As in Ludii, only half of the list is drawn.
    fn in_random_order(&self, cx: &mut Cx<'_>, pieces: &[Piece]) {
        let (mut free, mut undrawn) = (self.free_sites(cx), pieces.to_vec());
        while undrawn.len() > pieces.len().div_ceil(2) && cx.spend(1 + undrawn.len() / 64, &self.origin) {
            let what = undrawn.remove(cx.chance.choose(undrawn.len()));
            self.scatter(cx, what, &mut free);
        }
    }
}

/// The piece that `(set P1 ...)` puts down: the one with the player's number, or the first of a neutral or shared owner.
fn marker_of(b: &mut Builder, role: At<Role>) -> Lowered<Int> {
    check_seated(role, b.players())?;
    let owner = match role.value {
        Role::Neutral => Player::NOBODY,
        Role::Shared | Role::All => b.equipment().shared(),
        _ => return Ok(b.player(role.value)),
    };
    let own = b.equipment().piece_of("", owner);
    Ok(b.constant(own.map_or(owner.0, Piece::number)))
}

ludemes! {
    /// Puts a piece, or a pile of them, on one site. `(place "Disc" "Hand")` gives every player their own.
    ///
    /// Example: `(place "Disc1" coord:"A1" state:2)`
    #[form("place")]
    fn place(b,
        piece: At<String>,
        /// With this, the site is counted from the container's first.
        container: Option<At<String>>,
        on: Option<SiteType>,
        site: Option<At<Int>>,
        #[label("coord")] coordinate: Option<At<String>>,
        /// 1 if left out.
        #[label("count")] count: Option<At<Int>>,
        #[label("state")] state: Option<Int>,
        #[label("rotation")] rotation: Option<Int>,
        #[label("value")] value: Option<Int>,
    ) -> StartRule {
        let (equipment, count, marking) = (b.equipment().clone(), pile_size(b, count)?, Marking::new(b, state, rotation, value));
        if let Some(hand) = container.as_ref().filter(|name| name.value == "Hand" && !piece.contains(|c: char| c.is_ascii_digit())) {
            return fill_hands(b, &piece, hand, count, marking);
        }
        let mut what = piece_named(&equipment, &piece).map_err(|error| match &container {
            Some(hand) if !hand.starts_with("Hand") && closest(hand, ["Hand"]).is_some() => unknown_name("container", hand, ["Hand"]),
            _ => error,
        })?;
        let Some(container) = container else {
            let coordinate = coordinate.map(|name| At { origin: name.origin, value: Location::Coordinate(name) });
            let Some(location) = coordinate.or(located(site, Location::Site)) else {
                b.quirk("this places nothing, because it does not say where", "add a site, a region or a coordinate");
                return StartRule::new(|_| {});
            };
            return piles(Targets::new(b, on, location)?, what, count, marking);
        };
        let (number, container) = container_named(&equipment, &container).map_err(|error| {
            let is_site = equipment.board().find_label(&container).is_some();
            if is_site { error.fix("a coordinate needs its label", container.origin, format!("coord:\"{}\"", container.value)) } else { error }
        })?;
        let location = if container.kind == ContainerKind::Hand {
            let placed = equipment.piece_numbered(number as i32).unwrap_or(what);
            if placed != what || site.is_some_and(|site| site.as_constant() != Some(0)) {
                let message = format!("this puts \"{}\" on the first site of the hand", equipment.piece(placed).name);
                b.quirk(&message, "a hand that is named by number takes the piece with the same number; use `(handSite ...)`");
            }
            what = placed;
            fixed(b, [container.first])
        } else {
            let site = site.ok_or_else(|| nowhere(b))?;
            inside(b, container, site)
        };
        piles(Targets::new(b, on.filter(|_| number == 0), location)?, what, count, marking)
    }

    /// Puts a piece, or a pile of them, on each of several sites.
    ///
    /// Example: `(place "Disc1" {"A1" "C1"})`
    #[form("place")]
    fn place_on_each(b,
        piece: At<String>,
        on: Option<SiteType>,
        sites: Option<At<Vec<Int>>>,
        region: Option<At<Region>>,
        coordinates: Option<At<Vec<At<String>>>>,
        /// Only the first is used, for every site.
        #[label("counts")] counts: Option<Vec<At<Int>>>,
        #[label("state")] state: Option<Int>,
        #[label("rotation")] rotation: Option<Int>,
        #[label("value")] value: Option<Int>,
    ) -> StartRule {
        let what = piece_named(b.equipment(), &piece)?;
        let counts = counts.unwrap_or_default();
        if counts.iter().any(|count| count.as_constant() != counts[0].as_constant()) {
            b.quirk("every site gets the first of these counts", "write one `place` for each count");
        }
        let (count, marking) = (pile_size(b, counts.into_iter().next())?, Marking::new(b, state, rotation, value));
        let location = located(coordinates, Location::Coordinates).or(located(region, Location::Region)).or(located(sites, Location::Sites));
        let location = location.ok_or_else(|| nowhere(b))?;
        piles(Targets::new(b, on, location)?, what, count, marking)
    }

    /// Stacks pieces on one site or several, from the bottom up. This makes the game a stacking game.
    ///
    /// Example: `(place Stack items:{"Disc1" "Disc2"} 4)`
    #[form("place Stack")]
    fn place_stack(b,
        pieces: Stacked,
        /// One of each piece goes on the given site of the container, or on all of its sites.
        container: Option<At<String>>,
        on: Option<SiteType>,
        location: Option<At<Location>>,
        /// How many of each piece, for all sites or for each in turn; 1 if left out.
        counts: Option<Counts>,
        #[label("state")] state: Option<Int>,
        #[label("rotation")] rotation: Option<Int>,
        #[label("value")] value: Option<Int>,
    ) -> StartRule {
        b.uses(Traits::STACKING);
        let (equipment, origin, marking) = (b.equipment().clone(), b.origin(), Marking::new(b, state, rotation, value));
        let names = match pieces {
            Stacked::One(name) => vec![name],
            Stacked::Several(names) => names,
        };
        let pieces = names.iter().map(|name| piece_named(&equipment, name)).collect::<Lowered<Vec<_>>>()?;
        let container = container.map(|name| container_named(&equipment, &name)).transpose()?;
        let (location, counts) = match (container, location) {
            (Some((_, container)), None) => (fixed(b, container.sites()), None),
            (Some((_, container)), Some(At { value: Location::Site(value), origin })) => (inside(b, container, At { value, origin }), None),
            (_, location) => (location.ok_or_else(|| nowhere(b))?, counts),
        };
        let targets = Targets::new(b, on, location)?;
        StartRule::new(move |cx| {
            let attributes = marking.eval(cx);
            targets.each(cx, |cx, index, to| {
                let count = match &counts {
                    None => 1,
                    Some(Counts::Alike(count)) => count.eval(cx),
                    Some(Counts::BySite(counts)) if index < counts.len() => counts[index].eval(cx),
                    Some(Counts::BySite(_)) => return cx.fault(&origin, "there are more sites than counts"),
                };
                pieces.iter().all(|&what| (0..count).all(|_| stack(cx, to, what, attributes, &origin)));
            });
        })
    }

    /// Puts pieces on empty sites that are picked at random.
    ///
    /// Example: `(place Random (sites Outer) {"Disc1" "Disc2"} count:2)`
    #[form("place Random")]
    fn place_random(b,
        /// The whole board if left out.
        sites: Option<Region>,
        pieces: Vec<At<String>>,
        /// How many of each; 1 if left out.
        #[label("count")] count: Option<Int>,
        #[label("state")] state: Option<Int>,
        #[label("value")] value: Option<Int>,
        on: Option<SiteType>,
        /// Draw the pieces from the list at random, until half of it is drawn. New in Ludii 1.3.14.
        random_order: Option<bool>,
    ) -> StartRule {
        b.uses(Traits::CHANCE | Traits::RANDOM_START);
        let pieces = pieces.iter().map(|name| piece_named(b.equipment(), name)).collect::<Lowered<Vec<_>>>()?;
        let (space, origin, marking) = (b.space(on), b.origin(), Marking::new(b, state, None, value));
        let sites = sites.unwrap_or_else(|| b.sites(space.board_sites().collect()));
        let scattering = Scattering { space, sites, count, marking, origin };
        if random_order != Some(true) {
            return StartRule::new(move |cx| scattering.in_written_order(cx, &pieces));
        }
        b.quirk("in a random order only half of the list is placed, rounded down", "remove the `True` to place it all");
        StartRule::new(move |cx| scattering.in_random_order(cx, &pieces))
    }

    /// Stacks pieces on one site in a random order.
    ///
    /// Example: `(place Random {"Disc1" "Disc2"} count:{2 3} 4)`
    #[form("place Random")]
    fn place_shuffled(b,
        pieces: Vec<At<String>>,
        /// How many of each piece; 1 if left out.
        #[label("count")] counts: Option<At<Vec<Int>>>,
        #[label("state")] state: Option<Int>,
        #[label("value")] value: Option<Int>,
        site: At<Int>,
        on: Option<SiteType>,
    ) -> StartRule {
        if let Some(counts) = counts.as_ref().filter(|counts| counts.len() < pieces.len()) {
            let message = format!("there are {} pieces but only {} counts", pieces.len(), counts.len());
            return Err(Diagnostic::error(Code::InvalidValue, message).at(counts.origin, ""));
        }
        let counts = counts.map_or_else(|| vec![b.constant(1); pieces.len()], |counts| counts.value);
        let supplies = pieces.into_iter().zip(counts).map(|(name, count)| supply(b, name, count)).collect::<Lowered<_>>()?;
        let marking = Marking::new(b, state, None, value);
        shuffled(b, supplies, marking, site, on)
    }

    /// Stacks so many of each piece on one site, in a random order.
    ///
    /// Example: `(place Random {(count "Disc1" 2) (count "Disc2" 3)} 4)`
    #[form("place Random")]
    fn place_supplies(b, supplies: Vec<Supply>, site: At<Int>, on: Option<SiteType>) -> StartRule {
        shuffled(b, supplies, Marking([None, None, None]), site, on)
    }

    /// So many of one piece, for a shuffled stack.
    ///
    /// Example: `(count "Disc1" 2)`
    #[form("count")]
    fn supply(b, piece: At<String>, count: Int) -> Supply {
        let found = b.equipment().piece_named(&piece);
        if found.is_none() {
            b.report(doubtful_name("piece", &piece, b.equipment().clone().piece_names()));
        }
        Ok(Supply(found.unwrap_or_default(), if found.is_some() { count } else { b.constant(0) }))
    }

    /// Marks sites as a player's, by placing the piece whose number is the same as theirs.
    ///
    /// Example: `(set P1 (sites Bottom))`
    #[form("set")]
    fn set_owner(b, owner: At<Role>, on: Option<SiteType>, location: At<Location>) -> StartRule {
        let (what, targets) = (marker_of(b, owner)?, Targets::new(b, on, location)?);
        if what.as_constant().is_some_and(|number| b.equipment().piece_numbered(number).is_none()) {
            b.quirk("this places nothing, because the owner has no piece", "declare a piece for that owner");
        }
        StartRule::new(move |cx| {
            if let Some(what) = cx.equipment().piece_numbered(what.eval(cx)) {
                targets.each(cx, |cx, _, to| cx.set_up(Action::add(to, what)));
            }
        })
    }
}
