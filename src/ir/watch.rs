//! How a debugger sees rules run. Its code is linked in only where it is asked for, so other play pays nothing.

use super::{AnyExpr, Numbers};
use crate::engine::{Cx, Mark};
use crate::source::Origin;
use crate::state::SiteSet;

/// What a rule comes to, or a part of a remark.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nothing,
    Truth(bool),
    Number(i32),
    Decimal(f32),
    Numbers(Numbers),
    Sites(SiteSet),
    Text(String),
    /// Stands for the text that is written there.
    Written(Origin),
}

/// A node, by the order in which a watcher has met it.
#[derive(Clone, Copy)]
pub struct WatchId(pub usize);

pub trait Watcher: Send + Sync {
    fn meet(&self, node: AnyExpr) -> WatchId;

    fn enter(&self, node: WatchId, cx: &mut Cx<'_>);

    /// Ends the latest node that was entered. Any moves that it has listed are those since `mark`.
    fn leave(&self, cx: &mut Cx<'_>, value: Value, mark: Mark);

    /// A ludeme says what its answer rests on, where its arguments do not show it.
    fn remark(&self, words: Vec<Value>);

    /// Keeps the words of a `note`, and gives a number for an action to carry. The same words have the same number.
    fn keep(&self, words: Vec<Value>) -> i32;
}
