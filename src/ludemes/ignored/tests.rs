//! In each case the arguments between `«` and `»` are warned of, and nothing else is.

use crate::bind::{Effect, Form, Slot, Type};
use crate::diagnostic::Code;
use crate::ludemes::start::tests::{compiled, description};
use crate::ludemes::table::index;

const DISCS: &str = r#"(board (square 4)) (piece "Disc" Each)"#;
const TRACKS: &str =
    r#"(board (square 4) {(track "A" {5 6 7} loop:True P1) (track "B" {5 9} loop:True P2)}) (piece "Disc" Each)"#;
const DISC: &str = r#"(place "Disc1" 5)"#;
const STACK: &str = r#"(place Stack "Disc1" 5)"#;
const PILE: &str = r#"(place "Disc1" 5 count:3)"#;
const PASS: &str = "(move Pass)";

#[track_caller]
fn assert_marked(descriptions: impl IntoIterator<Item = String>) {
    let mut faults = Vec::new();
    for marked in descriptions {
        let mut expected: Vec<&str> = marked.split(['«', '»']).skip(1).step_by(2).collect();
        let (rules, found) = compiled(&marked.replace(['«', '»'], ""));
        let mut blamed: Vec<&str> =
            found.iter().filter(|(code, _)| *code == Code::Quirk).map(|(_, text)| text.as_str()).collect();
        expected.sort_unstable();
        blamed.sort_unstable();
        if rules.is_none() || blamed != expected {
            faults.push(format!("{marked}\n    {found:?}"));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn assert_moves(equipment: &str, start: &str, cases: &[&str]) {
    assert_marked(cases.iter().map(|moves| description(equipment, start, moves)));
}

#[track_caller]
fn assert_numbers(equipment: &str, cases: &[&str]) {
    assert_marked(cases.iter().map(|number| description(equipment, DISC, &format!("(set Score P1 {number})"))));
}

/// Whether a parameter that the body never reads counts all the same: a fixed word, or a form that acts by itself.
fn acts_unread(form: &Form, slot: &Slot) -> bool {
    let acts = |leaf: &Type| match leaf {
        Type::Keywords(keywords) => keywords.words.len() == 1,
        Type::Kind(kind) => ["meta", "meta rule", "mode", "range of values"].contains(&kind().noun),
        _ => false,
    };
    form.doc.contains("not supported") || slot.ty.leaves().iter().any(acts)
}

/// The compiler sees to it that a parameter without an underscore is read.
#[test]
fn a_parameter_is_marked_as_ignored_exactly_if_it_is_never_read() {
    let mut faults = Vec::new();
    for signature in index().signatures() {
        for slot in signature.form.slots.iter().filter(|slot| !acts_unread(signature.form, slot)) {
            let is_marked = slot.effect != Effect::Heeded;
            if is_marked != slot.parameter.starts_with('_') || is_marked != slot.doc.contains("Has no effect") {
                faults.push(format!("{}: {}", signature.spelling, slot.parameter));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn consequences_that_never_run() {
    let then = "«(then (moveAgain))»";
    let calls = [
        "max Moves (move Pass)",
        "max Captures (move Pass)",
        "forEach Player (move Pass)",
        "forEach (players All) (move Pass)",
        "firstMoveOnTrack (move Pass)",
        "avoidStoredState (move Pass)",
        "surround (between if:True) (to if:True)",
        "directional (to if:True (apply (remove (to))))",
        "trigger \"A\" Mover",
        "set Counter",
        "set Pot",
        "set Pending",
        "set NextPlayer (player 1)",
    ];
    assert_marked(calls.map(|call| description(TRACKS, DISC, &format!("({call} {then})"))));
}

#[test]
fn arguments_of_moves() {
    assert_moves(
        DISCS,
        DISC,
        &[
            "(set Count at:0 level:«0» 1)",
            "(move Claim (to 0) count:«2» stack:«True»)",
            "(move Claim (to 0) stack:False)",
            r#"(move Shoot (piece "Disc1") «(between if:False)»)"#,
            r#"(move Add (piece «{"Disc1" "Disc2"}») (to 0))"#,
            r#"(move Add (piece {"Disc1" "Disc2"}) (to (sites Empty)))"#,
            r#"(surround (between if:True) (to if:True) with:(piece «{"Disc1" "Disc2"}»))"#,
            "(move Promote 5 (piece {1 2}) «P2»)",
            r#"(move Promote 5 (piece {"Disc"}) P2)"#,
            "(move Leap (from 5) {{F F}} forward:«True» (to if:True))",
            "(push (from 5) (directions «{E N}»))",
            "(push (from 5) (directions {E}))",
            "(move Remove 5 at:«StartOfTurn»)",
            "(move Remove 5 level:«1»)",
            "(move Remove 5 level:0)",
            "(move Step (from 5 level:«1») (to if:True))",
            "(set State at:5 level:«1» 2)",
            "(move Select (from (from at:«EndOfTurn»)))",
        ],
    );
    assert_moves(DISCS, PILE, &["(move Remove 5 count:«2»)", "(move Remove 5 count:(count at:5))"]);
    assert_moves(&format!("{DISCS} (dice num:4)"), DISC, &["(forEach Die combined:«True» (move Pass))"]);
    assert_moves(&format!("{DISCS} (dice num:2)"), DISC, &["(forEach Die combined:True (move Pass))"]);
}

#[test]
fn a_list_of_pieces_to_shoot_fails_in_ludii() {
    let (_, found) = compiled(&description(DISCS, DISC, "(move Shoot (piece {1 2}))"));
    assert_eq!(found, [(Code::LudiiFails, "{1 2}".into())]);
}

#[test]
fn parts_of_clauses() {
    assert_moves(
        DISCS,
        DISC,
        &[
            "(move Step (from 5) (to «Vertex» «(sites Top)» level:«0»))",
            "(move Step (from Vertex 5) (to Vertex (to) if:True))",
            "(move Step (from 5) (to Cell if:True))",
            "(move Hop (from 5 level:«0») (between trail:«1») (to if:True))",
            "(move Slide (from 5) (between before:«1» after:«1»))",
            "(move Select (from 5) (to 1 «(apply (remove 6))»))",
            "(move Claim (to 0 level:«0»))",
            "(move Set Rotation (to 5 if:«True»))",
            "(attract (from 5 if:«False»))",
            "(custodial (between if:True trail:«1») (to if:True «(apply (remove (to)))»))",
            "(intervene (between if:«True») (to if:True))",
            "(enclose (from «Vertex» 5) (between «(exact 2)» if:True))",
            "(enclose Vertex (from Vertex 5) (between if:True))",
            r#"(move Shoot (piece "Disc1" state:«2»))"#,
            r#"(move Promote 5 (piece "Disc2" state:«2»))"#,
            r#"(move Select (from (sites Start (piece "Disc1" state:«2»))))"#,
            "(move Step (from 5) (to if:True (apply if:«False»)))",
            "(move Step (from 5) (to if:True (apply if:False (remove (to)))))",
            "(move Hop (from 5) (between if:True (apply if:«False»)) (to if:True (apply if:True)))",
            "(forEach Direction (from 5) (to if:True (apply if:«False» (add (to (to))))))",
            "(forEach Direction (from 5) (between (range 1 2) if:«False») (move Pass))",
            "(forEach Direction (from 5) (between (range 2 3) if:False) (move Pass))",
        ],
    );
}

#[test]
fn arguments_of_moves_of_stacks() {
    assert_moves(
        DISCS,
        STACK,
        &[
            "(move Slide (from 5) (to (apply «(addScore P1 1)»)) stack:True)",
            "(move Slide (from 5) (to if:True (apply (addScore P1 1))) stack:True)",
            "(move (from 5 level:1) (to 0) stack:«True»)",
            "(move (from 5 level:«1») (to 0 level:0) stack:True)",
            "(move Remove 5 level:«0» at:EndOfTurn)",
            "(move Remove 5 level:1 count:2)",
        ],
    );
}

#[test]
fn arguments_of_moves_along_tracks() {
    assert_moves(
        TRACKS,
        PILE,
        &[
            r#"(move Slide (from 5 level:«0») "A" «W» (between trail:«1» «(apply (addScore P1 1))») stack:«True»)"#,
            "(sow 5 if:«False» backtracking:«True»)",
            "(sow 5 if:True apply:(remove (to)) forward:True)",
            "(sow 5 owner:«2»)",
            r#"(sow 5 "B" owner:2)"#,
            "(sow 5 sowEffect:(set Var 1 «(then (moveAgain))»))",
            "(firstMoveOnTrack «P2» (move Pass))",
        ],
    );
}

#[test]
fn the_name_of_a_trigger_misleads_only_where_another_is_raised() {
    assert_moves(
        DISCS,
        DISC,
        &[
            r#"(if (is Triggered «"B"» Mover) (trigger "A" Mover))"#,
            r#"(if (is Triggered «"A"» Mover) (trigger "A" Mover) (trigger "B" Mover))"#,
            r#"(if (is Triggered "A" Mover) (trigger "A" Mover))"#,
        ],
    );
}

#[test]
fn arguments_of_questions() {
    assert_numbers(
        &format!("{DISCS} (hand Each) (dice num:2)"),
        &[
            "(count Steps (step «(from if:False)» N (to if:True «(apply (remove 5))») «(then (moveAgain))») 0 8)",
            "(count Steps Vertex (step (from Vertex) N (to Vertex if:True)) 0 8)",
            "(count Steps «Diagonal» (step Orthogonal (to if:True)) 0 5)",
            "(count Steps Orthogonal (step Orthogonal (to if:True)) 0 5)",
            "(count Steps newRotation:«1» 0 5)",
            r#"(count Pips «"Die1"» in:«(sites Top)» if:«True»)"#,
            "(count Groups isVisible:«True»)",
            "(count SizeBiggestGroup min:«2»)",
            "(count Adjacent in:«(sites Top)»)",
            r#"(count Sites «Vertex» "Board")"#,
            "(count Sites Vertex in:(sites Board Vertex))",
            "(count Sites in:(sites Playable «Vertex»))",
            "(count Sites in:(sites Playable Cell))",
            "(count Sites in:(sites LastTo «Edge»))",
            r#"(count Sites in:(sites Winning «Edge» Mover (move Pass) «"A"»))"#,
            r#"(count Sites in:(sites Hand P1 «(move Pass)» «"Hand2"»))"#,
            "(count Sites in:(sites Side «Edge» N))",
            "(count Sites in:(expand (sites {0}) «N» Edge))",
            "(what at:5 level:«1»)",
            "(ahead 5 (directions «{Forward Rightward}»))",
            "(size Array (players Friend if:«False»))",
            "(size Array (players Team1 if:«False»))",
            "(size Array (players NonMover of:«2»))",
            "(size Array (players Enemy of:2 if:False))",
            "(toInt (is Within 1 at:5 «(move Pass)»))",
            "(toInt (is Blocked at:«5» {(sites Top) (sites Bottom)}))",
            "(toInt (is Loop path:«True»))",
        ],
    );
}

#[test]
fn arguments_of_start_rules() {
    let cases = [
        r#"(place "Disc1" «3» coord:"B2")"#,
        r#"(place "Disc1" «{3}» (sites {5}))"#,
        r#"(place "Disc1" «(sites {3})» {"B2"})"#,
        r#"(place "Disc1" "Hand1" coord:«"B2"»)"#,
        r#"(place "Disc" "Hand" «1»)"#,
        r#"(place Stack "Disc1" "Hand1" count:«3»)"#,
        r#"(place Stack "Disc1" (handSite P1) count:3)"#,
    ];
    assert_marked(cases.map(|start| description(&format!("{DISCS} (hand Each size:2)"), start, PASS)));
}

#[test]
fn arguments_of_equipment() {
    let items = [
        "(dice d:«2» faces:{1 2 3} num:1 biased:«{0 0 1}»)",
        "(dice d:3 faces:{1 2 3} num:1)",
        "(deck cardsBySuit:«2» {(card Two rank:1 value:1 biased:«2»)})",
        r#"(piece "Pawn" Each E maxState:3)"#,
    ];
    assert_marked(items.map(|item| description(&format!("{DISCS} {item}"), "", PASS)));
    let graphs = [
        "(concentric Target rings:3 joinCorners:«True»)",
        "(concentric {4 8} midpoints:«False»)",
        "(concentric Square rings:3 joinCorners:True)",
        "(brick Spiral 4 trim:«True»)",
        "(remove (square 4) (poly {{0 0} {0 2} {2 2}}) trimEdges:«False»)",
    ];
    assert_marked(graphs.map(|graph| description(&format!("(board {graph})"), "", PASS)));
}

#[test]
fn arguments_of_the_game_as_a_whole() {
    let game = |players: &str, facing: &str, end: &str| {
        let equipment = format!(r#"(equipment {{(board (square 3)) (piece "Disc" P1 {facing})}})"#);
        format!(r#"(game "Test" (players {players}) {equipment} (rules (play {PASS}) (end {end})))"#)
    };
    let win = "(if (is Full) (result P1 Win))";
    assert_marked([
        game("{(player N) (player S)}", "«E»", win),
        game("{(player N) (player S)}", "N", win),
        game("2", "", &format!("(if (is Full) {{{win}}} «(byScore)»)")),
        game("2", "", &format!("(if (is Full) {{{win}}} (result P2 Win))")),
        game("2", "", "(forEach «P2» if:(is Full) (result Player Win))"),
        game("2", "", "(forEach NonMover if:(is Full) (result Player Win))"),
    ]);
}
