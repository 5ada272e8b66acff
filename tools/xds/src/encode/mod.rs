//! From a program's result to a configuration, with every check that can be made without a proxy.

mod fault;
mod message;
mod references;
mod roles;
mod scalar;
mod types;
mod well_known;

use std::sync::Arc;

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Error, Frame, Str, Value, closest_name};

use crate::resource::{Configuration, Kind, Name, PerKind, Resource, Set, Version};
pub use fault::Fault;
use fault::{Encoded, Stop};
use message::Encoder;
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

/// A resource that is the same as in `previous` is shared with it.
pub fn encode<'v>(
    cx: &Frame<'v>,
    result: Value<'v>,
    rules: Rules,
    previous: &Configuration,
) -> Result<Configuration, Failure> {
    let mut encoder = Encoder {
        cx,
        rules,
        out: Vec::new(),
        bytes_before: 0,
        references: References::new(rules.static_clusters),
        secrets: Vec::new(),
        is_in_secret: false,
        depth: 0,
        written: Vec::new(),
    };
    let (mut resources, mut faults) = (PerKind::<Vec<_>>::default(), Vec::new());
    // All names come first, so that a reference can be checked where it is written.
    let mut names = PerKind::<Vec<Name>>::default();
    encoder.each_resource(result, &mut faults, |encoder, kind, index, value| {
        names[kind].push(encoder.name(kind, index, value)?);
        Ok(())
    })?;
    encoder.each_resource(result, &mut faults, |encoder, kind, index, value| {
        resources[kind].push(encoder.resource(
            kind,
            &names[kind][index],
            value,
            &previous[kind],
        )?);
        Ok(())
    })?;
    let mut configuration = Configuration::default();
    for kind in Kind::ALL {
        configuration[kind] = resources[kind].drain(..).collect();
    }
    Ok(configuration)
}

impl<'v> Encoder<'_, 'v> {
    /// A fault in one resource does not hide those of the next.
    fn each_resource(
        &mut self,
        result: Value<'v>,
        faults: &mut Vec<Fault>,
        mut visit: impl FnMut(&mut Self, Kind, usize, Value<'v>) -> Encoded,
    ) -> Result<(), Failure> {
        let cx = self.cx;
        let mut visit_array = |this: &mut Self, field: jitsonnet_runtime::Field<'v>| {
            let kind = kind_named(&field.name)?;
            this.is_in_secret = kind == Kind::Secrets;
            let value = field.read(cx)?;
            if value.is_null() {
                return Ok(());
            }
            let array = value.as_array().ok_or_else(|| Stop::expected("an array", value))?;
            for (index, element) in array.elements().iter().enumerate() {
                this.is_in_secret = kind == Kind::Secrets;
                let element = element.force(cx).map_err(Stop::from);
                let visited = element.and_then(|element| visit(this, kind, index, element));
                match visited.map_err(|stop| stop.in_element(cx, index)) {
                    Err(fault @ Stop::Fault(_)) if faults.len() + 1 < MOST_FAULTS => {
                        faults.extend(fault.in_field(cx, kind.name()).into_fault())
                    }
                    Err(raised @ Stop::Raised(_)) => {
                        this.is_in_secret |= kind == Kind::Secrets;
                        return Err(raised);
                    }
                    visited => visited?,
                }
            }
            this.is_in_secret = false;
            Ok(())
        };
        let object = result.as_object().ok_or_else(|| Stop::expected("an object", result));
        match object.and_then(|object| self.each_field(object, &mut visit_array)) {
            Err(Stop::Raised(_)) => {
                let (error, is_in_secret) = (cx.take_error(), self.is_in_secret);
                return Err(Failure::Evaluation { error, is_in_secret });
            }
            Err(Stop::Fault(fault)) => faults.push(*fault),
            Ok(()) => {}
        }
        if faults.is_empty() { Ok(()) } else { Err(Failure::Faults(std::mem::take(faults))) }
    }

    fn name(&mut self, kind: Kind, index: usize, resource: Value<'v>) -> Encoded<Name> {
        let spellings: &[&str] =
            if kind == Kind::Endpoints { &["cluster_name", "clusterName"] } else { &["name"] };
        for &spelling in spellings {
            let Some(name) = self.read(resource, Str::new(self.cx, spelling)?)? else { continue };
            let fault = match name.as_string().map(|name| Name::from(name.text())) {
                None if name.is_null() => continue,
                None => Stop::expected("a string", name),
                Some(name) if matches!(&*name, "" | "*") => {
                    Stop::invalid("a name that is neither empty nor *")
                }
                Some(name) => match self.references.positions[kind].insert(name.clone(), index) {
                    None => return Ok(name),
                    Some(other) => Stop::at_value(
                        format!("{}[{other}] is also named {}", kind.name(), quoted(&name)),
                        None,
                    ),
                },
            };
            return Err(fault.in_field(self.cx, spelling));
        }
        Err(Stop::invalid(&format!("a field `{}`", spellings[0])))
    }

    fn resource(
        &mut self,
        kind: Kind,
        name: &Name,
        value: Value<'v>,
        previous: &Set,
    ) -> Encoded<Arc<Resource>> {
        // Of a secret, only the fields that are marked sensitive are masked.
        (self.is_in_secret, self.depth) = (false, 0);
        self.written.clear();
        self.secrets.clear();
        self.references.start(name.clone());
        self.bytes_before += self.out.len();
        self.out.clear();
        self.fields(self.rules.types.of_kind(kind), value, Some(kind.type_url()))?;
        Ok(match previous.get(name) {
            Some(same) if *same.body == *self.out => same.clone(),
            _ => Arc::new(Resource {
                name: name.clone(),
                version: Version::of(&self.out),
                body: self.out.as_slice().into(),
                uses: self.references.finish(),
                secrets: self.secrets.drain(..).collect(),
            }),
        })
    }
}

fn kind_named(name: &str) -> Encoded<Kind> {
    Kind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
        let help = closest_name(name, Kind::ALL.map(Kind::name))
            .unwrap_or("a field that is hidden with `::` is left alone".to_owned());
        let message = "expected only clusters, endpoints, listeners, routes and secrets";
        Stop::at_name(message.to_owned(), Some(help))
    })
}
