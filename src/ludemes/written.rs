//! Reads the keywords of a written call as the values that they lower to.

use super::declare::Arg;
use crate::bind::Written;
use crate::compile::Builder;

impl Written<'_> {
    /// The keyword that was given for a parameter whose only keywords are those of `T`.
    pub fn lowered<T: Arg>(self, b: &mut Builder, path: &str) -> Option<T> {
        let arg = self.arg(path).filter(|arg| arg.keyword().is_some())?;
        T::lower(b, arg.bound).ok()
    }
}
