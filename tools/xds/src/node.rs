//! What a proxy says of itself, which the program gets as data.

use envoy_types::pb::envoy::config::core::v3 as core;
use envoy_types::pb::google::protobuf::{Struct, Value, value::Kind};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    pub id: String,
    pub cluster: String,
    locality: Locality,
    metadata: Map<String, Json>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Locality {
    region: String,
    zone: String,
    #[serde(alias = "subZone")]
    sub_zone: String,
}

impl Node {
    /// Reads an id, or a JSON object with the fields of a node.
    pub fn parse(text: &str) -> Result<Node, String> {
        match text.trim_start().starts_with('{') {
            true => serde_json::from_str(text).map_err(|cause| cause.to_string()),
            false => Ok(Node { id: text.to_owned(), ..Node::default() }),
        }
    }

    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).expect("every key is a string")
    }
}

impl From<core::Node> for Node {
    fn from(node: core::Node) -> Node {
        let core::Locality { region, zone, sub_zone } = node.locality.unwrap_or_default();
        Node {
            id: node.id,
            cluster: node.cluster,
            locality: Locality { region, zone, sub_zone },
            metadata: fields(node.metadata.unwrap_or_default()),
        }
    }
}

fn fields(object: Struct) -> Map<String, Json> {
    object.fields.into_iter().map(|(name, value)| (name, json(value))).collect()
}

/// A number that is not finite becomes null. The decoder has already limited the depth.
fn json(value: Value) -> Json {
    match value.kind {
        None | Some(Kind::NullValue(_)) => Json::Null,
        Some(Kind::NumberValue(number)) => number.into(),
        Some(Kind::StringValue(text)) => text.into(),
        Some(Kind::BoolValue(boolean)) => boolean.into(),
        Some(Kind::StructValue(object)) => fields(object).into(),
        Some(Kind::ListValue(list)) => list.values.into_iter().map(json).collect(),
    }
}
