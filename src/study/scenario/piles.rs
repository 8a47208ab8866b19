//! What is on a site, as a scenario writes it: `.`, `X`, `3Stick1`, `4`, `X+O`, `K:state1`.

use rustc_hash::FxHashMap;
use tiny_sort::stable::{sort, sort_by, sort_by_key};

use crate::board::Site;
use crate::engine::{Action, Cx, Traits};
use crate::equipment::Piece;
use crate::game::Game;
use crate::limits;
use crate::state::{Contents, PieceAttributes, Slot};
use crate::study::script::{Checked, Text, counted};
use crate::view::{Seen, Symbols};

/// Sites whose heights differ by less than this are in one row.
const SAME_ROW: f64 = 0.01;

/// Like pieces, together.
#[derive(Clone, Copy)]
pub struct Pile {
    /// None for seeds, which match any piece.
    what: Option<Piece>,
    count: i32,
    attributes: PieceAttributes,
}

/// A site, the word that is written for it, and the piles that this means from the bottom up.
pub struct Placing<'s> {
    pub slot: Slot,
    pub word: Text<'s>,
    piles: Vec<Pile>,
}

/// The names of a game's sites and pieces.
pub struct Legend<'g> {
    game: &'g Game,
    /// Each piece with the symbol that boards are drawn with.
    symbols: Vec<(Piece, String)>,
    seed: Option<Piece>,
    slots: FxHashMap<&'g str, Slot>,
}

impl<'g> Legend<'g> {
    pub fn new(game: &'g Game) -> Self {
        let (equipment, layout) = (&*game.rules().equipment, &game.rules().layout);
        let drawn = Symbols::new(equipment);
        let pieces = || equipment.piece_types().filter(|(_, kind)| kind.faces.is_empty());
        let symbol =
            |what| drawn.piece(Seen { what: Some(what), who: None, count: 1, attributes: PieceAttributes::NONE });
        let is_die = |name: &str| name.starts_with("die");
        let slot = |(kind, site, name): (_, Site, &'g str)| {
            let space = layout.find_space(kind).filter(|space| space.has(site));
            Some((name, space.or(layout.find_space(equipment.default_type()))?.slot(site))).filter(|_| !is_die(name))
        };
        Self {
            game,
            symbols: pieces().map(|(piece, _)| (piece, symbol(piece))).collect(),
            seed: pieces()
                .filter(|(_, kind)| !equipment.all_players().contains(kind.owner))
                .last()
                .map(|(seed, _)| seed),
            slots: game.site_names().all().filter_map(slot).collect(),
        }
    }

    pub fn site_name(&self, slot: Slot) -> String {
        let place = self.game.rules().layout.locate(slot);
        place.map_or_else(String::new, |(kind, site)| self.game.site_names().get(kind, site).into_owned())
    }

