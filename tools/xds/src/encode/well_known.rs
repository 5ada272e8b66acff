//! Protobuf's well-known types, which JSON writes in ways of their own.

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Value, View, closest_name};
use prost_reflect::prost_types::Timestamp;

use super::fault::{Encoded, Stop};
use super::message::{Encoder, read_field};
use super::roles::Special;
use super::scalar::{self, Word};
use super::types::Message;

impl<'v> Encoder<'_, 'v> {
    pub fn well_known(&mut self, special: Special, message: &Message, value: Value<'v>) -> Encoded {
        match (special, value.view()) {
            (Special::Any, _) => self.any(value),
            (Special::Value, _) => self.dynamic(value),
            (Special::Struct, _) => self.dynamic_fields(value),
            (Special::ListValue, _) => self.dynamic_list(value),
            // Envoy also reads the rest as the messages that they are.
            (_, View::Object(_)) => self.fields(message, value, None),
            (Special::Duration, _) => {
                let parts = value.as_string().and_then(|text| scalar::duration(&text));
                self.time(parts, "a duration in seconds, such as '5s' or '0.25s'")
            }
            (Special::Timestamp, _) => {
                let time = value.as_string().and_then(|text| text.parse::<Timestamp>().ok());
                let parts = time.map(|time| (time.seconds, time.nanos));
                self.time(parts, "a time such as '2026-01-31T12:00:00Z'")
            }
            (Special::FieldMask, View::String(paths)) => {
                for path in paths.split(',').filter(|path| !path.is_empty()) {
                    self.bytes(1, snake_case(path).as_bytes());
                }
                Ok(())
            }
            (Special::FieldMask, _) => Err(Stop::expected("a string", value)),
            (Special::Wrapper | Special::Reference(_), _) => self.field(&message.fields[0], value),
        }
    }

    fn time(&mut self, parts: Option<(i64, i32)>, wanted: &str) -> Encoded {
        let (seconds, nanos) = parts.ok_or_else(|| Stop::invalid(wanted))?;
        // In order of name, as for any message.
        for (number, part) in [(2, nanos.into()), (1, seconds)] {
            if part != 0 {
                self.word(number, Word::varint(part as u64));
            }
        }
        Ok(())
    }

    fn any(&mut self, value: Value<'v>) -> Encoded {
        let (cx, types) = (self.cx, self.rules.types);
        let Some(url) = read_field(cx, value, "@type")? else {
            let object = value.as_object().expect("reading a field checked that");
            return self.each_field(object, |_, _| {
                Err(Stop::at_name("an extension needs an '@type' beside this".to_owned(), None))
            });
        };
        let found = url.as_string().and_then(|url| Some((url, types.by_url(&url)?)));
        let (url, message) = found.ok_or_else(|| self.unknown_type(url).in_field(cx, "@type"))?;
        self.bytes(1, url.as_bytes());
        let before = self.out.len();
        self.nested(2, |this| match message.special {
            None | Some(Special::Reference(_)) => this.fields(message, value, Some(&url)),
            Some(_) => {
                this.each_field(
                    value.as_object().expect("it has a type"),
                    |this, field| match field.name.text() {
                        "@type" => Ok(()),
                        "value" => this.message(message, field.read(cx)?),
                        _ => Err(Stop::at_name(
                            "this type is written in a field `value`".into(),
                            None,
                        )),
                    },
                )
            }
        })?;
        // Like any empty string, an empty value is left out.
        if self.out.len() == before + 2 {
            self.out.truncate(before);
        }
        Ok(())
    }

    #[cold]
    fn unknown_type(&self, url: Value<'v>) -> Stop {
        let Some(url) = url.as_string() else { return Stop::expected("a string", url) };
        let help = match url.rsplit_once('/') {
            None => "a type starts with type.googleapis.com/".to_owned(),
            Some((_, name)) => {
                // Long names have much in common, so only the types of its package are likely.
                let package = name.rsplit_once('.').map_or("", |(package, _)| package);
                let near = |known: &&str| {
                    known.starts_with(package)
                        || known.rsplit('.').next() == name.rsplit('.').next()
                };
                closest_name(name, self.rules.types.names().filter(near))
                    .unwrap_or("for an extension that is not built in, give --types".to_owned())
            }
        };
        Stop::at_value(format!("unknown type {}", quoted(&url)), Some(help))
    }

    /// A `google.protobuf.Value`.
    fn dynamic(&mut self, value: Value<'v>) -> Encoded {
        match value.view() {
            View::Null => self.word(1, Word::varint(0)),
            View::Number(number) => self.word(2, Word::double(number)),
            View::String(text) => self.content(3, text.as_bytes()),
            View::Boolean(boolean) => self.word(4, Word::varint(boolean.into())),
            View::Object(_) => self.nested(5, |this| this.dynamic_fields(value))?,
            View::Array(_) => self.nested(6, |this| this.dynamic_list(value))?,
            View::Function(_) => return Err(Stop::expected("data", value)),
        }
        Ok(())
    }

    fn dynamic_fields(&mut self, value: Value<'v>) -> Encoded {
        let object = value.as_object().ok_or_else(|| Stop::expected("an object", value))?;
        self.each_field(object, |this, field| {
            let value = field.read(this.cx)?;
            this.nested(1, |this| {
                this.bytes(1, field.name.as_bytes());
                this.nested(2, |this| this.dynamic(value))
            })
        })
    }

    fn dynamic_list(&mut self, value: Value<'v>) -> Encoded {
        let array = value.as_array().ok_or_else(|| Stop::expected("an array", value))?;
        self.each_element(array, |this, element| this.nested(1, |this| this.dynamic(element)))
    }
}

fn snake_case(path: &str) -> String {
    let mut out = String::new();
    for character in path.chars() {
        out.extend(character.is_ascii_uppercase().then_some('_'));
        out.push(character.to_ascii_lowercase());
    }
    out
}
