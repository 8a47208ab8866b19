//! `nugara lsp`, through its standard input and output.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdin, ChildStdout};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::program::{command, nugara_with_input};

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
    uri: &'static str,
}

impl Editor {
    fn open(args: &[&str], text: &str) -> Self {
        Self::open_as(URI, args, text)
    }

    fn open_as(uri: &'static str, args: &[&str], text: &str) -> Self {
        let mut server = command(&[&["lsp"], args].concat()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor = Self { server, input, output, uri };
        let answer = editor.request("initialize", json!({"capabilities": {}})).unwrap();
        assert_eq!(answer["capabilities"]["positionEncoding"], "utf-16");
        editor.notify("initialized", json!({}));
        let document = json!({"uri": uri, "languageId": "lud", "version": 1, "text": text});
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
        params["textDocument"] = json!({"uri": self.uri});
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    fn ask_at(&mut self, method: &str, line: u32, character: u32) -> Value {
        self.ask(method, json!({"position": {"line": line, "character": character}}))
    }

    fn edit(&mut self, range: &Value, text: &Value) {
        let changes = json!([{"range": range, "text": text}]);
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": changes}),
        );
    }

    fn diagnostics(&mut self) -> Value {
        match Message::read(&mut self.output).unwrap().unwrap() {
            Message::Notification(published) if published.params["uri"] == self.uri => {
                published.params["diagnostics"].clone()
            }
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

#[test]
fn a_uri_goes_back_as_the_editor_spelt_it() {
    for uri in ["file:///my games/[é] 100%.lud", "file:///C%3a/a.lud?ref=b.def#L1", r"c:\a.lud", "untitled:1"] {
        let mut editor = Editor::open_as(uri, &[], &GAME.replace("Empty", "Emty"));
        assert_eq!(editor.diagnostics()[0]["relatedInformation"][0]["location"]["uri"], uri);
        assert_eq!(editor.ask_at("definition", 2, 35)["uri"], uri);
        let fixes = editor.ask("codeAction", json!({"range": range(0, 0, 0), "context": {"diagnostics": []}}));
        assert_eq!(fixes[0]["edit"]["changes"][uri][0]["newText"], "Empty");
        editor.quit();
    }
}

#[test]
fn a_file_of_defines_is_known_whatever_follows_its_extension() {
    for uri in ["git:/a.def?query", "file:///a.DEF#L1", "file:///no #1?/a b.def", "git:/a.def?ref=b.lud"] {
        let mut editor = Editor::open_as(uri, &[], r#"(define "A" 1)"#);
        assert_eq!(editor.diagnostics(), json!([]), "{uri}");
        editor.quit();
    }
}

fn framed(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}

/// A whole session with these bytes in the middle of it.
fn session(middle: &[u8]) -> Vec<u8> {
    let start = framed(r#"{"id": 1, "method": "initialize", "params": {"rootUri": "file:///a b"}}"#);
    [&start, middle, &framed(r#"{"id": 9, "method": "shutdown"}"#), &framed(r#"{"method": "exit"}"#)].concat()
}

/// `Message::read` does not take a reply whose id is null.
fn messages(printed: &str) -> Vec<Value> {
    let mut rest = printed.as_bytes();
    let next = || {
        let header = (&mut rest).lines().next()?.unwrap();
        let length = header.strip_prefix("Content-Length: ").unwrap().parse::<u64>().unwrap();
        Some(serde_json::from_reader((&mut rest).take(2 + length)).unwrap())
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_message_that_makes_no_sense_gets_an_error_and_the_server_goes_on() {
    let (unreadable, invalid) = (-32700, -32600);
    for (middle, id, code) in [
        (framed("{"), json!(null), unreadable),
        (framed(""), json!(null), unreadable),
        (framed("[".repeat(100_000)), json!(null), unreadable),
        (framed(b"{\"id\": 2, \"method\": \"a\", \"params\": \"\xff\"}"), json!(2), unreadable),
        (framed(r#"{"params": ["\ud83d"], "id": "two", "method": "a"}"#), json!("two"), unreadable),
        (b"content-length:6\n\n{\"a\": \"too long\"}".into(), json!(null), unreadable),
        (framed(r#"[2, "shutdown"]"#), json!(null), invalid),
        (framed(r#"{"id": 2}"#), json!(2), invalid),
        (framed(r#"{"id": 2.5, "method": "shutdown"}"#), json!(2.5), invalid),
        (framed(r#"{"id": 2, "method": "initialize"}"#), json!(2), invalid),
        (framed(" ".repeat(17 << 20)), json!(null), invalid),
    ] {
        let replies = messages(&nugara_with_input(&["lsp"], session(&middle)).ok());
        assert_eq!((&replies[1]["id"], &replies[1]["error"]["code"]), (&id, &json!(code)), "{replies:?}");
        assert_eq!(replies[2..], [json!({"jsonrpc": "2.0", "id": 9, "result": null})]);
    }
}

#[test]
fn a_stream_that_cannot_be_followed_ends_the_server_with_a_message() {
    for (middle, cause) in [
        ("Content-Length: 99999999999\r\n\r\n{}", "`99999999999` is not a possible `Content-Length`"),
        ("Content-Length: -1\r\n\r\n{}", "`-1` is not a possible"),
        ("Content-Length: 4000000000\r\n\r\n{}", "ends in the middle of a message"),
        ("Content-Length: 1000\r\n\r\n{}", "ends in the middle of a message"),
        ("Content-Type: text/plain\r\n\r\n{}", "has no `Content-Length`"),
        ("{\"method\": \"exit\"}\n", "must start with headers"),
        (&"x".repeat(1 << 20), "must start with headers"),
    ] {
        let error = nugara_with_input(&["lsp"], session(middle.as_bytes())).failure(1);
        assert!(error.starts_with("error: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_request_before_the_session_starts_is_refused() {
    let input = [framed(r#"{"id": 0, "method": "shutdown"}"#), session(b"")].concat();
    assert_eq!(messages(&nugara_with_input(&["lsp"], input).ok())[0]["error"]["code"], -32002);
    assert_eq!(nugara_with_input(&["lsp"], "").failure(1), "error: the editor did not start a session\n");
}

#[test]
fn a_file_whose_edit_was_lost_is_not_formatted_from_its_old_text() {
    let file = json!({"uri": URI, "version": 1, "text": "(define  \"A\" 1)"});
    let open = json!({"method": "textDocument/didOpen", "params": {"textDocument": file}});
    let format = json!({"id": 2, "method": "textDocument/formatting", "params": {"textDocument": file}});
    for text in [r#""\ud83d""#, "7"] {
        let params = format!(r#"{{"textDocument": {file}, "contentChanges": [{{"text": {text}}}]}}"#);
        let edit = format!(r#"{{"method": "textDocument/didChange", "params": {params}}}"#);
        let middle = [open.to_string(), edit, format.to_string()].map(framed).concat();
        let replies = messages(&nugara_with_input(&["lsp"], session(&middle)).ok());
        let [.., published, formatted, _] = &replies[..] else { panic!("{replies:?}") };
        assert!(published["params"]["diagnostics"][0]["message"].as_str().unwrap().contains("open it again"));
        assert_eq!(*formatted, json!({"jsonrpc": "2.0", "id": 2, "result": null}));
    }
}

#[test]
fn control_characters_are_escaped_in_a_reply() {
    let printed = nugara_with_input(&["lsp"], session(&framed("{\"id\": 2, \"method\": \"\u{9b}\u{202e}\"}"))).ok();
    assert!(printed.contains(r"\u009b\u202e"), "{printed}");
    assert_eq!(messages(&printed)[1]["error"]["message"], "no method \u{9b}\u{202e}");
}
