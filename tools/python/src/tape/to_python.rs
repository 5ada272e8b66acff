//! From a tape to Python's values.

use std::collections::hash_map::Entry;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString};
use rustc_hash::FxHashMap;

use super::{Tape, Token, VALUES_BETWEEN_SIGNALS};

/// Up to this many names of fields are made once and then shared by their dicts.
const MOST_SHARED_NAMES: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub enum WholeNumbers {
    /// As `json.loads` reads them.
    Int,
    /// As `_gojsonnet` passes them to a native.
    Float,
}

/// A container that is being filled.
enum Unfinished<'py> {
    List(Bound<'py, PyList>),
    Dict(Bound<'py, PyDict>),
}

fn number(py: Python, number: f64, whole: WholeNumbers) -> PyResult<Bound<PyAny>> {
    if whole == WholeNumbers::Float || number.fract() != 0.0 {
        number.into_bound_py_any(py)
    } else if number.abs() < i64::MAX as f64 {
        (number as i64).into_bound_py_any(py)
    } else {
        py.get_type::<PyInt>().call1((number,))
    }
}

impl Tape {
    /// A list of the values.
    pub fn to_python<'py>(
        &self,
        py: Python<'py>,
        whole: WholeNumbers,
    ) -> PyResult<Bound<'py, PyList>> {
        let string = |text: &str| PyString::from_bytes(py, text.as_bytes());
        let values = PyList::empty(py);
        // Each with the number of items that it still lacks.
        let mut unfinished = vec![(Unfinished::List(values.clone()), usize::MAX)];
        let mut names = FxHashMap::default();
        let mut tokens = self.tokens.iter();
        for count in 1.. {
            while unfinished.pop_if(|(_, lacking)| *lacking == 0).is_some() {}
            let (parent, lacking) = unfinished.last_mut().expect("the outer list is never full");
            let Some(mut token) = tokens.next() else { break };
            let mut name = None;
            if let (Unfinished::Dict(_), Token::String(part)) = (&parent, token) {
                if names.len() == MOST_SHARED_NAMES {
                    names.clear();
                }
                name = Some(match names.entry(self.string(part)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(string(self.string(part))?),
                });
                token = tokens.next().expect("a value follows its name");
            }
            let (value, container) = match *token {
                Token::Null => (py.None().into_bound(py), None),
                Token::Boolean(boolean) => (boolean.into_bound_py_any(py)?, None),
                Token::Number(value) => (number(py, value, whole)?, None),
                Token::String(ref part) => (string(self.string(part))?.into_any(), None),
                Token::Array(length) => {
                    let list = PyList::empty(py);
                    (list.clone().into_any(), Some((Unfinished::List(list), length)))
                }
                Token::Object(length) => {
                    let dict = PyDict::new(py);
                    (dict.clone().into_any(), Some((Unfinished::Dict(dict), length)))
                }
            };
            match parent {
                Unfinished::List(list) => list.append(value)?,
                Unfinished::Dict(dict) => dict.set_item(name.as_deref(), value)?,
            }
            *lacking -= 1;
            unfinished.extend(container);
            if count % VALUES_BETWEEN_SIGNALS == 0 {
                py.check_signals()?;
            }
        }
        Ok(values)
    }
}
