//! Replays each `.transcript` in a copy of its folder.
//!
//! A line that starts with `$ ` is a shell command. The lines up to the next one are what it prints on
//! both streams, and then `[exit N]` unless it succeeds. `UPDATE_TESTDATA=1` rewrites them.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

fn replay(binary: &str, transcript: &Path) -> Result<(), Failed> {
    let (folder, root) = (transcript.parent().unwrap(), tempfile::tempdir()?);
    let project = root.path().join("project");
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let copy = project.join(entry.path().strip_prefix(folder)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir(copy)?,
            false => _ = fs::copy(entry.path(), copy)?,
        }
    }
    let binaries = Path::new(binary).parent().unwrap();
    let expected = fs::read_to_string(transcript)?;
    let mut seen = String::new();
    for command in expected.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let output = Command::new("/bin/sh")
            .args(["-c", &format!("exec 2>&1; {command}")])
            .current_dir(&project)
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", format!("{}:{}", binaries.display(), env::var("PATH")?))
            .env("JITSONNET_CACHE_DIR", root.path().join("cache"))
            .output()?;
        seen += &format!("$ {command}\n{}", String::from_utf8(output.stdout)?);
        if !output.status.success() {
            seen += &format!("[exit {}]\n", output.status.code().ok_or("a signal ended it")?);
        }
        seen.push('\n');
    }
    seen.pop();
    if env::var_os("UPDATE_TESTDATA").is_some() {
        return Ok(fs::write(transcript, seen)?);
    }
    match !seen.is_empty() && seen == expected {
        true => Ok(()),
        false => Err(format!("want:\n{expected}\ngot:\n{seen}").into()),
    }
}

/// `is_chosen` gets each path below `root`.
pub fn all(binary: &'static str, root: &Path, is_chosen: fn(&Path) -> bool) -> ExitCode {
    let files = WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
    let trials = files
        .map(walkdir::DirEntry::into_path)
        .filter(|file| file.extension().is_some_and(|extension| extension == "transcript"))
        .filter(|file| is_chosen(file.strip_prefix(root).unwrap()))
        .map(|file| {
            let name = file.strip_prefix(root).unwrap().display().to_string();
            Trial::test(name, move || replay(binary, &file))
        });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
