//! Reusing the work on one object's names for the next object of the same form.
//!
//! Programs make many objects from the same few literals. Each table here keeps the latest example
//! under a hash, and an example is used only after it has been compared with what is wanted.

use std::cell::Cell;

use super::cells::{Keys, Object};
use super::computed::Listing;
use crate::eval::records::ObjectSite;

const SLOT_BITS: u32 = 7;

type Latest<T> = [Cell<Option<T>>; 1 << SLOT_BITS];

pub(super) struct Forms<'v> {
    /// The names that a literal computed.
    names: Latest<(&'v ObjectSite, &'v Keys)>,
    /// A chain, and its visible fields in order of name.
    listings: Latest<(Object<'v>, &'v Listing)>,
}

impl Default for Forms<'_> {
    fn default() -> Self {
        Forms { names: [const { Cell::new(None) }; _], listings: [const { Cell::new(None) }; _] }
    }
}

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn slot_for<T>(table: &Latest<T>, hash: u64) -> &Cell<Option<T>> {
    &table[(hash >> (u64::BITS - SLOT_BITS)) as usize]
}

impl<'v> Forms<'v> {
    pub fn clear(&self) {
        self.names.iter().for_each(|slot| slot.set(None));
        self.listings.iter().for_each(|slot| slot.set(None));
    }

    #[inline(always)]
    fn names_slot(&self, site: &ObjectSite) -> &Cell<Option<(&'v ObjectSite, &'v Keys)>> {
        slot_for(&self.names, mix(0, std::ptr::from_ref(site) as u64))
    }

    #[inline(always)]
    pub fn latest_names(&self, site: &ObjectSite) -> Option<&'v Keys> {
        let (owner, keys) = self.names_slot(site).get()?;
        std::ptr::eq(owner, site).then_some(keys)
    }

    #[inline(always)]
    pub fn note_names(&self, site: &'v ObjectSite, keys: &'v Keys) {
        self.names_slot(site).set(Some((site, keys)));
    }

    /// The listing of an earlier chain whose layers have the same names, or else what `merge` gives.
    #[inline(always)]
    pub fn listing<E>(
        &self,
        chain: Object<'v>,
        merge: impl FnOnce() -> Result<&'v Listing, E>,
    ) -> Result<&'v Listing, E> {
        let layers = chain.layers();
        let hash = layers.iter().fold(0, |hash, layer| mix(hash, layer.keys.filter.get()));
        let slot = slot_for(&self.listings, hash);
        if let Some((example, listing)) = slot.get()
            && example.layer_count() == layers.len()
            && example.layers().iter().zip(layers).all(|(a, b)| a.keys.is_same_as(b.keys))
        {
            return Ok(listing);
        }
        let listing = merge()?;
        slot.set(Some((chain, listing)));
        Ok(listing)
    }
}
