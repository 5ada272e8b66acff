//! The observer that links each value to those that it was made from.
//!
//! The links are Jsonnet arrays, so the collector frees them with the thunks that hold them. A field
//! remembers only its value. Its links are made when they are wanted, by evaluating it again.

use jitsonnet_compiler::Event;
use jitsonnet_runtime::{Array, Eval, Frame, Lazy, Observer, Value, defer};

use crate::spots::{SpotId, Spots};

/// An expression keeps the first of its parts, up to this many with the last.
const MOST_PARTS: usize = 8;
/// A computed value forgets its inputs if they have more links than this, which bounds the memory.
const MOST_LINKS: usize = 100_000;
/// The builtins whose elements call a function, at some later time.
const MAPPINGS: [&str; 4] = ["filterMap", "makeArray", "map", "mapWithIndex"];
/// Those whose elements are found again from the call and their position.
const LISTINGS: [&str; 8] = [
    "objectKeysValues",
    "objectKeysValuesAll",
    "objectValues",
    "objectValuesAll",
    "set",
    "setUnion",
    "sort",
    "uniq",
];

/// How one expression gave its value.
#[derive(Clone, Copy)]
pub struct Origin<'v>(Array<'v>);

const EVENT: usize = 0;
const SPOT: usize = 1;
const VALUE: usize = 2;
const EXTRA: usize = 3;
const LINKS: usize = 4;
const PARTS: usize = 5;

fn whole_number(value: Value) -> usize {
    value.as_number().expect("it was stored as a number") as usize
}

impl<'v> Origin<'v> {
    fn new(
        cx: &Frame<'v>,
        (event, SpotId(spot)): (Event, SpotId),
        [value, extra]: [Value<'v>; 2],
        parts: &[Lazy<'v>],
    ) -> Eval<Origin<'v>> {
        let links: usize = parts.iter().map(|&part| Origin::unpack(part).links()).sum();
        let head = [(event as usize).into(), spot.into(), value, extra, (links + 1).into()];
        let word = |at: usize| head.get(at).map_or_else(|| parts[at - PARTS], |&word| word.into());
        Array::from_fn(cx, PARTS + parts.len(), |at| Ok(word(at))).map(Origin)
    }

    fn unpack(packed: Lazy<'v>) -> Origin<'v> {
        Origin(packed.ready().and_then(Value::as_array).expect("it was stored as an array"))
    }

    fn word(self, position: usize) -> Value<'v> {
        self.0.elements()[position].ready().expect("an origin holds no thunk")
    }

    pub fn event(self) -> Event {
        Event::named_by(self.word(EVENT))
    }

    pub fn spot(self) -> SpotId {
        SpotId(whole_number(self.word(SPOT)))
    }

    pub fn value(self) -> Value<'v> {
        self.word(VALUE)
    }

    /// The last operand of the event.
    pub fn extra(self) -> Value<'v> {
        self.word(EXTRA)
    }

    /// Counts a shared link each time that it is reached, up to a bound.
    fn links(self) -> usize {
        whole_number(self.word(LINKS)).min(2 * MOST_LINKS)
    }

    /// In the order of their evaluation.
    pub fn parts(self) -> impl DoubleEndedIterator<Item = Origin<'v>> + Clone {
        self.0.elements()[PARTS..].iter().map(|&part| Origin::unpack(part))
    }

    pub fn part(self, position: usize) -> Option<Origin<'v>> {
        self.parts().nth(position)
    }

    /// For a call, the name of the builtin or native that it calls.
    pub fn builtin(self) -> Option<&'v str> {
        builtin_called(self.event(), &self.0.elements()[PARTS..])
    }
}

fn builtin_called<'v>(event: Event, parts: &[Lazy<'v>]) -> Option<&'v str> {
    let callee = parts.first().filter(|_| event == Event::Call)?;
    Origin::unpack(*callee).value().as_function()?.rust_name()
}

/// The observer's state is the parts of the innermost expression that has begun. This starts anew,
/// and gives the state for `end` to restore.
fn begin<'v>(cx: &Frame<'v>) -> Value<'v> {
    cx.observer_state().replace(Value::NULL)
}

fn end<'v>(cx: &Frame<'v>, outer: Value<'v>) -> &'v [Lazy<'v>] {
    cx.observer_state().replace(outer).as_array().map_or(&[], Array::elements)
}

/// Makes `origin` a part of the expression around it, and gives its value.
fn pass_up<'v>(cx: &Frame<'v>, origin: Origin<'v>) -> Eval<Value<'v>> {
    let earlier = end(cx, Value::NULL);
    let kept = &earlier[..earlier.len().min(MOST_PARTS - 1)];
    let part = |at: usize| Ok(kept.get(at).copied().unwrap_or(origin.0.into()));
    cx.observer_state().set(Array::from_fn(cx, kept.len() + 1, part)?.into());
    Ok(origin.value())
}

