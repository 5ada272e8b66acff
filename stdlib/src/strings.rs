//! Cutting, searching and changing strings.

use jitsonnet_runtime::{Array, Eval, Frame, List, Str, Value, ops};
use memchr::memmem;

use crate::arrays::{append, contains, indexed};
use crate::declare::{Label, Sequence, builtins};
use crate::general::length_of;
use crate::plain::PlainVec;

builtins! {
    "asciiLower"("str") => ascii_lower,
    "asciiUpper"("str") => ascii_upper,
    "char"("n") => |cx: &Frame<'v>, n: f64| Str::from_char(cx, ops::character(cx, n)?),
    "codepoint"("str") => codepoint,
    "endsWith"("a", "b") => ends_with,
    "equalsIgnoreCase"("str1", "str2") => equals_ignoring_case,
    "findSubstr"("pat", "str") => find_substring,
    "format"("str", "vals") => ops::format,
    "isEmpty"("str") => |string: Str| string.is_empty(),
    "lstripChars"("str", "chars") => strip_start,
    "rstripChars"("str", "chars") => strip_end,
    "split"("str", "c") => split,
    "splitLimit"("str", "c", "maxsplits") => split_limit,
    "splitLimitR"("str", "c", "maxsplits") => split_limit_from_end,
    "startsWith"("a", "b") => starts_with,
    "strReplace"("str", "from", "to") => replace,
    "stringChars"("str") => characters,
    "stripChars"("str", "chars") => strip_both,
    "substr"("str", "from", "len") => substring,
    "trim"("str") => trim,
}

fn characters<'v>(cx: &Frame<'v>, string: Value<'v>) -> Eval<Array<'v>> {
    indexed(cx, string, Label("stringChars", "str"))
}

fn only_character(string: Str) -> Option<char> {
    string.chars().next().filter(|_| string.char_count() == 1)
}

fn codepoint<'v>(cx: &Frame<'v>, string: Str<'v>) -> Eval<usize> {
    only_character(string).map(|character| character as usize).ok_or_else(|| {
        let complaint = format!("must be one character, got {}", string.char_count());
        Label("codepoint", "str").error(cx, &complaint)
    })
}

fn substring<'v>(cx: &Frame<'v>, string: Str<'v>, from: f64, length: i32) -> Eval<Str<'v>> {
    let demand = "be a whole number that is not negative";
    if from < 0.0 || from.fract() != 0.0 {
        return Err(Label("substr", "from").must(cx, demand, cx.number(from)?));
    }
    let Ok(length) = usize::try_from(length) else {
        return Err(Label("substr", "len").must(cx, demand, i64::from(length).into()));
    };
    let start = (from as usize).min(string.char_count());
    string.char_slice(cx, start..(start + length).min(string.char_count()))
}

fn starts_with<'v>(cx: &Frame<'v>, whole: Value<'v>, part: Value<'v>) -> Eval<bool> {
    has_affix(cx, whole, part, "startsWith", |whole, part| whole.starts_with(part))
}

fn ends_with<'v>(cx: &Frame<'v>, whole: Value<'v>, part: Value<'v>) -> Eval<bool> {
    has_affix(cx, whole, part, "endsWith", |whole, part| whole.ends_with(part))
}

#[inline(always)]
fn has_affix<'v>(
    cx: &Frame<'v>,
    whole: Value<'v>,
    part: Value<'v>,
    name: &'static str,
    test: impl Fn(&str, &str) -> bool,
) -> Eval<bool> {
    if let Some((whole, part)) = whole.as_string().zip(part.as_string()) {
        return Ok(test(&whole, &part));
    }
    // go-jsonnet compares lengths before it looks at types.
    let length = |value, parameter| length_of(cx, value, Label(name, parameter), "be a string");
    if length(whole, "a")? >= length(part, "b")? {
        Label(name, "a").check::<Str>(cx, whole)?;
    }
    Ok(false)
}

