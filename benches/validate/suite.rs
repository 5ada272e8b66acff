//! A folder with a cluster's policies, and objects to hold to them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

const ONE_OBJECT_A_LINE: &str = "std.join('\\n', [
  std.manifestJsonMinified(object)
  for cluster in std.objectValues(import 'kubernetes/main.jsonnet')
  for object in std.objectValues(cluster)
])";

pub struct Suite {
    pub name: String,
    /// A `List`.
    pub cluster: PathBuf,
    /// JSON Lines.
    pub objects: PathBuf,
}

impl Suite {
    pub fn in_folder(folder: &Path) -> Suite {
        Suite {
            name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            cluster: folder.join("cluster.json"),
            objects: folder.join("objects.jsonl"),
        }
    }

    /// Our own policies, and the objects of `benches/kubernetes`.
    pub fn render_own(scratch: &Path) -> Result<Suite> {
        let folder = scratch.join("shop");
        fs::create_dir(&folder)?;
        let suite = Suite::in_folder(&folder);
        render(&["validate/cluster.jsonnet"], &suite.cluster)?;
        render(&["-J", "kubernetes/lib", "-S", "-e", ONE_OBJECT_A_LINE], &suite.objects)?;
        Ok(suite)
    }
}

fn render(arguments: &[&str], output: &Path) -> Result<()> {
    let status = Command::new(env!("CARGO_BIN_EXE_jitsonnet"))
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches"))
        .args(["run", "--no-cache"])
        .args(arguments)
        .stdout(File::create(output)?)
        .status()?;
    ensure!(status.success(), "cannot render {}", output.display());
    Ok(())
}
