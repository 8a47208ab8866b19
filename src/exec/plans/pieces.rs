//! Loops over pieces that cannot be fused: a kind of piece at a time, or in stacks a level at a time.

use std::sync::{Arc, OnceLock};

use super::threats::attackers;
use crate::board::Site;
use crate::engine::{Cx, Generate, Label};
use crate::equipment::Piece;
use crate::ir::{Goal, Int, MoveIndex, PiecePlan, Span};
use crate::state::{Contents, Plane, SiteSet, Space};

struct Kind {
    piece: Piece,
    propose: Generate,
    spans: Option<Arc<[Span]>>,
    /// For each target, the words of the sites that it could be attacked from.
    attackers: OnceLock<Vec<u64>>,
}

impl Kind {
    /// The sites of the pieces that are worth asking.
    #[inline(always)]
    fn origins(&self, cx: &mut Cx<'_>, space: Space, among: &[u64]) -> SiteSet {
        let table = self
            .spans
            .as_ref()
            .and_then(|spans| self.attackers.get().or_else(|| self.make_attackers(cx, spans, space, among)));
        let first = cx.candidates.target.index().saturating_mul(among.len());
        let row = table.and_then(|table| table.get(first..)?.get(..among.len()));
        let (held, among) = (cx.state.pieces.words(Plane::piece(self.piece), space), row.unwrap_or(among));
        // Most kinds have no piece there, and a wide set is not free to make.
        if held.iter().zip(among).fold(0, |any, (held, among)| any | held & among) == 0 {
            return SiteSet::EMPTY;
        }
        let mut origins = SiteSet::from_words(among);
        cx.state.pieces.keep_plane(&mut origins, Plane::piece(self.piece), space);
        origins
    }

    /// Makes the table, once there is such a piece.
    #[cold]
    fn make_attackers(&self, cx: &mut Cx<'_>, spans: &[Span], space: Space, among: &[u64]) -> Option<&Vec<u64>> {
        cx.state.pieces.words(Plane::piece(self.piece), space).iter().any(|&word| word != 0).then(|| {
            self.attackers.get_or_init(|| {
                let table = attackers(cx, spans, self.piece, &SiteSet::from_words(among)).unwrap_or_default();
                table.iter().flat_map(|origins| (0..among.len()).map(|word| origins.word(word))).collect()
            })
        })
    }
}

pub(super) fn each_kind(
    space: Space,
    among: SiteSet,
    player: Int,
    by_player: &[Vec<PiecePlan>],
    goal: Goal,
) -> Generate {
    let among: Box<[u64]> = among.words().collect();
    let kind = |PiecePlan { piece, plan, spans }: &PiecePlan| Kind {
        piece: *piece,
        propose: plan.code().clone(),
        spans: spans.clone(),
        attackers: OnceLock::new(),
    };
    let by_player: Vec<Vec<Kind>> = by_player.iter().map(|kinds| kinds.iter().map(kind).collect()).collect();
    Generate::new(move |cx, _| {
        let (player, tally) = (player.player(cx), cx.candidates.tally());
        let Some(kinds) = by_player.get(player.index()).filter(|_| !cx.state.is_over()) else { return };
        cx.standing_in(player, |cx| {
            for kind in kinds {
                let (origins, tally) = (kind.origins(cx, space, &among), cx.candidates.tally());
                if !origins.is_empty() {
                    (kind.propose)(cx, &origins);
                    if goal == Goal::Any && cx.has_found_move(tally) {
                        return;
                    }
                }
            }
        });
        if player != cx.mover() {
            cx.candidates.relabel(tally, |label| label.acted_by(player));
        }
    })
}

pub(super) fn each_level(
    space: Space,
    among: SiteSet,
    top_only: bool,
    by_player: Arc<[Vec<(Piece, MoveIndex)>]>,
) -> Generate {
    let among: Box<[u64]> = among.words().collect();
    Generate::tuned(
        #[inline(always)]
        move |cx, _| {
            let Some(kinds) = by_player.get(cx.mover().index()).filter(|_| !cx.state.is_over()) else { return };
            for (piece, index) in kinds {
                for (word, among) in among.iter().enumerate() {
                    let on_top = cx.state.pieces.words(Plane::piece(*piece), space).get(word).copied().unwrap_or(0);
                    let mixed = if top_only { 0 } else { cx.state.pieces.mixed_stacks(space, word) };
                    for bit in &SiteSet::from_word(among & (on_top | mixed)) {
                        let site = Site::at(64 * word + bit.index());
                        let stack = Stack { space, site, top_only, is_mixed: mixed >> bit.0 & 1 != 0 };
                        stack.propose(cx, *piece, index);
                    }
                }
            }
        },
    )
}

/// A stack that may hold a kind of piece. Unless it is mixed, that is on top.
struct Stack {
    space: Space,
    site: Site,
    top_only: bool,
    is_mixed: bool,
}

impl Stack {
    #[inline(always)]
    fn propose(self, cx: &mut Cx<'_>, piece: Piece, index: &MoveIndex) {
        let Self { space, site, top_only, is_mixed } = self;
        let height = cx.top(space, site).count as usize;
        if top_only {
            return propose_levels(cx, index, site, (height - 1) / 64, 1 << ((height - 1) % 64));
        }
        for word in 0..height.div_ceil(64) {
            let is_visited = |bits, level: &Contents| 2 * bits + u64::from(level.what == piece);
            let levels = match is_mixed {
                true => cx.state.pieces.stack(space.slot(site))[64 * word..].iter().take(64).rfold(0, is_visited),
                false => u64::MAX >> (64 - (height - 64 * word).min(64)),
            };
            propose_levels(cx, index, site, word, levels);
        }
    }
}

/// Proposes the moves of some levels of a stack, given as one word of bits.
#[inline(always)]
fn propose_levels(cx: &mut Cx<'_>, index: &MoveIndex, site: Site, word: usize, levels: u64) {
    match index {
        MoveIndex::Few(templates) => {
            templates
                .iter()
                .for_each(|&template| cx.candidates.add_word(Label::ranks(template, site).of_word(word), levels));
        }
        &MoveIndex::Many(template, indices) => {
            for level in &SiteSet::from_word(levels) {
                cx.candidates.add_word(Label::ranks(template, site).of_word(64 * word + level.index()), indices);
            }
        }
    }
}
