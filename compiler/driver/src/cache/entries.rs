//! What entries hold: a bundle of modules, or the machine code of many shapes.
//!
//! This is where bytes from disk become code that is run, so all of the driver's `unsafe` is here. It
//! rests on three facts. [`Store::open`] gives only what this user and this build wrote. A checksum shows
//! that the bytes are unaltered, and are the ones that were asked for. And only this module makes
//! checksums, from types that nothing but the compiler can make.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, IoSliceMut};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytemuck::{Pod, Zeroable};
use jitsonnet_compiler::target::FUNCTION_ALIGNMENT;
use jitsonnet_compiler::{Code, MappedCode, Module, ShapeKey};
use jitsonnet_runtime::platform::CodePages;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::index::{self, Index, Record};
use super::names::{self, ModuleKey, SHAPES};
use super::store::Store;

/// Every run reads the whole pack. Past this size it starts again from the shapes of one run.
const LARGEST_PACK: u64 = 2 << 20;
const MOST_OPEN_BUNDLES: usize = 16;

type Checksum = [u8; 8];
/// With its size.
type OpenBundle = Arc<(File, u64)>;

/// Depends on the label too, so that one thing is not taken for another.
fn checksum(label: &[u8], parts: &[&[u8]]) -> Checksum {
    let mut hasher = Xxh3::new();
    hasher.update(label);
    parts.iter().for_each(|part| hasher.update(part));
    hasher.digest().to_le_bytes()
}

/// Fills `bytes` from `start`, if they are there and their checksum follows them.
fn read_checked(file: &File, start: u32, label: &[u8], bytes: &mut [u8]) -> Option<()> {
    let mut stored = Checksum::default();
    let mut parts = [IoSliceMut::new(bytes), IoSliceMut::new(&mut stored)];
    let length = rustix::io::preadv(file, &mut parts, start.into()).ok()?;
    (length == bytes.len() + stored.len() && stored == checksum(label, &[bytes])).then_some(())
}

/// The modules that were in the cache when the first was asked for.
#[derive(Default)]
pub struct Bundles {
    index: OnceLock<Index>,
    open: Mutex<FxHashMap<u32, Option<OpenBundle>>>,
}

impl Bundles {
    fn open(&self, store: &Store, number: u32) -> Option<OpenBundle> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if open.len() > MOST_OPEN_BUNDLES {
            open.clear();
        }
        open.entry(number)
            .or_insert_with(|| store.open(&names::bundle(number)).map(Arc::new))
            .clone()
    }

    pub fn read_module(&self, store: &Store, key: ModuleKey) -> Option<Module> {
        let Record { bundle, start, length, .. } =
            self.index.get_or_init(|| Index::read(store)).find(key)?;
        let (file, size) = &*self.open(store, bundle)?;
        if length == 0 || u64::from(length) > *size {
            return None;
        }
        let mut words = vec![0u64; length as usize / 8];
        read_checked(file, start, bytemuck::bytes_of(&key), bytemuck::cast_slice_mut(&mut words))?;
        // SAFETY: only `write_bundle` makes a checksum with a module's key.
        Some(unsafe { Module::from_entry(words) })
    }
}

pub fn write_bundle(store: &Store, modules: &[(ModuleKey, Arc<Module>)]) {
    let bundle = names::random() as u32;
    let (mut records, mut entries, mut end) = (Vec::new(), Vec::new(), 0);
    for (key, module) in modules {
        let (start, length) = (end, module.addresses().len());
        // One that is too large for the cache does not keep the others out.
        if (start + length + size_of::<Checksum>()) as u64 > store.largest_entry() {
            continue;
        }
        end += length + size_of::<Checksum>();
        records.push(Record { key: *key, bundle, start: start as u32, length: length as u32 });
        let (slots, rest) = module.entry();
        let sum = checksum(bytemuck::bytes_of(key), &[bytemuck::cast_slice(&slots), rest]);
        entries.push((slots, rest, sum));
    }
    let parts =
        entries.iter().flat_map(|(slots, rest, sum)| [bytemuck::cast_slice(slots), *rest, sum]);
    if store.write(&names::bundle(bundle), &parts.collect::<Vec<_>>()) {
        index::add(store, &records);
    }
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
pub struct Pack(Arc<CodePages>);

impl Pack {
    pub(super) fn read(store: &Store) -> Option<Pack> {
        let (file, size) = store.open(SHAPES)?;
        let length =
            (size as usize).checked_sub(size_of::<Checksum>()).filter(|&rest| rest >= 8)?;
        let pages = CodePages::new(length, |pages| {
            read_checked(&file, 0, SHAPES.as_bytes(), pages).ok_or(ErrorKind::InvalidData.into())
        });
        Some(Pack(Arc::new(pages.ok()?)))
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
        let pack = [&functions, bytemuck::cast_slice(&index), &count].concat();
        store.write(SHAPES, &[&pack, &checksum(SHAPES.as_bytes(), &[&pack])]);
    }
}
