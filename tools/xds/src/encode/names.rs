//! The names of a result's resources. They are read first, so that a reference can be checked where it
//! is written.

use std::ops::Range;

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Frame, Value};

use super::fault::{Encoded, Fault, Stop};
use super::message::read_field;
use super::references::Positions;
use super::{Failure, MOST_BYTES, MOST_FAULTS};
use crate::resource::{Kind, PerKind};

/// Where a name is in the text, and the field that gave it.
type Given = (Range<usize>, &'static str);

#[derive(Default)]
pub struct Names {
    text: String,
    /// `None` for an element that is null.
    all: PerKind<Vec<Option<Given>>>,
}

impl Names {
    pub fn add<'v>(
        &mut self,
        cx: &Frame<'v>,
        kind: Kind,
        index: usize,
        resource: Value<'v>,
    ) -> Encoded {
        let spellings: &[&str] =
            if kind == Kind::Endpoints { &["cluster_name", "clusterName"] } else { &["name"] };
        for &spelling in spellings {
            let Some(value) = read_field(cx, resource, spelling)? else { continue };
            let fault = match value.as_string() {
                None if value.is_null() => continue,
                None => Stop::expected("a string", value),
                Some(name) if matches!(name.text(), "" | "*") => {
                    Stop::invalid("a name that is neither empty nor *")
                }
                Some(name) if self.text.len() + name.len() > MOST_BYTES => {
                    return Err(Stop::too_large(cx));
                }
                Some(name) => {
                    self.all[kind].resize(index, None);
                    self.all[kind]
                        .push(Some((self.text.len()..self.text.len() + name.len(), spelling)));
                    self.text += &name;
                    return Ok(());
                }
            };
            return Err(fault.in_field(cx, spelling));
        }
        Err(Stop::invalid(&format!("a field `{}`", spellings[0])))
    }

    pub fn get(&self, kind: Kind, index: usize) -> &str {
        self.all[kind][index].as_ref().map_or("", |(name, _)| &self.text[name.clone()])
    }

    /// Fails if a name is repeated.
    pub fn positions(&self) -> Result<Positions<'_>, Failure> {
        let (mut positions, mut faults) = (Positions::default(), Vec::new());
        for kind in Kind::ALL {
            positions[kind].reserve(self.all[kind].len());
            for (index, named) in self.all[kind].iter().enumerate() {
                let &Some((_, spelling)) = named else { continue };
                let name = self.get(kind, index);
                if let Some(other) =
                    positions[kind].insert(name, index).filter(|_| faults.len() < MOST_FAULTS)
                {
                    let [array, field] =
                        [kind.name(), spelling].map(|name| Key::Field(name.to_owned()));
                    let path = ValuePath(vec![array, Key::Index(index as i64), field]);
                    let message =
                        format!("{}[{other}] is also named {}", kind.name(), quoted(name));
                    faults.push(Fault { path, is_of_name: false, message, help: None });
                }
            }
        }
        if faults.is_empty() { Ok(positions) } else { Err(Failure::Faults(faults)) }
    }
}
