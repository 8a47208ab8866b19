//! What lies beside the board: hands, decks and dice.

use super::pieces::CardType;
use super::{Item, add_piece, copies, too_many, within};
use crate::equipment::{Card, Container, ContainerKind, Die, Equipment, PieceType};
use crate::limits;
use crate::ludemes::prelude::*;

/// A hand, or a deck with its cards.
pub struct HolderPlan {
    role: At<Role>,
    size: usize,
    cards: Option<Vec<Card>>,
}

pub struct DicePlan {
    role: At<Role>,
    /// The faces of each die.
    faces: Vec<Vec<i32>>,
}

/// A card of every suit.
pub struct CardClause(Card);

kinds! { CardClause: "card" }

choice! {
    enum Faces {
        #[label("faces")] Alike(Vec<i32>),
        #[label("facesByDie")] ByDie(Vec<Vec<i32>>),
        #[label("from")] From(i32),
    }
}

fn add_container(equipment: &mut Equipment, kind: ContainerKind, (owner, number): (Player, i32), len: usize) -> Site {
    let after_board = equipment.board().len().max(equipment.topology.layer(SiteType::Cell).len());
    let first = Site::at(after_board.max(equipment.off_board().end));
    equipment.containers.push(Container { name: format!("{kind:?}{number}"), kind, owner, first, len });
    first
}

impl HolderPlan {
    pub(super) fn add_to(&self, b: &mut Builder, equipment: &mut Equipment) -> Lowered<()> {
        for holder in copies(b, self.role, equipment) {
            if equipment.off_board().len() + self.size > limits::HAND_SITES {
                return Err(too_many("sites in its hands", limits::HAND_SITES, self.role.origin));
            }
            let Some(cards) = &self.cards else {
                add_container(equipment, ContainerKind::Hand, holder, self.size);
                continue;
            };
            add_container(equipment, ContainerKind::Deck, holder, self.size);
            let mut deck = Vec::new();
            for &card in cards {
                let suffix = if holder.0 == equipment.shared() { String::new() } else { holder.1.to_string() };
                let name = format!("Card{}{suffix}", equipment.pieces.len());
                let card =
                    PieceType { name, stem: "Card".into(), owner: holder.0, card: Some(card), ..PieceType::default() };
                deck.push(add_piece(equipment, card, self.role.origin)?);
            }
            equipment.decks.push(deck);
        }
        Ok(())
    }
}

/// All the sets go into one container, which belongs to the owner of the last.
pub(super) fn add_dice(b: &mut Builder, sets: &[DicePlan], equipment: &mut Equipment) -> Lowered<()> {
    let (mut dice, mut holder) = (Vec::new(), None);
    for set in sets {
        let &mut (owner, _) = holder.insert(copies(b, set.role, equipment)[0]);
        for faces in &set.faces {
            if dice.len() == limits::DICE {
                return Err(too_many("dice", limits::DICE, set.role.origin));
            }
            let name = format!("Die{}", dice.len() + 1);
            let die = PieceType { name, stem: "Die".into(), owner, faces: faces.clone(), ..PieceType::default() };
            dice.push(add_piece(equipment, die, set.role.origin)?);
        }
    }
    if let Some(holder) = holder {
        let first = add_container(equipment, ContainerKind::Dice, holder, dice.len());
        equipment.dice = (first.0..).zip(dice).map(|(site, piece)| Die { site: Site(site), piece }).collect();
    }
    Ok(())
}

/// The role as written, or else `default` in the name of the whole call.
pub(super) fn role_or(b: &Builder, role: Option<At<Role>>, default: Role) -> At<Role> {
    role.unwrap_or(At { value: default, origin: b.origin() })
}

