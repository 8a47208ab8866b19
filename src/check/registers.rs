//! Reads of `(to)`, `(site)` and their like where nothing has set them, so that they are -1.
//!
//! Registers are not lexical, so this is a may-analysis: a register counts as set if any call around it could set it,
//! or if the description has a form that leaves it set afterwards.

use super::ludii::crash;
use crate::bind::{Argument, Written};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Origin;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Registers: u16 {
        const FROM = 1 << 0;
        const TO = 1 << 1;
        const BETWEEN = 1 << 2;
        const SITE = 1 << 3;
        const LEVEL = 1 << 4;
        const VALUE = 1 << 5;
        const PLAYER = 1 << 6;
        const PIPS = 1 << 7;
        const TRACK = 1 << 8;
    }
}

use Registers as R;

/// Each register's ludeme, and what sets it.
const READERS: [(Registers, &str, &str); 9] = [
    (R::FROM, "from", "it is set inside `forEach Piece`, and by a move's `from`"),
    (R::TO, "to", "it is set in the `if:` and the `apply` of a move's `to`"),
    (R::BETWEEN, "between", "it is set in the `between` of a slide, a hop or a capture"),
    (R::SITE, "site", "it is set inside `forEach Site`, `all Sites` and a `forEach` over a region"),
    (R::LEVEL, "level", "it is set inside `forEach Piece` and `forEach Level`"),
    (R::VALUE, "value", "it is set inside `forEach Value` and `all Values`"),
    (R::PLAYER, "player", "it is set inside `forEach Player`; the player whose move it is is `Mover`"),
    (R::PIPS, "pips", "it is set inside `forEach Die`; the total of the dice is `(count Pips)`"),
    (R::TRACK, "track", "it is set inside an end rule's `forEach Track`"),
];

/// The registers that a call may set for any of its arguments.
fn set_by(call: Written<'_>) -> Registers {
    let ends = R::FROM | R::TO;
    match call.spelling() {
        "forEach" if call.args().next().is_some_and(|over| over.noun() == "sites") => R::SITE,
        "forEach" => R::PLAYER | R::TRACK,
        "forEach Site" => R::SITE | R::TO,
        "forEach Piece" => R::FROM | R::LEVEL,
        "forEach Level" => R::LEVEL,
        "forEach Value" | "all Values" => R::VALUE,
        "forEach Player" | "players" => R::PLAYER,
        "forEach Die" | "max Distance" => R::PIPS,
        "forEach Direction" => R::TO | R::BETWEEN,
        "all Sites" | "all Different" | "is Acute" | "is Right" | "is Obtuse" | "is Reflex" | "firstMoveOnTrack" => {
            R::SITE
        }
        "count Pieces" => R::SITE | R::LEVEL,
        "count Stack" => R::TO | R::LEVEL,
        "sow" | "count Steps" | "sites Distance" => ends | R::VALUE,
        "sites Between" | "slide" | "move Slide" | "hop" | "move Hop" | "shoot" | "move Shoot" | "custodial"
        | "intervene" | "surround" | "enclose" => ends | R::BETWEEN,
        "forEach Group"
        | "all Groups"
        | "count Groups"
        | "sizes Group"
        | "size Group"
        | "sites Group"
        | "count SizeBiggestGroup"
        | "countSizeBiggestGroup"
        | "count SizeBiggestLine"
        | "count Liberties"
        | "is Line"
        | "is Threatened"
        | "sites Around"
        | "sites Direction"
        | "results"
        | "trackSite FirstSite" => ends,
        _ if call.plain_part("to clause").or(call.plain_part("from clause")).is_some() => ends,
        _ => R::empty(),
    }
}

/// The registers that a call may leave set for the rules after it, as Ludii does.
fn leaked_by(call: Written<'_>) -> Registers {
    let tests_start = || call.plain_part("from clause").is_some_and(|from| from.has("if:"));
    match call.spelling() {
        "forEach Site" if call.has("noMoveYet:") => R::SITE | R::TO,
        "step" | "move Step" | "slide" | "move Slide" | "hop" | "move Hop" | "leap" | "move Leap" if tests_start() => {
            R::FROM
        }
        "can Move" if call.contains(&["forEach Level"]) => R::LEVEL,
        _ => R::empty(),
    }
}

/// Whether a call works out the consequences of the moves inside it at once, while its own registers stand.
fn runs_consequences(call: Written<'_>, arg: Argument<'_>) -> bool {
    match call.spelling() {
        "do" => arg.label.is_none() && call.has("next:"),
        spelling => ["seq", "while", "apply", "append", "sow", "claim", "move Claim"].contains(&spelling),
    }
}

/// Whether an argument says where a search begins, so that it is worked out before the search sets anything.
fn is_starting_point(call: Written<'_>, arg: Argument<'_>) -> bool {
    let is_biggest_group = call.is(&["count SizeBiggestGroup", "countSizeBiggestGroup"]);
    (is_biggest_group || call.is(&["sites Around", "sites Direction", "sites Group", "size Group", "is Line"]))
        && matches!(arg.label, None | Some("at" | "from" | "through"))
        && ["int", "sites"].contains(&arg.noun())
}

#[derive(Clone, Copy, Default)]
struct Scope {
    set: Registers,
    /// A `then` in here sees the registers around it.
    is_eager: bool,
    /// Those that were set around the nearest `then`, if there is one.
    lost: Option<Registers>,
}

#[derive(Default)]
struct Analysis {
    leaked: Registers,
    /// What may be set when the moves that the equipment gives to pieces are asked for.
    for_pieces: Registers,
    found: Vec<Diagnostic>,
}

