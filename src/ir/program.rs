//! All the rules of one game.

use rustc_hash::FxHashSet;

use super::{AnyExpr, Bool, Effect, Goal, Int, Moves, Op, Outline, Part, Plan, Template};
use crate::engine::TemplateId;
use crate::equipment::Player;
use crate::source::Origin;
use crate::state::PhaseId;

pub struct Program {
    pub start: Option<Effect>,
    /// The moves of each kind of piece, from the site in `(from)`.
    pub pieces: Vec<Option<Moves>>,
    pub phases: Vec<Phase>,
    pub end: Option<Vec<EndRule>>,
    /// Indexed by [`crate::engine::ThenId`].
    pub consequences: Vec<Effect>,
    /// Indexed by [`SearchId`].
    pub searches: Vec<Search>,
    /// Indexed by [`crate::engine::TemplateId`].
    pub templates: Vec<Template>,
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
}

#[derive(Clone, Copy, PartialEq)]
pub struct SearchId(pub usize);

impl Phase {
    pub fn plan(&self, goal: Goal) -> Option<&Plan> {
        self.plans.iter().find(|search| search.goal == goal).map(|search| &search.plan)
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
        out.arg(&self.plans).arg(&self.end);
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
            consequences: Vec::new(),
            searches: Vec::new(),
            templates: vec![Template { make: None, always_makes: true, wrappers: Vec::new() }],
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

    /// The templates of the candidates that a plan may propose.
    pub fn templates_of(&self, plan: &Plan) -> Vec<TemplateId> {
        let (mut templates, mut waiting) = (Vec::new(), vec![Outline::of(plan.op())]);
        while let Some(outline) = waiting.pop() {
            for &id in &outline.templates {
                templates.push(id);
                templates.extend(Outline::of(&self.templates[id.0 as usize]).templates);
            }
            waiting.extend(outline.children.iter().filter_map(|(_, child)| match child {
                AnyExpr::Plan(plan) => Some(Outline::of(plan.op())),
                AnyExpr::Generator(generator) => Some(Outline::of(generator.op())),
                _ => None,
            }));
        }
        templates.sort_by_key(|id| id.0);
        templates.dedup();
        templates
    }

    pub fn roots(&self) -> Vec<AnyExpr> {
        self.sections(Outline::default).into_iter().flat_map(|section| section.children).map(|(_, root)| root).collect()
    }
}

/// Every node under some roots, once, each after its children. A replaced node has its replacement for its only child.
pub fn in_post_order(roots: impl IntoIterator<Item = AnyExpr>) -> Vec<AnyExpr> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut waiting: Vec<(AnyExpr, bool)> = roots.into_iter().map(|root| (root, false)).collect();
    waiting.reverse();
    while let Some((node, is_expanded)) = waiting.pop() {
        if is_expanded {
            order.push(node);
        } else if seen.insert(node.identity()) {
            waiting.push((node.clone(), true));
            match node.replacement() {
                Some(replacement) => waiting.push((replacement, false)),
                None => waiting.extend(node.children().iter().rev().map(|child| (child.clone(), false))),
            }
        }
    }
    order
}
