//! A cursor in an object, which knows its path and reports faults there.
//!
//! A field gets one fault at most, so a check need not ask whether an earlier one has failed.

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::ops::Deref;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use jitsonnet_cel::{Path, Step, Value};
use rustc_hash::FxHashSet;

use super::text::Format;
use crate::builtin::read::{Read, Set};
use crate::fault::{Fault, Faults, owned_path, shown};

pub struct Report<'a> {
    pub arena: &'a Bump,
    pub faults: RefCell<Faults>,
    pub faulty_paths: RefCell<FxHashSet<String>>,
}

/// A field that is absent holds null, and passes every check but `require`.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub value: Value<'a>,
    path: &'a Path<'a>,
    report: &'a Report<'a>,
}

impl<'a> Deref for Field<'a> {
    type Target = Value<'a>;

    fn deref(&self) -> &Value<'a> {
        &self.value
    }
}

impl Display for Field<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.value {
            Value::String(text) => out.write_str(&shown(text)),
            Value::Int(number) => number.fmt(out),
            Value::Bool(value) => value.fmt(out),
            _ => out.write_str("it"),
        }
    }
}

/// Such as `a, b or c`.
pub struct Alternatives<I>(pub I);

impl<I: IntoIterator<Item: AsRef<str> + Display> + Clone> Display for Alternatives<I> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut names =
            self.0.clone().into_iter().filter(|name| !name.as_ref().is_empty()).peekable();
        names.next().map_or(Ok(()), |first| first.fmt(out))?;
        while let Some(name) = names.next() {
            write!(out, "{}{name}", if names.peek().is_some() { ", " } else { " or " })?;
        }
        Ok(())
    }
}

impl<'a> Field<'a> {
    pub fn root(value: Value<'a>, report: &'a Report<'a>) -> Field<'a> {
        Field { value, path: &Path::Root, report }
    }

    #[inline]
    pub fn part(self, step: Step<'a>, value: Value<'a>) -> Field<'a> {
        Field { value, path: self.report.arena.alloc(Path::Under(self.path, step)), ..self }
    }

    pub fn get(self, name: &'a str) -> Field<'a> {
        self.part(Step::Field(name), self.at(name))
    }

    pub fn items(self) -> impl Iterator<Item = Field<'a>> + Clone {
        let items = self.elements().iter().enumerate();
        items.map(move |(index, item)| self.part(Step::Index(index), *item))
    }

    /// The items of the array in the field `name`.
    pub fn each(self, name: &'a str) -> impl Iterator<Item = Field<'a>> + Clone {
        self.get(name).items()
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.members().map(move |(name, value)| (name, self.part(Step::Field(name), value)))
    }

    pub fn arena(self) -> &'a Bump {
        self.report.arena
    }

