//! An engine for each name that a page asks by. Each has a thread, so that one which is thinking holds up no other.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use axum::body::Bytes;
use tokio::sync::oneshot;

use super::shelf::Shelf;
use crate::limits;
use crate::protocol::Service;

/// Past this many, the one that has been idle longest is dropped.
const MOST_ENGINES: usize = 64;

type Inbox = mpsc::Sender<(Bytes, oneshot::Sender<String>)>;

pub struct Engines {
    shelf: Shelf,
    /// The last to be used comes last.
    running: Mutex<Vec<(String, Inbox)>>,
}

impl Engines {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, running: Mutex::default() }
    }

    /// None if no thread can be started.
    pub async fn ask(&self, name: String, request: Bytes) -> Option<String> {
        let (reply, answer) = oneshot::channel();
        self.inbox(name)?.send((request, reply)).ok()?;
        answer.await.ok()
    }

    fn inbox(&self, name: String) -> Option<Inbox> {
        let mut running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let inbox = match running.iter().position(|(known, _)| *known == name) {
            Some(place) => running.remove(place).1,
            None => self.start()?,
        };
        if running.len() == MOST_ENGINES {
            running.remove(0);
        }
        running.push((name, inbox.clone()));
        Some(inbox)
    }

    fn start(&self) -> Option<Inbox> {
        let ((inbox, requests), shelf): ((Inbox, _), _) = (mpsc::channel(), self.shelf.clone());
        let serve = move || {
            let mut service = Service::new(shelf);
            // A page that has gone away needs no answer.
            requests.into_iter().for_each(|(request, reply)| _ = reply.send(service.reply(&request)));
        };
        thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(serve).ok().map(|_| inbox)
    }
}
