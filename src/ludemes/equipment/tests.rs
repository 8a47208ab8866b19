use crate::ludemes::prelude::*;
use crate::ludemes::start::tests::{DISCS, begin, compiled, complaints, description, picture, rules};

fn piece_names(equipment: &str) -> String {
    rules(equipment, "", "(set Counter)").equipment.piece_names().collect::<Vec<_>>().join(" ")
}

fn tracks(board: &str) -> Vec<Vec<i32>> {
    let rules = rules(board, "", "(set Counter)");
    rules.equipment.tracks.iter().map(|track| track.sites.iter().map(|site| site.0).collect()).collect()
}

#[test]
fn dice_come_before_pieces_and_names_gain_their_owner() {
    let equipment = r#"(piece "Pawn") (piece "Dot" Neutral) (piece "Seed" Shared) (dice num:2) (board (square 3))"#;
    assert_eq!(piece_names(equipment), "Die1 Die2 Pawn1 Pawn2 Dot0 Seed");
    assert_eq!(piece_names("(board (square 3))"), "Ball11 Ball22");
}

#[test]
fn a_lone_player_s_pieces_have_no_number() {
    let text = description(DISCS, "", "(set Counter)").replace("(players 2)", "(players 1)");
    assert!(compiled(&text).0.unwrap().equipment.piece_named("Disc").is_some());
}

#[test]
fn hands_come_before_dice_and_all_dice_share_a_container() {
    let rules =
        rules("(dice num:1) (hand Each size:2) (dice d:2 from:0 num:1) (board (square 3))", "", "(set Counter)");
    let containers: Vec<_> =
        rules.equipment.containers.iter().map(|held| (held.name.as_str(), held.first.0, held.len)).collect();
    assert_eq!(containers, [("Board", 0, 9), ("Hand1", 9, 2), ("Hand2", 11, 2), ("Dice0", 13, 2)]);
    let (cx, values) = (begin(&rules), rules.stores.dice.unwrap());
    assert_eq!(picture(&cx), "13:Die1 14:Die2");
    assert_eq!([0, 1].map(|die| cx.state.variable(values.nth(die))), [1, 0]);
}

#[test]
fn a_player_s_direction_overrides_the_piece_s() {
    let text = description(r#"(board (square 3)) (piece "Pawn" Each E)"#, "", "(set Counter)");
    let rules = compiled(&text.replace("(players 2)", "(players {(player N) (player S)})")).0.unwrap();
    assert_eq!(rules.equipment.piece(Piece(2)).facing, Some(Direction::S));
}

#[test]
fn a_route_follows_lines_and_jumps() {
    assert_eq!(tracks(r#"(board (square 3) (track "T" "0,E,N1,W,8,End"))"#), [[0, 1, 2, 5, 4, 3, 8, -2]]);
    assert_eq!(tracks(r#"(mancalaBoard 2 3 (track "T" "1,E,N,W" loop:True))"#), [[1, 2, 3, 6, 5, 4]]);
}

#[test]
fn surakarta_loops_run_both_ways() {
    let forward = vec![4, 5, 6, 7, 2, 6, 10, 14, 11, 10, 9, 8, 13, 9, 5, 1];
    assert_eq!(tracks("(surakartaBoard (square 4))"), [forward.clone(), forward.into_iter().rev().collect()]);
}

#[test]
fn maps_and_regions_may_use_each_other_in_any_order() {
    let equipment = format!(
        r#"{DISCS} (regions "Both" (union (sites "Late") (sites {{(mapEntry P2)}}))) (regions "Late" {{4}})
        (map {{(pair P1 "C1") (pair P2 (+ 1 (regionSite (sites "Late") index:0)))}})"#
    );
    let rules = rules(&equipment, r#"(place "Disc1" (sites "Both")) (place "Disc2" (mapEntry P1))"#, "(set Counter)");
    assert_eq!(picture(&begin(&rules)), "2:Disc2 4:Disc1 5:Disc1");
}

#[test]
fn a_region_that_contains_itself_is_stopped() {
    let found =
        complaints(&format!(r#"{DISCS} (regions "Self" P1 (expand (sites P1)))"#), r#"(place "Disc1" (sites "Self"))"#);
    assert_eq!(found[0].0, Code::Limit);
}

#[test]
fn mistakes_are_blamed_on_their_argument() {
    for (item, code, blamed) in [
        ("(hand Each size:2000000000)", Code::Limit, "2000000000"),
        ("(hand Each size:0)", Code::InvalidValue, "0"),
        ("(dice num:-1)", Code::InvalidValue, "-1"),
        ("(dice facesByDie:{{1 2}} num:2)", Code::InvalidValue, "{{1 2}}"),
        (r#"(piece "King" P3)"#, Code::NoSuchPlayer, "P3"),
        ("(map {0 1} {2})", Code::InvalidValue, "{2}"),
    ] {
        assert_eq!(complaints(&format!("{DISCS} {item}"), ""), [(code, blamed.into())]);
    }
    for (route, code) in
        [(r#""0,Q""#, Code::InvalidValue), (r#""E""#, Code::InvalidValue), ("{0 2000000000}", Code::NoSuchSite)]
    {
        assert_eq!(complaints(&format!(r#"(board (square 3) (track "T" {route}))"#), ""), [(code, route.into())]);
    }
    assert_eq!(complaints(r#"(piece "Disc")"#, "")[0].0, Code::MissingEquipment);
}

#[test]
fn a_map_may_ask_about_moves_that_it_names_but_not_about_a_player_s() {
    let text = |value: &str| {
        let equipment = format!(r#"{DISCS} (map {{(pair 0 {value})}})"#);
        description(&equipment, r#"(place "Disc1" (mapEntry 0))"#, "(set Counter)")
    };
    for value in ["(if (can Move (move Pass)) 2 1)", "(count Sites in:(sites To (add (to (sites {4 5})))))"] {
        assert_eq!(picture(&begin(&compiled(&text(value)).0.unwrap())), "2:Disc1");
    }
    for value in ["(toInt (no Moves Next))", "(toInt (is Threatened 1 at:0))", "(count LegalMoves)"] {
        let (rules, found) = compiled(&text(value));
        let is_blamed = found.last().is_some_and(|(code, text)| *code == Code::Fault && text.contains("map"));
        assert!(rules.is_none() && is_blamed, "{value}: {found:?}");
    }
}
