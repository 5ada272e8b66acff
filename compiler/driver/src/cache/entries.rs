//! What entries hold: a module, or the machine code of many shapes.
//!
//! This is where bytes from disk become code that is run, so all of the driver's `unsafe` is here. It
//! rests on two facts. [`Store::read`] gives only what this user and this build wrote under the same
//! name. And only this module writes, from types that nothing but the compiler can make.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use jitsonnet_compiler::target::FUNCTION_ALIGNMENT;
use jitsonnet_compiler::{Code, MappedCode, Module, ShapeKey};
use memmap2::{Mmap, MmapOptions};
use rustc_hash::FxHashSet;

use super::names::{ModuleName, SHAPES};
use super::store::Store;

/// Every run reads the whole pack. Past this size it starts again from the shapes of one run.
const LARGEST_PACK: u64 = 2 << 20;

pub fn read_module(store: &Store, name: &ModuleName) -> Option<Module> {
    let allocate =
        |length: usize| (length.is_multiple_of(8) && length != 0).then(|| vec![0u64; length / 8]);
    let words = store.read(name.as_str(), allocate, |words| bytemuck::cast_slice_mut(words))?;
    // SAFETY: only `write_module` writes under a module's name.
    Some(unsafe { Module::from_entry(words) })
}

pub fn write_module(store: &Store, name: &ModuleName, module: &Module) {
    let (slots, rest) = module.entry();
    store.write(name.as_str(), &[bytemuck::cast_slice(&slots), rest]);
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PackedShape {
    key: ShapeKey,
    start: u32,
    length: u32,
}

impl PackedShape {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

/// The entry of all shapes, copied to executable memory: the functions, a sorted index, and its length.
pub struct Pack(Arc<Mmap>);

impl Pack {
    pub(super) fn read(store: &Store) -> Option<Pack> {
        let allocate = |length| {
            MmapOptions::new().len(length).populate().map_anon().ok().filter(|_| length >= 8)
        };
        Some(Pack(Arc::new(store.read(SHAPES, allocate, |map| map)?.make_exec().ok()?)))
    }

    fn index(&self) -> &[PackedShape] {
        let (rest, count) = self.0.split_last_chunk().expect("the pack ends in a count");
        let length = u64::from_le_bytes(*count) as usize * size_of::<PackedShape>();
        bytemuck::cast_slice(&rest[rest.len() - length..])
    }

    fn shapes(&self) -> impl Iterator<Item = (ShapeKey, &[u8])> {
        self.index().iter().map(|shape| (shape.key, &self.0[shape.range()]))
    }

    pub fn find(&self, key: ShapeKey) -> Option<MappedCode> {
        let found = self.index().binary_search_by_key(&key, |shape| shape.key).ok()?;
        // SAFETY: only `write` makes the entry. It aligns each function, and lists it under the key
        // that came with its code. `read` made the pages executable.
        Some(unsafe { MappedCode::from_entry(key, self.0.clone(), self.index()[found].range()) })
    }

    /// Adds to the pack as it is now. If two processes race, one's shapes are compiled again.
    pub(super) fn write<'a>(
        store: &Store,
        new: impl Iterator<Item = &'a Code>,
        reused: Option<(&Pack, &FxHashSet<ShapeKey>)>,
    ) {
        let largest = LARGEST_PACK.min(store.settings.most_bytes / 2);
        let current = Pack::read(store).filter(|pack| pack.0.len() as u64 <= largest);
        let mut shapes: BTreeMap<ShapeKey, &[u8]> =
            new.map(|code| (code.key(), code.bytes())).collect();
        if let Some((pack, keys)) = reused {
            shapes.extend(pack.shapes().filter(|(key, _)| keys.contains(key)));
        }
        shapes.extend(current.iter().flat_map(Pack::shapes));

        let (mut functions, mut index) = (Vec::new(), Vec::new());
        for (key, code) in shapes {
            index.push(PackedShape {
                key,
                start: functions.len() as u32,
                length: code.len() as u32,
            });
            functions.extend_from_slice(code);
            functions.resize(functions.len().next_multiple_of(FUNCTION_ALIGNMENT), 0);
        }
        let count = (index.len() as u64).to_le_bytes();
        store.write(SHAPES, &[&functions, bytemuck::cast_slice(&index), &count]);
    }
}
