//! The checks of [`limits`] on strings, arrays and output.

use super::{Eval, Frame, Raised};
use crate::limits;

impl<'v> Frame<'v> {
    /// Writers of nested values call this for each container, with the bytes written so far.
    #[inline(always)]
    pub fn check_output(&self, depth: usize, bytes: usize) -> Eval<()> {
        if depth > limits::OUTPUT_NESTING as usize {
            // go-jsonnet counts levels as frames, so a larger `--max-stack` must allow them.
            if depth > self.settings().max_stack.unwrap_or(0) as usize
                || bytes > limits::STRING_BYTES
            {
                return Err(self.too_deep());
            }
        }
        self.poll()?;
        self.evaluation().open_text.set(bytes);
        self.check_string_length(bytes)
    }

    #[inline(always)]
    pub fn check_string_length(&self, bytes: usize) -> Eval<()> {
        if bytes > self.evaluation().longest_string { Err(self.too_long(bytes)) } else { Ok(()) }
    }

    #[cold]
    fn too_long(&self, bytes: usize) -> Raised {
        let limit = self.evaluation().longest_string;
        self.error(match bytes {
            ..=limits::STRING_BYTES if self.settings().max_memory.is_none() => {
                format!("text grew past {limit} bytes, its share of the memory that ulimit allows")
            }
            ..=limits::STRING_BYTES => {
                format!("text grew past the --max-memory limit of {limit} bytes")
            }
            _ => format!("a string or an output may hold at most {} bytes", limits::STRING_BYTES),
        })
    }

    #[inline(always)]
    pub fn check_array_length(&self, length: usize) -> Eval<()> {
        if length > limits::ARRAY_ELEMENTS { Err(self.too_many()) } else { Ok(()) }
    }

    #[cold]
    fn too_many(&self) -> Raised {
        self.error(format!("an array may hold at most {} elements", limits::ARRAY_ELEMENTS))
    }
}
