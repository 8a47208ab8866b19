use crate::engine::Rules;
use crate::expand::{Description, Selection};
use crate::ludemes::game::compile;
use crate::ludemes::prelude::*;
use crate::source::{SourceFile, Sources};
use crate::state::Chance;

pub const DISCS: &str = r#"(board (square 3)) (piece "Disc" Each)"#;

/// The rules, and each diagnostic's code with the text that it blames.
pub fn compiled(text: &str) -> (Option<Rules>, Vec<(Code, String)>) {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = sources.add_file(SourceFile { name: "test.lud".into(), text: text.into(), standard: false });
    let description = Description::parse(&mut sources, file, &[], &mut found);
    let expanded = description.expand(&Selection::default(), &mut sources, &mut found).unwrap();
    let rules = compile(&expanded.game, true, &mut found).map(|compiled| compiled.rules);
    let blamed = |span: crate::source::Span| text[span.start as usize..span.end as usize].to_owned();
    (rules, found.iter().map(|found| (found.code, blamed(found.labels[0].origin.span))).collect())
}

pub fn description(equipment: &str, start: &str, play: &str) -> String {
    let start = if start.is_empty() { String::new() } else { format!("(start {{{start}}})") };
    format!(
        r#"(game "Test" (players 2) (equipment {{{equipment}}}) (rules {start} phases:{{(phase "Only" (play {play}))}}))"#
    )
}

pub fn rules(equipment: &str, start: &str, play: &str) -> Rules {
    let (rules, found) = compiled(&description(equipment, start, play));
    rules.unwrap_or_else(|| panic!("{found:?}"))
}

/// Every random choice takes the second candidate.
pub fn begin(rules: &Rules) -> Cx<'_> {
    let mut chance = Chance::seeded(0);
    chance.loaded_draw = Some(1);
    Cx::begin(rules, chance).unwrap()
}

/// Each occupied site with its pieces from the bottom up, and any count (`x`), state (`s`), value (`v`) or rotation (`r`).
pub fn picture(cx: &Cx<'_>) -> String {
    let space = cx.rules.layout.spaces()[0];
    let level = |piece: &Contents| {
        let attributes =
            [('x', piece.count, 1), ('s', piece.state, 0), ('v', piece.value, 0), ('r', piece.rotation.into(), 0)];
        let unusual = attributes.iter().filter(|(_, value, usual)| value != usual);
        unusual.fold(cx.equipment().piece(piece.what).name.clone(), |text, (mark, value, _)| {
            format!("{text}{mark}{value}")
        })
    };
    let stack = |site| cx.state.pieces.stack(space.slot(site)).iter().map(level).collect::<Vec<_>>().join("/");
    let occupied = space.sites().filter(|&site| cx.top(space, site).what != Piece::NONE);
    occupied.map(|site| format!("{site}:{}", stack(site))).collect::<Vec<_>>().join(" ")
}

fn set_up(equipment: &str, start: &str) -> String {
    picture(&begin(&rules(equipment, start, "(set Counter)")))
}

pub fn complaints(equipment: &str, start: &str) -> Vec<(Code, String)> {
    compiled(&description(equipment, start, "(set Counter)")).1
}

