//! Evaluating fields and asserts.

use std::cell::Cell;

use super::cell::{Layer, Object, READS_SUPER};
use super::{Definition, Field, Selection};
use crate::error::closest_name;
use crate::eval::records::{Area, FieldSite, Op, Plan};
use crate::eval::{Eval, Frame, Raised, Scope};
use crate::value::{Lazy, List, Slot, Str, Value, add};

/// What a stack trace calls the addition that a `+:` field makes.
static PLUS: &str = "+:";

/// One layer's `+:` field, with the value that stands after its colon.
#[derive(Clone, Copy)]
struct Addend {
    definition: Definition,
    own: Value,
}

impl Object {
    /// The field's value, hidden or not, or `None` if there is no such field.
    pub fn get(self, cx: &Frame, name: Str) -> Eval<Option<Value>> {
        self.check_asserts(cx)?;
        match self.find(cx, name, self.layer_count())? {
            Some(definition) => self.value(cx, definition).map(Some),
            None => Ok(None),
        }
    }

    /// `self[name]`.
    #[inline(always)]
    pub fn field(self, cx: &Frame, name: Str) -> Eval<Value> {
        // Most objects that are read are a literal, in the file that reads them.
        if let Some(layer) = self.only_layer()
            && !self.0.has_pending_asserts()
            && let Some(key) = layer.keys.find_same(name)
        {
            let definition = Definition { layer: 0, key };
            return match self.known(layer, definition) {
                Some(value) => value.force(cx),
                None => self.compute(cx, layer, definition),
            };
        }
        self.look_up_field(cx, name)
    }

    #[inline(never)]
    fn look_up_field(self, cx: &Frame, name: Str) -> Eval<Value> {
        self.field_below(cx, name, self.layer_count())
    }

    /// `super[name]`, asked by the layer at `position`.
    #[inline(always)]
    pub(crate) fn field_below(self, cx: &Frame, name: Str, position: usize) -> Eval<Value> {
        self.check_asserts(cx)?;
        match self.find(cx, name, position)? {
            Some(definition) => self.value(cx, definition),
            None if position == 0 => cx.fail("Attempt to use super when there is no super class."),
            None => Err(self.missing(cx, name)),
        }
    }

    /// The value of a field that [`Object::fields`] listed for this object.
    #[inline(always)]
    pub fn read(self, cx: &Frame, field: Field) -> Eval<Value> {
        self.check_asserts(cx)?;
        self.value(cx, field.definition)
    }

    /// Like [`Object::read`], but evaluates nothing until the result is forced.
    #[inline(always)]
    pub fn read_lazily(self, cx: &Frame, Field { definition, .. }: Field) -> Eval<Lazy> {
        let known = self
            .known(self.layer(definition), definition)
            .filter(|_| !self.0.has_pending_asserts());
        known.map_or_else(|| self.defer_read(cx, definition), Ok)
    }

    fn defer_read(self, cx: &Frame, definition: Definition) -> Eval<Lazy> {
        static READ: crate::Deferred = crate::Deferred {
            name: "field read by std",
            run: |cx, object, definition| {
                let object = object.force(cx)?.as_object().expect("it was an object");
                let packed = definition.word();
                let (layer, key) = (packed as u32, (packed >> 32) as u32 & !(1 << 30));
                object.check_asserts(cx)?;
                object.value(cx, Definition { layer, key })
            },
        };
        // Any 64 bits that start with binary 01 travel as a number.
        let packed = u64::from(definition.key | 1 << 30) << 32 | u64::from(definition.layer);
        Lazy::defer(cx, &READ, self, cx.number(f64::from_bits(!packed))?)
    }

    #[cold]
    fn missing(self, cx: &Frame, name: Str) -> Raised {
        let fields = self.fields(cx, Selection::All).into_iter().flatten();
        let help = closest_name(&name, fields.map(|field| field.name.text()));
        cx.error_with_help(format!("Field does not exist: {name}"), help)
    }

    /// Runs the asserts of all layers, once. They may read the object while they run.
    #[inline(always)]
    pub fn check_asserts(self, cx: &Frame) -> Eval<()> {
        if self.0.has_pending_asserts() { self.run_asserts(cx) } else { Ok(()) }
    }

