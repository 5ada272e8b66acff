//! Evaluating fields and asserts.

use std::cell::Cell;

use super::cell::{Layer, Object};
use super::{Definition, Field, Selection};
use crate::abi::{Area, FieldSite, ObjectSite, Op, Plan};
use crate::error::{Eval, Raised, closest_name};
use crate::eval::{Frame, Scope};
use crate::heap::List;
use crate::ops;
use crate::value::{Lazy, Slot, Str, Value};

/// What a stack trace calls the addition that a `+:` field makes.
static PLUS: &str = "+:";

impl Object {
    /// The field's value, hidden or not, or `None` if there is no such field.
    #[inline(always)]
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
        self.get(cx, name)?.ok_or_else(|| self.missing(cx, name))
    }

    /// `super[name]`, asked by the layer at `position`.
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
    pub fn read_lazily(self, cx: &Frame, field: Field) -> Eval<Lazy> {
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
        let Field { definition, .. } = field;
        if !self.0.asserts_pending.get() {
            let layer = self.layers()[definition.layer as usize];
            let known = match layer.site {
                None => layer.field_slot(definition.key as usize).get(),
                Some(_) => self.recall(definition),
            };
            if let Some(known) = known {
                return Ok(known);
            }
        }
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
        if self.0.asserts_pending.get() { self.run_asserts(cx) } else { Ok(()) }
    }

    #[inline(never)]
    fn run_asserts(self, cx: &Frame) -> Eval<()> {
        self.0.asserts_pending.set(false);
        for (position, layer) in self.layers().iter().enumerate().rev() {
            let Some(extras) = layer.site.and_then(|site| site.extras.get()) else { continue };
            for assert in extras.asserts.get() {
                let arguments = self.arguments(position as u32);
                let scope = Scope::of(layer.slots(), arguments.as_ptr());
                self.add_locals(cx, layer, position as u32, &scope)?;
                cx.evaluate(assert, &scope)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn arguments(self, position: u32) -> [Slot; 2] {
        [Lazy::from(self), Lazy::from(position as usize)].map(|value| Cell::new(Some(value)))
    }

    /// Points `scope` at the layer's object locals, which are made once for each final object.
    #[inline(never)]
    fn add_locals(self, cx: &Frame, layer: &Layer, position: u32, scope: &Scope) -> Eval<()> {
        let Some(extras) = layer.site.and_then(|site| site.extras.get()) else { return Ok(()) };
        let definition = Definition { layer: position, key: layer.keys.keys().len() as u32 };
        if let Some(locals) = self.recall(definition) {
            scope.set(Area::ObjectLocals, locals.internal_address());
            return Ok(());
        }
        let locals: &[Slot] = cx.zeroed(extras.locals.recipes.get().len())?;
        scope.set(Area::ObjectLocals, locals.as_ptr());
        cx.bind(&extras.locals, locals, scope)?;
        self.remember(cx, definition, Lazy::internal(locals.as_ptr()))
    }

    #[inline(always)]
    fn value(self, cx: &Frame, definition: Definition) -> Eval<Value> {
        let layer = self.layers()[definition.layer as usize];
        let known = match layer.site {
            None => layer.field_slot(definition.key as usize).get(),
            Some(_) => self.recall(definition),
        };
        match known {
            Some(value) => value.force(cx),
            None => self.compute(cx, definition),
        }
    }

    /// The layer, its site and the field, for a definition that has code.
    #[inline(always)]
    fn site_of(self, definition: Definition) -> Option<(&'static Layer, &'static FieldSite)> {
        let layer = self.layers()[definition.layer as usize];
        let site: &ObjectSite = layer.site?;
        let field = layer.keys.keys()[definition.key as usize].field();
        Some((layer, &site.fields.get()[field]))
    }

    #[inline(never)]
    fn compute(self, cx: &Frame, definition: Definition) -> Eval<Value> {
        let (layer, field) =
            self.site_of(definition).expect("a layer of values needs no computing");
        let plus = field.plus.get();
        if let (Plan::Constant(value), None) = (field.value.plan(), plus) {
            return Ok(value);
        }
        let mut value = self.own_value(cx, definition, layer, field)?;
        if let Some(plus) = plus {
            value = self.add_to_inherited(cx, definition, plus, value)?;
        }
        self.remember(cx, definition, value.into())?;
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
        let captures =
            match layer.is_comprehension().then(|| layer.field_slot(definition.key as usize)) {
                Some(slot) => slot.get().map_or(std::ptr::null(), Lazy::internal_address),
                None => layer.slots(),
            };
        let arguments = self.arguments(definition.layer);
        let scope = Scope::of(captures, arguments.as_ptr());
        if field.uses_object_locals != 0 {
            self.add_locals(cx, layer, definition.layer, &scope)?;
        }
        cx.evaluate(&field.value, &scope)
    }

    /// `super[name] + own`, or `own` if nothing is inherited. A fold can stack any number of `+:`
    /// fields, so this goes down them in a loop and then adds on the way back up.
    #[inline(never)]
    fn add_to_inherited(
        self,
        cx: &Frame,
        definition: Definition,
        plus: &'static Op,
        own: Value,
    ) -> Eval<Value> {
        let cx = &cx.native_frame(&PLUS, Some(plus))?;
        let name =
            self.layers()[definition.layer as usize].keys.keys()[definition.key as usize].name();
        let mut waiting = List::new();
        let mut current = (definition, plus, own);
        let mut sum = loop {
            let Some(lower) = self.find(cx, name, current.0.layer as usize)? else {
                break current.2;
            };
            match self.site_of(lower).map(|(layer, field)| (layer, field, field.plus.get())) {
                Some((layer, field, Some(plus))) if self.recall(lower).is_none() => {
                    waiting.push(cx, current)?;
                    cx.at.set(Some(plus));
                    current = (lower, plus, self.own_value(cx, lower, layer, field)?);
                }
                _ => break ops::add(cx, self.value(cx, lower)?, current.2)?,
            }
        };
        for &upper in waiting.iter().rev() {
            self.remember(cx, current.0, sum.into())?;
            current = upper;
            cx.at.set(Some(upper.1));
            sum = ops::add(cx, sum, upper.2)?;
        }
        Ok(sum)
    }
}
