//! One round of deepening at the root, and the line that it has found.

use tiny_sort::stable::sort_by;

use super::{Depth, Descent, Entry, Stop, Value, Window};
use crate::engine::{Played, Traits};
use crate::search::sandbox::choice_key;
use crate::search::{Budget, Halt, Meter};

impl Descent<'_, '_> {
    /// Searches each move, and keeps the best so far at the front. Gives its value, and whether no guess went into it.
    pub fn deepen(&mut self, order: &mut [usize], depth: Depth) -> Result<(Value, bool), Stop> {
        let mut window = if self.evaluation.is_some() { Window::OPEN } else { Window::RESULTS };
        let (mut best, mut values) = (Window::OPEN.low, vec![Window::OPEN.low; order.len()]);
        if depth == 1 && self.evaluation.is_some() {
            self.sort_if_turn_goes_on(order)?;
        }
        self.guesses = 0;
        for tried in 0..order.len() {
            let value = match tried {
                0 => self.value_of_move(self.root, order[0], depth - 1, window)?,
                _ => {
                    // A mistake at the root is played, so twice as many of its moves have the full depth.
                    let reduction = self.reduction(depth, tried / 2);
                    self.value_of_later_move((self.root, order[tried]), [depth - 1, reduction], window, true)?
                }
            };
            values[order[tried]] = value;
            if value > best {
                best = value;
                order[..=tried].rotate_right(1);
            }
            if window.narrow(true, value) {
                break;
            }
        }
        // Only the first round gives each move a value, and not a bound.
        if depth == 1 && self.evaluation.is_some() {
            sort_by(&mut order[1..], |&a, &b| values[b].total_cmp(&values[a]));
        }
        Ok((best, self.guesses == 0))
    }

    /// A move of the root, and the best replies that the table still has.
    pub fn line(mut self, first: usize, depth: u8) -> Played<Vec<usize>> {
        let mut line = vec![first];
        if depth < 2 || self.sandbox.cx.rules.has(Traits::CHANCE) {
            return Ok(line);
        }
        self.sandbox.meter = Meter::start(Budget::Depth(depth), &Halt::default());
        self.sandbox.return_to(&self.bookmarks[0]);
        self.shelf.play(&mut self.sandbox, self.root.choices, first)?;
        while line.len() < depth.into() {
            self.sandbox.skip_forced_moves()?;
            let key = self.loose_key().unwrap_or_else(|| choice_key(&self.sandbox.cx));
            let entry = self.table.get(key ^ self.salt).filter(|_| !self.sandbox.is_over());
            let Some(Entry { best, .. }) = entry.filter(|entry| entry.best < self.sandbox.surveyed()) else { break };
            self.sandbox.play_surveyed(best)?;
            line.push(best);
        }
        Ok(line)
    }
}
