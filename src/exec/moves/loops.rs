//! Moves listed once for each site or piece.

use super::prelude::*;
use crate::ir::{PieceLoop, Region};

pub fn each_site(region: &Region, body: Eval<()>, origin: Origin) -> Eval<()> {
    let region = region.code().clone();
    Eval::new(move |cx| {
        let outside = visit_sites(cx, &region, &body, &origin);
        outside.into_iter().for_each(|(register, value)| _ = cx.set(register, value));
    })
}

/// Lists `body` for each site, with `(site)` and `(to)` set to it. Returns what those two were before.
#[inline(always)]
pub fn visit_sites(cx: &mut Cx<'_>, region: &Eval<SiteSet>, body: &Eval<()>, origin: &Origin) -> [(Register, i32); 2] {
    let (sites, outside) = (region(cx), [Register::To, Register::Site].map(|register| (register, cx.get(register))));
    for site in &sites {
        if cx.spend(1, origin) {
            cx.set_site(Register::To, site);
            cx.set_site(Register::Site, site);
            body(cx);
        }
    }
    outside
}

impl PieceLoop {
    pub(super) fn generate(&self, cx: &mut Cx<'_>, origin: &Origin) {
        let (player, place) = (self.player.player(cx), self.places.get(self.container.eval(cx) as usize));
        let top_only = self.top_only.eval_or(cx, false);
        let (Some(pieces), Some((space, among))) = (self.pieces.get(player.index()), place) else { return };
        if cx.state.is_over() || !cx.descend(origin) {
            return;
        }
        let spaces = if self.visits_other_site_types { cx.rules.layout.spaces() } else { std::slice::from_ref(space) };
        let visit_each = |cx: &mut Cx<'_>| {
            for &piece in pieces {
                if let Some(visit) = self.moves.as_ref().map(Moves::code).or(cx.rules.pieces[piece.index()].as_ref()) {
                    spaces.iter().for_each(|&space| visit_pieces(cx, space, piece, among, top_only, visit));
                }
            }
        };
        cx.keeping([Register::From, Register::Level], |cx| cx.standing_in(player, visit_each));
    }
}

/// Visits the pieces of one kind on some sites, with `(from)` and `(level)` set.
#[inline(always)]
fn visit_pieces(cx: &mut Cx<'_>, space: Space, piece: Piece, among: &SiteSet, top_only: bool, visit: &Eval<()>) {
    let mut sites = among.clone();
    if top_only || !cx.state.pieces.is_stacking() {
        cx.state.pieces.keep_plane(&mut sites, Plane::piece(piece), space);
    } else {
        cx.state.pieces.keep_possible_holders(&mut sites, Plane::piece(piece), space);
    }
    for site in &sites {
        let height = cx.state.pieces.stack(space.slot(site)).len() as i32;
        for level in if top_only { height - 1 } else { 0 }..height {
            if cx.state.pieces.at(space.slot(site), Level(level)).what == piece && cx.spend(1, &cx.rules.origin) {
                cx.set_site(Register::From, site);
                cx.set(Register::Level, level);
                visit(cx);
            }
        }
    }
}
