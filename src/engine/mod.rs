//! The runtime: lists moves, applies them and passes the turn. It runs closures, and knows no ludeme.

mod action;
mod apply;
mod candidates;
#[allow(unsafe_code, reason = "a handle keeps the address of its closure")]
mod closure;
mod compat;
mod connectivity;
mod context;
mod dice;
mod dominoes;
mod driver;
mod flags;
mod label;
mod materialise;
mod memos;
mod move_list;
mod numbered;
mod outcome;
mod perform;
mod phases;
mod playout;
mod recursion;
mod repetition;
mod rules;
mod speculation;
mod steps;
mod template;
mod track_progress;
mod turn;

pub use action::{Action, CustomId, CustomKind, SeatField};
pub use closure::{Eval, Generate, Narrow, Operand};
pub use connectivity::{Forest, Terrain};
pub use context::{Cx, Position};
pub use driver::Played;
pub use flags::RuntimeFlags;
pub use label::Label;
pub use materialise::Wanted;
pub use memos::{MemoId, MemoKey};
pub use move_list::{Mark, Move, MoveKind, MoveList, OwnedMove, ThenId};
pub use repetition::Repetition;
pub use rules::{EndRule, NextPhase, Phase, Playout, Rules, Traits};
pub use speculation::Guess;
pub use steps::Drawn;
pub use template::{Direct, FastPath, Make, MoveTemplate, PrimitiveAction, Route, TemplateId, Wrapper};
pub use turn::{LengthLimit, MOVE_LIMIT, TURN_LIMIT};
