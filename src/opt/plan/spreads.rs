//! Where the moves of a primitive can go, and how one of them is made, for those that allow it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::engine::{PrimitiveAction, Traits};
use crate::ir::{
    Add, Bool, Carry, Comparison, Direct, Directions, Effect, Gaps, Hop, Identity, Int, Leap, Listing, Make, Moves,
    MovesOp, Reads, Region, Remove, Select, Shoot, SiteOrSites, Slide, SlideRule, Step, Transfer,
};
use crate::opt::Optimiser;
use crate::state::{Register, Space};

/// By the identity of the moves, which the entry keeps alive.
pub type Spreads = FxHashMap<Identity, (Moves, Option<Rc<(Spread, Make)>>)>;

pub enum Spread {
    /// To the sites of a region that pass a test, asked with the register set to each.
    Sites(Region, Register, Bool),
    /// From each site of one region to the sites of another, which is worked out with `(from)` set.
    Pairs {
        from: Region,
        to: Region,
        test: Bool,
    },
    Walk(Walk),
}

/// Moves along the board's directions.
pub struct Walk {
    pub space: Space,
    pub from: Int,
    pub directions: Directions,
    pub gait: Gait,
    /// A decision that moves one piece and does nothing else.
    pub is_plain: bool,
}

#[derive(PartialEq)]
pub enum Gait {
    /// To a neighbour that passes, as `(to)`.
    Step(Bool),
    /// Over a neighbour that passes as `(between)`, to the next site if it passes as `(to)`.
    Hop { over: Bool, land: Bool },
    /// Along sites that are `open` as `(to)`, over one that passes as `(between)`, and on to an open site, or else
    /// onto the first that is not, if it passes `stop`.
    FarHop { over: Bool, open: Bool, stop: Option<Bool>, gaps: Gaps },
    /// From `min` to `max` sites, while they pass `go` as the register, or onto one that passes `stop` as `(to)`.
    Slide { min: usize, max: usize, go: (Register, Bool), stop: Option<Bool> },
}

/// A spread, and how a playout can make one of its moves without listing it.
type Found = Option<(Spread, Option<Direct>)>;

fn walk(carry: Carry, from: &Int, directions: &Directions, gait: Gait, is_plain: bool) -> Spread {
    Spread::Walk(Walk { space: carry.space, from: from.clone(), directions: directions.clone(), gait, is_plain })
}