    #[inline(never)]
    fn run_asserts(self, cx: &Frame) -> Eval<()> {
        self.0.start_asserts();
        cx.count_layer_walk(self.layer_count(), self.layer_count() * 2);
        for (position, layer) in self.layers().iter().enumerate().rev() {
            let Some(extras) = layer.site.and_then(|site| site.extras.get()) else { continue };
            for assert in extras.asserts.get() {
                let arguments = self.arguments(position as u32);
                let scope = Scope::of(layer.slots(), arguments.as_ptr());
                scope.set(Area::ObjectLocals, self.locals(cx, layer, position as u32)?);
                cx.evaluate(assert, &scope)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn arguments(self, position: u32) -> [Slot; 2] {
        [Lazy::from(self), Lazy::internal(position as usize as *const ())]
            .map(|value| Cell::new(Some(value)))
    }

    /// The layer's object locals, which are made once for each final object.
    #[inline(never)]
    fn locals(self, cx: &Frame, layer: &Layer, position: u32) -> Eval<*const Slot> {
        let bindings = layer.site.and_then(|site| site.extras.get()).map(|extras| &extras.locals);
        let Some(bindings) = bindings.filter(|bindings| !bindings.recipes.get().is_empty()) else {
            return Ok(std::ptr::null());
        };
        let definition = Definition { layer: position, key: layer.keys.keys().len() as u32 };
        if let Some(locals) = self.recall(layer, definition) {
            return Ok(locals.internal_address());
        }
        let locals: &[Slot] = cx.zeroed(bindings.recipes.get().len())?;
        let arguments = self.arguments(position);
        let scope = Scope::of(layer.slots(), arguments.as_ptr());
        scope.set(Area::ObjectLocals, locals.as_ptr());
        cx.bind(bindings, locals, &scope)?;
        self.remember(cx, layer, definition, Lazy::internal(locals.as_ptr()))?;
        Ok(locals.as_ptr())
    }

    /// What needs no code to run for this final object: a stored thunk, or a remembered value.
    #[inline(always)]
    fn known(self, layer: &Layer, definition: Definition) -> Option<Lazy> {
        match layer.site {
            None => layer.field_slot(definition.key as usize).get(),
            Some(_) => self.recall(layer, definition),
        }
    }

    #[inline(always)]
    fn value(self, cx: &Frame, definition: Definition) -> Eval<Value> {
        let layer = self.layer(definition);
        match self.known(layer, definition) {
            Some(value) => value.force(cx),
            None => self.compute(cx, layer, definition),
        }
    }

    #[inline(never)]
    fn compute(self, cx: &Frame, layer: &Layer, definition: Definition) -> Eval<Value> {
        let field = layer.field(definition).expect("a layer of values needs no computing");
        let value = match (field.plus.get(), field.value.plan()) {
            (Some(plus), _) => self.sum_of_layers(cx, definition, field, plus)?,
            (None, Plan::Constant(value)) => return Ok(value),
            // A captured thunk remembers its own value.
            (None, Plan::Variable(var)) if matches!(var.area(), Area::Captures) => {
                return Scope::of(layer.captures(definition), std::ptr::null()).get(var).force(cx);
            }
            (None, Plan::Thunk(site)) if field.uses_object_locals == 0 => {
                let arguments = self.arguments(definition.layer);
                cx.run(site, Scope::of(layer.captures(definition), arguments.as_ptr()), 1)?
            }
            (None, _) => self.own_value(cx, definition, layer, field)?,
        };
        self.remember(cx, layer, definition, value.into())?;
        Ok(value)
    }

    /// What stands after the colon.
    #[inline(always)]
    fn own_value(
        self,
        cx: &Frame,
        definition: Definition,
        layer: &Layer,
        field: &'static FieldSite,
    ) -> Eval<Value> {
        let arguments = self.arguments(definition.layer);
        let scope = Scope::of(layer.captures(definition), arguments.as_ptr());
        if field.uses_object_locals != 0 {
            scope.set(Area::ObjectLocals, self.locals(cx, layer, definition.layer)?);
        }
        cx.evaluate(&field.value, &scope)
    }

    /// A `+:` field: its own value, added to the inherited one if there is any. A fold can stack any
    /// number of these, so this goes down them in a loop and then adds on the way back up.
    #[inline(never)]
    fn sum_of_layers(
        self,
        cx: &Frame,
        top: Definition,
        field: &'static FieldSite,
        plus: &'static Op,
    ) -> Eval<Value> {
        let cx = &cx.native_frame(&PLUS, None)?;
        let name = self.layer(top).keys.keys()[top.key as usize].name();
        let mut current =
            Addend { definition: top, own: self.own_value(cx, top, self.layer(top), field)? };
        cx.at.set(Some(plus));
        let keeps_partial_sums = self.0.traits & READS_SUPER != 0;
        // The first few wait on the stack, which is all that most chains need.
        let (mut nearest, mut further, mut waiting) = ([current; 4], List::new(), 0);
        let mut sum = loop {
            let Some(lower) = self.find(cx, name, current.definition.layer as usize)? else {
                break current.own;
            };
            let layer = self.layer(lower);
            let unsummed = layer.field(lower).filter(|field| {
                field.plus.get().is_some()
                    && (!keeps_partial_sums || self.recall(layer, lower).is_none())
            });
            let Some(field) = unsummed else {
                // The waiting fields count as frames, or endless recursion through them would be slow to end.
                break add(cx, self.value(&cx.deepened(waiting), lower)?, current.own)?;
            };
            match nearest.get_mut(waiting) {
                Some(place) => *place = current,
                None => further.push(cx, current)?,
            }
            waiting += 1;
            current = Addend { definition: lower, own: self.own_value(cx, lower, layer, field)? };
            cx.at.set(field.plus.get());
        };
        cx.count_layer_walk(waiting, waiting);
        if keeps_partial_sums {
            self.expect_values(cx, waiting + 1)?;
        }
        let mut summed_up_to = current.definition;
        for &Addend { definition, own } in
            further.iter().rev().chain(nearest.iter().take(waiting).rev())
        {
            if keeps_partial_sums {
                self.remember(cx, self.layer(summed_up_to), summed_up_to, sum.into())?;
            }
            summed_up_to = definition;
            cx.at.set(self.layer(definition).field(definition).and_then(|field| field.plus.get()));
            sum = add(cx, sum, own)?;
        }
        Ok(sum)
    }
}

impl Layer {
    /// `None` in a layer of values.
    #[inline(always)]
    fn field(&self, definition: Definition) -> Option<&'static FieldSite> {
        let key = definition.key as usize;
        Some(
            &self.site?.fields.get()
                [if self.has_fixed_names() { key } else { self.keys.keys()[key].field() }],
        )
    }

    #[inline(always)]
    fn captures(&self, definition: Definition) -> *const Slot {
        if !self.is_comprehension() {
            return self.slots();
        }
        self.field_slot(definition.key as usize)
            .get()
            .map_or(std::ptr::null(), Lazy::internal_address)
    }
}
