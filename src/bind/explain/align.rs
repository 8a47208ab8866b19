//! The cheapest way to lay the arguments of a call over the places of one signature.

use std::ptr;

use tiny_sort::stable::sort_by_key;

use super::fault::{Fault, Problem, Reading, Repair, cheapest, cost, is_operator, word};
use super::search::Explainer;
use super::spelling::slip;
use crate::bind::check::label;
use crate::bind::{Alternative, Effect, Place, Signature, Slot};
use crate::diagnostic::suggest::abbreviates;
use crate::expand::{Term, TermKind};

/// Arguments past this many can only be items of a list without its braces, or surplus.
pub const MOST_ARGUMENTS: usize = 32;
/// The most items that are followed in a list without its braces.
const LONGEST_RUN: usize = 2000;

/// The cheapest account of some arguments as some places.
#[derive(Clone)]
struct Step<'a> {
    cost: u32,
    /// The numbers of arguments and of places before this step.
    from: (usize, usize),
    repair: Repair<'a>,
}

impl<'a> Explainer<'a> {
    pub fn arguments(&mut self, reading: Reading<'a>) -> Repair<'a> {
        let places: Vec<Place> = reading.signature.places().collect();
        let in_order = self.in_order(reading, &places);
        let in_order = self.summarised(reading, in_order);
        in_order.or(self.reordered(reading, &places))
    }

    /// Edit distance between the arguments and the places.
    fn in_order(&mut self, reading: Reading<'a>, places: &[Place]) -> Repair<'a> {
        let Reading { args, call, signature, .. } = reading;
        let end = args.len().min(MOST_ARGUMENTS);
        let mut table: Vec<Vec<Option<Step<'a>>>> = vec![vec![None; places.len() + 1]; end + 1];
        table[0][0] = Some(Step { cost: 0, from: (0, 0), repair: Repair::default() });
        for arg in 0..=end {
            for place in 0..=places.len() {
                let Some(so_far) = table[arg][place].as_ref().map(|step| step.cost) else { continue };

                let mut offer = |args: usize, places: usize, repair: Repair<'a>| {
                    let cost = so_far.saturating_add(repair.cost);
                    let best = &mut table[(arg + args).min(end)][place + places];
                    if best.as_ref().is_none_or(|best| cost < best.cost) {
                        *best = Some(Step { cost, from: (arg, place), repair });
                    }
                };
                if arg < end {
                    if let Some(&place) = places.get(place) {
                        if let Some(repair) = self.fill(&args[arg], place, signature) {
                            offer(1, 1, repair);
                        }
                        for (count, repair) in self.fill_with_several(&args[arg..], place, signature) {
                            offer(count, 1, repair);
                        }
                    }
                    offer(1, 0, self.surplus(&args[arg]));
                }
                match places.get(place) {
                    Some(place) if place.is_optional() => offer(0, 1, Repair::default()),
                    Some(&place) => {
                        let cost = match place {
                            Place::Keyword(_) => cost::MISSING_KEYWORD,
                            Place::Slot(_) if args.len() == 1 && arg == 1 && self.suits(&args[0], place, signature) => {
                                cost::MISSING_OPERAND
                            }
                            Place::Slot(_) => cost::MISSING,
                        };
                        // Arguments fill the earliest places, so it is the last that is taken to be missing.
                        offer(0, 1, Repair::new(cost + u32::from(arg < end), Problem::Missing(place), call));
                    }
                    None => {}
                }
            }
        }
        let mut steps = Vec::new();
        let mut at = (end, places.len());
        while let Some(step) = table[at.0][at.1].take() {
            at = step.from;
            steps.push(step);
        }
        steps.into_iter().rev().fold(Repair::default(), |all, Step { from: (position, _), mut repair, .. }| {
            let is_own = |term| ptr::eq(term, call) || args.get(position).is_some_and(|arg| ptr::eq(term, arg));
            for fault in repair.faults.iter_mut().filter(|fault| is_own(fault.term)) {
                fault.within.get_or_insert((reading, position));
            }
            all.and(repair)
        })
    }

    fn surplus(&mut self, term: &'a Term) -> Repair<'a> {
        match self.unknown_head(term, None) {
            Some(unknown) => unknown.and(Repair::silent(cost::SURPLUS)),
            None if matches!(term.kind, TermKind::Error) => Repair::silent(1),
            None => Repair::new(cost::SURPLUS, Problem::Surplus, term).and(self.intrinsic(term)),
        }
    }

    /// One argument in one place.
    fn fill(&mut self, term: &'a Term, place: Place, signature: Signature) -> Option<Repair<'a>> {
        match place {
            _ if term.label.is_none() && matches!(term.kind, TermKind::Error) => Some(Repair::default()),
            Place::Keyword(keyword) => self.leading_keyword(term, keyword),
            // A label is never added for an argument that would then be ignored.
            Place::Slot(Slot { label: Some(_), effect: Effect::Misleading { .. }, .. }) if term.label.is_none() => None,
            Place::Slot(slot) => cheapest(slot.alternatives().into_iter().filter_map(|Alternative { label, ty }| {
                Some(relabelled(term, label, signature)?.and(self.value(term, ty)))
            })),
        }
    }

    /// Whether the argument is right for the place, whatever mistakes are inside it.
    fn suits(&mut self, term: &'a Term, place: Place, signature: Signature) -> bool {
        self.fill(term, place, signature).is_some_and(|repair| repair.cost <= self.intrinsic(term).cost)
    }

    fn leading_keyword(&mut self, term: &'a Term, keyword: &'static str) -> Option<Repair<'a>> {
        match &term.kind {
            _ if term.label.is_some() => None,
            _ if self.checker.keyword(term, keyword) => Some(Repair::default()),
            TermKind::Word(word) => {
                let cost = cost::WRONG_KEYWORD + if self.keywords.contains(word) { cost::REAL_WORD } else { 0 };
                Some(Repair::new(cost, Problem::WrongKeyword, term).or(self.misspelt(term, |meant| meant == keyword)))
            }
            TermKind::Text(text) if &**text == keyword => {
                Some(Repair::new(cost::NEAR_TYPE, Problem::MisspeltWord(keyword), term))
            }
            TermKind::Call { head, args } if args.is_empty() && &*head.text == keyword => {
                Some(Repair::new(cost::BRACKETS, Problem::SurplusBrackets, term))
            }
            _ => None,
        }
    }

    /// The ways in which a run of arguments could have been meant as one, each with the length of the run.
    fn fill_with_several(&mut self, args: &'a [Term], place: Place, signature: Signature) -> Vec<(usize, Repair<'a>)> {
        let mut ways = Vec::new();
        let [first, second, ..] = args else { return ways };
        for Alternative { label: wanted, ty } in place.alternatives() {
            if let (Some(wanted), Some(written), None, None) = (wanted, word(first), &first.label, &second.label)
                && wanted.eq_ignore_ascii_case(written.trim_end_matches('='))
            {
                ways.push((
                    2,
                    Repair::new(cost::COLON, Problem::MissingColon(wanted), first).and(self.value(second, ty)),
                ));
            }
            let Some(labelling) = relabelled(first, wanted, signature) else { continue };
            let mut offer = |count, repair| ways.push((count, labelling.clone().and(repair)));
            if args.len() >= 3 && word(second).is_some_and(is_operator) && self.is_infix(&args[..3]) {
                offer(3, Repair::new(cost::INFIX, Problem::Infix, second).and(self.all_intrinsic(&args[..3])));
            }
            for count in (2..=args.len().min(MOST_ARGUMENTS)).filter(|_| word(first).is_some()) {
                if let Some(repair) = self.unbracketed(&args[..count], ty) {
                    offer(count, repair);
                }
            }
            for item in ty.items() {
                let (mut count, mut items) = (0, Repair::default());
                while count < LONGEST_RUN
                    && let Some(term) = args.get(count).filter(|term| count == 0 || term.label.is_none())
                    && let Some(repair) = self.as_item(term, item)
                {
                    (count, items) = (count + 1, items.and(repair));
                }
                if count >= 2 {
                    offer(count, Repair::new(cost::BRACES, Problem::NeedsBraces(&args[..count]), first).and(items));
                }
            }
        }
        ways
    }

    /// Whether the middle of three terms stands between two operands, rather than before its own.
    fn is_infix(&mut self, terms: &'a [Term]) -> bool {
        word(&terms[0]).is_none_or(|word| self.keywords.contains(word)) && terms[2].label.is_none()
    }

    /// Keeps one complaint about the shape of a call, where several would only describe a poor guess at its form.
    fn summarised(&mut self, reading: Reading<'a>, mut repair: Repair<'a>) -> Repair<'a> {
        let is_own = |fault: &Fault| fault.within.is_some_and(|(within, _)| ptr::eq(within.call, reading.call));
        let is_count = |fault: &Fault| matches!(fault.problem, Problem::Missing(_) | Problem::Surplus);
        let is_shape =
            |fault: &Fault| is_own(fault) && (is_count(fault) || matches!(fault.problem, Problem::WrongType(_)));
        if reading.args.iter().take(MOST_ARGUMENTS).any(|arg| matches!(arg.kind, TermKind::Error)) {
            // What was reported may have stood for any number of arguments.
            repair.faults.retain(|fault| !is_shape(fault));
            return repair;
        }
        let own = || repair.faults.iter().filter(|fault| is_own(fault));
        let shape: Vec<Fault> = own().filter(|fault| is_shape(fault)).copied().collect();
        let all = |test: fn(&Fault) -> bool| shape.iter().all(test);
        let summary = if let Some(keyword) = own().find(|fault| matches!(fault.problem, Problem::WrongKeyword)) {
            *keyword
        } else if shape.len() < 2 || !shape.iter().any(is_count) {
            return repair;
        } else if all(|it| matches!(it.problem, Problem::Missing(_)))
            || all(|it| matches!(it.problem, Problem::Surplus))
        {
            shape[0]
        } else {
            Fault { problem: Problem::NoForm, term: reading.call, within: Some((reading, 0)) }
        };
        let inside = self.all_intrinsic(reading.args);
        Repair { cost: repair.cost, faults: vec![summary] }.and(Repair { cost: 0, ..inside })
    }

    /// The arguments as right in every way but their order.
    fn reordered(&mut self, reading: Reading<'a>, places: &[Place]) -> Option<Repair<'a>> {
        let Reading { args, signature, .. } = reading;
        if args.len() < 2 || args.len() > places.len() {
            return None;
        }
        let mut required_first: Vec<usize> = (0..places.len()).collect();
        sort_by_key(&mut required_first, |&place| places[place].is_optional());
        let mut holders = vec![None; places.len()];
        let mut options = Vec::new();
        for (arg, term) in args.iter().enumerate() {
            let suits = |&place: &usize| self.suits(term, places[place], signature);
            options.push(required_first.iter().copied().filter(suits).collect());
            if !seat(arg, &options, &mut holders, &mut vec![false; places.len()]) {
                return None;
            }
        }
        if places.iter().zip(&holders).any(|(place, holder)| holder.is_none() && !place.is_optional()) {
            return None;
        }
        let order: Vec<usize> = holders.into_iter().flatten().collect();
        let (early, &late) = order.iter().enumerate().find(|&(position, &arg)| position != arg)?;
        let mut repair = Repair::new(cost::ORDER, Problem::Misordered(&args[early]), &args[late]);
        repair.faults[0].within = Some((reading, late));
        Some(repair.and(self.all_intrinsic(args)))
    }
}

/// What it takes for the term's label to be `wanted`. A label that the signature knows stays with its own slot.
fn relabelled<'a>(term: &'a Term, wanted: Option<&'static str>, signature: Signature) -> Option<Repair<'a>> {
    let (cost, problem) = match (label(term), wanted) {
        (given, wanted) if given == wanted => return Some(Repair::default()),
        (None, wanted) => (cost::MISSING_LABEL, Problem::MissingLabel(wanted?)),
        (Some(given), _) if signature.labels().any(|label| label == given) => return None,
        (Some(_), None) => (cost::SURPLUS_LABEL, Problem::SurplusLabel),
        (Some(given), Some(wanted)) => {
            match slip(given, wanted).or(abbreviates(given, wanted).then_some(cost::ABBREVIATION)) {
                Some(cost) => (cost, Problem::MisspeltLabel(wanted)),
                None => (cost::UNKNOWN_LABEL, Problem::UnknownLabel),
            }
        }
    };
    Some(Repair::new(cost, problem, term))
}

/// Finds a place for an argument, moving others along if none is free.
fn seat(arg: usize, options: &[Vec<usize>], holders: &mut [Option<usize>], asked: &mut [bool]) -> bool {
    let free = options[arg].iter().copied().find(|&place| holders[place].is_none());
    let place = free.or_else(|| {
        options[arg].iter().copied().find(|&place| {
            !std::mem::replace(&mut asked[place], true)
                && holders[place].is_some_and(|holder| seat(holder, options, holders, asked))
        })
    });
    place.inspect(|&place| holders[place] = Some(arg)).is_some()
}
