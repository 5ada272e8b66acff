//! Joins the folders that the shards of a run have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jitsonnet_launcher::files::{self, Outcome, Plan, Update, Wanted};
use jitsonnet_launcher::kubernetes::name_clash;
use jitsonnet_repository::is_empty_folder;
use jitsonnet_runtime::Error;

use crate::{folder, manifest};

/// `out` must be empty, unless `plan` is only to check it.
pub fn merge(out: &Path, shards: &[PathBuf], plan: Plan) -> Result<Outcome, Error> {
    if !plan.check && !is_empty_folder(out)? {
        return Err(Error::io(format!("{} is not empty; remove it first", out.display())));
    }
    let mut holders = BTreeMap::<String, Vec<&Path>>::new();
    for shard in shards {
        if !shard.is_dir() {
            return Err(Error::io(format!("{} is not a folder", shard.display())));
        }
        for name in folder::files_in(shard, |_| true)? {
            holders.entry(name).or_default().push(shard);
        }
    }
    let (update, mut wanted) = (Update::new(out, plan), Wanted::default());
    for (name, holders) in &holders {
        let contents = match holders[..] {
            [holder] => read(&holder.join(name))?,
            _ if name == manifest::NAME => joined_manifests(holders)?.into(),
            _ => {
                let [first, second] = [0, 1].map(|at| holders[at].join(name).display().to_string());
                return Err(Error::io(name_clash(name, &first, &second)));
            }
        };
        wanted.files.push((name.into(), update.offer(name, &contents)?));
    }
    wanted.stale = folder::visible_files(out)?;
    wanted.stale.retain(|name| !holders.contains_key(name));
    wanted.stale.sort();
    Ok(update.finish(&wanted, [&[], &[]], &mut files::StandardOutput, &mut io::stderr())?)
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let not_regular = || Err(io::Error::other("it is not a regular file"));
    (if path.is_file() { fs::read(path) } else { not_regular() })
        .map_err(|cause| Error::io(format!("cannot read {}: {cause}", path.display())))
}

fn joined_manifests(shards: &[&Path]) -> Result<String, Error> {
    let mut owners = manifest::Owners::new();
    for shard in shards {
        owners.extend(manifest::read(shard)?.unwrap_or_default());
    }
    Ok(manifest::text(owners.iter().map(|(name, owner)| (&**name, &**owner))))
}
