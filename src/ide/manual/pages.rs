//! The pages of the language reference.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort_by_key;

use super::topics::{TOPICS, Topic};
use super::{entry, fenced};
use crate::bind::{Kind, Signature, Type};
use crate::expand::standard_defines;
use crate::ludemes::table::index;

const NOTICE: &str = "<!-- Generated: run `cargo run -- reference docs/reference` instead of editing this. -->";

const INTRODUCTION: &str = "\
Every ludeme and standard define, with its syntax, its defaults and an example. [Syntax](../syntax.md) covers brackets,
defines and options. See also the [keywords](keywords.md), the [commands](commands.md) and the [concepts](concepts.md).

| In a synopsis | Means |
| --- | --- |
| `<int>` | Anything of that type: a ludeme that gives one, or one of its [keywords](keywords.md). |
| `[…]` | It may be left out. The arguments that are given keep their order. |
| `if:<boolean>` | The argument is written with this label. |
| `{<int>}` | A list in braces. |
| `a \\| b` | Either. |

Unless an entry says otherwise, a `<site type>` that is left out is the one that the board is played on, an `if:` that
is left out always holds, a flag that is left out is `False`, a move with no `<from clause>` starts on `(from)`, and one
with no `<then>` has no consequence.
";

/// One Markdown file.
pub struct Page {
    /// Without `.md`.
    pub name: &'static str,
    pub text: String,
}

impl Page {
    pub fn new(name: &'static str, title: &str, body: &str) -> Self {
        Self { name, text: format!("{NOTICE}\n\n# {title}\n\n{}\n", body.trim_end()) }
    }

    pub fn is_generated(contents: &[u8]) -> bool {
        contents.starts_with(NOTICE.as_bytes())
    }
}

/// A page that is being written, with a link to each of its entries.
struct Draft {
    name: &'static str,
    title: &'static str,
    body: String,
    links: BTreeMap<String, String>,
    anchors: FxHashMap<String, usize>,
}

impl Draft {
    fn new(name: &'static str, title: &'static str) -> Self {
        let mut draft =
            Self { name, title, body: String::new(), links: BTreeMap::new(), anchors: FxHashMap::default() };
        draft.anchor(title);
        draft.paragraph("[Index of the reference](README.md)");
        draft
    }

    fn paragraph(&mut self, text: &str) {
        self.body.extend([text, "\n\n"]);
    }

    /// The anchor that GitHub gives the next heading with this text.
    fn anchor(&mut self, heading: &str) -> String {
        let kept = heading.chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        let slug = kept.collect::<String>().to_lowercase().replace(' ', "-");
        let earlier = *self.anchors.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
        if earlier == 0 { slug } else { format!("{slug}-{earlier}") }
    }

    fn section(&mut self, heading: &str) {
        self.anchor(heading);
        self.paragraph(&format!("## {heading}"));
    }

    /// A heading that the index links to under each of the names. Where a name has several entries, the first counts.
    fn heading(&mut self, heading: &str, names: &[&str]) {
        let anchor = self.anchor(heading);
        let link = format!("{}.md#{anchor}", self.name);
        for name in names {
            self.links.entry((*name).to_owned()).or_insert_with(|| link.clone());
        }
        self.paragraph(&format!("### {heading}"));
    }
}

/// The index, which is named `README`, then a page for each topic, the standard defines and the keywords.
pub fn pages() -> Vec<Page> {
    let drafts: Vec<Draft> = TOPICS.iter().map(topic).chain([defines()]).collect();
    let mut contents = INTRODUCTION.to_owned();
    for Draft { name, title, links, .. } in &drafts {
        let links: Vec<String> = links.iter().map(|(name, link)| format!("[`{name}`]({link})")).collect();
        contents += &format!("\n## [{title}]({name}.md)\n\n{}\n", links.join(" ·\n"));
    }
    let pages = drafts.into_iter().chain([keywords()]).map(|draft| Page::new(draft.name, draft.title, &draft.body));
    std::iter::once(Page::new("README", "Language reference", &contents)).chain(pages).collect()
}

