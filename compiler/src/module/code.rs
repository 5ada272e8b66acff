//! From a module's shapes to machine code that can be run.
//!
//! Code carries the key of its shape, so that [`Module::fill`](super::Module::fill) can check it.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use jitsonnet_runtime::platform::CodePages;

use crate::codegen;
use crate::sites::{Shape, Step};
use crate::target::Cpu;

/// A hash that identifies a shape.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct ShapeKey([u8; 16]);

/// One of the shapes of a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EncodedShape<'a>(pub(super) &'a [u8]);

impl EncodedShape<'_> {
    pub fn key(self) -> ShapeKey {
        ShapeKey(*blake3::hash(self.0).as_bytes().first_chunk().expect("the hash is longer"))
    }

    /// Whether the code would hold a number from the source. No shape holds a name or a string.
    pub fn holds_numbers(self) -> bool {
        Shape::decode(self.0).steps.iter().any(|step| matches!(step, Step::Immediate(_)))
    }

    pub fn compile(self) -> Code {
        Code { key: self.key(), bytes: self.compile_for(Cpu::HOST) }
    }

    /// Plain bytes, since only the host's code may be run or cached.
    pub fn compile_for(self, cpu: Cpu) -> Vec<u8> {
        codegen::machine_code(&Shape::decode(self.0), cpu)
    }
}

/// The machine code of one shape.
#[derive(Clone)]
pub struct Code {
    key: ShapeKey,
    bytes: Vec<u8>,
}

impl Code {
    pub fn key(&self) -> ShapeKey {
        self.key
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Each function has pages of its own, so no page is ever writable while it can be run.
    pub fn map(&self) -> io::Result<MappedCode> {
        let pages = Arc::new(CodePages::new(self.bytes.len(), |pages| {
            pages.copy_from_slice(&self.bytes);
            Ok(())
        })?);
        Ok(MappedCode { key: self.key, pages, range: 0..self.bytes.len() })
    }
}

/// The machine code of one shape, in executable memory that it may share with others.
#[derive(Clone)]
pub struct MappedCode {
    pub(super) key: ShapeKey,
    pub(super) pages: Arc<CodePages>,
    pub(super) range: Range<usize>,
}

impl MappedCode {
    pub fn bytes(&self) -> &[u8] {
        &self.pages[self.range.clone()]
    }
}
