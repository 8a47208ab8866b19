//! From the bytes of a description to a game.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Error, Game, Loaded, Metadata, Report};
use crate::compile::Builder;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::LengthLimit;
use crate::expand::{Description, Expanded, Selection};
use crate::ir::Stage;
use crate::ludemes::game::{Compiled, compile, compile_with};
use crate::ludemes::table::rehearse;
use crate::source::{self, FileId, LineColumn, SourceFile, Sources, Span};
use crate::{graphics, limits};

/// Loads games with a choice of options, or with defines from other files.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    pub(crate) selection: Selection,
    pub(crate) unoptimised: bool,
    pub(crate) move_limit: Option<u32>,
    defines: Vec<File>,
    finder: Finder,
}

type Find = dyn Fn(&str, &str) -> Option<(String, Vec<u8>)> + Send + Sync + std::panic::RefUnwindSafe;

#[derive(Clone, Default)]
pub(super) struct Finder(pub Option<Arc<Find>>);

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Finder")
    }
}

impl Loader {
    /// A loader for the default options, with only the standard defines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses an item of an option, as in `"Board Size/9x9"`. It overrides the ruleset.
    #[must_use]
    pub fn option(mut self, choice: impl Into<String>) -> Self {
        self.selection.options.push(choice.into());
        self
    }

    /// Chooses a ruleset, with or without the `Ruleset/` that starts its name.
    #[must_use]
    pub fn ruleset(mut self, name: impl Into<String>) -> Self {
        self.selection.ruleset = Some(name.into());
        self
    }

    /// Adds the defines in a file. They replace standard defines of the same name.
    #[must_use]
    pub fn defines(mut self, file_name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.defines.push(File::decode(file_name, contents.as_ref()));
        self
    }

    /// Says where the games of a match are. `find` is given the match's file name and the name of a subgame, and gives
    /// that game's file name and contents. One that it does not find is looked for among the built-in games.
    #[must_use]
    pub fn subgames(
        mut self,
        find: impl Fn(&str, &str) -> Option<(String, Vec<u8>)> + Send + Sync + std::panic::RefUnwindSafe + 'static,
    ) -> Self {
        self.finder = Finder(Some(Arc::new(find)));
        self
    }

    /// Cuts every game off after this many moves, in place of the language's limits.
    #[must_use]
    pub fn move_limit(mut self, moves: u32) -> Self {
        self.move_limit = Some(moves);
        self
    }

    /// Compiles a description in UTF-8, UTF-16 or Windows-1252. The name is used only in messages.
    pub fn load(&self, file_name: &str, contents: impl AsRef<[u8]>) -> Result<Game, Error> {
        Ok(self.read(file_name, contents.as_ref()).compile(&self.selection)?)
    }