/// The last of `parts`, if that is what gave `value`. Whatever a builtin evaluates reports too.
fn giver<'a, 'v>(parts: &'a [Lazy<'v>], value: Value<'v>) -> &'a [Lazy<'v>] {
    let last = parts.last().filter(|&&last| Origin::unpack(last).value().is_identical(value));
    last.map_or(&[], std::slice::from_ref)
}

/// Gives the value of `work`, and its origin if it has one.
pub fn record<'v>(
    cx: &Frame<'v>,
    work: impl FnOnce() -> Eval<Value<'v>>,
) -> Eval<(Value<'v>, Option<Origin<'v>>)> {
    let outer = begin(cx);
    let (value, parts) = (work(), end(cx, outer));
    let value = value?;
    Ok((value, giver(parts, value).first().copied().map(Origin::unpack)))
}

/// The origin of the program's result, if nothing has been evaluated since.
pub fn of_result<'v>(cx: &Frame<'v>, result: Value<'v>) -> Option<Origin<'v>> {
    giver(end(cx, Value::NULL), result).first().copied().map(Origin::unpack)
}

/// An element that reports whenever it is used, whichever array it has moved to. `find` runs once.
fn reporting_element<'v>(
    cx: &Frame<'v>,
    find: impl Fn(&Frame<'v>) -> Eval<Origin<'v>> + Copy + 'v,
) -> Eval<Lazy<'v>> {
    let origin = defer!(cx, "element", move |cx| Ok(find(cx)?.0.into()))?;
    Lazy::repeating(cx, move |cx| pass_up(cx, Origin::unpack(origin.force(cx)?.into())))
}

/// The same elements, each of which reports the code that it came from.
fn with_reporting_elements<'v>(cx: &Frame<'v>, array: Value<'v>, spot: SpotId) -> Eval<Value<'v>> {
    let Some(elements) = array.as_array().map(Array::elements) else { return Ok(array) };
    let reporting = Array::from_fn(cx, elements.len(), |at| {
        let element = elements[at];
        reporting_element(cx, move |cx| {
            let (value, origin) = record(cx, || element.force(cx))?;
            origin.map_or_else(
                || Origin::new(cx, (Event::Computed, spot), [value, Value::NULL], &[]),
                Ok,
            )
        })
    });
    Ok(reporting?.into())
}

/// The elements that `call` gave, each of which reports as if it were read by its index.
fn with_indexed_elements<'v>(cx: &Frame<'v>, call: Origin<'v>) -> Eval<Value<'v>> {
    let Some(array) = call.value().as_array() else { return Ok(call.value()) };
    let indexed = Array::from_fn(cx, array.len(), |at| {
        reporting_element(cx, move |cx| {
            let (value, _) = record(cx, || array.elements()[at].force(cx))?;
            let key =
                Origin::new(cx, (Event::Constant, call.spot()), [at.into(), Value::NULL], &[])?;
            let parts = [call.0.into(), key.0.into()];
            Origin::new(cx, (Event::Index, call.spot()), [value, Value::NULL], &parts)
        })
    });
    Ok(indexed?.into())
}

pub struct Recorder<'a>(pub &'a Spots);

impl Observer for Recorder<'_> {
    fn observe<'v>(&self, cx: &Frame<'v>, operands: [Value<'v>; 4]) -> Eval<Value<'v>> {
        let [event, first, mut value, extra] = operands;
        let event = Event::named_by(event);
        let parts = match event {
            Event::Field => return Ok(self.0.enters_field(cx).into()),
            Event::Begin => return Ok(begin(cx)),
            Event::Constant => &[],
            Event::Variable => {
                value = Origin::unpack(first.into()).value();
                &[first.into()][..]
            }
            _ => end(cx, first),
        };
        let spot = self.0.here(cx);
        let builtin = builtin_called(event, parts);
        if event == Event::Array || builtin.is_some_and(|name| MAPPINGS.contains(&name)) {
            value = with_reporting_elements(cx, value, spot)?;
        }
        let is_heavy =
            || parts.iter().map(|&part| Origin::unpack(part).links()).sum::<usize>() > MOST_LINKS;
        let parts = match event {
            Event::Object | Event::Array | Event::Import => &[],
            Event::Local | Event::Parameter | Event::LoopVariable => giver(parts, value),
            // What the field's own code reported is no part of the expression.
            Event::Index | Event::SuperIndex => &parts[..2],
            Event::Sum | Event::Percent | Event::Computed if is_heavy() => &[],
            Event::Call if builtin.is_some() && is_heavy() => &parts[..1],
            _ => parts,
        };
        let mut origin = Origin::new(cx, (event, spot), [value, extra], parts)?;
        if builtin.is_some_and(|name| LISTINGS.contains(&name)) {
            origin =
                Origin::new(cx, (event, spot), [with_indexed_elements(cx, origin)?, extra], parts)?;
        }
        match event {
            Event::Local | Event::Parameter => Ok(origin.0.into()),
            _ => pass_up(cx, origin),
        }
    }
}
