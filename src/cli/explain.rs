//! `nugara explain`

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use tiny_sort::stable::sort_by_key;

use super::{Failure, Outcome, output};
use crate::bind::{Signature, Type};
use crate::diagnostic::Code;
use crate::diagnostic::suggest::closest;
use crate::expand::{StandardDefine, standard_defines};
use crate::ludemes::table::index;
use crate::view::text::width;

/// A ludeme with more forms than this, under several keywords, is shown as a list of them.
const FORMS_IN_FULL: usize = 8;

/// Explain an error code, a ludeme, a keyword or a standard define, or search the reference
#[derive(Args)]
pub struct Explain {
    /// Such as `E0301`, `sow`, `is Line`, `Sides`, `StepToEmpty` or any words to look for [default: list the error codes]
    #[arg(value_name = "TOPIC", allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Explain {
    pub fn run(self) -> Outcome {
        let topic = self.words.join(" ").replace(['(', ')', '"'], " ");
        let words: Vec<&str> = topic.split_whitespace().collect();
        if words.is_empty() {
            return Code::ALL.iter().try_for_each(|code| output::line(format!("{}  {}", code.id(), code.title())));
        }
        let topic = words.join(" ");
        let define = |same: fn(&str, &str) -> bool| standard_defines().iter().find(|define| same(define.name, &topic));
        let text = Code::from_id(&topic)
            .map(code)
            .or_else(|| define(str::eq).map(standard_define))
            .or_else(|| ludeme(&words))
            .or_else(|| define(str::eq_ignore_ascii_case).map(standard_define))
            .or_else(|| keyword(&topic))
            .or_else(|| recipe(&words))
            .or_else(|| search(&words));
        output::line(text.ok_or_else(|| unknown(&topic))?)
    }
}

fn unknown(topic: &str) -> Failure {
    let forms = index().signatures().iter().flat_map(|signature| [signature.head, signature.spelling]);
    let defines = standard_defines().iter().map(|define| define.name);
    let help = match closest(topic, forms.chain(defines)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`nugara explain` lists the error codes".into(),
    };
    Failure::WrongCall(format!(
        "`{topic}` is not an error code, a ludeme or a standard define, and the reference does not mention it\n  help: {help}"
    ))
}

fn code(code: Code) -> String {
    let (meaning, example) = (wrapped(code.explanation(), ""), code.example().replace('\n', "\n    "));
    format!("{}: {}\n\n{meaning}\nExample of the mistake:\n    {example}", code.id(), code.title())
}

fn standard_define(define: &StandardDefine) -> String {
    let helpers = define.helpers().into_iter().map(|helper| format!("\n\n{}", helper.with_comment()));
    let source: String = std::iter::once(define.source.trim_end().to_owned()).chain(helpers).collect();
    let (meaning, source) = (wrapped(&define.doc(), ""), source.replace('\n', "\n    ").replace("    \n", "\n"));
    format!(
        "\"{}\": a standard define\n\n{meaning}\nExample: {}\n\nDefinition:\n    {source}",
        define.name, define.example
    )
}

/// The forms whose spelling starts with these words, or else those that have the word as a keyword.
fn ludeme(words: &[&str]) -> Option<String> {
    let (head, keywords) = words.split_first()?;
    let has = |signature: &Signature, word: &str| signature.keywords().any(|own| own.eq_ignore_ascii_case(word));
    let takes = |signature: &Signature, word: &str| {
        signature.form.slots.iter().flat_map(|slot| slot.ty.words()).any(|own| own.eq_ignore_ascii_case(word))
    };
    let mut named = index().with_head(head).to_vec();
    if named.is_empty() {
        let all = index().signatures().iter();
        named.extend(all.filter(|signature| signature.head.eq_ignore_ascii_case(head) || has(signature, head)));
    }
    let matching = |fits: &dyn Fn(&Signature, &str) -> bool| -> Vec<&Signature> {
        named.iter().filter(|signature| keywords.iter().all(|word| fits(signature, word))).collect()
    };
    let mut found = matching(&has);
    if found.is_empty() {
        found = matching(&|signature, word| has(signature, word) || takes(signature, word));
    }
    found.first()?;
    let is_long = found.len() > FORMS_IN_FULL;
    let (mut listed, full): (Vec<&Signature>, _) =
        found.into_iter().partition(|signature| is_long && signature.keywords().count() > keywords.len());
    let mut sections: Vec<String> = full.into_iter().map(form).collect();
    sort_by_key(&mut listed, |signature| signature.spelling);
    if let Some(first) = listed.first() {
        let lines = listed.iter().map(|each| format!("{:26}{}\n", each.spelling, first_sentence(&each.form.summary())));
        sections.push(format!("{}\nFor one of these: nugara explain {}\n", lines.collect::<String>(), first.spelling));
    }
    Some(sections.join("\n"))
}

