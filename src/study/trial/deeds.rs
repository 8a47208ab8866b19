//! Tells apart legal moves on the same sites, by how much of what each does is in the trial's move.

use rustc_hash::FxHashSet;

use super::entry::{Act, Entry};
use crate::board::SiteType;
use crate::engine::{Action, Cx, Move, MoveKind, SeatField};
use crate::game::Play;
use crate::state::{Chance, Marks, Slot, State};

/// A part of a move, in terms that Ludii's actions and ours share. Sites go by their numbers.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Deed {
    On(SiteType),
    Leaves(i32),
    Reaches(i32),
    Makes {
        site: i32,
        what: i32,
    },
    Count(i32),
    FromLevel(i32),
    ToLevel(i32),
    WholeStack,
    /// A state, a value or a rotation.
    Mark(usize, i32),
    /// The site of the die.
    Uses(i32),
    Next(i32),
    /// A variable, a score or a bet.
    Number(i32),
    Says(String),
}

/// The one of these choices that does most nearly what the entry does.
pub fn most_alike(play: &Play<'_>, choices: &[usize], entry: &Entry<'_>, chance: &Chance) -> Option<usize> {
    if let [only] = choices {
        return Some(*only);
    }
    let mut theirs = FxHashSet::default();
    entry.acts.iter().for_each(|act| theirs.extend(of_act(act)));
    choices.iter().copied().min_by_key(|&choice| {
        let ours = of_move(play.cx(), play.choices()[choice].head, chance);
        (theirs.difference(&ours).count(), ours.len())
    })
}

fn of_marks(marks: [Option<i32>; 3]) -> impl Iterator<Item = Deed> {
    marks.into_iter().enumerate().filter_map(|(which, mark)| Some(Deed::Mark(which, mark.filter(|&mark| mark >= 0)?)))
}

fn of_act(act: &Act<'_>) -> Vec<Deed> {
    let number = |key, deed: fn(i32) -> Deed| act.number(key).map(deed);
    let makes = act.number("to").zip(act.number("what")).map(|(site, what)| Deed::Makes { site, what });
    let mut deeds = match act.name {
        "Move" | "StackMove" | "Copy" => vec![
            number("from", Deed::Leaves),
            number("to", Deed::Reaches),
            number("levelFrom", Deed::FromLevel),
            number("levelTo", Deed::ToLevel),
            number("count", Deed::Count).or(number("numLevel", Deed::Count)),
            (act.field("stack") == Some("true")).then_some(Deed::WholeStack),
        ],
        "Select" => vec![number("levelFrom", Deed::FromLevel)],
        "Add" | "Insert" | "SetCount" => vec![number("to", Deed::Reaches), makes, number("count", Deed::Count)],
        "Promote" => vec![makes],
        "Remove" => vec![number("to", Deed::Leaves), number("level", Deed::FromLevel)],
        "UseDie" => vec![number("site", Deed::Uses)],
        "SetNextPlayer" => vec![number("player", Deed::Next)],
        "Vote" | "Propose" => vec![act.field("vote").or(act.field("proposition")).map(|text| Deed::Says(text.into()))],
        "SetState" | "SetValue" | "SetRotation" => Vec::new(),
        _ => return ["value", "temp", "score", "bet"].iter().filter_map(|key| number(key, Deed::Number)).collect(),
    };
    deeds.push(act.site_type("type").or(act.site_type("typeFrom")).filter(|_| act.is_decision()).map(Deed::On));
    deeds.into_iter().flatten().chain(of_marks(["state", "value", "rotation"].map(|key| act.number(key)))).collect()
}

/// With its consequences.
fn of_move(cx: &Cx<'_>, head: Move, chance: &Chance) -> FxHashSet<Deed> {
    let mut copy = Cx::new(cx.rules, State::blank(), chance.clone());
    copy.restore(&cx.position());
    let copied = copy.list.push_owned(&cx.list.to_owned(head));
    let whole = copy.guarded(|copy| copy.freeze(copied, |copy| copy.make_move(copied))).unwrap_or(copied);
    let mut deeds = FxHashSet::from_iter([Deed::On(head.from_type), Deed::FromLevel(head.from_level.0)]);
    match head.kind {
        MoveKind::Vote | MoveKind::Propose => {
            deeds.extend(cx.rules.messages.get(head.detail as usize).cloned().map(Deed::Says));
        }
        MoveKind::Bet => deeds.extend([Deed::Number(head.detail)]),
        _ => {}
    }
    copy.list.actions(whole).iter().for_each(|&action| deeds.extend(of_action(cx, action)));
    deeds
}

fn of_action(cx: &Cx<'_>, action: Action) -> Vec<Deed> {
    let site = |slot: Slot| cx.rules.layout.site(slot).0;
    let goes = |from, to, more: Vec<Deed>| [vec![Deed::Leaves(site(from)), Deed::Reaches(site(to))], more].concat();
    let marked = |marks: Marks| of_marks([marks.state, marks.value, marks.rotation].map(Some)).collect::<Vec<_>>();
    let makes = |at, what: crate::equipment::Piece| Deed::Makes { site: site(at), what: what.number() };
    match action {
        Action::Move { from, to } | Action::Copy { from, to } => goes(from, to, Vec::new()),
        Action::MoveMarked { from, to, marks } => goes(from, to, marked(marks)),
        Action::MoveLevel { from, to, from_level, to_level } => {
            goes(from, to, vec![Deed::FromLevel(from_level.0), Deed::ToLevel(to_level.0)])
        }
        Action::MoveStack { from, to, .. } => goes(from, to, vec![Deed::WholeStack]),
        Action::MoveMany { from, to, count } => goes(from, to, vec![Deed::Count(count)]),
        Action::Sow { from, track, after, count, .. } => {
            let track = &cx.equipment().tracks[track.index()];
            let stops = std::iter::successors(track.after(after), |&stop| track.after(stop));
            let reached = stops.take(count.clamp(0, crate::limits::TRACK_STOPS as i32) as usize);
            reached.map(|stop| Deed::Reaches(track.site(stop).0)).chain([Deed::Leaves(site(from))]).collect()
        }
        Action::Add { to, what, count, marks } => {
            [vec![Deed::Reaches(site(to)), makes(to, what), Deed::Count(count)], marked(marks)].concat()
        }
        Action::Insert { to, what, .. } => vec![Deed::Reaches(site(to)), makes(to, what)],
        Action::SetCount { at, what, count } => vec![Deed::Reaches(site(at)), makes(at, what), Deed::Count(count)],
        Action::Promote { at, what } => vec![makes(at, what)],
        Action::Remove { at, level } => vec![Deed::Leaves(site(at)), Deed::FromLevel(level.0)],
        Action::Doom { at } => vec![Deed::Leaves(site(at))],
        Action::SetMarks { marks, .. } => marked(marks),
        Action::UseDie { die } => vec![Deed::Uses(cx.equipment().dice[usize::from(die)].site.0)],
        Action::SetNext(player) => vec![Deed::Next(player.0)],
        Action::SetRegister(_, value)
        | Action::SetVariable(_, value)
        | Action::AddScore(_, value)
        | Action::SetSeat(_, SeatField::Score | SeatField::Value, value)
        | Action::Remember(_, value)
        | Action::RememberOnce(_, value)
        | Action::Forget(_, value) => vec![Deed::Number(value)],
        _ => Vec::new(),
    }
}
