//! What is known of a layer before it is made, and of a chain from its layers.

use bytemuck::{Pod, Zeroable};

/// Some layer has asserts.
pub(super) const HAS_ASSERTS: u8 = 1;
/// Some layer is the work of `std.objectRemoveKey`.
pub(super) const HAS_REMOVAL: u8 = 2;
/// Some layer has a field that is not shown.
pub(super) const HAS_HIDDEN: u8 = 4;
/// Some layer has so many fields with code that a slot for each, in every final object, is too much.
pub(super) const HAS_WIDE_LAYER: u8 = 8;
const WIDE: usize = 64;
/// Some layer mentions `super`. Otherwise only `+:` can read a field that is overridden.
pub(super) const READS_SUPER: u8 = 16;
/// Some layer mentions its own `self`, perhaps as `$`.
pub(super) const READS_SELF: u8 = 32;
/// The chain holds its top layer apart from the others.
pub(super) const IS_BRANCH: u8 = 64;

/// How a layer gets its names.
#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Fixed,
    Computed,
    Comprehension,
}

/// What is known of a layer before it is made. For a literal, the compiler works it out.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LayerTraits {
    pub(super) traits: u8,
    pub(super) asserts_pending: u8,
    pub(super) needs_row: u8,
    pub(super) names: u8,
}

/// What an object literal has, apart from its fields.
pub struct Features {
    pub names: Names,
    pub hidden_fields: bool,
    pub locals: bool,
    pub asserts: bool,
    pub mentions_self: bool,
    pub mentions_super: bool,
}

impl LayerTraits {
    pub fn of_literal(has: Features, fields: usize) -> LayerTraits {
        let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
        let traits = flag(has.asserts, HAS_ASSERTS)
            | flag(has.hidden_fields, HAS_HIDDEN)
            | flag(has.mentions_self, READS_SELF)
            | flag(has.mentions_super, READS_SUPER);
        let (needs_row, names) = (has.locals.into(), has.names as u8);
        LayerTraits { needs_row, names, ..LayerTraits::plain(traits) }.with_fields(fields)
    }

    /// For a layer that has code for this many fields.
    pub(super) fn with_fields(mut self, fields: usize) -> LayerTraits {
        self.traits |= if fields > WIDE { HAS_WIDE_LAYER } else { 0 };
        self.needs_row |= u8::from(fields > 1);
        self
    }

    /// A layer of values, or a chain, with these traits.
    #[inline(always)]
    pub(super) fn plain(traits: u8) -> LayerTraits {
        LayerTraits {
            traits,
            asserts_pending: traits & HAS_ASSERTS,
            needs_row: 0,
            names: Names::Fixed as u8,
        }
    }
}
