//! One run of one node, with the runs of its children.

use std::ops::Range;

use crate::board::Site;
use crate::engine::{Cx, Move, OwnedMove};
use crate::ir::{AnyExpr, Expr, Kind, MovesOp, Value};
use crate::source::Origin;
use crate::state::Register;

/// The sites in the registers as a step began.
#[derive(Clone, Copy)]
pub struct Sites {
    pub from: Site,
    pub to: Site,
    pub between: Site,
    pub site: Site,
    pub last_from: Site,
    pub last_to: Site,
}

pub struct Step {
    pub node: AnyExpr,
    pub sites: Sites,
    pub value: Value,
    /// Those that a rule of moves listed.
    pub moves: Vec<OwnedMove>,
    pub remark: Vec<Value>,
    /// The actions that were performed while it ran, by their places in the log.
    pub logged: Range<usize>,
    /// Play did not reach it. It was run to see what it would have given.
    pub is_supposed: bool,
    pub children: Vec<Step>,
}

impl Step {
    pub fn begin(node: AnyExpr, cx: &Cx<'_>) -> Self {
        use Register::{Between, From, LastFrom, LastTo, To};
        let [from, to, between, site, last_from, last_to] =
            [From, To, Between, Register::Site, LastFrom, LastTo].map(|register| cx.site(register));
        let logged = cx.log_len().unwrap_or(0);
        Self {
            node,
            sites: Sites { from, to, between, site, last_from, last_to },
            value: Value::Nothing,
            moves: Vec::new(),
            remark: Vec::new(),
            logged: logged..logged,
            is_supposed: false,
            children: Vec::new(),
        }
    }

    pub fn origin(&self) -> Origin {
        self.node.origin()
    }

    pub fn is<K: Kind>(&self, node: &Expr<K>) -> bool {
        self.node.identity() == node.erased().identity()
    }

    pub fn truth(&self) -> Option<bool> {
        if let Value::Truth(holds) = self.value { Some(holds) } else { None }
    }

    pub fn moves_op(&self) -> Option<&MovesOp> {
        if let AnyExpr::Moves(moves) = &self.node { Some(moves.op()) } else { None }
    }

    /// Whether it gives a value, and not moves or a change.
    pub fn is_value(&self) -> bool {
        !matches!(self.node, AnyExpr::Moves(_) | AnyExpr::Effect(_))
    }

    /// The latest run of a child.
    pub fn child(&self, node: &AnyExpr) -> Option<&Self> {
        self.children.iter().rfind(|child| child.node.identity() == node.identity())
    }

    pub fn tests(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(|child| child.truth().is_some())
    }

    pub fn failed_tests(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.tests().filter(|test| test.truth() == Some(false))
    }

    pub fn rules(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter(|child| child.moves_op().is_some())
    }

    pub fn offers(&self, is_wanted: impl Fn(Move) -> bool) -> bool {
        self.moves.iter().any(|listed| is_wanted(listed.head))
    }

    /// The steps from this one down to the innermost rule that listed a move.
    pub fn path_to(&self, chosen: &OwnedMove) -> Vec<&Self> {
        let sites = |head: Move| (head.kind, head.from, head.to, head.from_level, head.detail);
        let is_part = |listed: &OwnedMove| {
            sites(listed.head) == sites(chosen.head)
                && listed.actions.iter().all(|action| chosen.actions.contains(action))
        };
        let lists_it = |rule: &&Self| !rule.is_supposed && rule.moves.iter().any(is_part);
        std::iter::successors(Some(self), |step| step.rules().find(lists_it)).collect()
    }
}
