//! The fields that were read lately. Libraries and settings are read again and again from the same few
//! places, and this spares those reads the search through the layers.

use std::cell::Cell;

use super::cells::Object;
use crate::value::{Str, Value};

const SLOT_BITS: u32 = 9;

/// The addresses of an object and of a name, and the field's value.
#[derive(Clone, Copy)]
struct Read<'v>([usize; 2], Option<Value<'v>>);

pub(super) struct RecentReads<'v>([Cell<Read<'v>>; 1 << SLOT_BITS]);

impl Default for RecentReads<'_> {
    fn default() -> Self {
        RecentReads([const { Cell::new(Read([0; 2], None)) }; _])
    }
}

impl<'v> RecentReads<'v> {
    pub fn clear(&self) {
        self.0.iter().for_each(|slot| slot.set(Read([0; 2], None)));
    }

    #[inline(always)]
    fn slot(&self, [object, name]: [usize; 2]) -> &Cell<Read<'v>> {
        let hash = ((object ^ name << 7) as u32).wrapping_mul(0x9E37_79B1);
        &self.0[(hash >> (u32::BITS - SLOT_BITS)) as usize]
    }

    #[inline(always)]
    pub fn get(&self, object: Object<'v>, name: Str<'v>) -> Option<Value<'v>> {
        let Read(found, value) = self.slot([object.address(), name.address()]).get();
        value.filter(|_| found[0] == object.address() && found[1] == name.address())
    }

    #[inline(always)]
    pub fn note(&self, object: Object<'v>, name: Str<'v>, value: Value<'v>) {
        let addresses = [object.address(), name.address()];
        self.slot(addresses).set(Read(addresses, Some(value)));
    }
}
