//! A small language for testing the macros and the binder. Each form lowers to a description of what it was given.

use super::*;
use crate::diagnostic::{Code, Diagnostic};

pub struct Int(pub String);
pub struct Ints(pub String);
pub struct Bool(pub String);
pub struct Region(pub String);
pub struct Moves(pub String);
pub struct To(pub String);
pub struct Then(pub String);
pub struct Outcome(#[expect(dead_code, reason = "only its kind is tested")] pub String);

kinds! {
    Int: "int" [i32 => |_, number| Ok(Int(number.to_string()))],
    Ints: "ints" [Vec<Int> => |_, list| Ok(Ints(joined(list.into_iter().map(|int| int.0))))],
    Bool: "boolean" [bool => |_, truth| Ok(Bool(truth.to_string()))],
    Region: "sites",
    Moves: "moves",
    To: "to clause",
    Then: "then clause",
    Outcome: "result",
}

#[derive(Clone, Copy, Debug)]
pub enum SiteType {
    Cell,
    Edge,
    Vertex,
}

keywords! {
    /// A player.
    pub enum Role: "role" { P1, P2, Mover, Next }
    pub enum Verdict: "result type" { Win, Loss, Draw }
    pub enum Area: "area" { Board, Top, Left, Empty, }
    impl SiteType: "site type" { Cell, Edge, Vertex }
}

choice! {
    pub enum Where { #[label("at")] At(Int), #[label("in")] In(Region), Named(String) }
    pub enum Who { Role(Role), Index(Int) }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(",")
}

ludemes! {
    /// The player to move.
    ///
    /// Example: `(mover)`
    #[form("mover", "to", "site", "last To", "last From")]
    fn register(b) -> Int { Ok(Int(b.form().into())) }

    #[form("id")]
    fn id(b, role: Role,) -> Int { Ok(Int(format!("{role:?}"))) }

    #[form("+")]
    fn add(b, left: Int, right: Int) -> Int { Ok(Int(format!("{}+{}", left.0, right.0))) }

    #[form("+")]
    fn sum(b, ints: Ints) -> Int { Ok(Int(format!("sum {}", ints.0))) }

    #[form("/")]
    fn divide(b, left: Int, right: At<i32>) -> Int {
        if *right == 0 {
            return Err(Diagnostic::error(Code::InvalidValue, format!("{} is divided by zero", left.0)));
        }
        Ok(Int(format!("{}/{}", left.0, *right)))
    }

    #[form("count", "count Pieces")]
    fn count(b,
        /// The type of site.
        on: Option<SiteType>,
        place: Option<Where>,
        #[label("by")] who: Option<Who>,
    ) -> Int {
        let place = place.map(|place| match place {
            Where::At(site) => format!("at {}", site.0),
            Where::In(region) => format!("in {}", region.0),
            Where::Named(name) => name,
        });
        let who = who.map(|who| match who {
            Who::Role(role) => format!("{role:?}"),
            Who::Index(index) => index.0,
        });
        Ok(Int(format!("{} {on:?} {place:?} {who:?}", b.form())))
    }

    #[form("span")]
    fn span(b, low: Option<i32>, step: Option<f32>, high: i32) -> Int { Ok(Int(format!("{low:?} {step:?} {high}"))) }

    #[form("if")]
    fn if_int(b, test: Bool, then: Int, otherwise: Int) -> Int {
        Ok(Int(format!("int {} {} {}", test.0, then.0, otherwise.0)))
    }

    #[form("is Empty", "is Occupied")]
    fn is_empty(b, on: Option<SiteType>, site: Int) -> Bool { Ok(Bool(format!("{} {on:?} {}", b.form(), site.0))) }

    #[form("is In")]
    fn is_in(b, site: Int, region: Region) -> Bool { Ok(Bool(format!("{} in {}", site.0, region.0))) }

    #[form("=")]
    fn equal(b, left: Int, right: Int) -> Bool { Ok(Bool(format!("{}={}", left.0, right.0))) }

    #[form("and")]
    fn both(b, left: Bool, right: Bool) -> Bool { Ok(Bool(format!("{}&{}", left.0, right.0))) }

    #[form("and")]
    fn all(b, tests: Vec<Bool>) -> Bool { Ok(Bool(joined(tests.into_iter().map(|test| test.0)))) }

    #[form("sites")]
    fn area(b, area: Area, on: Option<SiteType>) -> Region { Ok(Region(format!("{area:?} {on:?}"))) }

    #[form("sites")]
    fn listed(b, sites: Ints) -> Region { Ok(Region(sites.0)) }

    #[form("intersection")]
    fn intersection(b, left: Region, right: Region) -> Region { Ok(Region(format!("{}&{}", left.0, right.0))) }

    #[form("forEach")]
    fn filter(b, region: Region, #[label("if")] test: Bool) -> Region {
        Ok(Region(format!("{} if {}", region.0, test.0)))
    }

    #[form("to")]
    fn to(b, region: Option<Region>, #[label("if")] test: Option<Bool>) -> To {
        Ok(To(format!("{:?} {:?}", region.map(|region| region.0), test.map(|test| test.0))))
    }

    #[form("then")]
    fn then(b, moves: Moves) -> Then { Ok(Then(moves.0)) }

    #[form("add", "move Add")]
    fn place(b, to: To, #[label("count")] count: Option<Int>, then: Option<Then>) -> Moves {
        Ok(Moves(format!("{} {} {:?} {:?}", b.form(), to.0, count.map(|count| count.0), then.map(|then| then.0))))
    }

    #[form("remove")]
    fn remove(b, mut sites: OneOrMany<Int>) -> Moves {
        sites.0.reverse();
        Ok(Moves(joined(sites.0.into_iter().map(|site| site.0))))
    }

    #[form("moveAgain")]
    fn again(_b) -> Moves { Ok(Moves("again".into())) }

    #[form("if")]
    fn if_moves(b, test: Bool, then: Moves, otherwise: Option<Moves>) -> Moves {
        Ok(Moves(format!("moves {} {} {:?}", test.0, then.0, otherwise.map(|moves| moves.0))))
    }

    #[form("or")]
    fn either(b, left: Moves, right: Moves) -> Moves { Ok(Moves(format!("{}|{}", left.0, right.0))) }

    #[form("or")]
    fn any(b, moves: Vec<Moves>) -> Moves { Ok(Moves(joined(moves.into_iter().map(|moves| moves.0)))) }

    #[form("repeat")]
    fn repeat(b, times: i32, value: Later<Int>) -> Ints {
        Ok(Ints(joined((0..times).map(|_| Ok(value.lower(b)?.0)).collect::<Lowered<Vec<_>>>()?)))
    }

    #[form("result")]
    fn result(b, who: Role, verdict: Verdict) -> Outcome { Ok(Outcome(format!("{who:?} {verdict:?}"))) }
}
