//! Names this build of the compiler, so that it never shares a cache or a runtime with another.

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
    let compiler = ["src", "../src", "../syntax/src"];
    let runtime = ["../../runtime/src", "../../stdlib/src", "../../cli/launcher/src"];
    for input in compiler.into_iter().chain(runtime) {
        if Path::new(input).exists() {
            println!("cargo::rerun-if-changed={input}");
            hash_tree(Path::new(input), &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=JITSONNET_BUILD={:016x}", hasher.finish());
    Ok(())
}
