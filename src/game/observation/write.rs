//! Fills the planes with what one player sees.

use super::{Feature, Planes, Scalar};
use crate::bitboard::{Word, unpack, unpack_at};
use crate::board::Site;
use crate::engine::{SeatField, Traits};
use crate::game::Sight;
use crate::state::{Field, Plane, Slot, tuned};

impl Planes {
    /// `out` has [`Self::size`] numbers.
    pub(crate) fn write(&self, sight: Sight<'_, '_>, out: &mut [f32]) {
        tuned(
            #[inline(always)]
            || {
                let mut rest = out;
                for feature in &self.features {
                    let Some(plane) = rest.split_off_mut(..self.area) else { break };
                    if !self.write_whole_plane(sight, feature, plane) {
                        plane.fill(0.0);
                        self.write_plane(sight, feature, plane);
                    }
                }
            },
        );
    }

    /// The same without the quick way.
    #[cfg(test)]
    pub(crate) fn write_plainly(&self, sight: Sight<'_, '_>) -> Vec<f32> {
        let mut out = vec![0.0; self.size()];
        self.features
            .iter()
            .zip(out.chunks_exact_mut(self.area))
            .for_each(|(feature, plane)| self.write_plane(sight, feature, plane));
        out
    }

    /// The quick way for the commonest planes, straight from the state's own. Says whether it applies.
    #[inline(always)]
    fn write_whole_plane(&self, sight: Sight<'_, '_>, feature: &Feature, plane: &mut [f32]) -> bool {
        let (rules, pieces) = (sight.cx.rules, &sight.cx.state.pieces);
        match *feature {
            Feature::Constant(scalar) => plane.fill(value_of(sight, scalar) as f32),
            _ if rules.has(Traits::HIDDEN) => return false,
            Feature::Kind(piece) if !self.is_in_site_order && self.cells.len() <= u128::SITES => {
                unpack_at(u128::plane(&sight.cx.state, Plane::piece(piece)), &self.sites, plane);
            }
            _ if !self.is_in_site_order => return false,
            Feature::Kind(piece) => unpack(pieces.words(Plane::piece(piece), rules.layout.own_space()), plane),
            Feature::Field(field @ (Field::State | Field::Value | Field::Rotation)) => {
                (0..).zip(plane).for_each(|(slot, number)| *number = pieces.top(Slot(slot)).field(field) as f32);
            }
            _ => return false,
        }
        true
    }

    /// `plane` is all 0.
    fn write_plane(&self, sight: Sight<'_, '_>, feature: &Feature, plane: &mut [f32]) {
        let (cx, space) = (sight.cx, sight.cx.rules.layout.own_space());
        let mut by_site = |value: &dyn Fn(Slot) -> i32| {
            (0..).zip(&self.cells).for_each(|(site, &cell)| plane[cell] = value(space.slot(Site(site))) as f32);
        };
        match *feature {
            Feature::Board => by_site(&|_| 1),
            Feature::Subgame(ref games) => {
                cx.standing().into_iter().for_each(|standing| games[standing.subgame].write(sight, plane))
            }
            Feature::Standing => {
                let Some(standing) = cx.standing() else { return };
                let scores = cx.equipment().all_players().iter().map(|player| standing.score(player));
                let numbers = [standing.subgame as i32, standing.games].into_iter().chain(scores);
                plane.iter_mut().zip(numbers).for_each(|(place, number)| *place = number as f32);
            }
            Feature::Kind(piece) if cx.rules.has(Traits::HIDDEN) => {
                by_site(&|slot| (sight.top(slot).what == Some(piece)).into())
            }
            Feature::Kind(piece) => {
                let sites = cx.state.pieces.plane(Plane::piece(piece), space);
                sites.iter().filter_map(|site| self.cells.get(site.index())).for_each(|&cell| plane[cell] = 1.0);
            }
            Feature::Owner(player) => by_site(&|slot| (sight.top(slot).who == Some(player)).into()),
            Feature::Field(field) => by_site(&|slot| field_of(sight, field, slot)),
            Feature::InStack(piece) => {
                by_site(&|slot| sight.levels(slot).filter(|seen| seen.what == Some(piece)).count() as i32)
            }
            Feature::Under(depth) => {
                by_site(&|slot| sight.levels(slot).nth_back(depth).map_or(0, |seen| seen.field(Field::What)))
            }
            Feature::Marked(register) => self.tally(&[cx.get(register)], plane),
            Feature::Tally(list) => self.tally(cx.state.list(list), plane),
            Feature::Constant(scalar) => plane.fill(value_of(sight, scalar) as f32),
            Feature::Packed(field, ref slots) => {
                plane.iter_mut().zip(slots).for_each(|(number, &slot)| *number = field_of(sight, field, slot) as f32);
            }
            Feature::Census(ref sites, first) => {
                let kinds = sites.iter().flat_map(|&site| sight.levels(space.slot(site))).filter_map(|seen| seen.what);
                for kind in kinds {
                    plane.get_mut(kind.index().wrapping_sub(first.index())).into_iter().for_each(|count| *count += 1.0);
                }
            }
        }
    }

    fn tally(&self, sites: &[i32], plane: &mut [f32]) {
        sites.iter().filter_map(|&site| self.cells.get(site as usize)).for_each(|&cell| plane[cell] += 1.0);
    }
}

/// The count of a stack is how many of its pieces are in sight.
fn field_of(sight: Sight<'_, '_>, field: Field, slot: Slot) -> i32 {
    match field {
        Field::Count => sight.levels(slot).map(|seen| seen.count).sum(),
        _ => sight.top(slot).field(field),
    }
}

#[inline(always)]
fn value_of(sight: Sight<'_, '_>, scalar: Scalar) -> i32 {
    let (cx, state) = (sight.cx, &sight.cx.state);
    match scalar {
        Scalar::IsMover(player) => (cx.mover() == player).into(),
        Scalar::IsViewer(player) => (sight.viewer == Some(player)).into(),
        Scalar::Register(register) => cx.get(register),
        Scalar::IsIn(register, player) => state.players(register).contains(player).into(),
        Scalar::Seat(SeatField::Score, player) => state.seat(player).score,
        Scalar::Seat(SeatField::Value, player) => state.seat(player).value,
        Scalar::Seat(SeatField::Amount, player) => state.seat(player).amount,
        Scalar::Seat(SeatField::Team, player) => state.seat(player).team,
        Scalar::IsInPhase(player, phase) => (state.seat(player).phase == phase).into(),
        Scalar::Held(field, slot) => field_of(sight, field, slot),
        Scalar::Die(die) => sight.faces().nth(die).flatten().filter(|face| !face.used).map_or(0, |face| face.pips),
        Scalar::Variable(variable) => state.variable(variable),
        Scalar::Length(list) => state.list(list).len() as i32,
        Scalar::Newest(list) => state.list(list).last().copied().unwrap_or(-1),
    }
}
