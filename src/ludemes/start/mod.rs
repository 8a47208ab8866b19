//! The set-up: what is done before the first move.

pub mod place;
pub mod set;
mod sites;
#[cfg(test)]
pub(super) mod tests;

use super::prelude::*;
use super::rules::Start;
use crate::equipment::ContainerKind;

/// One step of the set-up.
#[derive(Clone)]
pub struct StartRule(Eval<()>);

kinds! { StartRule: "start rule" }

impl StartRule {
    pub fn new(run: impl Fn(&mut Cx<'_>) + Send + Sync + 'static) -> Lowered<Self> {
        Ok(Self(Eval::new(run)))
    }

    /// Runs the rule with a register set to each of some values.
    fn repeat(&self, cx: &mut Cx<'_>, register: Register, values: impl IntoIterator<Item = i32>, origin: &Origin) {
        cx.keeping([register], |cx| {
            for value in values {
                if !cx.spend(1, origin) {
                    break;
                }
                cx.set(register, value);
                (self.0)(cx);
            }
        });
    }
}

/// Surrounds the written set-up with what every game does: dice and decks are laid out, and the result is noted.
pub fn complete(b: &mut Builder) {
    let (written, space) = (b.program.start.take(), b.space(None));
    let (noted, dice_values) = (b.rules.layout.find_variable("start"), b.rules.stores.dice);
    b.stand_at(b.rules.origin);
    b.adopt(&written);
    let start = b.procedure(move |cx| {
        let equipment = cx.equipment();
        if let Some(stock) = cx.rules.stores.stock {
            cx.state.list_mut(stock).extend(equipment.piece_types().map(|(piece, _)| piece.number()));
        }
        equipment.dice.iter().for_each(|die| cx.set_up(Action::add(space.slot(die.site), die.piece)));
        for (deck, cards) in equipment.containers_of_kind(ContainerKind::Deck).zip(&equipment.decks) {
            place::shuffle_onto(cx, space.slot(deck.first), cards.clone(), PieceAttributes::NONE);
        }
        if let Some(written) = &written {
            written.eval(cx);
        }
        if let Some(noted) = noted {
            for site in space.board_sites() {
                *cx.state.variable_mut(noted.nth(site.index())) = cx.top(space, site).what.number();
            }
        }
        if let Some(values) = dice_values {
            for (index, die) in equipment.dice.iter().enumerate() {
                let face = equipment.piece(die.piece).faces.get(cx.top(space, die.site).state as usize);
                *cx.state.variable_mut(values.nth(index)) = face.copied().unwrap_or(0);
            }
        }
    });
    b.program.start = Some(start);
}

ludemes! {
    /// The set-up. Its rules are applied in order, and each sees the work of those before it.
    ///
    /// Example: `(start {(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))})`
    #[form("start")]
    fn start(b, rules: OneOrMany<StartRule>) -> Start {
        if b.inherit(Reads::NOTHING).contains(Reads::EFFECTS) {
            b.uses(Traits::RANDOM_START);
        }
        Ok(Start(b.procedure(move |cx| rules.0.iter().for_each(|rule| (rule.0)(cx)))))
    }

    /// Applies a start rule for each player, with `(player)` and `Player` standing for them.
    ///
    /// Example: `(forEach Player (set Score Player 10))`
    #[form("forEach Player")]
    fn for_each_player(b, rule: StartRule) -> StartRule {
        let (players, origin) = (b.players() as i32, b.origin());
        StartRule::new(move |cx| rule.repeat(cx, Register::Player, 1..=players, &origin))
    }

    /// Applies a start rule for each player of a list, with `(player)` and `Player` standing for them.
    ///
    /// Example: `(forEach {1 2} (set Score Player 10))`
    #[form("forEach")]
    fn for_each_listed(b, players: Ints, rule: StartRule) -> StartRule {
        let (owners, origin) = (0..=b.equipment().shared().0, b.origin());
        StartRule::new(move |cx| {
            let players = players.eval(cx).into_iter().filter(|player| owners.contains(player));
            rule.repeat(cx, Register::Player, players, &origin);
        })
    }

    /// Applies a start rule for each team, with `(team)` standing for its players.
    ///
    /// Example: `(forEach Team (forEach (team) (set Score Player 10)))`
    #[form("forEach Team")]
    fn for_each_team(b, rule: StartRule) -> StartRule {
        let (players, origin) = (b.players() as i32, b.origin());
        StartRule::new(move |cx| {
            let teams: Numbers = (1..=players).map(|team| cx.state.team(team).0 as i32).filter(|&team| team != 0).collect();
            rule.repeat(cx, Register::Team, teams, &origin);
        })
    }

    /// Applies a start rule for each number of a range, with `(value)` standing for it.
    ///
    /// Example: `(forEach Value min:0 max:2 (place "Disc1" (value)))`
    #[form("forEach Value")]
    fn for_each_value(b, #[label("min")] min: Int, #[label("max")] max: Int, rule: StartRule) -> StartRule {
        let origin = b.origin();
        StartRule::new(move |cx| {
            let values = min.eval(cx)..=max.eval(cx);
            rule.repeat(cx, Register::Value, values, &origin);
        })
    }

    /// Applies a start rule for each site of a region, with `(site)` standing for it.
    ///
    /// Example: `(forEach Site (sites Top) if:(is Even (site)) (place "Disc1" (site)))`
    #[form("forEach Site")]
    fn for_each_site(b, sites: Region, #[label("if")] test: Option<Bool>, rule: StartRule) -> StartRule {
        let origin = b.origin();
        let tested = StartRule::new(move |cx| {
            if test.eval_or(cx, true) {
                (rule.0)(cx);
            }
        })?;
        StartRule::new(move |cx| {
            let sites = sites.eval(cx);
            tested.repeat(cx, Register::Site, sites.iter().map(|site| site.0), &origin);
        })
    }
}
