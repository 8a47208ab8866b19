//! Every concept, and how it is told.

use rustc_hash::FxHashSet;

use super::board::Shape;
use super::{Concept, Group, Subject};
use crate::bind::{Argument, Written};
use crate::board::SiteType;
use crate::engine::Traits;
use crate::equipment::{ContainerKind, Player};

macro_rules! groups {
    ($($group:literal { $($name:literal, $meaning:literal, $holds:expr;)* })*) => {
        pub static GROUPS: &[Group] = &[$(Group {
            name: $group,
            concepts: &[$(Concept { name: $name, meaning: $meaning, holds: $holds }),*],
        }),*];
    };
}

groups! {
    "players" {
        "one-player", "One player.", |s| s.rules.equipment.players == 1;
        "two-players", "Two players.", |s| s.rules.equipment.players == 2;
        "many-players", "Three players or more.", |s| s.rules.equipment.players > 2;
        "teams", "Players form teams.", |s| s.game.contains(&["set Team"]);
        "unequal-forces", "The first two players have different kinds of piece.", |s| s.has_unequal_forces();
    }
    "board" {
        "square-board", "The outermost sites form a square.", |s| s.shape == Shape::Square;
        "rectangular-board", "They form a longer rectangle.", |s| s.shape == Shape::Rectangle;
        "diamond-board", "They form a slanted parallelogram.", |s| s.shape == Shape::Diamond;
        "triangular-board", "They form a triangle.", |s| s.shape == Shape::Triangle;
        "hexagonal-board", "They form a hexagon.", |s| s.shape == Shape::Hexagon;
        "round-board", "They are evenly spaced round a circle.", |s| s.shape == Shape::Round;
        "linear-board", "All the sites are in one line.", |s| s.shape == Shape::Line;
        "irregular-board", "The board has another outline.", |s| s.shape == Shape::Irregular;
        "boardless", "The pieces make the playing area as they are laid.", |s| s.shape == Shape::Boardless;
        "two-rows", "Two rows of holes.", |s| matches!(s.shape, Shape::Holes { rows: 2, .. });
        "three-rows", "Three rows of holes.", |s| matches!(s.shape, Shape::Holes { rows: 3, .. });
        "four-rows", "Four rows of holes.", |s| matches!(s.shape, Shape::Holes { rows: 4, .. });
        "many-rows", "Five rows of holes or more.", |s| matches!(s.shape, Shape::Holes { rows: 5.., .. });
        "stores", "A mancala board has stores.", |s| matches!(s.shape, Shape::Holes { stores: true, .. });
        "square-cells", "Played on cells with four sides.", |s| s.has_cells_with(4);
        "hexagonal-cells", "Played on cells with six sides.", |s| s.has_cells_with(6);
        "triangular-cells", "Played on cells with three sides.", |s| s.has_cells_with(3);
        "on-points", "Played where lines meet.", |s| s.is_played_on(SiteType::Vertex) && !matches!(s.shape, Shape::Holes { .. });
        "on-edges", "Played on the lines themselves.", |s| s.is_played_on(SiteType::Edge);
        "track", "Pieces or seeds follow a track.", |s| !s.rules.equipment.tracks.is_empty();
    }
    "equipment" {
        "hands", "Pieces are held off the board.", |s| s.has_container(ContainerKind::Hand);
        "mixed-pieces", "A player has several kinds of piece.", |s| s.stems(Player(1)).len().max(s.stems(Player(2)).len()) > 1;
        "stacks", "Pieces pile up.", |s| s.rules.has(Traits::STACKING);
        "tiles", "Tiles or dominoes are laid.", |s| s.rules.equipment.pieces.iter().any(|piece| piece.tile.is_some());
        "large-pieces", "A piece covers several cells.", |s| s.rules.equipment.pieces.iter().any(|piece| piece.is_large());
        "cards", "There are cards.", |s| s.rules.equipment.pieces.iter().any(|piece| piece.card.is_some());
    }
    "play" {
        "phases", "Play passes through several phases.", |s| s.rules.phases.len() > 1;
        "empty-start", "Nothing is set up.", |s| !s.game.calls().any(|call| call.gives("start rule"));
        "extra-moves", "A player may move again.", |s| s.does(&["moveAgain"]);
        "forced-moves", "Some moves must be made before others may.", |s| s.does(&["priority", "max Moves", "max Captures"]);
        "scores", "Players keep a score.", |s| s.does(&["addScore", "set Score"]);
        "swap-rule", "The players may change sides.", |s| s.rules.meta.swap || s.does(&["swap Players", "move Swap Players"]);
        "no-repetition", "Repeating a position is ruled out.", |s| s.game.contains(&["no Repeat", "avoidStoredState"]);
        "voting", "Players propose or vote.", |s| s.does(&["propose", "move Propose", "vote", "move Vote"]);
        "betting", "Players bet.", |s| s.does(&["bet", "move Bet"]);
    }
    "moves" {
        "placement", "A piece is added, or brought in from a hand.", |s| s.does(&["move Add", "move Claim"]) || s.game.calls().any(enters);
        "step", "A piece steps to a neighbour.", |s| s.does(&["move Step"]);
        "slide", "A piece slides any distance.", |s| s.does(&["move Slide"]);
        "hop", "A piece hops over another.", |s| s.does(&["move Hop"]);
        "leap", "A piece leaps, as a knight does.", |s| s.does(&["move Leap"]);
        "shot", "A piece shoots another onto the board.", |s| s.does(&["move Shoot"]);
        "track-move", "A piece moves some places along a track.", |s| s.races();
        "promotion", "A piece becomes another.", |s| s.does(&["promote", "move Promote"]);
        "flip", "Pieces are turned over.", |s| s.does(&["flip"]);
        "rotation", "Pieces are turned round.", |s| s.does(&["set Rotation", "move Set Rotation"]);
        "push", "Pieces are pushed or pulled.", |s| s.does(&["push", "attract"]);
        "exchange", "Two pieces change places.", |s| s.does(&["swap Pieces", "move Swap Pieces"]);
        "pass", "The rules offer a pass.", |s| s.does(&["move Pass"]);
    }
    "sowing" {
        "sowing", "Seeds are sown along a track.", |s| s.does(&["sow"]);
        "clockwise", "Some sowing goes clockwise.", |s| s.sows_round(-1.0);
        "anticlockwise", "Some sowing goes anticlockwise.", |s| s.sows_round(1.0);
        "relay", "Sowing goes on from where it ended.", |s| s.game.calls().any(relays);
        "skipped-holes", "Sowing passes over some holes.", |s| s.sows(|sow| may_hold(sow, "skipIf:") || sow.flag("includeSelf:") == Some(false));
        "sows-own-hole", "The first seed goes back in its own hole.", |s| s.sows(|sow| may_hold(sow, "origin:"));
    }
    "captures" {
        "replacement-capture", "By moving onto a piece.", |s| s.game.calls().any(replaces);
        "hop-capture", "By hopping over a piece.", |s| s.game.calls().any(|call| call.does(&["move Hop", "hop"]) && takes(call, "between"));
        "custodial-capture", "By flanking on two sides.", |s| s.does(&["custodial"]);
        "intervention-capture", "By moving between two pieces.", |s| s.does(&["intervene"]);
        "surround-capture", "By surrounding a piece or a group.", |s| s.does(&["surround", "enclose"]);
        "approach-capture", "By moving towards or away from a line of pieces.", |s| s.does(&["directional"]);
        "chosen-capture", "The player picks a piece to remove.", |s| s.game.calls().any(picks_victim) && !s.races();
        "sowing-capture", "Where a sowing ends.", |s| s.sows(|sow| takes(sow, "apply:"));
        "passing-capture", "In the course of a sowing.", |s| s.sows(|sow| takes(sow, "sowEffect:"));
        "chain-capture", "From a run of holes at the end of a sowing.", |s| s.sows(|sow| may_hold(sow, "onward"));
        "longest-capture", "As many as possible must be taken.", |s| s.does(&["max Moves", "max Captures"]);
    }
    "ending" {
        "line-end", "An end rule asks about a line.", |s| s.ends_on(&["is Line"]);
        "connection-end", "It asks about a connection.", |s| s.ends_on(&["is Connected", "is Blocked"]);
        "loop-end", "It asks about a loop.", |s| s.ends_on(&["is Loop"]);
        "pattern-end", "It asks about a pattern.", |s| s.ends_on(&["is Pattern", "is Target"]);
        "group-end", "It asks about groups.", |s| s.ends_on(&["count Groups", "size Group", "sizes Group", "all Groups", "count SizeBiggestGroup"]);
        "reach-end", "It asks whether a piece has reached some sites.", |s| s.ends_when(&reaches);
        "blockade-end", "It asks whether a player can move.", |s| s.ends_on(&["no Moves"]);
        "elimination-end", "It asks what pieces are left.", |s| s.ends_on(&["no Pieces", "count Pieces"]) || s.ends_when(&misses_piece);
        "checkmate-end", "It asks whether a piece is threatened.", |s| s.ends_on(&["is Threatened"]);
        "full-board-end", "It asks whether the board is full.", |s| s.ends_on(&["is Full"]);
        "passing-end", "It asks whether everyone has passed.", |s| s.ends_on(&["all Passed"]);
        "repetition-end", "It asks about repetition.", |s| s.ends_on(&["is Repeat", "is Cycle"]);
        "move-limit-end", "It counts moves or turns.", |s| s.ends_on(&["counter", "count Moves", "count Turns"]);
        "score-end", "Scores decide the result.", |s| s.ends_on(&["byScore", "score", "payoffs"]);
        "draws", "An end rule gives a draw.", |s| s.ends_when(&|call| call.is(&["result"]) && call.keyword("verdict") == Some("Draw"));
    }
    "information" {
        "chance", "Something is left to chance.", |s| s.rules.has(Traits::CHANCE | Traits::RANDOM_START);
        "dice", "There are dice.", |s| !s.rules.equipment.dice.is_empty();
        "random-start", "The set-up is random.", |s| s.rules.has(Traits::RANDOM_START);
        "hidden-information", "Something is hidden from a player.", |s| s.rules.has(Traits::HIDDEN);
    }
}

