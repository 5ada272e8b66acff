//! Format strings in their parsed form, which is kept for the next use of the same string.

use super::{List, Str};
use crate::eval::{Eval, Frame};
use crate::text::template::{Directive, Directives};

const SLOTS: usize = 128;

/// A directive, and its key as a string whose hash is computed only once.
pub(crate) type Parsed<'v> = (Directive, Option<Str<'v>>);

/// By a hash of the string's address.
pub(super) type Templates<'v> = Vec<Option<(Str<'v>, &'v [Parsed<'v>])>>;

impl<'v> Str<'v> {
    #[inline(always)]
    pub(crate) fn directives(self, cx: &Frame<'v>) -> Eval<&'v [Parsed<'v>]> {
        let slot = super::memos::slot_of(self.address(), SLOTS);
        let known = cx.evaluation().memos.templates.borrow().get(slot).copied();
        match known.flatten() {
            Some((text, directives)) if text.address() == self.address() => Ok(directives),
            _ => self.parse_directives(cx, slot),
        }
    }

    #[inline(never)]
    fn parse_directives(self, cx: &Frame<'v>, slot: usize) -> Eval<&'v [Parsed<'v>]> {
        let mut directives = List::new();
        for directive in Directives::new(&self) {
            let directive = directive.map_err(|message| cx.error(message))?;
            let key = directive.key.map(|key| self.byte_slice(cx, key.range())).transpose()?;
            directives.push(cx, (directive, key))?;
        }
        let (directives, mut templates) =
            (directives.freeze(), cx.evaluation().memos.templates.borrow_mut());
        templates.resize(SLOTS, None);
        templates[slot] = Some((self, directives));
        Ok(directives)
    }
}
