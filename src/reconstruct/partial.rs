//! An incomplete description, and the settling of the choices that it leaves open.

use super::in_comment;
use crate::check::variants;
use crate::expand::{Expanded, Selection};
use crate::game::{Error, Loader};
use crate::source::{self, FileId, Lines};
use crate::state::Chance;
use crate::syntax::{self, NodeKind};

pub struct Partial {
    loader: Loader,
    name: String,
    text: String,
    /// The first that has a gap.
    selection: Selection,
}

/// A number of `[2..16]`, or a text of `[a | b]`. Small numbers are likelier, as small boards and few players are.
fn settle(gap: &str, chance: &mut Chance) -> Option<String> {
    if let alternatives @ [_, ..] = &syntax::alternatives(gap)[..] {
        return Some(alternatives[chance.fair(alternatives.len())].to_owned());
    }
    let (from, to) = gap.trim_matches(['[', ']']).trim().split_once("..")?;
    let (from, to) = (from.parse::<i64>().ok()?, to.parse::<i64>().ok()?);
    let share = chance.fraction() * chance.fraction();
    Some((from.min(to) + (share * (from.abs_diff(to) + 1) as f64) as i64).to_string())
}

impl Partial {
    pub fn new(loader: &Loader, name: &str, contents: &[u8]) -> Result<Self, Error> {
        let (reading, mut fault) = (loader.read(name, contents), None);
        for variant in variants(&reading, &loader.selection) {
            match reading.expand(&variant.selection) {
                Err(report) if report.is_incomplete() => {
                    let (loader, text) = (loader.clone(), source::decode(contents));
                    return Ok(Self { loader, name: name.into(), text, selection: variant.selection });
                }
                expanded => fault = fault.or(expanded.err()),
            }
        }
        let help = "mark a lost part with `[#]`, a choice with `[a | b]`, or a number with `[2..16]`";
        Err(fault.map_or_else(|| Error::Invalid(format!("{name} has no gap to fill\n  help: {help}")), Error::Rules))
    }

    /// With only `[#]` and `[?]` left open, and a sentence for each choice that was made.
    pub fn outline(&self, chance: &mut Chance) -> Result<(Expanded, Vec<String>), Error> {
        let (mut text, mut choices) = (self.text.clone(), Vec::new());
        // An alternative may hold a range.
        for _ in 0..2 {
            let (tree, lines) = (syntax::parse_tree(FileId::default(), text.as_str().into()), Lines::new(&text));
            let (mut settled, mut done) = (String::new(), 0);
            for gap in tree.walk().filter(|node| node.kind == NodeKind::Gap) {
                let Some(choice) = settle(tree.text(gap), chance) else { continue };
                let (line, open) =
                    (lines.index_of(gap.span.start as usize) + 1, tree.text(gap).trim_matches(['[', ']']));
                choices.push(in_comment(&format!("Line {line} left open {open}, and this has {}.", choice.trim())));
                settled.extend([&text[done..gap.span.start as usize], " ", &choice, " "]);
                done = gap.span.end as usize;
            }
            text = settled + &text[done..];
        }
        Ok((self.loader.read(&self.name, text.as_bytes()).outline(&self.selection)?, choices))
    }
}
