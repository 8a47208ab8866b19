//! What a move is shown as, when its rule gives it no sites of its own.

use super::prelude::*;

/// The head of a move that is made a decision whole, and so takes the sites of its first action.
pub fn led_by_first_action(cx: &Cx<'_>, first: Move) -> Move {
    let locate = |(slot, level)| cx.rules.layout.locate(slot).map(|(site_type, site)| (site_type, site, level));
    let ends = cx.list.actions(first).first().and_then(|action| action.ends());
    let Some((from, to)) = ends.and_then(|[from, to]| locate(from).zip(locate(to))) else {
        return Move::new(if first.to == Site::OFF { first.kind } else { MoveKind::Other }).decided(true);
    };
    let adds = matches!(cx.list.actions(first)[0], Action::Add { .. });
    let mut head = Move::new(if adds { MoveKind::Add } else { first.kind }).decided(true).with_levels(from.2, to.2);
    (head.from_type, head.from, head.to_type, head.to) = (from.0, from.1, to.0, to.1);
    head
}

/// An effect with the sites of its first action, unless it has its own.
pub fn located(cx: &Cx<'_>, head: Move) -> Move {
    if head.to != Site::OFF || head.kind != MoveKind::Other {
        return head;
    }
    head.announced_as(led_by_first_action(cx, head).decided(head.decision))
}