ludemes! {
    /// Sites beside the board, where pieces wait. They are numbered after those of the board.
    ///
    /// Example: `(hand Each size:2)`
    #[form("hand")]
    fn hand(_b,
        owner: At<Role>,
        /// How many sites; 1 if left out.
        #[label("size")] size: Option<At<i32>>,
    ) -> Item {
        let size = size.map_or(Ok(1), |size| within("the size of a hand", size, 1..=limits::HAND_SITES))?;
        Ok(Item::Holder(HolderPlan { role: owner, size, cards: None }))
    }

    /// A set of dice, named `Die1`, `Die2` and so on. Each rests on a site of its own, after the hands.
    ///
    /// Example: `(dice d:8 num:3)`
    #[form("dice")]
    fn dice(b,
        /// How many faces each has; 6 if left out.
        #[label("d")] sides: Option<At<i32>>,
        /// The values of the faces, or the lowest of a run; from 1 if left out.
        faces: Option<At<Faces>>,
        /// `Shared` if left out.
        owner: Option<At<Role>>,
        #[label("num")] count: At<i32>,
        #[label("biased")] #[ignored("repeat a value in `faces:` to make it likelier")]
        _bias: Option<Vec<i32>>,
    ) -> Item {
        let count = within("the number of dice", count, 1..=limits::DICE)?;
        let checked = |sides: At<i32>| within("the number of faces", sides, 1..=limits::FACES);
        let sides = sides.map_or(Ok(6), checked)? as i32;
        let At { value: faces, origin } = faces.unwrap_or(At { value: Faces::From(1), origin: b.origin() });
        let mut faces = match faces {
            Faces::From(lowest) => vec![(0..sides).map(|face| lowest.wrapping_add(face)).collect(); count],
            Faces::Alike(faces) => vec![faces; count],
            Faces::ByDie(faces) => faces,
        };
        if faces.len() < count {
            let message = format!("there are {count} dice, but faces for only {}", faces.len());
            return Err(Diagnostic::error(Code::InvalidValue, message).at(origin, ""));
        }
        faces.truncate(count);
        faces.iter().try_for_each(|faces| checked(At { value: faces.len() as i32, origin }).map(drop))?;
        let role = role_or(b, owner, Role::Shared);
        if role.value == Role::Each {
            return Err(Diagnostic::error(Code::InvalidValue, "dice have one owner").at(role.origin, "").help("leave the role out to share them"));
        }
        Ok(Item::Dice(DicePlan { role, faces }))
    }

    /// A shuffled stack of cards on a site beside the board. They are named `Card1`, `Card2` and so on, suit by suit.
    ///
    /// Example: `(deck cardsBySuit:5 suits:2)`
    #[form("deck")]
    fn deck(b,
        /// `Shared` if left out.
        owner: Option<At<Role>>,
        /// Ranks and values run from 1 to this; 13 if left out.
        #[label("cardsBySuit")] length: Option<At<i32>>,
        /// 4 if left out.
        #[label("suits")] suits: Option<At<i32>>,
        /// The cards of each suit, in place of a plain run.
        cards: Option<Vec<CardClause>>,
    ) -> Item {
        let length = length.map_or(Ok(13), |length| within("the number of cards in a suit", length, 1..=100))? as i32;
        let suits = suits.map_or(Ok(4), |suits| within("the number of suits", suits, 1..=100))? as i32;
        let plain = |rank| CardClause(Card { suit: 0, rank, trump_rank: rank, trump_value: rank });
        let run = cards.unwrap_or_else(|| (1..=length).map(plain).collect());
        let cards = (1..=suits).flat_map(|suit| run.iter().map(move |card| Card { suit, ..card.0 }));
        let cards = Some(cards.take(limits::PIECE_TYPES + 1).collect());
        Ok(Item::Holder(HolderPlan { role: role_or(b, owner, Role::Shared), size: 1, cards }))
    }

    /// A card that every suit of a deck has.
    ///
    /// Example: `(card Ace rank:14 value:11)`
    #[form("card")]
    fn card(_b,
        #[ignored] _face: CardType,
        #[label("rank")] rank: i32,
        #[label("value")] value: i32,
        /// As `rank:` if left out.
        #[label("trumpRank")] trump_rank: Option<i32>,
        /// As `value:` if left out.
        #[label("trumpValue")] trump_value: Option<i32>,
        #[label("biased")] #[ignored("list the card more than once to make it likelier")]
        _bias: Option<i32>,
    ) -> CardClause {
        Ok(CardClause(Card { suit: 0, rank, trump_rank: trump_rank.unwrap_or(rank), trump_value: trump_value.unwrap_or(value) }))
    }
}
