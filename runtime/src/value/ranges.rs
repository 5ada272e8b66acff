//! Arrays of consecutive integers. A long one shares its elements with the one before it, if it can.

use super::Array;
use crate::eval::{Eval, Frame};

/// Below this length, writing the integers costs less than sharing them.
const LONG: usize = 128;

/// The latest long array that had to be written, and its first integer.
pub(super) type LatestRange<'v> = Option<(i64, Array<'v>)>;

impl<'v> Array<'v> {
    pub fn of_integers(cx: &Frame<'v>, first: i64, length: usize) -> Eval<Array<'v>> {
        let write = |skipped: usize| {
            Array::from_fn(cx, length - skipped, |at| Ok((first + (skipped + at) as i64).into()))
        };
        if length < LONG {
            return write(0);
        }
        cx.check_array_length(length)?;
        let latest = &cx.evaluation().memos.latest_range;
        let known = latest.get().and_then(|(start, array)| {
            Some((array, usize::try_from(first - start).ok().filter(|&at| at < array.len())?))
        });
        let made = match known {
            Some((array, at)) if at + length <= array.len() => {
                return array.slice(cx, at..at + length);
            }
            Some((array, at)) if array.len() - at >= length - length / 8 => {
                array.slice(cx, at..array.len())?.concat(cx, write(array.len() - at)?)?
            }
            _ => write(0)?,
        };
        latest.set(Some((first, made)));
        Ok(made)
    }
}
