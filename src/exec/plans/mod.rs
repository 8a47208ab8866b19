//! Proposes moves as candidates.

mod fused;
mod patterns;
mod pieces;
mod roaming;
pub(super) mod screen;
mod threats;

pub use fused::{Origins, Prepared, Start, all_but, prepare};
pub use patterns::{PatternSets, Shift, ShiftMoves, Sweep, WordTest};

use self::patterns::wide;
use super::{Compile, codes};
use crate::engine::{Cx, Eval, Generate, Label, TemplateId, Wanted};
use crate::ir::{Generator, GeneratorOp, Goal, Ints, Plan, PlanOp, Region, Sample, Search, SetFilter};
use crate::source::Origin;
use crate::state::{Plane, Register, SiteSet};

/// Fewer pieces than this are quicker listed than indexed.
const MANY_PIECES: usize = 3;

impl Compile for GeneratorOp {
    fn compile(_: &Generator) {}
}

impl Compile for PlanOp {
    fn compile(plan: &Plan) -> Generate {
        match plan.op() {
            Self::Listed(..) | Self::Sites(..) | Self::Pairs { .. } | Self::IndexedSites { .. } => {
                from_each(plan, None)
            }
            Self::EachOrigin(inner, goal) => from_each(inner, Some(*goal)),
            &Self::EmptySites(ref among, template) => match among.bound().div_ceil(64) {
                0 | 1 => empty_sites::<1>(among, template),
                2 => empty_sites::<2>(among, template),
                3 => empty_sites::<3>(among, template),
                4 => empty_sites::<4>(among, template),
                _ => empty_sites::<{ PlanOp::WIDEST_SET }>(among, template),
            },
            &Self::FromGiven(ref ends, template) => {
                let ends = ends.code().clone();
                Generate::new(move |cx, origins| {
                    let ends = ends(cx);
                    origins.iter().for_each(|origin| cx.candidates.add(Label::ends(template, origin), &ends));
                })
            }
            Self::Origins(templates) => {
                let labels: Vec<Label> = templates.iter().copied().map(Label::origins).collect();
                Generate::new(move |cx, origins| labels.iter().for_each(|&label| cx.candidates.add(label, origins)))
            }
            &Self::Starts(ref sites, template) => {
                let sites = sites.code().clone();
                Generate::new(move |cx, _| {
                    let sites = sites(cx);
                    cx.candidates.add(Label::origins(template), &sites);
                })
            }
            &Self::IndexedPieces { template, indices, ref few } => {
                let few = few.as_ref().map(|few| few.code().clone());
                Generate::new(move |cx, origins| {
                    if let Some(few) = few.as_ref().filter(|_| origins.len() < MANY_PIECES) {
                        return few(cx, origins);
                    }
                    origins.iter().for_each(|origin| cx.candidates.add_word(Label::ranks(template, origin), indices));
                })
            }
            Self::Fused(fused) => fused::compile(fused.clone()),
            Self::WideShifts { pattern, players, few } => wide::shifted(pattern.clone(), *players, few.code().clone()),
            Self::WideSlides(pattern, goal) => wide::sliding(pattern.clone(), *goal),
            Self::RoamingHop(hop) => roaming::roaming_hop(hop.clone()),
            Self::If(test, yes, no) if no.is_nothing() => {
                let (test, yes) = (test.code().clone(), yes.code().clone());
                Generate::new(move |cx, origins| {
                    if test(cx) {
                        yes(cx, origins)
                    }
                })
            }
            Self::If(test, yes, no) => {
                let (test, yes, no) = (test.code().clone(), yes.code().clone(), no.code().clone());
                Generate::new(move |cx, origins| if test(cx) { yes(cx, origins) } else { no(cx, origins) })
            }
            Self::Split(filter, yes, no) => split(filter, yes, no.as_ref()),
            Self::StartingAt(site, inner) => {
                let (site, inner) = (site.clone(), inner.code().clone());
                Generate::new(move |cx, _| {
                    let origin = SiteSet::only(site.site(cx));
                    inner(cx, &origin);
                })
            }
            Self::EachValue { values, plan: body, listed, goal } => {
                each_value(values, [body, listed], *goal, plan.origin())
            }
            Self::FirstOf { choices, outer, .. } => first_of(codes(choices), *outer),
            &Self::EachKind { space, ref among, ref player, ref by_player, goal } => {
                pieces::each_kind(space, among.clone(), player.clone(), by_player, goal)
            }
            &Self::EachLevel { space, ref among, top_only, ref by_player } => {
                pieces::each_level(space, among.clone(), top_only, by_player.clone())
            }
            &Self::Best(ref inner, ref keep, template) => {
                let (list, keep) = (lister(inner, Sample::All), keep.code.clone());
                Generate::new(move |cx, _| {
                    let mark = cx.list.mark();
                    list(cx);
                    keep(cx, mark);
                    cx.propose_listed(template, mark);
                })
            }
            &Self::Prepared { ref list, ref next, wanted, template, .. } => {
                let (list, next) = (list.code.clone(), lister(next, wanted));
                Generate::new(move |cx, _| {
                    let mark = cx.list.mark();
                    list(cx, &next);
                    for _ in 0..std::mem::take(&mut cx.candidates.copies) {
                        cx.list.relist(cx.list.get(cx.list.since(mark).start));
                    }
                    cx.propose_listed(template, mark);
                })
            }
            &Self::Rolled { ref roll, ref next, pass } => {
                let (roll, next) = (roll.code().clone(), next.code().clone());
                Generate::new(move |cx, origins| {
                    roll(cx);
                    next(cx, origins);
                    cx.candidates.last_resort = Some(pass);
                })
            }
        }
    }
}

