//! Names this build of the compiler, so that its cache is never shared with another.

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

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    // A packaged crate lacks its siblings' sources, but it pins their exact version.
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for input in ["src", "../src", "../syntax/src", "../../runtime/src", "../../stdlib/src"] {
        if Path::new(input).exists() {
            println!("cargo::rerun-if-changed={input}");
            hash_tree(Path::new(input), &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=JITSONNET_BUILD={:016x}", hasher.finish());
    Ok(())
}
