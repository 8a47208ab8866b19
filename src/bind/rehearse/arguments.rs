//! Explains a fault in the call of a define by which parameter each argument fills, and finds a `~` that is missing.

use super::{DESCRIPTION, Rehearsal, best};
use crate::diagnostic::{Code, Diagnostic, Fix};
use crate::expand::standard_define;
use crate::source::{Origin, Span};
use crate::syntax::{self, Bracket, Node, NodeKind, Tree};

const MOST_PARAMETERS: usize = 9;
const MOST_SKIPS: usize = 4;
/// A longer argument is quoted by its first word.
const LONGEST_QUOTE: usize = 24;

/// The call of a define, as the author wrote it.
struct Call<'a> {
    tree: &'a Tree,
    span: Span,
    name: &'a str,
    /// Each with its label.
    arguments: Vec<Span>,
}

impl Rehearsal<'_> {
    pub(super) fn explain_arguments(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        if !diagnostics.iter().any(may_be_shifted) {
            return;
        }
        let (tree, _) = syntax::parse(DESCRIPTION, &self.sources.file(DESCRIPTION).text);
        let calls: Vec<Call> = tree.walk().filter_map(|node| Call::read(&tree, node)).collect();
        let mut replaced = Vec::new();
        diagnostics.retain_mut(|error| {
            let Some(call) = may_be_shifted(error).then(|| self.call_at_fault(error, &calls)).flatten() else {
                return true;
            };
            if replaced.contains(&call.span) {
                return false;
            }
            // A `~` in place of an argument that is needed may bind, but is not what was meant.
            let mended = if error.code == Code::MissingArgument { Vec::new() } else { self.skips_that_mend(call) };
            let is_hidden = error.labels.iter().any(|label| self.sources.is_standard(label.origin.span.file));
            if !mended.is_empty() || is_hidden && matches!(error.code, Code::ArgumentOrder | Code::SurplusArgument) {
                *error = call.misfit(error, &mended, self.doc(call));
                replaced.push(call.span);
                return true;
            }
            let fills = |at| format!("`{}` fills #{} of \"{}\"", call.quote(at), at + 1, call.name);
            let note = call.argument_at(error.labels[0].origin.span).map(fills);
            let lines: Vec<String> = error.help.take().into_iter().chain(note).chain(self.doc(call)).collect();
            error.help = (!lines.is_empty()).then(|| lines.join("\n"));
            true
        });
    }

    /// The call that has a blamed term for an argument, or else the one whose body holds the first.
    fn call_at_fault<'c>(&self, error: &Diagnostic, calls: &'c [Call]) -> Option<&'c Call<'c>> {
        let origins = || error.labels.iter().map(|label| label.origin);
        let by_argument = |origin: Origin| calls.iter().find(|call| call.argument_at(origin.span).is_some());
        let by_body = |origin: Origin| {
            let caller = self.sources.authored(self.sources.trace(origin).next()?.call);
            calls.iter().find(|call| call.span == caller.span)
        };
        origins().find_map(by_argument).or_else(|| origins().find_map(by_body))
    }

    /// The comment of a standard define, unless the author has one of that name.
    fn doc(&self, call: &Call) -> Option<String> {
        let is_own = |node: &Node| {
            call.tree.head(node) == Some("define")
                && node.parts().nth(1).and_then(|name| call.tree.string(name)) == Some(call.name)
        };
        let define = standard_define(call.name).filter(|_| !call.tree.nodes.iter().any(is_own))?;
        Some(format!("\"{}\": {}", call.name, define.doc()))
    }

    /// For each way to make the game bind with some `~`, the argument that each `~` goes before.
    fn skips_that_mend(&mut self, call: &Call) -> Vec<Vec<usize>> {
        let count = call.arguments.len();
        let mut ways = vec![Vec::new()];
        let mut tried = Vec::new();
        for _ in 0..MOST_SKIPS.min(MOST_PARAMETERS.saturating_sub(count)) {
            let longer = |way: &Vec<usize>| {
                let positions = way.last().copied().unwrap_or(0)..count;
                positions.map(|position| [&way[..], &[position]].concat()).collect::<Vec<_>>()
            };
            if self.allowance == 0 {
                break;
            }
            ways = ways.iter().flat_map(longer).collect();
            tried.extend(ways.iter().filter_map(|way| Some((way.clone(), self.outcome(&[call.skipping(way)])?))));
        }
        // Pushing an argument off the end may bind too.
        tried.retain(|(_, outcome)| !outcome.warnings.iter().any(|warning| call.loses_argument(warning)));
        best(tried)
    }
}

