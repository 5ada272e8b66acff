//! Finds the other implementations, and installs them on request.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, io};

use anyhow::{Context, Result, ensure};

use crate::contender::{Contender, JITSONNET};
use crate::options::Options;

pub struct Peer {
    pub program: PathBuf,
    /// A wrapper of go-jsonnet's Python binding, which reports its time without Python's start-up.
    pub times_itself: bool,
}

pub struct Peers(BTreeMap<Contender, Peer>);

impl Peers {
    /// Looks on PATH, then in `root/bin`.
    pub fn find(root: &Path, options: &Options) -> Result<Self> {
        let mut folders: Vec<_> =
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.push(root.join("bin"));

        let mut peers = BTreeMap::new();
        for contender in Contender::PEERS {
            let name = contender.name();
            let wanted = !options.skipped.contains(&contender);
            let mut program = locate(contender, &folders);
            if program.is_none() && wanted && options.install_peers {
                eprintln!("installing {name} in {}", root.display());
                install(contender, root).with_context(|| format!("cannot install {name}"))?;
                program = locate(contender, &folders);
            }
            if let Some(program) = program {
                let times_itself =
                    ask(&program, "--help").is_some_and(|help| help.contains("--seconds"));
                peers.insert(contender, Peer { program, times_itself });
            } else if wanted {
                eprintln!("{name} is left out: put it on PATH or pass --install-peers");
            }
        }
        Ok(Self(peers))
    }

    pub fn get(&self, contender: Contender) -> Option<&Peer> {
        self.0.get(&contender)
    }

    pub fn versions(&self) -> BTreeMap<&'static str, Option<String>> {
        self.0
            .iter()
            .map(|(contender, peer)| (contender.name(), peer.program.as_path()))
            .chain([("jitsonnet", Path::new(JITSONNET))])
            .map(|(name, program)| (name, version(name, program)))
            .collect()
    }
}

fn locate(contender: Contender, folders: &[PathBuf]) -> Option<PathBuf> {
    let named = |name: &'static str| {
        folders
            .iter()
            .filter_map(move |folder| path::absolute(folder.join(name)).ok())
            .filter(|path| path.is_file())
    };
    // go-jsonnet's own command shares its name with the C++ implementation's.
    let is_go = |path: &PathBuf| {
        contender == Contender::GoJsonnet
            && ask(path, "--version").is_some_and(|text| text.contains("Go implementation"))
    };
    named("jsonnet").filter(is_go).chain(named(contender.name())).next()
}

fn ask(program: &Path, flag: &str) -> Option<String> {
    let output = Command::new(program).arg(flag).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
}

fn version(name: &str, program: &Path) -> Option<String> {
    let text = ask(program, "--version")?;
    Some(text.lines().next()?.trim_start_matches(name).trim().into())
}

fn install(contender: Contender, root: &Path) -> Result<()> {
    match contender {
        Contender::Jrsonnet => {
            install_crate(root, &["jrsonnet@0.5.0-pre98", "--features", "mimalloc"])
        }
        Contender::Rsjsonnet => install_crate(root, &["rsjsonnet@0.5.1"]),
        _ => install_go_jsonnet(root),
    }
}

fn install_crate(root: &Path, arguments: &[&str]) -> Result<()> {
    succeed(
        Command::new(env!("CARGO"))
            .args(["install", "--root"])
            .arg(root)
            .args(arguments)
            // A published crate loses its workspace's release profile, so give it the best one.
            .env("CARGO_PROFILE_RELEASE_LTO", "fat")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1")
            .env("CARGO_PROFILE_RELEASE_PANIC", "abort"),
    )
}

fn install_go_jsonnet(root: &Path) -> Result<()> {
    let venv = root.join("venv");
    succeed(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
    succeed(Command::new(venv.join("bin/python")).args([
        "-m",
        "pip",
        "install",
        "gojsonnet==0.22.0",
    ]))?;
    fs::write(root.join("go_jsonnet.py"), include_str!("go_jsonnet.py"))?;

    // A shell script, because a `#!` line cannot name a path that has spaces.
    let script = r#"#!/bin/sh
root=${0%/*}/..
exec "$root/venv/bin/python" -I "$root/go_jsonnet.py" "$@"
"#;
    let program = root.join("bin/go-jsonnet");
    fs::create_dir_all(root.join("bin"))?;
    fs::write(&program, script)?;
    Ok(fs::set_permissions(program, Permissions::from_mode(0o755))?)
}

/// Keeps stdout for the tables.
fn succeed(command: &mut Command) -> Result<()> {
    let status = command
        .stdout(io::stderr())
        .status()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
