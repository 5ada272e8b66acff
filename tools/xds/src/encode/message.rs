//! Writes a Jsonnet value as a protobuf message, evaluating it on the way.
//!
//! Versions are hashes of these bytes, so they depend on nothing but the content: fields are written in
//! order of name, whichever way they are spelt, and so are the keys of maps.

use std::cell::Cell;

use jitsonnet_runtime::{Array, Frame, Object, Selection, Str, Value, closest_name};
use prost::encoding::{WireType, encode_key, encode_varint, encoded_len_varint};
use prost_reflect::Kind as Scalar;

use super::fault::{Encoded, Stop};
use super::references::References;
use super::roles::{Role, Special};
use super::scalar::{self, Word};
use super::types::{Count, Field, Message, Type};
use super::{MOST_BYTES, Rules};
use crate::log::REDACTED;
use crate::protobuf::write_bytes;
use crate::resource::{Builder, Kind, Version};

/// Protobuf's readers refuse more.
const MOST_DEPTH: usize = 100;

pub struct Encoder<'a, 'v> {
    pub cx: &'a Frame<'v>,
    pub rules: Rules<'a>,
    pub out: Vec<u8>,
    /// The size of the resources that are finished.
    bytes_before: usize,
    references: References<'a>,
    secrets: Vec<Box<[u8]>>,
    /// Inside a sensitive field. A failure leaves this as it was at that moment.
    is_in_secret: &'a Cell<bool>,
    depth: usize,
    /// For the fields of each open message, the position in its type and the start in `out`.
    written: Vec<(usize, usize)>,
}

impl<'a, 'v> Encoder<'a, 'v> {
    pub fn new(
        cx: &'a Frame<'v>,
        rules: Rules<'a>,
        references: References<'a>,
        is_in_secret: &'a Cell<bool>,
    ) -> Self {
        let (out, bytes_before, secrets, depth, written) = Default::default();
        Encoder { cx, rules, out, bytes_before, references, secrets, is_in_secret, depth, written }
    }

    pub fn resource(
        &mut self,
        kind: Kind,
        name: &'a str,
        value: Value<'v>,
        set: &mut Builder,
    ) -> Encoded {
        (self.bytes_before, self.depth) = (self.bytes_before + self.out.len(), 0);
        self.out.clear();
        self.written.clear();
        self.secrets.clear();
        self.references.start(name);
        self.fields(self.rules.types.of_kind(kind), value, Some(kind.type_url()))?;
        set.add(name, Version::of(&self.out), &self.out, self.references.finish(), &self.secrets);
        Ok(())
    }

    /// Writes a field whose length is known only afterwards.
    pub fn nested(&mut self, number: u32, write: impl FnOnce(&mut Self) -> Encoded) -> Encoded {
        if self.depth == MOST_DEPTH {
            return Err(Stop::invalid(&format!("at most {MOST_DEPTH} levels of messages")));
        }
        encode_key(number, WireType::LengthDelimited, &mut self.out);
        self.out.push(0);
        let start = self.out.len();
        self.depth += 1;
        write(self)?;
        self.depth -= 1;
        let length = self.out.len() - start;
        if length < 0x80 {
            self.out[start - 1] = length as u8;
        } else {
            let mut prefix = [0; 10];
            encode_varint(length as u64, &mut &mut prefix[..]);
            let prefix = &prefix[..encoded_len_varint(length as u64)];
            self.out.splice(start - 1..start, prefix.iter().copied());
        }
        Ok(())
    }

    pub fn word(&mut self, number: u32, word: Word) {
        encode_key(number, word.wire_type, &mut self.out);
        word.write(&mut self.out);
    }

    pub fn bytes(&mut self, number: u32, bytes: &[u8]) {
        write_bytes(number, bytes, &mut self.out);
    }

    /// As [`Self::bytes`], for a value that may be a secret.
    pub fn content(&mut self, number: u32, mut bytes: &[u8]) {
        if self.is_in_secret.get() {
            self.secrets.push(bytes.into());
            if self.rules.masks_secrets {
                bytes = REDACTED.as_bytes();
            }
        }
        self.bytes(number, bytes);
    }

