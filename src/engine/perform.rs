//! What each action does to the state.

use super::flags::RuntimeFlags;
use super::{Action, Cx, SeatField, Traits};
use crate::board::{Site, SiteType};
use crate::equipment::{Piece, Stop, TrackId};
use crate::limits;
use crate::state::{Circuit, Contents, Level, List, PieceAttributes, Register, Slot};

impl Cx<'_> {
    pub fn perform(&mut self, action: Action) {
        self.perform_inline(action);
    }

    /// For an action whose kind the caller knows, so that the rest is compiled away.
    #[inline(always)]
    pub fn perform_inline(&mut self, action: Action) {
        if !(self.is_observed() && self.observe(action)) {
            self.enact(action);
        }
    }

    /// Performs a stretch of the tape. Reading an action twice spares a copy, which stalls on one just written.
    pub(super) fn perform_actions(&mut self, tape: std::ops::Range<usize>) {
        for index in tape {
            if !(self.is_observed() && self.observe(self.list.tape[index])) {
                self.enact(self.list.tape[index]);
            }
        }
    }

    #[inline(always)]
    fn is_observed(&self) -> bool {
        self.logging || self.rules.has(Traits::FINAL_SITES | Traits::ROSTERS)
    }

    /// Says whether the action was carried out too.
    #[inline(always)]
    fn observe(&mut self, action: Action) -> bool {
        if self.logging {
            self.log_action(action);
        }
        if self.rules.has(Traits::FINAL_SITES) && !matches!(action, Action::Sow { .. } | Action::SetNext(_)) {
            self.note(action);
        }
        if self.rules.has(Traits::ROSTERS)
            && let Some([(from, _), (to, _)]) = action.ends()
        {
            self.enact_with_rosters(action, from, to);
            return true;
        }
        false
    }

    #[inline(never)]
    pub(super) fn enact_apart(&mut self, action: Action) {
        self.enact(action);
    }

    #[inline(always)]
    fn enact(&mut self, action: Action) {
        match action {
            Action::Move { from, to } => self.move_top(from, to, PieceAttributes::NONE),
            Action::Add { to, what, count, attributes } => self.add(to, what, count, attributes),
            Action::Remove { at, level } => self.remove(at, level),
            Action::Select { .. } | Action::Between(_) | Action::MadeBy(_) => {}
            Action::Sow { from, track, after, count, skips_own } => self.sow(from, track, after, count, skips_own),
            Action::SetNext(player) => {
                self.set(Register::Next, player.0);
                self.set(Register::NextChosen, 1);
            }
            Action::SetRegister(register, value) => self.state.registers[register] = value,
            Action::MoveWithAttributes { from, to, attributes } => self.move_top(from, to, attributes),
            Action::MoveLevel { from, to, from_level, to_level } => self.move_level(from, to, from_level, to_level),
            Action::MoveStack { from, to, to_level } => self.move_stack(from, to, to_level),
            Action::MoveMany { from, to, count } => self.move_many(from, to, count),
            Action::Copy { from, to } => self.copy(from, to),
            Action::Insert { to, level, what, state } => {
                self.stack_piece(to, level, self.fresh(what).with_attributes(PieceAttributes::state(state)), 1);
            }
            Action::RemoveLater { at } => {
                if let Some(deferred_captures) = self.rules.stores.deferred_captures {
                    self.append(deferred_captures, self.rules.layout.site(at).0);
                }
            }
            Action::Promote { at, what } => self.promote(at, what),
            Action::SetCount { at, what, count } => self.set_count(at, what, count),
            Action::Assign { at, value } => self.assign(at, value),
            Action::SetAttributes { at, level, attributes } => {
                self.state.pieces.update(at, level, |piece| piece.with_attributes(attributes))
            }
            Action::SetSeat(player, field, value) => self.state.update_seat(player, |seat| match field {
                SeatField::Score => seat.score = value,
                SeatField::Value => seat.value = value,
                SeatField::Amount => seat.amount = value,
                SeatField::Team => seat.team = value,
            }),
            Action::AddScore(player, points) => {
                self.state.update_seat(player, |seat| seat.score = seat.score.wrapping_add(points));
            }
            Action::Trigger(player) => self.state.flag_player(Register::Triggered, player, true),
            Action::Swap(a, b) => {
                if [a, b].into_iter().all(|player| self.equipment().all_players().contains(player)) {
                    self.state.registers.swap_seats(a, b);
                }
            }
            Action::SetVariable(variable, value) => *self.state.variable_mut(variable) = value,
            Action::Remember(list, value) => self.append(list, value),
            Action::RememberOnce(list, value) => self.append_once(list, value),
            Action::Forget(list, value) => {
                let list = self.state.list_mut(list);
                list.iter().position(|&held| held == value).map(|index| list.remove(index));
            }

            Action::SetDie { die, face } => self.turn_die(die.into(), face.into()),
            Action::UseDie { die } => self.set_die_value(die.into(), 0),
            Action::Then(then) => self.run_then(then),
            Action::Custom(id, arguments) => self.rules.custom_actions[id.0 as usize](self, arguments),
        }
        if self.has_flag(RuntimeFlags::DICE)
            && let Some([(from, _), (to, _)]) = action.ends()
        {
            self.note_change(from.max(to));
        }
    }

    #[cold]
    fn assign(&mut self, at: Slot, value: Option<Piece>) {
        self.state.pieces.put(at, Contents::of_value(value));
    }

    #[cold]
    fn log_action(&mut self, action: Action) {
        if !matches!(action, Action::Then(_)) {
            self.log.push(action);
        }
    }

    /// Keeps the record of where the latest action took place.
    fn note(&mut self, action: Action) {
        match action {
            Action::SetDie { die, .. } | Action::UseDie { die } => {
                let site = self.equipment().dice[usize::from(die)].site;
                self.touch([(site, Level(0)); 2]);
            }
            _ => {
                if let Some(ends) = action.ends() {
                    self.touch(ends.map(|(slot, level)| (self.rules.layout.site(slot), level)));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, [from, to]: [(Site, Level); 2]) {
        if self.has_flag(RuntimeFlags::TRAILS)
            && let Some([froms, tos]) = self.rules.stores.touched
        {
            self.append_once(froms, from.0.0);
            self.append_once(tos, to.0.0);
        }
        self.set_site(Register::TouchedFrom, from.0);
        self.set_site(Register::TouchedTo, to.0);
        self.set(Register::TouchedLevelFrom, from.1.0);
        self.set(Register::TouchedLevelTo, to.1.0);
    }

    pub fn append(&mut self, list: List, value: i32) {
        if self.state.list(list).len() >= limits::STORED_ITEMS {
            return self.fault(&self.rules.origin, "the rules remember too many values");
        }
        self.state.list_mut(list).push(value);
    }

    pub(super) fn append_once(&mut self, list: List, value: i32) {
        if !self.state.list(list).contains(&value) {
            self.append(list, value);
        }
    }

    #[inline(always)]
    fn fresh(&self, what: Piece) -> Contents {
        Contents::single(what, self.equipment().piece(what).owner)
    }

    #[inline(always)]
    fn piled(&self, held: i32, added: i32) -> i32 {
        if self.rules.has(Traits::COUNTS) { held.saturating_add(added) } else { 1 }
    }

    /// A quick [`Self::add`] to a stack. Says whether it applied.
    #[inline(always)]
    pub(super) fn stack_plainly(&mut self, to: Slot, what: Piece) -> bool {
        let is_plain = !self.has_stale_attributes()
            && !self.tracks_progress()
            && self.state.pieces.stacks_fewer_than(limits::STORED_ITEMS);
        if is_plain {
            self.state.pieces.insert(to, Level::TOP, self.fresh(what));
        }
        is_plain
    }

    fn stack_piece(&mut self, to: Slot, level: Level, piece: Contents, tally: i32) {
        if !self.state.pieces.stacks_fewer_than(limits::STORED_ITEMS) {
            return self.fault(&self.rules.origin, "the stacks hold too many pieces");
        }
        self.state.pieces.insert(to, level, piece);
        if self.tracks_progress() {
            self.note_arrival(piece.what, to, tally);
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, to: Slot, what: Piece, count: i32, attributes: PieceAttributes) {
        let is_simple = count == 1
            && attributes == PieceAttributes::NONE
            && what != Piece::NONE
            && !self.has_flag(RuntimeFlags::SITE_EXTRAS);
        if !(is_simple && self.state.pieces.place_on_empty(to, self.fresh(what))) {
            self.add_carefully(to, what, count, attributes);
        }
    }

    fn add_carefully(&mut self, to: Slot, what: Piece, count: i32, attributes: PieceAttributes) {
        if self.state.pieces.is_stacking() {
            let attributes = if attributes == PieceAttributes::NONE { self.stale_attributes(to) } else { attributes };
            // Ludii tallies a piece twice when it is added to a stack.
            return self.stack_piece(
                to,
                Level::TOP,
                self.fresh(what).with_attributes(attributes),
                count.saturating_mul(2),
            );
        }
        let held = self.state.pieces.top(to);
        let pile = if held.what == Piece::NONE {
            let count = if self.rules.has(Traits::COUNTS) { count.max(0) } else { (what != Piece::NONE).into() };
            held.with_piece(what, self.equipment().piece(what).owner).with_count(count)
        } else {
            held.with_count(self.piled(held.count, count).max(0))
        };
        self.state.pieces.put(to, pile.with_attributes(attributes));
        if self.rules.has(Traits::LARGE_PIECES) && held.what == Piece::NONE {
            self.cover(what, to, attributes.state, 1);
            self.note_domino_added(what, to, attributes.state);
        }
        if self.tracks_progress() {
            self.note_arrival(what, to, count);
        }
    }

    #[inline]
    fn remove(&mut self, at: Slot, level: Level) {
        let removed = if self.state.pieces.is_stacking() {
            let level = Level(level.0.min(self.state.pieces.top(at).count - 1));
            self.lift(at, level).unwrap_or_default()
        } else {
            let pile = self.state.pieces.top(at);
            self.state.pieces.put(at, Contents::EMPTY);
            pile
        };
        if self.tracks_progress() && removed.what != Piece::NONE {
            self.note_removal(removed.what, at);
        }
    }

    #[inline(always)]
    pub(super) fn move_top(&mut self, from: Slot, to: Slot, attributes: PieceAttributes) {
        if self.state.pieces.is_stacking() {
            return self.move_level(from, to, Level::TOP, Level::TOP);
        }
        let is_simple = attributes == PieceAttributes::NONE && !self.has_flag(RuntimeFlags::SITE_EXTRAS);
        if !(is_simple && self.state.pieces.shift_to_empty(from, to, &self.rules.equipment)) {
            self.move_carefully(from, to, attributes);
        }
    }

    fn move_carefully(&mut self, from: Slot, to: Slot, attributes: PieceAttributes) {
        let source = self.state.pieces.top(from);
        if source.what == Piece::NONE && source.is_empty() {
            return;
        }
        self.take_one(from, source);
        if self.has_flag(RuntimeFlags::SITE_EXTRAS) {
            self.land_with_extras(from, to, source, attributes);
        } else {
            self.land(to, source, attributes);
        }
    }

    /// Takes a piece off the pile that a site holds. The last one takes the attributes with it.
    #[inline(always)]
    fn take_one(&mut self, at: Slot, pile: Contents) {
        match pile.count {
            2.. => self.state.pieces.put_alike(at, pile.with_count(pile.count - 1)),
            1 => self.state.pieces.put(at, Contents::EMPTY),
            _ => self.state.pieces.put(at, pile.with_count(0)),
        }
    }

    /// Puts down one piece of the pile `source`. It joins a pile of its own kind, and replaces anything else.
    #[inline(always)]
    fn land(&mut self, to: Slot, source: Contents, attributes: PieceAttributes) {
        let target = self.state.pieces.top(to);
        let joins = target.what == source.what && target.count > 0;
        let (owner, count) = if joins {
            (target.who(), self.piled(target.count, 1))
        } else {
            (self.equipment().piece(source.what).owner, 1)
        };
        let mut pile = source.with_piece(source.what, owner).with_count(count);
        // A bare count has no state to bring.
        if source.what == Piece::NONE {
            pile.state = target.state;
        }
        match joins {
            true => self.state.pieces.put_alike(to, pile.with_attributes(attributes)),
            false => self.state.pieces.put(to, pile.with_attributes(attributes)),
        }
    }

    /// The same, with all that follows a piece from site to site: its footprint, its hidden mask and its progress on tracks.
    #[inline(never)]
    fn land_with_extras(&mut self, from: Slot, to: Slot, source: Contents, attributes: PieceAttributes) {
        let is_large = self.equipment().piece(source.what).is_large();
        // The old cells are freed first, since the piece may land on one of them.
        if is_large && source.count == 1 {
            self.cover(source.what, from, source.state, 0);
        }
        self.land(to, source, attributes);
        if is_large {
            self.cover(source.what, to, attributes.state, 1);
        }
        self.note_domino_moved(source.what, to, attributes.state);
        self.carry_hidden_mask(from, to);
        if self.tracks_progress() && source.what != Piece::NONE {
            self.note_advance(source.what, from, to, 1);
        }
    }

    /// Gives a count to the cells under a large piece.
    #[cold]
    fn cover(&mut self, piece: Piece, at: Slot, state: i32, count: i32) {
        let (layout, equipment) = (&self.rules.layout, self.equipment());
        let Some(cells) = layout.find_space(SiteType::Cell).filter(|_| equipment.piece(piece).is_large()) else {
            return;
        };
        let site = layout.site(at);
        if cells.is_on_board(site) {
            for slot in equipment.footprint(piece, site, state).iter().map(|&site| cells.slot(site)) {
                self.state.pieces.put(slot, self.state.pieces.top(slot).with_count(count));
            }
        }
    }

    fn carry_hidden_mask(&mut self, from: Slot, to: Slot) {
        if !(self.state.hidden_masks().contains_key(&(from, 0)) || self.state.hidden_masks().contains_key(&(to, 0))) {
            return;
        }
        let vacated = self.state.pieces.top(from).what == Piece::NONE;
        let hidden_masks = self.state.hidden_masks_mut();
        match if vacated { hidden_masks.remove(&(from, 0)) } else { hidden_masks.get(&(from, 0)).copied() } {
            Some(mask) => hidden_masks.insert((to, 0), mask),
            None => hidden_masks.remove(&(to, 0)),
        };
    }

    #[inline(never)]
    fn move_level(&mut self, from: Slot, to: Slot, from_level: Level, to_level: Level) {
        let top = self.state.pieces.top(from);
        // A piece that is taken by its level keeps its attributes, but leaves stale ones behind.
        let is_bare = from_level.0 == top.count - 1 && (top.state, top.value, top.rotation) == (0, 0, 0);
        let piece = if from_level.is_top() { self.fresh(top.what) } else { top.with_count(1) };
        let is_simple = (from_level.is_top() || is_bare) && to_level.is_top() && !self.has_stale_attributes();
        if !(is_simple && self.state.pieces.shift_top(from, to, piece)) {
            self.move_level_carefully(from, to, from_level, to_level);
        } else if self.tracks_progress() {
            self.note_advance(piece.what, from, to, 1);
        }
    }

    #[inline(never)]
    fn move_level_carefully(&mut self, from: Slot, to: Slot, from_level: Level, to_level: Level) {
        if !self.state.pieces.is_stacking() {
            return self.move_top(from, to, PieceAttributes::NONE);
        }
        if from == to {
            return;
        }
        let Some(piece) = self.lift(from, from_level) else { return };
        let piece = match (from_level.is_top(), to_level.is_top()) {
            (false, true) => piece,
            (true, true) => self.fresh(piece.what).with_attributes(self.stale_attributes(to)),
            (_, false) => self.fresh(piece.what),
        };
        self.state.pieces.insert(to, to_level, piece);
        if self.tracks_progress() {
            self.note_advance(piece.what, from, to, 1);
        }
    }

    fn move_stack(&mut self, from: Slot, to: Slot, to_level: Level) {
        self.clear_stale_attributes(from, 0..i32::MAX);
        while from != to
            && let Some(piece) = self.state.pieces.take(from, Level(0))
        {
            self.state.pieces.insert(to, to_level, if to_level.is_top() { piece } else { self.fresh(piece.what) });
        }
    }

    fn move_many(&mut self, from: Slot, to: Slot, count: i32) {
        let source = self.state.pieces.top(from);
        if self.state.pieces.is_stacking() {
            let lowest = source.count.saturating_sub(count);
            self.clear_stale_attributes(from, lowest..source.count);
            for _ in 0..if lowest < 0 { 0 } else { count } {
                if let Some(piece) = self.state.pieces.take(from, Level(lowest)) {
                    self.state.pieces.insert(to, Level::TOP, piece);
                }
            }
            return;
        }
        let left = source.count.saturating_sub(count);
        self.state.pieces.put(from, if left <= 0 { Contents::EMPTY } else { source.with_count(self.piled(0, left)) });
        let target = self.state.pieces.top(to);
        if target.is_empty() {
            let owner = self.equipment().piece(source.what).owner;
            self.state.pieces.put(to, target.with_piece(source.what, owner).with_count(self.piled(0, count.max(0))));
        } else if target.what == source.what {
            match self.piled(target.count, count) {
                joined @ 1.. => self.state.pieces.put_alike(to, target.with_count(joined)),
                _ => self.state.pieces.put(to, target.with_count(0)),
            }
            self.relist(to, source.what);
        }
        if self.tracks_progress() && source.what != Piece::NONE {
            self.note_advance(source.what, from, to, count);
        }
    }

    fn copy(&mut self, from: Slot, to: Slot) {
        let Contents { what, count, .. } = self.state.pieces.top(from);
        if self.state.pieces.is_stacking() {
            // The piece itself goes, with its attributes, and a new one takes its place.
            self.move_level(from, to, Level(count - 1), Level::TOP);
            self.stack_piece(from, Level::TOP, self.fresh(what), 0);
        } else {
            self.move_top(from, to, PieceAttributes::NONE);
            self.state.pieces.put(from, self.state.pieces.top(to).with_count(count));
        }
    }

    /// The holes are sites of the board's default type, and the track is long enough or loops.
    fn sow(&mut self, from: Slot, track: TrackId, after: Stop, count: i32, skips_own: bool) {
        let (holes, seeds) = (self.equipment().tracks[track.index()].sites.as_slice(), self.state.pieces.top(from));
        let (mut stop, mut left, origin) = (after.index(), seeds.count, Site(from.0 as i32));
        let (seed, mut kept) = (self.fresh(seeds.what), seeds);
        let mut sower = self.state.pieces.sower(seed);
        let next = |stop: usize| if stop + 1 < holes.len() { stop + 1 } else { 0 };
        for _ in 0..count {
            stop = next(stop);
            if skips_own && holes[stop] == origin {
                stop = next(stop);
            }
            if holes[stop] != origin && left > 0 {
                left -= 1;
                sower.drop_at(Slot(holes[stop].0 as u32));
            } else if left == 1 {
                // The last seed leaves its hole empty, and comes back to it as its usual owner's.
                kept = seeds.with_piece(seed.what, seed.who());
            }
        }
        sower.finish();
        if left != seeds.count {
            self.state.pieces.put(from, if left == 0 { Contents::EMPTY } else { kept.with_count(left) });
        }
        self.touch([(origin, Level(0)), (holes[stop], Level(0))]);
    }

    /// A quick [`Action::Sow`] of all but `kept` seeds, which returns the last hole if it applies.
    #[inline(always)]
    pub fn sow_part_way(&mut self, circuit: &Circuit, from: Site, kept: i32, skipped: u64) -> Option<Site> {
        let from = Some(Slot(from.0 as u32)).filter(|_| !self.logging)?;
        let seed = self.fresh(self.state.pieces.top(from).what);
        let last = Site(self.state.pieces.sow_part_way(circuit, from, seed, kept, skipped)?.0 as i32);
        self.touch([(Site(from.0 as i32), Level(0)), (last, Level(0))]);
        Some(last)
    }

    fn promote(&mut self, at: Slot, what: Piece) {
        if self.state.pieces.is_stacking() {
            self.lift(at, Level::TOP);
            return self.stack_piece(at, Level::TOP, self.fresh(what), 0);
        }
        let was_empty = self.state.pieces.top(at).what == Piece::NONE;
        let owner = self.equipment().piece(if was_empty { Piece::NONE } else { what }).owner;
        self.state.pieces.put(at, Contents::single(what, owner));
    }

    fn set_count(&mut self, at: Slot, what: Piece, count: i32) {
        if count <= 0 {
            return self.remove(at, Level::TOP);
        }
        let count = if self.state.pieces.is_stacking() { 1 } else { count };
        self.state.pieces.update(at, Level::TOP, |pile| pile.with_piece(what, pile.who()).with_count(count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::state::Chance;

    #[test]
    fn the_quick_move_of_a_level_gives_the_state_that_the_plain_one_does() {
        let text = r#"(game "G" (players 2) (equipment {(board (square 3) (track "Track" {0 1 2 1 3})) (piece "Disc" Each)})
            (rules (start {(place Stack "Disc1" 0 count:3) (place Stack "Disc2" 1 count:3) (place Stack "Disc1" 2 state:1)})
                (play (move (from (sites Occupied by:Mover)) (to (trackSite Move steps:1)))) (end (if (is Full) (result Mover Win)))))"#;
        let (game, mut chance) = (Game::from_text(text).unwrap(), Chance::seeded(1));
        let [mut quick, mut plain] = [(); 2].map(|()| Cx::begin(game.rules(), Chance::seeded(0)).unwrap());
        for step in 0..3_000 {
            let [from, to] = [(); 2].map(|()| Slot(chance.pick(4) as u32));
            let [from_level, to_level] = [4, 2].map(|levels| Level(chance.pick(levels) as i32 - 1));
            quick.move_level(from, to, from_level, to_level);
            plain.move_level_carefully(from, to, from_level, to_level);
            assert_eq!(quick.state, plain.state);
            if step % 10 == 9 {
                [&mut quick, &mut plain].into_iter().for_each(|cx| cx.restart().unwrap());
            }
        }
    }
}
