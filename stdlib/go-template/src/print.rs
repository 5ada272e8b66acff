//! Writes one value as Go's `fmt` does.

use crate::limits::{self, Arena};
use crate::value::Value;
use crate::{Fallible, literal};

/// A directive of `printf`, such as `%-8.3s`.
#[derive(Clone, Copy, Default)]
pub struct Directive {
    pub verb: char,
    pub width: usize,
    pub precision: Option<usize>,
    pub left: bool,
    pub zero: bool,
    pub plus: bool,
    pub space: bool,
}

pub struct Printer<'a> {
    pub output: String,
    arena: &'a Arena,
}

impl<'a> Printer<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Printer { output: String::with_capacity(64), arena }
    }

    pub fn finish(self) -> Fallible<Value<'a>> {
        self.arena.text(&self.output)
    }

    #[inline(never)]
    pub fn push(&mut self, text: &str) -> Fallible<()> {
        limits::check_length(self.output.len() + text.len())?;
        self.arena.spend_bytes(text.len())?;
        self.output.push_str(text);
        Ok(())
    }

    /// As `%v`.
    pub fn plain(&mut self, value: Value<'a>) -> Fallible<()> {
        self.value(value, &Directive { verb: 'v', ..Directive::default() }, 0)
    }

    pub fn value(&mut self, value: Value<'a>, directive: &Directive, depth: usize) -> Fallible<()> {
        match (value, directive.verb) {
            (Value::Whole(_), _) => {
                Err("jitsonnet cannot print the whole object; use fields such as `.kind`".into())
            }
            (Value::Missing | Value::Null, 'T') => self.padded("", "<nil>", directive),
            (_, 'T') => self.padded("", truncated(value.type_name(), directive), directive),
            (Value::Missing | Value::Null, _) if depth > 0 => self.push("<nil>"),
            (Value::Missing | Value::Null, 'v') => self.padded("", "<nil>", directive),
            (Value::Missing | Value::Null, verb) => self.push(&format!("%!{verb}(<nil>)")),
            (Value::Boolean(boolean), 'v' | 't') => {
                self.padded("", if boolean { "true" } else { "false" }, directive)
            }
            (Value::Integer(integer), 'v' | 'd' | 'b' | 'o' | 'x' | 'X') => {
                self.integer(integer, directive)
            }
            (Value::Integer(code), 'c' | 'q') => {
                let character = u32::try_from(code).ok().and_then(char::from_u32);
                let mut text = character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
                if directive.verb == 'q' {
                    text = literal::quote(&text, '\'', directive.plus);
                }
                self.padded("", &text, directive)
            }
            (Value::Float(float), 'v' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G') => {
                let digits = float_digits(float.abs(), directive);
                self.padded(sign(float.is_sign_negative(), directive), &digits, directive)
            }
            (Value::Integer(_), verb @ ('O' | 'U'))
            | (Value::Float(_), verb @ ('b' | 'x' | 'X')) => {
                Err(format!("jitsonnet lacks `%{verb}` for {}", value.type_name()))
            }
            (Value::Text(text), 'v' | 's') => {
                self.padded("", truncated(text, directive), directive)
            }
            (Value::Text(text), 'q') => {
                let quoted = literal::quote(truncated(text, directive), '"', directive.plus);
                self.padded("", &quoted, directive)
            }
            (Value::Text(text), 'x' | 'X') => {
                let bytes = &text.as_bytes()[..directive.precision.unwrap_or(!0).min(text.len())];
                self.padded("", &hexadecimal(bytes, directive), directive)
            }
            _ if value.is_list() => {
                self.push("[")?;
                for (index, &item) in value.items(self.arena)?.iter().enumerate() {
                    self.push(if index > 0 { " " } else { "" })?;
                    self.value(item, directive, limits::deeper(depth)?)?;
                }
                self.push("]")
            }
            _ if value.is_map() => {
                self.push("map[")?;
                for (index, &(key, item)) in value.entries(self.arena)?.iter().enumerate() {
                    self.push(if index > 0 { " " } else { "" })?;
                    self.value(Value::Text(key), directive, depth)?;
                    self.push(":")?;
                    self.value(item, directive, limits::deeper(depth)?)?;
                }
                self.push("]")
            }
            (_, verb) => {
                self.push(&format!("%!{verb}({}=", value.type_name()))?;
                self.value(value, &Directive { verb: 'v', ..*directive }, depth)?;
                self.push(")")
            }
        }
    }

    fn integer(&mut self, integer: i64, directive: &Directive) -> Fallible<()> {
        let magnitude = integer.unsigned_abs();
        let digits = match directive.verb {
            _ if integer == 0 && directive.precision == Some(0) => {
                return self.padded("", "", &Directive { zero: false, ..*directive });
            }
            'b' => format!("{magnitude:b}"),
            'o' => format!("{magnitude:o}"),
            'x' => format!("{magnitude:x}"),
            'X' => format!("{magnitude:X}"),
            _ => format!("{magnitude}"),
        };
        let digits = format!("{digits:0>0$}", directive.precision.unwrap_or(0));
        let zero = directive.zero && directive.precision.is_none();
        self.padded(sign(integer < 0, directive), &digits, &Directive { zero, ..*directive })
    }

    fn padded(&mut self, sign: &str, text: &str, directive: &Directive) -> Fallible<()> {
        let fill = if directive.zero && !directive.left { "0" } else { " " };
        let length = sign.len() + text.chars().take(directive.width).count();
        let padding = &*fill.repeat(directive.width.saturating_sub(length));
        let parts = match fill {
            "0" => [sign, padding, text],
            _ if directive.left => [sign, text, padding],
            _ => [padding, sign, text],
        };
        parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| self.push(part))
    }
}

