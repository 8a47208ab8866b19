//! Shows control characters as text, so that a user's text cannot drive a terminal or reorder what is around it.

use std::borrow::Cow;
use std::fmt::Write;

/// Characters of one message. It keeps a message short whatever the file holds.
const TEXT_SHOWN: usize = 2000;
const CONTROL_PICTURES: u32 = 0x2400;

/// Unicode's controls, its line and paragraph separators, and the characters that it gives `Bidi_Control`.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out every control but tabs and line endings: ESC as `␛`, and one that has no such picture as `\u202e`.
///
/// JSON stays valid and means the same, because its writer has already escaped those that have pictures.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_layout = |at: usize, c| matches!(c, '\t' | '\n') || text[at..].starts_with("\r\n");
    let (mut shown, mut copied) = (String::new(), 0);
    for (at, control) in text.char_indices().filter(|&(at, c)| is_control(c) && !is_layout(at, c)) {
        shown.push_str(&text[copied..at]);
        if control < ' ' {
            shown.extend(char::from_u32(CONTROL_PICTURES + u32::from(control)));
        } else {
            write!(shown, "\\u{:04x}", u32::from(control)).ok();
        }
        copied = at + control.len_utf8();
    }
    if copied == 0 { text.into() } else { (shown + &text[copied..]).into() }
}

/// [`visible`] text of a bounded length, for part of a message or a drawing.
pub fn printable(text: &str) -> String {
    match text.char_indices().nth(TEXT_SHOWN) {
        Some((end, _)) => format!("{}…", visible(&text[..end])),
        None => visible(text).into_owned(),
    }
}

/// A [`printable`] name, such as a file's, that cannot pass for two lines.
pub fn printable_name(name: &str) -> String {
    printable(&name.replace('\n', "␊"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelt_out_and_layout_is_kept() {
        assert_eq!(visible("a\x1b[31m\x07\ré\u{9b}\u{202e}\x7f"), r"a␛[31m␇␍é\u009b\u202e\u007f");
        assert_eq!(visible("é\tא\r\n👩\u{200d}🔬\n"), "é\tא\r\n👩\u{200d}🔬\n");
        assert_eq!(printable_name("a\r\nb"), "a␍␊b");
    }

    #[test]
    fn json_means_the_same_with_its_controls_spelt_out() {
        let text: String = ('\0'..'\u{2100}').flat_map(|c| ['\\', c]).collect();
        let json = serde_json::to_string(&text).unwrap();
        assert!(!visible(&json).contains(is_control));
        assert_eq!(serde_json::from_str::<String>(&visible(&json)).unwrap(), text);
    }
}
