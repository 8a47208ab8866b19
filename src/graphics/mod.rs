//! What the `(graphics …)` of a description's metadata asks for. A fault in it is a warning, and loses only its item.

mod board;
mod colour;
mod pieces;
mod undrawn;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::board::{BoardStyle, EdgeRule, EdgeType, Line, LineStyle, Part, Sites, Tint};
pub use self::colour::Rgba;
pub use self::pieces::{Feature, Filter, Image, StackKind};
use crate::bind::{self, Index};
use crate::compile::{Builder, NamedRegion};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::equipment::Player;
use crate::expand::{Term, TermKind};
use crate::limits;
use crate::ludemes::declare::{Arg, Lowered, kinds};
use crate::ludemes::game::Compiled;
use crate::ludemes::table;

#[derive(Default)]
pub struct Graphics {
    /// Whether the description has any.
    pub are_given: bool,
    pub style: Option<BoardStyle>,
    /// Whether a piece is drawn by colouring its cell.
    pub fills_cells: bool,
    pub checkered: Option<bool>,
    pub colours: FxHashMap<Part, Rgba>,
    pub thickness: FxHashMap<Part, f32>,
    pub edges: Vec<EdgeRule>,
    pub lines: Vec<Line>,
    pub tints: Vec<Tint>,
    pub symbols: Vec<(Sites, Image)>,
    pub player_colours: FxHashMap<Player, Rgba>,
    pub player_names: FxHashMap<Player, String>,
    pub pieces: Vec<(Filter, Feature)>,
    pub stacks: Option<StackKind>,
}

/// One entry of `(graphics …)`, as the change that it makes.
struct Item(Box<dyn FnOnce(&mut Graphics)>);

kinds! { Item: "graphics item" }

fn item(change: impl FnOnce(&mut Graphics) + 'static) -> Lowered<Item> {
    Ok(Item(Box::new(change)))
}

/// The forms of graphics, and those of the rules, in which their regions are written.
fn index() -> &'static Index {
    static INDEX: LazyLock<Index> = LazyLock::new(|| {
        let own = [board::LUDEMES, colour::LUDEMES, pieces::LUDEMES, undrawn::LUDEMES];
        Index::new(own.into_iter().flatten().chain(table::forms()))
    });
    &INDEX
}

/// The items of every `(graphics …)` in the metadata.
pub fn items(metadata: Option<&Term>) -> Vec<Term> {
    metadata
        .into_iter()
        .flat_map(|metadata| metadata.section("graphics"))
        .take(limits::GRAPHICS_ITEMS)
        .cloned()
        .collect()
}

impl Graphics {
    pub fn read(items: &[Term], compiled: &Compiled, warnings: &mut Vec<Diagnostic>) -> Self {
        let (mut graphics, mut b) = (Self { are_given: !items.is_empty(), ..Self::default() }, builder(compiled));
        // Expansion has warned of the items that have no meaning.
        let is_known = |term: &&Term| term.head().is_some_and(|head| crate::expand::GRAPHICS_ITEMS.contains(&head));
        for term in items.iter().filter(is_known) {
            let Some(bound) = bind::bind(index(), &with_capital_style(term), Item::TYPE, &mut b.diagnostics) else {
                if b.diagnostics.len() > limits::DIAGNOSTICS {
                    break;
                }
                continue;
            };
            match Item::lower(&mut b, &bound) {
                Ok(Item(change)) => change(&mut graphics),
                Err(fault) => b.report(fault),
            }
        }
        warnings.extend(b.diagnostics.into_iter().filter(Diagnostic::is_error).take(limits::DIAGNOSTICS).map(
            |fault| {
                let message = format!("an item of the graphics is ignored: {}", fault.message);
                Diagnostic { severity: Severity::Warning, code: Code::Ignored, message, ..fault }
            },
        ));
        graphics
    }
}

/// Knows the game's equipment, and can change nothing in its rules.
fn builder(compiled: &Compiled) -> Builder {
    let mut b = Builder::default();
    b.optimise = false;
    b.equip(compiled.rules.equipment.clone());
    for region in &compiled.regions {
        let parts = region.parts.iter().map(|sites| b.sites(sites.clone())).collect();
        b.regions.push(NamedRegion { name: region.name.clone(), owner: region.owner, parts, families: Vec::new() });
    }
    b.maps.clone_from(&compiled.maps);
    b
}

/// Ludii also takes the name of a style in lower case, as in `(board Style backgammon)`.
fn with_capital_style(item: &Term) -> Term {
    let mut item = item.clone();
    if let TermKind::Call { args, .. } = &mut item.kind
        && let [Term { kind: TermKind::Word(first), .. }, Term { kind: TermKind::Word(style), .. }, ..] = &mut args[..]
        && &**first == "Style"
        && let Some((initial, rest)) = style.split_at_checked(1)
    {
        *style = format!("{}{rest}", initial.to_ascii_uppercase()).into();
    }
    item
}
