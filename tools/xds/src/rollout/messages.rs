//! Requests and responses, in the same terms for both forms of the protocol.

use crate::resource::{Kind, Resource, Set, Version};

pub type StreamId = u64;

pub struct Request {
    pub kind: Kind,
    pub names: Names,
    /// The nonce of the latest response that the proxy has seen.
    pub nonce: Option<u64>,
    /// Why it refuses that response.
    pub refusal: Option<String>,
    /// Counts only in a stream's first request of a kind.
    pub earlier: Earlier,
}

pub enum Names {
    /// State of the world: every name that the proxy wants.
    All(Vec<String>),
    /// Incremental.
    Changes { added: Vec<String>, dropped: Vec<String> },
}

/// What a proxy holds from an earlier stream.
pub enum Earlier {
    Nothing,
    Known(Set),
    /// A set of which only this is known.
    Version(Version),
}

pub struct Response {
    pub stream: StreamId,
    pub kind: Kind,
    pub nonce: u64,
    pub version: Version,
    pub resources: Vec<Resource>,
    pub removed: Vec<String>,
}
