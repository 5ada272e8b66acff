//! `std.manifestXmlJsonml`, which escapes nothing.

use jitsonnet_runtime::{Array, Eval, Frame, Str, ops};

use super::each_field;
use crate::arrays::{append, each_string};
use crate::declare::{FromValue, Label, Sequence};

const VALUE: Label = Label("manifestXmlJsonml", "value");

pub fn document<'v>(cx: &Frame<'v>, root: Array<'v>) -> Eval<Str<'v>> {
    cx.build_string(|out| write_element(cx, root, 0, out))
}

/// An element is a tag, then an optional object of attributes, then children.
fn write_element<'v>(
    cx: &Frame<'v>,
    element: Array<'v>,
    depth: usize,
    out: &mut String,
) -> Eval<()> {
    cx.check_output(depth, out.len())?;
    let Some((tag, mut children)) = element.elements().split_first() else {
        return Err(VALUE.error(cx, "has an empty array where an element needs a tag"));
    };
    out.push('<');
    each_string(cx, tag.force(cx)?, VALUE, &mut |part| append(cx, out, &part))?;
    if let [first, rest @ ..] = children
        && let Some(attributes) = first.force(cx)?.as_object()
    {
        children = rest;
        each_field(cx, attributes, |_, name, value| {
            out.extend([" ", &name, "=\""]);
            ops::write_string(cx, value, out)?;
            append(cx, out, "\"")
        })?;
    }
    out.push('>');
    for child in children {
        let child = child.force(cx)?;
        match Sequence::from_value(child) {
            Some(Sequence::String(text)) => append(cx, out, &text)?,
            Some(Sequence::Array(inner)) => write_element(cx, inner, depth + 1, out)?,
            None => return Err(VALUE.must(cx, "have strings and arrays for children", child)),
        }
    }
    out.push_str("</");
    each_string(cx, tag.force(cx)?, VALUE, &mut |part| append(cx, out, &part))?;
    append(cx, out, ">")
}
