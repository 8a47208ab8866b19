//! The expected values are Ludii's.

use crate::game::{Game, Loader};

/// On 2 by 2 cells.
fn puzzle(values: &str, items: &str, start: &str, constraints: &str) -> [Game; 2] {
    let text = format!(
        r#"(game "P" (players 1) (equipment {{(board (square 2) (values Cell (range {values}))) {items}}})
            (rules {start} (play (satisfy {{{constraints}}})) (end (if (is Solved) (result P1 Win)))))"#
    );
    [false, true].map(|unoptimised| {
        let mut loader = Loader::new();
        loader.unoptimised = unoptimised;
        loader.load("p.lud", &text).unwrap()
    })
}

/// The moves whose texts start so, or else the result.
fn after(games: &[Game; 2], moves: &str, prefix: &str) -> String {
    let [fast, plain] = games.each_ref().map(|game| {
        let mut play = game.start(0).unwrap();
        moves.split_whitespace().for_each(|text| play.apply(text).unwrap());
        let texts = play.moves().filter(|text| text.starts_with(prefix)).collect::<Vec<_>>().join(" ");
        play.ranks().map_or(texts, |ranks| format!("rank {}", ranks[0]))
    });
    assert_eq!(fast, plain);
    fast
}

#[test]
fn a_value_is_legal_unless_its_row_or_column_has_it() {
    let latin = puzzle("1 3", "(regions {Columns Rows})", "", "(all Different)");
    assert_eq!(after(&latin, "a1=1", ""), "a1=1 a1=2 a1=3 xa1 b1=2 b1=3 a2=2 a2=3 b2=1 b2=2 b2=3");
    assert_eq!(after(&latin, "a1=1 xa1", "b1"), "b1=1 b1=2 b1=3");
    assert_eq!(after(&latin, "a1=1 b1=2 a2=2 b2=1", ""), "rank 1");
}

#[test]
fn a_sum_may_fall_short_until_its_region_is_full_and_blanks_then_count_as_0() {
    let sums = puzzle("1 3", "(regions {Rows})", "", "(is Sum 3)");
    assert_eq!(after(&sums, "a1=1", "b1"), "b1=2");
    assert_eq!(after(&sums, "a1=3 a2=3", ""), "rank 1");
}

#[test]
fn a_sum_ignores_listed_regions() {
    assert_eq!(after(&puzzle("1 3", "(regions {0 1})", "", "(is Sum 3)"), "a1=1", ""), "rank 1");
}

#[test]
fn a_count_alone_makes_no_site_a_variable() {
    assert_eq!(after(&puzzle("0 1", "", "", "(is Count (sites Board) 2)"), "", ""), "pass");
    let counted = puzzle("0 1", "(regions {AllSites})", "", "(is Count (sites Board) 2) (all Different excepts:{0 1})");
    assert_eq!(after(&counted, "a1=1 b1=1", ""), "rank 1");
}

#[test]
fn each_hint_has_its_own_sites_and_number() {
    let hints = "(hints {(hint {0 1} 3) (hint {2 3} 4)})";
    let games = puzzle("1 3", hints, "", "(forAll Hint (is Sum (sites Hint) (hint)))");
    assert_eq!([after(&games, "a1=1", "b1"), after(&games, "a2=1", "b2")], ["b1=2", "b2=3"]);
    assert_eq!(after(&puzzle("1 3", hints, "", "(forAll Hint (< (from) (to)))"), "a1=2", "b1"), "b1=3");
}

#[test]
fn only_the_first_start_rule_sets_givens() {
    let games = puzzle("1 3", "(regions {Rows})", "(start {(set {{0 1}}) (set {{2 1}})})", "(all Different)");
    assert_eq!(after(&games, "", "a"), "a2=1 a2=2 a2=3");
}

#[test]
fn a_broken_set_up_must_be_mended_first() {
    let games = puzzle("1 3", "(regions {Rows})", "(start {(set {{0 1}}) (set {{1 1}})})", "(all Different)");
    assert_eq!(after(&games, "", ""), "b1=2 b1=3 xb1");
}

#[test]
fn a_line_of_zeros_counts() {
    let games = puzzle("0 1", "(regions {Rows})", "", "(not (is Line 2 Orthogonal)) (is Unique) (is Sum 1)");
    assert_eq!(after(&games, "a1=0", "a2"), "a2=1");
}
