//! The equipment as it is written, and how it is numbered and named.

pub mod boards;
pub mod containers;
pub mod maps;
pub mod pieces;
pub mod regions;
#[cfg(test)]
mod tests;
pub mod tracks;

use std::ops::RangeInclusive;

use self::boards::BoardPlan;
use self::containers::{DicePlan, HolderPlan};
use self::maps::MapPlan;
use self::pieces::PiecePlan;
use self::regions::RegionPlan;
use super::prelude::*;
use super::puzzles::HintClause;
use crate::equipment::{Equipment, PieceType};
use crate::limits;

pub enum Item {
    Board(BoardPlan),
    Holder(HolderPlan),
    Dice(DicePlan),
    Dominoes(Vec<PiecePlan>),
    Piece(Box<PiecePlan>),
    Region(RegionPlan),
    Map(MapPlan),
    Hints(SiteType, Vec<HintClause>),
}

/// The items of an `(equipment ...)`, by kind. Kinds are numbered in this order, whatever the written one.
pub struct Inventory {
    board: BoardPlan,
    holders: Vec<HolderPlan>,
    dice: Vec<DicePlan>,
    pieces: Vec<PiecePlan>,
    hints: Vec<(SiteType, Vec<HintClause>)>,
    kit: Kit,
}

/// The parts of the equipment that hold rules, and so are lowered with the rest of them.
#[derive(Default)]
pub struct Kit {
    origin: Origin,
    traits: Traits,
    regions: Vec<RegionPlan>,
    maps: Vec<MapPlan>,
    moves: Vec<(Vec<Piece>, Later<Moves>)>,
}

kinds! { Item: "item", Inventory: "equipment" }

/// A written size, if it is in range.
pub fn within(what: &str, value: At<i32>, range: RangeInclusive<usize>) -> Lowered<usize> {
    let size = usize::try_from(value.value).ok();
    size.filter(|size| range.contains(size)).ok_or_else(|| {
        let code = if size > Some(*range.end()) { Code::Limit } else { Code::InvalidValue };
        let message = format!("{what} must be from {} to {}, not {}", range.start(), range.end(), value.value);
        Diagnostic::error(code, message).at(value.origin, "out of range")
    })
}

fn too_many(what: &str, limit: usize, origin: Origin) -> Diagnostic {
    Diagnostic::error(Code::Limit, format!("a game may have at most {limit} {what}"))
        .at(origin, "this is past the limit")
}

/// An error if a role names a player who is not in the game.
pub fn check_seated(role: At<Role>, players: usize) -> Lowered<()> {
    match role.fixed_player() {
        Some(player) if player.index() > players => {
            let message = format!("there is no player {} in a game for {players}", player.0);
            Err(Diagnostic::error(Code::NoSuchPlayer, message).at(role.origin, "no such player"))
        }
        _ => Ok(()),
    }
}

/// The number that a role adds to a name: that of its player or team, and otherwise 0.
fn number_of(role: Role) -> i32 {
    role.fixed_player().map(|player| player.0).or(role.fixed_team()).unwrap_or(0)
}

fn owner_of(role: Role, equipment: &Equipment) -> Player {
    if matches!(role, Role::Shared | Role::All) { equipment.shared() } else { Player(number_of(role)) }
}

/// The owner of each copy of an item, with the number that goes in its name. `Each` makes one for every player.
fn copies(b: &mut Builder, role: At<Role>, equipment: &Equipment) -> Vec<(Player, i32)> {
    if role.value == Role::Each {
        return equipment.all_players().iter().map(|player| (player, player.0)).collect();
    }
    // Descriptions with an option for the number of players often equip the largest table, so this is no error.
    if let Err(absent) = check_seated(role, equipment.players) {
        b.report(Diagnostic { severity: crate::diagnostic::Severity::Warning, ..absent });
    }
    vec![(owner_of(role.value, equipment), number_of(role.value))]
}

fn add_piece(equipment: &mut Equipment, piece: PieceType, origin: Origin) -> Lowered<Piece> {
    if equipment.pieces.len() > limits::PIECE_TYPES {
        return Err(too_many("kinds of piece", limits::PIECE_TYPES, origin));
    }
    equipment.pieces.push(piece);
    Ok(Piece(equipment.pieces.len() as u16 - 1))
}

impl Inventory {
    /// `facings` has an entry for each player. A `layered` board has its rows and columns measured on the ground.
    pub fn assemble(self, b: &mut Builder, facings: &[Option<Direction>], layered: bool) -> Lowered<(Equipment, Kit)> {
        let Self { board, holders, dice, pieces, hints, mut kit } = self;
        let mut equipment = board.build(facings.len(), layered);
        holders.iter().try_for_each(|holder| holder.add_to(b, &mut equipment))?;
        containers::add_dice(b, &dice, &mut equipment)?;
        for plan in pieces {
            let made = plan.add_to(b, &mut equipment)?;
            kit.moves.extend(plan.moves.map(|moves| (made, moves)));
        }
        for (on, clauses) in hints {
            let layer = equipment.topology.layer(on);
            equipment.hints.extend(clauses.iter().map(|clause| clause.on(layer, on)).collect::<Lowered<Vec<_>>>()?);
        }
        if b.has(Traits::PUZZLE) {
            add_values(&mut equipment);
        }
        if equipment.pieces.len() == 1 {
            pieces::add_defaults(&mut equipment);
        }
        for piece in &mut equipment.pieces {
            piece.facing = facings.get(piece.owner.index().wrapping_sub(1)).copied().flatten().or(piece.facing);
        }
        equipment.facings = facings.to_vec();
        equipment.tracks = board.tracks(b, &equipment)?;
        kit.traits = implied_traits(&equipment);
        kit.traits.set(Traits::STACKING, board.large_stack || kit.traits.contains(Traits::STACKING));
        Ok((equipment, kit))
    }
}

