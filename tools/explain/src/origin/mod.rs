//! `explain`: how one part of a result came to be.

mod builtins;
mod explanation;
mod follow;
mod inputs;
mod layers;
mod record;

use jitsonnet_compiler::Observed;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_runtime::Error;

use crate::Rerun;
use crate::spots::Spots;
pub use explanation::Explanation;
use follow::Follower;
use record::Recorder;

/// `path` must lead to a value.
pub fn explain(rerun: &Rerun, path: &ValuePath) -> Result<Explanation, Error> {
    let spots = Spots::new(rerun.ownership());
    rerun.evaluate(Observed::Origins, &Recorder(&spots), |cx, result| {
        let origin = record::of_result(cx, result);
        let mut follower = Follower::new(cx, &spots);
        follower.note_the_way(result, path)?;
        match origin {
            Some(origin) => follower.follow(origin, &path.0, 0)?,
            None => _ = follower.jump(result, &path.0, 0)?,
        }
        Ok(follower.explanation)
    })
}
