//! Runs generated programs in each of our modes, and in go-jsonnet, and compares the outcomes.
//!
//! |Variable|Meaning|
//! |---|---|
//! |`JITSONNET_SEED`|The first program's seed; each later program takes the next|
//! |`JITSONNET_PROGRAMS`|How many programs to run|
//! |`JITSONNET_GO_PYTHON`|A Python interpreter that has the `gojsonnet` package|
//!
//! Pass `--nocapture` to see disagreements as they are found.

mod campaign;
mod formats;
mod generator;
mod grammar;
mod objects;
mod outcome;
mod reference;
mod scope;
mod shrink;
mod subject;
mod tree;
mod types;

use campaign::Verdict;
use outcome::Outcome;
use reference::GoJsonnet;
use subject::Mode;

#[test]
fn modes_agree() {
    campaign::run("modes_agree", 300, |source| {
        let expected = subject::run(source, Mode::Unoptimised);
        for mode in [Mode::Optimised, Mode::CollectAlways] {
            let actual = subject::run(source, mode);
            if actual != expected || matches!(actual.outcome, Outcome::Crashed(_)) {
                let (left, right) = (expected.outcome.kind(), actual.outcome.kind());
                return Verdict::Disagreed {
                    kind: format!("{left} when Unoptimised, {right} when {mode:?}"),
                    details: format!("Unoptimised: {expected}\n{mode:?}: {actual}"),
                };
            }
        }
        Verdict::Agreed(expected.outcome)
    });
}

#[test]
#[ignore = "needs the gojsonnet Python package: set JITSONNET_GO_PYTHON"]
fn agrees_with_go_jsonnet() {
    let mut go = GoJsonnet::start();
    campaign::run("agrees_with_go_jsonnet", 2000, |source| {
        let theirs = go.run(source);
        let ours = subject::run(source, Mode::Optimised).outcome;
        let agreed = match (&theirs, &ours) {
            (_, Outcome::Crashed(_)) => false,
            (Outcome::Crashed(_), _) => return Verdict::Unknown,
            (Outcome::Failed(_), Outcome::Failed(_)) => true,
            (Outcome::Rejected(_), Outcome::Rejected(_) | Outcome::Failed(_)) => true,
            _ => theirs == ours,
        };
        if agreed {
            return Verdict::Agreed(theirs);
        }
        Verdict::Disagreed {
            kind: format!("{} in go-jsonnet, {} here", theirs.kind(), ours.kind()),
            details: format!("go-jsonnet: {theirs}\njitsonnet: {ours}"),
        }
    });
}
