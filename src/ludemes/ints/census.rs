//! Counts a player's pieces on the bit planes.

use crate::bitboard::{Word, sites_in};
use crate::ir::{BoolOp, IntOp};
use crate::ludemes::prelude::*;
use crate::state::{List, Pieces, count_bits};

choice! { pub enum Owner { Role(Role), #[label("of")] Number(Int) } }

impl From<Owner> for IntOrRole {
    fn from(owner: Owner) -> Self {
        match owner {
            Owner::Role(role) => Self::Role(role),
            Owner::Number(number) => Self::Int(number),
        }
    }
}

/// The owners that a role stands for. One owner, or all of them, are known without a call.
#[derive(Clone)]
pub enum Owners {
    One(Int),
    Fixed(PlayerSet),
    Varying(Eval<PlayerSet>),
}

impl Owners {
    pub fn new(b: &mut Builder, who: IntOrRole) -> Self {
        let equipment = b.equipment();
        match who {
            IntOrRole::Role(Role::All) => {
                Self::Fixed(equipment.all_players().with(Player::NOBODY).with(equipment.shared()))
            }
            IntOrRole::Role(role) if role.is_plural() => Self::Varying(b.owners(role)),
            who => Self::One(b.player(who)),
        }
    }

    #[inline(always)]
    pub fn eval(&self, cx: &mut Cx<'_>) -> PlayerSet {
        match self {
            Self::One(owner) => PlayerSet::only(owner.player(cx)),
            Self::Fixed(owners) => *owners,
            Self::Varying(owners) => owners(cx),
        }
    }
}

/// Which pieces are asked about.
#[derive(Clone)]
struct Census {
    space: Space,
    stacking: bool,
    owners: Owners,
    /// The one owner and the fixed sites, where any kind of piece counts.
    sole_owner: Option<(Int, SiteSet)>,
    /// Any kind if there is no list.
    kinds: Option<Vec<Piece>>,
    /// The words of the sites to look at, as far as they are known at load time.
    fixed: Box<[u64]>,
    varying: Option<Region>,
}

impl Census {
    fn new(
        b: &mut Builder,
        on: Option<SiteType>,
        owner: Option<Owner>,
        name: Option<At<String>>,
        within: Option<Region>,
    ) -> Self {
        let (space, equipment) = (b.space(on), b.equipment().clone());
        let mut kinds = name.map(|name| {
            let named = equipment.piece_types().filter(|(_, kind)| kind.name.contains(name.as_str()));
            let kinds: Vec<Piece> = named.map(|(piece, _)| piece).collect();
            if kinds.is_empty() {
                b.report(doubtful_name("piece", &name, equipment.piece_names()));
            }
            kinds
        });
        // Naming a type of site leaves out the hands.
        let mut sites: SiteSet = if on.is_some() { space.board_sites().collect() } else { space.sites().collect() };
        let varying = within.filter(|region| region.as_constant().map(|fixed| sites.intersect(fixed)).is_none());
        let fixed = std::iter::once(sites.head()).chain(sites.tail().iter().copied()).collect();
        let owner = owner.map_or(Role::All.into(), IntOrRole::from);
        // A pile from `set Count` is nobody's on the board, but Ludii looks for it only among its kind's owner's.
        if matches!(owner, IntOrRole::Role(Role::Neutral | Role::NonMover)) && b.has(Traits::UNOWNED_PILES) {
            let kinds = kinds.get_or_insert_with(|| equipment.piece_types().map(|(piece, _)| piece).collect());
            let is_neutral = matches!(owner, IntOrRole::Role(Role::Neutral));
            let is_listed = |owner| if is_neutral { owner == Player::NOBODY } else { owner != equipment.shared() };
            kinds.retain(|&kind| is_listed(equipment.piece(kind).owner));
        }
        let is_simple = space.is_default() && kinds.is_none() && varying.iter().all(Region::is_pure);
        let sole_owner = match owner {
            IntOrRole::Role(role) if is_simple && !role.is_plural() => Some((b.player(role), sites)),
            _ => None,
        };
        let owners = Owners::new(b, owner);
        Self { space, stacking: b.has(Traits::STACKING), owners, sole_owner, kinds, fixed, varying }
    }

    #[inline(always)]
    fn scope(&self, cx: &mut Cx<'_>) -> (PlayerSet, Option<SiteSet>) {
        (self.owners.eval(cx), self.varying.as_ref().map(|region| region.eval(cx)))
    }

    /// The words of the sites that have such a piece. In a stacking game, of those that may have one.
    #[inline(always)]
    fn words(&self, pieces: &Pieces, owners: PlayerSet, within: Option<&SiteSet>) -> impl Iterator<Item = u64> {
        (0..self.fixed.len()).map(
            #[inline(always)]
            move |index| self.word(pieces, owners, within, index),
        )
    }

    #[inline(always)]
    fn word(&self, pieces: &Pieces, owners: PlayerSet, within: Option<&SiteSet>, index: usize) -> u64 {
        let among = self.fixed[index] & within.map_or(u64::MAX, |within| within.word(index));
        let word = |plane| pieces.words(plane, self.space).get(index).copied().unwrap_or(0);
        let mut owned = 0;
        for owner in owners.iter() {
            owned |= word(Plane::owner(owner));
        }
        let named = match &self.kinds {
            Some(kinds) => kinds.iter().fold(0, |named, &kind| named | word(Plane::piece(kind))),
            None if self.stacking => u64::MAX,
            None => !word(Plane::piece(Piece::NONE)),
        };
        among & (owned & named | pieces.mixed_stacks(self.space, index))
    }

    /// The same, where there are no stacks and the sites fit in a word.
    #[inline(always)]
    fn sites<W: Word>(&self, cx: &mut Cx<'_>, fixed: W) -> W {
        let owned = match &self.owners {
            Owners::One(owner) => {
                let owner = owner.player(cx);
                W::plane(&cx.state, Plane::owner(owner))
            }
            owners => {
                owners.eval(cx).iter().fold(W::NONE, |owned, owner| owned | W::plane(&cx.state, Plane::owner(owner)))
            }
        };
        let named = match &self.kinds {
            Some(kinds) => kinds.iter().fold(W::NONE, |named, &kind| named | W::plane(&cx.state, Plane::piece(kind))),
            None => !W::plane(&cx.state, Plane::piece(Piece::NONE)),
        };
        self.varying.as_ref().map_or(fixed, |region| fixed & W::of(&region.eval(cx))) & owned & named
    }

    fn in_word<W: Word>(self, b: &mut Builder) -> Region {
        let fixed = W::of(&SiteSet::from_words(&self.fixed));
        b.region(Reads::STATE, move |cx| self.sites(cx, fixed).set())
    }

    #[inline(always)]
    fn admits(&self, owners: PlayerSet, piece: &Contents) -> bool {
        owners.contains(piece.who()) && self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&piece.what))
    }

    /// How many times each piece of a stack is counted. Ludii goes through it once for each owner that it finds there.
    #[inline(always)]
    fn weight(owners: PlayerSet, stack: &[Contents]) -> i32 {
        if owners.len() == 1 {
            return 1;
        }
        stack.iter().map(|piece| piece.who()).filter(|&who| owners.contains(who)).collect::<PlayerSet>().len() as i32
    }

    /// The sites where such a piece is on top, if they are one owner's.
    fn tops(&self, b: &mut Builder) -> Option<Region> {
        let (owner, sites) = self.sole_owner.clone()?;
        let held = b.holding(self.space, Occupant::PieceOf(owner), sites);
        Some(b.intersection(self.varying.iter().cloned().chain([held]).collect()))
    }

    /// The sites of the pieces, if the planes alone say which they are.
    fn holdings(self, b: &mut Builder) -> Option<Region> {
        if self.sole_owner.is_some() && !self.stacking {
            return self.tops(b);
        }
        let is_flat = self.space.is_default() && !self.stacking && self.varying.iter().all(Region::is_pure);
        match self.fixed.len() {
            1 if is_flat => Some(self.in_word::<u64>(b)),
            2 if is_flat => Some(self.in_word::<u128>(b)),
            _ => None,
        }
    }

    fn count(self, b: &mut Builder) -> Int {
        let (piles, space, fast) = (b.has(Traits::COUNTS), self.space, self.clone());
        let plain = b.capped(Reads::STATE, move |cx, cap| self.total(cx, piles, cap));
        b.with_fast_path(plain, |b| {
            let sites = fast.holdings(b)?;
            Some(b.add(if piles { IntOp::Total(space, sites) } else { IntOp::Size(sites) }))
        })
    }

    /// May stop short once it is past `cap`.
    #[inline(never)]
    fn total(&self, cx: &mut Cx<'_>, piles: bool, cap: i32) -> i32 {
        let (owners, within) = self.scope(cx);
        let (pieces, mut sites) = (&cx.state.pieces, 0);
        if !self.stacking {
            for index in 0..self.fixed.len() {
                sites += count_bits(self.word(pieces, owners, within.as_ref(), index)) as i32;
            }
            if !piles || sites > cap {
                return sites;
            }
        }
        self.total_heights(pieces, owners, within.as_ref(), cap)
    }

    #[inline(never)]
    fn total_heights(&self, pieces: &Pieces, owners: PlayerSet, within: Option<&SiteSet>, cap: i32) -> i32 {
        let mut total = 0i32;
        for index in 0..self.fixed.len() {
            let mixed = pieces.mixed_stacks(self.space, index);
            for bit in &SiteSet::from_word(self.word(pieces, owners, within, index)) {
                let slot = self.space.slot(Site::at(64 * index + bit.index()));
                total = total.wrapping_add(if mixed >> bit.0 & 1 == 0 {
                    pieces.top(slot).count
                } else {
                    let stack = pieces.stack(slot);
                    Self::weight(owners, stack) * stack.iter().filter(|piece| self.admits(owners, piece)).count() as i32
                });
                if self.stacking && total > cap {
                    return total;
                }
            }
        }
        total
    }

    fn count_passing(self, b: &mut Builder, test: Bool) -> Int {
        let origin = b.origin();
        b.int(Reads::STATE, move |cx| {
            let (owners, within) = self.scope(cx);
            let sites: SiteSet = sites_in(self.words(&cx.state.pieces, owners, within.as_ref())).collect();
            cx.keeping([Register::Site, Register::Level], |cx| {
                let mut total = 0i32;
                for site in &sites {
                    let slot = self.space.slot(site);
                    let stack = cx.state.pieces.stack(slot);
                    let (height, weight) = (stack.len(), Self::weight(owners, stack));
                    for level in 0..height as i32 {
                        let piece = cx.state.pieces.at(slot, Level(level));
                        if self.stacking {
                            cx.set(Register::Level, level);
                        }
                        if self.admits(owners, &piece) && cx.spend(1, &origin) && test.at(cx, Register::Site, site) {
                            total = total.wrapping_add(if self.stacking { weight } else { piece.count });
                        }
                    }
                }
                total
            })
        })
    }

    /// Whether one of the sites to look at is among the relisted piles.
    fn covers_any(&self, cx: &mut Cx<'_>, relisted: List) -> bool {
        let (_, within) = self.scope(cx);
        sites_in(self.fixed.iter().copied())
            .filter(|&site| within.as_ref().is_none_or(|within| within.contains(site)))
            .any(|site| cx.relisted(relisted).any(|(slot, _)| slot == self.space.slot(site)))
    }

    /// By the planes. Stacks are searched only if there is no such piece on top of one.
    fn finds_none(self, b: &mut Builder) -> Option<Bool> {
        if !self.stacking {
            return self.holdings(b).map(|sites| b.add(BoolOp::NoSites(sites)));
        }
        let tops = self.tops(b)?;
        let tests = vec![b.add(BoolOp::NoSites(tops)), b.bool(Reads::STATE, move |cx| !self.finds_any(cx))];
        Some(b.all(tests))
    }

    #[inline(always)]
    fn finds_any(&self, cx: &mut Cx<'_>) -> bool {
        let (owners, within) = self.scope(cx);
        let pieces = &cx.state.pieces;
        for index in 0..self.fixed.len() {
            let (found, mixed) =
                (self.word(pieces, owners, within.as_ref(), index), pieces.mixed_stacks(self.space, index));
            let holds_one = |bit: Site| {
                let stack = pieces.stack(self.space.slot(Site::at(64 * index + bit.index())));
                stack.iter().any(|piece| self.admits(owners, piece))
            };
            if found & !mixed != 0 || SiteSet::from_word(found).iter().any(holds_one) {
                return true;
            }
        }
        false
    }
}

