//! Sites picked by what stands on them.

use smallvec::SmallVec;

use super::{areas, keep_pieces, set_of};
use crate::bitboard::Word;
use crate::board::Area;
use crate::equipment::{Container, ContainerKind};
use crate::ir::{Comparison, RegionOp};
use crate::ludemes::groups::flood::Links;
use crate::ludemes::ints::census::Owners;
use crate::ludemes::ints::{by_player, sole_kinds};
use crate::ludemes::prelude::*;

choice! { pub enum ContainerChoice { Number(Int), Name(At<String>) } }
choice! {
    pub enum ComponentChoice {
        #[label("component")] Number(Int),
        #[label("component")] Name(At<String>),
        #[label("components")] Names(Vec<At<String>>),
    }
}

/// The kinds of piece that count, whoever is asked about.
#[derive(Clone)]
enum Kinds {
    Any,
    Numbered(Int),
    /// With the one owner that they must have, unless the role may stand for several.
    Named(Vec<Piece>, Option<Int>),
}

/// What `sites Occupied` looks for.
#[derive(Clone)]
struct Search {
    owners: Owners,
    /// Set where the plane of this one owner is the whole answer.
    sole_owner: Option<Int>,
    kinds: Kinds,
    must_own_top: bool,
    /// Pieces under others count, so the planes are not enough.
    digs: bool,
}

impl Search {
    /// Takes in the sites where Ludii goes on listing a pile.
    fn among(&self, b: &mut Builder, space: Space, among: SiteSet) -> Region {
        let present = self.present_among(b, space, among.clone());
        let Some(relisted) = b.relisted() else { return present };
        let search = self.clone();
        let listed = b.region(Reads::STATE, move |cx| {
            let (owners, kinds) = search.wanted(cx);
            let counts = |piece| {
                kinds
                    .as_ref()
                    .map_or(owners.contains(cx.equipment().piece(piece).owner), |kinds| kinds.contains(&piece))
            };
            let slots = cx.relisted(relisted).filter(|&(_, piece)| counts(piece));
            slots.map(|(slot, _)| cx.rules.layout.site(slot)).filter(|&site| among.contains(site)).collect()
        });
        b.union(vec![present, listed])
    }

    fn present_among(&self, b: &mut Builder, space: Space, among: SiteSet) -> Region {
        if let Some(owner) = &self.sole_owner {
            return b.holding(space, Occupant::Owner(owner.clone()), among);
        }
        let (search, fast) = (self.clone(), self.clone());
        let word = (!self.digs && space.is_default() && among.bound() <= u128::SITES).then(|| u128::of(&among));
        let sites = among.clone();
        let plain = b.region(Reads::STATE, move |cx| search.run(cx, space, sites.clone()));
        b.with_fast_path(plain, |b| {
            if let Some(kind) = fast.sole_kind(b).filter(|_| space.is_default()) {
                return Some(b.holding(space, Occupant::Kind(kind), among));
            }
            word.map(|among| {
                b.region(Reads::STATE, move |cx| {
                    let mut found = 0;
                    fast.each_plane(cx, |cx, plane| found |= u128::plane(&cx.state, plane));
                    found &= among & !u128::plane(&cx.state, Plane::piece(Piece::NONE));
                    u64::try_from(found).map_or_else(|_| found.set(), u64::set)
                })
            })
        })
    }

    /// The number of the one kind of piece that counts, or -1, if one owner is named and nobody has two such kinds.
    fn sole_kind(&self, b: &mut Builder) -> Option<Int> {
        let (Owners::One(owner), Kinds::Named(kinds, _), false) = (&self.owners, &self.kinds, self.digs) else {
            return None;
        };
        let numbers = sole_kinds(b, kinds).filter(|_| owner.is_pure())?;
        Some(by_player(b, owner, numbers))
    }

