//! Doubts that are the same for every ludeme: what the rules mention and the game does not have.

use std::slice::from_ref;

use rustc_hash::FxHashSet;

use crate::board::SiteType;
use crate::compile::NamedRegion;
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::{Rules, Traits};
use crate::equipment::Equipment;
use crate::expand::{Term, TermKind};
use crate::limits;
use crate::source::Origin;

/// Adds warnings about a game that has compiled. Gives the place of every term in it.
pub fn check(game: &Term, regions: &[NamedRegion], rules: &Rules, diagnostics: &mut Vec<Diagnostic>) -> Vec<Origin> {
    let mut walk = Walk {
        equipment: &rules.equipment,
        site_types: SiteType::ALL.into_iter().filter(|&of| rules.layout.find_space(of).is_some()).collect(),
        has_owned_region: regions.iter().any(|region| region.owner.0 > 0),
        has_teams: rules.has(Traits::TEAMS),
        names: Vec::new(),
        written: Vec::new(),
        found: Vec::new(),
    };
    walk.term(game, false);
    walk.unset_names();
    let others = diagnostics.iter().filter(|old| old.code != Code::Quirk);
    let blamed: Vec<Origin> = others.filter_map(|old| Some(old.labels.first()?.origin)).collect();
    let is_new = |found: &Diagnostic| !blamed.iter().any(|old| found.labels[0].origin.span.contains(old.span));
    diagnostics.extend(walk.found.into_iter().take(limits::DIAGNOSTICS).filter(is_new));

    if let Some(TermKind::Call { head, .. }) = arguments(game).last().map(|rules| &rules.kind)
        && rules.end_rules.is_empty()
    {
        let warning = Diagnostic::warning(Code::NoEnd, "the game has no end rule").at(head.origin, "no result in here");
        diagnostics.push(warning.help("add one, such as `(end (if (no Moves Next) (result Mover Win)))`"));
    }
    walk.written
}

struct Walk<'a> {
    equipment: &'a Equipment,
    /// Those that the rules use.
    site_types: Vec<SiteType>,
    has_owned_region: bool,
    has_teams: bool,
    names: Vec<NameUse<'a>>,
    written: Vec<Origin>,
    found: Vec<Diagnostic>,
}

/// A mention of something that the rules name for themselves.
struct NameUse<'a> {
    noun: &'static str,
    name: &'a str,
    origin: Origin,
    sets: bool,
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

fn named_type(args: &[Term]) -> Option<SiteType> {
    args.iter().filter_map(word).find_map(|word| SiteType::ALL.into_iter().find(|of| of.name() == word))
}

/// The term's number and place, if it is a number that is not among the first `count`.
fn past(term: &Term, count: usize) -> Option<(usize, Origin)> {
    let TermKind::Int(number) = term.kind else { return None };
    usize::try_from(number).ok().filter(|&number| number >= count).map(|number| (number, term.origin))
}

impl<'a> Walk<'a> {
    /// A region may stand for `any_numbers`, as it does when it is asked whether it holds a count.
    fn term(&mut self, term: &'a Term, mut any_numbers: bool) {
        self.written.push(term.origin);
        match &term.kind {
            TermKind::Word(word) => self.role(word, term.origin),
            TermKind::Call { head, args } => {
                let form = (&*head.text, args.first().and_then(word).unwrap_or_default());
                any_numbers |= matches!(form, ("is", "In") | ("regions" | "array" | "results", _));
                self.sites(form, args, any_numbers);
                self.lines(form, args);
                self.equipment_for(form, term);
                if let (("player", _) | ("is", "Mover" | "Next" | "Prev"), Some(last)) = (form, args.last()) {
                    // One past the last player is the owner of what is shared.
                    let shared = usize::from(form.0 == "player");
                    if let Some((number, origin)) = past(last, self.equipment.players + 1 + shared) {
                        self.no_player(number, origin);
                    }
                }
                self.note_names(form, args);
            }
            _ => {}
        }
        arguments(term).iter().for_each(|arg| self.term(arg, any_numbers));
    }

    fn role(&mut self, word: &str, origin: Origin) {
        let number = |prefix| word.strip_prefix(prefix).and_then(|digits: &str| digits.parse::<usize>().ok());
        if let Some(number) = number("P").filter(|&number| number > self.equipment.players) {
            self.no_player(number, origin);
        } else if number("Team").is_some() && !self.has_teams {
            let warning =
                Diagnostic::warning(Code::NoSuchPlayer, format!("there is no {word} in a game without teams"));
            self.found
                .push(warning.at(origin, "no such team").help("form teams in `start`, as in `(set Team 1 {P1 P3})`"));
        }
    }

    fn no_player(&mut self, number: usize, origin: Origin) {
        let message = format!("there is no player P{number} in a game of {}", self.equipment.players);
        self.found.push(Diagnostic::warning(Code::NoSuchPlayer, message).at(origin, "no such player"));
    }