    pub fn sites<'s>(&self, pairs: &[[Text<'s>; 2]]) -> Checked<Vec<Placing<'s>>> {
        let placing = |&[site, word]: &[Text<'s>; 2]| {
            let unknown = || site.malformed(format!("the game has no site `{}`", site.text));
            self.placing(*self.slots.get(&*site.text.to_lowercase()).ok_or_else(unknown)?, word)
        };
        pairs.iter().filter(|[_, word]| word.text != "?").map(placing).collect()
    }

    /// Reads a diagram. A `?` leaves its site out.
    pub fn board<'s>(&self, line: Text<'s>, written: &[Text<'s>], cx: &Cx<'_>) -> Checked<Vec<Placing<'s>>> {
        let rows = self.rows();
        let misfit = |at: Text<'_>, message| at.malformed(message).help(self.diagram(cx));
        if written.len() != rows.len() {
            return Err(misfit(
                line,
                format!("the board has {}, not {}", counted(rows.len(), "row", "rows"), written.len()),
            ));
        }
        let mut placings = Vec::new();
        for (row, slots) in written.iter().zip(rows) {
            let words: Vec<_> = row.part(row.text.trim_matches('|')).words().collect();
            if words.len() != slots.len() {
                let sites = counted(slots.len(), "site", "sites");
                return Err(misfit(*row, format!("this row of the board has {sites}, not {}", words.len())));
            }
            for (slot, word) in slots.into_iter().zip(words).filter(|(_, word)| word.text != "?") {
                placings.push(self.placing(slot, word)?);
            }
        }
        Ok(placings)
    }

    /// The board's sites from the top down, and from left to right.
    fn rows(&self) -> Vec<Vec<Slot>> {
        let rules = self.game.rules();
        let Some(space) = rules.layout.find_space(rules.equipment.default_type()) else { return Vec::new() };
        let mut sites: Vec<_> =
            space.board_sites().map(|site| (rules.equipment.board().position(site), site)).collect();
        sort_by(&mut sites, |(a, _), (b, _)| b.y.total_cmp(&a.y));
        let rows = sites.chunk_by_mut(|(a, _), (b, _)| a.y - b.y < SAME_ROW).map(|row| {
            sort_by_key(row, |(at, site)| ((at.x / SAME_ROW).round() as i64, site.0));
            row.iter().map(|&(_, site)| space.slot(site)).collect()
        });
        rows.collect()
    }

    /// The board as it stands, ready to be copied into a scenario.
    pub fn diagram(&self, cx: &Cx<'_>) -> String {
        format!("the board is{}", self.drawn_rows(cx))
    }

    /// Each after a newline.
    pub fn drawn_rows(&self, cx: &Cx<'_>) -> String {
        let words = |row: Vec<Slot>| row.into_iter().map(|slot| self.written(cx, slot)).collect::<Vec<_>>();
        let rows: Vec<_> = self.rows().into_iter().map(words).collect();
        let width = rows.iter().flatten().map(|word| word.chars().count()).max().unwrap_or(0).min(8);
        let line = |row: &Vec<String>| row.iter().fold("\n|".to_owned(), |line, word| format!("{line} {word:>width$}"));
        rows.iter().map(line).collect()
    }

    /// Each occupied site that the rows do not have, as in `hand1=3X`.
    pub fn other_sites(&self, cx: &Cx<'_>) -> Vec<String> {
        let own = cx.rules.layout.own_space();
        let is_elsewhere = |slot: Slot| !own.is_on_board(Site(slot.0 as i32)) && !cx.state.pieces.top(slot).is_empty();
        let mut slots: Vec<(Slot, &str)> =
            self.slots.iter().map(|(&name, &slot)| (slot, name)).filter(|&(slot, _)| is_elsewhere(slot)).collect();
        sort(&mut slots);
        slots.dedup_by_key(|&mut (slot, _)| slot);
        slots.into_iter().map(|(slot, name)| format!("{name}={}", self.written(cx, slot))).collect()
    }

    pub fn written(&self, cx: &Cx<'_>, slot: Slot) -> String {
        let is_alike = |a: &Contents, b: &Contents| (a.what, a.attributes()) == (b.what, b.attributes());
        let pile = |levels: &[Contents]| {
            let (first, count) = (levels[0], levels.iter().map(|level| i64::from(pieces(level))).sum::<i64>());
            let symbol = self.symbols.iter().find(|(piece, _)| *piece == first.what).map(|(_, symbol)| &**symbol);
            let plain = symbol.filter(|symbol| !symbol.starts_with(|c: char| c.is_ascii_digit()));
            let name = plain.unwrap_or(&cx.equipment().piece(first.what).name);
            let pile = match count {
                _ if Some(first.what) == self.seed && crate::view::text::is_sowing(self.game) => count.to_string(),
                1 => name.to_owned(),
                _ => format!("{count}{name}"),
            };
            let attributes = [("state", first.state), ("value", first.value), ("turn", first.rotation.into())];
            attributes
                .iter()
                .filter(|(_, mark)| *mark > 0)
                .fold(pile, |pile, (key, mark)| format!("{pile}:{key}{mark}"))
        };
        let piles: Vec<String> = cx.state.pieces.stack(slot).chunk_by(is_alike).map(pile).collect();
        if piles.is_empty() { ".".into() } else { piles.join("+") }
    }

    fn placing<'s>(&self, slot: Slot, word: Text<'s>) -> Checked<Placing<'s>> {
        let piles = word.split(|c| c == '+').filter(|pile| !matches!(pile.text, "." | "·" | "0"));
        Ok(Placing { slot, word, piles: piles.map(|pile| self.pile(pile)).collect::<Checked<_>>()? })
    }

    fn pile(&self, text: Text<'_>) -> Checked<Pile> {
        let mut parts = text.split(|c| c == ':');
        let (first, mut attributes) = (parts.next().unwrap_or(text), PieceAttributes::NONE);
        for part in parts {
            let fields = [
                ("state", &mut attributes.state),
                ("value", &mut attributes.value),
                ("turn", &mut attributes.rotation),
            ];
            let field = fields.into_iter().find_map(|(key, field)| Some((field, part.after(key)?)));
            let (field, number) = field.ok_or_else(|| part.expected("`state`, `value` or `turn`, and a number"))?;
            *field = number.number::<u16>("a number")?.into();
        }
        if let Some(what) = self.piece(first.text) {
            return Ok(Pile { what: Some(what), count: 1, attributes });
        }
        let name = first.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = first.part(&first.text[..first.text.len() - name.len()]);
        let what = match self.piece(name) {
            None if !name.is_empty() => {
                let equipment = &self.game.rules().equipment;
                let known = self.symbols.iter().flat_map(|(piece, symbol)| [&**symbol, &equipment.piece(*piece).name]);
                return Err(first.part(name).unknown("piece", known));
            }
            what => what,
        };
        let range = format!("a count from 1 to {}", limits::STORED_ITEMS);
        match count.number(&range)? {
            found @ 1.. if found as usize <= limits::STORED_ITEMS => Ok(Pile { what, count: found, attributes }),
            _ => Err(count.expected(&range)),
        }
    }

    fn piece(&self, name: &str) -> Option<Piece> {
        let equipment = &self.game.rules().equipment;
        let named = self.symbols.iter().find(|(piece, _)| equipment.piece(*piece).name == name);
        named.or_else(|| self.symbols.iter().find(|(_, symbol)| symbol == name)).map(|(piece, _)| *piece)
    }

    /// The actions that fill an empty site.
    pub fn actions(&self, Placing { slot, word, piles }: &Placing<'_>) -> Checked<Vec<(Action, i32)>> {
        let (rules, to) = (self.game.rules(), *slot);
        let stacks = rules.has(Traits::STACKING);
        if !stacks && (piles.len() > 1 || !rules.has(Traits::COUNTS) && piles.iter().any(|pile| pile.count > 1)) {
            return Err(word.malformed("a site of this game cannot hold these pieces together"));
        }
        let mut actions = Vec::new();
        for &Pile { what: named, count, attributes } in piles {
            let no_seeds = || word.malformed("the game has no seeds").help("name the piece too, as in `3X`");
            let what = named.or(self.seed).ok_or_else(no_seeds)?;
            match named {
                _ if stacks => actions.push((Action::Add { to, what, count: 1, attributes }, count)),
                Some(_) => actions.push((Action::Add { to, what, count, attributes }, 1)),
                None => actions.extend([
                    (Action::SetCount { at: to, what, count }, 1),
                    (Action::SetAttributes { at: to, level: crate::state::Level::TOP, attributes }, 1),
                ]),
            }
        }
        Ok(actions)
    }
}

