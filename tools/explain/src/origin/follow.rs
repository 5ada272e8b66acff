//! Going back from a value to the code that a person would edit.
//!
//! What is sought is always a part of some origin's value, and a path says which part. A literal's
//! field and an array's element know their own code, so most of a path is passed in one jump. The
//! origin itself is needed only where `std` or plain JSON made the object.

use jitsonnet_compiler::Event;
use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::{Eval, Frame, Str, Value};

use super::Explanation;
use super::record::{Origin, record};
use super::search::Leads;
use crate::spots::Spots;

/// Following stops after this many origins, which a long recursion reaches without any new line.
const MOST_ORIGINS: usize = 50_000;

pub struct Follower<'a, 'v> {
    pub cx: &'a Frame<'v>,
    pub spots: &'a Spots,
    pub explanation: Explanation,
    pub leads: Leads<'v>,
    pub followed: usize,
}

/// `path` with `key` before it.
pub fn within(key: Key, path: &[Key]) -> Vec<Key> {
    [key].into_iter().chain(path.iter().cloned()).collect()
}

fn starts_with_keyword(code: &str, keyword: &str) -> bool {
    let continues = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    code.strip_prefix(keyword).is_some_and(|rest| !continues(rest))
}

impl<'a, 'v> Follower<'a, 'v> {
    pub fn new(cx: &'a Frame<'v>, spots: &'a Spots) -> Self {
        Follower {
            cx,
            spots,
            explanation: Explanation::default(),
            leads: Leads::default(),
            followed: 0,
        }
    }

    /// Explains the part at `path` of a program's result. Plain JSON has no origin.
    pub fn follow_result(
        &mut self,
        result: Value<'v>,
        origin: Option<Origin<'v>>,
        path: &[Key],
    ) -> Eval<()> {
        match origin {
            Some(origin) => self.follow(origin, path, 0),
            None => self.jump(result, path, 0).map(drop),
        }
    }

    /// Explains the part at `path` of the origin's value. The origin's own code has been shown.
    pub fn follow(&mut self, origin: Origin<'v>, path: &[Key], depth: usize) -> Eval<()> {
        self.followed += 1;
        self.explanation.is_cut_short |= self.followed > MOST_ORIGINS;
        self.cx.poll()?;
        if self.explanation.is_cut_short || self.jump(origin.value(), path, depth)? {
            return Ok(());
        }
        let spot = self.spots.get(origin.spot());
        match (origin.event(), origin.part(0), origin.part(1)) {
            (Event::Variable, Some(binding), _) => self.follow(binding, path, depth),
            (Event::Local, Some(value), _) => {
                self.explanation.add(depth, "local", spot);
                self.follow(value, path, depth)
            }
            (Event::Parameter, Some(argument), _) => {
                self.show(&format!("argument {}", spot.code()), argument, path, depth)
            }
            (Event::Parameter, None, _) => {
                self.explanation.add(depth, "parameter", spot.clone());
                self.explanation.add_source(spot);
                Ok(())
            }
            (Event::LoopVariable, Some(element), _) => self.show("element", element, path, depth),
            (Event::Index, Some(target), Some(key)) if target.value().as_string().is_none() => {
                if key.event() != Event::Constant {
                    self.leads.deciders.push(self.cx, key)?;
                }
                let key = match key.value().as_string() {
                    Some(name) => Key::Field(name.to_string()),
                    None => Key::Index(key.value().as_number().unwrap_or_default() as i64),
                };
                self.follow(target, &within(key, path), depth)
            }
            (Event::SuperIndex, Some(this), Some(name)) => {
                let position = origin.extra().as_number().map(|position| position as usize);
                let found = this.value().as_object().zip(name.value().as_string());
                let (this, name) = found.expect("the field was read");
                match this.definition(self.cx, name, position)? {
                    Some(field) if self.layers(field, path, depth)? => {}
                    _ => self.explanation.add_source(spot),
                }
                Ok(())
            }
            (Event::Import, ..) if let Some(file) = origin.extra().as_string() => {
                let import =
                    || Ok(self.cx.import_again(spot.address, &file)?.unwrap_or(Value::NULL));
                match record(self.cx, import)? {
                    (_, Some(body)) => self.show("file", body, path, depth),
                    (_, None) => self.computed(origin, depth),
                }
            }
            (Event::Choice, Some(condition), Some(branch)) if self.is_if(origin) => {
                self.leads.deciders.push(self.cx, condition)?;
                let holds = condition.value().as_boolean() == Some(true);
                let label = if holds { "condition true" } else { "condition false" };
                self.explanation.add(depth, label, self.spots.get(condition.spot()));
                self.show_result(if holds { "then" } else { "else" }, branch, path, depth)
            }
            (Event::Choice, _, Some(rest)) if starts_with_keyword(spot.code(), "assert") => {
                self.follow(rest, path, depth)
            }
            (Event::Call, ..) => match (origin.builtin(), origin.parts().skip(1).last()) {
                (Some(builtin), _) => self.through_builtin(builtin, origin, path, depth),
                (None, Some(result)) if result.value().is_identical(origin.value()) => {
                    self.show_result("function gives", result, path, depth)
                }
                (None, _) => self.computed(origin, depth),
            },
            (Event::Sum, Some(left), Some(right))
                if let Some((side, path)) =
                    self.holder(&[left.value(), right.value()], path)? =>
            {
                self.follow([left, right][side], &path, depth)
            }
            _ => self.computed(origin, depth),
        }
    }

