//! The machine code of shapes: from the cache, or compiled once a shape has run often.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use jitsonnet_compiler::target::Cpu;
use jitsonnet_compiler::timings::{Count, Stage};
use jitsonnet_compiler::{Code, EncodedShape, MappedCode, ShapeKey};
use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::Cacheable;
use super::{Workspace, lock};
use crate::cache::{Cache, Pack};

#[derive(Default)]
pub struct MachineCode {
    pack: OnceLock<Option<Pack>>,
    found_in_pack: Mutex<FxHashSet<ShapeKey>>,
    compiled: Mutex<FxHashMap<ShapeKey, (Code, MappedCode)>>,
    /// Compiled, fit for the cache, and not yet in it.
    unsaved: Mutex<FxHashMap<ShapeKey, Code>>,
    /// The process may not make machine code, as under systemd's `MemoryDenyWriteExecute`.
    is_forbidden: AtomicBool,
}

impl Workspace {
    fn cached_code(&self, key: ShapeKey) -> Option<MappedCode> {
        let read = || self.timings.time(Stage::Read, || self.cache.as_ref()?.pack());
        let code = self.machine_code.pack.get_or_init(read).as_ref()?.find(key)?;
        if lock(&self.machine_code.found_in_pack).insert(key) {
            self.timings.count(Count::ShapesCached);
        }
        Some(code)
    }

    fn compile_shape<T>(&self, compile: impl FnOnce() -> T) -> T {
        self.timings.count(Count::ShapesCompiled);
        self.timings.time(Stage::Compile, compile)
    }

    fn offer_to_cache(&self, shape: EncodedShape, code: &Code, cacheable: Cacheable) {
        let is_fit = || match cacheable {
            Cacheable::All => true,
            Cacheable::ShapesWithoutNumbers => !shape.holds_numbers(),
            Cacheable::Nothing => false,
        };
        if self.cache.is_some() && is_fit() {
            lock(&self.machine_code.unsaved).entry(code.key()).or_insert_with(|| code.clone());
        }
    }

    /// The code as bytes, for an object file.
    pub fn code_of(&self, shape: EncodedShape, cpu: Cpu) -> Vec<u8> {
        if cpu != Cpu::HOST {
            return self.compile_shape(|| shape.compile_for(cpu));
        }
        if let Some(code) = self.cached_code(shape.key()) {
            return code.bytes().to_vec();
        }
        let code = self.compile_shape(|| shape.compile());
        // A build does not keep track of the files that a shape came from.
        if !self.all_units().any(|unit| unit.source.is_stream) {
            self.offer_to_cache(shape, &code, Cacheable::All);
        }
        code.bytes().to_vec()
    }

    /// The code, ready to run. `cacheable` is that of the file that needs it.
    pub(super) fn mapped_code(
        &self,
        key: ShapeKey,
        shape: EncodedShape,
        cacheable: Cacheable,
    ) -> Option<MappedCode> {
        if self.machine_code.is_forbidden.load(Relaxed) {
            return None;
        }
        if let Some(code) = self.cached_code(key) {
            return Some(code);
        }
        if let Some((code, mapped)) = lock(&self.machine_code.compiled).get(&key) {
            // The file that needed it first may have come from a pipe.
            self.offer_to_cache(shape, code, cacheable);
            return Some(mapped.clone());
        }
        let code = self.compile_shape(|| shape.compile());
        self.offer_to_cache(shape, &code, cacheable);
        let mapped = self.timings.time(Stage::Link, || code.map());
        let mapped =
            mapped.inspect_err(|_| self.machine_code.is_forbidden.store(true, Relaxed)).ok()?;
        lock(&self.machine_code.compiled).insert(key, (code, mapped.clone()));
        Some(mapped)
    }

    pub(super) fn save_machine_code(&self, cache: &Cache) {
        let MachineCode { pack, found_in_pack, unsaved, .. } = &self.machine_code;
        let new = std::mem::take(&mut *lock(unsaved));
        if !new.is_empty() {
            let reused = lock(found_in_pack);
            let reused = pack.get().and_then(Option::as_ref).map(|pack| (pack, &*reused));
            cache.store_shapes(new.values(), reused);
        }
    }
}
