//! Telling whether a line of source shows a Secret's value, as it may beside another object's field.

use jitsonnet_objects::{Json, decode_base64};
use jitsonnet_runtime::Place;
use rustc_hash::FxHashSet;

/// A password may be only a part of a value, so a line must not share this many bytes in a row with one.
const TELLING: usize = 6;

/// One whose `kind` is misspelt or missing may be a Secret too.
pub fn is_secret(object: Json) -> bool {
    let may_be = object.text_of("kind").is_none_or(|kind| kind.eq_ignore_ascii_case("Secret"));
    may_be || object.get("stringData").is_some()
}

/// The pieces of some lines that are in the value of a Secret too.
pub struct Secrets(FxHashSet<Vec<u8>>);

fn pieces(place: &Place) -> impl Iterator<Item = &[u8]> {
    // Indentation gives nothing away.
    let is_telling = |piece: &&[u8]| !piece.starts_with(b"  ") && !piece.ends_with(b"  ");
    (1..=TELLING).flat_map(|length| place.line().as_bytes().windows(length)).filter(is_telling)
}

impl Secrets {
    pub fn among<'a>(objects: impl Iterator<Item = Json<'a>>, places: &[Option<Place>]) -> Secrets {
        let in_lines: FxHashSet<_> = places.iter().flatten().flat_map(pieces).collect();
        let mut shared = FxHashSet::default();
        let mut add = |value: &[u8]| {
            let own = value.trim_ascii().windows(value.trim_ascii().len().clamp(1, TELLING));
            shared.extend(own.filter(|piece| in_lines.contains(piece)).map(Vec::from));
        };
        for secret in objects.filter(|&object| is_secret(object)) {
            let sections = ["data", "stringData"].into_iter().filter_map(|name| secret.get(name));
            for (_, value) in sections.flat_map(Json::members) {
                let text = value.as_text().unwrap_or_else(|| value.source().into());
                add(text.as_bytes());
                add(&decode_base64(&text).unwrap_or_default());
            }
        }
        Secrets(shared)
    }

    pub fn show_in(&self, place: &Place) -> bool {
        !self.0.is_empty() && pieces(place).any(|piece| self.0.contains(piece))
    }
}
