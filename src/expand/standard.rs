//! The defines that every description may call. They are indexed without parsing, and parsed when called.

use std::sync::LazyLock;

/// Each file starts with a line that names its topic. Blank lines separate the defines, and each define follows
/// its comment, whose last line is an example.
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

static DEFINES: LazyLock<Vec<StandardDefine>> = LazyLock::new(|| {
    let mut defines: Vec<StandardDefine> = FILES.into_iter().flat_map(index).collect();
    defines.sort_unstable_by_key(|define| define.name);
    defines
});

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
}

fn index(file: &'static str) -> impl Iterator<Item = StandardDefine> {
    let topic = file.lines().next().unwrap_or_default().trim_start_matches("// ");
    file.split("\n\n").filter_map(move |entry| {
        let (comment, rest) = entry.split_once(EXAMPLE)?;
        let (example, source) = rest.split_once('\n')?;
        Some(StandardDefine { name: source.split('"').nth(1)?, topic, example, source, comment })
    })
}

/// Every standard define, in order of name.
pub fn standard_defines() -> &'static [StandardDefine] {
    &DEFINES
}

pub fn standard_define(name: &str) -> Option<&'static StandardDefine> {
    DEFINES.binary_search_by_key(&name, |define| define.name).ok().map(|index| &DEFINES[index])
}
