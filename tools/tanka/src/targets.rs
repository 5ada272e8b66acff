//! `--target`: which objects to keep, by `kind/name`.

use jitsonnet_launcher::kubernetes::Identity;
use jitsonnet_runtime::Error;
use jitsonnet_stdlib::natives::Pattern;

#[derive(Default)]
pub struct Targets {
    wanted: Vec<Pattern>,
    unwanted: Vec<Pattern>,
}

impl Targets {
    /// Each of `flags` is a list with commas, in which quotes protect a comma.
    pub fn new<'a>(flags: impl Iterator<Item = &'a String>) -> Result<Targets, Error> {
        let mut targets = Targets::default();
        for flag in flags.filter(|flag| !flag.is_empty()) {
            let mut is_quoted = false;
            let ends_item = |character| {
                is_quoted ^= character == '"';
                character == ',' && !is_quoted
            };
            for item in flag.split(ends_item) {
                let item =
                    item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(item);
                let (list, pattern) = match item.strip_prefix('!') {
                    Some(pattern) => (&mut targets.unwanted, pattern),
                    None => (&mut targets.wanted, item),
                };
                let compiled = Pattern::new(&format!("(?i)^{pattern}$"));
                list.push(
                    compiled.map_err(|fault| Error::io(format!("--target {item}: {fault}")))?,
                );
            }
        }
        Ok(targets)
    }

    /// As in Tanka, one pattern with `!` makes those without it count for nothing.
    pub fn choose(&self, identity: &Identity) -> bool {
        let matches = |patterns: &[Pattern]| {
            let text = identity.kind_and_name();
            patterns.iter().any(|pattern| pattern.is_match(&text))
        };
        match (&self.wanted[..], &self.unwanted[..]) {
            ([], []) => true,
            (wanted, []) => matches(wanted),
            (_, unwanted) => !matches(unwanted),
        }
    }
}
