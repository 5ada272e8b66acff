//! What Tanka demands of every object.

use jitsonnet_runtime::{Eval, Frame, Object, Selection, Str, Value, json};

use super::{field, text_field};

/// The parts of an object that say which it is.
pub struct Identity<'v> {
    pub kind: Str<'v>,
    pub metadata: Object<'v>,
    pub name: Option<Str<'v>>,
    pub generated_name: Option<Str<'v>>,
}

impl<'v> Identity<'v> {
    /// Fails for an object that Tanka would refuse. `place` says where the object is.
    pub fn of(cx: &Frame<'v>, object: Object<'v>, place: &str) -> Eval<Identity<'v>> {
        let refuse = |fault: &str| cx.error(format!("the object at {place} is invalid: {fault}"));
        text_field(cx, object, "apiVersion")?
            .ok_or_else(|| refuse("apiVersion is missing, or is not a string"))?;
        let kind = text_field(cx, object, "kind")?
            .ok_or_else(|| refuse("kind is missing, or is not a string"))?;
        let metadata = (field(cx, object, "metadata")?.and_then(Value::as_object))
            .ok_or_else(|| refuse("metadata is missing, or is not an object"))?;
        let in_metadata = |raised| cx.in_field(raised, "metadata");
        let name = text_field(cx, metadata, "name").map_err(in_metadata)?;
        let generated_name = text_field(cx, metadata, "generateName").map_err(in_metadata)?;
        if name.or(generated_name).is_none() {
            return Err(refuse("metadata.name is missing, or is not a string"));
        }
        for section in ["labels", "annotations"] {
            if let Some(fault) = fault_in(cx, metadata, section).map_err(in_metadata)? {
                return Err(refuse(&format!("metadata.{section}{fault}")));
            }
        }
        Ok(Identity { kind, metadata, name, generated_name })
    }

    /// `Kind/name`, which `--target` is matched against.
    pub fn kind_and_name(&self) -> String {
        [&self.kind, "/", self.name.as_deref().unwrap_or_default()].concat()
    }
}

/// Why a section of the metadata is not an object of strings.
fn fault_in<'v>(cx: &Frame<'v>, metadata: Object<'v>, section: &str) -> Eval<Option<String>> {
    let Some(value) = field(cx, metadata, section)? else { return Ok(None) };
    let Some(strings) = value.as_object() else {
        return Ok(Some(format!(" must be an object, but is {}", value.described())));
    };
    for entry in strings.fields(cx, Selection::Visible)? {
        let value = (entry.read(cx))
            .map_err(|raised| cx.in_field(cx.in_field(raised, &entry.name), section))?;
        if value.as_string().is_none() {
            let name = json::quoted(&entry.name);
            return Ok(Some(format!("[{name}] must be a string, but is {}", value.described())));
        }
    }
    Ok(None)
}
