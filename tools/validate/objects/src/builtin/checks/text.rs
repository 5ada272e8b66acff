//! The formats of strings that only the built-in kinds use.

use std::net::IpAddr;

use jitsonnet_formats::ip::{self, Cidr};
pub use jitsonnet_formats::names::{
    dns1035_label, dns1123_label as label, dns1123_subdomain as subdomain, label_value,
    qualified_name,
};

/// The error is a reason that can follow the string.
pub type Verdict = Result<(), &'static str>;
pub type Format = fn(&str) -> Verdict;

pub fn ensure(condition: bool, reason: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(reason) }
}

/// Whether it is not empty, and has only letters, digits and `punctuation`.
pub fn is_made_of(text: &str, punctuation: &[u8]) -> bool {
    !text.is_empty()
        && text.bytes().all(|it| it.is_ascii_alphanumeric() || punctuation.contains(&it))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Checks `text` with each byte mapped, on the stack. No name is longer than the buffer.
pub fn after_mapping(text: &str, map: impl Fn(u8) -> u8, format: Format) -> Verdict {
    let mut buffer = [0; 320];
    let mapped = buffer.get_mut(..text.len()).ok_or("is too long")?;
    mapped.iter_mut().zip(text.bytes()).for_each(|(to, from)| *to = map(from));
    format(str::from_utf8(mapped).unwrap_or(text))
}

pub fn qualified_name_in_any_case(text: &str) -> Verdict {
    after_mapping(text, |byte| byte.to_ascii_lowercase(), qualified_name)
}

pub fn not_empty(text: &str) -> Verdict {
    ensure(!text.is_empty(), "must not be empty")
}

pub fn trimmed(text: &str) -> Verdict {
    ensure(text.trim() == text, "must not start or end with a space")
}

/// A name that only has to fit in a URL.
pub fn path_segment(name: &str) -> Verdict {
    ensure(!matches!(name, "." | ".."), "cannot be a name")?;
    ensure(!name.contains(['/', '%']), "must not have '/' or '%'")
}

pub fn port_name(name: &str) -> Verdict {
    ensure(name.len() <= 15, "must have at most 15 characters")?;
    label(name)?;
    ensure(
        name.bytes().any(|byte| byte.is_ascii_lowercase()),
        "must have a letter, or be a number without quotes",
    )?;
    ensure(!name.contains("--"), "must not have two '-' in a row")
}

/// The key of a ConfigMap or a Secret, which may become a file's name.
pub fn data_key(key: &str) -> Verdict {
    ensure(key.len() <= 253, "must have at most 253 characters")?;
    ensure(is_made_of(key, b"-_."), "must have only letters, digits, '-', '_' and '.'")?;
    ensure(key != "." && !key.starts_with(".."), "must not be '.' or start with '..'")
}

pub fn no_parent_steps(path: &str) -> Verdict {
    ensure(path.split('/').all(|step| step != ".."), "must not have '..' as a step")
}

pub fn absolute_path(path: &str) -> Verdict {
    ensure(path.starts_with('/'), "must start with '/'")
}

pub fn descending_path(path: &str) -> Verdict {
    ensure(!path.starts_with('/'), "must be a relative path")?;
    no_parent_steps(path)
}

/// Such as `example.com/controller`.
pub fn domain_and_path(text: &str) -> Verdict {
    let is_valid = text.split_once('/').is_some_and(|(domain, path)| {
        subdomain(domain).is_ok() && is_made_of(path, b"/-._~%!$&'()*+,;=:")
    });
    ensure(is_valid, "must be a domain and a path, such as example.com/name")
}

pub fn address(text: &str) -> Verdict {
    ensure(ip::parse_lenient(text).is_some(), "is not an IP address")
}

/// An address to which traffic can be sent from another node.
pub fn routable_address(text: &str) -> Verdict {
    let address = ip::parse_lenient(text).ok_or("is not an IP address")?.to_canonical();
    let is_link_local = match address {
        IpAddr::V4(own) => own.is_link_local() || own.octets()[..3] == [224, 0, 0],
        IpAddr::V6(own) => own.is_unicast_link_local() || own.segments()[0] & 0xff0f == 0xff02,
    };
    let is_special = is_link_local || address.is_unspecified() || address.is_loopback();
    ensure(!is_special, "must not be an unspecified, loopback or link-local address")
}

pub fn network(text: &str) -> Verdict {
    ensure(Cidr::parse_lenient(text).is_some(), "is not a network, such as 10.0.0.0/8")
}

pub fn csi_driver(name: &str) -> Verdict {
    ensure(name.len() <= 63, "must have at most 63 characters")?;
    after_mapping(name, |byte| byte.to_ascii_lowercase(), subdomain)
}

/// A domain of at least `parts` labels.
pub fn domain(name: &str, parts: usize) -> Verdict {
    subdomain(name)?;
    ensure(
        name.split('.').count() >= parts,
        match parts {
            2 => "must be a domain with a dot, such as example.com",
            _ => "must be a domain with at least two dots, such as hook.example.com",
        },
    )
}