    /// The owners, and their kinds of piece if only some count.
    #[inline(always)]
    fn wanted(&self, cx: &mut Cx<'_>) -> (PlayerSet, Option<SmallVec<[Piece; 8]>>) {
        let (owners, equipment) = (self.owners.eval(cx), cx.equipment());
        let theirs = |kinds: &[Piece], owners: PlayerSet| {
            let mut theirs = SmallVec::new();
            kinds
                .iter()
                .filter(|&&kind| owners.contains(equipment.piece(kind).owner))
                .for_each(|&kind| theirs.push(kind));
            Some(theirs)
        };
        let kinds = match &self.kinds {
            Kinds::Any => None,
            Kinds::Numbered(number) => theirs(equipment.piece_numbered(number.eval(cx)).as_slice(), owners),
            Kinds::Named(kinds, owner) => theirs(kinds, self.owners_of_kinds(cx, owner)),
        };
        (owners, kinds)
    }

    /// Visits the planes that hold the pieces, unless the search digs.
    #[inline(always)]
    fn each_plane(&self, cx: &mut Cx<'_>, mut visit: impl FnMut(&Cx<'_>, Plane)) {
        if let Kinds::Named(kinds, owner) = &self.kinds {
            let owners = self.owners_of_kinds(cx, owner);
            let theirs = kinds.iter().filter(|&&kind| owners.contains(cx.equipment().piece(kind).owner));
            return theirs.for_each(|&kind| visit(cx, Plane::piece(kind)));
        }
        match &self.wanted(cx) {
            (_, Some(kinds)) => kinds.iter().for_each(|&kind| visit(cx, Plane::piece(kind))),
            (owners, None) => owners.iter().for_each(|owner| visit(cx, Plane::owner(owner))),
        }
    }

    #[inline(always)]
    fn owners_of_kinds(&self, cx: &mut Cx<'_>, owner: &Option<Int>) -> PlayerSet {
        let owners = self.owners.eval(cx);
        owner.as_ref().map_or(owners, |owner| PlayerSet(owners.0 & PlayerSet::only(owner.player(cx)).0))
    }

    fn run(&self, cx: &mut Cx<'_>, space: Space, mut sites: SiteSet) -> SiteSet {
        if self.digs {
            let ((owners, kinds), pieces) = (self.wanted(cx), &cx.state.pieces);
            let counts = |piece: &Contents| {
                kinds.as_ref().map_or(owners.contains(piece.who()), |kinds| kinds.contains(&piece.what))
            };
            let on_top = |word: usize, plane| pieces.words(plane, space).get(word).copied().unwrap_or(0);
            sites.keep_each_word(|word| match &kinds {
                Some(kinds) => kinds.iter().fold(0, |all, &kind| all | on_top(word, Plane::piece(kind))),
                None => owners.iter().fold(0, |all, owner| all | on_top(word, Plane::owner(owner))),
            } | pieces.mixed_stacks(space, word));
            sites.retain(|site| {
                (!self.must_own_top || owners.contains(cx.top(space, site).who()))
                    && pieces.stack(space.slot(site)).iter().any(counts)
            });
            return sites;
        }
        let mut unmatched = sites.clone();
        self.each_plane(cx, |cx, plane| cx.state.pieces.drop_plane(&mut unmatched, plane, space));
        sites.subtract(&unmatched);
        keep_pieces(cx, space, &mut sites);
        sites
    }
}

/// A pile from `set Count` is nobody's on the board, but `sites Occupied` goes by the owner of its kind.
fn may_meet_unowned_piles(b: &mut Builder, role: Role) -> bool {
    let equipment = b.equipment();
    let is_shared = equipment.pieces.last().is_some_and(|seed| seed.owner == equipment.shared());
    let may_be_unseated =
        matches!(role, Role::Shared | Role::Each | Role::Neutral | Role::NonMover | Role::Prev | Role::Player);
    role != Role::All && (may_be_unseated || !is_shared) && b.has(Traits::UNOWNED_PILES) && !b.has(Traits::STACKING)
}

fn named_kinds(b: &mut Builder, names: &[At<String>]) -> Vec<Piece> {
    let equipment = b.equipment().clone();
    let stems = || equipment.piece_types().map(|(_, piece)| piece.stem.as_str());
    for name in names.iter().filter(|name| !stems().any(|stem| stem == name.value)) {
        b.report(doubtful_name("kind of piece", name, stems()));
    }
    let named = equipment.piece_types().filter(|(_, piece)| names.iter().any(|name| name.value == piece.stem));
    named.map(|(kind, _)| kind).collect()
}

