//! Checking JSON 64 bytes at a time. It can only accept a text: the bytewise check says why not.
//!
//! Each kind of token is a word with a bit for each byte of the block. Strings, keys, commas and
//! colons, which are most of a text, are checked by arithmetic on those words: the tokens that start
//! a key or a value must be exactly those that follow a bracket, a comma or a colon, and the colons
//! exactly those that follow a key. Only brackets, escapes and scalars are visited one by one.
//!
//! Each step goes through a batch of blocks before the next starts, so that its state fits in registers.

use super::Rules;
use super::outline::{Extent, Outline};
use super::tokens::{escape, scalar, skip_space};
use crate::platform::{self, ByteSet, WideVectors};

const BLOCK: usize = 64;
const BATCH: usize = 32;
const SPACES: [u8; 4] = *b" \n\r\t";
const SPACE_SET: ByteSet = ByteSet::new(&SPACES);
/// How far ahead memory is asked for. The CPU does not do so itself across pages.
const LOOKAHEAD: usize = 2 * BATCH * BLOCK;

/// Moves marks forward, and carries one that leaves a block into the next.
#[derive(Default)]
struct Carry(u8);

impl Carry {
    /// The first byte after each mark that is not in `skipped`, which holds no mark. Adding a mark to
    /// itself moves it on, and the carry then ripples along any run of skipped bytes.
    #[inline(always)]
    fn skip(&mut self, marks: u64, skipped: u64) -> u64 {
        platform::add_with_carry(marks | skipped, marks, &mut self.0) & !skipped
    }
}

/// The tokens of one block.
#[derive(Clone, Copy, Default)]
struct Tokens {
    openers: u64,
    closers: u64,
    commas: u64,
    colons: u64,
    spaces: u64,
    /// The first byte of each string, and the rest of it without the closing quote.
    strings: u64,
    string_contents: u64,
    /// The first byte of each number or word.
    scalars: u64,
    /// The bytes that are directly inside an object, with the brackets that start its items.
    in_object: u64,
}

/// The places of the ones in `bits`, lowest first.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let lowest = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            lowest
        })
    })
}

/// What one batch leaves for the next.
struct Scanner<'a> {
    text: &'a str,
    rules: Rules,
    outline: Outline,
    carries: Carries,
}

#[derive(Default)]
struct Carries {
    /// All ones inside a string, and else zero.
    in_string: u64,
    escape_end: usize,
    after_opener: Carry,
    after_comma: Carry,
    after_colon: Carry,
    after_key: Carry,
    through_key: Carry,
    after_scalar: Carry,
}

