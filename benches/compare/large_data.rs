//! Cases that read a generated cluster snapshot, through each way of giving JSON to a program.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::case::Case;
use crate::options::Options;
use crate::programs::write_expected;

const BYTES: usize = 60_000_000;

const THREE_FIELDS: &str = "
local last = data.items[std.length(data.items) - 1];
[data.kind, data.items[0].metadata.name, last.status.podIP]";

const COUNT_LEAVES: &str = "
local leaves(value) =
  if std.isObject(value) then
    std.foldl(function(sum, name) sum + leaves(value[name]), std.objectFields(value), 0)
  else if std.isArray(value) then std.foldl(function(sum, item) sum + leaves(item), value, 0)
  else 1;
leaves(data)";

/// Name, how `data` is bound, the flag that supplies it, and what is read.
const CASES: [(&str, &str, Option<&str>, &str); 5] = [
    ("three_fields_import", "local data = import 'pods.json';", None, THREE_FIELDS),
    (
        "three_fields_ext_code_file",
        "local data = std.extVar('data');",
        Some("--ext-code-file"),
        THREE_FIELDS,
    ),
    ("three_fields_tla_code_file", "function(data)", Some("--tla-code-file"), THREE_FIELDS),
    (
        "three_fields_parse_json",
        "local data = std.parseJson(importstr 'pods.json');",
        None,
        THREE_FIELDS,
    ),
    ("everything_import", "local data = import 'pods.json';", None, COUNT_LEAVES),
];

pub fn cases(scratch: &Path, options: &Options) -> Result<Vec<Case>> {
    if !CASES.iter().any(|(name, ..)| options.selects(name)) {
        return Ok(Vec::new());
    }
    let pods = write_snapshot(&scratch.join("pods.json"))?;
    let three_fields =
        json!(["List", pod(0)["metadata"]["name"], pod(pods - 1)["status"]["podIP"]]);
    // Every pod has the same shape, and the list adds `apiVersion` and `kind`.
    let leaf_count = json!(pods * leaves(&pod(0)) + 2);

    let mut cases = Vec::new();
    for (name, binding, flag, body) in CASES {
        let file = format!("{name}.jsonnet");
        fs::write(scratch.join(&file), format!("{binding} {body}\n"))?;
        let value = if body == THREE_FIELDS { &three_fields } else { &leaf_count };
        cases.push(Case {
            flags: flag
                .into_iter()
                .flat_map(|flag| [flag.into(), "data=pods.json".into()])
                .collect(),
            expected: Some(write_expected(scratch, name, value)?),
            ..Case::new(name, scratch, &file)
        });
    }
    Ok(cases)
}

/// Returns the number of pods.
fn write_snapshot(path: &Path) -> Result<usize> {
    let mut file = BufWriter::new(File::create(path)?);
    write!(file, r#"{{"apiVersion":"v1","items":["#)?;
    let (mut pods, mut bytes) = (0, 0);
    while bytes < BYTES {
        let separator = if pods == 0 { "" } else { "," };
        let text = format!("{separator}\n{}", pod(pods));
        file.write_all(text.as_bytes())?;
        bytes += text.len();
        pods += 1;
    }
    writeln!(file, r#"],"kind":"List"}}"#)?;
    // Otherwise the kernel writes it back while the first cases are being timed.
    file.into_inner()?.sync_all()?;
    Ok(pods)
}

fn pod(index: usize) -> Value {
    let app = format!("service-{}", index % 400);
    let hash = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let time = format!("2025-03-{:02}T{:02}:{:02}:00Z", index % 28 + 1, index % 24, index % 60);
    let conditions = ["Initialized", "Ready", "ContainersReady", "PodScheduled"]
        .map(|kind| json!({ "type": kind, "status": "True", "lastProbeTime": null, "lastTransitionTime": time }));
    let containers = [app.as_str(), "proxy"].map(|name| {
        json!({
            "name": name,
            "image": format!("registry.example.com/{name}:1.{}.0", index % 30),
            "args": ["--config=/etc/app/config.yaml", "--log-format=json"],
            "env": [{ "name": "SHARD", "value": (index % 16).to_string() }],
            "ports": [{ "containerPort": 8000 + index % 100, "protocol": "TCP" }],
            "resources": { "requests": { "cpu": "250m", "memory": "256Mi" } },
            "securityContext": { "runAsNonRoot": true, "privileged": false },
        })
    });
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": format!("{app}-{:08x}", hash >> 32),
            "namespace": format!("team-{}", index % 40),
            "uid": format!("{hash:016x}{index:016x}"),
            "creationTimestamp": time,
            "labels": { "app.kubernetes.io/name": app, "tier": "backend" },
            "annotations": { "example.com/scrape": r#"{"path":"/metrics","port":9090}"# },
        },
        "spec": { "containers": containers, "nodeName": format!("node-{}", index % 900) },
        "status": {
            "phase": "Running",
            "conditions": conditions,
            "podIP": format!("10.{}.{}.{}", index >> 16, (index >> 8) & 255, index & 255),
        },
    })
}

fn leaves(value: &Value) -> usize {
    match value {
        Value::Object(fields) => fields.values().map(leaves).sum(),
        Value::Array(items) => items.iter().map(leaves).sum(),
        _ => 1,
    }
}
