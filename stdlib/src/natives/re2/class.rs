//! Reads sets of characters: `[...]`, `\d` and its kin, `[:alpha:]` and `\p{...}`.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::scanner::{Fault, Scanner};
use super::unicode;

type AsciiTest = fn(&u8) -> bool;

pub fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn posix_class(name: &str) -> Option<AsciiTest> {
    Some(match name {
        "alnum" => u8::is_ascii_alphanumeric,
        "alpha" => u8::is_ascii_alphabetic,
        "ascii" => u8::is_ascii,
        "blank" => |byte| matches!(byte, b'\t' | b' '),
        "cntrl" => u8::is_ascii_control,
        "digit" => u8::is_ascii_digit,
        "graph" => u8::is_ascii_graphic,
        "lower" => u8::is_ascii_lowercase,
        "print" => |byte| matches!(byte, b' '..=b'~'),
        "punct" => u8::is_ascii_punctuation,
        "space" => |byte| matches!(byte, b'\t'..=b'\r' | b' '),
        "upper" => u8::is_ascii_uppercase,
        "word" => is_word,
        "xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}

fn ascii_set(test: AsciiTest) -> ClassUnicode {
    let members = (0..0x80).filter(test).map(char::from);
    ClassUnicode::new(members.map(|member| ClassUnicodeRange::new(member, member)))
}

/// The characters among these code points, which is all but the surrogates.
fn range(low: u32, high: u32) -> Option<ClassUnicodeRange> {
    let low = char::from_u32(low).unwrap_or('\u{E000}');
    let high = char::from_u32(high).unwrap_or('\u{D7FF}');
    (low <= high).then(|| ClassUnicodeRange::new(low, high))
}

/// Other cases come first, so that `(?i)[^k]` matches neither `k` nor `K`.
fn finish(mut set: ClassUnicode, ignores_case: bool, is_negated: bool) -> ClassUnicode {
    if ignores_case {
        unicode::add_other_cases(&mut set);
    }
    if is_negated {
        unicode::negate(&mut set);
    }
    set
}

pub fn single(code_point: u32, ignores_case: bool) -> ClassUnicode {
    finish(ClassUnicode::new(range(code_point, code_point)), ignores_case, false)
}

pub fn dot(matches_newline: bool) -> ClassUnicode {
    let excluded = (!matches_newline).then(|| ClassUnicodeRange::new('\n', '\n'));
    finish(ClassUnicode::new(excluded), false, true)
}

/// Reads `\d`, `\s`, `\w`, `\p...` or the capital that negates one, if that comes next.
pub fn escaped(scanner: &mut Scanner, ignores_case: bool) -> Result<Option<ClassUnicode>, Fault> {
    let start = scanner.offset();
    let &[b'\\', letter, ..] = scanner.rest.as_bytes() else { return Ok(None) };
    if !b"dDsSwWpP".contains(&letter) {
        return Ok(None);
    }
    scanner.rest = &scanner.rest[2..];
    let mut is_negated = letter.is_ascii_uppercase();
    let set = match letter.to_ascii_lowercase() {
        b'd' => ascii_set(u8::is_ascii_digit),
        b's' => ascii_set(u8::is_ascii_whitespace),
        b'w' => ascii_set(is_word),
        _ => {
            let set = if scanner.skip("{") {
                is_negated ^= scanner.skip("^");
                let name = scanner.take_until("}");
                unicode::property(name.ok_or_else(|| scanner.fault(start, "is not closed"))?)
            } else {
                scanner.take().and_then(|name| unicode::property(&name.to_string()))
            };
            set.ok_or_else(|| scanner.fault(start, "names no Unicode category or script"))?
        }
    };
    Ok(Some(finish(set, ignores_case, is_negated)))
}

/// Reads `[:name:]` or `[:^name:]`, if that comes next.
fn posix(scanner: &mut Scanner, ignores_case: bool) -> Result<Option<ClassUnicode>, Fault> {
    let start = scanner.offset();
    if scanner.last_posix_end.is_none_or(|end| end < start + 2) || !scanner.skip("[:") {
        return Ok(None);
    }
    let name = scanner.take_until(":]").unwrap_or_default();
    let test = posix_class(name.strip_prefix('^').unwrap_or(name))
        .ok_or_else(|| scanner.fault(start, "names no POSIX class"))?;
    Ok(Some(finish(ascii_set(test), ignores_case, name.starts_with('^'))))
}

/// Reads what follows a `[`. Classes do not nest, and `&&`, `--` and `~~` are plain characters.
pub fn bracketed(scanner: &mut Scanner, ignores_case: bool) -> Result<ClassUnicode, Fault> {
    let opening = scanner.offset() - 1;
    let code_point = |scanner: &mut Scanner| match scanner.take() {
        Some('\\') => scanner.escaped_code_point(),
        Some(character) => Ok(character.into()),
        None => Err(scanner.fault(opening, "is not closed")),
    };
    let is_negated = scanner.skip("^");
    let (mut ranges, mut named_sets) = (Vec::new(), ClassUnicode::empty());
    // The first member may be a `]`.
    loop {
        let start = scanner.offset();
        if let Some(set) = posix(scanner, ignores_case)? {
            named_sets.union(&set);
        } else if let Some(set) = escaped(scanner, ignores_case)? {
            named_sets.union(&set);
        } else {
            let low = code_point(scanner)?;
            let is_range = !scanner.rest.starts_with("-]") && scanner.skip("-");
            let high = if is_range { code_point(scanner)? } else { low };
            if high < low {
                return Err(scanner.fault(start, "is a range that runs backwards"));
            }
            ranges.extend(range(low, high));
        }
        if scanner.skip("]") {
            let mut set = finish(ClassUnicode::new(ranges), ignores_case, false);
            set.union(&named_sets);
            return Ok(finish(set, false, is_negated));
        }
    }
}
