//! The messages of the two forms of the protocol, to and from those of a rollout.

use std::sync::Arc;

use envoy_types::pb::envoy::config::core::v3::Node;
use envoy_types::pb::envoy::service::discovery::v3 as discovery;
use envoy_types::pb::google::protobuf::Any;

use crate::resource::{Kind, Resource, Version};
use crate::rollout::{Earlier, Names, Request, Response};

/// A request of one form.
pub trait Form: prost::Message + Default + 'static {
    type Response: prost::Message + 'static;

    fn take_node(&mut self) -> Option<Node>;
    fn type_url(&self) -> &str;
    fn read(self, kind: Kind) -> Request;
    fn write(response: Response) -> Self::Response;
}

fn any(kind: Kind, resource: &Resource) -> Any {
    Any { type_url: kind.type_url().to_owned(), value: resource.body.to_vec() }
}

impl Form for discovery::DiscoveryRequest {
    type Response = discovery::DiscoveryResponse;

    fn take_node(&mut self) -> Option<Node> {
        self.node.take()
    }

    fn type_url(&self) -> &str {
        &self.type_url
    }

    fn read(self, kind: Kind) -> Request {
        Request {
            kind,
            names: Names::All(self.resource_names),
            nonce: self.response_nonce.parse().ok(),
            refusal: self.error_detail.map(|status| status.message),
            earlier: match self.version_info.as_str() {
                "" => Earlier::Nothing,
                version => Earlier::Version(Version::parse(version).unwrap_or_default()),
            },
        }
    }

    fn write(Response { kind, nonce, version, resources, .. }: Response) -> Self::Response {
        discovery::DiscoveryResponse {
            version_info: version.to_string(),
            resources: resources.iter().map(|resource| any(kind, resource)).collect(),
            type_url: kind.type_url().to_owned(),
            nonce: nonce.to_string(),
            ..Default::default()
        }
    }
}

impl Form for discovery::DeltaDiscoveryRequest {
    type Response = discovery::DeltaDiscoveryResponse;

    fn take_node(&mut self) -> Option<Node> {
        self.node.take()
    }

    fn type_url(&self) -> &str {
        &self.type_url
    }

    fn read(self, kind: Kind) -> Request {
        let held = self.initial_resource_versions.into_iter().map(|(name, version)| {
            let version = Version::parse(&version).unwrap_or_default();
            Arc::new(Resource { name: name.into(), version, ..Resource::default() })
        });
        let (added, dropped) = (self.resource_names_subscribe, self.resource_names_unsubscribe);
        Request {
            kind,
            names: Names::Changes { added, dropped },
            nonce: self.response_nonce.parse().ok(),
            refusal: self.error_detail.map(|status| status.message),
            earlier: if held.len() == 0 {
                Earlier::Nothing
            } else {
                Earlier::Known(held.collect())
            },
        }
    }

    fn write(response: Response) -> Self::Response {
        let resources = response.resources.iter().map(|resource| discovery::Resource {
            name: resource.name.to_string(),
            version: resource.version.to_string(),
            resource: Some(any(response.kind, resource)),
            ..Default::default()
        });
        discovery::DeltaDiscoveryResponse {
            system_version_info: response.version.to_string(),
            resources: resources.collect(),
            type_url: response.kind.type_url().to_owned(),
            removed_resources: response.removed,
            nonce: response.nonce.to_string(),
            ..Default::default()
        }
    }
}
