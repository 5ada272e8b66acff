//! Counting the visible fields of an object, without listing them where that can be helped.

use super::Visibility;
use super::cells::Object;
use crate::eval::{Eval, Frame};

/// A layer with fewer names than this is as quick to list as to count around.
const WIDE: usize = 32;

impl<'v> Object<'v> {
    /// How many fields are visible.
    #[inline(always)]
    pub fn len(self, cx: &Frame<'v>) -> Eval<usize> {
        match self.only_layer() {
            Some(layer) => Ok(layer.keys.visible_count()),
            None => self.count_chain(cx),
        }
    }

    fn count_chain(self, cx: &Frame<'v>) -> Eval<usize> {
        if let Some(listed) = self.kept_listing() {
            return Ok(listed.len());
        }
        if let Some(branch) = self.branch() {
            let mut count = branch.trunk.len(cx)?;
            for key in branch.top.keys.keys() {
                count += usize::from(self.has(cx, key.name(), false)?);
                count -= usize::from(branch.trunk.has(cx, key.name(), false)?);
            }
            return Ok(count);
        }
        if let Some(index) = self.index(cx)? {
            return index.visible_count(cx);
        }
        match self.dominant_layer() {
            Some(layer) => self.count_around(cx, layer),
            None => self.count_by_gathering(cx),
        }
    }

    /// A layer so wide that looking up the names of all the others is quicker than listing its own.
    fn dominant_layer(self) -> Option<usize> {
        let widths = self.layers().iter().map(|layer| layer.keys.keys().len());
        let (layer, widest) = widths.clone().enumerate().max_by_key(|&(_, width)| width)?;
        let lookups = || (widths.sum::<usize>() - widest) * self.layer_count();
        (widest >= WIDE && lookups() <= widest * 4).then_some(layer)
    }

    /// Corrects the count of one layer for the names of the others.
    fn count_around(self, cx: &Frame<'v>, dominant: usize) -> Eval<usize> {
        let (layers, names) = (self.layers(), self.layers()[dominant].keys);
        let others = || (0..layers.len()).filter(|&at| at != dominant).map(|at| layers[at].keys);
        let mut count = names.visible_count();
        for (position, keys) in others().enumerate() {
            for key in keys.keys() {
                let (name, hash) = (key.name(), key.hash());
                if others().take(position).all(|lower| lower.find(name, hash).is_none()) {
                    let counted = names.find(name, hash).map(|(_, key)| key.visibility());
                    count += usize::from(self.has(cx, name, false)?);
                    count -= usize::from(counted.is_some_and(Visibility::is_shown));
                }
            }
            self.note_walk(keys.keys().len() * layers.len());
        }
        Ok(count)
    }
}
