//! Custom resources: reading their definitions, and holding objects to them.

mod definition;
mod rule_types;
mod rules;
mod structural;
mod values;

pub use definition::define;
pub use rule_types::retype;
pub use rules::Rules;
pub use values::Constrainer;
