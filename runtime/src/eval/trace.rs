//! Frames as a user sees them.

use super::records::{Op, SiteKind};
use super::{Body, Frame};

impl<'v> Frame<'v> {
    /// A step as a profile or a hint names it, unless it is inside `std`.
    pub(super) fn label(&self, body: Body<'v>, op: &Op) -> Option<String> {
        let source = self.evaluation.loader.source(std::ptr::from_ref(op) as usize);
        let source = source.filter(|source| !source.is_library)?;
        let line = crate::error::line_of(source.text, op.span.start);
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
