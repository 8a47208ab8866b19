//! End rules in words.

use crate::bind::{Argument, Written};
use crate::game::Game;
use crate::source::{ExpansionKind, Origin, Sources};

/// Past this, a condition is "a condition holds".
const DEEPEST: usize = 4;

/// Such as "the mover wins when there is a line of 3", for each of the game's end rules.
pub fn described(game: &Game) -> Vec<String> {
    let mut rules = Vec::new();
    if let Some(whole) = Written::of(&game.loaded.compiled.written) {
        whole.walk(&mut |call, _| rules.extend(game.rules().end_rules.contains(&call.origin).then_some(call)));
    }
    let describe = |origin: &Origin| {
        let rule = *rules.iter().find(|rule| rule.origin == *origin)?;
        let words = Words { sources: game.sources(), rule: rule.origin };
        Some(format!("{} when {}", result(rule.part("outcome")?), words.condition(rule.arg("test")?, 0)))
    };
    game.rules().end_rules.iter().map(|origin| describe(origin).unwrap_or_else(|| "an end rule holds".into())).collect()
}

fn who(call: Written<'_>) -> String {
    match call.args().find_map(Argument::role) {
        Some("Mover") => "the mover".into(),
        Some("Next") => "the next player".into(),
        Some("Player") => "a player".into(),
        None | Some("All" | "Each" | "Shared") => "everyone".into(),
        Some(role) if role.starts_with('P') && role[1..].parse::<u8>().is_ok() => format!("Player {}", &role[1..]),
        Some(role) => format!("the {}", spaced_out(role)),
    }
}

fn result(outcome: Written<'_>) -> String {
    match (outcome.spelling(), outcome.keyword("verdict")) {
        (_, Some("Win")) => format!("{} wins", who(outcome)),
        (_, Some("Loss")) => format!("{} loses", who(outcome)),
        (_, Some(_)) => "it is a draw".into(),
        ("byScore", _) => "the scores decide".into(),
        _ => "the payoffs decide".into(),
    }
}

/// "RowIsEmpty" as "row is empty".
fn spaced_out(name: &str) -> String {
    let letters =
        name.chars().flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
    letters.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Words<'g> {
    sources: &'g Sources,
    rule: Origin,
}

impl Words<'_> {
    /// The name that the author has given a part of the rule, by a define of their own.
    fn name(&self, part: Origin) -> Option<String> {
        let is_around_the_rule = |call| self.sources.trace(self.rule).any(|outer| outer.call == call);
        let defines = self
            .sources
            .trace(part)
            .filter(|used| used.kind == ExpansionKind::Define && !is_around_the_rule(used.call));
        defines.last().map(|define| format!("“{}”", spaced_out(&define.name)))
    }

    fn condition(&self, test: Argument<'_>, depth: usize) -> String {
        let Some(call) = test.call().filter(|_| depth < DEEPEST) else { return "a condition holds".into() };
        if let Some(name) = self.name(call.origin) {
            return format!("{name} holds");
        }
        let parts: Vec<Argument<'_>> = call.args().flat_map(Argument::leaves).collect();
        let each = |link: &str| {
            let joined = parts.iter().map(|&part| self.condition(part, depth + 1)).collect::<Vec<_>>().join(link);
            if depth == 0 { joined } else { format!("({joined})") }
        };
        let relation = [
            ("=", "is"),
            ("!=", "is not"),
            ("<", "is less than"),
            ("<=", "is at most"),
            (">", "is more than"),
            (">=", "is at least"),
        ];
        match (call.spelling(), &parts[..], relation.iter().find(|(sign, _)| *sign == call.spelling())) {
            (_, &[left, right], Some((_, relation))) => {
                format!("{} {relation} {}", self.quantity(left), self.quantity(right))
            }
            ("and", ..) => each(" and "),
            ("or", ..) => each(" or "),
            ("not", &[inner], _) => format!("it is not so that {}", self.condition(inner, depth + 1)),
            ("is Line", &[length, ..], _) => format!("there is a line of {}", self.quantity(length)),
            ("is In", &[site, region], _) => format!("{} is in {}", self.quantity(site), self.quantity(region)),
            ("no Moves", ..) => format!("{} has no move", who(call)),
            ("no Pieces", ..) => {
                format!("{} has no pieces{}", who(call), if call.has("place") { " there" } else { "" })
            }
            _ => match call.summary().strip_prefix("Whether ") {
                Some(question) => question.split(['.', ';', ':']).next().unwrap_or(question).to_owned(),
                None => format!("“{}” holds", spaced_out(call.spelling())),
            },
        }
    }

    fn quantity(&self, value: Argument<'_>) -> String {
        let Some(call) = value.call() else { return self.sources.text(value.origin().span).into() };
        let has_role = call.args().any(|argument| argument.role().is_some());
        let owner = if has_role { format!("{}'s", who(call)) } else { "the".into() };
        self.name(call.origin).unwrap_or_else(|| match (call.spelling(), call.texts().first()) {
            ("last To", _) => "the site just moved to".into(),
            ("sites", Some(name)) => format!("{owner} region “{name}”"),
            ("sites", None) => format!("{owner} region"),
            (spelling, _) => match spelling.strip_prefix("count ") {
                Some(what) => format!("{owner} number of {}", spaced_out(what)),
                None if spelling.starts_with(char::is_alphabetic) => format!("{owner} {}", spaced_out(spelling)),
                None => "a sum".into(),
            },
        })
    }
}
