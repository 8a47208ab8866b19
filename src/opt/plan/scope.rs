//! The rules around the moves being planned.

use crate::bitboard::{Quad, Word};
use crate::equipment::Piece;
use crate::ir::{GeneratorOp, Goal, Plan, Source, Wrapper};
use crate::state::Space;

#[derive(Clone)]
pub(super) struct Scope {
    pub goal: Goal,
    /// The kind of piece that the plan is given the sites of.
    pub piece: Option<Piece>,
    /// One more than the highest site that such a piece can be on.
    bound: usize,
    /// There is such a piece, and it stands on the board's own type of site.
    pub is_on_own_sites: bool,
    /// Outermost first.
    pub wrappers: Vec<Wrapper>,
    /// Nothing else is worked out after these moves, so the state may be changed on the way to them.
    pub is_last: bool,
    /// These are all the moves that there are to pick from, and none of them can be turned down.
    pub is_alone: bool,
    /// The dice have been rolled for these moves.
    pub follows_roll: bool,
    /// A loop has set `(value)`, which a template sees, but no wrapper.
    pub has_value: bool,
}

impl Scope {
    pub fn root(goal: Goal) -> Self {
        Self {
            goal,
            piece: None,
            bound: 0,
            is_on_own_sites: false,
            wrappers: Vec::new(),
            is_last: true,
            is_alone: true,
            follows_roll: false,
            has_value: false,
        }
    }

    /// For the moves that follow a preparation.
    pub fn prepared(self) -> Self {
        Self { is_last: false, ..self }
    }

    /// For the moves that follow a roll that is made at once.
    pub fn rolled(&self) -> Self {
        Self { follows_roll: true, ..self.clone().prepared() }
    }

    pub fn for_each_value(&self) -> Self {
        Self { has_value: true, ..self.among_others() }
    }

    /// For the moves of one kind of piece, which stands below `bound`.
    pub fn of_piece(&self, piece: Piece, space: Space, bound: usize) -> Self {
        Self { piece: Some(piece), bound, is_on_own_sites: space.is_default(), ..self.among_others() }
    }

    /// Whether the sites of the pieces being visited fit in four words.
    pub fn is_compact(&self) -> bool {
        self.piece.is_some() && self.bound <= Quad::SITES
    }

    pub fn calling(&self, plan: Plan) -> GeneratorOp {
        if self.is_compact() {
            GeneratorOp { source: Source::Given, bound: self.bound, ..GeneratorOp::calling(plan) }
        } else {
            GeneratorOp::calling(plan)
        }
    }

    /// Whether a rule around these moves may turn one down once it is made.
    pub fn is_filtered(&self) -> bool {
        self.wrappers.iter().any(|wrapper| matches!(wrapper, Wrapper::Afterwards(_)))
    }

    pub fn among_others(&self) -> Self {
        Self { is_last: false, is_alone: false, ..self.clone() }
    }

    /// For moves that count wherever they end, even in a search for threats.
    pub fn for_any_end(self) -> Self {
        Self { goal: if self.goal == Goal::Reach { Goal::List } else { self.goal }, ..self }
    }

    pub fn within(&self, wrapper: Wrapper) -> Self {
        let mut inner = self.clone();
        inner.is_last &= matches!(wrapper, Wrapper::Then(_));
        inner.is_alone &= matches!(wrapper, Wrapper::Then(_));
        inner.wrappers.push(wrapper);
        inner
    }
}
