//! Paths with slashes, treated as text.

use super::{Function, function};
use crate::value::Value::Text;

pub const FUNCTIONS: &[Function] = &[
    function("base", "s", |call| {
        Ok(Text(match split(call.text(0).trim_end_matches('/')).1 {
            "" if call.text(0).is_empty() => ".",
            "" => "/",
            name => name,
        }))
    }),
    function("dir", "s", |call| call.arena.text(&clean(split(call.text(0)).0))),
    function("clean", "s", |call| call.arena.text(&clean(call.text(0)))),
    function("ext", "s", |call| {
        let name = split(call.text(0)).1;
        Ok(Text(name.rfind('.').map_or("", |dot| &name[dot..])))
    }),
];

/// Splits after the last slash.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn clean(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.pop_if(|last| *last != "..").is_some() || !root.is_empty() => {}
            _ => names.push(name),
        }
    }
    if names.is_empty() && root.is_empty() {
        ".".into()
    } else {
        root.to_string() + &names.join("/")
    }
}
