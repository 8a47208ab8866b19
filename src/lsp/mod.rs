//! The language server. It keeps the text of each open file, and checks a file again when typing pauses.

mod diagnostics;
mod positions;
mod protocol;
mod requests;
mod standard;
mod transport;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::DiagnosticSeverity;
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _, PublishDiagnostics,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::game::Loader;
use crate::ide::{Document, Names};
use diagnostics::{Effort, Finding};
use positions::Positions;
use protocol::{About, Edit, Published, Whole};
use standard::StandardFiles;
use transport::Garbled;

/// Edits that come closer together than this are checked together.
const PAUSE: Duration = Duration::from_millis(2);
/// The options that a quick check had no time for wait until the editor has been quiet for this long.
const REST: Duration = Duration::from_millis(400);

struct File {
    version: i32,
    text: Arc<str>,
    /// Parsed when it is first asked about.
    document: OnceCell<Document>,
    findings: Vec<Finding>,
    /// The check that this text still needs.
    owed: Option<Effort>,
    sound: Sound,
}

/// The last text that had no errors. It is compiled for its names only when completion wants them.
#[derive(Default)]
struct Sound {
    text: Arc<str>,
    names: OnceCell<Names>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Uninitialised,
    Serving,
    ShutDown,
}

/// What the thread that reads standard input passes on. An error is the last.
type Incoming = io::Result<Result<Message, Garbled>>;

struct Server {
    stage: Stage,
    loader: Loader,
    library: Arc<[Document]>,
    /// By URI, as the editor spells it.
    files: BTreeMap<String, File>,
    standard: StandardFiles,
    takes_snippets: bool,
}

/// Serves one editor on standard input and output. `defines` are the absolute path and text of each file of defines.
pub fn serve(defines: Vec<(String, String)>) -> io::Result<()> {
    let (sender, incoming) = mpsc::sync_channel(1);
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = transport::read(&mut input).transpose() {
            let is_last = message.is_err();
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
    })?;
    let mut server = Server {
        stage: Stage::Uninitialised,
        loader: defines.iter().fold(Loader::new(), |loader, (path, text)| loader.defines(path, text)),
        library: defines.iter().map(|(path, text)| Document::new(path, text.as_str().into(), Arc::default())).collect(),
        files: BTreeMap::new(),
        standard: StandardFiles::default(),
        takes_snippets: false,
    };
    server.run(&incoming)?;
    match server.stage {
        Stage::Uninitialised => Err(io::Error::other("the editor did not start a session")),
        Stage::Serving => Err(io::Error::other("the editor left without asking the server to shut down")),
        Stage::ShutDown => Ok(()),
    }
}

impl Server {
    /// Serves until the editor leaves.
    fn run(&mut self, incoming: &Receiver<Incoming>) -> io::Result<()> {
        while let Some(message) = self.receive(incoming) {
            match message? {
                Ok(Message::Request(request)) => send(self.respond(request)),
                Ok(Message::Notification(notification)) if notification.method == Exit::METHOD => break,
                Ok(Message::Notification(notification)) if self.stage == Stage::Serving => self.note(notification),
                Ok(_) => {}
                Err(garbled) => {
                    send(garbled.reply());
                    garbled.edited.iter().for_each(|uri| self.lose_track_of(uri));
                }
            }
        }
        Ok(())
    }

    /// Makes the checks that are owed while it waits.
    fn receive(&mut self, incoming: &Receiver<Incoming>) -> Option<Incoming> {
        loop {
            let owing = |effort| self.files.iter().find(|(_, file)| file.owed == Some(effort));
            let due = [(Effort::Quick, PAUSE), (Effort::Thorough, REST)]
                .into_iter()
                .find_map(|(effort, wait)| Some((owing(effort)?.0.clone(), wait)));
            let Some((uri, wait)) = due else { return incoming.recv().ok() };
            match incoming.recv_timeout(wait) {
                Err(RecvTimeoutError::Timeout) => self.check(&uri),
                message => return message.ok(),
            }
        }
    }

