//! A damaged cache gives the right answer, and so does the cache that this leaves behind.
//!
//! Checksums are not forged: whoever can do that can put any machine code in the cache.
#![no_main]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jitsonnet::Compiler;
use jitsonnet_fuzz::{Files, limited};

/// The name and contents of each file in a sound cache.
static ENTRIES: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let root = tempfile::tempdir().unwrap();
    run(root.path());
    let folder = root.path().read_dir().unwrap().next().unwrap().unwrap().path();
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut entries: Vec<_> = paths
        .map(|path| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(&path).unwrap()))
        .collect();
    entries.sort();
    assert!(entries.len() >= 4, "the modules, their index, the machine code and the ledger");
    entries
});

/// Whatever the umask, since the cache ignores all that others can write to.
fn make_private(path: &Path) {
    fs::set_permissions(path, fs::Permissions::from_mode(0o700)).unwrap();
}

fn run(root: &Path) {
    make_private(root);
    let files = Files(|path: &str| match path {
        "main" => "(import 'library')(20)".into(),
        _ => "function(n) n * 2 + 2".into(),
    });
    let program = Compiler::new().importer(files).cache(root).file("main").unwrap();
    assert_eq!(limited(&program).compile_after(0).to_json().unwrap(), "42\n");
    program.flush_cache();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut entries: Vec<_> = ENTRIES.iter().map(|(_, contents)| Some(contents.clone())).collect();
    for (index, &[entry, kind, low, high, byte]) in bytes.as_chunks().0.iter().take(8).enumerate() {
        let entry = &mut entries[usize::from(entry) % ENTRIES.len()];
        let Some(contents) = entry else { continue };
        let at = usize::from(u16::from_le_bytes([low, high])) % (contents.len() + 1);
        match kind % 8 {
            0 => contents.iter_mut().skip(at).take(1).for_each(|old| *old ^= byte),
            1 => contents.truncate(at),
            2 => contents[at..].fill(byte),
            // Whole words, to get past the check of the length.
            3 => _ = contents.splice(at..at, [byte; 8]),
            4 => contents.rotate_left(at),
            5 => *contents = ENTRIES[usize::from(byte) % ENTRIES.len()].1.clone(),
            6 => *contents = bytes[(index + 1) * 5..].to_vec(),
            _ => *entry = None,
        }
    }
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(ENTRIES[0].0.parent().unwrap());
    fs::create_dir(&folder).unwrap();
    make_private(&folder);
    for ((name, _), contents) in ENTRIES.iter().zip(entries) {
        if let Some(contents) = contents {
            fs::write(root.path().join(name), contents).unwrap();
            make_private(&root.path().join(name));
        }
    }
    run(root.path());
    run(root.path());
});
