//! From a program's result to a configuration, with every check that can be made without a proxy.

mod fault;
mod message;
mod names;
mod references;
mod roles;
mod scalar;
mod types;
mod well_known;

use std::cell::Cell;

use jitsonnet_runtime::{Error, Frame, Selection, Value, closest_name};

use crate::resource::{Builder, Configuration, Kind, PerKind};
pub use fault::Fault;
use fault::{Encoded, Stop};
use message::Encoder;
use names::Names;
use references::References;
pub use types::Types;

/// For all the resources of one node.
const MOST_BYTES: usize = 64 << 20;
const MOST_FAULTS: usize = 20;

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub types: &'a Types,
    /// The clusters of the bootstrap, to which a route may also lead.
    pub static_clusters: &'a [String],
    pub masks_secrets: bool,
}

pub enum Failure {
    Faults(Vec<Fault>),
    Evaluation { error: Error, is_in_secret: bool },
}

pub fn encode<'v>(
    cx: &Frame<'v>,
    result: Value<'v>,
    rules: Rules,
) -> Result<Configuration, Failure> {
    let (mut names, is_in_secret) = (Names::default(), &Cell::new(false));
    each_resource(cx, result, is_in_secret, |kind, index, value| {
        names.add(cx, kind, index, value)
    })?;
    let references = References::new(names.positions()?, rules.static_clusters);
    let mut encoder = Encoder::new(cx, rules, references, is_in_secret);
    let mut builders = PerKind::<Builder>::default();
    each_resource(cx, result, is_in_secret, |kind, index, value| {
        encoder.resource(kind, names.get(kind, index), value, &mut builders[kind])
    })?;
    Ok(builders.map(Builder::finish))
}

/// A fault in one resource does not hide those of the next.
fn each_resource<'v>(
    cx: &Frame<'v>,
    result: Value<'v>,
    is_in_secret: &Cell<bool>,
    mut visit: impl FnMut(Kind, usize, Value<'v>) -> Encoded,
) -> Result<(), Failure> {
    let (mut faults, mut is_in_secrets) = (Vec::new(), false);
    let mut visit_array = |field: jitsonnet_runtime::Field<'v>| {
        let kind = kind_named(&field.name)?;
        is_in_secrets = kind == Kind::Secrets;
        let value = field.read(cx)?;
        if value.is_null() {
            return Ok(());
        }
        let array = value.as_array().ok_or_else(|| Stop::expected("an array", value))?;
        for (index, element) in array.elements().iter().enumerate() {
            let visited = element
                .force(cx)
                .map_err(Stop::from)
                .and_then(|it| if it.is_null() { Ok(()) } else { visit(kind, index, it) });
            match visited.map_err(|stop| stop.in_element(cx, index)) {
                Err(fault @ Stop::Fault(_)) if faults.len() + 1 < MOST_FAULTS => {
                    faults.extend(fault.in_field(cx, kind.name()).into_fault());
                    is_in_secret.set(false);
                }
                visited => visited?,
            }
        }
        Ok(())
    };
    let visited =
        result.as_object().ok_or_else(|| Stop::expected("an object", result)).and_then(|object| {
            object.check_asserts(cx)?;
            (object.fields(cx, Selection::Visible)?).try_for_each(|field| {
                visit_array(field).map_err(|stop: Stop| stop.in_field(cx, &field.name))
            })
        });
    match visited {
        Err(Stop::Raised(_)) => {
            let is_in_secret = is_in_secrets || is_in_secret.get();
            return Err(Failure::Evaluation { error: cx.take_error(), is_in_secret });
        }
        Err(Stop::Fault(fault)) => faults.push(*fault),
        Ok(()) => {}
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::Faults(faults)) }
}

fn kind_named(name: &str) -> Encoded<Kind> {
    Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
        let help = closest_name(name, Kind::ALL.map(Kind::name))
            .unwrap_or("a field that is hidden with `::` is left alone".to_owned());
        let message = "expected only clusters, endpoints, listeners, routes and secrets";
        Stop::at_name(message.to_owned(), Some(help))
    })
}
