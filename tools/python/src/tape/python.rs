//! Python's side of a tape.

use std::collections::TryReserveError;
use std::collections::hash_map::Entry;

use jitsonnet_runtime::limits::{JSON_NESTING, STRING_BYTES};
use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyIterator, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};
use rustc_hash::FxHashMap;

use super::{Tape, Token};

/// A long conversion lets signal handlers run this often.
const VALUES_BETWEEN_SIGNALS: usize = 1 << 16;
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

/// A container that is being read.
struct Unread<'py> {
    /// Of its token.
    position: usize,
    /// For a dict, these are pairs.
    items: Bound<'py, PyIterator>,
}

fn out_of_memory(_: TryReserveError) -> PyErr {
    PyMemoryError::new_err(())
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

/// Looser than `collections.abc.Sequence`, which NumPy's arrays are not.
fn is_sequence(value: &Bound<PyAny>) -> PyResult<bool> {
    let (py, class) = (value.py(), value.get_type());
    Ok(value.is_instance_of::<PyList>()
        || (class.hasattr(intern!(py, "__getitem__"))? && !class.hasattr(intern!(py, "keys"))?))
}

fn wrong_type(expected: &str, value: &Bound<PyAny>) -> PyErr {
    match value.get_type().name() {
        Ok(class) => PyTypeError::new_err(format!("{expected}, not {class}")),
        Err(error) => error,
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

    /// What a native returned.
    pub fn from_python(value: Bound<PyAny>) -> PyResult<Tape> {
        let mut tape = Tape::default();
        let mut unread = Vec::from_iter(tape.begin(&value)?);
        let mut count = 0;
        while let Some(Unread { position, items }) = unread.last_mut() {
            let Some(mut item) = items.next().transpose()? else {
                unread.pop();
                continue;
            };
            match &mut tape.tokens[*position] {
                Token::Array(length) => *length += 1,
                Token::Object(length) => {
                    *length += 1;
                    let name: Bound<PyAny>;
                    (name, item) = item.extract()?;
                    if !name.is_instance_of::<PyString>() {
                        return Err(wrong_type("the keys of a dict must be str", &name));
                    }
                    tape.begin(&name)?;
                }
                _ => unreachable!("only a container has items"),
            }
            unread.extend(tape.begin(&item)?);
            if unread.len() > JSON_NESTING {
                return Err(PyValueError::new_err(format!(
                    "the result contains itself, or is nested more than {JSON_NESTING} levels deep"
                )));
            }
            count += 1;
            if count % VALUES_BETWEEN_SIGNALS == 0 {
                value.py().check_signals()?;
            }
        }
        Ok(tape)
    }

    /// Adds the token of `value`. That of a container starts empty, and the caller adds the items.
    fn begin<'py>(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Option<Unread<'py>>> {
        if let Ok(string) = value.cast::<PyString>() {
            let string = string.to_cow()?;
            self.check_size(string.len())?;
            return self.push_string(&string).map(|()| None).map_err(out_of_memory);
        }
        let (token, items) = if value.is_none() {
            (Token::Null, None)
        } else if let Ok(boolean) = value.cast::<PyBool>() {
            (Token::Boolean(boolean.is_true()), None)
        } else if value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
            (Token::Number(value.extract()?), None)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            // A copy, since reading a sequence can run code that changes the dict.
            (Token::Object(0), Some(dict.items().try_iter()?))
        } else if is_sequence(value)? {
            (Token::Array(0), Some(value.try_iter()?))
        } else {
            let expected = "a result must be None, a bool, a number, a str, a sequence or a dict";
            return Err(wrong_type(expected, value));
        };
        self.check_size(0)?;
        let position = self.tokens.len();
        self.push(token).map_err(out_of_memory)?;
        Ok(items.map(|items| Unread { position, items }))
    }

    /// Shared parts can make a small value expand without end.
    fn check_size(&self, more_bytes: usize) -> PyResult<()> {
        if self.bytes() + more_bytes > STRING_BYTES {
            let message = format!("a result may take at most {STRING_BYTES} bytes");
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }
}
