//! What a proxy is about to ask for. Later kinds wait for that, but only for a while.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::resource::{Kind, Name};

/// No name means any subscription to the kind.
#[derive(Default)]
pub struct Expected(BTreeMap<(Kind, Option<Name>), Wait>);

struct Wait {
    subscriptions: usize,
    /// `None` for ever.
    until: Option<Instant>,
}

impl Expected {
    pub fn at_least_one(&mut self, kind: Kind, name: Option<Name>, until: Option<Instant>) {
        self.0.entry((kind, name)).or_insert(Wait { subscriptions: 1, until });
    }

    pub fn one_more(&mut self, kind: Kind, name: Name, until: Instant) {
        let until = Some(until);
        let wait = self.0.entry((kind, Some(name))).or_insert(Wait { subscriptions: 0, until });
        *wait = Wait { subscriptions: wait.subscriptions + 1, until };
    }

    pub fn meet(&mut self, kind: Kind, name: Option<&str>) {
        let key = (kind, name.map(Name::from));
        if let Some(wait) = self.0.get_mut(&key) {
            wait.subscriptions -= 1;
            if wait.subscriptions == 0 {
                self.0.remove(&key);
            }
        }
    }

    pub fn meet_all(&mut self, kind: Kind) {
        self.0.retain(|&(awaited, _), _| awaited != kind);
    }

    pub fn give_up(&mut self, now: Instant) {
        self.0.retain(|_, wait| wait.until.is_none_or(|until| until > now));
    }

    pub fn earliest_kind(&self) -> Option<Kind> {
        self.0.keys().next().map(|&(kind, _)| kind)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.0.values().filter_map(|wait| wait.until).min()
    }
}
