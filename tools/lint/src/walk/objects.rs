//! Object literals.

use jitsonnet_syntax::ast::{FieldName, Kind, Member, Name};

use super::Walker;
use crate::faults::{Rule, shown};
use crate::locals::Demand;
use crate::outline::{Layer, Term, TermId};

impl<'a> Walker<'a, '_, '_> {
    /// Making an object evaluates only its names. Its asserts run later, and once, so a local may
    /// well be read again from them.
    pub(super) fn object(&mut self, members: &'a [&'a Member<'a>], demand: Demand) -> TermId {
        self.bind(members.iter().filter_map(|member| member.as_local()));
        for assertion in members.iter().filter_map(|member| member.as_assertion()) {
            self.lazy(assertion.condition);
            self.optional(assertion.message);
        }
        let mut layer = Box::<Layer>::default();
        for field in members.iter().filter_map(|member| member.as_field()) {
            let value = self.lazy(field.value);
            let value = if field.plus { self.outline.sum(TermId::UNKNOWN, value) } else { value };
            let name = match field.name {
                FieldName::Fixed(name) => name,
                FieldName::Computed(name) => {
                    self.expression(name, demand);
                    let Kind::String(text) = name.kind else {
                        layer.has_computed_names = true;
                        continue;
                    };
                    Name { span: name.span, text }
                }
            };
            if let Some(earlier) = layer.fields.get_mut(name.text) {
                *earlier = TermId::UNKNOWN;
                self.repeated_field(name);
            } else {
                layer.fields.insert(name.text.into(), value);
            }
        }
        self.outline.add(Term::Object(layer))
    }

    /// The resolver rejects a name that is written twice in the same way. Any other repeat fails
    /// when the object is made.
    fn repeated_field(&mut self, name: Name) {
        if !self.rejected.contains(&name.span.start) {
            self.faults.add(Rule::StaticError, name.span, || {
                let message = format!("there are two fields named {}", shown(name.text));
                (message, "remove or rename one of them".to_owned())
            });
        }
    }
}
