//! Cards and dominoes: dealing them, drawing them and playing them.

use crate::equipment::{Container, ContainerKind};
use crate::ludemes::prelude::*;
use crate::ludemes::start::StartRule;

keywords! { enum Dealt: "thing to deal" { Cards, Dominoes } }

/// The hands that are dealt to, and the first deck.
struct Table {
    space: Space,
    hands: Vec<Container>,
    deck: Slot,
    origin: Origin,
}

impl Table {
    /// Warns if there is nothing to deal, or not one hand for each player; no hand is then dealt to.
    fn new(b: &mut Builder, dealt: Dealt) -> Self {
        b.uses(match dealt {
            Dealt::Cards => Traits::STACKING,
            Dealt::Dominoes => Traits::LARGE_PIECES | Traits::CHANCE | Traits::HIDDEN,
        });
        b.inherit(Reads::CHANCE);
        let (equipment, space, origin) = (b.equipment().clone(), b.space(None), b.origin());
        let mut hands: Vec<Container> = equipment.containers_of_kind(ContainerKind::Hand).cloned().collect();
        let deck = equipment.containers_of_kind(ContainerKind::Deck).next().map(|deck| space.slot(deck.first));
        let lack = match deck {
            None if dealt == Dealt::Cards => Some("a `(deck)`"),
            _ => (hands.len() != equipment.players).then_some("exactly one hand for each player"),
        };
        if let Some(lack) = lack {
            b.report(
                Diagnostic::warning(Code::MissingEquipment, format!("this deals nothing, because it needs {lack}"))
                    .at(origin, ""),
            );
            hands.clear();
        }
        Self { space, hands, deck: deck.unwrap_or(Slot::NOWHERE), origin }
    }

    /// Hands out cards in turn, from the given levels of the deck and starting with the hand at `first`.
    fn cards(&self, levels: impl Iterator<Item = i32>, first: usize) -> Vec<Action> {
        let hands = self.hands.iter().cycle().skip(first).map(|hand| self.space.slot(hand.first));
        levels
            .zip(hands)
            .map(|(level, to)| Action::MoveLevel {
                from: self.deck,
                to,
                from_level: Level(level),
                to_level: Level::TOP,
            })
            .collect()
    }

    fn top_cards(&self, cx: &mut Cx<'_>, each: i32, first: i32) -> Vec<Action> {
        let (height, total) =
            (cx.state.pieces.top(self.deck).count, each.max(0).saturating_mul(self.hands.len() as i32));
        if total > height {
            cx.fault(&self.origin, format!("cannot deal {total} cards from a deck of {height}"));
        }
        self.cards(
            (0..height).rev().take(total as usize),
            first.saturating_sub(1).rem_euclid(self.hands.len().max(1) as i32) as usize,
        )
    }

    /// Draws twice `each` from all the pieces of the game, and lays them on successive sites of the hands.
    fn dominoes(&self, cx: &mut Cx<'_>, each: i32, count: i32) -> Vec<Action> {
        let mut pool: Vec<Piece> = cx.equipment().piece_types().map(|(piece, _)| piece).collect();
        let mut dealt = Vec::new();
        for (turn, hand) in self.hands.iter().cycle().take(each.max(0) as usize * 2).enumerate() {
            let place = turn / self.hands.len();
            if pool.is_empty() || place >= hand.len {
                cx.fault(
                    &self.origin,
                    if pool.is_empty() {
                        "there are too few dominoes to deal"
                    } else {
                        "a hand is too small for the deal"
                    },
                );
                break;
            }
            let (to, what) =
                (self.space.slot(Site::at(hand.first.index() + place)), pool.remove(cx.chance.choose(pool.len())));
            dealt.push(Action::Add { to, what, count, attributes: PieceAttributes::NONE });
        }
        dealt
    }
}

fn warn_unless_for_two(b: &mut Builder, dealt: Dealt) {
    if dealt == Dealt::Dominoes && b.players() != 2 {
        b.quirk(
            "this deals enough dominoes for two players, and shares them among all",
            "scale the number by half the players",
        );
    }
}

