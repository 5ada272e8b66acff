//! Gives a new file the owner, permissions, ACL and extended attributes of the one it replaces.

use std::ffi::OsString;
use std::fs::{File, Metadata, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

const ACL: &str = "system.posix_acl_access";
/// These vouch for the old contents, and a plain write does not keep them either.
const TIED_TO_CONTENTS: [&str; 3] = ["security.capability", "security.evm", "security.ima"];

/// A rename ignores the old file's write protection, so this asks the system about it.
pub fn refuse_protected(path: &Path, old: &Metadata, new: &Metadata) -> io::Result<()> {
    if (old.mode() & 0o200 == 0 || old.uid() != new.uid())
        && let Err(error) = OpenOptions::new().write(true).open(path)
        && error.kind() == ErrorKind::PermissionDenied
    {
        return Err(error);
    }
    Ok(())
}

/// Fails if any of them cannot be carried over. Only root can give a file away, for one.
pub fn copy(from: &Path, old: &Metadata, file: &File, new: &Metadata) -> io::Result<()> {
    if (old.uid(), old.gid()) != (new.uid(), new.gid()) {
        fchown(file, Some(old.uid()), Some(old.gid()))?;
    }
    let mut names: Vec<OsString> = match xattr::list(from) {
        Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(()),
        names => names?.filter(|name| !TIED_TO_CONTENTS.iter().any(|tied| name == tied)).collect(),
    };
    // The folder's default ACL would let in people whom the old file kept out.
    if !names.iter().any(|name| name == ACL) && matches!(file.get_xattr(ACL), Ok(Some(_))) {
        file.remove_xattr(ACL)?;
    }
    // The ACL may take away the permission that the others need.
    names.sort_by_key(|name| name == ACL);
    for name in names {
        // A security label is usually right already, and may not be ours to set.
        if let Some(value) = xattr::get(from, &name)?
            && file.get_xattr(&name).ok().flatten().as_ref() != Some(&value)
        {
            file.set_xattr(&name, &value)?;
        }
    }
    Ok(())
}

/// Gives `file`, last seen as `now`, the permissions of `old`. Those who can read an `executable`
/// can also run it.
pub fn set_mode(file: &File, now: &Metadata, old: &Metadata, executable: bool) -> io::Result<()> {
    let mut mode = old.mode() & 0o777;
    if executable && mode & 0o100 == 0 {
        mode |= (mode & 0o444) >> 2;
    }
    if mode == now.mode() & 0o777 {
        // Some file systems have one mode for all files and refuse to set it.
        return Ok(());
    }
    file.set_permissions(Permissions::from_mode(mode))
}
