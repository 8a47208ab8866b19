//! Picks out the game, and says what becomes of everything beside it.

use super::token::{Context, Piece, Stopped, Token, group_length};
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{Origin, Span};
use crate::syntax::{FILE_FORMS, GAME_FORMS, NodeKind, Tree};

const FORMS_HELP: &str = "a file holds one `(game …)`, and its defines, options, rulesets and metadata";

/// Warns of the first prose in a file, or of the first that Ludii cannot skip.
pub(super) fn prose_warning(tree: &Tree) -> Option<Diagnostic> {
    let start_of = |forms: &[&str]| {
        let form = tree.nodes.iter().find(|node| tree.head(node).is_some_and(|head| forms.contains(&head)));
        form.map(|form| form.span.start)
    };
    let (game, metadata) = (start_of(&GAME_FORMS), start_of(&["metadata"]));
    let prose = tree.nodes.iter().filter_map(|node| {
        let (NodeKind::Prose { paired }, text) = (node.kind, tree.text(node)) else { return None };
        let obstacle = if metadata.is_some_and(|metadata| metadata < node.span.start) {
            None
        } else if !paired {
            Some("its brackets or quotes do not pair")
        } else if game.is_some_and(|game| node.span.start < game) && text.contains('(') {
            Some("it has brackets, and comes before the game")
        } else {
            text.contains("(define ").then_some("it holds `(define`")
        };
        Some((node.span, text, obstacle))
    });
    let (span, text, obstacle) = prose.min_by_key(|(.., obstacle)| obstacle.is_none())?;
    let first_line = text.split(['\n', '\r']).next().unwrap_or(text).trim_end();
    let warning = ignored_text(Span { end: span.start + first_line.len() as u32, ..span }.into());
    Some(match obstacle {
        Some(why) => {
            warning.help(format!("Ludii refuses a file with this text, since {why}; a comment starts with `//`"))
        }
        None if text.starts_with('(') => warning.help(format!("{FORMS_HELP}; a comment starts with `//`")),
        None => warning,
    })
}

fn ignored_text(origin: Origin) -> Diagnostic {
    Diagnostic::warning(Code::Ignored, "text outside the game is ignored")
        .at(origin, "")
        .help("a comment starts with `//`")
}

/// The tokens of the first `(game …)` or `(match …)`. Nothing else is looked into.
pub(super) fn pick_game(mut tokens: &[Token], start: Origin, cx: &mut Context) -> Result<Vec<Token>, Stopped> {
    let mut groups = Vec::new();
    while !tokens.is_empty() {
        groups.extend(tokens.split_off(..group_length(tokens)));
    }
    let is_game = |group: &&[Token]| head(group).is_some_and(|(head, _)| GAME_FORMS.contains(&head));
    let game = groups.iter().position(is_game).map(|position| groups.remove(position));
    // Each stray form is compared with the whole game.
    for group in groups.into_iter().take(limits::DIAGNOSTICS) {
        let fault = stray_form(group, game);
        if fault.is_error() {
            return Err(cx.stop(fault));
        }
        cx.report(fault);
    }
    game.map(<[Token]>::to_vec).ok_or_else(|| {
        let error = Diagnostic::error(Code::NoGame, "the file has no `(game …)`").at(start, "");
        cx.stop(error.help(r#"a game is written (game "Name" (players …) (equipment …) (rules …))"#))
    })
}

/// The word after a group's opening brackets, which may be doubled.
fn head(group: &[Token]) -> Option<(&str, Origin)> {
    let head = group.iter().find(|token| !matches!(token.piece, Piece::Open(_))).filter(|_| group.len() > 1)?;
    Some((head.word()?, head.origin))
}

/// It is an error only if it is a misspelt form that the game needs, or there is no game.
fn stray_form(group: &[Token], game: Option<&[Token]>) -> Diagnostic {
    let Some((head, origin)) = head(group) else { return ignored_text(group[0].origin) };
    let near = closest(head, FILE_FORMS).filter(|near| *near != head);
    let mentions = |name: &str| game.into_iter().flatten().filter_map(Token::text).any(|text| text.contains(name));
    let is_needed = match near {
        Some("define") => group.get(2).and_then(Token::string).is_some_and(mentions),
        Some("option") => group.get(3).and_then(Token::word).is_some_and(|tag| mentions(tag.trim_end_matches('>'))),
        _ => false,
    };
    let message = format!("`({head} …)` is outside the game");
    let fault = match game.is_none() || is_needed {
        true => Diagnostic::error(Code::NoGame, message),
        false => Diagnostic::warning(Code::Ignored, format!("{message}, so it is ignored")),
    };
    match near {
        Some(near) => fault.at(origin, "").fix(format!("did you mean `{near}`?"), origin, near),
        None => fault.at(origin, "").help(FORMS_HELP),
    }
}
