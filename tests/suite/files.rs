//! The files that commands meet in folders, and those that they are told to write.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use crate::program::{Run, command, filling, nugara};

const SCENARIOS: &str = "nugara scenarios 1\nscenario s\nexpect count 4\n";

fn nugara_in(folder: &Path, args: &[&str]) -> Run {
    command(args).current_dir(folder).output().unwrap().into()
}

fn make_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
fn a_walk_takes_only_regular_files_and_links_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("a.lud"), filling("")).unwrap();
    fs::write(folder.join("a.scenarios"), SCENARIOS).unwrap();
    symlink("a.lud", folder.join("b.lud")).unwrap();
    nugara_in(folder, &["play", "a.lud", "--agents", "random,random", "--save", "a.record"]).ok();
    for extension in ["lud", "def", "scenarios", "record", "trl"] {
        let path = |name| folder.join(format!("a.{name}.{extension}"));
        make_fifo(&path("fifo"));
        UnixListener::bind(path("socket")).unwrap();
        for (link, target) in [
            ("device", "/dev/null".into()),
            ("loop", path("loop")),
            ("lost", path("none")),
            ("up", folder.into()),
            ("pipe", path("fifo")),
        ] {
            symlink(target, path(link)).unwrap();
        }
    }
    let printed = |args: &[&str]| nugara_in(folder, args).ok();
    assert!(printed(&["check", ".", "--defines", "."]).contains("checked 2 files: 2 passed"));
    assert_eq!(printed(&["list", "."]), "./a.lud\n./b.lud\n");
    assert!(printed(&["similar", "tic_tac_toe", "."]).contains("a.lud"));
    assert_eq!(printed(&["test"]), "1 scenario passed, 0 failed.\n");
    assert_eq!(printed(&["test", "a.lud"]), "1 scenario passed, 0 failed.\n");
    assert!(printed(&["replay", "."]).contains("1 game replayed, 0 failed"));
    assert_eq!(printed(&["fmt", "."]), "");
}

#[test]
fn a_fifo_is_not_taken_for_the_game_of_scenarios_or_of_a_record() {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("a.lud");
    fs::write(&game, filling("")).unwrap();
    nugara_in(folder.path(), &["play", "a.lud", "--agents", "random,random", "--save", "a.record"]).ok();
    fs::remove_file(&game).unwrap();
    make_fifo(&game);
    assert!(nugara_in(folder.path(), &["replay", "."]).failure(2).contains("a.lud: it is not a regular file"));
    for scenarios in [SCENARIOS.to_owned(), SCENARIOS.replacen('\n', "\ngame a.lud\n", 1)] {
        fs::write(folder.path().join("a.scenarios"), scenarios).unwrap();
        let error = nugara_in(folder.path(), &["test"]).failure(2);
        assert_eq!(error, "error: cannot read a.lud: it is not a regular file\n");
    }
}

/// Each command with a flag that is followed by a file to write.
const WRITERS: [&[&str]; 3] = [
    &["show", "tic_tac_toe", "--svg"],
    &["analyze", "tic_tac_toe", "--games", "2", "--skill-games", "0", "--csv"],
    &["analyze", "tic_tac_toe", "--games", "2", "--skill-games", "0", "--html"],
];

#[test]
fn output_to_an_open_descriptor_is_added_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (log, link) = (folder.path().join("log.txt"), folder.path().join("link"));
    symlink("/dev/stdout", &link).unwrap();
    for writer in WRITERS {
        let expected = nugara(writer).ok();
        for (name, descriptor) in
            [("/dev/stdout", 1), (link.to_str().unwrap(), 1), ("/dev/stderr", 2), ("/dev/fd/0", 0)]
        {
            fs::write(&log, "earlier\n").unwrap();
            let (mut call, file) =
                (command(&[writer, &[name]].concat()), File::options().append(true).open(&log).unwrap());
            let call = [Command::stdin, Command::stdout, Command::stderr][descriptor](&mut call, file);
            assert!(call.output().unwrap().status.success());
            let logged = fs::read_to_string(&log).unwrap();
            assert_eq!(logged, format!("earlier\n{expected}"), "{writer:?} {name}");
        }
    }
}

#[test]
fn no_output_flag_replaces_a_file_of_a_kind_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let description = format!("// A game.\n{}", filling(""));
    for (extension, contents, kind) in [
        ("lud", &*description, "a description"),
        ("def", "(define \"A\" 1)", "a file of defines"),
        ("SCENARIOS", SCENARIOS, "a file of scenarios"),
        ("record", "nugara record 1\n", "a record"),
        ("trl", "game=a.lud\n", "a trial"),
    ] {
        let (named, misnamed, link) =
            (format!("a.{extension}"), format!("{extension}.txt"), format!("{extension}.svg"));
        fs::write(folder.join(&named), "").unwrap();
        fs::write(folder.join(&misnamed), contents).unwrap();
        symlink(&named, folder.join(&link)).unwrap();
        for (writer, name) in WRITERS.iter().flat_map(|writer| [&named, &misnamed, &link].map(|name| (writer, name))) {
            let before = fs::read(folder.join(name)).unwrap();
            let error = nugara_in(folder, &[writer, &[name.as_str()][..]].concat()).failure(2);
            assert!(error.contains(kind), "{error}");
            assert_eq!(fs::read(folder.join(name)).unwrap(), before);
        }
    }
    let save = ["play", "tic_tac_toe", "--agents", "random,random", "--save", "new.scenarios"];
    assert!(nugara_in(folder, &save).failure(2).contains("a file of scenarios"));
}

#[test]
fn earlier_output_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    for writer in WRITERS.iter().chain(&WRITERS[..1]) {
        nugara_in(folder.path(), &[writer, &["out"][..]].concat()).ok();
        assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), nugara(writer).ok());
    }
}
