//! Reading the keys of an array from the front, and skipping those that are known to be too small.
//!
//! go-jsonnet walks a set from its front. Programs pass unsorted arrays and depend on what comes out,
//! and an element that the walk does not reach may be an error. So nothing is assumed of an array.
//! A walk notes the [`Peaks`] among the keys that it had to compute anyway, and later walks bisect them.

mod ranked;

use std::cmp::Ordering;
use std::ops::Range;

use jitsonnet_runtime::{Array, Eval, Frame, Function, Lazy, Peaks, Value, ops};

use ranked::Place;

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

/// Keys that have no order, such as objects, may still be equal.
#[inline(always)]
pub fn order<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
    match scalar_order(left, right) {
        Some(order) => Ok(order),
        None if ops::equals(cx, left, right)? => Ok(Ordering::Equal),
        None => ops::compare(cx, left, right),
    }
}

/// The order of two keys, if finding it evaluates nothing and cannot fail.
///
/// A key function makes a new array at each call, and only its first element is sure to be evaluated
/// by every comparison. So with a function, arrays that start alike count as equal.
#[inline(always)]
fn evident_order(left: Value, right: Value, key: Option<Function>) -> Option<Ordering> {
    scalar_order(left, right).or_else(|| {
        let (left, right) = (left.as_array()?.elements(), right.as_array()?.elements());
        if key.is_some() {
            return scalar_order(left.first()?.ready()?, right.first()?.ready()?);
        }
        for (left, right) in left.iter().zip(right) {
            match scalar_order(left.ready()?, right.ready()?)? {
                Ordering::Equal => {}
                unequal => return Some(unequal),
            }
        }
        Some(left.len().cmp(&right.len()))
    })
}

/// The key of an element that an earlier walk has seen, evaluated as far as it was then.
#[inline(always)]
fn seen_key<'v>(cx: &Frame<'v>, key: Option<Function<'v>>, element: Lazy<'v>) -> Eval<Value<'v>> {
    let value = key_of(cx, key, element)?;
    if let Some(first) = key.and(value.as_array()).and_then(|array| array.elements().first()) {
        first.force(cx)?;
    }
    Ok(value)
}

/// How many keys at the start are known to ascend, and can be compared again without it being seen.
pub fn known_ascending<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
) -> Eval<usize> {
    let keyed = Keyed::new(cx, array, key, array.len() >= LONG);
    let known = keyed.ascending();
    keyed.finish(cx);
    let is_shallow =
        known != 0 && key.is_some() && key_of(cx, key, array.elements()[0])?.as_array().is_some();
    Ok(if is_shallow { 0 } else { known })
}

/// Records that the first `length` keys ascend, and that computing them again cannot be seen.
pub fn remember_ascending<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
    length: usize,
) {
    if length >= LONG {
        let mut peaks = array.take_peaks(cx, key);
        if peaks.leading < length {
            peaks.later.clear();
            (peaks.seen, peaks.leading) = (length, length);
        }
        array.remember_peaks(cx, key, peaks);
    }
}

