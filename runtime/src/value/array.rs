//! Arrays: immutable rows of lazy elements, which slices and concatenations share.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::Range;

use super::{Buffer, Lazy, List, Run, Value, after};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::word;

/// Up to this length, copying costs less than sharing.
const SHORT: usize = 6;

/// Followed by the elements, by their buffer, or by nothing if they are in a cell of their own.
#[repr(C)]
pub(crate) struct ArrayCell {
    pub(crate) start: Cell<usize>,
    pub(crate) length: u32,
    has_buffer: bool,
}

#[derive(Clone, Copy)]
pub struct Array(&'static ArrayCell);

impl Array {
    /// An array of `length` elements, which `element` gives in order.
    #[inline(always)]
    pub fn from_fn(
        cx: &Frame,
        length: usize,
        mut element: impl FnMut(usize) -> Eval<Lazy>,
    ) -> Eval<Array> {
        cx.check_array_length(length)?;
        let header = ArrayCell { start: Cell::new(0), length: length as u32, has_buffer: false };
        let cell = cx.place(header, length * 8, Contents::Words)?;
        cell.start.set(if length == 0 { align_of::<Lazy>() } else { after(cell) });
        for index in 0..length {
            let element = element(index)?;
            // SAFETY: the cell has room for `length` elements, and nothing reads it yet.
            unsafe { (after(cell) as *mut Lazy).add(index).write(element) };
        }
        Ok(Array(cell))
    }

    pub fn from_slice(cx: &Frame, elements: &[Lazy]) -> Eval<Array> {
        Array::from_fn(cx, elements.len(), |index| Ok(elements[index]))
    }

    pub fn from_list(cx: &Frame, list: List<Lazy>) -> Eval<Array> {
        Array::from_run(cx, Run { items: list.freeze(), buffer: None })
    }

    #[inline]
    fn from_run(cx: &Frame, run: Run<Lazy>) -> Eval<Array> {
        let header = ArrayCell {
            start: Cell::new(run.items.as_ptr() as usize),
            length: run.items.len() as u32,
            has_buffer: run.buffer.is_some(),
        };
        Ok(Array(match run.buffer {
            Some(buffer) => &cx.place(Shared { header, buffer }, 0, Contents::Words)?.header,
            None => cx.place(header, 0, Contents::Words)?,
        }))
    }

    fn run(self) -> Run<Lazy> {
        let shared = std::ptr::from_ref(self.0) as usize as *const Shared;
        // SAFETY: the flag says that the cell is a `Shared`.
        let buffer = self.0.has_buffer.then(|| unsafe { (*shared).buffer });
        Run { items: self.elements(), buffer }
    }

    #[inline(always)]
    pub fn elements(self) -> &'static [Lazy] {
        // SAFETY: every constructor points `start` at `length` elements, which never change.
        unsafe { std::slice::from_raw_parts(self.0.start.get() as *const Lazy, self.len()) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn slice(self, cx: &Frame, range: Range<usize>) -> Eval<Array> {
        let items = &self.elements()[range];
        if items.len() <= SHORT {
            return Array::from_slice(cx, items);
        }
        Array::from_run(cx, Run { items, ..self.run() })
    }

    pub fn concat(self, cx: &Frame, right: Array) -> Eval<Array> {
        let (first, second) = (self.elements(), right.elements());
        let total = first.len() + second.len();
        if first.is_empty() || second.is_empty() {
            return Ok(if first.is_empty() { right } else { self });
        }
        if total <= SHORT {
            let element = |index| *first.get(index).unwrap_or_else(|| &second[index - first.len()]);
            return Array::from_fn(cx, total, |index| Ok(element(index)));
        }
        cx.check_array_length(total)?;
        Array::from_run(cx, self.run().concat(cx, right.run(), Contents::Words)?)
    }
}

#[repr(C)]
struct Shared {
    header: ArrayCell,
    buffer: &'static Buffer,
}

impl From<Array> for Value {
    #[inline(always)]
    fn from(array: Array) -> Value {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::ARRAY, array.0) }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_array(self) -> Option<Array> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::ARRAY).map(Array) }
    }
}
