//! How the engine makes the move behind a candidate.

use super::moves::{template_of_one, template_of_tested_hop, template_on_rays};
use crate::board::Site;
use crate::engine::{self, Cx, Eval, Mark, MoveTemplate};
use crate::ir::{Listing, Make, Moves, Route, Template};
use crate::state::Register;

pub(super) fn compile(template: &Template, consequences: &[Eval<()>]) -> MoveTemplate {
    let wrappers = template.wrappers.iter().map(|wrapper| wrapper.map(|test| test.code().clone())).collect();
    let mut compiled =
        MoveTemplate::new(template.make.as_ref().map(make), template.always_makes, wrappers, consequences);
    compiled.follows_roll = template.follows_roll;
    compiled
}

fn make(Make { listing, test, direct, route }: &Make) -> engine::Make {
    let mut make = lister(listing.clone());
    make.test = test.as_ref().map(|(register, test)| (*register, test.code().clone()));
    make.direct = direct.as_ref().map(|direct| engine::Direct {
        primitive: direct.primitive,
        space: direct.space,
        effect: direct.effect.as_ref().map(|effect| effect.code().clone()),
    });
    make.route = route.as_ref().map(follow);
    make
}

fn lister(listing: Listing) -> engine::Make {
    match listing {
        Listing::To(moves) => template_of_one(&moves),
        Listing::TestedHop(moves) => template_of_tested_hop(&moves),
        Listing::Whole(moves) => engine::Make::new(move |cx, _, _| moves.eval(cx)),
        Listing::Nth(moves, registers, index) => engine::Make::new(move |cx, site, _| {
            let mark = list_with(cx, &moves, registers, site.0);
            cx.list.keep_only(mark, index);
        }),
        Listing::Indexed(moves, registers) => engine::Make::new(move |cx, place, _| {
            let (mark, index) = (list_with(cx, &moves, registers, place.0 / 64), place.index() % 64);
            let listed = cx.list.since(mark).len();
            if index >= listed {
                cx.candidates.void = u64::MAX << listed;
            }
            cx.list.keep_only(mark, index);
        }),
        Listing::Ranked(moves) => engine::Make::new(move |cx, rank, _| {
            let mark = list_with(cx, &moves, &[], 0);
            cx.list.keep_only(mark, rank.index());
        }),
        Listing::OnRays(moves) => template_on_rays(&moves),
        Listing::ForcedPass => engine::Make::new(|cx, _, _| cx.list_forced_pass()),
    }
}

#[inline(always)]
fn list_with(cx: &mut Cx<'_>, moves: &Moves, registers: &[Register], value: i32) -> Mark {
    let mark = cx.list.mark();
    registers.iter().for_each(|&register| _ = cx.set(register, value));
    moves.eval(cx);
    mark
}

fn follow(route: &Route) -> engine::Route {
    match route {
        Route::Nowhere => Eval::new(|_| None),
        Route::If(test, yes, no) => {
            let (test, yes, no) = (test.code().clone(), follow(yes), follow(no));
            Eval::new(move |cx| if test(cx) { yes(cx) } else { no(cx) })
        }
        &Route::With(register, ref value, ref onward) => {
            let (value, onward) = (value.code().clone(), follow(onward));
            Eval::new(move |cx| {
                let value = value.eval(cx);
                cx.set(register, value);
                onward(cx)
            })
        }
        &Route::To(space, ref end, template) => {
            let end = end.code().clone();
            Eval::new(move |cx| Some((template, Site(end.eval(cx)))).filter(|&(_, end)| space.has(end)))
        }
    }
}
