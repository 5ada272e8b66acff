//! The server's log, on standard error.

use jitsonnet_launcher::process::print_to_stderr;

use crate::resource::Set;

const LONGEST_ENTRY: usize = 8 << 10;
/// A shorter word would match ordinary text. Such a secret is found only whole, and in quotes.
const SHORTEST_SECRET_WORD: usize = 4;
pub const REDACTED: &str = "[redacted]";

/// A proxy's own words can end up in an entry, so only its first line starts at the margin.
pub fn entry(text: impl AsRef<str>) {
    let mut out = String::new();
    for character in shortened(text.as_ref().trim_end()).chars() {
        match character {
            '\n' => out += "\n  ",
            _ if character.is_control() && character != '\t' => {
                out.extend(character.escape_default())
            }
            _ => out.push(character),
        }
    }
    print_to_stderr(&(out + "\n"));
}

pub fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_ENTRY)]
}

/// A proxy may quote the resources that it refuses, in an escaped form of its own. So every word of a
/// secret is sought, as it is and in base64, and so is each place where Envoy prints inline data.
pub fn without_secrets(reason: &str, refused: &Set) -> String {
    use base64::Engine;
    let mut text = shortened(reason).to_owned();
    let secrets = || refused.iter().flat_map(|resource| resource.secrets());
    if secrets().next().is_none() {
        return text;
    }
    for label in ["inline_string", "inline_bytes"] {
        text = without_quotations_after(&text, label);
    }
    for secret in secrets() {
        let plain = String::from_utf8_lossy(secret);
        let encoded = base64::engine::general_purpose::STANDARD.encode(secret);
        text = text.replace(&format!("\"{plain}\""), &format!("\"{REDACTED}\""));
        let words = plain.split(|c: char| !c.is_ascii_graphic() || matches!(c, '"' | '\'' | '\\'));
        for word in words.chain([&*encoded]).filter(|word| word.len() >= SHORTEST_SECRET_WORD) {
            if text.contains(word) {
                text = text.replace(word, "\0");
            }
        }
    }
    // What was cut short may end with the start of a secret.
    if reason.len() > LONGEST_ENTRY {
        text.truncate(text.rfind(char::is_whitespace).unwrap_or(0));
    }
    text.replace('\0', REDACTED)
}

fn without_quotations_after(text: &str, label: &str) -> String {
    let opening = format!("{label}: \"");
    let (mut out, mut rest) = (String::new(), text);
    while let Some((before, quoted)) = rest.split_once(&opening) {
        let mut is_escaped = false;
        let end = quoted.find(|character| {
            let is_end = character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            is_end
        });
        out.extend([before, &opening, "\0"]);
        rest = &quoted[end.unwrap_or(quoted.len())..];
    }
    out + rest
}
