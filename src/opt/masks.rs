//! Turns a test that asks no more of a site than where it is and whose side holds it into an [`OccupancyMask`], by
//! working out its truth table.

use super::Optimiser;
use crate::bitboard::{Mask, OccupancyMask, Quad, Word};
use crate::board::Site;
use crate::compile::Builder;
use crate::engine::Cx;
use crate::equipment::Player;
use crate::ir::{Bool, BoolOp, Comparison, Int, Occupant, Reads, Region, RegionOp};
use crate::state::{Field, Register, SiteSet, Slot, Space};

/// The sites that pass a test if they are empty, the mover's, an enemy's, nobody's, and a count with no piece.
type Verdicts = [Quad; 5];

/// Those of some sites that pass a test.
fn passing(sites: Quad, passes: impl FnMut(Site) -> bool) -> Quad {
    let mut sites = sites.set();
    sites.retain(passes);
    Quad::of(&sites)
}

/// Works out one test for one mover.
struct Judge<'b> {
    b: &'b mut Builder,
    register: Register,
    mover: Player,
    known: Quad,
}

impl Judge<'_> {
    fn number(&mut self, number: &Int) -> Option<i32> {
        Reads::MOVER.contains(number.reads()).then(|| self.b.suppose(self.mover, 1, |cx| number.eval(cx)))?
    }

    /// For a test of a field, if all the values that one side can have there give one answer.
    fn by_field(&self, (space, field): (Space, Field), turning: i32, holds: impl Fn(i32) -> bool) -> Option<Verdicts> {
        let agreed = |values: &mut dyn Iterator<Item = i32>| {
            let first = values.next().is_some_and(&holds);
            values.map(&holds).all(|answer| answer == first).then_some(first)
        };
        let answers = match field {
            Field::Who => {
                let owners = self.b.equipment().pieces.iter().map(|piece| piece.owner);
                let mut enemies =
                    owners.filter(|&owner| owner != self.mover && owner != Player::NOBODY).map(|who| who.0);
                [holds(0), holds(self.mover.0), agreed(&mut enemies)?, holds(0), holds(0)]
            }
            Field::What | Field::Count => {
                let some = agreed(&mut [1, turning.max(1), i32::MAX].into_iter())?;
                [holds(0), some, some, some, if field == Field::What { holds(0) } else { some }]
            }
            _ => return None,
        };
        let seen = passing(self.known, |site| space.slot(site) != Slot::NOWHERE);
        let unseen = if holds(0) { self.known & !seen } else { Quad::NONE };
        Some(answers.map(|passes| if passes { seen | unseen } else { unseen }))
    }

    fn compared(&mut self, field: &Int, comparison: Comparison, other: &Int) -> Option<Verdicts> {
        let (field, other) = (field.field_of(self.register)?, self.number(other)?);
        self.by_field(field, other, comparison.against(other))
    }

    fn within(&mut self, region: &Region) -> Option<Verdicts> {
        match region.op() {
            _ if Reads::MOVER.contains(region.reads()) => {
                Some([Quad::of(&self.b.suppose(self.mover, 1, |cx| region.eval(cx))?) & self.known; 5])
            }
            RegionOp::Holding(space, occupant, among) if space.is_default() => {
                let (all, space) = (Quad::of(among) & self.known, self.b.rules.layout.own_space());
                let verdicts = match occupant {
                    Occupant::None => [all, Quad::NONE, Quad::NONE, Quad::NONE, Quad::NONE],
                    Occupant::Kind(_) => return None,
                    Occupant::Owner(player) | Occupant::PieceOf(player) => {
                        let player = self.number(player)?;
                        self.by_field((space, Field::Who), 0, |who| who == player).filter(|_| player != 0)?
                    }
                };
                Some(verdicts.map(|sites| sites & all))
            }
            _ => None,
        }
    }

    fn verdicts(&mut self, test: &Bool) -> Option<Verdicts> {
        let (register, mover, known) = (self.register, self.mover.0, self.known);
        match test.op() {
            BoolOp::Not(inner) => Some(self.verdicts(inner)?.map(|sites| known & !sites)),
            BoolOp::All(parts) | BoolOp::Any(parts) => {
                let needs_all = matches!(test.op(), BoolOp::All(_));
                parts.iter().try_fold([if needs_all { known } else { Quad::NONE }; 5], |so_far, part| {
                    let part = self.verdicts(part)?;
                    let joined =
                        |side: usize| if needs_all { so_far[side] & part[side] } else { so_far[side] | part[side] };
                    Some(std::array::from_fn(joined))
                })
            }
            BoolOp::In(site, region) | BoolOp::Contains(site, region)
                if site.is(register) && !region.reads().register(register) =>
            {
                self.within(region)
            }
            _ if (Reads::MOVER | Reads::of(register)).contains(test.reads()) => {
                let ask = |cx: &mut Cx<'_>| passing(known, |site| test.at(cx, register, site));
                Some([self.b.suppose(self.mover, known.count() as usize, ask)?; 5])
            }
            BoolOp::Empty(space, site) if site.is(register) && space.is_default() => {
                let unseen = passing(self.known, |site| space.has(site) && space.slot(site) == Slot::NOWHERE);
                Some([passing(self.known, |site| space.has(site)), unseen, unseen, unseen, unseen])
            }
            BoolOp::Compare(comparison, left, right) => {
                self.compared(left, *comparison, right).or_else(|| self.compared(right, comparison.mirrored(), left))
            }
            BoolOp::Enemy { player, in_teams: false } | BoolOp::Friend { player, in_teams: false } => {
                let field = player.field_of(register).filter(|&(_, field)| field == Field::Who)?;
                let is_friend = matches!(test.op(), BoolOp::Friend { .. });
                self.by_field(field, 0, |who| if is_friend { who == mover } else { who != mover && who != 0 })
            }
            _ => None,
        }
    }
}

impl Optimiser<'_> {
    /// The test as masks, if its shape allows and the sites fit in four words.
    pub(super) fn occupancy_mask(&mut self, test: &Bool, register: Register) -> Option<OccupancyMask> {
        let readable = Reads::STATE | Reads::MOVER | Reads::of(register);
        if !(1..=Quad::SITES).contains(&self.b.site_bound()) || !readable.contains(test.reads()) {
            return None;
        }
        let known = Quad::of(&SiteSet::below(self.b.site_bound()));
        let masks = self.b.equipment().all_players().iter().map(|mover| {
            let [empty, own, enemy, neutral, hole] = Judge { b: self.b, register, mover, known }.verdicts(test)?;
            Some(Mask { empty, changes: [empty ^ enemy, enemy ^ own, enemy ^ neutral, neutral ^ hole] })
        });
        masks.collect::<Option<_>>().map(OccupancyMask)
    }

    /// Whether every site that a region can have is on the board or in a hand.
    pub(super) fn is_bounded(&mut self, region: &Region) -> bool {
        let bound = self.b.site_bound();
        match region.op() {
            RegionOp::Holding(space, ..) => space.is_default(),
            _ if Reads::MOVER.contains(region.reads()) => self.b.equipment().all_players().iter().all(|mover| {
                self.b.suppose(mover, 1, |cx| region.eval(cx)).is_some_and(|sites| sites.bound() <= bound)
            }),
            _ => false,
        }
    }
}
