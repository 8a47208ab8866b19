//! A description that is read once and expanded for any choice of options.

use std::sync::Arc;

use tiny_sort::stable::sort_by_key;

use super::defines::{self, Define, Defines};
use super::options::{Category, Item, read_category};
use super::rulesets::{Chosen, Ruleset, Selection, choose, read_rulesets};
use super::substitute::Substitution;
use super::term::Term;
use super::tidy::Tidier;
use super::token::{Context, Stopped, Token, extract, flatten, is_balanced};
use super::{lint, metadata, outside, ranges};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::limits;
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, Bracket, Tree};

#[derive(Clone, Debug)]
pub struct Description {
    tree: Tree,
    categories: Vec<Category>,
    rulesets: Vec<Ruleset>,
    library: Vec<Arc<Define>>,
    /// Everything but the options and rulesets. None if reading failed.
    tokens: Option<Vec<Token>>,
    /// An expression to expand with the same defines and options, and the whole of its text.
    question: Option<(Vec<Token>, Span)>,
    /// Whether each gap becomes a word, in place of an error.
    pub keeps_gaps: bool,
}

/// A description under one choice of options. Faults that have been reported are [`TermKind::Error`].
#[derive(Clone, Debug)]
pub struct Expanded {
    pub game: Term,
    pub question: Option<Term>,
    /// With each `useFor` resolved.
    pub metadata: Option<Term>,
    /// The item in force in each category, as "Heading/Item".
    pub options: Vec<Arc<str>>,
    /// The ruleset that was asked for, or else the first that these options amount to.
    pub ruleset: Option<String>,
}

impl Description {
    /// Reads `file`. The defines in `user_defines` are added to the standard ones, and replace those of the same name.
    pub fn parse(
        sources: &mut Sources,
        file: FileId,
        user_defines: &[FileId],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Description {
        let (tree, mut found) = read_around_metadata(file, &sources.file(file).text);
        let mut library = Vec::new();
        for &file in user_defines {
            let (tree, faults) = syntax::parse(file, &sources.file(file).text);
            let mut cx = Context::new(sources);
            if faults.is_empty() {
                library.extend(defines::collect(flatten(&tree, &tree.nodes), &mut cx).1);
            }
            found.extend(faults.into_iter().chain(cx.diagnostics));
        }
        let (mut categories, mut rulesets) = (Vec::new(), Vec::new());
        if !found.iter().any(Diagnostic::is_error) {
            for node in tree.walk() {
                match tree.head(node) {
                    Some("option") => categories.extend(read_category(&tree, node, &mut found)),
                    Some("rulesets") => rulesets.extend(read_rulesets(&tree, node, &mut found)),
                    _ => {}
                }
            }
            lint::unused_defines(&tree, &mut found);
            lint::options(&tree, &categories, &mut found);
            found.extend(outside::prose_warning(&tree));
        }
        let tokens = (!found.iter().any(Diagnostic::is_error)).then(|| flatten(&tree, &tree.nodes));
        sort_by_key(&mut found, |diagnostic| diagnostic.severity);
        diagnostics.extend(found.into_iter().take(limits::DIAGNOSTICS));
        Description { tree, categories, rulesets, library, tokens, question: None, keeps_gaps: false }
    }

    /// The same description, with the expression that a file holds beside it.
    pub fn asking(&self, sources: &Sources, file: FileId, diagnostics: &mut Vec<Diagnostic>) -> Description {
        let text = &sources.file(file).text;
        let (tree, faults) = syntax::parse(file, text);
        diagnostics.extend(faults);
        Description { question: Some((flatten(&tree, &tree.nodes), Span::new(file, 0..text.len()))), ..self.clone() }
    }

    pub fn categories(&self) -> &[Category] {
        &self.categories
    }

    pub fn rulesets(&self) -> &[Ruleset] {
        &self.rulesets
    }

    /// A selection without the options and ruleset that this description lacks.
    pub fn still_offered(&self, selection: &Selection) -> Selection {
        let is_offered = |selection: Selection| choose(&selection, &self.categories, &self.rulesets).is_ok();
        let options = selection
            .options
            .iter()
            .filter(|&option| is_offered(Selection { options: vec![option.clone()], ruleset: None }));
        let ruleset = selection
            .ruleset
            .clone()
            .filter(|name| is_offered(Selection { options: Vec::new(), ruleset: Some(name.clone()) }));
        Selection { options: options.cloned().collect(), ruleset }
    }

    /// None if an error, here or in [`Description::parse`], leaves no game to look at. There may be errors either way.
    pub fn expand(
        &self,
        selection: &Selection,
        sources: &mut Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Expanded> {
        let tokens = self.tokens.as_ref()?;
        let chosen =
            choose(selection, &self.categories, &self.rulesets).map_err(|error| diagnostics.push(error)).ok()?;
        let mut cx = Context::new(sources);
        cx.keeps_gaps = self.keeps_gaps;
        let expanded = self.expand_chosen(tokens, &chosen, &mut cx);
        diagnostics.append(&mut cx.diagnostics);
        expanded.ok()
    }

    fn expand_chosen(&self, tokens: &[Token], chosen: &Chosen, cx: &mut Context) -> Result<Expanded, Stopped> {
        let options = Substitution::new(&self.categories, &chosen.items);
        let items: Vec<&Item> =
            self.categories.iter().zip(&chosen.items).map(|(category, &item)| &category.items[item]).collect();
        if let Some(fault) = items.iter().find_map(|item| item.fault.clone()) {
            return Err(cx.stop(fault));
        }
        let mut tokens = options.apply(tokens, cx)?;
        if let Some(fault) = self.unpaired_value(&tokens, &items) {
            return Err(cx.stop(fault));
        }
        let mut defines = Defines::new(&self.library);
        defines.adopt(&mut tokens, cx);
        if cx.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Stopped);
        }

        let (tokens, mut metadata) = extract(tokens, "metadata");
        let (tokens, from_defines) = extract(defines.expand(tokens, cx)?, "metadata");
        metadata.extend(from_defines);
        let tokens = outside::pick_game(&tokens, Span::new(self.tree.file, 0..0).into(), cx)?;
        let tokens = ranges::expand(tokens, cx)?;
        let terms = Tidier { options: &options, defines: &defines, cx }.terms(tokens)?;
        let game = terms.into_iter().next().ok_or(Stopped)?;

        let question = self.question.as_ref().map(|(tokens, whole)| {
            let tokens = ranges::expand(defines.expand(options.apply(tokens, cx)?, cx)?, cx)?;
            let terms = Tidier { options: &options, defines: &defines, cx }.terms(tokens)?;
            let error = Diagnostic::error(Code::WrongType, "expected one expression").at((*whole).into(), "");
            <[Term; 1]>::try_from(terms)
                .map(|[term]| term)
                .map_err(|_| cx.stop(error.help("put it in brackets, as in `(sites Empty)`")))
        });
        let question = question.transpose()?;

        let paths: Vec<Arc<str>> = items.iter().map(|item| item.path.clone()).collect();
        let ruleset = chosen.ruleset.map(|ruleset| ruleset.name.clone());
        let active = paths.iter().map(|path| &**path).chain(ruleset.as_deref()).collect();
        defines.own_only = true;
        // Metadata has a context of its own, whose faults are only warnings.
        let aside = &mut Context::new(cx.sources);
        let mut forms = metadata.into_iter();
        let metadata = forms.next().and_then(|tokens| {
            let tokens = ranges::expand(defines.expand(tokens, aside).ok()?, aside).ok()?;
            let terms = Tidier { options: &options, defines: &defines, cx: aside }.terms(tokens).ok()?;
            metadata::lint(&terms, &self.choices(), aside);
            metadata::select(terms, &active).pop()
        });
        aside.diagnostics.extend(forms.next().map(|second| metadata::repeated(second[1].origin)));
        let faults = std::mem::take(&mut aside.diagnostics);
        cx.diagnostics.extend(faults.into_iter().filter_map(metadata::as_warning));
        Ok(Expanded { game, question, metadata, options: paths, ruleset })
    }

