//! One thing that the server would have against an object.

use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_objects::Fault;

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Refuses,
    Warns,
    Audits,
    /// Only a cluster could say.
    Unchecked,
    /// As `Unchecked`, for the whole object. It is only counted, unless it is to fail.
    Undefined,
}

pub struct Remark<'c> {
    pub weight: Weight,
    /// Nothing if the object itself is invalid.
    pub author: Option<Author<'c>>,
    pub message: String,
    pub help: Option<String>,
    /// In the object.
    pub path: ValuePath,
    /// The field's name is at fault, and not its value.
    pub is_of_name: bool,
}

#[derive(Clone, Copy)]
pub struct Author<'c> {
    pub policy: &'c str,
    pub binding: Option<&'c str>,
}

impl Remark<'_> {
    /// For an object that is not checked in full, because its kind's definition was not given.
    pub fn without_definition(weight: Weight, message: String) -> Self {
        let help = "give its CustomResourceDefinition with --policy, or among the inputs";
        let fault = Fault { help: Some(help.to_owned()), ..Fault::of_field("kind", message) };
        Remark { weight, ..fault.into() }
    }
}

impl From<Fault> for Remark<'_> {
    fn from(Fault { path, message, help, is_of_name }: Fault) -> Self {
        Remark { weight: Weight::Refuses, author: None, message, help, path, is_of_name }
    }
}
