//! The defines that every description may call. They are indexed without parsing, and parsed when called.
//!
//! What several of them have in common is written once, as a *helper*. Only the body of a standard define can call a
//! helper: any string that equals a define's name is a call, so a new public name could break a description.

use std::sync::LazyLock;

use tiny_sort::stable::sort_by_key;

/// Each file starts with a line that names its topic. Blank lines separate the defines, and each define follows
/// its comment, which ends with an example or begins with [`HELPER`].
const FILES: [&str; 7] = [
    include_str!("../../games/defines/boards.def"),
    include_str!("../../games/defines/tracks.def"),
    include_str!("../../games/defines/pieces.def"),
    include_str!("../../games/defines/questions.def"),
    include_str!("../../games/defines/moves.def"),
    include_str!("../../games/defines/hops.def"),
    include_str!("../../games/defines/endings.def"),
];
const EXAMPLE: &str = "// Example: ";
const HELPER: &str = "// Helper: ";

static INDEX: LazyLock<Index> = LazyLock::new(|| Index::of(&FILES));

/// A define that ships with Nugara.
#[derive(Clone, Copy, Debug)]
pub struct StandardDefine {
    pub name: &'static str,
    /// A heading that it shares with related defines.
    pub topic: &'static str,
    /// A call of it.
    pub example: &'static str,
    /// The whole `(define …)`.
    pub source: &'static str,
    comment: &'static str,
}

impl StandardDefine {
    /// What it does and what its parameters are.
    pub fn doc(&self) -> String {
        self.comment.lines().map(|line| line.trim_start_matches("// ")).collect::<Vec<_>>().join(" ")
    }

    /// Its source under its comment, as in its file.
    pub(crate) fn with_comment(&self) -> String {
        format!("{}{}", self.comment, self.source.trim_end())
    }

    /// The helpers that it calls, directly or through one another, each once.
    pub(crate) fn helpers(&self) -> Vec<&'static Self> {
        let mut found: Vec<&Self> = Vec::new();
        let (mut caller, mut searched) = (Some(self), 0);
        while let Some(define) = caller {
            for helper in define.source.split('"').filter_map(standard_helper) {
                if found.iter().all(|known| known.name != helper.name) {
                    found.push(helper);
                }
            }
            caller = found.get(searched).copied();
            searched += 1;
        }
        found
    }
}

/// Both lists are in order of name.
#[derive(Default)]
struct Index {
    public: Vec<StandardDefine>,
    /// These have no example.
    helpers: Vec<StandardDefine>,
}

impl Index {
    fn of(files: &[&str]) -> Self {
        let mut index = Self::default();
        for file in files {
            // A checkout may have CRLF line endings. The index lasts as long as the program, so its text may too.
            let file: &'static str = file.replace("\r\n", "\n").leak();
            let topic = file.lines().next().unwrap_or_default().trim_start_matches("// ");
            for define in file.split("\n\n").filter_map(|entry| read_entry(entry, topic)) {
                let list = if define.comment.starts_with(HELPER) { &mut index.helpers } else { &mut index.public };
                list.push(define);
            }
        }
        sort_by_key(&mut index.public, |define| define.name);
        sort_by_key(&mut index.helpers, |define| define.name);
        index
    }
}

fn read_entry(entry: &'static str, topic: &'static str) -> Option<StandardDefine> {
    let (above, source) = entry.split_at(entry.find("\n(define ")? + 1);
    let (comment, example) = above.split_once(EXAMPLE).unwrap_or((above, ""));
    Some(StandardDefine { name: source.split('"').nth(1)?, topic, example: example.trim_end(), source, comment })
}

fn find(defines: &'static [StandardDefine], name: &str) -> Option<&'static StandardDefine> {
    defines.binary_search_by_key(&name, |define| define.name).ok().map(|index| &defines[index])
}

/// Every standard define, in order of name.
pub fn standard_defines() -> &'static [StandardDefine] {
    &INDEX.public
}

pub fn standard_define(name: &str) -> Option<&'static StandardDefine> {
    find(standard_defines(), name)
}

/// Every helper, in order of name.
pub(crate) fn standard_helpers() -> &'static [StandardDefine] {
    &INDEX.helpers
}

pub(crate) fn standard_helper(name: &str) -> Option<&'static StandardDefine> {
    find(standard_helpers(), name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn everything(index: &Index) -> Vec<String> {
        index.public.iter().chain(&index.helpers).map(|define| format!("{define:?}")).collect()
    }

    #[test]
    fn a_crlf_checkout_is_indexed_as_an_lf_one() {
        let with = |ending| {
            let files = FILES.map(|file| file.lines().flat_map(|line| [line, ending]).collect::<String>());
            everything(&Index::of(&files.each_ref().map(String::as_str)))
        };
        assert_eq!(with("\r\n"), with("\n"));
        assert_eq!(with("\r\n").len(), FILES.concat().matches("(define ").count());
    }

    #[test]
    fn each_helper_has_a_name_of_its_own_and_several_calls() {
        let text = FILES.concat();
        for helper in standard_helpers() {
            assert_eq!(text.matches(&format!("(define \"{}\"", helper.name)).count(), 1, "{}", helper.name);
            assert!(text.matches(&format!("(\"{}\"", helper.name)).count() > 1, "{}", helper.name);
        }
    }

    #[test]
    fn helpers_are_followed_through_one_another() {
        let helpers = standard_define("HopDiagonalSequenceCapture").unwrap().helpers();
        let names: Vec<&str> = helpers.iter().map(|helper| helper.name).collect();
        assert_eq!(names, ["FirstHop", "OverHurdle", "OnwardHop", "IsUnhoppedEnemyAt"]);
    }
}
