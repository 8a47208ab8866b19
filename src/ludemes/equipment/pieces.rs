//! The kinds of piece: plain ones, tiles, dominoes, cards and dice.

use super::containers::role_or;
use super::{Item, add_piece, copies, within};
use crate::equipment::{Card, Equipment, Path, PieceType, Tile};
use crate::limits;
use crate::ludemes::prelude::*;

pub struct PiecePlan {
    /// Without its owner, or the owner's number in its name.
    piece: PieceType,
    role: At<Role>,
    /// For a tile whose sides are all alike.
    slots_per_side: Option<i32>,
    pub(super) moves: Option<Later<Moves>>,
}

/// A direction that a piece can face.
pub struct Facing(pub Direction);

pub struct Flips(i32, i32);

kinds! {
    Flips: "flips",
    Path: "path",
    Facing: "facing" [Direction => |_b, direction| Facing::new(direction)],
}

keywords! {
    pub enum CardType: "card type" { Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Joker }
}

choice! { enum Slots { #[label("slots")] BySide(Vec<i32>), #[label("slotsPerSide")] Alike(i32) } }

impl Facing {
    fn new(direction: Direction) -> Lowered<Self> {
        if direction.is_specific() {
            return Ok(Self(direction));
        }
        let message = format!("a piece faces one way, such as `N`, and `{}` is several", direction.name());
        Err(Diagnostic::error(Code::InvalidValue, message))
    }
}

fn named(name: String) -> PieceType {
    PieceType { stem: name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(), name, ..PieceType::default() }
}

fn item(piece: PieceType, role: At<Role>, moves: Option<Later<Moves>>) -> Lowered<Item> {
    Ok(Item::Piece(Box::new(PiecePlan { piece, role, slots_per_side: None, moves })))
}

fn checked_walks(b: &Builder, walks: Vec<Vec<Stride>>) -> Lowered<Vec<Vec<Stride>>> {
    let strides = At { value: walks.iter().map(Vec::len).sum::<usize>() as i32, origin: b.origin() };
    within("the number of steps in a piece's shapes", strides, 0..=limits::STRIDES).map(|_| walks)
}

/// A domino covers two squares of four cells each.
fn domino_plan(name: String, role: At<Role>, pips: (i32, i32), moves: Option<Later<Moves>>) -> PiecePlan {
    use Stride::{F, L, R};
    let (walks, tile) = (vec![vec![F, R, F, R, F, L, F, L, F, R, F, R, F]], Some(Tile { sides: 4, ..Tile::default() }));
    PiecePlan { piece: PieceType { walks, tile, domino: Some(pips), ..named(name) }, role, slots_per_side: None, moves }
}

impl PiecePlan {
    /// Adds a kind of piece for each owner.
    pub(super) fn add_to(&self, b: &mut Builder, equipment: &mut Equipment) -> Lowered<Vec<Piece>> {
        let mut piece = self.piece.clone();
        if let Some(tile) = &mut piece.tile {
            if tile.sides == 0 {
                tile.sides = equipment.topology.incident(SiteType::Cell, Site(0), SiteType::Edge).len();
            }
            tile.slots.extend(self.slots_per_side.iter().flat_map(|&slots| vec![slots; tile.sides]));
        }
        let role = self.role.value;
        let has_number = role == Role::Each || role.fixed_player().is_some() || role.fixed_team().is_some();
        let numbered = (role == Role::Neutral || has_number && equipment.players > 1)
            && !["Die", "Domino"].iter().any(|word| piece.name.contains(word));
        let owners = copies(b, self.role, equipment);
        let add = |(owner, number)| {
            let name = if numbered { format!("{}{number}", piece.name) } else { piece.name.clone() };
            add_piece(equipment, PieceType { name, owner, ..piece.clone() }, self.role.origin)
        };
        owners.into_iter().map(add).collect()
    }
}

/// One piece for each player of a game that declares none.
pub(super) fn add_defaults(equipment: &mut Equipment) {
    for owner in equipment.all_players().iter() {
        let number = owner.0.to_string().repeat(equipment.players.min(2));
        equipment.pieces.push(PieceType { owner, ..named(format!("Ball{number}")) });
    }
}

ludemes! {
    /// A kind of piece. Its name gains the owner's number, as in `Pawn1`, unless it is shared or the game is for one.
    ///
    /// Example: `(piece "Pawn" Each (move Step (to if:(is Empty (to)))))`
    #[form("piece")]
    fn piece(b,
        name: String,
        /// `Each` if left out, which gives every player one.
        owner: Option<At<Role>>,
        /// North if left out. A direction given to the owner overrides it.
        facing: Option<Facing>,
        flips: Option<Flips>,
        /// What `(forEach Piece)` lists for it, from `(from)`.
        moves: Option<Later<Moves>>,
        /// There is no upper bound to declare.
        #[label("maxState")] #[ignored] _max_state: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxCount")] #[ignored] _max_count: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxValue")] #[ignored] _max_value: Option<i32>,
    ) -> Item {
        let (facing, flips) = (facing.map(|facing| facing.0), flips.map(|Flips(a, b)| (a, b)));
        item(PieceType { facing, flips, ..named(name) }, role_or(b, owner, Role::Each), moves)
    }

    /// Two states that `(flip)` exchanges.
    ///
    /// Example: `(flips 1 2)`
    #[form("flips")]
    fn flips(_b, one: i32, other: i32) -> Flips {
        Ok(Flips(one, other))
    }

    /// A piece that fills its cell. It may carry paths, or cover several cells.
    ///
    /// Example: `(tile "Ell" Each {F F R F})`
    #[form("tile")]
    fn tile(b,
        name: String,
        /// `Shared` if left out.
        owner: Option<At<Role>>,
        /// The cells that it covers, as a walk from its site. Its state picks the walk and the way that it faces.
        walks: Option<OneOrMany<Vec<Stride>>>,
        /// As many as the board's first cell has if left out.
        #[label("numSides")] sides: Option<At<i32>>,
        /// How many paths may end on each side; 1 if left out.
        slots: Option<Slots>,
        paths: Option<Vec<Path>>,
        flips: Option<Flips>,
        /// What `(forEach Piece)` lists for it, from `(from)`.
        moves: Option<Later<Moves>>,
        /// There is no upper bound to declare.
        #[label("maxState")] #[ignored] _max_state: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxCount")] #[ignored] _max_count: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxValue")] #[ignored] _max_value: Option<i32>,
    ) -> Item {
        let sides = sides.map_or(Ok(0), |sides| within("the number of sides", sides, 1..=100))?;
        let (slots, slots_per_side) = match slots.unwrap_or(Slots::Alike(1)) {
            Slots::BySide(slots) => (slots, None),
            Slots::Alike(each) => (Vec::new(), Some(each)),
        };
        let piece = PieceType {
            walks: checked_walks(b, walks.map_or(Vec::new(), |walks| walks.0))?,
            tile: Some(Tile { sides, slots, paths: paths.unwrap_or_default() }),
            flips: flips.map(|Flips(a, b)| (a, b)),
            ..named(name)
        };
        Ok(Item::Piece(Box::new(PiecePlan { piece, role: role_or(b, owner, Role::Shared), slots_per_side, moves })))
    }

    /// A coloured line between two sides of a tile, which are counted clockwise from 0 in the north.
    ///
    /// Example: `(path from:2 to:3 colour:2)`
    #[form("path")]
    fn path(_b,
        #[label("from")] from: i32,
        /// Where along that side it starts; 0 if left out.
        #[label("slotsFrom")] from_slot: Option<i32>,
        #[label("to")] to: i32,
        /// Where along that side it ends; 0 if left out.
        #[label("slotsTo")] to_slot: Option<i32>,
        #[label("colour")] colour: i32,
    ) -> Path {
        Ok(Path { sides: [from, to], slots: [from_slot.unwrap_or(0), to_slot.unwrap_or(0)], colour })
    }

    /// A piece with every argument spelt out: its shapes, its facing, its moves, and three bounds that are not needed.
    ///
    /// Example: `(component "Bar" P1 {{F}} N (move Pass) 1 1 1)`
    #[form("component")]
    fn component(b,
        name: String,
        owner: At<Role>,
        walks: Vec<Vec<Stride>>,
        facing: Facing,
        moves: Later<Moves>,
        /// There is no upper bound to declare.
        #[ignored] _max_state: i32,
        /// There is no upper bound to declare.
        #[ignored] _max_count: i32,
        /// There is no upper bound to declare.
        #[ignored] _max_value: i32,
    ) -> Item {
        item(PieceType { walks: checked_walks(b, walks)?, facing: Some(facing.0), ..named(name) }, owner, Some(moves))
    }

    /// A die that is placed and moved like a piece. Its state is its face, counted from 0. `(roll)` does not turn it.
    ///
    /// Example: `(die "Die" Shared numFaces:6)`
    #[form("die")]
    fn die(_b, name: String, owner: At<Role>, #[label("numFaces")] sides: At<i32>, facing: Option<Facing>, moves: Option<Later<Moves>>) -> Item {
        let faces = (1..=within("the number of faces", sides, 1..=limits::FACES)? as i32).collect();
        item(PieceType { faces, facing: facing.map(|facing| facing.0), ..named(name) }, owner, moves)
    }

    /// One domino, which covers two by four cells.
    ///
    /// Example: `(domino "Domino13" P2 value:1 value2:3)`
    #[form("domino")]
    fn domino(_b, name: String, owner: At<Role>, #[label("value")] first: i32, #[label("value2")] second: i32, moves: Option<Later<Moves>>) -> Item {
        Ok(Item::Piece(Box::new(domino_plan(name, owner, (first, second), moves))))
    }

    /// A full set of shared dominoes, named `Domino00`, `Domino01` and so on.
    ///
    /// Example: `(dominoes upTo:3)`
    #[form("dominoes")]
    fn dominoes(b,
        /// The most pips on one half; 6 if left out.
        #[label("upTo")] most: Option<At<i32>>,
    ) -> Item {
        let most = most.map_or(Ok(6), |most| within("the pips on half a domino", most, 0..=16))? as i32;
        let (pairs, role) = ((0..=most).flat_map(|low| (low..=most).map(move |high| (low, high))), role_or(b, None, Role::Shared));
        Ok(Item::Dominoes(pairs.map(|(low, high)| domino_plan(format!("Domino{low}{high}"), role, (low, high), None)).collect()))
    }

    /// One playing card. A game with cards is a stacking game.
    ///
    /// Example: `(card "Ace" Shared Ace rank:14 value:11 trumpRank:14 trumpValue:11 suit:1)`
    #[form("card")]
    fn card(_b,
        name: String,
        owner: At<Role>,
        #[ignored] _face: CardType,
        #[label("rank")] rank: i32,
        /// No rule can read it.
        #[label("value")] #[ignored] _value: i32,
        #[label("trumpRank")] trump_rank: i32,
        #[label("trumpValue")] trump_value: i32,
        #[label("suit")] suit: i32,
        moves: Option<Later<Moves>>,
        /// There is no upper bound to declare.
        #[label("maxState")] #[ignored] _max_state: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxCount")] #[ignored] _max_count: Option<i32>,
        /// There is no upper bound to declare.
        #[label("maxValue")] #[ignored] _max_value: Option<i32>,
    ) -> Item {
        item(PieceType { card: Some(Card { suit, rank, trump_rank, trump_value }), ..named(name) }, owner, moves)
    }
}
