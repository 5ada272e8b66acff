//! Reading the keys of an array from the front, and skipping those that are known to be too small.
//!
//! go-jsonnet walks a set from its front. Programs pass unsorted arrays and depend on what comes out,
//! and an element that the walk does not reach may be an error. So nothing is assumed of an array.
//! A walk notes the [`Peaks`] among the keys that it had to compute anyway, and later walks bisect them.

use std::cmp::Ordering;

use jitsonnet_runtime::{Array, Eval, Frame, Function, Lazy, Peaks, Value};

/// Below this length, walking costs less than remembering.
pub const LONG: usize = 24;

/// Without a function, an element is its own key.
#[inline(always)]
pub fn key_of<'v>(cx: &Frame<'v>, key: Option<Function<'v>>, element: Lazy<'v>) -> Eval<Value<'v>> {
    match key {
        Some(function) => function.call(cx, [element]),
        None => element.force(cx),
    }
}

/// The order of two numbers or of two strings.
#[inline(always)]
pub fn scalar_order(left: Value, right: Value) -> Option<Ordering> {
    match left.as_number().zip(right.as_number()) {
        Some((left, right)) => left.partial_cmp(&right),
        None => Some(left.as_string()?.text().cmp(right.as_string()?.text())),
    }
}

/// The order of two keys, if finding it evaluates nothing and cannot fail.
#[inline(always)]
fn evident_order(left: Value, right: Value) -> Option<Ordering> {
    scalar_order(left, right).or_else(|| {
        let (left, right) = (left.as_array()?, right.as_array()?);
        for (left, right) in left.elements().iter().zip(right.elements()) {
            match scalar_order(left.ready()?, right.ready()?)? {
                Ordering::Equal => {}
                unequal => return Some(unequal),
            }
        }
        Some(left.len().cmp(&right.len()))
    })
}

/// Records that the first `length` keys ascend, and that computing them again cannot be seen.
pub fn remember_ascending<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
    length: usize,
) {
    if length >= LONG {
        array.remember_peaks(cx, key, Peaks { seen: length, leading: length, ..Peaks::default() });
    }
}

/// A walk through an array.
pub struct Keyed<'v> {
    pub array: Array<'v>,
    pub at: usize,
    key: Option<Function<'v>>,
    /// `None` if this walk is not worth remembering.
    peaks: Option<Peaks>,
    /// The key of the last peak, once it has been needed.
    highest: Option<Value<'v>>,
}

impl<'v> Keyed<'v> {
    #[inline(always)]
    pub fn new(cx: &Frame<'v>, array: Array<'v>, key: Option<Function<'v>>, learns: bool) -> Self {
        let known =
            || if array.len() < LONG { Peaks::default() } else { array.take_peaks(cx, key) };
        Keyed { array, at: 0, key, peaks: learns.then(known), highest: None }
    }

    pub fn is_over(&self) -> bool {
        self.at == self.array.len()
    }

    /// How many keys at the start are known to ascend.
    pub fn ascending(&self) -> usize {
        self.peaks.as_ref().map_or(0, |peaks| peaks.leading.min(self.array.len()))
    }

    #[inline(always)]
    fn key_at(&self, cx: &Frame<'v>, position: usize) -> Eval<Value<'v>> {
        key_of(cx, self.key, self.array.elements()[position])
    }

    /// The key of the element that the walk is at.
    #[inline(always)]
    pub fn key(&mut self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        if self.peaks.as_ref().is_some_and(|peaks| peaks.seen == self.at) {
            return self.learn_key(cx);
        }
        self.key_at(cx, self.at)
    }

    fn learn_key(&mut self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        let effects = cx.effects();
        let key = self.key_at(cx, self.at)?;
        // A function makes a new array at each call, whose elements are evaluated anew.
        let repeats = self.key.is_none() || (cx.effects() == effects && key.as_array().is_none());
        let Some(peaks) = self.peaks.as_mut().filter(|_| repeats) else { return Ok(key) };
        if self.highest.is_none() && self.at != 0 {
            let last = peak(peaks, peaks.leading + peaks.later.len() - 1);
            self.highest = Some(key_of(cx, self.key, self.array.elements()[last])?);
        }
        match self.highest.map_or(Some(Ordering::Less), |highest| evident_order(highest, key)) {
            None => return Ok(key),
            Some(Ordering::Less) => {
                self.highest = Some(key);
                if peaks.leading == self.at {
                    peaks.leading += 1;
                } else {
                    peaks.later.push(self.at as u32);
                }
            }
            Some(_) => {}
        }
        peaks.seen += 1;
        Ok(key)
    }

    /// Passes the elements whose keys are already known to be less than `bound`.
    #[inline(always)]
    pub fn skip_below(&mut self, cx: &Frame<'v>, bound: Value<'v>) -> Eval<()> {
        if let Some(peaks) = self.peaks.as_ref().filter(|peaks| peaks.seen > self.at + 1) {
            self.at = self.at.max(self.bisect(cx, peaks, bound)?);
        }
        Ok(())
    }

    fn bisect(&self, cx: &Frame<'v>, peaks: &Peaks, bound: Value<'v>) -> Eval<usize> {
        let length = self.array.len();
        let later = peaks.later.partition_point(|&position| (position as usize) < length);
        let count = peaks.leading.min(length) + later;
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match evident_order(self.key_at(cx, peak(peaks, middle))?, bound) {
                Some(Ordering::Less) => low = middle + 1,
                _ => high = middle,
            }
        }
        Ok(if low == count { peaks.seen.min(length) } else { peak(peaks, low) })
    }

    /// Leaves what is now known for the next walk.
    #[inline(always)]
    pub fn finish(self, cx: &Frame<'v>) {
        if let Some(peaks) = self.peaks.filter(|_| self.array.len() >= LONG) {
            self.array.remember_peaks(cx, self.key, peaks);
        }
    }
}

/// The position of a peak.
fn peak(peaks: &Peaks, number: usize) -> usize {
    number.checked_sub(peaks.leading).map_or(number, |later| peaks.later[later] as usize)
}
