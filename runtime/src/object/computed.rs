//! What a final object computes once and remembers: field values, object locals and its list of fields.
//!
//! A [`Definition`] that comes here must have been found in the same object, and a layer or field that
//! comes with it must be its own. Nothing outside `object` can make any of them.
//!
//! Each layer has an *entry*. For a layer of one field that is the field's value. For any other it is
//! the address of a row of slots, one for each name and a last for the object locals.
//!
//! - An object of one layer holds its entry itself.
//! - A short chain holds a row: its list of fields, then an entry for each layer.
//! - Other chains hold a hash [`Table`], since few of their many fields may ever be read. If many
//!   are, as when a field is read through `super` all the way down, the chain changes to rows.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::null;

use super::cells::{IN_TABLE, Layer, Object};
use super::{Candidate, Definition};
use crate::eval::records::{Area, FieldSite, Plan};
use crate::eval::{Eval, Expense, Frame, Scope};
use crate::heap::Contents;
use crate::value::{Lazy, Slot, Value, trailing};

/// Followed by a power of two of pairs.
#[repr(C)]
struct Table<'v> {
    /// First, as in the row of a short chain.
    visible_fields: Slot<'v>,
    count: Cell<u32>,
    mask: u32,
}

/// A definition packed into a word that is never zero, and its value.
struct Pair<'v>(Cell<u64>, Slot<'v>);

impl<'v> Table<'v> {
    fn pairs(&self) -> &[Pair<'v>] {
        // SAFETY: `grow` made room for that many, and zero is an empty pair.
        unsafe { trailing(self, self.mask as usize + 1) }
    }

    fn is_full(&self) -> bool {
        self.count.get() as usize == room(self.pairs().len())
    }

    fn entries(&self) -> impl Iterator<Item = (Definition, Lazy<'v>)> {
        self.pairs()
            .iter()
            .filter_map(|Pair(id, value)| Some((Definition::from_id(id.get()), value.get()?)))
    }

    /// The pair for `id`, or the empty one where it belongs.
    #[inline(always)]
    fn pair(&self, id: u64) -> &Pair<'v> {
        let pairs = self.pairs();
        let mut slot = (id.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize;
        loop {
            let pair = &pairs[slot & self.mask as usize];
            if pair.0.get() == id || pair.0.get() == 0 {
                return pair;
            }
            slot += 1;
        }
    }
}

impl Definition {
    /// The high bit keeps the collector from taking this for a pointer.
    #[inline(always)]
    pub(super) fn id(self) -> u64 {
        1 << 63 | u64::from(self.key) << 28 | u64::from(self.layer)
    }

    fn from_id(id: u64) -> Definition {
        Definition { layer: id as u32 & ((1 << 28) - 1), key: (id >> 28) as u32 }
    }
}

/// # Safety
/// `row` must be the address of more than `index` slots.
#[inline(always)]
unsafe fn slot_in<'v>(row: Lazy<'v>, index: usize) -> &'v Slot<'v> {
    // SAFETY: the caller's promise.
    unsafe { &*row.internal_address::<Slot>().add(index) }
}

/// The address in `holder`, after putting a new row of `length` slots there if it was empty.
#[inline(always)]
fn row_in<'v>(cx: &Frame<'v>, holder: &Slot<'v>, length: usize) -> Eval<Lazy<'v>> {
    if let Some(row) = holder.get() {
        return Ok(row);
    }
    let row = Lazy::internal(cx.slots(length)?.as_ptr());
    holder.set(Some(row));
    Ok(row)
}

impl<'v> Object<'v> {
    #[inline(always)]
    fn has_table(self) -> bool {
        self.0.storage.get() == IN_TABLE
    }

    #[inline(always)]
    fn table(self) -> Option<&'v Table<'v>> {
        // SAFETY: callers have asked `has_table`, and then `grow` is what stored the address.
        self.0.cache.get().map(|table| unsafe { &*table.internal_address() })
    }

