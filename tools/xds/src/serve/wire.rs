//! The messages of the two forms of the protocol, to and from those of a rollout.
//!
//! Responses are written directly, since the generated types would copy each resource twice more.

use std::marker::PhantomData;

use envoy_types::pb::envoy::config::core::v3::Node;
use envoy_types::pb::envoy::service::discovery::v3::{DeltaDiscoveryRequest, DiscoveryRequest};
use prost::bytes::BufMut;
use prost::encoding::encoded_len_varint;
use tonic::Status;
use tonic::codec::{self, BufferSettings, EncodeBuf};
use tonic_prost::ProstDecoder;

use crate::protobuf::{write_bytes, write_header};
use crate::resource::{Builder, Kind, Resource, Version};
use crate::rollout::{Earlier, Names, Request, Response};

/// A request of one form.
pub trait Form: prost::Message + Default + 'static {
    fn take_node(&mut self) -> Option<Node>;
    fn type_url(&self) -> &str;
    fn read(self, kind: Kind) -> Request;
    fn write_resources(response: &Response, out: &mut Vec<u8>);
}

#[derive(Default)]
pub struct Codec<F>(PhantomData<F>);

impl<F: Form> codec::Codec for Codec<F> {
    type Encode = Response;
    type Decode = F;
    type Encoder = Self;
    type Decoder = ProstDecoder<F>;

    fn encoder(&mut self) -> Self {
        Codec::default()
    }

    fn decoder(&mut self) -> ProstDecoder<F> {
        ProstDecoder::new(BufferSettings::default())
    }
}

impl<F: Form> codec::Encoder for Codec<F> {
    type Item = Response;
    type Error = Status;

    /// The two kinds of response number these fields alike.
    fn encode(&mut self, response: Response, buffer: &mut EncodeBuf) -> Result<(), Status> {
        let mut out =
            Vec::with_capacity(response.resources.iter().map(|it| it.body().len() + 200).sum());
        write_bytes(1, response.version.to_string().as_bytes(), &mut out);
        write_bytes(4, response.kind.type_url().as_bytes(), &mut out);
        write_bytes(5, response.nonce.to_string().as_bytes(), &mut out);
        F::write_resources(&response, &mut out);
        buffer.put_slice(&out);
        Ok(())
    }
}

/// The size of fields that have these lengths, and numbers below 16.
fn size<const N: usize>(lengths: [usize; N]) -> usize {
    lengths.into_iter().map(|length| 1 + encoded_len_varint(length as u64) + length).sum()
}

fn size_of_any(kind: Kind, resource: &Resource) -> usize {
    size([kind.type_url().len(), resource.body().len()])
}

fn write_any(number: u32, kind: Kind, resource: &Resource, out: &mut Vec<u8>) {
    write_header(number, size_of_any(kind, resource), out);
    write_bytes(1, kind.type_url().as_bytes(), out);
    write_bytes(2, resource.body(), out);
}

impl Form for DiscoveryRequest {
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

    fn write_resources(response: &Response, out: &mut Vec<u8>) {
        response.resources.iter().for_each(|resource| write_any(2, response.kind, resource, out));
    }
}

impl Form for DeltaDiscoveryRequest {
    fn take_node(&mut self) -> Option<Node> {
        self.node.take()
    }

    fn type_url(&self) -> &str {
        &self.type_url
    }

    fn read(self, kind: Kind) -> Request {
        let mut held = Builder::default();
        for (name, version) in &self.initial_resource_versions {
            held.add(name, Version::parse(version).unwrap_or_default(), &[], [], &[]);
        }
        let (added, dropped) = (self.resource_names_subscribe, self.resource_names_unsubscribe);
        Request {
            kind,
            names: Names::Changes { added, dropped },
            nonce: self.response_nonce.parse().ok(),
            refusal: self.error_detail.map(|status| status.message),
            earlier: match self.initial_resource_versions.is_empty() {
                true => Earlier::Nothing,
                false => Earlier::Known(held.finish()),
            },
        }
    }

    fn write_resources(response: &Response, out: &mut Vec<u8>) {
        for resource in &response.resources {
            let (version, name) = (resource.version.digits(), resource.name());
            write_header(
                2,
                size([version.len(), size_of_any(response.kind, resource), name.len()]),
                out,
            );
            write_bytes(1, &version, out);
            write_any(2, response.kind, resource, out);
            write_bytes(3, name.as_bytes(), out);
        }
        response.removed.iter().for_each(|name| write_bytes(6, name.as_bytes(), out));
    }
}
