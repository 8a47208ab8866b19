//! What could be written at the cursor.

use std::ops::Range;

use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by;

use super::document::{Document, references, title};
use super::manual;
use super::names::{Named, Names};
use super::wanted::{Inquiry, Wanted, admits, values_of};
use crate::bind::{Signature, Type};
use crate::expand::TermKind;
use crate::ludemes::table::index;
use crate::syntax::{Bracket, Node, NodeKind};

/// In the order in which they are offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CompletionKind {
    Name,
    Label,
    Keyword,
    Ludeme,
    Define,
    Option,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub kind: CompletionKind,
    /// What the list shows, and what typing filters by.
    pub label: String,
    /// What takes the place of the word at the cursor. The cursor then goes between the two parts.
    pub text: [String; 2],
    pub detail: String,
    /// Markdown.
    pub documentation: String,
}

/// What the cursor is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spot {
    /// Straight after a `(`.
    Head,
    Argument,
    /// In quotes straight after a `(`.
    QuotedHead,
    QuotedArgument,
}

/// The bytes that a completion replaces, and the completions. `compiled` is from the last text that did compile.
pub fn complete(document: &Document, offset: usize, compiled: &Names) -> (Range<usize>, Vec<Completion>) {
    let mended = with_closed_string(document, offset);
    let document = mended.as_ref().unwrap_or(document);
    let offset = offset.min(document.text().len());
    let is_typed = |leaf: &&Node| leaf.span.range().start < offset;
    let leaf = document.leaf_at(offset).filter(is_typed);
    let (start, end) = leaf.map_or((offset, offset), |leaf| (leaf.span.range().start, leaf.span.range().end));
    let (start, replaced, quoted) = match leaf.map(|leaf| leaf.kind) {
        Some(NodeKind::Text { closed }) if offset < end || !closed => {
            (start, start + 1..end - usize::from(closed), true)
        }
        Some(NodeKind::Label) if offset == end => (offset, offset..offset, false),
        Some(NodeKind::Word | NodeKind::Label) | None => (start, start..end, false),
        Some(_) => return (offset..offset, Vec::new()),
    };
    let groups = document.groups_at(start);
    let is_in = |head| groups.iter().any(|group| document.tree.head(group) == Some(head));
    let mut list = List { document, inquiry: Inquiry::new(document), found: Vec::new() };
    if let Some(reference) = open_reference(document, offset) {
        list.references();
        return (reference, list.finish());
    }
    let opens = |group: &&&Node| group.parts().next().is_none_or(|first| first.span.range().start >= start);
    let call = groups.last().filter(|group| group.is_group(Bracket::Round)).filter(opens);
    let spot = match (call.is_some(), quoted) {
        (true, false) => Spot::Head,
        (true, true) => Spot::QuotedHead,
        (false, false) => Spot::Argument,
        (false, true) => Spot::QuotedArgument,
    };
    if quoted && (is_in("ruleset") || is_in("useFor")) {
        list.choices();
    } else if groups.len() == usize::from(call.is_some()) {
        list.file_forms(spot);
    } else if !is_in("metadata") {
        let wanted = list.inquiry.wanted(document, call.map_or(start, |call| call.span.range().start));
        list.rules(spot, wanted.as_deref(), compiled);
    }
    // The quote that mending added is not in the editor.
    if mended.is_some() {
        list.found.iter_mut().for_each(|completion| completion.text[0].push('"'));
    }
    (replaced, list.finish())
}

/// A string that has just been opened runs on to the next quote, and turns the rest of the file inside out.
fn with_closed_string(document: &Document, offset: usize) -> Option<Document> {
    let leaf = document.leaf_at(offset)?;
    let (NodeKind::Text { closed }, Range { start, end }) = (leaf.kind, leaf.span.range()) else { return None };
    let text = document.text();
    let runs_on = !closed || offset < end && text[offset..end].contains(['\n', '\r', '(', ')']);
    let mended = || format!("{}\"{}", &text[..offset], &text[offset..]).into();
    (start < offset && runs_on).then(|| Document::new(&document.name, mended(), document.library.clone()))
}

/// The `<Tag:argument>` that is being typed.
fn open_reference(document: &Document, offset: usize) -> Option<Range<usize>> {
    let text = document.text();
    let start = text[..offset].trim_end_matches(|c: char| c.is_alphanumeric() || c == ':').strip_suffix('<')?.len();
    let is_bracket = document.groups_at(start + 1).last().is_some_and(|group| group.span.range().start == start);
    let is_comparison = offset == start + 1 && text[..start].ends_with('(');
    let written = references(&text[start..]).next().filter(|found| found.start == 0 && found.end <= 80);
    let written = written.filter(|found| !text[start..start + found.end].contains(char::is_whitespace));
    (!is_bracket && !is_comparison).then(|| start..written.map_or(offset, |found| offset.max(start + found.end)))
}

struct List<'a> {
    document: &'a Document,
    inquiry: Inquiry<'a>,
    found: Vec<Completion>,
}

