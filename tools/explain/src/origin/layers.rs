//! The layers that define a field: which replace, which merge, and which one wins.

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::{Eval, Field, List, Str, Value};

use super::Explanation;
use super::follow::Follower;
use super::record::record;
use crate::spots::Spot;

/// The definitions of one field, lowest first.
struct Layers<'v> {
    fields: List<'v, Field<'v>>,
    /// This one and those above it make the value. It replaced all that are below it.
    base: usize,
}

impl Layers<'_> {
    fn label(&self, position: usize) -> String {
        let action = match position {
            0 => "defines",
            _ if self.fields[position].adds() => "merges",
            _ => "replaces",
        };
        match position {
            _ if position < self.base => format!("{action}, lost"),
            _ if position + 1 == self.fields.len() => format!("{action}, wins"),
            _ => action.to_owned(),
        }
    }
}

impl<'v> Follower<'_, 'v> {
    fn layers_from(&self, top: Field<'v>) -> Eval<Layers<'v>> {
        let (mut fields, mut next) = (List::new(), Some(top));
        while let Some(field) = next {
            fields.push(self.cx, field)?;
            next = field.overridden(self.cx)?;
        }
        fields.reverse();
        let base = fields.iter().rposition(|field| !field.adds()).unwrap_or(0);
        Ok(Layers { fields, base })
    }

    fn spot_of(&self, field: Field<'v>) -> Eval<Option<Spot>> {
        Ok(self.spots.of_field(self.cx, field)?.map(|spot| self.spots.get(spot)))
    }

    /// Explains the part at `path` of a field, unless `std` or plain JSON made that part.
    pub fn layers(&mut self, top: Field<'v>, path: &[Key], depth: usize) -> Eval<bool> {
        let (cx, layers) = (self.cx, self.layers_from(top)?);
        let Layers { fields, base } = &layers;
        let mut holder = None;
        if !path.is_empty() && base + 1 < fields.len() {
            let mut operands = List::new();
            for field in &fields[*base..] {
                operands.push(cx, field.evaluate_again(cx)?)?;
            }
            holder = self.holder(&operands, path)?.map(|(side, path)| (base + side, path));
        }
        let (followed, path) = match &holder {
            Some((position, path)) => (*position..position + 1, &path[..]),
            None => (*base..fields.len(), path),
        };
        if !fields[followed.end - 1].is_written() {
            return Ok(false);
        }

        let follow_layer = |this: &mut Self, field: Field<'v>, depth| match field
            .is_written()
            .then(|| record(cx, || field.evaluate_again(cx)))
            .transpose()?
        {
            Some((_, Some(origin))) => this.follow(origin, path, depth),
            _ => Ok(()),
        };
        if let ([only], Some(spot)) = (&fields[..], self.spot_of(top)?) {
            self.explanation.add(depth, "field", spot);
            return follow_layer(self, *only, depth).map(|()| true);
        }
        let name = Key::Field(top.name.to_string());
        self.explanation.add_heading(depth, format!("field {name} has {} layers:", fields.len()));
        // The story goes on below the list if it is the last layer's alone.
        let is_last_alone = followed.start + 1 == fields.len();
        for position in Explanation::shown_layers(fields.len()) {
            let Some(position) = position else {
                self.explanation.add_heading(depth + 1, "...".to_owned());
                continue;
            };
            let spot = self.spot_of(fields[position])?;
            self.explanation.add_layer(depth + 1, layers.label(position), spot);
            if followed.contains(&position) && !self.explanation.is_cut_short {
                follow_layer(
                    self,
                    fields[position],
                    if is_last_alone { depth } else { depth + 2 },
                )?;
            }
        }
        Ok(true)
    }

    /// The length of the longest start of `path` whose field takes `literal` from somewhere else.
    pub fn reference_above(
        &self,
        mut value: Value<'v>,
        path: &ValuePath,
        literal: &Spot,
    ) -> Eval<Option<usize>> {
        let (cx, mut longest) = (self.cx, None);
        for (depth, key) in path.0.iter().enumerate().take(path.0.len().saturating_sub(1)) {
            if let (Key::Field(name), Some(object)) = (key, value.as_object())
                && let Some(top) = object.definition(cx, Str::new(cx, name)?, None)?
            {
                let mut encloses = false;
                for &field in self.layers_from(top)?.fields.iter() {
                    encloses |= self.spot_of(field)?.is_some_and(|spot| spot.contains(literal));
                }
                longest = if encloses { longest } else { Some(depth + 1) };
            }
            value = path.take_key(cx, value, depth)?;
        }
        Ok(longest)
    }

    /// Notes what may surprise on the way to `path`: a hidden field, or a field that holds the part
    /// and was replaced as a whole, by or in the user's own code. Gives the value at `path`.
    pub fn note_the_way(&mut self, mut value: Value<'v>, path: &ValuePath) -> Eval<Value<'v>> {
        let cx = self.cx;
        for (depth, key) in path.0.iter().enumerate() {
            if let (Key::Field(name), Some(object)) = (key, value.as_object())
                && let Some(top) = object.definition(cx, Str::new(cx, name)?, None)?
            {
                let (way, Layers { fields, base }) =
                    (ValuePath(path.0[..=depth].to_vec()), self.layers_from(top)?);
                if !object.has(cx, top.name, false)? {
                    self.explanation.hidden.get_or_insert_with(|| way.to_string());
                }
                let winner = self
                    .spot_of(fields[base])?
                    // One that reads `super` may well keep what was there.
                    .filter(|winner| depth + 1 < path.0.len() && !winner.code().contains("super"));
                for &field in fields[..base].iter().rev() {
                    if let (Some(winner), Some(loser)) = (&winner, self.spot_of(field)?)
                        && (winner.file.is_own() || loser.file.is_own())
                    {
                        self.explanation.add_replacement(&way, loser, winner);
                    }
                }
            }
            value = path.take_key(cx, value, depth)?;
        }
        Ok(value)
    }
}