    pub(crate) fn read(&self, file_name: &str, contents: &[u8]) -> Reading {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let file = File::decode(file_name, contents).add_to(&mut sources, &mut diagnostics);
        let defines: Vec<_> = self.defines.iter().map(|file| file.add_to(&mut sources, &mut diagnostics)).collect();
        let description = Arc::new(Description::parse(&mut sources, file, &defines, &mut diagnostics));
        Reading {
            description,
            sources,
            diagnostics,
            defines,
            finder: self.finder.clone(),
            optimise: !self.unoptimised,
            limit: self.move_limit.map(LengthLimit::of_moves),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct File {
    /// Empty if the file is too large.
    source: SourceFile,
    too_large: bool,
}

impl File {
    fn add_to(&self, sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> FileId {
        let id = sources.add_file(self.source.clone());
        if self.too_large {
            let message = format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
            diagnostics.push(Diagnostic::error(Code::Limit, message).at(Span::new(id, 0..0).into(), ""));
        }
        id
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Self {
        let too_large = bytes.len() > limits::FILE_BYTES;
        Self { source: SourceFile::new(name, if too_large { String::new() } else { source::decode(bytes) }), too_large }
    }
}

/// A description that has been parsed, ready for any choice of options.
pub struct Reading {
    pub description: Arc<Description>,
    pub sources: Sources,
    /// What is wrong whatever the choice.
    pub diagnostics: Vec<Diagnostic>,
    /// The user's, which the games of a match may use too.
    defines: Vec<FileId>,
    pub(super) finder: Finder,
    optimise: bool,
    limit: Option<LengthLimit>,
}

impl Game {
    /// The description, ready to be compiled again without the optimiser.
    pub(crate) fn reading(&self) -> (Reading, &Selection) {
        let (description, sources) = (Arc::clone(&self.loaded.description), self.sources().clone());
        let ((defines, finder), limit) = (self.loaded.borrowed.clone(), Some(self.rules().limit));
        let reading =
            Reading { description, sources, diagnostics: Vec::new(), defines, finder, optimise: false, limit };
        (reading, &self.loaded.selection)
    }

    /// The same, for other options of a game that is to be played.
    pub(crate) fn optimised_reading(&self) -> Reading {
        Reading { optimise: true, limit: None, ..self.reading().0 }
    }

    /// What was asked for.
    pub(crate) fn selection(&self) -> &Selection {
        &self.loaded.selection
    }

    /// The same game, with each rule as it is written.
    pub(crate) fn as_written(&self) -> Result<Self, Report> {
        let (reading, selection) = self.reading();
        reading.compile(selection)
    }
}

impl Reading {
    /// A game of this match, whose file is added to `sources`.
    pub(super) fn of_subgame(&self, file: &File, mut sources: Sources) -> Self {
        let mut diagnostics = Vec::new();
        let file = file.add_to(&mut sources, &mut diagnostics);
        let description = Arc::new(Description::parse(&mut sources, file, &self.defines, &mut diagnostics));
        Self { description, sources, diagnostics, defines: self.defines.clone(), finder: Finder::default(), ..*self }
    }

    /// Adds an expression, to be expanded beside the game.
    pub fn ask(&mut self, expression: &str) {
        let file = self.sources.add_file(SourceFile::new("<expression>", expression));
        self.description = Arc::new(self.description.asking(&self.sources, file, &mut self.diagnostics));
    }

    pub fn expand(&self, selection: &Selection) -> Result<Expanded, Report> {
        self.finish(selection, |expanded, _, _| Some(expanded)).map(|(expanded, _)| expanded)
    }

    /// The same for a description that may be incomplete. Each gap is a word.
    #[cfg(feature = "cli")]
    pub fn outline(mut self, selection: &Selection) -> Result<Expanded, Report> {
        Arc::make_mut(&mut self.description).keeps_gaps = true;
        self.expand(selection)
    }

    pub fn compile(&self, selection: &Selection) -> Result<Game, Report> {
        self.compile_by(selection, |expanded, optimise, diagnostics| compile(&expanded.game, optimise, diagnostics))
    }

    /// The rules as written, and after each pass that changes them.
    pub fn print_ir(&self, selection: &Selection) -> Result<String, Report> {
        let mut b = Builder::default();
        b.stages = Some(Vec::new());
        let game = self.compile_by(selection, |expanded, optimise, diagnostics| {
            b.optimise = optimise;
            compile_with(&mut b, &expanded.game, diagnostics)
        })?;
        if !game.loaded.subgames.is_empty() {
            return Ok("// A match has no compiled rules of its own. Each of its games has.\n".into());
        }
        let (mut stages, sources) = (b.stages.unwrap_or_default(), &game.loaded.warnings.sources);
        stages.dedup_by(|later, earlier| later.is_like(earlier));
        let locate = |origin| {
            let span = sources.authored(origin).span;
            let LineColumn { line, column } = sources.lines(span.file).locate(span.start as usize);
            format!("{line}:{column}")
        };
        let render = |stage: &Stage| format!("== {} ==\n{}", stage.name, stage.render(locate));
        Ok(stages.iter().map(render).collect::<Vec<_>>().join("\n"))
    }

    /// Compiles by a function that is given the expanded game, and whether to optimise it. A match is compiled as usual.
    pub fn compile_by(
        &self,
        selection: &Selection,
        compile: impl FnOnce(&Expanded, bool, &mut Vec<Diagnostic>) -> Option<Compiled>,
    ) -> Result<Game, Report> {
        self.assemble(selection, |expanded, sources, diagnostics| match expanded.game.head() {
            Some("match") => self.compile_match(&expanded.game, sources, diagnostics),
            _ => Some((compile(expanded, self.optimise, diagnostics)?, Vec::new())),
        })
    }

    /// The same for what must not be a match.
    pub(super) fn compile_game(
        &self,
        selection: &Selection,
        compile: impl FnOnce(&Expanded, bool, &mut Vec<Diagnostic>) -> Option<Compiled>,
    ) -> Result<Game, Report> {
        self.assemble(selection, |expanded, _, diagnostics| {
            Some((compile(expanded, self.optimise, diagnostics)?, Vec::new()))
        })
    }

    fn assemble(
        &self,
        selection: &Selection,
        compile: impl FnOnce(&Expanded, &mut Sources, &mut Vec<Diagnostic>) -> Option<(Compiled, Vec<Game>)>,
    ) -> Result<Game, Report> {
        let (((mut compiled, subgames), expanded), warnings) = self
            .finish(selection, |expanded, sources, diagnostics| {
                Some((compile(&expanded, sources, diagnostics)?, expanded))
            })?;
        #[cfg(all(feature = "jit", target_arch = "x86_64"))]
        if self.optimise {
            let program = Arc::clone(&compiled.program);
            compiled.rules.tiers.back_end =
                Some(Box::new(move |rules, routine| crate::jit::compile(&program, rules, routine)));
        }
        compiled.rules.limit = self.limit.unwrap_or(compiled.rules.limit);
        let loaded = Loaded {
            compiled,
            subgames,
            borrowed: (self.defines.clone(), self.finder.clone()),
            selection: selection.clone(),
            description: Arc::clone(&self.description),
            metadata: Metadata::read(expanded.metadata.as_ref()),
            graphics_items: graphics::items(expanded.metadata.as_ref()),
            graphics: OnceLock::new(),
            options: expanded.options,
            ruleset: expanded.ruleset,
            warnings,
            site_names: OnceLock::new(),
            action_space: OnceLock::new(),
            planes: OnceLock::new(),
            #[cfg(feature = "studies")]
            lessons: Default::default(),
        };
        Ok(Game { loaded: Arc::new(loaded) })
    }

    /// Expands the description and runs a last stage on it. Gives the warnings too, unless there is an error.
    fn finish<T>(
        &self,
        selection: &Selection,
        stage: impl FnOnce(Expanded, &mut Sources, &mut Vec<Diagnostic>) -> Option<T>,
    ) -> Result<(T, Report), Report> {
        let (mut sources, mut diagnostics) = (self.sources.clone(), self.diagnostics.clone());
        let readable = !diagnostics.iter().any(Diagnostic::is_error);
        let expanded = readable.then(|| self.description.expand(selection, &mut sources, &mut diagnostics)).flatten();
        let product = expanded.and_then(|expanded| stage(expanded, &mut sources, &mut diagnostics));
        rehearse(&sources, selection, &mut diagnostics);
        let report = Report::new(diagnostics, sources);
        match product {
            Some(product) if report.errors().next().is_none() => Ok((product, report)),
            _ => Err(report),
        }
    }
}
