//! The classes that Python sees. `jitsonnet/_native.pyi` gives their types.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jitsonnet_driver::workspace::Rooted;
use jitsonnet_syntax::SourceFile;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::evaluation::{Options, Output, evaluate};
use crate::program::compile;
use crate::tape::{ResultReader, WholeNumbers};
use crate::task::{Answer, Progress, Reply, Request, Task};

fn new_task<T>(work: impl FnOnce() -> Result<T, String> + 'static) -> PyResult<Task<T>> {
    Task::new(work).map_err(|cause| {
        PyRuntimeError::new_err(format!("ERROR: cannot reserve a stack: {cause}\n"))
    })
}

#[pyclass(frozen, module = "jitsonnet._native")]
pub struct Program(Arc<Rooted>);

#[pymethods]
impl Program {
    #[new]
    fn new(
        py: Python,
        name: String,
        source: &[u8],
        search_paths: Vec<PathBuf>,
        asks_for_imports: bool,
    ) -> PyResult<Program> {
        let source = source.to_vec();
        let mut task = new_task(move || {
            compile(SourceFile::new(name, source), search_paths, asks_for_imports)
                .map_err(|error| error.render_plain(0))
        })?;
        match py.detach(move || task.resume(Ok(None))) {
            Progress::Ended(result) => {
                Ok(Program(Arc::new(result.map_err(PyRuntimeError::new_err)?)))
            }
            Progress::Asks(_) => unreachable!("imports are loaded only by an evaluation"),
        }
    }

    fn start(&self, options: Options, as_text: bool, ticks: bool) -> PyResult<Evaluation> {
        let program = Arc::clone(&self.0);
        let task = new_task(move || evaluate(&program, options, as_text, ticks))?;
        Ok(Evaluation(Mutex::new(Some((task, Ok(None))))))
    }
}

type Suspended = Option<(Task<Output>, Reply)>;

/// It is empty while its task runs, since an exiting interpreter may free a daemon thread's objects.
#[pyclass(frozen, module = "jitsonnet._native")]
pub struct Evaluation(Mutex<Suspended>);

impl Evaluation {
    fn suspended(&self) -> MutexGuard<'_, Suspended> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reply(&self, reply: Reply) {
        if let Some((_, next)) = &mut *self.suspended() {
            *next = reply;
        }
    }
}

#[pymethods]
impl Evaluation {
    /// Runs until the next request or the end. It gives the kind of event, a name and a value.
    fn advance(&self, py: Python) -> PyResult<(&'static str, String, Py<PyAny>)> {
        let suspended = self.suspended().take();
        let (mut task, reply) =
            suspended.ok_or_else(|| PyRuntimeError::new_err("the evaluation has ended"))?;
        let request = match py.detach(|| task.resume(reply)) {
            Progress::Asks(request) => request,
            Progress::Ended(Err(text)) => return Ok(("error", text, py.None())),
            Progress::Ended(Ok(output)) => {
                let result = match output {
                    Output::Text(text) => PyString::from_bytes(py, text.as_bytes())?.into_any(),
                    Output::Value(tape) => tape.to_python(py, WholeNumbers::Int)?.get_item(0)?,
                };
                return Ok(("result", String::new(), result.unbind()));
            }
        };
        *self.suspended() = Some((task, Ok(None)));
        Ok(match request {
            Request::Tick => ("tick", String::new(), py.None()),
            Request::Import { folder, path } => ("import", path, folder.into_py_any(py)?),
            Request::Native { name, arguments } => {
                ("native", name, arguments.to_python(py, WholeNumbers::Float)?.into_py_any(py)?)
            }
        })
    }

    fn give_file(&self, path: String, contents: &[u8]) {
        self.reply(Ok(Some(Answer::File { path, contents: contents.to_vec() })));
    }

    fn give_value(&self, finished: &mut ResultReader) {
        self.reply(Ok(Some(Answer::Value(finished.take()))));
    }

    fn refuse(&self, message: String) {
        self.reply(Err(message));
    }

    /// Frees an unfinished evaluation now, which only the thread that started it can do.
    fn close(&self, py: Python) {
        let suspended = self.suspended().take();
        if let Some(suspended) = suspended {
            py.detach(move || drop(suspended));
        }
    }
}
