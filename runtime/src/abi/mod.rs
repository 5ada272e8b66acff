//! The contract between the compiler and the runtime: each layout and entry point, defined once.

mod entry;
mod routine;
mod stepper;

pub use crate::eval::records::{
    Area, Bindings, CallSite, CodeSlot, FieldSite, LoadedModule, NameSite, ObjectExtras,
    ObjectSite, Op, Parameter, Recipe, Rel, Signature, Site, SiteKind, Span, Table, Var,
};
pub use crate::eval::{SHARING_KEYS, TURNS_BETWEEN_CHECKS};
pub use crate::word;
pub use entry::Entry;
pub(crate) use entry::entry_addresses;
pub use routine::{Action, Instruction, Routine};
pub(crate) use stepper::stepper_address;

pub use crate::object::{Features, LayerTraits, Names, encode_keys};
pub use crate::value::encode_string;

/// Changes with the files that define this contract, so that code and runtime can be matched.
pub const FINGERPRINT: u64 = {
    let files: [&[u8]; 16] = [
        include_bytes!("mod.rs"),
        include_bytes!("../eval/records.rs"),
        include_bytes!("entry.rs"),
        include_bytes!("routine.rs"),
        include_bytes!("../word.rs"),
        include_bytes!("../eval/frame.rs"),
        include_bytes!("../eval/interrupt.rs"),
        include_bytes!("../eval/scope.rs"),
        include_bytes!("../eval/state.rs"),
        include_bytes!("../object/cells.rs"),
        include_bytes!("../object/keys.rs"),
        include_bytes!("../value/cells.rs"),
        include_bytes!("../value/rows/array_cell.rs"),
        include_bytes!("../value/rows/string_cell.rs"),
        include_bytes!("../value/string.rs"),
        include_bytes!("../object/traits.rs"),
    ];
    let (mut hash, mut index) = (0, 0);
    while index < files.len() {
        hash = xxhash_rust::const_xxh64::xxh64(files[index], hash);
        index += 1;
    }
    hash
};

/// Where generated code finds the fields that it reads and writes.
pub mod offset {
    use std::mem::offset_of;

    use crate::eval::{Evaluation, Frame};
    use crate::value::ArrayCell;

    pub const EVALUATION: i32 = offset_of!(Frame, evaluation) as i32;
    pub const PARENT: i32 = offset_of!(Frame, parent) as i32;
    pub const SITE: i32 = offset_of!(Frame, site) as i32;
    pub const AT: i32 = offset_of!(Frame, at) as i32;
    pub const LANDING: i32 = offset_of!(Frame, landing) as i32;
    pub const BUDGET: i32 = offset_of!(Frame, budget) as i32;
    pub const FRAME_SIZE: u32 = size_of::<Frame>() as u32;

    pub const fn area(area: super::Area) -> i32 {
        offset_of!(Frame, scope) as i32 + 8 * area as i32
    }

    pub const TRIPWIRE: i32 = offset_of!(Evaluation, stack.tripwire) as i32;

    pub const fn entry(entry: super::Entry) -> i32 {
        offset_of!(Evaluation, entries) as i32 + 8 * entry as i32
    }

    pub const ARRAY_START: i32 = offset_of!(ArrayCell, start) as i32;
    pub const ARRAY_LENGTH: i32 = offset_of!(ArrayCell, length) as i32;

    /// From a site to the op that its code uses in the given turn.
    pub const fn op(index: u32) -> i32 {
        (size_of::<super::Site>() + index as usize * size_of::<super::Op>()) as i32
    }

    pub const SITE_CODE: i32 = offset_of!(super::Site, code) as i32;
    pub const OPERAND: i32 = offset_of!(super::Op, operand) as i32;
}
