//! Lowering object literals and comprehensions.

use bumpalo::collections::{CollectIn, Vec as ArenaVec};
use jitsonnet_runtime::Visibility;
use jitsonnet_syntax::ast::{self, FieldName, Member, Node};

use super::{Lowered, Lowering, convert, reject};
use crate::ir::{Expr, Field, Group, Kind, Object};

fn fields_of<'a>(members: &[&'a Member<'a>]) -> impl Iterator<Item = &'a ast::Field<'a>> {
    members.iter().filter_map(|member| match member {
        Member::Field(field) => Some(field),
        _ => None,
    })
}

fn literal<'a>(name: &Expr<'a>) -> Option<&'a str> {
    if let Kind::String(name) = name.kind { Some(name) } else { None }
}

fn has_repeat<'a>(names: impl ExactSizeIterator<Item = &'a str> + Clone) -> bool {
    match names.len() {
        ..=8 => names
            .clone()
            .enumerate()
            .any(|(at, name)| names.clone().take(at).any(|earlier| earlier == name)),
        count => names.collect::<rustc_hash::FxHashSet<_>>().len() < count,
    }
}

impl<'a> Lowering<'a> {
    #[inline(never)]
    pub(super) fn object(&mut self, members: &[&'a Member<'a>]) -> Lowered<&'a Object<'a>> {
        let object = self.layer(members)?;
        Ok(self.arena.alloc(object))
    }

    fn layer(&mut self, members: &[&'a Member<'a>]) -> Lowered<Object<'a>> {
        let mut fields = ArenaVec::with_capacity_in(members.len(), self.arena);
        for field in fields_of(members) {
            let name = match field.name {
                FieldName::Fixed(name) => {
                    Expr { span: convert(name.span), kind: Kind::String(name.text) }
                }
                FieldName::Computed(name) => self.expr(name)?,
            };
            let visibility = match field.visibility {
                ast::Visibility::Inherited => Visibility::Inherited,
                ast::Visibility::Hidden => Visibility::Hidden,
                ast::Visibility::Forced => Visibility::Forced,
            };
            // The value is lowered below, inside the object.
            fields.push(Field { name, plus: field.plus, visibility, value: name });
        }
        let has_computed_names = fields.iter().any(|field| literal(&field.name).is_none())
            || has_repeat(fields.iter().map(|field| literal(&field.name).unwrap_or_default()));
        if has_computed_names {
            self.reject_repeated_spelling(members)?;
        }

        let (this, position) = (self.names.hidden("self"), self.names.hidden("super"));
        self.objects.push((this, position));
        let locals = members.iter().filter_map(|member| match member {
            Member::Local(binding) => Some(*binding),
            _ => None,
        });
        let locals: ArenaVec<_> = locals.collect_in(self.arena);
        let (locals, asserts) = self.with_locals(&locals, |this| {
            for (field, source) in fields.iter_mut().zip(fields_of(members)) {
                field.value = this.named(source.value, literal(&field.name), None)?;
            }
            this.asserts(members)
        })?;
        self.objects.pop();
        Ok(Object {
            this,
            position,
            locals,
            fields: fields.into_bump_slice(),
            asserts,
            has_computed_names,
            mentions_super: self.names.uses(position) != 0,
        })
    }

    fn asserts(&mut self, members: &[&'a Member<'a>]) -> Lowered<&'a [Expr<'a>]> {
        let mut asserts = ArenaVec::new_in(self.arena);
        for member in members {
            if let Member::Assert(assertion) = member {
                let kind = self.assertion(*assertion, "Object assertion failed.", None)?;
                asserts.push(Expr { span: convert(assertion.span), kind });
            }
        }
        Ok(asserts.into_bump_slice())
    }

    /// As in go-jsonnet, a name that is written twice is a static error, and one that only turns out
    /// the same is an error when the object is made.
    fn reject_repeated_spelling(&self, members: &[&'a Member<'a>]) -> Lowered<()> {
        let mut seen = rustc_hash::FxHashSet::default();
        for field in fields_of(members) {
            if let FieldName::Fixed(ast::Name { span, text }) = field.name {
                let spelling = self.text[span.start as usize..span.end as usize]
                    .trim_matches(['"', '\'', '@']);
                if !seen.insert((text, spelling)) {
                    return reject(span, format!("Duplicate field: {text}"));
                }
            }
        }
        Ok(())
    }

    /// The one field of an object comprehension. Its locals move into its value.
    #[inline(never)]
    pub(super) fn merged_field(
        &mut self,
        node: Node<'a>,
        members: &[&'a Member<'a>],
    ) -> Lowered<&'a Object<'a>> {
        let complaint = match fields_of(members).collect::<Vec<_>>()[..] {
            _ if members.iter().any(|member| matches!(member, Member::Assert(_))) => {
                Some("cannot have asserts")
            }
            [ast::Field { name: FieldName::Fixed(_), .. }] => {
                Some("needs its field's name in [brackets]")
            }
            [ast::Field { visibility: ast::Visibility::Inherited, .. }] => None,
            [_] => Some("cannot set its field's visibility"),
            _ => Some("must have exactly one field"),
        };
        if let Some(complaint) = complaint {
            return reject(node.span, format!("an object comprehension {complaint}"));
        }
        let object = self.layer(members)?;
        let mut field = object.fields[0];
        if !object.locals.bindings.is_empty() {
            field.value.kind =
                Kind::Let(self.arena.alloc(object.locals), self.arena.alloc(field.value));
        }
        let fields = self.arena.alloc([field]);
        Ok(self.arena.alloc(Object {
            locals: Group::default(),
            fields,
            has_computed_names: true,
            ..object
        }))
    }
}
