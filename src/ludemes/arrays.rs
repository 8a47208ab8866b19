//! Lists of numbers, which keep their order and may repeat.

use super::prelude::*;

choice! { enum Items { Listed(Vec<Int>), Sites(Region) } }
choice! { enum Removed { Many(Ints), One(Int) } }
choice! { enum Sources { #[label("from")] Site(Int), #[label("from")] Sites(Region) } }
choice! { enum Targets { #[label("to")] Site(Int), #[label("to")] Sites(Region) } }

keywords! {
    enum Company: "group of players" { All, Ally, Enemy, Friend, NonMover }
    enum Team: "team" {
        Team1, Team2, Team3, Team4, Team5, Team6, Team7, Team8, Team9, Team10, Team11, Team12, Team13, Team14, Team15,
        Team16
    }
}

/// The first list, with each of the others merged into it in turn.
fn merged(b: &mut Builder, arrays: Vec<Ints>, merge: fn(&mut Numbers, &[i32])) -> Ints {
    let origin = b.origin();
    b.ints(Reads::NOTHING, move |cx| {
        let Some((first, others)) = arrays.split_first() else { return Numbers::new() };
        let mut values = first.eval(cx);
        for other in others {
            let other = other.eval(cx);
            if cx.spend((values.len() + other.len()).saturating_mul(other.len()) / 8, &origin) {
                merge(&mut values, &other);
            }
        }
        values
    })
}

fn unite(values: &mut Numbers, others: &[i32]) {
    for other in others {
        if !values.contains(other) {
            values.push(*other);
        }
    }
}

fn intersect(values: &mut Numbers, others: &[i32]) {
    values.retain(|value| others.contains(value));
}

/// Takes out one occurrence for each of the others.
fn subtract(values: &mut Numbers, others: &[i32]) {
    for other in others {
        values.iter().position(|value| value == other).map(|place| values.remove(place));
    }
}

/// The players that pass a test, asked with `(player)` set to each.
fn passing(cx: &mut Cx<'_>, players: PlayerSet, test: &Option<Bool>) -> Numbers {
    cx.keeping([Register::Player], |cx| {
        let passes = |&player: &i32| {
            cx.set(Register::Player, player);
            test.eval_or(cx, true)
        };
        players.iter().map(|player| player.0).filter(passes).collect()
    })
}

fn rotations_facing(b: &mut Builder, directions: &[Direction]) -> Lowered<Ints> {
    b.uses(Traits::ATTRIBUTES | Traits::ROTATION);
    let sides = b.equipment().topology.cell_sides().map_or(-1, |sides| sides as i32);
    if sides < 0 {
        b.quirk(
            "on this board `rotations` gives numbers below 1, which are no rotations",
            "list the numbers that are meant",
        );
    }
    let board = b.equipment().board();
    let Some(ratio) = (board.supported(Relation::All).len() as i32).checked_div(sides).filter(|&ratio| ratio != 0)
    else {
        return Err(Diagnostic::error(Code::InvalidValue, "`rotations` needs a direction for each side of a cell"));
    };
    let mut rotations = Numbers::new();
    for direction in directions {
        let facings =
            direction.relation().map_or(std::slice::from_ref(direction), |relation| board.supported(relation));
        for facing in facings.iter().filter(|facing| facing.is_specific()) {
            unite(&mut rotations, &[facing.rank() as i32 / ratio]);
        }
    }
    Ok(b.ints(Reads::NOTHING, move |_| rotations.clone()))
}

/// What `results` gives for one source.
#[derive(Clone)]
struct Row {
    targets: SiteOrSites,
    result: Int,
    origin: Origin,
}

impl Row {
    /// Says whether the work was allowed.
    fn append(&self, cx: &mut Cx<'_>, copies: usize, results: &mut Numbers) -> bool {
        let (targets, first) = (self.targets.eval(cx), results.len());
        if !cx.spend(copies.saturating_mul(1 + 4 * targets.len()), &self.origin) {
            return false;
        }
        results.resize(first + copies * targets.len(), 0);
        let (row, repeats) = results[first..].split_at_mut(targets.len());
        for (result, to) in row.iter_mut().zip(&targets) {
            cx.set_site(Register::To, to);
            *result = self.result.eval(cx);
        }
        repeats.chunks_mut(row.len().max(1)).for_each(|repeat| repeat.copy_from_slice(row));
        true
    }
}

ludemes! {
    /// A list of numbers; or the sites of a region, in ascending order.
    ///
    /// Example: `(array (sites Empty))`
    #[form("array")]
    fn array(b, items: Items) -> Ints {
        Ok(match items {
            Items::Listed(items) => b.listed(items),
            Items::Sites(region) => {
                b.ints(Reads::NOTHING, move |cx| region.eval(cx).iter().map(|site| site.0).collect())
            }
        })
    }

    /// The first list, followed by the numbers of the second that it lacks.
    ///
    /// Example: `(union (values Remembered) {1 2})`
    #[form("union")]
    fn union(b, first: Ints, second: Ints) -> Ints {
        Ok(merged(b, vec![first, second], unite))
    }

    /// The first list, followed by the numbers of the others that it lacks.
    ///
    /// Example: `(union {(values Remembered) (array {1 2}) (players All)})`
    #[form("union")]
    fn union_of_all(b, arrays: Vec<Ints>) -> Ints {
        Ok(merged(b, arrays, unite))
    }

    /// The numbers of the second list that are in the first too.
    ///
    /// Example: `(intersection (values Remembered) {1 2})`
    #[form("intersection")]
    fn intersection(b, first: Ints, second: Ints) -> Ints {
        Ok(merged(b, vec![first, second], |values, others| {
            *values = others.iter().copied().filter(|other| values.contains(other)).collect();
        }))
    }

    /// The numbers of the first list that are in all the others too.
    ///
    /// Example: `(intersection {(values Remembered) (array {1 2}) (players All)})`
    #[form("intersection")]
    fn intersection_of_all(b, arrays: Vec<Ints>) -> Ints {
        Ok(merged(b, arrays, intersect))
    }

    /// A list without the first occurrence of a number, or of each number of another list in turn.
    ///
    /// Example: `(difference (values Remembered) 2)`
    #[form("difference")]
    fn difference(b, kept: Ints, removed: Removed) -> Ints {
        Ok(match removed {
            Removed::Many(removed) => merged(b, vec![kept, removed], subtract),
            Removed::One(removed) => b.ints(Reads::NOTHING, move |cx| {
                let (mut values, removed) = (kept.eval(cx), removed.eval(cx));
                subtract(&mut values, &[removed]);
                values
            }),
        })
    }

    /// One list or another, by a condition. The second is empty if left out.
    ///
    /// Example: `(if (is Pending) {1 2} {3})`
    #[form("if")]
    fn choose(b, test: Bool, yes: Ints, no: Option<Ints>) -> Ints {
        let no = no.unwrap_or_else(|| b.listed(Vec::new()));
        Ok(b.ints(Reads::NOTHING, move |cx| if test.eval(cx) { &yes } else { &no }.eval(cx)))
    }

    /// A number worked out for every pair of sites, with `(from)` and `(to)` set to them.
    ///
    /// Example: `(results from:(last To) to:(sites Around (from)) (who at:(to)))`
    #[form("results")]
    fn results(b,
        sources: Sources,
        /// Worked out for each source, with `(from)` set to it.
        targets: Targets,
        result: Int,
    ) -> Ints {
        let sources = match sources {
            Sources::Site(site) => SiteOrSites::Site(site),
            Sources::Sites(sites) => SiteOrSites::Sites(sites),
        };
        let targets = match targets {
            Targets::Site(site) => SiteOrSites::Site(site),
            Targets::Sites(sites) => SiteOrSites::Sites(sites),
        };
        let origin = b.origin();
        b.binds(&[Register::From, Register::To], sources.reads() | (targets.reads() - Reads::FROM));
        let varies = (targets.reads() | result.reads()).intersects(Reads::FROM | Reads::EFFECTS)
            || targets.reads().contains(Reads::TO)
            || !result.writes().is_empty();
        let row = Row { targets, result, origin };
        let same_rows = (!varies).then(|| (sources.clone(), row.clone()));
        let plain = b.ints(Reads::NOTHING, move |cx| {
            let (sources, mut results) = (sources.eval(cx), Numbers::new());
            cx.keeping([Register::From, Register::To], |cx| {
                sources.iter().all(|from| {
                    cx.set_site(Register::From, from);
                    row.append(cx, 1, &mut results)
                })
            });
            results
        });
        Ok(b.with_fast_path(plain, |b| same_rows.map(|(sources, row)| b.ints(Reads::NOTHING, move |cx| {
            let (copies, mut results) = (sources.eval(cx).len(), Numbers::new());
            cx.keeping([Register::To], |cx| copies > 0 && row.append(cx, copies, &mut results));
            results
        }))))
    }

    /// The numbers that `remember Value` stored, under a name or under none, oldest first.
    ///
    /// Example: `(values Remembered "Captured")`
    #[form("values Remembered")]
    fn remembered(b, name: Option<String>) -> Ints {
        let list = b.list(&name.map_or("remembered".to_owned(), |name| format!("remembered:{name}")));
        Ok(b.stored(list))
    }

    /// The numbers of some players. `All` takes in nobody (0) and the shared owner, and `NonMover` takes in nobody.
    ///
    /// Example: `(players Enemy if:(> (score Player) 0))`
    #[form("players")]
    fn players(b,
        company: Company,
        /// Whose allies, friends or enemies; the mover's if left out.
        #[label("of")] of: Option<Int>,
        /// Asked with `(player)` set to each.
        #[label("if")] test: Option<Bool>,
    ) -> Ints {
        let (teams, everyone, shared) = (b.has(Traits::TEAMS), b.equipment().all_players(), b.equipment().shared());
        let of = of.unwrap_or_else(|| b.read(Register::Mover));
        // Without teams, Ludii does not test the only friend.
        let test = test.filter(|_| teams || company != Company::Friend);
        Ok(b.ints(if teams { Reads::MOVER | Reads::STATE } else { Reads::MOVER }, move |cx| {
            let of = of.player(cx);
            let friends = if teams { cx.state.team(cx.state.seat(of).team) } else { PlayerSet::only(of) };
            let players = match company {
                _ if of == Player::NOBODY || of >= shared => PlayerSet::default(),
                Company::All => everyone.with(Player::NOBODY).with(shared),
                Company::NonMover => everyone.with(Player::NOBODY).without(cx.mover()),
                Company::Friend => friends,
                Company::Ally => friends.without(of),
                Company::Enemy if teams => everyone.minus(friends).without(cx.mover()),
                Company::Enemy => everyone.minus(friends),
            };
            passing(cx, players, &test)
        }))
    }

    /// The numbers of the players in a team. In a game without teams, the player with its number.
    ///
    /// Example: `(players Team1)`
    #[form("players")]
    fn members(b,
        team: Team,
        /// Asked with `(player)` set to each, if the game has teams.
        #[label("if")] test: Option<Bool>,
    ) -> Ints {
        let test = test.filter(|_| b.has(Traits::TEAMS));
        Ok(b.ints(Reads::STATE, move |cx| passing(cx, cx.state.team(team as i32 + 1), &test)))
    }

    /// The numbers of the players in the team that `forEach Team` is visiting.
    ///
    /// Example: `(team)`
    #[form("team")]
    fn team(b) -> Ints {
        Ok(b.ints(Reads::TEAM, |cx| match cx.get(Register::Team) {
            -1 => Numbers::new(),
            _ => cx.state.players(Register::Team).iter().map(|player| player.0).collect(),
        }))
    }

    /// The rotations in which a piece faces these directions, as numbers.
    ///
    /// Example: `(rotations Orthogonal)`
    #[form("rotations")]
    fn rotation_numbers(b, directions: OneOrMany<Direction>) -> Ints {
        rotations_facing(b, &directions.0)
    }

    /// The ways in which a piece may face when it arrives.
    ///
    /// Example: `(rotations {N E})`
    #[form("rotations")]
    fn rotations(b, directions: OneOrMany<Direction>) -> Rotations {
        rotations_facing(b, &directions.0).map(Rotations)
    }
}
