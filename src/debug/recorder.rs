//! Gathers the steps that the rules take.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::step::Step;
use crate::board::Site;
use crate::engine::{Cx, Mark};
use crate::ir::{AnyExpr, BoolOp, IntOp, Moves, MovesOp, RegionOp, Value, WatchId, Watcher};
use crate::limits;
use crate::state::Register;

/// A value keeps so many of its steps, such as the tests of a flood, besides those on the sites in question.
const STEPS_IN_A_VALUE: usize = 32;

/// What a recording is for.
#[derive(Default)]
pub enum Purpose {
    #[default]
    Nothing,
    /// What a move does.
    Effects,
    /// Why a move on these sites is listed or not. The rules that play passes over are run too.
    Moves(Vec<Site>),
}

#[derive(Default)]
struct Tape {
    nodes: Vec<AnyExpr>,
    notes: Vec<Vec<Value>>,
    purpose: Purpose,
    /// The steps that are under way, outermost first.
    open: Vec<Step>,
    /// How many steps are under way within those, which are not kept.
    unkept: usize,
    finished: Vec<Step>,
    steps_left: usize,
}

#[derive(Default)]
pub struct Recorder(Mutex<Tape>);

impl Recorder {
    /// It is never held while rules run.
    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The outermost steps that `run` takes.
    pub fn record<T>(&self, purpose: Purpose, run: impl FnOnce() -> T) -> (T, Vec<Step>) {
        let mut tape = self.tape();
        (tape.purpose, tape.steps_left) = (purpose, limits::RECORDED_STEPS);
        drop(tape);
        let result = run();
        let mut tape = self.tape();
        tape.purpose = Purpose::Nothing;
        (result, std::mem::take(&mut tape.finished))
    }

    /// Whether the last recording left out steps for want of room.
    pub fn is_full(&self) -> bool {
        self.tape().steps_left == 0
    }

    pub fn note(&self, number: i32) -> Vec<Value> {
        self.tape().notes.get(number as usize).cloned().unwrap_or_default()
    }

    /// The nodes hold the recorder, so it must let go of them.
    pub fn release(&self) {
        let nodes = std::mem::take(&mut self.tape().nodes);
        drop(nodes);
    }

    /// Works out the operands that the innermost step's code has read without running them.
    fn add_operands(&self, cx: &mut Cx<'_>) {
        let missing: Vec<AnyExpr> = {
            let tape = self.tape();
            let Some(step) = tape.open.last().filter(|step| reads_every_operand(&step.node)) else { return };
            step.node.children().iter().filter(|child| step.child(child).is_none()).cloned().collect()
        };
        for operand in missing {
            match operand {
                AnyExpr::Int(number) if number.is_pure() => drop(cx.suppose(|cx| number.eval(cx))),
                AnyExpr::Region(sites) if sites.is_pure() => drop(cx.suppose(|cx| sites.eval(cx))),
                _ => {}
            }
        }
    }

    /// Runs what the innermost step has passed over.
    fn add_suppositions(&self, cx: &mut Cx<'_>) {
        let passed_over = {
            let tape = self.tape();
            let (Purpose::Moves(sites), Some(step)) = (&tape.purpose, tape.open.last()) else { return };
            passed_over(step, sites)
        };
        for (moves, site) in passed_over {
            let before = self.tape().open.last().map_or(0, |step| step.children.len());
            cx.suppose(|cx| {
                site.inspect(|&site| {
                    [Register::To, Register::Site].into_iter().for_each(|held| cx.set_site(held, site))
                });
                moves.eval(cx);
            });
            let mut tape = self.tape();
            let added = tape.open.last_mut().into_iter().flat_map(|step| &mut step.children[before..]);
            added.for_each(|step| step.is_supposed = true);
        }
    }
}

fn reads_every_operand(node: &AnyExpr) -> bool {
    use BoolOp::{Compare, Contains, Empty, Enemy, Friend, In, NoSites, Odd};
    match node {
        AnyExpr::Bool(test) => matches!(
            test.op(),
            Compare(..) | In(..) | Contains(..) | Empty(..) | Enemy { .. } | Friend { .. } | Odd(_) | NoSites(_)
        ),
        AnyExpr::Int(number) => matches!(number.op(), IntOp::Field(..) | IntOp::Arithmetic(..) | IntOp::Size(_)),
        AnyExpr::Region(sites) => matches!(sites.op(), RegionOp::Intersection(_) | RegionOp::Difference(..)),
        _ => false,
    }
}

