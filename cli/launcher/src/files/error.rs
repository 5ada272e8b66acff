//! Why output could not be delivered.

use std::path::{Path, PathBuf};
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    Stdout(io::Error),
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    MissingFolder(PathBuf),
    NotAFileName(String),
    OutsideFolder { key: String, folder: PathBuf, destination: PathBuf },
    LinksOutside { path: PathBuf, folder: PathBuf },
    SameFile(PathBuf, PathBuf),
    FileAndFolder { file: PathBuf, inner: PathBuf },
    OverwritesInput(PathBuf),
    NothingToCheck,
    NothingToPrune,
    PruneEmpty(PathBuf),
    PruneHolds { folder: PathBuf, what: &'static str, path: PathBuf },
    Several(Vec<Error>),
}

impl Error {
    /// Whether the reader of the output went away, which deserves no message.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Stdout(cause) | Self::Io { cause, .. }
            if cause.kind() == io::ErrorKind::BrokenPipe)
    }

    pub(super) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout(cause) => write!(f, "cannot write to standard output: {cause}"),
            Self::Io { action, path, cause } => {
                write!(f, "cannot {action} {}: {cause}", path.display())
            }
            Self::MissingFolder(path) => write!(
                f,
                "cannot write {}: no such file or directory; pass -c to create its folder",
                path.display()
            ),
            Self::NotAFileName(key) => write!(f, "the key {key:?} is not a file name"),
            Self::OutsideFolder { key, folder, destination } => write!(
                f,
                "the key {key:?} would write {}, outside {}; pass --allow-outside-dir to permit it",
                destination.display(),
                folder.display()
            ),
            Self::LinksOutside { path, folder } => write!(
                f,
                "a symbolic link leads {} out of {}; remove the link",
                path.display(),
                folder.display()
            ),
            Self::SameFile(first, second) => write!(
                f,
                "two outputs name the same file: {} and {}",
                first.display(),
                second.display()
            ),
            Self::FileAndFolder { file, inner } => write!(
                f,
                "{} cannot be both a file and the folder of {}",
                file.display(),
                inner.display()
            ),
            Self::OverwritesInput(path) => write!(
                f,
                "writing {} would overwrite a file that was read; give the output a folder of its own",
                path.display()
            ),
            Self::Several(errors) => {
                f.write_str(&errors.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))
            }
            Self::NothingToCheck => f.write_str("--check needs files to compare: pass -o or -m"),
            Self::NothingToPrune => f.write_str("--prune needs a folder: pass -m"),
            Self::PruneEmpty(folder) => write!(
                f,
                "--prune refuses to empty {}: the program produced no files",
                folder.display()
            ),
            Self::PruneHolds { folder, what, path } => write!(
                f,
                "--prune refuses {}, which holds {what} {}; give the output a folder of its own",
                folder.display(),
                path.display()
            ),
        }
    }
}

impl std::error::Error for Error {}

impl From<Error> for jitsonnet_runtime::Error {
    fn from(error: Error) -> Self {
        Self::io(error.to_string())
    }
}
