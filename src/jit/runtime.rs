//! The functions that generated code calls.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::board::Site;
use crate::engine::{Action, Cx, Drawn, Ends, Eval, Generate, Label, Mark, Narrow, PrimitiveAction, TemplateId};
use crate::state::{SiteSet, Slot};

/// A panic cannot unwind through generated code, and would abort the process. It becomes a fault, which ends the playout.
#[inline(always)]
fn shielded<T>(cx: &mut Cx<'_>, fallback: T, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
    catch_unwind(AssertUnwindSafe(|| body(cx))).unwrap_or_else(|_| {
        cx.fault(&cx.rules.origin, "Nugara failed while playing this game, which is a bug in Nugara");
        fallback
    })
}

pub extern "sysv64" fn number(cx: &mut Cx<'_>, rule: &Eval<i32>) -> i32 {
    shielded(cx, 0, |cx| rule(cx))
}

pub extern "sysv64" fn test(cx: &mut Cx<'_>, rule: &Eval<bool>) -> bool {
    shielded(cx, false, |cx| rule(cx))
}

pub extern "sysv64" fn effect(cx: &mut Cx<'_>, rule: &Eval<()>) {
    shielded(cx, (), |cx| rule(cx));
}

/// Returned in `rax` and `rdx`.
#[repr(C)]
pub struct Words(u64, u64);

/// The first word, and whether there are later sites.
pub extern "sysv64" fn sites(cx: &mut Cx<'_>, rule: &Eval<SiteSet>) -> Words {
    shielded(cx, Words(0, 0), |cx| {
        let sites = rule(cx);
        Words(sites.head(), sites.tail().iter().any(|&word| word != 0).into())
    })
}

/// Writes the first words of a region, and says whether they hold all its sites.
///
/// # Safety
/// There must be room for that many at `place`.
pub unsafe extern "sysv64" fn words(cx: &mut Cx<'_>, rule: &Eval<SiteSet>, place: *mut u64, words: usize) -> bool {
    shielded(cx, false, |cx| {
        let sites = rule(cx);
        // SAFETY: the caller has made room.
        (0..words).for_each(|index| unsafe { place.add(index).write(sites.word(index)) });
        sites.tail().iter().skip(words - 1).all(|&word| word == 0)
    })
}

pub extern "sysv64" fn bits(cx: &mut Cx<'_>, rule: &Eval<u128>) -> Words {
    let sites = shielded(cx, 0, |cx| rule(cx));
    Words(sites as u64, (sites >> 64) as u64)
}

/// The start of a slide or a far hop, and the site that it passes.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub extern "sysv64" fn trace(cx: &mut Cx<'_>, label: &Label, end: u32) -> Words {
    let [from, over] = label.traced(end, &cx.state.pieces).map(|site| site.0 as u64);
    Words(from, over)
}

pub extern "sysv64" fn narrow(cx: &mut Cx<'_>, filter: &Narrow, sites: u64) -> u64 {
    shielded(cx, 0, |cx| filter(cx, SiteSet::from_word(sites)).head())
}

pub extern "sysv64" fn play_move(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| {
        cx.state.registers.reset_iterators();
        cx.go_on_interpreting(1);
    });
}

pub extern "sysv64" fn draw_if_all_passed(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| cx.draw_if_all_passed());
}

pub extern "sysv64" fn clear_pending(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| cx.rules.stores.pending.into_iter().for_each(|pending| cx.state.clear_list(pending)));
}

pub extern "sysv64" fn begin_with_effect(cx: &mut Cx<'_>, effect: &Eval<()>, from: i32, to: i32, over: i32) {
    shielded(cx, (), |cx| cx.begin_with_effect(effect, Site(from), Site(to), Site(over)));
}

/// Returns the level of the move.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub extern "sysv64" fn carry_out(cx: &mut Cx<'_>, primitive: &PrimitiveAction, from: i32, to: i32) -> i32 {
    shielded(cx, 0, |cx| cx.carry_out(*primitive, Site(from), Site(to)).0)
}

/// Says whether the rule gave an action.
pub extern "sysv64" fn action(cx: &mut Cx<'_>, rule: &Eval<Option<Action>>, place: &mut MaybeUninit<Action>) -> bool {
    const { assert!(align_of::<Action>() <= 4) };
    shielded(cx, false, |cx| rule(cx).map(|action| place.write(action)).is_some())
}

pub extern "sysv64" fn perform(cx: &mut Cx<'_>, action: &Action) {
    shielded(cx, (), |cx| cx.perform(*action));
}

pub extern "sysv64" fn remove(cx: &mut Cx<'_>, at: u32) {
    shielded(cx, (), |cx| cx.perform_inline(Action::remove(Slot(at))));
}

pub extern "sysv64" fn move_one(cx: &mut Cx<'_>, from: u32, to: u32) {
    shielded(cx, (), |cx| cx.perform_inline(Action::Move { from: Slot(from), to: Slot(to) }));
}

