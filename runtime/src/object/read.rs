//! Reading fields.

use super::cells::{Layer, Object};
use super::traits::READS_SUPER;
use super::{Definition, Field, Selection};
use crate::error::closest_name;
use crate::eval::records::{FieldSite, Op};
use crate::eval::{Eval, Expense, Frame, Raised};
use crate::value::{Lazy, List, Str, Value, add};

/// What a stack trace calls the addition that a `+:` field makes.
static PLUS: &str = "+:";

/// One layer's `+:` field, with the value that stands after its colon.
#[derive(Clone, Copy)]
struct Addend<'v> {
    definition: Definition,
    own: Value<'v>,
    plus: Option<&'v Op>,
}

impl<'v> Object<'v> {
    /// The field's value, hidden or not, or `None` if there is no such field.
    pub fn get(self, cx: &Frame<'v>, name: Str<'v>) -> Eval<Option<Value<'v>>> {
        self.check_asserts(cx)?;
        match self.find(cx, name, self.layer_count())? {
            Some(definition) => self.value(cx, definition).map(Some),
            None => Ok(None),
        }
    }

    /// `self[name]`.
    #[inline(always)]
    pub fn field(self, cx: &Frame<'v>, name: Str<'v>) -> Eval<Value<'v>> {
        // Most objects that are read are a literal, in the file that reads them.
        if let Some(layer) = self.only_layer()
            && !self.0.has_pending_asserts()
            && let Some(key) = layer.keys.find_same(name)
        {
            return self.value_in(cx, layer, Definition { layer: 0, key });
        }
        match cx.evaluation().objects.reads.get(self, name) {
            Some(value) => Ok(value),
            None => self.look_up_field(cx, name),
        }
    }

    #[inline(never)]
    fn look_up_field(self, cx: &Frame<'v>, name: Str<'v>) -> Eval<Value<'v>> {
        self.check_asserts(cx)?;
        let Some(definition) = self.find(cx, name, self.layer_count())? else {
            return Err(self.missing(cx, name));
        };
        let layer = self.layer(definition);
        let Some(known) = self.known(layer, definition).or_else(|| layer.given(definition)) else {
            return self.compute(cx, layer, definition);
        };
        // Most fields are read only once, so a value is noted only if it was there already.
        let Some(value) = known.ready() else { return known.force(cx) };
        cx.evaluation().objects.reads.note(self, name, value);
        Ok(value)
    }

    /// `super[name]`, asked by the layer at `position`.
    #[inline(always)]
    pub(crate) fn field_below(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        position: usize,
    ) -> Eval<Value<'v>> {
        self.check_asserts(cx)?;
        match self.find(cx, name, position)? {
            Some(definition) if self.may_share() => self.inherit(cx, definition, false),
            Some(definition) => self.value(cx, definition),
            None if position == 0 => cx.fail("Attempt to use super when there is no super class."),
            None => Err(self.missing(cx, name)),
        }
    }

    #[cold]
    fn missing(self, cx: &Frame<'v>, name: Str<'v>) -> Raised {
        let fields = self.fields(cx, Selection::All).into_iter().flatten();
        let help = closest_name(&name, fields.map(|field| field.name.text()));
        cx.error_with_help(format!("Field does not exist: {name}"), help)
    }

    /// Runs the asserts of all layers, once. They may read the object while they run.
    #[inline(always)]
    pub fn check_asserts(self, cx: &Frame<'v>) -> Eval<()> {
        if self.0.has_pending_asserts() { self.run_asserts(cx) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn value(self, cx: &Frame<'v>, definition: Definition) -> Eval<Value<'v>> {
        self.value_in(cx, self.layer(definition), definition)
    }

    #[inline(always)]
    fn value_in(
        self,
        cx: &Frame<'v>,
        layer: &'v Layer<'v>,
        definition: Definition,
    ) -> Eval<Value<'v>> {
        match self.known(layer, definition) {
            Some(value) => value.force(cx),
            None => self.compute(cx, layer, definition),
        }
    }

    /// A `+:` field: its own value, added to the inherited one if there is any. A fold can stack any
    /// number of these, so this goes down them in a loop and then adds on the way back up. A sum that
    /// `IS_SHARED` vets its parts, and stops at a partial sum that another object has shared.
    #[inline(never)]
    pub(super) fn sum_of_layers<const IS_SHARED: bool>(
        self,
        cx: &Frame<'v>,
        top: Definition,
        field: &'v FieldSite,
        plus: &'v Op,
    ) -> Eval<Value<'v>> {
        cx.in_native_frame(&PLUS, None, 0, |cx| self.add_up::<IS_SHARED>(cx, top, field, plus))
    }

    #[inline(always)]
    fn add_up<const IS_SHARED: bool>(
        self,
        cx: &Frame<'v>,
        top: Definition,
        field: &'v FieldSite,
        plus: &'v Op,
    ) -> Eval<Value<'v>> {
        let layer = self.layer(top);
        let name = layer.keys.keys()[top.key as usize].name();
        let own = self.own_value(cx, top, layer, field)?;
        let mut current = Addend { definition: top, own, plus: Some(plus) };
        cx.at.set(Some(plus));
        let keeps_partial_sums = self.0.traits & READS_SUPER != 0;
        // The first few wait on the stack, which is all that most chains need.
        let (mut nearest, mut further, mut waiting) = ([current; 4], List::new(), 0);
        let mut sum = loop {
            if IS_SHARED {
                self.vet(cx, current.definition, current.own, true)?;
            }
            let Some(lower) = self.find(cx, name, current.definition.layer as usize)? else {
                break current.own;
            };
            let (layer, adds_object) = (self.layer(lower), current.own.as_object().is_some());
            if IS_SHARED && let Some(shared) = self.shared(cx, lower, adds_object) {
                break add(cx, shared, current.own)?;
            }
            let unsummed = layer.field(lower).filter(|field| {
                field.plus.get().is_some()
                    && (!keeps_partial_sums || self.recall(layer, lower).is_none())
            });
            let Some(field) = unsummed else {
                // The waiting fields count as frames, or endless recursion through them would be slow to end.
                let inherited = cx.deepened(waiting, |cx| match IS_SHARED {
                    true => self.inherit(cx, lower, adds_object),
                    false => self.value(cx, lower),
                });
                break add(cx, inherited?, current.own)?;
            };
            match nearest.get_mut(waiting) {
                Some(place) => *place = current,
                None => further.push(cx, current)?,
            }
            waiting += 1;
            let own = self.own_value(cx, lower, layer, field)?;
            current = Addend { definition: lower, own, plus: field.plus.get() };
            cx.at.set(current.plus);
        };
        if waiting == 0 {
            return Ok(sum);
        }
        self.note_walk(waiting);
        cx.spend(waiting, || Expense::RunMembers(waiting));
        if keeps_partial_sums {
            self.expect_values(cx, waiting + 1)?;
        }
        let mut summed_up_to = current.definition;
        for place in (0..waiting).rev() {
            let Addend { definition, own, plus } = match nearest.get(place) {
                Some(&addend) => addend,
                None => further[place - nearest.len()],
            };
            if keeps_partial_sums {
                self.remember(cx, self.layer(summed_up_to), summed_up_to, sum.into())?;
            }
            summed_up_to = definition;
            cx.at.set(plus);
            sum = add(cx, sum, own)?;
        }
        Ok(sum)
    }
}

