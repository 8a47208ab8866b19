//! `check`, with its diagnostics as data.

use crate::check::{Settings, check};
use crate::diagnostic::Message;
use crate::game::Loader;

impl Loader {
    /// Finds the mistakes in a description as `nugara check` does: under every option unless some are chosen, and
    /// by playing so many random games. Errors come first.
    pub fn check(&self, file_name: &str, contents: impl AsRef<[u8]>, playouts: u32, seed: u64) -> Vec<Message> {
        let findings = check(self, file_name, contents.as_ref(), &Settings::new(playouts, seed)).findings;
        findings.iter().map(|finding| Message::new(&finding.diagnostic, &finding.sources)).collect()
    }
}
