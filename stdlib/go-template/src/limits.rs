//! The limits that bound a template's time, memory and stack.

use std::cell::Cell;

use bumpalo::Bump;

use crate::Fallible;
use crate::value::Value;

pub const TEMPLATE_BYTES: usize = 64 << 10;
/// For a width or a precision in `printf`.
pub const WIDTH: usize = 1000;
const TEXT_BYTES: usize = 1 << 20;
const NESTING: usize = 100;
const STEPS: usize = 1_000_000;
const BYTES_PER_STEP: usize = 16;

pub fn check_length(bytes: usize) -> Fallible<()> {
    if bytes > TEXT_BYTES {
        return Err(format!("a string is longer than the limit of {TEXT_BYTES} bytes"));
    }
    Ok(())
}

pub fn deeper(depth: usize) -> Fallible<usize> {
    if depth == NESTING {
        return Err(format!("the nesting is deeper than the limit of {NESTING} levels"));
    }
    Ok(depth + 1)
}

/// Holds what one rendering makes. Everything in it is paid for in steps, which bounds its size.
#[derive(Default)]
pub struct Arena {
    memory: Bump,
    steps: Cell<usize>,
}

impl Arena {
    pub fn spend(&self, steps: usize) -> Fallible<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > STEPS {
            return Err(format!("rendering takes more than the limit of {STEPS} steps"));
        }
        Ok(())
    }

    pub fn spend_bytes(&self, bytes: usize) -> Fallible<()> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub fn text(&self, text: &str) -> Fallible<Value<'_>> {
        check_length(text.len())?;
        self.spend_bytes(text.len())?;
        Ok(Value::Text(self.memory.alloc_str(text)))
    }

    pub fn collect<T: Copy>(&self, items: &mut dyn Iterator<Item = T>) -> Fallible<&mut [T]> {
        let mut collected = Vec::new();
        for item in items {
            self.spend(1)?;
            collected.push(item);
        }
        Ok(self.memory.alloc_slice_copy(&collected))
    }
}