/// A value is kept as the piece with its number, so there must be enough kinds.
fn add_values(equipment: &mut Equipment) {
    let greatest = equipment.values.iter().map(|(_, range)| *range.end() as usize).max().unwrap_or(0);
    let named = |value: usize| PieceType {
        name: value.to_string(),
        stem: value.to_string(),
        owner: Player(1),
        ..PieceType::default()
    };
    equipment.pieces.extend((equipment.pieces.len()..=greatest).map(named));
}

fn implied_traits(equipment: &Equipment) -> Traits {
    let any = |test: fn(&PieceType) -> bool| equipment.pieces.iter().any(test);
    let implications = [
        (equipment.containers.len() > 1, Traits::COUNTS),
        (!equipment.dice.is_empty(), Traits::ATTRIBUTES | Traits::PASSES_GO_ON),
        (!equipment.decks.is_empty(), Traits::CHANCE | Traits::RANDOM_START),
        (any(|piece| !piece.faces.is_empty()), Traits::CHANCE),
        (any(PieceType::is_large), Traits::LARGE_PIECES | Traits::ATTRIBUTES),
        (any(|piece| piece.card.is_some()), Traits::STACKING),
    ];
    implications.into_iter().filter_map(|(holds, traits)| holds.then_some(traits)).collect()
}

impl Kit {
    /// Maps and regions may use each other in any order, so they are lowered in rounds until the regions settle.
    fn install_names(&self, b: &mut Builder) -> Lowered<()> {
        let (reported, mut culprit) = (b.diagnostics.len(), self.origin);
        regions::announce(b, &self.regions);
        for _ in 0..limits::REGION_CHAIN {
            b.diagnostics.truncate(reported);
            maps::install(b, &self.maps);
            let Some(unsettled) = regions::install(b, &self.regions)? else { return Ok(()) };
            culprit = unsettled;
        }
        let error =
            Diagnostic::error(Code::Limit, "this region depends on itself, or on too long a chain of later ones");
        Err(error.at(culprit, "cannot be worked out").help("declare each region after those that it uses"))
    }

    /// Gives a freshly equipped builder its traits, stores, maps, regions and the moves of its pieces.
    pub fn install(&self, b: &mut Builder) -> Lowered<()> {
        b.uses(self.traits);
        if !b.equipment().dice.is_empty() {
            b.dice_values();
        }
        if b.equipment().pieces.iter().any(|piece| piece.domino.is_some()) {
            b.rules.stores.stock = Some(b.list("stock"));
        }
        tracks::make_room_for_progress(b, self.origin)?;
        self.install_names(b)?;
        for (pieces, moves) in &self.moves {
            match moves.lower(b) {
                Ok(moves) => b.set_piece_moves(pieces, &moves),
                Err(error) => b.report(error),
            }
        }
        Ok(())
    }
}

ludemes! {
    /// What the game is played with: one board, and any pieces, hands, dice, regions and maps.
    ///
    /// Example: `(equipment {(board (square 3)) (piece "Disc" Each)})`
    #[form("equipment")]
    fn equipment(b, items: Vec<At<Item>>) -> Inventory {
        let (mut board, mut holders, mut dice, mut dominoes, mut pieces) = (None, vec![], vec![], vec![], vec![]);
        let (mut kit, mut hints) = (Kit { origin: b.origin(), ..Kit::default() }, Vec::new());
        for At { value: item, origin } in items {
            match item {
                Item::Board(_) if board.is_some() => {
                    let error = Diagnostic::error(Code::Unsupported, "a second board is not supported");
                    return Err(error.at(origin, "the second board").help("join the graphs with `(union ...)`"));
                }
                Item::Board(plan) => board = Some(plan),
                Item::Holder(plan) => holders.push(plan),
                Item::Dice(plan) => dice.push(plan),
                Item::Dominoes(set) => dominoes.extend(set),
                Item::Piece(plan) => pieces.push(*plan),
                Item::Region(plan) => kit.regions.push(plan),
                Item::Map(plan) => kit.maps.push(plan),
                Item::Hints(on, clauses) => {
                    hints.retain(|(earlier, _)| *earlier != on);
                    hints.push((on, clauses));
                }
            }
        }
        let board = board.ok_or_else(|| {
            Diagnostic::error(Code::MissingEquipment, "the equipment has no board").help("add one, such as `(board (square 8))`")
        })?;
        dominoes.append(&mut pieces);
        Ok(Inventory { board, holders, dice, pieces: dominoes, hints, kit })
    }
}
