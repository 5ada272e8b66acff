//! Our side of each comparison. It starts from an object's text, as the peer does.

use std::path::Path;

use anyhow::{Result, anyhow};
use bumpalo::Bump;
use jitsonnet_driver::workspace::{Configuration, Workspace};
use jitsonnet_launcher::flags::Options;
use jitsonnet_objects::Checked;
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::Error;
use jitsonnet_validate::{Cluster, Description, Form, Input, Judge, Reader, Scope};

#[derive(Clone, Copy)]
pub enum Work {
    Policies,
    SchemasAndPolicies,
}

pub fn load(cluster: &Path) -> Result<Cluster> {
    let failed = |error: Error| anyhow!("{error:?}");
    let workspace = Workspace::new(Configuration::default());
    let no_flags = clap::Command::new("validate").get_matches_from(["validate"]);
    let options = Options::from_matches(&no_flags).map_err(failed)?;
    let description = Description {
        contents: vec![Input::File(cluster.to_owned(), Some(Form::Json))],
        openapi: Vec::new(),
        namespace: "default".to_owned(),
    };
    let evaluator = &Evaluator::new(&workspace, &options, None);
    Cluster::load(Reader { evaluator, selected: None }, &description).map_err(failed)
}

/// Counts the findings.
pub fn judge(cluster: &Cluster, objects: &[&str], work: Work) -> usize {
    let (scope, lasting, mut arena) = (Scope::new(cluster), Bump::new(), Bump::new());
    let (mut judge, mut remarks, mut count) = (Judge::new(&scope, &lasting), Vec::new(), 0);
    for &object in objects {
        let json = Checked::new(object.into()).ok().expect("each object is JSON");
        match work {
            Work::Policies => judge.apply_policies(json.root(), &arena, &mut remarks),
            Work::SchemasAndPolicies => _ = judge.judge(json.root(), None, &arena, &mut remarks),
        }
        count += remarks.drain(..).count();
        arena.reset();
    }
    count
}