pub extern "sysv64" fn move_many(cx: &mut Cx<'_>, from: u32, to: u32, count: i32) {
    shielded(cx, (), |cx| cx.perform_inline(Action::MoveMany { from: Slot(from), to: Slot(to), count }));
}

pub extern "sysv64" fn remove_deferred(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| cx.remove_deferred());
}

pub extern "sysv64" fn conclude_move(cx: &mut Cx<'_>, from: i32, to: i32) {
    shielded(cx, (), |cx| cx.conclude_decision(Site(from), Site(to)));
}

/// Where the actions that are waiting to be performed begin, if there are any. It fills two spares.
#[repr(C)]
pub struct Draft {
    is_open: u32,
    mark: MaybeUninit<Mark>,
}

const _: () = assert!(size_of::<Draft>() <= 16);

pub extern "sysv64" fn write(cx: &mut Cx<'_>, rule: &Eval<()>, draft: &mut Draft) {
    shielded(cx, (), |cx| {
        if draft.is_open == 0 {
            *draft = Draft { is_open: 1, mark: MaybeUninit::new(cx.list.mark()) };
        }
        rule(cx);
    });
}

/// # Safety
/// The draft must have been given to [`write`].
pub unsafe extern "sysv64" fn perform_written(cx: &mut Cx<'_>, draft: &Draft) {
    shielded(cx, (), |cx| {
        // SAFETY: `write` has set the mark.
        cx.perform_since(unsafe { draft.mark.assume_init() });
    });
}

/// What a step returns in place of a template. See [`Drawn`].
pub const NOTHING: i32 = -1;
pub const MADE: i32 = -2;
pub const PLAYED: i32 = -3;

/// In the frame.
type Sites = MaybeUninit<Ends>;

#[inline(always)]
fn step(cx: &mut Cx<'_>, sites: &mut Sites, take: impl FnOnce(&mut Cx<'_>, &mut Ends) -> Drawn) -> i32 {
    shielded(cx, PLAYED, |cx| match take(cx, sites.write([Site::OFF; 3])) {
        Drawn::Nothing => NOTHING,
        Drawn::Direct(template) => template.0 as i32,
        Drawn::Made => MADE,
        Drawn::Played => PLAYED,
    })
}

/// Draws from a plan's candidates; or with no plan, again from those that are left.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub extern "sysv64" fn draw(cx: &mut Cx<'_>, plan: Option<&Generate>, sites: &mut Sites) -> i32 {
    step(
        cx,
        sites,
        #[inline(always)]
        |cx, ends| {
            cx.propose_or_reject(plan);
            cx.draw_candidate(ends)
        },
    )
}

/// Proposes a plan's candidates; or with no plan, withdraws the one that was taken last. Returns how many there are.
pub extern "sysv64" fn propose(cx: &mut Cx<'_>, plan: Option<&Generate>) -> u32 {
    shielded(cx, 0, |cx| {
        cx.propose_or_reject(plan);
        cx.candidates.count() as u32
    })
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub extern "sysv64" fn take(cx: &mut Cx<'_>, rank: u32, sites: &mut Sites) -> i32 {
    step(
        cx,
        sites,
        #[inline(always)]
        |cx, ends| cx.take_candidate(rank as usize, ends),
    )
}

pub extern "sysv64" fn make_if_legal(
    cx: &mut Cx<'_>,
    template: u32,
    sites: &mut Sites,
    from: i32,
    to: i32,
    over: i32,
) -> i32 {
    step(cx, sites, |cx, ends| {
        *ends = [from, to, over].map(Site);
        cx.make_if_legal(TemplateId(template), ends)
    })
}

pub extern "sysv64" fn make_rolled(cx: &mut Cx<'_>, plan: &Generate, sites: &mut Sites, pass: u32) -> i32 {
    step(cx, sites, |cx, ends| cx.make_one_of(plan, TemplateId(pass), ends))
}

pub extern "sysv64" fn make_pass(cx: &mut Cx<'_>, sites: &mut Sites) -> i32 {
    step(cx, sites, |cx, ends| cx.make_forced_pass(ends))
}

pub extern "sysv64" fn open_trial(cx: &mut Cx<'_>) -> bool {
    shielded(cx, false, |cx| cx.open_trial())
}

pub extern "sysv64" fn save_numbers(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| cx.state.save_numbers());
}

pub extern "sysv64" fn close_trial(cx: &mut Cx<'_>, template: u32) -> bool {
    shielded(cx, true, |cx| cx.close_trial(TemplateId(template)))
}

pub extern "sysv64" fn undo_trial(cx: &mut Cx<'_>) {
    shielded(cx, (), |cx| cx.state.close_checkpoint(true));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::state::Chance;

    #[test]
    fn a_panic_under_generated_code_becomes_a_fault() {
        let game = Game::from_text(include_str!("../../games/tic_tac_toe.lud")).unwrap();
        let mut cx = Cx::begin(game.rules(), Chance::seeded(0)).unwrap();
        let fault = cx.guarded(|cx| effect(cx, &Eval::new(|_| panic!("on purpose")))).unwrap_err();
        assert!(fault.message.contains("a bug in Nugara"), "{}", fault.message);
    }
}