ludemes! {
    /// Deals to each player's hand: cards from the top of the deck onto its first site, or random dominoes side by side.
    ///
    /// Example: `(deal Dominoes 1)`
    #[form("deal")]
    fn start_deal(b,
        dealt: Dealt,
        /// How many each player gets; 1 if left out.
        each: Option<i32>,
    ) -> StartRule {
        warn_unless_for_two(b, dealt);
        let (table, each) = (Table::new(b, dealt), each.unwrap_or(1));
        StartRule::new(move |cx| {
            let actions = if dealt == Dealt::Cards { table.top_cards(cx, each, 1) } else { table.dominoes(cx, each, 1) };
            actions.into_iter().for_each(|action| cx.set_up(action));
        })
    }

    /// Deals the whole deck out to the players' hands, from the bottom.
    ///
    /// Example: `(split Deck)`
    #[form("split Deck")]
    fn split_deck(b) -> StartRule {
        let table = Table::new(b, Dealt::Cards);
        StartRule::new(move |cx| {
            let bottoms = (0..cx.state.pieces.top(table.deck).count).map(|_| 0);
            table.cards(bottoms, 0).into_iter().for_each(|action| cx.set_up(action));
        })
    }

    /// Deals to each player's hand during play, with one move for each card or domino.
    ///
    /// Example: `(deal Cards 2 beginWith:(mover))`
    #[form("deal")]
    fn deal(b,
        dealt: Dealt,
        /// How many each player gets; 1 if left out.
        each: Option<Int>,
        /// Who gets the first card; player 1 if left out.
        #[label("beginWith")] first: Option<Int>,
        then: Option<Then>,
    ) -> Moves {
        warn_unless_for_two(b, dealt);
        let table = Table::new(b, dealt);
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            let (each, first) = (each.eval_or(cx, 1), first.eval_or(cx, 1));
            let actions = if dealt == Dealt::Cards { table.top_cards(cx, each, first) } else { table.dominoes(cx, each, each) };
            actions.into_iter().for_each(|action| cx.list.push_effect(action));
        }))
    }

    /// Plays any card of the mover's hand to their own cell of the board: cell 0 for player 1, and so on.
    ///
    /// Example: `(move PlayCard)`
    #[form("playCard", "move PlayCard")]
    fn play_card(b, then: Option<Then>) -> Moves {
        b.uses(Traits::STACKING | Traits::HIDDEN | Traits::PASSES_GO_ON);
        let (space, decision) = (b.space(Some(SiteType::Cell)), b.is_decision());
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            let (mover, target) = (cx.mover(), Site(cx.mover().0 - 1));
            for site in cx.equipment().containers[1..].iter().filter(|held| held.owner == mover).flat_map(Container::sites) {
                for from_level in (0..cx.top(space, site).count).map(Level) {
                    let mut head = Move::between(MoveKind::Move, space, site, target).decided(decision);
                    head.from_level = from_level;
                    cx.list.push(head, Action::MoveLevel { from: space.slot(site), to: space.slot(target), from_level, to_level: Level::TOP });
                }
            }
        }))
    }

    /// Draws a random domino that has not been used, onto the first free site of the mover's hand.
    ///
    /// Example: `(take Domino)`
    #[form("take Domino")]
    fn take_domino(b, then: Option<Then>) -> Moves {
        b.uses(Traits::LARGE_PIECES | Traits::CHANCE);
        b.inherit(Reads::CHANCE);
        let space = b.space(None);
        Ok(b.effect(then, move |cx| {
            let hand = cx.equipment().containers_of_kind(ContainerKind::Hand).find(|hand| hand.owner == cx.mover())?;
            let site = hand.sites().find(|&site| cx.top(space, site).what == Piece::NONE)?;
            let stock = cx.state.list(cx.rules.stores.stock?);
            let what = cx.equipment().piece_numbered(*stock.get(cx.chance.choose(stock.len()))?)?;
            Some(Action::Add { to: space.slot(site), what, count: 1, attributes: PieceAttributes::state(0) })
        }))
    }
}
