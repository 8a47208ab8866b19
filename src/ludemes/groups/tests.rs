use crate::board::SiteType::{Cell, Edge, Vertex};
use crate::diagnostic::Code;
use crate::engine::Cx;
use crate::ludemes::regions::tests::Scene;
use crate::ludemes::start::tests::compiled;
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

/// The picture of a board with each player's pieces on these sites.
fn marks(sites: usize, first: &[usize], second: &[usize]) -> String {
    let mut marks = vec!['.'; sites];
    first.iter().for_each(|&site| marks[site] = 'x');
    second.iter().for_each(|&site| marks[site] = 'o');
    String::from_iter(marks)
}

/// The ground is 0 1 2, 5 6 8 and 11 12 13. On it rest 3 4 and 9 10, and on those 7.
fn pyramid(first: &[usize], second: &[usize]) -> Scene {
    Scene::new("(square 3 pyramidal:True)", Vertex, &marks(14, first, second))
}

#[test]
fn freedom_is_an_empty_neighbour_on_the_ground() {
    let scene = pyramid(&[0, 3], &[1, 5, 6]);
    assert!(!scene.holds("(is Freedom (sites {0}))") && !scene.holds("(is Freedom (sites {3}))"));
    assert!(scene.holds("(is Freedom (sites {1}))") && !scene.holds("(is Freedom (sites {1}) 2)"));
    let flat = Scene::square("... o.. xo.");
    assert!(!flat.holds("(is Freedom (sites {0}))") && flat.holds("(is Freedom (sites {1}))"));
    assert!(!flat.holds("(is Freedom (sites {99}))"));
}

#[test]
fn a_pyramid_is_known_by_its_tip() {
    let holds = |scene: &Scene, arguments| scene.holds(&format!("(is PyramidCorners {arguments})"));
    let [upright, inverted, empty] =
        [pyramid(&[0, 2, 11, 13, 7], &[3]), pyramid(&[6, 3, 4, 9, 10], &[]), pyramid(&[], &[])];
    assert!(holds(&upright, "from:7") && holds(&upright, "froms:(sites {0 7})") && holds(&upright, "from:7 what:2"));
    assert!(!holds(&upright, "from:0") && !holds(&upright, "from:99"));
    assert!(holds(&inverted, "from:6") && !holds(&inverted, "from:3"));
    assert!(holds(&empty, "from:7") && !holds(&empty, "from:0") && !holds(&empty, ""));
}

#[test]
fn supports_are_found_from_above_and_from_below() {
    let scene = pyramid(&[0, 3], &[1, 5, 6]);
    assert_eq!(scene.sites("(sites Support)"), [0, 1, 5, 6]);
    assert_eq!(scene.sites("(sites Support 1)"), [0, 1, 5, 6]);
    assert!(scene.sites("(sites Support 2)").is_empty() && scene.sites("(sites Support -2)").is_empty());
    assert_eq!(scene.sites("(sites Support 0)"), [1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13]);
    for (arguments, count) in [
        ("3 P2", 3),
        ("at:3 who:P2", 3),
        ("at:3 what:1", 1),
        ("at:3 who:P2 what:1", 1),
        ("at:3 whats:{1 2}", 4),
        ("at:4 what:0", 2),
        ("at:3 who:All", 0),
        ("at:0", 0),
        ("at:3", 4),
        ("at:-1 who:P1", 0),
    ] {
        assert_eq!(scene.int(&format!("(count SitesPlatformBelow {arguments})")), count, "{arguments}");
    }
}

#[test]
fn pieces_above_cut_and_cover_a_visible_group() {
    let [cut, covered] = [pyramid(&[5, 6, 8], &[3, 9]), pyramid(&[6], &[7])];
    assert_eq!(cut.ints("(sizes Group P1)"), [3]);
    assert_eq!(cut.ints("(sizes Group P1 isVisible:True)"), [1, 2]);
    assert_eq!(covered.ints("(sizes Group P1)"), [1]);
    assert!(covered.ints("(sizes Group P1 isVisible:True)").is_empty());
}

#[test]
fn the_biggest_group_may_have_to_reach_a_region() {
    let scene = pyramid(&[0, 1, 2, 13], &[]);
    for (arguments, size) in [
        ("(sites {0})", 3),
        ("(sites {13})", 1),
        ("(sites {6})", 0),
        ("(sites Board) isVisible:True", 3),
        ("(sites {0}) isVisible:True", 3),
    ] {
        assert_eq!(scene.int(&format!("(count SizeBiggestGroup Orthogonal {arguments})")), size, "{arguments}");
    }
    assert_eq!(scene.int("(count Groups Orthogonal (sites {13}))"), 2);
}

#[test]
fn a_game_of_the_newer_forms_plays_to_its_end() {
    let text = r#"(game "Newer forms" (players 2)
        (equipment {(board (square 3 pyramidal:True) use:Vertex) (piece "Ball" Each)})
        (rules
            (start (place Random (sites Layer 0) {"Ball1" "Ball2"} Vertex True))
            (play (move Add (to (difference (sites Empty) (sites Support)) if:(and (is Flat) (< (count SitesPlatformBelow at:(to) who:Next) 4)))))
            (end {
                (if (not (is Freedom (sites Group at:(last To)))) (result Mover Loss))
                (if (is PyramidCorners froms:(sites Occupied by:Mover)) (result Mover Win))
                (if (< 5 (max (sizes Group Mover isVisible:True))) (result Mover Win))
                (if (< 3 (count SizeBiggestGroup (sites Layer 1))) (result Mover Win))})))"#;
    let (rules, found) = compiled(text);
    assert!(matches!(&found[..], [(Code::Quirk, blamed)] if blamed.starts_with("(place Random")), "{found:?}");
    let rules = rules.unwrap();
    for seed in 0..20 {
        let mut cx = Cx::begin(&rules, Chance::seeded(seed)).unwrap();
        while !cx.state.is_over() {
            cx.play_random_move().unwrap();
        }
    }
}

#[test]
fn a_closed_path_of_cells_is_as_long_as_all_its_cycles_together() {
    let cases: [(&[usize], i32); 7] = [
        (&[0, 1, 4], 3),
        (&[0, 1, 4, 2, 3], 3),
        (&[0, 1, 4, 5], 4),
        (&[1, 4, 6, 9], 4),
        (&[0, 1, 2, 4, 5, 6], 6),
        (&[0, 1], 0),
        (&[0, 1, 2], 0),
    ];
    for (cells, ring) in cases {
        let scene = Scene::new("(square 4)", Cell, &marks(16, cells, &[]));
        let holds =
            |length: &str| scene.holds(&format!("(is Path Cell from:{} P1 length:{length} closed:True)", cells[0]));
        assert_eq!(Vec::from_iter((0..=6).filter(|length| holds(&format!("(exact {length})")))), [ring], "{cells:?}");
        assert_eq!([holds("(range 1 3)"), holds("(range 5 9)")], [ring == 3, ring > 0], "{cells:?}");
    }
}