impl<'a> Subject<'a> {
    fn does(&self, spellings: &[&str]) -> bool {
        self.game.calls().any(|call| call.does(spellings))
    }

    fn sows(&self, test: fn(Written<'a>) -> bool) -> bool {
        self.game.calls().any(|call| call.does(&["sow"]) && test(call))
    }

    /// In such a game, to remove a piece is to bear it off.
    fn races(&self) -> bool {
        !self.does(&["sow"]) && self.game.contains(&["trackSite Move"])
    }

    fn ends_when(&self, test: &dyn Fn(Written<'a>) -> bool) -> bool {
        self.game.calls().any(|call| call.gives("end") && call.calls().any(test))
    }

    fn ends_on(&self, spellings: &[&str]) -> bool {
        self.ends_when(&|call| call.is(spellings))
    }

    fn is_played_on(&self, site_type: SiteType) -> bool {
        self.rules.equipment.default_type() == site_type
    }

    fn has_container(&self, kind: ContainerKind) -> bool {
        self.rules.equipment.containers_of_kind(kind).next().is_some()
    }

    fn stems(&self, owner: Player) -> FxHashSet<&str> {
        let pieces =
            self.rules.equipment.piece_types().filter(|(_, piece)| piece.owner == owner && piece.faces.is_empty());
        pieces.map(|(_, piece)| piece.stem.as_str()).collect()
    }

    /// Two names for pieces that have no moves of their own, such as a disc and a cross, are not a difference.
    fn has_unequal_forces(&self) -> bool {
        let [first, second] = [Player(1), Player(2)].map(|owner| self.stems(owner));
        let pieces_move = self.game.calls().any(|call| call.gives("item") && call.has("moves"));
        self.rules.equipment.players > 1 && first != second && pieces_move
    }
}

/// Every call in one argument, which may have been left out.
fn within<'a>(call: Written<'a>, path: &str) -> impl Iterator<Item = Written<'a>> {
    call.arg(path).into_iter().flat_map(Argument::calls)
}

