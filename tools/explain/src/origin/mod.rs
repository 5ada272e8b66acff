//! `explain`: how one part of a result came to be.

mod builtins;
mod explanation;
mod follow;
mod inputs;
mod layers;
mod places;
mod record;
mod search;

use jitsonnet_compiler::Observed;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_runtime::Error;

use crate::Rerun;
use crate::spots::Spots;
pub use explanation::Explanation;
use follow::Follower;
pub use places::{Question, places};
use record::Recorder;

/// `path` must lead to a value.
pub fn explain(rerun: &Rerun, path: &ValuePath) -> Result<Explanation, Error> {
    let spots = Spots::new(rerun.ownership());
    rerun.evaluate(Observed::Origins, &Recorder(&spots), |cx, result| {
        let origin = record::of_result(cx, result);
        let mut follower = Follower::new(cx, &spots);
        let value = follower.note_the_way(result, path)?;
        follower.follow_result(result, origin, &path.0)?;
        follower.search(origin, &path.0, value)?;
        // One line of a library does not tell what to override. The way that it was taken by does.
        if let Some(literal) = follower.explanation.lone_library_source()
            && let Some(length) = follower.reference_above(result, path, &literal)?
        {
            let (mut outer, whole) = (Follower::new(cx, &spots), &path.0[..length]);
            outer.follow_result(result, origin, whole)?;
            follower.explanation.add_whole(&ValuePath(whole.to_vec()), outer.explanation);
        }
        Ok(follower.explanation)
    })
}
