//! `nugara reference`

use std::fs;
use std::path::PathBuf;

use clap::{Args, CommandFactory};

use super::destination::Destination;
use super::{Cli, Failure, Outcome};
use crate::concepts;
use crate::ide::manual::{Page, pages};

/// Write the reference of ludemes, standard defines, commands and concepts as Markdown
#[derive(Args)]
pub struct Reference {
    /// The folder for the pages. Of the files that are already there, only earlier such pages are replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Reference {
    pub fn run(self) -> Outcome {
        let unwritable = |error| Failure::WrongCall(format!("cannot write to {}: {error}", self.folder.display()));
        let pages = pages().into_iter().chain([commands(), concepts()]);
        let pages: Vec<_> = pages.map(|page| (self.folder.join(format!("{}.md", page.name)), page.text)).collect();
        let is_page = |path: &PathBuf| fs::read(path).is_ok_and(|old| old.is_empty() || Page::is_generated(&old));
        let is_foreign = |path: &PathBuf| path.exists() && !(path.is_file() && is_page(path));
        if let Some((path, _)) = pages.iter().find(|(path, _)| is_foreign(path)) {
            return Err(Failure::WrongCall(format!(
                "{} is not a page of the reference, and is in the way",
                path.display()
            )));
        }
        fs::create_dir_all(&self.folder).map_err(unwritable)?;
        pages.iter().try_for_each(|(path, text)| Destination::replace(path, text.as_bytes()))
    }
}

fn commands() -> Page {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (mut table, mut sections) = (String::from("| Command | What it does |\n| --- | --- |\n"), String::new());
    for command in cli.get_subcommands_mut().filter(|command| !command.is_hide_set()) {
        let (name, about) = (command.get_name().to_owned(), command.get_about().cloned().unwrap_or_default());
        let help = command.render_help().to_string();
        table += &format!("| [`{name}`](#{name}) | {about} |\n");
        sections += &format!(
            "\n## {name}\n\n```text\n{}\n```\n",
            help.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
        );
    }
    Page::new("commands", "Commands", &(table + &sections))
}

fn concepts() -> Page {
    let mut text = String::from("What `info`, `list --concept` and `similar` [know about a game](../catalogue.md).\n");
    for group in concepts::GROUPS {
        let (initial, rest) = group.name.split_at(1);
        text += &format!("\n## {}{rest}\n\n| Concept | Meaning |\n| --- | --- |\n", initial.to_uppercase());
        text.extend(group.concepts.iter().map(|concept| format!("| `{}` | {} |\n", concept.name, concept.meaning)));
    }
    Page::new("concepts", "Concepts", &text)
}