    /// `layer` is that of the definition. The key just past its last stands for its locals.
    #[inline(always)]
    pub(super) fn recall(self, layer: &Layer<'v>, definition: Definition) -> Option<Lazy<'v>> {
        let mut held = self.0.cache.get()?;
        if self.has_table() {
            return self.table()?.pair(definition.id()).1.get();
        }
        // SAFETY: `remember` made these rows, long enough for every layer and key.
        unsafe {
            if self.layer_count() > 1 {
                held = slot_in(held, definition.layer as usize + 1).get()?;
            }
            if layer.needs_row() {
                slot_in(held, definition.key as usize).get()
            } else {
                Some(held)
            }
        }
    }

    #[inline(always)]
    pub(super) fn remember(
        self,
        cx: &Frame<'v>,
        layer: &Layer<'v>,
        definition: Definition,
        value: Lazy<'v>,
    ) -> Eval<()> {
        if self.has_table() {
            return self.remember_in_table(cx, definition, value);
        }
        let mut slot = &self.0.cache;
        // SAFETY: each row is made long enough for every layer or key.
        unsafe {
            if self.layer_count() > 1 {
                slot = slot_in(
                    row_in(cx, slot, self.layer_count() + 1)?,
                    definition.layer as usize + 1,
                );
            }
            if layer.needs_row() {
                slot = slot_in(
                    row_in(cx, slot, layer.keys.keys().len() + 1)?,
                    definition.key as usize,
                );
            }
        }
        slot.set(Some(value));
        Ok(())
    }

    #[inline(never)]
    fn remember_in_table(
        self,
        cx: &Frame<'v>,
        definition: Definition,
        value: Lazy<'v>,
    ) -> Eval<()> {
        if let Some(full) = self.table().filter(|table| table.is_full() && self.fits_in_rows(table))
        {
            self.change_to_rows(cx, full)?;
            return self.remember(cx, self.layer(definition), definition, value);
        }
        let table = self.reserve(cx, 1)?;
        let pair = table.pair(definition.id());
        table.count.set(table.count.get() + u32::from(pair.0.replace(definition.id()) == 0));
        pair.1.set(Some(value));
        Ok(())
    }

    /// Whether rows would take no more memory than doubling the table.
    fn fits_in_rows(self, table: &Table<'v>) -> bool {
        let row_length = |(definition, _)| {
            let layer = self.layer(definition);
            if layer.needs_row() { layer.keys.keys().len() + 1 } else { 0 }
        };
        let spare_slots = (4 * table.pairs().len()).checked_sub(self.layer_count());
        spare_slots.is_some_and(|spare| table.entries().map(row_length).sum::<usize>() <= spare)
    }

    #[cold]
    fn change_to_rows(self, cx: &Frame<'v>, table: &Table<'v>) -> Eval<()> {
        self.0.cache.set(None);
        self.0.storage.set(0);
        let layers = self.layer_count();
        cx.spend(layers, || Expense::Remember { values: layers, bytes: layers * 16 });
        self.visible_fields_slot(cx)?.set(table.visible_fields.get());
        (table.entries()).try_for_each(|(definition, value)| {
            self.remember(cx, self.layer(definition), definition, value)
        })
    }

    /// Makes room in the table for `extra` more values.
    #[inline(always)]
    fn reserve(self, cx: &Frame<'v>, extra: usize) -> Eval<&'v Table<'v>> {
        match self.table() {
            Some(table) if table.count.get() as usize + extra <= room(table.mask as usize + 1) => {
                Ok(table)
            }
            old => self.grow(cx, old, extra),
        }
    }

    fn grow(self, cx: &Frame<'v>, old: Option<&Table<'v>>, extra: usize) -> Eval<&'v Table<'v>> {
        let count = old.map_or(0, |old| old.count.get());
        let mut capacity = 4;
        while room(capacity) < count as usize + extra {
            capacity *= 2;
        }
        let bytes = capacity * size_of::<Pair>();
        cx.spend(self.layer_count(), || Expense::Remember { values: capacity / 4, bytes });
        let visible_fields = Cell::new(old.and_then(|old| old.visible_fields.get()));
        let table = Table { visible_fields, count: Cell::new(count), mask: capacity as u32 - 1 };
        let table = cx.place(table, bytes, Contents::Words)?;
        for Pair(id, value) in old.map_or(&[][..], Table::pairs) {
            if id.get() != 0 {
                let pair = table.pair(id.get());
                pair.0.set(id.get());
                pair.1.set(value.get());
            }
        }
        self.0.cache.set(Some(Lazy::internal(table)));
        Ok(table)
    }

    /// Says that this many more values are about to be remembered, to spare growing in steps.
    pub(super) fn expect_values(self, cx: &Frame<'v>, extra: usize) -> Eval<()> {
        if self.has_table() { self.reserve(cx, extra).map(drop) } else { Ok(()) }
    }

    /// Where a chain keeps its list of visible fields.
    fn visible_fields_slot(self, cx: &Frame<'v>) -> Eval<&'v Slot<'v>> {
        assert!(self.layer_count() > 1, "the object is a chain");
        if self.has_table() {
            return Ok(&self.reserve(cx, 0)?.visible_fields);
        }
        // SAFETY: the row is not empty.
        Ok(unsafe { slot_in(row_in(cx, &self.0.cache, self.layer_count() + 1)?, 0) })
    }
}

impl<'v> Object<'v> {
    /// What needs no code to run for this final object: a stored thunk, or a remembered value.
    #[inline(always)]
    pub(super) fn known(self, layer: &'v Layer<'v>, definition: Definition) -> Option<Lazy<'v>> {
        match layer.site {
            // SAFETY: a layer with no site is one of values.
            None => unsafe { layer.field_slot(definition.key as usize) }.get(),
            Some(_) => self.recall(layer, definition),
        }
    }

