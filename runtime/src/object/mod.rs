//! Objects: rows of layers, one for each literal that was added in.
//!
//! A layer is a table of names plus captured variables. A field is code that takes `self` and its
//! layer's position, and `super` is the layers below that position. Values are cached on the final
//! object, because they depend on it.

mod build;
mod cells;
mod computed;
mod fields;
mod index;
mod keys;
mod lookup;
mod read;
mod traits;

pub use build::ObjectBuilder;
pub(crate) use cells::Keys;
pub use cells::Object;
pub(crate) use fields::Candidate;
pub use fields::{Field, Fields, Selection};
pub(crate) use index::ChainIndex;
pub use keys::encode_keys;
pub use traits::{Features, LayerTraits, Names};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// `:`, which keeps the visibility of the field that it overrides.
    Inherited,
    /// `::`
    Hidden,
    /// `:::`
    Forced,
    /// Not a field: the name was taken out of the layers below by `std.objectRemoveKey`.
    Removed,
}

impl Visibility {
    #[inline(always)]
    fn from_bits(bits: u32) -> Visibility {
        match bits & 3 {
            0 => Visibility::Inherited,
            1 => Visibility::Hidden,
            2 => Visibility::Forced,
            _ => Visibility::Removed,
        }
    }

    #[inline(always)]
    fn is_shown(self) -> bool {
        matches!(self, Visibility::Inherited | Visibility::Forced)
    }
}

/// Where a field is defined in an object.
#[derive(Clone, Copy)]
struct Definition {
    layer: u32,
    /// The position in the layer's table of names.
    key: u32,
}
