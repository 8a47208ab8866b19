//! Reads a move that a person typed, and says why not if it is not legal.

use super::Play;

impl Play<'_> {
    /// The place among the choices of the move that `typed` names.
    pub(crate) fn find(&self, typed: &str) -> Result<usize, String> {
        let wanted = typed.trim().to_lowercase();
        let found = self.choices().iter().position(|choice| choice.text == wanted);
        found.ok_or_else(|| format!("`{wanted}` is not a legal move"))
    }
}
