//! The line behind each of many parts of a result, from one evaluation.

use jitsonnet_compiler::Observed;
use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::{Error, Eval, Frame, Place, Str, Value};

use super::follow::Follower;
use super::record::{self, Origin, Recorder};
use crate::Rerun;
use crate::spots::{Spot, Spots};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    /// If it leads nowhere, its longest start that leads somewhere takes its place.
    pub path: ValuePath,
    /// Where the field is written is sought, and not where its value came from.
    pub is_of_name: bool,
}

/// The line to edit for each question, which for a scalar is where its explanation ends.
pub fn places(rerun: &Rerun, questions: &[Question]) -> Result<Vec<Option<Place>>, Error> {
    let spots = Spots::new(rerun.ownership());
    rerun.evaluate(Observed::Origins, &Recorder(&spots), |cx, result| {
        let finder = Finder { cx, spots: &spots, result, origin: record::of_result(cx, result) };
        questions
            .iter()
            .map(|question| Ok(finder.answer(question)?.map(|spot| spot.place())))
            .collect()
    })
}

struct Finder<'a, 'v> {
    cx: &'a Frame<'v>,
    spots: &'a Spots,
    result: Value<'v>,
    origin: Option<Origin<'v>>,
}

impl<'v> Finder<'_, 'v> {
    fn answer(&self, Question { path, is_of_name }: &Question) -> Eval<Option<Spot>> {
        let (mut parent, mut value, mut length) = (Value::NULL, self.result, 0);
        for key in &path.0 {
            let Some(part) = key.find_in(self.cx, value)? else { break };
            (parent, value, length) = (value, part, length + 1);
        }
        let path = &path.0[..length];
        let is_container = value.as_object().is_some() || value.as_array().is_some();
        if (*is_of_name || is_container)
            && let Some(Key::Field(name)) = path.last()
            && let Some(spot) = self.field(parent, name)?
        {
            return Ok(Some(spot));
        }
        let mut follower = Follower::new(self.cx, self.spots);
        follower.follow_result(self.result, self.origin, path)?;
        if !is_container {
            follower.search(self.origin, path, value)?;
        }
        Ok(follower.explanation.chief_source())
    }

    /// The topmost layer that is the user's own among those that make the field, or else the topmost.
    fn field(&self, parent: Value<'v>, name: &str) -> Eval<Option<Spot>> {
        let (cx, Some(object)) = (self.cx, parent.as_object()) else { return Ok(None) };
        let (mut next, mut top) = (object.definition(cx, Str::new(cx, name)?, None)?, None);
        while let Some(field) = next {
            match self.spots.of_field(cx, field)?.map(|spot| self.spots.get(spot)) {
                Some(spot) if spot.file.is_own() => return Ok(Some(spot)),
                spot => top = top.or(spot),
            }
            next = if field.adds() { field.overridden(cx)? } else { None };
        }
        Ok(top)
    }
}
