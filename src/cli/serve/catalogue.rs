//! The pages of `nugara site`, for the games that a server offers.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use tokio::sync::oneshot;

use super::shelf::Shelf;
use crate::diagnostic::visible;
use crate::evidence::Evidence;
use crate::limits;
use crate::protocol::Host;
use crate::site::{Entry, Playing, Site};
use crate::state::digest;

pub struct Catalogue {
    shelf: Shelf,
    /// With a digest of the files that it was made from.
    made: Mutex<Option<(u64, Arc<Site>)>>,
}

impl Catalogue {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, made: Mutex::default() }
    }

    /// Rules run on a thread of their own, which has room for them.
    pub async fn file(self: Arc<Self>, path: String) -> Option<String> {
        let (reply, answer) = oneshot::channel();
        let make = move || reply.send(self.site(path.ends_with(".html")).and_then(|site| site.file(&path)));
        thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(make).ok()?;
        answer.await.ok()?.map(|text| visible(&text).into_owned())
    }

    /// Only a page looks for changes to the files, and not each picture in it.
    fn site(&self, is_for_page: bool) -> Option<Arc<Site>> {
        let mut made = self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if is_for_page || made.is_none() {
            let read =
                |name: &String| Some((name.clone(), self.shelf.read(name).ok()?.bytes, self.shelf.evidence(name)));
            let files: Vec<_> = self.shelf.games().ok()?.iter().filter_map(read).collect();
            if made.as_ref().is_none_or(|(stamp, _)| *stamp != digest(&files)) {
                let loader = self.shelf.loader().ok()?;
                let entries = files.iter().filter_map(|(name, bytes, evidence)| {
                    let evidence = evidence.as_ref().and_then(|bytes| Evidence::read(name, bytes, None).ok());
                    Entry::read(&loader, name, bytes, evidence.unwrap_or_default()).ok()
                });
                *made = Some((
                    digest(&files),
                    Arc::new(Site::new(entries.collect(), loader.clone(), Playing::Server, None)),
                ));
            }
        }
        made.as_ref().map(|(_, site)| Arc::clone(site))
    }
}
