//! URLs, as loosely as Go reads them.

/// The parts of an absolute URL or an absolute path, still escaped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Url<'a> {
    pub scheme: &'a str,
    pub user: Option<&'a str>,
    /// With its port, and the brackets of an IPv6 address.
    pub host: &'a str,
    pub path: &'a str,
    /// What follows the scheme when that is not a slash, as in `mailto:a@b`.
    pub opaque: &'a str,
    pub query: Option<&'a str>,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    /// Whether the text could be the target of an HTTP request, where `#` is an ordinary character.
    pub fn is_valid(text: &str) -> bool {
        Url::split(text, false).is_some()
    }

    /// Takes the valid URLs, but gives `#` and a leading `//` their usual meanings.
    pub fn parse(text: &'a str) -> Option<Self> {
        Url::split(text, false)?;
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        Url::unescape(fragment)?;
        Some(Url { fragment, ..Url::split(rest, true)? })
    }

    fn split(text: &'a str, allows_bare_host: bool) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        if text == "*" {
            return Some(Url { path: text, ..Url::default() });
        }
        let (scheme, rest) =
            text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (path, query) =
            rest.split_once('?').map_or((rest, None), |(path, query)| (path, Some(query)));
        let mut url = Url { scheme, path, query, ..Url::default() };
        if !path.starts_with('/') {
            return (!scheme.is_empty()).then_some(Url { opaque: path, path: "", ..url });
        }
        let may_have_host = !scheme.is_empty() || (allows_bare_host && !path.starts_with("///"));
        if let Some(rest) = path.strip_prefix("//").filter(|_| may_have_host) {
            (url.host, url.path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            if let Some((user, host)) = url.host.rsplit_once('@') {
                (url.user, url.host) = (Some(user), host);
            }
        }
        (url.user.is_none_or(is_user) && is_host(url.host) && Url::unescape(url.path).is_some())
            .then_some(url)
    }

    /// The bytes of all its parts.
    pub fn length(&self) -> usize {
        let Url { scheme, user, host, path, opaque, query, fragment } = *self;
        [scheme, user.unwrap_or(""), host, path, opaque, query.unwrap_or(""), fragment]
            .map(str::len)
            .iter()
            .sum()
    }

    /// Replaces each `%` and its two digits. Fails if it lacks them.
    pub fn unescape(text: &str) -> Option<Vec<u8>> {
        let mut pieces = text.split('%');
        let mut bytes = pieces.next()?.as_bytes().to_vec();
        for piece in pieces {
            bytes.push(escaped_byte(piece)?);
            bytes.extend(&piece.as_bytes()[2..]);
        }
        Some(bytes)
    }
}

fn escaped_byte(after_percent: &str) -> Option<u8> {
    u8::from_str_radix(after_percent.get(..2).filter(|digits| !digits.starts_with('+'))?, 16).ok()
}

fn is_made_of(text: &str, punctuation: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(text, b"+-.")
}

fn is_user(text: &str) -> bool {
    is_made_of(text, b"-._:~!$&'()*+,;=%@") && Url::unescape(text).is_some()
}

fn is_host(text: &str) -> bool {
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let is_well_formed = match text.strip_prefix('[') {
        Some(rest) => rest.rsplit_once(']').is_some_and(|(inside, after)| {
            let address = inside.split_once("%25").map_or(inside, |(address, _zone)| address);
            crate::ip::parse(address).is_some_and(|address| address.is_ipv6())
                && (after.is_empty() || after.strip_prefix(':').is_some_and(is_port))
        }),
        None => !text.contains('[') && text.rsplit_once(':').is_none_or(|(_, port)| is_port(port)),
    };
    // Of ASCII, only the percent sign may be escaped.
    is_well_formed
        && text
            .split(|character: char| !character.is_ascii())
            .all(|run| is_made_of(run, b"-_.~!$&'()*+,;=:[]<>\"%"))
        && text
            .split('%')
            .skip(1)
            .all(|piece| escaped_byte(piece).is_some_and(|byte| byte >= 0x80 || byte == b'%'))
}
