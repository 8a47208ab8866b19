//! Lines of like pieces.

mod stacks;

use std::sync::Arc;

use smallvec::SmallVec;

use super::groups::members::is_covered;
use super::ints::{by_player, sole_kinds};
use super::prelude::*;
use super::regions::layer;
use crate::bitboard::{Length, MOST_SITES, StackWindows, Windows, halves};
use crate::board::{Derived, Line};
use crate::ir::{self, BoolOp, Comparison, Opaque};

/// Longer lines have no table of windows.
const TABLED_LENGTH: usize = 16;

choice! { enum Through { #[label("through")] Site(Int), #[label("throughAny")] Any(Region) } }
choice! { enum Members { Owner(Role), #[label("what")] Piece(Int), #[label("whats")] Pieces(Vec<Int>) } }

impl Through {
    /// Ludii takes an edge for no site unless some vertex has its number.
    fn among_low_edges(self, b: &mut Builder) -> Self {
        let vertices = b.layer(Some(SiteType::Vertex)).len();
        if b.layer(Some(SiteType::Edge)).len() <= vertices {
            return self;
        }
        let message = format!("no line is ever found through an edge whose number is {vertices} or more");
        b.quirk(&message, "play on the vertices of a board that has one for each edge");
        let low: SiteSet = (0..vertices).map(Site::at).collect();
        match self {
            Self::Site(edge) => Self::Site(b.int(Reads::NOTHING, move |cx| {
                Some(edge.site(cx)).filter(|&edge| low.contains(edge)).unwrap_or(Site::OFF).0
            })),
            Self::Any(edges) => {
                let low = b.sites(low);
                Self::Any(b.intersection(vec![edges, low]))
            }
        }
    }
}

type Kinds = SmallVec<[i32; 4]>;

/// The kinds of piece that a line may be made of.
enum Wanted {
    /// That of the site that it goes through, which may be no piece.
    Alike,
    /// An owner, and the kinds that each owner has.
    Owned(Int, Vec<Kinds>),
    Listed(Vec<Int>),
}

impl Wanted {
    /// The number of the one kind that is named, or -1.
    fn sole_kind(&self, b: &mut Builder) -> Option<Int> {
        match self {
            Self::Listed(pieces) if pieces.len() == 1 => Some(pieces[0].clone()),
            Self::Owned(owner, _) => {
                let numbers = sole_kinds(b, &Vec::from_iter(b.equipment().piece_types().map(|(kind, _)| kind)))?;
                Some(by_player(b, owner, numbers))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn kinds(&self, cx: &mut Cx<'_>, pivot: Piece) -> Kinds {
        let mut kinds = Kinds::new();
        match self {
            Self::Alike => kinds.push(pivot.number()),
            Self::Owned(owner, owned) => {
                owned.get(owner.player(cx).index()).into_iter().flatten().for_each(|&kind| kinds.push(kind));
            }
            Self::Listed(pieces) => pieces.iter().for_each(|piece| kinds.push(piece.eval(cx))),
        }
        kinds
    }
}

/// The arguments of `is Line`, worked out for one pivot.
struct Sought {
    kinds: Kinds,
    visible: bool,
    length: Length,
    variety: i32,
    contiguous: bool,
    both_ways: bool,
}

impl Sought {
    fn is_met_by(&self, tally: &Tally) -> bool {
        tally.members == self.length.sites && tally.kinds.len() as i32 >= self.variety
    }
}

/// The members of a line so far, and their different kinds.
#[derive(Default)]
struct Tally {
    members: i32,
    kinds: Kinds,
}

impl Tally {
    fn add(&mut self, piece: Piece) {
        self.members += 1;
        if !self.kinds.contains(&piece.number()) {
            self.kinds.push(piece.number());
        }
    }
}

struct LineTest {
    space: Space,
    direction: Direction,
    through: Through,
    wanted: Wanted,
    length: Int,
    exact: Option<Bool>,
    contiguous: Option<Bool>,
    test: Option<Bool>,
    by_level: Option<Bool>,
    top_only: Option<Bool>,
    variety: Option<Int>,
    visible: Option<Bool>,
    both_ways: Option<Bool>,
    /// By length, where it is safe to rule a line out without asking its conditions.
    windows: Vec<Derived<Windows>>,
}

impl LineTest {
    #[inline(always)]
    fn lines<'r>(&self, cx: &Cx<'r>, pivot: Site) -> &'r [Line] {
        cx.equipment().topology.layer(self.space.site_type).lines(pivot, self.direction)
    }

    fn length(&self, cx: &mut Cx<'_>) -> Length {
        Length { sites: self.length.eval(cx), exact: self.exact.eval_or(cx, false) }
    }

    /// False only if no unbroken line of such pieces through a site of the board is so long.
    #[inline(always)]
    fn may_run(&self, cx: &Cx<'_>, pivot: Site, kinds: &[i32], length: Length) -> bool {
        let measure = |layer: &Layer| Some(Windows::nearby(layer, self.direction, length));
        let windows =
            self.windows.get(length.sites as usize).filter(|_| kinds.iter().all(|&kind| kind != Piece::NONE.number()));
        let Some(windows) = windows.and_then(|windows| windows.get(layer(cx, self.space), measure)) else {
            return true;
        };
        let words = |kind| cx.state.pieces.words(Plane::piece_numbered(kind), self.space);
        if let &[only] = kinds {
            return windows.may_be_filled(pivot, words(only));
        }
        let mut members = [0; MOST_SITES / 64];
        for &kind in kinds {
            members.iter_mut().zip(words(kind)).for_each(|(members, word)| *members |= word);
        }
        windows.may_be_filled(pivot, &members)
    }

    /// For a line with no conditions beyond its pieces.
    #[inline(always)]
    fn runs_through(&self, cx: &Cx<'_>, pivot: Site, length: Length, is_member: impl Fn(Site) -> bool) -> bool {
        let run = |half: &[Site]| half.iter().take_while(|&&site| is_member(site)).count();
        is_member(pivot)
            && self.lines(cx, pivot).iter().map(halves).any(|[ahead, behind]| length.fits(1 + run(ahead) + run(behind)))
    }

    fn among_piles(&self, cx: &mut Cx<'_>) -> bool {
        let pivots = match &self.through {
            Through::Site(site) => SiteSet::only(site.site(cx)),
            Through::Any(region) => {
                let mut sites = region.eval(cx);
                if let Wanted::Listed(_) = self.wanted {
                    let kinds = self.wanted.kinds(cx, Piece::NONE);
                    sites.retain(|site| kinds.contains(&cx.top(self.space, site).what.number()));
                }
                sites
            }
        };
        cx.keeping([Register::To], |cx| {
            for pivot in &pivots {
                cx.set_site(Register::To, pivot);
                if !cx.spend(8, &cx.rules.origin) || !self.test.eval_or(cx, true) || !self.space.is_on_board(pivot) {
                    return false;
                }
                if self.through_pile(cx, pivot) {
                    return true;
                }
            }
            false
        })
    }

    fn through_pile(&self, cx: &mut Cx<'_>, pivot: Site) -> bool {
        let Some(sought) = self.sought(cx, pivot) else { return false };
        (!sought.contiguous || self.may_run(cx, pivot, &sought.kinds, sought.length))
            && self.lines(cx, pivot).iter().any(|line| self.runs_along(cx, &sought, pivot, line))
    }

    /// Works out the arguments, unless no line can go through the pivot.
    fn sought(&self, cx: &mut Cx<'_>, pivot: Site) -> Option<Sought> {
        let piece = cx.top(self.space, pivot).what;
        let (visible, kinds) = (self.visible.eval_or(cx, false), self.wanted.kinds(cx, piece));
        if !kinds.contains(&piece.number()) || visible && is_covered(cx, self.space, pivot) {
            return None;
        }
        Some(Sought {
            kinds,
            visible,
            length: self.length(cx),
            variety: self.variety.eval_or(cx, 1),
            contiguous: self.contiguous.eval_or(cx, true),
            both_ways: self.both_ways.eval_or(cx, true),
        })
    }

    /// Whether one line of the board has what is sought, counting outwards from the pivot, a half at a time.
    fn runs_along(&self, cx: &mut Cx<'_>, sought: &Sought, pivot: Site, line: &Line) -> bool {
        let mut tally = Tally::default();
        tally.add(cx.top(self.space, pivot).what);
        for half in halves(line).into_iter().take(if sought.both_ways { 2 } else { 1 }) {
            let mut previous = pivot;
            for &site in half {
                if sought.visible && is_covered(cx, self.space, site) {
                    break;
                }
                if self.is_member(cx, sought, previous, site) {
                    tally.add(cx.top(self.space, site).what);
                    // Ludii judges a longer line by its first members alone.
                    if !sought.length.exact && sought.is_met_by(&tally) {
                        return true;
                    }
                    previous = site;
                } else if sought.contiguous {
                    break;
                }
            }
        }
        sought.is_met_by(&tally)
    }

    /// Whether `site` carries on a line whose last member was `previous`.
    fn is_member(&self, cx: &mut Cx<'_>, sought: &Sought, previous: Site, site: Site) -> bool {
        sought.kinds.contains(&cx.top(self.space, site).what.number())
            && self.test.as_ref().is_none_or(|test| test.at(cx, Register::To, site))
            && !(sought.visible && self.is_cut(cx, previous, site))
    }

    /// Whether pieces fill every site that rests on both of two neighbours, hiding the link between them.
    fn is_cut(&self, cx: &Cx<'_>, a: Site, b: Site) -> bool {
        let layer = cx.equipment().topology.layer(self.space.site_type);
        let mut bridges = layer
            .steps(a, Direction::Upward)
            .iter()
            .filter(|site| layer.steps(b, Direction::Upward).contains(site))
            .peekable();
        bridges.peek().is_some() && bridges.all(|&site| cx.top(self.space, site).what != Piece::NONE)
    }

    /// Ludii heeds some arguments only in stacks, and others only without them.
    fn warn_of_idle_arguments(&self, b: &mut Builder) {
        let may_be =
            |flag: &Option<Bool>, value: bool| flag.as_ref().is_some_and(|flag| flag.as_constant() != Some(!value));
        let (is_stacking, by_level) = (b.has(Traits::STACKING), may_be(&self.by_level, true));
        let mut warn = |setting: &str, arguments: &[(&str, bool)]| {
            for (label, _) in arguments.iter().filter(|(_, is_given)| *is_given) {
                b.quirk(
                    &format!("`is Line` ignores `{label}:` {setting}"),
                    "leave it out, or test that in a condition of its own",
                );
            }
        };
        if !is_stacking {
            return warn("in a game without stacks", &[("byLevel", by_level)]);
        }
        let flat_only = [
            ("throughAny", matches!(self.through, Through::Any(_))),
            ("contiguous", may_be(&self.contiguous, false)),
            ("throughHowMuch", self.variety.is_some()),
            ("isVisible", may_be(&self.visible, true)),
            ("useOpposites", may_be(&self.both_ways, false)),
        ];
        warn("in a game of stacks", &flat_only);
        if by_level {
            warn("beside `byLevel:`", &[("if", may_be(&self.test, false)), ("top", may_be(&self.top_only, true))]);
        }
    }

    /// The pivot and the length, if there is one pivot and the length is fixed.
    fn fixed_shape(&self) -> Option<(Int, Length)> {
        let exact = self.exact.as_ref().map_or(Some(false), Bool::as_constant)?;
        let (Through::Site(pivot), Some(sites @ 2..)) = (&self.through, self.length.as_constant()) else { return None };
        Some((pivot.clone(), Length { sites, exact }))
    }

    /// A tight loop, where the line has no conditions.
    fn unconditional(self: Arc<Self>, b: &mut Builder) -> Option<Bool> {
        let is_unset =
            [&self.contiguous, &self.test, &self.visible, &self.both_ways].iter().all(|argument| argument.is_none());
        let (Through::Site(pivot), true) = (&self.through, is_unset && self.variety.is_none()) else { return None };
        let (space, direction, is_alike) = (self.space, self.direction, matches!(self.wanted, Wanted::Alike));
        let (exact, shape) = (self.exact.as_ref().map_or(Some(false), Bool::as_constant)?, self.fixed_shape());
        (shape.is_some() || is_alike && !self.length.reads().intersects(Reads::TO | Reads::EFFECTS)).then_some(())?;
        let (pivot, kind) = (pivot.clone(), self.wanted.sole_kind(b).filter(|kind| kind.is_pure() && pivot.is_pure()));
        let shape = shape.filter(|_| is_alike || kind.is_some());
        let has_own_windows = shape.is_some();
        let definition = b.tuned_bool(
            Reads::STATE,
            #[inline(always)]
            move |cx| {
                let pivot = pivot.site(cx);
                space.is_on_board(pivot) && {
                    let length = Length { sites: self.length.eval(cx), exact };
                    let kinds = self.wanted.kinds(cx, cx.top(space, pivot).what);
                    (has_own_windows || self.may_run(cx, pivot, &kinds, length))
                        && self.has_plain_run(cx, pivot, &kinds, length)
                }
            },
        );
        let Some((pivot, length)) = shape else { return Some(definition) };
        let found = b.field(space, Field::What, pivot.clone());
        let is_wanted = kind.map(|kind| b.compare(Comparison::Equal, found, kind));
        let line = b.add(BoolOp::Line(Opaque::new(ir::Line { space, pivot, direction, length, definition })));
        Some(b.all(is_wanted.into_iter().chain([line]).collect()))
    }

    #[inline(never)]
    fn has_plain_run(&self, cx: &Cx<'_>, pivot: Site, kinds: &[i32], length: Length) -> bool {
        let kind = |site| cx.top(self.space, site).what.number();
        match *kinds {
            [only] => self.runs_through(cx, pivot, length, |site| kind(site) == only),
            _ => self.runs_through(cx, pivot, length, |site| kinds.contains(&kind(site))),
        }
    }
}

ludemes! {
    /// Whether like pieces make a straight line through a site, `(last To)` if left out.
    ///
    /// Example: `(is Line 3 Orthogonal exact:True)`
    #[form("is Line")]
    fn is_line(b,
        on: Option<SiteType>,
        length: Int,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        through: Option<Through>,
        /// The pieces that count; those like the one on the site if left out.
        members: Option<Members>,
        /// A longer line does not count.
        #[label("exact")] exact: Option<Bool>,
        /// Whether the line must have no gaps, as by default.
        #[label("contiguous")] contiguous: Option<Bool>,
        /// Asked of each site of the line, as `(to)`.
        #[label("if")] test: Option<Bool>,
        /// In stacks, lines run level, upright or sloping through the top piece.
        #[label("byLevel")] by_level: Option<Bool>,
        /// In stacks, only the top piece counts.
        #[label("top")] top_only: Option<Bool>,
        /// The fewest different kinds of piece that the line must have.
        #[label("throughHowMuch")] variety: Option<Int>,
        /// On a pyramid, the line must show from above.
        #[label("isVisible")] visible: Option<Bool>,
        /// Whether the line may run on both sides of the site, as by default.
        #[label("useOpposites")] both_ways: Option<Bool>,
    ) -> Bool {
        if b.has(Traits::PUZZLE) {
            let others = [&contiguous, &test, &by_level, &top_only, &visible, &both_ways];
            let is_plain = members.is_none() && variety.is_none() && others.iter().all(|other| other.is_none());
            let through = match through {
                None if is_plain => b.read(Register::LastTo),
                Some(Through::Site(site)) if is_plain => site,
                _ => return Err(Diagnostic::error(Code::InvalidValue, "a line in a puzzle takes only a length, a direction, `through:` and `exact:`")),
            };
            let (space, direction) = (b.space(on), direction.unwrap_or(Direction::Adjacent));
            return Ok(super::puzzles::constraints::line(b, space, length, direction, through, exact));
        }
        let wanted = match members {
            None => Wanted::Alike,
            Some(Members::Piece(piece)) => Wanted::Listed(vec![piece]),
            Some(Members::Pieces(pieces)) => Wanted::Listed(pieces),
            Some(Members::Owner(role)) => {
                let equipment = b.equipment().clone();
                let owned = |owner| equipment.piece_types().filter(|(_, piece)| piece.owner.0 == owner).map(|(piece, _)| piece.number()).collect();
                Wanted::Owned(b.player(role), (0..=equipment.shared().0).map(owned).collect())
            }
        };
        let (space, direction) = (b.space(on), direction.unwrap_or(Direction::Adjacent));
        let through = through.unwrap_or_else(|| Through::Site(b.read(Register::LastTo)));
        let through = if space.site_type == SiteType::Edge { through.among_low_edges(b) } else { through };
        if let Some(sites @ 2..) = length.as_constant().filter(|_| space.is_default()) {
            let lines = b.rules.longest_line.into_iter().chain([(sites as usize, direction)]);
            b.rules.longest_line = lines.max_by_key(|&(sites, _)| sites);
        }
        let is_pure = test.as_ref().is_none_or(|test| !test.reads().contains(Reads::EFFECTS));
        let longest = if b.optimise && is_pure && b.layer(on).len() <= MOST_SITES { TABLED_LENGTH } else { 0 };
        let windows = (0..=longest).map(|length| if length < 2 { Derived::never() } else { Derived::new(&[direction], length) }).collect();
        let line = LineTest { windows, space, direction, through, wanted, length, exact, contiguous, test, by_level, top_only, variety, visible, both_ways };
        line.warn_of_idle_arguments(b);
        let line = Arc::new(line);
        let fast = line.clone();
        if !b.has(Traits::STACKING) {
            let plain = b.bool(Reads::STATE, move |cx| line.among_piles(cx));
            return Ok(b.with_fast_path(plain, |b| fast.unconditional(b)));
        }
        if line.by_level.is_some() {
            b.rules.layout.roomy_slots = StackWindows::roomy_slots(b.equipment());
        }
        let plain = b.bool(Reads::STATE | Reads::LAST_TO, move |cx| cx.keeping([Register::To], |cx| line.among_stacks(cx)));
        Ok(b.with_fast_path(plain, |b| fast.by_level_masks(b)))
    }
}
