//! What the server's own code does to objects, beyond their schemas.

mod checks;
mod defaults;
mod read;
mod resources;

pub use checks::check;
pub use defaults::{defaults_for, prepare};
