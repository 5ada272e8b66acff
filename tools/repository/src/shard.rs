//! `--shard I/N`.

use std::str::FromStr;

use sha2::{Digest, Sha256};

#[derive(Clone, Copy)]
pub struct Shard {
    /// From one.
    index: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text.split_once('/');
        match numbers.and_then(|(index, count)| index.parse().ok().zip(count.parse().ok())) {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
            _ => Err("expected I/N with I from 1 to N, such as 1/4"),
        }
    }
}

impl Shard {
    /// The name alone decides, so adding an entry moves no other. Machines of one matrix may run
    /// different releases, so the hash must never change.
    pub fn holds(self, name: &str) -> bool {
        let hash = *Sha256::digest(name).first_chunk().expect("a digest has 32 bytes");
        u64::from_be_bytes(hash) % u64::from(self.count) == u64::from(self.index - 1)
    }
}
