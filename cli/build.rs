//! Sets how the executable is linked.
//!
//! Loading the executable is a large share of a short run, and these flags only shorten it. They are
//! given here because `cargo install` reads no settings of the project.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// At a fixed address, a hundred pages of tables need no relocating.
const FIXED_ADDRESS: &str = "-no-pie";
/// With the unwinder linked in, libgcc_s is not loaded.
const OWN_UNWINDER: &str = "-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state";

/// Each library that Rust links dynamically, and the archives that can stand in for it.
const ARCHIVES: [(&str, &[&str]); 7] = [
    ("c", &["c", "gcc_eh", "gcc"]),
    ("gcc_s", &["gcc_eh", "gcc"]),
    ("m", &["m"]),
    ("dl", &["dl"]),
    ("rt", &["rt"]),
    ("util", &["util"]),
    ("pthread", &["pthread"]),
];

fn linker() -> String {
    env::var("RUSTC_LINKER").unwrap_or_else(|_| "cc".to_owned())
}

fn find_archive(name: &str) -> Option<String> {
    let answer =
        Command::new(linker()).arg(format!("-print-file-name=lib{name}.a")).output().ok()?;
    let path = String::from_utf8(answer.stdout).ok()?;
    path.starts_with('/').then(|| format!("\"{}\"", path.trim_end()))
}

/// Flags for an executable that needs no loader, if the system has the archives.
///
/// Only a flag for the whole build tells Rust to ask for archives. So the linker is first sent to a
/// folder in which each library is a script that names them.
fn static_flags(scratch: &Path) -> Option<Vec<String>> {
    for (library, archives) in ARCHIVES {
        let paths = archives.iter().map(|name| find_archive(name)).collect::<Option<Vec<_>>>()?;
        let script = format!("GROUP({})\n", paths.join(" "));
        fs::write(scratch.join(format!("lib{library}.a")), script).ok()?;
    }
    Some(vec![FIXED_ADDRESS.into(), "-static".into(), format!("-L{}", scratch.to_str()?)])
}

/// Whether a small program with a thread links with `flags`, and then runs.
fn works(flags: &[String], scratch: &Path) -> bool {
    let (source, program) = (scratch.join("probe.rs"), scratch.join("probe"));
    let inherited = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let mut compile = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    compile.arg(&source).arg("-o").arg(&program);
    compile.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    compile.args(inherited.split('\x1f').filter(|flag| !flag.is_empty()));
    compile.args(flags.iter().map(|flag| format!("-Clink-arg={flag}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|end| end.status.success());
    fs::write(&source, "fn main() { std::thread::spawn(|| ()).join().unwrap() }").is_ok()
        && succeeds(&mut compile)
        && succeeds(&mut Command::new(program))
}

fn main() {
    println!("cargo::rerun-if-env-changed=JITSONNET_LINK");
    let is_target = |variable| env::var(variable).is_ok_and(|it| it == "x86_64-unknown-linux-gnu");
    if !is_target("TARGET") {
        return;
    }
    let scratch = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let may_be_static = is_target("HOST") && env::var("JITSONNET_LINK").as_deref() != Ok("dynamic");
    let flags = (may_be_static.then(|| static_flags(&scratch)).flatten())
        .filter(|flags| works(flags, &scratch))
        .unwrap_or_else(|| vec![FIXED_ADDRESS.into(), OWN_UNWINDER.into()]);
    for flag in flags {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}
