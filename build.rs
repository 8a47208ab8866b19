//! The games are embedded, so adding one must rebuild the crate.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
