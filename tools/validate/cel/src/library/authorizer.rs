//! The types of the functions that ask what a user may do.
//!
//! Their receivers all come from `authorizer`, which is unknown, so a call is reached only with values of other types.

use super::{Function, cost};
use crate::runtime::Cause;

pub fn find(name: &str) -> Option<Function> {
    let overloads = match name {
        "path" => "Authorizer.(string) -> PathCheck",
        "group" => "Authorizer.(string) -> GroupCheck",
        "serviceAccount" => "Authorizer.(string, string) -> Authorizer",
        "resource" => "GroupCheck.(string) -> ResourceCheck",
        "subresource" | "namespace" | "name" | "fieldSelector" | "labelSelector" => {
            "ResourceCheck.(string) -> ResourceCheck"
        }
        "check" => "PathCheck.(string) -> Decision; ResourceCheck.(string) -> Decision",
        "allowed" | "errored" => "Decision.() -> bool",
        "reason" | "error" => "Decision.() -> string",
        _ => return None,
    };
    Some(Function::new(overloads, cost::unit, |_, _| Err(&Cause::WrongTypes)))
}
