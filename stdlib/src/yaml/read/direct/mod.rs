//! Reads everyday YAML in one pass, without tokens, borrowing its strings from the text.
//!
//! It gives up on anchors, tags, `?` keys, directives, tabs between tokens and syntax errors.

mod block_scalar;
mod cursor;
mod plain;
mod quoted;

use super::builder::Builder;
use super::resolve::{self, Scalar};
use super::{Fault, source};
use cursor::{Cursor, END};

pub enum Stop {
    /// The general parser must decide.
    Unusual,
    /// Sound syntax that has no value, or that exceeds a limit.
    Invalid(Box<Fault>),
}

pub fn read<'a>(document: &'a str, builder: &mut Builder<'a>) -> Result<(), Stop> {
    if document.starts_with("...") || memchr::memmem::find(document.as_bytes(), b"\n...").is_some()
    {
        return Err(Stop::Unusual);
    }
    let mut reader = Reader { cursor: Cursor::new(document), builder, blocks: Vec::new() };
    let has_marker = source::starts_with_marker(document);
    if has_marker {
        reader.cursor.at += 3;
    }
    reader.node(false)?;
    while let Some(after_dash) = reader.next_entry()? {
        reader.node(after_dash)?;
    }
    Ok(())
}

struct Reader<'a, 'b> {
    cursor: Cursor<'a>,
    builder: &'b mut Builder<'a>,
    blocks: Vec<Block>,
}

/// An open block collection.
#[derive(Clone, Copy)]
struct Block {
    column: usize,
    mapping: bool,
}

impl<'a> Reader<'a, '_> {
    /// Opens the blocks that start here, down to their first scalar or flow collection.
    fn node(&mut self, mut after_dash: bool) -> Result<(), Stop> {
        loop {
            self.cursor.skip_blank();
            let (start, line) = (self.cursor.at, self.cursor.line);
            let (column, dash) = (self.cursor.column(), self.cursor.is_at_dash());
            let parent = self.blocks.last().copied();
            let min_column = parent.map_or(0, |parent| parent.column + 1);
            // A list may sit in the column of its key, and go-yaml lets a block scalar do so too.
            let flush = parent.is_some_and(|parent| {
                parent.column == column
                    && ((dash && parent.mapping) || matches!(self.cursor.peek(), b'|' | b'>'))
            });
            if self.cursor.peek() == END || (column < min_column && !flush) {
                return self.value(Scalar::Null, start);
            }
            let may_open = after_dash || self.cursor.is_first_on_line();
            match self.cursor.peek() {
                b'[' | b'{' => return self.flow(),
                b'|' | b'>' => {
                    let text =
                        block_scalar::read(&mut self.cursor, min_column).ok_or(Stop::Unusual)?;
                    return self.value(Scalar::String(text.into()), start);
                }
                _ if dash && may_open => {
                    self.open_block(column, false)?;
                    self.cursor.at += 1;
                }
                _ => {
                    let scalar = self.scalar::<false>(min_column)?;
                    if !(may_open && self.cursor.eat_colon::<false>(line)) {
                        return self.value(scalar, start);
                    }
                    self.open_block(column, true)?;
                    self.builder.key(scalar).map_err(invalid(start))?;
                }
            }
            after_dash = dash;
        }
    }

    /// Closes finished blocks and reads the next dash or key. Says which, unless the text ends.
    fn next_entry(&mut self) -> Result<Option<bool>, Stop> {
        self.cursor.skip_blank();
        let ended = self.cursor.peek() == END;
        if !ended && !self.cursor.is_first_on_line() {
            return Err(Stop::Unusual);
        }
        let (column, dash) = (self.cursor.column(), self.cursor.is_at_dash());
        while let Some(&block) = self.blocks.last() {
            if !ended && block.column < column {
                break;
            }
            if !ended && block.column == column {
                if block.mapping {
                    self.key::<false>()?;
                    return Ok(Some(false));
                }
                if dash {
                    self.cursor.at += 1;
                    return Ok(Some(true));
                }
            }
            self.blocks.pop();
            self.builder.close().map_err(invalid(self.cursor.at))?;
        }
        if ended { Ok(None) } else { Err(Stop::Unusual) }
    }

    fn open_block(&mut self, column: usize, mapping: bool) -> Result<(), Stop> {
        self.blocks.push(Block { column, mapping });
        self.builder.open(mapping).map_err(invalid(self.cursor.line + column))
    }

    /// A collection in brackets, where indentation means nothing.
    fn flow(&mut self) -> Result<(), Stop> {
        let depth = self.builder.depth();
        loop {
            let start = self.cursor.at;
            if let bracket @ (b'[' | b'{') = self.cursor.peek() {
                self.builder.open(bracket == b'{').map_err(invalid(start))?;
                self.cursor.at += 1;
                self.cursor.skip_blank_and_tabs();
            } else {
                let scalar = self.scalar::<true>(0)?;
                self.separator()?;
                self.value(scalar, start)?;
            }
            while self.cursor.peek() == if self.builder.wants_key() { b'}' } else { b']' } {
                self.builder.close().map_err(invalid(self.cursor.at))?;
                self.cursor.at += 1;
                if self.builder.depth() == depth {
                    return Ok(());
                }
                self.separator()?;
            }
            if self.builder.wants_key() {
                self.key::<true>()?;
                self.cursor.skip_blank_and_tabs();
            }
        }
    }

    #[inline]
    fn separator(&mut self) -> Result<(), Stop> {
        self.cursor.skip_blank_and_tabs();
        match self.cursor.peek() {
            b',' => self.cursor.at += 1,
            b']' | b'}' => {}
            _ => return Err(Stop::Unusual),
        }
        self.cursor.skip_blank_and_tabs();
        Ok(())
    }

    #[inline]
    fn key<const FLOW: bool>(&mut self) -> Result<(), Stop> {
        let (start, line) = (self.cursor.at, self.cursor.line);
        let key = self.scalar::<FLOW>(usize::MAX)?;
        if !self.cursor.eat_colon::<FLOW>(line) {
            return Err(Stop::Unusual);
        }
        self.builder.key(key).map_err(invalid(start))
    }

    #[inline]
    fn value(&mut self, value: Scalar<'a>, start: usize) -> Result<(), Stop> {
        self.builder.value(value).map(drop).map_err(invalid(start))
    }

    /// A plain scalar continues on lines that are indented to `min_column`.
    #[inline]
    fn scalar<const FLOW: bool>(&mut self, min_column: usize) -> Result<Scalar<'a>, Stop> {
        match self.cursor.peek() {
            b'"' | b'\'' => quoted::read(&mut self.cursor).map(Scalar::String),
            _ => plain::read::<FLOW>(&mut self.cursor, min_column).map(resolve::plain),
        }
        .ok_or(Stop::Unusual)
    }
}

fn invalid(offset: usize) -> impl Fn(String) -> Stop {
    move |message| Stop::Invalid(Box::new(Fault { offset, message }))
}
