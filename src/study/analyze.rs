//! Sums up a series of games. The types here are also the JSON that the studies print.

use std::collections::BTreeMap;

use serde::Serialize;
use tiny_sort::stable::sort_by_key;

use super::endings::described;
use super::lead::{LeadTally, Leads};
use super::openings::{Opening, OpeningTally};
use super::series::{Ending, Finished, Series, Standing};
use super::stats::{Bar, Counts, Estimate, Mean, Size};
use crate::agents::Entrant;
use crate::board::SiteType;
use crate::game::Game;
use crate::source::Lines;
use crate::state::Space;

/// A number of games, and their share of all that were played.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub games: u64,
    pub share: Estimate,
}

impl Share {
    fn new(games: u64, of: Size) -> Self {
        Self { games, share: Estimate::share(games as f64, of) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    pub game: String,
    pub options: Vec<String>,
    pub agents: Vec<String>,
    pub seed: u64,
    pub games: u64,
    /// More than `games` if the study was interrupted.
    pub games_planned: u64,
    #[serde(flatten)]
    pub variety: Variety,
    /// By seat. A win that is shared counts for each winner.
    pub wins: Vec<Share>,
    pub draws: Share,
    pub lost_by_all: Share,
    pub stopped_by_move_limit: Share,
    /// Of the games that ended by the rules, if any did.
    pub length: Option<Length>,
    pub branching: Branching,
    pub endings: Vec<EndRule>,
    pub board: BoardUse,
    pub openings: Vec<Opening>,
    pub lead: Option<Leads>,
    pub skill: Option<Skill>,
    /// Each rung is an agent against one with half its budget.
    pub ladder: Vec<Skill>,
    /// More than the trial of skill has if the study was interrupted.
    pub skill_games_planned: u64,
}

/// How the games of a series were made to differ, and how far they do.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Variety {
    /// How many of each player's first choices were random.
    pub opening_moves: u32,
    /// The games in which no choice was left to an agent.
    pub ended_in_opening: u64,
    /// At most [`super::series::REMEMBERED_GAMES`].
    pub distinct_games: u64,
    /// How many games the intervals count.
    pub effective_games: u64,
}

impl Variety {
    fn new(series: &Series) -> Self {
        Self { opening_moves: series.opening_moves, ..Self::default() }
    }

