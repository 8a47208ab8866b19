//! Every limit on a description. Each is well above what Ludii's library needs.

/// Bytes in one file.
pub const FILE_BYTES: usize = 8 << 20;
/// Brackets inside one another, as written and after expansion.
pub const NESTING: usize = 200;
/// Terms made while expanding options, defines and ranges.
pub const EXPANDED_TERMS: usize = 4_000_000;
/// The distance between the ends of a range such as `2..5`.
pub const RANGE_SPAN: u32 = 1000;