fn topic(topic: &'static Topic) -> Draft {
    let mut draft = Draft::new(topic.file, topic.title);
    let forms = index().signatures().chunk_by(|a, b| std::ptr::eq(a.form, b.form));
    let mut forms: Vec<&[Signature]> = forms.filter(|form| Topic::of(form[0].returns).file == topic.file).collect();
    sort_by_key(&mut forms, |form| (topic.rank(form[0].returns), form[0].returns.noun, form[0].spelling));
    for of_kind in forms.chunk_by(|a, b| a[0].returns == b[0].returns) {
        let kind = of_kind[0][0].returns;
        draft.section(&format!("`<{}>`", kind.noun));
        if let Some(others) = conversions(kind) {
            draft.paragraph(&format!("It may also be written as {others}."));
        }
        let spellings = |form: &[Signature]| form.iter().map(|signature| signature.spelling).collect::<Vec<_>>();
        for overloads in of_kind.chunk_by(|a, b| spellings(a) == spellings(b)) {
            let names = spellings(overloads[0]);
            // Operators alone would leave the anchor empty.
            let prefix = if names[0].contains(char::is_alphabetic) { "" } else { "Operator " };
            draft.heading(&format!("{prefix}`{}`", names.join("`, `")), &names);
            overloads.iter().for_each(|form| draft.paragraph(&entry(form)));
        }
    }
    draft
}

fn conversions(kind: &Kind) -> Option<String> {
    let types: Vec<String> = kind.conversions.iter().map(|ty| format!("`{ty}`")).collect();
    (!types.is_empty()).then(|| types.join(" or "))
}

fn defines() -> Draft {
    let mut draft = Draft::new("defines", "Standard defines");
    let mut defines = standard_defines().to_vec();
    sort_by_key(&mut defines, |define| define.topic);
    for of_topic in defines.chunk_by(|a, b| a.topic == b.topic) {
        draft.section(of_topic[0].topic);
        for define in of_topic {
            let name = format!("\"{}\"", define.name);
            draft.heading(&format!("`{name}`"), &[&name]);
            for paragraph in [define.doc(), fenced(define.source), format!("Example: `{}`", define.example)] {
                draft.paragraph(&paragraph);
            }
        }
    }
    draft
}

/// Every set of words that a synopsis names, and every type that is written only as other types.
fn keywords() -> Draft {
    let mut draft = Draft::new("keywords", "Keywords");
    let mut meanings: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    let slots = index().signatures().iter().flat_map(|signature| signature.form.slots);
    let mut pending: Vec<Type> = slots.map(|slot| slot.ty).collect();
    while let Some(ty) = pending.pop() {
        for leaf in ty.leaves() {
            let (noun, meaning) = match leaf {
                Type::Keywords(set) if set.words.len() > 1 => (set.noun, format!("`{}`", set.words.join("`, `"))),
                Type::Kind(kind) if index().returning(kind()).next().is_none() => {
                    (kind().noun, conversions(kind()).unwrap_or_default())
                }
                Type::List(item) => {
                    pending.push(*item);
                    continue;
                }
                _ => continue,
            };
            meanings.entry(noun).or_default().insert(meaning);
        }
    }
    let constants: Vec<&str> = Type::Integer.words().collect();
    meanings.entry("integer").or_default().insert(format!("A whole number, `{}`", constants.join("`, `")));
    let row = |(noun, sets): (&&str, &BTreeSet<String>)| {
        let sets: Vec<String> = sets.iter().map(|set| set.replace('|', "\\|")).collect();
        format!("| `<{noun}>` | {} |\n", sets.join("; or, in other ludemes, "))
    };
    draft.paragraph(&format!("| Type | Written as |\n| --- | --- |\n{}", meanings.iter().map(row).collect::<String>()));
    draft
}
