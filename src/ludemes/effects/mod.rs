//! Moves that change the state in other ways than by adding, moving or removing a piece, and the rarer ones that do.

pub mod captures;
pub mod choices;
pub mod dealing;
pub mod hidden;
pub mod memory;
pub mod meta;
pub mod players;
pub mod shoves;
pub mod sites;
pub mod talk;
#[cfg(test)]
mod tests;

use super::prelude::*;

/// A move on no site, which `detail` tells apart from its like.
fn announcement(kind: MoveKind, detail: i32, decision: bool) -> Move {
    let mut head = Move::new(kind).decided(decision);
    head.detail = detail;
    head
}

/// Lists one move that is made of these actions.
fn push_all(cx: &mut Cx<'_>, head: Move, actions: impl IntoIterator<Item = Action>) {
    let draft = cx.list.draft();
    actions.into_iter().for_each(|action| cx.list.write(action));
    cx.list.finish(draft, head);
}

/// Where an effect starts, which is at `absent` if the clause is left out.
fn start_of(b: &mut Builder, from: Option<FromClause>, absent: Register) -> Lowered<(Space, Int)> {
    let from = from.unwrap_or_default();
    Ok((b.space(from.on), from.site(b, absent)?))
}

fn layer_of<'r>(cx: &Cx<'r>, space: Space) -> &'r Layer {
    cx.equipment().topology.layer(space.site_type)
}
