//! `manifest.json`, which gives for each exported file the entry file that it came from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use jitsonnet_launcher::files::name_within_folder;
use jitsonnet_runtime::Error;

use crate::json_file;

pub const NAME: &str = "manifest.json";
const MOST_MEBIBYTES: u64 = 1024;

pub type Owners<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

/// `None` if the folder has none. No name in the result leads out of the folder.
pub fn read(folder: &Path) -> Result<Option<Owners<'static>>, Error> {
    json_file::read(&folder.join(NAME), MOST_MEBIBYTES, |owners: Owners| {
        owners.keys().try_for_each(|name| name_within_folder(name).map(drop)).map(|()| owners)
    })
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
