//! Frames as a user sees them.

use std::cell::RefMut;

use super::records::{Op, SiteKind};
use super::{Body, Frame, Source};
use crate::error::{LineIndex, Place};

impl<'v> Frame<'v> {
    fn line_index(&self, source: Source) -> RefMut<'_, LineIndex> {
        let indexes = self.evaluation().line_indexes.borrow_mut();
        RefMut::map(indexes, |indexes| indexes.entry(source.text.address()).or_default())
    }

    /// The line on which a step of `source` starts.
    pub(super) fn line_of(&self, source: Source, op: &Op) -> u32 {
        self.line_index(source).position(source.text, op.span.start as usize).line
    }

    /// Where a step is, unless it is inside `std`.
    pub(super) fn place_of(&self, op: &Op) -> Option<Place> {
        let (source, span) = (self.own_source(op)?, op.span.start..op.span.end);
        Some(Place::indexed(source.name, source.text, span, &mut self.line_index(source)))
    }

    fn own_source(&self, op: &Op) -> Option<Source<'v>> {
        let source = self.evaluation().loader.source(std::ptr::from_ref(op) as usize);
        source.filter(|source| !source.is_library)
    }

    /// A step as a profile or a hint names it, unless it is inside `std`.
    pub(super) fn label(&self, body: Body<'v>, op: &Op) -> Option<String> {
        let source = self.own_source(op)?;
        let line = self.line_of(source, op);
        Some(format!("{} {}:{line}", body.describe(), source.name).trim().to_owned())
    }

    /// The frames as a user sees them, innermost first: each one's address, body and current step.
    pub(crate) fn trace(&self) -> impl Iterator<Item = (usize, Body<'v>, &'v Op)> {
        let mut inner_step = None;
        self.outwards().filter_map(move |frame| {
            inner_step = inner_step.or(frame.at.get());
            match frame.body() {
                body if body.is(SiteKind::Fragment) => None,
                body => Some((frame.address(), body, inner_step.take()?)),
            }
        })
    }
}

impl<'v> Body<'v> {
    pub fn is(self, kind: SiteKind) -> bool {
        matches!(self, Body::Site(site) if site.kind == kind as u32)
    }

    /// The name of the function, field or local.
    pub fn name(self) -> Option<&'v str> {
        match self {
            Body::Site(site) => Some(site.name.text()?.text()),
            Body::Native(_) => None,
        }
    }

    pub fn describe(self) -> String {
        let site = match self {
            Body::Native(name) => return (*name).to_owned(),
            Body::Site(site) => site,
        };
        let kind = match site.kind {
            kind if kind == SiteKind::Function as u32 => "function",
            kind if kind == SiteKind::Thunk as u32 => "thunk",
            kind if kind == SiteKind::Field as u32 => "field",
            kind if kind == SiteKind::Assert as u32 => return "object assert".to_owned(),
            _ => return String::new(),
        };
        format!("{kind} <{}>", self.name().unwrap_or("anonymous"))
    }
}
