//! What changes the code that a file compiles to.

use crate::observe::Observed;

#[derive(Clone, Copy)]
pub struct Options {
    pub optimise: bool,
    /// `--std` was given, so no function of `std` is known.
    pub custom_std: bool,
    pub observed: Option<Observed>,
}
