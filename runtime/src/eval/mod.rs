//! Running a program: the state of an evaluation, its frames, calls and imports.

mod call;
mod frame;
mod import;
mod make;
mod profile;
mod raise;
pub(crate) mod records;
mod scope;
mod settings;
mod state;

pub(crate) use call::finish_tail_calls;
pub(crate) use frame::Body;
pub use frame::Frame;
pub use import::{Content, ImportKind, Loader, Source};
pub use profile::Profile;
pub(crate) use raise::Failure;
pub use raise::{Eval, Raised};
pub(crate) use scope::Scope;
pub use settings::{Builtin, Native, NativeCall, Settings, SpecialImport, Variable};
pub(crate) use state::{ENTRY_SLOTS, Evaluation, Once};
