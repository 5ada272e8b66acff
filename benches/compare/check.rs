//! Compares output files without holding them in memory.

use std::fmt;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// The line on which two files first differ, if they do.
pub fn first_difference(left: &Path, right: &Path) -> Result<Option<usize>> {
    let (mut left, mut right) = (open(left)?, open(right)?);
    let (mut left_line, mut right_line) = (Vec::new(), Vec::new());
    let mut number = 0;
    loop {
        number += 1;
        left_line.clear();
        right_line.clear();
        left.read_until(b'\n', &mut left_line)?;
        right.read_until(b'\n', &mut right_line)?;
        if left_line != right_line {
            return Ok(Some(number));
        }
        if left_line.is_empty() {
            return Ok(None);
        }
    }
}

/// Whether two files hold the same JSON value, however its numbers and strings are spelled.
pub fn same_json(left: &Path, right: &Path) -> Result<bool> {
    let left: Option<Digest> = serde_json::from_reader(open(left)?).ok();
    Ok(left.is_some() && left == serde_json::from_reader(open(right)?).ok())
}

fn open(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::new(File::open(path)?))
}

/// A hash of a JSON value, taken as it is parsed.
#[derive(Hash, PartialEq)]
struct Digest(u64);

impl Digest {
    fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DigestVisitor)
    }
}

struct DigestVisitor;

impl<'de> Visitor<'de> for DigestVisitor {
    type Value = Digest;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Digest, E> {
        Ok(Digest::of("null"))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Digest, E> {
        Ok(Digest::of(("boolean", value)))
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<Digest, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<Digest, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Digest, E> {
        Ok(Digest::of(("number", value.to_bits())))
    }

    fn visit_str<E>(self, value: &str) -> Result<Digest, E> {
        Ok(Digest::of(("string", value)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Digest, A::Error> {
        let mut digest = Digest::of("array");
        while let Some(item) = items.next_element::<Digest>()? {
            digest = Digest::of((digest, item));
        }
        Ok(digest)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Digest, A::Error> {
        // A sum, so that the order of fields does not matter.
        let mut sum = 0u64;
        while let Some(field) = fields.next_entry::<Digest, Digest>()? {
            sum = sum.wrapping_add(Digest::of(field).0);
        }
        Ok(Digest::of(("object", sum)))
    }
}
