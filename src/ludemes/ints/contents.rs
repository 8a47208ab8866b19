//! What stands on a site, and where a piece stands.

use super::{PerPlayer, warn_of_missing};
use crate::equipment::{Card, ContainerKind};
use crate::ir::{Comparison, IntOp};
use crate::ludemes::prelude::*;

/// A field of the piece at a level. With no level, or -1, it is that of the top piece.
fn field_at(b: &mut Builder, space: Space, field: Field, site: Int, level: Option<Int>) -> Int {
    let Some(level) = level.filter(|level| level.as_constant() != Some(-1) && b.has(Traits::STACKING)) else {
        return b.field(space, field, site);
    };
    // Ludii reads these two from the top of any stack that is off the board.
    let board_only = matches!(field, Field::State | Field::Rotation);
    b.int(Reads::STATE, move |cx| {
        let site = site.site(cx);
        let level = if board_only && !space.is_on_board(site) { Level::TOP } else { level.level(cx) };
        cx.state.pieces.at(space.slot(site), level).field(field)
    })
}

/// The number of an owner's first piece whose name contains the text; -1 if they have none.
pub(super) fn piece_of(b: &mut Builder, name: &At<String>, owner: Int) -> Int {
    let equipment = b.equipment().clone();
    if !equipment.piece_names().any(|known| known.contains(name.as_str())) {
        b.report(doubtful_name("piece", name, equipment.piece_names()));
    }
    let numbers = PerPlayer::new(b, |owner| equipment.piece_of(name, owner).map_or(-1, Piece::number));
    match owner.as_constant() {
        Some(owner) => b.constant(numbers.get(Player(owner))),
        None => b.int(Reads::NOTHING, move |cx| numbers.get(owner.player(cx))),
    }
}

/// A kind of piece, perhaps in one state.
struct Sought {
    piece: Int,
    state: Option<Int>,
}

impl Sought {
    fn named(b: &mut Builder, name: &At<String>, owner: IntOrRole, state: Option<Int>) -> Self {
        if state.is_some() {
            b.uses(Traits::ATTRIBUTES);
        }
        let owner = b.player(owner);
        Self { piece: piece_of(b, name, owner), state }
    }

    /// The piece, and a test for it; `None` if the game has no such piece.
    #[inline(always)]
    fn eval(&self, cx: &mut Cx<'_>) -> Option<(Piece, impl Fn(&Contents) -> bool + Copy + use<>)> {
        let state = self.state.eval_or(cx, -1);
        let piece = cx.equipment().piece_numbered(self.piece.eval(cx))?;
        Some((piece, move |found: &Contents| found.what == piece && (state == -1 || found.state == state)))
    }

    fn site(self, b: &mut Builder, on: Option<SiteType>) -> Int {
        let (space, stacking) = (b.space(on), b.has(Traits::STACKING));
        let kind = (!stacking && self.state.is_none() && space.is_default()).then(|| self.piece.clone());
        let plain = b.int(Reads::STATE, move |cx| {
            let Some((piece, fits)) = self.eval(cx) else { return -1 };
            let pieces = &cx.state.pieces;
            let on_top = pieces.words(Plane::piece(piece), space).iter().enumerate();
            crate::bitboard::sites_in(on_top.map(|(word, sites)| sites | pieces.mixed_stacks(space, word)))
                .take_while(|&site| space.is_on_board(site))
                .find(|&site| pieces.stack(space.slot(site)).iter().any(fits))
                .map_or(-1, |site| site.0)
        });
        b.with_fast_path(plain, |b| {
            // The plane of piece 0 has the holes.
            let (kind, nothing, none) = (kind.filter(Int::is_pure)?, b.constant(0), b.constant(-1));
            let is_nothing = b.compare(Comparison::Equal, kind.clone(), nothing);
            let kind = b.int_node(IntOp::If(is_nothing, none, kind));
            let sites = b.holding(space, Occupant::Kind(kind), space.board_sites().collect());
            Some(b.add(IntOp::First(sites)))
        })
    }

    /// The first of its sites in the order of its roster.
    fn earliest_site(self, b: &mut Builder, on: Option<SiteType>) -> Int {
        let space = b.space(on);
        b.int(Reads::STATE, move |cx| {
            let Some((piece, fits)) = self.eval(cx) else { return -1 };
            for slot in cx.roster_entries(piece) {
                let is_plain = space.is_default() && space.is_on_board(Site::at(slot.index()));
                let site = if is_plain { Site::at(slot.index()) } else { cx.rules.layout.site(slot) };
                if space.is_on_board(site) && cx.state.pieces.stack(space.slot(site)).iter().any(fits) {
                    return site.0;
                }
            }
            -1
        })
    }

