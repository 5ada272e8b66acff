//! Finds and removes files that the program no longer produces.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::env;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::existing::Existing;
use super::stage::TEMPORARY_PREFIX;
use super::targets::{Folder, Target};
use super::{Error, Plan, paths};

const EXTENSIONS: [&str; 3] = ["json", "yaml", "yml"];

pub struct Stale {
    pub shown: PathBuf,
    pub resolved: PathBuf,
}

/// The files under the folder that this run does not produce, in order.
#[derive(Default)]
pub struct Leftovers {
    pub stale: Vec<Stale>,
    /// Those that look like output but are not ours to remove, each with the reason.
    kept: Vec<(PathBuf, &'static str)>,
}

/// `files` are the keys' targets; `outputs` adds the list of files.
pub fn find(
    working_dir: &Path,
    plan: &Plan,
    files: &[Target],
    outputs: &[&Target],
) -> Result<Leftovers, Error> {
    let folder = Folder::new(working_dir, plan)?;
    if files.is_empty() {
        return Err(Error::PruneEmpty(folder.shown.to_owned()));
    }
    refuse_shared_folder(working_dir, plan, &folder)?;
    let mut leftovers = Leftovers::default();
    if !folder.resolved.is_dir() {
        return Ok(leftovers);
    }
    let (rules, keep) = (Rules::new(files), Keep::new(working_dir, plan, outputs));
    let inputs = input_identities(working_dir, plan);

    let walk = WalkDir::new(&folder.resolved).min_depth(1).sort_by_file_name().into_iter();
    let is_entered = |entry: &DirEntry| !paths::is_hidden(entry.file_name());
    for entry in walk.filter_entry(|entry| entry.file_type().is_file() || is_entered(entry)) {
        let entry = entry.map_err(|error| Error::io("list", folder.shown)(error.into()))?;
        let verdict = entry.file_type().is_file().then(|| rules.judge(entry.file_name()));
        // A file that has vanished since it was listed needs no pruning.
        let (Some(Some(verdict)), Ok(found), Ok(relative)) =
            (verdict, entry.metadata(), entry.path().strip_prefix(&folder.resolved))
        else {
            continue;
        };
        let shown = folder.shown.join(relative);
        match verdict {
            Verdict::Remove if inputs.contains(&identity(&found)) => {
                let folder = folder.shown.to_owned();
                return Err(Error::PruneHolds { folder, what: "the input", path: shown });
            }
            _ if keep.contains(entry.path(), &found) => {}
            Verdict::Remove => leftovers.stale.push(Stale { shown, resolved: entry.into_path() }),
            Verdict::Mention(reason) => leftovers.kept.push((shown, reason)),
        }
    }
    Ok(leftovers)
}

// There is nowhere left to report a failure of stderr, so these ignore it.
impl Leftovers {
    /// A file that cannot be removed does not stop the rest.
    pub fn remove(&self, stderr: &mut dyn Write) -> Result<(), Error> {
        let mut failures = Vec::new();
        for file in &self.stale {
            match fs::remove_file(&file.resolved) {
                Ok(()) => _ = writeln!(stderr, "pruned {}", file.shown.display()),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => failures.push(Error::io("remove", &file.shown)(error)),
            }
        }
        self.mention_kept(stderr);
        if failures.is_empty() { Ok(()) } else { Err(Error::Several(failures)) }
    }

    pub fn mention_kept(&self, stderr: &mut dyn Write) {
        for (path, reason) in &self.kept {
            let path = path.display();
            _ = writeln!(
                stderr,
                "warning: {path} may be a leftover, but --prune keeps it: {reason}"
            );
        }
    }
}

enum Verdict {
    Remove,
    Mention(&'static str),
}

/// What the names of this run's files say about the other files.
struct Rules<'a> {
    extensions: HashSet<Option<&'a OsStr>>,
    writes_hidden: bool,
}

impl<'a> Rules<'a> {
    fn new(files: &'a [Target]) -> Self {
        Self {
            extensions: files.iter().map(|file| file.shown.extension()).collect(),
            writes_hidden: files
                .iter()
                .filter_map(|file| file.shown.file_name())
                .any(paths::is_hidden),
        }
    }

