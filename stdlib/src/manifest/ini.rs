//! `std.manifestIni`.

use jitsonnet_runtime::{Eval, Frame, Object, Str, Value, ops};

use super::{each_element, each_field};
use crate::declare::Label;

const INI: Label = Label("manifestIni", "ini");

pub fn document<'v>(cx: &Frame<'v>, ini: Object<'v>) -> Eval<Str<'v>> {
    cx.build_string(|out| {
        let main = Str::new(cx, "main")?;
        if ini.has(cx, main, false)? {
            write_section(cx, ini.field(cx, main)?, out)?;
        }
        let Some(sections) = ini.get(cx, Str::new(cx, "sections")?)? else {
            return Err(INI.error(cx, "must have a field `sections`"));
        };
        let wrong = || INI.must(cx, "have an object for `sections`", sections);
        each_field(cx, sections.as_object().ok_or_else(wrong)?, |_, name, section| {
            out.extend(["[", &name, "]\n"]);
            write_section(cx, section, out)
        })
    })
}

/// An array repeats its key.
fn write_section<'v>(cx: &Frame<'v>, section: Value<'v>, out: &mut String) -> Eval<()> {
    let wrong = || INI.must(cx, "have an object for each section", section);
    each_field(cx, section.as_object().ok_or_else(wrong)?, |_, name, value| {
        let mut write_line = |_, value| {
            out.extend([&name, " = "]);
            ops::write_string(cx, value, out)?;
            out.push('\n');
            cx.check_string_length(out.len())
        };
        match value.as_array() {
            Some(values) => each_element(cx, values, write_line),
            None => write_line(0, value),
        }
    })
}
