//! Characters as Go 1.26 sees them: by general category in Unicode 15.0, with one-to-one case
//! mappings. Rust's own methods use wider properties, a later Unicode and longer mappings.

use std::sync::OnceLock;

use regex_syntax::hir::{Class, ClassUnicodeRange, HirKind};

#[derive(Clone, Copy)]
pub enum Category {
    Letter,
    Upper,
    Number,
    Digit,
    Punctuation,
    Printable,
}

impl Category {
    pub fn has(self, character: char) -> bool {
        if !character.is_ascii() {
            let ranges = self.ranges();
            let at = ranges.partition_point(|range| range.end() < character);
            return ranges.get(at).is_some_and(|range| range.start() <= character);
        }
        match self {
            Category::Letter => character.is_ascii_alphabetic(),
            Category::Upper => character.is_ascii_uppercase(),
            Category::Number | Category::Digit => character.is_ascii_digit(),
            Category::Punctuation => "!\"#%&'()*,-./:;?@[\\]_{}".contains(character),
            Category::Printable => !character.is_ascii_control(),
        }
    }

    /// Every executable has the tables of `regex-syntax` already, for the native functions.
    fn ranges(self) -> &'static [ClassUnicodeRange] {
        const CLASSES: [&str; 6] = [r"\pL", r"\p{Lu}", r"\pN", r"\p{Nd}", r"\pP", r"[^\pC\pZ]"];
        static RANGES: [OnceLock<Vec<ClassUnicodeRange>>; 6] = [const { OnceLock::new() }; 6];
        RANGES[self as usize].get_or_init(|| {
            let pattern = format!(r"[{}&&\p{{age=15.0}}]", CLASSES[self as usize]);
            match regex_syntax::parse(&pattern).map(|parsed| parsed.into_kind()) {
                Ok(HirKind::Class(Class::Unicode(class))) => class.ranges().to_vec(),
                _ => Vec::new(),
            }
        })
    }
}

pub fn is_word(character: char) -> bool {
    character == '_' || Category::Letter.has(character) || Category::Digit.has(character)
}

pub fn lower(character: char) -> char {
    // Only `İ` has a longer mapping, and that starts with the short one.
    if_both_known(character, character.to_lowercase().next())
}

pub fn upper(character: char) -> char {
    let mut mapping = character.to_uppercase();
    let code = u32::from(character);
    let mapped = match code {
        // Greek letters with an iota below have a short mapping beside the long one.
        0x1F80..=0x1FAF => char::from_u32(code | 8),
        0x1FB3 | 0x1FC3 | 0x1FF3 => char::from_u32(code + 9),
        _ if mapping.len() == 1 => mapping.next(),
        _ => None,
    };
    if_both_known(character, mapped)
}

pub fn title(character: char) -> char {
    match character {
        '\u{1C4}'..='\u{1C6}' => '\u{1C5}',
        '\u{1C7}'..='\u{1C9}' => '\u{1C8}',
        '\u{1CA}'..='\u{1CC}' => '\u{1CB}',
        '\u{1F1}'..='\u{1F3}' => '\u{1F2}',
        // Georgian has capitals, but does not start words with them.
        '\u{10D0}'..='\u{10FF}' => character,
        _ => upper(character),
    }
}

fn if_both_known(original: char, mapped: Option<char>) -> char {
    let known = |character| Category::Printable.has(character);
    mapped.filter(|&mapped| known(original) && known(mapped)).unwrap_or(original)
}