pub fn check(game: Written<'_>) -> Vec<Diagnostic> {
    let mut analysis = Analysis { for_pieces: R::FROM | R::LEVEL, ..Analysis::default() };
    game.walk(&mut |call, _| analysis.leaked |= leaked_by(call));
    // The moves of pieces may ask for the moves of pieces, so go on to a fixed point.
    loop {
        let before = analysis.for_pieces;
        analysis.call(game, Scope { set: analysis.leaked, ..Scope::default() });
        if analysis.for_pieces == before {
            return analysis.found;
        }
        analysis.found.clear();
    }
}

impl Analysis {
    fn call(&mut self, call: Written<'_>, mut scope: Scope) {
        match (call.spelling(), call.noun()) {
            // These are worked out wherever they are used.
            ("regions" | "map", "item") => return,
            (_, "item") => scope.set |= self.for_pieces,
            ("then", _) if !scope.is_eager => {
                scope = Scope { set: self.leaked, is_eager: false, lost: Some(scope.set) }
            }
            ("forEach Piece" | "is Threatened" | "is Within", _) => self.for_pieces |= scope.set | set_by(call),
            (spelling, "int") if call.args().next().is_none() => self.read(spelling, call.origin, scope),
            _ => {}
        }
        self.implied_sites(call, scope);
        let inner = scope.set | set_by(call);
        for arg in call.args() {
            let is_eager = scope.is_eager || runs_consequences(call, arg);
            let inner = if is_starting_point(call, arg) { scope.set } else { inner };
            for leaf in arg.leaves() {
                match leaf.call() {
                    Some(clause) if clause.gives("from clause") || clause.gives("to clause") => {
                        self.clause(call, clause, scope, Scope { set: inner, is_eager, ..scope });
                    }
                    Some(call) => self.call(call, Scope { set: inner, is_eager, ..scope }),
                    None if leaf.role() == Some("Player") && !call.gives("item") => {
                        self.read("player", leaf.origin(), Scope { set: inner, ..scope });
                    }
                    None => {}
                }
            }
        }
    }

    /// The sites of a `from` or a `to` are worked out before the move sets the register of that name.
    fn clause(&mut self, owner: Written<'_>, clause: Written<'_>, outer: Scope, inner: Scope) {
        let later = match clause.spelling() {
            _ if !owner.gives("moves") => R::empty(),
            "to" if owner.is(&["fromTo", "move", "select", "move Select"]) => R::TO,
            "to" if !owner.is(&["add", "move Add", "claim", "move Claim"]) => R::empty(),
            _ => R::FROM | R::TO,
        };
        let before = Scope { set: outer.set | (inner.set - later), ..inner };
        for arg in clause.args() {
            let is_place = arg.label.is_none() && ["int", "sites"].contains(&arg.noun());
            arg.call().into_iter().for_each(|call| self.call(call, if is_place { before } else { inner }));
        }
    }

    fn read(&mut self, spelling: &str, origin: Origin, scope: Scope) {
        let Some(&(register, name, setters)) = READERS.iter().find(|reader| reader.1 == spelling) else { return };
        if scope.set.contains(register) {
            return;
        }
        let message = match scope.lost {
            Some(_) => format!("`({name})` has no value inside `then`"),
            None => format!("`({name})` has no value here"),
        };
        let help = match (name, scope.lost) {
            ("to", Some(_)) => "write `(last To)` for where the move ended".to_owned(),
            ("from", Some(_)) => "write `(last From)` for where the move began".to_owned(),
            (_, Some(lost)) if lost.contains(register) => {
                "a `then` runs after the rule around it has finished; use `(last To)`, `(last From)` or a variable"
                    .to_owned()
            }
            ("to", None) => format!("{setters}; the last move ended on `(last To)`"),
            ("from", None) => format!("{setters}; the last move began on `(last From)`"),
            _ => setters.to_owned(),
        };
        self.found
            .push(Diagnostic::warning(Code::Quirk, message).at(origin, "nothing sets it, so it is -1").help(help));
    }

    /// A move whose `from` or `to` names no site takes the register for it.
    fn implied_sites(&mut self, call: Written<'_>, scope: Scope) {
        const GOING: [&str; 8] = ["step", "move Step", "slide", "move Slide", "hop", "move Hop", "leap", "move Leap"];
        const PLACING: [&str; 6] = ["add", "move Add", "claim", "move Claim", "fromTo", "move"];
        if !call.gives("moves") {
            return;
        }
        let siteless =
            |noun| call.plain_part(noun).filter(|clause| clause.plain("int").or(clause.plain("sites")).is_none());
        let warning = |message: &str, origin| Diagnostic::warning(Code::Quirk, message).at(origin, "names no site");
        if let Some(to) = siteless("to clause").filter(|_| call.is(&PLACING) && !scope.set.contains(R::TO)) {
            let help = "name the sites to try, as in `(to (sites Board) if:...)`";
            self.found.push(warning("this move has no destination, so it is never made", to.origin).help(help));
        }
        if scope.set.contains(R::FROM) {
            return;
        }
        let help = "put it inside `(forEach Piece ...)`, or name the site, as in `(from (last To))`";
        let absent = (call.is(&GOING) && call.plain_part("from clause").is_none()).then_some(call);
        if call.is(&["forEach Direction"]) {
            self.found.push(crash(
                "`forEach Direction` outside the moves of a piece",
                call.origin,
                "put it inside `(forEach Piece ...)`",
            ));
        } else if let Some(from) = siteless("from clause").or(absent) {
            self.found.push(warning("this move starts from no site, so it is never made", from.origin).help(help));
        }
    }
}
