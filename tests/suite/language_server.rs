//! `nugara lsp`, through its standard input and output.

use std::io::BufReader;
use std::process::{Child, ChildStdin, ChildStdout};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::program::command;

const URI: &str = "file:///games/test.lud";
/// The die takes two UTF-16 code units and four bytes.
const GAME: &str = r#"(define "Frée" (sites Empty))
(game "🎲" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
    (rules (play (move Add (to ("Frée")))) (end (if (is Line 3) (result Mover Win)))))
"#;

struct Editor {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Editor {
    fn open(args: &[&str], text: &str) -> Self {
        let mut server = command(&[&["lsp"], args].concat()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor = Self { server, input, output };
        let answer = editor.request("initialize", json!({"capabilities": {}})).unwrap();
        assert_eq!(answer["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        let document = json!({"uri": URI, "languageId": "lud", "version": 1, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        Message::from(Request::new(1.into(), method.into(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = Message::read(&mut self.output).unwrap().unwrap() {
                return response.response_result;
            }
        }
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": URI});
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    fn ask_at(&mut self, method: &str, line: u32, character: u32) -> Value {
        self.ask(method, json!({"position": {"line": line, "character": character}}))
    }

    fn edit(&mut self, range: &Value, text: &Value) {
        let changes = json!([{"range": range, "text": text}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": changes}),
        );
    }

    fn diagnostics(&mut self) -> Value {
        match Message::read(&mut self.output).unwrap().unwrap() {
            Message::Notification(published) => published.params["diagnostics"].clone(),
            other => panic!("{other:?}"),
        }
    }

    fn quit(mut self) {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        assert_eq!(self.server.wait().unwrap().code(), Some(0));
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn a_mistake_is_reported_as_it_is_typed_and_its_quick_fix_mends_it() {
    for ending in ["\n", "\r\n", "\r"] {
        let mut editor = Editor::open(&[], &format!("\u{feff}{}", GAME.replace('\n', ending)));
        assert_eq!(editor.diagnostics(), json!([]));
        editor.edit(&range(1, 43, 49), &json!("sqare"));
        let found = editor.diagnostics();
        assert_eq!((&found[0]["range"], &found[0]["severity"]), (&range(1, 43, 48), &json!(1)));

        let fix = &editor.ask("codeAction", json!({"range": range(1, 44, 44), "context": {"diagnostics": []}}))[0];
        assert_eq!(fix["title"], "Replace `sqare` with `square`");
        let edit = &fix["edit"]["changes"][URI][0];
        editor.edit(&edit["range"], &edit["newText"]);
        assert_eq!(editor.diagnostics(), json!([]));
        editor.quit();
    }
}

#[test]
fn a_mistake_in_an_option_that_is_not_the_default_is_found() {
    let option = r#"(option "Size" <Size> args:{<side>} {(item "Small" <3> "") (item "Large" <Nine> "")})"#;
    let mut editor = Editor::open(&[], &(GAME.replace("square 3", "square <Size>") + option));
    let found = std::iter::repeat_with(|| editor.diagnostics()).take(2).find(|found| *found != json!([])).unwrap();
    assert_eq!(found[0]["range"], range(3, 74, 78));
    assert!(found[0]["message"].as_str().unwrap().contains("Size/Large"));
    editor.quit();
}

#[test]
fn a_half_typed_file_has_completion_hover_definitions_and_symbols() {
    let mut editor = Editor::open(&[], &(GAME[..GAME.find("(result").unwrap()].to_owned() + "(result Mover W"));
    assert_ne!(editor.diagnostics(), json!([]));
    let items = editor.ask_at("completion", 2, 999);
    let win = items.as_array().unwrap().iter().find(|item| item["label"] == "Win").unwrap();
    assert_eq!(win["textEdit"], json!({"range": range(2, 78, 79), "newText": "Win"}));

    let hover = editor.ask_at("hover", 1, 13);
    assert_eq!(hover["range"], range(1, 12, 19));
    assert!(hover["contents"]["value"].as_str().unwrap().contains("(players <integer>)"));
    assert_eq!(editor.ask_at("definition", 2, 35), json!({"uri": URI, "range": range(0, 8, 14)}));

    let symbols = editor.ask("documentSymbol", json!({}));
    assert_eq!(
        [&symbols[0]["name"], &symbols[1]["name"], &symbols[1]["children"][0]["children"][0]["name"]],
        ["Frée", "🎲", "Disc"]
    );
    editor.quit();
}

#[test]
fn colours_are_counted_in_code_units_and_never_span_lines() {
    let mut editor = Editor::open(&[], "(game \"🎲\né\" 2) // x");
    let (keyword, string, number, comment) = (3, 1, 2, 0);
    let tokens = [
        [0, 1, 4, keyword, 0],
        [0, 5, 3, string, 0],
        [1, 0, 2, string, 0],
        [0, 3, 1, number, 0],
        [0, 3, 4, comment, 0],
    ];
    assert_eq!(editor.ask("semanticTokens/full", json!({}))["data"], json!(tokens.concat()));
    editor.quit();
}

#[test]
fn formatting_leaves_a_broken_file_alone() {
    let mut editor = Editor::open(&[], "(define  \"é\"  1)");
    let options = json!({"options": {"tabSize": 4, "insertSpaces": true}});
    assert_eq!(
        editor.ask("formatting", options.clone()),
        json!([{"range": range(0, 0, 16), "newText": "(define \"é\" 1)\n"}])
    );
    editor.edit(&range(0, 15, 16), &json!(""));
    assert_eq!(editor.ask("formatting", options), Value::Null);
    editor.quit();
}

#[test]
fn definitions_in_other_files_and_standard_defines_can_be_opened() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my own.def"), "\n(define \"Mine\" 1)").unwrap();
    let mut editor = Editor::open(&["--defines", folder.path().to_str().unwrap()], "(\"Mine\")\n(\"StepToEmpty\")");
    let own = editor.ask_at("definition", 0, 3);
    assert!(own["uri"].as_str().unwrap().ends_with("/my%20own.def"));
    assert_eq!(own["range"], range(1, 8, 14));
    assert!(editor.ask_at("definition", 1, 3)["uri"].as_str().unwrap().ends_with("/StepToEmpty.def"));
    editor.quit();
}

#[test]
fn wrong_requests_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::open(&[], GAME);
    assert_eq!(editor.request("textDocument/unknown", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({"position": 3})).unwrap_err().code, -32602);
    editor.notify("textDocument/didChange", json!([]));
    assert_eq!(editor.ask_at("hover", 4_000_000_000, 4_000_000_000), Value::Null);
    editor.edit(&range(1, 8, 7), &json!("half a die"));
    assert_eq!(editor.ask("documentSymbol", json!({}))[1]["name"], "half a die🎲");
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    assert_eq!(editor.ask_at("hover", 1, 2), Value::Null);
    editor.quit();
}
