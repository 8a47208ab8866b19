use crate::board::SiteType::{Cell, Edge, Vertex};
use crate::ludemes::regions::tests::Scene;
use crate::state::Chance;

const CAPTURED: &str = "(sites To (enclose Orthogonal (between if:(is Enemy (who at:(between))))))";

#[test]
fn a_connection_is_made_by_the_group_of_the_last_piece() {
    let scene = Scene::square("xo.o xo.. .Xo. .x.x");
    assert!(scene.holds("(is Connected {(sites Top) (sites Bottom)})"));
    assert!(!scene.holds("(is Connected Orthogonal {(sites Top) (sites Bottom)})"));
    assert!(!scene.holds("(is Connected at:3 {(sites Top) (sites Bottom)})"));
    assert!(scene.holds("(is Connected 3 Sides)"));
    assert!(!scene.holds("(is Connected 2 Corners)"));
}

#[test]
fn a_player_is_blocked_when_the_empty_sites_would_not_do() {
    let scene = Scene::square(".o.. .o.. x.o. ..o.");
    assert!(scene.holds("(is Blocked Orthogonal {(sites Left) (sites Right)})"));
    assert!(!scene.holds("(is Blocked {(sites Left) (sites Right)})"));
}

#[test]
fn groups_are_counted_and_measured() {
    let scene = Scene::square("xx.o ..x. oo.. Xx.x");
    assert_eq!(scene.sites("(sites Group at:(last To))"), [0, 1]);
    assert_eq!(scene.sites("(sites Group from:(sites {3 4}) if:(is Occupied (to)))"), [0, 1, 3, 4, 5, 10, 12, 13, 15]);
    assert_eq!(scene.int("(size Group at:12)"), 3);
    assert_eq!(scene.int("(count Groups Orthogonal)"), 5);
    assert_eq!(scene.int("(count Groups if:(= (who at:(to)) P1) min:2)"), 2);
    assert_eq!(scene.int("(count SizeBiggestGroup Orthogonal)"), 4);
    assert_eq!(scene.int("(count SizeBiggestLine)"), 4);
    assert_eq!(scene.ints("(sizes Group Mover)"), [2, 1, 3]);
    assert!(scene.holds("(all Groups if:(< (count Sites in:(sites)) 4))"));
    assert!(!scene.holds("(all Groups if:(< (count Sites in:(sites)) 3))"));
}

#[test]
fn a_group_without_liberties_is_captured() {
    let scene = Scene::square(".... xxo. ooXx xxo.");
    assert_eq!(scene.int("(count Liberties at:4 Orthogonal)"), 0);
    assert_eq!(scene.int("(count Liberties at:8 Orthogonal)"), 2);
    assert_eq!(scene.sites(CAPTURED), [4, 5]);
    assert_eq!(scene.sites(&CAPTURED.replace("))))))", ")))) numException:1))")), [2, 4, 5]);
}

#[test]
fn territory_is_bordered_by_one_player_alone() {
    let scene = Scene::square(".x.o .x.o .xo. .xo.");
    assert_eq!(scene.int("(size Territory P1 Orthogonal)"), 4);
    assert_eq!(scene.int("(size Territory P2 Orthogonal)"), 2);
}

#[test]
fn a_loop_goes_round_at_least_one_site() {
    let hex = |picture| Scene::new("(hex 3)", Cell, picture);
    assert!(hex("... .xx. .xoX. .xx. ...").holds("(is Loop surround:P2)"));
    assert!(!hex("... .xx. .x.X. .xx. ...").holds("(is Loop surround:P2)"));
    assert!(hex("... .xx. .xxX. .xx. ...").holds("(is Loop)"));
    assert!(!hex("... .x.. .x.X. .xx. ...").holds("(is Loop)"));
    assert_eq!(hex("... .xx. .x.X. .xx. ...").sites("(sites Loop inside:True)"), [9]);
}