    /// Every "Heading/Item" and ruleset.
    fn choices(&self) -> Vec<&str> {
        let items = self.categories.iter().flat_map(|category| &category.items).map(|item| &*item.path);
        items.chain(self.rulesets.iter().map(|ruleset| ruleset.name.as_str())).collect()
    }

    /// If the brackets in `tokens` do not pair, the fault in the first chosen value whose own brackets do not.
    fn unpaired_value(&self, tokens: &[Token], items: &[&Item]) -> Option<Diagnostic> {
        if is_balanced(tokens) {
            return None;
        }
        let (item, index) =
            items.iter().find_map(|item| Some((item, item.values.iter().position(|value| !is_balanced(value))?)))?;
        let node = self.tree.walk().find(|node| node.span == item.span)?;
        let value = node.parts().filter(|part| part.is_group(Bracket::Angle)).nth(index)?;
        syntax::value_faults(&self.tree, value).into_iter().next()
    }
}

/// Parses a file. If its metadata does not parse and the rest does, the metadata is left out with a warning.
fn read_around_metadata(file: FileId, text: &Arc<str>) -> (Tree, Vec<Diagnostic>) {
    let (tree, mut faults) = syntax::parse(file, text);
    let starts = |form: &str, from: usize| {
        let starts_line = |at: &usize| *at == 0 || text[..*at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        text[from..].match_indices(&format!("({form}")).map(|(at, _)| from + at).find(starts_line)
    };
    if faults.is_empty() || text.len() > limits::FILE_BYTES {
        return (tree, faults);
    }
    let Some(start) = starts("metadata", 0) else { return (tree, faults) };
    let following =
        ["game ", "match ", "define ", "option ", "rulesets"].into_iter().filter_map(|form| starts(form, start));
    let end = following.min().unwrap_or(text.len());
    let blanked = format!("{}{}{}", &text[..start], " ".repeat(end - start), &text[end..]);
    let (rest, rest_faults) = syntax::parse(file, &blanked.into());
    if !rest_faults.is_empty() {
        return (tree, rest_faults);
    }
    for fault in &mut faults {
        fault.severity = Severity::Warning;
        fault.message = format!("the metadata is ignored: {}", fault.message);
    }
    (Tree { source: text.clone(), ..rest }, faults)
}
