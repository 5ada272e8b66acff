//! Sizes past which an evaluation stops with an error. `docs/limits.md` explains them.

/// Nested calls, thunks and fields, unless `--max-stack` says otherwise.
pub const DEFAULT_STACK_FRAMES: u32 = 200_000;
/// Nesting of a value that is written out. Indentation makes deeper output quadratic.
pub const OUTPUT_NESTING: u32 = 1_000;
/// Nesting of a JSON text, the same as in go-jsonnet.
pub const JSON_NESTING: usize = 10_000;
/// Bytes in one string or one output document.
pub const STRING_BYTES: usize = 1 << 29;
/// Elements in one array, and layers in one object.
pub const ARRAY_ELEMENTS: usize = 1 << 27;
/// go-jsonnet's limit on frames. Only a deeper recursion can be stopped for the three reasons below.
pub(crate) const ORDINARY_DEPTH: usize = 500;
/// Bytes that a recursion may hold while it makes large objects and goes deeper.
pub(crate) const RECURSION_BYTES: usize = 2 << 30;
/// The same, if those objects are growing.
pub(crate) const GROWING_RECURSION_BYTES: usize = 700 << 20;
/// Work that such a recursion may spend on going through its growing objects.
pub(crate) const RECURSION_WORK: usize = 6_000_000_000;

/// go-jsonnet's words for a recursion that is too deep, which scripts look for.
pub(crate) const FRAME_ERROR: &str = "max stack frames exceeded.";
