//! What an evaluation sees in a position.

use super::Evaluation;
use super::lines::FILLINGS;
use super::pips::Pips;
use super::shape::{Contacts, RINGS};
use crate::board::Site;
use crate::engine::Cx;
use crate::search::sandbox::Sandbox;
use crate::state::{Plane, Space};

pub const HEIGHTS: usize = 8;
/// The figures of [`Contacts`], and one more since it matters whose turn it is when pieces are engaged.
pub const CONTACTS: usize = 5;

/// What a window counts for, by the pieces that it lacks.
const NEARNESS: [f32; FILLINGS] = [1.0, 1.0, 0.25, 0.06, 0.015, 0.004, 0.001, 0.0];

/// What a blot counts for wherever it stands, beside 1 for the whole of a track.
const BLOT: f32 = 0.3;

/// What a weight is the worth of.
#[derive(Clone, Copy)]
pub enum Feature {
    /// By player: being that player.
    Colour,
    Turn,
    Score,
    /// The square root of the number of moves.
    Mobility,
    /// By the name of a piece and its [`Place`].
    Material,
    /// By the kind of piece, its state and its row.
    Advancement,
    /// By the kind of piece, its state and its slot.
    Square,
    /// By whether it is the mover's, and by the pieces that it lacks: a window that only one player has pieces in.
    Line,
    /// By player and slot: each seed in a pile that nobody owns, and such a pile as a whole.
    Seed,
    Pile,
    /// By the name of a piece, and how many lie under it.
    Height,
    /// Its number of sites, and twice the square root of that.
    Territory,
    /// A piece that nobody owns, but whose state names a player, as a disc of Reversi does.
    Mark,
    /// By the name of a piece, owned or marked, and its ring.
    Centrality,
    Contact,
    /// The share of its track that a piece has left, and the square of that, which tells stragglers apart.
    Pips,
    /// A piece that stands alone, where it may be hit; and the share of its track that it would then lose.
    Blot,
}

pub const FEATURES: usize = Feature::Blot as usize + 1;

#[derive(Clone, Copy)]
pub enum Place {
    OnBoard,
    Covered,
    InHand,
}

pub const PLACES: usize = Place::InHand as usize + 1;
pub const EVERY_PLACE: [Place; PLACES] = [Place::OnBoard, Place::Covered, Place::InHand];

/// Takes a player from 0, a feature of theirs, its number among those of its kind, and its amount.
trait Show: FnMut(usize, Feature, usize, f32) {}

impl<F: FnMut(usize, Feature, usize, f32)> Show for F {}

impl Evaluation {
    /// Shows each feature of a position: whose it is from 0, the place of its weight, and its amount.
    #[inline(always)]
    pub(super) fn each_feature(&self, sandbox: &Sandbox<'_>, mut visit: impl FnMut(usize, usize, f32)) {
        let Sandbox { cx, mobility, .. } = sandbox;
        let mut show = |side, feature, number, amount| visit(side, self.place(feature, number), amount);
        for (side, player) in cx.equipment().all_players().iter().enumerate() {
            show(side, Feature::Colour, side, 1.0);
            show(side, Feature::Turn, 0, f32::from(player == cx.mover()));
            show(side, Feature::Score, 0, cx.state.seat(player).score as f32);
            show(side, Feature::Mobility, 0, f32::from(mobility.0[side]).sqrt());
        }
        self.show_whole_board(cx, &mut show);
        for &space in cx.rules.layout.spaces() {
            for site in &cx.state.pieces.plane(Plane::OCCUPIED, space) {
                self.show_site(cx, space, site, &mut show);
                if let Some(pips) = &self.pips {
                    show_pips(pips, cx, space, site, &mut show);
                }
            }
        }
    }

