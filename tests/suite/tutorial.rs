//! Runs the tutorial as a reader would, and keeps the page on Dala and Tap Urdy true to the files that it quotes.

use std::fs;
use std::path::Path;

use crate::program::command;
use crate::table::{description, project_path};

/// The file that the tutorial has its reader write.
const FILE: &str = "small_dala.lud";

fn read(path: &str) -> String {
    fs::read_to_string(project_path(path)).unwrap()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Applies a diff whose hunks are separated by `@@` lines.
fn patch(mut text: String, diff: &str) -> String {
    for hunk in diff.split("@@\n") {
        let side = |other: char| -> String {
            let lines = hunk.lines().filter(|line| !line.starts_with(other));
            lines.flat_map(|line| [line.get(1..).unwrap_or(""), "\n"]).collect()
        };
        let (old, new) = (side('+'), side('-'));
        assert_eq!(text.matches(&old).count(), 1, "these lines must be in the file once:\n{old}");
        text = text.replace(&old, &new);
    }
    text
}

/// What a command prints. Its arguments may be in double quotes.
fn run(arguments: &str, folder: &Path) -> String {
    let parts = arguments.split('"').enumerate();
    let words =
        parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    let output = command(&[]).args(words).current_dir(folder).env("NO_COLOR", "1").output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn trimmed(text: &str) -> String {
    text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// The games that a seed gives depend on the order in which the optimiser lists moves.
fn without_figures(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit() || c.is_whitespace() || "+-".contains(c), "")
}

#[test]
fn the_tutorials_commands_print_what_it_shows() {
    let (page, folder) = (read("docs/tutorial.md"), tempfile::tempdir().unwrap());
    let file = folder.path().join(FILE);
    let mut commands = 0;
    for (language, block) in blocks(&page) {
        match language {
            "lud" => fs::write(&file, block).unwrap(),
            "scenarios" => fs::write(file.with_extension(language), block).unwrap(),
            "diff" => fs::write(&file, patch(fs::read_to_string(&file).unwrap(), block)).unwrap(),
            "console" => {
                for example in block.split("$ nugara ").skip(1) {
                    let (arguments, shown) = example.split_once('\n').unwrap();
                    let printed = trimmed(&run(arguments, folder.path()));
                    let form = if arguments.starts_with("compare") { without_figures } else { trimmed };
                    assert!(form(&printed) == form(shown), "`nugara {arguments}` prints:\n{printed}");
                    commands += 1;
                }
            }
            other => panic!("a `{other}` block would not be tested"),
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
}

#[test]
fn the_page_on_the_two_games_quotes_their_lines_and_names_all_of_their_tests() {
    let page = read("docs/dala-and-tap-urdy.md");
    let (dala, tap_urdy) = page.split_once("\n## Tap Urdy\n").unwrap();
    for (name, section) in [("dala", dala), ("tap_urdy", tap_urdy)] {
        let text = description(name);
        for line in blocks(section).filter(|block| block.0 == "lud").flat_map(|block| block.1.lines()) {
            assert!(text.contains(line.trim()), "games/{name}.lud has no line `{line}`");
        }
        let source = read(&format!("tests/suite/{name}.rs"));
        let mut tests: Vec<&str> =
            source.split("#[test]\nfn ").skip(1).map(|rest| rest.split('(').next().unwrap()).collect();
        let is_test_name =
            |word: &&str| word.matches('_').count() > 1 && word.chars().all(|c| c.is_lowercase() || c == '_');
        let mut named: Vec<&str> = section.split('`').filter(is_test_name).collect();
        tests.sort_unstable();
        named.sort_unstable();
        assert_eq!(named, tests);
    }
}
