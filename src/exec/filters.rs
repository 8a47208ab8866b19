//! Tests of one site, asked of a set of them, or of the whole of a small board.

use super::{Compile, codes};
use crate::bitboard::{OccupancyMask, Quad, Runs, Word};
use crate::board::Site;
use crate::engine::{Cx, Eval, Narrow, Operand};
use crate::equipment::Player;
use crate::ir::{Bitboard, BitboardOp, Comparison, FilterOp, Filtering, Int, SetFilter};
use crate::state::{Field, Plane, Register, SiteSet, Space};

impl Compile for FilterOp {
    fn compile(filter: &SetFilter) -> Narrow {
        match &filter.op().method {
            Filtering::SiteBySite => site_by_site(filter),
            &Filtering::Masked { ref mask, bound } => match bound.div_ceil(64) {
                1 => masked(mask.narrowed::<u64>(), bound, filter),
                2 => masked(mask.narrowed::<u128>(), bound, filter),
                _ => masked(mask.narrowed::<Quad>(), bound, filter),
            },
            Filtering::Invariant => {
                let test = filter.op().test.code().clone();
                Narrow::new(move |cx, sites| if !sites.is_empty() && test(cx) { sites } else { SiteSet::EMPTY })
            }
            Filtering::Within(region) => {
                let region = region.code().clone();
                narrowing(move |cx, sites| sites.intersect(&region(cx)))
            }
            Filtering::Compared(space, field, comparison, other) => compared(*space, *field, *comparison, other),
            Filtering::Not(inner) => {
                let inner = inner.code().clone();
                narrowing(move |cx, sites| sites.subtract(&inner(cx, sites.clone())))
            }
            Filtering::All(parts) => {
                let parts = codes(parts);
                Narrow::new(move |cx, sites| parts.iter().fold(sites, |sites, part| part(cx, sites)))
            }
            Filtering::Any(parts) => any(codes(parts)),
            &Filtering::Tabled { ref table, bound } => {
                let (table, plain, known) = (table.clone(), site_by_site(filter), SiteSet::below(bound));
                narrowing(move |cx, sites| match table.get(cx, |cx| plain(cx, known.clone())) {
                    Some(passing) if sites.is_subset(&known) => sites.intersect(passing),
                    _ => *sites = plain(cx, std::mem::take(sites)),
                })
            }
            Filtering::OnBoard(board, inner) => {
                let (board, inner, plain) = (board.clone(), inner.code().clone(), site_by_site(filter));
                Narrow::new(move |cx, sites| if sites.is_subset(&board) { inner(cx, sites) } else { plain(cx, sites) })
            }
            Filtering::Shifted(shifts, inner)
                if shifts.iter().all(|&(by, sites)| (sites | sites.shifted(by)) >> 64 == 0) =>
            {
                shifted::<u64>(shifts, inner, filter)
            }
            Filtering::Shifted(shifts, inner) => shifted::<u128>(shifts, inner, filter),
        }
    }
}

fn shifted<W: Word>(shifts: &[(i32, u128)], inner: &SetFilter, filter: &SetFilter) -> Narrow {
    let shifts: Vec<(i32, W)> = shifts.iter().map(|&(by, sites)| (by, W::from_u128(sites))).collect();
    let served = shifts.iter().fold(W::NONE, |all, &(_, sites)| all | sites).set();
    let (inner, plain) = (inner.code().clone(), site_by_site(filter));
    Narrow::new(move |cx, mut sites| {
        let asked = W::of(&sites);
        let passing = shifts.iter().fold(W::NONE, |passing, &(by, origins)| {
            passing | W::of(&inner(cx, (asked & origins).shifted(by).set())).shifted(-by)
        });
        sites.subtract(&served);
        if sites.is_empty() {
            return passing.set();
        }
        let mut others = plain(cx, sites);
        others.unite(&passing.set());
        others
    })
}

/// An empty set stays empty, and nothing is asked about it.
fn narrowing(narrow: impl Fn(&mut Cx<'_>, &mut SiteSet) + Send + Sync + 'static) -> Narrow {
    Narrow::new(move |cx, mut sites| {
        if !sites.is_empty() {
            narrow(cx, &mut sites);
        }
        sites
    })
}

fn site_by_site(filter: &SetFilter) -> Narrow {
    let (register, test, origin) = (filter.op().register, filter.op().test.code().clone(), filter.origin());
    narrowing(move |cx, sites| {
        if cx.spend(sites.len(), &origin) {
            let passes = |cx: &mut Cx<'_>, site| {
                cx.set_site(register, site);
                test(cx)
            };
            cx.keeping([register], |cx| sites.retain(|site| passes(cx, site)));
        }
    })
}

