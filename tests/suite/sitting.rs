//! The engine's requests for a page: a game at a table, and a text in an editor.

use serde_json::{Value, json};

use crate::program::{description, filling, nugara};
use crate::protocol::{answers, exchange};

fn sit(agents: &[&str]) -> Value {
    json!({"op": "sit", "agents": agents, "seed": 1})
}

fn choose(text: &str) -> Value {
    json!({"op": "choose", "move": text})
}

fn op(name: &str) -> Value {
    json!({ "op": name })
}

fn ask(requests: &[Value]) -> Vec<Value> {
    exchange(&requests.iter().map(|request| format!("{request}\n")).collect::<String>())
}

/// Each player secretly sets down a flag or a spy.
pub fn secrets() -> String {
    let add = |name| {
        format!(r#"(move Add (piece (id "{name}" Mover)) (to (sites Empty)) (then (set Hidden at:(last To) to:Next)))"#)
    };
    description(
        r#"(board (square 2)) (piece "Flag" Each) (piece "Spy" Each)"#,
        "",
        &format!("(or {} {})", add("Flag"), add("Spy")),
    )
}

#[test]
fn a_person_and_an_agent_take_turns_and_undo_takes_back_both() {
    let requests = [
        sit(&["human", "random"]),
        choose("a1"),
        choose("b2"),
        op("respond"),
        json!({"op": "view", "at": 1}),
        op("undo"),
    ];
    let [start, moved, refused, answered, earlier, undone] = &answers(&filling(""), &requests)[..] else { panic!() };
    assert_eq!(start["moves"][0], json!({"text": "a1", "sites": ["a1"]}));
    assert_eq!((&moved["automatic"], &moved["moves"], &moved["last"]), (&json!(true), &json!([]), &json!(["a1"])));
    assert_eq!(refused["error"], "it is not your turn");
    assert_eq!(answered["history"][0], json!({"at": 1, "text": "Player 1 plays a1.", "notes": []}));
    assert_eq!(
        (&earlier["picture"], &earlier["length"], &earlier["automatic"]),
        (&moved["picture"], &json!(2), &json!(false))
    );
    assert_eq!(undone, start);
}

#[test]
fn a_sowing_comes_seed_by_seed() {
    let sown = &ask(&[json!({"op": "load", "file": "oware"}), sit(&["human"]), choose("e1")])[2];
    let holes: Vec<&Value> = sown["motions"].as_array().unwrap().iter().map(|motion| &motion["to"]).collect();
    assert_eq!(holes, ["f1", "f2", "e2", "d2"]);
}

#[test]
fn a_reload_keeps_the_moves_that_are_still_legal_and_a_mistake_keeps_the_game() {
    let reload = |text: String| json!({"op": "reload", "text": text});
    let narrower = filling("").replace("(to (sites Empty))", "(to (sites Empty) if:(!= (to) 3))");
    let requests =
        [sit(&["human", "human"]), choose("a1"), choose("b2"), reload(filling("(thn)")), op("view"), reload(narrower)];
    let [.., before, mistake, kept, after] = &answers(&filling(""), &requests)[..] else { panic!() };
    assert!(mistake["rendered"].as_str().unwrap().contains("(thn)"), "{mistake}");
    assert_eq!(kept["picture"], before["picture"]);
    assert_eq!((&after["length"], &after["dropped"], &after["agents"]), (&json!(1), &json!(1), &before["agents"]));
}

#[test]
fn a_record_from_a_table_opens_there_and_on_the_command_line() {
    let load = json!({"op": "load", "file": "hex", "options": ["Board Size/3x3"]});
    let [.., played, saved] = &ask(&[load, sit(&["human", "human"]), choose("a1"), choose("swap"), op("record")])[..]
    else {
        panic!()
    };
    let open = json!({"op": "open", "record": saved["record"]});
    let opened = &ask(&[json!({"op": "load", "file": "hex"}), open.clone()])[1];
    assert_eq!((&opened["picture"], &opened["seats"]), (&played["picture"], &json!([2, 1])));
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("hex.record");
    std::fs::write(&record, saved["record"].as_str().unwrap()).unwrap();
    assert!(nugara(&["replay", record.to_str().unwrap(), "--verify"]).ok().contains("2 moves"));
    let wrong = &ask(&[json!({"op": "load", "file": "dala"}), open])[1];
    assert!(wrong["error"].as_str().unwrap().contains("Dala has changed"), "{wrong}");
}

#[test]
fn people_who_share_a_screen_see_nothing_until_it_is_handed_over() {
    let hand_to = |player| json!({"op": "view", "handover": player});
    let requests = [sit(&["human", "human"]), hand_to(1), choose("spy@a1"), hand_to(1), choose("flag@b1"), hand_to(2)];
    let [_, first, moved, peeked, early, second] = &answers(&secrets(), &requests)[..] else { panic!() };
    assert!(first["picture"].is_string() && moved["picture"].is_null());
    assert_eq!((&peeked["handover"], &early["ok"]), (&json!(2), &json!(false)));
    assert_eq!((&second["history"][0]["text"], &second["last"]), (&json!("Player 1 moves."), &json!([])));
    assert!(second["picture"].as_str().unwrap().contains("a1: empty"));
}

#[test]
fn an_editor_gets_places_in_code_units() {
    let text = format!("// 🂡\n{}", filling("").replace("Empty", "Emty"));
    let offset = text[..text.find("Emty").unwrap()].encode_utf16().count();
    let about = |op| json!({"op": op, "text": text, "offset": offset + 2});
    let [checked, completed, formatted] = &ask(&[about("check"), about("complete"), about("format")])[..] else {
        panic!()
    };
    let (fault, span) = (&checked["diagnostics"][0], json!([offset, offset + 4]));
    assert_eq!((&fault["span"], &fault["replaces"], &fault["fix"]["text"]), (&span, &span, &json!("Empty")));
    assert!(completed["completions"].as_array().unwrap().iter().any(|offer| offer["label"] == "Empty"));
    assert!(formatted["text"].as_str().unwrap().contains("\n    (players 2)\n"));
}
