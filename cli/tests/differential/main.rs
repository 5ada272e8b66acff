//! Runs generated programs in each of our modes, and in go-jsonnet, and compares the outcomes.
//!
//! |Variable|Meaning|
//! |---|---|
//! |`JITSONNET_SEED`|The first program's seed; each later program takes the next|
//! |`JITSONNET_PROGRAMS`|How many programs to run|
//! |`JITSONNET_GO_PYTHON`|A Python interpreter that has the `gojsonnet` package|
//! |`JITSONNET_BASELINE`|The executable of these tests from an earlier commit, to compare with too|

mod campaign;
mod formats;
mod generator;
mod grammar;
mod objects;
mod outcome;
mod scope;
mod shrink;
mod subject;
mod tree;
mod types;
mod worker;

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use campaign::Verdict;
use outcome::{Outcome, Run};
use subject::Mode;
use worker::Worker;

fn main() -> ExitCode {
    if env::args().nth(1).is_some_and(|argument| argument == subject::SERVE) {
        subject::serve();
        return ExitCode::SUCCESS;
    }
    let trial = |name, test: fn()| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let mut trials = vec![
        trial("shrinking", shrink::keeps_only_what_the_disagreement_needs),
        trial("modes_agree", modes_agree),
        // It needs the Python package.
        trial("agrees_with_go_jsonnet", agrees_with_go_jsonnet).with_ignored_flag(true),
    ];
    if env::var_os("JITSONNET_BASELINE").is_some() {
        trials.push(trial("agrees_with_baseline", agrees_with_baseline));
    }
    // Each campaign uses every core.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn ours() -> Worker {
    Worker::jitsonnet(env::current_exe().unwrap())
}

fn modes_agree() {
    campaign::run(300, ours, |ours, seed, source| {
        let expected = ours.run(source, Mode::Default);
        // It costs more than the other modes together.
        let collecting = (seed % 4 == 0).then_some(Mode::CollectAlways);
        let modes = [Mode::Unoptimised, Mode::CompiledAtOnce, Mode::CompiledSoon];
        for mode in modes.into_iter().chain(collecting) {
            let actual = ours.run(source, mode);
            let agreed = match mode {
                Mode::Unoptimised => actual.behaves_like(&expected),
                _ => actual == expected,
            };
            if !agreed || matches!(actual.outcome, Outcome::Crashed(_)) {
                return disagreement(("Default", &expected), (&format!("{mode:?}"), &actual));
            }
        }
        Verdict::Agreed(expected.outcome)
    });
}

fn agrees_with_go_jsonnet() {
    let python = env::var_os("JITSONNET_GO_PYTHON").unwrap_or_else(|| "python3".into());
    let start = || (Worker::go_jsonnet(&python), ours());
    campaign::run(2000, start, |(go, ours), _, source| {
        let (theirs, ours) = (go.run(source, Mode::Default), ours.run(source, Mode::Default));
        let agreed = match (&theirs.outcome, &ours.outcome) {
            (_, Outcome::Crashed(_)) => false,
            (Outcome::Crashed(_), _) => return Verdict::Unknown,
            // A listed difference: go-jsonnet lets a sum become infinite.
            (Outcome::Printed(_), Outcome::Failed(message))
                if message == "Overflow"
                    && ["std.sum", "std.avg"].iter().any(|sum| source.contains(sum)) =>
            {
                return Verdict::Unknown;
            }
            (Outcome::Failed(_), Outcome::Failed(_)) => true,
            (Outcome::Rejected(_), Outcome::Rejected(_) | Outcome::Failed(_)) => true,
            // We may trace a message less often, and in another order.
            (left, right) => left == right && theirs.traced_messages() == ours.traced_messages(),
        };
        match agreed {
            true => Verdict::Agreed(theirs.outcome),
            false => disagreement(("go-jsonnet", &theirs), ("jitsonnet", &ours)),
        }
    });
}

/// Every mode shares the fast paths of the runtime, and go-jsonnet differs in its messages and in
/// how often it traces. So only an earlier commit can show that a fast path changed one of those.
fn agrees_with_baseline() {
    let baseline = env::var_os("JITSONNET_BASELINE").unwrap();
    let start = || (Worker::jitsonnet(&baseline), ours());
    campaign::run(2000, start, |(baseline, ours), _, source| {
        let (before, now) = (baseline.run(source, Mode::Default), ours.run(source, Mode::Default));
        match now.behaves_like(&before) {
            true => Verdict::Agreed(now.outcome),
            false => disagreement(("the baseline", &before), ("this commit", &now)),
        }
    });
}

fn disagreement((left_name, left): (&str, &Run), (right_name, right): (&str, &Run)) -> Verdict {
    let (left_kind, right_kind) = (left.outcome.kind(), right.outcome.kind());
    Verdict::Disagreed {
        kind: format!("{left_kind} in {left_name}, {right_kind} in {right_name}"),
        details: format!("{left_name}: {left}\n{right_name}: {right}"),
    }
}
