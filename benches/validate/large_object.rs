//! A policy that reads three fields of one large object, against merely scanning its text.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, ensure};
use jitsonnet_objects::Checked;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::ours::{self, Work};
use crate::peer::{Giving, Peer};
use crate::timing;

/// One of the fields comes after nearly all of the text, and only that one fails.
const THREE_FIELDS: &str = "object.metadata.name == 'large' && object.spec.replicas < 5 \
    && object.spec.template.spec.serviceAccountName != 'admin'";

fn cluster() -> Value {
    let object = |kind, spec| {
        let version = "admissionregistration.k8s.io/v1";
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": "three"}, "spec": spec})
    };
    let rule = json!({
        "apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["deployments"],
    });
    let policy = json!({
        "matchConstraints": {"resourceRules": [rule]},
        "validations": [{"expression": THREE_FIELDS}],
    });
    let binding = json!({"policyName": "three", "validationActions": ["Deny"]});
    json!({"apiVersion": "v1", "kind": "List", "items": [
        object("ValidatingAdmissionPolicy", policy),
        object("ValidatingAdmissionPolicyBinding", binding),
    ]})
}

/// About 1 MB of small values, which are the most work for their size.
fn deployment() -> String {
    let variable =
        |n| json!({"name": format!("SETTING_{n}"), "value": format!("the value of {n}")});
    let container = |n| {
        let variables: Vec<_> = (0..200).map(variable).collect();
        json!({"name": format!("part-{n}"), "image": "example.com/part:1.0", "env": variables})
    };
    let (labels, containers) = (json!({"app": "large"}), Vec::from_iter((0..100).map(container)));
    let pod = json!({"containers": containers, "serviceAccountName": "admin"});
    let template = json!({"metadata": {"labels": labels}, "spec": pod});
    let spec = json!({"replicas": 2, "selector": {"matchLabels": labels}, "template": template});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "large"}, "spec": spec})
        .to_string()
}

pub fn measure(scratch: &Path) -> Result<()> {
    let (path, text) = (scratch.join("three-fields.json"), deployment());
    fs::write(&path, cluster().to_string())?;
    let (peer, cluster, mut findings) = (Peer::new(&cluster())?, ours::load(&path)?, (0, 0, 0));
    let times = timing::seconds([
        &mut || _ = black_box(Checked::new(black_box(&*text).into())),
        &mut || _ = black_box(serde_json::from_str::<IgnoredAny>(black_box(&text))),
        &mut || findings.0 = ours::judge(&cluster, &[&text], Work::Policies),
        &mut || findings.1 = ours::judge(&cluster, &[&text], Work::SchemasAndPolicies),
        &mut || findings.2 = peer.judge(&[&text], Giving::Once),
    ]);
    ensure!(findings == (1, 1, 1), "each should have one finding, but they have {findings:?}");
    let names = [
        "Our scan",
        "The scan of `serde_json`",
        "The policy",
        "The policy, with the schema",
        "The policy on the `cel` crate",
    ];
    println!("| A Deployment of {:.2} MB | Time, ms | This / our scan |", text.len() as f64 / 1e6);
    println!("|---|---:|---:|");
    for (name, seconds) in names.iter().zip(times) {
        println!("| {name} | {:.2} | {:.2}× |", seconds * 1e3, seconds / times[0]);
    }
    println!();
    Ok(())
}
