//! The kinds that a `CustomResourceDefinition` defines.

use jitsonnet_cel::{Path, Step};

use super::{Rules, structural};
use crate::fault::Faults;
use crate::json::{Json, Token};
use crate::kind::{Kind, Origin};
use crate::schema::{Reader, Schemas, Written};

/// Gives a kind for each version that is served. `faults` gets what is wrong with their schemas.
pub fn define(
    definition: Json,
    schemas: &mut Schemas,
    rules: &mut Rules,
    faults: &mut Faults,
) -> Vec<Kind> {
    let Some(spec) = definition.get("spec") else { return Vec::new() };
    let text = |object: Option<Json>, name| {
        object.and_then(|object| object.text_of(name)).unwrap_or_default().into_owned()
    };
    let versions = spec.get("versions").into_iter().flat_map(Json::items);
    let (spec_path, mut kinds) = (Path::Under(&Path::Root, Step::Field("spec")), Vec::new());
    let versions_path = Path::Under(&spec_path, Step::Field("versions"));
    for (index, version) in versions.enumerate() {
        let path = Path::Under(&versions_path, Step::Index(index));
        let path = Path::Under(&path, Step::Field("schema"));
        let path = Path::Under(&path, Step::Field("openAPIV3Schema"));
        let Some(json) = version.get("schema").and_then(|own| own.get("openAPIV3Schema")) else {
            continue;
        };
        let written = match serde_json::from_str::<Box<Written>>(json.source()) {
            Ok(written) => written,
            Err(cause) => {
                faults.add(&path, format!("is no schema: {cause}"));
                continue;
            }
        };
        structural::check_root(&written, &path, faults);
        let schema = Reader::new(schemas, faults).resource(&written, &path);
        rules.compile(schemas, schema, &path, faults);
        let status = version.get("subresources").and_then(|own| own.get("status"));
        if let Some(Token::Bool(true)) = version.get("served").map(Json::peek) {
            kinds.push(Kind {
                group: text(Some(spec), "group"),
                version: text(Some(version), "name"),
                name: text(spec.get("names"), "kind"),
                resource: text(spec.get("names"), "plural"),
                is_namespaced: text(Some(spec), "scope") != "Cluster",
                origin: Origin::Custom {
                    drops_status: matches!(status.map(Json::peek), Some(Token::Object)),
                    converts_plainly: text(spec.get("conversion"), "strategy") != "Webhook",
                    lacks_rules: false,
                },
                schema,
            });
        }
    }
    kinds
}
