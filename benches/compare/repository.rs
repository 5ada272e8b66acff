//! A Tanka project with many environments, each a cluster of `benches/kubernetes` in its own namespace.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;
use serde_json::json;

use crate::case::Case;

const ENVIRONMENTS: u64 = 100;
const FORMAT: &str = "{{env.spec.namespace}}/{{.kind}}-{{.metadata.name}}";

pub fn cases(kubernetes: &Path, scratch: &Path) -> Result<Vec<Case>> {
    fs::write(scratch.join("jsonnetfile.json"), "{}")?;
    symlink(kubernetes, scratch.join("lib"))?;
    symlink(kubernetes.join("lib"), scratch.join("vendor"))?;
    for scale in [1, 10] {
        let mut list = String::new();
        for number in 0..ENVIRONMENTS * scale {
            let (folder, namespace) =
                (format!("{}/{number}", top(scale)), format!("shop-{number}"));
            let main = format!(
                "(import 'util.libsonnet').manifests(
  (import 'cluster.libsonnet') + (import 'environments/production.libsonnet') + {{
    _config+:: {{ cluster: (import 'files/clusters.json')[3], namespace: '{namespace}' }},
  }}
)\n"
            );
            let spec = json!({ "spec": { "namespace": namespace } });
            fs::create_dir_all(scratch.join(&folder))?;
            fs::write(scratch.join(&folder).join("main.jsonnet"), main)?;
            fs::write(scratch.join(&folder).join("spec.json"), spec.to_string())?;
            list += &format!("{folder}/main.jsonnet\n");
        }
        fs::write(scratch.join(top(scale)).join("list"), list)?;
    }
    Ok(vec![Case { is_repository: true, scales: true, ..Case::new("environments", scratch, "") }])
}

fn top(scale: u64) -> String {
    format!("environments-{}", ENVIRONMENTS * scale)
}

pub fn export(mut jitsonnet: Command, out: &Path, scale: u64) -> Command {
    jitsonnet.arg("export").arg(out).args([&top(scale), "--recursive", "--format", FORMAT]);
    jitsonnet
}

/// The peer only evaluates the environments, in a process each, on every core.
pub fn evaluate_each(peer: &Path) -> Command {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut command = Command::new("xargs");
    command.args([format!("-P{cores}"), "-n1".into(), "-a".into(), top(1) + "/list"]);
    command.arg(peer).args(["-J", "vendor", "-J", "lib"]);
    command
}
