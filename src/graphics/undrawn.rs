//! The items that are checked, and change nothing in our pictures.

use super::{Item, Rgba, item};
use crate::ludemes::prelude::*;

keywords! {
    enum Omitted: "part to leave out" { Board, Animation, Sunken, HandScale, Curves, MaskedColour, DicePips }
    enum Shown: "part to show" {
        Pits, PlayerHoles, LocalStateHoles, RegionOwner, Cost, Hints, EdgeDirections, PossibleMoves, CurvedEdges,
        StraightEdges
    }
    enum PieceStyle: "piece style" {
        Piece, Text, Tile, Card, Die, Domino, LargePiece, ExtendedShogi, ExtendedXiangqi, NativeAmericanDice
    }
    enum WhenScore: "time to show a score" { Always, Never, AtEnd }
    enum Hole: "hole type" { Square, Oval }
    enum Suit: "suit" { Clubs, Spades, Diamonds, Hearts }
    enum HintDrawing: "way to draw a hint" { Default, TopLeft, NextTo, None }
    enum HintLocation: "hint location" { Default, BetweenVertices }
}

/// Declares forms by their parameters alone.
macro_rules! undrawn {
    ($($name:ident: $($spelling:literal)|+ ($($parameters:tt)*);)*) => {
        ludemes! {$(
            #[form($($spelling),+)]
            fn $name(_b, $($parameters)*) -> Item {
                item(|_| {})
            }
        )*}
    };
}

undrawn! {
    board_placement: "board Placement" (
        #[label("scale")] _scale: Option<f32>,
        #[label("offsetX")] _offset_x: Option<f32>,
        #[label("offsetY")] _offset_y: Option<f32>,
    );
    board_curvature: "board Curvature" (_offset: f32);
    board_image: "board Background" | "board Foreground" (
        #[label("image")] _image: Option<String>,
        #[label("fillColour")] _fill: Option<Rgba>,
        #[label("edgeColour")] _edge: Option<Rgba>,
        #[label("scale")] _scale: Option<f32>,
        #[label("scaleX")] _scale_x: Option<f32>,
        #[label("scaleY")] _scale_y: Option<f32>,
        #[label("rotation")] _degrees: Option<i32>,
        #[label("offsetX")] _offset_x: Option<f32>,
        #[label("offsetY")] _offset_y: Option<f32>,
    );
    hand_placement: "hand Placement" (
        _player: Role,
        #[label("scale")] _scale: Option<f32>,
        #[label("offsetX")] _offset_x: Option<f32>,
        #[label("offsetY")] _offset_y: Option<f32>,
        #[label("vertical")] _is_vertical: Option<bool>,
    );
    omitted: "no" (_part: Omitted, _is_on: Option<bool>);
    shown: "show" (_part: Shown, _is_on: Option<bool>);
    check: "show Check" (_role: Option<Role>, _name: Option<String>);
    score: "show Score" (_when: Option<WhenScore>, _role: Option<Role>, _figure: Option<Later<Int>>, _suffix: Option<String>);
    holes: "show AsHoles" (_sites: Vec<i32>, _shape: Hole);
    site_index: "show SiteIndex" (_on: Option<SiteType>, _first: Option<i32>);
    piece_style: "piece Style" (_role: Option<Role>, _name: Option<String>, _style: PieceStyle);
    piece_families: "piece Families" (_names: Vec<String>);
    hidden_piece: "piece Hidden" (
        _role: Option<Role>,
        _name: Option<String>,
        #[label("piece")] _piece: Option<String>,
        #[label("container")] _container: Option<i32>,
        #[label("state")] _state: Option<i32>,
        #[label("value")] _value: Option<i32>,
        #[label("image")] _image: Option<String>,
    );
    hidden_image: "hiddenImage" (_image: String);
    suit_ranking: "suitRanking" (_suits: Vec<Suit>);
    adversarial_puzzle: "adversarialPuzzle" (_is_on: Option<bool>);
    hint_drawing: "drawHint" (_how: HintDrawing);
    hint_location: "hintLocation" (_place: HintLocation);
}
