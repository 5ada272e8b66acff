//! Postpones the signals that end a process while it has temporary files.
//!
//! Blocking them would not do, since another thread, such as the cache's writer, would take them.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use jitsonnet_runtime::platform;
use signal_hook::consts::signal::{
    SIGALRM, SIGHUP, SIGINT, SIGPROF, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU,
};
use signal_hook::{flag, low_level};

const FATAL: [c_int; 10] =
    [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU];

struct Handlers {
    /// The signal that has arrived, or zero.
    pending: Arc<AtomicUsize>,
    dies_at_once: Arc<AtomicBool>,
}

/// Installed by the first write of a file, so a run that only prints pays nothing.
static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers { pending: Arc::default(), dies_at_once: Arc::new(true.into()) };
    // A signal that is ignored, as under `nohup`, stays ignored.
    for signal in FATAL.into_iter().filter(|&signal| !platform::is_ignored(signal)) {
        // If a sandbox forbids handlers, the files are still worth writing.
        let _ = flag::register_usize(signal, handlers.pending.clone(), signal as usize).and_then(
            |_| flag::register_conditional_default(signal, handlers.dies_at_once.clone()),
        );
    }
    handlers
});

/// When this is dropped, the process dies by any signal that came in the meantime.
///
/// A process writes one batch of files at a time, so these do not nest.
pub struct Postponed(&'static Handlers);

impl Postponed {
    pub fn begin() -> Self {
        HANDLERS.dies_at_once.store(false, SeqCst);
        Self(&HANDLERS)
    }

    pub fn has_arrived(&self) -> bool {
        self.0.pending.load(SeqCst) != 0
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        self.0.dies_at_once.store(true, SeqCst);
        if let signal @ 1.. = self.0.pending.load(SeqCst) {
            let _ = low_level::emulate_default_handler(signal as c_int);
        }
    }
}