/// How many pieces a level stands for.
fn pieces(level: &Contents) -> i32 {
    level.count.max(1)
}

impl Placing<'_> {
    /// Marks that are not written may be anything.
    pub fn holds(&self, cx: &Cx<'_>) -> bool {
        let mut levels = cx.state.pieces.stack(self.slot).iter();
        let is_there = |pile: &Pile| {
            let mut left = pile.count;
            while left > 0 {
                let fits = |level: &&Contents| {
                    pile.what.is_none_or(|what| what == level.what) && level.with_attributes(pile.attributes) == **level
                };
                let Some(level) = levels.next().filter(fits) else { return false };
                left -= pieces(level);
            }
            left == 0
        };
        self.piles.iter().all(is_there) && levels.next().is_none()
    }
}

pub fn empty(cx: &mut Cx<'_>, slot: Slot) {
    (0..cx.state.pieces.stack(slot).len()).for_each(|_| cx.perform(Action::remove(slot)));
}

/// Takes every piece but the dice off the board and out of the hands.
pub fn clear(cx: &mut Cx<'_>) {
    let equipment = cx.equipment();
    for space in cx.rules.layout.spaces() {
        let is_die = |site| !space.is_on_board(site) && equipment.dice.iter().any(|die| die.site == site);
        space.sites().filter(|&site| !is_die(site)).for_each(|site| empty(cx, space.slot(site)));
    }
}