    fn add(&mut self, game: &Finished) {
        self.ended_in_opening += u64::from(game.ended_in_opening);
        self.distinct_games += u64::from(game.is_distinct);
        self.effective_games += u64::from(game.is_evidence);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Length {
    pub moves: Estimate,
    pub turns: Estimate,
    pub shortest: u32,
    pub median: u32,
    pub longest: u32,
    /// The first games with those lengths, from 1.
    pub shortest_game: u64,
    pub median_game: u64,
    pub longest_game: u64,
    pub histogram: Vec<Bar>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Branching {
    /// The mean over games of each game's mean.
    pub mean: Estimate,
    pub most: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct EndRule {
    pub rule: String,
    /// The same in words.
    pub description: String,
    /// The first game that it decided, from 1.
    pub first_game: Option<u64>,
    #[serde(flatten)]
    pub decided: Share,
}

#[derive(Clone, Debug, Serialize)]
pub struct BoardUse {
    #[serde(skip)]
    pub kind: SiteType,
    /// The share of the sites that some move of a game begins or ends on.
    pub used: Estimate,
    /// In the order of their numbers.
    pub sites: Vec<SiteUse>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SiteUse {
    pub site: String,
    pub moves: u64,
}

/// One stronger agent against weaker ones, from each seat in turn.
#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    pub stronger: String,
    pub weaker: String,
    pub games: u64,
    #[serde(flatten)]
    pub variety: Variety,
    pub won: u64,
    pub drawn: u64,
    pub lost: u64,
    pub stopped_by_move_limit: u64,
    /// Its mean payoff in the games that ended by the rules: 1 for first place, 0 for last, and a half for a draw.
    pub score: Estimate,
    #[serde(skip)]
    payoff: f64,
    #[serde(skip)]
    scored: Size,
}

impl Skill {
    /// The games to be played, with the stronger agent as agent 0, and their empty tally.
    pub fn plan(main: &Series, [stronger, weaker]: &[Entrant; 2], games: u64, opening_moves: u32) -> (Series, Self) {
        let agents = (0..main.agents.len()).map(|seat| if seat == 0 { stronger } else { weaker }).cloned().collect();
        let series = Series { agents, rotate: true, games, seed: main.seed, opening_moves, start: main.start.clone() };
        let tally = Self {
            stronger: stronger.to_string(),
            weaker: weaker.to_string(),
            games: 0,
            variety: Variety::new(&series),
            won: 0,
            drawn: 0,
            lost: 0,
            stopped_by_move_limit: 0,
            score: Estimate::share(0.0, Size::default()),
            payoff: 0.0,
            scored: Size::default(),
        };
        (series, tally)
    }

    pub fn stronger_in(game: &Finished) -> Option<&Standing> {
        game.seats.iter().find(|seat| seat.agent == 0)
    }

    pub fn add(&mut self, game: &Finished) {
        let Some(stronger) = Self::stronger_in(game) else { return };
        self.games += 1;
        self.variety.add(game);
        if game.ending == Ending::MoveLimit {
            self.stopped_by_move_limit += 1;
            return;
        }
        match () {
            () if stronger.won => self.won += 1,
            () if game.is_drawn() => self.drawn += 1,
            () => self.lost += 1,
        }
        self.payoff += f64::from(stronger.payoff);
        self.scored.add(game.is_evidence);
        self.score = Estimate::share(self.payoff, self.scored);
    }
}

/// The line that each end rule gives its result on.
pub struct EndingNames(Vec<String>);

impl EndingNames {
    pub fn new(game: &Game) -> Self {
        const MOST_QUOTED: usize = 72;
        let (sources, mut files) = (game.sources(), BTreeMap::new());
        let name = |&origin| {
            let span = sources.authored(origin).span;
            let file = sources.file(span.file);
            let lines = files.entry(span.file.0).or_insert_with(|| Lines::new(&file.text));
            let index = lines.index_of(span.start as usize);
            let line = &file.text[lines.range(index)];
            let quoted = if line.trim().len() <= MOST_QUOTED { line } else { sources.text(span) };
            let words: Vec<&str> = quoted.split_whitespace().take(MOST_QUOTED).collect();
            let mut quoted = words.join(" ");
            if let Some((cut, _)) = quoted.char_indices().nth(MOST_QUOTED) {
                quoted.replace_range(cut.., "…");
            }
            let is_elsewhere = span.file != sources.authored(game.rules().origin).span.file;
            let place = if is_elsewhere { format!(" of {}", file.name) } else { String::new() };
            format!("line {}{place}: {quoted}", index + 1)
        };
        Self(game.rules().end_rules.iter().map(name).collect())
    }

    pub fn get(&self, ending: Ending) -> &str {
        match ending {
            Ending::Rule(index) => &self.0[index],
            Ending::AllPassed => "everyone passed",
            Ending::MoveLimit => "the move limit",
            Ending::Forfeit => "a program forfeited",
        }
    }
}

/// The sums that an [`Analysis`] is made from.
pub struct Tally<'g> {
    game: &'g Game,
    series: &'g Series,
    games: u64,
    variety: Variety,
    wins: Vec<u64>,
    draws: u64,
    lost_by_all: u64,
    endings: BTreeMap<Ending, u64>,
    lengths: Counts,
    /// The first game with each ending, and of each length, from 1.
    first_by_ending: BTreeMap<Ending, u64>,
    first_by_length: BTreeMap<u32, u64>,
    openings: OpeningTally,
    leads: LeadTally,
    moves: Mean,
    turns: Mean,
    branching: Mean,
    most_choices: usize,
    /// For each type of site that the game uses.
    boards: Vec<(Space, Mean)>,
    /// By slot.
    touches: Vec<u64>,
}

impl<'g> Tally<'g> {
    pub fn new(game: &'g Game, series: &'g Series) -> Self {
        Self {
            game,
            series,
            games: 0,
            variety: Variety::new(series),
            wins: vec![0; game.players()],
            draws: 0,
            lost_by_all: 0,
            endings: BTreeMap::new(),
            lengths: Counts::default(),
            first_by_ending: BTreeMap::new(),
            first_by_length: BTreeMap::new(),
            openings: OpeningTally::default(),
            leads: LeadTally::default(),
            moves: Mean::default(),
            turns: Mean::default(),
            branching: Mean::default(),
            most_choices: 0,
            boards: game.rules().layout.spaces().iter().map(|&space| (space, Mean::default())).collect(),
            touches: Vec::new(),
        }
    }

    pub fn add(&mut self, game: &Finished) {
        self.games += 1;
        self.variety.add(game);
        *self.endings.entry(game.ending).or_default() += 1;
        self.first_by_ending.entry(game.ending).or_insert(game.number + 1);
        self.openings.add(game);
        self.leads.add(game);
        self.wins.iter_mut().zip(&game.seats).for_each(|(wins, seat)| *wins += u64::from(seat.won));
        self.branching.add(game.branching(), game.is_evidence);
        self.most_choices = self.most_choices.max(game.most_choices);
        if game.ending != Ending::MoveLimit {
            self.draws += u64::from(game.is_drawn());
            self.lost_by_all += u64::from(game.is_lost_by_all());
            self.lengths.add(game.moves);
            self.first_by_length.entry(game.moves).or_insert(game.number + 1);
            self.moves.add(game.moves.into(), game.is_evidence);
            self.turns.add(game.turns.into(), game.is_evidence);
        }
        self.touches.resize(game.touched.len(), 0);
        for (total, &moves) in self.touches.iter_mut().zip(&game.touched) {
            *total += u64::from(moves);
        }
        for (space, used) in &mut self.boards {
            used.add(game.board_used[space.site_type as usize], game.is_evidence);
        }
    }

    fn share(&self, games: u64) -> Share {
        Share::new(games, Size { games: self.games, effective: self.variety.effective_games })
    }

    pub fn analysis(&self) -> Analysis {
        let (series, share) = (self.series, |games| self.share(games));
        let stopped = self.endings.get(&Ending::MoveLimit).copied().unwrap_or(0);
        let game_at = |share| self.first_by_length[&self.lengths.quantile(share)];
        Analysis {
            game: self.game.name().into(),
            options: self.game.loaded.options.iter().map(ToString::to_string).collect(),
            agents: series.agents.iter().map(ToString::to_string).collect(),
            seed: series.seed,
            games: self.games,
            games_planned: series.games,
            variety: self.variety,
            wins: self.wins.iter().copied().map(share).collect(),
            draws: share(self.draws),
            lost_by_all: share(self.lost_by_all),
            stopped_by_move_limit: share(stopped),
            length: (stopped < self.games).then(|| Length {
                moves: self.moves.estimate(),
                turns: self.turns.estimate(),
                shortest: self.lengths.quantile(0.0),
                median: self.lengths.quantile(0.5),
                longest: self.lengths.quantile(1.0),
                shortest_game: game_at(0.0),
                median_game: game_at(0.5),
                longest_game: game_at(1.0),
                histogram: self.lengths.histogram(),
            }),
            branching: Branching { mean: self.branching.estimate(), most: self.most_choices },
            endings: self.end_rules(),
            board: self.board_use(),
            openings: self.openings.figures(self.game),
            lead: self.leads.figures(self.game.players()),
            skill: None,
            ladder: Vec::new(),
            skill_games_planned: 0,
        }
    }

    /// The commonest first. Rules that never decided a game are listed too, as an author will want to know.
    fn end_rules(&self) -> Vec<EndRule> {
        let names = EndingNames::new(self.game);
        let unused = (0..names.0.len()).map(|index| (Ending::Rule(index), 0));
        let mut by_name: BTreeMap<&str, (Ending, u64)> = BTreeMap::new();
        for (ending, games) in unused.chain(self.endings.iter().map(|(&ending, &games)| (ending, games))) {
            by_name.entry(names.get(ending)).or_insert((ending, 0)).1 += games;
        }
        let mut rules: Vec<_> = by_name.into_iter().collect();
        sort_by_key(&mut rules, |&(_, (ending, games))| (std::cmp::Reverse(games), ending));
        let descriptions = described(self.game);
        let rule = |(name, (ending, games)): (&str, _)| EndRule {
            rule: name.into(),
            description: if let Ending::Rule(index) = ending { descriptions[index].clone() } else { name.into() },
            first_game: self
                .first_by_ending
                .iter()
                .filter(|&(&other, _)| names.get(other) == name)
                .map(|(_, &game)| game)
                .min(),
            decided: self.share(games),
        };
        rules.into_iter().map(rule).collect()
    }

    /// Of the type of site that most moves are made on.
    fn board_use(&self) -> BoardUse {
        let moves = |space: Space, site| self.touches.get(space.slot(site).index()).copied().unwrap_or(0);
        let total = |space: Space| space.board_sites().map(|site| moves(space, site)).sum::<u64>();
        let busier = |a: (Space, Mean), b: &(Space, Mean)| if total(b.0) > total(a.0) { *b } else { a };
        let (space, used) = self.boards.iter().fold(self.boards[0], busier);
        let name = |site| self.game.site_names().get(space.site_type, site).into_owned();
        let sites = space.board_sites().map(|site| SiteUse { site: name(site), moves: moves(space, site) });
        BoardUse { kind: space.site_type, used: used.estimate(), sites: sites.collect() }
    }
}
