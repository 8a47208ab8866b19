//! The ludemes of deduction puzzles, which are known so that they can be refused by name.

use crate::ludemes::prelude::*;

const PUZZLE: &str = "a deduction puzzle";

keywords! { enum PuzzleElement: "puzzle element" { Cell, Edge, Hint, Vertex } }
choice! {
    #[expect(dead_code, reason = "the form is refused before its arguments are read")]
    enum Exceptions { #[label("except")] One(Later<Int>), #[label("excepts")] Many(Later<Vec<Int>>) }
}

ludemes! {
    /// Whether no two sites of a puzzle's region have the same value. Deduction puzzles are not supported.
    #[form("all Different")]
    fn all_different(b, _on: Option<SiteType>, _region: Option<Later<Region>>, _except: Option<Exceptions>) -> Bool {
        b.unsupported(PUZZLE)
    }

    /// Whether a puzzle's region has this count or sum. Deduction puzzles are not supported.
    #[form("is Count", "is Sum")]
    fn has_total(b,
        _on: Option<SiteType>,
        _region: Option<Later<Region>>,
        #[label("of")] _counted: Option<Later<Int>>,
        _name: Option<String>,
        _total: Later<Int>,
    ) -> Bool {
        b.unsupported(PUZZLE)
    }

    /// Whether no two of a puzzle's regions are alike. Deduction puzzles are not supported.
    #[form("is Unique")]
    fn is_unique(b, _on: Option<SiteType>) -> Bool {
        b.unsupported(PUZZLE)
    }

    /// Whether a puzzle meets all its constraints. Deduction puzzles are not supported.
    #[form("is Solved")]
    fn is_solved(b) -> Bool {
        b.unsupported(PUZZLE)
    }

    /// Whether a constraint holds throughout a puzzle. Deduction puzzles are not supported.
    #[form("forAll")]
    fn for_all(b, _element: PuzzleElement, _constraint: Later<Bool>) -> Bool {
        b.unsupported(PUZZLE)
    }

    /// A puzzle's clue. Deduction puzzles are not supported.
    #[form("hint")]
    fn hint(b, _on: Option<SiteType>, #[label("at")] _site: Option<Later<Int>>) -> Int {
        b.unsupported(PUZZLE)
    }
}
