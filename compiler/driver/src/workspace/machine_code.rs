//! The machine code of shapes: from the cache, or compiled when a shape first runs.
//!
//! Most shapes of a loaded file never run, so compiling each on demand beats compiling the file.

use std::sync::{Mutex, OnceLock};

use jitsonnet_compiler::timings::{Count, Stage};
use jitsonnet_runtime::Error;
use memmap2::{Mmap, MmapOptions};
use rustc_hash::FxHashMap;

use super::{Workspace, lock};
use crate::cache::{Cache, Pack, ShapeKey};

#[derive(Default)]
pub struct MachineCode {
    pack: OnceLock<Option<Pack>>,
    /// The shapes that were asked for, with their code unless the pack has it.
    used: Mutex<FxHashMap<ShapeKey, Option<Vec<u8>>>>,
    executable: Mutex<FxHashMap<ShapeKey, Mmap>>,
}

fn cannot_map(cause: std::io::Error) -> Error {
    Error::io(match cause.kind() {
        std::io::ErrorKind::PermissionDenied => format!(
            "this process may not make machine code, as under systemd's MemoryDenyWriteExecute: \
             {cause}. An executable from `jitsonnet build` runs here, if each of its variables is \
             a string or plain JSON"
        ),
        _ => format!("cannot map compiled code: {cause}"),
    })
}

impl Workspace {
    fn cached_code(&self, key: ShapeKey) -> Option<&[u8]> {
        let read = || self.timings.time(Stage::Read, || self.cache.as_ref()?.pack());
        let code = self.machine_code.pack.get_or_init(read).as_ref()?.find(key)?;
        if lock(&self.machine_code.used).insert(key, None).is_none() {
            self.timings.count(Count::ShapesCached);
        }
        Some(code)
    }

    fn compile_shape(&self, key: ShapeKey, encoded_shape: &[u8]) -> Vec<u8> {
        let code =
            self.timings.time(Stage::Compile, || jitsonnet_compiler::machine_code(encoded_shape));
        self.timings.count(Count::ShapesCompiled);
        if self.cache.is_some() {
            lock(&self.machine_code.used).insert(key, Some(code.clone()));
        }
        code
    }

    /// The code as bytes, for an object file.
    pub fn code_of(&self, encoded_shape: &[u8]) -> Vec<u8> {
        let key = ShapeKey::of(encoded_shape);
        self.cached_code(key).map_or_else(|| self.compile_shape(key, encoded_shape), <[u8]>::to_vec)
    }

    /// The address of the code, which can be run for as long as the workspace lives.
    pub(super) fn address_of(&self, encoded_shape: &[u8]) -> Result<usize, Error> {
        let key = ShapeKey::of(encoded_shape);
        let mapped = || Some(lock(&self.machine_code.executable).get(&key)?.as_ptr());
        if let Some(known) = self.cached_code(key).map(<[u8]>::as_ptr).or_else(mapped) {
            return Ok(known as usize);
        }
        let code = self.compile_shape(key, encoded_shape);
        // Each function has pages of its own, so no page is ever writable while it can be run.
        let map = self.timings.time(Stage::Link, || {
            let mut map = MmapOptions::new().len(code.len()).populate().map_anon()?;
            map.copy_from_slice(&code);
            map.make_exec()
        });
        let map = map.map_err(cannot_map)?;
        Ok(lock(&self.machine_code.executable).entry(key).or_insert(map).as_ptr() as usize)
    }

    pub(super) fn save_machine_code(&self, cache: &Cache) {
        let used = lock(&self.machine_code.used);
        if used.values().any(Option::is_some) {
            let cached = |key| self.machine_code.pack.get()?.as_ref()?.find(key);
            cache.store_shapes(
                used.iter().filter_map(|(&key, code)| {
                    Some((key, code.as_deref().or_else(|| cached(key))?))
                }),
            );
        }
    }
}
