//! The runtime: lists moves, applies them and passes the turn. It runs closures, and knows no ludeme.

mod action;
mod apply;
mod context;
mod dominoes;
mod driver;
mod maker;
mod move_list;
mod offers;
mod outcome;
mod perform;
mod playout;
mod repetition;
mod residue;
mod rules;
mod track_progress;
mod turn;

pub use action::{Action, CustomId, SeatField};
pub use context::{Cx, Eval, Position};
pub use driver::Played;
pub use maker::{Deed, Direct, Make, Maker, MakerId, Wrapper};
pub use move_list::{Draft, Mark, Move, MoveKind, MoveList, OwnedMove, ThenId};
pub use offers::{Plan, Shape};
pub use repetition::Repetition;
pub use rules::{CustomAction, Meta, NextPhase, Phase, PieceRules, Rules, Stores, Traits, Veto};
pub use turn::{MOVE_LIMIT, TURN_LIMIT};
