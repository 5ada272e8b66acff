//! Matches the arguments of a call to the parameters of a known function, as evaluation would.

use jitsonnet_runtime::closest_name;
use rustc_hash::FxHashSet;

use crate::faults::{Faults, Rule, shown};
use crate::outline::{Call, Signature};

/// A message names at most this many parameters.
const MOST_LISTED: usize = 20;
/// A suggestion is sought among this many.
const MOST_COMPARED: usize = 200;

pub fn check(call: &Call, signature: &Signature, faults: &mut Faults) {
    let function = || call.name.as_deref().map_or("this function".to_owned(), shown);
    let (positional, most) = (call.positional.len(), signature.names.len());
    if let Some(&extra) = call.positional.get(most) {
        return faults.add(Rule::WrongArguments, extra, || {
            let limit = if signature.required.len() < most { "at most " } else { "" };
            let plural = if most == 1 { "" } else { "s" };
            let given = positional + call.named.len();
            let message = format!(
                "{} takes {limit}{most} argument{plural}, but is given {given}",
                function()
            );
            (message, format!("remove what is extra; {}", parameters(signature)))
        });
    }

    let (mut named, mut is_sound) = (FxHashSet::default(), true);
    for (name, span) in &call.named {
        match signature.positions.get(name) {
            Some(&position) if position >= positional && named.insert(position) => continue,
            Some(&position) => faults.add(Rule::WrongArguments, *span, || {
                let how = if position < positional { "by position" } else { "by name" };
                let parameter = shown(&signature.names[position]);
                let message = format!("{} is given {parameter} twice", function());
                (message, format!("remove one of them; it was already given {how}"))
            }),
            None => faults.add(Rule::WrongArguments, *span, || {
                let names = signature.names.iter().take(MOST_COMPARED).map(|name| &**name);
                let help = closest_name(name, names)
                    .unwrap_or_else(|| format!("rename or remove it; {}", parameters(signature)));
                (format!("{} has no parameter {}", function(), shown(name)), help)
            }),
        }
        is_sound = false;
    }

    let later = &signature.required[signature.required.partition_point(|&at| at < positional)..];
    let missing = later.iter().copied().filter(|position| !named.contains(position));
    // A wrong name was most likely meant for the parameter that is missing.
    if is_sound && missing.clone().next().is_some() {
        faults.add(Rule::WrongArguments, call.span, || {
            let names = list(missing.map(|position| shown(&signature.names[position])));
            let message = format!("{} is called without {names}", function());
            (message, format!("add what is missing; {}", parameters(signature)))
        });
    }
}

fn parameters(signature: &Signature) -> String {
    let describe = |(position, name)| match signature.required.binary_search(&position) {
        Ok(_) => shown(name),
        Err(_) => shown(name) + " (optional)",
    };
    let names = list(signature.names.iter().map(|name| &**name).enumerate().map(describe));
    match signature.names.len() {
        0 => "it has no parameters".to_owned(),
        1 => format!("its parameter is {names}"),
        _ => format!("its parameters are {names}"),
    }
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    let mut listed: Vec<_> = items.by_ref().take(MOST_LISTED).collect();
    listed.extend(items.next().map(|_| "more".to_owned()));
    match listed.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => listed.concat(),
    }
}
