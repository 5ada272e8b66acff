//! Work on a stack of its own, which can stop to ask Python for something.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::io;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::thread::{self, ThreadId};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use jitsonnet_runtime::catch_panic;

use crate::fork;
use crate::tape::Tape;

/// As much as a main thread usually has. The stack of a Python thread can be far smaller.
const STACK_BYTES: usize = 8 << 20;

pub enum Request {
    /// Python may run its signal handlers. This needs no answer.
    Tick,
    Import {
        folder: String,
        path: String,
    },
    Native {
        name: String,
        arguments: Tape,
    },
}

pub enum Answer {
    File { path: String, contents: Vec<u8> },
    Value(Tape),
}

/// An `Err` is the message of the error that the evaluation must end with.
pub type Reply = Result<Option<Answer>, String>;

pub enum Progress<T> {
    Asks(Request),
    /// An `Err` is the whole text of the exception.
    Ended(Result<T, String>),
}

thread_local! {
    /// That of the task that this thread is running. Natives and importers must be `Sync`, so they
    /// cannot hold it.
    static YIELDER: Cell<Option<NonNull<Yielder<Reply, Request>>>> = const { Cell::new(None) };
}

/// Suspends the running task until Python replies.
pub fn ask(request: Request) -> Reply {
    let yielder = YIELDER.take().expect("only a task asks");
    // SAFETY: the pointer is set only while its task runs, and the yielder lives as long as the task.
    let reply = unsafe { yielder.as_ref() }.suspend(request);
    YIELDER.set(Some(yielder));
    reply
}

pub struct Task<T: 'static> {
    /// Dropping one that is suspended would unwind its stack, which generated code does not allow.
    coroutine: ManuallyDrop<Coroutine<Reply, Request, Result<T, String>>>,
    /// The thread and the process that made it.
    home: (ThreadId, usize),
}

// SAFETY: the coroutine is resumed and dropped only on the thread that made it.
unsafe impl<T> Send for Task<T> {}

fn here() -> (ThreadId, usize) {
    (thread::current().id(), fork::generation())
}

impl<T> Task<T> {
    /// Nothing runs until the first [`Task::resume`].
    pub fn new(work: impl FnOnce() -> Result<T, String> + 'static) -> io::Result<Task<T>> {
        let coroutine = Coroutine::with_stack(DefaultStack::new(STACK_BYTES)?, |yielder, first| {
            let _: Option<Answer> = first?;
            YIELDER.set(Some(NonNull::from(yielder)));
            let result = catch_panic(work);
            YIELDER.set(None);
            result.unwrap_or_else(|message| Err(format!("ERROR: jitsonnet panicked: {message}\n")))
        });
        Ok(Task { coroutine: ManuallyDrop::new(coroutine), home: here() })
    }

    pub fn resume(&mut self, reply: Reply) -> Progress<T> {
        // In a child process, the task might wait without end for a timer thread.
        if self.home != here() {
            let message = "ERROR: an evaluation cannot go on in another process or thread\n";
            return Progress::Ended(Err(message.to_owned()));
        }
        match self.coroutine.resume(reply) {
            CoroutineResult::Yield(request) => Progress::Asks(request),
            CoroutineResult::Return(result) => Progress::Ended(result),
        }
    }
}

/// Unfinished work is made to fail. Away from home it cannot run, and is leaked.
impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if self.home == here() {
            while !self.coroutine.done() {
                self.resume(Err("the evaluation was stopped".to_owned()));
            }
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.coroutine) };
        }
    }
}
