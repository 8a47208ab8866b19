//! The language server. It keeps the text of each open file, and checks a file again when typing pauses.

mod diagnostics;
mod positions;
mod requests;
mod standard;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification as Notice, PublishDiagnostics,
};
use lsp_types::{
    DiagnosticSeverity, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    InitializeParams, PublishDiagnosticsParams, Uri,
};
use serde_json::json;

use crate::game::Loader;
use crate::ide::{Document, Names};
use diagnostics::{Effort, Finding};
use positions::Positions;
use standard::StandardFiles;

/// Edits that come closer together than this are checked together.
const PAUSE: Duration = Duration::from_millis(2);
/// The options that a quick check had no time for wait until the editor has been quiet for this long.
const REST: Duration = Duration::from_millis(400);

struct File {
    uri: Uri,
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

struct Server {
    connection: Connection,
    loader: Loader,
    library: Arc<[Document]>,
    files: BTreeMap<String, File>,
    standard: StandardFiles,
    takes_snippets: bool,
}

/// Serves one editor on standard input and output. `defines` are the absolute path and text of each file of defines.
pub fn serve(defines: Vec<(String, String)>) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = match connection.initialize_start() {
        Ok(request) => request,
        Err(error) => return Err(io::Error::other(format!("the editor did not start a session: {error}"))),
    };
    let server_info = json!({"name": "nugara", "version": env!("CARGO_PKG_VERSION")});
    let answer = json!({"capabilities": requests::capabilities(), "serverInfo": server_info});
    connection.initialize_finish(id, answer).map_err(io::Error::other)?;

    let client = serde_json::from_value::<InitializeParams>(params).unwrap_or_default().capabilities;
    let snippets = || client.text_document?.completion?.completion_item?.snippet_support;
    let server = Server {
        connection,
        loader: defines.iter().fold(Loader::new(), |loader, (path, text)| loader.defines(path, text)),
        library: defines.iter().map(|(path, text)| Document::new(path, text.as_str().into(), Arc::default())).collect(),
        files: BTreeMap::new(),
        standard: StandardFiles::default(),
        takes_snippets: snippets().unwrap_or(false),
    };
    let shut_down = server.run();
    threads.join()?;
    if shut_down { Ok(()) } else { Err(io::Error::other("the editor left without asking the server to shut down")) }
}

impl Server {
    /// Whether the editor asked for a shutdown before it left.
    fn run(mut self) -> bool {
        let mut shut_down = false;
        loop {
            let owing =
                |effort| self.files.values().find(|file| file.owed == Some(effort)).map(|file| file.uri.clone());
            let due = [(Effort::Quick, PAUSE), (Effort::Thorough, REST)]
                .into_iter()
                .find_map(|(effort, wait)| Some((owing(effort)?, wait)));
            let message = match due {
                None => self.connection.receiver.recv().ok(),
                Some((uri, wait)) => match self.connection.receiver.recv_timeout(wait) {
                    Err(error) if error.is_timeout() => {
                        self.check(&uri);
                        continue;
                    }
                    message => message.ok(),
                },
            };
            match message {
                None => return shut_down,
                Some(Message::Request(request)) => {
                    let response = match request.method.as_str() {
                        _ if shut_down => {
                            Response::new_err(request.id, ErrorCode::InvalidRequest as i32, "shut down".into())
                        }
                        "shutdown" => {
                            shut_down = true;
                            self.files.clear();
                            Response::new_ok(request.id, ())
                        }
                        _ => self.answer(request),
                    };
                    self.send(response);
                }
                Some(Message::Notification(notification)) => self.note(notification).unwrap_or_default(),
                Some(Message::Response(_)) => {}
            }
        }
    }

    /// If the editor has gone, the next attempt to receive says so.
    fn send(&self, message: impl Into<Message>) {
        self.connection.sender.send(message.into()).ok();
    }

    /// A notification has no answer, so one that makes no sense is dropped.
    fn note(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = serde_json::from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.store(opened.uri, opened.version, opened.text, Sound::default());
            }
            DidChangeTextDocument::METHOD => {
                let edit: DidChangeTextDocumentParams = serde_json::from_value(params).ok()?;
                let file = self.files.remove(edit.text_document.uri.as_str())?;
                let mut text = file.text.to_string();
                for change in edit.content_changes {
                    let replaced = change.range.map_or(0..text.len(), |range| Positions::new(&text).bytes(range));
                    text.replace_range(replaced, &change.text);
                }
                self.store(file.uri, edit.text_document.version, text, file.sound);
            }
            DidCloseTextDocument::METHOD => {
                let uri = serde_json::from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                self.files.remove(uri.as_str());
                self.publish(PublishDiagnosticsParams::new(uri, Vec::new(), None));
            }
            _ => {}
        }
        Some(())
    }

    fn store(&mut self, uri: Uri, version: i32, text: String, sound: Sound) {
        let (document, findings, owed) = (OnceCell::new(), Vec::new(), Some(Effort::Quick));
        let file = File { uri, version, text: text.into(), document, findings, owed, sound };
        self.files.insert(file.uri.as_str().to_owned(), file);
    }

    /// Makes the check that a file is owed, if any, and publishes the result unless it is no news.
    fn check(&mut self, uri: &Uri) {
        let Some(file) = self.files.get_mut(uri.as_str()) else { return };
        let Some(effort) = file.owed else { return };
        let (findings, unfinished) = diagnostics::check(&self.loader, uri, &file.text, effort);
        file.owed = (unfinished && effort == Effort::Quick).then_some(Effort::Thorough);
        let found: Vec<_> = findings.iter().map(|finding| finding.diagnostic.clone()).collect();
        let is_news = effort == Effort::Quick || found.iter().ne(file.findings.iter().map(|old| &old.diagnostic));
        if found.iter().all(|each| each.severity != Some(DiagnosticSeverity::ERROR)) {
            file.sound = Sound { text: file.text.clone(), names: OnceCell::new() };
        }
        file.findings = findings;
        let params = PublishDiagnosticsParams::new(uri.clone(), found, Some(file.version));
        if is_news {
            self.publish(params);
        }
    }

    fn publish(&self, params: PublishDiagnosticsParams) {
        self.send(Notification::new(PublishDiagnostics::METHOD.into(), params));
    }
}
