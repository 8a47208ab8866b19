//! The runtime: lists moves, applies them and passes the turn. It runs closures, and knows no ludeme.

mod action;
mod apply;
mod chores;
mod closure;
mod context;
mod dominoes;
mod driver;
mod forest;
mod label;
mod maker;
mod making;
mod move_list;
mod offers;
mod outcome;
mod perform;
mod playout;
mod repetition;
mod residue;
mod rules;
mod steps;
mod track_progress;
mod turn;

pub use action::{Action, CustomId, SeatField};
pub use chores::Chores;
pub use closure::{Eval, Narrow, Plan};
pub use context::{Cx, Position};
pub use driver::Played;
pub use forest::{Forest, Terrain};
pub use label::Label;
pub use maker::{Deed, Direct, InTurn, Make, Maker, MakerId, Route, Shortcut, Wrapper};
pub use making::Wanted;
pub use move_list::{Mark, Move, MoveKind, MoveList, OwnedMove, ThenId};
pub use repetition::Repetition;
pub use rules::{EndRule, NextPhase, Phase, PieceRules, Playout, Rules, Traits};
pub use steps::Drawn;
pub use turn::{LengthLimit, MOVE_LIMIT, TURN_LIMIT};
