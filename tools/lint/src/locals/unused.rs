//! Locals that the rest of their scope could do without.
//!
//! A mention counts only if it is outside every unused local. So a helper of an unused function is
//! reported along with it, and one round of removals is enough. What lies inside an unused local is
//! judged as if that were used.

use super::Variable;
use crate::faults::{Faults, Rule, shown};

fn rule(local: &Variable) -> Rule {
    if local.is_import { Rule::UnusedImport } else { Rule::UnusedLocal }
}

pub fn check(variables: &[Variable], faults: &mut Faults) {
    // A local that a comment keeps still needs all that it mentions.
    let is_kept = |variable: &Variable| {
        !variable.is_local
            || variable.is_used_directly
            || faults.is_silenced(rule(variable), variable.name.span)
    };
    let mut is_used: Vec<_> = variables.iter().map(is_kept).collect();
    let mut pending: Vec<_> = (0..variables.len()).filter(|&id| is_used[id]).collect();
    while let Some(user) = pending.pop() {
        for &mentioned in &variables[user].mentions {
            if !std::mem::replace(&mut is_used[mentioned], true) {
                pending.push(mentioned);
            }
        }
    }

    // For each local, one that mentions it, and if possible not itself.
    let mut users = vec![None; variables.len()];
    for (user, variable) in variables.iter().enumerate() {
        for &mentioned in &variable.mentions {
            if users[mentioned].is_none_or(|known| known == mentioned) {
                users[mentioned] = Some(user);
            }
        }
    }
    for (id, local) in variables.iter().enumerate().filter(|&(id, _)| !is_used[id]) {
        faults.add(rule(local), local.name.span, || {
            let name = shown(local.name.text);
            match users[id] {
                None => (format!("{name} is never used"), "remove it".to_owned()),
                Some(user) if user == id => {
                    (format!("{name} is used only by itself"), "remove it".to_owned())
                }
                Some(user) => (
                    format!("{name} is used only by locals that are unused"),
                    format!("remove it together with {}", shown(variables[user].name.text)),
                ),
            }
        });
    }
}
