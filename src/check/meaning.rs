//! Doubts that are the same for every ludeme: players and sites that the game does not have, and no way to end.

use crate::board::SiteType;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;
use crate::expand::{Term, TermKind};
use crate::source::Origin;

/// A number given to one of these, or to `at:`, is a site.
const TAKE_A_SITE: [&str; 5] = ["to", "from", "remove", "ahead", "between"];
const ASK_OF_A_SITE: [&str; 2] = ["Empty", "Occupied"];

/// Adds warnings about a game that has compiled. Gives the place of every term in it.
pub fn check(game: &Term, rules: &Rules, diagnostics: &mut Vec<Diagnostic>) -> Vec<Origin> {
    let equipment = &rules.equipment;
    let layers = SiteType::ALL.map(|site_type| equipment.topology.layer(site_type).len());
    let mut walk = Walk {
        players: equipment.players,
        sites: equipment.off_board().end,
        sites_of_any_type: layers.into_iter().fold(equipment.off_board().end, usize::max),
        written: Vec::new(),
        found: Vec::new(),
    };
    walk.term(game, false);
    let blamed: Vec<Origin> = diagnostics.iter().filter_map(|old| Some(old.labels.first()?.origin)).collect();
    let is_new = |found: &Diagnostic| !blamed.contains(&found.labels[0].origin);
    diagnostics.extend(walk.found.into_iter().take(crate::limits::DIAGNOSTICS).filter(is_new));

    if let Some(TermKind::Call { head, .. }) = arguments(game).last().map(|rules| &rules.kind)
        && rules.end_rules.is_empty()
    {
        let warning = Diagnostic::warning(Code::NoEnd, "the game has no end rule").at(head.origin, "no result in here");
        diagnostics.push(warning.help("add one, such as `(end (if (no Moves Next) (result Mover Win)))`"));
    }
    walk.written
}

struct Walk {
    players: usize,
    /// Those of the board's own type, and those beside it.
    sites: usize,
    sites_of_any_type: usize,
    written: Vec<Origin>,
    found: Vec<Diagnostic>,
}

fn arguments(term: &Term) -> &[Term] {
    match &term.kind {
        TermKind::Call { args, .. } | TermKind::List(args) => args,
        _ => &[],
    }
}

fn word(term: &Term) -> Option<&str> {
    if let TermKind::Word(word) = &term.kind { Some(word) } else { None }
}

impl Walk {
    /// A region may stand for `any_numbers`, as it does when it is asked whether it holds a count.
    fn term(&mut self, term: &Term, any_numbers: bool) {
        self.written.push(term.origin);
        if let Some(word) = word(term) {
            self.player(word, term.origin);
        }
        let args = arguments(term);
        let mut any_numbers = any_numbers;
        if let TermKind::Call { head, .. } = &term.kind {
            let keyword = args.first().and_then(word).unwrap_or_default();
            any_numbers |= matches!((&*head.text, keyword), ("is", "In") | ("regions" | "array" | "results", _));
            let is_typed = args.iter().filter_map(word).any(|word| SiteType::ALL.iter().any(|of| of.name() == word));
            let count = if is_typed { self.sites_of_any_type } else { self.sites };
            let takes_site =
                TAKE_A_SITE.contains(&&*head.text) || &*head.text == "is" && ASK_OF_A_SITE.contains(&keyword);
            for arg in args {
                match (arg.label.as_ref().map(|label| &*label.text), &arg.kind) {
                    (None, TermKind::List(items)) if &*head.text == "sites" && args.len() == 1 && !any_numbers => {
                        items.iter().find(|item| self.site(item, self.sites_of_any_type));
                    }
                    (None, _) if takes_site => _ = self.site(arg, count),
                    (Some("at"), _) => _ = self.site(arg, count),
                    _ => {}
                }
            }
        }
        args.iter().for_each(|arg| self.term(arg, any_numbers));
    }

    fn player(&mut self, word: &str, origin: Origin) {
        let number = word.strip_prefix('P').and_then(|digits| digits.parse::<usize>().ok());
        if number.is_some_and(|number| number > self.players) {
            let message = format!("there is no player {word} in a game of {}", self.players);
            self.found.push(Diagnostic::warning(Code::NoSuchPlayer, message).at(origin, "no such player"));
        }
    }

    /// Whether the term is a number past the last of `count` sites.
    fn site(&mut self, term: &Term, count: usize) -> bool {
        let TermKind::Int(site) = term.kind else { return false };
        let is_missing = usize::try_from(site).is_ok_and(|site| site >= count);
        if is_missing {
            let warning = Diagnostic::warning(Code::NoSuchSite, format!("there is no site {site}"));
            let help = format!("the sites are numbered from 0 to {}", self.sites.saturating_sub(1));
            self.found.push(warning.at(term.origin, "off the board").help(help));
        }
        is_missing
    }
}
