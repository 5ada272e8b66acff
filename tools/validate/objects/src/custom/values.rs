//! Holding a custom resource to its schema's constraints. Its types have been checked.

use jitsonnet_cel::{List, Map, Path, Step, Value};
use jitsonnet_runtime::closest_name;
use jitsonnet_runtime::json::quoted;
use rustc_hash::FxHashSet;

use crate::fault::{Faults, shown};
use crate::json::Json;
use crate::schema::{Constraints, Schema, SchemaId, Shape, Uniqueness};
use crate::view::View;

/// A message lists this many of an enum's values.
const MOST_LISTED: usize = 12;

pub struct Constrainer<'a, 'f> {
    pub view: &'a View<'a>,
    pub faults: &'f mut Faults,
}

/// A text that is the same for equal values.
fn canonical(value: Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Double(number) => number.to_string(),
        Value::String(text) => quoted(text),
        Value::List(list) => {
            let items: Vec<_> = list.items().iter().map(|&item| canonical(item)).collect();
            format!("[{}]", items.join(","))
        }
        Value::Map(map) => {
            let member =
                |&(name, value): &(Value, Value)| canonical(name) + ":" + &canonical(value);
            let mut members: Vec<_> = map.entries().iter().map(member).collect();
            members.sort();
            format!("{{{}}}", members.join(","))
        }
        _ => "null".to_owned(),
    }
}