/// The number of a container. A name with `Hand` in it means that hand of `owner`.
pub fn container_number(b: &mut Builder, choice: ContainerChoice, owner: Option<Int>) -> Lowered<Int> {
    let name = match choice {
        ContainerChoice::Number(number) => return Ok(number),
        ContainerChoice::Name(name) => name,
    };
    let equipment = b.equipment().clone();
    let unknown =
        || unknown_name("container", &name, equipment.containers.iter().map(|container| container.name.as_str()));
    let Some(owner) = owner.filter(|_| name.contains("Hand")) else {
        let found = equipment.containers.iter().position(|container| container.name == name.value);
        return Ok(b.constant(found.ok_or_else(unknown)? as i32));
    };
    let is_named =
        |container: &Container| container.kind == ContainerKind::Hand && container.name.contains(&name.value);
    let hands = equipment.containers.iter().zip(0..).filter(|(container, _)| is_named(container));
    let hands: Vec<(Player, i32)> = hands.map(|(hand, number)| (hand.owner, number)).collect();
    if hands.is_empty() {
        return Err(unknown());
    }
    Ok(b.int(Reads::NOTHING, move |cx| {
        let owner = owner.player(cx);
        hands.iter().find(|hand| hand.0 == owner).map_or(-1, |hand| hand.1)
    }))
}

/// A region within whichever container a number names; none for any other number.
fn in_container(
    b: &mut Builder,
    on: Option<SiteType>,
    number: Int,
    region_in: impl Fn(&mut Builder, Space, SiteSet) -> Region,
) -> Region {
    let equipment = b.equipment().clone();
    let within = |b: &mut Builder, index: usize| {
        let space = b.space(on.filter(|_| index == 0));
        match equipment.containers.get(index) {
            Some(_) if index == 0 => region_in(b, space, space.board_sites().collect()),
            Some(container) => region_in(b, space, container.sites().collect()),
            None => b.sites(SiteSet::EMPTY),
        }
    };
    if let Some(known) = number.as_constant() {
        return within(b, known as usize);
    }
    let regions: Vec<Region> = (0..equipment.containers.len()).map(|index| within(b, index)).collect();
    b.region_node(RegionOp::Switch(number, regions))
}

/// The sites that the piece on a site covers.
fn covered(cx: &Cx<'_>, space: Space, site: Site) -> SiteSet {
    let top = cx.top(space, site);
    match cx.equipment().piece(top.what) {
        _ if top.what == Piece::NONE || !space.is_on_board(site) => SiteSet::EMPTY,
        kind if kind.is_large() => set_of(&cx.equipment().footprint(top.what, site, top.state)),
        _ => SiteSet::only(site),
    }
}

/// The free cells next to a piece.
#[inline]
fn around_pieces(cx: &mut Cx<'_>, links: &Links, occupied: &SiteSet) -> SiteSet {
    let mut sites = links.around(cx, occupied);
    sites.subtract(occupied);
    sites
}

/// The cells next to the one that each piece was played to, but for those under another piece.
fn around_anchors(cx: &mut Cx<'_>, links: &Links, occupied: &SiteSet) -> SiteSet {
    let (mut anchors, mut sites) = (occupied.clone(), SiteSet::EMPTY);
    keep_pieces(cx, links.space, &mut anchors);
    if cx.spend(occupied.len(), &links.origin) {
        for anchor in &anchors {
            let own = covered(cx, links.space, anchor);
            sites.extend(
                links.neighbours(cx, anchor).into_iter().filter(|&next| own.contains(next) || !occupied.contains(next)),
            );
        }
    }
    sites
}