#[test]
fn a_pattern_is_found_in_any_orthogonal_direction() {
    let scene = Scene::square("..o xx. xX.");
    assert!(scene.holds("(is Pattern {F R F R F})"));
    assert_eq!(scene.sites("(sites Pattern {F R F} from:4 whats:{1 0 2})"), [4, 7, 8]);
    assert!(!scene.holds("(is Pattern {F F})"));
}

#[test]
fn steps_go_round_what_blocks_them() {
    let scene = Scene::square("... .o. Xo.");
    let step = "(step Orthogonal (to if:(is Empty (to))))";
    assert_eq!(scene.int("(count Steps Orthogonal 0 2)"), 2);
    assert_eq!(scene.int(&format!("(count Steps {step} 0 2)")), 6);
    assert_eq!(scene.int(&format!("(count Steps {step} 0 4)")), 1_000_000_000);
    assert_eq!(scene.sites(&format!("(sites Distance {step} from:0 (range 2 3))")), [6, 7]);
    assert_eq!(scene.sites("(sites Distance from:0 (exact 2))"), [2, 5, 6, 7, 8]);
}

#[test]
fn edges_form_paths_cycles_and_trees() {
    let graph = "(graph vertices:{{0 0} {1 0} {1 1} {0 1}} edges:{{0 1} {1 2} {2 3} {3 0} {0 2} {1 3}})";
    let [path, star, square, triangle] =
        ["Xxx...", "X..xx.", "Xxxx..", "Xxx.x."].map(|edges| Scene::new(graph, Edge, edges));
    assert!(path.holds("(is Path Edge Mover length:(exact 3))"));
    assert!(!star.holds("(is Path Edge Mover length:(exact 3))"));
    assert!(star.holds("(is CaterpillarTree Mover)") && path.holds("(is SpanningTree Mover)"));
    assert!(!square.holds("(is Tree Mover)") && square.holds("(is RegularGraph Mover k:2)"));
    assert!(square.holds("(is Path Edge Mover length:(exact 4) closed:True)"));
    assert!(!square.holds("(is Path Edge Mover length:(exact 3) closed:True)"));
    assert!(triangle.holds("(is Path Edge Mover length:(exact 3) closed:True)"));
    assert!(star.holds("(is TreeCentre Mover)") && !path.holds("(is TreeCentre Mover)"));
    assert_eq!(star.sites("(sites Crossing at:5 Mover)"), [4]);
}

/// Each value is worked out with masks and without, and the scene compares the two.
#[test]
fn masks_of_every_width_agree_with_the_plain_search() {
    let mut chance = Chance::seeded(1);
    let boards = [("(hex 4)", Cell, 37), ("(hex 7)", Cell, 127), ("(hex 8)", Cell, 169), ("(square 15)", Cell, 225)];
    for (graph, on, sites) in boards.into_iter().chain([("(square 19)", Vertex, 361), ("(square 22)", Cell, 484)]) {
        for attributes in ["..xo", ".xxxo", ".xxxxoooo"] {
            let mut picture: Vec<u8> =
                (0..sites).map(|_| attributes.as_bytes()[chance.fair(attributes.len())]).collect();
            picture[sites / 2] = b'X';
            let scene = Scene::new(graph, on, std::str::from_utf8(&picture).unwrap());
            let group = scene.sites("(sites Group at:(last To) Orthogonal)");
            assert!(group.contains(&(sites as i32 / 2)));
            assert!(scene.ints("(sizes Group Orthogonal Mover)").contains(&(group.len() as i32)));
            for test in
                ["(is Loop (mover) (site))", "(is Connected 2 at:(site) Sides)", "(= 2 (count Liberties at:(site)))"]
            {
                scene.sites(&format!("(forEach (sites Board) if:{test})"));
            }
            scene
                .sites(&format!("(forEach of:(sites Board) {})", CAPTURED.replace("enclose", "enclose (from (site))")));
        }
    }
}
