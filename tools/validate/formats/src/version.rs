//! Semantic versions.

use std::cmp::Ordering;

/// Has no build metadata, since that never affects a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version<'a> {
    /// Major, minor and patch.
    pub numbers: [u64; 3],
    prerelease: Option<&'a str>,
}

impl<'a> Version<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Version::read(text, false)
    }

    /// Also takes a leading `v`, leading zeros, and a version that lacks its minor or patch number.
    pub fn parse_lenient(text: &'a str) -> Option<Self> {
        Version::read(text.strip_prefix('v').unwrap_or(text), true)
    }

    fn read(text: &'a str, is_lenient: bool) -> Option<Self> {
        let split = |text: &'a str, mark| {
            text.split_once(mark).map_or((text, None), |(head, tail)| (head, Some(tail)))
        };
        let (rest, build) = split(text, '+');
        let (core, prerelease) = split(rest, '-');
        let has_suffix = core.len() < text.len();
        let mut parts = core.split('.');
        let mut numbers = [0; 3];
        for (position, slot) in numbers.iter_mut().enumerate() {
            *slot = match parts.next() {
                Some("") if is_lenient && position == 2 && has_suffix => 0,
                Some(part) if is_lenient => part.parse().ok()?,
                Some(part) => number(part)?,
                None if is_lenient && !has_suffix => 0,
                None => return None,
            };
        }
        let is_prerelease =
            |part| if is_digits(part) { number(part).is_some() } else { is_identifier(part) };
        let is_valid = parts.next().is_none()
            && build.is_none_or(|build| build.split('.').all(is_identifier))
            && prerelease.is_none_or(|prerelease| prerelease.split('.').all(is_prerelease));
        is_valid.then_some(Version { numbers, prerelease })
    }

    /// The length of the text that a comparison may read.
    pub fn prerelease_length(&self) -> usize {
        self.prerelease.map_or(0, str::len)
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| is_digits(text) && (text == "0" || !text.starts_with('0')))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

impl Ord for Version<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        // `Ok` sorts before `Err`, as a number does before a word.
        let key = |part| number(part).ok_or(part);
        self.numbers.cmp(&other.numbers).then_with(|| match (self.prerelease, other.prerelease) {
            (Some(left), Some(right)) => left.split('.').map(key).cmp(right.split('.').map(key)),
            (left, right) => left.is_none().cmp(&right.is_none()),
        })
    }
}

impl PartialOrd for Version<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
