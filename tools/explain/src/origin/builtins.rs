//! Following a value through the builtins that only pass it on.

use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::{Array, Eval, Value};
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
