//! The items that dress the board.

use super::{Image, Item, Rgba, item};
use crate::ludemes::prelude::*;

keywords! {
    pub enum BoardStyle: "board style" {
        Board, Hand, Deck, Dice, Boardless, ConnectiveGoal, Mancala, PenAndPaper, Shibumi, Spiral, Isometric, Puzzle,
        Backgammon, Chess, Connect4, Go, Graph, HoundsAndJackals, Janggi, Lasca, Shogi, SnakesAndLadders, Surakarta,
        Table, Tafl, Xiangqi, UltimateTicTacToe, Futoshiki, Hashi, Kakuro, Sudoku
    }
    pub enum Part: "part of a board" {
        InnerEdges, OuterEdges, Phase0, Phase1, Phase2, Phase3, Phase4, Phase5, Symbols, InnerVertices, OuterVertices
    }
    pub enum EdgeType: "edge type" { All, Inner, Outer, Interlayer }
    pub enum LineStyle: "line style" { Thin, Thick, ThinDotted, ThickDotted, ThinDashed, ThickDashed, Hidden }
    enum Curve: "curve type" { Spline, Bezier }
}

/// Some sites of the board.
pub struct Sites {
    pub kind: SiteType,
    pub members: SiteSet,
}

pub struct Tint {
    pub sites: Sites,
    pub colour: Rgba,
    /// Whether only the border of the cells is coloured.
    pub is_outline: bool,
}

/// How the edges of some type and relation are drawn.
pub struct EdgeRule {
    pub edges: EdgeType,
    pub relation: Relation,
    /// Whether it is about lines between the centres of cells.
    pub joins_cells: bool,
    pub style: LineStyle,
    pub colour: Option<Rgba>,
}

/// Lines that are added to the board.
pub struct Line {
    pub kind: SiteType,
    pub ends: Vec<[Site; 2]>,
    pub style: LineStyle,
    pub colour: Option<Rgba>,
    pub scale: f32,
    /// Two control points, each as a share of the way across and of the way up from one end to the other.
    pub curve: Option<[f32; 4]>,
}

/// The ways in which an item may name its sites.
struct Naming {
    region: Option<At<String>>,
    owner: Option<Role>,
    listed: Option<OneOrMany<i32>>,
    function: Option<Region>,
}

impl Naming {
    /// A region that changes in play has no sites here.
    fn sites(self, b: &mut Builder, kind: Option<SiteType>) -> Lowered<Sites> {
        let owner = self.owner.and_then(Role::fixed_player);
        let mut regions: Vec<Region> = self.function.into_iter().collect();
        if let Some(name) = &self.region {
            let is_exact = b.regions.iter().any(|region| region.name == name.value);
            let is_meant = |known: &str| if is_exact { known == name.value } else { known.contains(&name.value) };
            if !b.regions.iter().any(|region| is_meant(&region.name)) {
                return Err(unknown_name("region", name, b.regions.iter().map(|region| region.name.as_str())));
            }
            let named = b.regions.iter().filter(|region| is_meant(&region.name));
            let owned = named.filter(|region| owner.is_none_or(|owner| owner == region.owner));
            regions.extend(owned.flat_map(|region| region.parts.clone()));
        }
        let mut members = SiteSet::EMPTY;
        for region in regions {
            members.unite(&b.fold(region.reads(), |cx| region.eval(cx)).unwrap_or(SiteSet::EMPTY));
        }
        let (layer, listed) = (b.layer(kind), self.listed.into_iter().flat_map(|sites| sites.0).map(Site));
        let members = members.iter().chain(listed).filter(|&site| layer.contains(site)).collect();
        Ok(Sites { kind: kind.unwrap_or(b.equipment().default_type()), members })
    }
}