fn masked<W: Word>(mask: OccupancyMask<W>, bound: usize, filter: &SetFilter) -> Narrow {
    let (known, plain) = (SiteSet::below(bound), site_by_site(filter));
    Narrow::new(move |cx, mut sites| match mask.passing(&cx.state) {
        Some(passing) if sites.is_subset(&known) => {
            passing.narrow(&mut sites);
            sites
        }
        _ => plain(cx, sites),
    })
}

fn any(parts: Vec<Narrow>) -> Narrow {
    Narrow::new(move |cx, mut sites| {
        let mut passed = SiteSet::EMPTY;
        for part in &parts {
            passed.unite(&part(cx, sites.clone()));
            sites.subtract(&passed);
        }
        passed
    })
}

fn compared(space: Space, field: Field, comparison: Comparison, other: &Int) -> Narrow {
    let (occupied, other) =
        (other.as_constant().and_then(|number| comparison.splits_at_one(number)), other.code().clone());
    match (field, comparison, occupied) {
        (Field::Count, _, Some(true)) => {
            narrowing(move |cx, sites| cx.state.pieces.keep_plane(sites, Plane::OCCUPIED, space))
        }
        (Field::Count, _, Some(false)) => {
            narrowing(move |cx, sites| cx.state.pieces.drop_plane(sites, Plane::OCCUPIED, space))
        }
        (Field::Who | Field::What, Comparison::Equal | Comparison::Unequal, _) => {
            by_plane(space, field, comparison == Comparison::Equal, other)
        }
        _ => narrowing(move |cx, sites| {
            let interval = comparison.interval(other.eval(cx));
            cx.state.pieces.keep_by_field(sites, space, field, interval);
        }),
    }
}

/// The planes of 0 hold only occupied sites, although an empty one has 0 for its owner and its piece too.
fn by_plane(space: Space, field: Field, wants_equal: bool, other: Operand) -> Narrow {
    narrowing(move |cx, sites| {
        let number = other.eval(cx);
        let plane = if field == Field::Who { Plane::owner(Player(number)) } else { Plane::piece_numbered(number) };
        let pieces = &cx.state.pieces;
        match (wants_equal, number) {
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
    })
}

impl Compile for BitboardOp {
    fn compile(bitboard: &Bitboard) -> Eval<u128> {
        match bitboard.op() {
            Self::Passing(filter, among) => {
                let mask = filter.mask().map(OccupancyMask::narrowed::<u128>);
                let (filter, among) = (filter.code().clone(), among.clone());
                Eval::new(move |cx| {
                    let masked = mask.as_ref().and_then(|mask| mask.passing(&cx.state));
                    masked.unwrap_or_else(|| u128::of(&filter(cx, among.clone())))
                })
            }
            Self::Not(inner) => {
                let inner = inner.code().clone();
                Eval::new(move |cx| !inner(cx))
            }
            Self::All(parts) | Self::Any(parts) => {
                let (flip, parts) = (if let Self::All(_) = bitboard.op() { u128::MAX } else { 0 }, codes(parts));
                Eval::new(move |cx| flip ^ parts.iter().fold(0, |any, part| any | part(cx) ^ flip))
            }
            &Self::Stored(list) => {
                let listed =
                    move |cx: &Cx<'_>| cx.state.list(list).iter().fold(0, |all, &site| all | u128::only(Site(site)));
                Eval::new(move |cx| cx.state.list_bits(list).unwrap_or_else(|| listed(cx)))
            }
            Self::Piece(number) => {
                let number = number.code().clone();
                Eval::new(move |cx| {
                    let number = number.eval(cx);
                    let sites = u128::plane(&cx.state, Plane::piece_numbered(number));
                    if number == 0 { sites | !u128::plane(&cx.state, Plane::OCCUPIED) } else { sites }
                })
            }
            &Self::State(sites, ref states) => {
                let states = states.each_ref().map(|state| state.code().clone());
                Eval::new(move |cx| {
                    let states = [states[0].eval(cx), states[1].eval(cx)];
                    cx.state.pieces.with_either_state(sites, states)
                })
            }
            Self::Flanking { fills, flanked, flanks, is_flank } => {
                let (fills, is_flank) = (fills.clone(), is_flank.clone());
                let [flanked, flanks] = [flanked, flanks].map(|sites| sites.code().clone());
                Eval::tuned(
                    #[inline(always)]
                    move |cx| {
                        if cx.keeping([Register::To], |cx| is_flank.at(cx, Register::To, Site::OFF)) {
                            return u128::MAX;
                        }
                        let reached =
                            fills.follow(Runs { origins: flanks(cx), through: flanked(cx), may_be_empty: false });
                        (0..fills.len()).fold(0, |sites, index| sites | reached(index).1)
                    },
                )
            }
        }
    }
}