#[test]
fn pieces_are_placed_by_number_coordinate_and_region() {
    let start = r#"(place "Disc1" 0 count:3 state:2) (place "Disc2" coord:"B2" rotation:1 value:4) (place "Disc1" (sites Top))"#;
    assert_eq!(set_up(DISCS, start), "0:Disc1x3s2 4:Disc2v4r1 6:Disc1 7:Disc1 8:Disc1");
    assert_eq!(
        set_up(DISCS, r#"(set P2 {"A1" "C1"}) (place "Disc1" {4 5} counts:{2 2})"#),
        "0:Disc2 2:Disc2 4:Disc1x2 5:Disc1x2"
    );
}

#[test]
fn each_hand_is_filled_from_its_first_free_site() {
    let equipment = format!(r#"{DISCS} (piece "King") (hand Each size:2)"#);
    assert_eq!(
        set_up(&equipment, r#"(place "King" "Hand") (place "Disc" "Hand" count:5)"#),
        "9:King1 10:Disc1x5 11:King2 12:Disc2x5"
    );
}

#[test]
fn a_numbered_hand_takes_the_piece_with_its_own_number() {
    let (equipment, start) = (format!("{DISCS} (hand Each)"), r#"(place "Disc2" "Hand1")"#);
    assert_eq!(set_up(&equipment, start), "9:Disc1");
    assert_eq!(complaints(&equipment, start), [(Code::Quirk, start.into())]);
}

#[test]
fn stacks_are_built_from_the_bottom() {
    let start = r#"(place Stack items:{"Disc2" "Disc1"} 0) (place Stack "Disc1" (sites {4 5}) counts:{1 2})"#;
    assert_eq!(set_up(DISCS, start), "0:Disc2/Disc1 4:Disc1 5:Disc1/Disc1");
}

#[test]
fn random_placement_draws_among_the_sites_that_are_left() {
    let start = r#"(place "Disc1" 1) (place Random {"Disc2"} count:2)"#;
    assert_eq!(set_up(DISCS, start), "1:Disc1 2:Disc2 3:Disc2");
    assert!(rules(DISCS, start, "(set Counter)").has(Traits::RANDOM_START));
    assert!(rules(DISCS, r#"(place "Disc1" (sites Random))"#, "(set Counter)").has(Traits::RANDOM_START));
    assert!(!rules(DISCS, r#"(place "Disc1" 1)"#, "(set Counter)").has(Traits::RANDOM_START));
    assert_eq!(set_up(DISCS, r#"(place Random {(count "Disc1" 1) (count "Disc2" 2)} 4)"#), "4:Disc2/Disc2/Disc1");
}

#[test]
fn loops_set_their_registers() {
    let start = r#"(forEach Value min:0 max:1 (place "Disc1" (value))) (forEach Site (sites Top) if:(is Odd (site)) (place "Disc2" (site)))
        (forEach Player (set Count (player) at:(+ 2 (player))))"#;
    assert_eq!(set_up(DISCS, start), "0:Disc1 1:Disc1 3:Disc2 4:Disc2x2 7:Disc2");
}

#[test]
fn a_set_phase_is_read_back() {
    assert_eq!(
        set_up(DISCS, r#"(set Phase 5 at:0) (place "Disc1" (phase of:0)) (place "Disc2" (phase of:1))"#),
        "1:Disc2 5:Disc1"
    );
}

#[test]
fn cards_are_shuffled_and_dealt_from_the_top() {
    let equipment = "(board (square 2)) (hand Each) (deck cardsBySuit:2 suits:2)";
    assert_eq!(set_up(equipment, ""), "6:Card2/Card3/Card4/Card1");
    assert_eq!(set_up(equipment, "(deal Cards 1)"), "4:Card1 5:Card4 6:Card2/Card3");
    assert_eq!(set_up(equipment, "(split Deck)"), "4:Card2/Card4 5:Card3/Card1");
}

#[test]
fn mistakes_are_blamed_on_their_argument() {
    for (start, code, blamed) in [
        (r#"(place "Disk1" 0)"#, Code::UnknownName, r#""Disk1""#),
        (r#"(place "Disc1" 9)"#, Code::NoSuchSite, "9"),
        (r#"(place "Disc1" coord:"D1")"#, Code::NoSuchSite, r#""D1""#),
        (r#"(place "Disc1" 0 count:-2)"#, Code::InvalidValue, "-2"),
        (r#"(place "Disc" "Hand")"#, Code::MissingEquipment, r#""Hand""#),
        ("(set Score P3 1)", Code::NoSuchPlayer, "P3"),
        (r#"(forEach Value min:8 max:9 (place "Disc1" (value)))"#, Code::Fault, "(value)"),
    ] {
        assert_eq!(complaints(DISCS, start), [(code, blamed.into())]);
    }
}

#[test]
fn an_endless_set_up_is_stopped() {
    assert_eq!(complaints(DISCS, r#"(place Stack "Disc1" 0 count:2000000000)"#)[0].0, Code::Fault);
}

#[test]
fn a_random_order_places_half_of_the_list() {
    for (entries, placed) in (1..).zip([0, 1, 1, 2, 2, 3, 3]) {
        let start = format!("(place Random {{{}}} True)", r#""Disc1" "#.repeat(entries));
        assert_eq!(set_up(DISCS, &start).split_whitespace().count(), placed);
    }
    assert_eq!(set_up(DISCS, r#"(place Random {"Disc1" "Disc2"} count:2 True)"#), "1:Disc2 2:Disc2");
    assert_eq!(set_up(DISCS, r#"(place Random {"Disc1" "Disc2"} False)"#), "1:Disc1 2:Disc2");
}
