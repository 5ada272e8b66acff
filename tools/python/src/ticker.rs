//! The thread that makes a long evaluation return to Python now and then, for its signal handlers.
//!
//! Evaluations that follow each other closely share the thread. It ends when it finds none running.

use std::cell::Cell;
use std::io;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use jitsonnet_runtime::Bell;

use crate::fork;
use crate::task::{Request, ask};

/// Too short for a person to notice, and long beside the wait for the GIL that each tick may cost.
const INTERVAL: Duration = Duration::from_millis(50);

struct Ticker {
    bell: Weak<Bell>,
    thread: JoinHandle<()>,
    generation: usize,
}

thread_local! {
    static TICKER: Cell<Option<Ticker>> = const { Cell::new(None) };
}

fn take_ticker() -> Option<Ticker> {
    let ticker = TICKER.take()?;
    if ticker.generation != fork::generation() {
        // Dropping it would detach a thread that only the parent has.
        std::mem::forget(ticker);
        return None;
    }
    Some(ticker)
}

fn ring_while_shared(mut bell: Arc<Bell>) {
    loop {
        thread::park_timeout(INTERVAL);
        let Err(shared) = Arc::try_unwrap(bell) else { return };
        bell = shared;
        bell.ring();
    }
}

/// A bell that is rung for as long as the caller holds it.
pub fn bell() -> io::Result<Arc<Bell>> {
    if let Some(ticker) = take_ticker()
        && let Some(bell) = ticker.bell.upgrade()
    {
        TICKER.set(Some(ticker));
        return Ok(bell);
    }
    let bell = Arc::new(Bell::new(|| ask(Request::Tick).map(drop)));
    let rung = Arc::clone(&bell);
    let thread = thread::Builder::new().stack_size(256 << 10).spawn(|| ring_while_shared(rung))?;
    TICKER.set(Some(Ticker {
        bell: Arc::downgrade(&bell),
        thread,
        generation: fork::generation(),
    }));
    Ok(bell)
}

/// Ends an idle thread now, since Python warns of a fork in a process that has other threads.
#[pyo3::pyfunction]
pub fn end_idle_ticker() {
    match take_ticker() {
        Some(ticker) if ticker.bell.strong_count() <= 1 => {
            ticker.thread.thread().unpark();
            _ = ticker.thread.join();
        }
        busy => TICKER.set(busy),
    }
}
