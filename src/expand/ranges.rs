//! Spells out `2..5` and `"A1".."B2"`.

use super::substitute::references;
use super::token::{Context, Piece, Stopped, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Origin;

const DOTS: &str = "..";

pub(super) fn expand(tokens: Vec<Token>, cx: &mut Context) -> Result<Vec<Token>, Stopped> {
    let mut out: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let Some(word) = token.word().filter(|word| word.contains(DOTS) && references(word).next().is_none()) else {
            out.push(token);
            continue;
        };
        // An end that comes from a define or is a coordinate is a token of its own.
        let is_end = |end: &Token| end.word().or(end.string()).is_some();
        let before = out.pop_if(|last| word.starts_with(DOTS) && is_end(last));
        let after = tokens.next_if(|next| word.ends_with(DOTS) && is_end(next));
        let origin = after.as_ref().map_or(token.origin, |after| token.origin.through(after.origin));
        let whole = before.as_ref().map(|before| before.origin.through(origin));
        let origin = whole.filter(|whole| whole.span.contains(origin.span)).unwrap_or(origin);
        let pieces = match (before.as_ref().and_then(Token::string), after.as_ref().and_then(Token::string)) {
            (Some(from), Some(to)) if word == DOTS => coordinates(from, to, origin, cx),
            (None, None) => {
                let end = |end: &Option<Token>| end.as_ref().and_then(Token::word).unwrap_or_default().to_owned();
                numbers(&format!("{}{word}{}", end(&before), end(&after)), origin, cx)
            }
            _ => Err(malformed(origin)),
        };
        let pieces = pieces.unwrap_or_else(|error| {
            cx.report(error);
            vec![Piece::Error]
        });
        cx.spend(pieces.len(), origin)?;
        out.extend(pieces.into_iter().map(|piece| Token::new(piece, origin)));
    }
    Ok(out)
}

fn malformed(origin: Origin) -> Diagnostic {
    Diagnostic::error(Code::MalformedRange, "this is not a range")
        .at(origin, "")
        .help(r#"a range joins two whole numbers, as in `2..5`, or two coordinates, as in `"A1".."B2"`"#)
}

fn too_long(origin: Origin) -> Diagnostic {
    let message = format!("a range is longer than the limit of {}", limits::RANGE_SPAN);
    Diagnostic::error(Code::Limit, message).at(origin, "")
}

fn number(digits: &str, origin: Origin) -> Result<u32, Diagnostic> {
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(malformed(origin));
    }
    digits.parse().map_err(|_| too_long(origin))
}

/// Ludii keeps the two ends as written and fills in between their digits, so `3..3` is `3 3` and `-1..3` is `-1 2 3`.
fn numbers(text: &str, origin: Origin, cx: &mut Context) -> Result<Vec<Piece>, Diagnostic> {
    let (first, last) = text.split_once(DOTS).unwrap_or_default();
    let (from, to) = (number(first.strip_prefix('-').unwrap_or(first), origin)?, number(last, origin)?);
    if from.abs_diff(to) > limits::RANGE_SPAN {
        return Err(too_long(origin));
    }
    if first.starts_with('-') {
        let warning =
            Diagnostic::warning(Code::Quirk, format!("the range `{text}` does not count up from {first}, as in Ludii"));
        cx.report(warning.at(origin, format!("it is {first}, then counts on from {from}")).help("list the numbers"));
    }
    let between = (1..from.abs_diff(to)).map(|step| if from < to { from + step } else { from - step }.to_string());
    let words = std::iter::once(first.to_owned()).chain(between).chain([last.to_owned()]);
    Ok(words.map(|word| Piece::Word(word.into())).collect())
}

/// A rectangle, column by column.
fn coordinates(from: &str, to: &str, origin: Origin, cx: &mut Context) -> Result<Vec<Piece>, Diagnostic> {
    let corner = |text: &str| {
        let column = text.chars().next().filter(char::is_ascii_alphabetic).ok_or_else(|| malformed(origin))?;
        Ok::<_, Diagnostic>((column.to_ascii_uppercase(), number(&text[1..], origin)?))
    };
    let ((left, bottom), (right, top)) = (corner(from)?, corner(to)?);
    if bottom.abs_diff(top) > limits::RANGE_SPAN {
        return Err(too_long(origin));
    }
    if left > right || bottom > top {
        let meant = format!("\"{}{}\"..\"{}{}\"", left.min(right), bottom.min(top), left.max(right), bottom.max(top));
        let warning =
            Diagnostic::warning(Code::Quirk, "a range of coordinates that runs backwards is empty, as in Ludii");
        cx.report(warning.at(origin, "no sites").fix(format!("write `{meant}`"), origin, meant));
    }
    let column = |column: char| (bottom..=top).map(move |row| Piece::Text(format!("{column}{row}").into()));
    Ok((left..=right).flat_map(column).collect())
}
