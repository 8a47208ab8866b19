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
    Unsupported = "E0001", "not supported", example: "(equipment {(board (square 3)) (board (square 4))})";
    /// The description is past one of the documented limits on size, nesting, expansion or work.
    Limit = "E0002", "past a limit", example: "(sites {0..2000000000})";

    // 01: syntax.

    /// A `(`, `{` or `<` is never closed. The indentation shows where the closing bracket was lost.
    Unclosed = "E0101", "unclosed bracket", example: "(play (move Add (to (sites Empty)))\n(end …)";
    /// A `)` or `}` closes nothing: it is one too many, or its opening bracket was lost.
    Unopened = "E0102", "unopened bracket", example: "(players 2))";
    /// A string lacks one of its two quotes, so the text after it is read inside out.
    LostQuote = "E0103", "missing quote", example: "(piece \"Disc Each)";
    /// Strings take straight double quotes. Word processors replace them with curly ones.
    WrongQuotes = "E0104", "wrong kind of quotes", example: "(piece “Disc” Each)";
    /// The language has no use for this character outside a string. Only spaces separate arguments, lists go in
    /// `{ }`, and comments start with `//`.
    StrayCharacter = "E0105", "stray character", example: "(sites {0, 1, 2})";
    /// An operator is a ludeme like any other, so it comes first in its own brackets.
    InfixOperator = "E0106", "operator between its operands", example: "((count Pieces Next) < 3)";
    /// Round brackets hold the name of a ludeme or a define, then its arguments. Lists go in `{ }`.
    MissingHead = "E0107", "brackets with no ludeme", example: "(sites (0 1 2))";
    /// A label such as `if:` names the argument that follows it.
    DanglingLabel = "E0108", "label with no value", example: "(to if: level:0)";
    /// A file holds one `(game …)` or `(match …)`, beside its defines, options, rulesets and metadata.
    NoGame = "E0109", "no game", example: "(define \"Free\" (sites Empty))";
    /// Ludii skips this text, and so does Nugara. It is probably left over from an edit.
    Ignored = "W0110", "ignored text", example: "(game …)\n/ a comment with one slash";

    // 02: options, defines and ranges.

    /// A string at the start of round brackets calls a define, and neither the file nor the standard defines have
    /// one of this name.
    UnknownDefine = "E0201", "unknown define", example: "(piece \"Disc\" Each (\"StepToEmty\"))";
    /// A define is replaced by its body before the game starts, so one that calls itself would never finish.
    RecursiveDefine = "E0202", "define calls itself", example: "(define \"Hop\" (move Hop (then (\"Hop\"))))";
    /// A define is written `(define "Name" body)`. Parameters (`#1` to `#9`) belong in its body, and `~` among the
    /// arguments of a call to it.
    MalformedDefine = "E0203", "malformed define", example: "(define Free (sites Empty))";
    /// The define's body has no parameter for this argument, so the argument has no effect.
    UnusedArgument = "W0204", "argument never used", example: "(define \"Free\" (sites Empty)) … (\"Free\" Top)";
    /// Nothing calls this define, or an earlier define has the same name and is used in its place.
    UnusedDefine = "W0205", "define never used", example: "(define \"Spare\" (sites Top))";
    /// `<Tag:argument>` stands for a value of the chosen item of the option with that tag. No option has this tag, or
    /// it has no such argument.
    UnknownOptionTag = "E0206", "unknown option tag", example: "(square <Bord:size>) … (option \"Size\" <Board> …)";
    /// An option is written `(option "Heading" <Tag> args:{<a> <b>} {(item "Name" <1> <2> "Description")* …})`,
    /// with one value in each item for each argument. A star marks the default.
    MalformedOption = "E0207", "malformed option", example: "(option \"Size\" <Board> {(item \"Small\" <3> \"\")})";
    /// Options are chosen as "Heading/Item", and rulesets by name. The description has no such choice.
    UnknownChoice = "E0208", "unknown option or ruleset", example: "(ruleset \"Ruleset/Big\" {\"Size/Hueg\"})";
    /// A range joins two whole numbers, as in `2..5`, or two coordinates, as in `"A1".."B2"`.
    MalformedRange = "E0209", "malformed range", example: "(sites {1...5})";
    /// The description marks a rule as lost: `[#]` is a missing part, `[?]` one that may be missing, `[a | b]` a choice and
    /// `[2..16]` a number in a range. It cannot be played until the gap is filled, which `nugara reconstruct` tries.
    /// `check` only warns of it.
    Incomplete = "E0210", "incomplete description", example: "(rules (play [#]) (end [#]))";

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
    /// Ludii plays this differently from what it appears to say, and so does Nugara. A register such as `(to)` is -1
    /// outside the rules that set it, and a negative amount counts as none.
    Quirk = "W0406", "does not mean what it says", example: "(then (remove (to)))";
    /// No rule ends the game, so it is drawn when everyone passes or at the limit on its length.
    NoEnd = "E0407", "no end rule", example: "(rules phases:{(phase \"Only\" (play …))})";
    /// A rule reads a variable, a remembered list or a proposal of this name, and no rule ever gives it a value.
    NeverSet = "W0408", "never set", example: "(set Var \"Captures\" 1) … (var \"Capture\")";
    /// Nugara plays this differently from Ludii, so the same file gives another game there.
    Differs = "W0409", "plays differently in Ludii", example: "(board (square 3) use:Vertex) … (swap Pieces 0 1)";
    /// Nugara plays this, but Ludii will not compile it, or crashes on it. The help says what to write for both.
    LudiiFails = "W0410", "fails in Ludii", example: "(then (apply (remove 0)))";

    // 05: found by playing.

    /// A rule failed while it was being played.
    Fault = "E0501", "fault in play", example: "(addScore Mover (/ 1 (score Next)))";
    /// The first player can only pass. The pieces may not have been placed, or may have been given no moves.
    NoFirstMove = "W0502", "no first move", example: "(piece \"Disc\" Each) … (play (forEach Piece))";
    /// Most random games ran into the limit on their length, or none was ended by an end rule. Random players may
    /// simply be too weak to finish it.
    NeverEnds = "W0503", "never ends", example: "(board (square 3)) … (end (if (is Line 4) (result Mover Win)))";
    /// No player entered this phase in any random game. More playouts may reach it.
    PhaseNotEntered = "W0504", "phase never entered", example: "(nextPhase (< (count Moves) 0) \"Moving\")";
    /// This rule decided no random game. Its condition may never hold, or an earlier rule may always come first.
    /// More playouts may reach it.
    EndNotReached = "W0505", "end rule never fires", example: "(if (> (count Pieces Mover) 99) (result Mover Win))";
    /// A player won no random game, though another did. The rules may give them no way to win, or the game may need
    /// more skill of them than a random player has.
    OneSided = "W0506", "a player never wins", example: "(end (if (is Line 3) (result P2 Win)))";
    /// No values for the sites of a deduction puzzle meet all its constraints. A given or a hint may be wrong.
    NoSolution = "W0507", "no solution", example: "(start (set {{0 5} {1 5}})) … (satisfy (all Different))";

    // 06: scenarios, records and trials.

    /// A scenario, a record or a trial does not follow its format, is cut short, or names something that the game
    /// does not have.
    MalformedFile = "E0601", "malformed scenario or record", example: "expect winer 1";
    /// The file was written for a later release of Nugara.
    NewerFormat = "E0602", "newer format", example: "nugara record 99";
    /// The game does not do what a scenario expects. Either the rules or the scenario is wrong.
    Unmet = "E0603", "scenario fails", example: "play a1 … expect legal a1";
    /// A move of a record or a trial is not legal, or does not lead to the position or the result that was saved. The
    /// file has been edited, or the rules play differently.
    NoReplay = "E0604", "saved game does not replay", example: "1. P1 a1 … 2. P2 a1";
    /// The description differs from the one that a record was saved with, in more than comments and layout. `--force`
    /// plays the moves by the new rules.
    ChangedDescription = "E0605", "changed description", example: "(board (square 6)) … (board (square 7))";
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
