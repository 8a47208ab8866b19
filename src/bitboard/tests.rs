//! Each algorithm against the obvious loop, on boards of every width.

use super::*;
use crate::board::{Direction, Layer, Site};
use crate::game::Loader;
use crate::state::{Chance, SiteSet};

const BOARDS: [&str; 7] =
    ["(square 8)", "(hex 6)", "(square 13)", "(hex Diamond 15)", "(square 19)", "(hex 13)", "(concentric {1 8 8 8})"];
const DIRECTIONS: [&[Direction]; 3] = [&[Direction::Orthogonal], &[Direction::All], &[Direction::N, Direction::E]];

/// Tries a check on each board, with a set of members that starts empty and changes by a few sites at a time.
fn on_every_board<T>(table: fn(&Layer, &[Direction]) -> Option<T>, mut check: impl FnMut(&Case<'_>, &T)) {
    let (mut chance, mut tables) = (Chance::seeded(1), Vec::new());
    for board in BOARDS {
        let text = format!(
            r#"(game "G" (players 2) (equipment {{(board {board}) (piece "Disc" Each)}})
                (rules (play (move Pass)) (end (if (is Full) (result Mover Win)))))"#
        );
        let game = Loader::new().load("game.lud", text).unwrap();
        let layer = game.rules().equipment.board();
        for directions in DIRECTIONS {
            let Some(table) = table(layer, directions).map(Box::new) else { continue };
            let mut members = SiteSet::EMPTY;
            for _ in 0..layer.len() {
                members.remove(Site::at(chance.fair(layer.len())));
                members.extend((0..chance.fair(4)).map(|_| Site::at(chance.fair(layer.len()))));
                check(
                    &Case { layer, directions, members: &members, start: Site::at(chance.fair(layer.len())) },
                    &table,
                );
            }
            // Partitions know masks by their addresses.
            tables.push(table);
        }
    }
    assert!(tables.len() >= 2 * BOARDS.len());
}

struct Case<'a> {
    layer: &'a Layer,
    directions: &'a [Direction],
    members: &'a SiteSet,
    start: Site,
}

impl Case<'_> {
    fn around(&self, sites: &SiteSet) -> SiteSet {
        let steps = |site| self.directions.iter().flat_map(move |&direction| self.layer.steps(site, direction));
        sites.iter().flat_map(steps).copied().collect()
    }

    /// The sites within no steps, one step, two steps and so on, until there are no more.
    fn reaches(&self, start: Site) -> impl Iterator<Item = SiteSet> {
        std::iter::successors(Some(SiteSet::only(start)), |reached| {
            let mut further = self.around(reached);
            further.intersect(self.members);
            further.unite(reached);
            (further != *reached).then_some(further)
        })
    }

    fn group(&self, start: Site) -> SiteSet {
        self.reaches(start).last().unwrap()
    }
}

#[test]
fn floods_find_what_repeated_steps_do() {
    on_every_board(Masks::new, |case @ &Case { layer, directions, members, start }, masks| {
        let (group, goals) = (case.group(start), (0..layer.len()).step_by(17).map(Site::at).collect::<SiteSet>());
        let (member_words, goal_words) = (|index| members.word(index), |index| goals.word(index));
        assert_eq!(masks.around(members), case.around(members));
        assert_eq!(sparse::around(layer, directions, members), case.around(members));
        assert_eq!(masks.group(start, member_words), group);
        assert_eq!(sparse::group(layer, directions, start, members), group);
        if !goals.contains(start) {
            let liberties = case.around(&group).iter().filter(|&site| goals.contains(site)).count();
            assert_eq!(masks.liberties(start, member_words, goal_words) as usize, liberties);
            assert_eq!(masks.all_escape([start].into_iter(), member_words, goal_words), liberties > 0);
            let distance = case.reaches(start).position(|reached| reached.intersects(&goals));
            assert_eq!(masks.distance(start, members, &goals), distance.map(|steps| steps as i32));
        }
    });
}

