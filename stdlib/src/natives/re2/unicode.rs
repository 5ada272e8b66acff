//! Unicode's categories, scripts and case folding, cut back to version 15.0, which Go 1.26 has.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// Go does not know scripts by their four-letter codes, so these are its only names of that length.
const FOUR_LETTER_SCRIPTS: [&str; 9] =
    ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];

static ASSIGNED: LazyLock<ClassUnicode> = LazyLock::new(|| built_in(r"\p{Age=15.0}"));

/// Holds every character that has another case. The last three gained theirs in Unicode 15.1.
static CASED: LazyLock<ClassUnicode> = LazyLock::new(|| {
    assigned_part(built_in(r"[\p{LC}\p{Nl}\u0345\u24B6-\u24E9--\u1FD3\u1FE3\uFB05\uFB06]"))
});

static LETTERS_AND_DIGITS: LazyLock<ClassUnicode> =
    LazyLock::new(|| assigned_part(built_in(r"[\pL\p{Nd}]")));

/// `regex_syntax` offers its tables only through its parser.
fn look_up(class: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(class).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(set)) => Some(set),
        HirKind::Literal(only) => {
            let only = str::from_utf8(&only.0).ok()?.chars().next()?;
            Some(ClassUnicode::new([ClassUnicodeRange::new(only, only)]))
        }
        _ => None,
    }
}

fn built_in(class: &str) -> ClassUnicode {
    look_up(class).expect("the crate's features include these tables")
}

fn assigned_part(mut set: ClassUnicode) -> ClassUnicode {
    set.intersect(&ASSIGNED);
    set
}

/// The set that `\p{name}` stands for. Case, spaces, `_` and `-` in the name do not count.
pub fn property(name: &str) -> Option<ClassUnicode> {
    let name = name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    // The crate would ignore other characters, and a leading "is".
    if name.starts_with("is") || !name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    if matches!(&*name, "cs" | "surrogate") {
        return Some(ClassUnicode::empty());
    }
    if let Some(mut category) = look_up(&format!(r"\p{{gc={name}}}")) {
        // `char::MAX` is never assigned, so a category that holds it takes the newer characters too.
        if contains(&category, char::MAX) {
            let mut unassigned = ASSIGNED.clone();
            negate(&mut unassigned);
            category.union(&unassigned);
            return Some(category);
        }
        return Some(assigned_part(category));
    }
    let script = assigned_part(look_up(&format!(r"\p{{sc={name}}}"))?);
    let is_code = name.len() == 4 && !FOUR_LETTER_SCRIPTS.contains(&&*name);
    (!is_code && !script.ranges().is_empty()).then_some(script)
}

pub fn add_other_cases(set: &mut ClassUnicode) {
    if set.is_ascii() {
        return set.case_fold_simple();
    }
    let mut cased = CASED.clone();
    cased.intersect(set);
    cased.case_fold_simple();
    cased.intersect(&CASED);
    set.union(&cased);
}

pub fn negate(set: &mut ClassUnicode) {
    // Otherwise the surrogates between these two would count as a gap, and bring both back.
    let (before, after) = ('\u{D7FF}', '\u{E000}');
    if contains(set, before) && contains(set, after) {
        set.push(ClassUnicodeRange::new(before, after));
    }
    set.negate();
}

pub fn contains(set: &ClassUnicode, character: char) -> bool {
    let ranges = set.ranges();
    let candidate = ranges.partition_point(|range| range.end() < character);
    ranges.get(candidate).is_some_and(|range| range.start() <= character)
}

pub fn is_letter_or_digit(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric()
    } else {
        contains(&LETTERS_AND_DIGITS, character)
    }
}
