//! The games and the page are embedded, so adding one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=games");
    println!("cargo::rerun-if-changed=web/page");
}
