//! What is written under the board: players, hands, dice, stacks and the key to the pieces.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::Ink;
use super::{Scene, wrap};
use crate::board::{Site, SiteType};
use crate::engine::Traits;
use crate::equipment::{Container, ContainerKind, Hint, Player};
use crate::view::Seen;

impl Scene<'_, '_> {
    pub(super) fn aside(&self, numbers: bool) -> Vec<String> {
        if self.puzzle.is_some() {
            return self.clues().into_iter().collect();
        }
        let everyone = self.equipment().all_players();
        let mut lines: Vec<String> = everyone.iter().filter_map(|player| self.player(player, numbers)).collect();
        let common = self.equipment().containers[1..].iter().filter(|container| !everyone.contains(container.owner));
        lines.extend(common.filter_map(|container| self.container(container, numbers)));
        lines.extend(self.dice().into_iter().chain(self.key()).chain(self.stacks()).chain(self.attributes()));
        lines
    }

    /// The hints about several sites. A pair with no number stands for "less than".
    fn clues(&self) -> Option<String> {
        let clue = |hint: &Hint| {
            let names: Vec<_> = hint.sites.iter().map(|&site| self.names.get(hint.site_type, site)).collect();
            if names.len() == 2 && hint.number == 0 {
                names.join(" < ")
            } else {
                format!("{} ({})", names.join(" "), hint.number)
            }
        };
        let clues: Vec<String> = self.equipment().hints.iter().filter(|hint| hint.sites.len() > 1).map(clue).collect();
        (!clues.is_empty()).then(|| wrap("Clues:", clues, ", "))
    }

    /// Stands in for a board that cannot be drawn.
    pub(super) fn inventory(&self) -> String {
        let entries = self.on_board().filter_map(|(kind, site, levels)| {
            Some(format!("{}={}", self.names.get(*kind, *site), self.symbols.pile(levels)?))
        });
        wrap("The board is too large or crowded to draw. On it:", entries, " ") + "\n"
    }

    fn on_board(&self) -> impl Iterator<Item = &(SiteType, Site, Vec<Seen>)> {
        self.occupied.iter().filter(|&&(kind, site, _)| self.names.is_on_board(kind, site))
    }

    fn player(&self, player: Player, numbers: bool) -> Option<String> {
        let (cx, ink) = (self.sight.cx, Ink::Of(player));
        let seat = cx.state.seat(player);
        let hands = self.equipment().containers[1..].iter().filter(|container| container.owner == player);
        let mut facts = Vec::new();
        facts.extend(cx.rules.has(Traits::TEAMS).then(|| format!("team {}", seat.team)));
        facts.extend(cx.rules.has(Traits::SCORES).then(|| format!("score {}", seat.score)));
        facts.extend((seat.amount != 0).then(|| format!("amount {}", seat.amount)));
        facts.extend(hands.filter_map(|hand| self.container(hand, numbers)));
        let hint = self.symbols.hint(player).map(|hint| format!(" ({})", ink.paint(&hint, self.colour)));
        if hint.is_none() && facts.is_empty() {
            return None;
        }
        let name = format!("Player {}{}", player.0, hint.unwrap_or_default());
        Some(std::iter::once(name).chain(facts).collect::<Vec<_>>().join("   "))
    }

    /// The sites of a hand are numbered where a move may need to say which.
    fn container(&self, container: &Container, numbers: bool) -> Option<String> {
        let title = match container.kind {
            ContainerKind::Hand if self.equipment().all_players().contains(container.owner) => "hand",
            ContainerKind::Hand => "pool",
            ContainerKind::Deck => "deck",
            ContainerKind::Board | ContainerKind::Dice => return None,
        };
        let piles = container.sites().filter_map(|site| {
            let levels = self.sight.at(self.equipment().default_type(), site);
            let pile = match self.symbols.pile(&levels) {
                Some(_) if self.sowing && levels.len() == 1 && levels[0].what == self.seed => {
                    levels[0].count.to_string()
                }
                Some(pile) => self.ink(*levels.last()?).paint(&pile, self.colour),
                None if numbers => "·".into(),
                None => return None,
            };
            Some(if numbers { format!("{site}={pile}") } else { pile })
        });
        let piles: Vec<String> = piles.collect();
        let nothing = if self.sight.cx.rules.has(Traits::HIDDEN) { "nothing in sight" } else { "empty" };
        Some(format!("{title}: {}", if piles.is_empty() { nothing.into() } else { piles.join(" ") }))
    }

    fn dice(&self) -> Option<String> {
        let dice = self.sight.dice();
        let faces =
            dice.iter().map(|die| if die.used { format!("({} used)", die.pips) } else { format!("[{}]", die.pips) });
        let total: i64 = dice.iter().map(|die| i64::from(die.pips)).sum();
        let total = (dice.len() > 1 && dice.iter().all(|die| !die.used)).then(|| format!("= {total}"));
        (!dice.is_empty()).then(|| wrap("Dice:", faces.chain(total), " "))
    }

    fn key(&self) -> Option<String> {
        let levels = self.occupied.iter().flat_map(|(_, _, levels)| levels);
        let is_count = |seen: &Seen| self.sowing && seen.what == self.seed;
        let kinds = levels.filter(|seen| !is_count(seen) && !self.symbols.shows_side(**seen));
        let entries: BTreeSet<_> = kinds.filter_map(|seen| self.symbols.explain(seen.what?)).collect();
        let written = entries.iter().map(|(symbol, name)| format!("{symbol} {name}"));
        (!entries.is_empty()).then(|| wrap("Pieces:", written, ", "))
    }

    /// Those that the top piece and the height do not describe.
    fn stacks(&self) -> Option<String> {
        let mixed = self.occupied.iter().filter(|(_, _, levels)| levels.iter().any(|seen| seen.what != levels[0].what));
        let written = mixed.map(|(kind, site, levels)| {
            let runs = levels.chunk_by(|a, b| a.what == b.what).filter_map(|run| self.symbols.pile(run));
            format!("{} {}", self.names.get(*kind, *site), runs.collect::<Vec<_>>().join("/"))
        });
        let written: Vec<String> = written.collect();
        (!written.is_empty()).then(|| wrap("Stacks, from the bottom:", written, ", "))
    }

    /// The sites whose top pieces have each state, value and rotation.
    fn attributes(&self) -> Vec<String> {
        let mut sites_by_attribute: BTreeMap<(&str, i32), Vec<String>> = BTreeMap::new();
        for (kind, site, top) in
            self.occupied.iter().filter_map(|(kind, site, levels)| Some((kind, site, *levels.last()?)))
        {
            let state = if self.symbols.shows_side(top) { 0 } else { top.attributes.state };
            for mark in [("State", state), ("Value", top.attributes.value), ("Rotation", top.attributes.rotation)] {
                if mark.1 != 0 {
                    sites_by_attribute.entry(mark).or_default().push(self.names.get(*kind, *site).into_owned());
                }
            }
        }
        sites_by_attribute
            .into_iter()
            .map(|((name, mark), sites)| wrap(&format!("{name} {mark}:"), sites, " "))
            .collect()
    }
}
