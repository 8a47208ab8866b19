//! How a candidate becomes a move: the kind of move, and the rules around it.

use std::sync::Arc;

use super::{Cx, Eval, Move, MoveKind, ThenId};
use crate::board::{Site, SiteType};
use crate::state::{Register, Space};

/// What a simple move does on the board's own type of site.
#[derive(Clone, Copy, Debug)]
pub enum PrimitiveAction {
    /// Adds the piece whose number is a register plus a constant.
    Add(Register, i32),
    Move,
    Remove,
    /// Of one site, or of the pair.
    Select {
        pair: bool,
    },
    /// By a mover who is known not to be stalemated.
    Pass,
}

/// A decision that a playout can make without listing it.
#[derive(Clone)]
pub struct Direct<Effect = Eval<()>> {
    pub primitive: PrimitiveAction,
    pub space: Space,
    /// Writes the actions that come first, with `(from)`, `(to)` and `(between)` set.
    pub effect: Option<Effect>,
}

type Lister = Arc<dyn Fn(&mut Cx<'_>, Site, Site) + Send + Sync>;

/// Makes the move from the site in `(from)` to one site, over another.
#[derive(Clone)]
pub struct Make {
    /// May list no move.
    pub(super) list: Lister,
    /// What the end must pass first, as this register.
    pub test: Option<(Register, Eval<bool>)>,
    pub direct: Option<Direct>,
    /// A quicker way to the same move, for a playout.
    pub route: Option<Route>,
}

/// Asked with `(from)` set: the template of that piece's one move, and where it ends.
pub type Route = Eval<Option<(TemplateId, Site)>>;

impl Make {
    pub fn new(list: impl Fn(&mut Cx<'_>, Site, Site) + Send + Sync + 'static) -> Self {
        Self { list: Arc::new(list), test: None, direct: None, route: None }
    }
}

/// What the rules around a kind of move do to it.
#[derive(Clone)]
pub enum Wrapper<Test = Eval<bool>> {
    Then(ThenId),
    /// Asked with `(from)` set.
    Require(Test),
    /// One of two consequences, by a condition asked with `(from)` set.
    Either(Test, Option<ThenId>, Option<ThenId>),
    /// Asked once the move is made.
    Afterwards(Test),
}

impl<Test> Wrapper<Test> {
    pub fn map<Other>(&self, convert: impl Fn(&Test) -> Other) -> Wrapper<Other> {
        match self {
            Self::Then(then) => Wrapper::Then(*then),
            Self::Require(test) => Wrapper::Require(convert(test)),
            Self::Either(test, yes, no) => Wrapper::Either(convert(test), *yes, *no),
            Self::Afterwards(test) => Wrapper::Afterwards(convert(test)),
        }
    }
}

/// An entry in [`super::Rules::templates`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct TemplateId(pub u32);

impl TemplateId {
    /// For listed moves with no rules around them.
    pub const PLAIN: Self = Self(0);
}

/// A direct move with its wrappers sorted out.
pub struct FastPath {
    pub direct: Direct,
    pub kind: MoveKind,
    pub site_type: SiteType,
    pub has_two_sites: bool,
    /// Whether there is anything to ask before the move.
    pub asks: bool,
    pub either: Option<Eval<bool>>,
    /// The consequences if `either` fails or there is none, and if it holds.
    pub consequences: [Vec<ThenId>; 2],
    /// The same, each as one rule.
    pub thens: [Option<Eval<()>>; 2],
}

pub struct MoveTemplate {
    /// None for moves that are listed already.
    pub make: Option<Make>,
    /// Innermost first.
    pub(super) wrappers: Vec<Wrapper>,
    requirements: Vec<Eval<bool>>,
    /// The outermost wrapper, if it is asked once the move is made.
    pub guard: Option<Eval<bool>>,
    pub fast_path: Option<FastPath>,
    /// The dice are rolled before its move is picked, so the mover is never stalemated.
    pub follows_roll: bool,
    /// How many of the outermost wrappers must be left out for a candidate that passes its tests to be sure to be a move.
    unsure_wrappers: usize,
    is_tested: bool,
}

impl Default for MoveTemplate {
    fn default() -> Self {
        Self::new(None, true, Vec::new(), &[])
    }
}

impl MoveTemplate {
    /// `always_makes` says whether `make` lists a move for each candidate that passes its test.
    pub fn new(make: Option<Make>, always_makes: bool, wrappers: Vec<Wrapper>, thens: &[Eval<()>]) -> Self {
        let unsure = wrappers.iter().skip_while(|wrapper| !matches!(wrapper, Wrapper::Afterwards(_))).count();
        let required = |wrapper: &Wrapper| if let Wrapper::Require(test) = wrapper { Some(test.clone()) } else { None };
        let requirements: Vec<_> = wrappers.iter().filter_map(required).collect();
        let guard = if let Some(Wrapper::Afterwards(test)) = wrappers.last() { Some(test.clone()) } else { None };
        let inner = &wrappers[..wrappers.len() - usize::from(guard.is_some())];
        let direct = make.as_ref().and_then(|make| make.direct.clone());
        let is_tested = make.as_ref().is_some_and(|make| make.test.is_some()) || !requirements.is_empty();
        let fast_path = direct.and_then(|direct| FastPath::new(direct, is_tested, inner, thens));
        let unsure_wrappers = if always_makes { unsure } else { usize::MAX };
        Self { make, wrappers, requirements, guard, fast_path, follows_roll: false, unsure_wrappers, is_tested }
    }

    #[inline(always)]
    pub fn route(&self) -> Option<&Route> {
        self.make.as_ref()?.route.as_ref()
    }

    /// Whether every candidate is a move, inside the `outer` outermost wrappers.
    #[inline(always)]
    pub fn is_sure(&self, outer: usize) -> bool {
        self.is_sure_if_permitted(outer) && !self.is_tested
    }

    #[inline(always)]
    pub(super) fn is_sure_if_permitted(&self, outer: usize) -> bool {
        self.unsure_wrappers <= outer
    }

    /// Whether the move to a site passes all that is asked before it is made. `(from)` is set.
    #[inline(always)]
    pub(super) fn permits(&self, cx: &mut Cx<'_>, site: Site) -> bool {
        for requirement in &self.requirements {
            if !requirement(cx) {
                return false;
            }
        }
        let Some((register, test)) = self.make.as_ref().and_then(|make| make.test.as_ref()) else { return true };
        cx.set_site(*register, site);
        test(cx)
    }
}

impl FastPath {
    fn new(direct: Direct, asks: bool, wrappers: &[Wrapper], known: &[Eval<()>]) -> Option<Self> {
        let (mut either, mut consequences) = (None, [Vec::new(), Vec::new()]);
        for wrapper in wrappers {
            let added = match wrapper {
                Wrapper::Require(_) => [None; 2],
                Wrapper::Then(then) => [Some(*then); 2],
                Wrapper::Either(test, yes, no) if either.replace(test.clone()).is_none() => [*no, *yes],
                Wrapper::Either(..) | Wrapper::Afterwards(_) => return None,
            };
            consequences.iter_mut().zip(added).for_each(|(thens, then)| thens.extend(then));
        }
        let (kind, has_two_sites) = match direct.primitive {
            PrimitiveAction::Add(..) => (MoveKind::Add, false),
            PrimitiveAction::Move => (MoveKind::Move, true),
            PrimitiveAction::Remove => (MoveKind::Remove, false),
            PrimitiveAction::Select { pair } => (MoveKind::Select, pair),
            PrimitiveAction::Pass => (MoveKind::Pass, false),
        };
        let site_type = if kind == MoveKind::Pass { Move::new(kind).to_type } else { direct.space.site_type };
        let thens = consequences
            .each_ref()
            .map(|ids: &Vec<ThenId>| in_turn(ids.iter().map(|id| known[id.0 as usize].clone()).collect()));
        Some(Self {
            direct,
            kind,
            site_type,
            has_two_sites,
            asks: asks || either.is_some(),
            either,
            consequences,
            thens,
        })
    }
}

fn in_turn(mut rules: Vec<Eval<()>>) -> Option<Eval<()>> {
    if rules.len() <= 1 {
        return rules.pop();
    }
    Some(Eval::new(move |cx| rules.iter().for_each(|rule| rule(cx))))
}
