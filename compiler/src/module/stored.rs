//! A compiled file as one block of memory, which is also its entry in the cache.
//!
//! The block is: a slot for each shape, the sites, the routines, the encoded shapes and summary, and
//! a trailer.
//!
//! The runtime follows the sites' offsets and calls the slots' code without a check, so all of the
//! compiler's `unsafe` is here. Safe code can get a module or its code only by compiling, and a slot
//! accepts only the code of its own shape, which the module then keeps mapped.
#![allow(unsafe_code)]

use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{self, CodeSlot};
use jitsonnet_runtime::platform::CodePages;
use serde::{Deserialize, Serialize};

use super::code::{EncodedShape, MappedCode, ShapeKey};
use crate::sites::{Assembler, Shape, Split};

/// What the build needs to know of a file without running it.
#[derive(Serialize, Deserialize)]
pub struct Summary<'a> {
    #[serde(borrow)]
    pub imports: Vec<(ImportKind, &'a str)>,
    pub uses_library: bool,
    pub parameters: Vec<(&'a str, bool)>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Trailer {
    slots: u32,
    data_length: u32,
    root: u32,
    shapes_start: u32,
    summary_start: u32,
    padding: u32,
}

pub struct Module {
    /// Owned. Not a `Box`, because the slots change while it is shared.
    words: NonNull<[u64]>,
    trailer: Trailer,
    /// The memory that the filled slots point into.
    code_pages: Mutex<Vec<Arc<CodePages>>>,
}

// SAFETY: the slots are changed only atomically, and the rest of the block never.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Sync for Module {}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and nothing else owns it.
        drop(unsafe { Box::from_raw(self.words.as_ptr()) });
    }
}

impl Module {
    pub(super) fn new(split: Split, summary: &Summary) -> Module {
        let Split { data: mut bytes, root, shapes } = split;
        let (data_length, mut assembler) = (bytes.len() as u32, Assembler::default());
        let mut slots = vec![CodeSlot::unused(0); shapes.len()];
        for (position, (shape, slot)) in shapes.iter().zip(slots.iter_mut().rev()).enumerate() {
            *slot = CodeSlot::unused(((position + 1) * size_of::<CodeSlot>() + bytes.len()) as u32);
            assembler.assemble(shape, &mut bytes);
        }
        let shapes_start = bytes.len() as u32;
        let encoded: Vec<Vec<u8>> = shapes.iter().map(Shape::encode).collect();
        bytes = postcard::to_extend(&encoded, bytes).expect("shapes are plain data");
        let trailer = Trailer {
            slots: shapes.len() as u32,
            data_length,
            root: root as u32,
            shapes_start,
            summary_start: bytes.len() as u32,
            padding: 0,
        };
        bytes = postcard::to_extend(summary, bytes).expect("a summary is plain data");
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        bytes.extend_from_slice(bytemuck::bytes_of(&trailer));

        let mut words = vec![0u64; slots.len() * CodeSlot::WORDS + bytes.len() / 8];
        let (start, rest) = words.split_at_mut(slots.len() * CodeSlot::WORDS);
        start.copy_from_slice(slots.as_flattened());
        bytemuck::cast_slice_mut(rest).copy_from_slice(&bytes);
        // SAFETY: the block was just laid out from the compiler's own sites, with empty slots.
        unsafe { Module::from_entry(words) }
    }

    /// # Safety
    /// `words` must be the two parts that [`Module::entry`] gave in this build, joined and unaltered.
    pub unsafe fn from_entry(words: Vec<u64>) -> Module {
        let trailer = *bytemuck::from_bytes(bytemuck::cast_slice(
            &words[words.len() - size_of::<Trailer>() / 8..],
        ));
        Module {
            words: NonNull::from(Box::leak(words.into_boxed_slice())),
            trailer,
            code_pages: Mutex::default(),
        }
    }

    /// The two parts of the cache entry: unused slots, and the rest.
    pub fn entry(&self) -> (Vec<u64>, &[u8]) {
        // SAFETY: the block starts with the slots, which may be shared.
        let slots = unsafe {
            std::slice::from_raw_parts(self.words.as_ptr().cast::<CodeSlot>(), self.slot_count())
        };
        (slots.iter().flat_map(CodeSlot::as_unused).collect(), self.after_slots())
    }

    pub fn slot_count(&self) -> usize {
        self.trailer.slots as usize
    }

    fn start(&self) -> usize {
        self.words.as_ptr().cast::<u64>() as usize
    }

    fn after_slots(&self) -> &[u8] {
        let slots = self.slot_count() * size_of::<CodeSlot>();
        let (start, length) = (self.start() + slots, self.words.len() * 8 - slots);
        // SAFETY: this part of the block never changes.
        unsafe { std::slice::from_raw_parts(start as *const u8, length) }
    }

    pub fn data(&self) -> &[u8] {
        &self.after_slots()[..self.trailer.data_length as usize]
    }

    pub fn root(&self) -> usize {
        self.trailer.root as usize
    }

    /// The shapes, in the order of their slots.
    pub fn shapes(&self) -> Vec<EncodedShape<'_>> {
        let encoded = &self.after_slots()[self.trailer.shapes_start as usize..];
        let shapes: Vec<&[u8]> = postcard::from_bytes(encoded).expect("the shapes are there");
        shapes.into_iter().rev().map(EncodedShape).collect()
    }

    pub fn summary(&self) -> Summary<'_> {
        postcard::from_bytes(&self.after_slots()[self.trailer.summary_start as usize..])
            .expect("the summary is there")
    }

    pub fn addresses(&self) -> Range<usize> {
        self.start()..self.start() + self.words.len() * 8
    }

    pub fn loaded(&self) -> abi::LoadedModule<'_> {
        // SAFETY: this build wrote the data, and it lives as long as `self`.
        unsafe { abi::LoadedModule::at(self.data().as_ptr() as usize + self.root()) }
    }

    /// Points one of this module's slots at the code that `code_of` gives for the slot's shape, if any.
    ///
    /// # Panics
    /// If the slot is another module's, or the code is another shape's.
    pub fn fill(
        &self,
        slot: &CodeSlot,
        code_of: impl FnOnce(ShapeKey, EncodedShape) -> Option<MappedCode>,
    ) {
        let position = slot.address().wrapping_sub(self.start()) / size_of::<CodeSlot>();
        let shape = *self.shapes().get(position).expect("the slot is in this module");
        let key = shape.key();
        let Some(code) = code_of(key, shape) else { return };
        assert!(code.key == key, "the code is that of another shape");
        let address = code.bytes().as_ptr() as usize;
        let mut kept = self.code_pages.lock().unwrap_or_else(PoisonError::into_inner);
        if !kept.last().is_some_and(|last| Arc::ptr_eq(last, &code.pages)) {
            kept.push(code.pages);
        }
        // SAFETY: the keys show that the code is the slot's shape, and this module, which holds the
        // slot, now holds the code's pages too.
        unsafe { slot.fill(address) };
    }
}

impl MappedCode {
    /// # Safety
    /// `pages` must be executable. `range` must be aligned for a function, and hold the unaltered
    /// bytes that this build compiled for the shape whose key is `key`.
    pub unsafe fn from_entry(
        key: ShapeKey,
        pages: Arc<CodePages>,
        range: Range<usize>,
    ) -> MappedCode {
        MappedCode { key, pages, range }
    }
}
