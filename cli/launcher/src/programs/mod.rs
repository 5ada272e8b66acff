//! Tanka's natives that start another program, which is the only way that Jsonnet can do so.

mod natives;
mod reads;
mod running;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use sha2::{Digest, Sha256};

use crate::files::{Spool, Spooled};
use crate::process::lock;
pub use natives::{NATIVES, OnRead, natives};
pub use reads::Reads;
use running::{HELM, KUSTOMIZE, MustStop, Program};

type Answer = OnceLock<Result<Spooled, String>>;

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
        let mut inputs = Vec::new();
        for top in lock(&self.given).iter() {
            reads::list_from(top, &mut |path| inputs.push(path.to_owned()));
        }
        inputs.retain(|path| path.is_file());
        inputs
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
