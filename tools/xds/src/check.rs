//! `--check` and `--print`: what the server would do for some nodes, without serving.

use std::io::{self, Write};
use std::sync::Arc;

use jitsonnet_launcher::files::StandardOutput;
use jitsonnet_repository::watch::Inputs;
use jitsonnet_runtime::Error;
use prost_reflect::{DynamicMessage, SerializeOptions};
use serde_json::Value as Json;

use crate::encode::Types;
use crate::node::Node;
use crate::program::{Edition, Program};
use crate::resource::{Configuration, Kind, Resource};

fn load(program: &Arc<Program>) -> Result<Edition, Vec<Error>> {
    Edition::load(program, &Inputs::default()).map_err(|error| vec![error])
}

/// With no node, one whose fields are all empty is tried.
fn evaluate(edition: &Edition, node: Option<&Node>) -> Result<Configuration, Vec<Error>> {
    let node = node.cloned().unwrap_or_default();
    edition.evaluate(&node, None).map_err(|failure| edition.errors(&node, failure))
}

pub fn check(program: &Arc<Program>) -> Result<(), Vec<Error>> {
    match &program.nodes[..] {
        [] => evaluate(&load(program)?, None).map(drop),
        nodes => load(program)?.check(nodes),
    }
}

pub fn print(program: &Arc<Program>) -> Result<(), Vec<Error>> {
    let nodes = &program.nodes;
    if nodes.len() > 1 {
        return Err(vec![Error::io("--print takes one --node")]);
    }
    let configuration = evaluate(&load(program)?, nodes.first())?;
    let array = |kind: Kind| {
        let resources = configuration[kind].iter().map(|it| decode(&program.types, kind, it));
        Ok((kind.name(), resources.collect::<Result<Json, _>>()?))
    };
    let whole =
        Kind::ALL.into_iter().map(array).collect::<Result<Json, _>>().map_err(|it| vec![it])?;
    match StandardOutput.write_all(format!("{whole:#}\n").as_bytes()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(vec![Error::io(format!("cannot write the output: {cause}"))])
        }
        _ => Ok(()),
    }
}

/// What is printed is read back from the very bytes that a proxy would get.
fn decode(types: &Types, kind: Kind, resource: &Resource) -> Result<Json, Error> {
    let fail = |cause: String| Error::io(format!("cannot print {:?}: {cause}", resource.name()));
    let message = DynamicMessage::decode(types.descriptor(kind).clone(), resource.body());
    let options = SerializeOptions::new().use_proto_field_name(true);
    (message.map_err(|cause| fail(cause.to_string()))?)
        .serialize_with_options(serde_json::value::Serializer, &options)
        .map_err(|cause| fail(cause.to_string()))
}
