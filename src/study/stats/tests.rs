use statrs::distribution::Normal;

use super::*;
use crate::state::Chance;

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

fn figures(estimate: Estimate) -> [f64; 3] {
    let (low, high) = estimate.interval().unwrap();
    [estimate.value, low, high].map(rounded)
}

fn distinct(games: u64) -> Size {
    Size { games, effective: games }
}

fn mean(values: impl IntoIterator<Item = f64>) -> Mean {
    let mut mean = Mean::default();
    values.into_iter().for_each(|value| mean.add(value, true));
    mean
}

fn paired(pairs: impl IntoIterator<Item = [f64; 2]>) -> Paired {
    let mut paired = Paired::default();
    pairs.into_iter().for_each(|pair| paired.add(pair, [true; 2]));
    paired
}

/// So many pairs in which only the second succeeds, only the first, and both.
fn table(gained: usize, lost: usize, same: usize) -> Difference {
    let cells = [([0.0, 1.0], gained), ([1.0, 0.0], lost), ([1.0, 1.0], same)];
    paired(cells.into_iter().flat_map(|(pair, count)| std::iter::repeat_n(pair, count))).of_shares().unwrap()
}

fn normal(chance: &mut Chance) -> f64 {
    Normal::standard().inverse_cdf(chance.fraction())
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    estimate.interval().is_some_and(|(low, high)| (low..=high).contains(&truth))
}

/// How often something happens in 4,000 seeded trials. Near 5% or 95%, the standard error is 0.35%.
fn frequency(mut happens: impl FnMut(&mut Chance) -> bool) -> f64 {
    let mut chance = Chance::seeded(1);
    (0..4000).filter(|_| happens(&mut chance)).count() as f64 / 4000.0
}

#[test]
fn intervals_have_their_textbook_values() {
    assert_eq!(figures(Estimate::share(50.0, distinct(100))), [0.5, 0.4038, 0.5962]);
    assert_eq!(figures(Estimate::share(0.0, distinct(10))), [0.0, 0.0, 0.2775]);
    assert_eq!(figures(Estimate::share(0.0, distinct(0))), [0.0, 0.0, 1.0]);
    assert_eq!(figures(mean([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]).estimate()), [5.0, 3.2125, 6.7875]);
}

#[test]
fn a_mean_reaches_as_far_as_the_table_of_t_says() {
    let table = [(1, 12.7062), (2, 4.3027), (4, 2.7764), (9, 2.2622), (30, 2.0423), (120, 1.9799), (1000, 1.9623)];
    let reach = |freedom: u64| {
        let squares = freedom as f64 * (freedom + 1) as f64;
        Mean { size: distinct(freedom + 1), mean: 0.0, squares }.estimate().margin().unwrap()
    };
    for (freedom, t) in table.into_iter().chain([(1_000_000, 1.96), (1_000_000_000, 1.96)]) {
        assert_eq!(rounded(reach(freedom)), t, "{freedom} degrees of freedom");
    }
    let reaches: Vec<f64> = (1..100_000).step_by(97).map(reach).collect();
    assert!(reaches.is_sorted_by(|a, b| a + 1e-5 >= *b && *b > Z));
}

#[test]
fn one_game_gives_a_mean_no_interval() {
    assert_eq!((mean([7.0]).estimate().value, mean([7.0]).estimate().interval()), (7.0, None));
    assert_eq!(paired([[1.0, 3.0]]).of_means().unwrap().estimate.interval(), None);
    assert!(paired([]).of_means().is_none() && paired([]).of_shares().is_none());
}

#[test]
fn repeats_narrow_no_interval() {
    assert_eq!(Estimate::share(20.0, Size { games: 20, effective: 1 }), Estimate::share(1.0, distinct(1)));
    let (mut lengths, mut wins) = (Mean::default(), Paired::default());
    for game in 0..100 {
        lengths.add(7.0, game == 0);
        wins.add([0.0, 1.0], [game == 0, true]);
    }
    assert_eq!(lengths.estimate().interval(), None);
    let wins = wins.of_shares().unwrap();
    assert_eq!((figures(wins.estimate), wins.p_value), (figures(table(1, 0, 0).estimate), None));
}

