//! Collections that indentation marks out.

use super::builder::{COLLECTION_AS_KEY, Kind};
use super::properties::Properties;
use super::reader::{Block, Leaf, Reader};
use super::{Parsed, fail, scalar};

impl<'a> Reader<'a> {
    /// Reads the one node that a document holds, and leaves the cursor at whatever follows it.
    pub fn root(&mut self) -> Parsed {
        self.possible_key = None;
        self.descend()?;
        while self.next_entry()? {
            self.descend()?;
        }
        Ok(())
    }

    /// Opens the blocks that start here, down to their first leaf or bracket, and reads that.
    fn descend(&mut self) -> Parsed {
        // Properties on earlier lines belong to a block that starts here. Those on this line
        // belong to its first key.
        let mut above = Properties::default();
        loop {
            let before = self.cursor.at;
            self.cursor.skip_blank()?;
            if self.is_past_node() {
                return self.add_empty(&above, before);
            }
            let (start, column) = (self.cursor.at, self.cursor.column());
            let may_open = self.cursor.in_indentation;
            if may_open && (self.cursor.is_at(b'-') || self.cursor.is_at(b'?')) {
                let kind = if self.cursor.peek() == b'-' { Kind::Sequence } else { Kind::Mapping };
                self.open_block(Block { kind, column }, &mut above, start)?;
                self.cursor.at += 1;
                continue;
            }
            self.possible_key = may_open.then_some(start);
            let beside = self.properties_on_line()?;
            match self.cursor.peek() {
                b'[' | b'{' => {
                    self.flow(above.join(beside, start)?)?;
                    let is_key = may_open && self.cursor.eat_colon::<false>(start)?;
                    return if is_key { fail(start, COLLECTION_AS_KEY) } else { Ok(()) };
                }
                b'|' | b'>' => {
                    let min_column = self.min_column();
                    let text = scalar::block::read(&mut self.cursor, min_column)?;
                    return self.add(Leaf::Text(text.into()), &above.join(beside, start)?, start);
                }
                _ if !beside.is_empty() && self.cursor.is_at_line_end() => {
                    above = above.join(beside, start)?;
                }
                b'-' if self.cursor.is_at(b'-') => {
                    return fail(self.cursor.at, "this list must start on a line of its own");
                }
                _ => {
                    let leaf = self.leaf::<false>(&beside)?;
                    if !(may_open && self.cursor.eat_colon::<false>(start)?) {
                        return self.add(leaf, &above.join(beside, start)?, start);
                    }
                    self.open_block(Block { kind: Kind::Mapping, column }, &mut above, start)?;
                    self.add(leaf, &beside, start)?;
                }
            }
        }
    }

    /// Whether what comes next is outside the node that is due, which is then empty.
    #[inline]
    fn is_past_node(&self) -> bool {
        let cursor = &self.cursor;
        cursor.is_at_document_end()
            || self.blocks.last().is_some_and(|parent| {
                // A list may sit in the column of its key, and go-yaml lets `|` and `>` do so too.
                let may_be_flush = || {
                    (parent.kind == Kind::Mapping && cursor.is_at(b'-'))
                        || matches!(cursor.peek(), b'|' | b'>')
                };
                cursor.column() < parent.column
                    || (cursor.column() == parent.column && !may_be_flush())
            })
    }

    #[inline(always)]
    fn properties_on_line(&mut self) -> Parsed<Properties<'a>> {
        let mut properties = Properties::default();
        while Properties::is_next(&self.cursor) {
            properties.read_one(&mut self.cursor, &self.handles)?;
            self.cursor.skip_spaces_and_tabs();
        }
        Ok(properties)
    }

    /// Uses up the `properties`.
    fn open_block(
        &mut self,
        block: Block,
        properties: &mut Properties<'a>,
        start: usize,
    ) -> Parsed {
        self.blocks.push(block);
        self.open(block.kind, &std::mem::take(properties), start)
    }

    /// Closes the blocks that have ended, and moves to where the next node is due, if one is.
    fn next_entry(&mut self) -> Parsed<bool> {
        self.cursor.skip_blank()?;
        let (column, has_ended) = (self.cursor.column(), self.cursor.is_at_document_end());
        if !has_ended && !self.cursor.in_indentation && !self.blocks.is_empty() {
            return self.stray_text();
        }
        while let Some(&block) = self.blocks.last() {
            if !has_ended && block.column < column {
                return fail(self.cursor.at, "this line is not indented like any entry above it");
            }
            let continues = !has_ended && block.column == column;
            if self.builder.wants_value() {
                // The key came after a `?`, so its colon starts a line or is left out.
                if continues && self.cursor.is_at(b':') {
                    self.cursor.at += 1;
                    return Ok(true);
                }
                self.add_empty(&Properties::default(), self.cursor.at)?;
            }
            if continues {
                let indicator = if block.kind == Kind::Mapping { b'?' } else { b'-' };
                if self.cursor.is_at(indicator) {
                    self.cursor.at += 1;
                    return Ok(true);
                }
                if block.kind == Kind::Mapping {
                    return self.key().map(|()| true);
                }
                if !matches!(self.blocks[..], [.., parent, _] if parent.column == column) {
                    return self.cursor.expected("`- ` to go on with the list");
                }
            }
            self.blocks.pop();
            self.close()?;
        }
        Ok(false)
    }

    #[inline]
    fn key(&mut self) -> Parsed {
        let start = self.cursor.at;
        let properties = self.properties_on_line()?;
        match self.cursor.peek() {
            b'[' | b'{' => return fail(start, COLLECTION_AS_KEY),
            b'-' | b':' if self.cursor.is_blank(start + 1) && properties.is_empty() => {
                return self.cursor.expected("a key");
            }
            _ => {}
        }
        let leaf = self.leaf::<false>(&properties)?;
        if !self.cursor.eat_colon::<false>(start)? {
            return fail(start, "this key needs a colon and a space after it, on the same line");
        }
        self.add(leaf, &properties, start)
    }

    /// Fails at text that follows a complete value on its line.
    pub fn stray_text<T>(&self) -> Parsed<T> {
        if self.cursor.is_at(b':') {
            let message = "a key cannot end here; check the indentation, or put the text in quotes";
            return fail(self.cursor.at, message);
        }
        self.cursor.expected("the end of the line")
    }
}
