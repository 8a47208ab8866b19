//! Start rules that set numbers: on sites, for players and in memory.

use super::StartRule;
use super::sites::Targets;
use crate::engine::SeatField;
use crate::ludemes::effects::memory::remembered;
use crate::ludemes::equipment::check_seated;
use crate::ludemes::prelude::*;
use crate::state::Variable;

/// Sets a field for one player, or for all if no role is given.
fn set_seats(b: &mut Builder, field: SeatField, role: Option<At<Role>>, value: Int) -> Lowered<StartRule> {
    role.map(|role| check_seated(role, b.players())).transpose()?;
    let player = role.map(|role| b.player(role.value));
    StartRule::new(move |cx| {
        let players = player.as_ref().map_or(cx.equipment().all_players(), |player| PlayerSet::only(player.player(cx)));
        let value = value.eval(cx);
        players.iter().for_each(|player| cx.set_up(Action::SetSeat(player, field, value)));
    })
}

/// A block of variables with one for each site of the board.
pub fn by_site(b: &mut Builder, name: &str, on: Option<SiteType>, initial: i32) -> Variable {
    let (site_type, count) = (on.unwrap_or(b.equipment().default_type()), b.layer(on).len());
    b.rules.layout.variables(&format!("{name}:{}", site_type.name()), count, initial)
}

fn set_by_site(
    b: &mut Builder,
    name: &str,
    initial: i32,
    value: Int,
    on: Option<SiteType>,
    sites: At<AtOrTo>,
) -> Lowered<StartRule> {
    let (space, first) = (b.space(on), by_site(b, name, on, initial));
    let targets = Targets::new(b, on, At { value: sites.value.into(), origin: sites.origin })?;
    StartRule::new(move |cx| {
        targets.each(cx, |cx, _, slot| {
            let (site, value) = (cx.rules.layout.site(slot), value.eval(cx));
            if space.is_on_board(site) {
                *cx.state.variable_mut(first.nth(site.index())) = value;
                cx.set_up(Action::Select { from: slot, to: slot });
            }
        });
    })
}

ludemes! {
    /// Fills sites with so many of the last piece of the equipment, as seeds are put in pits.
    ///
    /// Example: `(set Count 4 to:(sites Bottom))`
    #[form("set Count")]
    fn set_count(b, count: Int, on: Option<SiteType>, sites: At<AtOrTo>) -> StartRule {
        b.uses(Traits::COUNTS | Traits::UNOWNED_PILES);
        let what = Piece(b.equipment().pieces.len() as u16 - 1);
        let targets = Targets::new(b, on, At { value: sites.value.into(), origin: sites.origin })?;
        StartRule::new(move |cx| {
            targets.each(cx, |cx, _, at| {
                let count = count.eval(cx);
                cx.set_up(Action::SetCount { at, what, count });
            });
        })
    }

    /// Gives sites a cost, which `(cost ...)` reads. Other sites cost 0.
    ///
    /// Example: `(set Cost 5 at:4)`
    #[form("set Cost")]
    fn set_cost(b, cost: Int, on: Option<SiteType>, sites: At<AtOrTo>) -> StartRule {
        set_by_site(b, "cost", 0, cost, on, sites)
    }

    /// Changes the colour of sites, as `(phase of:...)` reads it.
    ///
    /// Example: `(set Phase 2 at:4)`
    #[form("set Phase")]
    fn set_phase(b, phase: Int, on: Option<SiteType>, sites: At<AtOrTo>) -> StartRule {
        b.uses(Traits::RECOLOURED);
        set_by_site(b, "phase", -1, phase, on, sites)
    }

    /// Sets the score of a player, or of everyone.
    ///
    /// Example: `(set Score Each 10)`
    #[form("set Score")]
    fn set_score(b, who: Option<At<Role>>, score: Int) -> StartRule {
        b.uses(Traits::SCORES);
        set_seats(b, SeatField::Score, who.filter(|role| !matches!(role.value, Role::Each | Role::All)), score)
    }

    /// Sets the money of a player, or of everyone if no role is given.
    ///
    /// Example: `(set Amount 100)`
    #[form("set Amount")]
    fn set_amount(b, who: Option<At<Role>>, amount: Int) -> StartRule {
        if who.is_some_and(|role| matches!(role.value, Role::Each | Role::All)) {
            b.quirk("this gives no player any money", "leave the role out to give it to everyone");
        }
        set_seats(b, SeatField::Amount, who, amount)
    }

    /// Puts players in a team.
    ///
    /// Example: `(set Team 1 {P1 P2})`
    #[form("set Team")]
    fn set_team(b, team: Int, members: Vec<Role>) -> StartRule {
        b.uses(Traits::TEAMS);
        let members: Vec<Int> = members.into_iter().map(|role| b.player(role)).collect();
        StartRule::new(move |cx| {
            let team = team.eval(cx);
            for member in &members {
                let member = member.player(cx);
                if cx.equipment().all_players().contains(member) {
                    cx.set_up(Action::SetSeat(member, SeatField::Team, team));
                }
            }
        })
    }

    /// Remembers a number, or each site of a region.
    ///
    /// Example: `(set RememberValue "Homes" (sites Corners))`
    #[form("set RememberValue")]
    fn set_remembered(b,
        name: Option<String>,
        values: SiteOrSites,
        /// Passes over a number that is remembered already.
        #[label("unique")] unique: Option<Bool>,
    ) -> StartRule {
        let (list, origin) = (remembered(b, name), b.origin());
        b.program.remembered.push((list, values.clone()));
        StartRule::new(move |cx| {
            let (values, unique) = (values.eval(cx), unique.eval_or(cx, false));
            for Site(value) in &values {
                if cx.spend(if unique { 1 + cx.state.list(list).len() } else { 1 }, &origin) {
                    cx.set_up(if unique { Action::RememberOnce(list, value) } else { Action::Remember(list, value) });
                }
            }
        })
    }
}