#[test]
fn the_paired_t_test_has_its_textbook_values() {
    // Student's data on two soporifics (1908).
    let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    let sleep = paired(first.into_iter().zip(second).map(Into::into)).of_means().unwrap();
    assert_eq!((figures(sleep.estimate), sleep.p_value), ([1.58, 0.7001, 2.4599], None));

    // With 30 degrees of freedom, these are the points of 5% and 1%.
    for (t, p) in [(2.0423, 0.05), (2.75, 0.01), (0.0, 1.0)] {
        let deviations = [-1.0, 1.0].repeat(15).into_iter().chain([0.0]);
        let found = paired(deviations.map(|deviation| [0.0, deviation + t / 31f64.sqrt()])).of_means().unwrap();
        assert_eq!(found.p_value.map(rounded), Some(p));
    }
    assert_eq!(paired([[1.0, 2.0]; 30]).of_means().unwrap().p_value, Some(0.0));
}

#[test]
fn mcnemars_test_is_the_exact_binomial_one() {
    let p = |gained, lost| rounded(table(gained, lost, 40).p_value.unwrap());
    assert_eq!([p(0, 0), p(5, 5), p(7, 0), p(1, 7), p(15, 5)], [1.0, 1.0, 0.0156, 0.0703, 0.0414]);
    // Two standard deviations of a million tosses, less the correction for continuity.
    assert_eq!(p(501_000, 499_000), 0.0456);
    assert_eq!(figures(table(7, 1, 13).estimate), [0.2857, 0.0134, 0.5084]);
}

#[test]
fn the_interval_of_a_mean_covers_it_19_times_in_20() {
    for games in [2, 5, 30] {
        let covered = frequency(|chance| covers(mean((0..games).map(|_| normal(chance))).estimate(), 0.0));
        assert!((0.94..0.96).contains(&covered), "{covered} with {games} games");
    }
}

#[test]
fn the_paired_t_test_ignores_shared_luck() {
    let test = |chance: &mut Chance, gap: f64| {
        let pair = |_| {
            let luck = 100.0 * normal(chance);
            [luck, luck + gap + normal(chance)]
        };
        paired((0..30).map(pair)).of_means().unwrap()
    };
    let alarms = frequency(|chance| test(chance, 0.0).p_value.unwrap() <= RISK);
    let covered = frequency(|chance| covers(test(chance, 1.0).estimate, 1.0));
    assert!((0.04..0.06).contains(&alarms) && (0.94..0.96).contains(&covered), "{alarms}, {covered}");
    assert!(frequency(|chance| test(chance, 1.0).p_value.unwrap() <= RISK) > 0.99);
}

#[test]
fn paired_shares_keep_their_promise_even_when_rare() {
    for (gains, losses) in [(0.01, 0.01), (0.03, 0.0), (0.25, 0.25), (0.3, 0.1)] {
        let test = |chance: &mut Chance| {
            let pair = |draw: f64| [draw >= 1.0 - losses, draw < gains].map(f64::from);
            paired((0..60).map(|_| pair(chance.fraction()))).of_shares().unwrap()
        };
        let covered = frequency(|chance| covers(test(chance).estimate, gains - losses));
        assert!(covered > 0.94, "{covered} for {gains} and {losses}");
        if gains == losses {
            assert!(frequency(|chance| test(chance).p_value.unwrap() <= RISK) <= RISK);
        }
    }
}

#[test]
fn more_tests_need_more_evidence() {
    assert_eq!(beyond_noise(&[Some(0.04), None]), [true, false]);
    assert_eq!(beyond_noise(&[Some(0.04), Some(0.5), Some(0.001)]), [false, false, true]);
}

#[test]
fn a_histogram_holds_every_game_and_gathers_the_tail() {
    let mut counts = Counts::default();
    (3..=202).chain([9000]).for_each(|value| counts.add(value));
    let bars = counts.histogram();
    assert_eq!(bars[0], Bar { from: 0, to: 19, games: 17 });
    assert_eq!(bars.last(), Some(&Bar { from: 220, to: 9000, games: 1 }));
    assert_eq!((bars.iter().map(|bar| bar.games).sum::<u64>(), counts.quantile(0.5)), (201, 103));
}
