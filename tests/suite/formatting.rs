//! `nugara fmt`

use std::fs;

use crate::program::{Saved, nugara, nugara_with_input};

const UNTIDY: &str = "(define   \"Né\"\n\t(a  b))   // kept\n";
const TIDY: &str = "(define \"Né\" (a b)) // kept\n";

#[test]
fn standard_input_goes_to_standard_output() {
    assert_eq!(nugara_with_input(&["fmt", "-"], UNTIDY).ok(), TIDY);
    assert_eq!(nugara_with_input(&["fmt", "--check", "-"], TIDY).ok(), "");
}

#[test]
fn check_names_the_file_and_changes_nothing() {
    let file = Saved::new(UNTIDY);
    let run = nugara(&["fmt", "--check", file.path()]);
    assert_eq!((run.status, run.out.trim_end()), (1, file.path()));
    assert_eq!(fs::read_to_string(file.path()).unwrap(), UNTIDY);
}

#[test]
fn a_file_with_a_syntax_error_is_untouched_and_the_others_are_formatted() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.lud", "(a  (b)\n", "(a  (b)\n"),
        ("b.lud", UNTIDY, TIDY),
        ("c.def", UNTIDY, TIDY),
        ("d.txt", UNTIDY, UNTIDY),
    ];
    files.iter().for_each(|(name, before, _)| fs::write(folder.path().join(name), before).unwrap());
    assert!(nugara(&["fmt", folder.path().to_str().unwrap()]).failure(1).contains("a.lud"));
    for (name, _, after) in files {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), after);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());
}

#[test]
fn a_file_keeps_its_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|latin| latin as u8).collect(),
    ];
    for encode in encodings {
        let file = Saved::new(encode(UNTIDY));
        nugara(&["fmt", file.path()]).ok();
        assert_eq!(fs::read(file.path()).unwrap(), encode(TIDY));
    }
}

#[test]
fn bytes_that_would_be_lost_are_refused() {
    let bytes = b"\xef\xbb\xbf(a  \"\xff\")";
    let file = Saved::new(bytes);
    assert!(nugara(&["fmt", file.path()]).failure(2).contains("would be lost"));
    assert_eq!(fs::read(file.path()).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (file, folder) = (Saved::new(UNTIDY), tempfile::tempdir().unwrap());
    let link = folder.path().join("link.lud");
    symlink(file.path(), &link).unwrap();

    fs::set_permissions(file.path(), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(nugara(&["fmt", link.to_str().unwrap()]).failure(2).contains("read-only"));
    fs::set_permissions(file.path(), PermissionsExt::from_mode(0o664)).unwrap();
    nugara(&["fmt", link.to_str().unwrap()]).ok();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(file.path()).unwrap(), TIDY);
    assert_eq!(fs::metadata(file.path()).unwrap().permissions().mode() & 0o777, 0o664);
}
