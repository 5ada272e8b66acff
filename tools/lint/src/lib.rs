//! Finds what is certainly wrong with Jsonnet files, without evaluating them.
//!
//! `files` reads the inputs and all that they import. `examine` takes each file by itself: it finds
//! the faults of its `locals`, and keeps an `outline` in place of the tree. `values` then follows the
//! outlines from file to file, to tell what `calls` and `std_fields` are looking at.

mod calls;
mod examine;
mod faults;
mod files;
mod imports;
mod library;
mod locals;
mod outline;
mod reading;
mod std_fields;
mod values;
mod walk;

use std::path::PathBuf;

use jitsonnet_launcher::flags::Natives;
use jitsonnet_launcher::report::Finding;
use jitsonnet_runtime::Error;

use crate::faults::Faults;
use crate::values::Values;

pub use reading::Input;

pub struct Settings {
    /// Highest priority first.
    pub search_paths: Vec<PathBuf>,
    /// A file whose fields are added to `std`, or replace its own.
    pub custom_std: Option<PathBuf>,
    /// The tool that answers some imports without a file.
    pub natives: Option<Natives>,
    /// Whether the files that the inputs import, at any depth, are reported too.
    pub reports_imported: bool,
}

#[derive(Default)]
pub struct Report {
    /// In order of file and place.
    pub findings: Vec<Finding>,
    /// One for each file that could not be checked.
    pub failures: Vec<Error>,
    pub files_checked: usize,
}

/// Works on rayon's current pool. It fails only for a fault in [`Settings::custom_std`].
pub fn lint(inputs: Vec<Input>, settings: &Settings) -> Result<Report, Error> {
    let (files, failures) = files::load(inputs, settings)?;
    let mut reported: Vec<_> = (files.iter().enumerate())
        .filter_map(|(position, file)| Some((position, file.reported.as_ref()?)))
        .collect();
    reported.sort_by_key(|(_, reported)| &reported.source.name);

    let mut values = Values::new(&files);
    let mut report = Report { findings: Vec::new(), failures, files_checked: reported.len() };
    for (position, reported) in reported {
        let mut faults = Faults::resume(reported.source.text(), reported.faults.clone());
        let ruled_out = std_fields::branches_ruled_out(&mut values, position, &reported.uses);
        std_fields::check(&mut values, position, &reported.uses, &ruled_out, &mut faults);
        for call in reported.uses.calls.iter().filter(|call| !ruled_out.contains(call.branch)) {
            if let Some(signature) = values.signature(position, call.callee) {
                calls::check(call, signature, &mut faults);
            }
        }
        report.findings.extend(faults.found.into_findings(&reported.source));
    }
    Ok(report)
}
