//! Plans a `forEach Piece`: a kind of piece at a time, or in stacks a level at a time.

use std::sync::Arc;

use super::Scope;
use crate::bitboard::{Quad, Word};
use crate::engine::Traits;
use crate::equipment::{Piece, Player};
use crate::ir::{
    Bool, BoolOp, DieUse, GeneratorOp, Goal, Moves, MovesOp, PieceLoop, PiecePlan, PlanOp, Reads, Source, Wrapper,
};
use crate::opt::Optimiser;
use crate::state::{Register, SiteSet, Space};

/// On a larger board, a table of the sites that a piece could attack each site from is charged to the allowance.
const ATTACK_TABLE_SITES: usize = 512;

/// For each player, their kinds of piece that have moves.
type Kinds = Vec<Vec<(Piece, Moves)>>;

impl Optimiser<'_> {
    pub(super) fn piece_loop(&mut self, moves: &Moves, each: &PieceLoop, scope: &Scope) -> Option<Vec<GeneratorOp>> {
        self.loop_over(self.kinds(each), moves, each, scope)
    }

    /// Plans a die that any piece may use as each piece's use of that die (loop interchange).
    pub(super) fn piece_loop_with_die(&mut self, using: &DieUse, scope: &Scope) -> Option<Vec<GeneratorOp>> {
        let (inner, then) = using.moves.without_consequence();
        let MovesOp::EachPiece(each) = inner.op() else { return None };
        let is_replay_fixed = using.replay.iter().all(|replay| !replay.reads().intersects(Reads::FROM | Reads::LEVEL));
        (is_replay_fixed && each.player.is(Register::Mover)).then_some(())?;
        let mut kinds = self.kinds(each);
        let mut with_die = |moves: Moves| self.b.add(MovesOp::UsingDie(Arc::new(DieUse { moves, ..using.clone() })));
        kinds.iter_mut().flatten().for_each(|(_, moves)| *moves = with_die(moves.clone()));
        let scope = then.map_or(scope.clone(), |then| scope.within(Wrapper::Then(then.id)));
        let whole = with_die(inner.clone());
        self.loop_over(kinds, &whole, each, &scope)
    }

    fn loop_over(&mut self, kinds: Kinds, moves: &Moves, each: &PieceLoop, scope: &Scope) -> Option<Vec<GeneratorOp>> {
        let place = each.places.get(each.container.as_constant()? as usize)?;
        let top_only = each.top_only.as_ref().map_or(Some(false), Bool::as_constant)?;
        let reads_level = kinds.iter().flatten().any(|(_, moves)| moves.reads().register(Register::Level));
        // The planes show the tops of stacks.
        let usual = match !self.has(Traits::STACKING) || top_only && !reads_level {
            true => self.kind_by_kind(each, kinds, place, scope),
            false if reads_level => vec![self.level_by_level(each, kinds, place, top_only, scope)?],
            false => {
                let tall = self.level_by_level(each, kinds.clone(), place, top_only, scope)?;
                let (flat, tall) = (self.kind_by_kind(each, kinds, place, scope), self.fuse(vec![tall], scope.goal));
                let is_flat = self.b.apart(|b| b.tuned_bool(Reads::STATE, |cx| cx.state.pieces.has_no_tall_stack()));
                let op = PlanOp::If(is_flat, self.fuse(flat, scope.goal), tall);
                vec![scope.calling(self.b.add(op))]
            }
        };
        if !each.visits_other_site_types {
            return Some(usual);
        }
        let (usual, is_unusual) = (self.fuse(usual, scope.goal), self.b.add(BoolOp::HasOtherSiteTypes));
        let op = PlanOp::If(is_unusual, self.listed(moves, scope), usual);
        Some(vec![scope.calling(self.b.add(op))])
    }

    pub(super) fn kinds(&self, each: &PieceLoop) -> Kinds {
        let with_moves = |&piece: &Piece| {
            Some((piece, each.moves.as_ref().or(self.b.program.pieces[piece.index()].as_ref())?.clone()))
        };
        each.pieces.iter().map(|pieces| pieces.iter().filter_map(with_moves).collect()).collect()
    }

    fn kind_by_kind(
        &mut self,
        each: &PieceLoop,
        kinds: Kinds,
        (space, among): &(Space, SiteSet),
        scope: &Scope,
    ) -> Vec<GeneratorOp> {
        let (bound, goal) = (among.bound(), scope.goal);
        let is_compact = each.player.is(Register::Mover) && space.is_default() && bound <= Quad::SITES;
        // Fused generators have tables for each mover.
        let (sites, keys) = (self.b.site_bound(), if is_compact { Reads::FROM | Reads::MOVER } else { Reads::FROM });
        let (mut fused, mut by_player) = (Vec::new(), Vec::new());
        for (player, kinds) in (0..).map(Player).zip(kinds) {
            let mut plans = Vec::new();
            for (piece, moves) in kinds {
                let inner = scope.of_piece(piece, *space, bound);
                // Spans take the facing of the piece, which holds only on the board's own type of site.
                let has_spans = goal == Goal::Reach
                    && space.is_default()
                    && (sites <= ATTACK_TABLE_SITES || self.b.reserve_table(sites * (3 + sites / 64)));
                let (mut own, spans) = (
                    self.generators(&moves, &inner),
                    has_spans.then(|| self.spans(&moves, keys)).flatten().map(Arc::from),
                );
                if !is_compact {
                    plans.push(PiecePlan { piece, plan: self.fuse(own, goal), spans });
                    continue;
                }
                // One look at the table then spares them all.
                if goal == Goal::Reach && own.len() > 1 {
                    own = vec![inner.calling(self.fuse(own, goal))];
                }
                let source = Source::Pieces(player, piece, among.clone());
                fused.extend(own.into_iter().map(|own| GeneratorOp {
                    source: source.clone(),
                    spans: spans.clone(),
                    bound: own.bound.max(bound),
                    ..own
                }));
            }
            by_player.push(plans);
        }
        if is_compact {
            return fused;
        }
        let op = PlanOp::EachKind {
            space: *space,
            among: among.clone(),
            player: each.player.clone(),
            by_player: by_player.into(),
            goal,
        };
        vec![GeneratorOp::calling(self.b.add(op))]
    }

    fn level_by_level(
        &mut self,
        each: &PieceLoop,
        kinds: Kinds,
        (space, among): &(Space, SiteSet),
        top_only: bool,
        scope: &Scope,
    ) -> Option<GeneratorOp> {
        (matches!(scope.goal, Goal::Pick | Goal::Any) && each.player.is(Register::Mover)).then_some(())?;
        let mut indexed =
            |(piece, moves): (Piece, Moves)| Some((piece, self.move_index(&moves, None, &[Register::Level], scope)?));
        let by_player =
            kinds.into_iter().map(|kinds| kinds.into_iter().map(&mut indexed).collect()).collect::<Option<_>>()?;
        Some(GeneratorOp::calling(self.b.add(PlanOp::EachLevel {
            space: *space,
            among: among.clone(),
            top_only,
            by_player,
        })))
    }
}