impl<'v> Field<'v> {
    #[inline(always)]
    pub fn read(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        self.object.check_asserts(cx)?;
        self.object.value_in(cx, self.layer, self.definition)
    }

    /// Like [`Field::read`], but evaluates nothing until the result is forced.
    #[inline(always)]
    pub fn read_lazily(self, cx: &Frame<'v>) -> Eval<Lazy<'v>> {
        let Field { object, layer, definition, .. } = self;
        let known = object.known(layer, definition);
        let known = known.filter(|_| !object.0.has_pending_asserts());
        known.map_or_else(|| defer_read(cx, object, definition), Ok)
    }
}

fn defer_read<'v>(cx: &Frame<'v>, object: Object<'v>, definition: Definition) -> Eval<Lazy<'v>> {
    crate::defer!(cx, "field read by std", move |cx| {
        object.check_asserts(cx)?;
        object.value(cx, definition)
    })
}

impl<'v> Layer<'v> {
    /// `None` in a layer of values.
    #[inline(always)]
    pub(super) fn field(&self, definition: Definition) -> Option<&'v FieldSite> {
        let key = definition.key as usize;
        Some(
            &self.site?.fields.get()
                [if self.has_fixed_names() { key } else { self.keys.keys()[key].field() }],
        )
    }
}
