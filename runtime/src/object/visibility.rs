//! Whether a field is shown, which any of the layers that have its name may decide.

use std::ops::Range;

use crate::eval::Eval;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// `:`, which keeps the visibility of the field that it overrides.
    Inherited,
    /// `::`
    Hidden,
    /// `:::`
    Forced,
    /// Not a field: the name was taken out of the layers below by `std.objectRemoveKey`.
    Removed,
}

impl Visibility {
    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Visibility {
        match bits & 3 {
            0 => Visibility::Inherited,
            1 => Visibility::Hidden,
            2 => Visibility::Forced,
            _ => Visibility::Removed,
        }
    }

    #[inline(always)]
    pub(super) fn is_shown(self) -> bool {
        matches!(self, Visibility::Inherited | Visibility::Forced)
    }
}

/// Two bits of visibility. For a removal, the bits above say how many layers it applies to.
#[derive(Clone, Copy)]
pub(super) struct Marking(pub u32);

impl Marking {
    pub const PLAIN: Marking = Marking(Visibility::Inherited as u32);
}

/// Which keys of a name can still change its visibility.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sought {
    Any,
    /// Those that are not a plain `:`.
    Marked,
}

/// The visibility of a name among `layers`, or `None` if it is no field there. `highest` finds the
/// highest layer under a given one that has a key for the name.
#[inline(always)]
pub(super) fn settle(
    layers: Range<usize>,
    may_be_hidden: bool,
    mut highest: impl FnMut(Sought, usize) -> Eval<Option<(usize, Marking)>>,
) -> Eval<Option<Visibility>> {
    let (mut below, mut sought) = (layers.end, Sought::Any);
    while let Some((layer, Marking(bits))) = highest(sought, below)? {
        below = layer;
        match Visibility::from_bits(bits) {
            _ if layer < layers.start => break,
            Visibility::Removed => below -= bits as usize >> 2,
            Visibility::Inherited if may_be_hidden => sought = Sought::Marked,
            settled => return Ok(Some(settled)),
        }
    }
    Ok((sought == Sought::Marked).then_some(Visibility::Inherited))
}
