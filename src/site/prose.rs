//! An author's text, which may hold HTML. Only its words and its plain links are kept.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use maud::{Markup, html};

/// Each run of text, with the address that it links to.
fn runs(text: &str) -> Vec<(String, Option<String>)> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut runs, mut address, mut is_code) = (Vec::new(), None, false);
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match token {
            Token::StartTag(tag) => match &tag.name[..] {
                b"a" => {
                    address = tag.attributes.get(&b"href"[..]).map(|href| lossy(href)).filter(|href| is_plain(href))
                }
                b"br" | b"p" | b"li" => runs.push(("\n".into(), None)),
                b"script" | b"style" => is_code = true,
                _ => {}
            },
            Token::EndTag(tag) => (address, is_code) = (address.filter(|_| &tag.name[..] != b"a"), false),
            Token::String(words) if !is_code => runs.push((lossy(&words), address.clone())),
            _ => {}
        }
    }
    runs
}

fn is_plain(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

/// Line breaks are kept by the style sheet.
pub fn with_links(text: &str) -> Markup {
    html! {
        @for (words, address) in runs(text) {
            @if let Some(address) = address { a href=(address) rel="noreferrer" { (words) } } @else { (words) }
        }
    }
}

pub fn words(text: &str) -> String {
    runs(text).into_iter().map(|(words, _)| words).collect()
}

#[cfg(test)]
mod tests {
    use super::with_links;

    #[test]
    fn only_text_and_plain_links_are_kept() {
        let text = r#"<b>1 < 2</b> <a href="https://a.example/?x&amp;y" style="x" />A</a> <a href="javascript:x()">B</a><script>x("<b>")</script><img src=x onerror=x()>"#;
        assert_eq!(
            with_links(text).into_string(),
            r#"1 &lt; 2 <a href="https://a.example/?x&amp;y" rel="noreferrer">A</a> B"#
        );
    }
}