    fn respond(&mut self, request: Request) -> Response {
        let refuse = |code: ErrorCode, reason: &str| Response::new_err(request.id.clone(), code as i32, reason.into());
        match (self.stage, request.method.as_str()) {
            (Stage::Uninitialised, "initialize") => {
                let client = &request.params["capabilities"]["textDocument"];
                self.takes_snippets = client["completion"]["completionItem"]["snippetSupport"] == true;
                self.stage = Stage::Serving;
                let server = json!({"name": "nugara", "version": env!("CARGO_PKG_VERSION")});
                Response::new_ok(request.id, json!({"capabilities": requests::capabilities(), "serverInfo": server}))
            }
            (Stage::Uninitialised, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Stage::Serving, "initialize") => refuse(ErrorCode::InvalidRequest, "the session has already started"),
            (Stage::Serving, "shutdown") => {
                self.stage = Stage::ShutDown;
                self.files.clear();
                Response::new_ok(request.id, ())
            }
            (Stage::Serving, _) => self.answer(request),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "shut down"),
        }
    }

    /// A notification has no answer, so one that names no file is dropped.
    fn note(&mut self, Notification { method, params }: Notification) {
        let Some(uri) = params["textDocument"]["uri"].as_str().map(str::to_owned) else { return };
        let taken = match method.as_str() {
            DidOpenTextDocument::METHOD => self.open_file(&uri, params),
            DidChangeTextDocument::METHOD => self.edit_file(&uri, params),
            DidCloseTextDocument::METHOD => {
                self.files.remove(&uri);
                publish(Published { uri: &uri, diagnostics: &[], version: None });
                Ok(())
            }
            _ => Ok(()),
        };
        if taken.is_err() {
            self.lose_track_of(&uri);
        }
    }

    fn open_file(&mut self, uri: &str, params: Value) -> serde_json::Result<()> {
        let Whole { version, text } = serde_json::from_value::<About<Whole>>(params)?.text_document;
        self.store(uri, version, text, Sound::default());
        Ok(())
    }

    fn edit_file(&mut self, uri: &str, params: Value) -> serde_json::Result<()> {
        let edit: Edit = serde_json::from_value(params)?;
        let Some(file) = self.files.remove(uri) else { return Ok(()) };
        let mut text = file.text.to_string();
        for change in edit.content_changes {
            let replaced = change.range.map_or(0..text.len(), |range| Positions::new(&text).bytes(range));
            text.replace_range(replaced, &change.text);
        }
        self.store(uri, edit.text_document.version, text, file.sound);
        Ok(())
    }

    /// After a lost edit the text here is stale, and formatting it would undo the author's work.
    fn lose_track_of(&mut self, uri: &str) {
        self.files.remove(uri);
        publish(Published { uri, diagnostics: &[diagnostics::out_of_step()], version: None });
    }

    fn store(&mut self, uri: &str, version: i32, text: String, sound: Sound) {
        let (document, findings, owed) = (OnceCell::new(), Vec::new(), Some(Effort::Quick));
        self.files.insert(uri.into(), File { version, text: text.into(), document, findings, owed, sound });
    }

    /// Makes the check that a file is owed, if any, and publishes the result unless it is no news.
    fn check(&mut self, uri: &str) {
        let Some(file) = self.files.get_mut(uri) else { return };
        let Some(effort) = file.owed else { return };
        let (findings, unfinished) = diagnostics::check(&self.loader, uri, &file.text, effort);
        file.owed = (unfinished && effort == Effort::Quick).then_some(Effort::Thorough);
        let found: Vec<_> = findings.iter().map(|finding| finding.diagnostic.clone()).collect();
        let is_news = effort == Effort::Quick || found.iter().ne(file.findings.iter().map(|old| &old.diagnostic));
        if found.iter().all(|each| each.main.severity != Some(DiagnosticSeverity::ERROR)) {
            file.sound = Sound { text: file.text.clone(), names: OnceCell::new() };
        }
        file.findings = findings;
        if is_news {
            publish(Published { uri, diagnostics: &found, version: Some(file.version) });
        }
    }
}

/// If the editor has gone, the next attempt to receive says so.
fn send(message: impl Serialize) {
    transport::write(&mut io::stdout().lock(), message).ok();
}

fn publish(params: Published<'_>) {
    send(Notification::new(PublishDiagnostics::METHOD.into(), params));
}
