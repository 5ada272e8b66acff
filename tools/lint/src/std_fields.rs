//! Fields that `std` does not have, unless the program asks for them first.

use jitsonnet_runtime::closest_name;

use crate::faults::{Faults, Rule, shown};
use crate::outline::{Branch, BranchId, Read, Uses};
use crate::values::Values;

/// A suggestion is sought among this many names.
const MOST_COMPARED: usize = 2_000;

/// The branches that are written for another `std` than ours, and so are not judged by it.
pub struct RuledOut(Vec<bool>);

impl RuledOut {
    pub fn contains(&self, branch: BranchId) -> bool {
        branch.is_some_and(|position| self.0[position])
    }
}

pub fn branches_ruled_out(values: &mut Values, file: usize, uses: &Uses) -> RuledOut {
    let mut ruled_out = RuledOut(Vec::new());
    for Branch { object, name, outer } in &uses.branches {
        let is_ruled_out =
            ruled_out.contains(*outer) || (values.is_std(file, *object) && values.std_lacks(name));
        ruled_out.0.push(is_ruled_out);
    }
    ruled_out
}

pub fn check(
    values: &mut Values,
    file: usize,
    uses: &Uses,
    ruled_out: &RuledOut,
    faults: &mut Faults,
) {
    // The test may be far from the use, in a local or a helper function. So it is enough that the
    // file looks into `std` somewhere, and has the name as a string.
    let inspects_std = uses.inspected.iter().any(|&term| values.is_std(file, term));
    for Read { object, name, span, branch } in &uses.reads {
        let is_guarded = ruled_out.contains(*branch) || (inspects_std && uses.words.contains(name));
        if !is_guarded && values.is_std(file, *object) && values.std_lacks(name) {
            faults.add(Rule::UnknownStdField, *span, || {
                let otherwise =
                    "check the name; if it is in a library of your own, pass --std FILE";
                let help = closest_name(name, values.std_names().take(MOST_COMPARED));
                (format!("`std` has no field {}", shown(name)), help.unwrap_or(otherwise.into()))
            });
        }
    }
}