/// Matches may overlap.
fn find_substring<'v>(cx: &Frame<'v>, pattern: Str<'v>, string: Str<'v>) -> Eval<Array<'v>> {
    let mut found = List::new();
    let Some(first) = pattern.chars().next() else {
        return Array::from_list(cx, found);
    };
    let (text, wanted) = (string.text(), pattern.as_bytes());
    let finder = memmem::Finder::new(wanted);
    let (mut from, mut counted, mut position) = (0, 0, 0);
    while let Some(distance) = finder.find(&text.as_bytes()[from..]) {
        let bytes = from + distance - counted;
        let chars =
            if string.is_ascii() { bytes } else { text[counted..][..bytes].chars().count() };
        // After two matches that overlap, each repeat of the text between them makes one more.
        let period =
            (!found.is_empty() && bytes < wanted.len()).then(|| &wanted[wanted.len() - bytes..]);
        loop {
            (counted, position) = (counted + bytes, position + chars);
            found.push(cx, position.into())?;
            if !period
                .is_some_and(|period| text.as_bytes()[counted + wanted.len()..].starts_with(period))
            {
                break;
            }
        }
        from = counted + first.len_utf8();
    }
    Array::from_list(cx, found)
}

fn not_empty<'v>(cx: &Frame<'v>, pattern: Str<'v>, label: Label) -> Eval<&'v [u8]> {
    if pattern.is_empty() {
        return Err(label.error(cx, "must not be empty"));
    }
    Ok(pattern.text().as_bytes())
}

fn most_splits(cx: &Frame, limit: i32, label: Label) -> Eval<usize> {
    match limit {
        ..-1 => Err(label.must(cx, "be -1 or more", i64::from(limit).into())),
        -1 => Ok(usize::MAX),
        0.. => Ok(limit as usize),
    }
}

fn split<'v>(cx: &Frame<'v>, string: Str<'v>, separator: Str<'v>) -> Eval<Array<'v>> {
    let separator = not_empty(cx, separator, Label("split", "c"))?;
    cut(cx, string, separator.len(), memmem::find_iter(string.as_bytes(), separator))
}

fn split_limit<'v>(
    cx: &Frame<'v>,
    string: Str<'v>,
    separator: Str<'v>,
    limit: i32,
) -> Eval<Array<'v>> {
    let limit = most_splits(cx, limit, Label("splitLimit", "maxsplits"))?;
    let separator = not_empty(cx, separator, Label("splitLimit", "c"))?;
    cut(cx, string, separator.len(), memmem::find_iter(string.as_bytes(), separator).take(limit))
}

fn split_limit_from_end<'v>(
    cx: &Frame<'v>,
    string: Str<'v>,
    separator: Str<'v>,
    limit: i32,
) -> Eval<Array<'v>> {
    let limit = most_splits(cx, limit, Label("splitLimitR", "maxsplits"))?;
    let separator = not_empty(cx, separator, Label("splitLimitR", "c"))?;
    let offsets: PlainVec<usize> =
        memmem::rfind_iter(string.as_bytes(), separator).take(limit).collect();
    cut(cx, string, separator.len(), offsets.into_iter().rev())
}

/// The parts between gaps of `width` bytes at ascending `offsets`.
fn cut<'v>(
    cx: &Frame<'v>,
    string: Str<'v>,
    width: usize,
    offsets: impl Iterator<Item = usize>,
) -> Eval<Array<'v>> {
    let mut parts = List::with_capacity(cx, 4)?;
    let mut start = 0;
    for end in offsets.chain([string.len()]) {
        parts.push(cx, string.byte_slice(cx, start..end)?.into())?;
        start = end + width;
    }
    Array::from_list(cx, parts)
}

fn replace<'v>(cx: &Frame<'v>, string: Str<'v>, from: Str<'v>, to: Str<'v>) -> Eval<Str<'v>> {
    replace_all(cx, string, not_empty(cx, from, Label("strReplace", "from"))?, &to)
}

/// `from` is text, and not empty.
pub fn replace_all<'v>(cx: &Frame<'v>, string: Str<'v>, from: &[u8], to: &str) -> Eval<Str<'v>> {
    let mut offsets = memmem::find_iter(string.as_bytes(), from).peekable();
    if offsets.peek().is_none() {
        return Ok(string);
    }
    cx.build_string(|out| {
        let mut start = 0;
        for offset in offsets {
            out.push_str(&string[start..offset]);
            append(cx, out, to)?;
            start = offset + from.len();
        }
        append(cx, out, &string[start..])
    })
}

