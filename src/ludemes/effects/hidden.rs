//! Hiding pieces from players, in the set-up and in play.

use super::push_all;
use crate::engine::{CustomId, CustomKind};
use crate::ludemes::prelude::*;
use crate::ludemes::start::StartRule;
use crate::state::HiddenMask;

choice! { enum HiddenSites { #[label("at")] Site(Int), Sites(Region) } }

struct Concealment {
    change: CustomId,
    space: Space,
    sites: SiteOrSites,
    level: Option<Int>,
    hide: Option<Bool>,
    viewers: Eval<PlayerSet>,
}

impl Concealment {
    fn new(
        b: &mut Builder,
        facts: Option<OneOrMany<HiddenData>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        level: Option<Int>,
        hide: Option<Bool>,
        viewers: Who,
    ) -> Self {
        b.uses(Traits::HIDDEN);
        let entries: Vec<usize> =
            facts.map_or(vec![0], |facts| facts.0.iter().map(|&fact| fact as usize + 1).collect());
        let kind = CustomKind::HiddenMask(entries.iter().fold(0, |bits, entry| bits | 1 << entry));
        let change = b.custom_action(kind, move |cx, [slot, level, viewers]| {
            let key = (Slot(slot as u32), if cx.state.pieces.is_stacking() { level } else { 0 });
            let mask = cx.state.hidden_masks_mut().entry(key).or_default();
            for &entry in &entries {
                mask[entry] = PlayerSet(if viewers < 0 {
                    mask[entry].0 & viewers as u32
                } else {
                    mask[entry].0 | viewers as u32
                });
            }
            if *mask == HiddenMask::default() {
                cx.state.hidden_masks_mut().remove(&key);
            }
            if cx.state.hidden_masks().len() > crate::limits::STORED_ITEMS {
                cx.fault(&cx.rules.origin, "the rules hide too many pieces");
            }
        });
        let sites = match sites {
            HiddenSites::Site(site) => SiteOrSites::Site(site),
            HiddenSites::Sites(sites) => SiteOrSites::Sites(sites),
        };
        Self { change, space: b.space(on), sites, level, hide, viewers: b.seated(viewers) }
    }

    /// The sites, and the action for the slot of any of them.
    fn eval(&self, cx: &mut Cx<'_>) -> (SiteSet, impl Fn(Slot) -> Action + use<>) {
        let (mut sites, level, hide) = (self.sites.eval(cx), self.level.eval_or(cx, 0), self.hide.eval_or(cx, true));
        let viewers = (self.viewers)(cx).0 & cx.equipment().all_players().0;
        sites.retain(|site| viewers != 0 && self.space.has(site));
        let (change, viewers) = (self.change, if hide { viewers } else { !viewers });
        (sites, move |slot: Slot| Action::Custom(change, [slot.0 as i32, level, viewers as i32]))
    }
}

ludemes! {
    /// Hides what is on some sites from some players, or shows it again. The rules always see everything.
    ///
    /// Example: `(set Hidden What at:(last To) to:Next)`
    #[form("set Hidden")]
    fn set_hidden(b,
        /// The whole site if left out.
        facts: Option<OneOrMany<HiddenData>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        /// 0 if left out.
        #[label("level")] level: Option<Int>,
        /// `False` shows it again.
        hide: Option<Bool>,
        #[label("to")] viewers: Who,
        then: Option<Then>,
    ) -> Moves {
        let concealment = Concealment::new(b, facts, on, sites, level, hide, viewers);
        Ok(b.moves(Yield::AtMost(1), then, move |cx| {
            let (sites, action) = concealment.eval(cx);
            push_all(cx, Move::new(MoveKind::Other), sites.iter().map(|site| action(concealment.space.slot(site))));
        }))
    }

    /// Hides what is on some sites from some players when the game starts.
    ///
    /// Example: `(set Hidden (sites Top) to:P1)`
    #[form("set Hidden")]
    fn start_hidden(b,
        /// The whole site if left out.
        facts: Option<OneOrMany<HiddenData>>,
        on: Option<SiteType>,
        sites: HiddenSites,
        /// 0 if left out.
        #[label("level")] level: Option<Int>,
        /// `False` shows it again.
        hide: Option<Bool>,
        #[label("to")] viewers: Role,
    ) -> StartRule {
        let concealment = Concealment::new(b, facts, on, sites, level, hide, Who::Role(viewers));
        StartRule::new(move |cx| {
            let (sites, action) = concealment.eval(cx);
            for slot in sites.iter().map(|site| concealment.space.slot(site)) {
                cx.perform(action(slot));
                cx.set_up(Action::Select { from: slot, to: slot });
            }
        })
    }
}
