//! Rulesets, and the choice of one item in each option.

use rustc_hash::FxHashMap;

use super::options::{Category, ignored};
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::{Bracket, Node, Tree};

/// The most choices that one message lists.
const CHOICES_LISTED: usize = 40;

/// What a user asks for. An option that is named here overrides the ruleset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Each as "Heading/Item".
    pub options: Vec<String>,
    /// With or without "Ruleset/".
    pub ruleset: Option<String>,
}

/// A named list of option choices.
#[derive(Clone, Debug)]
pub struct Ruleset {
    /// As written, such as "Ruleset/Murray (Described)".
    pub name: String,
    /// Each as "Heading/Item".
    pub options: Vec<String>,
    pub span: Span,
    option_spans: Vec<Span>,
}

impl Ruleset {
    /// The name without "Ruleset/".
    pub fn short_name(&self) -> &str {
        self.name.strip_prefix("Ruleset/").unwrap_or(&self.name)
    }
}

/// A selection, resolved against a description.
pub(super) struct Chosen<'a> {
    /// For each category, the index of its item.
    pub items: Vec<usize>,
    pub ruleset: Option<&'a Ruleset>,
}

pub(super) fn read_rulesets(tree: &Tree, node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Vec<Ruleset> {
    let entries = node.parts().skip(1).flat_map(|part| match part.is_group(Bracket::Curly) {
        true => part.parts().collect(),
        false => vec![part],
    });
    let mut rulesets = Vec::new();
    for entry in entries.filter(|entry| !tree.text(entry).starts_with('*')) {
        let name = entry.parts().nth(1).and_then(|name| tree.string(name));
        let Some(name) = name.filter(|_| tree.head(entry) == Some("ruleset")) else {
            diagnostics.push(ignored(entry, r#"a ruleset is written (ruleset "Ruleset/Name" {"Heading/Item" …})"#));
            continue;
        };
        let lists = entry.parts().skip(2).take_while(|part| tree.text(part) != "variations:");
        let strings = lists.flat_map(Node::parts).filter_map(|part| Some((tree.string(part)?.to_owned(), part.span)));
        // An empty string chooses nothing.
        let (options, option_spans) = strings.filter(|(path, _)| !path.is_empty()).unzip();
        rulesets.push(Ruleset { name: name.into(), options, span: entry.span, option_spans });
    }
    rulesets
}

pub(super) fn choose<'a>(
    selection: &Selection,
    categories: &[Category],
    rulesets: &'a [Ruleset],
) -> Result<Chosen<'a>, Diagnostic> {
    let mut items: Vec<usize> = categories.iter().map(|category| category.default).collect();
    let mut paths = FxHashMap::default();
    for (index, category) in categories.iter().enumerate().rev() {
        paths.extend(category.items.iter().enumerate().rev().map(|(position, item)| (&*item.path, (index, position))));
    }
    let find_item = |path: &str| paths.get(path).copied().ok_or_else(|| unknown_item(path, categories));
    let named = selection.ruleset.as_deref().map(|name| find_ruleset(name, rulesets)).transpose()?;
    for (path, &span) in named.iter().flat_map(|ruleset| ruleset.options.iter().zip(&ruleset.option_spans)) {
        let (category, item) = find_item(path).map_err(|error| error.at(span.into(), "in this ruleset"))?;
        items[category] = item;
    }
    let mut asked = vec![None; categories.len()];
    for path in &selection.options {
        let (category, item) = find_item(path)?;
        if let Some(other) = asked[category].replace(path).filter(|_| items[category] != item) {
            let message = format!("\"{other}\" and \"{path}\" are items of the same option");
            return Err(Diagnostic::error(Code::UnknownChoice, message).help("choose one of them"));
        }
        items[category] = item;
    }
    let holds = |path: &String| paths.get(path.as_str()).is_some_and(|&(category, item)| items[category] == item);
    let matches = |ruleset: &&Ruleset| !ruleset.options.is_empty() && ruleset.options.iter().all(holds);
    Ok(Chosen { ruleset: named.or_else(|| rulesets.iter().find(matches)), items })
}

fn find_ruleset<'a>(name: &str, rulesets: &'a [Ruleset]) -> Result<&'a Ruleset, Diagnostic> {
    let found = rulesets.iter().find(|ruleset| ruleset.name == name || ruleset.short_name() == name);
    found.ok_or_else(|| unknown("ruleset", name, rulesets.iter().map(Ruleset::short_name).collect()))
}

fn unknown_item(path: &str, categories: &[Category]) -> Diagnostic {
    let heading = path.split('/').next();
    let meant = categories.iter().find(|category| Some(category.heading.as_str()) == heading);
    let items = meant.map_or(categories, std::slice::from_ref).iter().flat_map(|category| &category.items);
    unknown("option", path, items.map(|item| &*item.path).collect())
}

fn unknown(kind: &str, name: &str, choices: Vec<&str>) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownChoice, format!("the game has no {kind} \"{name}\""));
    if choices.is_empty() {
        return error.help(format!("it has no {kind}s at all"));
    }
    let guess = closest(name, choices.iter().copied()).map(|near| format!("did you mean \"{near}\"? "));
    let mut listed: Vec<String> = choices.iter().take(CHOICES_LISTED).map(|choice| format!("\"{choice}\"")).collect();
    listed.extend((choices.len() > CHOICES_LISTED).then(|| format!("and {} more", choices.len() - CHOICES_LISTED)));
    error.help(format!("{}the choices are {}", guess.unwrap_or_default(), listed.join(", ")))
}