/// Ranking reads every key, which pays once there has been a search for every this many.
const KEYS_PER_SEARCH: usize = 32;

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

    /// The key of the element that the walk is at.
    #[inline(always)]
    pub fn key(&self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        key_of(cx, self.key, self.array.elements()[self.at])
    }

    /// Notes that key, once it has been compared. `effects` is the count from before it was computed.
    #[inline(always)]
    pub fn note(&mut self, cx: &Frame<'v>, key: Value<'v>, effects: u64) -> Eval<()> {
        let is_new = self.peaks.as_ref().is_some_and(|peaks| peaks.seen == self.at);
        if is_new && (self.key.is_none() || cx.effects() == effects) {
            self.learn(cx, key)
        } else {
            Ok(())
        }
    }

    fn learn(&mut self, cx: &Frame<'v>, key: Value<'v>) -> Eval<()> {
        let Some(peaks) = &mut self.peaks else { return Ok(()) };
        if self.highest.is_none() && self.at != 0 {
            let last = peak(peaks, peaks.leading + peaks.later.len() - 1);
            self.highest = Some(seen_key(cx, self.key, self.array.elements()[last])?);
        }
        let is_peak = match self.highest {
            Some(highest) => evident_order(highest, key, self.key).map(Ordering::is_lt),
            None => {
                (self.key.is_none() || evident_order(key, key, self.key).is_some()).then_some(true)
            }
        };
        if is_peak == Some(true) {
            self.highest = Some(key);
            if peaks.leading == self.at {
                peaks.leading += 1;
            } else {
                peaks.later.push(self.at as u32);
            }
        }
        peaks.seen += usize::from(is_peak.is_some());
        Ok(())
    }

    /// Passes the elements whose keys are less than `bound`, as `compare` orders a key against it.
    /// Gives the order of the key that it stops at, and that key if it had to be computed.
    #[inline(always)]
    pub fn pass_below(
        &mut self,
        cx: &Frame<'v>,
        bound: Value<'v>,
        compare: impl Fn(Value<'v>) -> Eval<Ordering>,
    ) -> Eval<Option<(Ordering, Option<Value<'v>>)>> {
        let mut turn = 0usize;
        loop {
            // Each comparison may evaluate more of a bound that is an array, and so allow a longer skip.
            if self.peaks.as_ref().is_some_and(|peaks| peaks.seen > self.at + 1)
                && (turn == 0 || (turn.is_power_of_two() && bound.as_array().is_some()))
                && let Some(order) = self.skip_below(cx, bound)?
            {
                return Ok(Some((order, None)));
            }
            if self.is_over() {
                return Ok(None);
            }
            let effects = cx.effects();
            let key = self.key(cx)?;
            let order = compare(key)?;
            self.note(cx, key, effects)?;
            if order.is_ge() {
                return Ok(Some((order, Some(key))));
            }
            (self.at, turn) = (self.at + 1, turn + 1);
        }
    }

    /// Passes the elements whose keys are already known to be less than `bound`, and gives the order
    /// of the next key if that is known too.
    fn skip_below(&mut self, cx: &Frame<'v>, bound: Value<'v>) -> Eval<Option<Ordering>> {
        let Some(peaks) = &mut self.peaks else { return Ok(None) };
        let (elements, key) = (self.array.elements(), self.key);
        let later = peaks.later.partition_point(|&position| (position as usize) < elements.len());
        let count = peaks.leading.min(elements.len()) + later;
        let key_of_peak = |peaks: &Peaks, number| seen_key(cx, key, elements[peak(peaks, number)]);
        peaks.searches += 1;
        if peaks.ranks.ranks.len() < count && peaks.searches > (count / KEYS_PER_SEARCH).max(LONG) {
            let mut ranks = std::mem::take(&mut peaks.ranks);
            ranked::extend(&mut ranks, count, |number| key_of_peak(peaks, number))?;
            (peaks.ranks, peaks.searches) = (ranks, 0);
        }
        let Range { start: mut low, end: mut high } =
            match ranked::place(&peaks.ranks, bound, count) {
                Place::Among(range) => range,
                // In an unsorted array, the walk may be past that peak already.
                Place::Known { number, .. } if peak(peaks, number) < self.at => return Ok(None),
                Place::Known { number, is_equal } => {
                    self.at = peak(peaks, number);
                    return Ok(Some(if is_equal { Ordering::Equal } else { Ordering::Greater }));
                }
            };
        while low < high {
            let middle = low.midpoint(high);
            match evident_order(key_of_peak(peaks, middle)?, bound, key) {
                Some(Ordering::Less) => low = middle + 1,
                _ => high = middle,
            }
        }
        let reached = if low == count { peaks.seen.min(elements.len()) } else { peak(peaks, low) };
        self.at = self.at.max(reached);
        Ok(None)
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
