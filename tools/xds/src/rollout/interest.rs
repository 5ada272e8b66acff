//! Which resources of a kind a proxy has asked for.

use hashbrown::HashSet;

use super::messages::Names;

const WILDCARD: &str = "*";
/// For the names of one subscription together, each counted with what it costs to keep.
pub const MOST_NAME_BYTES: usize = 8 << 20;
const BYTES_PER_NAME: usize = 32;

#[derive(Default)]
pub struct Interest {
    names: HashSet<String>,
    bytes: usize,
    is_wildcard: bool,
    /// Until then, naming nothing means wanting everything.
    has_ever_named: bool,
}

#[derive(Default)]
pub struct Change {
    /// Names that need an answer, whatever the proxy is thought to hold.
    pub asked: Vec<String>,
    pub is_different: bool,
}

impl Interest {
    pub fn is_wildcard(&self) -> bool {
        self.is_wildcard
    }

    pub fn is_empty(&self) -> bool {
        !self.is_wildcard && self.names.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.bytes > MOST_NAME_BYTES
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn covers(&self, name: &str) -> bool {
        self.is_wildcard || self.names.contains(name)
    }

    pub fn update(&mut self, names: Names, is_first: bool) -> Change {
        let was_wildcard = self.is_wildcard;
        let mut change = match names {
            Names::All(names) => self.replace(names),
            Names::Changes { added, dropped } => {
                self.is_wildcard |= is_first && added.is_empty() && dropped.is_empty();
                self.amend(added, dropped)
            }
        };
        change.is_different |= self.is_wildcard != was_wildcard;
        change
    }

    fn replace(&mut self, names: Vec<String>) -> Change {
        self.has_ever_named |= !names.is_empty();
        let mut names = HashSet::from_iter(names);
        self.is_wildcard = names.remove(WILDCARD) || !self.has_ever_named;
        let asked: Vec<_> = names.difference(&self.names).cloned().collect();
        let is_different = !asked.is_empty() || names.len() != self.names.len();
        self.bytes = names.iter().map(|name| cost(name)).sum();
        self.names = names;
        Change { asked, is_different }
    }

    fn amend(&mut self, added: Vec<String>, dropped: Vec<String>) -> Change {
        let is_different = !added.is_empty() || !dropped.is_empty();
        let mut asked = Vec::new();
        for name in dropped {
            if name == WILDCARD {
                self.is_wildcard = false;
            } else if self.names.remove(&name) {
                self.bytes -= cost(&name);
                // The proxy cannot tell whether the wildcard still covers it.
                asked.push(name);
            }
        }
        asked.retain(|_| self.is_wildcard);
        for name in added {
            if name == WILDCARD {
                self.is_wildcard = true;
                continue;
            }
            if self.names.insert(name.clone()) {
                self.bytes += cost(&name);
            }
            asked.push(name);
        }
        Change { asked, is_different }
    }
}

fn cost(name: &str) -> usize {
    name.len() + BYTES_PER_NAME
}
