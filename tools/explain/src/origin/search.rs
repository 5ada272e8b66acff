//! Looking past a story that ends in a library, for the user's own code.
//!
//! A story stops at a literal object, and shows a condition without following it. But a rendered
//! configuration holds the user's settings, and a condition often tests one.

use std::mem;

use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::{Eval, List, Selection, Value};

use super::Explanation;
use super::follow::Follower;
use super::record::Origin;

/// The search looks at this many parts of objects and arrays.
const MOST_PARTS: usize = 5_000;
const DEEPEST_PART: usize = 50;

/// What a story has passed by.
#[derive(Default)]
pub struct Leads<'v> {
    /// Objects and arrays that were turned into text, and so have been evaluated in full.
    pub rendered: List<'v, Origin<'v>>,
    /// Conditions and computed keys.
    pub deciders: List<'v, Origin<'v>>,
    parts_seen: usize,
}

impl<'v> Follower<'_, 'v> {
    /// The story is that of `value`, which is at `path` in the result, whose origin is `root`.
    pub fn search(&mut self, root: Option<Origin<'v>>, path: &[Key], value: Value<'v>) -> Eval<()> {
        let mut story = mem::replace(&mut self.explanation, Explanation::silent());
        self.followed = 0;
        if let Some(root) = root {
            self.search_parts(root, &mut path.to_vec(), value, 0)?;
        }
        let mut next = 0;
        while let Some(&whole) = self.leads.rendered.get(next) {
            self.search_parts(whole, &mut Vec::new(), whole.value(), 0)?;
            next += 1;
        }
        story.add_contents(mem::replace(&mut self.explanation, Explanation::silent()));
        if !story.has_own_source() {
            next = 0;
            while let Some(&decider) = self.leads.deciders.get(next) {
                self.follow(decider, &[], 0)?;
                next += 1;
            }
            story.add_deciders(mem::take(&mut self.explanation));
        }
        self.explanation = story;
        Ok(())
    }

    /// Follows each leaf of `value`, which is at `path` in `whole`. Gives whether to go on. Printing
    /// stops at the first part that fails, so what lies after that may never end.
    fn search_parts(
        &mut self,
        whole: Origin<'v>,
        path: &mut Vec<Key>,
        value: Value<'v>,
        depth: usize,
    ) -> Eval<bool> {
        let cx = self.cx;
        self.leads.parts_seen += 1;
        if self.leads.parts_seen > MOST_PARTS || depth > DEEPEST_PART {
            self.explanation.is_incomplete = true;
            return Ok(false);
        }
        let keys: Vec<_> = if let Some(object) = value.as_object() {
            let fields = object.fields(cx, Selection::Output)?.take(MOST_PARTS);
            fields.map(|field| Key::Field(field.name.to_string())).collect()
        } else if let Some(array) = value.as_array() {
            (0..array.len().min(MOST_PARTS) as i64).map(Key::Index).collect()
        } else {
            if depth > 0 {
                self.follow(whole, path, 0)?;
            }
            return Ok(value.as_function().is_none());
        };
        for key in keys {
            let Ok(Some(part)) = key.find_in(cx, value) else { return Ok(false) };
            path.push(key);
            let goes_on = self.search_parts(whole, path, part, depth + 1)?;
            path.pop();
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