fn trim<'v>(cx: &Frame<'v>, string: Str<'v>) -> Eval<Str<'v>> {
    let start = string.len() - string.trim_start().len();
    string.byte_slice(cx, start..string.trim_end().len().max(start))
}

/// How many bytes at the start of `characters` are among `unwanted`.
fn run_length<'v>(
    cx: &Frame<'v>,
    characters: impl Iterator<Item = char>,
    unwanted: Value<'v>,
    label: Label,
) -> Eval<usize> {
    let (mut bytes, mut found) = (0, [None; 32]);
    for character in characters {
        let is_unwanted = found[character as usize % 32].replace(character) == Some(character)
            || match label.check(cx, unwanted)? {
                Sequence::String(set) => set.contains(character),
                Sequence::Array(set) => contains(cx, set, Str::from_char(cx, character)?.into())?,
            };
        if !is_unwanted {
            break;
        }
        bytes += character.len_utf8();
    }
    Ok(bytes)
}

fn strip_start<'v>(cx: &Frame<'v>, string: Str<'v>, unwanted: Value<'v>) -> Eval<Str<'v>> {
    let start = run_length(cx, string.chars(), unwanted, Label("lstripChars", "chars"))?;
    string.byte_slice(cx, start..string.len())
}

fn strip_end<'v>(cx: &Frame<'v>, string: Str<'v>, unwanted: Value<'v>) -> Eval<Str<'v>> {
    let end = run_length(cx, string.chars().rev(), unwanted, Label("rstripChars", "chars"))?;
    string.byte_slice(cx, 0..string.len() - end)
}

fn strip_both<'v>(cx: &Frame<'v>, string: Str<'v>, unwanted: Value<'v>) -> Eval<Str<'v>> {
    let label = Label("stripChars", "chars");
    let start = run_length(cx, string.chars(), unwanted, label)?;
    let end = run_length(cx, string[start..].chars().rev(), unwanted, label)?;
    string.byte_slice(cx, start..string.len() - end)
}

fn ascii_lower<'v>(cx: &Frame<'v>, string: Value<'v>) -> Eval<Str<'v>> {
    change_case(cx, string, Label("asciiLower", "str"), str::make_ascii_lowercase)
}

fn ascii_upper<'v>(cx: &Frame<'v>, string: Value<'v>) -> Eval<Str<'v>> {
    change_case(cx, string, Label("asciiUpper", "str"), str::make_ascii_uppercase)
}

/// An array of characters serves as a string.
fn change_case<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    label: Label,
    change: fn(&mut str),
) -> Eval<Str<'v>> {
    cx.build_string(|out| {
        if let Some(string) = value.as_string() {
            out.push_str(&string);
        } else if length_of(cx, value, label, "be a string")? != 0 {
            let wrong = || label.must(cx, "be a string", value);
            for element in value.as_array().ok_or_else(wrong)?.elements() {
                out.push(
                    element.force(cx)?.as_string().and_then(only_character).ok_or_else(wrong)?,
                );
            }
        }
        change(out);
        Ok(())
    })
}

fn equals_ignoring_case<'v>(left: Str<'v>, right: Str<'v>) -> bool {
    if left.char_count() != right.char_count() {
        return false;
    }
    if left == right || left.eq_ignore_ascii_case(&right) {
        return true;
    }
    if left.is_ascii() && right.is_ascii() {
        return false;
    }
    // Folding searches Unicode's tables, and a text uses the same few letters again and again.
    let mut alike = [('\0', '\0'); 64];
    left.chars().zip(right.chars()).all(|pair @ (a, b)| {
        a == b
            || std::mem::replace(&mut alike[a as usize % 64], pair) == pair
            || fold_case(a) == fold_case(b)
    })
}

/// Unicode's simple case folding, in which one character never becomes several.
fn fold_case(character: char) -> char {
    fn single(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
        if mapped.len() == 1 { mapped.next() } else { None }
    }
    // The dotless i has `I` for its capital, but does not fold to `i`.
    if character == 'ı' {
        return character;
    }
    let upper = single(character.to_uppercase()).unwrap_or(character);
    single(upper.to_lowercase()).unwrap_or(upper)
}