    /// `None` for a file that does not look like output.
    fn judge(&self, name: &OsStr) -> Option<Verdict> {
        let extension = Path::new(name).extension();
        let is_data = extension.is_some_and(|found| EXTENSIONS.iter().any(|&kind| found == kind));
        let is_written = self.extensions.contains(&extension);
        let reason = match (is_data, is_written) {
            _ if name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) => {
                "it belongs to a run that was killed, or to one that is still writing"
            }
            (false, false) => return None,
            _ if paths::is_hidden(name) => self.writes_hidden.then_some("it is hidden")?,
            (true, true) => return Some(Verdict::Remove),
            (true, false) => "this run writes no file with its extension",
            (false, true) => "it is not a .json, .yaml or .yml file",
        };
        Some(Verdict::Mention(reason))
    }
}

/// The device and inode, which are the same by whichever name or descriptor a file is reached.
type Identity = (u64, u64);

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino())
}

fn identity_of_open(stream: impl AsFd) -> Option<Identity> {
    let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
    Some(identity(&file.metadata().ok()?))
}

/// A path does not show that a redirection, a hard link or a mount leads into the folder.
fn input_identities(working_dir: &Path, plan: &Plan) -> HashSet<Identity> {
    let paths = plan.inputs.iter().map(|path| working_dir.join(path)).chain(env::current_exe());
    let named = paths.filter_map(|path| fs::metadata(path).ok()).map(|file| identity(&file));
    named.chain(identity_of_open(io::stdin())).collect()
}

pub fn refuse_overwriting_inputs(
    working_dir: &Path,
    plan: &Plan,
    targets: &[Target],
) -> Result<(), Error> {
    let inputs = LazyCell::new(|| input_identities(working_dir, plan));
    let is_input = |target: &&Target| matches!(&target.existing, Existing::File(old) if inputs.contains(&identity(old)));
    targets
        .iter()
        .find(is_input)
        .map_or(Ok(()), |input| Err(Error::OverwritesInput(input.shown.clone())))
}

/// The files that this run writes.
struct Keep<'a> {
    paths: HashSet<&'a Path>,
    by_identity: HashMap<Identity, &'a Path>,
    /// The profile, and the files that descriptors such as standard output lead to.
    others: Vec<Identity>,
}

impl<'a> Keep<'a> {
    fn new(working_dir: &Path, plan: &Plan, targets: &[&'a Target]) -> Self {
        let existing = |target: &&'a Target| match &target.existing {
            Existing::File(old) => Some((identity(old), target.resolved.as_path())),
            _ => None,
        };
        let streams = targets.iter().filter(|target| target.is_stream());
        let others = (streams.map(|target| target.resolved.as_path()).chain(plan.profile))
            .filter_map(|path| Some(identity(&fs::metadata(working_dir.join(path)).ok()?)));
        let standard = [identity_of_open(io::stdout()), identity_of_open(io::stderr())];
        Self {
            paths: targets.iter().map(|target| target.resolved.as_path()).collect(),
            by_identity: targets.iter().filter_map(existing).collect(),
            others: others.chain(standard.into_iter().flatten()).collect(),
        }
    }

    fn contains(&self, path: &Path, found: &Metadata) -> bool {
        // A file system that ignores case may list an output under another spelling.
        let is_respelled = self.by_identity.get(&identity(found)).is_some_and(|output| {
            found.nlink() == 1 || output.as_os_str().eq_ignore_ascii_case(path)
        });
        self.paths.contains(path) || is_respelled || self.others.contains(&identity(found))
    }
}

/// Refuses a folder that evidently holds more than output.
fn refuse_shared_folder(working_dir: &Path, plan: &Plan, folder: &Folder) -> Result<(), Error> {
    let refusal = |what, path: &Path| Error::PruneHolds {
        folder: folder.shown.to_owned(),
        what,
        path: path.to_owned(),
    };
    if working_dir.starts_with(&folder.resolved) {
        return Err(refusal("the working folder", working_dir));
    }
    let inside = |path: &Path| {
        paths::resolve(working_dir, path).is_ok_and(|path| path.starts_with(&folder.resolved))
    };
    let mut seen = HashSet::new();
    for (what, paths) in [("the input", plan.inputs), ("the search path", plan.search_paths)] {
        for path in paths {
            // A link in the folder counts too, wherever it leads.
            let mut parents = (path.ancestors())
                .take_while(|step| step.file_name().is_some())
                .filter_map(Path::parent);
            if inside(path) || parents.any(|parent| seen.insert(parent) && inside(parent)) {
                return Err(refusal(what, path));
            }
        }
    }
    Ok(())
}
