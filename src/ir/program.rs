//! All the rules of one game.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use tiny_sort::stable::sort_by_key;

use super::{
    AnyExpr, Bool, Effect, Goal, Identity, Int, Moves, Op, Outline, Part, Plan, Screen, SiteOrSites, Source, Template,
};
use crate::engine::TemplateId;
use crate::equipment::Player;
use crate::source::Origin;
use crate::state::{List, PhaseId};

pub struct Program {
    pub start: Option<Effect>,
    /// The moves of each kind of piece, from the site in `(from)`.
    pub pieces: Vec<Option<Moves>>,
    pub phases: Vec<Phase>,
    pub end: Option<Vec<EndRule>>,
    /// See [`crate::engine::Rules::sequel`].
    pub sequel: Option<Int>,
    /// Indexed by [`crate::engine::ThenId`].
    pub consequences: Vec<Effect>,
    /// Indexed by [`SearchId`].
    pub searches: Vec<Search>,
    /// Indexed by [`crate::engine::TemplateId`].
    pub templates: Vec<Template>,
    /// What some rule may add to each remembered list.
    pub remembered: Vec<(List, SiteOrSites)>,
    /// An expression that a debugger has been asked to work out.
    pub question: Option<AnyExpr>,
}

pub struct Phase {
    pub name: String,
    pub origin: Origin,
    /// The player who starts in this phase, if not all do.
    pub owner: Option<Player>,
    pub play: Moves,
    /// The same moves, planned for each goal that the game has.
    pub plans: Vec<Search>,
    pub end: Option<Vec<EndRule>>,
    /// Holds after a move whenever some end rule does, unless the next player is stuck. Given this, a playout need not
    /// search for their moves: it goes on, and comes back if it finds none.
    pub may_end: Option<Bool>,
    pub next: Vec<NextPhase>,
}

pub struct NextPhase {
    /// None stands for everyone.
    pub who: Option<Int>,
    pub when: Bool,
    /// The following phase if none is named.
    pub target: Option<PhaseId>,
}

/// One of a list of end rules, all of which are tried after each move.
pub struct EndRule {
    pub test: Bool,
    pub conclude: Effect,
}

pub struct Search {
    pub goal: Goal,
    pub plan: Plan,
    pub screen: Option<Arc<Screen>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct SearchId(pub usize);

impl Phase {
    pub fn search(&self, goal: Goal) -> Option<&Search> {
        self.plans.iter().find(|search| search.goal == goal)
    }

    pub fn plan(&self, goal: Goal) -> Option<&Plan> {
        self.search(goal).map(|search| &search.plan)
    }
}

impl Part for EndRule {
    fn add_to(&self, out: &mut Outline, _: &'static str) {
        out.part("end-if", &self.test).part("result", &self.conclude);
    }
}

impl Part for Search {
    fn add_to(&self, out: &mut Outline, _: &'static str) {
        let label = match self.goal {
            Goal::List => "to-list",
            Goal::Pick => "to-pick",
            Goal::Any => "to-find-any",
            Goal::Reach if self.screen.is_some() => "to-find-threat-past-screen",
            Goal::Reach => "to-find-threat",
        };
        out.part(label, &self.plan);
    }
}

impl Op for Phase {
    fn outline(&self, out: &mut Outline) {
        out.note(&self.name);
        if self.plans.is_empty() {
            out.part("play", &self.play);
        }
        out.arg(&self.plans).arg(&self.end).part("may-end", &self.may_end);
        self.next.iter().for_each(|next| _ = out.part("next-for", &next.who).part("next-if", &next.when));
    }
}

impl Program {
    pub fn new(kinds_of_piece: usize) -> Self {
        Self {
            start: None,
            pieces: vec![None; kinds_of_piece],
            phases: Vec::new(),
            end: None,
            sequel: None,
            consequences: Vec::new(),
            searches: Vec::new(),
            remembered: Vec::new(),
            question: None,
            templates: vec![Template { make: None, always_makes: true, follows_roll: false, wrappers: Vec::new() }],
        }
    }

