use std::sync::Arc;

use crate::board::Topology;
use crate::equipment::{Equipment, PieceType};
use crate::expand::{Description, Selection, TermKind};
use crate::ir::Part;
use crate::ludemes::bools::tests::ask;
use crate::ludemes::graph::GraphPlan;
use crate::ludemes::prelude::*;
use crate::ludemes::table;
use crate::source::{SourceFile, Sources};
use crate::state::{Chance, State};

fn lower<T: Arg>(b: &mut Builder, text: &str) -> T {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let file = SourceFile { name: "test.lud".into(), text: format!("(game \"Test\" {text})").into(), standard: false };
    let file = sources.add_file(file);
    let description = Description::parse(&mut sources, file, &[], &mut found);
    let expanded = description.expand(&Selection::default(), &mut sources, &mut found).unwrap();
    let TermKind::Call { args, .. } = &expanded.game.kind else { panic!("{text} is not a call") };
    let bound = table::bind::<T>(&args[1], &mut found).unwrap_or_else(|| panic!("{text}: {}", found[0].message));
    bound.lower(b).unwrap_or_else(|error| panic!("{text}: {}", error.message))
}

/// A position of two players, in which the first is to move.
pub struct Scene {
    equipment: Arc<Equipment>,
    on: SiteType,
    owners: Vec<i32>,
    last: Site,
}

impl Scene {
    /// The picture has its top row first. `x` is the first player's and `o` the second's; a capital was played last.
    pub fn new(graph: &str, on: SiteType, picture: &str) -> Self {
        let used = if on == SiteType::Edge { SiteType::Vertex } else { on };
        let plan: GraphPlan = lower(&mut Builder::default(), graph);
        let mut equipment = Equipment::bare(2, Topology::new(plan.build(used).unwrap().0, used));
        let disc = |owner| PieceType {
            name: format!("Disc{owner}"),
            stem: "Disc".into(),
            owner: Player(owner),
            ..PieceType::default()
        };
        equipment.pieces.extend([1, 2].map(disc));
        let attributes: Vec<char> = picture.split_whitespace().rev().flat_map(str::chars).collect();
        let owners = attributes.iter().map(|mark| ".xo".find(mark.to_ascii_lowercase()).unwrap() as i32).collect();
        let last = attributes.iter().position(char::is_ascii_uppercase).map_or(Site::OFF, Site::at);
        Self { equipment: Arc::new(equipment), on, owners, last }
    }

    pub fn square(picture: &str) -> Self {
        Self::new(&format!("(square {})", picture.split_whitespace().count()), SiteType::Cell, picture)
    }

