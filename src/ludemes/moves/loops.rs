//! Moves listed once for each piece, site, direction, level, value, player or team.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::exec::visit_sites;
use crate::ir::{MovesOp, PieceLoop, Stance};
use crate::ludemes::prelude::*;

choice! { enum ContainerChoice { #[label("container")] Number(Int), Name(At<String>) } }
choice! {
    #[allow(clippy::large_enum_variant, reason = "it is taken apart at once")]
    enum AtEachEnd { To(ToClause), Moves(Moves) }
}

/// Lists `body` for each value, with a register set to it.
#[inline(always)]
fn each_value(
    cx: &mut Cx<'_>,
    register: Register,
    values: impl IntoIterator<Item = i32>,
    body: &Moves,
    origin: &Origin,
) {
    cx.keeping([register], |cx| {
        for value in values {
            if !cx.spend(1, origin) {
                return;
            }
            cx.set(register, value);
            body.eval(cx);
        }
    });
}

/// The kinds of piece that each player number stands for.
fn pieces_by_player(b: &mut Builder, names: &[At<String>], takes_all: bool) -> Vec<Vec<Piece>> {
    let equipment = b.equipment().clone();
    for name in names.iter().filter(|name| !equipment.pieces.iter().any(|piece| piece.stem == name.value)) {
        b.report(doubtful_name("kind of piece", name, equipment.pieces.iter().map(|piece| piece.stem.as_str())));
    }
    let named = equipment
        .piece_types()
        .filter(|(_, piece)| names.is_empty() || names.iter().any(|name| name.value == piece.stem));
    let named: Vec<_> = named.collect();
    let owned = |player| {
        named.iter().filter(|(_, piece)| takes_all || piece.owner == Player(player)).map(|(piece, _)| *piece).collect()
    };
    (0..=equipment.shared().0).map(owned).collect()
}

/// A `forEach Direction`.
struct DirectionLoop {
    space: Space,
    start: Int,
    directions: Directions,
    range: Option<Range>,
    /// For the sites short of the range.
    between_test: Option<Bool>,
    /// For every site, up to the end of the range.
    test: Option<Bool>,
    body: Moves,
    origin: Origin,
}

impl DirectionLoop {
    fn generate(&self, cx: &mut Cx<'_>) {
        let outer_step = [Register::From, Register::To].map(|register| cx.site(register));
        cx.keeping([Register::From, Register::To, Register::Between], |cx| {
            let start = self.start.site(cx);
            if !self.space.is_on_board(start) {
                return;
            }
            let distances = self.range.as_ref().map_or(1..=1, |range| range.min.eval(cx)..=range.max.eval(cx));
            let stance = self.stance(cx, start, outer_step);
            for direction in self.directions.resolve(cx, stance) {
                for radial in stance.layer(cx).radials(start, direction) {
                    self.follow(cx, &radial.sites[1..], &distances);
                }
            }
        });
    }

    /// Relative directions are those of the piece on `from`, facing the way that an outer loop took it to `to`.
    fn stance(&self, cx: &Cx<'_>, start: Site, [from, to]: [Site; 2]) -> Stance {
        let stance = Stance::at(self.space, start);
        let facing = direction_of_step(stance.layer(cx), from, to);
        Stance { piece: Some(cx.top(self.space, from).what), facing, ..stance }
    }

    /// Lists the body for the sites of a ray that are in range, until one blocks the way.
    fn follow(&self, cx: &mut Cx<'_>, ray: &[Site], distances: &RangeInclusive<i32>) {
        for (distance, &site) in (1..=*distances.end()).zip(ray) {
            let is_short = distance < *distances.start();
            if is_short && !self.can_cross(cx, site) || !self.can_enter(cx, site) {
                return;
            }
            if !is_short {
                self.body.eval(cx);
            }
        }
    }

    fn can_cross(&self, cx: &mut Cx<'_>, site: Site) -> bool {
        let Some(test) = &self.between_test else { return true };
        cx.keeping([Register::Between], |cx| test.at(cx, Register::Between, site))
    }

    /// Leaves `(to)` on the site, for the body.
    fn can_enter(&self, cx: &mut Cx<'_>, site: Site) -> bool {
        cx.set_site(Register::To, site);
        cx.spend(1, &self.origin) && self.test.eval_or(cx, true)
    }
}

/// The direction in which `to` is one step from `from`; the last, if there are several.
fn direction_of_step(layer: &Layer, from: Site, to: Site) -> Option<Direction> {
    if to == Site::OFF {
        return None;
    }
    layer.supported(Relation::All).iter().copied().rfind(|&direction| layer.steps(from, direction).contains(&to))
}

ludemes! {
    /// The moves of each of a player's pieces, with `(from)` on it. In a stack, buried pieces count too.
    ///
    /// Example: `(forEach Piece)`
    #[form("forEach Piece")]
    fn each_piece(b,
        #[label("on")] on: Option<SiteType>,
        /// Only these kinds, named without the owner's number.
        names: Option<OneOrMany<At<String>>>,
        /// The board if left out.
        container: Option<ContainerChoice>,
        /// In place of the moves that the pieces were declared with.
        moves: Option<Moves>,
        /// The mover if left out. Another player stands in as the mover meanwhile.
        who: Option<Who>,
        /// Only the top of each stack.
        #[label("top")] top: Option<Bool>,
        then: Option<Then>,
    ) -> Moves {
        if top.is_some() {
            b.uses(Traits::STACKING);
        }
        let takes_all = matches!(who, Some(Who::Role(Role::All | Role::Each)));
        let pieces = pieces_by_player(b, &names.map_or(Vec::new(), |names| names.0), takes_all);
        let (player, space, own_space) = (b.player(who.unwrap_or(Who::Role(Role::Mover))), b.space(on), b.space(None));
        let equipment = b.equipment().clone();
        let container = match container {
            None => b.constant(0),
            Some(ContainerChoice::Number(number)) => number,
            Some(ContainerChoice::Name(name)) => match equipment.containers.iter().position(|known| known.name == name.value) {
                Some(index) => b.constant(index as i32),
                None => return Err(unknown_name("container", &name, equipment.containers.iter().map(|known| known.name.as_str()))),
            },
        };
        let held = equipment.containers[1..].iter().map(|container| (own_space, container.sites().collect()));
        let places: Vec<(Space, SiteSet)> = std::iter::once((space, space.board_sites().collect())).chain(held).collect();
        // With no type named, Ludii also visits pieces on the other types of site, where the board has that number.
        let visits_other_site_types = on.is_none() && container.as_constant() == Some(0) && b.has(Traits::OTHER_SITES);
        let each = PieceLoop { player, pieces, container, places, top_only: top, visits_other_site_types, moves };
        Ok(b.primitive(MovesOp::EachPiece(Arc::new(each)), then))
    }

    /// The moves for each site of a region, with `(site)` and `(to)` set to it.
    ///
    /// Example: `(forEach Site (sites Occupied by:Next) (remove (site)))`
    #[form("forEach Site")]
    fn each_site(b,
        region: Region,
        body: Moves,
        /// The moves to give if there are no others. The `then` does not follow these.
        #[label("noMoveYet")] fallback: Option<Moves>,
        then: Option<Then>,
    ) -> Moves {
        let Some(fallback) = fallback else { return Ok(b.primitive(MovesOp::EachSite(region, body), then)) };
        let origin = b.origin();
        b.leaves_set(Reads::TO | Reads::SITE);
        Ok(b.moves(Yield::EachSiteOr(region.clone(), body.clone(), fallback.clone()), None, move |cx| {
            let (mark, outside) = (cx.list.mark(), visit_sites(cx, region.code(), body.code(), &origin));
            // Ludii leaves the registers on the last site when it falls back.
            if !cx.list.grew(mark) {
                return fallback.eval(cx);
            }
            then.into_iter().for_each(|then| cx.list.attach(mark, then));
            outside.into_iter().for_each(|(register, value)| _ = cx.set(register, value));
        }))
    }

    /// The moves for each site that lies in some directions, with `(to)` set to it. Nested inside another, it takes
    /// relative directions from the way that the outer one went.
    ///
    /// Example: `(forEach Direction Orthogonal (to if:(is Empty (to)) (apply (add (to (to))))))`
    #[form("forEach Direction")]
    fn each_direction(b,
        from: Option<FromClause>,
        /// `Adjacent` if left out.
        directions: Option<Directions>,
        /// How far to go, one site if left out, and what the sites short of that must pass.
        between: Option<BetweenClause>,
        at_each: AtEachEnd,
        then: Option<Then>,
    ) -> Moves {
        let (from, between) = (from.unwrap_or_default(), between.unwrap_or_default());
        let (start, space, directions, origin) = (from.site(b, Register::From)?, b.space(from.on), Directions::or_adjacent(directions), b.origin());
        let (test, body) = match at_each {
            AtEachEnd::To(to) => (to.test, to.apply.and_then(|apply| apply.effect).unwrap_or_else(|| b.no_moves())),
            AtEachEnd::Moves(moves) => (None, moves),
        };
        b.inherit(Reads::FROM | Reads::TO);
        let yields = Yield::Along { space, start: start.clone(), directions: directions.clone(), range: between.range.clone(), body: body.clone() };
        let each = DirectionLoop { space, start, directions, range: between.range, between_test: between.test, test, body, origin };
        Ok(b.moves(yields, then, move |cx| each.generate(cx)))
    }

    /// The moves for each level of a stack, with `(level)` set to it.
    ///
    /// Example: `(forEach Level (last To) (addScore Mover (level)))`
    #[form("forEach Level")]
    fn each_level(b,
        on: Option<SiteType>,
        site: Int,
        /// `FromTop` if left out.
        order: Option<StackDirection>,
        body: Moves,
        then: Option<Then>,
    ) -> Moves {
        let (space, origin) = (b.space(on), b.origin());
        b.inherit(Reads::EFFECTS);
        b.leaves_set(Reads::LEVEL);
        Ok(b.moves(Yield::Each(Register::Level, Values::Levels, body.clone()), then, move |cx| {
            let site = site.site(cx);
            let height = cx.state.pieces.stack(space.slot(site)).len() as i32;
            // Ludii leaves `(level)` set afterwards.
            for index in 0..height {
                cx.set(Register::Level, if order == Some(StackDirection::FromBottom) { index } else { height - 1 - index });
                if cx.spend(1, &origin) {
                    body.eval(cx);
                }
            }
        }))
    }

    /// The moves for each of some numbers, with `(value)` set to it.
    ///
    /// Example: `(forEach Value {0 2} (move Add (to (value))))`
    #[form("forEach Value")]
    fn each_listed_value(b, values: Ints, body: Moves, then: Option<Then>) -> Moves {
        let origin = b.origin();
        Ok(b.moves(Yield::Each(Register::Value, Values::Listed(values.clone()), body.clone()), then, move |cx| {
            let values = values.eval(cx);
            each_value(cx, Register::Value, values, &body, &origin);
        }))
    }

    /// The moves for each number in a range, with `(value)` set to it.
    ///
    /// Example: `(forEach Value min:0 max:2 (move Add (to (value))))`
    #[form("forEach Value")]
    fn each_value_between(b, #[label("min")] min: Int, #[label("max")] max: Int, body: Moves, then: Option<Then>) -> Moves {
        let (origin, range) = (b.origin(), Range { min: min.clone(), max: max.clone() });
        Ok(b.moves(Yield::Each(Register::Value, Values::Between(range), body.clone()), then, move |cx| {
            let values = min.eval(cx)..=max.eval(cx);
            each_value(cx, Register::Value, values, &body, &origin);
        }))
    }

    /// The moves for each player, with `(player)` set to them.
    ///
    /// Example: `(forEach Player (addScore Player 1))`
    #[form("forEach Player")]
    fn each_player(b,
        body: Moves,
        #[ignored("put it on the moves inside")]
        _then: Option<Then>,
    ) -> Moves {
        let (players, origin) = (b.players() as i32, b.origin());
        Ok(b.moves(Yield::Each(Register::Player, Values::Fixed((1..=players).collect()), body.clone()), None, move |cx| each_value(cx, Register::Player, 1..=players, &body, &origin)))
    }

    /// The moves for each of some players, with `(player)` set to them.
    ///
    /// Example: `(forEach (players Enemy) (addScore Player 1))`
    #[form("forEach")]
    fn each_listed_player(b,
        players: Ints,
        body: Moves,
        #[ignored("put it on the moves inside")]
        _then: Option<Then>,
    ) -> Moves {
        let (numbers, origin) = (0..=b.equipment().shared().0, b.origin());
        Ok(b.moves(Yield::Each(Register::Player, Values::Fixed(numbers.clone().collect()), body.clone()), None, move |cx| {
            let players = players.eval(cx).into_iter().filter(|player| numbers.contains(player));
            each_value(cx, Register::Player, players, &body, &origin);
        }))
    }

    /// The moves for each team, with `(team)` set to its members.
    ///
    /// Example: `(forEach Team (forEach (team) (addScore Player 1)))`
    #[form("forEach Team")]
    fn each_team(b, body: Moves, then: Option<Then>) -> Moves {
        if !b.has(Traits::TEAMS) {
            b.quirk("the game has no teams, so this gives no moves", "form them with `(set Team ...)`, or use `forEach Player`");
            return Ok(b.no_moves());
        }
        let (players, origin) = (b.players() as i32, b.origin());
        Ok(b.moves(Yield::Repeated(b.players(), Reads::TEAM, body.clone()), then, move |cx| {
            let teams: Numbers = (1..=players).map(|team| cx.state.team(team).0 as i32).filter(|&members| members != 0).collect();
            each_value(cx, Register::Team, teams, &body, &origin);
        }))
    }
}
