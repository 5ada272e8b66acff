//! Changes of case. The oddities are those of xstrings 1.5.0, which sprig calls. They must stay,
//! because `snakecase` makes the keys by which programs refer to Helm's results.

use super::{Function, function};
use crate::unicode::{self, Category};

pub const FUNCTIONS: &[Function] = &[
    function("lower", "s", |call| call.arena.text(&mapped(call.text(0), &mut unicode::lower))),
    function("upper", "s", |call| call.arena.text(&mapped(call.text(0), &mut unicode::upper))),
    function("title", "s", |call| call.arena.text(&title(call.text(0)))),
    function("snakecase", "s", |call| call.arena.text(&separated(call.text(0), '_'))),
    function("kebabcase", "s", |call| call.arena.text(&separated(call.text(0), '-'))),
    function("camelcase", "s", |call| call.arena.text(&camel(call.text(0)))),
];

#[inline(never)]
fn mapped(text: &str, change: &mut dyn FnMut(char) -> char) -> String {
    text.chars().map(change).collect()
}

fn title(text: &str) -> String {
    let mut in_word = false;
    mapped(text, &mut |character| {
        let changed = if in_word { character } else { unicode::title(character) };
        in_word =
            unicode::is_word(character) || !(character.is_ascii() || character.is_whitespace());
        changed
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Gap,
    Punctuation,
    Capital,
    Small,
    Number,
    Other,
}

fn is_gap(character: char) -> bool {
    matches!(character, '-' | '_') || character.is_whitespace()
}

fn kind(character: char) -> Kind {
    match character {
        '\u{3400}'..='\u{4D85}' | '\u{4E00}'..='\u{9FCC}' | '\u{20000}'..='\u{2B81D}' => {
            Kind::Other
        }
        _ if Category::Upper.has(character) => Kind::Capital,
        _ if Category::Letter.has(character) => Kind::Small,
        _ if is_gap(character) => Kind::Gap,
        _ if Category::Number.has(character) => Kind::Number,
        _ if Category::Punctuation.has(character) => Kind::Punctuation,
        _ => Kind::Other,
    }
}

/// Decides for each character, from its neighbours, whether a separator goes before it.
fn separated(text: &str, separator: char) -> String {
    // U+FFFD has no kind, and sticks to the character after it.
    const IGNORED: char = char::REPLACEMENT_CHARACTER;
    let mut output = String::with_capacity(text.len() + 8);
    let (mut previous, mut word_has_number, mut boundary) = (Kind::Gap, false, 0);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let current = match character {
            IGNORED => {
                output.push(character);
                continue;
            }
            '-' | '_' if previous == Kind::Punctuation => Kind::Punctuation,
            _ => kind(character),
        };
        let mut ahead = characters.clone().filter(|&next| next != IGNORED).map(kind);
        let starts_word = match (previous, current) {
            (Kind::Gap | Kind::Punctuation, _) | (_, Kind::Gap | Kind::Punctuation) => false,
            // The last capital of `CSIDriver` belongs to the second word.
            (Kind::Capital, Kind::Capital) => ahead.next() == Some(Kind::Small),
            (_, Kind::Capital) => true,
            (_, Kind::Small) => previous == Kind::Other,
            (_, Kind::Other) => previous != Kind::Other,
            // A number joins the small letters after it, as in `k_8s`, or else the word before.
            (_, Kind::Number) => {
                !word_has_number && ahead.find(|&next| next != Kind::Number) == Some(Kind::Small)
            }
        };
        if starts_word {
            output.insert(boundary, separator);
        }
        output.push(match current {
            Kind::Gap => separator,
            Kind::Capital => unicode::lower(character),
            _ => character,
        });
        word_has_number = current == Kind::Number || (word_has_number && current == Kind::Small);
        (previous, boundary) = (current, output.len());
    }
    output
}

fn camel(text: &str) -> String {
    let words = text.trim_start_matches(is_gap);
    let mut output = text[..text.len() - words.len()].to_string();
    if words.is_empty() {
        // With nothing but gaps, the last one comes out twice.
        output.extend(text.chars().next_back());
    }
    let (mut starts_word, mut in_capitals) = (true, false);
    for (index, character) in words.char_indices() {
        let is_capital = Category::Upper.has(character);
        in_capitals = is_capital && (starts_word || in_capitals);
        if starts_word && !is_gap(character) {
            // The word takes the place of one gap before it.
            if index > 0 {
                output.pop();
            }
            output.push(unicode::upper(character));
        } else {
            output.push(if in_capitals { unicode::lower(character) } else { character });
        }
        starts_word = is_gap(character);
    }
    output
}
