//! Ludii's bugs that reach as deep as the state.

pub(super) mod rosters;
mod stale_stack_attributes;
