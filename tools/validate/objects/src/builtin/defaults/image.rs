//! The pull policy that an image's reference implies.

/// An image is pulled every time if its tag is `latest`, or if it has neither tag nor digest.
pub fn pull_policy(image: &str) -> &'static str {
    let (tagged, digest) = image.split_once('@').map_or((image, None), |(a, b)| (a, Some(b)));
    let (name, tag) = match tagged.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (tagged, None),
    };
    let is_latest = tag.map_or(digest.is_none(), |tag| tag == "latest");
    // A reference that cannot be parsed has no tag at all.
    let is_valid = || is_name(name) && digest.is_none_or(is_digest) && !is_hex(image, 64);
    if is_latest && is_valid() { "Always" } else { "IfNotPresent" }
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .iter()
        .any(|(prefix, length)| digest.strip_prefix(prefix).is_some_and(|it| is_hex(it, *length)))
}

fn is_name(name: &str) -> bool {
    let path = name.split_once('/').filter(|(host, _)| is_host(host)).map_or(name, |it| it.1);
    // The server puts `library/` before a name of one part.
    let longest = if name.contains('/') { 255 } else { 255 - "library/".len() };
    path.len() <= longest && path.split('/').all(is_path_part)
}

fn is_host(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |it| it.0);
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    host.split('.').all(is_label) || host.starts_with('[') && host.ends_with(']')
}

fn is_path_part(part: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let is_separator =
        |text: &str| matches!(text, "." | "_" | "__") || text.bytes().all(|byte| byte == b'-');
    part.starts_with(is_letter)
        && part.ends_with(is_letter)
        && part.split(is_letter).all(is_separator)
}
