//! What counts as a disagreement. Two authors keep their books differently, so only what both keep is compared.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use tiny_sort::stable::sort;

use crate::board::{Site, SiteType};
use crate::engine::{Cx, Move, MoveKind, Traits};
use crate::equipment::{ContainerKind, Player};
use crate::game::Game;
use crate::state::{Chance, Contents, PieceAttributes, Slot, State, digest};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// Whose pieces are where, how many, and of what kind
    Board,
    /// The states, values and rotations of the pieces on the board
    Marks,
    /// How many pieces each player has in hand
    Hands,
    Scores,
    #[value(skip)]
    Result,
    #[value(skip)]
    Mover,
    #[value(skip)]
    Moves,
}

/// A move as an onlooker sees it: what sort it is, and the places on the board that it leaves and reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gesture(u64, [Option<u32>; 2]);

#[derive(Default)]
pub struct Moves {
    pub matched: Vec<(Gesture, [u32; 2])>,
    /// For each game, the places in its list of the moves that the other lacks.
    pub unmatched: [Vec<usize>; 2],
}

/// A site of the board, which the games know by one name and perhaps by two numbers.
pub struct Place<'g> {
    pub name: &'g str,
    pub slots: [Slot; 2],
}

pub struct Contrast<'g> {
    pub games: [&'g Game; 2],
    pub places: Vec<Place<'g>>,
    /// For each game, the place of each slot.
    place_of: [FxHashMap<Slot, u32>; 2],
    /// For each game and piece, a digest of its name. All are 0 if the games name their pieces differently.
    kinds: [Vec<u64>; 2],
    ignored: Vec<Aspect>,
    /// Both keep score as play goes on, and not just at the end.
    running_scores: bool,
}

fn board_sites(game: &Game) -> impl Iterator<Item = (SiteType, Site, &str)> {
    let names = game.site_names();
    names.all().filter(|&(kind, site, name)| names.is_on_board(kind, site) && names.get(kind, site) == name)
}

fn stems(game: &Game) -> Vec<&str> {
    let mut stems: Vec<&str> = game.rules().equipment.pieces.iter().map(|piece| piece.stem.as_str()).collect();
    sort(&mut stems);
    stems.dedup();
    stems
}

/// Whether a score changes before the end, in a few random games.
fn keeps_running_score(game: &Game) -> bool {
    const GAMES: u64 = 20;
    const MOVES: usize = 300;
    let scores =
        |cx: &Cx<'_>| digest(cx.equipment().all_players().iter().map(|p| cx.state.seat(p).score).collect::<Vec<_>>());
    let changes = |seed| {
        let Ok(mut cx) = Cx::begin(game.rules(), Chance::seeded(seed)) else { return false };
        let at_start = scores(&cx);
        let later = std::iter::from_fn(|| (cx.play_random_move().is_ok() && !cx.state.is_over()).then(|| scores(&cx)));
        later.take(MOVES).any(|scores| scores != at_start)
    };
    game.rules().has(Traits::SCORES) && (0..GAMES).any(changes)
}

pub fn in_hand(cx: &Cx<'_>, player: Player) -> i64 {
    let hands = cx.equipment().containers_of_kind(ContainerKind::Hand).filter(|hand| hand.owner == player);
    let levels = hands.flat_map(|hand| hand.sites()).flat_map(|site| cx.state.pieces.stack(Slot(site.0 as u32)));
    levels.map(|level| i64::from(level.count.max(1))).sum()
}

