//! Meta rules that follow every move with forced ones, and those for marbles that rest on one another.

use super::layer_of;
use crate::ludemes::prelude::*;
use crate::ludemes::rules::MetaRule;

keywords! { enum Gravity: "kind of gravity" { PyramidalDrop } }

fn after_every_move(b: &mut Builder, run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Lowered<MetaRule> {
    let then = b.custom_consequence(run);
    b.rules.meta.afterwards.push(then);
    Ok(MetaRule)
}

/// Forbids any move that takes a piece from a vertex of the board and fails a test, given where the piece goes.
fn forbid(
    b: &mut Builder,
    forbidden: impl Fn(&Cx<'_>, Space, Site, Option<Site>) -> bool + Send + Sync + 'static,
) -> Lowered<MetaRule> {
    let space = b.space(Some(SiteType::Vertex));
    b.rules.meta.vetoes.push(Box::new(move |cx, head| {
        cx.list.actions(head).iter().any(|action| {
            let (from, to) = match *action {
                Action::Remove { at, .. } | Action::RemoveLater { at } => (at, None),
                Action::Move { from, to }
                | Action::MoveWithAttributes { from, to, .. }
                | Action::MoveLevel { from, to, .. }
                | Action::MoveStack { from, to, .. } => (from, Some(to)),
                _ => return false,
            };
            let (from, to) = (cx.rules.layout.site(from), to.map(|to| cx.rules.layout.site(to)));
            space.is_on_board(from) && has_piece(cx, space, from) && forbidden(cx, space, from, to)
        })
    }));
    Ok(MetaRule)
}

fn has_piece(cx: &Cx<'_>, space: Space, site: Site) -> bool {
    cx.top(space, site).what != Piece::NONE
}

/// The lowest-numbered piece with a gap under it, and that gap.
fn next_fall(cx: &Cx<'_>, space: Space) -> Option<(Site, Site)> {
    let (layer, occupied) = (layer_of(cx, space), cx.state.pieces.plane(Plane::OCCUPIED, space));
    let gap_under =
        |site| layer.steps(site, Direction::Downward).iter().copied().find(|&below| !has_piece(cx, space, below));
    occupied.iter().filter(|&site| has_piece(cx, space, site)).find_map(|site| Some((site, gap_under(site)?)))
}

ludemes! {
    /// After each move, every site that exactly one of the same player's moves could go to is played at once, until
    /// there is none.
    ///
    /// Example: `(automove)`
    #[form("automove")]
    fn automove(b) -> MetaRule {
        let origin = b.origin();
        after_every_move(b, move |cx| {
            while cx.descend(&origin) {
                let mark = cx.list.mark();
                cx.list_play_moves();
                let mut targets: Vec<Site> = cx.list.since(mark).map(|index| cx.list.get(index).to).collect();
                targets.sort_unstable();
                cx.retain_moves(mark, |_, head| targets.get(targets.partition_point(|&site| site < head.to) + 1) != Some(&head.to));
                let forced = cx.list.grew(mark) && cx.spend(targets.len(), &origin);
                cx.apply_since(mark);
                if !forced {
                    break;
                }
            }
        })
    }

    /// After each move, pieces on a pyramid drop into empty vertices beneath them.
    ///
    /// Example: `(gravity)`
    #[form("gravity")]
    fn gravity(b, _kind: Option<Gravity>) -> MetaRule {
        let (space, origin) = (b.space(Some(SiteType::Vertex)), b.origin());
        after_every_move(b, move |cx| {
            while let Some((from, to)) = next_fall(cx, space)
                && cx.spend(1 + from.index(), &origin)
            {
                cx.perform(Action::Move { from: space.slot(from), to: space.slot(to) });
            }
        })
    }

    /// Forbids moving or removing a piece on a pyramid that two or more others rest on.
    ///
    /// Example: `(pin SupportMultiple)`
    #[form("pin SupportMultiple")]
    fn pin(b) -> MetaRule {
        forbid(b, |cx, space, from, _| {
            layer_of(cx, space).steps(from, Direction::Upward).iter().filter(|&&above| has_piece(cx, space, above)).count() > 1
        })
    }

    /// Forbids moving a piece on a pyramid along a sloping line through its own site, where others would fall.
    ///
    /// Example: `(noStackOn Fallen)`
    #[form("noStackOn Fallen")]
    fn no_stack_on(b) -> MetaRule {
        forbid(b, |cx, space, from, to| {
            let lines = layer_of(cx, space).lines(from, Direction::Upward).iter();
            let mut rays = lines.flat_map(|line| line.opposites.iter().chain([&line.forward]));
            to.is_some_and(|to| rays.any(|ray| ray[1..].contains(&to)))
        })
    }
}
