//! An open folder, and the test that a file or folder must pass to be trusted.
//!
//! Everything is opened from its parent's descriptor and tested through its own. So what was tested is
//! what is read, even if another user can rename the folders above the cache.

use std::ffi::CString;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, Stat};

/// Why something could not be opened.
pub enum Fault {
    /// It is missing, or the like.
    Unavailable(io::Error),
    /// It is there, but not to be trusted. The text names it and says why.
    Refused(String),
}

impl Fault {
    pub fn is_missing(&self) -> bool {
        matches!(self, Fault::Unavailable(cause) if cause.kind() == io::ErrorKind::NotFound)
    }
}

impl<E: Into<io::Error>> From<E> for Fault {
    fn from(cause: E) -> Fault {
        Fault::Unavailable(cause.into())
    }
}

/// A link is not followed, and opening a named pipe does not wait.
const CAUTIOUS: OFlags = OFlags::NOFOLLOW.union(OFlags::NONBLOCK).union(OFlags::CLOEXEC);

pub struct Directory {
    file: File,
    pub path: PathBuf,
    /// The user that this process acts as.
    user: u32,
}

fn distrust(metadata: &Metadata, expected: FileType, user: u32) -> Option<String> {
    let (kind, mode) = (FileType::from_raw_mode(metadata.mode() as _), metadata.mode() & 0o7777);
    Some(if kind == FileType::Symlink {
        "is a symbolic link".to_owned()
    } else if kind != expected {
        format!("is not a {}", if expected.is_dir() { "folder" } else { "regular file" })
    } else if metadata.uid() != user {
        format!("is owned by another user (uid {})", metadata.uid())
    } else if mode & 0o022 != 0 {
        // An access list that lets anyone write shows in the group's bits too.
        format!("is writable by other users (mode {mode:o})")
    } else {
        return None;
    })
}

fn refuse(path: &Path, reason: &str) -> Fault {
    Fault::Refused(format!("{} {reason}", path.display()))
}

impl Directory {
    /// The user chose this path, so it may be a link. The folder is not tested yet.
    pub fn open(path: &Path) -> Result<Directory, Fault> {
        let user = || rustix::process::geteuid().as_raw();
        match fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty()) {
            Ok(file) => Ok(Directory { file: file.into(), path: path.to_owned(), user: user() }),
            Err(rustix::io::Errno::ACCESS) => {
                let reason = distrust(&path.metadata()?, FileType::Directory, user());
                Err(reason.map_or(rustix::io::Errno::ACCESS.into(), |reason| refuse(path, &reason)))
            }
            Err(cause) => Err(cause.into()),
        }
    }

    /// Passes only if no other user can change what the folder holds.
    pub fn trusted(self) -> Result<Directory, Fault> {
        match distrust(&self.file.metadata()?, FileType::Directory, self.user) {
            Some(reason) => Err(refuse(&self.path, &reason)),
            None => Ok(self),
        }
    }

    pub fn is_own(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.uid() == self.user)
    }

    fn open_at(&self, name: &str, flags: OFlags, expected: FileType) -> Result<File, Fault> {
        let opened = fs::openat(self, name, flags | CAUTIOUS, Mode::RUSR | Mode::WUSR);
        opened.map(File::from).or_else(|cause| {
            if cause == rustix::io::Errno::NOENT {
                return Err(cause.into());
            }
            let path = self.path.join(name);
            let reason = distrust(&path.symlink_metadata()?, expected, self.user);
            Err(reason.map_or(cause.into(), |reason| refuse(&path, &reason)))
        })
    }

    /// The folder is not tested yet.
    pub fn folder(&self, name: &str) -> Result<Directory, Fault> {
        let file = self.open_at(name, OFlags::DIRECTORY, FileType::Directory)?;
        Ok(Directory { file, path: self.path.join(name), user: self.user })
    }

    /// Opens a regular file, whoever may have written it.
    pub fn untrusted_file(&self, name: &str) -> Option<File> {
        let file = self.open_at(name, OFlags::RDONLY, FileType::RegularFile).ok()?;
        file.metadata().ok()?.is_file().then_some(file)
    }

    /// Opens a regular file that no other user can have written.
    pub fn trusted_file(&self, name: &str, flags: OFlags) -> Result<(File, Metadata), Fault> {
        let file = self.open_at(name, flags, FileType::RegularFile)?;
        let metadata = file.metadata()?;
        match distrust(&metadata, FileType::RegularFile, self.user) {
            Some(reason) => Err(refuse(&self.path.join(name), &reason)),
            None => Ok((file, metadata)),
        }
    }

    pub fn create_file(&self, name: &str) -> io::Result<File> {
        self.create(name, OFlags::CREATE | OFlags::EXCL)
    }

    /// A file that vanishes when it is closed, unless it has been given a name.
    pub fn create_unnamed_file(&self) -> io::Result<File> {
        #[cfg(target_os = "linux")]
        return self.create(".", OFlags::TMPFILE);
        #[cfg(not(target_os = "linux"))]
        Err(io::ErrorKind::Unsupported.into())
    }

    fn create(&self, name: &str, flags: OFlags) -> io::Result<File> {
        let flags = flags | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(fs::openat(self, name, flags, Mode::RUSR | Mode::WUSR)?.into())
    }

    /// A file that had the name is removed first, so a reader may find none for a moment.
    pub fn give_name(&self, unnamed: &File, name: &str) -> io::Result<()> {
        // Linking the descriptor itself needs a privilege on all but recent kernels.
        let path = format!("/proc/self/fd/{}", unnamed.as_raw_fd());
        let link = || fs::linkat(fs::CWD, &path, self, name, AtFlags::SYMLINK_FOLLOW);
        match link() {
            Err(rustix::io::Errno::EXIST) => self.remove_file(name).and_then(|()| Ok(link()?)),
            linked => Ok(linked?),
        }
    }

    pub fn status(&self, name: &str) -> io::Result<Stat> {
        Ok(fs::statat(self, name, AtFlags::SYMLINK_NOFOLLOW)?)
    }

    /// The names that are UTF-8, as all of ours are.
    pub fn names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::Dir::read_from(self)? {
            names.extend(CString::from(entry?.file_name()).into_string());
        }
        Ok(names)
    }

    /// It is no fault if another process was quicker.
    pub fn remove_file(&self, name: &str) -> io::Result<()> {
        match fs::unlinkat(self, name, AtFlags::empty()) {
            Err(rustix::io::Errno::NOENT) => Ok(()),
            removed => Ok(removed?),
        }
    }

    pub fn remove_folder_if_empty(&self, name: &str) {
        _ = fs::unlinkat(self, name, AtFlags::REMOVEDIR);
    }
}

impl AsFd for Directory {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
