//! `manifest.json`, which gives for each exported file the entry file that it came from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use jitsonnet_launcher::files::name_within_folder;
use jitsonnet_repository::read_limited;
use jitsonnet_runtime::Error;

pub const NAME: &str = "manifest.json";
const MOST_MEBIBYTES: u64 = 1024;

pub type Owners<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

/// `None` if the folder has none. No name in the result leads out of the folder.
pub fn read(folder: &Path) -> Result<Option<Owners<'static>>, Error> {
    let path = folder.join(NAME);
    let refuse = |cause: String| Error::io(format!("cannot read {}: {cause}", path.display()));
    let bytes = match path.metadata() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(found) if !found.is_file() => return Err(refuse("it is not a regular file".to_owned())),
        _ => File::open(&path).and_then(|file| read_limited(file, MOST_MEBIBYTES)),
    };
    let bytes = bytes.map_err(|cause| refuse(cause.to_string()))?;
    let owners: Owners =
        serde_json::from_slice(&bytes).map_err(|cause| refuse(cause.to_string()))?;
    owners.keys().try_for_each(|name| name_within_folder(name).map(drop)).map_err(refuse)?;
    Ok(Some(owners))
}

/// The file that a name in the manifest stands for.
pub fn file_of(name: &str) -> Cow<'_, str> {
    name_within_folder(name).expect("the name was checked when it was read")
}

/// As Go writes JSON, which has no final newline and is safe within HTML.
pub fn text<'a>(owners: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut text = String::from("{");
    for (name, owner) in owners {
        text += if text.len() == 1 { "\n    " } else { ",\n    " };
        quote(name, &mut text);
        text += ": ";
        quote(owner, &mut text);
    }
    text += if text.len() == 1 { "}" } else { "\n}" };
    text
}

fn quote(string: &str, out: &mut String) {
    for character in serde_json::Value::from(string).to_string().chars() {
        match character {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                *out += &format!("\\u{:04x}", u32::from(character))
            }
            _ => out.push(character),
        }
    }
}