    pub fn set_of<T: Ord + Copy>(self, items: impl IntoIterator<Item = T>) -> Set<'a, T> {
        Set::new(items, self.report.arena)
    }

    /// The names of this array's items.
    pub fn names(self) -> Set<'a, &'a str> {
        self.set_of(self.elements().iter().map(|item| item.at("name").text()))
    }

    #[cold]
    #[inline(never)]
    fn add_fault(self, message: &dyn Display, is_of_name: bool) {
        let mut faults = self.report.faults.borrow_mut();
        if faults.is_full() {
            return;
        }
        let path = owned_path(self.path);
        if self.report.faulty_paths.borrow_mut().insert(path.to_string()) {
            faults.push(Fault { path, message: message.to_string(), help: None, is_of_name });
        }
    }

    pub fn fault(self, message: impl Display) {
        self.add_fault(&message, false);
    }

    /// A fault that begins with the value.
    pub fn refuse(self, reason: impl Display) {
        match self.value {
            Value::String(_) | Value::Int(_) | Value::Bool(_) => {
                self.fault(format_args!("{self} {reason}"));
            }
            _ => self.fault(reason),
        }
    }

    #[inline]
    pub fn refuse_if(self, is_wrong: bool, reason: impl Display) {
        if is_wrong && self.is_set() {
            self.refuse(reason);
        }
    }

    pub fn require(self) {
        if self.is_blank() {
            self.fault("is required");
        }
    }

    /// `circumstance` is such as "for a NodePort".
    pub fn require_if(self, is_needed: bool, circumstance: impl Display) {
        if is_needed && self.is_blank() {
            self.fault(format_args!("is required {circumstance}"));
        }
    }

    pub fn forbid_if(self, is_forbidden: bool, circumstance: impl Display) {
        if is_forbidden && self.is_set() {
            self.fault(format_args!("is not allowed {circumstance}"));
        }
    }

    /// It must be there exactly when the field `switch` of `owner` holds `choice`.
    pub fn goes_with(self, owner: Field, switch: &str, choice: &str) {
        let is_chosen = owner.at(switch).text() == choice;
        self.require_if(is_chosen, format_args!("when {switch} is {choice}"));
        self.forbid_if(!is_chosen, format_args!("unless {switch} is {choice}"));
    }

    pub fn has_format(self, format: Format) {
        if let Value::String(text) = self.value
            && let Err(reason) = format(text)
        {
            if text.is_empty() { self.fault("must not be empty") } else { self.refuse(reason) }
        }
    }

    /// Checks the keys of a map, and shows none of its values.
    pub fn has_keys(self, format: Format) {
        for (key, value) in self.members() {
            if let Err(reason) = format(key) {
                let message = format_args!("the key {} {reason}", shown(key));
                self.part(Step::Field(key), value).add_fault(&message, true);
            }
        }
    }

    pub fn is_between(self, least: i64, most: i64) {
        let is_outside = self.integer().is_some_and(|number| number < least || number > most);
        self.refuse_if(is_outside, format_args!("is not between {least} and {most}"));
    }

    /// For an integer or a quantity.
    pub fn is_at_least(self, least: i64) {
        let is_less = match self.value {
            Value::Int(number) => number < least,
            _ => self.quantity().is_some_and(|amount| amount < least.into()),
        };
        match least {
            0 => self.refuse_if(is_less, "must not be negative"),
            _ => self.refuse_if(is_less, format_args!("must be at least {least}")),
        }
    }

    pub fn is_positive(self) {
        self.refuse_if(self.quantity().is_some_and(|it| it.sign() <= 0), "must be more than 0");
    }

    pub fn is_one_of(self, choices: &[&str]) {
        self.is_among(choices.iter().copied());
    }

    pub fn is_among<'c>(self, choices: impl Iterator<Item = &'c str> + Clone) {
        let is_known = choices.clone().any(|choice| choice == self.text());
        self.refuse_if(!is_known, format_args!("must be {}", Alternatives(choices)));
    }

    pub fn has_at_most(self, most: usize) {
        let count = self.elements().len();
        if count > most {
            self.fault(format_args!("has {count} items, but may have at most {most}"));
        }
    }

    pub fn has_at_most_one_of(self, names: &[&'a str]) -> bool {
        let mut given = names.iter().filter(|name| self.has(name));
        let Some(first) = given.next() else { return false };
        given.for_each(|other| self.get(other).forbid_if(true, format_args!("beside {first}")));
        true
    }

    pub fn has_one_of(self, names: &[&'a str]) {
        if self.is_set() && !self.has_at_most_one_of(names) {
            self.fault(format_args!("needs one of {}", Alternatives(names)));
        }
    }
}

/// Refuses each field that has the key of an earlier one.
pub fn distinct_by<'a, K: Ord>(fields: impl IntoIterator<Item = (K, Field<'a>)>) {
    let mut fields = fields.into_iter().filter(|(_, field)| field.is_set());
    let (Some(first), Some(second)) = (fields.next(), fields.next()) else { return };
    let arena = first.1.report.arena;
    let mut all = Vec::from_iter_in([first, second].into_iter().chain(fields).enumerate(), arena);
    all.sort_unstable_by(|(i, (left, _)), (j, (right, _))| (left, i).cmp(&(right, j)));
    for same in all.chunk_by(|(_, (left, _)), (_, (right, _))| left == right) {
        let (_, (_, earliest)) = same[0];
        for (_, (_, repeat)) in &same[1..] {
            repeat.refuse(format_args!("repeats {}", owned_path(earliest.path)));
        }
    }
}

/// Refuses each string that is the same as an earlier one.
pub fn distinct<'a>(fields: impl IntoIterator<Item = Field<'a>>) {
    distinct_by(fields.into_iter().map(|field| (field.text(), field)));
}
