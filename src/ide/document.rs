//! A file that is being edited, and the defines and options that it can refer to.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use tiny_sort::stable::sort;

use crate::expand::{StandardDefine, standard_define, standard_defines, standard_helpers};
use crate::limits;
use crate::source::FileId;
use crate::syntax::{self, Bracket, Node, NodeKind, Tree};

static STANDARD: LazyLock<Document> = LazyLock::new(|| Document::gathering(standard_defines()));
static HELPERS: LazyLock<Document> = LazyLock::new(|| Document::gathering(standard_helpers()));

pub struct Document {
    pub name: String,
    pub(super) tree: Tree,
    /// The author's other files of defines.
    pub(super) library: Arc<[Document]>,
    /// Where the first define of each name starts.
    defines: FxHashMap<String, usize>,
}

/// A `(define …)`, wherever it was written.
#[derive(Clone, Copy)]
pub(super) struct Define<'a> {
    pub name: &'a str,
    pub document: &'a Document,
    pub node: &'a Node,
}

/// An `(option …)` as far as it has been written.
pub(super) struct OptionForm<'a> {
    pub node: &'a Node,
    pub heading: &'a str,
    pub tag: (&'a str, &'a Node),
    pub arguments: Vec<(&'a str, &'a Node)>,
    pub items: Vec<&'a Node>,
}

impl Document {
    /// A text over the limit of size is treated as empty.
    pub fn new(name: &str, text: Arc<str>, library: Arc<[Document]>) -> Self {
        let tree = syntax::parse_tree(FileId(0), if text.len() > limits::FILE_BYTES { "".into() } else { text });
        let mut defines = FxHashMap::default();
        for node in tree.walk().filter(|node| tree.head(node) == Some("define")) {
            if let Some(name) = title(&tree, node) {
                defines.entry(name.to_owned()).or_insert(node.span.range().start);
            }
        }
        Self { name: name.into(), tree, library, defines }
    }

    fn gathering(defines: &[StandardDefine]) -> Self {
        let sources: Vec<&str> = defines.iter().map(|define| define.source).collect();
        Self::new("", sources.join("\n").into(), Arc::default())
    }

    pub fn text(&self) -> &Arc<str> {
        &self.tree.source
    }

    /// The groups whose brackets are round `offset`, outermost first.
    pub(super) fn groups_at(&self, offset: usize) -> Vec<&Node> {
        let holds = |node: &&Node| match node.kind {
            NodeKind::Group { closed, .. } => !closed || offset < node.span.range().end,
            _ => false,
        };
        let last_before =
            |nodes: &[Node]| nodes.partition_point(|node| node.span.range().start < offset).checked_sub(1);
        let (mut groups, mut nodes) = (Vec::new(), &self.tree.nodes);
        while let Some(group) = last_before(nodes).map(|index| &nodes[index]).filter(holds) {
            groups.push(group);
            nodes = &group.children;
        }
        groups
    }

    /// The nodes in the innermost group round `offset`.
    pub(super) fn siblings_at(&self, offset: usize) -> &[Node] {
        self.groups_at(offset).last().map_or(&self.tree.nodes, |group| &group.children)
    }

    /// The leaf that holds `offset`, or else the one that ends there.
    pub(super) fn leaf_at(&self, offset: usize) -> Option<&Node> {
        let leaves = self.siblings_at(offset).iter().filter(|node| !matches!(node.kind, NodeKind::Group { .. }));
        leaves.rev().find(|leaf| (leaf.span.range().start..=leaf.span.range().end).contains(&offset))
    }

    pub(super) fn calls<'a>(&'a self, head: &'a str) -> impl Iterator<Item = &'a Node> {
        self.tree.walk().filter(move |node| self.tree.head(node) == Some(head))
    }

    /// This file, the author's other files, then the standard defines: the order in which a name is looked up.
    fn scopes(&self) -> impl Iterator<Item = &Document> {
        std::iter::once(self).chain(self.library.iter()).chain([&*STANDARD])
    }