    /// Gives the origin's code a line, and follows it.
    pub fn show(
        &mut self,
        label: &str,
        origin: Origin<'v>,
        path: &[Key],
        depth: usize,
    ) -> Eval<()> {
        self.explanation.add(depth, label, self.spots.get(origin.spot()));
        self.follow(origin, path, depth)
    }

    /// As [`Self::show`], but an `if` needs no line beside those of its condition and its branch.
    fn show_result(
        &mut self,
        label: &str,
        origin: Origin<'v>,
        path: &[Key],
        depth: usize,
    ) -> Eval<()> {
        match self.is_if(origin) {
            true => self.follow(origin, path, depth),
            false => self.show(label, origin, path, depth),
        }
    }

    fn is_if(&self, origin: Origin) -> bool {
        origin.event() == Event::Choice
            && starts_with_keyword(self.spots.get(origin.spot()).code(), "if")
    }

    /// Goes straight to the innermost field or element on `path` that knows its code, if any does.
    pub fn jump(&mut self, value: Value<'v>, path: &[Key], depth: usize) -> Eval<bool> {
        let (cx, Some((key, rest))) = (self.cx, path.split_first()) else { return Ok(false) };
        // One side of a sum may fail where the sum does not.
        if !rest.is_empty()
            && let Ok(Some(inner)) = key.find_in(cx, value)
            && self.jump(inner, rest, depth)?
        {
            return Ok(true);
        }
        if let (Key::Field(name), Some(object)) = (key, value.as_object()) {
            let field = object.definition(cx, Str::new(cx, name)?, None)?;
            return field.map_or(Ok(false), |field| self.layers(field, rest, depth));
        }
        match record(cx, || Ok(key.find_in(cx, value)?.unwrap_or(Value::NULL)))? {
            (_, Some(element)) => self.show("element", element, rest, depth).map(|()| true),
            (_, None) => Ok(false),
        }
    }

    /// Which of the operands of a sum holds the part at `path` that no jump could reach, and where.
    pub fn holder(&self, operands: &[Value<'v>], path: &[Key]) -> Eval<Option<(usize, Vec<Key>)>> {
        let (cx, Some((key, rest))) = (self.cx, path.split_first()) else { return Ok(None) };
        if let Key::Field(name) = key {
            let name = Str::new(cx, name)?;
            for (side, operand) in operands.iter().enumerate().rev() {
                let Some(object) = operand.as_object() else { continue };
                let mut definition = object.definition(cx, name, None)?;
                while let Some(field) = definition {
                    if !field.is_written() || !field.adds() {
                        return Ok(Some((side, path.to_vec())));
                    }
                    definition = field.overridden(cx)?;
                }
            }
            return Ok(None);
        }
        let lengths = operands.iter().map(|operand| operand.as_array().map_or(0, |it| it.len()));
        let Some(mut position) = key.position(lengths.clone().sum()) else { return Ok(None) };
        for (side, length) in lengths.enumerate() {
            if position < length {
                return Ok(Some((side, within(Key::Index(position as i64), rest))));
            }
            position -= length;
        }
        Ok(None)
    }
}
