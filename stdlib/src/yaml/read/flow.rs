//! Collections in brackets, where indentation means nothing.

use super::builder::{COLLECTION_AS_KEY, Kind};
use super::properties::Properties;
use super::reader::{Flow, Reader};
use super::{Parsed, fail};

impl<'a> Reader<'a> {
    /// Reads from the bracket here to the one that closes it.
    pub fn flow(&mut self, properties: Properties<'a>) -> Parsed {
        self.open_bracket(&properties)?;
        while let Some(&flow) = self.flows.last() {
            self.cursor.skip_blank_in_flow();
            if self.cursor.eat(if flow == Flow::Mapping { b'}' } else { b']' }) {
                self.flows.pop();
                self.close()?;
                self.end_entry()?;
            } else {
                let depth = self.builder.depth();
                self.flow_entry(flow)?;
                let is_complete =
                    self.builder.depth() == depth || self.flows.last() == Some(&Flow::Pair);
                if is_complete {
                    self.end_entry()?;
                }
            }
        }
        self.cursor.in_indentation = false;
        Ok(())
    }

    #[inline]
    fn open_bracket(&mut self, properties: &Properties<'a>) -> Parsed {
        let (flow, kind) = match self.cursor.peek() {
            b'{' => (Flow::Mapping, Kind::Mapping),
            _ => (Flow::Sequence, Kind::Sequence),
        };
        self.flows.push(flow);
        self.cursor.at += 1;
        self.open(kind, properties, self.cursor.at - 1)
    }

    /// Reads an entry to its end, or as far as a bracket that it opens.
    #[inline]
    fn flow_entry(&mut self, flow: Flow) -> Parsed {
        let start = self.cursor.at;
        let is_explicit = self.cursor.eat(b'?');
        let properties = self.flow_properties()?;
        if matches!(self.cursor.peek(), b'[' | b'{') {
            return if is_explicit {
                fail(start, COLLECTION_AS_KEY)
            } else {
                self.open_bracket(&properties)
            };
        }
        let leaf = self.leaf::<true>(&properties)?;
        let has_colon = if is_explicit {
            self.cursor.skip_blank_in_flow();
            self.cursor.eat(b':')
        } else {
            self.cursor.eat_colon::<true>(start)?
        };
        if flow == Flow::Sequence && (is_explicit || has_colon) {
            self.flows.push(Flow::Pair);
            self.open(Kind::Mapping, &Properties::default(), start)?;
        }
        self.add(leaf, &properties, start)?;
        if has_colon {
            self.flow_value()
        } else if self.builder.wants_value() {
            self.add_empty(&Properties::default(), start)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn flow_value(&mut self) -> Parsed {
        self.cursor.skip_blank_in_flow();
        let start = self.cursor.at;
        let properties = self.flow_properties()?;
        match self.cursor.peek() {
            b'[' | b'{' => self.open_bracket(&properties),
            b',' | b']' | b'}' => self.add_empty(&properties, start),
            _ => {
                let leaf = self.leaf::<true>(&properties)?;
                self.add(leaf, &properties, start)
            }
        }
    }

    #[inline(always)]
    fn flow_properties(&mut self) -> Parsed<Properties<'a>> {
        let mut properties = Properties::default();
        self.cursor.skip_blank_in_flow();
        while Properties::is_next(&self.cursor) {
            properties.read_one(&mut self.cursor, &self.handles)?;
            self.cursor.skip_blank_in_flow();
        }
        Ok(properties)
    }

    /// Moves past the comma after an entry, or up to the closing bracket.
    #[inline]
    fn end_entry(&mut self) -> Parsed {
        if self.flows.pop_if(|flow| *flow == Flow::Pair).is_some() {
            self.close()?;
        }
        let (closer, wanted) = match self.flows.last() {
            None => return Ok(()),
            Some(Flow::Mapping) => (b'}', "',' or '}'"),
            Some(_) => (b']', "',' or ']'"),
        };
        self.cursor.skip_blank_in_flow();
        if self.cursor.eat(b',') || self.cursor.peek() == closer {
            Ok(())
        } else {
            self.cursor.expected(wanted)
        }
    }
}
