//! One address of RFC 5322, with or without a name. Each reader returns the text after what it has read.

pub(super) fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group_of_one(text)).and_then(comments).is_some_and(str::is_empty)
}

fn spaces(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn mailbox(text: &str) -> Option<&str> {
    bare_address(text).or_else(|| {
        let after_name = if spaces(text).starts_with('<') { spaces(text) } else { phrase(text)? };
        bare_address(after_name.strip_prefix('<')?)?.strip_prefix('>')
    })
}

/// As in `team: a@example.com;`.
fn group_of_one(text: &str) -> Option<&str> {
    comments(mailbox(phrase(text)?.strip_prefix(':')?)?)?.strip_prefix(';')
}

fn bare_address(text: &str) -> Option<&str> {
    let text = spaces(text);
    let after_local =
        if text.starts_with("\"\"") { None } else { quoted(text).or_else(|| dotted(text)) };
    let domain = spaces(after_local?.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(literal) => literal
            .split_once(']')
            .and_then(|(address, rest)| crate::ip::parse(address).map(|_| rest)),
        None => dotted(domain),
    }
}

fn phrase(text: &str) -> Option<&str> {
    let word = |text| quoted(text).or_else(|| atom(text).map(|(_, rest)| rest)).map(spaces);
    std::iter::successors(word(spaces(text)), |rest| word(rest)).last()
}

fn atom(text: &str) -> Option<(&str, &str)> {
    let ends = |character: char| character <= ' ' || "\x7f()<>[]:;@\\,\"".contains(character);
    Some(text.split_at(text.find(ends).unwrap_or(text.len()))).filter(|(atom, _)| !atom.is_empty())
}

fn dotted(text: &str) -> Option<&str> {
    atom(text).filter(|(atom, _)| !atom.split('.').any(str::is_empty)).map(|(_, rest)| rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut characters = text.strip_prefix('"')?.chars();
    loop {
        let character = match characters.next()? {
            '"' => return Some(characters.as_str()),
            '\\' => characters.next()?,
            character => character,
        };
        if character.is_ascii_control() && character != '\t' {
            return None;
        }
    }
}

/// Spaces and comments in parentheses, which can nest.
fn comments(text: &str) -> Option<&str> {
    let (mut characters, mut depth) = (text.chars(), 0usize);
    loop {
        let rest = characters.as_str();
        match (characters.next(), depth) {
            (Some('('), _) => depth += 1,
            (Some(' ' | '\t'), _) => {}
            (_, 0) => return Some(rest),
            (Some(')'), _) => depth -= 1,
            (Some('\\'), _) => _ = characters.next(),
            (Some(_), _) => {}
            (None, _) => return None,
        }
    }
}
