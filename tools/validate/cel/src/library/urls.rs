//! URLs.

use std::collections::BTreeMap;

use jitsonnet_formats::Url;

use super::{Function, cost};
use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value;

const PART: &str = "URL.() -> string";

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "url" => function!("(string) -> URL", cost::one_pass, |cx| [Value::String(text)] => {
            let url = Url::parse(text).ok_or(&Cause::Error("`url` needs an absolute URL or an absolute path"))?;
            let scheme = cx.keep(&url.scheme.to_ascii_lowercase())?;
            Ok(Value::Url(cx.arena.alloc(Url { scheme, ..url })))
        }),
        "isURL" => {
            function!("(string) -> bool", cost::unit, |_| [Value::String(text)] => Ok(Value::Bool(Url::is_valid(text))))
        }
        "getScheme" => {
            function!(PART, cost::unit, |_| [Value::Url(url)] => Ok(Value::String(url.scheme)))
        }
        "getHost" => function!(PART, cost::unit, |cx| [Value::Url(url)] => unescaped(cx, url.host)),
        "getHostname" => {
            function!(PART, cost::unit, |cx| [Value::Url(url)] => unescaped(cx, split_port(url.host).0))
        }
        "getPort" => {
            function!(PART, cost::unit, |_| [Value::Url(url)] => Ok(Value::String(split_port(url.host).1)))
        }
        "getEscapedPath" => {
            function!(PART, cost::unit, |cx| [Value::Url(url)] => escaped_path(cx, url.path))
        }
        "getQuery" => function!("URL.() -> map(string, list(string))", cost::unit, |cx|
            [Value::Url(url)] => query(cx, url.query.unwrap_or(""))
        ),
        _ => return None,
    })
}

fn unescape(text: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&Url::unescape(text)?).into_owned())
}

fn unescaped<'a>(cx: &mut Context<'a>, text: &str) -> Outcome<'a> {
    cx.string(&unescape(text).unwrap_or_default())
}

/// The name loses the brackets of an IPv6 address.
fn split_port(host: &str) -> (&str, &str) {
    let split =
        host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let (name, port) = split.unwrap_or((host, ""));
    (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
}

/// A path that is well escaped stays as it was written. Any other is escaped afresh, and more strictly.
fn escaped_path<'a>(cx: &mut Context<'a>, path: &'a str) -> Outcome<'a> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte);
    if path.bytes().all(|byte| is_plain(byte) || b"!'()*[]%".contains(&byte)) {
        return Ok(Value::String(path));
    }
    cx.exert(4 * path.len() as u64)?;
    let escape =
        |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    cx.string(&Url::unescape(path).unwrap_or_default().into_iter().map(escape).collect::<String>())
}

/// Pairs that are badly escaped or hold a semicolon are left out.
fn query<'a>(cx: &mut Context<'a>, text: &str) -> Outcome<'a> {
    cx.exert(4 * text.len() as u64)?;
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    for pair in
        text.replace('+', " ").split('&').filter(|pair| !pair.is_empty() && !pair.contains(';'))
    {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let (Some(key), Some(value)) = (unescape(key), unescape(value)) {
            lists.entry(key).or_default().push(cx.string(&value)?);
        }
    }
    let mut entries = cx.vector(lists.len())?;
    for (key, values) in lists {
        entries.push((cx.string(&key)?, cx.collect(values.into_iter())?));
    }
    cx.map(entries).map(Value::Map)
}
