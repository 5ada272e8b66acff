//! Reads JSON as Go decodes it into a struct: names match in any case, and null means absent.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

pub struct GoStruct<'a> {
    fields: Option<&'a Map<String, Value>>,
    /// What goes before the name of a field in a message.
    prefix: String,
}

impl<'a> GoStruct<'a> {
    pub fn new(fields: &'a Map<String, Value>, prefix: &str) -> GoStruct<'a> {
        GoStruct { fields: Some(fields), prefix: prefix.to_owned() }
    }

    fn read<T>(
        &self,
        name: &str,
        expected: &str,
        convert: impl Fn(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let mut fields = self.fields.into_iter().flatten();
        let found = fields.rfind(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null());
        let mistyped = || format!("{}{name} must be {expected}", self.prefix);
        found.map(|(_, value)| convert(value).ok_or_else(mistyped)).transpose()
    }

    pub fn string(&self, name: &str) -> Result<Option<&'a str>, String> {
        self.read(name, "a string", Value::as_str)
    }

    pub fn boolean(&self, name: &str) -> Result<Option<bool>, String> {
        self.read(name, "true or false", Value::as_bool)
    }

    pub fn map(&self, name: &str) -> Result<Option<&'a Map<String, Value>>, String> {
        self.read(name, "an object", Value::as_object)
    }

    /// Empty if it is absent.
    pub fn inner(&self, name: &str) -> Result<GoStruct<'a>, String> {
        Ok(GoStruct { fields: self.map(name)?, prefix: format!("{}{name}.", self.prefix) })
    }

    pub fn strings(&self, name: &str) -> Result<Vec<String>, String> {
        let convert = |value: &Value| value.as_array()?.iter().map(element).collect();
        Ok(self.read(name, "an array of strings", convert)?.unwrap_or_default())
    }

    pub fn string_map(&self, name: &str) -> Result<BTreeMap<String, String>, String> {
        let entry = |(key, value): (&String, &Value)| Some((key.clone(), element(value)?));
        let convert = |value: &Value| value.as_object()?.iter().map(entry).collect();
        Ok(self.read(name, "an object of strings", convert)?.unwrap_or_default())
    }
}

fn element(value: &Value) -> Option<String> {
    if value.is_null() { Some(String::new()) } else { value.as_str().map(str::to_owned) }
}