/// Whether an argument in the wrong parameter could cause the error.
fn may_be_shifted(error: &Diagnostic) -> bool {
    use Code::{ArgumentOrder, MissingArgument, MissingLabel, SurplusArgument, UnknownLabel, WrongBrackets, WrongType};
    let is_about_places = matches!(
        error.code,
        ArgumentOrder | MissingArgument | MissingLabel | SurplusArgument | UnknownLabel | WrongBrackets | WrongType
    );
    error.is_error() && is_about_places && !error.labels.is_empty()
}

impl<'a> Call<'a> {
    /// A call with at least one argument.
    fn read(tree: &'a Tree, node: &'a Node) -> Option<Self> {
        let mut parts = node.parts().filter(|_| node.is_group(Bracket::Round));
        let name = tree.string(parts.next()?)?;
        let mut arguments = Vec::new();
        while let Some(part) = parts.next() {
            let value = if part.kind == NodeKind::Label { parts.next().unwrap_or(part) } else { part };
            arguments.push(Span { end: value.span.end, ..part.span });
        }
        (!arguments.is_empty()).then_some(Self { tree, span: node.span, name, arguments })
    }

    /// The argument that `blamed` stands for as a whole: all of it, its label, its value or its head.
    fn argument_at(&self, blamed: Span) -> Option<usize> {
        self.arguments.iter().position(|&argument| {
            let before = || &self.tree.source[argument.start as usize..blamed.start as usize];
            argument.contains(blamed) && !before().trim_end_matches('(').contains(['(', '{'])
        })
    }

    fn loses_argument(&self, warning: &Diagnostic) -> bool {
        warning.code == Code::UnusedArgument && warning.message.starts_with(&format!("\"{}\"", self.name))
    }

    fn quote(&self, position: usize) -> String {
        let text = &self.tree.source[self.arguments[position].range()];
        if text.len() <= LONGEST_QUOTE && !text.contains(['\n', '\r']) {
            return text.to_owned();
        }
        let start: String = text.chars().take_while(|c| !c.is_whitespace()).take(LONGEST_QUOTE).collect();
        format!("{start} …{}", text.chars().next_back().filter(|last| ")}\"".contains(*last)).unwrap_or(' '))
    }

    /// The edit that puts a `~` before each of these arguments.
    fn skipping(&self, positions: &[usize]) -> Fix {
        let start = |position: usize| self.arguments[position].start;
        let span = Span { start: start(positions[0]), end: start(positions[positions.len() - 1]), ..self.span };
        let mut replacement = self.tree.source[span.range()].to_owned();
        for &position in positions.iter().rev() {
            replacement.insert_str((start(position) - span.start) as usize, "~ ");
        }
        Fix { origin: span.into(), replacement }
    }

    fn quote_skipping(&self, positions: &[usize]) -> String {
        let skips = |position| "~ ".repeat(positions.iter().filter(|&&other| other == position).count());
        let arguments: Vec<String> = (0..self.arguments.len()).map(|at| skips(at) + &self.quote(at)).collect();
        format!("`(\"{}\" {})`", self.name, arguments.join(" "))
    }

    /// The error in terms of the call, in place of the `cause` that binding found in the body.
    fn misfit(&self, cause: &Diagnostic, mended: &[Vec<usize>], doc: Option<String>) -> Diagnostic {
        let message = format!("the arguments of \"{}\" do not fit its parameters", self.name);
        let mut error = Diagnostic::error(cause.code, message);
        for (position, &argument) in self.arguments.iter().take(MOST_PARAMETERS).enumerate() {
            error = error.at(argument.into(), format!("fills #{}", position + 1));
        }
        let calls: Vec<String> = mended.iter().map(|way| self.quote_skipping(way)).collect();
        let rule = "arguments fill the parameters in order, and `~` skips one";
        let advice = if calls.is_empty() { rule.into() } else { format!("{rule}: write {}", calls.join(" or ")) };
        let lines: Vec<String> =
            [advice].into_iter().chain(doc).chain([format!("as it is, {}", cause.message)]).collect();
        if let [way] = mended
            && cause.code != Code::WrongType
        {
            error.fix = Some(Box::new(self.skipping(way)));
        }
        error.help(lines.join("\n"))
    }
}
