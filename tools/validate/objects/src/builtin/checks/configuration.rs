//! ConfigMaps and Secrets. No check here shows a value of either.

use base64::Engine;
use jitsonnet_cel::Value;

use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;
use crate::json::{Checked, Token};
use crate::scalar::BASE64;

const MOST_BYTES: usize = 1 << 20;

pub const RULES: &[Row] = &[
    ("ConfigMap", "data binaryData", Keys(data_key)),
    ("Secret", "data", Each(secret_keys)),
    ("ConfigMap", "", Whole(config_map)),
    ("Secret", "", Whole(secret)),
];

fn decoded_size(map: Value) -> usize {
    map.members().map(|(_, value)| value.text().trim_end_matches('=').len() * 3 / 4).sum()
}

fn fits(data: Field, size: usize) {
    if size > MOST_BYTES {
        data.fault(format_args!("holds {size} bytes, over the limit of {MOST_BYTES}"));
    }
}

fn config_map(map: Field) {
    let (data, binary) = (map.get("data"), map.get("binaryData"));
    for (_, value) in binary.entries().filter(|(key, _)| data.has(key)) {
        value.fault("is a key of data too");
    }
    let size: usize = data.members().map(|(_, value)| value.text().len()).sum();
    fits(if data.is_set() { data } else { binary }, size + decoded_size(*binary));
}

/// A slip such as `{password:hunter2}` puts the value in the key, which must then not be shown.
fn secret_keys(data: Field) {
    match data.members().any(|(key, _)| key.contains([':', '=', ' '])) {
        true => {
            data.fault("has a key with ':', '=' or a space; has its value become a part of it?")
        }
        false => data.has_keys(data_key),
    }
}

fn secret(secret: Field) {
    let (data, kind) = (secret.get("data"), secret.at("type").text());
    fits(data, decoded_size(*data));
    let require = |key| {
        let is_missing = !data.members().any(|(own, _)| own == key);
        data.get(key).require_if(is_missing, format_args!("in a Secret of type {kind}"));
    };
    match kind.strip_prefix("kubernetes.io/").unwrap_or("") {
        "tls" => ["tls.crt", "tls.key"].into_iter().for_each(require),
        "basic-auth" if !data.has("password") => require("username"),
        "ssh-auth" => data.get("ssh-privatekey").require(),
        "dockercfg" => registry_settings(data.get(".dockercfg")),
        "dockerconfigjson" => registry_settings(data.get(".dockerconfigjson")),
        "service-account-token" => {
            let annotations = secret.get("metadata").get("annotations");
            annotations.get("kubernetes.io/service-account.name").require();
        }
        _ => {}
    }
}

fn registry_settings(settings: Field) {
    settings.require();
    let room = settings.arena().alloc_slice_fill_copy(settings.text().len() + 3, 0);
    let length = BASE64.decode_slice(settings.text(), room).unwrap_or(0);
    let text = String::from_utf8_lossy(&room[..length]);
    let is_object = |json: Checked| matches!(json.root().peek(), Token::Object | Token::Null);
    if !Checked::new(text).is_ok_and(is_object) {
        settings.fault("must hold a JSON object");
    }
}
