//! Doubts that are the same for every ludeme: what the rules mention and the game does not have.

use rustc_hash::FxHashSet;

use crate::board::SiteType;
use crate::compile::NamedRegion;
use crate::diagnostic::suggest::closest;
use crate::diagnostic::{Code, Diagnostic};
use crate::engine::Rules;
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
        names: Vec::new(),
        written: Vec::new(),
        found: Vec::new(),
    };
    walk.term(game, false);
    walk.unset_names();
    let blamed: Vec<Origin> = diagnostics.iter().filter_map(|old| Some(old.labels.first()?.origin)).collect();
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

impl<'a> Walk<'a> {
    /// A region may stand for `any_numbers`, as it does when it is asked whether it holds a count.
    fn term(&mut self, term: &'a Term, mut any_numbers: bool) {
        self.written.push(term.origin);
        match &term.kind {
            TermKind::Word(word) => self.player(word, term.origin),
            TermKind::Call { head, args } => {
                let form = (&*head.text, args.first().and_then(word).unwrap_or_default());
                any_numbers |= matches!(form, ("is", "In") | ("regions" | "array" | "results", _));
                self.sites(form, args, any_numbers);
                self.equipment_for(form, term);
                self.note_names(form, args);
            }
            _ => {}
        }
        arguments(term).iter().for_each(|arg| self.term(arg, any_numbers));
    }

    fn player(&mut self, word: &str, origin: Origin) {
        let number = word.strip_prefix('P').and_then(|digits| digits.parse::<usize>().ok());
        if number.is_some_and(|number| number > self.equipment.players) {
            let message = format!("there is no player {word} in a game of {}", self.equipment.players);
            self.found.push(Diagnostic::warning(Code::NoSuchPlayer, message).at(origin, "no such player"));
        }
    }

    /// Looks at the arguments that are sites, written as numbers.
    fn sites(&mut self, form: (&str, &str), args: &[Term], any_numbers: bool) {
        let own = self.equipment.off_board().end;
        let of_type = |site_type: SiteType| self.equipment.topology.layer(site_type).len().max(own);
        let named =
            args.iter().filter_map(word).find_map(|word| SiteType::ALL.into_iter().find(|of| of.name() == word));
        let takes_site =
            matches!(form, ("to" | "from" | "remove" | "ahead", _) | ("is", "Empty" | "Occupied") | ("move", "Remove"));
        for arg in args {
            let (numbers, count) = match (arg.label.as_ref().map(|label| &*label.text), &arg.kind) {
                (None, TermKind::List(items)) if form.0 == "sites" && args.len() == 1 && !any_numbers => {
                    (&items[..], self.site_types.iter().copied().map(of_type).fold(own, usize::max))
                }
                (None, _) if takes_site => (std::slice::from_ref(arg), named.map_or(own, of_type)),
                (Some("at"), _) => (std::slice::from_ref(arg), named.map_or(own, of_type)),
                _ => continue,
            };
            self.found.extend(numbers.iter().find_map(|number| {
                match number.kind {
                    TermKind::Int(site) if usize::try_from(site).is_ok_and(|site| site >= count) => Some(
                        Diagnostic::warning(Code::NoSuchSite, format!("there is no site {site}"))
                            .at(number.origin, "off the board")
                            .help(format!(
                                "the sites are numbered from 0 to {}",
                                named.map_or(own, of_type).saturating_sub(1)
                            )),
                    ),
                    _ => None,
                }
            }));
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
            ("sites" | "forEach", "Track") if equipment.tracks.is_empty() => {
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
