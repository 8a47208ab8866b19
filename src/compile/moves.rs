//! Moves, side effects and consequences.

use super::Builder;
use crate::engine::{Action, Cx, Eval, ThenId};
use crate::equipment::Piece;
use crate::ir::{ActionOp, Bool, Consequence, Effect, EffectOp, Intrinsic, Moves, MovesOp, Reads, Yield};

impl Builder {
    /// Moves that passes can see into, each followed by `then`.
    pub fn primitive(&mut self, op: MovesOp, then: Option<ThenId>) -> Moves {
        let moves = self.add(op);
        self.followed_by(moves, then)
    }

    /// Moves that a closure adds to the list, each followed by `then`.
    pub fn moves(
        &mut self,
        yields: Yield,
        then: Option<ThenId>,
        generate: impl Fn(&mut Cx<'_>) + Send + Sync + 'static,
    ) -> Moves {
        let intrinsic = self.intrinsic_before(then, Eval::new(generate));
        self.primitive(MovesOp::Intrinsic(intrinsic, yields.into()), then)
    }

    /// The same for hot moves; see [`Eval::tuned`].
    pub fn tuned_moves(
        &mut self,
        then: Option<ThenId>,
        generate: impl Fn(&mut Cx<'_>) + Send + Sync + 'static,
    ) -> Moves {
        let intrinsic = self.intrinsic_before(then, Eval::tuned(generate));
        self.primitive(MovesOp::Intrinsic(intrinsic, Yield::Unknown.into()), then)
    }

    /// One move of one action on no site, if there is an action.
    pub fn effect(
        &mut self,
        then: Option<ThenId>,
        action: impl Fn(&mut Cx<'_>) -> Option<Action> + Send + Sync + 'static,
    ) -> Moves {
        let intrinsic = self.intrinsic_before(then, Eval::new(action));
        self.primitive(MovesOp::Action(ActionOp::Intrinsic(intrinsic)), then)
    }

    fn intrinsic_before<C>(&mut self, then: Option<ThenId>, code: C) -> Intrinsic<C> {
        let then = then.map(|then| self.consequence_of(then).effect.erased());
        self.intrinsic_beside(then.as_slice(), code)
    }

    pub fn no_moves(&mut self) -> Moves {
        self.concatenate(Vec::new())
    }

    pub fn concatenate(&mut self, mut parts: Vec<Moves>) -> Moves {
        parts.retain(|part| !part.is_nothing());
        if parts.len() == 1 { parts.swap_remove(0) } else { self.add(MovesOp::All(parts)) }
    }

    pub fn branch(&mut self, test: Bool, yes: Moves, no: Moves) -> Moves {
        match test.as_constant() {
            Some(true) => yes,
            Some(false) => no,
            None => self.add(MovesOp::If(test, yes, no)),
        }
    }

    pub fn followed_by(&mut self, moves: Moves, then: Option<ThenId>) -> Moves {
        let Some(then) = then else { return moves };
        let consequence = self.consequence_of(then);
        self.add(MovesOp::Then(moves, consequence))
    }

    /// Gives these kinds of piece the moves that `forEach Piece` lists for them.
    pub fn set_piece_moves(&mut self, pieces: &[Piece], moves: &Moves) {
        for piece in pieces {
            self.program.pieces[piece.index()] = Some(moves.clone());
            // Until the program is linked, for what is worked out before play.
            let moves = moves.clone();
            self.rules.pieces[piece.index()] = Some(Eval::new(move |cx| moves.eval(cx)));
        }
    }

    /// Writes the actions of all the moves, each followed by its consequences, as part of another move.
    pub fn side_effect(&mut self, moves: Option<Moves>) -> Option<Effect> {
        Some(self.add(EffectOp::Write(moves.filter(|moves| !moves.is_nothing())?)))
    }

    /// A change to the position that a closure makes. It holds the arguments of the innermost call.
    pub fn procedure(&mut self, run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Effect {
        let intrinsic = self.intrinsic(Reads::STATE, Eval::new(run));
        self.add(EffectOp::Intrinsic(intrinsic))
    }

    /// The same, where one of the arguments is a test that stands beside it.
    pub fn procedure_beside(&mut self, test: &Bool, run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Effect {
        let intrinsic = self.intrinsic_beside(&[test.erased()], Eval::new(run));
        self.adopt(test);
        self.add(EffectOp::Intrinsic(intrinsic))
    }

    /// Registers moves as a consequence, which works them all out and then applies each.
    pub fn consequence(&mut self, moves: &Moves) -> ThenId {
        let write = self.add(EffectOp::Write(moves.clone()));
        let perform = self.add(EffectOp::Perform(write));
        self.register_consequence(perform)
    }

    /// A consequence that has no arguments.
    pub fn custom_consequence(&mut self, run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> ThenId {
        let procedure = self.apart(|b| b.procedure(run));
        self.register_consequence(procedure)
    }

    fn register_consequence(&mut self, effect: Effect) -> ThenId {
        self.program.consequences.push(effect.clone());
        // Until the program is linked, for what is worked out before play.
        self.rules.thens.push(Eval::new(move |cx| effect.eval(cx)));
        ThenId(self.rules.thens.len() as u32 - 1)
    }

    pub fn consequence_of(&self, id: ThenId) -> Consequence {
        Consequence { id, effect: self.program.consequences[id.0 as usize].clone() }
    }
}
