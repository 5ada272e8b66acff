//! Writes a set of files so that a failure or a signal changes all of them or none.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::Error;
use super::existing::Existing;
use super::signals::Postponed;
use super::stage::{Contents, Staged, Undo, close};
use super::targets::Target;

/// Writes `files`, leaving alone those that are up to date, and then `last`, unless it is a stream.
///
/// `last` always gets a new modification time, because Make and Ninja judge a rule by it.
pub fn all(files: &[Target], last: Option<&Target>, create_dirs: bool) -> Result<(), Error> {
    // A stream can wait for its reader without end, so it comes before signals are postponed.
    // Its failure then spares the files, too.
    files.iter().filter(|file| file.is_stream()).try_for_each(stream)?;
    let mut batch = Batch::new(create_dirs);
    for file in files.iter().filter(|file| !file.is_stream() && !file.is_up_to_date()) {
        batch.add(file, contents_of(file))?;
    }
    match last.filter(|last| !last.is_stream()) {
        Some(last) if last.is_up_to_date() => {
            batch.staged.push((Staged::touch(&last.resolved), last));
        }
        Some(last) => batch.add(last, contents_of(last))?,
        None => {}
    }
    batch.commit()
}

/// Writes every one of `files` anew, with the contents that are paired with it.
pub fn anew(files: &[(Target, Contents)]) -> Result<(), Error> {
    for (target, contents) in files.iter().filter(|(target, _)| target.is_stream()) {
        match stream_contents(target, *contents) {
            // A reader that has closed its pipe wants no more, which is no error.
            Err(error) if error.is_closed_pipe() => {}
            written => written?,
        }
    }
    let mut batch = Batch::new(false);
    for (target, contents) in files.iter().filter(|(target, _)| !target.is_stream()) {
        batch.add(target, *contents).map_err(|error| match error {
            Error::MissingFolder(path) => {
                Error::io("write", &path)(rustix::io::Errno::NOENT.into())
            }
            other => other,
        })?;
    }
    batch.commit()
}

/// Writes every one of `files`, with its folders. Only one text is in memory at a time.
pub fn one_by_one(
    files: &[Target],
    text_of: impl Fn(usize) -> Result<Vec<u8>, Error>,
) -> Result<(), Error> {
    let mut batch = Batch::new(true);
    for (position, file) in files.iter().enumerate() {
        batch.add(file, Contents { parts: &[&text_of(position)?], executable: false })?;
    }
    batch.commit()
}

fn contents_of<'a>(target: &'a Target) -> Contents<'a> {
    Contents { parts: std::slice::from_ref(&target.contents), executable: false }
}

pub fn stream(target: &Target) -> Result<(), Error> {
    stream_contents(target, contents_of(target))
}

fn stream_contents(target: &Target, contents: Contents) -> Result<(), Error> {
    File::create(&target.resolved)
        .and_then(|mut file| contents.write_to(&mut file).and_then(|()| close(file)))
        .map_err(Error::io("write", &target.shown))
}

/// The fields are dropped in order: the temporary files go, then their folders, and only then can
/// a signal take effect.
struct Batch<'a> {
    staged: Vec<(Staged<'a>, &'a Target<'a>)>,
    new_folders: NewFolders<'a>,
    signals: Option<Postponed>,
    create_dirs: bool,
}

impl<'a> Batch<'a> {
    fn new(create_dirs: bool) -> Self {
        Self { staged: Vec::new(), new_folders: NewFolders(Vec::new()), signals: None, create_dirs }
    }

    fn add(&mut self, target: &'a Target, contents: Contents) -> Result<(), Error> {
        let signals = self.signals.get_or_insert_with(Postponed::begin);
        if self.create_dirs && matches!(target.existing, Existing::Nothing) {
            (self.new_folders.create_above(&target.resolved))
                .map_err(Error::io("create the folder of", &target.shown))?;
        }
        let staged =
            Staged::new(&target.resolved, contents).map_err(|cause| match cause.kind() {
                ErrorKind::NotFound if !self.create_dirs => {
                    Error::MissingFolder(target.shown.clone())
                }
                _ => Error::io("write", &target.shown)(cause),
            })?;
        if signals.has_arrived() {
            return Err(Error::io("write", &target.shown)(ErrorKind::Interrupted.into()));
        }
        self.staged.push((staged, target));
        Ok(())
    }

    /// From here on, a signal waits until every file is in place.
    fn commit(mut self) -> Result<(), Error> {
        let count = self.staged.len();
        if count > 0 {
            self.signals.get_or_insert_with(Postponed::begin);
        }
        let mut done = Vec::with_capacity(count);
        for (staged, target) in self.staged.drain(..) {
            let mut undo = Undo::Nothing;
            let committed = staged.commit(done.len() + 1 == count, &mut undo);
            done.push((undo, target));
            if let Err(cause) = committed {
                return Err(take_back(done, Error::io("replace", &target.shown)(cause)));
            }
        }
        self.new_folders.0.clear();
        Ok(())
    }
}

fn take_back(done: Vec<(Undo, &Target)>, error: Error) -> Error {
    let failures = done.into_iter().rev().filter_map(|(undo, target)| {
        undo.apply(&target.resolved).map_err(Error::io("restore", &target.shown)).err()
    });
    match failures.collect::<Vec<_>>() {
        failures if failures.is_empty() => error,
        failures => Error::Several(std::iter::once(error).chain(failures).collect()),
    }
}

/// Folders made for this run, which are removed again if it fails.
struct NewFolders<'a>(Vec<&'a Path>);

impl<'a> NewFolders<'a> {
    fn create_above(&mut self, file: &'a Path) -> io::Result<()> {
        let folders = file.ancestors().skip(1);
        let missing: Vec<_> = folders.take_while(|folder| !folder.is_dir()).collect();
        for folder in missing.into_iter().rev() {
            match fs::create_dir(folder) {
                Ok(()) => self.0.push(folder),
                // Another process got there first.
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for NewFolders<'_> {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // Fails, as it should, if anything has been put there since.
            let _ = fs::remove_dir(folder);
        }
    }
}