impl Optimiser<'_> {
    pub(super) fn spread(&mut self, moves: &Moves) -> Option<Rc<(Spread, Make)>> {
        let identity = moves.erased().identity();
        if let Some((_, known)) = self.spreads.get(&identity) {
            return known.clone();
        }
        let found = match moves.op() {
            MovesOp::Add(add) => self.of_add(add),
            MovesOp::Remove(remove) => self.of_remove(remove),
            MovesOp::Select(select) => self.of_select(select),
            MovesOp::Step(step) => self.of_step(step),
            MovesOp::Leap(leap) => self.of_leap(leap),
            MovesOp::Hop(hop) => self.of_hop(hop),
            MovesOp::Slide(slide) => self.of_slide(slide),
            MovesOp::Shoot(shoot) => self.of_shoot(shoot),
            MovesOp::Transfer(transfer) => self.of_transfer(transfer),
            _ => None,
        };
        let accept = if let MovesOp::Slide(slide) = moves.op() { slide.rule.accept.clone() } else { None };
        let make = Make { test: accept.map(|test| (Register::To, test)), ..Listing::To(moves.clone()).into() };
        let found = found.map(|(spread, direct)| Rc::new((spread, Make { direct, ..make })));
        self.spreads.insert(identity, (moves.clone(), found.clone()));
        found
    }

    /// None unless the move is a decision on the board's own type of site, in a game that notes no more about it.
    pub(super) fn direct(
        &self,
        primitive: PrimitiveAction,
        decision: bool,
        spaces: &[Space],
        effect: &Option<Effect>,
    ) -> Option<Direct> {
        let stacks = if let PrimitiveAction::Select { .. } = primitive { Traits::STACKING } else { Traits::empty() };
        let is_usual = spaces.iter().all(|space| space.is_default()) && !self.has(stacks | Traits::BETWEEN);
        (decision && is_usual).then(|| Direct { primitive, space: spaces[0], effect: effect.clone() })
    }

    fn direct_move(&self, carry: Carry, effect: &Option<Effect>) -> Option<Direct> {
        self.direct(PrimitiveAction::Move, carry.decision && !carry.whole_stack, &[carry.space], effect)
    }

    fn of_add(&mut self, add: &Add) -> Found {
        let ([what], SiteOrSites::Sites(region)) = (add.pieces.as_slice(), &add.place) else { return None };
        let is_fixed = |number: &Int| !number.reads().intersects(Reads::ITERATORS | Reads::EFFECTS);
        (!add.has_large && add.count.iter().chain([what]).all(is_fixed) && !add.sees_earlier_sites()).then_some(())?;
        let exists = |number: i32| self.b.equipment().piece_numbered(number).is_some();
        let primitive = match what.as_constant() {
            Some(number) => exists(number).then_some(PrimitiveAction::Add(Register::Zero, number)),
            None => (what.is(Register::Mover) && exists(self.b.players() as i32))
                .then_some(PrimitiveAction::Add(Register::Mover, 0)),
        };
        let mut test = add.test.clone();
        if primitive.is_none() {
            let none = self.b.constant(-1);
            let is_piece = self.b.compare(Comparison::Unequal, what.clone(), none);
            test = self.b.all(vec![is_piece, test]);
        }
        if let Some(count) = &add.count {
            let none = self.b.constant(0);
            let is_any = self.b.compare(Comparison::Greater, count.clone(), none);
            test = self.b.all(vec![is_any, test]);
        }
        let is_plain = [&add.state, &add.level, &add.count].iter().all(|part| part.is_none()) && add.effect.is_none();
        let primitive = primitive.filter(|_| is_plain);
        let direct = primitive.and_then(|primitive| self.direct(primitive, add.decision, &[add.space], &None));
        Some((Spread::Sites(region.clone(), Register::To, test), direct))
    }

    fn of_remove(&mut self, remove: &Remove) -> Found {
        let (SiteOrSites::Sites(region), None, None) = (&remove.place, &remove.level, &remove.count) else {
            return None;
        };
        let site = self.b.read(Register::To);
        let direct = self
            .direct(PrimitiveAction::Remove, remove.decision, &[remove.space], &None)
            .filter(|_| !remove.is_deferred);
        Some((Spread::Sites(region.clone(), Register::To, self.b.is_occupied(remove.space, site)), direct))
    }

    fn of_select(&mut self, select: &Select) -> Found {
        let (starts, reads) = (select.starts.clone(), select.start_test.reads());
        let spread = match &select.ends {
            _ if select.levels.iter().any(Option::is_some) || reads.contains(Reads::FROM | Reads::TO) => return None,
            None => Spread::Sites(
                starts,
                if reads.contains(Reads::TO) { Register::To } else { Register::From },
                select.start_test.clone(),
            ),
            Some((ends, _)) if (reads | ends.reads()).contains(Reads::TO) => return None,
            Some((ends, test)) => Spread::Pairs {
                from: self.filter(starts, Register::From, &select.start_test),
                to: ends.clone(),
                test: test.clone(),
            },
        };
        Some((
            spread,
            self.direct(
                PrimitiveAction::Select { pair: select.ends.is_some() },
                select.decision,
                &select.spaces,
                &None,
            ),
        ))
    }

    fn of_step(&mut self, step: &Step) -> Found {
        let Step { carry, start, start_test: None, level: None, directions, end_test, effect } = step else {
            return None;
        };
        let is_plain = carry.decision && !carry.whole_stack && effect.is_none();
        // A step takes the top of a stack by its level, with its attributes. A direct move would lose both.
        let needs_level = self.has(Traits::STACKING) && self.has(Traits::ATTRIBUTES | Traits::LAST_LEVELS);
        let direct = self.direct_move(*carry, effect).filter(|_| !needs_level);
        Some((walk(*carry, start, directions, Gait::Step(end_test.clone()), is_plain), direct))
    }

    fn of_leap(&mut self, leap: &Leap) -> Found {
        let Leap { carry, start, start_test: None, forward: None, ends, end_test, effect } = leap else { return None };
        (start.is(Register::From) || !start.reads().intersects(Reads::FROM | Reads::TO | Reads::EFFECTS))
            .then_some(())?;
        let pairs = Spread::Pairs { from: self.b.only(start.clone()), to: ends.clone(), test: end_test.clone() };
        Some((pairs, self.direct_move(*carry, effect)))
    }

    fn of_hop(&mut self, hop: &Hop) -> Found {
        let Hop { carry, start, start_test: None, directions, is_hurdle: Some(over), .. } = hop else { return None };
        let gap = |gap: &Option<Int>| gap.as_ref().map_or(Some(0), |gap| usize::try_from(gap.as_constant()?).ok());
        let further = match &hop.range {
            Some(range) if range.min.as_constant()? == 1 => {
                usize::try_from(range.max.as_constant()?.checked_sub(1)?).ok()?
            }
            Some(_) => return None,
            None => 0,
        };
        let gaps = Gaps { before: gap(&hop.before)?, further, after: gap(&hop.after)? };
        let (over, open) = (over.clone(), hop.is_open.clone());
        let gait = match hop.is_stop.clone() {
            None if gaps == Gaps::default() => Gait::Hop { over, land: open },
            stop => Gait::FarHop { over, open, stop, gaps },
        };
        let direct = match (hop.at_hurdle.as_ref().filter(|_| hop.is_stop.is_none()), &hop.at_landing) {
            (None, effect) => self.direct_move(*carry, effect),
            (Some(_), None) => self.direct_move(*carry, &hop.at_hurdle),
            (Some(_), Some(_)) => None,
        };
        Some((walk(*carry, start, directions, gait, false), direct))
    }

    fn of_slide(&mut self, slide: &Slide) -> Found {
        let Slide { start, start_test: None, level: None, directions, range, rule } = slide else { return None };
        let SlideRule { carry, go, stop, accept, trail: None, at_end, on_the_way: None } = rule else { return None };
        let ends_tell_all = (!carry.whole_stack || at_end.is_none())
            && !self.has(Traits::BETWEEN)
            && accept.iter().all(|test| !test.reads().intersects(Reads::BETWEEN | Reads::EFFECTS))
            && at_end.iter().all(|effect| !effect.reads().contains(Reads::BETWEEN));
        let [min, max] = [range.min.as_constant()?, range.max.as_constant()?].map(|length| length.max(0) as usize);
        // Both registers are set to each site on the way.
        let register = if go.reads().contains(Reads::BETWEEN) { Register::Between } else { Register::To };
        let gait = Gait::Slide { min, max, go: (register, go.clone()), stop: stop.clone() };
        ends_tell_all.then(|| (walk(*carry, start, directions, gait, false), self.direct_move(*carry, at_end)))
    }

    fn of_shoot(&mut self, shoot: &Shoot) -> Found {
        let piece =
            self.b.equipment().piece_numbered(shoot.piece.as_constant()?).filter(|_| !self.has(Traits::BETWEEN))?;
        let gait = Gait::Slide { min: 0, max: usize::MAX, go: (Register::To, shoot.go.clone()), stop: None };
        let walk = Walk {
            space: shoot.space,
            from: shoot.start.clone(),
            directions: shoot.direction.into(),
            gait,
            is_plain: false,
        };
        let direct =
            self.direct(PrimitiveAction::Add(Register::Zero, piece.number()), shoot.decision, &[shoot.space], &None);
        Some((Spread::Walk(walk), direct.filter(|_| !self.has(Traits::STACKING))))
    }

    fn of_transfer(&mut self, transfer: &Transfer) -> Found {
        let Transfer { spaces, starts, start_test, ends, end_test, count, copy, .. } = transfer;
        let copies = copy.as_ref().map_or(Some(false), Bool::as_constant)?;
        let is_spread = starts.as_site().and(ends.as_site()).is_none()
            && transfer.has_one_move_a_pair()
            && !transfer.has_levels()
            && count.iter().all(|count| !count.reads().intersects(Reads::TO | Reads::EFFECTS))
            && start_test.iter().map(Bool::reads).chain([ends.reads()]).all(|reads| !reads.contains(Reads::TO));
        is_spread.then_some(())?;
        let site = self.b.read(Register::From);
        let tests = [self.b.is_occupied(spaces[0], site)].into_iter().chain(start_test.clone()).collect();
        let (has_piece, from, to) =
            (self.b.all(tests), starts.clone().into_region(self.b), ends.clone().into_region(self.b));
        let (to, test) = (self.b.existing(spaces[1], to), end_test.clone().unwrap_or_else(|| self.b.truth(true)));
        let pairs = Spread::Pairs {
            from: self.filter(from, Register::From, &has_piece),
            to: self.simpler_region(&to).unwrap_or(to),
            test,
        };
        let direct = self.direct(PrimitiveAction::Move, transfer.decision, spaces, &transfer.effect);
        Some((pairs, direct.filter(|_| count.is_none() && !copies && !transfer.whole_stack)))
    }
}