    /// The value of some text, which must be the same with the optimiser as without.
    fn value<T: Arg + Part, V: PartialEq + std::fmt::Debug>(
        &self,
        text: &str,
        eval: impl Fn(&T, &mut Cx<'_>) -> V,
    ) -> V {
        let [plain, optimised] = [false, true].map(|optimise| {
            let mut b = Builder::default();
            b.optimise = optimise;
            b.equip(self.equipment.clone());
            let (space, lowered) = (b.space(Some(self.on)), lower::<T>(&mut b, text));
            b.program.start = Some(b.apart_with(&lowered, |b| b.procedure(|_| {})));
            crate::opt::optimise(&mut b);
            crate::exec::link(&b.program, &mut b.rules, None);
            let mut cx = Cx::new(&b.rules, State::new(&b.rules.layout, false, false), Chance::seeded(0));
            for (site, &owner) in space.board_sites().zip(&self.owners).filter(|(_, owner)| **owner > 0) {
                cx.state.pieces.put(space.slot(site), Contents::single(Piece(owner as u16), Player(owner)));
            }
            cx.set_site(Register::LastTo, self.last);
            cx.guarded(|cx| eval(&lowered, cx)).unwrap()
        });
        assert_eq!(plain, optimised, "{text}");
        plain
    }

    pub fn sites(&self, text: &str) -> Vec<i32> {
        self.value(text, |region: &Region, cx| region.eval(cx).iter().map(|site| site.0).collect())
    }

    pub fn int(&self, text: &str) -> i32 {
        self.value(text, Int::eval)
    }

    pub fn ints(&self, text: &str) -> Vec<i32> {
        self.value(text, |numbers: &Ints, cx| numbers.eval(cx).to_vec())
    }

    pub fn holds(&self, text: &str) -> bool {
        self.value(text, Bool::eval)
    }
}

fn scene() -> Scene {
    Scene::square(
        "...o
         .o..
         .X.x
         x...",
    )
}

#[test]
fn areas_are_measured_on_the_board() {
    let scene = scene();
    assert_eq!(scene.sites("(sites Corners)"), [0, 3, 12, 15]);
    assert_eq!(scene.sites("(sites Side E)"), [3, 7, 11, 15]);
    assert_eq!(scene.sites("(intersection (sites Row 1) (sites Inner))"), [5, 6]);
    assert_eq!(scene.sites("(sites Row 4)"), [0; 0]);
    assert_eq!(scene.sites("(union (sites {\"A1\" \"C2\"}) (sites \"D4\"))"), [0, 6, 15]);
    assert_eq!(scene.sites("(sites {-1 3 (last To)})"), [3, 5]);
    assert_eq!(scene.sites("(sites Cell 0)"), [0, 1, 5, 6]);
}

#[test]
fn occupied_sites_go_by_owner_and_kind() {
    let scene = scene();
    assert_eq!(scene.sites("(sites Occupied by:Mover)"), [0, 5, 7]);
    assert_eq!(scene.sites("(sites Occupied by:Enemy component:\"Disc\")"), [9, 15]);
    assert_eq!(scene.sites("(sites Occupied by:All container:\"Board\" component:2)"), [9, 15]);
    assert_eq!(scene.sites("(forEach (sites Top) if:(is Empty (site)))"), [12, 13, 14]);
    assert_eq!(scene.sites("(forEach {2} (sites Occupied by:Player))"), [9, 15]);
}

#[test]
fn sites_around_a_region_leave_it_out() {
    let scene = scene();
    assert_eq!(scene.sites("(sites Around (sites {0 1}) Orthogonal)"), [2, 4, 5]);
    assert_eq!(scene.sites("(sites Around (last To) Enemy includeSelf:True)"), [5, 9]);
    assert_eq!(scene.sites("(sites Around (last To) distance:2)"), [7, 13, 15]);
    assert_eq!(scene.sites("(sites Around (sites {0 3}) if:(= (to) (+ (from) 4)))"), [4, 7]);
    assert_eq!(scene.sites("(expand origin:0 steps:2 Orthogonal)"), [0, 1, 2, 4, 5, 8]);
    assert_eq!(scene.sites("(sites Around -1)"), [0; 0]);
}

#[test]
fn lines_end_where_they_are_told_to() {
    let scene = scene();
    assert_eq!(scene.sites("(sites LineOfSight)"), [0, 7, 9, 15]);
    assert_eq!(scene.sites("(sites LineOfSight Farthest Orthogonal)"), [1, 4, 6]);
    assert_eq!(scene.sites("(sites Direction from:3 N stop:(is Enemy (who at:(to))))"), [7, 11]);
    assert_eq!(scene.sites("(sites Direction from:3 N stop:(is Occupied (to)) stopIncluded:True)"), [7]);
    assert_eq!(scene.sites("(sites Between from:0 to:15 toIncluded:True cond:(is Empty (between)))"), [10, 15]);
    assert_eq!(scene.sites("(sites 0 {{F F R F} {F F L F}})"), [6, 9]);
}

#[test]
fn a_random_choice_takes_no_site_twice() {
    assert_eq!(scene().sites("(sites Random (sites Bottom) num:9)"), [0, 1, 2, 3]);
    assert_eq!(scene().sites("(sites Random num:3)").len(), 3);
}

#[test]
fn nothing_expands_in_a_hand() {
    let equipment = r#"(board (square 3)) (piece "Ball" Each) (hand Each size:3)"#;
    for (arguments, sites) in
        [("1 origin:0", "0"), (r#""Hand1" origin:1"#, "1"), ("1 origin:9 steps:0", "9"), ("0 origin:0", "0 1 3 4")]
    {
        let test = format!("(= (expand {arguments}) (sites {{{sites}}}))");
        assert_eq!(ask(equipment, r#"(place "Ball1" 0)"#, &test), Ok(true), "{arguments}");
    }
}

#[test]
fn play_goes_on_around_the_anchor_of_a_large_piece() {
    for (bars, sites) in
        [("840", "798 799 800 839 841 880 881 882"), ("840 841", "798 799 800 801 839 842 880 881 882 883")]
    {
        let (start, test) =
            (format!(r#"(place "Bar1" {{{bars}}} state:0)"#), format!("(= (sites Playable) (sites {{{sites}}}))"));
        assert_eq!(ask(r#"(boardless Square) (tile "Bar" Each {F F})"#, &start, &test), Ok(true), "{bars}");
    }
}

#[test]
fn the_line_of_play_is_what_is_playable_in_a_game_that_has_one() {
    let (equipment, start) = ("(boardless Square) (dominoes)", r#"(place "Domino12" 840 state:0)"#);
    assert_eq!(ask(equipment, start, "(= (sites Playable) (sites LineOfPlay))"), Ok(true));
}
