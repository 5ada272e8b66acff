//! The names and hardware addresses of hosts.

use super::codes::is_hex;

/// The server allows Unicode's letters and symbols. Outside ASCII we rule out only spaces, controls and digits.
fn is_host_character(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || "$+<=>^`|~".contains(character)
    } else {
        !(character.is_whitespace() || character.is_control() || character.is_numeric())
    }
}

pub(super) fn is_hostname(text: &str) -> bool {
    if text.len() > 255 || text.split('.').any(|label| label.len() > 63) {
        return false;
    }
    let Some((labels, last)) = text.rsplit_once('.') else {
        // A name of one label may have a dash only as its second character.
        let rest = text.strip_prefix(is_host_character);
        return rest.is_some_and(|rest| {
            rest.strip_prefix('-').unwrap_or(rest).chars().all(is_host_character)
        });
    };
    let is_label = |label: &str| {
        label.starts_with(is_host_character)
            && label.ends_with(is_host_character)
            && label.chars().all(|character| character == '-' || is_host_character(character))
    };
    labels.split('.').all(is_label)
        && last.chars().count() >= 2
        && last.chars().all(char::is_alphabetic)
}

/// Of 6, 8 or 20 bytes.
pub(super) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}
