//! The digests in a record. They are part of its format, so what they cover and how can never change.

use tiny_sort::stable::sort_by_key;

use crate::board::SiteType;
use crate::game::Play;
use crate::source::{FileId, Sources};
use crate::syntax;
use crate::view::Sight;

/// FNV-1a, of 64 bits.
struct Digest(u64);

impl Digest {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, text: &str) {
        self.0 = text.bytes().fold(self.0, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn add_words(&mut self, text: &str) {
        for word in text.split_whitespace() {
            self.add(word);
            self.add(" ");
        }
    }
}

/// Covers the seal before it, the words of its line, and the position that the line leads to.
pub(super) fn of(previous: &str, line: &str, play: &Play<'_>) -> String {
    let (mut digest, cx) = (Digest::EMPTY, play.cx());
    digest.add_words(previous);
    digest.add_words(line);
    let mut sites: Vec<_> = Sight { cx, viewer: None }
        .occupied()
        .into_iter()
        .map(|(kind, site, levels)| match kind {
            _ if !play.game().site_names().is_on_board(kind, site) => ('h', site.0, levels),
            SiteType::Cell => ('c', site.0, levels),
            SiteType::Edge => ('e', site.0, levels),
            SiteType::Vertex => ('v', site.0, levels),
        })
        .collect();
    sort_by_key(&mut sites, |&(letter, site, _)| (letter, site));
    for (letter, site, levels) in sites {
        for level in levels {
            let (name, attributes) = (&cx.equipment().piece(level.what.unwrap_or_default()).name, level.attributes);
            let (count, state, value, rotation) =
                (level.count, attributes.state, attributes.value, attributes.rotation);
            digest.add(&format!("{letter}{site} {name} {count} {state} {value} {rotation} "));
        }
    }
    play.scores().iter().for_each(|score| digest.add(&format!("{score} ")));
    format!("#{:06x}", (digest.0 ^ (digest.0 >> 24) ^ (digest.0 >> 48)) & 0xff_ffff)
}

/// Covers the author's own files, but not their comments or layout.
pub fn description_digest(sources: &Sources) -> String {
    digest_of(sources, |text| text)
}

/// What that digest was before the description had any `(graphics …)`.
pub(super) fn digest_without_graphics(sources: &Sources) -> String {
    digest_of(sources, |mut text| {
        let tree = syntax::parse_tree(FileId::default(), text.as_str().into());
        let graphics = tree.walk().find(|node| tree.head(node) == Some("graphics"));
        graphics.into_iter().for_each(|node| text.replace_range(node.span.range(), ""));
        text
    })
}

fn digest_of(sources: &Sources, edit: impl Fn(String) -> String) -> String {
    let mut digest = Digest::EMPTY;
    sources.texts().for_each(|text| digest.add(&bare(&edit(text.into()))));
    format!("{:016x}", digest.0)
}

/// A description without comments, and with a space only where it parts two words.
fn bare(text: &str) -> String {
    let (mut bare, mut chars) = (String::new(), text.chars().peekable());
    let (mut in_string, mut after_space) = (false, false);
    while let Some(c) = chars.next() {
        if !in_string && c == '/' && chars.peek() == Some(&'/') {
            chars.find(|&c| c == '\n' || c == '\r');
        } else if !c.is_whitespace() {
            if after_space && (in_string || c.is_alphanumeric() && bare.ends_with(char::is_alphanumeric)) {
                bare.push(' ');
            }
            in_string ^= c == '"' && !bare.ends_with('\\');
            bare.push(c);
            after_space = false;
            continue;
        }
        after_space = true;
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::bare;

    #[test]
    fn only_comments_and_layout_are_dropped() {
        assert_eq!(bare("( a  1 2 // \"note\r\n { \"http://b  \\\"c\" } )"), "(a 1 2{\"http://b \\\"c\"})");
    }
}
