//! How Make and Ninja read a path. They agree on little, and neither can read every name.

use std::fs;
use std::path::Path;

use clap::ValueEnum;
use clap::builder::PossibleValue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Make,
    Ninja,
    /// Only what the two read alike.
    Both,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        &[Format::Make, Format::Ninja, Format::Both]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Format::Make => "make",
            Format::Ninja => "ninja",
            Format::Both => "both",
        }))
    }
}

/// Where in a rule a path stands, since Make reads each place differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Target,
    Prerequisite,
    Wildcard,
}

impl Format {
    /// That of the nearest build tool among the processes above this one. The environment cannot
    /// tell, because Ninja sets no variable and passes on those of a Make that started it.
    pub fn of_caller() -> Format {
        const MOST_ANCESTORS: usize = 32;
        let mut process = std::os::unix::process::parent_id();
        for _ in 0..MOST_ANCESTORS {
            let Some((name, parent)) = name_and_parent(process) else { break };
            match name.as_str() {
                "make" | "gmake" => return Format::Make,
                "ninja" | "ninja-build" => return Format::Ninja,
                _ => process = parent,
            }
        }
        Format::Both
    }

    /// The error says which tool would misread which part of the path.
    pub fn escape(self, path: &Path, position: Position) -> Result<String, String> {
        let path = path.to_str().ok_or("it is not UTF-8")?;
        let misread = |tool| move |part| format!("{tool} would misread {part}");
        let make = || for_make(path, position).map_err(misread("Make"));
        let ninja = || for_ninja(path).map_err(misread("Ninja"));
        match self {
            Format::Make => make(),
            Format::Ninja => ninja(),
            Format::Both => match (make()?, ninja()?) {
                (make, ninja) if make == ninja => Ok(make),
                _ => Err("Make and Ninja need it written differently, so choose one with \
                          --depfile-format"
                    .to_owned()),
            },
        }
    }
}

fn name_and_parent(process: u32) -> Option<(String, u32)> {
    let status = fs::read(format!("/proc/{process}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let field = |label| status.lines().find_map(|line| line.strip_prefix(label)).map(str::trim);
    Some((field("Name:")?.to_owned(), field("PPid:")?.parse().ok()?))
}

fn for_make(path: &str, position: Position) -> Result<String, String> {
    // Make drops a leading `./` before it looks at a name.
    let name = Path::new(path).strip_prefix(".").ok().and_then(Path::to_str).unwrap_or(path);
    let is_special_target = name.strip_prefix('.').is_some_and(|word| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    if is_special_target {
        return Err("it as a special target".to_owned());
    }
    if name.starts_with('~') {
        return Err("its leading '~'".to_owned());
    }
    // These end a member of an archive, end a group of targets, or are trimmed.
    if let Some(last) = path.chars().next_back().filter(|last| ")& ".contains(*last)) {
        return Err(format!("its final {last:?}"));
    }
    let mut text = String::new();
    for character in path.chars() {
        match (character, position) {
            (';' | '\\' | '\0'..='\x1F', _) | ('(' | ')', Position::Wildcard) => {
                return Err(format!("its {character:?}"));
            }
            ('$', _) => text += "$$",
            // Make looks for an assignment before it expands anything.
            ('=', Position::Target | Position::Prerequisite) => text += "$(strip =)",
            (' ' | '#' | '*' | '?' | '[', _)
            | (':' | '%', Position::Target)
            | (':' | '|', Position::Prerequisite) => text.extend(['\\', character]),
            _ => text.push(character),
        }
    }
    Ok(text)
}

/// Ninja ends a path at any character that it does not know, and has no escape for those.
fn for_ninja(path: &str) -> Result<String, String> {
    if path.ends_with(':') {
        return Err("its final ':'".to_owned());
    }
    let mut text = String::new();
    for character in path.chars() {
        match character {
            '$' => text += "$$",
            ' ' | '#' | ':' => text.extend(['\\', character]),
            _ if character.is_ascii_control() || "\\;|*^?&<>`'\"".contains(character) => {
                return Err(format!("its {character:?}"));
            }
            _ => text.push(character),
        }
    }
    Ok(text)
}
