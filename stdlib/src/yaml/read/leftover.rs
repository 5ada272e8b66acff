//! Text after a document's root value, such as the second line of `[1]\n[2]`.
//!
//! go-jsonnet and kubecfg ask go-yaml for one value, and never learn that there was more. But
//! go-yaml looks a little way ahead, to see whether a colon makes a key of the value or of what
//! follows it, and it reports what is malformed there.

use super::cursor::END;
use super::properties::Properties;
use super::reader::Reader;
use super::{Parsed, directives, scalar};

impl Reader<'_> {
    pub fn check_leftover(&mut self) -> Parsed {
        let root = self.possible_key;
        let key = if self.cursor.in_indentation { Some(self.cursor.at) } else { root };
        let mut brackets = 0_usize;
        loop {
            let cursor = &mut self.cursor;
            if cursor.peek() == END || cursor.is_at_marker() {
                return Ok(());
            }
            if cursor.is_at_directive() {
                return directives::read_one(cursor).map(drop);
            }
            match cursor.peek() {
                b']' | b'}' | b',' if brackets == 0 => return Ok(()),
                b'|' | b'>' if brackets == 0 => return scalar::block::read(cursor, 0).map(drop),
                sign @ (b'-' | b'?' | b':') if brackets == 0 && cursor.is_at(sign) => {
                    let ends_key = sign == b':' && key != root;
                    let is_sound = cursor.in_indentation || ends_key;
                    return if is_sound { Ok(()) } else { self.stray_text() };
                }
                sign @ (b'[' | b'{' | b']' | b'}' | b',') => {
                    brackets += usize::from(matches!(sign, b'[' | b'{'));
                    brackets -= usize::from(matches!(sign, b']' | b'}'));
                    cursor.at += 1;
                    cursor.in_indentation = false;
                }
                b'?' | b':' if brackets > 0 => cursor.at += 1,
                b'-' if cursor.is_at(b'-') => cursor.at += 1,
                b'&' | b'!' => Properties::default().read_one(cursor, &self.handles)?,
                _ if brackets > 0 => _ = self.leaf::<true>(&Properties::default())?,
                _ => _ = self.leaf::<false>(&Properties::default())?,
            }
            // A key and its colon share a line.
            if key.is_none_or(|key| self.cursor.line > key) {
                return Ok(());
            }
            if brackets > 0 {
                self.cursor.skip_blank_in_flow();
            } else {
                self.cursor.skip_blank()?;
            }
        }
    }
}
