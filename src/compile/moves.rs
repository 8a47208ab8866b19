//! Moves, and the ways of running them: to list them, to apply them as a consequence, or to ask if there is one.

use std::sync::Arc;

use super::{ActionKernel, Builder, EffectKernel};
use crate::engine::{Action, Cx, Eval, InTurn, PieceRules, ThenId, Traits};
use crate::equipment::Piece;
use crate::ir::{Bool, Comparison, Int, Moves, MovesOp, Primitive, Reads};
use crate::state::Register;

impl Builder {
    /// Moves that a closure adds to the list, each followed by `then`.
    pub fn moves(&mut self, then: Option<ThenId>, generate: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Moves {
        let moves = self.moves_node(MovesOp::Native, Eval::new(generate));
        self.followed_by(moves, then)
    }

    /// The same for hot moves; see [`Eval::tuned`].
    pub fn tuned_moves(
        &mut self,
        then: Option<ThenId>,
        generate: impl Fn(&mut Cx<'_>) + Send + Sync + 'static,
    ) -> Moves {
        let moves = self.moves_node(MovesOp::Native, Eval::tuned(generate));
        self.followed_by(moves, then)
    }

    /// One move of one action on no site, if there is an action.
    pub fn effect(
        &mut self,
        then: Option<ThenId>,
        action: impl Fn(&mut Cx<'_>) -> Option<Action> + Clone + Send + Sync + 'static,
    ) -> Moves {
        let [listed, written, performed] = [(); 3].map(|()| action.clone());
        let op = MovesOp::Single {
            write: Eval::new(move |cx| written(cx).into_iter().for_each(|action| cx.list.write(action))),
            apply: Eval::new(move |cx| {
                if let Some(action) = performed(cx) {
                    cx.perform_inline(action);
                }
            }),
        };
        let moves = self
            .moves_node(op, Eval::new(move |cx| listed(cx).into_iter().for_each(|action| cx.list.push_effect(action))));
        self.followed_by(moves, then)
    }

    /// The same for an action that the back end can write out.
    pub fn described_effect(
        &mut self,
        then: Option<ThenId>,
        kernel: ActionKernel,
        action: impl Fn(&mut Cx<'_>) -> Action + Clone + Send + Sync + 'static,
    ) -> Moves {
        let (moves, kernel) = (self.effect(None, move |cx| Some(action(cx))), Arc::new(kernel));
        if let MovesOp::Single { write, apply } = moves.op() {
            [write, apply].into_iter().for_each(|rule| rule.describe(kernel.clone()));
        }
        self.followed_by(moves, then)
    }

    pub fn moves_node(&mut self, op: MovesOp, generate: Eval<()>) -> Moves {
        let reads = self.inherit(Reads::STATE);
        self.node(op, reads, generate)
    }

    pub fn no_moves(&mut self) -> Moves {
        self.concatenate(Vec::new())
    }

    pub fn concatenate(&mut self, mut parts: Vec<Moves>) -> Moves {
        parts.retain(|part| !part.is_nothing());
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        parts.iter().for_each(|part| _ = self.inherit(part.reads()));
        self.moves_node(MovesOp::All(parts.clone()), Eval::new(move |cx| parts.iter().for_each(|part| part.eval(cx))))
    }

    pub fn branch(&mut self, test: Bool, yes: Moves, no: Moves) -> Moves {
        if let Some(known) = test.as_constant() {
            return if known { yes } else { no };
        }
        let op = MovesOp::If(test.clone(), yes.clone(), no.clone());
        self.moves_node(op, Eval::new(move |cx| if test.eval(cx) { yes.eval(cx) } else { no.eval(cx) }))
    }

    /// Moves that are built for each value of a number, if the mover alone decides it; and for an unknown value.
    pub fn by_mover(&mut self, number: &Int, mut build: impl FnMut(&mut Self, Option<i32>) -> Moves) -> Moves {
        let mut moves = build(self, number.as_constant());
        if self.optimise && number.reads() == Reads::MOVER {
            for player in self.equipment().all_players().iter() {
                let Some(value) = self.suppose(player, 1, |cx| number.eval(cx)) else { continue };
                let (mover, player) = (self.read(Register::Mover), self.constant(player.0));
                let (test, own) = (self.compare(Comparison::Equal, mover, player), build(self, Some(value)));
                moves = self.branch(test, own, moves);
            }
        }
        moves
    }

    pub fn priority(&mut self, choices: Vec<Moves>) -> Moves {
        let op = MovesOp::Priority(choices.clone());
        let generate: Eval<()> = Eval::new(move |cx| {
            let mark = cx.list.mark();
            for choice in &choices {
                choice.eval(cx);
                if cx.list.grew(mark) {
                    return;
                }
            }
        });
        self.moves_node(op, generate)
    }

    pub fn followed_by(&mut self, moves: Moves, then: Option<ThenId>) -> Moves {
        let Some(then) = then else { return moves };
        if self.has(Traits::ECHOES) {
            return self.moves_node(
                MovesOp::Native,
                Eval::new(move |cx| {
                    let mark = cx.list.mark();
                    moves.eval(cx);
                    cx.list.attach(mark, then);
                    cx.list.attach_echo(mark, then);
                }),
            );
        }
        let op = MovesOp::Then(moves.clone(), then);
        let generate: Eval<()> = Eval::new(move |cx| {
            let mark = cx.list.mark();
            moves.eval(cx);
            cx.list.attach(mark, then);
        });
        self.moves_node(op, generate)
    }

    /// Moves that the optimiser can do more with than list.
    pub fn primitive(
        &mut self,
        primitive: Primitive,
        then: Option<ThenId>,
        generate: impl Fn(&mut Cx<'_>) + Send + Sync + 'static,
    ) -> Moves {
        let moves = self.moves_node(MovesOp::Primitive(Box::new(primitive)), Eval::new(generate));
        self.followed_by(moves, then)
    }

    /// Gives these kinds of piece the moves that `forEach Piece` lists for them.
    pub fn set_piece_moves(&mut self, pieces: &[Piece], moves: &Moves) {
        for piece in pieces {
            self.rules.pieces[piece.index()] = PieceRules { generate: Some(moves.closure()) };
            self.piece_moves[piece.index()] = Some(moves.clone());
        }
    }

    /// Registers moves as a consequence.
    pub fn consequence(&mut self, moves: &Moves) -> ThenId {
        let run = self.applier(moves);
        self.rules.thens.push(run);
        ThenId(self.rules.thens.len() as u32 - 1)
    }

    /// Generates all the moves, and then applies each.
    pub fn applier(&mut self, moves: &Moves) -> Eval<()> {
        match moves.op() {
            _ if !self.optimise => {}
            MovesOp::Single { apply, .. } => return apply.clone(),
            MovesOp::If(test, yes, no) => return self.choose(test, yes, no, Self::applier),
            MovesOp::Primitive(primitive) => {
                if let Some(apply) = primitive.apply.clone() {
                    let kernel = EffectKernel::Applied(apply.clone(), None);
                    return Eval::new(move |cx| _ = apply(cx)).described(kernel);
                }
            }
            &MovesOp::Then(ref inner, then) => {
                if let MovesOp::Primitive(primitive) = inner.op()
                    && let Some(apply) = primitive.apply.clone()
                {
                    let kernel = EffectKernel::Applied(apply.clone(), Some(then));
                    return Eval::new(move |cx| _ = apply(cx).then(|| cx.run_then(then))).described(kernel);
                }
            }
            _ => {}
        }
        let write = self.writer(moves);
        let kernel = EffectKernel::Deferred(write.clone());
        let run = Eval::new(move |cx| {
            let mark = cx.list.mark();
            write(cx);
            cx.perform_since(mark);
        });
        run.described(kernel)
    }

    /// Writes the actions of all the moves, each followed by its consequences, as part of another move.
    pub fn writer(&mut self, moves: &Moves) -> Eval<()> {
        match moves.op() {
            _ if !self.optimise => {}
            MovesOp::Single { write, .. } => return write.clone(),
            MovesOp::If(test, yes, no) => return self.choose(test, yes, no, Self::writer),
            MovesOp::All(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.writer(part)).collect();
                let kernel = InTurn(parts.clone());
                return Eval::new(move |cx| parts.iter().for_each(|write| write(cx))).described(kernel);
            }
            MovesOp::Primitive(primitive) => {
                if let Some(write) = &primitive.write {
                    return write.clone();
                }
            }
            &MovesOp::Then(ref inner, then) => {
                if let MovesOp::Primitive(primitive) = inner.op()
                    && let Some(write) = primitive.write.clone().filter(|_| primitive.at_most_one)
                {
                    return Eval::new(move |cx| {
                        let mark = cx.list.mark();
                        write(cx);
                        if cx.list.has_written(mark) {
                            cx.list.write(Action::Then(then));
                        }
                    });
                }
            }
            _ => {}
        }
        let moves = moves.clone();
        Eval::new(move |cx| {
            let mark = cx.list.mark();
            moves.eval(cx);
            cx.list.absorb(mark);
        })
    }

    fn choose(&mut self, test: &Bool, yes: &Moves, no: &Moves, compile: fn(&mut Self, &Moves) -> Eval<()>) -> Eval<()> {
        let (test, yes, no) = (test.closure(), compile(self, yes), (!no.is_nothing()).then(|| compile(self, no)));
        let kernel = EffectKernel::Branch(test.clone(), yes.clone(), no.clone());
        let run = Eval::new(move |cx| {
            if test(cx) {
                yes(cx);
            } else if let Some(no) = &no {
                no(cx);
            }
        });
        run.described(kernel)
    }
}
