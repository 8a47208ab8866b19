//! Improves an error by trying edits on the text of a description, and keeping those after which the game binds.

mod arguments;
mod brackets;

use rustc_hash::FxHashSet;

use super::check::Checker;
use super::{Index, Type};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::expand::{Description, Selection};
use crate::source::{FileId, SourceFile, Sources};

/// The most bytes of text, before and after expansion, that all the trials for one description may read.
const MOST_READ: usize = 4 << 20;
const DESCRIPTION: FileId = FileId(0);

/// `sources` starts with the description and the author's files of defines. The game is checked as a `ty`.
pub fn rehearse(index: &Index, ty: Type, sources: &Sources, selection: &Selection, diagnostics: &mut Vec<Diagnostic>) {
    let mut rehearsal = Rehearsal { index, ty, sources, selection, allowance: MOST_READ };
    let mut errors: Vec<&mut Diagnostic> = diagnostics.iter_mut().filter(|found| found.is_error()).collect();
    match &mut errors[..] {
        [error] if matches!(error.code, Code::Unclosed | Code::Unopened) => rehearsal.place_bracket(error),
        _ => rehearsal.explain_arguments(diagnostics),
    }
}

struct Rehearsal<'a> {
    index: &'a Index,
    ty: Type,
    sources: &'a Sources,
    selection: &'a Selection,
    allowance: usize,
}

struct Outcome {
    /// Expanded, on one line.
    game: String,
    /// An edit that pushes an argument off the end of a call, or text out of an option, adds a warning.
    warnings: Vec<Diagnostic>,
}

/// The edits with the fewest warnings, one for each game that they lead to.
fn best<T>(mut tried: Vec<(T, Outcome)>) -> Vec<T> {
    let fewest = tried.iter().map(|(_, outcome)| outcome.warnings.len()).min();
    let mut games = FxHashSet::default();
    tried.retain(|(_, outcome)| Some(outcome.warnings.len()) == fewest && games.insert(outcome.game.clone()));
    tried.into_iter().map(|(edit, _)| edit).collect()
}

impl Rehearsal<'_> {
    /// What some edits lead to, if the game then binds. They are in the order of the text.
    fn outcome(&mut self, edits: &[Fix]) -> Option<Outcome> {
        let mut text = self.sources.get(DESCRIPTION)?.text.to_string();
        self.spend(text.len())?;
        edits.iter().rev().for_each(|edit| text.replace_range(edit.origin.span.range(), &edit.replacement));

        let (mut sources, mut found) = (Sources::default(), Vec::new());
        let file = sources.add_file(SourceFile::new("", text));
        let others = (1..).map_while(|id| self.sources.get(FileId(id))).take_while(|file| !file.standard);
        let defines: Vec<FileId> = others.map(|file| sources.add_file(file.clone())).collect();
        self.spend(defines.iter().map(|&file| sources.file(file).text.len()).sum())?;
        let description = Description::parse(&mut sources, file, &defines, &mut found);
        let expanded = description.expand(self.selection, &mut sources, &mut found);
        if found.iter().any(|fault| fault.code == Code::Limit) {
            self.allowance = 0;
        }
        let game = expanded?.game;
        let printed = game.to_string();
        self.spend(printed.len())?;
        let binds = !found.iter().any(Diagnostic::is_error) && Checker::new(self.index).value(&game, self.ty).is_some();
        binds.then_some(Outcome { game: printed, warnings: found })
    }

    fn spend(&mut self, bytes: usize) -> Option<()> {
        self.allowance = self.allowance.saturating_sub(bytes);
        (self.allowance > 0).then_some(())
    }
}
