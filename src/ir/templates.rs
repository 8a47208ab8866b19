//! How a candidate becomes a move: the kind of move, and the rules around it.

use super::{Bool, Effect, Int, Moves, Op, Outline};
use crate::engine::{self, TemplateId};
use crate::state::{Register, Space};

pub type Wrapper = engine::Wrapper<Bool>;
pub type Direct = engine::Direct<Effect>;

pub struct Template {
    /// None for moves that are listed already.
    pub make: Option<Make>,
    /// Whether `make` lists a move for each candidate that passes its test.
    pub always_makes: bool,
    /// The dice are rolled before its move is picked, so the mover is never stalemated.
    pub follows_roll: bool,
    /// Innermost first.
    pub wrappers: Vec<Wrapper>,
}

/// Makes the move from the site in `(from)` to one site.
#[derive(Clone)]
pub struct Make {
    pub listing: Listing,
    /// What the end must pass first, as this register.
    pub test: Option<(Register, Bool)>,
    pub direct: Option<Direct>,
    /// A quicker way to the same move, for a playout.
    pub route: Option<Route>,
}

impl From<Listing> for Make {
    fn from(listing: Listing) -> Self {
        Self { listing, test: None, direct: None, route: None }
    }
}

#[derive(Clone)]
pub enum Listing {
    /// The one move of a primitive that ends on the site, with none of its tests.
    To(Moves),
    /// The same for a hop over one site, unless that site or the end fails its test.
    TestedHop(Moves),
    /// All the moves, which are one at most.
    Whole(Moves),
    /// The move with an index, once the registers are set to the site.
    Nth(Moves, &'static [Register], usize),
    /// The same, where the site is 64 times the registers' value plus the index.
    Indexed(Moves, &'static [Register]),
    /// The move whose index is the site.
    Ranked(Moves),
    /// The slide to the site with that index among those that it reaches. No other is listed.
    OnRays(Moves),
    ForcedPass,
}

/// The way from the piece on `(from)` to its one move, through the conditions around that.
#[derive(Clone)]
pub enum Route {
    Nowhere,
    If(Bool, Box<Self>, Box<Self>),
    /// Goes on with a register set.
    With(Register, Int, Box<Self>),
    /// To a site, if the space has it.
    To(Space, Int, TemplateId),
}

impl Op for Template {
    fn outline(&self, out: &mut Outline) {
        match &self.make {
            Some(make) => make.outline(out),
            None => _ = out.say("listed"),
        }
        for wrapper in &self.wrappers {
            match wrapper {
                Wrapper::Then(then) => out.say(format_args!("consequence:{}", then.0)),
                Wrapper::Require(test) => out.part("require", test),
                Wrapper::Either(test, ..) => out.part("consequence-by", test),
                Wrapper::Afterwards(test) => out.part("afterwards", test),
            };
        }
    }
}

impl Op for Make {
    fn outline(&self, out: &mut Outline) {
        match &self.listing {
            Listing::To(moves) | Listing::Whole(moves) | Listing::Ranked(moves) | Listing::Indexed(moves, _) => {
                out.part("lists", moves)
            }
            Listing::Nth(moves, _, index) => out.say(format_args!("index:{index}")).part("lists", moves),
            Listing::TestedHop(moves) => out.part("tests-and-lists", moves),
            Listing::OnRays(moves) => out.part("on-rays", moves),
            Listing::ForcedPass => out.say("forced-pass"),
        };
        self.test.iter().for_each(|(_, test)| _ = out.part("if", test));
        self.direct
            .iter()
            .for_each(|direct| _ = out.say("direct").note(direct.primitive).part("first", &direct.effect));
        self.route.iter().for_each(|route| route.outline(out));
    }
}

impl Op for Route {
    fn outline(&self, out: &mut Outline) {
        match self {
            Self::Nowhere => {}
            Self::If(test, yes, no) => {
                yes.outline(out.part("route-if", test));
                no.outline(out);
            }
            Self::With(register, value, onward) => onward.outline(out.note(register).part("route-with", value)),
            Self::To(_, end, template) => _ = out.template(*template).part("route-to", end),
        }
    }
}
