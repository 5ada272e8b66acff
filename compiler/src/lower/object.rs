//! Lowering object literals and comprehensions.

use bumpalo::collections::CollectIn;
use bumpalo::collections::Vec as ArenaVec;
use jitsonnet_runtime::Visibility;
use jitsonnet_syntax::ast::{self, FieldName, Member, Node};

use super::{Lowering, convert};
use crate::ir::{Expr, Field, Group, Kind, Object, VarId};

/// The two variables that an object's members take.
pub struct Receiver {
    pub this: VarId,
    /// The position of the literal's layer in `this`.
    pub position: VarId,
    pub mentions_self: bool,
    pub mentions_super: bool,
}

impl Receiver {
    pub fn mention_self<'a>(&mut self) -> Kind<'a> {
        self.mentions_self = true;
        Kind::Variable(self.this)
    }
}

const INSIDE_OBJECT: &str = "`self` or `super` outside an object is a static error";

impl<'a> Lowering<'a> {
    pub(super) fn innermost_receiver(&mut self) -> &mut Receiver {
        self.receivers.last_mut().expect(INSIDE_OBJECT)
    }

    fn new_variable(&mut self, name: &'a str) -> VarId {
        self.variables.push(name);
        VarId(self.variables.len() as u32 - 1)
    }

    #[inline(never)]
    pub(super) fn object(&mut self, node: Node, members: &[&'a Member<'a>]) -> &'a mut Object<'a> {
        let (this, position) = (self.new_variable("self"), self.new_variable("super"));
        self.receivers.push(Receiver {
            this,
            position,
            mentions_self: false,
            mentions_super: false,
        });
        let mut has_computed_names = self.resolution.repeats_a_name(node);
        let mut fields = ArenaVec::with_capacity_in(members.len(), self.arena);
        for member in members {
            if let Member::Field(field) = member {
                has_computed_names |= matches!(field.name, FieldName::Computed(_));
                fields.push(self.field(field));
            }
        }
        let (locals, asserts) = match members.len() - fields.len() {
            0 => Default::default(),
            _ => self.locals_and_asserts(members),
        };
        let Receiver { mentions_self, mentions_super, .. } =
            self.receivers.pop().expect(INSIDE_OBJECT);
        self.arena.alloc(Object {
            this,
            position,
            locals,
            fields: fields.into_bump_slice_mut(),
            asserts,
            has_computed_names,
            mentions_self,
            mentions_super,
        })
    }

    #[inline]
    fn field(&mut self, field: &ast::Field<'a>) -> Field<'a> {
        let name = match field.name {
            FieldName::Fixed(name) => {
                Expr { span: convert(name.span), kind: Kind::String(name.text) }
            }
            // Here `self` and `super` are those of the enclosing object.
            FieldName::Computed(name) => {
                let receiver = self.receivers.pop().expect(INSIDE_OBJECT);
                let name = self.expr(name);
                self.receivers.push(receiver);
                name
            }
        };
        let visibility = match field.visibility {
            ast::Visibility::Inherited => Visibility::Inherited,
            ast::Visibility::Hidden => Visibility::Hidden,
            ast::Visibility::Forced => Visibility::Forced,
        };
        let value = self.named(field.value, name.kind.as_string());
        Field { name, plus: field.plus, visibility, value }
    }

    #[inline(never)]
    fn locals_and_asserts(
        &mut self,
        members: &[&'a Member<'a>],
    ) -> (Group<'a>, &'a mut [Expr<'a>]) {
        let arena = self.arena;
        let locals: ArenaVec<_> =
            members.iter().filter_map(|member| member.as_local()).copied().collect_in(arena);
        let locals = self.group(&locals);
        let asserts = members.iter().filter_map(|member| member.as_assertion()).map(|assertion| {
            let kind = self.assertion(assertion, "Object assertion failed.", None);
            Expr { span: convert(assertion.span), kind }
        });
        (locals, asserts.collect_in::<ArenaVec<_>>(arena).into_bump_slice_mut())
    }

    /// The one field of an object comprehension. Its locals move into its value.
    #[inline(never)]
    pub(super) fn merged_field(
        &mut self,
        node: Node,
        members: &[&'a Member<'a>],
    ) -> &'a mut Object<'a> {
        let object = self.object(node, members);
        if !object.locals.bindings.is_empty() {
            let (locals, value) = (std::mem::take(&mut object.locals), &mut object.fields[0].value);
            value.kind = Kind::Let(self.arena.alloc(locals), self.arena.alloc(value.take()));
        }
        object
    }
}
