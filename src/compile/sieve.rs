//! Turns a test of one site into a test of a whole set, using bit planes and cached masks where its shape allows.

use std::sync::Arc;

use super::{Builder, Sides, Word};
use crate::board::{Site, SiteType};
use crate::engine::{Cx, Eval, Narrow, Traits};
use crate::equipment::Player;
use crate::ir::{Bool, BoolOp, Comparison, Int, IntOp, Occupant, Reads, RegionOp};
use crate::state::{Field, Plane, Register, SiteSet, Space};

/// Keeps the sites that pass a test. The test's register is left as it was.
#[derive(Clone)]
pub struct Sieve {
    run: Narrow,
    /// Costs about the same for many sites as for one.
    pub is_setwise: bool,
    /// The same test as masks.
    pub sides: Option<Arc<Sides>>,
    /// Failing that, the sites of the board that pass.
    pub bits: Option<Eval<u128>>,
}

impl Sieve {
    pub fn new(is_setwise: bool, run: impl Fn(&mut Cx<'_>, SiteSet) -> SiteSet + Send + Sync + 'static) -> Self {
        Self { run: Narrow::new(run), is_setwise, sides: None, bits: None }
    }

    /// Uses masks for the sites below a bound, and this sieve for a set that strays beyond.
    fn masked<W: Word>(self, sides: Sides, bound: usize) -> Self {
        let (masks, known) = (sides.narrowed::<W>(), SiteSet::below(bound));
        let sieve = Self::new(true, move |cx, mut sites| match masks.passing(cx) {
            Some(passing) if sites.is_subset(&known) => {
                passing.narrow(&mut sites);
                sites
            }
            _ => self.apply(cx, sites),
        });
        Self { sides: Some(Arc::new(sides)), ..sieve }
    }

    fn narrowing(narrow: impl Fn(&mut Cx<'_>, &mut SiteSet) + Send + Sync + 'static) -> Self {
        Self::new(true, move |cx, mut sites| {
            narrow(cx, &mut sites);
            sites
        })
    }

    #[inline(always)]
    pub fn apply(&self, cx: &mut Cx<'_>, sites: SiteSet) -> SiteSet {
        (self.run)(cx, sites)
    }

    fn inverted(self) -> Self {
        Self::new(self.is_setwise, move |cx, mut sites| {
            let passed = self.apply(cx, sites.clone());
            sites.subtract(&passed);
            sites
        })
    }
}

impl Builder {
    pub fn sieve(&mut self, test: &Bool, register: Register) -> Sieve {
        match (self.sides(test, register), self.site_bound()) {
            (Some(sides), bound @ ..=u64::SITES) => self.site_by_site(test, register).masked::<u64>(sides, bound),
            (Some(sides), bound) => self.site_by_site(test, register).masked::<u128>(sides, bound),
            (None, _) => self.by_planes(test, register),
        }
    }

    fn by_planes(&mut self, test: &Bool, register: Register) -> Sieve {
        let may_rewrite = self.optimise && !test.reads().contains(Reads::EFFECTS);
        let plain = self.site_by_site(test, register);
        let Some(setwise) = may_rewrite.then(|| self.setwise(test, register)).flatten() else { return plain };
        let space = self.space(None);
        if space.site_type == SiteType::Cell || !test.reads().contains(Reads::STATE) || !self.equipment().has_hands() {
            return setwise;
        }
        // The planes show what is in the hands, which some tests of vertices and edges do not see.
        let board: SiteSet = space.board_sites().collect();
        Sieve::new(setwise.is_setwise, move |cx, sites| {
            if sites.is_subset(&board) { &setwise } else { &plain }.apply(cx, sites)
        })
    }

    pub(super) fn site_by_site(&self, test: &Bool, register: Register) -> Sieve {
        let (test, origin) = (test.clone(), self.origin());
        Sieve::new(false, move |cx, mut sites| {
            if cx.spend(sites.len(), &origin) {
                cx.keeping([register], |cx| sites.retain(|site| test.at(cx, register, site)));
            }
            sites
        })
    }

    fn setwise(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        if !test.reads().register(register) {
            let test = test.clone();
            return Some(Sieve::new(
                true,
                move |cx, sites| if !sites.is_empty() && test.eval(cx) { sites } else { SiteSet::EMPTY },
            ));
        }
        let invariant = |reads: Reads| !reads.register(register);
        let field = |number: &Int| match number.op() {
            IntOp::Field(space, field, site) if site.is(register) && space.is_default() => Some((*space, *field)),
            _ => None,
        };
        Some(match test.op() {
            BoolOp::In(site, region) if site.is(register) && invariant(region.reads()) => match region.op() {
                RegionOp::Const(fixed) => {
                    let fixed = fixed.clone();
                    Sieve::narrowing(move |_, sites| sites.intersect(&fixed))
                }
                RegionOp::Holding(space, occupant, among) => holding(*space, occupant.clone(), among.clone()),
                _ => {
                    let region = region.clone();
                    Sieve::narrowing(move |cx, sites| {
                        if !sites.is_empty() {
                            sites.intersect(&region.eval(cx));
                        }
                    })
                }
            },
            _ if !test.reads().contains(Reads::STATE) && test.reads().bits().count_ones() <= 3 => {
                return self.cached(test, register).or_else(|| self.by_parts(test, register));
            }
            BoolOp::Empty(space, site) if site.is(register) && space.is_default() => {
                holding(*space, Occupant::None, space.sites().collect())
            }
            BoolOp::Compare(comparison, left, right) => match (field(left), field(right)) {
                (Some(at), _) if invariant(right.reads()) => compared(at, *comparison, right.clone()),
                (_, Some(at)) if invariant(left.reads()) => compared(at, comparison.mirrored(), left.clone()),
                _ => return None,
            },
            BoolOp::Enemy(player) | BoolOp::Friend(player) if !self.has(Traits::TEAMS) => {
                let (space, Field::Who) = field(player)? else { return None };
                if matches!(test.op(), BoolOp::Friend(_)) {
                    Sieve::narrowing(move |cx, sites| {
                        cx.state.pieces.keep_plane(sites, Plane::owner(cx.mover()), space)
                    })
                } else {
                    Sieve::narrowing(move |cx, sites| {
                        let pieces = &cx.state.pieces;
                        pieces.keep_plane(sites, Plane::OCCUPIED, space);
                        pieces.drop_plane(sites, Plane::owner(Player::NOBODY), space);
                        pieces.drop_plane(sites, Plane::owner(cx.mover()), space);
                    })
                }
            }
            _ => return self.by_parts(test, register),
        })
    }

    fn by_parts(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        let (BoolOp::All(parts) | BoolOp::Any(parts)) = test.op() else {
            let BoolOp::Not(inner) = test.op() else { return None };
            return self.setwise(inner, register).map(Sieve::inverted);
        };
        let sieves: Vec<Sieve> = parts.iter().map(|part| self.sieve(part, register)).collect();
        let is_setwise = sieves.iter().all(|sieve| sieve.is_setwise);
        if matches!(test.op(), BoolOp::All(_)) {
            return Some(Sieve::new(is_setwise, move |cx, sites| {
                sieves.iter().fold(sites, |sites, sieve| sieve.apply(cx, sites))
            }));
        }
        Some(Sieve::new(is_setwise, move |cx, mut sites| {
            let mut passed = SiteSet::EMPTY;
            for sieve in &sieves {
                passed.unite(&sieve.apply(cx, sites.clone()));
                sites.subtract(&passed);
            }
            passed
        }))
    }

    /// For a test that depends on the board alone, given its site and at most one other site and one player.
    fn cached(&mut self, test: &Bool, register: Register) -> Option<Sieve> {
        let memo = self.memo(test.reads() - Reads::of(register))?;
        let (plain, known) =
            (self.site_by_site(test, register), (0..self.site_bound() as i32).map(Site).collect::<SiteSet>());
        Some(Sieve::new(true, move |cx, mut sites| match memo.get(cx, |cx| plain.apply(cx, known.clone())) {
            Some(mask) if sites.is_subset(&known) => {
                sites.intersect(mask);
                sites
            }
            _ => plain.apply(cx, sites),
        }))
    }
}

fn holding(space: Space, occupant: Occupant, among: SiteSet) -> Sieve {
    Sieve::narrowing(move |cx, sites| {
        sites.intersect(&among);
        occupant.narrow(cx, space, sites);
    })
}

fn compared((space, field): (Space, Field), comparison: Comparison, other: Int) -> Sieve {
    let with_zero = other.as_constant() == Some(0);
    let at_least_one = (comparison, other.as_constant()) == (Comparison::AtLeast, Some(1));
    match (field, comparison) {
        (Field::Count, Comparison::Greater | Comparison::Unequal | Comparison::AtLeast)
            if at_least_one || with_zero && comparison != Comparison::AtLeast =>
        {
            Sieve::narrowing(move |cx, sites| cx.state.pieces.keep_plane(sites, Plane::OCCUPIED, space))
        }
        (Field::Count, Comparison::Equal) if with_zero => {
            Sieve::narrowing(move |cx, sites| cx.state.pieces.drop_plane(sites, Plane::OCCUPIED, space))
        }
        (Field::Who | Field::What, Comparison::Equal | Comparison::Unequal) => Sieve::narrowing(move |cx, sites| {
            let number = other.eval(cx);
            let plane = if field == Field::Who { Plane::owner(Player(number)) } else { Plane::piece_numbered(number) };
            let pieces = &cx.state.pieces;
            match (comparison == Comparison::Equal, number) {
                (true, 0) => {
                    let mut others = pieces.plane(Plane::OCCUPIED, space);
                    pieces.drop_plane(&mut others, plane, space);
                    sites.subtract(&others);
                }
                (true, _) => pieces.keep_plane(sites, plane, space),
                (false, 0) => {
                    pieces.keep_plane(sites, Plane::OCCUPIED, space);
                    pieces.drop_plane(sites, plane, space);
                }
                (false, _) => pieces.drop_plane(sites, plane, space),
            }
        }),
        (Field::Count, _) if space.sites().count() <= 16 => Sieve::new(false, move |cx, mut sites| {
            if sites.is_empty() {
                return sites;
            }
            let holds = comparison.against(other.eval(cx));
            let mut passing = cx.state.pieces.matching(space, |top| holds(top.count));
            if holds(0) {
                passing.unite(&space.beyond(&sites));
            }
            sites.intersect(&passing);
            sites
        }),
        _ => Sieve::new(false, move |cx, mut sites| {
            if !sites.is_empty() {
                let holds = comparison.against(other.eval(cx));
                sites.retain(|site| holds(cx.top(space, site).field(field)));
            }
            sites
        }),
    }
}
