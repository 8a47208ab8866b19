//! Captures by position: by stepping between, by surrounding, and along a line.

use super::{layer_of, start_of};
use crate::ludemes::directions::Bearings;
use crate::ludemes::directions::DirectionList;
use crate::ludemes::prelude::*;

/// The written effect, or else the removal of the piece at `site`.
fn effect_or_removal(b: &mut Builder, apply: Option<ApplyClause>, site: Register) -> Moves {
    if let Some(apply) = apply {
        return apply.guarded(b).unwrap_or_else(|| b.no_moves());
    }
    let space = b.space(None);
    b.moves(Yield::AtMost(1), None, move |cx| {
        let site = cx.site(site);
        if !cx.top(space, site).is_empty() {
            cx.list.push(Move::at(MoveKind::Remove, space, site), Action::remove(space.slot(site)));
        }
    })
}

/// The written condition. The default takes the site's number for a player's.
fn test_or(b: &mut Builder, test: Option<Bool>, site: Register, default: fn(&mut Builder, Int) -> Bool) -> Bool {
    test.unwrap_or_else(|| {
        let message = format!("with no condition, `{}` tests the number of a site, and not the piece on it", b.form());
        b.quirk(&message, "write the condition out, as in `if:(is Enemy (who at:(to)))`");
        let site = b.read(site);
        default(b, site)
    })
}

/// The sites after the first of a ray, as far as they pass the test and for at most `most` steps.
fn run<'r>(cx: &mut Cx<'_>, ray: &'r [Site], test: &Bool, most: usize) -> &'r [Site] {
    let length = ray[1..].iter().take(most).take_while(|&&site| test.at(cx, Register::To, site)).count();
    &ray[1..=length]
}

fn affect(cx: &mut Cx<'_>, effect: &Moves, register: Register, sites: &[Site]) {
    for &site in sites {
        cx.set_site(register, site);
        effect.eval(cx);
    }
}

