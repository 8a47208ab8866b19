//! A description in colour, and the reference that its ludemes link to.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use crate::bind::Signature;
use crate::ide::{Document, Hue, colours, manual};
use crate::ludemes::table::{forms, index};
use crate::syntax::{Node, Tree};

/// Operators are spelt by their codes, and letter case tells `(sites Top)` from `(sites top)`.
fn anchor(spelling: &str) -> String {
    spelling
        .chars()
        .map(|c| {
            if c.is_ascii_alphanumeric() {
                c.into()
            } else if c == ' ' {
                "-".into()
            } else {
                format!("_{:x}", c as u32)
            }
        })
        .collect()
}

/// The longest spelling that a call starts with.
fn spelling(tree: &Tree, call: &Node) -> Option<&'static str> {
    let forms = index().with_head(tree.head(call)?).iter();
    let starts_with = |form: &&Signature| {
        form.keywords()
            .zip(1..)
            .all(|(word, place)| call.parts().nth(place).is_some_and(|part| tree.text(part) == word))
    };
    forms
        .clone()
        .filter(starts_with)
        .max_by_key(|form| form.spelling.len())
        .or(forms.into_iter().next())
        .map(|form| form.spelling)
}

pub fn coloured(file: &str, text: &str, root: &str) -> Markup {
    let document = Document::new(file, text.into(), Vec::new().into());
    let tree = crate::syntax::parse_tree(Default::default(), text.into());
    let metadata: Vec<_> =
        tree.nodes.iter().filter(|node| tree.head(node) == Some("metadata")).map(|node| node.span).collect();
    let rules = tree.walk().filter(|call| !metadata.iter().any(|span| span.contains(call.span)));
    let links: FxHashMap<usize, &str> =
        rules.filter_map(|call| Some((call.parts().next()?.span.start as usize, spelling(&tree, call)?))).collect();
    let (mut parts, mut done) = (Vec::new(), 0);
    for (range, hue) in colours(&document) {
        let class = match hue {
            Hue::Comment => "comment",
            Hue::Text => "text",
            Hue::Number => "number",
            Hue::Structure | Hue::Ludeme | Hue::Operator => "ludeme",
            Hue::Keyword => "keyword",
            Hue::Label => "label",
            Hue::Define | Hue::Parameter | Hue::Option => "define",
        };
        parts.push(html! {
            (text[done..range.start])
            @if let Some(spelling) = links.get(&range.start) {
                a class=(class) href={ (root) "reference.html#" (anchor(spelling)) } { (text[range.clone()]) }
            } @else {
                span class=(class) { (text[range.clone()]) }
            }
        });
        done = range.end;
    }
    html! { pre .code tabindex="0" { @for part in parts { (part) } (text[done..]) } }
}

pub fn reference() -> Markup {
    let mut by_spelling: BTreeMap<&str, Vec<Signature>> = BTreeMap::new();
    let heads = std::collections::BTreeSet::from_iter(
        forms().flat_map(|form| form.spellings).filter_map(|it| it.split(' ').next()),
    );
    for signature in heads.into_iter().flat_map(|head| index().with_head(head)) {
        by_spelling.entry(signature.spelling).or_default().push(*signature);
    }
    let entry = |signature: &Signature| {
        let (markdown, mut html) = (manual::entry(&[*signature]), String::new());
        // The manual's own links are to pages that the site does not have.
        let events = pulldown_cmark::Parser::new(&markdown).filter(|event| {
            !matches!(
                event,
                pulldown_cmark::Event::Start(pulldown_cmark::Tag::Link { .. })
                    | pulldown_cmark::Event::End(pulldown_cmark::TagEnd::Link)
            )
        });
        pulldown_cmark::html::push_html(&mut html, events);
        PreEscaped(html)
    };
    html! {
        p { "Each ludeme of a description links to its entry here." }
        @for (spelling, signatures) in by_spelling {
            section id=(anchor(spelling)) { h2 { (spelling) } @for signature in &signatures { (entry(signature)) } }
        }
    }
}