    #[inline(always)]
    fn show_whole_board(&self, cx: &Cx<'_>, show: &mut impl Show) {
        let is_movers = |side: usize| side + 1 == cx.mover().index();
        if let Some(lines) = &self.lines {
            for (side, counts) in lines.count(cx).chunks_exact(FILLINGS).take(cx.equipment().players).enumerate() {
                for lacking in 0..lines.length {
                    let amount = f32::from(counts[lines.length - lacking]) * NEARNESS[lacking];
                    show(side, Feature::Line, usize::from(is_movers(side)) * FILLINGS + lacking, amount);
                }
            }
        }
        if let Some(territory) = &self.territory {
            for (side, sites) in territory.count(cx).into_iter().enumerate() {
                show(side, Feature::Territory, 0, sites as f32);
                show(side, Feature::Territory, 1, 2.0 * (sites as f32).sqrt());
            }
        }
        if let Some(shape) = &self.shape {
            for (side, Contacts { alone, engaged, enclosed, liberties }) in shape.contacts(cx).into_iter().enumerate() {
                let (attacking, attacked) = if is_movers(side) { (engaged, 0) } else { (0, engaged) };
                let counts: [u32; CONTACTS] = [alone, attacking, attacked, enclosed, liberties];
                (0..).zip(counts).for_each(|(number, count)| show(side, Feature::Contact, number, count as f32));
            }
        }
    }

    #[inline(always)]
    fn show_site(&self, cx: &Cx<'_>, space: Space, site: Site, show: &mut impl Show) {
        let (players, slots) = (cx.equipment().players, cx.rules.layout.slots);
        let (slot, is_on_board) = (space.slot(site), space.is_on_board(site));
        let Some((top, covered)) = cx.state.pieces.stack(slot).split_last() else { return };
        for piece in covered.iter().filter(|piece| piece.who().index().wrapping_sub(1) < players) {
            let place = if is_on_board { Place::Covered } else { Place::InHand };
            let number = self.namesakes[piece.what.index()] * PLACES + place as usize;
            show(piece.who().index() - 1, Feature::Material, number, 1.0);
        }
        let (kind, side, count) = (top.what.index(), top.who().index().wrapping_sub(1), top.count as f32);
        let namesake = self.namesakes.get(kind).copied().unwrap_or(0);
        let ring = self.shape.as_ref().filter(|_| space.is_default()).and_then(|shape| shape.ring(site));
        if side >= players {
            for side in 0..players {
                show(side, Feature::Seed, side * slots + slot.index(), count);
                show(side, Feature::Pile, side * slots + slot.index(), 1.0);
            }
            let marked = (top.state as usize).wrapping_sub(1);
            if let Some(ring) = ring.filter(|_| marked < players) {
                show(marked, Feature::Mark, 0, 1.0);
                show(marked, Feature::Centrality, namesake * RINGS + ring, 1.0);
            }
            return;
        }
        let place = if is_on_board { Place::OnBoard } else { Place::InHand };
        show(side, Feature::Material, namesake * PLACES + place as usize, count);
        if is_on_board && !covered.is_empty() {
            show(side, Feature::Height, namesake * HEIGHTS + covered.len().min(HEIGHTS - 1), 1.0);
        }
        let kind_state = kind * self.states + (top.state as usize & (self.states - 1));
        show(side, Feature::Square, kind_state * slots + slot.index(), count);
        if is_on_board && space.is_default() {
            let row = cx.equipment().board().row(site) as usize;
            show(side, Feature::Advancement, (kind_state * self.rows).wrapping_add(row), count);
        }
        if let Some(ring) = ring {
            show(side, Feature::Centrality, namesake * RINGS + ring, count);
        }
    }
}

#[inline(always)]
fn show_pips(pips: &Pips, cx: &Cx<'_>, space: Space, site: Site, show: &mut impl Show) {
    let (slot, everyone) = (space.slot(site), cx.equipment().all_players());
    let stack = cx.state.pieces.stack(slot);
    for piece in stack.iter().filter(|piece| everyone.contains(piece.who())) {
        let side = piece.who().index() - 1;
        let (left, count) = (pips.share_left(side, slot), piece.count.max(1) as f32);
        show(side, Feature::Pips, 0, left * count);
        show(side, Feature::Pips, 1, left * left * count);
        if space.is_on_board(site) && stack.len() == 1 && piece.count <= 1 {
            show(side, Feature::Blot, 0, BLOT);
            show(side, Feature::Blot, 1, 1.0 - left);
        }
    }
}
