//! Sites, pieces, values and pieces of source, in words.

use super::step::Step;
use crate::board::{Site, SiteType};
use crate::game::Game;
use crate::ir::{AnyExpr, Int, IntOp, Value};
use crate::source::Origin;
use crate::state::{Field, Register, SiteSet, Slot};

const MOST_LISTED: usize = 12;
const MOST_QUOTED: usize = 56;

#[derive(Clone, Copy)]
pub struct Words<'g> {
    pub game: &'g Game,
    /// The type of site that bare numbers stand for.
    pub site_type: SiteType,
}

/// Some items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(separator);
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

impl<'g> Words<'g> {
    pub fn new(game: &'g Game) -> Self {
        Self { game, site_type: game.rules().equipment.default_type() }
    }

    pub fn has_site(self, site: Site) -> bool {
        self.game.site_names().is_on_board(self.site_type, site)
            || self.game.rules().equipment.off_board().contains(&site.index())
    }

    pub fn site(self, site: Site) -> String {
        match site.0 {
            _ if self.has_site(site) => self.game.site_names().get(self.site_type, site).into_owned(),
            -1 => "Off".into(),
            -2 => "End".into(),
            number => number.to_string(),
        }
    }

    pub fn slot(self, slot: Slot) -> String {
        self.game
            .rules()
            .layout
            .locate(slot)
            .map_or("Off".into(), |(site_type, site)| Self { site_type, ..self }.site(site))
    }

    pub fn sites(self, sites: &SiteSet) -> String {
        format!("{{{}}}", listed(sites.iter().map(|site| self.site(site)), " "))
    }

    pub fn value(self, value: &Value) -> String {
        match value {
            Value::Nothing => String::new(),
            Value::Truth(holds) => holds.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Decimal(number) => number.to_string(),
            Value::Numbers(numbers) => format!("{{{}}}", listed(numbers.iter().map(i32::to_string), " ")),
            Value::Sites(sites) => self.sites(sites),
            Value::Text(text) => text.clone(),
            Value::Written(origin) => self.written(*origin),
        }
    }

    pub fn sentence(self, values: &[Value]) -> String {
        values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(" ")
    }

    /// What a step came to.
    pub fn result(self, step: &Step) -> String {
        match (&step.node, &step.value) {
            (AnyExpr::Int(node), &Value::Number(number)) => self.number(node, number),
            (_, value) => self.value(value),
        }
    }

    /// One that is known to be a site, a player or a piece has its name too.
    pub fn number(self, node: &Int, number: i32) -> String {
        use Register::{Between, From, LastFrom, LastTo, To};
        let name = match node.op() {
            IntOp::Leaf(From | To | Between | Register::Site | LastFrom | LastTo, 0) => Some(self.site(Site(number))),
            IntOp::Leaf(Register::Mover, 0) => Some("the mover".into()),
            IntOp::Leaf(Register::Next, 0) => Some("the next player".into()),
            IntOp::Leaf(Register::Prev, 0) => Some("the previous player".into()),
            IntOp::Field(_, Field::What, _) => {
                self.game.rules().equipment.piece_numbered(number).map(|piece| self.piece(piece))
            }
            _ => None,
        };
        name.filter(|name| *name != number.to_string()).map_or(number.to_string(), |name| format!("{name} ({number})"))
    }

    pub fn piece(self, piece: crate::equipment::Piece) -> String {
        self.game.rules().equipment.piece(piece).name.clone()
    }

    /// The author's text at a place, on one short line.
    pub fn written(self, origin: Origin) -> String {
        let sources = self.game.sources();
        let lines =
            sources.text(sources.authored(origin).span).lines().map(|line| line.split("//").next().unwrap_or(line));
        let mut text =
            lines.flat_map(str::split_whitespace).take(MOST_QUOTED).collect::<Vec<_>>().join(" ").replace(" )", ")");
        if let Some((cut, _)) = text.char_indices().nth(MOST_QUOTED) {
            text.replace_range(cut.., "…");
        }
        text
    }

    pub fn quote(self, origin: Origin) -> String {
        format!("`{}`", self.written(origin))
    }

    /// Whether two nodes are shown at one place, as a default is with the rule that it is in.
    pub fn coincide(self, a: Origin, b: Origin) -> bool {
        self.game.sources().authored(a).span == self.game.sources().authored(b).span
    }
}
