//! The declarations and standard defines as Markdown: for hover, and for the pages of the reference.

mod pages;
mod topics;

pub use pages::{Page, pages};

use crate::bind::Signature;

const WIDTH: usize = 100;

/// A form that is read before ludemes are, and so is not declared as one.
pub(super) struct FileForm {
    pub head: &'static str,
    pub synopsis: &'static str,
    pub summary: &'static str,
    pub is_outermost: bool,
}

pub(super) const FILE_FORMS: [FileForm; 6] = [
    FileForm {
        head: "define",
        synopsis: r#"(define "Name" body)"#,
        summary: "Names a piece of text. `(\"Name\" a b)` stands for the body, with `a` for `#1` and `b` for `#2`.",
        is_outermost: true,
    },
    FileForm {
        head: "option",
        synopsis: r#"(option "Heading" <Tag> args:{<name>} {(item …)})"#,
        summary: "A choice among items. `<Tag:name>` stands for that value of the chosen item.",
        is_outermost: true,
    },
    FileForm {
        head: "item",
        synopsis: r#"(item "Name" <value> "Description")"#,
        summary: "One choice of an option, with a value for each of its `args:`. A star after it marks the default.",
        is_outermost: false,
    },
    FileForm {
        head: "rulesets",
        synopsis: "(rulesets {(ruleset …)})",
        summary: "The named combinations of the game's options.",
        is_outermost: true,
    },
    FileForm {
        head: "ruleset",
        synopsis: r#"(ruleset "Ruleset/Name" {"Heading/Item"})"#,
        summary: "A named list of choices.",
        is_outermost: false,
    },
    FileForm {
        head: "metadata",
        synopsis: r#"(metadata (info {(description "…") (rules "…") (source "…")}))"#,
        summary: "What is known about the game. It has no effect on play.",
        is_outermost: true,
    },
];

/// A block of code whose fence is longer than any run of backticks in it.
pub(super) fn fenced(code: &str) -> String {
    let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}lud\n{}\n{fence}", code.trim_end())
}

/// Broken between parameters where it is long.
fn synopsis(signature: &Signature) -> String {
    let mut text = format!("({}", signature.spelling);
    for slot in signature.form.slots.iter().map(ToString::to_string) {
        let column = text.rsplit('\n').next().map_or(0, str::len);
        text.extend([if column + slot.len() + 2 > WIDTH { "\n    " } else { " " }, &slot]);
    }
    text + ")"
}

/// The syntax of one form under these spellings, what it does, its parameters and its examples.
pub fn entry(signatures: &[Signature]) -> String {
    let Some(form) = signatures.first().map(|signature| signature.form) else { return String::new() };
    let synopses: Vec<String> = signatures.iter().map(synopsis).collect();
    let documentation = form.documentation();
    let (prose, examples) = documentation.split_at(documentation.find("\nExample").unwrap_or(documentation.len()));
    let parameters = form.slots.iter().filter(|slot| !slot.doc.is_empty()).map(|slot| {
        let name = if slot.label.is_some() { String::new() } else { format!(" ({})", slot.name()) };
        format!("- `{slot}`{name}: {}", slot.documentation().replace('\n', " "))
    });
    let parts = [&fenced(&synopses.join("\n")), prose, &parameters.collect::<Vec<_>>().join("\n"), examples];
    parts.map(str::trim).into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests;