impl<'a> Constrainer<'a, '_> {
    pub fn check(&mut self, value: Value<'a>, id: SchemaId, path: &Path) {
        let schema = &self.view.schemas[id];
        if schema.is_go || !schema.is_constrained {
            return;
        }
        if let Some(constraints) = &schema.constraints {
            self.constrain(value, constraints, path);
        }
        match value {
            Value::Map(map) => self.fields(map, schema, path),
            Value::List(list) => {
                let Some(inner) = schema.inner else { return };
                for (index, &item) in list.items().iter().enumerate() {
                    self.check(item, inner, &Path::Under(path, Step::Index(index)));
                }
            }
            _ => {}
        }
    }

    fn fields(&mut self, map: &'a dyn Map, schema: &Schema, path: &Path) {
        for &(name, value) in map.entries() {
            let Value::String(name) = name else { continue };
            if let Some(id) = schema.constraining(name) {
                self.check(value, id, &Path::Under(path, Step::Field(name)));
            }
        }
        for name in ["apiVersion", "kind"].into_iter().filter(|_| schema.is_resource) {
            if matches!(map.field(name), None | Some(Value::String(""))) {
                self.faults.add(&Path::Under(path, Step::Field(name)), "is required");
            }
        }
    }

    fn constrain(&mut self, value: Value<'a>, wanted: &'a Constraints, path: &Path) {
        self.choices(value, &wanted.choices, path);
        match value {
            Value::Null => return,
            Value::String(text) => self.text(text, wanted, path),
            Value::Int(number) => self.number(number as f64, true, wanted, path),
            Value::Double(number) => self.number(number, false, wanted, path),
            Value::List(list) => {
                self.size(list.items().len(), wanted.items, "items", path);
                self.uniqueness(list, &wanted.uniqueness, path);
            }
            Value::Map(map) => {
                self.size(map.entries().len(), wanted.fields, "fields", path);
                for name in wanted.required.iter().filter(|name| map.field(name).is_none()) {
                    self.faults.add(&Path::Under(path, Step::Field(name)), "is required");
                }
            }
            _ => {}
        }
        self.combinations(value, wanted, path);
    }

    fn choices(&mut self, value: Value<'a>, choices: &'a [Box<str>], path: &Path) {
        let is_chosen = |choice: &'a str| match value {
            // The server does not find a null even where it is listed.
            Value::Null => false,
            Value::String(text) => Json::trusted(choice).as_text().is_some_and(|own| own == text),
            _ => {
                canonical(self.view.read_text(choice, SchemaId::ANY, Path::Root))
                    == canonical(value)
            }
        };
        if choices.is_empty() || choices.iter().any(|choice| is_chosen(choice)) {
            return;
        }
        let texts: Vec<_> = choices.iter().filter_map(|own| Json::trusted(own).as_text()).collect();
        let (found, help) = match value {
            Value::String(text) => {
                (shown(text), closest_name(text, texts.iter().map(|own| &**own)))
            }
            _ => (format!("{:.80}", canonical(value)), None),
        };
        let listed = choices[..choices.len().min(MOST_LISTED)].join(", ");
        let more = if choices.len() > MOST_LISTED { ", ..." } else { "" };
        self.faults.add_with_help(path, format!("{found} is not one of {listed}{more}"), help);
    }

    fn text(&mut self, text: &str, wanted: &Constraints, path: &Path) {
        if wanted.characters != [None, None] {
            self.size(text.chars().count(), wanted.characters, "characters", path);
        }
        if let Some((source, pattern)) = &wanted.pattern
            && !pattern.is_match(text)
        {
            self.faults.add(path, format!("{} does not match `{source}`", shown(text)));
        }
        if let Some((name, has_format)) = &wanted.format
            && !has_format(text)
        {
            self.faults.add(path, format!("{} does not have the format {name}", shown(text)));
        }
    }

    fn number(&mut self, number: f64, is_integer: bool, wanted: &Constraints, path: &Path) {
        // To compare with an integer, the server drops the fraction of the schema's number.
        let comparable = |own: f64| if is_integer { own.trunc() } else { own };
        for (bound, sign, words) in [
            (wanted.minimum, 1.0, ["at least", "more than"]),
            (wanted.maximum, -1.0, ["at most", "less than"]),
        ] {
            let Some((bound, is_exclusive)) = bound else { continue };
            let bound = comparable(bound);
            if number * sign < bound * sign || (is_exclusive && number == bound) {
                let words = words[usize::from(is_exclusive)];
                self.faults.add(path, format!("must be {words} {bound}, but is {number}"));
            }
        }
        if let Some(factor) = wanted.multiple_of.map(comparable) {
            // The server allows for the rounding of a factor such as 0.1.
            let times = number / factor;
            let allowance = if is_integer { 0.0 } else { times.abs() * 1e-9 };
            if factor == 0.0 {
                self.faults.add(path, "the server takes no integer where `multipleOf` is below 1");
            } else if (times - times.round()).abs() > allowance {
                self.faults.add(path, format!("{number} is not a multiple of {factor}"));
            }
        }
    }

    fn size(&mut self, size: usize, [least, most]: [Option<usize>; 2], unit: &str, path: &Path) {
        if let Some(least) = least.filter(|&least| size < least) {
            self.faults.add(path, format!("has too few {unit}: {size}, and the least is {least}"));
        }
        if let Some(most) = most.filter(|&most| size > most) {
            self.faults.add(path, format!("has too many {unit}: {size}, and the most is {most}"));
        }
    }

    fn uniqueness(&mut self, list: &dyn List, uniqueness: &Uniqueness, path: &Path) {
        if *uniqueness == Uniqueness::None || list.items().len() < 2 {
            return;
        }
        let mut seen = FxHashSet::default();
        for (index, &item) in list.items().iter().enumerate() {
            let identity = match (uniqueness, item) {
                (Uniqueness::Keys(keys), Value::Map(map)) => {
                    let part = |key: &String| {
                        format!("{key} {}", canonical(map.field(key).unwrap_or(Value::Null)))
                    };
                    keys.iter().map(part).collect::<Vec<_>>().join(" and ")
                }
                _ => canonical(item),
            };
            if let Some(identity) = seen.replace(identity) {
                let message = format!("{identity:.200} is in the list already");
                self.faults.add(&Path::Under(path, Step::Index(index)), message);
            }
        }
    }

    fn combinations(&mut self, value: Value<'a>, wanted: &Constraints, path: &Path) {
        wanted.all_of.iter().for_each(|&part| self.check(value, part, path));
        let fits = |&part: &SchemaId| {
            let mut faults = Faults::default();
            Constrainer { view: self.view, faults: &mut faults }.check(value, part, path);
            // Only the two parts of an integer-or-string may have a type here.
            let has_type = match self.view.schemas[part].shape {
                Shape::String => matches!(value, Value::String(_)),
                Shape::Int32 | Shape::Int64 => !matches!(value, Value::String(_)),
                _ => true,
            };
            has_type && faults.is_empty()
        };
        let fits_any = wanted.any_of.is_empty() || wanted.any_of.iter().any(fits);
        let fitting = wanted.one_of.iter().filter(|part| fits(part)).count();
        if wanted.not.as_ref().is_some_and(fits) {
            self.faults.add(path, "fits the schema's `not`");
        }
        if !fits_any {
            self.faults.add(path, "fits no part of the schema's `anyOf`");
        }
        if !wanted.one_of.is_empty() && fitting != 1 {
            let message = format!("must fit one part of the schema's `oneOf`, but fits {fitting}");
            self.faults.add(path, message);
        }
    }
}
