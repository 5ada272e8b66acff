//! The API server's verdict on manifests, with no cluster.
//!
//! `input` turns files and programs into JSON, and finds the objects there. A [`Cluster`] holds the
//! kinds and the compiled `policy` objects. `judge` gives its remarks on one object, `report` puts those
//! at their places and writes them, and `run` does that for many objects on every core.

mod cluster;
mod input;
mod judge;
mod policy;
mod remark;
mod report;
mod run;

pub use cluster::{Cluster, Description, Scope};
pub use input::{Form, Input, Reader, Source};
pub use judge::Judge;
pub use remark::Remark;
pub use report::{Judged, Strictness};
pub use run::Validator;