impl Scanner<'_> {
    /// Checks the escapes of the block at `start`, and returns the bytes that a backslash leads.
    #[inline(always)]
    fn escapes(&mut self, start: usize, backslashes: u64) -> Option<u64> {
        let escape_end = &mut self.carries.escape_end;
        let mut escaped = u64::from(*escape_end > start);
        for place in ones(backslashes) {
            if start + place >= *escape_end {
                *escape_end = start + place + escape(self.text.as_bytes(), start + place)?.1;
                escaped |= 2 << place;
            }
        }
        Some(escaped)
    }

    #[inline(always)]
    fn find_tokens(
        &mut self,
        cpu: WideVectors,
        start: usize,
        bytes: &[u8; BLOCK],
    ) -> Option<Tokens> {
        let escaped = self.escapes(start, cpu.load(bytes).equal(b'\\'))?;
        let block = cpu.load(bytes);
        let quotes = block.equal(b'"') & !escaped;
        let in_string = cpu.running_parity(quotes) ^ self.carries.in_string;
        self.carries.in_string = (in_string >> 63).wrapping_neg();
        let outside = !(in_string | quotes);

        // A square bracket differs from a brace in this one bit.
        let folded = block.with_bits(0x20);
        let (openers, closers) = (folded.equal(b'{') & outside, folded.equal(b'}') & outside);
        let (commas, colons) = (block.equal(b',') & outside, block.equal(b':') & outside);
        let spaces = block.among(&SPACE_SET);
        let in_scalar = outside & !(openers | closers | commas | colons | spaces);
        (block.at_most(0x1F) & in_string == 0).then_some(Tokens {
            openers,
            closers,
            commas,
            colons,
            spaces,
            strings: in_string & quotes,
            string_contents: in_string & !quotes,
            scalars: in_scalar & !self.carries.after_scalar.skip(in_scalar, 0),
            in_object: 0,
        })
    }

    #[inline(always)]
    fn pair_brackets(
        &mut self,
        base: usize,
        blocks: &[[u8; BLOCK]],
        batch: &mut [Tokens],
    ) -> Option<()> {
        // Of the two closing brackets, only the brace has this bit.
        let context = |closer: u8| (i64::from(closer) << 58 >> 63) as u64;
        let mut closer = self.outline.closer().unwrap_or(0);
        for (index, (bytes, tokens)) in blocks.iter().zip(batch).enumerate() {
            let mut in_object = context(closer);
            for place in ones(tokens.openers | tokens.closers) {
                let (at, bracket, before) = (base + index * BLOCK + place, bytes[place], closer);
                if tokens.openers >> place & 1 != 0 {
                    self.outline.open(at, bracket).ok()?;
                    closer = bracket + 2;
                } else if bracket == closer {
                    self.outline.close(at + 1);
                    closer = self.outline.closer().or((at + 1 == self.text.len()).then_some(0))?;
                } else {
                    return None;
                }
                in_object ^= context(before ^ closer) & !1 << place;
            }
            tokens.in_object = in_object;
        }
        Some(())
    }

    #[inline(always)]
    fn check_order(&mut self, tokens: &Tokens) -> Option<()> {
        let Tokens { openers, closers, commas, colons, spaces, strings, scalars, .. } = *tokens;
        let Carries { after_opener, after_comma, after_colon, after_key, through_key, .. } =
            &mut self.carries;
        let items =
            after_opener.skip(openers, spaces) & !closers | after_comma.skip(commas, spaces);
        let keys = items & tokens.in_object;
        let key_ends = through_key.skip(keys, tokens.string_contents);
        let expected = items | after_colon.skip(colons, spaces);
        let misplaced = keys & !strings
            | expected ^ (strings | openers | scalars)
            | after_key.skip(key_ends, spaces) ^ colons;
        (misplaced == 0).then_some(())
    }

    #[inline(always)]
    fn check_scalar(&self, at: usize) -> Option<()> {
        let next = self.text.as_bytes().get(scalar(self.text, at, self.rules).ok()?)?;
        matches!(next, b',' | b'}' | b']' | b' ' | b'\n' | b'\r' | b'\t').then_some(())
    }

    /// Checks the blocks that start at offset `base`.
    #[inline(always)]
    fn check_batch(
        &mut self,
        cpu: WideVectors,
        base: usize,
        blocks: &[[u8; BLOCK]],
        batch: &mut [Tokens; BATCH],
    ) -> Option<()> {
        let batch = &mut batch[..blocks.len()];
        for (index, (bytes, tokens)) in blocks.iter().zip(&mut *batch).enumerate() {
            platform::prefetch(bytes.as_ptr().addr() + LOOKAHEAD);
            *tokens = self.find_tokens(cpu, base + index * BLOCK, bytes)?;
        }
        self.pair_brackets(base, blocks, batch)?;
        for (index, tokens) in batch.iter().enumerate() {
            self.check_order(tokens)?;
            for place in ones(tokens.scalars) {
                self.check_scalar(base + index * BLOCK + place)?;
            }
        }
        Some(())
    }
}

/// `None` if the text is invalid, if it is not an array or an object, or if the CPU lacks the means.
/// It does not compare keys, so it also gives `None` under [`Rules::Import`].
pub(super) fn validate(text: &str, rules: Rules) -> Option<Vec<Extent>> {
    let text = text.trim_end_matches(SPACES.map(char::from));
    let bytes = text.as_bytes();
    if rules == Rules::Import || !matches!(bytes.get(skip_space(bytes, 0))?, b'{' | b'[') {
        return None;
    }
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut last = [[b' '; BLOCK]];
    last[0][..rest.len()].copy_from_slice(rest);
    WideVectors::with(
        #[inline(always)]
        |cpu| {
            // The text starts where a value is due, as it is after a colon.
            let carries = Carries { after_colon: Carry(1), ..Carries::default() };
            let mut scanner = Scanner { text, rules, outline: Outline::new(rules), carries };
            let (mut base, mut batch) = (0, [Tokens::default(); BATCH]);
            for blocks in blocks.chunks(BATCH).chain([&last[..]]) {
                scanner.check_batch(cpu, base, blocks, &mut batch)?;
                base += blocks.len() * BLOCK;
            }
            scanner.outline.closer().is_none().then(|| scanner.outline.into_extents())
        },
    )?
}