#[test]
fn each_member_goes_to_the_start_that_is_nearer() {
    on_every_board(Masks::new, |case, masks| {
        let starts = [case.start, Site(0)];
        let reaches = starts.map(|start| case.reaches(start).collect::<Vec<_>>());
        let steps = |side: usize, site| reaches[side].iter().position(|all| all.contains(site)).unwrap_or(usize::MAX);
        let share = |side| case.members.iter().filter(|&site| steps(side, site) < steps(1 - side, site)).count() as u32;
        if !starts.iter().any(|&start| case.members.contains(start)) {
            assert_eq!(masks.nearest(&starts.map(SiteSet::only), |index| case.members.word(index)), [0, 1].map(share));
        }
    });
}

#[test]
fn contacts_count_the_sites_of_one_set_that_are_next_to_another() {
    on_every_board(Masks::new, |case, masks| {
        let sets = [case.members, &SiteSet::only(case.start)];
        let touching =
            |around: SiteSet| sets.map(|set| set.iter().filter(|&site| around.contains(site)).count() as u32);
        let expected = (sets.map(|set| set.len() as u32), sets.map(|set| touching(case.around(set))));
        assert_eq!(masks.contacts(|set, index| sets[set].word(index)), expected);
    });
}

#[test]
fn a_partition_made_from_an_earlier_one_is_the_same_as_a_new_one() {
    let mut partitions = Partitions::default();
    on_every_board(Masks::new, |case, masks| {
        if masks.is_mutual {
            let (mut left, mut sizes) = (case.members.clone(), Vec::new());
            while let Some(group) = left.first().map(|start| masks.group(start, |index| left.word(index))) {
                left.subtract(&group);
                sizes.push(group.len() as i32);
            }
            assert_eq!(partitions.sizes(masks, case.members), sizes);
        }
    });
}

#[test]
fn reaches_follow_members_that_come_and_go() {
    let mut reaches = [Reach::default(), Reach::default()];
    let mut last_masks = std::ptr::null();
    on_every_board(Masks::new, |case, masks| {
        if std::mem::replace(&mut last_masks, masks) != masks {
            reaches = Default::default();
        }
        let regions = [0, 5].map(|first| (first..case.layer.len()).step_by(11).map(Site::at).collect::<SiteSet>());
        if masks.is_mutual && case.members.contains(case.start) {
            let joins = regions.iter().all(|region| region.intersects(&case.group(case.start)));
            assert_eq!(masks.joins_all(case.start, |index| case.members.word(index), &regions, &mut reaches), joins);
        }
    });
}

#[test]
fn rays_end_where_a_walk_along_them_does() {
    on_every_board(Rays::new, |&Case { layer, directions, members, start }, rays| {
        for sight in [Sight::Clear, Sight::Farthest, Sight::Blocker, Sight::ClearAndBlocker] {
            let radials = directions.iter().flat_map(|&direction| layer.radials(start, direction));
            let seen = radials.map(|radial| &radial.sites[1..]).flat_map(|ray| {
                sight.part_of(ray, ray.iter().position(|&site| members.contains(site)).unwrap_or(ray.len()))
            });
            assert_eq!(rays.seen(start, sight, |index| members.word(index)), seen.copied().collect());
        }
    });
}

#[test]
fn four_words_behave_as_one_set() {
    let mut chance = Chance::seeded(1);
    for _ in 0..500 {
        let offset = chance.fair(511) as i32 - 255;
        let drawn = (0..chance.fair(12)).map(|_| Site::at(chance.fair(Quad::SITES)));
        let sites: SiteSet = drawn.filter(|site| (0..256).contains(&(site.0 + offset))).collect();
        let (quad, listed) = (Quad::of(&sites), Vec::from_iter(sites.iter()));
        assert_eq!((quad.set(), Word::count(quad)), (sites.clone(), listed.len()));
        assert_eq!(quad.shifted(offset).set(), listed.iter().map(|site| Site(site.0 + offset)).collect());
        assert_eq!(quad.up_to_lowest().set(), SiteSet::below(listed.first().map_or(256, |site| site.index() + 1)));
        assert_eq!((!quad.down_to_highest()).set(), SiteSet::below(listed.last().map_or(0, |site| site.index())));
        let mut rest = quad;
        assert_eq!(Vec::from_iter(listed.iter().map(|_| rest.pop())), listed);
    }
    assert_eq!([Site::OFF, Site(256)].map(|site| Quad::only(site).count()), [0, 0]);
}
