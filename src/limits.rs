//! Every limit on a description. Each is well above what Ludii's library needs.

/// Bytes in one file.
pub const FILE_BYTES: usize = 1 << 20;
/// Bytes in a record, a trial or a file of scenarios.
pub const SCRIPT_BYTES: usize = 32 << 20;
/// Options chosen for one scenario.
pub const CHOSEN_OPTIONS: usize = 50;
/// Brackets inside one another, as written and after expansion.
pub const NESTING: usize = 200;
/// Terms made while expanding options, defines and ranges.
pub const EXPANDED_TERMS: usize = 4_000_000;
/// The distance between the ends of a range such as `2..5`.
pub const RANGE_SPAN: u32 = 1000;
/// Cells, vertices or edges of one board, each counted apart.
pub const SITES: usize = 50_000;
/// The distance of a vertex from the origin, along each axis.
pub const COORDINATE: f64 = 1e6;
/// Corners of a polygon that cuts or makes a graph.
pub const CORNERS: usize = 2000;
/// Geometric tests made by one graph generator or operator.
pub const GRAPH_STEPS: usize = 50_000_000;
/// Elements of all the graphs that are built on the way to one board.
pub const GRAPH_ELEMENTS: usize = 2_000_000;
/// The cubes of how many edges or cells meet at each vertex, summed. Tracing radials takes time in proportion.
pub const CROWDING: u64 = 100_000_000;
/// Diagnostics from reading or expanding one description. Later ones are dropped.
pub const DIAGNOSTICS: usize = 100;
/// Steps of work that the rules may take to list the moves of a position, or to apply one.
pub const WORK_PER_MOVE: i64 = 50_000_000;
/// Call stack used by rules that lead back to one another.
pub const RULE_STACK_BYTES: usize = 768 << 10;
/// Values in one remembered list, and pieces in all stacks together.
pub const STORED_ITEMS: usize = 100_000;
/// Actions in all the moves of one position.
pub const LISTED_ACTIONS: usize = 8_000_000;
/// Steps of work after which `check` gives up on one playout.
pub const WORK_PER_PLAYOUT: i64 = 20 * WORK_PER_MOVE;
/// Steps of work spent on other choices and other chance, to get past one move of a trial.
pub const WORK_PER_TRIAL_MOVE: i64 = 2 * WORK_PER_MOVE;
/// Players in a game.
pub const PLAYERS: usize = 16;
/// Sites in all hands together.
pub const HAND_SITES: usize = 10_000;
/// Dice in a game.
pub const DICE: usize = 100;
/// Faces of one die.
pub const FACES: usize = 1000;
/// Kinds of piece, with each owner's counted apart.
pub const PIECE_TYPES: usize = 2000;
/// Strides in all the shapes of one large piece.
pub const STRIDES: usize = 1000;
/// Tracks on a board.
pub const TRACKS: usize = 500;
/// Stops on all tracks together.
pub const TRACK_STOPS: usize = 100_000;
/// Stops times kinds of piece, where a track crosses itself and each is tallied.
pub const TRACK_TALLIES: usize = 1_000_000;
/// Parts of all named regions together.
pub const REGION_PARTS: usize = 20_000;
/// Rounds of working out named regions that use later ones.
pub const REGION_CHAIN: usize = 16;
/// Steps of work that the debugger spends on a rule that play did not reach.
pub const WORK_PER_SUPPOSITION: i64 = 1_000_000;
/// Steps of the rules that the debugger keeps for one question.
pub const RECORDED_STEPS: usize = 500_000;
/// Ids in a fixed action space.
pub const ACTIONS: usize = 1 << 22;
/// Steps of work spent on deriving one.
pub const ACTION_SPACE_WORK: i64 = 30_000_000;
/// Numbers in one observation.
pub const OBSERVATION: usize = 1 << 24;
/// Items of the graphics metadata that are read.
pub const GRAPHICS_ITEMS: usize = 2000;
/// The size of a picture, past which its symbols and coloured regions are left out.
pub const ORNAMENT_BYTES: usize = 8 << 20;
/// Games in the list of one match.
pub const SUBGAMES: usize = 64;
/// The moves of all the games of a match, past which it is drawn.
pub const MATCH_MOVES: u32 = 100_000;
/// Clauses in the translation of a puzzle.
pub const CLAUSES: usize = 6_000_000;
/// Threads of one study.
pub const THREADS: usize = 256;
/// The call stack of each thread that is started to load or play a game. Only what is used of it takes memory.
pub const STACK_BYTES: usize = 64 << 20;
