//! Standard output without a buffer, and with the errors that only closing it would show.

use std::io::{self, Write};
use std::os::fd::AsFd;

use super::stage::close;

/// Rust's own handle searches the text for a newline, and splits the write there.
pub struct StandardOutput;

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(rustix::io::write(io::stdout(), bytes)?)
    }

    /// Closing a copy of the descriptor makes a network file system report what it failed to store.
    fn flush(&mut self) -> io::Result<()> {
        io::stdout().as_fd().try_clone_to_owned().map_or(Ok(()), close)
    }
}
