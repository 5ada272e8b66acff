//! Turns a program's value into the text of its output, evaluating it on the way.

use std::collections::HashMap;

use jitsonnet_runtime::{Eval, Frame, Selection, Value, json, platform};
use jitsonnet_stdlib::yaml;

use crate::files::Rendered;
use crate::kubernetes::{self, FileNames, Rules};
use crate::value_path::ValuePath;

/// Address space only: untouched pages cost nothing, and the text never has to move.
const RESERVED: usize = 256 << 20;
/// Clearing a huge page would cost a short output more than it saves.
const SMALL_PAGES: usize = 128 << 10;

/// How the result is divided into documents.
#[derive(Clone, Copy, PartialEq)]
pub enum Parts {
    Document,
    /// `-y`
    Stream,
    /// `-m`
    Files,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Yaml,
    /// `-S`
    Text,
}

pub struct Layout {
    /// `--select`: the part of the result that takes the place of the whole.
    pub selected: Option<ValuePath>,
    pub parts: Parts,
    pub format: Format,
    pub trailing_newline: bool,
    /// `--flatten`: the documents are the Kubernetes objects in the result, and these name their files.
    pub flatten: Option<FileNames>,
}

impl Layout {
    /// For the one output of a process.
    pub fn render<'v>(&self, cx: &Frame<'v>, value: Value<'v>) -> Eval<Rendered> {
        self.render_into(cx, value, large_buffer)
    }

    pub fn render_into<'v>(
        &self,
        cx: &Frame<'v>,
        value: Value<'v>,
        buffer: fn() -> String,
    ) -> Eval<Rendered> {
        let value = self.selected.as_ref().map_or(Ok(value), |path| path.select(cx, value))?;
        let write = match self.parts {
            Parts::Document => Self::document,
            Parts::Stream => Self::stream,
            Parts::Files => return self.files(cx, value).map(Rendered::Multi),
        };
        let mut out = buffer();
        write(self, cx, value, &mut out)?;
        Ok(Rendered::Single(out))
    }

    fn document<'v>(&self, cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
        match self.format {
            Format::Json => json::write_document(cx, value, out)?,
            Format::Text => match value.as_string() {
                Some(string) => out.push_str(&string),
                None => {
                    return cx.fail(format!("expected string result, got: {}", value.type_name()));
                }
            },
            Format::Yaml => {
                yaml::write_document(cx, value, out)?;
                if !self.trailing_newline && out.ends_with('\n') && !may_end_in_string_newline(out)
                {
                    out.pop();
                }
                return Ok(());
            }
        }
        if self.trailing_newline {
            out.push('\n');
        }
        Ok(())
    }

    fn stream<'v>(&self, cx: &Frame<'v>, value: Value<'v>, out: &mut String) -> Eval<()> {
        let mut add = |document| {
            out.push_str("---\n");
            self.document(cx, document, out)?;
            cx.check_string_length(out.len())
        };
        if self.flatten.is_some() {
            kubernetes::find(cx, value, "", Rules::Kubecfg, &mut |_, object| add(object.into()))?;
        } else if let Some(array) = value.as_array() {
            for (index, element) in array.elements().iter().enumerate() {
                element
                    .force(cx)
                    .and_then(&mut add)
                    .map_err(|raised| cx.in_element(raised, index))?;
            }
        } else {
            let found = value.described();
            return cx.fail(format!(
                "stream mode: -y needs an array of documents, but the result is {found}"
            ));
        }
        // go-jsonnet closes its stream. Manifests that people write and commit do not.
        if self.format == Format::Json && !out.is_empty() {
            out.push_str("...\n");
        }
        Ok(())
    }

    fn object_files<'v>(
        &self,
        cx: &Frame<'v>,
        value: Value<'v>,
        names: &FileNames,
    ) -> Eval<Vec<(String, String)>> {
        let (mut files, mut places, mut total) = (Vec::new(), HashMap::new(), 0);
        kubernetes::find(cx, value, "", Rules::Kubecfg, &mut |place, object| {
            let (name, mut text) = (names.of(cx, object, place, &[])?, String::new());
            let place = format!("the object at {place}");
            if let Some(first) = places.insert(name.clone(), place.clone()) {
                return cx.fail(kubernetes::name_clash(&name, &first, &place));
            }
            self.document(cx, object.into(), &mut text)?;
            total += text.len();
            files.push((name, text));
            cx.check_string_length(total)
        })?;
        Ok(files)
    }

    fn files<'v>(&self, cx: &Frame<'v>, value: Value<'v>) -> Eval<Vec<(String, String)>> {
        if let Some(names) = &self.flatten {
            return self.object_files(cx, value, names);
        }
        let Some(object) = value.as_object() else {
            let found = value.described();
            return cx.fail(format!("multi mode: -m needs an object with a field for each file, but the result is {found}"));
        };
        object.check_asserts(cx)?;
        let (mut files, mut total) = (Vec::new(), 0);
        for field in object.fields(cx, Selection::Output)? {
            let mut text = String::new();
            let written = field.read(cx).and_then(|value| self.document(cx, value, &mut text));
            written.map_err(|raised| cx.in_field(raised, &field.name))?;
            // Every file is held until the last is done, so they share one limit.
            total += text.len();
            cx.check_string_length(total)?;
            files.push((self.file_name(&field.name), text));
        }
        Ok(files)
    }

    fn file_name(&self, key: &str) -> String {
        let has_suffix = key.ends_with(".yaml") || key.ends_with(".yml");
        // With a suffix these would pass for file names, and hidden ones.
        let is_folder = matches!(key.rsplit('/').next(), Some("" | "." | ".."));
        if self.format == Format::Yaml && !has_suffix && !is_folder {
            format!("{key}.yaml")
        } else {
            key.to_owned()
        }
    }
}

/// Whether the last newline may belong to a `|` or `|+` string, which would change without it.
fn may_end_in_string_newline(yaml: &str) -> bool {
    let mut least_indent_below = usize::MAX;
    yaml.lines().rev().filter(|line| !line.is_empty()).any(|line| {
        let indent = line.bytes().take_while(|&byte| byte == b' ').count();
        let holds_the_rest = indent < least_indent_below;
        least_indent_below = least_indent_below.min(indent);
        holds_the_rest
            && line.trim_end_matches(|c: char| c == '+' || c.is_ascii_digit()).ends_with('|')
    })
}

fn large_buffer() -> String {
    let mut buffer = String::new();
    // Under a limit, address space is not free, and the buffer grows as usual.
    if platform::address_space_limit().is_none() && buffer.try_reserve_exact(RESERVED).is_ok() {
        // The command's allocator has asked for this already, but that of the static library has not.
        platform::prefer_huge_pages(buffer.as_ptr() as usize + SMALL_PAGES, RESERVED - SMALL_PAGES);
    }
    buffer
}
