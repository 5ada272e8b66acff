//! Following a value through the builtins that only pass it on.

use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::{Array, Eval, Selection, Value};
use jitsonnet_stdlib::BUILTINS;

use super::follow::{Follower, within};
use super::record::Origin;

impl<'v> Follower<'_, 'v> {
    /// The parts of `call` are the function, and then its arguments as the builtin evaluated them.
    pub fn through_builtin(
        &mut self,
        builtin: &str,
        call: Origin<'v>,
        path: &[Key],
        depth: usize,
    ) -> Eval<()> {
        let cx = self.cx;
        let last =
            call.parts().skip(1).last().filter(|last| last.value().is_identical(call.value()));
        match (builtin, call.part(1), call.part(2), last) {
            ("get", Some(object), Some(name), last)
                if let (Some(fields), Some(name)) =
                    (object.value().as_object(), name.value().as_string()) =>
            {
                match last {
                    // A hidden field may have been passed over.
                    Some(default)
                        if self
                            .spots
                            .get(call.spot())
                            .contains(&self.spots.get(default.spot()))
                            && !fields.has(cx, name, false)? =>
                    {
                        self.show("default", default, path, depth)
                    }
                    _ if fields.has(cx, name, true)? => {
                        self.follow(object, &within(Key::Field(name.to_string()), path), depth)
                    }
                    _ => self.computed(call, depth),
                }
            }
            ("extVar", ..) => {
                self.explanation.add_source(self.spots.get(call.spot()));
                Ok(())
            }
            ("foldl" | "foldr" | "sort" | "set" | "setUnion" | "uniq", ..)
                if let Some((array, path)) = self.passed_on(builtin, call, path) =>
            {
                self.follow(array, &path, depth)
            }
            (
                "objectValues" | "objectValuesAll" | "objectKeysValues" | "objectKeysValuesAll",
                Some(object),
                ..,
            ) if let Some(path) = self.before_listing(builtin, object.value(), path)? => {
                self.follow(object, &path, depth)
            }
            ("mapWithKey", ..)
                if let [key, ..] = path
                    && let Some(object) =
                        call.parts().find(|it| it.value().as_object().is_some()) =>
            {
                self.explanation.add_source(self.spots.get(call.spot()));
                // The function need not have read it.
                if key.find_in(cx, object.value()).is_err() {
                    return Ok(());
                }
                self.explanation.add_heading(depth + 1, format!("uses its field {key}:"));
                self.follow(object, std::slice::from_ref(key), depth + 2)
            }
            ("foldl" | "foldr" | "trace", _, _, Some(result)) => {
                self.show(&format!("std.{builtin} gives"), result, path, depth)
            }
            ("mergePatch", Some(patch), Some(target), _) if !path.is_empty() => {
                self.through_patch([target, patch], path, depth)
            }
            ("prune", Some(whole), ..)
                if let Some(path) = self.before_pruning(whole.value(), path)? =>
            {
                self.follow(whole, &path, depth)
            }
            _ => self.computed(call, depth),
        }
    }

    /// The part at `path`, if there is one and it is not hidden. Errors count as none.
    fn visible_part(&self, whole: Value<'v>, path: &[Key]) -> Option<Value<'v>> {
        path.iter().try_fold(whole, |value, key| match (key, value.as_object()) {
            (Key::Field(name), Some(object)) => {
                jitsonnet_launcher::kubernetes::field(self.cx, object, name).ok()?
            }
            _ => key.find_in(self.cx, value).ok()?,
        })
    }

    /// An array among the arguments, and the path in it of the very value that is at `path` in the
    /// result. Sorting moves elements, and a fold of patches takes each part from the last that has it.
    fn passed_on(
        &self,
        builtin: &str,
        call: Origin<'v>,
        path: &[Key],
    ) -> Option<(Origin<'v>, Vec<Key>)> {
        let (first, rest) = path.split_first()?;
        let is_fold = builtin.starts_with("fold");
        let (sought, inside) = match first {
            Key::Field(_) if is_fold => (self.visible_part(call.value(), path)?, path),
            Key::Index(_) if !is_fold => (first.find_in(self.cx, call.value()).ok()??, &[][..]),
            _ => return None,
        };
        let spot = self.spots.get(call.spot());
        let mut arguments = call.parts().filter(|part| spot.contains(&self.spots.get(part.spot())));
        arguments.find_map(|argument| {
            let position = argument.value().as_array()?.elements().iter().rposition(|element| {
                let part = element.force(self.cx).ok().and_then(|it| self.visible_part(it, inside));
                part.is_some_and(|part| part.is_identical(sought))
            })?;
            Some((argument, within(Key::Index(position as i64), if is_fold { path } else { rest })))
        })
    }

    /// Where the part at `path` of a list of an object's values is in the object.
    fn before_listing(
        &self,
        builtin: &str,
        object: Value<'v>,
        path: &[Key],
    ) -> Eval<Option<Vec<Key>>> {
        let (Some(object), [index, rest @ ..]) = (object.as_object(), path) else {
            return Ok(None);
        };
        let rest = match rest {
            _ if !builtin.contains("Keys") => rest,
            [Key::Field(name), rest @ ..] if name == "value" => rest,
            _ => return Ok(None),
        };
        let selection = if builtin.ends_with("All") { Selection::All } else { Selection::Output };
        let mut fields = object.fields(self.cx, selection)?;
        let field = index.position(fields.len()).and_then(|position| fields.nth(position));
        Ok(field.map(|field| within(Key::Field(field.name.to_string()), rest)))
    }

    fn through_patch(&mut self, sides: [Origin<'v>; 2], path: &[Key], depth: usize) -> Eval<()> {
        let [target, patch] = sides;
        // Only objects are merged, so an array is from one side as a whole.
        let fields = &path[..path.iter().take_while(|key| matches!(key, Key::Field(_))).count()];
        let [old, new] = sides.map(|side| self.visible_part(side.value(), fields));
        let is_object = |part: Option<Value>| part.is_some_and(|part| part.as_object().is_some());
        if is_object(old) && is_object(new) {
            self.explanation.add_heading(depth, "std.mergePatch merges two objects:".to_owned());
            self.explanation.add(depth + 1, "target", self.spots.get(target.spot()));
            self.follow(target, path, depth + 2)?;
            self.explanation.add(depth + 1, "patch, wins", self.spots.get(patch.spot()));
            return self.follow(patch, path, depth + 2);
        }
        if new.is_none() {
            return self.show("target of patch", target, path, depth);
        }
        if old.is_some() {
            self.explanation.add(depth, "target, lost", self.spots.get(target.spot()));
        }
        self.show("patch, wins", patch, path, depth)
    }

    /// Where the part at `path` was before `std.prune` took elements out of the arrays on its way.
    fn before_pruning(&self, mut value: Value<'v>, path: &[Key]) -> Eval<Option<Vec<Key>>> {
        let (cx, mut before) = (self.cx, Vec::new());
        let prune = BUILTINS[jitsonnet_stdlib::find("prune").expect("it is a builtin")].call;
        for mut key in path.iter().cloned() {
            if let Some(array) = value.as_array() {
                let mut kept = Vec::new();
                for (position, element) in (0..).zip(array.elements()) {
                    let alone = Array::from_slice(cx, &[*element])?;
                    let pruned = prune(cx, &[Some(alone.into()), None, None, None])?;
                    kept.extend(
                        pruned.as_array().filter(|left| !left.is_empty()).map(|_| position),
                    );
                }
                let Some(position) = key.position(kept.len()) else { return Ok(None) };
                key = Key::Index(kept[position]);
            }
            let Some(inner) = key.find_in(cx, value)? else { return Ok(None) };
            before.push(key);
            value = inner;
        }
        Ok(Some(before))
    }
}