    /// Parts that are shared can make a small value expand without end.
    pub fn check_size(&self) -> Encoded {
        self.cx.poll()?;
        if self.bytes_before + self.out.len() > MOST_BYTES {
            return Err(Stop::too_large(self.cx));
        }
        Ok(())
    }

    pub fn each_field(
        &mut self,
        object: Object<'v>,
        mut write: impl FnMut(&mut Self, jitsonnet_runtime::Field<'v>) -> Encoded,
    ) -> Encoded {
        let cx = self.cx;
        object.check_asserts(cx)?;
        for field in object.fields(cx, Selection::Visible)? {
            write(self, field).map_err(|stop| stop.in_field(cx, &field.name))?;
        }
        self.check_size()
    }

    pub fn each_element(
        &mut self,
        array: Array<'v>,
        mut write: impl FnMut(&mut Self, Value<'v>) -> Encoded,
    ) -> Encoded {
        let cx = self.cx;
        for (index, element) in array.elements().iter().enumerate() {
            let written = element.force(cx).map_err(Stop::from).and_then(|it| write(self, it));
            written.map_err(|stop| stop.in_element(cx, index))?;
            self.check_size()?;
        }
        Ok(())
    }

    pub fn message(&mut self, message: &Message, value: Value<'v>) -> Encoded {
        match message.special {
            None => self.fields(message, value, None),
            Some(Special::Reference(kind)) => {
                self.references.open();
                self.fields(message, value, None)?;
                self.references.close(kind)
            }
            Some(special) => self.well_known(special, message, value),
        }
    }

    /// With a `url`, the value may also give that as its `@type`.
    pub fn fields(&mut self, message: &Message, value: Value<'v>, url: Option<&str>) -> Encoded {
        let object = value.as_object().ok_or_else(|| Stop::expected("an object", value))?;
        let first = self.written.len();
        self.each_field(object, |this, given| {
            let Some(&position) = message.positions.get(given.name.text()) else {
                let url = url.filter(|_| given.name.text() == "@type");
                let url = url.ok_or_else(|| unknown_field(message, &given.name))?;
                let is_same = given.read(this.cx)?.as_string().is_some_and(|it| it.text() == url);
                return if is_same { Ok(()) } else { Err(Stop::invalid(url)) };
            };
            let (field, was_in_secret) = (&message.fields[position], this.is_in_secret.get());
            this.is_in_secret.set(was_in_secret || field.is_sensitive);
            let value = given.read(this.cx)?;
            if !value.is_null() || (field.count == Count::Optional && this.takes_null(field)) {
                this.check_clash(message, position, first)?;
                this.written.push((position, this.out.len()));
                this.field(field, value)?;
            }
            this.is_in_secret.set(was_in_secret);
            Ok(())
        })?;
        if !self.written[first..].is_sorted() {
            self.sort_fields(first);
        }
        self.written.truncate(first);
        Ok(())
    }

    /// For any other field, null means that it is absent.
    fn takes_null(&self, field: &Field) -> bool {
        matches!(field.holds, Type::Message(position)
                if self.rules.types.message(position).special == Some(Special::Value))
    }

    fn check_clash(&self, message: &Message, position: usize, first: usize) -> Encoded {
        let field = &message.fields[position];
        for &(earlier, _) in &self.written[first..] {
            let other = &message.fields[earlier];
            if earlier == position {
                return Err(Stop::at_name(
                    format!("{} is given in both spellings", field.name),
                    None,
                ));
            }
            if field.choice.is_some() && field.choice == other.choice {
                let message = format!("only one of {} and {} can be given", other.name, field.name);
                return Err(Stop::at_name(message, None));
            }
        }
        Ok(())
    }

    /// The two spellings of names do not always sort alike.
    #[cold]
    fn sort_fields(&mut self, first: usize) {
        let written = &self.written[first..];
        let ends = written.iter().skip(1).map(|&(_, start)| start).chain([self.out.len()]);
        let mut parts: Vec<_> = (written.iter().zip(ends))
            .map(|(&(position, start), end)| (position, self.out[start..end].to_vec()))
            .collect();
        parts.sort();
        self.out.truncate(written[0].1);
        self.out.extend(parts.into_iter().flat_map(|(_, bytes)| bytes));
    }

    pub fn field(&mut self, field: &Field, value: Value<'v>) -> Encoded {
        if let Some(Role::ReferenceSource(source)) = field.role {
            self.references.note_source(source);
        }
        match (field.count, value.as_array(), &field.holds) {
            (Count::Map, _, &Type::Message(entry)) => {
                self.map(field.number, self.rules.types.message(entry), value)
            }
            (Count::List | Count::PackedList, Some(array), _) if array.is_empty() => Ok(()),
            // Envoy passes over a null in a list, which is also what an `if` without `else` gives.
            (Count::List, Some(array), _) => self.each_element(array, |this, element| {
                let is_absent = element.is_null() && !this.takes_null(field);
                if is_absent { Ok(()) } else { this.item(field, element) }
            }),
            (Count::PackedList, array, holds) => self.nested(field.number, |this| {
                let write = |this: &mut Self, element| {
                    word_of(holds, element).map(|word| word.write(&mut this.out))
                };
                match array {
                    Some(array) => this.each_element(array, |this, element| {
                        if element.is_null() { Ok(()) } else { write(this, element) }
                    }),
                    None => write(this, value),
                }
            }),
            // As in Envoy, a lone value stands for a list of one.
            _ => self.item(field, value),
        }
    }

    fn map(&mut self, number: u32, entry: &Message, value: Value<'v>) -> Encoded {
        let object = value.as_object().ok_or_else(|| Stop::expected("an object", value))?;
        let [key, item] = &entry.fields[..] else { unreachable!("an entry has a key and a value") };
        self.each_field(object, |this, given| {
            let value = given.read(this.cx)?;
            if value.is_null() && !this.takes_null(item) {
                return Ok(());
            }
            this.nested(number, |this| {
                match key.holds {
                    Type::Scalar(Scalar::String) => this.bytes(key.number, given.name.as_bytes()),
                    _ => this.item(key, given.name.into())?,
                }
                this.item(item, value)
            })
        })
    }

    fn item(&mut self, field: &Field, value: Value<'v>) -> Encoded {
        let is_written = |is_default: bool| !is_default || field.count != Count::Plain;
        match field.holds {
            Type::Message(position) => {
                let message = self.rules.types.message(position);
                self.nested(field.number, |this| this.message(message, value))?
            }
            Type::Scalar(ref kind @ (Scalar::String | Scalar::Bytes)) => {
                let text = value.as_string().ok_or_else(|| Stop::expected("a string", value))?;
                if let Some(role) = field.role {
                    self.references.note_name(role, &text)?;
                }
                match kind {
                    _ if !is_written(text.is_empty()) => {}
                    Scalar::String => self.content(field.number, text.as_bytes()),
                    _ => self.content(field.number, &scalar::bytes(&text)?),
                }
            }
            ref holds => {
                let word = word_of(holds, value)?;
                if is_written(word.bits == 0) {
                    self.word(field.number, word);
                }
            }
        }
        Ok(())
    }
}

/// The value of a visible field.
pub fn read_field<'v>(cx: &Frame<'v>, object: Value<'v>, name: &str) -> Encoded<Option<Value<'v>>> {
    let object = object.as_object().ok_or_else(|| Stop::expected("an object", object))?;
    let value = object.field_named(cx, Str::new(cx, name)?, false)?.map(|field| field.read(cx));
    Ok(value.transpose().map_err(|raised| cx.in_field(raised, name))?)
}

fn word_of(holds: &Type, value: Value) -> Encoded<Word> {
    match holds {
        Type::Enum(values) => scalar::enumerated(values, value),
        Type::Scalar(kind) => scalar::word(kind, value),
        Type::Message(_) => unreachable!("a message has a length"),
    }
}

#[cold]
fn unknown_field(message: &Message, name: &str) -> Stop {
    let help = closest_name(name, message.fields.iter().map(|field| &*field.name));
    Stop::at_name(format!("{} has no such field", message.descriptor.full_name()), help)
}
