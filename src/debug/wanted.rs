//! A move that has been asked about, which need not be legal.

use crate::board::{Site, SiteType};
use crate::engine::{Move, MoveKind};
use crate::game::Game;

#[derive(Clone, Copy)]
pub struct Wanted {
    /// None for a move that names one site, or none.
    pub from: Option<Site>,
    pub to: Option<Site>,
    pub site_type: SiteType,
    /// None where the text does not tell.
    pub kind: Option<MoveKind>,
}

impl Wanted {
    /// None unless the text, in lower case, could be a move on this board.
    pub fn parse(game: &Game, typed: &str) -> Option<Self> {
        let named =
            |name: &str| game.site_names().all().find(|&(.., known)| known == name).map(|(kind, site, _)| (kind, site));
        let on = |(site_type, to), from, kind| Self { from, to: Some(to), site_type, kind };
        let text = typed.rsplit('@').next()?.split(':').next()?;
        let (sites, detail) = text.split_once('=').map_or((text, None), |(sites, detail)| (sites, Some(detail)));
        let siteless = match sites {
            "pass" => Some(MoveKind::Pass),
            "swap" => Some(MoveKind::Swap),
            "propose" => Some(MoveKind::Propose),
            "vote" => Some(MoveKind::Vote),
            "bet" => Some(MoveKind::Bet),
            "next" => Some(MoveKind::NextPlayer),
            "play" => Some(MoveKind::Other),
            _ => None,
        };
        if siteless.is_some() {
            return Some(Self {
                from: None,
                to: None,
                site_type: game.rules().equipment.default_type(),
                kind: siteless,
            });
        }
        let removal = || {
            named(sites.strip_prefix('x').or(sites.strip_suffix("-off"))?)
                .map(|at| on(at, None, Some(MoveKind::Remove)))
        };
        let pair = |at: usize| {
            let (from, rest) = sites.split_at_checked(at)?;
            let (from, to) = (named(from)?.1, named(rest).or_else(|| named(rest.strip_prefix(['-', 'x'])?))?);
            Some(on(to, Some(from).filter(|&from| from != to.1), None))
        };
        let single = named(sites).map(|at| on(at, None, detail.map(|_| MoveKind::Promote)));
        single.or_else(removal).or_else(|| (1..sites.len().min(64)).find_map(pair))
    }

    pub fn sites(self) -> Vec<Site> {
        self.from.into_iter().chain(self.to).collect()
    }

    pub fn fits(self, game: &Game, head: Move) -> bool {
        let is_on_one_site = || head.from == head.to || !game.site_names().is_on_board(head.from_type, head.from);
        self.kind.is_none_or(|kind| kind == head.kind)
            && self.to.is_none_or(|to| to == head.to && self.from.map_or_else(is_on_one_site, |from| from == head.from))
    }
}

/// Whether the sites that a text names exist.
pub fn could_be_move(game: &Game, typed: &str) -> bool {
    Wanted::parse(game, &typed.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase()).is_some()
}