    /// Looks at the arguments that are sites, written as numbers.
    fn sites(&mut self, form: (&str, &str), args: &[Term], any_numbers: bool) {
        let own = self.equipment.off_board().end;
        let of_type = |site_type: SiteType| self.equipment.topology.layer(site_type).len().max(own);
        let named = named_type(args).map_or(own, of_type);
        let takes_site =
            matches!(form, ("to" | "from" | "remove" | "ahead", _) | ("is", "Empty" | "Occupied") | ("move", "Remove"));
        let lists_sites = form.0 == "regions" || form.0 == "sites" && args.len() == 1 && !any_numbers;
        for (index, arg) in args.iter().enumerate() {
            let (numbers, count) = match (arg.label.as_ref().map(|label| &*label.text), &arg.kind) {
                (None, TermKind::List(items)) if lists_sites => {
                    (&items[..], self.site_types.iter().copied().map(of_type).fold(own, usize::max))
                }
                (None, _) if takes_site || (form, index) == (("sites", "Around"), 1) => (from_ref(arg), named),
                (Some("at" | "origin" | "through"), _) => (from_ref(arg), named),
                _ => continue,
            };
            if let Some((site, origin)) = numbers.iter().find_map(|number| past(number, count)) {
                let warning = Diagnostic::warning(Code::NoSuchSite, format!("there is no site {site}"));
                let help = format!("the sites are numbered from 0 to {}", named.saturating_sub(1));
                self.found.push(warning.at(origin, "off the board").help(help));
            }
        }
    }

    /// Looks at rows and columns that are written as numbers.
    fn lines(&mut self, form: (&str, &str), args: &[Term]) {
        let layer = self.equipment.topology.layer(named_type(args).unwrap_or(self.equipment.default_type()));
        for arg in args {
            let (noun, count) = match (form, arg.label.as_ref().map(|label| &*label.text)) {
                (("sites", "Row"), _) | (("coord", _), Some("row")) => ("row", layer.rows().len()),
                (("sites", "Column"), _) | (("coord", _), Some("column")) => ("column", layer.columns().len()),
                _ => continue,
            };
            if let Some((line, origin)) = past(arg, count) {
                let warning = Diagnostic::warning(Code::NoSuchSite, format!("there is no {noun} {line}"));
                let help = format!("the {noun}s are numbered from 0 to {}", count.saturating_sub(1));
                self.found.push(warning.at(origin, "off the board").help(help));
            }
        }
    }

    fn equipment_for(&mut self, form: (&str, &str), call: &Term) {
        let equipment = self.equipment;
        let (noun, example) = match form {
            ("sites", "Hand") if equipment.containers.len() == 1 => ("a hand", "(hand Each)"),
            ("face" | "pips", _) | ("count", "Pips") | ("forEach", "Die") | ("is", "AnyDie")
                if equipment.dice.is_empty() =>
            {
                ("dice", "(dice num:2)")
            }
            ("sites" | "forEach", "Track") | ("max", "Distance") if equipment.tracks.is_empty() => {
                ("a track", "(track \"Track\" \"0,E,N,W\")")
            }
            ("sites", "Mover" | "Next" | "Prev" | "Player" | "P1" | "P2" | "P3" | "P4") if !self.has_owned_region => {
                ("a region that a player owns", "(regions P1 (sites Bottom))")
            }
            _ => return,
        };
        let spelling = if form.1.is_empty() { form.0.to_owned() } else { format!("{} {}", form.0, form.1) };
        let warning =
            Diagnostic::warning(Code::MissingEquipment, format!("`{spelling}` needs {noun}, and the game has none"));
        self.found
            .push(warning.at(call.origin, "used here").help(format!("declare it in the equipment, as in `{example}`")));
    }

    fn note_names(&mut self, form: (&str, &str), args: &'a [Term]) {
        let (noun, sets) = match form {
            ("var", _) => ("variable", false),
            ("set", "Var") => ("variable", true),
            ("values", "Remembered") | ("forget", "Value") => ("remembered list", false),
            ("remember", "Value") | ("set", "RememberValue") => ("remembered list", true),
            ("is", "Proposed" | "Decided") => ("proposal", false),
            ("propose" | "vote", _) | ("move", "Propose" | "Vote") => ("proposal", true),
            _ => return,
        };
        let lists = args.iter().filter(|arg| matches!(arg.kind, TermKind::List(_))).flat_map(arguments);
        self.names.extend(args.iter().chain(lists).filter_map(|arg| match &arg.kind {
            TermKind::Text(name) => Some(NameUse { noun, name, origin: arg.origin, sets }),
            _ => None,
        }));
    }

    fn unset_names(&mut self) {
        let setters = || self.names.iter().filter(|mention| mention.sets);
        let set: FxHashSet<_> = setters().map(|mention| (mention.noun, mention.name)).collect();
        let unset = self.names.iter().filter(|mention| !set.contains(&(mention.noun, mention.name)));
        for &NameUse { noun, name, origin, .. } in unset.take(limits::DIAGNOSTICS) {
            let warning = Diagnostic::warning(Code::NeverSet, format!("no rule sets the {noun} \"{name}\""))
                .at(origin, "read here");
            let known = setters().filter(|mention| mention.noun == noun).map(|mention| mention.name);
            self.found.push(match closest(name, known) {
                Some(near) => warning.fix(format!("did you mean \"{near}\"?"), origin, format!("\"{near}\"")),
                None => warning,
            });
        }
    }
}
