//! The observer that counts which fields of the user's own objects are read.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use jitsonnet_compiler::Event;
use jitsonnet_runtime::{Eval, Field, Frame, Object, Observer, Selection, Value};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::ownership::Standing;
use crate::spots::{SpotId, Spots};

/// Only this many of an object's highest layers are looked at, so that a long fold stays linear.
const MOST_LAYERS: usize = 256;
/// Hints come from this many of the objects that a literal is a layer of.
const MOST_COMPANIES: usize = 16;

/// Each name of an object, with the field that wins it if that is written.
pub type Company = FxHashMap<String, Option<SpotId>>;

/// An object literal of the user's own that was evaluated.
pub struct Literal {
    pub spot: SpotId,
    /// A comprehension has one, under the first of its names.
    pub fields: Vec<(String, SpotId)>,
    /// The objects in which it was one layer among others.
    pub companies: Vec<Rc<Company>>,
}

#[derive(Default)]
pub struct Counts {
    pub read: FxHashSet<SpotId>,
    /// By the number that their layers share.
    pub literals: FxHashMap<usize, Literal>,
    /// The hash of each row of literals that an event has met as an object.
    seen_rows: FxHashSet<u64>,
}

pub struct Tally<'a> {
    pub spots: &'a Spots,
    pub counts: RefCell<Counts>,
}

impl Tally<'_> {
    fn made<'v>(&self, cx: &Frame<'v>, object: Object<'v>) -> Eval<()> {
        let spot = self.spots.here(cx);
        let Some(literal) = object.literals().next().flatten() else { return Ok(()) };
        let standing = self.spots.get(spot).file.standing;
        let is_known = |known: &Literal| !known.fields.is_empty();
        if self.counts.borrow().literals.get(&literal).is_some_and(is_known)
            || matches!(standing, Standing::OwnLibrary | Standing::Library)
        {
            return Ok(());
        }
        let mut fields = Vec::new();
        for field in object.fields(cx, Selection::All)? {
            fields
                .extend(self.spots.of_field(cx, field)?.map(|spot| (field.name.to_string(), spot)));
        }
        fields.sort_by_cached_key(|(_, spot)| self.spots.get(*spot).span.start);
        fields.dedup_by_key(|(_, spot)| *spot);
        let made = Literal { spot, fields, companies: Vec::new() };
        self.counts.borrow_mut().literals.insert(literal, made);
        Ok(())
    }

    /// The user's literals in `object` that have a field which is unread so far.
    fn doubtful_literals(&self, object: Object) -> Vec<usize> {
        let Counts { read, literals, .. } = &*self.counts.borrow();
        let is_doubtful = |literal: &usize| {
            let mut fields = literals.get(literal).into_iter().flat_map(|known| &known.fields);
            fields.any(|(_, spot)| !read.contains(spot))
        };
        object.literals().take(MOST_LAYERS).flatten().filter(is_doubtful).collect()
    }

    /// Whether this is the first time that `event` meets an object of these literals.
    fn is_new(&self, object: Object, event: Event) -> bool {
        let mut row = FxHasher::with_seed(event as usize);
        object.literals().take(MOST_LAYERS).for_each(|literal| literal.hash(&mut row));
        self.counts.borrow_mut().seen_rows.insert(row.finish())
    }

    /// Keeps the names of an object that is being read, for hints about its layers' unread fields.
    fn note_company<'v>(&self, cx: &Frame<'v>, object: Object<'v>) -> Eval<()> {
        if !self.is_new(object, Event::Field) {
            return Ok(());
        }
        let mut members = self.doubtful_literals(object);
        if members.is_empty() {
            return Ok(());
        }
        for field in object.fields(cx, Selection::All)? {
            // `name:: null` takes a field out of the output without being read.
            if !object.has(cx, field.name, false)? {
                self.count_layers(cx, field, |layer| layer.hides(cx))?;
            }
        }
        members.retain(|at| self.counts.borrow().literals[at].companies.len() < MOST_COMPANIES);
        if members.is_empty() {
            return Ok(());
        }
        let winner =
            |field: Field<'v>| Ok((field.name.to_string(), self.spots.of_field(cx, field)?));
        let company = Rc::new(object.fields(cx, Selection::All)?.map(winner).collect::<Eval<_>>()?);
        for member in members {
            let mut counts = self.counts.borrow_mut();
            counts.literals.entry(member).and_modify(|it| it.companies.push(Rc::clone(&company)));
        }
        Ok(())
    }

    fn count<'v>(&self, cx: &Frame<'v>, field: Field<'v>) -> Eval<()> {
        let spot = self.spots.of_field(cx, field)?;
        self.counts.borrow_mut().read.extend(spot);
        Ok(())
    }

    /// Counts those of `top` and the definitions under it that `matter`.
    fn count_layers<'v>(
        &self,
        cx: &Frame<'v>,
        top: Field<'v>,
        matter: impl Fn(Field<'v>) -> Eval<bool>,
    ) -> Eval<()> {
        let mut next = Some(top);
        for _ in 0..MOST_LAYERS {
            let Some(field) = next else { break };
            if matter(field)? {
                self.count(cx, field)?;
            }
            next = field.overridden(cx)?;
        }
        Ok(())
    }

    /// A field counts as read if the program could tell that it is there.
    fn asked<'v>(
        &self,
        cx: &Frame<'v>,
        object: Object<'v>,
        event: Event,
        name: Value<'v>,
    ) -> Eval<()> {
        let top = || name.as_string().map_or(Ok(None), |name| object.definition(cx, name, None));
        let selection = match event {
            Event::Asked => return top()?.map_or(Ok(()), |top| self.count(cx, top)),
            Event::AskedOfSuper => {
                return top()?.map_or(Ok(()), |top| self.count_layers(cx, top, |_| Ok(true)));
            }
            Event::Listed => Selection::Visible,
            _ => Selection::All,
        };
        if !self.is_new(object, event) || self.doubtful_literals(object).is_empty() {
            return Ok(());
        }
        object.fields(cx, selection)?.try_for_each(|field| self.count(cx, field))
    }
}

impl Observer for Tally<'_> {
    fn observe<'v>(&self, cx: &Frame<'v>, operands: [Value<'v>; 4]) -> Eval<Value<'v>> {
        let [event, subject, detail, _] = operands;
        let Some(object) = subject.as_object() else { return Ok(true.into()) };
        match Event::named_by(event) {
            Event::Made => return self.made(cx, object).map(|()| subject),
            Event::Compared => {
                if let Some(other) = detail.as_object() {
                    self.asked(cx, object, Event::Listed, detail)?;
                    self.asked(cx, other, Event::Listed, detail)?;
                }
            }
            event if event != Event::Field => self.asked(cx, object, event, detail)?,
            _ if !self.spots.enters_field(cx) => {
                // `name: error 'must be given'` is meant to stay unread.
                if detail.as_boolean() == Some(true) {
                    self.counts.borrow_mut().read.insert(self.spots.here(cx));
                }
                return Ok(false.into());
            }
            _ => {
                self.counts.borrow_mut().read.insert(self.spots.here(cx));
                if object.literals().len() > 1 {
                    self.note_company(cx, object)?;
                }
            }
        }
        Ok(true.into())
    }
}
