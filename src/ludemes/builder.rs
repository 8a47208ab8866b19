//! What the body of a form builds with.

use super::declare::Lowered;
use crate::diagnostic::Diagnostic;
use crate::source::Origin;

#[derive(Default)]
pub struct Builder {
    /// The calls that are being lowered, outermost first.
    calls: Vec<(&'static str, Origin)>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Builder {
    /// Called before a form's arguments are lowered. If it fails, `leave` is not called.
    pub fn enter(&mut self, spelling: &'static str, origin: Origin) -> Lowered<()> {
        self.calls.push((spelling, origin));
        Ok(())
    }

    pub fn leave(&mut self) {
        self.calls.pop();
    }

    /// The spelling of the innermost call.
    pub fn form(&self) -> &'static str {
        self.calls.last().map_or("", |call| call.0)
    }

    pub fn origin(&self) -> Origin {
        self.calls.last().map(|call| call.1).unwrap_or_default()
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
