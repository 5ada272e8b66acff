//! Telling whether a line of source shows a Secret's value, as it may beside another object's field.

use jitsonnet_objects::{Json, decode_base64};
use jitsonnet_runtime::Place;

/// A line may be cut, or a value escaped, so this many characters from either end give one away.
const TELLING: usize = 12;

pub fn is_secret(object: Json) -> bool {
    object.text_of("kind").is_some_and(|kind| kind.eq_ignore_ascii_case("Secret"))
}

/// Pieces of the values of some Secrets.
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn among<'a>(objects: impl Iterator<Item = Json<'a>>) -> Secrets {
        let mut secrets = Secrets(Vec::new());
        for secret in objects.filter(|&object| is_secret(object)) {
            let sections = ["data", "stringData"].into_iter().filter_map(|name| secret.get(name));
            for (_, value) in sections.flat_map(Json::members) {
                let text = value.as_text().unwrap_or_else(|| value.source().into());
                secrets.add(&text);
                secrets.add(&String::from_utf8_lossy(&decode_base64(&text).unwrap_or_default()));
            }
        }
        secrets
    }

    fn add(&mut self, value: &str) {
        // The short lines of a file are its punctuation.
        let shortest = if value.trim().contains('\n') { TELLING / 2 } else { 1 };
        for line in value.lines().map(str::trim).filter(|line| line.len() >= shortest) {
            self.0.push(line[..line.ceil_char_boundary(TELLING)].to_owned());
            self.0.push(
                line[line.floor_char_boundary(line.len().saturating_sub(TELLING))..].to_owned(),
            );
        }
    }

    pub fn show_in(&self, place: &Place) -> bool {
        self.0.iter().any(|piece| place.line().contains(piece))
    }
}
