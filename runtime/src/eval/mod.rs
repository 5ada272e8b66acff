//! Running a program: the state of an evaluation, its frames, calls and imports.

mod alarm;
mod call;
mod cycle;
mod frame;
mod import;
mod inputs;
mod interrupt;
mod memory;
mod profile;
mod raise;
pub(crate) mod records;
mod runaway;
mod scope;
mod settings;
mod sizes;
mod state;
mod trace;
mod verdicts;
mod watch;

pub use alarm::Stopping;
pub(crate) use alarm::with_alarm;
pub(crate) use call::finish_tail_calls;
pub(crate) use frame::Body;
pub use frame::Frame;
pub use import::{Content, ImportKind, Loader, Source};
pub(crate) use interrupt::StackBounds;
pub use profile::Profile;
pub(crate) use raise::Failure;
pub use raise::{Eval, Raised};
pub(crate) use runaway::{Expense, LARGE_LAYER, Spending};
pub(crate) use scope::{CallArguments, Scope};
pub use settings::{Builtin, Native, Settings, SpecialImport, Variable};
pub(crate) use state::{ENTRY_SLOTS, Evaluation, Once};
pub(crate) use verdicts::{Question, Verdicts};
pub use watch::TURNS_BETWEEN_CHECKS;
pub(crate) use watch::Watch;
