//! Checking JSON a token at a time. This defines what is valid, and finds the first fault.

use super::outline::{Extent, Outline};
use super::repeats::Repeats;
use super::tokens::{escape, next_special, scalar, skip_space};
use super::{Fault, Rules};

struct Validator<'a> {
    text: &'a str,
    rules: Rules,
    outline: Outline,
    repeats: Option<Repeats<'a>>,
}

impl Validator<'_> {
    /// From an opening quote to just past the closing one. Also says whether there was an escape.
    #[inline(always)]
    fn string(&self, mut at: usize) -> Result<(usize, bool), Fault> {
        let (text, mut has_escape) = (self.text.as_bytes(), false);
        at += 1;
        loop {
            at = next_special(text, at);
            match text.get(at) {
                Some(b'"') => return Ok((at + 1, has_escape)),
                Some(b'\\') => match escape(text, at) {
                    Some((None, _)) if self.rules == Rules::Import => {
                        return Err((at, "a lone surrogate"));
                    }
                    Some((_, length)) => (at, has_escape) = (at + length, true),
                    None => return Err((at, "an invalid escape")),
                },
                Some(_) => return Err((at, "a control character in a string")),
                None => return Err((at, "an unterminated string")),
            }
        }
    }

    /// From where a key should be to where its value should be.
    #[inline(always)]
    fn key(&mut self, at: usize) -> Result<usize, Fault> {
        let text = self.text.as_bytes();
        if text.get(at) != Some(&b'"') {
            return Err((at, "expected a quoted key"));
        }
        let (end, has_escape) = self.string(at)?;
        if let Some(repeats) = &mut self.repeats {
            repeats.add_key(at, end - 1, has_escape);
        }
        match skip_space(text, end) {
            colon if text.get(colon) == Some(&b':') => Ok(skip_space(text, colon + 1)),
            other => Err((other, "expected a colon")),
        }
    }

    fn run(&mut self) -> Result<(), Fault> {
        let text = self.text.as_bytes();
        let mut at = skip_space(text, 0);
        loop {
            at = match text.get(at) {
                Some(b'"') => self.string(at)?.0,
                Some(&opener @ (b'{' | b'[')) => {
                    self.outline.open(at, opener)?;
                    self.repeats.iter_mut().for_each(Repeats::open);
                    let inside = skip_space(text, at + 1);
                    if text.get(inside).copied() != self.outline.closer() {
                        at = if opener == b'{' { self.key(inside)? } else { inside };
                        continue;
                    }
                    inside
                }
                _ => scalar(self.text, at, self.rules)?,
            };
            // After a value: close containers until a comma asks for another.
            loop {
                at = skip_space(text, at);
                let Some(closer) = self.outline.closer() else {
                    return if at == text.len() {
                        Ok(())
                    } else {
                        Err((at, "text after the value"))
                    };
                };
                match text.get(at) {
                    Some(b',') => {
                        at = skip_space(text, at + 1);
                        at = if closer == b'}' { self.key(at)? } else { at };
                        break;
                    }
                    Some(&byte) if byte == closer => at += 1,
                    _ => return Err((at, "expected a comma or a closing bracket")),
                }
                let start = self.outline.close(at);
                if self.repeats.as_mut().is_some_and(|repeats| !repeats.close()) {
                    return Err((start, "a repeated key"));
                }
            }
        }
    }
}

pub(super) fn validate(text: &str, rules: Rules) -> Result<Vec<Extent>, Fault> {
    let repeats = (rules == Rules::Import).then(|| Repeats::new(text));
    let mut validator = Validator { text, rules, outline: Outline::new(rules), repeats };
    validator.run()?;
    Ok(validator.outline.into_extents())
}
