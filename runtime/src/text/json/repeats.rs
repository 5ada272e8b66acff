//! Finding a key that an object has twice.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::unescape;

/// Up to this many keys, comparing them in pairs beats a set.
const FEW_KEYS: usize = 16;

struct Container {
    first_key: usize,
    /// A bit for each key so far. Keys with different bits differ, so most objects need no comparing.
    seen: u128,
    may_repeat: bool,
}

/// The keys of the containers that are open.
#[derive(Default)]
pub(super) struct Repeats<'a> {
    text: &'a str,
    open: Vec<Container>,
    /// Where each is, without its quotes.
    keys: Vec<Range<u32>>,
}

impl<'a> Repeats<'a> {
    pub fn new(text: &'a str) -> Self {
        Repeats { text, ..Repeats::default() }
    }

    #[inline(always)]
    pub fn open(&mut self) {
        self.open.push(Container { first_key: self.keys.len(), seen: 0, may_repeat: false });
    }

    /// `first` and `last` are the offsets of the key's quotes.
    #[inline(always)]
    pub fn add_key(&mut self, first: usize, last: usize, may_have_escape: bool) {
        let text = self.text.as_bytes();
        let sample =
            [text[first + 1], text[last - 1], text[(first + last) / 2], (last - first) as u8];
        let bit = 1 << (u32::from_le_bytes(sample).wrapping_mul(0x9E37_79B1) >> 25);
        let object = self.open.last_mut().expect("an object is open");
        object.may_repeat |= may_have_escape || object.seen & bit != 0;
        object.seen |= bit;
        self.keys.push(first as u32 + 1..last as u32);
    }

    /// Returns whether the keys of the closed container all differ.
    #[inline(always)]
    pub fn close(&mut self) -> bool {
        let closed = self.open.pop().expect("a container is open");
        let has_repeat = closed.may_repeat && self.has_repeat(closed.first_key);
        self.keys.truncate(closed.first_key);
        !has_repeat
    }

    #[inline(never)]
    fn has_repeat(&self, first: usize) -> bool {
        let raw = |key: &Range<u32>| &self.text[key.start as usize..key.end as usize];
        let keys = &self.keys[first..];
        if keys.len() <= FEW_KEYS && !keys.iter().any(|key| raw(key).contains('\\')) {
            let is_same = |a: &Range<u32>, b: &Range<u32>| a.len() == b.len() && raw(a) == raw(b);
            return (1..keys.len())
                .any(|at| keys[..at].iter().any(|earlier| is_same(earlier, &keys[at])));
        }
        let decode = |key: &'a str| {
            if !key.contains('\\') {
                return Cow::Borrowed(key);
            }
            let mut plain = String::new();
            unescape(key, &mut plain);
            Cow::Owned(plain)
        };
        keys.iter().map(raw).map(decode).collect::<FxHashSet<_>>().len() < keys.len()
    }
}
