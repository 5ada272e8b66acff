//! Names of objects, and the keys and values of labels. Each error is a reason that can follow the name.

type Verdict = Result<(), &'static str>;

fn require(condition: bool, reason: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(reason) }
}

fn is_lower_alphanumeric(byte: &u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Whether `text` starts and ends with a letter, and has only letters and `punctuation` between.
fn is_word(text: &str, is_letter: fn(&u8) -> bool, punctuation: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(is_letter)
        && bytes.last().is_some_and(is_letter)
        && bytes.iter().all(|byte| is_letter(byte) || punctuation.contains(byte))
}

pub fn dns1123_label(name: &str) -> Verdict {
    require(name.len() <= 63, "must have at most 63 characters")?;
    require(
        is_word(name, is_lower_alphanumeric, b"-"),
        "must have only lowercase letters, digits and '-', and start and end with a letter or digit",
    )
}

pub fn dns1123_subdomain(name: &str) -> Verdict {
    require(name.len() <= 253, "must have at most 253 characters")?;
    require(
        name.split('.').all(|part| is_word(part, is_lower_alphanumeric, b"-")),
        "must have only lowercase letters, digits, '-' and '.', with a letter or digit at each end and around each '.'",
    )
}

pub fn dns1035_label(name: &str) -> Verdict {
    dns1123_label(name)?;
    require(
        name.starts_with(|first: char| first.is_ascii_lowercase()),
        "must start with a lowercase letter",
    )
}

/// The key of a label or an annotation, such as `example.com/tier`.
pub fn qualified_name(name: &str) -> Verdict {
    let (prefix, name) =
        name.split_once('/').map_or((None, name), |(prefix, name)| (Some(prefix), name));
    require(!name.contains('/'), "must have at most one '/'")?;
    require(
        prefix.is_none_or(|prefix| dns1123_subdomain(prefix).is_ok()),
        "must have a lowercase domain name of at most 253 characters before its '/'",
    )?;
    require(!name.is_empty(), "must have a name")?;
    require(
        name.len() <= 63,
        "must have at most 63 characters, apart from a prefix that ends in '/'",
    )?;
    label_value(name)
}

pub fn label_value(value: &str) -> Verdict {
    require(value.len() <= 63, "must have at most 63 characters")?;
    require(
        value.is_empty() || is_word(value, u8::is_ascii_alphanumeric, b"-_."),
        "must have only letters, digits, '-', '_' and '.', and start and end with a letter or digit",
    )
}

/// A `generateName` may end in a dash. The server puts one letter for the dash and the byte before it.
fn as_prefix(prefix: &str, check: fn(&str) -> Verdict) -> Verdict {
    match prefix.strip_suffix('-').and_then(|stem| stem.get(..stem.len().checked_sub(1)?)) {
        Some(kept) => check(&format!("{kept}a")),
        None => check(prefix),
    }
}

pub fn dns1123_label_prefix(prefix: &str) -> Verdict {
    as_prefix(prefix, dns1123_label)
}

pub fn dns1123_subdomain_prefix(prefix: &str) -> Verdict {
    as_prefix(prefix, dns1123_subdomain)
}

pub fn dns1035_label_prefix(prefix: &str) -> Verdict {
    as_prefix(prefix, dns1035_label)
}