    pub(super) fn define(&self, name: &str) -> Option<Define<'_>> {
        self.scopes().find_map(|document| document.own_define(name))
    }

    fn own_define(&self, name: &str) -> Option<Define<'_>> {
        let (name, start) = self.defines.get_key_value(name)?;
        Some(Define { name, document: self, node: self.groups_at(start + 1).pop()? })
    }

    /// The helper of this name, if this text may call it: only that of the standard defines may.
    pub(super) fn helper(&self, name: &str) -> Option<Define<'static>> {
        HELPERS.own_define(name).filter(|_| std::ptr::eq(self, &*STANDARD) || std::ptr::eq(self, &*HELPERS))
    }

    /// Every define that can be called, in order of name.
    pub(super) fn defines(&self) -> Vec<Define<'_>> {
        let mut names: Vec<&String> = self.scopes().flat_map(|document| document.defines.keys()).collect();
        sort(&mut names);
        names.dedup();
        names.into_iter().filter_map(|name| self.define(name)).collect()
    }

    pub(super) fn options(&self) -> impl Iterator<Item = OptionForm<'_>> {
        self.calls("option").filter_map(|node| self.option(node))
    }

    pub(super) fn option<'a>(&'a self, node: &'a Node) -> Option<OptionForm<'a>> {
        let names = |word: &'a Node| {
            let text = self.tree.text(word);
            references(text).map(move |range| (&text[range.start + 1..range.end - 1], word))
        };
        let mut lists = node.parts().filter(|part| part.is_group(Bracket::Curly)).map(Node::parts);
        Some(OptionForm {
            node,
            heading: title(&self.tree, node)?,
            tag: names(node.parts().nth(2)?).next()?,
            arguments: lists.next()?.flat_map(names).collect(),
            items: lists.flatten().filter(|part| self.tree.head(part) == Some("item")).collect(),
        })
    }

    /// The option that `<Tag:argument>` or `<Tag>` refers to, and the position of the argument.
    pub(super) fn referent(&self, reference: &str) -> Option<(OptionForm<'_>, usize)> {
        let (tag, argument) = split_reference(reference)?;
        let option = self.options().find(|option| option.tag.0 == tag)?;
        let position = option.position_of(argument)?;
        Some((option, position))
    }
}

impl OptionForm<'_> {
    /// A reference with no argument means the first.
    pub fn position_of(&self, argument: Option<&str>) -> Option<usize> {
        argument.map_or(Some(0), |argument| self.arguments.iter().position(|(name, _)| *name == argument))
    }
}

impl<'a> Define<'a> {
    pub fn is_standard(self) -> bool {
        std::ptr::eq(self.document, &*STANDARD)
    }

    pub fn body(self) -> impl Iterator<Item = &'a Node> {
        self.node.parts().skip(2)
    }

    pub fn source(self) -> &'a str {
        self.document.tree.text(self.node)
    }

    /// The comment that stands right above it.
    pub fn comment(self) -> String {
        if let Some(standard) = standard_define(self.name).filter(|_| self.is_standard()) {
            return standard.doc();
        }
        let above = self.document.text()[..self.node.span.range().start].trim_end_matches([' ', '\t']);
        let comments = above.lines().rev().map_while(|line| line.trim().strip_prefix("//"));
        let mut lines: Vec<&str> = comments.map(|line| line.trim_matches(['/', '-', ' '])).collect();
        lines.reverse();
        lines.join(" ").trim().to_owned()
    }
}

/// The string that follows the head of a call.
pub(super) fn title<'a>(tree: &'a Tree, call: &Node) -> Option<&'a str> {
    tree.string(call.parts().nth(1)?)
}

/// The values of an option's item, with their angle brackets.
pub(super) fn values(item: &Node) -> impl Iterator<Item = &Node> {
    item.parts().filter(|part| part.is_group(Bracket::Angle))
}

/// Where a word or a string has a `<…>` that starts with a letter.
pub(super) fn references(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('<').filter_map(|(start, _)| {
        let rest = text[start + 1..].strip_prefix(|c: char| c.is_ascii_alphabetic() || c == '_')?;
        let end = rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?;
        Some(start..start + end + 3)
    })
}

/// The tag and the argument of a text that is one reference.
pub(super) fn split_reference(text: &str) -> Option<(&str, Option<&str>)> {
    let inner = text.strip_prefix('<')?.strip_suffix('>')?;
    Some(inner.split_once(':').map_or((inner, None), |(tag, argument)| (tag, Some(argument))))
}
