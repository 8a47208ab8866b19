//! The parts that moves are described with: `from`, `between`, `to`, `piece` and `apply`.

use super::declare::*;
use crate::board::SiteType;
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Bool, Int, Ints, Moves, Range, SiteOrSites};
use crate::state::Register;

#[derive(Default)]
pub struct FromClause {
    pub on: Option<SiteType>,
    pub place: Option<SiteOrSites>,
    pub level: Option<Int>,
    pub test: Option<Bool>,
    /// Whether the description has the clause at all.
    pub written: bool,
}

#[derive(Default)]
pub struct ToClause {
    pub on: Option<SiteType>,
    pub place: Option<SiteOrSites>,
    pub level: Option<Int>,
    pub rotations: Option<Ints>,
    pub test: Option<Bool>,
    pub apply: Option<ApplyClause>,
}

#[derive(Default)]
pub struct BetweenClause {
    pub before: Option<Int>,
    pub range: Option<Range>,
    pub after: Option<Int>,
    pub test: Option<Bool>,
    pub trail: Option<Int>,
    pub apply: Option<ApplyClause>,
}

#[derive(Clone, Default)]
pub struct ApplyClause {
    pub test: Option<Bool>,
    pub effect: Option<Moves>,
}

choice! { pub enum PieceChoice { Name(At<String>), Number(Int), Names(Vec<At<String>>), Numbers(Vec<Int>) } }

pub struct PieceClause {
    pub pieces: PieceChoice,
    pub state: Option<Int>,
}

/// The rotations that face these directions.
pub struct Rotations(pub Ints);

kinds! {
    FromClause: "from clause",
    ToClause: "to clause",
    BetweenClause: "between clause",
    ApplyClause: "apply clause",
    PieceClause: "piece clause",
    Rotations: "rotations",
}

impl FromClause {
    /// The one site to start from: `absent` without the clause, and `(from)` if it names none.
    pub fn site(&self, b: &mut Builder, absent: Register) -> Lowered<Int> {
        match &self.place {
            Some(SiteOrSites::Site(site)) => Ok(site.clone()),
            Some(SiteOrSites::Sites(_)) => {
                Err(Diagnostic::error(Code::InvalidValue, format!("`{}` starts from one site, not a region", b.form()))
                    .help("wrap it in `(forEach Site <region> ...)`, and start from `(site)`"))
            }
            None => Ok(b.read(if self.written { Register::From } else { absent })),
        }
    }
}

impl ApplyClause {
    /// The effect, under the clause's own condition.
    pub fn guarded(self, b: &mut Builder) -> Option<Moves> {
        let effect = self.effect?;
        let Some(test) = self.test else { return Some(effect) };
        let nothing = b.no_moves();
        Some(b.branch(test, effect, nothing))
    }
}

impl PieceClause {
    /// The number of each piece that it lists.
    pub fn numbers(&self, b: &mut Builder) -> Vec<Int> {
        match &self.pieces {
            PieceChoice::Name(name) => vec![b.id_of(name)],
            PieceChoice::Names(names) => names.iter().map(|name| b.id_of(name)).collect(),
            PieceChoice::Number(number) => vec![number.clone()],
            PieceChoice::Numbers(numbers) => numbers.clone(),
        }
    }
}

ludemes! {
    /// Where a move starts: a site or a region, `(from)` if left out.
    ///
    /// Example: `(from (sites Occupied by:Mover) if:(is In (from) (sites Outer)))`
    #[form("from")]
    fn from(_b,
        on: Option<SiteType>,
        place: Option<SiteOrSites>,
        /// The level in a stack.
        #[label("level")] level: Option<Int>,
        /// Asked with `(from)` set to the site.
        #[label("if")] test: Option<Bool>,
    ) -> FromClause {
        Ok(FromClause { on, place, level, test, written: true })
    }

    /// Where a move ends: a site or a region, `(to)` if left out.
    ///
    /// Example: `(to if:(is Enemy (who at:(to))) (apply (remove (to))))`
    #[form("to")]
    fn to(_b,
        on: Option<SiteType>,
        place: Option<SiteOrSites>,
        /// The level in a stack.
        #[label("level")] level: Option<Int>,
        /// One move for each way that the piece may end up facing.
        rotations: Option<Rotations>,
        /// Asked with `(to)` set to the site.
        #[label("if")] test: Option<Bool>,
        /// What happens there, before the piece arrives.
        apply: Option<ApplyClause>,
    ) -> ToClause {
        Ok(ToClause { on, place, level, rotations: rotations.map(|rotations| rotations.0), test, apply })
    }

    /// The sites that a move passes over.
    ///
    /// Example: `(between (max 2) if:(is Enemy (who at:(between))) (apply (remove (between))))`
    #[form("between")]
    fn between(_b,
        /// How many sites a hop may cross before the hurdle.
        #[label("before")] before: Option<Int>,
        /// The length of a slide, or of a hurdle.
        range: Option<Range>,
        /// How many sites a hop may cross after the hurdle.
        #[label("after")] after: Option<Int>,
        /// Asked with `(between)` set to each site.
        #[label("if")] test: Option<Bool>,
        /// The piece that a slide leaves behind on each site.
        #[label("trail")] trail: Option<Int>,
        apply: Option<ApplyClause>,
    ) -> BetweenClause {
        Ok(BetweenClause { before, range, after, test, trail, apply })
    }

    /// A side effect of a move, worked out on the position before it.
    ///
    /// Example: `(apply if:(is Occupied (to)) (remove (to)))`
    #[form("apply")]
    fn apply(_b, #[label("if")] test: Option<Bool>, effect: Option<Moves>) -> ApplyClause {
        Ok(ApplyClause { test, effect })
    }

    /// The moves of an effect, if a condition holds.
    ///
    /// Example: `(apply if:(is Pending) (moveAgain))`
    #[form("apply")]
    fn apply_moves(b, #[label("if")] test: Option<Bool>, effect: Moves) -> Moves {
        Ok(ApplyClause { test, effect: Some(effect) }.guarded(b).unwrap_or_else(|| b.no_moves()))
    }

    /// The piece that a move puts down, or a choice of several, by name or by number.
    ///
    /// Example: `(piece (mover) state:1)`
    #[form("piece")]
    fn piece(b, pieces: PieceChoice, #[label("state")] state: Option<Int>) -> PieceClause {
        if state.is_some() {
            b.uses(crate::engine::Traits::ATTRIBUTES);
        }
        Ok(PieceClause { pieces, state })
    }
}
