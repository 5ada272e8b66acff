//! Names this build of the compiler, so that its cache is never shared with another, and sets
//! how the executable is linked.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> std::io::Result<()> {
    if path.is_file() {
        (path, std::fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let mut entries =
        path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}

/// Loading the executable is a large share of a short run. These flags only shorten it.
fn speed_up_loading() {
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        // At a fixed address, a hundred pages of tables need no relocating.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, libgcc_s is not loaded.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    speed_up_loading();
    let mut hasher = DefaultHasher::new();
    // A packaged crate lacks its siblings' sources, but it pins their exact version.
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for input in ["compiler/src", "compiler/syntax/src", "runtime/src", "stdlib/src"] {
        if Path::new(input).exists() {
            println!("cargo::rerun-if-changed={input}");
            hash_tree(Path::new(input), &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=JITSONNET_BUILD={:016x}", hasher.finish());
    Ok(())
}
