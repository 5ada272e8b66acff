//! Putting an array together from parts of others.

use std::ops::Range;

use jitsonnet_runtime::{Array, Eval, Frame, Lazy, List};

/// Below this length, copying an array costs less than growing it.
const LONG: usize = 32;

#[derive(Clone, Copy)]
struct Part<'v> {
    array: Array<'v>,
    start: u32,
    end: u32,
}

impl<'v> Part<'v> {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn elements(&self) -> &'v [Lazy<'v>] {
        &self.array.elements()[self.range()]
    }
}

/// The parts so far. Neighbouring parts of one array count as one.
#[derive(Default)]
pub struct Splice<'v> {
    earlier: List<'v, Part<'v>>,
    last: Option<Part<'v>>,
    length: usize,
}

impl<'v> Splice<'v> {
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn push(&mut self, cx: &Frame<'v>, array: Array<'v>, range: Range<usize>) -> Eval<()> {
        self.length += range.len();
        let part = Part { array, start: range.start as u32, end: range.end as u32 };
        match &mut self.last {
            _ if range.is_empty() => Ok(()),
            Some(last) if last.end == part.start && last.array.is(array) => {
                last.end = part.end;
                Ok(())
            }
            last => last.replace(part).map_or(Ok(()), |done| self.earlier.push(cx, done)),
        }
    }

    pub fn finish(self, cx: &Frame<'v>) -> Eval<Array<'v>> {
        match self.last {
            Some(last) if self.earlier.is_empty() => last.array.slice(cx, last.range()),
            last => assemble(cx, self.earlier.iter().copied().chain(last), self.length),
        }
    }
}

/// `length` is the sum of their lengths.
pub fn concatenate<'v>(
    cx: &Frame<'v>,
    arrays: impl Iterator<Item = Array<'v>> + Clone,
    length: usize,
) -> Eval<Array<'v>> {
    assemble(cx, arrays.map(|array| Part { array, start: 0, end: array.len() as u32 }), length)
}

/// If one whole array makes up most of the result, the rest is added to it as `+` would. So a fold
/// that adds to the ends of its accumulator does not copy it at each step.
fn assemble<'v>(
    cx: &Frame<'v>,
    parts: impl Iterator<Item = Part<'v>> + Clone,
    length: usize,
) -> Eval<Array<'v>> {
    let mut before = 0;
    if length >= LONG {
        for (at, part) in parts.clone().enumerate() {
            let own = part.range().len();
            if own == part.array.len() && length - own <= length / 4 {
                let front = copy(cx, parts.clone().take(at), before)?;
                let back = copy(cx, parts.skip(at + 1), length - before - own)?;
                return front.concat(cx, part.array)?.concat(cx, back);
            }
            before += own;
            if before > length / 4 {
                break;
            }
        }
    }
    copy(cx, parts, length)
}

fn copy<'v>(
    cx: &Frame<'v>,
    mut parts: impl Iterator<Item = Part<'v>>,
    length: usize,
) -> Eval<Array<'v>> {
    let mut list = List::with_capacity(cx, length)?;
    parts.try_for_each(|part| match part.elements() {
        [] => Ok(()),
        [element] => list.push(cx, *element),
        elements => list.extend(cx, elements),
    })?;
    Array::from_list(cx, list)
}
