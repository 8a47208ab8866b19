//! `nugara serve`, over HTTP. The tests in `web/tests` drive its page.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::program::{Saved, command, filling, nugara};
use crate::sitting::secrets;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(path: &str) -> Self {
        let (mut child, mut line) = (command(&["serve", path, "--port", "0"]).spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.split('/').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self { child, address }
    }

    /// The whole response.
    fn send(&self, request: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn ask(&self, request: Value) -> Value {
        let response = self.send("POST /engine/test", &format!("Host: {}", self.address), &request.to_string());
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

#[test]
fn only_its_own_page_is_answered() {
    let server = Server::start("dala");
    let (own, port) = (format!("Host: {}", server.address), server.address.split(':').nth(1).unwrap());
    let status = |request, headers: &str| server.send(request, headers, "")[9..12].to_owned();
    assert!(server.send("GET /", &own, "").contains("content-security-policy: default-src 'self'"));
    assert_eq!(status("POST /engine/a", &format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}")), "200");
    for headers in [
        format!("Host: games.example:{port}"),
        format!("{own}\r\nOrigin: http://games.example"),
        format!("{own}\r\nOrigin: null"),
        format!("{own}\r\nOrigin: http://127.0.0.1:1"),
    ] {
        assert_eq!([status("GET /", &headers), status("POST /engine/a", &headers)], ["403"; 2], "{headers}");
    }
    assert_eq!([status("GET /..%2Fpackage.json", &own), status("GET /../Cargo.toml", &own)], ["404"; 2]);
    assert!(nugara(&["serve", "dala", "--port", port]).failure(2).contains("--port 0"));
    assert!(nugara(&["serve", "dalla"]).failure(2).contains("did you mean `dala`"));
}

#[test]
fn nothing_is_read_outside_the_folder() {
    let outer = tempfile::tempdir().unwrap();
    let (inner, private) = (outer.path().join("games"), outer.path().join("private.lud"));
    fs::create_dir(&inner).unwrap();
    for file in [&private, &inner.join("mine.lud"), &inner.join("notes.txt")] {
        fs::write(file, filling("")).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&private, inner.join("link.lud")).unwrap();
    let server = Server::start(inner.to_str().unwrap());
    let listed = json!([{"file": "mine.lud", "name": "Test", "description": null, "keywords": []}]);
    assert_eq!(server.ask(json!({"op": "games"}))["games"], listed);
    for op in ["load", "read", "stamp", "picture"] {
        assert_eq!(server.ask(json!({"op": op, "file": "mine.lud"}))["ok"], true);
        for file in ["../private.lud", private.to_str().unwrap(), "link.lud", "notes.txt", "dala"] {
            assert_eq!(
                server.ask(json!({"op": op, "file": file}))["error"],
                "cannot read the file: there is no such game"
            );
        }
    }
}

#[test]
fn what_is_hidden_from_the_person_is_never_sent() {
    let file = Saved::new(secrets());
    let server = Server::start(file.path());
    server.ask(json!({"op": "load", "file": server.ask(json!({"op": "games"}))["games"][0]["file"]}));
    // The agent's move is all that differs between these games.
    let views = [1, 2, 3, 4].map(|seed| {
        server.ask(json!({"op": "sit", "agents": ["random", "human"], "seed": seed}));
        let view = server.ask(json!({"op": "respond"}));
        assert_eq!(view["moves"].as_array().unwrap().len(), 6);
        [&view["picture"], &view["history"], &view["last"], &view["motions"]].map(Value::to_string)
    });
    assert!(views.iter().all(|view| *view == views[0]));
    server.ask(json!({"op": "sit", "agents": ["random", "human"]}));
    for op in ["record", "hint", "why", "trace", "state", "eval", "position", "save", "observe", "think"] {
        assert_eq!(server.ask(json!({"op": op, "expression": "(what at:0)"}))["ok"], false, "{op}");
    }
}

#[test]
fn the_catalogue_is_served_and_follows_the_files() {
    let game = Saved::new(filling(""));
    let server = Server::start(game.path());
    let get = |path: &str| server.send(&format!("GET /catalogue/{path}"), &format!("Host: {}", server.address), "");
    assert!(get("index.html").contains("games/test.html") && get("games/test.balance.html").contains("Player 1 wins"));
    fs::write(game.path(), filling("").replace("\"Test\"", "\"Other\"")).unwrap();
    assert!(get("index.html").contains("games/other.html"));
    assert!(get("games/../../Cargo.toml").starts_with("HTTP/1.1 404"));
}
