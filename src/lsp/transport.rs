//! JSON-RPC messages, each after a `Content-Length` header.
//!
//! `lsp_server`'s own reader allocates whatever length it is told, and gives up at the first message that it cannot read.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::protocol::About;
use crate::diagnostic::visible;

const HEADER_LINE_BYTES: u64 = 8 << 10;
/// Room for the largest description, with every character escaped.
const MESSAGE_BYTES: u64 = 16 * crate::limits::FILE_BYTES as u64;

/// A message that arrived whole and makes no sense. Those after it can still be read.
pub struct Garbled {
    code: ErrorCode,
    reason: String,
    /// Null if it is not known.
    id: Value,
    /// The file whose text the message would have changed, if that is known.
    pub edited: Option<String>,
}

impl Garbled {
    /// A fault in one string, such as half of a surrogate pair, leaves the other fields readable.
    fn new(code: ErrorCode, reason: String, body: &[u8]) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Envelope {
            id: Value,
            method: Value,
        }
        #[derive(Deserialize)]
        struct Edit {
            params: About,
        }
        let Envelope { id, method } = serde_json::from_slice(body).unwrap_or_default();
        let edit = serde_json::from_slice::<Edit>(body).ok();
        let edit = edit.filter(|_| method == "textDocument/didOpen" || method == "textDocument/didChange");
        let id = if id.is_number() || id.is_string() { id } else { Value::Null };
        Self { code, reason, id, edited: edit.map(|edit| edit.params.text_document.uri) }
    }

    pub fn reply(&self) -> Value {
        json!({"id": self.id, "error": {"code": self.code as i32, "message": self.reason}})
    }
}

/// None at the end of the input. After an error there is no telling where the next message starts.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Garbled>>> {
    let Some(length) = read_headers(input)? else { return Ok(None) };
    let (mut rest, mut body) = (input.take(length), Vec::new());
    if length > MESSAGE_BYTES {
        io::copy(&mut rest, &mut io::sink())?;
    } else {
        rest.read_to_end(&mut body)?;
    }
    if rest.limit() > 0 {
        return Err(io::Error::other("the input ends in the middle of a message"));
    }
    if length > MESSAGE_BYTES {
        let reason = format!("the message is larger than the limit of {} MiB", MESSAGE_BYTES >> 20);
        return Ok(Some(Err(Garbled::new(ErrorCode::InvalidRequest, reason, &[]))));
    }
    Ok(Some(parse(&body)))
}

/// The length of the message that follows.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(HEADER_LINE_BYTES).read_until(b'\n', &mut line)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        let is_header = |(name, _): (&str, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        // A length that was too short leaves the end of its message in front of this header.
        if let Some((_, written)) = line.rsplit_once("content-length:") {
            let fault = format!("`{:.40}` is not a possible `Content-Length`", written.trim());
            length = Some(written.trim().parse::<u32>().map_err(|_| io::Error::other(fault))?.into());
        } else if line.is_empty() && !has_begun {
            return Ok(None);
        } else if line.trim().is_empty() && !has_begun {
            continue;
        } else if line.trim().is_empty() {
            return length.map(Some).ok_or_else(|| io::Error::other("a message has no `Content-Length` header"));
        } else if !line.split_once(':').is_some_and(is_header) {
            return Err(io::Error::other("a message must start with headers, such as `Content-Length: 52`"));
        }
        has_begun = true;
    }
}

fn parse(body: &[u8]) -> Result<Message, Garbled> {
    let unreadable = |error| Garbled::new(ErrorCode::ParseError, format!("the message is not JSON: {error}"), body);
    let value: Value = serde_json::from_slice(body).map_err(unreadable)?;
    if !value.is_object() {
        return Err(Garbled::new(ErrorCode::InvalidRequest, "a message must be an object".into(), &[]));
    }
    let has_id = value.get("id").is_some();
    // A request with an id of the wrong type would pass for a notification, and never be answered.
    let is_sound = |message: &Message| has_id != matches!(message, Message::Notification(_));
    serde_json::from_value(value).ok().filter(is_sound).ok_or_else(|| {
        let reason = "a message needs a `method`, and its `id` must be a string or a 32-bit integer";
        Garbled::new(ErrorCode::InvalidRequest, reason.into(), body)
    })
}

pub fn write(output: &mut impl Write, message: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: T,
    }
    let json = serde_json::to_string(&Versioned { jsonrpc: "2.0", message })?;
    let body = visible(&json);
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
