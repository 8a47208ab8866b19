//! What the pieces of a game are seen to do in a few random moves.

use crate::board::Relation;
use crate::engine::{Cx, Played, Rules};
use crate::state::{Chance, Plane};

const SAMPLED_POSITIONS: usize = 200;
/// A piece that cannot move is still worth this many moves.
const PRESENCE: f32 = 0.5;
/// A board is filling up if one move in so many adds to it, and hardly any takes from it.
const MOVES_A_PLACING: u32 = 5;
const PLACINGS_A_REMOVAL: u32 = 15;

/// For one name of a piece, over some positions.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    pub moves: f32,
    pub pieces: f32,
}

impl Activity {
    pub fn rate(self) -> f32 {
        PRESENCE + self.moves / self.pieces.max(1.0)
    }
}

#[derive(Default)]
pub struct Habits {
    /// By the first kind of piece with each name.
    pub activities: Vec<Activity>,
    steps_diagonally: bool,
    moves: u32,
    /// The moves after which more sites of the board were occupied, and fewer.
    placings: u32,
    removals: u32,
}

impl Habits {
    /// It stops early once `is_late`.
    pub fn of(rules: &Rules, namesakes: &[usize], is_late: impl Fn() -> bool) -> Self {
        let mut habits = Self { activities: vec![Activity::default(); namesakes.len()], ..Self::default() };
        // A fault is left for play to find.
        habits.watch(rules, namesakes, is_late).ok();
        habits
    }

    fn watch(&mut self, rules: &Rules, namesakes: &[usize], is_late: impl Fn() -> bool) -> Played<()> {
        let (mut cx, space) = (Cx::begin(rules, Chance::seeded(0))?, rules.layout.own_space());
        let on_board = |cx: &Cx<'_>, plane| {
            let mut sites = cx.state.pieces.plane(plane, space);
            sites.retain(|site| space.is_on_board(site));
            sites
        };
        for _ in (0..SAMPLED_POSITIONS).take_while(|_| !is_late()) {
            if cx.state.is_over() {
                cx.restart()?;
            }
            let Some(last) = cx.legal_moves()?.len().checked_sub(1) else { break };
            let own = on_board(&cx, Plane::owner(cx.mover()));
            let name = |site| namesakes.get(cx.top(space, site).what.index()).copied().unwrap_or(0);
            for head in cx.list.all().iter().filter(|head| own.contains(head.from)) {
                self.activities[name(head.from)].moves += 1.0;
                self.steps_diagonally |=
                    rules.equipment.board().related(head.from, Relation::Diagonal).contains(&head.to);
            }
            own.iter().for_each(|site| self.activities[name(site)].pieces += 1.0);
            let (chosen, before) = (cx.chance.fair(last + 1), on_board(&cx, Plane::OCCUPIED).len());
            cx.play_listed(cx.list.get(chosen))?;
            let after = on_board(&cx, Plane::OCCUPIED).len();
            self.moves += 1;
            self.placings += u32::from(after > before);
            self.removals += u32::from(after < before);
        }
        Ok(())
    }

    pub fn mean_rate(&self) -> f32 {
        let sum =
            |sum: Activity, one: &Activity| Activity { moves: sum.moves + one.moves, pieces: sum.pieces + one.pieces };
        self.activities.iter().fold(Activity::default(), sum).rate()
    }

    /// The rate of moves of the piece that is most numerous on the board.
    pub fn commonest_rate(&self) -> f32 {
        self.activities.iter().max_by(|a, b| a.pieces.total_cmp(&b.pieces)).copied().unwrap_or_default().rate()
    }

    /// Which sites are next to each other, as far as these pieces are concerned.
    pub fn relation(&self) -> Relation {
        if self.steps_diagonally { Relation::All } else { Relation::Orthogonal }
    }

    /// Whether more pieces leave the board than join it.
    pub fn thin_the_board(&self) -> bool {
        self.removals > self.placings
    }

    /// Whether pieces keep joining the board, and hardly any leave it.
    pub fn fill_the_board(&self) -> bool {
        MOVES_A_PLACING * self.placings > self.moves && self.placings > PLACINGS_A_REMOVAL * self.removals
    }
}
