//! Finds a part of one game that fits a gap in another.
//!
//! A part is a run of arguments. It is looked for where the calls around it are most like those around the gap, and the
//! binder says whether it fits.

use super::terms::{children, children_mut, label, masked, stem_and_owner, string, walk, word};
use crate::expand::Term;
use crate::ludemes::table::index;
use crate::state::Chance;

const PLACES_TRIED: usize = 8;
/// How much likelier a place is for each call, and each name, that it shares with the gap.
const FOR_A_CALL: f64 = 12.0;
const FOR_A_NAME: f64 = 4.0;
const CALLS_COMPARED: usize = 4;
const SECTIONS: [&str; 7] = ["piece", "play", "start", "end", "equipment", "rules", "game"];
/// A game has one of each, or none.
const SINGLE: [&str; 6] = ["board", "mancalaBoard", "surakartaBoard", "boardless", "dice", "hand"];

pub struct Gap<'a> {
    /// The terms around it, from the game to the call or list that holds it.
    pub around: Vec<&'a Term>,
    /// Its place in the last of those.
    pub place: usize,
}

/// From the inside out.
fn heads<'a>(path: &[&'a Term]) -> impl Iterator<Item = &'a str> {
    path.iter().rev().filter_map(|term| term.head())
}

/// A piece's moves count as play.
fn section<'a>(path: &[&'a Term]) -> Option<&'a str> {
    let is_declaration = |inner: usize| heads(path).nth(inner + 1) == Some("equipment");
    let (_, head) = heads(path)
        .enumerate()
        .find(|&(inner, head)| SECTIONS.contains(&head) && (head != "piece" || is_declaration(inner)))?;
    Some(if head == "piece" { "play" } else { head })
}

/// The strings and keywords of the nearest calls, such as a piece's name and its owner.
fn names(path: &[&Term]) -> Vec<String> {
    let leaves = path.iter().skip(2).rev().take(CALLS_COMPARED).flat_map(|term| children(term));
    let names = leaves.flat_map(|leaf| match (string(leaf).map(stem_and_owner), word(leaf)) {
        (Some((stem, owner)), _) => vec![stem.to_owned(), format!("P{owner}")],
        (_, word) => Vec::from_iter(word.map(String::from)),
    });
    names.collect()
}

pub fn weighted(chance: &mut Chance, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let mut left = chance.fraction() * weights.clone().sum::<f64>();
    weights.into_iter().position(|weight| {
        left -= weight;
        left < 0.0
    })
}

impl<'a> Gap<'a> {
    fn holder(&self) -> &'a Term {
        self.around[self.around.len() - 1]
    }

    pub fn term(&self) -> &'a Term {
        &children(self.holder())[self.place]
    }

    /// Whether the nearest call would take this in place of the gap.
    fn takes(&self, part: &[Term]) -> bool {
        let mut filled = self.holder().clone();
        children_mut(&mut filled).map(|args| args.splice(self.place..=self.place, part.iter().cloned()).count());
        for pair in self.around.windows(2).rev().take_while(|pair| pair[1].head().is_none()) {
            let place = children(pair[0]).iter().position(|child| std::ptr::eq(child, pair[1])).unwrap_or(0);
            let inner = std::mem::replace(&mut filled, pair[0].clone());
            children_mut(&mut filled).into_iter().for_each(|args| args[place] = inner.clone());
        }
        index().takes(filled.head().unwrap_or_default(), &Vec::from_iter(children(&filled).iter().map(masked)))
    }

    /// None if the donor has nothing that fits.
    pub fn part_of(&self, donor: &Term, chance: &mut Chance) -> Option<Vec<Term>> {
        let (own_section, own_names, mut places) = (section(&self.around), names(&self.around), Vec::new());
        walk(&mut Vec::new(), donor, &mut |path| {
            let holder = path[path.len() - 1];
            if children(holder).is_empty() || section(path) != own_section {
                return;
            }
            let calls = heads(path).zip(heads(&self.around)).take(CALLS_COMPARED).take_while(|(a, b)| a == b).count();
            let shared =
                if calls == 0 { 0 } else { names(path).iter().filter(|name| own_names.contains(name)).count().min(3) };
            let is_like = holder.head().is_some() == self.holder().head().is_some();
            let likeness = (0..calls + usize::from(calls > 0 && is_like))
                .map(|_| FOR_A_CALL)
                .chain((0..shared).map(|_| FOR_A_NAME));
            places.push((holder, calls > 0, likeness.product::<f64>()));
        });
        for _ in 0..PLACES_TRIED {
            let Some(chosen) = weighted(chance, places.iter().map(|place| place.2)) else { break };
            let (holder, is_counterpart, _) = places.swap_remove(chosen);
            if let Some(part) = self.part_in(holder, is_counterpart, chance) {
                return Some(part);
            }
        }
        (word(self.term())?.contains('?') && self.takes(&[])).then(Vec::new)
    }

    /// Of a call like the gap's own, as much as fits. Of any other, one argument.
    fn part_in(&self, holder: &Term, is_counterpart: bool, chance: &mut Chance) -> Option<Vec<Term>> {
        let (gap, siblings) = (self.term(), children(self.holder()));
        let kind = |term: &Term| {
            term.head()
                .filter(|head| SINGLE.contains(head))
                .map(|head| if head.to_lowercase().contains("board") { String::new() } else { head.to_owned() })
        };
        let is_new = |term: &&Term| kind(term).is_none() || siblings.iter().all(|sibling| kind(sibling) != kind(term));
        let offered: Vec<Term> = children(holder).iter().filter(is_new).cloned().collect();
        if gap.label.is_some() || !is_counterpart {
            let is_wanted =
                |term: &&Term| if is_counterpart { label(term) == label(gap) } else { term.head().is_some() };
            let mut singles: Vec<&Term> = offered.iter().filter(is_wanted).collect();
            let turn = chance.fair(singles.len());
            singles.rotate_left(turn);
            return singles
                .into_iter()
                .map(|term| vec![Term { label: gap.label.clone(), ..term.clone() }])
                .find(|part| self.takes(part));
        }
        let longest = (1..=offered.len())
            .rev()
            .flat_map(|length| offered.windows(length))
            .take(200)
            .find(|part| self.takes(part));
        // A game whose play lists all its moves has none on its pieces.
        longest.map(<[Term]>::to_vec).or_else(|| (holder.head() == Some("piece") && self.takes(&[])).then(Vec::new))
    }
}
