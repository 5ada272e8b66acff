//! Brings a folder up to date with more files than memory should hold.
//!
//! Any thread may offer files. One that is on disk already is forgotten, and the others are spooled.
//! Nothing in the folder changes until all have been offered, so a failure or a signal before then
//! leaves nothing to clean up.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::check::Comparison;
use super::prune::{self, Leftovers, Stale};
use super::targets::{self, Folder, Target};
use super::{Error, Outcome, Plan, Spool, Spooled, paths, write};

/// The one spelling of a file's name within a folder, which the name must not lead out of.
pub fn name_within_folder(name: &str) -> Result<Cow<'_, str>, String> {
    let parts = || name.split('/');
    let is_redundant = |part: &str| matches!(part, "" | ".");
    if parts().any(|part| part == "..") {
        Err(format!("{name:?} holds `..`, and could lead out of the output folder"))
    } else if name.contains('\0') || paths::names_folder(Path::new(name)) {
        Err(format!("{name:?} is not a file name"))
    } else if parts().any(is_redundant) {
        Ok(parts().filter(|part| !is_redundant(part)).collect::<Vec<_>>().join("/").into())
    } else {
        Ok(name.into())
    }
}

pub struct Update<'a> {
    plan: Plan<'a>,
    folder: &'a Path,
    spool: Spool,
}

/// How an offered file compares with the folder.
#[derive(Clone, Copy)]
pub enum Offered {
    Same,
    Changed(Spooled),
    New(Spooled),
}

/// What is to become of the folder. Every name has passed [`name_within_folder`].
#[derive(Default)]
pub struct Wanted<'a> {
    /// In the order to report them.
    pub files: Vec<(Cow<'a, str>, Offered)>,
    /// Files to remove, if they are there.
    pub stale: Vec<String>,
    /// Files that were not offered, and that pruning must spare all the same.
    pub kept: Vec<String>,
}

impl<'a> Update<'a> {
    /// Of `plan`, only the switches for checking and pruning count.
    pub fn new(folder: &'a Path, plan: Plan<'a>) -> Update<'a> {
        let existing = folder.ancestors().find(|above| above.is_dir()).unwrap_or(Path::new("."));
        let spool = if plan.check { Spool::default() } else { Spool::in_folder(existing) };
        Update { plan: Plan { multi_dir: Some(folder), ..plan }, folder, spool }
    }

    pub fn offer(&self, name: &str, contents: &[u8]) -> Result<Offered, Error> {
        let path = self.folder.join(name);
        let offered = match holds(&path, contents) {
            Ok(true) => return Ok(Offered::Same),
            Ok(false) => Offered::Changed,
            Err(cause) if cause.kind() == ErrorKind::NotFound => Offered::New,
            Err(cause) => return Err(Error::io("read", &path)(cause)),
        };
        self.spool.add(contents).map(offered).map_err(Error::io("set aside the text of", &path))
    }

    /// Makes all the changes or none, or with `--check` prints them as a diff.
    ///
    /// `inputs` and `search_paths` are as in [`Plan`]. No input is ever overwritten.
    pub fn finish(
        &self,
        wanted: &Wanted,
        [inputs, search_paths]: [&[PathBuf]; 2],
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<Outcome, Error> {
        let (working_dir, plan) =
            (paths::working_dir(), Plan { inputs, search_paths, ..self.plan });
        let target = |name: &str| Target::new(&working_dir, self.folder.join(name), &[]);
        // The folder is often committed, links and all, so a link is no sign of its owner's consent.
        let folder = Folder::new(&working_dir, &plan)?;
        let confine = |shown: &Path, resolved: &Path| match resolved.starts_with(&folder.resolved) {
            true => Ok(()),
            false => Err(Error::LinksOutside { path: shown.into(), folder: self.folder.into() }),
        };
        let (mut changed, mut texts) = (Vec::new(), Vec::new());
        for (name, offered) in &wanted.files {
            if let Offered::Changed(text) | Offered::New(text) = offered {
                changed.push(target(name)?);
                texts.push(*text);
            }
        }
        changed.iter().try_for_each(|target| confine(&target.shown, &target.resolved))?;
        targets::refuse_clashes(&changed.iter().collect::<Vec<_>>())?;
        prune::refuse_overwriting_inputs(&working_dir, &plan, &changed)?;
        let mut leftovers = Leftovers::default();
        if plan.prune {
            let offered = wanted.files.iter().map(|(name, _)| &**name);
            let names = offered.chain(wanted.kept.iter().map(String::as_str));
            let all = names.map(target).collect::<Result<Vec<_>, _>>()?;
            leftovers = prune::find(&working_dir, &plan, &all, &all.iter().collect::<Vec<_>>())?;
        }
        let stale = wanted.stale.iter().map(|name| self.folder.join(name));
        for shown in stale.filter(|path| path.is_file()) {
            // Of a link to a file, only the link is removed.
            let holder = paths::resolve(&working_dir, &shown.with_file_name(""));
            confine(&shown, &holder.map_err(Error::io("remove", &shown))?)?;
            leftovers.stale.push(Stale { resolved: shown.clone(), shown });
        }
        let text_of = |position: usize| {
            (self.spool.read(texts[position])).map_err(Error::io("write", &changed[position].shown))
        };
        if !plan.check {
            write::one_by_one(&changed, text_of)?;
            fs::create_dir_all(self.folder).map_err(Error::io("create", self.folder))?;
            // Tanka says nothing of the files that it replaces.
            let log: &mut dyn Write = if plan.prune { stderr } else { &mut io::sink() };
            return leftovers.remove(log).map(|()| Outcome::Done);
        }
        let new_text =
            |path: &Path| text_of(changed.iter().position(|target| target.shown == path)?).ok();
        let mut comparison = Comparison::new(plan.show_secrets, &new_text, stdout, stderr);
        for (position, target) in changed.iter().enumerate() {
            comparison.file(target, &text_of(position)?)?;
        }
        let outcome =
            comparison.finish(&leftovers.stale, if plan.prune { "prune" } else { "remove" });
        leftovers.mention_kept(stderr);
        outcome
    }
}

fn holds(path: &Path, contents: &[u8]) -> io::Result<bool> {
    // Opening a pipe would otherwise wait for a writer.
    let mut file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    let found = file.metadata()?;
    if !found.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if found.len() != contents.len() as u64 {
        return Ok(false);
    }
    let mut old = vec![0; contents.len()];
    file.read_exact(&mut old).map(|()| old == contents)
}
