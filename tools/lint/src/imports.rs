//! Finds what a file imports, and reports what is missing.

use std::path::{Path, PathBuf};

use jitsonnet_launcher::flags::Natives;
use jitsonnet_launcher::imports::locate;
use jitsonnet_runtime::SpecialImport;
use jitsonnet_stdlib::natives::imports as special;
use jitsonnet_syntax::ast::ImportKind;
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::faults::{Faults, Rule, shown};
use crate::outline::Import;
use crate::reading::is_within_reach;

#[derive(Clone)]
enum Target {
    Code(PathBuf),
    /// It is there, but there is no code to look into.
    Opaque,
    Folder(PathBuf),
    Missing,
}

/// For each of the `imports` of the file `from`, the code that it leads to.
pub fn find(
    from: &str,
    imports: &[Import],
    settings: &Settings,
    faults: &mut Faults,
) -> Vec<Option<PathBuf>> {
    let mut targets = FxHashMap::default();
    let mut find_one = |import: &'_ Import| {
        let (path, is_code) = (&*import.path, import.kind == ImportKind::Code);
        let target = targets
            .entry((import.path.clone(), is_code))
            .or_insert_with(|| target(from, path, is_code, settings));
        match target {
            Target::Code(file) => return Some(file.clone()),
            Target::Opaque => {}
            Target::Folder(folder) => faults.add(Rule::MissingImport, import.span, || {
                let message = format!("{} is a folder", shown(&folder.to_string_lossy()));
                (message, "import one of the files in it".to_owned())
            }),
            Target::Missing => faults.add(Rule::MissingImport, import.span, || {
                (format!("cannot find {}", shown(path)), next_step(from, path))
            }),
        }
        None
    };
    imports.iter().map(&mut find_one).collect()
}

fn target(from: &str, path: &str, is_code: bool, settings: &Settings) -> Target {
    let is_tankas = matches!(special::tanka(path), Some(SpecialImport::Supplied(_)));
    if is_tankas
        && is_code
        && (settings.natives == Some(Natives::Tanka)
            || jitsonnet_tanka::is_in_project(from.as_ref()))
    {
        return Target::Opaque;
    }
    let is_kubecfgs = !is_tankas && special::kubecfg(path).is_some();
    match locate(from, path, &settings.search_paths) {
        Some(place) if place.is_dir() => Target::Folder(place),
        Some(place) if is_code && is_within_reach(&place) => Target::Code(place),
        Some(_) => Target::Opaque,
        None if is_kubecfgs && settings.natives == Some(Natives::Kubecfg) => Target::Opaque,
        None => Target::Missing,
    }
}

fn next_step(from: &str, path: &str) -> String {
    let usual = "correct the path, or name its library's folder with -J";
    if let Some(folder) = likely_library(from, path) {
        return format!("pass -J with {}, which has it", shown(&folder.to_string_lossy()));
    }
    match (special::tanka(path), special::kubecfg(path)) {
        (Some(SpecialImport::Supplied(_)), _) => {
            format!("for Tanka, pass --natives tanka; or {usual}")
        }
        (_, Some(_)) => format!("for kubecfg, pass --natives kubecfg; or {usual}"),
        _ => usual.to_owned(),
    }
}

/// A folder around `from` in which jsonnet-bundler or Tanka would have put `path`.
fn likely_library(from: &str, path: &str) -> Option<PathBuf> {
    let working_folder = std::env::current_dir().ok()?;
    let file = path_clean::clean(working_folder.join(from));
    let mut folders =
        file.ancestors().flat_map(|above| ["lib", "vendor"].map(|name| above.join(name)));
    let folder = folders.find(|folder| folder.join(path).is_file())?;
    Some(folder.strip_prefix(&working_folder).map_or(folder.clone(), Path::to_owned))
}
