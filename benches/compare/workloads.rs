//! Whole projects. Each is a folder with a file `args` (jsonnet arguments separated by
//! spaces, without quoting) and optionally `expected.json` (go-jsonnet's output).

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::case::Case;

pub fn cases(collections: &[PathBuf]) -> Result<Vec<Case>> {
    let mut folders = Vec::new();
    for collection in collections {
        let found = subfolders(collection)
            .with_context(|| format!("cannot read workloads in {}", collection.display()))?;
        folders.extend(found);
    }
    if folders.is_empty() {
        eprintln!("real projects are left out: pass --workloads");
    }
    folders
        .iter()
        .map(|folder| load(folder).with_context(|| format!("cannot use {}/args", folder.display())))
        .collect()
}

fn subfolders(collection: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(collection.canonicalize()?)? {
        let folder = entry?.path();
        if folder.join("args").is_file() {
            folders.push(folder);
        }
    }
    ensure!(!folders.is_empty(), "no subfolder has a file `args`");
    folders.sort();
    Ok(folders)
}

pub fn load(folder: &Path) -> Result<Case> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let mut case = Case::new(&name, folder, "");
    case.expected = Some(folder.join("expected.json")).filter(|path| path.is_file());

    let line = fs::read_to_string(folder.join("args"))?;
    let mut words = line.split_whitespace().map(String::from);
    while let Some(word) = words.next() {
        let mut value = || words.next().with_context(|| format!("{word} needs a value"));
        if matches!(word.as_str(), "-J" | "--jpath") {
            case.library_paths.push(value()?);
        } else if let Some(path) = word.strip_prefix("-J").or(word.strip_prefix("--jpath=")) {
            case.library_paths.push(path.into());
        } else if takes_value(&word) {
            case.flags.extend([word.clone(), value()?]);
        } else if word.starts_with('-') {
            ensure!(
                !redirects(&word),
                "{word} is not supported: a workload is a file that prints to stdout"
            );
            case.flags.push(word);
        } else {
            ensure!(case.source.is_empty(), "more than one entry file");
            case.source = word;
        }
    }
    ensure!(!case.source.is_empty(), "no entry file");
    Ok(case)
}

fn takes_value(flag: &str) -> bool {
    let binding = (flag.starts_with("--ext-") || flag.starts_with("--tla-")) && !flag.contains('=');
    binding || matches!(flag, "-V" | "-A" | "-s" | "-t" | "--max-stack" | "--max-trace")
}

fn redirects(flag: &str) -> bool {
    ["-e", "-m", "-o", "--exec", "--multi", "--output-file"]
        .iter()
        .any(|name| flag.starts_with(name))
}
