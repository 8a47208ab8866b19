//! One try at a whole description: its gaps filled, and its equipment made to serve the parts that fill them.

use std::fmt::Write;

use super::donors::Donor;
use super::parts::Gap;
use super::terms::{self, all, change_all, children, children_mut, is_gap, made, stem_and_owner, string, word};
use super::tracks;
use crate::expand::{Term, TermKind};
use crate::source::{FileId, Origin, Span};
use crate::state::Chance;

/// How often each gap is filled from a game of its own, and not from the one that the others are.
const MIXING: [f64; 3] = [0.0, 0.25, 0.6];
const DONORS_TRIED: usize = 4;
/// Gaps past this many, after expansion, are more than a search could fill.
const MOST_GAPS: usize = 200;
/// What a part may need besides pieces and tracks.
const SUPPLIES: [&str; 4] = ["hand", "dice", "map", "regions"];

/// Where a part came from.
#[derive(Clone)]
pub struct Credit {
    /// That of the part's first term.
    span: Span,
    /// By its place among the donors.
    pub donor: usize,
    /// It fills no gap.
    pub is_added: bool,
    is_adapted: bool,
}

#[derive(Clone)]
pub struct Draft {
    pub game: Term,
    pub credits: Vec<Credit>,
}

/// A donor as one draft uses it.
struct Source {
    donor: usize,
    game: Term,
    is_mirrored: bool,
}

/// The nearest relatives are drawn most: one of the first hundredth in two tries of five.
fn draw(donors: &[Donor], chance: &mut Chance) -> Source {
    let donor = (libm::pow(chance.fraction(), 5.0) * donors.len() as f64) as usize;
    let is_uneven = terms::pieces(&donors[donor].game).iter().any(|(_, role)| *role == "P1");
    let is_mirrored = is_uneven && chance.fair(2) == 0;
    Source { donor, game: if is_mirrored { donors[donor].mirrored() } else { donors[donor].game.clone() }, is_mirrored }
}

/// The places that lead to the first gap.
fn way_to_gap(term: &Term) -> Option<Vec<usize>> {
    children(term).iter().enumerate().find_map(|(place, child)| {
        let rest = if is_gap(child) { Vec::new() } else { way_to_gap(child)? };
        Some([vec![place], rest].concat())
    })
}

/// Gives a part the names of this game's pieces: the same name, or else one with the same owner. Says whether any changed.
fn rename_pieces(part: &mut [Term], theirs: &[(&str, &str)], ours: &[(&str, &str)]) -> bool {
    let mut is_changed = false;
    let mut rename = |term: &mut Term| {
        let Some((stem, owner)) = string(term).map(stem_and_owner) else { return };
        let Some(place) = theirs.iter().position(|(name, _)| *name == stem) else { return };
        let role = if owner.is_empty() { theirs[place].1.to_owned() } else { format!("P{owner}") };
        let may_own = |(_, own): &&(&str, &str)| *own == role || *own == "Each" || role == "Each";
        let fitting: Vec<_> = ours.iter().filter(may_own).collect();
        let fitting = if fitting.is_empty() { ours.iter().collect() } else { fitting };
        if !fitting.is_empty() && fitting.iter().all(|(name, _)| *name != stem) {
            term.kind = TermKind::Text(format!("{}{owner}", fitting[place % fitting.len()].0).into());
            is_changed = true;
        }
    };
    part.iter_mut().for_each(|term| change_all(term, &mut rename));
    is_changed
}

impl Draft {
    /// None if some gap finds no part.
    pub fn new(outline: Term, donors: &[Donor], chance: &mut Chance) -> Option<Self> {
        let (mut draft, mixing) = (Self { game: outline, credits: Vec::new() }, MIXING[chance.fair(MIXING.len())]);
        let (mut sources, mut filled) = (vec![draw(donors, chance)], Vec::<(Span, Vec<Term>)>::new());
        for _ in 0..MOST_GAPS {
            let Some(way) = way_to_gap(&draft.game) else {
                sources.retain(|source| draft.credits.iter().any(|credit| credit.donor == source.donor));
                sources.iter().for_each(|source| draft.supply(source, chance));
                change_all(&mut draft.game, &mut |term| {
                    let is_empty = |list: &Term| matches!(&list.kind, TermKind::List(items) if items.is_empty());
                    if term.head().is_some_and(tracks::is_board) {
                        children_mut(term).into_iter().for_each(|args| args.retain(|arg| !is_empty(arg)));
                    }
                });
                return Some(draft);
            };
            let (&place, outer) = way.split_last()?;
            let mut around = vec![&draft.game];
            outer.iter().for_each(|&step| around.push(&children(around[around.len() - 1])[step]));
            let gap = Gap { around, place };
            let origin = gap.term().origin;
            // A gap in a define is the same part wherever it is called.
            let part = match filled.iter().find(|(span, _)| *span == origin.span) {
                Some((_, part)) => part.clone(),
                None => {
                    let (source, mut part) = (0..DONORS_TRIED).find_map(|tried| {
                        sources.extend((tried > 0 || chance.fraction() < mixing).then(|| draw(donors, chance)));
                        let source =
                            if tried > 0 || mixing > 0.0 && chance.fraction() < mixing { sources.len() - 1 } else { 0 };
                        Some((source, gap.part_of(&sources[source].game, chance)?))
                    })?;
                    let Source { donor, game, is_mirrored } = &sources[source];
                    let declares = gap.around.len() <= 3 && gap.around.iter().all(|term| term.head() != Some("rules"));
                    let declares = declares || place == 0 && gap.around.last()?.head() == Some("piece");
                    let is_renamed =
                        !declares && rename_pieces(&mut part, &terms::pieces(game), &terms::pieces(&draft.game));
                    let credit = Credit {
                        span: origin.span,
                        donor: *donor,
                        is_added: false,
                        is_adapted: is_renamed || *is_mirrored,
                    };
                    part.iter_mut().take(1).for_each(|first| first.origin = origin);
                    draft.credits.extend((!part.is_empty()).then_some(credit));
                    filled.push((origin.span, part.clone()));
                    part
                }
            };
            let holder = outer.iter().try_fold(&mut draft.game, |term, &step| children_mut(term)?.get_mut(step))?;
            children_mut(holder)?.splice(place..=place, part);
        }
        None
    }