    /// Each part of the program, written into an outline that `blank` makes.
    pub(super) fn sections(&self, blank: impl Fn() -> Outline) -> Vec<Outline> {
        let mut sections = Vec::new();
        let mut section = |write: &dyn Fn(&mut Outline)| {
            let mut out = blank();
            write(&mut out);
            sections.push(out);
        };
        self.start.iter().for_each(|start| section(&|out| _ = out.say("start").arg(start)));
        for (number, moves) in self.pieces.iter().enumerate().filter(|(_, moves)| moves.is_some()) {
            section(&|out| _ = out.say("piece").say(number).arg(moves));
        }
        self.phases.iter().for_each(|phase| section(&|out| phase.outline(out.say("phase"))));
        self.end.iter().for_each(|end| section(&|out| _ = out.say("end").arg(end)));
        self.sequel.iter().for_each(|sequel| section(&|out| _ = out.say("sequel").arg(sequel)));
        for (number, effect) in self.consequences.iter().enumerate() {
            section(&|out| _ = out.say("consequence").say(number).arg(effect));
        }
        for (number, search) in self.searches.iter().enumerate() {
            section(&|out| _ = out.say("search").say(number).arg(search));
        }
        for (number, template) in self.templates.iter().enumerate().skip(1) {
            section(&|out| template.outline(out.say("template").say(number)));
        }
        sections
    }

    /// The templates of the candidates that a plan may propose, for one mover or for any.
    pub fn templates_of(&self, plan: &Plan, mover: Option<Player>) -> Vec<TemplateId> {
        let serves = |source: &Source| !matches!(*source, Source::Pieces(owner, ..) if mover.is_some_and(|mover| mover != owner));
        let (mut templates, mut waiting) = (Vec::new(), vec![Outline::of(plan.op())]);
        while let Some(outline) = waiting.pop() {
            for &id in &outline.templates {
                templates.push(id);
                templates.extend(Outline::of(&self.templates[id.0 as usize]).templates);
            }
            waiting.extend(outline.children.iter().filter_map(|(_, child)| match child {
                AnyExpr::Plan(plan) => Some(Outline::of(plan.op())),
                AnyExpr::Generator(generator) if serves(&generator.op().source) => Some(Outline::of(generator.op())),
                _ => None,
            }));
        }
        sort_by_key(&mut templates, |id| id.0);
        templates.dedup();
        templates
    }

    pub fn roots(&self) -> Vec<AnyExpr> {
        let parts = self.sections(Outline::default).into_iter().flat_map(|section| section.children);
        parts.map(|(_, root)| root).chain(self.question.clone()).collect()
    }
}

/// Every node that stands under some roots, once, each after its children.
pub fn in_post_order(roots: impl IntoIterator<Item = AnyExpr>) -> Vec<AnyExpr> {
    // Room for a usual program spares several rounds of growing.
    Walk(FxHashSet::with_capacity_and_hasher(400, FxBuildHasher)).through(&roots.into_iter().collect::<Vec<_>>())
}

/// A depth-first search, which may be taken up again from other roots.
#[derive(Default)]
pub struct Walk(FxHashSet<Identity>);

impl Walk {
    /// The nodes that it has not come to before, each after its children. It follows replacements.
    pub fn through(&mut self, roots: &[AnyExpr]) -> Vec<AnyExpr> {
        let (mut order, mut path) = (Vec::new(), vec![(None, roots.iter())]);
        while let Some((parent, children)) = path.last_mut() {
            match children.find(|child| self.0.insert(child.identity())) {
                Some(child) => path.push((Some(child), child.children().iter())),
                None => {
                    order.extend(parent.map(AnyExpr::current));
                    path.pop();
                }
            }
        }
        order
    }
}
