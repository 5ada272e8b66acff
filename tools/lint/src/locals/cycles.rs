//! Locals and defaults that cannot be evaluated without their own value.

use super::{Need, Variable};
use crate::faults::{Faults, Rule, shown};

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unseen,
    OnPath,
    Done,
}

/// Searches depth first, and reports each variable at the first reference that leads back to it.
pub fn check(variables: &[Variable], faults: &mut Faults) {
    let mut progress = vec![Progress::Unseen; variables.len()];
    let mut path = Vec::new();
    for start in 0..variables.len() {
        if progress[start] == Progress::Unseen {
            progress[start] = Progress::OnPath;
            path.push((start, variables[start].needs.iter()));
        }
        while let Some((user, needs)) = path.last_mut() {
            let user = *user;
            let Some(&Need { variable, span }) = needs.next() else {
                progress[user] = Progress::Done;
                path.pop();
                continue;
            };
            match progress[variable] {
                Progress::Unseen => {
                    progress[variable] = Progress::OnPath;
                    path.push((variable, variables[variable].needs.iter()));
                }
                Progress::OnPath => {
                    progress[variable] = Progress::Done;
                    let through = (user != variable).then(|| &variables[user]);
                    let describe = || describe(&variables[variable], through);
                    faults.add(Rule::SelfReference, span, describe);
                }
                Progress::Done => {}
            }
        }
    }
}

fn describe(variable: &Variable, through: Option<&Variable>) -> (String, String) {
    let name = shown(variable.name.text);
    let (subject, kind) = match variable.is_local {
        true => (name.clone(), "local"),
        false => (format!("the default of {name}"), "parameter"),
    };
    match through.map(|other| shown(other.name.text)) {
        Some(other) => (
            format!("{subject} needs its own value, through {other}"),
            format!("define {name} or {other} without the other"),
        ),
        None => (
            format!("{subject} needs its own value"),
            format!("this is the same {name}, not an outer one: give the {kind} another name"),
        ),
    }
}
