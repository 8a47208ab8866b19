//! How an offer becomes a move: the kind of move, and the rules around it.

use std::sync::Arc;

use super::{Cx, Eval, ThenId};
use crate::board::Site;
use crate::state::Register;

/// What a simple move does on the board's own type of site.
#[derive(Clone, Copy, Debug)]
pub enum Deed {
    /// Adds the piece whose number is a register plus a constant.
    Add(Register, i32),
    Move,
    Remove,
    /// Of one site, or of the pair.
    Select {
        pair: bool,
    },
}

/// A decision that a playout can make without listing it.
#[derive(Clone)]
pub struct Direct {
    pub deed: Deed,
    /// Writes the actions that come first, with `(from)`, `(to)` and `(between)` set.
    pub effect: Option<Eval<()>>,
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
}

impl Make {
    pub fn new(list: impl Fn(&mut Cx<'_>, Site, Site) + Send + Sync + 'static) -> Self {
        Self { list: Arc::new(list), test: None, direct: None }
    }
}

/// What the rules around a kind of move do to it.
#[derive(Clone)]
pub enum Wrapper {
    Then(ThenId),
    /// Asked with `(from)` set.
    Require(Eval<bool>),
    /// One of two consequences, by a condition asked with `(from)` set.
    Either(Eval<bool>, Option<ThenId>, Option<ThenId>),
    /// Asked once the move is made.
    Afterwards(Eval<bool>),
}

/// An entry in [`super::Rules::makers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MakerId(pub u32);

impl MakerId {
    /// For listed moves with no rules around them.
    pub const PLAIN: Self = Self(0);
}

/// A direct move with its wrappers sorted out.
pub(super) struct Shortcut {
    pub direct: Direct,
    /// Whether there is anything to ask before the move.
    pub asks: bool,
    pub either: Option<Eval<bool>>,
    /// The consequences if `either` fails or there is none, and if it holds.
    pub thens: [Box<[ThenId]>; 2],
}

pub struct Maker {
    /// None for moves that are listed already.
    pub(super) make: Option<Make>,
    /// Innermost first.
    pub(super) wrappers: Vec<Wrapper>,
    pub(super) requirements: Vec<Eval<bool>>,
    /// The outermost wrapper, if it is asked once the move is made.
    pub(super) guard: Option<Eval<bool>>,
    pub(super) shortcut: Option<Shortcut>,
    /// The most wrappers that an offer is sure to get through, plus one; 0 if it may be no move at all.
    sure_depth: usize,
}

impl Default for Maker {
    fn default() -> Self {
        Self::new(None, true, Vec::new())
    }
}

impl Maker {
    pub fn new(make: Option<Make>, always_makes: bool, wrappers: Vec<Wrapper>) -> Self {
        let harmless = wrappers.iter().take_while(|wrapper| matches!(wrapper, Wrapper::Then(_) | Wrapper::Either(..)));
        let is_tested = make.as_ref().is_some_and(|make| make.test.is_some());
        let required = |wrapper: &Wrapper| if let Wrapper::Require(test) = wrapper { Some(test.clone()) } else { None };
        let requirements: Vec<_> = wrappers.iter().filter_map(required).collect();
        let guard = if let Some(Wrapper::Afterwards(test)) = wrappers.last() { Some(test.clone()) } else { None };
        let inner = &wrappers[..wrappers.len() - usize::from(guard.is_some())];
        let direct = make.as_ref().and_then(|make| make.direct.clone());
        let shortcut = direct.and_then(|direct| Shortcut::new(direct, is_tested || !requirements.is_empty(), inner));
        let sure_depth = if always_makes && !is_tested { harmless.count() + 1 } else { 0 };
        Self { make, requirements, guard, shortcut, sure_depth, wrappers }
    }

    #[inline(always)]
    pub(super) fn is_sure(&self, outer: usize) -> bool {
        self.sure_depth + outer > self.wrappers.len()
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

impl Shortcut {
    fn new(direct: Direct, asks: bool, wrappers: &[Wrapper]) -> Option<Self> {
        let (mut either, mut thens) = (None, [Vec::new(), Vec::new()]);
        for wrapper in wrappers {
            let added = match wrapper {
                Wrapper::Require(_) => [None; 2],
                Wrapper::Then(then) => [Some(*then); 2],
                Wrapper::Either(test, yes, no) if either.replace(test.clone()).is_none() => [*no, *yes],
                Wrapper::Either(..) | Wrapper::Afterwards(_) => return None,
            };
            thens.iter_mut().zip(added).for_each(|(thens, then)| thens.extend(then));
        }
        Some(Self { direct, asks: asks || either.is_some(), either, thens: thens.map(Vec::into_boxed_slice) })
    }
}