    #[inline(never)]
    pub(super) fn compute(
        self,
        cx: &Frame<'v>,
        layer: &'v Layer<'v>,
        definition: Definition,
    ) -> Eval<Value<'v>> {
        let field = layer.field(definition).expect("a layer of values needs no computing");
        if field.plus.get().is_some() || field.uses_object_locals != 0 || self.shares(layer, field)
        {
            return self.compute_in_general(cx, layer, definition, field);
        }
        // SAFETY: a field is compiled for its layer's captures, these arguments and, only if it says
        // so, the object locals.
        let value = unsafe {
            let arguments = self.arguments(definition.layer);
            let scope = || Scope::of(layer.captures(definition), arguments.as_ptr());
            match field.value.plan() {
                Plan::Thunk(site) => cx.run(site, scope(), 1)?,
                Plan::Constant(value) => return Ok(value),
                // A captured thunk remembers its own value.
                Plan::Variable(var) if matches!(var.area(), Area::Captures) => {
                    return scope().get(var).force(cx);
                }
                _ => cx.evaluate(&field.value, &scope())?,
            }
        };
        self.remember(cx, layer, definition, value.into())?;
        Ok(value)
    }

    #[inline(never)]
    fn compute_in_general(
        self,
        cx: &Frame<'v>,
        layer: &'v Layer<'v>,
        definition: Definition,
        field: &'v FieldSite,
    ) -> Eval<Value<'v>> {
        let value = match field.plus.get() {
            None if let Some(given) = layer.given(definition) => return given.force(cx),
            _ if self.shares(layer, field) => {
                return self.compute_shared(cx, layer, definition, field);
            }
            Some(plus) => self.sum_of_layers::<false>(cx, definition, field, plus)?,
            None => self.own_value(cx, definition, layer, field)?,
        };
        self.remember(cx, layer, definition, value.into())?;
        Ok(value)
    }

    /// What stands after the colon.
    #[inline(always)]
    pub(super) fn own_value(
        self,
        cx: &Frame<'v>,
        definition: Definition,
        layer: &'v Layer<'v>,
        field: &'v FieldSite,
    ) -> Eval<Value<'v>> {
        let arguments = self.arguments(definition.layer);
        // SAFETY: as in `compute`.
        unsafe {
            let scope = Scope::of(layer.captures(definition), arguments.as_ptr());
            if field.uses_object_locals != 0 {
                scope.set(Area::ObjectLocals, self.locals(cx, layer, definition.layer)?);
            }
            cx.evaluate(&field.value, &scope)
        }
    }

    #[inline(never)]
    pub(super) fn run_asserts(self, cx: &Frame<'v>) -> Eval<()> {
        self.0.start_asserts();
        let mut below = self.layer_count();
        while let Some(position) = self.search_asserting(cx, below)? {
            below = position;
            let layer = self.layers()[position];
            let Some(extras) = layer.site.and_then(|site| site.extras.get()) else { continue };
            cx.spend(self.layer_count(), || Expense::RunMembers(extras.asserts.get().len()));
            for assert in extras.asserts.get() {
                let arguments = self.arguments(position as u32);
                // SAFETY: an assert is compiled as a field that uses the object locals is.
                unsafe {
                    let scope = Scope::of(layer.slots(), arguments.as_ptr());
                    scope.set(Area::ObjectLocals, self.locals(cx, layer, position as u32)?);
                    cx.evaluate(assert, &scope)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn arguments(self, position: u32) -> [Slot<'v>; 2] {
        [Lazy::from(self), Lazy::internal(position as usize as *const ())]
            .map(|value| Cell::new(Some(value)))
    }

    /// The layer's object locals, which are made once for each final object.
    #[inline(never)]
    fn locals(self, cx: &Frame<'v>, layer: &Layer<'v>, position: u32) -> Eval<*const Slot<'v>> {
        let bindings = layer.site.and_then(|site| site.extras.get()).map(|extras| &extras.locals);
        let Some(bindings) = bindings.filter(|bindings| !bindings.recipes.get().is_empty()) else {
            return Ok(null());
        };
        let definition = Definition { layer: position, key: layer.keys.keys().len() as u32 };
        if let Some(locals) = self.recall(layer, definition) {
            return Ok(locals.internal_address());
        }
        let (locals, arguments) =
            (cx.slots(bindings.recipes.get().len())?, self.arguments(position));
        // SAFETY: object locals are compiled as a field that uses them is.
        unsafe {
            let scope = Scope::of(layer.slots(), arguments.as_ptr());
            scope.set(Area::ObjectLocals, locals.as_ptr());
            cx.bind(bindings, locals, &scope)?;
        }
        self.remember(cx, layer, definition, Lazy::internal(locals.as_ptr()))?;
        Ok(locals.as_ptr())
    }

    /// A chain's visible fields, if they have been listed.
    #[inline(always)]
    pub(super) fn kept_listing(self) -> Option<&'v [Definition]> {
        assert!(self.layer_count() > 1, "the object is a chain");
        // SAFETY: a chain's row and its table both start with that slot, which only `keep_listing` fills.
        unsafe {
            let listing = slot_in(self.0.cache.get()?, 0).get()?;
            Some((*listing.internal_address::<Listing>()).definitions())
        }
    }

    pub(super) fn keep_listing(self, cx: &Frame<'v>, listing: &'v Listing) -> Eval<()> {
        self.visible_fields_slot(cx)?.set(Some(Lazy::internal(listing)));
        Ok(())
    }
}

impl<'v> Layer<'v> {
    #[inline(always)]
    fn captures(&'v self, definition: Definition) -> *const Slot<'v> {
        if !self.is_comprehension() {
            return self.slots();
        }
        // SAFETY: the layer is a comprehension.
        unsafe { self.field_slot(definition.key as usize) }
            .get()
            .map_or(null(), Lazy::internal_address)
    }

    /// A field that is a constant or a captured variable, and so the same in every object.
    #[inline(always)]
    pub(super) fn given(&'v self, definition: Definition) -> Option<Lazy<'v>> {
        let field = self.field(definition).filter(|field| field.plus.get().is_none())?;
        // SAFETY: a field's value is a recipe, compiled for its layer's captures.
        unsafe {
            match field.value.plan() {
                Plan::Constant(value) => Some(value.into()),
                Plan::Variable(var) if matches!(var.area(), Area::Captures) => {
                    Some(Scope::of(self.captures(definition), null()).get(var))
                }
                _ => None,
            }
        }
    }

    /// The variables from outside that the field can read.
    pub(super) fn captured(&'v self, definition: Definition) -> &'v [Slot<'v>] {
        let Some(site) = self.site else { return &[] };
        // SAFETY: a literal, and each field of a comprehension, has a slot for each capture of the site.
        unsafe { std::slice::from_raw_parts(self.captures(definition), site.captures.get().len()) }
    }

    /// `None` for a comprehension or a layer of values.
    pub(super) fn literal_captures(&'v self) -> Option<&'v [Slot<'v>]> {
        let is_literal = self.site.is_some() && !self.is_comprehension();
        is_literal.then(|| self.captured(Definition { layer: 0, key: 0 }))
    }
}

/// How many pairs a table of this capacity may hold.
fn room(capacity: usize) -> usize {
    capacity - capacity / 4
}

/// A list of definitions in the heap, after its length. One word is enough to keep it.
pub(super) struct Listing(usize);

impl Listing {
    pub fn store<'v>(cx: &Frame<'v>, definitions: std::vec::Drain<Candidate>) -> Eval<&'v Listing> {
        let definitions = definitions.map(Candidate::definition);
        let length = definitions.len();
        let listing =
            cx.place(Listing(length), length * size_of::<Definition>(), Contents::Bytes)?;
        for (index, definition) in (0..length).zip(definitions) {
            // SAFETY: the cell has room for `length` definitions.
            unsafe {
                (crate::value::after(listing) as *mut Definition).add(index).write(definition)
            };
        }
        Ok(listing)
    }

    pub fn definitions(&self) -> &[Definition] {
        // SAFETY: `store` wrote the length and that many definitions.
        unsafe { trailing(self, self.0) }
    }
}
