//! Finding which layer defines a name, and whether the field is visible.

use super::branch::Branch;
use super::cells::Key;
use super::cells::Object;
use super::traits::{HAS_HIDDEN, HAS_REMOVAL};
use super::visibility::{Marking, Sought, settle};
use super::{Definition, Field, Visibility};
use crate::eval::{Eval, Expense, Frame};
use crate::value::Str;

/// Layers that a lookup tries in turn before it considers an index.
const NEARBY: usize = 12;

type Found<'v> = Option<(Definition, &'v Key)>;

impl<'v> Branch<'v> {
    #[inline(never)]
    fn search(&self, cx: &Frame<'v>, name: Str<'v>, below: usize) -> Eval<Found<'v>> {
        let top = self.trunk.layer_count();
        match self.top.keys.find(name, name.hash()).filter(|_| below > top) {
            Some((key, found)) => {
                Ok(Some((Definition { layer: top as u32, key: key as u32 }, found)))
            }
            None => self.trunk.search(cx, name, below.min(top)),
        }
    }
}

impl<'v> Object<'v> {
    #[inline(always)]
    fn walk(self, name: Str<'v>, hash: u32, layers: std::ops::Range<usize>) -> Found<'v> {
        let all = &self.layers()[..layers.end];
        for layer in layers.rev() {
            if let Some((key, found)) = all[layer].keys.find(name, hash) {
                return Some((Definition { layer: layer as u32, key: key as u32 }, found));
            }
        }
        None
    }

    /// The highest key for `name` in the layers under `below`, removals included.
    #[inline(always)]
    fn search(self, cx: &Frame<'v>, name: Str<'v>, below: usize) -> Eval<Found<'v>> {
        if let Some(branch) = self.branch() {
            return branch.search(cx, name, below);
        }
        let (hash, far) = (name.hash(), below.saturating_sub(NEARBY));
        match self.walk(name, hash, far..below) {
            None if far != 0 => self.search_far(cx, name, hash, far),
            found => Ok(found),
        }
    }

    #[inline(never)]
    fn search_far(self, cx: &Frame<'v>, name: Str<'v>, hash: u32, below: usize) -> Eval<Found<'v>> {
        if let Some(index) = self.index(cx)? {
            return Ok(index.find(name, hash, below).map(|found| (found, self.key(found))));
        }
        let found = self.walk(name, hash, 0..below);
        self.note_walk(below - found.map_or(0, |(definition, _)| definition.layer as usize));
        Ok(found)
    }

    /// The highest layer under `below` whose key for `name` is not a plain `:`.
    fn search_marked(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        below: usize,
    ) -> Eval<Option<(usize, Marking)>> {
        if let Some(branch) = self.branch() {
            // A marked key is sought only under another key, and so never in the top layer.
            return branch.trunk.search_marked(cx, name, below);
        }
        if let Some(index) = self.index(cx)? {
            return Ok(index.find_marked(name, below));
        }
        let hash = name.hash();
        let found =
            self.layers()[..below].iter().enumerate().rev().find_map(|(position, layer)| {
                let (_, key) = layer.keys.find(name, hash)?;
                (key.visibility() != Visibility::Inherited).then(|| (position, key.marking()))
            });
        self.note_walk(below - found.map_or(0, |(position, _)| position));
        Ok(found)
    }

    /// The highest layer under `below` that has asserts.
    pub(super) fn search_asserting(self, cx: &Frame<'v>, below: usize) -> Eval<Option<usize>> {
        if let Some(index) = self.index(cx)? {
            return Ok(index.find_asserting(below));
        }
        let found = self.layers()[..below].iter().rposition(|layer| layer.has_asserts());
        let passed = below - found.unwrap_or(0);
        self.note_walk(passed);
        cx.spend(self.layer_count(), || Expense::PassLayers(passed));
        Ok(found)
    }

    #[inline(always)]
    pub(super) fn key(self, definition: Definition) -> &'v Key {
        &self.layer(definition).keys.keys()[definition.key as usize]
    }

    /// The field that `name` reads from the layers under `below`.
    #[inline(always)]
    pub(super) fn find(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        below: usize,
    ) -> Eval<Option<Definition>> {
        if self.0.traits & HAS_REMOVAL != 0 {
            return self.find_among_removals(cx, name, below);
        }
        Ok(self.search(cx, name, below)?.map(|(definition, _)| definition))
    }

    /// As in go-jsonnet, a removal stops a read only if the read starts at it. Further layers on top
    /// let a removed field be read again, although it is never listed.
    #[cold]
    fn find_among_removals(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        mut below: usize,
    ) -> Eval<Option<Definition>> {
        if let Some(covered) = below.checked_sub(1).and_then(|top| self.removal_start(top))
            && self.visibility_among(cx, name, covered..below)?.is_none()
        {
            below = covered;
        }
        while let Some((definition, key)) = self.search(cx, name, below)? {
            if key.visibility() != Visibility::Removed {
                return Ok(Some(definition));
            }
            below = definition.layer as usize;
        }
        Ok(None)
    }

    /// If the layer is a removal, the lowest layer of the object that it applies to.
    fn removal_start(self, layer: usize) -> Option<usize> {
        let key = self.layers()[layer].keys.keys().first()?;
        (key.visibility() == Visibility::Removed).then(|| layer - key.field())
    }

    /// `None` if there is no such field.
    pub(super) fn visibility(self, cx: &Frame<'v>, name: Str<'v>) -> Eval<Option<Visibility>> {
        self.visibility_among(cx, name, 0..self.layer_count())
    }

    pub(super) fn visibility_among(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        layers: std::ops::Range<usize>,
    ) -> Eval<Option<Visibility>> {
        settle(layers, self.0.traits & HAS_HIDDEN != 0, |sought, below| match sought {
            Sought::Marked => self.search_marked(cx, name, below),
            Sought::Any => Ok((self.search(cx, name, below)?)
                .map(|(definition, key)| (definition.layer as usize, key.marking()))),
        })
    }

    /// Runs no assert and evaluates no field.
    pub fn has(self, cx: &Frame<'v>, name: Str<'v>, include_hidden: bool) -> Eval<bool> {
        if let Some(layer) = self.only_layer() {
            let found = layer.keys.find(name, name.hash());
            return Ok(found.is_some_and(|(_, key)| include_hidden || key.visibility().is_shown()));
        }
        if include_hidden && self.0.traits & HAS_REMOVAL == 0 {
            return Ok(self.search(cx, name, self.layer_count())?.is_some());
        }
        Ok(self.visibility(cx, name)?.is_some_and(|found| include_hidden || found.is_shown()))
    }

    /// The field, if [`Object::has`] it.
    #[inline]
    pub fn field_named(
        self,
        cx: &Frame<'v>,
        name: Str<'v>,
        include_hidden: bool,
    ) -> Eval<Option<Field<'v>>> {
        let may_be_left_out = if include_hidden { HAS_REMOVAL } else { HAS_HIDDEN };
        if self.0.traits & may_be_left_out != 0 && !self.has(cx, name, include_hidden)? {
            return Ok(None);
        }
        let found = self.find(cx, name, self.layer_count())?;
        Ok(found.map(|definition| Field {
            name,
            object: self,
            layer: self.layer(definition),
            definition,
        }))
    }

    /// `name in super`, asked by the layer at `position`.
    pub(crate) fn has_below(self, cx: &Frame<'v>, name: Str<'v>, position: usize) -> Eval<bool> {
        Ok(self.find(cx, name, position)?.is_some())
    }
}
