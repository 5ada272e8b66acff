//! A value that is no plain reference: a literal, or something computed from other values.

use jitsonnet_compiler::Event;
use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::Eval;

use super::follow::Follower;
use super::record::{Origin, record};

/// An array literal that is an input stands for its elements, if it has no more than this.
const MOST_ELEMENTS: usize = 16;

/// The names of the `%(name)s` codes, each once.
fn named_codes(template: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for code in template.split("%%").flat_map(|piece| piece.split("%(").skip(1)) {
        names.extend(code.split_once(')').map(|(name, _)| name));
    }
    names.sort_unstable();
    names.dedup();
    names
}

impl<'v> Follower<'_, 'v> {
    pub fn computed(&mut self, origin: Origin<'v>, depth: usize) -> Eval<()> {
        let spot = self.spots.get(origin.spot());
        let spots = self.spots;
        // A builtin is the first part of its call, and may have run code that has no bearing.
        let parts = origin.parts().filter(|input| {
            input.value().as_function().is_none() && spot.contains(&spots.get(input.spot()))
        });
        // The items of a literal report when the builtin takes them, and a callback at each call.
        let is_told = |position: usize, input: Origin| {
            let spot = spots.get(input.spot());
            parts.clone().take(position).any(|earlier| spots.get(earlier.spot()).contains(&spot))
        };
        let inputs = (parts.clone().enumerate())
            .filter_map(|(position, input)| (!is_told(position, input)).then_some(input));
        let Some(first) = inputs.clone().next() else {
            self.explanation.add_source(spot);
            return Ok(());
        };
        let formats = origin.event() == Event::Percent || origin.builtin() == Some("format");
        let template = first.value().as_string().filter(|_| formats);
        let renders = origin.value().as_string().is_some() && origin.builtin() != Some("type");
        for input in inputs {
            match template.filter(|_| input.value().as_object().is_some()) {
                Some(template) => self.formatted_fields(input, &template, depth)?,
                None => {
                    let value = input.value();
                    if renders && (value.as_object().is_some() || value.as_array().is_some()) {
                        self.leads.rendered.push(self.cx, input)?;
                    }
                    self.input(input, depth)?;
                }
            }
        }
        Ok(())
    }

    /// The object is often a whole configuration, of which the template takes a few fields.
    fn formatted_fields(&mut self, object: Origin<'v>, template: &str, depth: usize) -> Eval<()> {
        for name in named_codes(template) {
            let key = Key::Field(name.to_owned());
            self.explanation.add_heading(depth + 1, format!("uses %({key}):"));
            self.follow(object, &[key], depth + 2)?;
        }
        Ok(())
    }

    fn input(&mut self, input: Origin<'v>, depth: usize) -> Eval<()> {
        let elements = input.value().as_array().map_or(&[][..], |array| array.elements());
        match input.event() {
            // These can be read in the code that is shown already.
            Event::Constant | Event::Sum | Event::Percent | Event::Computed => {
                self.follow(input, &[], depth)
            }
            Event::Array if (1..=MOST_ELEMENTS).contains(&elements.len()) => {
                // An element that fails was not needed.
                let cx = self.cx;
                let mut known =
                    elements.iter().filter_map(|it| record(cx, || it.force(cx)).ok()?.1);
                known.try_for_each(|element| self.input(element, depth))
            }
            _ => {
                self.explanation.add(depth + 1, "uses", self.spots.get(input.spot()));
                self.follow(input, &[], depth + 2)
            }
        }
    }
}
