//! Works out every way in which some moves could end on a site; see [`Screen`].

use std::sync::Arc;

use super::spreads::Spread;
use super::threats::{is_among_own_empty_sites, longest};
use crate::bitboard::{Quad, Word};
use crate::board::Site;
use crate::engine::Traits;
use crate::equipment::Player;
use crate::ir::{Attacker, Bool, BoolOp, Comparison, Int, Moves, MovesOp, PieceLoop, Reads, Screen, Span};
use crate::opt::Optimiser;
use crate::state::Register;

/// Whether it asks if the mover moved last, which is never so of one who threatens.
fn is_same_turn(test: &Bool) -> bool {
    let BoolOp::Compare(Comparison::Equal, left, right) = test.op() else { return false };
    [Register::Prev, Register::Mover].into_iter().all(|register| left.is(register) || right.is(register))
}

fn is_fixed(site: &Int) -> bool {
    Reads::MOVER.contains(site.reads())
}

impl Optimiser<'_> {
    /// None if some of the moves could end anywhere, or if to skip the search would change later chance.
    pub(super) fn screen(&mut self, moves: &Moves) -> Option<Screen> {
        let mut screen = Screen { bound: self.b.site_bound(), ..Screen::default() };
        (screen.bound <= Quad::SITES && !self.has(Traits::CHANCE | Traits::STACKING)).then_some(())?;
        self.add_to_screen(moves, &mut screen)?;
        let words = 2 * screen.bound.div_ceil(64).next_power_of_two() * screen.bound * screen.pieces.len();
        self.b.reserve_table(words).then_some(screen)
    }

    fn add_to_screen(&mut self, moves: &Moves, screen: &mut Screen) -> Option<()> {
        match moves.op() {
            MovesOp::All(parts) | MovesOp::Priority(parts) => {
                parts.iter().try_for_each(|part| self.add_to_screen(part, screen))?;
            }
            MovesOp::If(test, _, no) if is_same_turn(test) => self.add_to_screen(no, screen)?,
            MovesOp::If(_, yes, no) => [yes, no].into_iter().try_for_each(|side| self.add_to_screen(side, screen))?,
            MovesOp::Then(inner, _) | MovesOp::Afterwards(inner, _) | MovesOp::Best(inner, _) => {
                self.add_to_screen(inner, screen)?;
            }
            MovesOp::Fixed(moves) if moves.iter().all(|(head, _)| head.to == Site::OFF) => {}
            MovesOp::EachPiece(each) => self.add_pieces(each, screen)?,
            MovesOp::Slide(slide)
                if is_fixed(&slide.start)
                    && self.has_fixed_directions(&slide.directions, slide.rule.carry.space, false) =>
            {
                let (space, directions) = (slide.rule.carry.space, slide.directions.clone());
                let span = Span::Rays { space, directions, length: longest(&slide.range.max), is_blocked: false };
                screen.fixed.push((slide.start.clone(), span));
            }
            MovesOp::Transfer(transfer) if transfer.single_pair().is_some_and(|[_, to]| is_fixed(to)) => {
                let to = transfer.ends.as_site()?;
                screen.fixed.push((to.clone(), Span::Sites(self.b.only(to.clone()))));
            }
            _ => {
                let (Spread::Sites(to, ..) | Spread::Pairs { to, .. }) = &self.spread(moves)?.0 else { return None };
                screen.has_drops = is_among_own_empty_sites(to).then_some(true)?;
            }
        }
        Some(())
    }

    fn add_pieces(&mut self, each: &PieceLoop, screen: &mut Screen) -> Option<()> {
        let (space, among) = each.places.get(each.container.as_constant()? as usize)?;
        (each.player.is(Register::Mover) && space.is_default() && !each.visits_other_site_types).then_some(())?;
        for (player, kinds) in (0..).map(Player).zip(self.kinds(each)) {
            for (piece, moves) in kinds {
                let spans = self.spans(&moves, Reads::FROM | Reads::MOVER).map(Arc::from);
                screen.pieces.push(Attacker { player, piece, among: among.clone(), spans });
            }
        }
        Some(())
    }
}
