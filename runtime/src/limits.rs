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
