//! Tanka's natives that start another program, which is the only way that Jsonnet can do so.

mod natives;
mod reads;
mod running;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use sha2::{Digest, Sha256};

use crate::files::{Spool, Spooled};
pub use natives::{NATIVES, OnRead, natives};
pub use reads::Reads;
use running::{HELM, KUSTOMIZE, MustStop, Program};

type Answer = OnceLock<Result<Spooled, String>>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The calls of one run, on any thread. Nothing is kept longer, so an edited chart is always seen.
#[derive(Default)]
pub struct Calls {
    answers: Mutex<HashMap<[u8; 32], Arc<Answer>>>,
    outputs: Spool,
    /// The charts and kustomizations.
    given: Mutex<BTreeSet<PathBuf>>,
}

impl Calls {
    /// The files that the programs may have read, which pruning must spare.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let inputs = RefCell::new(Vec::new());
        let add = |path: &Path| inputs.borrow_mut().extend(path.is_file().then(|| path.to_owned()));
        // What a chart adds to this kind of list is only its `chartfile.yaml`, which helm never reads.
        lock(&self.given).iter().for_each(|top| Reads::Kustomization(top).list(&add));
        inputs.into_inner()
    }

    /// What the program prints. Of identical calls the first is made, and the others wait for it.
    fn output(
        &self,
        program: Program,
        arguments: &[String],
        input: &str,
        must_stop: MustStop,
    ) -> Result<String, String> {
        let key = Sha256::digest(format!("{:?}", (program.name, arguments, input))).into();
        let answer = lock(&self.answers).entry(key).or_default().clone();
        let unkept = |cause| format!("cannot keep the output of {}: {cause}", program.name);
        let make = || self.outputs.add(&program.run(arguments, input, must_stop)?).map_err(unkept);
        let output = self.outputs.read(answer.get_or_init(make).clone()?).map_err(unkept)?;
        String::from_utf8(output)
            .map_err(|_| format!("the output of {} is not UTF-8", program.name))
    }
}
