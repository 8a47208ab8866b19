//! The manual is true: its commands run, its links lead somewhere, and its generated pages are fresh.
//!
//! A `sh` block holds one command a line, and so do the lines of a `console` block that start with `$ `. Each block that
//! calls `nugara` is run by `sh`, a page's blocks in order, in a scratch folder that holds a copy of `games/`. A command
//! must succeed, unless it ends with a comment such as `# exits 1`. Those that install Nugara or serve its page, and those that need a copy
//! of Ludii's library (`$LUDII`), are left out. A block that names a file after its language is written to that file first.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::nugara;

pub fn files_under(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(path) } else { vec![path] }).collect()
}

/// The path and text of the README and of each page.
fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_under("docs").into_iter().chain(fs::read_dir(".").unwrap().map(|entry| entry.unwrap().path()));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each line, with the language of the block of code that it is in.
fn lines(page: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut language = None;
    page.lines().filter_map(move |line| match line.trim_start().strip_prefix("```") {
        Some(opened) => {
            language = language.is_none().then_some(opened);
            None
        }
        None => Some((language, line)),
    })
}

#[cfg(unix)]
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", "");
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| {
        let (language, body) = block.split_once('\n')?;
        let prompt = match language {
            "console" => "$ ",
            "sh" | "bash" | "shell" => "",
            _ => return None,
        };
        Some(body.lines().filter_map(|line| line.trim().strip_prefix(prompt)).collect::<Vec<_>>())
    });
    let calls_nugara = |line: &&str| line.split(['|', '&']).any(|part| part.trim_start().starts_with("nugara "));
    let installs = |line: &str| ["cargo ", "git ", "cd ", ".ci/"].iter().any(|start| line.starts_with(start));
    let needs_ludii = |line: &str| line.contains("$LUDII");
    let never_ends = |line: &str| line.starts_with("nugara serve");
    let lines = blocks.filter(|lines| lines.iter().any(calls_nugara)).flatten();
    lines
        .filter(|line| !line.is_empty() && !installs(line) && !needs_ludii(line) && !never_ends(line))
        .map(String::from)
        .collect()
}

#[cfg(unix)]
#[test]
fn every_command_in_the_manual_runs_as_written() {
    use std::process::{Command, Stdio};
    let programs = Path::new(env!("CARGO_BIN_EXE_nugara")).parent().unwrap();
    let search_path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let (mut faults, mut count) = (Vec::new(), 0);
    // The tutorial has its reader write a file, and a test of its own that does the same.
    for (page, text) in pages().into_iter().filter(|(page, _)| !page.ends_with("tutorial.md")) {
        let scratch = tempfile::tempdir().unwrap();
        for file in files_under("games") {
            fs::create_dir_all(scratch.path().join(file.parent().unwrap())).unwrap();
            fs::copy(&file, scratch.path().join(&file)).unwrap();
        }
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        for (file, contents) in blocks.filter_map(|(heading, contents)| Some((heading.split_once(' ')?.1, contents))) {
            fs::create_dir_all(scratch.path().join(file).parent().unwrap()).unwrap();
            fs::write(scratch.path().join(file), contents).unwrap();
        }
        for command in commands(&text) {
            let status = command.split_once("# exits ").map_or(0, |(_, status)| status.trim().parse().unwrap());
            let mut shell = Command::new("sh");
            shell.args(["-c", &command]).current_dir(scratch.path()).stdin(Stdio::null());
            let run = shell.env("PATH", &search_path).env("HOME", scratch.path()).output().unwrap();
            count += 1;
            if run.status.code() != Some(status) {
                faults.push(format!(
                    "{}: `{command}`: {}\n{}",
                    page.display(),
                    run.status,
                    String::from_utf8_lossy(&run.stderr)
                ));
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = lines(page).filter(|(language, line)| language.is_none() && line.starts_with('#'));
    let slug = |(_, line): (_, &str)| {
        let kept = line.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let slugs: Vec<String> = headings.map(slug).collect();
    let numbered =
        |(position, slug): (usize, &String)| match slugs[..position].iter().filter(|old| *old == slug).count() {
            0 => slug.clone(),
            earlier => format!("{slug}-{earlier}"),
        };
    slugs.iter().enumerate().map(numbered).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut broken, mut known) = (Vec::new(), std::collections::HashMap::new());
    for (page, text) in pages() {
        let prose = lines(&text).filter(|(language, _)| language.is_none()).map(|(_, line)| line);
        let outside_code = prose.flat_map(|line| line.split('`').step_by(2));
        let links = outside_code.flat_map(|part| part.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let headings = known
                .entry(target.clone())
                .or_insert_with(|| anchors(&fs::read_to_string(&target).unwrap_or_default()));
            if !target.exists() || !anchor.is_empty() && !headings.iter().any(|heading| heading == anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_reference_is_fresh() {
    let folder = tempfile::tempdir().unwrap();
    nugara(&["reference", folder.path().to_str().unwrap()]).ok();
    let read = |folder: &Path| {
        let pages = files_under(folder).into_iter();
        let pages = pages
            .map(|page| (page.file_name().unwrap().to_owned(), fs::read_to_string(page).unwrap().replace('\r', "")));
        pages.collect::<std::collections::BTreeMap<_, _>>()
    };
    assert!(read(folder.path()) == read(Path::new("docs/reference")), "run `cargo run -- reference docs/reference`");
}

#[test]
fn the_reference_does_not_replace_an_authors_own_page() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("README.md"), "mine").unwrap();
    assert!(nugara(&["reference", folder.path().to_str().unwrap()]).failure(2).contains("in the way"));
    assert_eq!(fs::read_to_string(folder.path().join("README.md")).unwrap(), "mine");
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(nugara(&["completions", shell]).ok().contains("ruleset"), "{shell}");
    }
    assert!(nugara(&["man"]).ok().contains(".TH nugara 1"));
    let folder = tempfile::tempdir().unwrap();
    nugara(&["man", folder.path().to_str().unwrap()]).ok();
    assert!(fs::read_to_string(folder.path().join("nugara-fmt.1")).unwrap().contains(r"\-\-check"));
}
