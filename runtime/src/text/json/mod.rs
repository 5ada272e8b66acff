//! Checking a JSON text in one pass, so that parts of it can later be read without checks.

mod blockwise;
mod bytewise;
mod compact;
mod outline;
mod repeats;
#[cfg(test)]
mod tests;
mod tokens;

pub use compact::without_spaces;
pub(crate) use outline::BUILT_WHOLE;
pub use outline::Extent;
pub use tokens::{next_special, skip_space, unescape};

/// A shorter text is checked sooner than the blockwise check is set up.
const WORTH_BLOCKS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// JSON's grammar alone, for a text whose values are never read. A number may be of any size.
    Grammar,
    /// What `std.parseJson` accepts.
    ParseJson,
    /// The same, for a reader that builds no container, and so also skips those inside small ones.
    InPlace,
    /// Only texts that mean the same as Jsonnet source: no repeated key and no lone surrogate.
    /// Others, like those with comments, are left to the compiler.
    Import,
}

/// The offset of a fault, and what is wrong there.
pub type Fault = (usize, &'static str);

/// The extents of the containers that a reader may need to skip, in order of their starts.
pub fn validate(text: &str, rules: Rules) -> Result<Vec<Extent>, Fault> {
    if text.len() > u32::MAX as usize {
        return Err((0, "a text of more than 4 GiB"));
    }
    if text.len() >= WORTH_BLOCKS
        && let Some(extents) = blockwise::validate(text, rules)
    {
        return Ok(extents);
    }
    bytewise::validate(text, rules).map_err(|fault| {
        // UTF-16 has a zero byte in its first character, which may follow a byte-order mark.
        let zero = text.char_indices().take(4).find(|&(_, character)| character == '\0');
        zero.map_or(fault, |(at, _)| (at, "a zero byte (is the text UTF-16?)"))
    })
}