ludemes! {
    /// Captures the pieces on both sides of a site, where a straight line has targets in each direction.
    ///
    /// Example: `(intervene (from (last To)) Orthogonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))`
    #[form("intervene")]
    fn intervene(b,
        /// `(last To)` if left out.
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        direction: Option<Direction>,
        /// Its range is how many targets each side must have; 1 if left out.
        between: Option<BetweenClause>,
        /// What a target is, and what happens to it; it is removed if that is left out.
        to: Option<ToClause>,
        then: Option<Then>,
    ) -> Moves {
        let ((space, from), to, origin) = (start_of(b, from, Register::LastTo)?, to.unwrap_or_default(), b.origin());
        let range = between.and_then(|between| between.range).unwrap_or_else(|| Range { min: b.constant(1), max: b.constant(1) });
        let (is_target, effect) = (test_or(b, to.test, Register::To, Builder::is_enemy), effect_or_removal(b, to.apply, Register::To));
        Ok(b.moves(Yield::Unknown, then, move |cx| {
            let lines = layer_of(cx, space).lines(from.site(cx), direction.unwrap_or(Direction::Adjacent));
            let (least, most) = (range.min.eval(cx).max(0) as usize, range.max.eval(cx).max(0) as usize);
            cx.keeping([Register::From, Register::To], |cx| {
                for line in lines {
                    let ahead = run(cx, &line.forward, &is_target, most);
                    for opposite in line.opposites.iter().filter(|_| ahead.len() >= least) {
                        let behind = run(cx, opposite, &is_target, most);
                        if behind.len() >= least && cx.spend(ahead.len() + behind.len(), &origin) {
                            affect(cx, &effect, Register::To, behind);
                            affect(cx, &effect, Register::To, ahead);
                        }
                    }
                }
            });
        }))
    }

    /// Captures each neighbour of a site that is hemmed in on all its other sides.
    ///
    /// Example: `(surround (from (last To)) Orthogonal (between if:(is Enemy (who at:(between))) (apply (remove (between)))) (to if:(is Friend (who at:(to)))))`
    #[form("surround")]
    fn surround(b,
        /// `(from)` if left out.
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        relation: Option<Relation>,
        /// What a target is, and what happens to it; it is removed if that is left out.
        between: Option<BetweenClause>,
        /// What counts as hemming it in.
        to: Option<ToClause>,
        /// How many of its sides may be open; none if left out.
        #[label("except")] gaps: Option<Int>,
        /// A piece that must be among those around it.
        #[label("with")] leader: Option<PieceClause>,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let ((space, from), between, origin) = (start_of(b, from, Register::From)?, between.unwrap_or_default(), b.origin());
        let is_target = test_or(b, between.test, Register::Between, Builder::is_enemy);
        let hems_in = test_or(b, to.and_then(|to| to.test), Register::To, Builder::is_friend);
        let effect = effect_or_removal(b, between.apply, Register::Between);
        let leader = leader.filter(|leader| matches!(leader.pieces, PieceChoice::Name(_) | PieceChoice::Number(_)));
        let (leader, direction) = (leader.and_then(|leader| leader.numbers(b).pop()), relation.unwrap_or(Relation::Adjacent).direction());
        Ok(b.moves(Yield::Unknown, None, move |cx| {
            let (layer, from, gaps, leader) = (layer_of(cx, space), from.site(cx), gaps.eval_or(cx, 0), leader.eval_or(cx, -1));
            let around = |site| layer.radials(site, direction).iter().filter_map(|radial| radial.sites.get(1).copied());
            cx.keeping([Register::From, Register::To, Register::Between], |cx| {
                for target in around(from) {
                    if !is_target.at(cx, Register::Between, target) || !cx.spend(1, &origin) {
                        continue;
                    }
                    let mut open = 0;
                    let enclosed = around(target).all(|side| {
                        open += i32::from(side != from && !hems_in.at(cx, Register::To, side));
                        open <= gaps
                    });
                    if enclosed && around(target).any(|side| leader == -1 || cx.top(space, side).what.number() == leader) {
                        affect(cx, &effect, Register::Between, &[target]);
                    }
                }
            });
        }))
    }

    /// Affects the unbroken row of targets that leads away from a site.
    ///
    /// Example: `(directional Diagonal (to if:(is Enemy (who at:(to))) (apply (remove (to)))))`
    #[form("directional")]
    fn directional(b,
        /// `(last To)` if left out.
        from: Option<FromClause>,
        /// That of the last move if left out.
        directions: Option<Directions>,
        /// What a target is, and what happens to it.
        to: Option<ToClause>,
        #[ignored("wrap the call in `(and {...} (then ...))`")]
        _then: Option<Then>,
    ) -> Moves {
        let ((space, from), to, origin) = (start_of(b, from, Register::LastTo)?, to.unwrap_or_default(), b.origin());
        let Some(effect) = to.apply.and_then(|apply| apply.guarded(b)) else {
            b.quirk("with no `apply`, this does nothing", "add `(apply (remove (to)))` to its `to`");
            return Ok(b.no_moves());
        };
        let (is_target, known) = (test_or(b, to.test, Register::To, Builder::is_enemy), Bearings::new(b, space.site_type));
        Ok(b.moves(Yield::Unknown, None, move |cx| {
            let (layer, from) = (layer_of(cx, space), from.site(cx));
            let directions: DirectionList = match &directions {
                Some(directions) => directions.at(cx, space, from),
                None => known.between(cx, cx.site(Register::LastFrom), cx.site(Register::LastTo)),
            };
            cx.keeping([Register::From, Register::To], |cx| {
                for radial in directions.iter().flat_map(|&direction| layer.radials(from, direction)) {
                    let targets = run(cx, &radial.sites, &is_target, usize::MAX);
                    if cx.spend(targets.len(), &origin) {
                        cx.keeping([Register::From], |cx| {
                            cx.set_site(Register::From, Site::OFF);
                            affect(cx, &effect, Register::To, targets);
                        });
                    }
                }
            });
        }))
    }
}
