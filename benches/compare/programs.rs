//! Single-file cases.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::case::Case;
use crate::options::Options;

/// The programs of `sizes.tsv`, each a `function(n)`.
pub fn sized(folder: &Path, scratch: &Path) -> Result<Vec<Case>> {
    let sizes = fs::read_to_string(folder.join("sizes.tsv")).context("cannot read sizes.tsv")?;
    let mut cases = Vec::new();
    for line in sizes.lines().skip(1) {
        let [name, size, scales, value] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("sizes.tsv needs four columns: {line}");
        };
        let context = || format!("bad line in sizes.tsv: {line}");
        let value = serde_json::from_str(value).with_context(context)?;
        cases.push(Case {
            size: Some(size.parse().with_context(context)?),
            scales: scales == "yes",
            expected: Some(write_expected(scratch, name, &value)?),
            ..Case::new(name, folder, &format!("{name}.jsonnet"))
        });
    }
    Ok(cases)
}

pub fn all_in(folder: &Path) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in fs::read_dir(folder)? {
        let file = entry?.file_name();
        let file = file.to_string_lossy();
        if let Some(name) = file.strip_suffix(".jsonnet") {
            cases.push(Case::new(name, folder, &file));
        }
    }
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(cases)
}

/// The programs in `folder`, which jitsonnet runs with the library of `--std`.
pub fn under_std(folder: &Path, options: &Options) -> Result<Vec<Case>> {
    let Some(library) = &options.std else {
        eprintln!("custom-std is left out: pass --std");
        return Ok(Vec::new());
    };
    Ok(all_in(folder)?
        .into_iter()
        .map(|case| Case { std: Some(library.clone()), ..case })
        .collect())
}

pub fn one_line(scratch: &Path) -> Result<Vec<Case>> {
    let code = "{ name: 'web', replicas: 1 + 2, host: '%s.example.com' % self.name }";
    let value = json!({ "host": "web.example.com", "name": "web", "replicas": 3 });
    Ok(vec![Case {
        inline: true,
        expected: Some(write_expected(scratch, "one_line", &value)?),
        ..Case::new("one_line", scratch, code)
    }])
}

/// Gives go-jsonnet's bytes, provided that `value` has no fraction and no empty collection.
pub fn write_expected(scratch: &Path, name: &str, value: &Value) -> Result<PathBuf> {
    let path = scratch.join(format!("{name}.expected"));
    let mut file = File::create(&path)?;
    value.serialize(&mut Serializer::with_formatter(
        &mut file,
        PrettyFormatter::with_indent(b"   "),
    ))?;
    writeln!(file)?;
    Ok(path)
}
