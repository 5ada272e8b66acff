//! Resolving and checking the members of objects.

use jitsonnet_syntax::ast::{Field, FieldName, Member, Name, Node, Visibility};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::walk::Resolver;

/// Up to this many members, comparing each pair of names is faster than hashing them.
const MOST_COMPARED_IN_PAIRS: usize = 12;

fn fixed_name<'a>(member: &'a Member<'a>) -> Option<&'a Name<'a>> {
    match member {
        Member::Field(Field { name: FieldName::Fixed(name), .. }) => Some(name),
        _ => None,
    }
}

fn has_repeat(members: &[&Member]) -> bool {
    if members.len() > MOST_COMPARED_IN_PAIRS {
        let mut seen = FxHashSet::with_capacity_and_hasher(members.len(), FxBuildHasher);
        return members
            .iter()
            .filter_map(|member| fixed_name(member))
            .any(|name| !seen.insert(name.text));
    }
    for (index, member) in members.iter().enumerate().skip(1) {
        let Some(name) = fixed_name(member) else { continue };
        for earlier in &members[..index] {
            if fixed_name(earlier).is_some_and(|earlier| earlier.text == name.text) {
                return true;
            }
        }
    }
    false
}

impl<'a> Resolver<'a> {
    #[inline(never)]
    pub(super) fn object(&mut self, node: Node, members: &'a [&'a Member<'a>]) {
        // A computed name sees neither the object's locals nor its `self`.
        for member in members {
            if let Member::Field(Field { name: FieldName::Computed(name), .. }) = member {
                self.expr(name);
            }
        }
        if members.len() > 1 && has_repeat(members) {
            self.resolution.objects_with_repeats.insert(node.span.start);
            self.reject_repeated_spellings(members);
        }

        self.enclosing_objects += 1;
        self.with_locals(members.iter().filter_map(|member| member.as_local()), |this| {
            for field in members.iter().filter_map(|member| member.as_field()) {
                this.expr(field.value);
            }
            for assertion in members.iter().filter_map(|member| member.as_assertion()) {
                this.assertion(assertion);
            }
        });
        self.enclosing_objects -= 1;
    }

    /// As in go-jsonnet, a name that is written twice is a static error, and one that only turns out
    /// the same is an error when the object is made.
    #[cold]
    fn reject_repeated_spellings(&mut self, members: &[&Member]) {
        let mut seen = FxHashSet::default();
        for &Name { span, text } in members.iter().filter_map(|member| fixed_name(member)) {
            if !seen.insert((text, span.of(self.text).trim_matches(['"', '\'', '@']))) {
                self.reject(span, format!("Duplicate field: {text}"));
            }
        }
    }

    /// The grammar lets a comprehension have any members.
    #[inline(never)]
    pub(super) fn check_comprehension(&mut self, node: Node, members: &[&Member]) {
        let mut fields = members.iter().filter_map(|member| member.as_field());
        let complaint = match (fields.next(), fields.next()) {
            _ if members.iter().any(|member| member.as_assertion().is_some()) => {
                "cannot have asserts"
            }
            (Some(Field { name: FieldName::Fixed(_), .. }), None) => {
                "needs its field's name in [brackets]"
            }
            (Some(Field { visibility: Visibility::Inherited, .. }), None) => return,
            (Some(_), None) => "cannot set its field's visibility",
            _ => "must have exactly one field",
        };
        self.reject(node.span, format!("an object comprehension {complaint}"));
    }
}
