//! What the command does differently on macOS.
#![cfg(target_os = "macos")]

use std::process::Command;

#[test]
fn a_build_asks_for_a_linux_target() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.jsonnet"), "1").unwrap();
    for (flags, message) in
        [("--small", "makes only Linux executables"), ("--target=x86_64-linux", "needs --small")]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jitsonnet"));
        command.current_dir(&folder).args(["build", "--no-cache", "main.jsonnet", flags]);
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn cached_machine_code_runs() {
    let cache = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jitsonnet"));
        command.env("JITSONNET_CACHE_DIR", cache.path().join("cache"));
        command.env("JITSONNET_COMPILE_AFTER", "0");
        let output = command.args(["-e", "[x + x for x in ['a']][0]"]).output().unwrap();
        assert_eq!((&*output.stdout, &*output.stderr), (&b"\"aa\"\n"[..], &b""[..]));
    }
}