fn mentions(call: Written, path: &str, spellings: &[&str]) -> bool {
    within(call, path).any(|inner| inner.is(spellings))
}

/// Whether a condition is given, and is not just `False`.
fn may_hold(call: Written, path: &str) -> bool {
    call.arg(path).is_some_and(|test| test.flag() != Some(false))
}

/// Whether an argument has an effect that takes pieces from where they stand.
fn takes(call: Written, path: &str) -> bool {
    within(call, path).any(|call| call.does(&["remove", "fromTo"]))
}

fn replaces(call: Written) -> bool {
    // As in shogi, where the piece that is taken joins the taker's hand.
    let keeps = within(call, "to").any(|effect| effect.does(&["add"]) && mentions(effect, "piece", &["what"]));
    call.does(&["move", "move Step", "move Slide", "move Leap", "move Hop"]) && (keeps || takes(call, "to"))
}

/// A piece that removes itself is being borne off.
fn picks_victim(call: Written) -> bool {
    call.does(&["move Remove"]) && !within(call, "place").any(|site| site.is(&["from"]) && site.gives("int"))
}

fn enters(call: Written) -> bool {
    let in_hand = |inner: Written| {
        inner.is(&["handSite", "sites Hand"]) || inner.is(&["sites Occupied"]) && inner.has("container:")
    };
    call.does(&["move"]) && within(call, "from").any(in_hand)
}

/// A sowing that sows again by itself, or a move that sows and may have to start where the last one ended.
fn relays(call: Written) -> bool {
    const LAST_HOLE: &[&str] = &["last To", "sites LastTo", "var", "value Pending", "sites Pending"];
    let from_last_hole =
        || within(call, "from").any(|from| from.gives("from clause") && mentions(from, "place", LAST_HOLE));
    let sows_on = mentions(call, "then", &["sow"]) && mentions(call, "then", &["moveAgain"]);
    call.does(&["sow"]) && mentions(call, "apply:", &["sow"])
        || call.does(&["move Select"]) && sows_on && from_last_hole()
}

fn reaches(call: Written) -> bool {
    call.is(&["is In"]) && call.contains(&["last To", "where"])
}

/// As in `(= (where "King" Next) Off)`.
fn misses_piece(call: Written) -> bool {
    call.is(&["="])
        && call.contains(&["where"])
        && !call.calls().any(|inner| inner.gives("int") && !inner.is(&["where", "id", "mover", "next"]))
}