ludemes! {
    /// How many pieces there are on the board and in the hands. A stack counts once over for each of the owners asked
    /// about who has a piece in it.
    ///
    /// Example: `(count Pieces Mover in:(sites Top))`
    #[form("count Pieces")]
    fn count_pieces(b,
        /// Look only at the board's sites of this type.
        on: Option<SiteType>,
        /// `All` if left out.
        owner: Option<Owner>,
        /// Only pieces whose name contains this. "Bag" counts the dominoes that are yet to be taken.
        name: Option<At<String>>,
        #[label("in")] within: Option<Region>,
        /// Asked with `(site)` and `(level)` set to those of each piece.
        #[label("if")] test: Option<Bool>,
    ) -> Int {
        if name.as_ref().is_some_and(|name| name.value == "Bag") {
            let stock = b.rules.stores.stock;
            return Ok(b.int(Reads::STATE, move |cx| stock.map_or(0, |stock| cx.state.list(stock).len() as i32)));
        }
        let census = Census::new(b, on, owner, name, within);
        Ok(match test {
            Some(test) => census.count_passing(b, test),
            None => census.count(b),
        })
    }

    /// Whether there is no such piece on the board or in the hands.
    ///
    /// Example: `(no Pieces Next)`
    #[form("no Pieces")]
    fn no_pieces(b,
        /// Look only at the board's sites of this type.
        on: Option<SiteType>,
        /// `All` if left out.
        owner: Option<Owner>,
        /// Only pieces whose name contains this.
        name: Option<At<String>>,
        #[label("in")] within: Option<Region>,
    ) -> Bool {
        let is_anyones = name.is_none() && matches!(owner, None | Some(Owner::Role(Role::All)));
        let census = Census::new(b, on, owner, name, within);
        let relisted = is_anyones.then(|| b.relisted()).flatten();
        let fast = census.clone();
        let plain = b.bool(Reads::STATE, move |cx| !census.finds_any(cx) && !relisted.is_some_and(|list| census.covers_any(cx, list)));
        Ok(b.with_fast_path(plain, |b| relisted.is_none().then(|| fast.finds_none(b))?))
    }
}