    fn level(self, b: &mut Builder, on: Option<SiteType>, site: Int, from_top: Option<Bool>) -> Int {
        b.uses(Traits::STACKING);
        let space = b.space(on);
        b.int(Reads::STATE, move |cx| {
            let (site, from_top) = (site.site(cx), from_top.eval_or(cx, true));
            let Some((_, fits)) = self.eval(cx).filter(|_| space.is_on_board(site)) else { return -1 };
            let mut stack = cx.state.pieces.stack(space.slot(site)).iter();
            (if from_top { stack.rposition(fits) } else { stack.position(fits) }).map_or(-1, |level| level as i32)
        })
    }
}

/// The value that the die on a site shows.
#[inline]
fn face_on(cx: &Cx<'_>, space: Space, site: Site) -> Option<i32> {
    let die = cx.top(space, site);
    cx.equipment().piece(die.what).faces.get(die.state as usize).copied()
}

ludemes! {
    /// The number of the kind of piece on a site; 0 if there is none.
    ///
    /// Example: `(what at:(last To))`
    #[form("what")]
    fn what(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// The bottom of the stack if left out, unlike that of `who`. The top is -1.
        #[label("level")] level: Option<Int>,
    ) -> Int {
        let (space, level) = (b.space(on), level.unwrap_or_else(|| b.constant(0)));
        Ok(field_at(b, space, Field::What, site, Some(level)))
    }

    /// The owner of the piece on a site; 0 if there is none.
    ///
    /// Example: `(who at:(last To))`
    #[form("who")]
    fn who(b,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// The top of the stack if left out.
        #[label("level")] level: Option<Int>,
    ) -> Int {
        let has_level = level.as_ref().is_some_and(|level| level.as_constant() != Some(-1));
        let space = if has_level { b.space(on) } else { super::blind_to_hands(b, on, Some(&site)) };
        Ok(field_at(b, space, Field::Who, site, level))
    }

    /// One of the three marks of the piece on a site: its state, its rotation or its value; 0 if it was never set.
    ///
    /// Example: `(state at:(centrePoint))`
    #[form("state" => Field::State, "rotation" => Field::Rotation, "value Piece" => Field::Value)]
    fn mark(b[field: Field],
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// The top of the stack if left out.
        #[label("level")] level: Option<Int>,
    ) -> Int {
        b.uses(if field == Field::Rotation { Traits::ATTRIBUTES | Traits::ROTATION } else { Traits::ATTRIBUTES });
        let space = b.space(on);
        Ok(field_at(b, space, field, site, level))
    }

    /// The level of the top piece on a site: 0 if it is empty, and -1 past the last site. Using it makes pieces stack
    /// throughout the game.
    ///
    /// Example: `(topLevel at:(last To))`
    #[form("topLevel")]
    fn top_level(b, on: Option<SiteType>, #[label("at")] site: Int) -> Int {
        b.uses(Traits::STACKING);
        let space = b.space(on);
        Ok(b.int(Reads::STATE, move |cx| {
            let site = site.site(cx);
            if site == Site::OFF || space.has(site) { (cx.top(space, site).count - 1).max(0) } else { -1 }
        }))
    }

    /// The value that the die on a site shows, used or not; -1 if there is no die.
    ///
    /// Example: `(face 9)`
    #[form("face")]
    fn face(b, site: Int) -> Int {
        let space = b.space(None);
        Ok(b.int(Reads::STATE, move |cx| {
            let site = site.site(cx);
            face_on(cx, space, site).unwrap_or(-1)
        }))
    }

    /// A fact about the card on a site; -1 if there is no card.
    ///
    /// Example: `(card Suit at:(last To))`
    #[form(
        "card Suit" => (|card| card.suit, Level::TOP),
        "card Rank" => (|card| card.rank, Level(0)),
        "card TrumpRank" => (|card| card.trump_rank, Level(0)),
        "card TrumpValue" => (|card| card.trump_value, Level(0)),
    )]
    fn card(b[asked: (fn(Card) -> i32, Level)],
        #[label("at")] site: Int,
        /// If left out, the top card for `Suit`, and the bottom one for the others.
        #[label("level")] level: Option<Int>,
    ) -> Int {
        b.uses(Traits::HIDDEN);
        let (fact, usual_level) = asked;
        let (space, level) = (b.space(None), level.or_else(|| Some(b.constant(usual_level.0))));
        let what = field_at(b, space, Field::What, site, level);
        Ok(b.int(Reads::NOTHING, move |cx| cx.equipment().piece(Piece(what.eval(cx) as u16)).card.map_or(-1, fact)))
    }

    /// The total that a set of dice shows, used or not.
    ///
    /// Example: `(count Pips)`
    #[form("count Pips")]
    fn pips(b,
        #[ignored] _on: Option<SiteType>,
        /// Whose dice; the shared ones if left out.
        owner: Option<super::census::Owner>,
        #[ignored("add up the `(face ...)` of the dice that are meant")]
        _name: Option<String>,
        #[label("in")] #[ignored("add up the `(face ...)` of the dice that are meant")]
        _within: Option<Region>,
        #[label("if")] #[ignored("add up the `(face ...)` of the dice that are meant")]
        _test: Option<Bool>,
    ) -> Int {
        if b.equipment().dice.is_empty() {
            warn_of_missing(b, "dice");
        }
        let (space, owner) = (b.space(None), b.player(owner.map_or(Role::Shared.into(), IntOrRole::from)));
        let sets = PerPlayer::new(b, |owner| {
            b.equipment().containers.iter().position(|set| set.kind == ContainerKind::Dice && set.owner == owner)
        });
        let has_all = |set: usize| b.equipment().containers[set].len == b.equipment().dice.len();
        if b.optimise && owner.as_constant().and_then(|owner| sets.get(Player(owner))).is_some_and(has_all) {
            return Ok(b.read(Register::DiceTotal));
        }
        let equipment = b.equipment(); let faces = |die: &crate::equipment::Die| (space.slot(die.site), equipment.piece(die.piece).faces.clone());
        let held = |set: &crate::equipment::Container| equipment.dice.iter().filter(|die| set.holds(die.site)).map(faces).collect();
        let dice: Vec<Vec<_>> = equipment.containers.iter().map(held).collect();
        Ok(b.int(Reads::STATE, move |cx| {
            let Some(set) = sets.get(owner.player(cx)) else { return 0 };
            let shown = |(slot, faces): &(Slot, Vec<i32>)| faces.get(cx.state.pieces.top(*slot).state as usize).copied().unwrap_or(0);
            dice[set].iter().map(shown).fold(0, i32::wrapping_add)
        }))
    }

    /// The first site of the board that has a kind of piece; -1 if none has.
    ///
    /// Example: `(where (what at:(last To)))`
    #[form("where")]
    fn site_of(b, piece: Int, on: Option<SiteType>) -> Int {
        Ok(Sought { piece, state: None }.site(b, on))
    }

    /// The site of the board that has a player's piece of this name; -1 if none has. Of several it is the first in
    /// Ludii's list, which a piece joins at the end each time that it arrives on a site.
    ///
    /// Example: `(where "Disc" Next)`
    #[form("where")]
    fn site_of_named(b,
        name: At<String>,
        owner: IntOrRole,
        #[label("state")] state: Option<Int>,
        on: Option<SiteType>,
    ) -> Int {
        let sought = Sought::named(b, &name, owner, state);
        if !b.has(Traits::ROSTERS) {
            return Ok(sought.site(b, on));
        }
        let equipment = b.equipment().clone();
        (0..=equipment.shared().0).filter_map(|owner| equipment.piece_of(&name, Player(owner))).for_each(|piece| b.keep_roster(piece));
        Ok(sought.earliest_site(b, on))
    }

    /// The level of a kind of piece in the stack on a site; -1 if it is not there.
    ///
    /// Example: `(where Level 1 at:(last To))`
    #[form("where Level")]
    fn level_of(b,
        piece: Int,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// Whether the highest is wanted, as it is if left out, or the lowest.
        #[label("fromTop")] from_top: Option<Bool>,
    ) -> Int {
        Ok(Sought { piece, state: None }.level(b, on, site, from_top))
    }

    /// The level of a player's piece of this name in the stack on a site; -1 if it is not there.
    ///
    /// Example: `(where Level "Disc" Mover at:(last To))`
    #[form("where Level")]
    fn level_of_named(b,
        name: At<String>,
        owner: IntOrRole,
        #[label("state")] state: Option<Int>,
        on: Option<SiteType>,
        #[label("at")] site: Int,
        /// Whether the highest is wanted, as it is if left out, or the lowest.
        #[label("fromTop")] from_top: Option<Bool>,
    ) -> Int {
        Ok(Sought::named(b, &name, owner, state).level(b, on, site, from_top))
    }
}