/// Whether a plan meets its goal.
pub(super) fn searcher(Search { goal, plan, screen }: &Search) -> Eval<bool> {
    let propose = plan.code().clone();
    match goal {
        Goal::Any => Eval::new(move |cx| cx.search(&propose, Wanted::Allowed)),
        Goal::Reach => {
            let screen = screen.as_ref().map(screen::compile);
            Eval::new(move |cx| {
                let target = cx.candidates.target;
                screen.iter().all(|may_reach| may_reach(cx, cx.mover(), target))
                    && cx.search(&propose, Wanted::EndingOn(target))
            })
        }
        Goal::List | Goal::Pick => {
            let list = lister(plan, Sample::All);
            Eval::new(move |cx| {
                let mark = cx.list.mark();
                list(cx);
                cx.list.grew(mark)
            })
        }
    }
}

fn lister(plan: &Plan, wanted: Sample) -> Eval<()> {
    let propose = plan.code().clone();
    match wanted {
        Sample::All => Eval::new(move |cx| cx.list_candidates(|cx| propose(cx, &SiteSet::EMPTY), |_, _| true)),
        Sample::One => Eval::new(move |cx| cx.list_one_of(&propose)),
        Sample::Weighted => Eval::new(move |cx| cx.list_sample_of(&propose)),
    }
}

/// A plan that reads `(from)`. With a goal it is run for each of the given sites, in one closure with that loop.
fn from_each(plan: &Plan, each: Option<Goal>) -> Generate {
    match *plan.op() {
        PlanOp::Listed(ref moves, template) => {
            let moves = moves.code().clone();
            for_origins(each, move |cx| {
                let mark = cx.list.mark();
                moves(cx);
                cx.propose_listed(template, mark);
            })
        }
        PlanOp::Sites(ref sites, template) => {
            let sites = sites.code().clone();
            for_origins(each, move |cx| {
                let sites = sites(cx);
                cx.candidates.add(Label::ends(template, cx.site(Register::From)), &sites);
            })
        }
        PlanOp::Pairs { ref from, ref to, varies, template } => {
            for_origins(each, pairs([from, to], varies, template, plan.origin()))
        }
        PlanOp::IndexedSites { ref sites, template, indices } => {
            let sites = sites.code().clone();
            for_origins(each, move |cx| {
                let label = Label::ranks(template, cx.site(Register::From));
                sites(cx).iter().for_each(|site| cx.candidates.add_word(label.of_word(site.index()), indices));
            })
        }
        _ => {
            let propose = plan.code().clone();
            for_origins(each, move |cx| propose(cx, &SiteSet::EMPTY))
        }
    }
}