/// The branches that a step did not take, and the rounds of a loop over sites that it left out.
fn passed_over(step: &Step, sites: &[Site]) -> Vec<(Moves, Option<Site>)> {
    let is_unrun = |moves: &&Moves| !moves.is_nothing() && !step.children.iter().any(|child| child.is(moves));
    let is_unvisited = |site: &&Site| !step.rules().any(|round| round.sites.site == **site);
    match step.moves_op() {
        Some(MovesOp::If(_, yes, no)) => {
            [yes, no].into_iter().filter(is_unrun).map(|moves| (moves.clone(), None)).collect()
        }
        Some(MovesOp::Priority(all)) => all.iter().filter(is_unrun).map(|moves| (moves.clone(), None)).collect(),
        Some(MovesOp::EachSite(_, body)) => {
            sites.iter().filter(is_unvisited).map(|&site| (body.clone(), Some(site))).collect()
        }
        _ => Vec::new(),
    }
}

impl Tape {
    fn wants(&self, node: &AnyExpr, cx: &Cx<'_>) -> bool {
        let is_rule = matches!(node, AnyExpr::Moves(_) | AnyExpr::Effect(_));
        let asked = match &self.purpose {
            _ if self.unkept > 0 || self.steps_left == 0 => return false,
            Purpose::Nothing => return false,
            Purpose::Moves(_) if matches!(node, AnyExpr::Effect(_)) => return false,
            Purpose::Moves(sites) => &sites[..],
            Purpose::Effects => &[],
        };
        // The moves that a condition searches through are none of the player's.
        self.open.last().filter(|parent| parent.is_value()).is_none_or(|parent| {
            let is_asked = |register| asked.contains(&cx.site(register));
            !is_rule && (parent.children.len() < STEPS_IN_A_VALUE || is_asked(Register::Site) || is_asked(Register::To))
        })
    }
}

impl Watcher for Recorder {
    fn meet(&self, node: AnyExpr) -> WatchId {
        let nodes = &mut self.tape().nodes;
        nodes.push(node);
        WatchId(nodes.len() - 1)
    }

    fn enter(&self, WatchId(node): WatchId, cx: &mut Cx<'_>) {
        let tape = &mut *self.tape();
        let Some(node) = tape.nodes.get(node).filter(|node| tape.wants(node, cx)) else {
            tape.unkept += 1;
            return;
        };
        let mut step = Step::begin(node.clone(), cx);
        for child in node.children() {
            if let AnyExpr::Int(leaf) = child
                && leaf.as_leaf().is_some()
            {
                step.children.push(Step { value: Value::Number(leaf.eval(cx)), ..Step::begin(child.clone(), cx) });
            }
        }
        tape.steps_left = tape.steps_left.saturating_sub(1 + step.children.len());
        tape.open.push(step);
    }

    fn leave(&self, cx: &mut Cx<'_>, value: Value, mark: Mark) {
        {
            let mut tape = self.tape();
            if tape.unkept > 0 {
                tape.unkept -= 1;
                return;
            }
        }
        if !self.is_full() {
            self.add_operands(cx);
            self.add_suppositions(cx);
        }
        let mut tape = self.tape();
        let Some(mut step) = tape.open.pop() else { return };
        (step.value, step.logged.end) = (value, cx.log_len().unwrap_or(0).max(step.logged.start));
        if step.moves_op().is_some() {
            step.moves = cx.list.since(mark).map(|index| cx.list.to_owned(cx.list.get(index))).collect();
            let size = step.moves.iter().map(|listed| 1 + listed.actions.len() / 8).sum();
            tape.steps_left = tape.steps_left.saturating_sub(size);
        }
        match tape.open.last_mut() {
            Some(parent) => parent.children.push(step),
            None => tape.finished.push(step),
        }
    }

    fn remark(&self, words: Vec<Value>) {
        let tape = &mut *self.tape();
        if let Some(step) = tape.open.last_mut().filter(|_| tape.unkept == 0) {
            step.remark = words;
        }
    }

    fn keep(&self, words: Vec<Value>) -> i32 {
        let notes = &mut self.tape().notes;
        let number = notes.iter().rposition(|kept| *kept == words).unwrap_or(notes.len());
        notes.extend((number == notes.len()).then_some(words));
        number as i32
    }
}
