//! Kubernetes objects as the API server reads and checks them.
//!
//! A [`Catalog`] holds the kinds and their schemas. For a [`Creation`], `decode` checks the JSON text
//! against the schema, `view` shows it with its defaults, and `builtin` or `custom` checks that.

mod builtin;
mod catalog;
mod custom;
mod decode;
pub mod expression;
mod fault;
mod json;
mod kind;
mod object;
mod openapi;
mod scalar;
mod schema;
mod view;

pub use catalog::{Catalog, KUBERNETES_VERSION};
pub use fault::{Fault, Faults, owned_path};
pub use json::{Checked, Json, Token, Unreadable};
pub use kind::{Kind, Origin, split_api_version};
pub use object::Creation;
pub use scalar::decode_base64;