fn for_origins(each: Option<Goal>, propose: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Generate {
    let Some(goal) = each else { return Generate::new(move |cx, _| propose(cx)) };
    Generate::new(move |cx, origins| {
        let outside = cx.site(Register::From);
        for origin in origins {
            cx.set_site(Register::From, origin);
            let tally = cx.candidates.tally();
            propose(cx);
            if goal == Goal::Any && cx.has_found_move(tally) {
                break;
            }
        }
        cx.set_site(Register::From, outside);
    })
}

fn pairs(ends: [&Region; 2], varies: bool, template: TemplateId, origin: Origin) -> impl Fn(&mut Cx<'_>) + use<> {
    let [from, to] = ends.map(|region| region.code().clone());
    move |cx| {
        let starts = from(cx);
        if starts.is_empty() || !cx.spend(starts.len(), &origin) {
            return;
        }
        if !varies {
            let ends = to(cx);
            return starts.iter().for_each(|start| cx.candidates.add(Label::ends(template, start), &ends));
        }
        cx.keeping([Register::From], |cx| {
            for start in &starts {
                cx.set_site(Register::From, start);
                let ends = to(cx);
                cx.candidates.add(Label::ends(template, start), &ends);
            }
        });
    }
}

fn empty_sites<const WORDS: usize>(among: &SiteSet, template: TemplateId) -> Generate {
    let among: [u64; WORDS] = std::array::from_fn(|index| among.word(index));
    Generate::tuned(
        #[inline(always)]
        move |cx, _| {
            let occupied = cx.state.pieces.first_words::<WORDS>(Plane::OCCUPIED);
            let label = Label::ends(template, cx.site(Register::From));
            cx.candidates.add_each::<WORDS>(1, |_| (label, std::array::from_fn(|word| among[word] & !occupied[word])));
        },
    )
}

fn split(filter: &SetFilter, yes: &Plan, no: Option<&Plan>) -> Generate {
    let (filter, yes, no) = (filter.code().clone(), yes.code().clone(), no.map(|no| no.code().clone()));
    Generate::new(move |cx, origins| {
        let passed = filter(cx, origins.clone());
        if !passed.is_empty() {
            yes(cx, &passed);
        }
        if let Some(no) = &no {
            let mut failed = origins.clone();
            failed.subtract(&passed);
            if !failed.is_empty() {
                no(cx, &failed);
            }
        }
    })
}

fn each_value(values: &Ints, plans: [&Plan; 2], goal: Goal, origin: Origin) -> Generate {
    let (values, [body, listed]) = (values.code().clone(), plans.map(|plan| plan.code().clone()));
    Generate::new(move |cx, origins| {
        let (values, outside) = (values(cx), cx.get(Register::Value));
        for value in values {
            let tally = cx.candidates.tally();
            cx.set(Register::Value, value);
            if Label::VALUES.contains(&value) {
                body(cx, origins);
                cx.candidates.relabel(tally, |label| label.with_value(value));
            } else {
                listed(cx, origins);
            }
            if !cx.spend(1, &origin) || goal == Goal::Any && cx.has_found_move(tally) {
                break;
            }
        }
        cx.set(Register::Value, outside);
    })
}

fn first_of(mut choices: Vec<Generate>, outer: usize) -> Generate {
    let last = choices.pop();
    Generate::new(move |cx, origins| {
        let tally = cx.candidates.tally();
        for choice in &choices {
            choice(cx, origins);
            if cx.candidates.grew(tally)
                && (cx.has_sure_candidate(tally, outer) || cx.has_candidate(tally, outer, Wanted::Any))
            {
                return;
            }
            cx.candidates.withdraw(tally);
        }
        last.iter().for_each(|choice| choice(cx, origins));
    })
}
