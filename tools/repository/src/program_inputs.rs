//! The files that helm and kustomize may read for a call.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use jitsonnet_launcher::programs::Reads;
use jitsonnet_stdlib::yaml;
use walkdir::WalkDir;

const CHART: &str = "Chart.yaml";
const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Tells `observe` of each file and folder.
pub fn list(reads: Reads, observe: &dyn Fn(&Path)) {
    let (Reads::Chart(top) | Reads::Kustomization(top)) = reads;
    if let Reads::Chart(chart) = reads {
        // This says which charts to download, and those may be kept out of version control.
        chart.ancestors().skip(1).for_each(|above| observe(&above.join("chartfile.yaml")));
    }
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
                // Bases and components may lie outside. Taking any text for one errs on the safe side.
                let text = fs::read_to_string(path).unwrap_or_default();
                let outside = yaml::strings_in(&text).filter(|text| text.contains(".."));
                let folder = path.canonicalize().unwrap_or_default().with_file_name("");
                tops.extend(outside.map(|relative| path_clean::clean(folder.join(relative))));
            }
        }
    }
}

/// False only for Jsonnet and Tanka's settings outside any chart or kustomization.
pub fn may_be_one(path: &Path) -> bool {
    let is_ours = path.ends_with("spec.json")
        || path.extension().is_some_and(|kind| kind == "jsonnet" || kind == "libsonnet");
    let is_read = |folder: &Path| {
        KUSTOMIZATIONS.iter().chain([&CHART]).any(|name| folder.join(name).exists())
    };
    !is_ours || path.ancestors().any(is_read)
}
