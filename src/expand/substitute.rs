//! Replaces each `<Tag:argument>` with a value of the chosen item.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::options::Category;
use super::token::{Context, Stopped, Token, spell};
use crate::diagnostic::suggest::{self, likeliest};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Expansion, ExpansionKind, Origin};

pub(super) struct Substitution<'a> {
    categories: &'a [Category],
    items: &'a [usize],
    /// From the text between `<` and `>` to the indices of a category and of a value in its chosen item.
    values: FxHashMap<String, (usize, usize)>,
}

impl<'a> Substitution<'a> {
    pub fn new(categories: &'a [Category], items: &'a [usize]) -> Self {
        let mut values = FxHashMap::default();
        for (index, (category, &item)) in categories.iter().zip(items).enumerate() {
            for (value, name) in category.arguments.iter().enumerate().take(category.items[item].values.len()) {
                values.entry(format!("{}:{name}", category.tag)).or_insert((index, value));
                values.entry(category.tag.clone()).or_insert((index, value));
            }
        }
        Self { categories, items, values }
    }

    /// References that name no value stay, and are reported only if the game turns out to use them.
    pub fn apply(&self, tokens: &[Token], cx: &mut Context) -> Result<Vec<Token>, Stopped> {
        let mut out = Vec::with_capacity(tokens.len());
        self.replace(tokens, 0, 0, &mut out, cx)?;
        Ok(out)
    }

    /// Replaces references to the categories from `first` on: a value may refer only to later options.
    fn replace(
        &self,
        tokens: &[Token],
        first: usize,
        depth: usize,
        out: &mut Vec<Token>,
        cx: &mut Context,
    ) -> Result<(), Stopped> {
        for token in tokens {
            let text = token.text().unwrap_or_default();
            let (mut pasted, mut done) = (String::new(), 0);
            for range in references(text) {
                let found = self.values.get(&text[range.start + 1..range.end - 1]);
                let Some(&(category, value)) = found.filter(|(category, _)| *category >= first) else { continue };
                let value = self.value(category, value, token.origin, depth, cx)?;
                if token.word().is_some() && range.len() == text.len() {
                    out.extend(value);
                } else {
                    pasted.push_str(&text[done..range.start]);
                    spell(&value, &mut pasted);
                }
                done = range.end;
            }

            if done == 0 {
                out.push(token.clone());
            } else {
                pasted.push_str(&text[done..]);
                out.extend(token.rescanned(&pasted, cx)?);
            }
        }
        Ok(())
    }

    fn value(
        &self,
        category: usize,
        value: usize,
        call: Origin,
        depth: usize,
        cx: &mut Context,
    ) -> Result<Vec<Token>, Stopped> {
        if depth >= limits::NESTING {
            let message = format!("options refer to one another deeper than the limit of {}", limits::NESTING);
            return Err(cx.stop(Diagnostic::error(Code::Limit, message).at(call, "")));
        }
        let item = &self.categories[category].items[self.items[category]];
        cx.spend_on(&item.values[value], call)?;
        let id = cx.sources.add_expansion(Expansion { kind: ExpansionKind::OptionItem, name: item.path.clone(), call });
        let mut tokens = item.values[value].clone();
        tokens.iter_mut().for_each(|token| token.origin.expansion = Some(id));
        let mut out = Vec::with_capacity(tokens.len());
        self.replace(&tokens, category + 1, depth + 1, &mut out, cx)?;
        cx.spend_on(&out, call)?;
        Ok(out)
    }

    /// Why `reference`, the text between `<` and `>`, was not replaced.
    pub fn explain(&self, reference: &str, origin: Origin) -> Diagnostic {
        let (tag, argument) = reference.split_once(':').map_or((reference, None), |(tag, name)| (tag, Some(name)));
        let error = |message: String| Diagnostic::error(Code::UnknownOptionTag, message).at(origin, "");
        let offer = |error: Diagnostic, near: Vec<String>| {
            let near: Vec<&str> = near.iter().map(String::as_str).collect();
            match &near[..] {
                [meant] if origin.span.range().len() == reference.len() + 2 => {
                    error.correct_to(meant, origin, suggest::word)
                }
                _ => error.perhaps(&near, suggest::word),
            }
        };
        let Some(index) = self.categories.iter().position(|category| category.tag == tag) else {
            let error = error(format!("no option has the tag `<{tag}>`"));
            let tags = || self.categories.iter().map(|category| category.tag.as_str());
            if self.categories.is_empty() {
                return error.help("the file declares no `(option …)`");
            }
            let owners = self.categories.iter().filter(|category| category.arguments.iter().any(|name| name == tag));
            let mut near: Vec<String> = owners.map(|owner| format!("<{}:{tag}>", owner.tag)).collect();
            if near.is_empty() || argument.is_some() {
                near =
                    likeliest(tag, tags()).iter().map(|near| format!("<{near}{}>", &reference[tag.len()..])).collect();
            }
            return offer(error.help(format!("the tags are {}", bracketed(tags()))), near);
        };
        let category = &self.categories[index];
        let names = || category.arguments.iter().map(String::as_str);
        if let Some(argument) = argument.filter(|argument| !names().any(|name| name == *argument)) {
            let error = error(format!("the option `<{tag}>` has no argument `{argument}`"));
            let near = likeliest(argument, names()).iter().map(|near| format!("<{tag}:{near}>")).collect();
            return offer(error.help(format!("its arguments are {}", bracketed(names()))), near);
        }
        if self.values.contains_key(reference) {
            return error(format!("`<{reference}>` cannot be used here"))
                .help("an option's value can refer only to the options that follow it");
        }
        let item = &category.items[self.items[index]];
        Diagnostic::error(Code::MalformedOption, format!("the item \"{}\" has no value for `<{reference}>`", item.path))
            .at(item.span.into(), "too few values")
            .at(origin, "needed here")
            .help(format!("give one value in `< >` for each of {}", bracketed(names())))
    }
}

fn bracketed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.take(20).map(|name| format!("`<{name}>`")).collect::<Vec<_>>().join(", ")
}

/// Each `<…>` in a text, with its brackets.
pub(super) fn references(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('<').filter_map(move |(start, _)| {
        let end = start + 1 + text[start + 1..].find(['<', '>'])?;
        (end > start + 1 && text[end..].starts_with('>')).then_some(start..end + 1)
    })
}