ludemes! {
    /// The sites that nothing stands on.
    ///
    /// Example: `(sites Empty)`
    #[form("sites Empty")]
    pub fn empty(b,
        on: Option<SiteType>,
        /// The number of a hand; the board if left out.
        container: Option<Int>,
    ) -> Region {
        let container = container.unwrap_or_else(|| b.constant(0));
        Ok(in_container(b, on, container, |b, space, sites| b.holding(space, Occupant::None, sites)))
    }

    /// The sites that hold pieces of some players. Hands count too, in a game that is played on cells.
    ///
    /// Example: `(sites Occupied by:Mover)`
    #[form("sites Occupied")]
    fn occupied(b,
        #[label("by")] by: Who,
        /// Look only there. `"Hand"` is the player's own.
        #[label("container")] container: Option<ContainerChoice>,
        /// Only these pieces, named without their owner's number.
        components: Option<ComponentChoice>,
        /// Whether the top of a stack must be the player's too, as it must if left out.
        #[label("top")] top: Option<bool>,
        #[label("on")] on: Option<SiteType>,
    ) -> Region {
        let role = if let Who::Role(role) = by { role } else { Role::Player };
        let by = IntOrRole::from(by);
        let player = match &by {
            IntOrRole::Int(number) => number.clone(),
            IntOrRole::Role(role) => b.player(*role),
        };
        let container = container.map(|choice| container_number(b, choice, Some(player.clone()))).transpose()?;
        let owner = (!matches!(role, Role::All | Role::Enemy | Role::NonMover)).then(|| player.clone());
        let kinds = match components {
            None if may_meet_unowned_piles(b, role) => Kinds::Named(b.equipment().piece_types().map(|(kind, _)| kind).collect(), None),
            None => Kinds::Any,
            Some(ComponentChoice::Number(number)) => Kinds::Numbered(number),
            Some(ComponentChoice::Name(name)) => Kinds::Named(named_kinds(b, &[name]), owner),
            Some(ComponentChoice::Names(names)) if names.is_empty() => Kinds::Any,
            Some(ComponentChoice::Names(names)) => Kinds::Named(named_kinds(b, &names), owner),
        };
        let (must_own_top, any_kind) = (top.unwrap_or(true), matches!(kinds, Kinds::Any));
        let digs = !(must_own_top && any_kind) && b.has(Traits::STACKING);
        // Nobody's plane also has the sites with a count and no piece.
        let may_be_nobody = matches!(role, Role::Neutral | Role::Prev | Role::Player);
        let takes_in_holes = may_be_nobody && b.has(Traits::COUNTS | Traits::LARGE_PIECES);
        let is_plain = any_kind && !(digs || role.is_plural() || takes_in_holes);
        let search = Search { owners: Owners::new(b, by), sole_owner: is_plain.then_some(player), kinds, must_own_top, digs };

        let space = b.space(on);
        let Some(container) = container else {
            if space.site_type != SiteType::Cell {
                return Ok(search.among(b, space, space.board_sites().collect()));
            }
            let mut parts = vec![search.among(b, space, space.sites().collect())];
            if !space.is_default() {
                let (beside, sites) = (b.space(None), b.equipment().off_board().map(Site::at).collect());
                parts.push(search.among(b, beside, sites));
            }
            return Ok(b.union(parts));
        };
        let roots = in_container(b, on, container, |b, space, sites| search.among(b, space, sites));
        if !b.has(Traits::LARGE_PIECES) {
            return Ok(roots);
        }
        Ok(b.region(Reads::STATE, move |cx| {
            let mut sites = roots.eval(cx);
            sites.clone().iter().for_each(|root| sites.unite(&covered(cx, space, root)));
            sites
        }))
    }

    /// The sites of the board whose state is this number.
    ///
    /// Example: `(sites State 1)`
    #[form("sites State")]
    fn state(b, on: Option<SiteType>, state: Option<Int>) -> Region {
        let (space, state) = (b.space(on), areas::required(b, state));
        let board: SiteSet = b.equipment().containers[0].sites().filter(|&site| space.is_on_board(site)).collect();
        Ok(b.region(Reads::STATE, move |cx| {
            let (mut sites, state) = (board.clone(), state.eval(cx));
            cx.state.pieces.keep_by_field(&mut sites, space, Field::State, Comparison::Equal.interval(state));
            sites
        }))
    }

    /// The sites that the piece on a site covers.
    ///
    /// Example: `(sites LargePiece at:(last To))`
    #[form("sites LargePiece")]
    fn large_piece(b, on: Option<SiteType>, #[label("at")] site: Int) -> Region {
        let space = b.space(on);
        Ok(b.region(Reads::STATE, move |cx| {
            let site = site.site(cx);
            covered(cx, space, site)
        }))
    }

    /// The sites of the board where something is hidden from a player.
    ///
    /// Example: `(sites Hidden What to:Mover)`
    #[form("sites Hidden")]
    fn hidden(b,
        /// The whole piece if left out.
        data: Option<HiddenData>,
        on: Option<SiteType>,
        #[label("to")] from_whom: Who,
    ) -> Region {
        b.uses(Traits::HIDDEN);
        let (space, players, aspect) = (b.space(on), b.seated(from_whom), data.map_or(0, |data| data as usize + 1));
        Ok(b.region(Reads::STATE, move |cx| {
            let players = players(cx);
            let mask = |site| cx.state.hidden_masks().get(&(space.slot(site), 0));
            space.board_sites().filter(|&site| mask(site).is_some_and(|mask| mask[aspect].0 & players.0 != 0)).collect()
        }))
    }

    /// The empty sites next to a piece; at first, the centre. This is where a game without a board grows.
    /// With dominoes, `LineOfPlay` is the room beyond their ends and beside each double, and in a game that uses it
    /// so is `Playable`. Otherwise a large piece counts only at the cell that it was played to.
    ///
    /// Example: `(sites Playable)`
    #[form("sites Playable" => false, "sites LineOfPlay" => true)]
    fn playable(b[is_line: bool],
        #[ignored("use `sites Around`, which takes a type")]
        _on: Option<SiteType>,
    ) -> Region {
        let (space, boardless) = (b.space(None), b.equipment().boardless);
        if boardless && b.rules.stores.stock.is_some() && (is_line || b.has(Traits::LINE_OF_PLAY)) {
            b.uses(Traits::LINE_OF_PLAY);
            let centre: SiteSet = b.layer(None).area(Area::Centre).iter().copied().take(1).collect();
            return Ok(b.region(Reads::STATE, move |cx| cx.line_of_play(space).unwrap_or_else(|| centre.clone())));
        }
        let by_anchors = boardless && b.has(Traits::LARGE_PIECES);
        if by_anchors {
            let help = "use `(sites Around (sites Occupied by:All container:0) Empty)`";
            b.quirk("only the cells around the one that a large piece was played to are playable", help);
            b.differs("in Ludii what is playable under large pieces, or after one leaves, depends on earlier moves", help);
        }
        let (links, centres) = (Links::new(b, space, Direction::Adjacent.into()), b.layer(None).area(Area::Centre));
        let centre: SiteSet = centres.iter().copied().take(if boardless { 1 } else { usize::MAX }).collect();
        if !boardless && space.site_type != SiteType::Cell {
            b.quirk("after the first move, only cells are ever playable", "use `(sites Around (sites Occupied by:All) Empty)`");
            return Ok(b.region(Reads::STATE, move |cx| if cx.get(Register::Moves) == 0 { centre.clone() } else { SiteSet::EMPTY }));
        }
        let start = boardless.then(|| super::history::start_pieces(b));
        Ok(b.region(Reads::STATE, move |cx| {
            let is_first_move = cx.get(Register::Moves) == 0;
            if is_first_move && !boardless {
                return centre.clone();
            }
            let occupied = links.plane(cx, Plane::OCCUPIED);
            let mut sites = match by_anchors {
                true => around_anchors(cx, &links, &occupied),
                false => around_pieces(cx, &links, &occupied),
            };
            if let Some(start) = start.filter(|_| !centre.intersects(&occupied) && !centre.intersects(&sites)) {
                // The centre is open until it has been played on, which the first move does on an empty board.
                let was_set_up = |site: Site| cx.state.variable(start.nth(site.index())) != 0;
                if !centre.iter().any(was_set_up) && (is_first_move || space.board_sites().any(was_set_up)) {
                    sites.unite(&centre);
                }
            }
            sites
        }))
    }
}
