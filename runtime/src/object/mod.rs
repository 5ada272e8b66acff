//! Objects: rows of layers, one for each literal that was added in.
//!
//! A layer is a table of names plus captured variables. A field is code that takes `self` and its
//! layer's position, and `super` is the layers below that position. Values are cached on the final
//! object, because they depend on it.

mod branch;
mod build;
mod cells;
mod computed;
mod count;
mod fields;
mod forms;
mod index;
mod inherited;
mod inspect;
mod keys;
mod lookup;
mod occurrences;
mod order;
mod read;
mod recent;
mod traits;
mod visibility;

pub use build::ObjectBuilder;
pub(crate) use cells::Keys;
pub use cells::Object;
pub(crate) use fields::Candidate;
pub use fields::{Field, Fields, Selection};
pub(crate) use index::ChainIndex;
pub use keys::encode_keys;
pub use traits::{Features, LayerTraits, Names};
pub use visibility::Visibility;

/// What an evaluation knows of objects by their addresses. None of it keeps an object alive.
#[derive(Default)]
pub(crate) struct ObjectCaches<'v> {
    reads: recent::RecentReads<'v>,
    forms: forms::Forms<'v>,
    shared: inherited::SharedValues<'v>,
}

impl ObjectCaches<'_> {
    /// Called before a collection, which may give the addresses to other values.
    pub fn clear(&self) {
        self.reads.clear();
        self.forms.clear();
        self.shared.clear();
    }
}

/// Where a field is defined in an object.
#[derive(Clone, Copy)]
struct Definition {
    layer: u32,
    /// The position in the layer's table of names.
    key: u32,
}
