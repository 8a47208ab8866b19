//! Plans a `do` with `next:`, whose moves are worked out once something else is applied.

use super::offers::{Goal, Scope};
use super::{Builder, PlanKernel};
use crate::engine::{Eval, Make, Plan, Traits};
use crate::ir::Preparation;
use crate::state::SiteSet;

impl Builder {
    pub(super) fn prepared_plan(&mut self, preparation: &Preparation, scope: &Scope) -> Plan {
        let meta = &self.rules.meta;
        let picks_alone = scope.goal == Goal::Pick && scope.is_alone && !meta.swap && !meta.watches_moves();
        if picks_alone && scope.is_last && preparation.prior.only_rolls() && !self.has(Traits::FINAL_SITES) {
            return self.rolled_plan(preparation, scope);
        }
        let goal = if picks_alone { Goal::Pick } else { Goal::List };
        let next = self.plan(&preparation.next, &Scope::root(goal).prepared());
        let next = match goal {
            Goal::Pick => Eval::new(move |cx| cx.list_one_of(&next)),
            _ => Eval::new(move |cx| cx.list_offers(|cx| next(cx, &SiteSet::EMPTY), |_, _| true)),
        };
        let (list, maker) = (preparation.list.clone(), self.maker(None, true, scope));
        Plan::new(move |cx, _| {
            let mark = cx.list.mark();
            list(cx, &next);
            cx.offer_listed(maker, mark);
        })
    }

    /// Every move starts with the same roll, so that is made first and only once.
    fn rolled_plan(&mut self, Preparation { prior, next, .. }: &Preparation, scope: &Scope) -> Plan {
        let (roll, next) = (self.applier(prior), self.plan(next, &scope.clone().prepared()));
        let pass = self.maker(Some(Make::new(|cx, _, _| cx.list_forced_pass())), true, scope);
        let kernel = PlanKernel::Rolled(roll.clone(), next.clone(), pass);
        Plan::new(move |cx, origins| {
            roll(cx);
            next(cx, origins);
            cx.offers.last_resort = Some(pass);
        })
        .described(kernel)
    }
}