/// The sets of keywords that have a word, and the forms that take each.
fn keyword(word: &str) -> Option<String> {
    let mut takers: BTreeMap<&[&str], (&str, BTreeSet<&str>)> = BTreeMap::new();
    for signature in index().signatures() {
        for leaf in signature.form.slots.iter().flat_map(|slot| slot.ty.leaves()) {
            if let Type::Keywords(set) = leaf
                && set.words.iter().any(|known| known.eq_ignore_ascii_case(word))
            {
                takers.entry(set.words).or_insert((set.noun, BTreeSet::new())).1.insert(signature.spelling);
            }
        }
    }
    let section = |(words, (noun, forms)): (&[&str], (&str, BTreeSet<&str>))| {
        let word = words.iter().find(|known| known.eq_ignore_ascii_case(word)).unwrap_or(&word);
        let (all, forms) = (wrapped(&words.join(", "), "    "), wrapped(&Vec::from_iter(forms).join(", "), "    "));
        format!("`{word}` is a keyword for a <{noun}>, one of:\n{all}\nIt is taken by:\n{forms}")
    };
    let sections: Vec<String> = takers.into_iter().map(section).collect();
    (!sections.is_empty()).then(|| sections.join("\n"))
}

/// Whether a text has each word, in any letter case and with any ending.
fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().map(|word| word.to_lowercase()).all(|word| {
        let stem = ["ing", "s"]
            .iter()
            .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2))
            .unwrap_or(&word);
        text.split(|c: char| !c.is_alphanumeric()).any(|own| own.starts_with(stem))
    })
}

/// The recipe whose heading has these words, and then what else mentions them.
fn recipe(words: &[&str]) -> Option<String> {
    let mut recipes = include_str!("../../docs/recipes.md").split("\n## ").skip(1);
    let found = recipes.find(|recipe| mentions(recipe.lines().next().unwrap_or_default(), words))?;
    let lines = found.lines().take_while(|line| *line != "```scenarios").filter(|line| !line.starts_with("```"));
    Some(format!("A recipe: {}\n{}", lines.collect::<Vec<_>>().join("\n"), search(words).unwrap_or_default()))
}

/// The forms and standard defines whose entries in the reference have every one of some words.
fn search(words: &[&str]) -> Option<String> {
    const MOST_FOUND: usize = 20;
    let has_all = |text: &str| mentions(text, words);
    let forms = index().signatures().iter().filter(|signature| {
        let slots: String = signature.form.slots.iter().map(|slot| slot.documentation() + " ").collect();
        has_all(&format!("{} {slots}{}", signature.spelling, signature.form.documentation()))
    });
    let forms = forms.map(|signature| (signature.spelling.to_owned(), signature.form.summary()));
    let defines = standard_defines().iter().filter(|define| has_all(&format!("{} {}", define.name, define.doc())));
    let mut found: Vec<_> = forms.chain(defines.map(|define| (format!("\"{}\"", define.name), define.doc()))).collect();
    sort_by_key(&mut found, |(_, summary)| !has_all(first_sentence(summary)));
    found.dedup();
    let more = (found.len() > MOST_FOUND).then(|| format!("and {} more\n", found.len() - MOST_FOUND));
    let lines = found.iter().take(MOST_FOUND).map(|(name, summary)| format!("{name:25} {}\n", first_sentence(summary)));
    (!found.is_empty()).then(|| format!("The reference mentions it under:\n{}", lines.chain(more).collect::<String>()))
}

fn first_sentence(text: &str) -> &str {
    text.split_inclusive(". ").next().unwrap_or(text).trim_end()
}

fn form(signature: &Signature) -> String {
    let form = signature.form;
    let mut text = format!("{} -> <{}>\n\n", signature.synopsis(), signature.returns.noun);
    for paragraph in form.documentation().split("\n\n").filter(|paragraph| !paragraph.starts_with("Example")) {
        text += &wrapped(paragraph, "    ");
    }
    let mut notes: Vec<String> = Vec::new();
    for slot in form.slots {
        notes.extend((!slot.doc.is_empty()).then(|| format!("{slot}: {}", slot.documentation())));
    }
    for leaf in form.slots.iter().flat_map(|slot| slot.alternatives()).map(|alternative| alternative.ty) {
        if let Type::Keywords(keywords) = leaf {
            let note = format!("{leaf}: {}", keywords.words.join(", "));
            notes.extend((keywords.words.len() > 1 && !notes.contains(&note)).then_some(note));
        }
    }
    text.extend((!notes.is_empty()).then_some("\n"));
    text.extend(notes.iter().map(|note| format!("    {}", wrapped(note, "        ").trim_start())));
    text.extend(form.examples().map(|example| format!("\n    Example: {example}\n")));
    text
}

/// One paragraph, each line of which ends with a newline.
fn wrapped(paragraph: &str, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width()) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