ludemes! {
    #[form("board Style")]
    fn style(_b, style: BoardStyle, #[label("replaceComponentsWithFilledCells")] fills: Option<bool>) -> Item {
        item(move |graphics| (graphics.style, graphics.fills_cells) = (Some(style), fills == Some(true)))
    }

    #[form("board Colour")]
    fn colour(_b, part: Part, colour: Rgba) -> Item {
        item(move |graphics| _ = graphics.colours.insert(part, colour))
    }

    #[form("board StyleThickness")]
    fn thickness(_b, part: Part, thickness: f32) -> Item {
        item(move |graphics| _ = graphics.thickness.insert(part, thickness.clamp(0.0, 4.0)))
    }

    #[form("board Checkered")]
    fn checkered(_b, is_on: Option<bool>) -> Item {
        item(move |graphics| graphics.checkered = Some(is_on != Some(false)))
    }

    #[form("region Colour")]
    fn tint(b,
        region: Option<At<String>>,
        owner: Option<Role>,
        on: Option<SiteType>,
        listed: Option<OneOrMany<i32>>,
        function: Option<Region>,
        #[label("regionSiteType")] region_type: Option<SiteType>,
        colour: Option<Rgba>,
        #[label("scale")] _scale: Option<f32>,
    ) -> Item {
        let kind = region_type.or(on.filter(|&on| on != SiteType::Edge || listed.is_some()));
        let sites = Naming { region, owner, listed, function }.sites(b, kind)?;
        let is_outline = on == Some(SiteType::Edge) && sites.kind == SiteType::Cell;
        item(move |graphics| graphics.tints.extend(colour.map(|colour| Tint { sites, colour, is_outline })))
    }

    #[form("show Symbol")]
    fn symbol(b,
        name: Option<String>,
        #[label("text")] text: Option<String>,
        region: Option<At<String>>,
        owner: Option<Role>,
        on: Option<SiteType>,
        listed: Option<OneOrMany<i32>>,
        function: Option<Region>,
        _part: Option<Part>,
        #[label("fillColour")] fill: Option<Rgba>,
        #[label("edgeColour")] edge: Option<Rgba>,
        #[label("scale")] scale: Option<f32>,
        #[label("scaleX")] scale_x: Option<f32>,
        #[label("scaleY")] scale_y: Option<f32>,
        #[label("rotation")] degrees: Option<i32>,
        #[label("offsetX")] offset_x: Option<f32>,
        #[label("offsetY")] offset_y: Option<f32>,
    ) -> Item {
        let sites = Naming { region, owner, listed, function }.sites(b, on)?;
        let image = Image::new(name, text, [fill, edge], [scale, scale_x, scale_y], degrees, [offset_x, offset_y]);
        item(move |graphics| graphics.symbols.push((sites, image)))
    }

    #[form("show Line")]
    fn line(b,
        pairs: Vec<Vec<i32>>,
        on: Option<SiteType>,
        style: Option<LineStyle>,
        colour: Option<Rgba>,
        #[label("scale")] scale: Option<f32>,
        #[label("curve")] curve: Option<Vec<f32>>,
        _curve_type: Option<Curve>,
    ) -> Item {
        let kind = on.unwrap_or(SiteType::Vertex);
        let pairs = pairs.iter().filter_map(|pair| Some(pair.first_chunk::<2>()?.map(Site)));
        let line = Line {
            kind,
            ends: pairs.filter(|ends| ends.iter().all(|&end| b.layer(Some(kind)).contains(end))).collect(),
            style: style.unwrap_or(LineStyle::Thin),
            colour,
            scale: scale.unwrap_or(1.0).clamp(0.3, 4.0),
            curve: curve.and_then(|shares| Some(shares.first_chunk()?.map(|share| share.clamp(-4.0, 4.0)))),
        };
        item(move |graphics| graphics.lines.push(line))
    }

    #[form("show Edges")]
    fn edges(_b,
        edges: Option<EdgeType>,
        relation: Option<Relation>,
        #[label("connection")] joins_cells: Option<bool>,
        style: Option<LineStyle>,
        colour: Option<Rgba>,
    ) -> Item {
        let (edges, relation) = (edges.unwrap_or(EdgeType::All), relation.unwrap_or(Relation::All));
        let (joins_cells, style) = (joins_cells == Some(true), style.unwrap_or(LineStyle::ThinDotted));
        item(move |graphics| graphics.edges.push(EdgeRule { edges, relation, joins_cells, style, colour }))
    }
}
