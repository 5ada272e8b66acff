//! The cell of an array.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;

use super::{Buffer, List, Run};
use crate::eval::{Eval, Frame};
use crate::heap::Contents;
use crate::value::cells::Brand;
use crate::value::{Lazy, Value, after};
use crate::word;

/// Followed by the elements, by their buffer, or by nothing if they are in a cell of their own.
#[repr(C)]
pub(crate) struct ArrayCell {
    pub(crate) start: Cell<usize>,
    pub(crate) length: u32,
    has_buffer: bool,
}

#[derive(Clone, Copy)]
pub struct Array<'v>(&'v ArrayCell, Brand<'v>);

impl<'v> Array<'v> {
    /// An array of `length` elements, which `element` gives in order.
    #[inline(always)]
    pub fn from_fn(
        cx: &Frame<'v>,
        length: usize,
        mut element: impl FnMut(usize) -> Eval<Lazy<'v>>,
    ) -> Eval<Array<'v>> {
        cx.check_array_length(length)?;
        let header = ArrayCell { start: Cell::new(0), length: length as u32, has_buffer: false };
        let cell = cx.place(header, length * 8, Contents::Words)?;
        cell.start.set(if length == 0 { align_of::<Lazy>() } else { after(cell) });
        for index in 0..length {
            let element = element(index)?;
            // SAFETY: the cell has room for `length` elements, and nothing reads it yet.
            unsafe { (after(cell) as *mut Lazy).add(index).write(element) };
        }
        Ok(Array(cell, PhantomData))
    }

    pub fn from_list(cx: &Frame<'v>, list: List<'v, Lazy<'v>>) -> Eval<Array<'v>> {
        Array::from_run(cx, Run { items: list.freeze(), buffer: None })
    }

    #[inline]
    fn from_run(cx: &Frame<'v>, run: Run<'v, Lazy<'v>>) -> Eval<Array<'v>> {
        let header = ArrayCell {
            start: Cell::new(run.items.as_ptr() as usize),
            length: run.items.len() as u32,
            has_buffer: run.buffer.is_some(),
        };
        Ok(Array(
            match run.buffer {
                Some(buffer) => &cx.place(Shared { header, buffer }, 0, Contents::Words)?.header,
                None => cx.place(header, 0, Contents::Words)?,
            },
            PhantomData,
        ))
    }

    fn run(self) -> Run<'v, Lazy<'v>> {
        let shared = std::ptr::from_ref(self.0) as usize as *const Shared;
        // SAFETY: the flag says that the cell is a `Shared`.
        let buffer = self.0.has_buffer.then(|| unsafe { (*shared).buffer });
        Run { items: self.elements(), buffer }
    }

    #[inline(always)]
    pub fn elements(self) -> &'v [Lazy<'v>] {
        // SAFETY: every constructor points `start` at `length` elements, which never change.
        unsafe { std::slice::from_raw_parts(self.0.start.get() as *const Lazy, self.len()) }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.length as usize
    }

    /// Whether the two are one cell, and not merely equal.
    #[inline(always)]
    pub fn is(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }

    /// The same elements, with room to grow at both ends if `model` came of a concatenation.
    pub(in crate::value) fn with_room_like(self, cx: &Frame<'v>, model: Self) -> Eval<Self> {
        if !model.0.has_buffer {
            return Ok(self);
        }
        let room = [self.len() / 4; 2];
        Array::from_run(cx, Run::in_new_buffer(cx, [self.elements(), &[]], room, Contents::Words)?)
    }

    /// A slice that shares the elements.
    pub(in crate::value) fn share(self, cx: &Frame<'v>, range: Range<usize>) -> Eval<Self> {
        Array::from_run(cx, Run { items: &self.elements()[range], ..self.run() })
    }

    /// A concatenation that shares a buffer if it can.
    #[inline]
    pub(in crate::value) fn join(self, cx: &Frame<'v>, right: Self) -> Eval<Self> {
        cx.check_array_length(self.len() + right.len())?;
        // SAFETY: an array's elements are a window on its buffer.
        Array::from_run(cx, unsafe { self.run().concat(cx, right.run(), Contents::Words) }?)
    }
}

#[repr(C)]
struct Shared<'v> {
    header: ArrayCell,
    buffer: &'v Buffer<'v>,
}

impl<'v> From<Array<'v>> for Value<'v> {
    #[inline(always)]
    fn from(array: Array<'v>) -> Value<'v> {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::ARRAY, array.0) }
    }
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub fn as_array(self) -> Option<Array<'v>> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::ARRAY).map(|cell| Array(cell, PhantomData)) }
    }
}
