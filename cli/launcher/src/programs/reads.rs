//! The files that helm and kustomize may read for a call.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jitsonnet_stdlib::yaml;
use walkdir::WalkDir;

const CHART: &str = "Chart.yaml";
const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// What a program is given to read.
#[derive(Clone, Copy)]
pub enum Reads<'a> {
    Chart(&'a Path),
    Kustomization(&'a Path),
}

impl Reads<'_> {
    /// The chart or kustomization that `file` makes of its folder, if any.
    pub fn marked_by(file: &Path) -> Option<Reads<'_>> {
        match file.file_name()?.to_str()? {
            CHART => file.parent().map(Reads::Chart),
            name if KUSTOMIZATIONS.contains(&name) => file.parent().map(Reads::Kustomization),
            _ => None,
        }
    }

    pub fn is_marked(folder: &Path) -> bool {
        KUSTOMIZATIONS.iter().chain([&CHART]).any(|name| folder.join(name).exists())
    }

    /// Tells `observe` of each file and folder.
    pub fn list(self, observe: &mut dyn FnMut(&Path)) {
        let (Reads::Chart(top) | Reads::Kustomization(top)) = self;
        if let Reads::Chart(chart) = self {
            // This says which charts to download, and those may be kept out of version control.
            chart.ancestors().skip(1).for_each(|above| observe(&above.join("chartfile.yaml")));
        }
        list_from(top, observe);
    }
}

/// Tells `observe` of all that is under `top`, or that a link or a kustomization there leads to.
pub fn list_from(top: &Path, observe: &mut dyn FnMut(&Path)) {
    let (mut tops, mut seen) = (vec![top.to_owned()], HashSet::new());
    while let Some(top) = tops.pop() {
        observe(&top);
        if !top.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let walk = WalkDir::new(&top).follow_links(true).into_iter();
        for item in walk.filter_entry(|item| item.file_name() != ".git") {
            // A link that leads nowhere is an error of the walk, and may lead somewhere later.
            let path = item.as_ref().map_or_else(|fault| fault.path(), |item| Some(item.path()));
            let Some(path) = path else { continue };
            observe(path);
            if KUSTOMIZATIONS.iter().any(|name| path.ends_with(name)) && path.is_file() {
                match places_outside(path) {
                    Some(places) => tops.extend(places),
                    // kustomize is more lenient than our reader, so it could read anything.
                    None => observe(Path::new("/")),
                }
            }
        }
    }
}

/// Bases and components may lie outside. Taking any text for one errs on the safe side.
fn places_outside(kustomization: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read_to_string(kustomization).ok()?;
    let folder = kustomization.canonicalize().ok()?.with_file_name("");
    let outside = yaml::strings_in(&text)?.filter(|text| text.contains(".."));
    Some(outside.map(|relative| path_clean::clean(folder.join(relative))).collect())
}