fn sign(negative: bool, directive: &Directive) -> &'static str {
    match directive {
        _ if negative => "-",
        Directive { plus: true, .. } => "+",
        Directive { space: true, .. } => " ",
        _ => "",
    }
}

fn truncated<'a>(text: &'a str, directive: &Directive) -> &'a str {
    let end = directive.precision.and_then(|precision| text.char_indices().nth(precision));
    end.map_or(text, |(end, _)| &text[..end])
}

pub fn hexadecimal(bytes: &[u8], directive: &Directive) -> String {
    let mut digits = String::new();
    for byte in bytes {
        let separator = if directive.space && !digits.is_empty() { " " } else { "" };
        digits += &format!("{separator}{byte:02x}");
    }
    in_case_of_verb(digits, directive)
}

fn in_case_of_verb(mut digits: String, directive: &Directive) -> String {
    if directive.verb.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    digits
}

/// Between two shortest forms that are equally near, Rust takes the greater and Go the even one.
fn shortest(float: f64) -> String {
    let greater = format!("{float:e}");
    let decimals = greater.find('e').unwrap_or(0).saturating_sub(2);
    let even = format!("{float:.decimals$e}");
    if even.parse() == Ok(float) { even } else { greater }
}

fn float_digits(float: f64, directive: &Directive) -> String {
    let verb = directive.verb.to_ascii_lowercase();
    let scientific = match (verb, directive.precision) {
        ('f', precision) => return format!("{float:.*}", precision.unwrap_or(6)),
        ('e', precision) => format!("{float:.*e}", precision.unwrap_or(6)),
        (_, Some(precision)) => format!("{float:.*e}", precision.saturating_sub(1)),
        (_, None) => shortest(float),
    };
    let (mut mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: isize = exponent.parse().unwrap_or(0);
    if verb != 'e' {
        if mantissa.contains('.') {
            mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
        }
        if (-4..directive.precision.unwrap_or(6).max(1) as isize).contains(&exponent) {
            let decimals = mantissa.len().saturating_sub(2).saturating_add_signed(-exponent);
            return format!("{float:.decimals$}");
        }
    }
    in_case_of_verb(format!("{mantissa}e{exponent:+03}"), directive)
}
