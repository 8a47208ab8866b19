//! The stable code of each kind of diagnostic.

/// Declares every code as `Variant = "id", "title", example: "…";` under a doc comment that explains it.
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $name:ident = $id:literal, $title:literal, example: $example:expr;)*) => {
        /// A kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $doc])+ $name,)*
        }

        impl Code {
            /// Every code, in the order of the manual.
            pub const ALL: &[Code] = &[$(Code::$name),*];

            /// The identifier that never changes, such as `E0101`.
            pub fn id(self) -> &'static str {
                match self { $(Code::$name => $id,)* }
            }

            /// A few words that name the fault.
            pub fn title(self) -> &'static str {
                match self { $(Code::$name => $title,)* }
            }

            /// What the fault is and how to mend it, as one paragraph.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$name => concat!($($doc),+).trim_start(),)* }
            }

            /// A piece of a description that has the fault.
            pub fn example(self) -> &'static str {
                match self { $(Code::$name => $example,)* }
            }
        }
    };
}

impl Code {
    /// The code with this identifier, in either letter case.
    pub fn from_id(id: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.id().eq_ignore_ascii_case(id))
    }
}

// The hundreds give the stage. An id starts with `W` if the code is only ever a warning.
codes! {
    // 00: any stage.

    /// A ludeme, argument or feature that Nugara does not run. It is refused rather than played wrongly.
    Unsupported = "E0001", "not supported", example: "(game \"Pong\" (players 2) (mode Simulation) …)";
    /// The description is past one of the documented limits on size, nesting, expansion or work.
    Limit = "E0002", "past a limit", example: "(sites {0..2000000000})";

    // 01: syntax.

    // 02: options, defines and ranges.

    // 03: ludemes and their arguments.

    /// No ludeme has this name.
    UnknownLudeme = "E0301", "unknown ludeme", example: "(intersektion (sites Top) (sites Left))";
    /// The word is not one of the keywords that may stand here.
    UnknownKeyword = "E0302", "unknown keyword", example: "(is Line 3 Orthagonal)";
    /// The ludeme has no argument with this label.
    UnknownLabel = "E0303", "unknown label", example: "(forEach (sites Board) iff:(is Empty (site)))";
    /// The argument must be written with its label and a colon.
    MissingLabel = "E0304", "missing label", example: "(forEach (sites Board) (is Empty (site)))";
    /// The ludeme needs an argument that it was not given.
    MissingArgument = "E0305", "missing argument", example: "(result Mover)";
    /// The ludeme has no place left for this argument.
    SurplusArgument = "E0306", "surplus argument", example: "(result Mover Win Loss)";
    /// Arguments must come in the order that the ludeme declares, labelled ones too.
    ArgumentOrder = "E0307", "arguments out of order", example: "(result Win Mover)";
    /// The argument is not the sort of thing that the ludeme takes here. Nothing is converted: a role is not an
    /// integer, a site is not a region, and an item is not a list.
    WrongType = "E0308", "wrong type", example: "(+ 1 Mover)";
    /// A pair of brackets or braces is missing, surplus or closed in the wrong place.
    WrongBrackets = "E0309", "misplaced brackets", example: "(is Empty to)";
    /// Keywords, `True` and `False` start with a capital. Ludii reads them without one, and so does Nugara.
    WrongCase = "W0310", "wrong letter case", example: "(result Mover win)";
    /// The items of a list take no labels. Ludii ignores such a label, and so does Nugara.
    IgnoredLabel = "W0311", "ignored label", example: "(and {if:(is Full) (is Pending)})";

    // 04: meaning.

    /// An argument has the right type, but its value makes no sense.
    InvalidValue = "E0401", "invalid value", example: "(board (square -3))";
    /// The game has no piece, region, track, map, phase, container or coordinate of this name.
    UnknownName = "E0402", "unknown name", example: "(piece \"Stick\" Each) … (place \"Stik1\" 0)";
    /// The site is not on the board.
    NoSuchSite = "E0403", "no such site", example: "(board (square 3)) … (place \"Disc1\" 40)";
    /// The player is not in the game.
    NoSuchPlayer = "E0404", "no such player", example: "(players 2) … (result P3 Win)";
    /// A rule needs a track, a hand or dice, and the equipment has none.
    MissingEquipment = "E0405", "missing equipment", example: "(equipment {(board (square 3))}) … (sow)";
    /// Ludii plays this differently from what it appears to say, and so does Nugara.
    Quirk = "W0406", "does not mean what it says", example: "(then (remove (to)))";

    // 05: found by playing.

    /// A rule failed while it was being played.
    Fault = "E0501", "fault in play", example: "(addScore Mover (/ 1 (score Next)))";
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn ids_are_unique() {
        for &code in Code::ALL {
            assert_eq!(Code::from_id(code.id()), Some(code));
        }
    }
}