impl List<'_> {
    fn add(&mut self, kind: CompletionKind, label: &str, wrap: [&str; 3], detail: String, documentation: String) {
        let text = [format!("{}{label}{}", wrap[0], wrap[1]), wrap[2].to_owned()];
        self.found.push(Completion { kind, label: label.into(), text, detail, documentation });
    }

    fn finish(mut self) -> Vec<Completion> {
        let mut seen = FxHashSet::default();
        self.found.retain(|completion| seen.insert(completion.text.concat()));
        sort_by(&mut self.found, |a, b| (a.kind, &a.label).cmp(&(b.kind, &b.label)));
        self.found
    }

    fn rules(&mut self, spot: Spot, wanted: Option<&[Wanted]>, compiled: &Names) {
        if matches!(spot, Spot::Head | Spot::Argument) {
            let forms = index().signatures().iter().filter(|signature| admits(wanted, signature));
            forms.for_each(|signature| self.ludeme(signature, spot));
        }
        if spot == Spot::Argument {
            wanted.into_iter().flatten().for_each(|wanted| self.words(wanted));
            self.references();
        }
        if matches!(spot, Spot::Argument | Spot::QuotedArgument) {
            self.names(spot, wanted.unwrap_or_default(), compiled);
        }
        self.defines(spot, wanted);
    }

    fn ludeme(&mut self, signature: &Signature, spot: Spot) {
        let wrap = match spot {
            Spot::Head => ["", "", ""],
            _ if signature.form.slots.iter().all(|slot| slot.is_optional()) => ["(", "", ")"],
            _ => ["(", " ", ")"],
        };
        self.add(CompletionKind::Ludeme, signature.spelling, wrap, signature.synopsis(), signature.form.summary());
    }

    fn words(&mut self, wanted: &Wanted) {
        let bare = ["", "", ""];
        match *wanted {
            Wanted::Keyword(word, signature) => {
                self.add(CompletionKind::Keyword, word, bare, signature.synopsis(), signature.form.summary());
            }
            Wanted::Label(label, of) => {
                self.add(
                    CompletionKind::Label,
                    &format!("{label}:"),
                    bare,
                    of.slot.to_string(),
                    of.slot.documentation(),
                );
            }
            Wanted::Value(ty, of) => {
                for word in ty.words() {
                    self.add(CompletionKind::Keyword, word, bare, ty.to_string(), of.slot.documentation());
                }
            }
        }
    }

    fn names(&mut self, spot: Spot, wanted: &[Wanted], compiled: &Names) {
        let strings = values_of(wanted).filter(|(ty, _)| has_leaf(*ty, |leaf| matches!(leaf, Type::Text)));
        let kinds: Vec<Named> = strings.filter_map(|(_, parameter)| Named::wanted_by(parameter)).collect();
        let quote = if spot == Spot::Argument { "\"" } else { "" };
        for (named, name) in Names::written_in(self.document).0.union(&compiled.0) {
            if kinds.contains(named) {
                self.add(CompletionKind::Name, name, [quote, quote, ""], named.noun().into(), String::new());
            }
        }
    }

    fn defines(&mut self, spot: Spot, wanted: Option<&[Wanted]>) {
        for define in self.document.defines() {
            let body = define.body().next().map(|first| self.inquiry.outline(define.document, first, 8));
            let fits = |wanted: &[Wanted]| match &body {
                Some(TermKind::Call { head, .. }) => {
                    let forms = define.body().next().filter(|first| define.document.tree.head(first).is_some());
                    let keyword =
                        forms.and_then(|call| call.parts().nth(1)).map(|word| define.document.tree.text(word));
                    let spelt = |form: &&Signature| {
                        form.keywords().next().zip(keyword).is_none_or(|(own, written)| own == written)
                    };
                    index().with_head(&head.text).iter().filter(spelt).any(|form| admits(Some(wanted), form))
                }
                Some(TermKind::List(_)) => values_of(wanted).any(|(ty, _)| ty.items().next().is_some()),
                Some(TermKind::Int(_) | TermKind::Float(_)) => {
                    values_of(wanted).any(|(ty, _)| has_leaf(ty, |leaf| matches!(leaf, Type::Integer | Type::Float)))
                }
                _ => !wanted.is_empty(),
            };
            if wanted.is_none_or(fits) {
                let wrap = match spot {
                    Spot::Head => ["\"", "\"", ""],
                    Spot::Argument => ["(\"", "\"", ")"],
                    Spot::QuotedHead | Spot::QuotedArgument => ["", "", ""],
                };
                let detail = if define.is_standard() { "standard define" } else { "define" };
                self.add(CompletionKind::Define, define.name, wrap, detail.into(), define.comment());
            }
        }
    }

    fn references(&mut self) {
        for option in self.document.options() {
            for (argument, _) in &option.arguments {
                let reference = format!("<{}:{argument}>", option.tag.0);
                self.add(CompletionKind::Option, &reference, ["", "", ""], option.heading.into(), String::new());
            }
        }
    }

    /// Each "Heading/Item".
    fn choices(&mut self) {
        let document = self.document;
        for option in document.options() {
            for name in option.items.iter().filter_map(|item| title(&document.tree, item)) {
                let choice = format!("{}/{name}", option.heading);
                self.add(CompletionKind::Option, &choice, ["", "", ""], "option".into(), String::new());
            }
        }
    }

    fn file_forms(&mut self, spot: Spot) {
        let wrap = match spot {
            Spot::Head => ["", "", ""],
            Spot::Argument => ["(", " ", ")"],
            Spot::QuotedHead | Spot::QuotedArgument => return,
        };
        index().with_head("game").iter().for_each(|signature| self.ludeme(signature, spot));
        for form in manual::FILE_FORMS.iter().filter(|form| form.is_outermost) {
            self.add(CompletionKind::Ludeme, form.head, wrap, form.synopsis.into(), form.summary.into());
        }
    }
}

fn has_leaf(ty: Type, test: impl Fn(&Type) -> bool) -> bool {
    ty.leaves().iter().any(test)
}
