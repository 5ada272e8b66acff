//! Finding the tests that read nothing but the steady field, such as `object.kind in ['Job', 'Pod']`.
//!
//! A policy for several kinds is mostly such tests, and each has one result for all objects of a kind.

use super::Checker;
use crate::tree::{Access, Base, Key, Node, Selector, Slot};
use crate::types::Type;

/// What an expression reads from outside itself.
#[derive(Clone, Copy)]
pub struct Reads {
    /// Of inputs and variables.
    pub all: usize,
    steady: usize,
    pub lowest_slot: Slot,
}

impl Reads {
    pub const NONE: Reads = Reads { all: 0, steady: 0, lowest_slot: Slot::MAX };
}

impl Checker<'_> {
    /// For an expression that has just been checked. The rest were so before that.
    pub(super) fn mark_if_steady(
        &mut self,
        (node, of_type): (Node, &Type),
        (earlier, slots): (Reads, usize),
    ) -> Node {
        let mut own = self.reads;
        if let Node::Access(access) = &node
            && self.is_steady_field(access)
        {
            own.steady = 1;
        }
        self.reads = Reads {
            all: earlier.all + own.all,
            steady: earlier.steady + own.steady,
            lowest_slot: earlier.lowest_slot.min(own.lowest_slot),
        };
        // The cost of an access or a conditional depends on what it is a part of.
        let is_test =
            *of_type == Type::Bool && !matches!(node, Node::Access(_) | Node::Conditional(_));
        match is_test && own.steady > 0 && own.steady == own.all && own.lowest_slot >= slots {
            true => Node::Steady(Box::new(node)),
            false => node,
        }
    }

    fn is_steady_field(&self, Access { base, selectors, .. }: &Access) -> bool {
        matches!(
            (base, &selectors[..], self.declarations.steady_field),
            (Base::Input(own), [Selector { key: Key::Field(name), .. }], Some((input, field)))
                if *own == input && **name == *field
        )
    }
}
