//! The kinds of an OpenAPI document, of version 2 or 3.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::fault::Faults;
use crate::kind::{Kind, Origin};
use crate::schema::{GroupVersionKind, Reader, Schemas, Written};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    paths: BTreeMap<String, Endpoint>,
    definitions: BTreeMap<String, Written>,
    components: Components,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Components {
    schemas: BTreeMap<String, Written>,
}

#[derive(Deserialize)]
struct Endpoint {
    post: Option<Operation>,
}

#[derive(Deserialize)]
struct Operation {
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kind: Option<GroupVersionKind>,
}

pub struct Served {
    pub kinds: Vec<Kind>,
    /// The server leaves defaults and nullable fields out of that version.
    pub is_version_2: bool,
}

/// Adds the document's schemas to `schemas`, and gives the kinds that can be created.
pub fn read(text: &str, is_own_table: bool, schemas: &mut Schemas) -> Result<Served, String> {
    let Document { paths, mut definitions, mut components } =
        serde_json::from_str(text).map_err(|cause| cause.to_string())?;
    let is_version_2 = components.schemas.is_empty();
    definitions.append(&mut components.schemas);
    let mut faults = Faults::default();
    let ids = Reader::new(schemas, &mut faults).definitions(&definitions, is_own_table);
    if let Some(fault) = faults.0.first() {
        return Err(format!("{}: {}", fault.path, fault.message));
    }
    let defined = definitions.iter().flat_map(|(name, written)| {
        written.kinds.iter().map(|kind| (kind, ids[&**name])).collect::<Vec<_>>()
    });
    let defined: rustc_hash::FxHashMap<_, _> = defined.collect();
    let collections = paths.iter().filter(|(path, _)| !path.contains("{name}"));
    let kinds = collections.filter_map(|(path, endpoint)| {
        let named = endpoint.post.as_ref()?.kind.as_ref()?;
        let (GroupVersionKind { group, version, kind }, schema) =
            (named.clone(), defined.get(named)?);
        let drops_status = paths.contains_key(&format!("{path}/{{name}}/status"));
        Some(Kind {
            group,
            version,
            name: kind,
            resource: path.rsplit('/').next()?.to_owned(),
            is_namespaced: path.contains("{namespace}"),
            origin: match schemas[*schema].is_go {
                true => Origin::BuiltIn,
                false => {
                    Origin::Custom { drops_status, converts_plainly: false, lacks_rules: false }
                }
            },
            schema: *schema,
        })
    });
    Ok(Served { kinds: kinds.collect(), is_version_2 })
}