    /// Marks a term as added from a donor. No term that was written has an empty span.
    fn added(&mut self, mut term: Term, donor: usize, is_adapted: bool) -> Term {
        let span = Span::new(FileId::default(), self.credits.len() + 1..self.credits.len() + 1);
        self.credits.push(Credit { span, donor, is_added: true, is_adapted });
        term.origin = Origin::from(span);
        term
    }

    /// Adds those of a donor's hands, dice, maps, regions and tracks that the game lacks.
    fn supply(&mut self, source: &Source, chance: &mut Chance) {
        let kind = |item: &Term| {
            let names = children(item).iter().map_while(|arg| string(arg).or(word(arg)));
            item.head()
                .into_iter()
                .chain(names.filter(|_| matches!(item.head(), Some("map" | "regions"))))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let own: Vec<String> = terms::equipment(&self.game).into_iter().map(kind).collect();
        let is_lacking =
            |item: &&Term| item.head().is_some_and(|head| SUPPLIES.contains(&head)) && !own.contains(&kind(item));
        for item in terms::equipment(&source.game).into_iter().filter(is_lacking) {
            let item = self.added(item.clone(), source.donor, source.is_mirrored);
            terms::equipment_mut(&mut self.game).into_iter().for_each(|items| items.push(item.clone()));
        }
        let is_track = |term: &&Term| term.head() == Some("track");
        let theirs: Vec<Term> = all(&source.game).filter(is_track).cloned().collect();
        if !theirs.is_empty() && !all(&self.game).any(|term| is_track(&term)) {
            let tracks = self.added(made(TermKind::List(theirs)), source.donor, true);
            tracks::add(&mut self.game, tracks);
        }
        if chance.fair(3) > 0 && tracks::relay(&mut self.game, chance) {
            self.credits
                .iter_mut()
                .filter(|credit| credit.donor == source.donor)
                .for_each(|credit| credit.is_adapted = true);
        }
    }

    /// The same without one thing that was added, by the place of its credit.
    pub fn without(&self, credit: usize) -> Self {
        let mut leaner = self.clone();
        let span = leaner.credits.remove(credit).span;
        change_all(&mut leaner.game, &mut |term| {
            children_mut(term).into_iter().for_each(|args| args.retain(|arg| arg.origin.span != span))
        });
        leaner
    }

    /// The game, with a comment before each part.
    pub fn annotated(&self, donors: &[Donor]) -> String {
        let mut text = String::new();
        self.write(&self.game, donors, &mut text).ok();
        text
    }

    fn write(&self, term: &Term, donors: &[Donor], out: &mut String) -> std::fmt::Result {
        if let Some(credit) = self.credits.iter().find(|credit| credit.span == term.origin.span) {
            let how = if credit.is_adapted { "adapted" } else { "taken" };
            let why = if credit.is_added { "Added for the sake of a conjecture" } else { "Conjecture" };
            write!(out, "\n// {why}: {how} from {}.\n", super::in_comment(&donors[credit.donor].name))?;
        }
        let (opener, closer) = match &term.kind {
            TermKind::Call { head, .. } => (format!("({}", head.text), ')'),
            TermKind::List(_) => ("{".into(), '}'),
            _ => return write!(out, "{term}"),
        };
        write!(out, "{}{opener}", terms::label(term).map_or(String::new(), |label| format!("{label}:")))?;
        for child in children(term) {
            out.push(' ');
            self.write(child, donors, out)?;
        }
        out.write_char(closer)
    }
}
