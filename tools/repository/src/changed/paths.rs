//! Whether a path leads through anything that has changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// The kernel's own limit.
const MOST_LINKS: u32 = 40;

pub struct ChangedPaths {
    /// The working folder, without links.
    here: PathBuf,
    /// Each is without links, except that it may be one.
    changed: BTreeSet<PathBuf>,
    answers: RwLock<FxHashMap<OsString, bool>>,
}

impl ChangedPaths {
    pub fn new(here: PathBuf, paths: &[PathBuf]) -> ChangedPaths {
        let physical = |path: &PathBuf| {
            let (folder, name) = match path.parent().zip(path.file_name()) {
                Some((folder, name)) => (folder, Some(name)),
                None => (&**path, None),
            };
            let mut resolved = here.clone();
            follow(&mut resolved, folder, &mut 0, &mut |_| {});
            resolved.extend(name);
            resolved
        };
        ChangedPaths {
            changed: paths.iter().map(physical).collect(),
            here,
            answers: RwLock::default(),
        }
    }

    /// Whether a folder, link or file on the way to `path` has changed, or anything under it.
    pub fn touches(&self, path: &Path) -> bool {
        let answers = self.answers.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = answers.get(path.as_os_str()) {
            return known;
        }
        drop(answers);
        let (mut resolved, mut answer) = (PathBuf::new(), false);
        let mut pass = |step: &Path| answer |= self.changed.contains(step);
        follow(&mut resolved, &self.here.join(path), &mut 0, &mut pass);
        let mut from_here =
            self.changed.range::<Path, _>((Bound::Included(&*resolved), Bound::Unbounded));
        answer |= from_here.next().is_some_and(|next| next.starts_with(&resolved));
        let mut answers = self.answers.write().unwrap_or_else(PoisonError::into_inner);
        answers.insert(path.into(), answer);
        answer
    }
}

/// Goes along `path` as the kernel would, but also past what does not exist. `pass` sees each step.
fn follow(resolved: &mut PathBuf, path: &Path, links: &mut u32, pass: &mut dyn FnMut(&Path)) {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            _ => {
                resolved.push(component);
                pass(resolved);
                if *links < MOST_LINKS
                    && let Ok(target) = fs::read_link(&*resolved)
                {
                    *links += 1;
                    resolved.pop();
                    follow(resolved, &target, links, pass);
                }
            }
        }
    }
}
