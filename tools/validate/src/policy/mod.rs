//! `ValidatingAdmissionPolicy` and its bindings.

mod compile;
mod evaluate;
mod matching;
mod variables;
mod written;

pub use compile::{Binding, Policy};
pub use evaluate::{Decision, Inputs, Outcome};
pub use matching::{Answer, MatchResources, text_at};
pub use variables::{UNKNOWN_NAMESPACE, request};
pub use written::{Action, ParamKind, ParamRef};

pub const GROUP: &str = "admissionregistration.k8s.io";
pub const POLICY: &str = "ValidatingAdmissionPolicy";
pub const BINDING: &str = "ValidatingAdmissionPolicyBinding";
