//! A module uses only those that `src/lib.rs` declares before it.

use std::fs;
use std::path::Path;

use crate::documentation::files_under;

#[test]
fn modules_import_only_from_earlier_ones() {
    let library = fs::read_to_string("src/lib.rs").unwrap();
    let declared =
        library.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<&str> = declared.collect();
    let mut faults = Vec::new();
    for (place, module) in modules.iter().enumerate() {
        let folder = Path::new("src").join(module);
        let files = if folder.is_dir() { files_under(folder) } else { vec![folder.with_extension("rs")] };
        for file in files.iter().filter(|file| file.file_stem().is_some_and(|stem| stem != "tests")) {
            let text = fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let used = modules[place + 1..].iter().filter(|later| code.contains(&format!("crate::{later}::")));
            faults.extend(used.map(|later| format!("{} uses {later}", file.display())));
        }
    }
    assert!(modules.len() > 10 && faults.is_empty(), "{faults:#?}");
}
