//! Reading and writing Ludii's trials. Ludii 1.3.13 saved those in tests/trials, from the descriptions beside them.

use std::fs;

use tempfile::TempDir;

use crate::program::{Run, command, description, filling, nugara, nugara_with_input};
use crate::scenarios::among;

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("tests/trials/{name}")).unwrap().replace('\r', "")
}

fn replay(game: &str, trial: &str) -> Run {
    among(&[("g.lud", game), ("t.trl", trial)], &["replay", "g.lud", "t.trl"])
}

/// A trial of moves that are each a mover, the site if there is one, and the actions.
fn trial(moves: &[(usize, Option<usize>, &str)], ending: &str) -> String {
    let line = |&(mover, site, actions): &(usize, Option<usize>, &str)| {
        let ends = site.map_or_else(String::new, |site| format!(",from={site},to={site}"));
        format!("Move=[Move:mover={mover}{ends},actions=[{}]]\n", actions.replace(';', "],["))
    };
    format!("game=g.lud\n{}{ending}\n", moves.iter().map(line).collect::<String>())
}

const UNFINISHED: &str = "rankings=0.0,0.0,0.0\nLUDII_VERSION=1.3.13";

/// A folder that commands are run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_game(text: &str) -> Self {
        let folder = Self::new();
        fs::write(folder.path("g.lud"), text).unwrap();
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn run(&self, args: &str) -> Run {
        command(&args.split(' ').collect::<Vec<_>>()).current_dir(self.0.path()).output().unwrap().into()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn ties_abandoned_games_and_votes_replay() {
    assert!(nugara(&["replay", "tests/trials"]).ok().ends_with("5 games replayed, 0 failed.\n"));
    let won = fixture("random-value.trl").replace("winner=1", "winner=3");
    assert!(replay(&fixture("random-value.lud"), &won).failure(1).contains("not ranked first"));
    let other_vote = fixture("vote-with-comma.trl").replace("yes, stop", "yes, wait");
    let error = replay(&fixture("vote-with-comma.lud"), &other_vote).failure(1);
    assert!(error.contains("do not offer `vote \"yes, wait\"`"), "{error}");
}

#[test]
fn a_game_may_come_before_its_trial() {
    assert!(nugara(&["replay", "dala", "tests/formats/dala.trl", "--verify"]).ok().contains("6 moves of Dala"));
    assert!(nugara(&["replay", "tests/trials/tie.lud"]).failure(2).contains("is a game, not a saved one"));
}

#[test]
fn scores_come_from_the_file_whatever_the_state_of_the_generator() {
    let (game, saved) = (fixture("random-value.lud"), fixture("random-value.trl"));
    for (game, trial) in [
        (game.clone(), saved.clone()),
        (game.clone(), saved.replace("state=-84", "state=1")),
        (game.replace("range 1 100", "range -50000 2000000"), saved.clone()),
    ] {
        let drawn = replay(&game, &trial).ok();
        assert!(drawn.contains("score 268") && drawn.contains("score 101"), "{drawn}");
    }
    let error = replay(&game, &saved.replace("score=89", "score=189")).failure(1);
    assert!(error.contains("move 3 of the trial has another effect") && error.contains("and the trial 245"), "{error}");
}

#[test]
fn random_sites_pieces_and_moves_come_from_the_file() {
    let spawn = "(add (piece (value Random (range 1 2))) (to (sites Random num:2)))";
    let play = format!("(random (move Add (to (sites Empty)) (then {spawn})) num:1)");
    let game = description(r#"(board (square 4)) (piece "Disc" Each)"#, "", &play);
    let moves = [
        (1, Some(11), "Add:to=11,what=1,decision=true;Add:to=6,what=2;Add:to=14,what=2"),
        (2, Some(3), "Add:to=3,what=2,decision=true;Add:to=1,what=1;Add:to=9,what=1"),
    ];
    assert!(replay(&game, &trial(&moves, UNFINISHED)).ok().contains("2 moves of Test replayed"));
}

#[test]
fn another_position_is_an_error_at_its_move() {
    let moves = [(1, Some(0), "Add:to=0,what=1,decision=true;Add:to=3,what=2")];
    let error = replay(&filling(""), &trial(&moves, UNFINISHED)).failure(1);
    assert!(error.contains("leave nothing on b2, and the trial `O`") && error.contains("[t.trl:2:"), "{error}");
    let error = replay(&filling(""), &trial(&[(0, Some(3), "Add:to=3,what=2")], UNFINISHED)).failure(1);
    assert!(error.contains("the set-up is not the one that was saved"), "{error}");
}

/// Ludii's Um el-Bagara needs this.
#[test]
fn a_sowing_all_the_way_round_is_told_from_its_reverse() {
    let sow = |track| format!("(move Select (from 0) (then (sow \"{track}\")))");
    let tracks = r#"{(track "Out" {0 1 2 3} loop:True) (track "Back" {0 3 2 1} loop:True)}"#;
    let equipment = format!(r#"(mancalaBoard 2 2 store:None {tracks}) (piece "Seed" Shared)"#);
    let game = description(&equipment, "(set Count 5 at:0)", &format!("(or {} {})", sow("Out"), sow("Back")));
    for holes in [[1, 2, 3, 0, 1], [3, 2, 1, 0, 3]] {
        let seeds = holes.map(|hole| format!(";Move:from=0,to={hole}")).concat();
        let actions = format!("Select:from=0,decision=true{seeds}");
        let drawn = replay(&game, &trial(&[(1, Some(0), &actions)], UNFINISHED)).ok();
        assert!(drawn.contains("1 move of Test replayed"), "{drawn}");
    }
}

#[test]
fn a_choice_that_only_shows_later_is_gone_back_on() {
    let choose = |site| format!("(move Select (from 0) (then (set Var \"Site\" {site})))");
    let first = format!("(or {{{} {} {}}})", choose(1), choose(2), choose(3));
    let play = format!(
        "(if (= (count Moves) 0) {first} (if (< (count Moves) 4) (move Select (from 0)) (move Add (to (var \"Site\")))))"
    );
    let game = description(r#"(board (square 2)) (piece "Disc" Each)"#, "", &play);
    let ending_on = |site| {
        let (wait, add) = ("Select:from=0,decision=true", format!("Add:to={site},what=1,decision=true"));
        let moves =
            [(1, Some(0), wait), (2, Some(0), wait), (1, Some(0), wait), (2, Some(0), wait), (1, Some(site), &add)];
        replay(&game, &trial(&moves, "rankings=0,0,0"))
    };
    (1..=3).for_each(|site| assert!(ending_on(site).ok().contains("5 moves")));
    assert!(ending_on(0).failure(1).contains("move 5 of the trial is not legal"));
}

#[test]
fn a_player_who_forfeits_loses_and_the_others_play_on() {
    let game = fixture("tie.lud").replace("players 2", "players 3");
    let moves = [
        (1, None, "Forfeit:player=P2,decision=true"),
        (3, Some(0), "Add:to=0,what=3,decision=true"),
        (1, None, "Forfeit:player=P1,decision=true"),
    ];
    let drawn = replay(&game, &trial(&moves, "winner=3\nrankings=0.0,2.0,3.0,1.0\nLUDII_VERSION=1.3.13")).ok();
    assert!(drawn.contains("Move 1 of 3: Player 2 forfeits.") && drawn.contains("Player 3 wins"), "{drawn}");
    let twice = [moves[0], (3, None, moves[0].2)];
    assert!(replay(&game, &trial(&twice, UNFINISHED)).failure(1).contains("Player 2 is not in the game"));
}

#[test]
fn a_folder_laid_out_like_ludiis_is_summed_up() {
    let (game, saved) = (fixture("tie.lud"), fixture("tie.trl").replace("tie.lud", "../old/Moved.lud"));
    let files = [
        ("Common/res/lud/board/Tie.lud", &*game),
        ("Common/res/lud/moved/Two.lud", &game.replace("(board", "(board (square 2)) (board")),
        ("Player/trials/board/Tie/RandomTrial_0.txt", &saved),
        ("Player/trials/board/Tie/RandomTrial_1.txt", &saved.replace("mover=2", "mover=1")),
        ("Player/trials/board/Two/RandomTrial_0.txt", &saved),
        ("Player/trials/notes.txt", "Not a trial."),
    ];
    let run = among(&files, &["replay", "Player/trials"]);
    assert!(run.out.contains("RandomTrial_0.txt: a second board is not supported.\n"), "{}", run.out);
    assert!(run.status == 1 && run.out.ends_with("1 game replayed, 1 unsupported, 1 failed.\n"), "{}", run.out);
}

#[test]
fn a_trial_is_written_as_ludii_wrote_it() {
    for name in ["tie", "vote-with-comma", "random-value", "random-sites"] {
        let folder = Folder::new();
        nugara(&["replay", &format!("tests/trials/{name}.trl"), "--save", &folder.path("t.trl")]).ok();
        let (ours, theirs) = (folder.read("t.trl"), fixture(&format!("{name}.trl")));
        assert_eq!(ours.split_once('\n').unwrap().1, theirs.split_once('\n').unwrap().1);
    }
}

#[test]
fn each_game_replays_from_its_trial_as_from_its_record() {
    let descriptions = fs::read_dir("games").unwrap().map(|entry| entry.unwrap().path());
    for path in descriptions.filter(|path| path.extension().is_some_and(|extension| extension == "lud")) {
        let (name, folder) = (path.file_stem().unwrap().to_str().unwrap(), Folder::new());
        folder.run(&format!("play {name} -a random,random --seed 1 --save saved")).ok();
        folder.run("replay saved --save saved.trl").ok();
        let verdict = folder.run("replay saved --verify").ok();
        assert_eq!(folder.run("replay saved.trl --verify").ok().replace("saved.trl", "saved"), verdict);
    }
}

#[test]
fn play_saves_a_trial_with_its_options_and_chance() {
    let folder = Folder::with_game(&fs::read_to_string("tests/formats/tower.lud").unwrap());
    let played = folder.run("play g.lud -o Length/Long -a random,random --seed 5 --save t.trl").ok();
    assert!(folder.read("t.trl").contains("START GAME OPTIONS\nLength/Long\nEND GAME OPTIONS\n"));
    let last = folder.run("replay t.trl --at 8").ok();
    let played = played.replace("Last move: pass, by Player 2.\n", "");
    assert!(played.contains(last.split_once("\n\n").unwrap().1), "{played}\n{last}");
    assert!(folder.run("play g.lud --save t.trl").failure(2).contains("already exists"));
}

#[test]
fn a_trial_can_be_resumed_and_its_moves_taken_back() {
    let folder = Folder::new();
    let play = |args: &[&str], typed| nugara_with_input(&[&["play", "-a", "human,human"], args].concat(), typed).ok();
    play(&["dala", "--seed", "1", "--save", &folder.path("whole.trl")], "c3\nd4\nc4\n");
    play(&["dala", "--seed", "1", "--save", &folder.path("parts.trl")], "c3\nd3\n");
    play(&["--resume", &folder.path("parts.trl")], "undo\nd4\nc4\n");
    assert_eq!(folder.read("parts.trl"), folder.read("whole.trl"));
    assert!(folder.run("play --resume parts.trl --save new.record").failure(2).contains("cannot become a record"));
}

#[test]
fn a_record_whose_set_up_ludii_would_not_draw_is_refused() {
    let start = r#"(place Random {"Disc1" "Disc2"} count:8)"#;
    let folder = Folder::with_game(&description(
        r#"(board (square 5)) (piece "Disc" Each)"#,
        start,
        "(move Add (to (sites Empty)))",
    ));
    folder.run("play g.lud -a random,random --seed 1 --save r").ok();
    assert!(folder.run("replay r --save t.trl").failure(2).contains("its set-up was left to chance"));
    assert!(!fs::exists(folder.path("t.trl")).unwrap());
    assert!(folder.run("replay r --save t.txt").failure(2).contains("ends in `.trl`"));
    folder.run("play g.lud -a random,random --seed 1 --save t.trl").ok();
    assert!(folder.run("replay t.trl --verify").ok().contains("9 moves"));
}

#[test]
fn a_result_that_is_left_to_chance_is_not_saved() {
    let folder = Folder::with_game(&fixture("tie.lud").replace("(is Full)", "(= (value Random (range 1 2)) 1)"));
    assert!(folder.run("play g.lud -a random,random --seed 1 --save t.trl").failure(2).contains("draw on chance"));
    assert!(folder.run("replay t.trl --verify").ok().contains("0 moves"));
}
