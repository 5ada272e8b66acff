//! Reads any document, through saphyr's events.

use std::collections::HashMap;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::builder::{Builder, Built};
use super::resolve::{self, Scalar};
use super::{Fault, source};

pub fn read(document: &str, builder: &mut Builder) -> Result<(), Fault> {
    // go-jsonnet ends the last line, which shows in a final block scalar.
    let text = format!("{}\n", document.strip_suffix('\n').unwrap_or(document));
    let fault = |at: &Marker, message: String| Fault {
        offset: source::offset(document, at.line(), at.col()),
        message,
    };
    let mut reader =
        Reader { builder, open: Vec::new(), scalars: HashMap::new(), built: HashMap::new() };
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|error| {
            let message = match error.info() {
                "recursion limit exceeded" => "brackets nest deeper than the limit of 255 levels",
                other => other,
            };
            fault(error.marker(), message.to_owned())
        })?;
        // go-jsonnet ignores whatever lies between a document's end and the next `---`.
        let last = matches!(event, Event::DocumentEnd | Event::StreamEnd);
        reader.accept(event).map_err(|message| fault(&span.start, message))?;
        if last {
            break;
        }
    }
    Ok(())
}

/// saphyr numbers anchors from 1.
const NO_ANCHOR: usize = 0;

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    /// The anchors of unfinished collections.
    open: Vec<usize>,
    /// Anchored scalars are kept as such too, since a key can be an alias or have an anchor.
    scalars: HashMap<usize, Scalar<'static>>,
    built: HashMap<usize, Built>,
}

impl Reader<'_, '_> {
    fn accept(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let scalar = scalar(text.into_owned(), style, tag.as_deref())?;
                if anchor != NO_ANCHOR {
                    self.scalars.insert(anchor, scalar.clone());
                }
                self.scalar(scalar, anchor)?;
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.builder.open(matches!(event, Event::MappingStart(..)))?;
                self.open.push(anchor);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let built = self.builder.close()?;
                if let Some(anchor) = self.open.pop().filter(|&anchor| anchor != NO_ANCHOR) {
                    self.built.insert(anchor, built);
                }
            }
            Event::Alias(anchor) => self.alias(anchor)?,
            // Reached only if the text has no document.
            Event::StreamEnd => self.scalar(Scalar::Null, NO_ANCHOR)?,
            Event::Nothing | Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
        }
        Ok(())
    }

    fn scalar(&mut self, scalar: Scalar<'static>, anchor: usize) -> Result<(), String> {
        if self.builder.wants_key() {
            return self.builder.key(scalar);
        }
        let built = self.builder.value(scalar)?;
        if anchor != NO_ANCHOR {
            self.built.insert(anchor, built);
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize) -> Result<(), String> {
        let scalar = match (self.built.get(&anchor), self.scalars.get(&anchor)) {
            (None, None) => return Err("an alias is inside its own anchor".to_owned()),
            (Some(&built), None) => return self.builder.alias(built),
            (Some(&built), _) if !self.builder.wants_key() => return self.builder.alias(built),
            (_, Some(Scalar::Merge)) => Scalar::String("<<".into()),
            (_, Some(scalar)) => scalar.clone(),
        };
        if let Scalar::String(text) = &scalar {
            self.builder.copy(text.len())?;
        }
        self.scalar(scalar, anchor)
    }
}

fn scalar(text: String, style: ScalarStyle, tag: Option<&Tag>) -> Result<Scalar<'static>, String> {
    match tag {
        None if style == ScalarStyle::Plain => Ok(resolve::plain(text.into())),
        None => Ok(Scalar::String(text.into())),
        Some(Tag { handle, suffix }) => {
            match format!("{handle}{suffix}").strip_prefix("tag:yaml.org,2002:") {
                Some(name) => resolve::tagged(name, text),
                None => Ok(Scalar::String(text.into())),
            }
        }
    }
}
