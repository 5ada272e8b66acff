//! From what a native returned to a tape.

use std::collections::TryReserveError;

use jitsonnet_runtime::limits::{JSON_NESTING, STRING_BYTES};
use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyIterator, PyList, PyString, PyTuple};

use super::{Tape, Token, VALUES_BETWEEN_SIGNALS};

/// A container that is being read.
struct Unread {
    /// Of its token.
    position: usize,
    /// For a dict, these are pairs.
    items: Py<PyIterator>,
}

#[derive(Default)]
#[pyclass(module = "jitsonnet._native")]
pub struct ResultReader {
    tape: Tape,
    unread: Vec<Unread>,
}

fn out_of_memory(_: TryReserveError) -> PyErr {
    PyMemoryError::new_err(())
}

#[pymethods]
impl ResultReader {
    /// A longer list is over the limit, whatever it holds.
    #[classattr]
    const MOST_ITEMS: usize = STRING_BYTES / size_of::<Token>();

    #[new]
    fn new() -> ResultReader {
        ResultReader::default()
    }

    /// Stops at a part that only Python code can read, and gives it. The caller then goes on with
    /// a built-in value in its place.
    fn read<'py>(&mut self, mut value: Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let mut count = 0;
        while self.add(&value)? {
            let Some(next) = self.next_item(value.py())? else { return Ok(None) };
            value = next;
            count += 1;
            if count % VALUES_BETWEEN_SIGNALS == 0 {
                value.py().check_signals()?;
            }
        }
        Ok(Some(value))
    }
}

impl ResultReader {
    pub fn take(&mut self) -> Tape {
        std::mem::take(&mut self.tape)
    }

    /// Counts the next item in its container, and adds its name if it has one.
    fn next_item<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        while let Some(Unread { position, items }) = self.unread.last() {
            let Some(item) = items.bind(py).clone().next().transpose()? else {
                self.unread.pop();
                continue;
            };
            match &mut self.tape.tokens[*position] {
                Token::Array(length) => {
                    *length += 1;
                    return Ok(Some(item));
                }
                Token::Object(length) => *length += 1,
                _ => unreachable!("only a container has items"),
            }
            let (name, value): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
            if !name.is_instance_of::<PyString>() {
                let class = name.get_type().name()?;
                let message = format!("the keys of a dict must be str, not {class}");
                return Err(PyTypeError::new_err(message));
            }
            self.add(&name)?;
            return Ok(Some(value));
        }
        Ok(None)
    }

    /// Adds the token of `value`, unless its type is not built in. That of a container starts empty.
    fn add(&mut self, value: &Bound<PyAny>) -> PyResult<bool> {
        if let Ok(string) = value.cast::<PyString>() {
            let string = string.to_cow()?;
            self.check_size(string.len())?;
            return self.tape.push_string(&string).map(|()| true).map_err(out_of_memory);
        }
        let (token, items) = if value.is_none() {
            (Token::Null, None)
        } else if let Ok(boolean) = value.cast::<PyBool>() {
            (Token::Boolean(boolean.is_true()), None)
        } else if value.is_exact_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>() {
            (Token::Number(value.extract()?), None)
        } else if let Ok(dict) = value.cast::<PyDict>() {
            // A copy, since Python code may change the dict before all of it is read.
            (Token::Object(0), Some(dict.items().try_iter()?))
        } else if value.is_exact_instance_of::<PyList>() || value.is_exact_instance_of::<PyTuple>()
        {
            (Token::Array(0), Some(value.try_iter()?))
        } else {
            return Ok(false);
        };
        self.check_size(0)?;
        let position = self.tape.tokens.len();
        self.tape.push(token).map_err(out_of_memory)?;
        self.unread.extend(items.map(|items| Unread { position, items: items.unbind() }));
        if self.unread.len() > JSON_NESTING {
            return Err(PyValueError::new_err(format!(
                "the result contains itself, or is nested more than {JSON_NESTING} levels deep"
            )));
        }
        Ok(true)
    }

    /// Shared parts can make a small value expand without end.
    fn check_size(&self, more_bytes: usize) -> PyResult<()> {
        if self.tape.bytes() + more_bytes > STRING_BYTES {
            let message = format!("a result may take at most {STRING_BYTES} bytes");
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }
}