impl<'g> Contrast<'g> {
    /// Fails, with the reason, if the games are not played on one board by as many players.
    pub fn new(games: [&'g Game; 2], ignored: &[Aspect]) -> Result<Self, String> {
        let [a, b] = games.map(Game::players);
        if a != b {
            return Err(format!("the games cannot be compared: A has {a} players and B has {b}"));
        }
        let mut named: BTreeMap<&str, [Slot; 2]> = BTreeMap::new();
        for (side, game) in games.into_iter().enumerate() {
            for (kind, site, name) in board_sites(game) {
                let slot = game.rules().layout.find_space(kind).map_or(Slot::NOWHERE, |space| space.slot(site));
                named.entry(name).or_insert([Slot::NOWHERE; 2])[side] = slot;
            }
        }
        for (side, game) in games.into_iter().enumerate() {
            let mut played_on = board_sites(game).filter(|&(kind, ..)| kind == game.rules().equipment.default_type());
            if let Some((.., name)) = played_on.find(|(.., name)| named[name][1 - side] == Slot::NOWHERE) {
                return Err(format!(
                    "the games are not on the same board: only {} has a site {name}",
                    ["A", "B"][side]
                ));
            }
        }
        let places: Vec<Place<'g>> = named.into_iter().map(|(name, slots)| Place { name, slots }).collect();
        let place_of = [0, 1].map(|side| places.iter().map(|place| place.slots[side]).zip(0..).collect());

        let [a, b] = games.map(stems);
        let same_names = a.iter().all(|stem| b.contains(stem)) || b.iter().all(|stem| a.contains(stem));
        let kinds = games.map(|game| {
            let pieces = game.rules().equipment.pieces.iter();
            pieces.map(|piece| if same_names && a.len().max(b.len()) > 2 { digest(&piece.stem) } else { 0 }).collect()
        });
        let mut ignored = ignored.to_vec();
        let both = |test: fn(&Game) -> bool| games.into_iter().all(test);
        let has_hands = both(|game| game.rules().equipment.containers_of_kind(ContainerKind::Hand).next().is_some());
        ignored.extend((!has_hands).then_some(Aspect::Hands));
        ignored.extend((!both(|game| game.rules().has(Traits::SCORES))).then_some(Aspect::Scores));
        Ok(Self { games, places, place_of, kinds, ignored, running_scores: both(keeps_running_score) })
    }

    pub fn has_chance(&self) -> bool {
        self.games.iter().any(|game| game.rules().has(Traits::CHANCE | Traits::RANDOM_START))
    }

    fn heeds(&self, aspect: Aspect) -> bool {
        !self.ignored.contains(&aspect)
    }

    /// A digest of what stands on a place. A pile and a stack of like pieces are the same.
    pub fn seen_at(&self, side: usize, cx: &Cx<'_>, place: &Place<'_>, aspect: Aspect) -> u64 {
        let look = |level: &Contents| match aspect {
            Aspect::Marks => (level.attributes() != PieceAttributes { state: 0, value: 0, rotation: 0 })
                .then(|| digest(level.attributes())),
            _ => {
                let owner = Some(level.who()).filter(|&who| cx.equipment().all_players().contains(who));
                Some(digest((owner, self.kinds[side].get(level.what.index()))))
            }
        };
        let runs = cx.state.pieces.stack(place.slots[side]).chunk_by(|a, b| look(a) == look(b));
        runs.fold(0, |seen, run| {
            let count = run.iter().map(|level| i64::from(level.count.max(1))).sum::<i64>();
            look(&run[0]).map_or(seen, |look| digest((seen, look, if aspect == Aspect::Marks { 1 } else { count })))
        })
    }

    pub fn differs_at(&self, [a, b]: [&Cx<'_>; 2], place: &Place<'_>, aspect: Aspect) -> bool {
        self.seen_at(0, a, place, aspect) != self.seen_at(1, b, place, aspect)
    }

    /// Dropping a piece from the hand is the same as adding one, and taking it into the hand is the same as removing it.
    fn gesture(&self, side: usize, cx: &Cx<'_>, head: Move) -> Gesture {
        let [from, to] = [(head.from_type, head.from), (head.to_type, head.to)].map(|(kind, site)| {
            let space = cx.rules.layout.find_space(kind).filter(|space| space.is_on_board(site))?;
            self.place_of[side].get(&space.slot(site)).copied()
        });
        let sort = match head.kind {
            MoveKind::Pass | MoveKind::Swap => digest((1, head.kind)),
            MoveKind::Propose | MoveKind::Vote => digest((head.kind, cx.rules.messages.get(head.detail as usize))),
            MoveKind::Bet | MoveKind::NextPlayer => digest((head.kind, head.detail)),
            _ => return Gesture(0, [from.or(to), to.or(from)]),
        };
        Gesture(sort, [None; 2])
    }

    /// A digest of the board after a move; 0 if the move faults.
    fn outcome(&self, side: usize, cx: &Cx<'_>, listed: usize) -> u64 {
        let mut copy = Cx::new(cx.rules, State::blank(), Chance::seeded(0));
        copy.restore(&cx.position());
        if copy.play_owned(&cx.list.to_owned(cx.list.get(listed))).is_err() {
            return 0;
        }
        let aspects = [Aspect::Board, Aspect::Marks].into_iter().filter(|&aspect| self.heeds(aspect));
        let seen = aspects.flat_map(|aspect| self.places.iter().map(move |place| (place, aspect)));
        seen.fold(1, |all, (place, aspect)| digest((all, self.seen_at(side, &copy, place, aspect))))
    }

    /// Pairs the moves by their gestures, and those with the same gesture by the boards that they lead to.
    pub fn match_moves(&self, sides: [&Cx<'_>; 2]) -> Moves {
        let mut all = Vec::new();
        for (side, cx) in sides.into_iter().enumerate() {
            let gestures = cx.list.all().iter().map(|&head| self.gesture(side, cx, head));
            all.extend(gestures.enumerate().map(|(listed, gesture)| (gesture, 0, side, listed)));
        }
        sort(&mut all);
        let mut moves = Moves::default();
        for alike in all.chunk_by_mut(|a, b| a.0 == b.0) {
            if alike.len() > 2 {
                alike
                    .iter_mut()
                    .for_each(|(_, outcome, side, listed)| *outcome = self.outcome(*side, sides[*side], *listed));
                sort(alike);
            }
            for same in alike.chunk_by(|a, b| a.1 == b.1) {
                let (a, b) = same.split_at(same.partition_point(|&(_, _, side, _)| side == 0));
                if a.is_empty() || b.is_empty() {
                    same.iter().for_each(|&(_, _, side, listed)| moves.unmatched[side].push(listed));
                    continue;
                }
                let pairs = (0..a.len().max(b.len())).map(|n| [a, b].map(|of| of[n.min(of.len() - 1)].3 as u32));
                moves.matched.extend(pairs.map(|listed| (same[0].0, listed)));
            }
        }
        moves
    }

    /// Once the games disagree on the result or the mover, their legal moves are beside the point.
    pub fn differences(&self, sides: [&Cx<'_>; 2], moves: &Moves) -> Vec<Aspect> {
        let [a, b] = sides;
        let over = sides.map(|cx| cx.state.is_over());
        let any_player = |differs: &dyn Fn(Player) -> bool| a.equipment().all_players().iter().any(differs);
        let differs = |aspect: &Aspect| match aspect {
            Aspect::Board | Aspect::Marks => self.places.iter().any(|place| self.differs_at(sides, place, *aspect)),
            Aspect::Hands => any_player(&|player| in_hand(a, player) != in_hand(b, player)),
            Aspect::Scores if !self.running_scores && over != [true; 2] => false,
            Aspect::Scores => any_player(&|player| a.state.seat(player).score != b.state.seat(player).score),
            Aspect::Result => over[0] != over[1] || any_player(&|p| a.state.seat(p).rank != b.state.seat(p).rank),
            Aspect::Mover => over == [false; 2] && a.mover() != b.mover(),
            Aspect::Moves => {
                over == [false; 2] && a.mover() == b.mover() && moves.unmatched.iter().any(|only| !only.is_empty())
            }
        };
        use Aspect::*;
        let aspects = [Result, Mover, Moves, Board, Marks, Hands, Scores].into_iter();
        aspects.filter(|&aspect| self.heeds(aspect)).filter(differs).collect()
    }
}
